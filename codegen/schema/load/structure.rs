//! What the keywords of one schema say about its type, without following any reference.

use super::keywords::INSTANT_FORMAT;
use super::kinds::Kinds;
use crate::text::json::{Json, Member};

/// Whether a keyword gives a value structure, beyond its JSON type.
pub fn gives_shape(member: &Member) -> bool {
    match member.key.as_str() {
        "properties"
        | "required"
        | "additionalProperties"
        | "patternProperties"
        | "items"
        | "prefixItems"
        | "enum"
        | "const" => true,
        "unevaluatedProperties" | "unevaluatedItems" => is_subschema(&member.value),
        _ => false,
    }
}

/// Whether the value of a keyword is more than `true` or `false`.
pub fn is_subschema(value: &Json) -> bool {
    value.as_bool().is_none()
}

/// Whether a schema is `false` or `{"not": {}}`, which is how tools write `never`.
pub fn is_never(schema: &Json) -> bool {
    let allows_anything =
        |it: &Json| it.as_bool() == Some(true) || (it.is_object() && it.members().is_empty());
    schema.as_bool() == Some(false) || schema.get("not").is_some_and(allows_anything)
}

/// The members of a schema's `oneOf` and `anyOf`.
pub fn branches(schema: &Json) -> impl Iterator<Item = &Json> {
    let lists = ["oneOf", "anyOf"]
        .into_iter()
        .filter_map(|it| schema.get(it));
    lists.flat_map(Json::items)
}

/// The keywords of a schema that bear on its type.
fn structure(schema: &Json) -> impl Iterator<Item = &str> {
    const COMPOSITION: &[&str] = &[
        "type",
        "not",
        "if",
        "dependentSchemas",
        "dependencies",
        "$ref",
        "allOf",
        "anyOf",
        "oneOf",
    ];
    let is_instant = schema.get("format").and_then(Json::as_str) == Some(INSTANT_FORMAT);
    let members = schema.members().iter().filter(move |member| {
        let key = member.key.as_str();
        gives_shape(member) || COMPOSITION.contains(&key) || (is_instant && key == "format")
    });
    members.map(|member| member.key.as_str())
}

/// Whether a schema only annotates or constrains.
pub fn is_neutral(schema: &Json) -> bool {
    schema.as_bool() != Some(false) && structure(schema).next().is_none()
}

/// The `$ref` in a schema that is nothing more, apart from words, a `type` and a `null` branch.
pub fn bare_reference(schema: &Json) -> Option<&Json> {
    let is_null = |branch: &Json| {
        structure(branch).eq(["type"])
            && branch.get("type").and_then(Kinds::listed) == Some(Kinds::NULL)
    };
    let keys: Vec<&str> = structure(schema).collect();
    let members: Vec<&Json> = match keys[..] {
        ["$ref"] | ["$ref", "type"] => return schema.get("$ref"),
        ["allOf"] => schema
            .get("allOf")?
            .items()
            .iter()
            .filter(|member| !is_neutral(member))
            .collect(),
        [key @ ("anyOf" | "oneOf")] => schema
            .get(key)?
            .items()
            .iter()
            .filter(|branch| !is_null(branch))
            .collect(),
        _ => return None,
    };
    if let [only] = members[..] {
        bare_reference(only)
    } else {
        None
    }
}
