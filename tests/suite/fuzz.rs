//! Seeded mutation of schemas: each is refused with a position, or generates and derives cases.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use hookgen::internal::commands::test::derive;
use hookgen::internal::languages::LangExt;
use hookgen::internal::schema::load;
use hookgen::internal::text::lang::Lang;
use serde_json::{Value, json};

use crate::support::{read, root};

const KEYWORDS: &[&str] = &[
    "$ref",
    "$id",
    "$anchor",
    "type",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "enum",
    "const",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "format",
    "default",
    "x-name",
    "x-state",
    "x-protocol",
    "nullable",
    "deprecated",
    "title",
    "origin",
    "onError",
    "output",
];

fn pointers(value: &Value, here: &str, all: &mut Vec<String>) {
    all.push(here.to_owned());
    for (key, child) in value.as_object().into_iter().flatten() {
        pointers(
            child,
            &format!("{here}/{}", key.replace('~', "~0").replace('/', "~1")),
            all,
        );
    }
    for (index, child) in value.as_array().into_iter().flatten().enumerate() {
        pointers(child, &format!("{here}/{index}"), all);
    }
}

fn mutate(rng: &mut Rng, schema: &mut Value) {
    let mut all = Vec::new();
    pointers(schema, "", &mut all);
    let (from, to) = (rng.choice(&all).unwrap(), rng.choice(&all).unwrap());
    let (copy, reference) = (
        schema.pointer(from).unwrap().clone(),
        json!({"$ref": format!("#{from}")}),
    );
    let word = json!(rng.choice([
        "",
        "object",
        "array",
        "null",
        "integer",
        "unix-millis",
        "sdk",
        "#",
        "é"
    ]));
    let atom = rng
        .choice([
            json!(null),
            json!(true),
            json!(false),
            json!(-1.5),
            json!([]),
            json!({}),
        ])
        .unwrap();
    let new = rng
        .choice([
            json!([copy]),
            copy,
            json!([reference, {"type": "null"}]),
            reference["$ref"].clone(),
            reference,
            word,
            atom,
        ])
        .unwrap();
    match schema.pointer_mut(to).unwrap() {
        Value::Object(entries) if rng.u32(..4) > 0 => {
            drop(entries.insert((*rng.choice(KEYWORDS).unwrap()).to_owned(), new))
        }
        Value::Object(entries) if rng.bool() => entries.retain(|_, _| rng.u32(..3) > 0),
        other => *other = new,
    }
}

fn seeds() -> Vec<Value> {
    let mut seeds = vec![serde_json::from_str(&read("templates/init/hooks.schema.json")).unwrap()];
    for name in [
        "recursion",
        "composition",
        "unions-of-every-kind",
        "null-everywhere",
        "union-as-payload",
    ] {
        let trial: Value = serde_json::from_slice(
            &std::fs::read(root().join(format!("tests/hard/{name}.json"))).unwrap(),
        )
        .unwrap();
        let payload = json!({"$ref": "#/$defs/Payload"});
        seeds.push(json!({"x-hooks": {"h": {"input": payload, "output": payload}}, "$defs": trial["$defs"]}));
    }
    seeds
}

/// Whether the schema loads.
fn exercise(text: &str) -> bool {
    let model = match load::text("fuzz.json", text) {
        Ok(model) => model,
        Err(error) => {
            assert!(error.to_string().contains("--> fuzz.json:"), "{error}");
            return false;
        }
    };
    assert!(!derive(&model).unwrap().is_empty());
    for lang in Lang::all() {
        assert!(!lang.emitter().emit(&model, &lang.target("fuzz")).is_empty());
    }
    true
}

/// `HOOKGEN_FUZZ_ROUNDS` makes it run longer.
#[test]
fn mutated_schemas_never_panic() {
    let rounds: u64 =
        std::env::var("HOOKGEN_FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let seeds = seeds();
    let loads = |round: &u64| {
        let mut rng = Rng::with_seed(*round);
        let mut schema = rng.choice(&seeds).unwrap().clone();
        (0..rng.u32(1..4)).for_each(|_| mutate(&mut rng, &mut schema));
        let mut text = schema.to_string();
        if rng.u32(..10) == 0 {
            text.insert(
                text.floor_char_boundary(rng.usize(..text.len())),
                rng.choice(['"', '\\', '}', ',', '\n', '\r', '\0', 'é'])
                    .unwrap(),
            );
        }
        catch_unwind(AssertUnwindSafe(|| exercise(&text)))
            .unwrap_or_else(|_| panic!("round {round}: {text}"))
    };
    let loaded = (0..rounds).filter(loads).count() as u64;
    assert!(
        (rounds / 10..rounds * 9 / 10).contains(&loaded),
        "{loaded} of {rounds} loaded"
    );
}
