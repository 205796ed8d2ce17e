//! `"x-naming": "titles"`.

use serde_json::{Value, json};

use super::{names, refusal, with_property};
use crate::support::model;

/// The names of the types of `property`, without the switch and with it.
fn both_ways(property: &Value, defs: &Value) -> [String; 2] {
    let plain = with_property(property, defs);
    let mut titled = plain.clone();
    titled["x-naming"] = "titles".into();
    [plain, titled].map(|schema| {
        let model = model(&schema);
        let mut names = names(&model);
        names.retain(|name| !["HInput", "SessionState"].contains(name));
        names.join(" ")
    })
}

fn titled(title: &str, property: &str) -> Value {
    json!({"title": title, "type": "object", "properties": {property: {"enum": ["x"]}}})
}

#[test]
fn a_type_takes_its_title() {
    assert_eq!(
        both_ways(&titled("Tool call", "mode"), &json!({})),
        ["HInputP HInputPMode", "ToolCall ToolCallMode"]
    );
}

#[test]
fn a_title_that_is_a_sentence_or_is_contested_names_nothing() {
    let [plain, with] = both_ways(&titled("The call to make.", "a"), &json!({}));
    assert_eq!(plain, with);
    let two = json!({"type": "object", "properties": {"l": titled("Call", "a"), "r": titled("Call", "b")}});
    assert_eq!(
        both_ways(&two, &json!({}))[1],
        "CallA CallB HInputP HInputPL HInputPR"
    );
}

#[test]
fn a_title_that_repeats_its_property_names_only_an_object() {
    let properties = json!({"mode": {"title": "Mode", "enum": ["x"]}, "usage": titled("Usage", "a"), "kind": {"$id": "Kind", "enum": ["y"]}});
    let [_, with] = both_ways(
        &json!({"type": "object", "properties": properties}),
        &json!({}),
    );
    assert_eq!(with, "HInputP HInputPMode Kind Usage UsageA");
}

#[test]
fn a_place_that_only_leads_to_a_definition_takes_its_name() {
    let request = json!({"type": "object", "properties": {}});
    let defs = json!({"api": {"send": {"params": {"$ref": "#/$defs/SendRequest"}}}, "SendRequest": request});
    assert_eq!(
        both_ways(&json!({"$ref": "#/$defs/api/send/params"}), &defs),
        ["Params", "SendRequest"]
    );
}

#[test]
fn a_misspelt_choice_is_refused() {
    let schema = json!({"x-naming": "title", "x-hooks": {"h": {"input": true}}});
    assert!(refusal(&schema.to_string()).contains("did you mean `titles`?"));
}
