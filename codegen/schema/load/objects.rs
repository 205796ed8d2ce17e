//! The fields of an object, merged from all its parts.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt};
use serde_json::Value;

use super::Loader;
use super::alternatives::Alternative;
use super::combine::Holder;
use super::docs::field_doc;
use super::site::{Site, x_name};
use crate::schema::model::{Alias, Field, Object, Ty, TypeId};
use crate::text::diagnostic::{MAX_SHOWN, closest};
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

/// Whether the `title` of a property's schema only repeats the property's name, as pydantic writes
/// on every property. The title of an object with fields is always meant for its type.
fn is_label(schema: &Json, wire: &str) -> bool {
    let title = schema.get("title").and_then(Json::as_str);
    schema.get("properties").is_none()
        && title.is_some_and(|title| words(title).concat() == words(wire).concat())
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
            let is_forbidden = property.schemas.iter().any(|schema| self.is_never(schema));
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
                name: name.to_owned(),
                required: property.required,
                ..Field::new(wire, extra.clone(), property.span)
            };
            if property.schemas.is_empty() {
                self.check_undeclared(&field, form);
            } else {
                let site = site.inner(property.schemas, name);
                let is_untitled = site.schemas.iter().any(|it| is_label(it, wire));
                self.lower_field(
                    id,
                    &mut field,
                    if is_untitled { site } else { site.with_title() },
                );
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
            match form.only_value() {
                Some(value) if field.required && form.has("const") => field.fix(value),
                Some(Value::String(_)) | None => {}
                Some(value) => _ = self.sole_values.insert((owner, field.wire.clone()), value),
            }
        }
        self.note_combine(Holder::Field(owner, field.wire.clone()), &forms);
        field.doc = field_doc(&speakers, &forms);
        if field.constant.is_none() {
            field.ty = self.lower(site);
        }
        let (definition, ty, listed) = match (definition, field.ty.non_null()) {
            (None, Ty::List(item)) => {
                let items = Vec::from_iter(forms.iter().flat_map(|form| self.item_schemas(form)));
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

    /// Warns of a name in `required` that has no schema, where the object declares others.
    fn check_undeclared(&mut self, field: &Field, form: &Alternative<'a>) {
        let members = || form.all("properties").flat_map(Json::members);
        if members().next().is_none() || self.warnings.len() > MAX_SHOWN {
            return;
        }
        let help = match closest(&field.wire, members().map(|member| member.key.as_str())) {
            Some(near) => format!("did you mean `{near}`?"),
            None if field.ty == Ty::Any => "declare it under `properties`".to_owned(),
            None => return,
        };
        let message = format!(
            "`{}` is required, but no property has this name",
            field.wire
        );
        self.warn(field.span, message, help);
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
