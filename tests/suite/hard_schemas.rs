//! Awkward and random schemas, joined into one so that each language compiles once.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use hookgen::internal::commands::test::case::{Case, Expect};
use hookgen::internal::commands::test::derive;
use hookgen::internal::languages::LangExt;
use hookgen::internal::schema::model::Model;
use hookgen::internal::schema::{combine, load};
use hookgen::internal::text::lang::Lang;
use serde_json::{Map, Value, json};

use crate::in_every_language;
use crate::languages;
use crate::package_surface::YOUNGER_NAMES;
use crate::random_schemas;
use crate::support::{self, assert_passes, root};

/// A schema whose `$defs/Payload` is a hook's input and output, and values to try on it.
#[derive(serde::Deserialize)]
pub struct Trial {
    #[serde(rename = "$defs")]
    pub defs: Value,
    pub roundtrip: Vec<Value>,
    pub reject: Vec<Value>,
    /// Values that the schema forbids and that decode all the same.
    #[serde(default)]
    pub tolerate: Vec<Value>,
    #[serde(default)]
    pub except: Vec<String>,
}

/// Hooks whose names are awkward, beside those of the trials.
const HOOK_NAMES: &[&str] = &[
    "",
    "1st",
    "class",
    "error",
    "__proto__",
    "a-b",
    "a_b",
    "aB",
    "\"\\\n${x}*/",
    "../up",
    "名前",
    "hasHooks",
    "dispatch",
    "dispatchSync",
];

fn trials_in(folder: &Path) -> Vec<(String, Trial)> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        (
            name,
            serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap(),
        )
    };
    fs::read_dir(folder).unwrap().map(read).collect()
}

static JOINED: LazyLock<(Model, Vec<(String, Trial)>)> = LazyLock::new(|| {
    let mut trials = trials_in(&root().join("tests/hard"));
    trials.extend(random_schemas::trials());
    let dir = support::scratch();
    let mut hooks = Map::new();
    for (name, trial) in &trials {
        support::write(
            dir.path(),
            [(
                format!("{name}.json"),
                json!({"$defs": trial.defs}).to_string(),
            )],
        );
        let payload = json!({"$ref": format!("{name}.json#/$defs/Payload")});
        hooks.insert(name.clone(), json!({"input": payload, "output": payload}));
    }
    for (index, name) in HOOK_NAMES.iter().enumerate() {
        let payload =
            json!({"type": "object", "properties": {format!("p{index}"): {"type": "string"}}});
        let on_error = json!({format!("p{index}"): "\"\\\n${x}*/\"\"\"\"# \u{2028}🙂"});
        hooks.insert((*name).to_owned(), json!({"input": payload, "output": payload, "onError": on_error, "deprecated": index % 2 == 0}));
        if index % 3 == 0 {
            hooks[*name]["timeout"] = json!(if index == 0 { i32::MAX } else { 20 });
        }
    }
    for name in YOUNGER_NAMES
        .into_iter()
        .chain(["OverlayJSON", "ReadJSONAs"])
    {
        let payload =
            json!({"type": "object", "x-name": name, "properties": {name: {"type": "string"}}});
        let holder = json!({"type": "object", "properties": {"held": payload}});
        hooks.insert(
            format!("uses{name}"),
            json!({"input": holder, "output": payload}),
        );
    }
    for name in ["sent", "sent too"] {
        let properties = json!({"hookType": {"type": "string"}, "p1": {"type": "integer"}, "p2": {"type": "string"}});
        hooks.insert(
            name.to_owned(),
            json!({"origin": "sdk", "timeout": 60_000, "input": {"type": "object", "properties": properties}}),
        );
    }
    let state = json!({"type": "object", "properties": {
        "since": {"type": "integer", "format": "unix-millis", "default": 0},
        "note": {"type": ["string", "null"], "default": "\"\\${x}"},
        "inner": {"type": "object", "properties": {"mode": {"enum": ["a", "b"], "default": "a"}}},
    }});
    let schema =
        json!({"description": "Ends */ \"\"\" </a> & \\u", "x-hooks": hooks, "x-state": state});
    support::write(dir.path(), [("hooks.json", schema.to_string())]);
    (
        load::file(&dir.path().join("hooks.json")).unwrap_or_else(|error| panic!("{error}")),
        trials,
    )
});

fn cases(hook: &str, trial: &Trial) -> Vec<Case> {
    let case = |verb: &str, value: &Value, handler: Value, expect| Case {
        name: format!("{hook} {verb} a value"),
        params: json!({"sessionId": "s", "hookType": hook, "input": value}),
        handlers: Map::from_iter([(hook.to_owned(), handler)]),
        write_fails: false,
        expect,
    };
    let keeps = |value: &Value| {
        let expect = Expect {
            input: Some(value.clone()),
            result: Some(json!({"output": value})),
            ..Expect::default()
        };
        case("keeps", value, json!({"return": value}), expect)
    };
    let refuses = |value| {
        case(
            "refuses",
            value,
            json!({}),
            Expect {
                error: Some(-32602),
                ..Expect::default()
            },
        )
    };
    let tolerates = |value| {
        case(
            "tolerates",
            value,
            json!({}),
            Expect {
                result: Some(json!({})),
                ..Expect::default()
            },
        )
    };
    let (kept, refused) = (
        trial.roundtrip.iter().map(keeps),
        trial.reject.iter().map(refuses),
    );
    kept.chain(refused)
        .chain(trial.tolerate.iter().map(tolerates))
        .collect()
}

/// Each two and three of a trial's values as the outputs of joined handlers.
fn combinations(model: &Model, hook: &str, trial: &Trial) -> Vec<Case> {
    let values = &trial.roundtrip;
    let longer = |groups: &[Vec<Value>]| -> Vec<Vec<Value>> {
        let grow = |group: &Vec<Value>| {
            Vec::from_iter(
                values
                    .iter()
                    .map(|it| [&group[..], std::slice::from_ref(it)].concat()),
            )
        };
        groups.iter().flat_map(grow).collect()
    };
    let pairs = longer(&longer(&[Vec::new()]));
    let case = |outputs: Vec<Value>| {
        let output = combine::outputs(model, model.hook(hook).unwrap(), &outputs);
        let handlers = outputs.iter().map(|output| json!({"return": output}));
        Case {
            name: format!("{hook} combines {}", json!(outputs)),
            params: json!({"sessionId": "s", "hookType": hook, "input": {}}),
            handlers: Map::from_iter([(hook.to_owned(), handlers.collect())]),
            write_fails: false,
            expect: Expect {
                result: Some(json!({"output": output})),
                ..Expect::default()
            },
        }
    };
    longer(&pairs).into_iter().chain(pairs).map(case).collect()
}

fn round_trip(lang: Lang) {
    let (model, trials) = &*JOINED;
    let applicable = trials
        .iter()
        .filter(|(_, trial)| !trial.except.iter().any(|id| id == lang.id()));
    let mut all: Vec<Case> = applicable
        .flat_map(|(hook, trial)| cases(hook, trial))
        .collect();
    let (hook, trial) = trials.iter().find(|it| it.0 == "combining").unwrap();
    all.extend(combinations(model, hook, trial));
    all.extend(derive(model).unwrap());
    assert_passes(&support::test_program(lang, model), model, &all);
}
in_every_language!(round_trip);

fn lint_clean(lang: Lang) {
    let dir = support::scratch();
    support::write(
        dir.path(),
        lang.emitter().emit(&JOINED.0, &support::target(lang)),
    );
    languages::lint(lang, dir.path());
}
in_every_language!(lint_clean);
