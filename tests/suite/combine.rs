//! The keywords `x-combine` and `timeout` in the loader, and the reference for combining outputs.

use hookgen::internal::schema::{combine, load};
use serde_json::{Value, json};

use crate::support::{model, root};

fn with_output(output: &Value) -> Value {
    json!({"x-hooks": {"h": {"input": {"type": "object"}, "output": output}}})
}

fn with_properties(properties: &Value) -> Value {
    with_output(&json!({"type": "object", "properties": properties}))
}

fn combined(schema: &Value, outputs: &[Value]) -> Value {
    let model = model(schema);
    assert_eq!(model.warnings, [""; 0]);
    combine::outputs(&model, &model.hooks[0], outputs).unwrap()
}

fn shipped(file: &str, hook: &str, outputs: &[Value]) -> Value {
    let model = load::file(&root().join("schema").join(file)).unwrap();
    assert_eq!(model.warnings, [""; 0]);
    combine::outputs(&model, model.hook(hook).unwrap(), outputs).unwrap()
}

fn refusal(schema: &Value) -> String {
    let error = load::text("s.json", &schema.to_string()).unwrap_err();
    error.to_string()
}

#[test]
fn a_deny_wins_with_its_own_reason() {
    let outputs = [
        json!({"permissionDecision": "allow", "permissionDecisionReason": "fine", "modifiedArgs": {"a": 1}, "additionalContext": "one"}),
        json!({"permissionDecision": "deny", "modifiedArgs": {"b": 2}}),
        json!({"permissionDecision": "deny", "permissionDecisionReason": "no", "additionalContext": "two", "new": 1}),
        json!({"permissionDecision": "unheard-of"}),
    ];
    assert_eq!(
        shipped("hooks.schema.json", "preToolUse", &outputs),
        json!({"permissionDecision": "deny", "permissionDecisionReason": "no", "modifiedArgs": {"a": 1}, "additionalContext": "one\ntwo", "new": 1})
    );
}

#[test]
fn a_nested_union_is_taken_whole() {
    let answer = |decision| json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}});
    let outputs = [
        answer(json!({"behavior": "allow", "updatedInput": {}})),
        answer(json!({"behavior": "deny"})),
        answer(json!({"behavior": "deny", "message": "late"})),
    ];
    let got = shipped("claude-code.schema.json", "PermissionRequest", &outputs);
    assert_eq!(got, outputs[1]);
}

#[test]
fn an_object_is_mixed_only_if_it_holds_a_rule() {
    let plain = json!({"type": "object", "properties": {"a": {}, "b": {}}});
    let ruled = json!({"type": ["object", "null"], "properties": {
        "go": {"type": "boolean", "x-combine": {"strongest": [false], "with": ["why"]}},
        "why": {"type": "string", "x-combine": {"join": "; "}},
    }});
    let outputs = [
        json!({"plain": {"a": 1}, "ruled": null}),
        json!({"plain": {"b": 2}, "ruled": {"go": true, "why": "x"}}),
        json!({"ruled": {"go": false, "why": "y"}}),
        json!({"ruled": {"go": false, "why": "z"}}),
    ];
    assert_eq!(
        combined(
            &with_properties(&json!({"plain": plain, "ruled": ruled})),
            &outputs
        ),
        json!({"plain": {"a": 1}, "ruled": {"go": false, "why": "y; z"}})
    );
}

#[test]
fn an_output_that_is_a_union_has_its_rule_on_itself_or_on_the_tag() {
    let rule = json!({"strongest": ["deny", "allow"]});
    let variant = |tag: Value| json!({"properties": {"is": tag}, "required": ["is"]});
    let on_itself = json!({"oneOf": [variant(json!({"const": "allow"})), variant(json!({"const": "deny"}))], "x-combine": rule});
    let on_the_tag = json!({"oneOf": [variant(json!({"const": "allow"})), variant(json!({"const": "deny", "x-combine": rule}))]});
    for output in [on_itself, on_the_tag] {
        let outputs = [json!({"is": "allow", "a": 1}), json!({"is": "deny"})];
        assert_eq!(combined(&with_output(&output), &outputs), outputs[1]);
    }
}

#[test]
fn a_rule_that_cannot_work_is_refused() {
    let decision = |rule| json!({"enum": ["allow", "deny"], "x-combine": rule});
    let leads = |name| decision(json!({"strongest": ["deny"], "with": [name]}));
    for (properties, message) in [
        (
            json!({"d": decision(json!({"strongest": ["Deny"]}))}),
            "did you mean `deny`?",
        ),
        (
            json!({"d": decision(json!({"strongest": ["deny", "deny"]}))}),
            "twice",
        ),
        (
            json!({"d": decision(json!({"strongest": []}))}),
            "invalid `x-combine`",
        ),
        (
            json!({"d": decision(json!({"strongst": ["deny"]}))}),
            "did you mean `strongest`?",
        ),
        (
            json!({"d": decision(json!({"join": ""}))}),
            "`join` needs text",
        ),
        (
            json!({"d": {"type": "array", "x-combine": {"strongest": ["a"]}}}),
            "`strongest` needs",
        ),
        (
            json!({"d": leads("reasn"), "reason": {}}),
            "did you mean `reason`?",
        ),
        (
            json!({"a": leads("c"), "b": leads("c"), "c": {}}),
            "already comes with `a`",
        ),
        (
            json!({"a": leads("b"), "b": leads("a")}),
            "would come with itself",
        ),
    ] {
        let got = refusal(&with_properties(&properties));
        assert!(got.contains(message), "{got}");
    }
}

#[test]
fn a_rule_without_effect_gets_a_warning() {
    let text = json!({"type": "string", "x-combine": {"join": ""}});
    let schema = with_properties(&json!({"notes": {"type": "array", "items": text}}));
    assert!(model(&schema).warnings.concat().contains("has no effect"));
}

#[test]
fn a_declared_value_that_strongest_leaves_out_gets_a_warning() {
    let rule = json!({"strongest": ["deny", "allow"]});
    let values = ["allow", "deny", "block"];
    let variants = values.map(
        |tag| json!({"type": "object", "properties": {"is": {"const": tag}}, "required": ["is"]}),
    );
    for shared in [
        json!({"enum": values, "x-combine": rule}),
        json!({"oneOf": variants, "x-combine": rule}),
    ] {
        let uses = json!({"$ref": "#/$defs/Shared"});
        let mut schema = with_properties(&json!({"a": uses, "b": uses}));
        schema["$defs"] = json!({"Shared": shared});
        let warnings = model(&schema).warnings;
        let is_expected =
            |it: &str| it.contains(r#"leaves out "block""#) && it.contains("test.json:");
        assert!(
            matches!(&warnings[..], [only] if is_expected(only)),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_timeout_is_a_whole_number_of_milliseconds() {
    let hook = |key: &str, value: Value| json!({"x-hooks": {"h": {"input": {}, key: value}}});
    assert_eq!(
        model(&hook("timeout", json!(250.0))).hooks[0].timeout,
        Some(250)
    );
    for bad in [
        json!(0),
        json!(-1),
        json!(0.5),
        json!("5s"),
        json!(1_u64 << 31),
    ] {
        assert!(refusal(&hook("timeout", bad)).contains("invalid `timeout`"));
    }
    let foreign = model(&hook("x-timeout", json!("5s")));
    assert_eq!(foreign.hooks[0].timeout, None);
    assert!(foreign.warnings.concat().contains("is ignored"));
}
