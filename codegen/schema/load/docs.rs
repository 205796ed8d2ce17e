//! The words of a schema, as plain text for doc comments.

use foldhash::HashSet;

use super::alternatives::Alternative;
use super::conditions::excluded_type;
use super::contents::{matches_every_key, tuple};
use super::keywords::{CONSTRAINTS, INSTANT_FORMAT};
use super::literal;
use super::structure::{branches, is_neutral, is_never};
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
    let value = schema.get("deprecated");
    value.is_some_and(|value| value.as_bool() == Some(true) || value.as_str().is_some())
}

/// The words on a hook.
pub fn hook_doc(hook: &Json) -> Doc {
    Doc {
        text: with_notes(&[hook], None, &[]),
        deprecated: is_deprecated(hook),
    }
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
    let mut seen = HashSet::default();
    let constraints: Vec<String> = forms
        .iter()
        .flat_map(constraints)
        .filter(|text| seen.insert(text.clone()))
        .collect();
    if !constraints.is_empty() {
        notes.push(format!("Not enforced: {}.", constraints.join(", ")));
    }
    notes.extend(forms.iter().flat_map(item_notes));
    let deprecation = schemas
        .iter()
        .find_map(|schema| clean(schema.get("deprecated")?.as_str()?));
    let paragraphs: Vec<String> = type_doc(schemas)
        .text
        .into_iter()
        .chain(deprecation.map(|reason| format!("Reason for deprecation: {reason}")))
        .chain(clean(&notes.join(" ")))
        .collect();
    (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n"))
}

/// What a list or a map says of its plain values, which have no type to hold the words.
fn item_notes(form: &Alternative<'_>) -> Vec<String> {
    let mut notes = Vec::from_iter(form.parts.iter().filter_map(|part| positions(part)));
    for pattern in form.patterns().filter(|it| !matches_every_key(&it.key)) {
        notes.push(format!(
            "Keys that match {} hold: {}.",
            pattern.key,
            summary(&pattern.value)
        ));
    }
    for (keyword, each) in [
        ("items", "item"),
        ("additionalProperties", "extra value"),
        ("unevaluatedProperties", "extra value"),
    ] {
        let declares = |item: &Json| {
            ["properties", "enum", "oneOf", "anyOf", "allOf"]
                .iter()
                .any(|key| item.get(key).is_some())
        };
        for item in form
            .all(keyword)
            .filter(|item| !declares(item) && !is_never(item))
        {
            notes.extend(positions(item).map(|text| format!("Each {each} is a list. {text}")));
            notes.extend(description(item).map(|text| format!("Each {each}: {text}")));
            let stated = stated(item).join(", ");
            if !stated.is_empty() {
                notes.push(format!("Not enforced on each {each}: {stated}."));
            }
        }
    }
    notes
}

/// What each position of a tuple holds.
fn positions(schema: &Json) -> Option<String> {
    let (positions, rest) = tuple(schema).filter(|(positions, _)| !positions.is_empty())?;
    let numbered = positions.iter().enumerate();
    let mut all = Vec::from_iter(numbered.map(|(at, it)| format!("item {at} is {}", summary(it))));
    let rest = rest.filter(|rest| !is_never(rest));
    all.extend(rest.map(|rest| format!("any later item is {}", summary(rest))));
    Some(format!("By position: {}.", all.join("; ")))
}

/// A schema in a few words: its type, then its title and description.
fn summary(schema: &Json) -> String {
    let names = schema
        .get("type")
        .into_iter()
        .flat_map(|it| std::iter::once(it).chain(it.items()));
    let mut kinds = Vec::from_iter(names.filter_map(Json::as_str).map(str::to_owned));
    let target = schema.get("$ref").and_then(Json::as_str);
    kinds.extend(
        target
            .and_then(|it| it.rsplit('/').next())
            .map(str::to_owned),
    );
    kinds.extend(branches(schema).map(summary));
    let values = schema
        .get("const")
        .into_iter()
        .chain(schema.get("enum").into_iter().flat_map(Json::items));
    let values = Vec::from_iter(values.map(|value| literal(value).to_string()));
    let kind = match (values.is_empty(), kinds.is_empty()) {
        (false, _) => values.join(" or "),
        (true, false) => kinds.join(" or "),
        _ if is_neutral(schema) => "any JSON".to_owned(),
        _ => literal(schema).to_string(),
    };
    kind + &aside(schema)
}

/// A schema's title and description in brackets, if it has either.
fn aside(schema: &Json) -> String {
    let title = schema
        .get("title")
        .and_then(Json::as_str)
        .map(str::to_owned);
    let words = Vec::from_iter(title.into_iter().chain(description(schema))).join(": ");
    match words.trim_end_matches('.').replace('\n', " ") {
        words if words.is_empty() => words,
        words => format!(" ({words})"),
    }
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
        let named = form.branch.filter(|_| others.len() == 1).map(aside);
        all.push(format!(
            "value {}{}",
            others.join(" or "),
            named.unwrap_or_default()
        ));
    }
    all
}
