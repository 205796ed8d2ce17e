//! Importing a generated package gives back the wire format of its schema.

use fastrand::Rng;
use hookgen::internal::schema::load;
use hookgen::internal::schema::model::{Hook, Kind, Model, Ty};
use serde_json::{Map, Value, json};

use crate::sdks::{LANGS, Project};
use crate::support::{canonical, hookgen, model, root, scratch};

/// All that decides which JSON each hook takes and gives, and no name of a type.
fn wire_format(model: &Model) -> Value {
    let hook = |it: &Hook| {
        let payloads = it.payloads().map(|(_, id)| describe(model, &Ty::Named(id)));
        (it.wire.clone(), Value::from_iter(payloads))
    };
    Value::from_iter(model.hooks.iter().map(hook))
}

fn describe(model: &Model, ty: &Ty) -> Value {
    match ty {
        Ty::List(item) => json!({"list": describe(model, item)}),
        Ty::Map(item) => json!({"map": describe(model, item)}),
        Ty::Nullable(inner) => json!({"nullable": describe(model, inner)}),
        Ty::Named(id) => match &model.def(*id).kind {
            Kind::Enum(values) => values.iter().map(|it| it.wire.as_str()).collect(),
            Kind::Union(union) => {
                json!({"union": Value::from_iter(union.variants.iter().map(|it| describe(model, &it.ty)))})
            }
            Kind::Object(object) => Value::from_iter(object.fields.iter().map(|it| {
                (
                    format!("{}{}", it.wire, if it.required { "" } else { "?" }),
                    describe(model, &it.ty),
                )
            })),
        },
        scalar => json!(format!("{scalar:?}")),
    }
}

#[track_caller]
fn assert_comes_back(expected: &Model, folder: &std::path::Path) {
    let each = LANGS.map(|lang| vec![format!("--sdk={lang}={lang}")]);
    for sdks in each.iter().chain([&each.concat()]) {
        let args = Vec::from_iter(
            ["import"]
                .into_iter()
                .chain(sdks.iter().map(String::as_str)),
        );
        let ran = hookgen(folder, &args);
        let imported = load::text("imported.json", &ran.stdout)
            .unwrap_or_else(|_| panic!("{sdks:?}: {ran:?}"));
        let (found, wanted) = (wire_format(&imported), wire_format(expected));
        let (found, wanted) = (format!("{found:#}"), format!("{wanted:#}"));
        assert!(
            found == wanted,
            "{sdks:?}\n{}",
            similar::TextDiff::from_lines(&wanted, &found).unified_diff()
        );
    }
}

#[test]
fn the_committed_packages() {
    assert_comes_back(&canonical(), &root().join("generated"));
}

fn random_type(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 7 } else { 11 }) {
        0 => json!({"type": "string"}),
        1 => json!({"type": "integer"}),
        2 => json!({"type": "number"}),
        3 => json!({"type": "boolean"}),
        4 => json!({"type": "number", "format": "unix-millis"}),
        5 => json!({}),
        6 => json!({"enum": &["low", "very-high", "Max"][..rng.usize(2..4)]}),
        7 => json!({"type": "array", "items": random_type(rng, depth - 1)}),
        8 => json!({"type": "object", "additionalProperties": random_type(rng, depth - 1)}),
        9 => json!({"anyOf": [{"type": "string"}, random_object(rng, depth - 1)]}),
        _ => random_object(rng, depth - 1),
    }
}

fn random_object(rng: &mut Rng, depth: usize) -> Value {
    const KEYS: [&str; 8] = [
        "id",
        "toolName",
        "exit_code",
        "x-trace",
        "type",
        "class",
        "URL",
        "_meta",
    ];
    let count = rng.usize(1..5);
    let keys = rng.choose_multiple(KEYS, count);
    let properties = Map::from_iter(
        keys.iter()
            .map(|key| (key.to_string(), random_type(rng, depth))),
    );
    let required = Vec::from_iter(keys.into_iter().filter(|_| rng.bool()));
    json!({"type": "object", "properties": properties, "required": required})
}

#[test]
fn random_schemas() {
    let mut rng =
        Rng::with_seed(std::env::var("HOOKGEN_SEED").map_or(1, |seed| seed.parse().unwrap()));
    for _ in 0..4 {
        let schema = json!({"x-hooks": {
            "beforeCall": {"input": random_object(&mut rng, 2), "output": random_object(&mut rng, 2)},
            "afterCall": {"input": random_object(&mut rng, 2), "output": random_object(&mut rng, 2)},
            "sessionEnd": {"input": random_object(&mut rng, 2)},
        }});
        let project = Project(scratch());
        project.write("schema.json", schema.to_string());

        assert_eq!(project.run("gen --schema schema.json --out out").status, 0);
        assert_comes_back(&model(&schema), &project.dir().join("out"));
    }
}
