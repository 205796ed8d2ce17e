//! The fields of an object, merged from all its parts.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::Loader;
use super::alternatives::Alternative;
use super::combine::Holder;
use super::docs::field_doc;
use super::lower::{Site, x_name};
use crate::schema::model::{Alias, Doc, Field, Object, Ty, TypeId};
use crate::text::json::Json;
use crate::text::naming::words;
use crate::text::source::Span;

/// All that the parts of an object say about one property.
pub struct Property<'a> {
    /// None where it is only listed as required.
    pub schemas: Vec<&'a Json>,
    pub required: bool,
    span: Span,
}

/// The properties of an object by wire name.
pub fn properties<'a>(form: &Alternative<'a>) -> BTreeMap<&'a str, Property<'a>> {
    let mut all = BTreeMap::new();
    let new = |span| Property {
        schemas: Vec::new(),
        required: false,
        span,
    };
    for member in form.all("properties").flat_map(Json::members) {
        all.entry(member.key.as_str())
            .or_insert_with(|| new(member.key_span))
            .schemas
            .push(&member.value);
    }
    for name in form.all("required").flat_map(Json::items) {
        if let Some(wire) = name.as_str() {
            all.entry(wire).or_insert_with(|| new(name.span)).required = true;
        }
    }
    all
}

impl<'a> Loader<'a> {
    pub(super) fn lower_object(
        &mut self,
        id: TypeId,
        form: &Alternative<'a>,
        site: &Site<'a>,
    ) -> Object {
        let extra = self.lower_extra(form, site);
        let mut fields = Vec::new();
        for (wire, property) in properties(form) {
            let is_forbidden = property
                .schemas
                .iter()
                .any(|schema| schema.as_bool() == Some(false));
            if (is_forbidden && !property.required)
                || !self.spend(super::STEPS_PER_FIELD, property.span)
            {
                continue;
            }
            let name = property
                .schemas
                .iter()
                .find_map(|schema| x_name(schema))
                .unwrap_or(wire);
            let mut field = Field {
                wire: wire.to_owned(),
                name: name.to_owned(),
                ty: extra.clone(),
                required: property.required,
                constant: None,
                doc: Doc::default(),
                span: property.span,
                alias: None,
                combine: None,
            };
            if !property.schemas.is_empty() {
                self.lower_field(id, &mut field, site.inner(property.schemas, name));
            }
            self.spend_on_text(&field.wire, &field.doc, field.span);
            fields.push(field);
        }
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        self.check_field_names(&fields);
        Object { fields, extra }
    }

    fn lower_field(&mut self, owner: TypeId, field: &mut Field, site: Site<'a>) {
        let forms = self.alternatives_of_all(&site.schemas);
        let definition = self.sole_definition(&site.schemas, &forms);
        let node = definition.as_ref().map(|definition| definition.node);
        let speakers: Vec<&Json> = site.schemas.iter().copied().chain(node).collect();
        let describes = site
            .schemas
            .iter()
            .all(|own| own.get("description").is_none());
        if let Some(default) = speakers.iter().find_map(|schema| schema.get("default")) {
            self.defaults.insert((owner, field.wire.clone()), default);
        }
        if let [form] = &forms[..] {
            match form.only_value().filter(|_| field.required) {
                value if form.has("const") => field.constant = value,
                Some(Value::String(_)) | None => {}
                Some(value) => _ = self.sole_values.insert((owner, field.wire.clone()), value),
            }
        }
        self.note_combine(Holder::Field(owner, field.wire.clone()), &forms);
        field.doc = field_doc(&speakers, &forms);
        field.ty = match &field.constant {
            Some(Value::String(_)) => Ty::String,
            Some(Value::Bool(_)) => Ty::Bool,
            Some(_) => Ty::Integer,
            None => self.lower(site),
        };
        let (definition, ty, listed) = match (definition, field.ty.non_null()) {
            (None, Ty::List(item)) => {
                let items = Vec::from_iter(forms.iter().flat_map(|form| form.all("items")));
                let forms = self.alternatives_of_all(&items);
                (self.sole_definition(&items, &forms), item.non_null(), true)
            }
            (definition, ty) => (definition, ty, false),
        };
        let inlined = definition.filter(|_| !matches!(ty, Ty::Named(_)));
        field.alias = inlined.map(|definition| {
            Box::new(Alias {
                name: definition.name,
                span: definition.node.span,
                describes: describes && !listed,
                listed,
            })
        });
    }

    fn check_field_names(&mut self, fields: &[Field]) {
        let mut seen: HashMap<Vec<String>, &Field> = HashMap::with_capacity(fields.len());
        for field in fields {
            let Some(other) = seen.insert(words(&field.name), field) else {
                continue;
            };
            let help = "give one of them another `x-name`";
            if other.name == field.name {
                self.error(
                    field.span,
                    format!(
                        "`{}` and `{}` have the same public name",
                        other.wire, field.wire
                    ),
                    help,
                );
            } else {
                self.warn(
                    field.span,
                    format!(
                        "`{}` and `{}` read alike in code, so one is spelled out",
                        other.name, field.name
                    ),
                    help,
                );
            }
        }
    }
}
