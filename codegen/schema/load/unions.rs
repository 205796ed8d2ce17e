//! The variants of a union: their types and their names.

use foldhash::HashMap;
use serde_json::Value;

use super::Loader;
use super::alternatives::Alternative;
use super::docs::description;
use super::kinds::Kinds;
use super::names::type_name;
use super::objects::{Property, properties};
use super::site::{Role, Site, title, x_name};
use super::structure::bare_reference;
use crate::schema::model::{Doc, Ty, TypeId, Union, Variant};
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
    /// `forms` without the objects that require a property which can have no value. Multiplying two
    /// unions out gives these. If no other form is left, all stay, and the property is reported.
    pub(super) fn possible_variants(&mut self, forms: &[Alternative<'a>]) -> Vec<Alternative<'a>> {
        let mut possible = forms.to_vec();
        if forms.len() > 1 {
            possible.retain(|form| {
                let mut properties = properties(form).into_values();
                let is_impossible = |it: Property<'a>| {
                    it.required
                        && match it.schemas[..] {
                            [only] => self.is_never(only),
                            _ => self.alternatives_of_all(&it.schemas).is_empty(),
                        }
                };
                form.kinds != Kinds::OBJECT || !properties.any(is_impossible)
            });
        }
        if possible.iter().all(|form| form.kinds == Kinds::NULL) {
            forms.to_vec()
        } else {
            possible
        }
    }

    pub(super) fn lower_union(
        &mut self,
        id: TypeId,
        groups: &[Vec<Alternative<'a>>],
        site: &Site<'a>,
    ) -> Union {
        let traits: Vec<Vec<Trait>> = groups.iter().map(|group| self.traits(&group[0])).collect();
        let mut counts: HashMap<&Trait, usize> = HashMap::default();
        traits
            .iter()
            .flatten()
            .for_each(|found| *counts.entry(found).or_default() += 1);
        let objects = traits.iter().filter(|own| !own.is_empty()).count();

        let mut labels = Vec::new();
        for (group, own) in groups.iter().zip(&traits) {
            let telling = Vec::from_iter(own.iter().filter(|found| {
                counts[found] < objects || matches!((objects, found), (1, Trait::Tag { .. }))
            }));
            labels.push(
                self.referred_name(group, &telling)
                    .unwrap_or_else(|| label(group, &telling)),
            );
        }
        if self.takes_titles {
            tell_apart(&mut labels, groups, &traits);
        }

        let mut variants = Vec::new();
        for (group, label) in groups.iter().zip(labels) {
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
        let forms = variants
            .iter()
            .zip(groups)
            .map(|(it, group)| (it.name.clone(), group[0].clone()));
        self.choices.entry(id).or_default().forms = forms.collect();
        Union {
            variants,
            tag: None,
        }
    }

    /// Under `x-naming`, the definition that a branch refers to names its variant, even where the
    /// union adds properties to it.
    fn referred_name(&mut self, group: &[Alternative<'a>], traits: &[&Trait]) -> Option<String> {
        let is_tagged = matches!(traits.first(), Some(Trait::Tag { .. }));
        match group {
            [form]
                if self.takes_titles
                    && !is_tagged
                    && form.definition.is_none()
                    && form.kinds == Kinds::OBJECT =>
            {
                let branch = form.branch.filter(|branch| x_name(branch).is_none())?;
                Some(type_name(&self.resolve(bare_reference(branch)?)?.name))
            }
            _ => None,
        }
    }

    fn lower_variant(&mut self, group: &[Alternative<'a>], site: &Site<'a>, label: &str) -> Ty {
        let form = &group[0];
        let is_declared = match form.kinds {
            Kinds::OBJECT => !form.is_map(true),
            Kinds::STRING => group.len() == 1,
            _ => false,
        };
        if let Some(definition) = form.definition.as_ref().filter(|_| is_declared) {
            return match self.lower_definition(definition, Role::Value) {
                Ty::Nullable(ty) => *ty,
                ty => ty,
            };
        }
        let site = match form.branch.filter(|_| group.len() == 1) {
            Some(branch) => site.inner(vec![branch], label).with_title(),
            None => site.inner(site.schemas.clone(), label),
        };
        self.lower_group(group, site)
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
        Kinds::OBJECT if form.is_map(false) => "Map".to_owned(),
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

/// Extends the labels that several objects share, as the variants of a union inside a union do.
/// Each gets a tag that the others lack, else the title of its innermost branch.
fn tell_apart(labels: &mut [String], groups: &[Vec<Alternative<'_>>], traits: &[Vec<Trait>]) {
    let mut sharers: HashMap<String, Vec<usize>> = HashMap::default();
    for (at, label) in labels
        .iter()
        .enumerate()
        .filter(|(at, _)| groups[*at][0].kinds == Kinds::OBJECT)
    {
        sharers.entry(label.clone()).or_default().push(at);
    }
    for sharers in sharers.values().filter(|sharers| sharers.len() > 1) {
        for &at in sharers {
            let tag = traits[at].iter().find_map(|own| match own {
                Trait::Tag { value, .. } if !sharers.iter().all(|it| traits[*it].contains(own)) => {
                    Some(value.clone())
                }
                _ => None,
            });
            let word = tag.or_else(|| title(groups[at][0].branch?));
            labels[at].extend(word.map(|word| type_name(&word)));
        }
    }
}
