//! What is a change, where it is said to be, and whom it breaks.

use serde_json::{Value, json};

use super::{changes, report, strings};
use crate::support::read;

const ALL: &str = "rust node python go dotnet java";

fn canonical() -> Value {
    serde_json::from_str(&read("schema/hooks.schema.json")).unwrap()
}

/// A small schema with a base, a shared recursive type, an alias and a type that goes both ways.
fn base() -> Value {
    let to = |name: &str| json!({"$ref": format!("#/$defs/{name}")});
    let extending = |properties: Value| json!({"allOf": [to("Base")], "properties": properties});
    json!({
        "x-state": {"type": "object", "properties": {"calls": {"type": "integer", "default": 0}}},
        "x-hooks": {
            "a": {"input": extending(json!({"tree": to("Tree"), "key": to("Id")})), "output": to("Answer")},
            "b": {"input": extending(json!({"other": to("Id")})), "output": to("Both")},
            "c": {"input": to("Both")},
            "sent": {"origin": "sdk", "input": {"type": "object", "properties": {}}},
        },
        "$defs": {
            "Base": {"type": "object", "properties": {"cwd": {"type": "string"}, "level": {"enum": ["low"]}}},
            "Id": {"type": "string", "description": "An id."},
            "Tree": {"type": "object", "properties": {"kids": {"type": "array", "items": to("Tree")}, "mode": to("Mode")}},
            "Mode": {"enum": ["on", "off"], "description": "A mode."},
            "Answer": {"type": "object", "properties": {"mode": to("Mode")}},
            "Both": {"type": "object", "properties": {"n": {"type": "integer"}}},
        },
    })
}

/// The bump, then `kind|hooks|pointer|wire|source` for each change.
#[track_caller]
fn brief(old: &Value, new: &Value) -> Vec<String> {
    let report = report(old, new);
    let line = |change: &Value| {
        let text = |key: &str| {
            change[key]
                .as_str()
                .map_or_else(|| strings(&change[key]).join(" "), str::to_owned)
        };
        ["kind", "hooks", "pointer", "wire", "source"]
            .map(text)
            .join("|")
            .replace(ALL, "all")
    };
    let bump = report["bump"].as_str().unwrap().to_owned();
    [bump]
        .into_iter()
        .chain(changes(&report).iter().map(line))
        .collect()
}

/// Sets the values at some pointers of the base schema; `null` removes one.
#[track_caller]
fn edited(edits: Value) -> Vec<String> {
    let mut new = base();
    for (pointer, value) in edits.as_object().unwrap() {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        let parent = new.pointer_mut(parent).unwrap().as_object_mut().unwrap();
        match value {
            Value::Null => parent.remove(key),
            _ => parent.insert(key.to_owned(), value.clone()),
        };
    }
    brief(&base(), &new)
}

#[test]
fn another_way_to_write_the_same_api_is_no_change() {
    assert_eq!(brief(&canonical(), &canonical()), ["none"]);
    let flat = json!({"type": "object", "properties": {
        "cwd": {"type": "string"}, "level": {"enum": ["low"]}, "other": {"type": "string", "description": "An id."},
    }});
    let edits = json!({
        "/x-hooks/b/input": flat, "/$defs/Mode/enum": ["off", "on"], "/$defs/Unused": {"type": "string"},
        "/x-hooks/a/input/additionalProperties": false, "/x-protocol": {"envelope": "rpc"},
    });
    assert_eq!(edited(edits), ["none"]);
}

#[test]
fn words_are_a_patch_and_are_reported_where_they_stand() {
    let patch = |pointer: &str, value: Value| edited(json!({pointer: value})).join(" ");
    assert_eq!(
        patch("/$defs/Mode/description", json!("New.")),
        "patch documentation-changed|a|/$defs/Mode||"
    );
    assert_eq!(
        patch("/$defs/Id/description", json!("New.")),
        "patch documentation-changed|a b|/$defs/Id||"
    );
    assert_eq!(
        patch("/x-hooks/c/description", json!("New.")),
        "patch documentation-changed|c|/x-hooks/c||"
    );
    assert_eq!(
        patch("/description", json!("New.")),
        "patch documentation-changed||/description||"
    );
    assert_eq!(
        patch("/$defs/Base/properties/cwd/maxLength", json!(9)),
        "patch documentation-changed|a b|/$defs/Base/properties/cwd||"
    );
}

#[test]
fn a_shared_change_is_reported_once_with_every_hook() {
    assert_eq!(
        edited(
            json!({"/$defs/Base/properties/a~b": {"type": "string"}, "/$defs/Base/required": ["a~b"]})
        ),
        [
            "major",
            "required-property-added|a b|/$defs/Base/properties/a~0b|old-runtime|"
        ]
    );
    assert_eq!(
        edited(json!({"/$defs/Base/properties/level/enum": ["low", "high"]})),
        [
            "minor",
            "enum-value-added|a b|/$defs/Base/properties/level||"
        ]
    );
    assert_eq!(
        edited(json!({"/$defs/Id/type": "boolean"})),
        [
            "major",
            "type-changed|a b|/$defs/Id|old-sdk old-runtime|all"
        ]
    );
    assert_eq!(
        edited(json!({"/$defs/Mode/enum": ["on"]})),
        ["major", "enum-value-removed|a|/$defs/Mode||all"]
    );
    assert_eq!(
        edited(json!({"/$defs/Tree/properties/mode": null})),
        [
            "major",
            "property-removed|a|/$defs/Tree/properties/mode||all"
        ]
    );
}

