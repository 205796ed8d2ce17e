//! The words of a schema, as plain text for doc comments.

use std::collections::HashSet;

use super::alternatives::Alternative;
use super::conditions::excluded_type;
use super::keywords::{CONSTRAINTS, INSTANT_FORMAT};
use super::literal;
use crate::schema::model::Doc;
use crate::text::json::Json;

/// A schema's description, with one kind of line break and no invisible characters.
pub fn description(schema: &Json) -> Option<String> {
    clean(schema.get("description")?.as_str()?)
}

fn clean(text: &str) -> Option<String> {
    let visible = text.replace("\r\n", "\n").replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n").replace(
        |c: char| {
            let is_direction = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            (c.is_control() && c != '\n') || is_direction || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
        },
        " ",
    );
    let lines: Vec<&str> = visible.trim().lines().map(str::trim_end).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

pub fn is_deprecated(schema: &Json) -> bool {
    schema.get("deprecated").and_then(Json::as_bool) == Some(true)
}

pub fn type_doc(schemas: &[&Json]) -> Doc {
    Doc {
        text: schemas.iter().find_map(|schema| description(schema)),
        deprecated: false,
    }
}

/// The words on an object, with the constraints on it as a whole.
pub fn object_doc(schemas: &[&Json], form: &Alternative<'_>) -> Doc {
    Doc {
        text: with_notes(schemas, None, std::slice::from_ref(form)),
        deprecated: false,
    }
}

/// The words on a property, from the schemas that speak of it and the forms of its value.
pub fn field_doc(schemas: &[&Json], forms: &[Alternative<'_>]) -> Doc {
    let default = schemas.iter().find_map(|schema| schema.get("default"));
    Doc {
        text: with_notes(schemas, default, forms),
        deprecated: schemas.iter().any(|schema| is_deprecated(schema)),
    }
}

fn with_notes(
    schemas: &[&Json],
    default: Option<&Json>,
    forms: &[Alternative<'_>],
) -> Option<String> {
    let mut notes =
        Vec::from_iter(default.map(|default| format!("Default: {}.", literal(default))));
    let mut seen = HashSet::new();
    let constraints: Vec<String> = forms
        .iter()
        .flat_map(constraints)
        .filter(|text| seen.insert(text.clone()))
        .collect();
    if !constraints.is_empty() {
        notes.push(format!("Not enforced: {}.", constraints.join(", ")));
    }
    notes.extend(forms.iter().flat_map(item_notes));
    let paragraphs: Vec<String> = type_doc(schemas)
        .text
        .into_iter()
        .chain(clean(&notes.join(" ")))
        .collect();
    (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n"))
}

/// What a list or a map says of its plain values, which have no type to hold the words.
fn item_notes(form: &Alternative<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    for (keyword, each) in [("items", "item"), ("additionalProperties", "extra value")] {
        let declares = |item: &Json| {
            ["properties", "enum", "oneOf", "anyOf", "allOf"]
                .iter()
                .any(|key| item.get(key).is_some())
        };
        for item in form.all(keyword).filter(|item| !declares(item)) {
            notes.extend(description(item).map(|text| format!("Each {each}: {text}")));
            let stated = stated(item).join(", ");
            if !stated.is_empty() {
                notes.push(format!("Not enforced on each {each}: {stated}."));
            }
        }
    }
    notes
}

/// The constraints among a schema's own keywords.
fn stated(schema: &Json) -> Vec<String> {
    let is_enforced = |keyword: &str, value: &Json| {
        value.as_str() == Some(INSTANT_FORMAT)
            || (keyword == "not" && excluded_type(value).is_some())
    };
    let members = CONSTRAINTS.iter().filter_map(|key| schema.member(key));
    members
        .filter(|member| !is_enforced(&member.key, &member.value))
        .map(|member| format!("{} {}", member.key, literal(&member.value)))
        .collect()
}

fn constraints(form: &Alternative<'_>) -> Vec<String> {
    let mut all: Vec<String> = form.parts.iter().flat_map(|part| stated(part)).collect();
    // Listed strings become an enum and `null` a nullable type; other values have no type of their own.
    let listed = form.values().unwrap_or_default().into_iter().map(literal);
    let mut others: Vec<String> = listed
        .filter(|value| !value.is_string() && !value.is_null())
        .map(|value| value.to_string())
        .collect();
    others.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    if !others.is_empty() {
        all.push(format!("value {}", others.join(" or ")));
    }
    all
}
