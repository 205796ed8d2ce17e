//! Maps, tuples, `never` and conditions, as schema generators write them.

use serde_json::{Value, json};

use super::{outline, with_property};
use crate::support::model;

fn doc_of(property: &Value) -> String {
    let model = model(&with_property(property, &json!({})));
    let field = &model.object(model.hooks[0].input).unwrap().fields[0];
    field.doc.text.clone().unwrap()
}

#[test]
fn maps_and_tuples_hold_what_their_schemas_say() {
    let (text, int) = (json!({"type": "string"}), json!({"type": "integer"}));
    let never = json!({"not": {}});
    for (kind, mut property, expected) in [
        (
            "object",
            json!({"patternProperties": {"^(.*)$": text}}),
            "map of string",
        ),
        (
            "object",
            json!({"patternProperties": {"^a": int}, "additionalProperties": false}),
            "map of integer",
        ),
        (
            "object",
            json!({"patternProperties": {"^a": int}, "additionalProperties": true}),
            "map of any JSON",
        ),
        (
            "object",
            json!({"patternProperties": {"^a": int, "^b": text}}),
            "map of any JSON",
        ),
        (
            "object",
            json!({"patternProperties": {"^(.*)$": never}}),
            "map of any JSON",
        ),
        (
            "object",
            json!({"properties": {}, "unevaluatedProperties": int}),
            "map of integer",
        ),
        (
            "object",
            json!({"properties": {"a": int}, "unevaluatedProperties": never}),
            "HInputP",
        ),
        (
            "array",
            json!({"prefixItems": [int, int], "maxItems": 2}),
            "list of integer",
        ),
        (
            "array",
            json!({"prefixItems": [int], "items": int}),
            "list of integer",
        ),
        (
            "array",
            json!({"prefixItems": [int, int]}),
            "list of any JSON",
        ),
        (
            "array",
            json!({"items": [int, int], "additionalItems": false}),
            "list of integer",
        ),
        (
            "array",
            json!({"items": [int, text], "maxItems": 2}),
            "list of HInputPItem",
        ),
        ("array", json!({"unevaluatedItems": text}), "list of string"),
        (
            "array",
            json!({"allOf": [{"prefixItems": [text]}, {"unevaluatedItems": true}], "unevaluatedItems": false}),
            "list of any JSON",
        ),
        (
            "object",
            json!({"allOf": [{"unevaluatedProperties": true}], "unevaluatedProperties": int}),
            "map of any JSON",
        ),
    ] {
        property["type"] = kind.into();
        let model = model(&with_property(&property, &json!({})));
        assert_eq!(
            outline(&model, "HInput"),
            format!("p: {expected}"),
            "{property}"
        );
    }
}

#[test]
fn an_optional_never_is_left_out() {
    let properties = json!({"a": {"type": "string"}, "b": {"not": {}}, "c": {"$ref": "#/$defs/Never"}, "d": false});
    let model = model(&with_property(
        &json!({"type": "object", "properties": properties}),
        &json!({"Never": {"not": {}, "description": "No value."}}),
    ));
    assert_eq!(outline(&model, "HInputP"), "a?: string");
}

#[test]
fn a_condition_may_narrow_at_any_depth() {
    let inner = json!({"type": "object", "properties": {"n": {"type": "integer"}}});
    let narrowed =
        json!({"properties": {"inner": {"anyOf": [{"properties": {"n": {"const": 1}}}]}}});
    let then = json!({"allOf": [{"if": {"required": ["x"]}, "else": narrowed}]});
    let property =
        json!({"type": "object", "properties": {"inner": inner}, "if": true, "then": then});
    let model = model(&with_property(&property, &json!({})));
    assert_eq!(outline(&model, "HInputPInner"), "n?: integer");
}

#[test]
fn what_a_type_cannot_say_is_in_the_doc_comment() {
    let positions = json!([{"type": "integer", "title": "start"}, {"type": "string"}]);
    assert_eq!(
        doc_of(&json!({"type": "array", "prefixItems": positions})),
        "By position: item 0 is integer (start); item 1 is string."
    );
    assert_eq!(
        doc_of(&json!({"oneOf": [{"const": 1, "title": "Low"}, {"const": 2, "title": "High"}]})),
        "Not enforced: value 1 (Low), value 2 (High)."
    );
    assert_eq!(
        doc_of(&json!({"type": "string", "deprecated": "Use `q`."})),
        "Reason for deprecation: Use `q`."
    );
}