#[test]
fn direction_decides_who_breaks() {
    assert_eq!(
        edited(
            json!({"/$defs/Answer/properties/why": {"type": "string"}, "/$defs/Answer/required": ["why"]})
        ),
        [
            "major",
            "required-property-added|a|/$defs/Answer/properties/why|old-sdk|rust node python dotnet"
        ]
    );
    assert_eq!(
        edited(json!({"/$defs/Both/required": ["n"]})),
        [
            "major",
            "property-now-required|b c|/$defs/Both/properties/n|old-sdk old-runtime|all"
        ]
    );
    let input = json!({"type": "object", "properties": {"hookType": {"type": "string"}}, "required": ["hookType"]});
    assert_eq!(
        edited(json!({"/x-hooks/sent/input": input})),
        [
            "minor",
            "required-property-added|sent|/x-hooks/sent/input/properties/hookType||"
        ]
    );
}

#[test]
fn wire_names_and_public_names_are_apart() {
    assert_eq!(
        edited(json!({"/$defs/Base/properties/cwd/x-name": "folder"})),
        [
            "major",
            "property-renamed|a b|/$defs/Base/properties/cwd||all"
        ]
    );
    let moved = json!({"type": "string", "x-name": "cwd"});
    assert_eq!(
        edited(json!({"/$defs/Base/properties/cwd": null, "/$defs/Base/properties/dir": moved})),
        [
            "major",
            "wire-name-changed|a b|/$defs/Base/properties/dir|old-sdk old-runtime|"
        ]
    );
    assert_eq!(
        edited(json!({"/$defs/Both/x-name": "Pair"})),
        ["major", "type-renamed|b c|/$defs/Both||all"]
    );
}

#[test]
fn a_hook_or_a_type_displaced_by_a_clash_is_caught() {
    let hook = json!({"input": {"$ref": "#/$defs/In"}});
    let schema = |hooks: Value| json!({"x-hooks": hooks, "$defs": {"In": {"type": "object"}}});
    assert_eq!(
        brief(
            &schema(json!({"pre-tool": hook})),
            &schema(json!({"pre-tool": hook, "preTool": hook}))
        ),
        [
            "major",
            "identifier-displaced|pre-tool|/x-hooks/pre-tool||all",
            "hook-added|preTool|/x-hooks/preTool||"
        ]
    );
    // Go's enum values share the scope of its types.
    let added = json!({
        "/$defs/ModeOn": {"type": "object"}, "/$defs/Answer/properties/extra": {"$ref": "#/$defs/ModeOn"},
    });
    assert_eq!(
        edited(added)[..2],
        ["major", "identifier-displaced|a|/$defs/Mode||go"]
    );
}

#[test]
fn less_time_for_a_guard_is_said_to_give_its_on_error() {
    let says_so = |hook: &str, timeouts: [Option<u32>; 2]| {
        let [old, new] = timeouts.map(|timeout| {
            let mut schema = base();
            schema["x-hooks"]["a"]["onError"] = json!({"mode": "off"});
            if let Some(timeout) = timeout {
                schema["x-hooks"][hook]["timeout"] = timeout.into();
            }
            schema
        });
        let message = changes(&report(&old, &new))[0]["message"].to_string();
        message.contains("a slow one answers with") && message.contains("off")
    };
    assert!(says_so("a", [None, Some(500)]));
    assert!(says_so("a", [Some(1000), Some(500)]));
    assert!(!says_so("a", [Some(500), Some(1000)]));
    assert!(!says_so("b", [None, Some(500)]));
}

#[test]
fn a_hooks_own_settings() {
    let change = |pointer: &str, value: Value| edited(json!({pointer: value})).join(" ");
    assert_eq!(
        change("/x-hooks/a/onError", json!({"mode": "off"})),
        "minor on-error-changed|a|/x-hooks/a||"
    );
    assert_eq!(
        change("/x-hooks/a/timeout", json!(500)),
        "minor timeout-changed|a|/x-hooks/a||"
    );
    assert_eq!(
        change(
            "/$defs/Answer/properties/mode/x-combine",
            json!({"strongest": ["off"]})
        ),
        "minor combine-changed|a|/$defs/Answer/properties/mode||"
    );
    assert_eq!(
        change("/x-hooks/a/deprecated", json!(true)),
        "minor deprecated|a|/x-hooks/a||"
    );
    assert_eq!(
        change("/x-hooks/c", Value::Null),
        "major hook-removed|c|/x-hooks/c||all"
    );
    assert_eq!(
        change("/x-hooks/c/origin", json!("sdk")),
        "major origin-changed|c|/x-hooks/c|old-sdk old-runtime|"
    );
}

