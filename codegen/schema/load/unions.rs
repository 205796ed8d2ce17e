//! The variants of a union: their types and their names.

use std::collections::HashMap;

use serde_json::Value;

use super::Loader;
use super::alternatives::{Alternative, Kinds};
use super::docs::description;
use super::lower::{Role, Site, is_map, x_name};
use super::names::type_name;
use super::objects::properties;
use crate::schema::model::{Doc, Ty, Union, Variant};
use crate::text::json::Json;
use crate::text::naming::{allocate_by, pascal};

/// Something about an object that could name it, from the most telling down.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Trait {
    Tag { key: String, value: String },
    Required(String),
    Optional(String),
}

impl<'a> Loader<'a> {
    pub(super) fn lower_union(
        &mut self,
        groups: &[Vec<Alternative<'a>>],
        site: &Site<'a>,
    ) -> Union {
        let traits: Vec<Vec<Trait>> = groups.iter().map(|group| self.traits(&group[0])).collect();
        let mut counts: HashMap<&Trait, usize> = HashMap::new();
        traits
            .iter()
            .flatten()
            .for_each(|found| *counts.entry(found).or_default() += 1);
        let objects = traits.iter().filter(|own| !own.is_empty()).count();

        let mut variants = Vec::new();
        for (group, own) in groups.iter().zip(&traits) {
            let telling = own.iter().filter(|found| {
                counts[found] < objects || matches!((objects, found), (1, Trait::Tag { .. }))
            });
            let label = label(group, &telling.collect::<Vec<_>>());
            let ty = self.lower_variant(group, site, &label);
            let name = match &ty {
                Ty::List(item) | Ty::Map(item)
                    if groups
                        .iter()
                        .filter(|other| other[0].kinds == group[0].kinds)
                        .count()
                        > 1
                        && matches!(label.as_str(), "List" | "Map") =>
                {
                    format!("{}{label}", self.noun(item))
                }
                _ => label,
            };
            let text = group[0]
                .branch
                .filter(|_| group.len() == 1)
                .and_then(description);
            variants.push(Variant {
                name,
                ty,
                tags: Vec::new(),
                guards: Vec::new(),
                doc: Doc {
                    text,
                    deprecated: false,
                },
            });
        }
        let labels: Vec<&str> = variants
            .iter()
            .map(|variant| variant.name.as_str())
            .collect();
        let names = allocate_by(&labels, pascal, str::to_lowercase);
        variants
            .iter_mut()
            .zip(names)
            .for_each(|(variant, name)| variant.name = name);
        Union {
            variants,
            tag: None,
        }
    }

    fn lower_variant(&mut self, group: &[Alternative<'a>], site: &Site<'a>, label: &str) -> Ty {
        let form = &group[0];
        let is_declared = match form.kinds {
            Kinds::OBJECT => !is_map(form, true),
            Kinds::STRING => group.len() == 1,
            _ => false,
        };
        if let Some(definition) = form.definition.as_ref().filter(|_| is_declared) {
            return match self.lower_definition(definition, Role::Value) {
                Ty::Nullable(ty) => *ty,
                ty => ty,
            };
        }
        let schemas = form
            .branch
            .filter(|_| group.len() == 1)
            .map_or_else(|| site.schemas.clone(), |branch| vec![branch]);
        self.lower_group(group, site.inner(schemas, label))
    }

    fn traits(&mut self, form: &Alternative<'a>) -> Vec<Trait> {
        let mut traits = Vec::new();
        for (key, property) in properties(form)
            .into_iter()
            .filter(|_| form.kinds == Kinds::OBJECT)
        {
            let key = key.to_owned();
            let forms = self.alternatives_of_all(&property.schemas);
            traits.push(
                match if let [form] = &forms[..] {
                    form.only_value()
                } else {
                    None
                } {
                    Some(Value::String(value)) => Trait::Tag { key, value },
                    Some(value) => Trait::Tag {
                        value: format!("{key} {value}"),
                        key,
                    },
                    None if property.required => Trait::Required(key),
                    None => Trait::Optional(key),
                },
            );
        }
        traits.sort();
        traits
    }

    fn noun(&self, ty: &Ty) -> String {
        match ty {
            Ty::Any | Ty::AnyButNull | Ty::Null => String::new(),
            Ty::Bool => "Boolean".to_owned(),
            Ty::Integer => "Integer".to_owned(),
            Ty::Number => "Number".to_owned(),
            Ty::String => "String".to_owned(),
            Ty::Instant => "Instant".to_owned(),
            Ty::List(item) => self.noun(item) + "List",
            Ty::Map(item) => self.noun(item) + "Map",
            Ty::Nullable(inner) => self.noun(inner),
            Ty::Named(id) if self.names[id.0].is_own() => self.names[id.0].text.clone(),
            Ty::Named(_) => "Item".to_owned(),
        }
    }
}

/// What to call a variant, given the traits that not all objects of its union share.
fn label(group: &[Alternative<'_>], traits: &[&Trait]) -> String {
    let form = &group[0];
    if group.len() == 1 {
        let definition = form
            .definition
            .as_ref()
            .map(|definition| x_name(definition.node).unwrap_or(&definition.name));
        let title = || {
            form.branch?
                .get("title")
                .and_then(Json::as_str)
                .filter(|title| title.len() <= 40)
        };
        let is_tagged = matches!(traits.first(), Some(Trait::Tag { .. }));
        if let Some(name) = form
            .branch
            .and_then(x_name)
            .or(definition)
            .or_else(|| title().filter(|_| !is_tagged))
        {
            return type_name(name);
        }
    }
    let same_rank = traits
        .iter()
        .take_while(|found| std::mem::discriminant(**found) == std::mem::discriminant(traits[0]));
    let telling: Vec<&str> = same_rank
        .map(|found| match found {
            Trait::Tag { value: text, .. } | Trait::Required(text) | Trait::Optional(text) => {
                text.as_str()
            }
        })
        .collect();
    match form.kinds {
        Kinds::OBJECT if matches!(traits.first(), Some(Trait::Tag { .. } | Trait::Required(_))) => {
            telling.iter().take(2).map(|text| type_name(text)).collect()
        }
        // An optional property never names a variant, since adding one must rename nothing.
        Kinds::OBJECT if is_map(form, false) => "Map".to_owned(),
        Kinds::OBJECT => "Object".to_owned(),
        Kinds::ARRAY => "List".to_owned(),
        Kinds::BOOL => "Boolean".to_owned(),
        Kinds::STRING if group.iter().any(|form| form.values().is_some()) => "Choice".to_owned(),
        Kinds::STRING => "String".to_owned(),
        _ if group.iter().all(Alternative::is_instant) => "Instant".to_owned(),
        _ if group.iter().all(|form| form.kinds == Kinds::INTEGER) => "Integer".to_owned(),
        _ => "Number".to_owned(),
    }
}
