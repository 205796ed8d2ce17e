//! What a `$ref` leads to: `$id`s, bundles, YAML and other tools' files.

use serde_json::json;

use super::{model_of_files, outline, refusal, with_property};
use crate::support::model;

#[test]
fn a_reference_is_relative_to_the_nearest_id() {
    for (dialect, id) in [("draft/2020-12", "$id"), ("draft-04", "id")] {
        let defs = json!({
            "a": {id: "https://hooks.example/v1/call", "type": "array", "items": {"$ref": "tool"}},
            "b": {id: "https://hooks.example/v1/tool", "type": "integer"},
            "c": {id: "https://hooks.example/v2/tool", "type": "string"},
        });
        let mut schema = with_property(&json!({"$ref": "https://hooks.example/v1/call"}), &defs);
        schema["$schema"] = format!("https://json-schema.org/{dialect}/schema").into();
        assert_eq!(outline(&model(&schema), "HInput"), "p: list of integer");
    }
}

#[test]
fn up_to_draft_07_a_reference_passes_over_the_id_beside_it() {
    let defs = json!({"a": {"$id": "tool", "type": "integer"}, "b": {"$id": "../new/tool", "type": "string"}});
    for (dialect, expected) in [("draft-07", "p: integer"), ("draft/2020-12", "p: string")] {
        let mut schema = with_property(&json!({"$id": "../new/", "$ref": "tool"}), &defs);
        schema["$id"] = "https://hooks.example/old/".into();
        schema["$schema"] = format!("https://json-schema.org/{dialect}/schema").into();
        assert_eq!(outline(&model(&schema), "HInput"), expected);
    }
}

#[test]
fn an_id_may_be_embedded_twice_unless_the_copies_differ() {
    let id = |kind| json!({"$id": "Id", "type": kind});
    let schema = |other| {
        with_property(
            &json!({"$ref": "Id"}),
            &json!({"a": id("integer"), "b": id(other)}),
        )
    };
    assert_eq!(outline(&model(&schema("integer")), "HInput"), "p: integer");
    assert!(refusal(&schema("string").to_string()).contains("different schemas have this `$id`"));
}

#[test]
fn the_x_keywords_of_a_referenced_file_are_not_ours() {
    let theirs = json!({"type": "object", "x-state": {"type": "string"}, "x-hooks": 1, "x-nam": 1, "properties": {"a": {"type": "string", "x-state": "stable"}}});
    let hooks = json!({"x-hooks": {"h": {"input": {"$ref": "theirs.json"}}}});
    let model = model_of_files(&[("hooks.json", hooks), ("theirs.json", theirs)]);
    assert_eq!(outline(&model, "Theirs"), "a?: string");
}

#[test]
fn yaml_files_refer_to_each_other() {
    let model = model_of_files(&[
        (
            "hooks.yaml",
            "x-hooks:\n  h:\n    input:\n      $ref: Call.yaml\n",
        ),
        (
            "Call.yaml",
            "$id: Call.yaml\ntype: object\nproperties:\n  on: {$ref: Mode.yml}\n",
        ),
        ("Mode.yml", "enum: [yes, no]\n"),
    ]);
    assert_eq!(outline(&model, "Call"), "on?: Mode");
    assert_eq!(outline(&model, "Mode"), "yes, no");
}
