//! `discriminator`, and variants that only an optional constant tells apart.

use hookgen::internal::schema::model::{Kind, Model};
use serde_json::{Value, json};

use super::{outline, with_property};
use crate::support::model;

fn to(name: &str) -> Value {
    json!({"$ref": format!("#/$defs/{name}")})
}

fn object(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}

/// As pydantic writes `decision: Literal["deny"] = "deny"`.
fn decisions() -> Value {
    let decision = |tag| object(json!({"decision": {"const": tag, "default": tag}}));
    json!({"Allow": decision("allow"), "Deny": decision("deny")})
}

/// Each variant of a union with the tags that pick it.
fn tags(model: &Model, name: &str) -> Vec<String> {
    let def = model.types.iter().find(|def| def.name == name).unwrap();
    let Kind::Union(union) = &def.kind else {
        panic!("{name} is no union")
    };
    let variants = union.variants.iter();
    Vec::from_iter(variants.map(|it| format!("{} {}", it.name, it.tags.join("|"))))
}

#[test]
fn an_optional_tag_under_a_discriminator_is_always_sent() {
    let union =
        json!({"oneOf": [to("Allow"), to("Deny")], "discriminator": {"propertyName": "decision"}});
    let model = model(&with_property(&union, &decisions()));
    assert_eq!(
        outline(&model, "HInputP"),
        "by decision, Allow(Allow), Deny(Deny)"
    );
    assert_eq!(outline(&model, "Deny"), "decision: \"deny\"");
}

#[test]
fn without_a_discriminator_a_later_variant_sends_its_constant() {
    let output = json!({"anyOf": [to("Allow"), to("Deny")]});
    let model =
        model(&json!({"x-hooks": {"h": {"input": true, "output": output}}, "$defs": decisions()}));
    assert_eq!(outline(&model, "Deny"), "decision: \"deny\"");
    assert_eq!(outline(&model, "Allow"), "decision?: AllowDecision");
}

#[test]
fn outside_its_union_an_input_may_still_leave_the_tag_out() {
    let union =
        json!({"oneOf": [to("Allow"), to("Deny")], "discriminator": {"propertyName": "decision"}});
    let both = object(json!({"either": union, "plain": to("Deny")}));
    let model = model(&with_property(&both, &decisions()));
    assert_eq!(
        outline(&model, "HInputP"),
        "either?: HInputPEither, plain?: DenyUntagged"
    );
    assert_eq!(outline(&model, "DenyUntagged"), "decision?: DenyDecision");
}

#[test]
fn a_tag_comes_from_the_mapping_or_else_from_the_name() {
    let step = object(json!({"kind": {"type": "string"}}));
    let mapping = json!({"go": "#/$defs/Begin", "start": "Begin"});
    let union = json!({"oneOf": [to("Begin"), to("End")], "discriminator": {"propertyName": "kind", "mapping": mapping}});
    let model = model(&with_property(&union, &json!({"Begin": step, "End": step})));
    assert_eq!(tags(&model, "HInputP"), ["Begin go|start", "End End"]);
}

#[test]
fn children_that_include_their_parent_are_its_variants() {
    let child =
        |own: &str| json!({"allOf": [to("Pet"), object(json!({own: {"type": "boolean"}}))]});
    let mut defs = json!({"Pet": object(json!({"kind": {"type": "string"}})), "Cat": child("purrs"), "Dog": child("barks")});
    defs["Pet"]["discriminator"] =
        json!({"propertyName": "kind", "mapping": {"dog": "#/$defs/Dog"}});
    let unlisted = model(&with_property(&to("Pet"), &defs));
    defs["Pet"]["oneOf"] = json!([to("Dog"), to("Cat")]);
    for model in [unlisted, model(&with_property(&to("Pet"), &defs))] {
        assert_eq!(tags(&model, "Pet"), ["Dog dog", "Cat Cat"]);
        assert_eq!(outline(&model, "Dog"), "barks?: boolean, kind: \"dog\"");
    }
}

#[test]
fn one_condition_for_each_tag_is_a_union() {
    let case =
        |tag: &str, name| json!({"if": {"properties": {"type": {"const": tag}}}, "then": to(name)});
    let tagged = |tag: &str| json!({"type": "object", "properties": {"type": {"const": tag}}, "required": ["type"]});
    let union = json!({"type": "object", "properties": {"type": {"enum": ["a", "b"]}}, "required": ["type"], "allOf": [case("a", "A"), case("b", "B")]});
    let model = model(&with_property(
        &union,
        &json!({"A": tagged("a"), "B": tagged("b")}),
    ));
    assert_eq!(outline(&model, "HInputP"), "by type, A(A), B(B)");
}
