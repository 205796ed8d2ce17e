//! Tests the literal parts of an answer against its type. An agent passes over a misspelt key or
//! verdict in silence, so here, unlike in a decoder, whatever is unknown is an error.

use hookgen::internal::schema::model::{JsonType, Kind, Model, Object, Ty, Union};
use serde_json::Value;

use crate::rules::Name;
use crate::rules::reader::Reader;
use crate::rules::template::{Shape, Template};

pub fn check(model: &Model, template: &Template, ty: &Ty, report: &mut Reader<'_>) {
    let found = match &template.shape {
        Shape::Expr(_) => return,
        Shape::Literal(value) => JsonType::of(value),
        Shape::Text(..) => JsonType::String,
        Shape::List(_) => JsonType::Array,
        Shape::Object(_) => JsonType::Object,
    };
    if let Some(expected) = model.json_type(ty).filter(|expected| *expected != found) {
        let message = format!("expected {}, found {}", expected.name(), found.name());
        let help = "write a value of that type, or a string that is exactly one `${...}`";
        return report.error(template.span, message, help);
    }
    match (ty, &template.shape) {
        (Ty::Nullable(inner), _) if found != JsonType::Null => {
            check(model, template, inner, report)
        }
        (Ty::List(inner), Shape::List(items)) => {
            for item in items {
                check(model, item, inner, report);
            }
        }
        (Ty::Map(inner), Shape::Object(members)) => {
            for (_, value) in members {
                check(model, value, inner, report);
            }
        }
        (Ty::Named(id), _) => match &model.def(*id).kind {
            Kind::Enum(values) => {
                let known: Vec<&str> = values.iter().map(|value| value.wire.as_str()).collect();
                one_of(template, &known, report);
            }
            Kind::Object(object) => fields(model, template, object, report),
            Kind::Union(union) => variant(model, template, union, report),
        },
        _ => {}
    }
}

fn fields(model: &Model, template: &Template, object: &Object, report: &mut Reader<'_>) {
    let Shape::Object(members) = &template.shape else {
        return;
    };
    for (key, value) in members {
        let Some(field) = object.field(&key.text) else {
            let known: Vec<&str> = object
                .fields
                .iter()
                .map(|field| field.wire.as_str())
                .collect();
            report.unknown("field", key, &known);
            continue;
        };
        check(model, value, &field.ty, report);
        if let Some(Value::String(constant)) = &field.constant {
            one_of(value, &[constant], report);
        }
    }
    for field in &object.fields {
        if field.required && template.member(&field.wire).is_none() {
            let help = match &field.constant {
                Some(constant) => format!("add \"{}\": {constant}", field.wire),
                None => "add it".to_owned(),
            };
            report.error(template.span, format!("`{}` is missing", field.wire), help);
        }
    }
}

/// Follows a union's tag. A union without one has no single variant to hold the answer to.
fn variant(model: &Model, template: &Template, union: &Union, report: &mut Reader<'_>) {
    let Some(tag) = &union.tag else { return };
    let tags = union.variants.iter().flat_map(|variant| &variant.tags);
    let known: Vec<&str> = tags.map(String::as_str).collect();
    let Some(value) = template.member(tag) else {
        let help = format!(
            "write an object whose `{tag}` is one of: {}",
            known.join(", ")
        );
        return report.error(template.span, format!("`{tag}` is missing"), help);
    };
    check(model, value, &Ty::String, report);
    let Some(word) = one_of(value, &known, report) else {
        return;
    };
    for variant in &union.variants {
        if variant.tags.iter().any(|tag| tag == word) {
            check(model, template, &variant.ty, report);
        }
    }
}

/// Refuses a literal string that is not `known`, and returns one that is.
fn one_of<'t>(template: &'t Template, known: &[&str], report: &mut Reader<'_>) -> Option<&'t str> {
    let Shape::Literal(Value::String(word)) = &template.shape else {
        return None;
    };
    if known.contains(&word.as_str()) {
        return Some(word);
    }
    report.unknown("value", &Name::new(word, template.span), known);
    None
}
