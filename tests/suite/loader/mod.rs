//! From schema text to the model: what each construct becomes, and how bad input is refused.

mod contents;
mod naming;
mod references;
mod tags;

use hookgen::internal::schema::load;
use hookgen::internal::schema::model::{Kind, Model, Ty, TypeId};
use serde_json::{Value, json};

use crate::support::{self, model};

/// A schema whose one hook has an input with the required property `p`.
fn with_property(property: &Value, defs: &Value) -> Value {
    json!({"x-hooks": {"h": {"input": {"type": "object", "properties": {"p": property}, "required": ["p"]}}}, "$defs": defs})
}

fn spell(model: &Model, ty: &Ty) -> String {
    ty.describe(&|id| model.def(id).name.clone())
}

/// A type on one line.
fn outline(model: &Model, name: &str) -> String {
    let def = model
        .types
        .iter()
        .find(|def| def.name == name)
        .unwrap_or_else(|| panic!("no {name} among {:?}", names(model)));
    let members: Vec<String> = match &def.kind {
        Kind::Object(object) => {
            let fields = object.fields.iter().map(|field| {
                let ty = field
                    .constant
                    .as_ref()
                    .map_or_else(|| spell(model, &field.ty), Value::to_string);
                format!(
                    "{}{}: {ty}",
                    field.name,
                    if field.required { "" } else { "?" }
                )
            });
            fields.collect()
        }
        Kind::Enum(values) => values.iter().map(|value| value.wire.clone()).collect(),
        Kind::Union(union) => {
            let variants = union
                .variants
                .iter()
                .map(|variant| format!("{}({})", variant.name, spell(model, &variant.ty)));
            union
                .tag
                .iter()
                .map(|tag| format!("by {tag}"))
                .chain(variants)
                .collect()
        }
    };
    members.join(", ")
}

fn names(model: &Model) -> Vec<&str> {
    model.types.iter().map(|def| def.name.as_str()).collect()
}