#[test]
fn the_state_never_reaches_the_wire() {
    let change = |pointer: &str, value: Value| edited(json!({pointer: value}))[..2].join(" ");
    assert_eq!(
        change(
            "/x-state/properties/seen",
            json!({"type": "boolean", "default": false})
        ),
        "minor required-property-added||/x-state/properties/seen||"
    );
    assert_eq!(
        change("/x-state/properties/calls", Value::Null),
        "major property-removed||/x-state/properties/calls||all"
    );
    assert_eq!(
        change("/x-state/properties/calls/default", json!(1)),
        "minor initial-state-changed||/x-state||"
    );
}

#[test]
fn the_envelope_and_its_discriminator() {
    let schema = |protocol: Value| json!({"x-protocol": protocol, "x-hooks": {"a": {"input": {"type": "object"}}}});
    let command = |key: &str| schema(json!({"envelope": "command", "discriminator": key}));
    assert_eq!(
        brief(&schema(json!({})), &command("event")),
        [
            "major",
            "envelope-changed|a|/x-protocol|old-sdk old-runtime|all"
        ]
    );
    assert_eq!(
        brief(&command("event"), &command("name")),
        [
            "major",
            "discriminator-changed|a|/x-protocol|old-sdk old-runtime|"
        ]
    );
}

#[test]
fn a_variant_with_a_new_tag_no_longer_arrives() {
    let schema = |tag: &str| {
        let variant = |tag: &str| json!({"type": "object", "properties": {"kind": {"const": tag}}, "required": ["kind"]});
        let input = json!({"oneOf": [{"$ref": "#/$defs/Text"}, variant("image")]});
        json!({"x-hooks": {"a": {"input": input}}, "$defs": {"Text": variant(tag)}})
    };
    assert_eq!(
        brief(&schema("text"), &schema("plain")),
        [
            "major",
            "constant-changed|a|/$defs/Text/properties/kind||node",
            "wire-name-changed|a|/x-hooks/a/input|old-sdk old-runtime|"
        ]
    );
}

#[test]
fn any_two_hard_schemas_compare_and_mirror_each_other() {
    let mut paths = Vec::from_iter(
        std::fs::read_dir(crate::support::root().join("tests/hard"))
            .unwrap()
            .map(|it| it.unwrap().path()),
    );
    paths.sort();
    // Under one hook name, so that unrelated types meet.
    let schema = |path: &std::path::PathBuf| {
        let case: Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
        json!({"x-hooks": {"a": {"input": {"$ref": "#/$defs/Payload"}}}, "$defs": case["$defs"]})
    };
    let schemas: Vec<Value> = paths.iter().map(schema).collect();
    for (old, new) in schemas.iter().zip(schemas.iter().cycle().skip(1)) {
        assert_eq!(brief(old, old), ["none"]);
        let breaks = |report: &Value, party| {
            changes(report)
                .iter()
                .any(|it| strings(&it["wire"]).contains(&party))
        };
        let (forth, back) = (report(old, new), report(new, old));
        assert_eq!(breaks(&forth, "old-sdk"), breaks(&back, "old-runtime"));
        assert_eq!(breaks(&forth, "old-runtime"), breaks(&back, "old-sdk"));
    }
}

/// Compares two schemas whose one hook has a property `p` and a property `id`.
#[track_caller]
fn retyped(before: Value, after: Value, ids: [&str; 2]) -> Vec<String> {
    let schema = |property: Value, id: &str| {
        let optional =
            |key: &str| json!({"type": "object", "properties": {key: {"type": "string"}}});
        json!({
            "x-hooks": {"h": {"input": {"type": "object", "properties": {"p": property, "id": {"$ref": "#/$defs/Id"}}}}},
            "$defs": {"Id": {"type": id}, "A": optional("a"), "B": optional("b")},
        })
    };
    brief(&schema(before, ids[0]), &schema(after, ids[1]))
}

#[test]
fn what_a_list_says_of_its_items_counts() {
    let list = |items: Value| json!({"type": "array", "items": items});
    let plain = list(json!({"type": "string"}));
    for words in [
        json!({"type": "string", "description": "A path."}),
        json!({"type": "string", "minLength": 1}),
    ] {
        assert_eq!(
            retyped(plain.clone(), list(words), ["string"; 2])[0],
            "patch"
        );
    }
    let ids = list(json!({"$ref": "#/$defs/Id"}));
    assert_eq!(
        retyped(ids.clone(), ids, ["string", "boolean"]),
        ["major", "type-changed|h|/$defs/Id|old-sdk old-runtime|all"]
    );
}

#[test]
fn order_counts_only_where_it_picks_the_variant() {
    assert_eq!(
        retyped(
            json!({"enum": [1, 2]}),
            json!({"enum": [2, 1]}),
            ["string"; 2]
        ),
        ["none"]
    );
    let (a, b) = (json!({"$ref": "#/$defs/A"}), json!({"$ref": "#/$defs/B"}));
    assert_eq!(
        retyped(
            json!({"anyOf": [a, b]}),
            json!({"anyOf": [b, a]}),
            ["string"; 2]
        ),
        [
            "minor",
            "variants-reordered|h|/x-hooks/h/input/properties/p||"
        ]
    );
}