/// The model of the first of `files`.
#[track_caller]
fn model_of_files<T: ToString>(files: &[(&str, T)]) -> Model {
    let dir = support::scratch();
    let texts = files.iter().map(|(path, text)| (path, text.to_string()));
    support::write(dir.path(), texts);
    load::file(&dir.path().join(files[0].0)).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn refusal(text: &str) -> String {
    load::text("test.json", text)
        .expect_err("the schema should be refused")
        .to_string()
}

#[test]
fn each_construct_has_its_type() {
    let defs = json!({"Point": {"type": "object", "properties": {"x": {"type": "number"}}}, "Ids": {"type": "array", "items": {"type": "integer"}}, "Free": true, "Anchored": {"$anchor": "here", "type": "boolean"}, "a/b ~": {"type": "string"}});
    for (property, expected) in [
        (
            json!({"type": "string", "format": "date-time", "maxLength": 3}),
            "string",
        ),
        (json!({"type": ["integer", "null"]}), "integer or null"),
        (
            json!({"type": "integer", "nullable": true}),
            "integer or null",
        ),
        (
            json!({"allOf": [{"$ref": "#/$defs/Point"}], "nullable": true}),
            "Point or null",
        ),
        (
            json!({"type": "string", "enum": ["x"], "nullable": true}),
            "HInputP or null",
        ),
        (
            json!({"anyOf": [{"not": {}}, {"type": "string"}]}),
            "string",
        ),
        (json!({"type": "array", "items": false}), "list of any JSON"),
        (json!({"type": ["integer", "number"]}), "number"),
        (
            json!({"allOf": [{"type": "number"}, {"type": ["integer", "string"]}]}),
            "integer",
        ),
        (
            json!({"type": "integer", "format": "unix-millis"}),
            "instant",
        ),
        (json!({"minimum": 1}), "any JSON"),
        (json!({"not": {"type": "null"}}), "any JSON but null"),
        (
            json!({"type": ["object", "array", "string", "number", "boolean"]}),
            "any JSON but null",
        ),
        (json!({"type": "object"}), "map of any JSON"),
        (json!({"const": "x"}), "\"x\""),
        (json!({"enum": ["x"]}), "HInputP"),
        (json!({"$ref": "#/$defs/Ids"}), "list of integer"),
        (json!({"$ref": "#/$defs/Free", "type": "string"}), "string"),
        (json!({"$ref": "#here"}), "boolean"),
        (json!({"$ref": "#/$defs/a~1b%20~0"}), "string"),
        (
            json!({"$ref": "#/$defs/Point", "type": "object", "description": "Words."}),
            "Point",
        ),
        (
            json!({"allOf": [{"$ref": "#/$defs/Point"}], "default": null}),
            "Point",
        ),
        (
            json!({"anyOf": [{"$ref": "#/$defs/Point"}, {"type": "null"}]}),
            "Point or null",
        ),
        (
            json!({"$ref": "#/$defs/Point", "required": ["x"]}),
            "HInputP",
        ),
    ] {
        assert_eq!(
            outline(&model(&with_property(&property, &defs)), "HInput"),
            format!("p: {expected}"),
            "{property}"
        );
    }
}

#[test]
fn unions_find_their_tag_and_try_the_most_demanding_variant_first() {
    let object = |properties: Value| json!({"type": "object", "required": properties.as_object().unwrap().keys().collect::<Vec<_>>(), "properties": properties});
    let tagged = json!({"oneOf": [object(json!({"op": {"enum": ["go"]}})), object(json!({"op": {"const": "stop"}})), {"type": "string"}]});
    let tagged = model(&with_property(&tagged, &json!({})));
    assert_eq!(
        outline(&tagged, "HInputP"),
        "by op, Go(HInputPGo), Stop(HInputPStop), String(string)"
    );
    assert_eq!(outline(&tagged, "HInputPGo"), "op: \"go\"");

    let untagged = json!({"anyOf": [{"type": "object"}, object(json!({"a": true})), object(json!({"a": true, "b": true}))]});
    assert_eq!(
        outline(&model(&with_property(&untagged, &json!({}))), "HInputP"),
        "B(HInputPB), Object(HInputPObject), Map(map of any JSON)"
    );
}

#[test]
fn a_condition_that_only_narrows_is_a_documented_constraint() {
    let properties = json!({"why": {"type": "string", "not": {"const": ""}, "default": "x"}});
    let then = json!({"properties": {"why": {"minLength": 9}}});
    let model = model(
        &json!({"x-hooks": {"h": {"input": {"properties": properties, "if": {"required": ["a"]}, "then": then}}}}),
    );
    assert_eq!(outline(&model, "HInput"), "why?: string");
    let input = model.hooks[0].input;
    assert_eq!(
        model.def(input).doc.text,
        Some(format!(
            r#"Not enforced: if {{"required":["a"]}}, then {then}."#
        ))
    );
    assert_eq!(
        model.object(input).unwrap().fields[0].doc.text.as_deref(),
        Some(r#"Default: "x". Not enforced: not {"const":""}."#)
    );
}

#[test]
fn a_list_that_contains_itself_gets_a_name() {
    let model = model(&with_property(
        &json!({"$ref": "#/$defs/Tree"}),
        &json!({"Tree": {"type": "array", "items": {"$ref": "#/$defs/Tree"}}}),
    ));
    assert_eq!(outline(&model, "Tree"), "List(list of Tree)");
}

#[test]
fn factoring_into_all_of_changes_no_name() {
    let input = json!({"type": "object", "properties": {"mode": {"enum": ["a", "b"]}}});
    let direct = model(&json!({"x-hooks": {"h": {"input": input}}}));
    let factored = model(
        &json!({"x-hooks": {"h": {"input": {"type": "object", "allOf": [{"$ref": "#/$defs/Base"}]}}}, "$defs": {"Base": input}}),
    );
    assert_eq!(names(&direct), ["HInput", "HInputMode", "SessionState"]);
    assert_eq!(names(&factored), names(&direct));
}

#[test]
fn files_that_reuse_a_name_share_equal_types_and_qualify_the_others() {
    let file = |own: &str| {
        let properties =
            json!({"same": {"$ref": "#/definitions/Same"}, "own": {"$ref": "#/definitions/Own"}});
        json!({"type": "object", "properties": properties, "definitions": {"Same": {"enum": ["x"]}, "Own": {"enum": [own]}}}).to_string()
    };
    let hooks = json!({"x-hooks": {"a": {"input": {"$ref": "sub/left.schema.json"}}, "b": {"input": {"$ref": "./sub/../größe%20b.json"}}}});
    let dir = support::scratch();
    support::write(
        dir.path(),
        [
            ("hooks.json", hooks.to_string()),
            ("sub/left.schema.json", file("l")),
            ("größe b.json", file("r")),
        ],
    );
    let model = load::file(&dir.path().join("hooks.json")).unwrap();
    assert_eq!(outline(&model, "Left"), "own?: LeftOwn, same?: Same");
    assert_eq!(outline(&model, "GrosseB"), "own?: GrosseBOwn, same?: Same");
}

#[test]
fn defaults_make_the_initial_state() {
    let inner =
        json!({"type": "object", "properties": {"on": {"type": "boolean", "default": true}}});
    let properties = json!({"n": {"type": "integer", "default": 0.0}, "task": {"type": "string", "default": null}, "inner": inner});
    let model = model(
        &json!({"x-hooks": {"h": {"input": true}}, "x-state": {"type": "object", "properties": properties}}),
    );
    assert_eq!(
        model.state.as_ref().unwrap().initial,
        json!({"n": 0, "inner": {"on": true}})
    );
    assert_eq!(
        outline(&model, "SessionState"),
        "inner: SessionStateInner, n: integer, task?: string"
    );
}

#[test]
fn doubtful_schemas_load_with_a_warning() {
    for (property, expected) in [
        (
            json!({"properties": {"a": true}}),
            "add \"type\": \"object\"",
        ),
        (
            json!({"type": "object", "requierd": ["a"]}),
            "did you mean `required`?",
        ),
        (
            json!({"type": "object", "properties": {"a-b": true, "aB": true}}),
            "x-name",
        ),
        (
            json!({"type": "object", "properties": {"toolName": true}, "required": ["toolname"]}),
            "did you mean `toolName`?",
        ),
        (json!({"type": "integer", "format": "uint64"}), "2^63"),
        (
            json!({"type": "object", "patternProperties": {"^x-": {"type": "string"}}}),
            "a key that does not match",
        ),
    ] {
        let warnings = model(&with_property(&property, &json!({}))).warnings;
        assert!(
            matches!(&warnings[..], [only] if only.contains(expected)),
            "{property}: {warnings:?}"
        );
    }
}

#[test]
fn a_bad_property_is_refused_once_with_its_place_and_a_way_out() {
    let defs = json!({"Loop": {"allOf": [{"$ref": "#/$defs/Loop"}]}, "Endless": {"type": "object", "properties": {"next": {"$ref": "#/$defs/Endless"}}, "required": ["next"]}});
    for (property, expected) in [
        (json!({"type": "strnig"}), "did you mean `string`?"),
        (
            json!({"type": "object", "onError": {}}),
            "move it into the hook",
        ),
        (json!({"$ref": "#/$defs/Lop"}), "did you mean `Loop`?"),
        (json!({"$ref": "#/$defs/Loop"}), "leads back to itself"),
        (json!({"$ref": "#/$defs/Endless"}), "requires itself"),
        (json!({"$ref": "missing.json"}), "cannot read missing.json"),
        (
            json!({"$ref": "https://example.com/a.json"}),
            "never fetches",
        ),
        (
            json!({"type": "string", "x-nmae": "q"}),
            "did you mean `x-name`?",
        ),
        (
            json!({"type": "number", "format": "unix-milis"}),
            "did you mean `unix-millis`?",
        ),
        (
            json!({"type": "string", "format": "unix-millis"}),
            "a format of numbers",
        ),
        (
            json!({"allOf": [{"type": "string"}, {"type": "integer"}]}),
            "no value satisfies",
        ),
        (json!({"$dynamicRef": "#node"}), "use `$ref`"),
        (json!({"if": true, "then": {"type": "string"}}), "oneOf"),
        (
            json!({"type": "object", "if": true, "then": {"properties": {"a": {"type": "string"}}}}),
            "depends on `if`",
        ),
        (
            json!({"type": "object", "properties": {"b": true}, "dependentSchemas": {"b": {"properties": {"a": {"type": "string"}}}}}),
            "depends on `dependentSchemas`",
        ),
        (json!({"not": {}}), "no value satisfies"),
        (
            json!({"type": "string", "required": true}),
            "invalid `required`",
        ),
        (json!("string"), "a schema must be an object"),
        (
            json!({"type": "object", "properties": {"a": {"x-name": "b"}, "b": true}}),
            "same public name",
        ),
    ] {
        let message = refusal(&format!("{:#}", with_property(&property, &defs)));
        assert!(
            message.contains(expected)
                && message.contains("--> test.json:")
                && message.contains("help: "),
            "{property}: {message}"
        );
        assert_eq!(message.matches("error: ").count(), 1, "{message}");
    }
}

#[test]
fn bad_hook_keywords_are_refused() {
    let output = json!({"type": "object", "properties": {"decision": {"enum": ["deny"]}}});
    let command = json!({"envelope": "command", "discriminator": "event"});
    let hooks = |hook: Value| json!({"x-hooks": {"h": hook}});
    for (schema, expected) in [
        (json!({}), "has no hooks"),
        (json!({"x-hook": {}}), "did you mean `x-hooks`?"),
        (hooks(json!({})), "has no `input`"),
        (
            hooks(json!({"input": true, "outptu": true})),
            "did you mean `output`?",
        ),
        (
            hooks(json!({"input": {"type": "string"}})),
            "must be an object",
        ),
        (
            hooks(json!({"input": true, "onError": {}})),
            "this hook has none",
        ),
        (
            hooks(json!({"input": true, "output": output, "onError": {"decision": "Deny"}})),
            "onError.decision: undeclared value",
        ),
        (
            hooks(json!({"input": true, "output": output, "onError": {"decison": "deny"}})),
            "onError.decison: undeclared property",
        ),
        (
            hooks(json!({"input": true, "output": true, "origin": "sdk"})),
            "nobody to answer",
        ),
        (
            json!({"x-hooks": {"h": {"input": true, "origin": "sdk"}}, "x-protocol": command}),
            "fires no hooks",
        ),
        (
            json!({"x-hooks": {"h": {"input": {"properties": {"event": {"const": "g"}}, "required": ["event"]}}}, "x-protocol": command}),
            "does not allow `event`",
        ),
        (
            json!({"x-hooks": {"h": {"input": {"additionalProperties": {"type": "integer"}}}}, "x-protocol": command}),
            "does not allow `event`",
        ),
        (
            json!({"x-hooks": {"h": {"input": true}}, "x-protocol": command, "x-state": {}}),
            "no per-session state",
        ),
        (
            json!({"x-hooks": {"h": {"input": true}}, "x-protocol": {"envelope": "command"}}),
            "needs a discriminator",
        ),
        (
            json!({"x-hooks": {"h": {"input": true}}, "x-state": {"required": ["n"]}}),
            "state.n: missing required property",
        ),
    ] {
        let message = refusal(&schema.to_string());
        assert!(message.contains(expected), "{schema}: {message}");
    }
}

#[test]
fn all_errors_of_a_file_are_told_in_one_run() {
    let message = refusal(
        "{\"x-hooks\": {\r\n\"é\": {\"input\": {\"type\": \"objet\"}},\r\n\"b\": {\"input\": {\"$ref\": \"#/x\"}},\r\n\"b\": 1}}",
    );
    let places: Vec<&str> = message
        .lines()
        .filter_map(|line| line.trim().strip_prefix("--> "))
        .collect();
    assert_eq!(
        places,
        ["test.json:2:25", "test.json:3:25", "test.json:4:1"]
    );
}

/// Definitions `D0` to `D<count>`, each made by `link` from a reference to the next.
fn chain(count: usize, link: impl Fn(Value, usize) -> Value) -> String {
    let mut defs: Value = (0..count)
        .map(|index| {
            (
                format!("D{index}"),
                link(json!({"$ref": format!("#/$defs/D{}", index + 1)}), index),
            )
        })
        .collect();
    defs[format!("D{count}")] = json!({"type": "object"});
    with_property(&json!({"$ref": "#/$defs/D0"}), &defs).to_string()
}

#[test]
fn schemas_past_a_limit_are_refused() {
    let extended = |next: &Value, key: &str| json!({"allOf": [next], "required": [key]});
    let choice = |index: usize| json!([{"required": [format!("a{index}")]}, {"required": [format!("b{index}")]}]);
    let copies: Value = (0..3000)
        .map(|index| (format!("p{index}"), json!({"$ref": "#/$defs/Wordy"})))
        .collect();
    let wordy = json!({"Wordy": {"description": "word ".repeat(4000)}});
    let nested = (0..100).fold(
        json!(true),
        |inner, _| json!({"type": "array", "items": inner}),
    );
    for (text, expected) in [
        ("[".repeat(100_000), "nesting depth"),
        (
            with_property(&json!({"type": "object", "properties": copies}), &wordy).to_string(),
            "grows past the limit",
        ),
        (chain(600, |next, _| next), "chain more than 512 deep"),
        (
            with_property(&nested, &json!({})).to_string(),
            "nested more than 64 deep",
        ),
        (
            chain(
                40,
                |next, index| json!({"allOf": [next], "oneOf": choice(index)}),
            ),
            "more than 1024 variants",
        ),
        (
            chain(
                40,
                |next, _| json!({"type": "object", "properties": {"l": extended(&next, "x"), "r": extended(&next, "y")}}),
            ),
            "grows past the limit",
        ),
    ] {
        let ran = support::scratch();
        support::write(ran.path(), [("hooks.json", text)]);
        let ran = support::hookgen(ran.path(), &["gen", "--schema", "hooks.json"]);
        assert!(
            ran.status == 2 && ran.stderr.contains(expected),
            "{expected}: {:.2000}",
            ran.stderr
        );
    }
}

#[test]
fn no_cases_are_derived_for_a_long_chain_of_required_properties() {
    let link =
        |next, _| json!({"type": "object", "properties": {"next": next}, "required": ["next"]});
    let dir = support::scratch();
    support::write(dir.path(), [("hooks.json", chain(5000, link))]);
    let ran = support::hookgen(dir.path(), &["test", "--schema", "hooks.json"]);
    assert!(
        ran.status == 2 && ran.stderr.contains("pass --cases"),
        "{ran:?}"
    );
}

#[test]
fn long_chains_below_the_limits_load() {
    let doubling = load::text(
        "test.json",
        &chain(60, |next, _| json!({"allOf": [next, next]})),
    )
    .unwrap();
    assert_eq!(names(&doubling), ["D0", "HInput", "SessionState"]);
    let linked = load::text(
        "test.json",
        &chain(
            5000,
            |next, _| json!({"type": "object", "properties": {"next": next}}),
        ),
    )
    .unwrap();
    assert_eq!(
        (
            linked.types.len(),
            spell(&linked, &Ty::Named(TypeId(0))).as_str()
        ),
        (5003, "D0")
    );
}
