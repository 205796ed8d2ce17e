//! The verdicts against the facts: real compilers, and payloads sent through real packages.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use hookgen::internal::commands::test::Session;
use hookgen::internal::languages::LangExt;
use hookgen::internal::languages::program::Build;
use hookgen::internal::schema::decode;
use hookgen::internal::schema::model::{Kind, Model, Ty};
use hookgen::internal::schema::sample::Sampler;
use hookgen::internal::text::lang::Lang;
use hookgen::internal::text::process;
use regex::Regex;
use serde_json::{Value, json};

use super::consumer::consumer;
use super::kinds::Schemas;
use super::{changes, report, strings};
use crate::languages::python::mypy;
use crate::support::{self, scratch, write};

static EVERY_KIND: LazyLock<(Schemas, Value)> = LazyLock::new(|| {
    let schemas = Schemas::of_every_kind();
    let report = report(&schemas.old, &schemas.new);
    (schemas, report)
});

/// The hooks with a change that lists `victim` under `key`.
fn predicted<'a>(report: &'a Value, key: &str, victim: &str) -> BTreeSet<&'a str> {
    let changes = changes(report).iter();
    let breaking = changes.filter(|change| strings(&change[key]).contains(&victim));
    breaking
        .flat_map(|change| strings(&change["hooks"]))
        .collect()
}

/// Compiles or type-checks `main` against the package of `model`. The error lists every fault.
fn compile(lang: Lang, model: &Model, main: String) -> Result<(), String> {
    let dir = scratch();
    match lang.id() {
        "python" => {
            write(
                dir.path(),
                lang.emitter().emit(model, &support::target(lang)),
            );
            write(dir.path(), [("main.py", main)]);
            mypy(dir.path(), None).map(drop)
        }
        // These two stop after a few errors unless they are told not to.
        "go" => {
            write(
                dir.path(),
                Build::new(lang, model, &support::target(lang), main).files,
            );
            let mut go = Command::new("go");
            go.args(["build", "-trimpath", "-buildvcs=false", "-gcflags=-e", "."]);
            process::run(go.env_remove("GOWORK").current_dir(&dir)).map(drop)
        }
        "java" => {
            let built = support::build(lang, model, "final class Main {}".to_owned()).unwrap();
            let path = ["classes", "lib/*"].map(|part| built.workspace.dir.join(Path::new(part)));
            write(dir.path(), [("Main.java", main)]);
            let mut javac = Command::new("javac");
            javac.args([
                "-J-XX:TieredStopAtLevel=1",
                "-Xmaxerrs",
                "100000",
                "-proc:none",
                "-cp",
            ]);
            javac
                .arg(std::env::join_paths(path).unwrap())
                .arg("Main.java");
            process::run(javac.current_dir(&dir)).map(drop)
        }
        _ => support::build(lang, model, main).map(drop),
    }
}

/// The hooks whose verdict is not what the compiler says of their handlers.
fn misjudged(lang: Lang, schemas: &Schemas, report: &Value) -> Vec<String> {
    let program = consumer(lang, &schemas.old);
    let errors = compile(lang, &support::model(&schemas.new), program.text.clone()).unwrap_err();
    let position = Regex::new(r"(?:main\.\w+|Program\.cs|Main\.java)[:(](\d+)").unwrap();
    let lines = position
        .captures_iter(&errors)
        .map(|found| found[1].parse::<usize>().unwrap() - 1);
    let broken: BTreeSet<&str> = lines
        .filter_map(|line| program.hooks.get(line)?.as_deref())
        .collect();
    let mut predicted = predicted(report, "source", lang.id());
    predicted.retain(|hook| schemas.old["x-hooks"].get(hook).is_some());
    let safe = broken
        .difference(&predicted)
        .map(|hook| format!("{hook} breaks"));
    let breaking = predicted
        .difference(&broken)
        .map(|hook| format!("{hook} compiles"));
    safe.chain(breaking).collect()
}

fn source_verdicts_are_the_compilers(lang: Lang) {
    let (schemas, report) = &*EVERY_KIND;
    let handlers = consumer(lang, &schemas.old).text;
    compile(lang, &support::model(&schemas.old), handlers)
        .unwrap_or_else(|message| panic!("the handlers do not fit OLD: {message:.6000}"));
    assert_eq!(misjudged(lang, schemas, report), [""; 0]);
}
crate::in_every_language!(source_verdicts_are_the_compilers);

/// Values that show each way in which a `ty` can be.
fn values(model: &Model, ty: &Ty, depth: usize) -> Vec<Value> {
    let inner = |ty| values(model, ty, depth + 1).into_iter();
    let least = Sampler::new(model).minimal(ty);
    match ty {
        _ if depth > 6 => vec![least],
        Ty::Any => inner(&Ty::AnyButNull).chain([Value::Null]).collect(),
        Ty::AnyButNull => vec![
            json!(true),
            json!(0.5),
            json!(""),
            json!([[]]),
            json!({"k": []}),
        ],
        Ty::Number => vec![json!(1), json!(0.5)],
        Ty::List(item) => inner(item).map(|item| json!([item])).collect(),
        Ty::Map(entry) => inner(entry).map(|entry| json!({"k": entry})).collect(),
        Ty::Nullable(value) => inner(value).chain([Value::Null]).collect(),
        Ty::Named(id) => match &model.def(*id).kind {
            Kind::Enum(all) => all.iter().map(|value| json!(value.wire)).collect(),
            Kind::Union(union) => union.variants.iter().flat_map(|it| inner(&it.ty)).collect(),
            Kind::Object(object) => {
                let free = object
                    .fields
                    .iter()
                    .filter(|field| field.constant.is_none());
                let members = free.map(|field| (field.wire.as_str(), &field.ty));
                let mut all = vec![least.clone()];
                for (key, ty) in members.chain([("undeclared", &object.extra)]) {
                    all.extend(inner(ty).map(|value| {
                        let mut whole = least.clone();
                        whole[key] = value;
                        whole
                    }));
                }
                all
            }
        },
        _ => vec![least],
    }
}

/// The `...In` hooks with an input of `writer` that the package of `reader` refuses. Where a wire
/// name changed, an input also counts if the reader has no place for something in it.
fn refused(lang: Lang, writer: &Model, reader: &Model, report: &Value) -> BTreeSet<String> {
    let renames = changes(report)
        .iter()
        .filter(|it| it["kind"] == "wire-name-changed");
    let renamed: Vec<&str> = renames
        .flat_map(|change| strings(&change["hooks"]))
        .collect();
    let program = support::test_program(lang, reader);
    let mut session = Session::start(&program).unwrap();
    let mut fails = |wire: &str, input: &Value| {
        let params = json!({"sessionId": "s", "hookType": wire, "input": input});
        let seen = session.ask(&json!({"params": params, "handlers": {wire: {}}, "write": "ok"}));
        let own = Ty::Named(reader.hook(wire).unwrap().input);
        let is_lost = || {
            let remarks = decode::inspect(reader, &own, input);
            remarks
                .iter()
                .any(|remark| !remark.place("").contains("undeclared"))
        };
        !seen.unwrap().inputs.contains_key(wire) || (renamed.contains(&wire) && is_lost())
    };
    let inputs = writer.hooks.iter().filter(|hook| hook.wire.ends_with("In"));
    let failing = inputs.filter(|hook| {
        let all = values(writer, &Ty::Named(hook.input), 0);
        all.iter().any(|input| fails(&hook.wire, input))
    });
    failing.map(|hook| hook.wire.clone()).collect()
}

/// A runtime reads an output as a package reads the same type as an input, so the payloads that
/// go to each `...In` hook settle its `...Out` hook too, with the parties swapped.
fn check_wire(lang: Lang, schemas: &Schemas, report: &Value) {
    let (old, new) = (support::model(&schemas.old), support::model(&schemas.new));
    for (writer, reader, as_input, as_output) in [
        (&new, &old, "old-sdk", "old-runtime"),
        (&old, &new, "old-runtime", "old-sdk"),
    ] {
        let refused = refused(lang, writer, reader, report);
        let refused: BTreeSet<&str> = refused
            .iter()
            .filter_map(|it| it.strip_suffix("In"))
            .collect();
        assert!(!refused.is_empty());
        for (party, suffix) in [(as_input, "In"), (as_output, "Out")] {
            let hooks = predicted(report, "wire", party).into_iter();
            let said: BTreeSet<&str> = hooks.filter_map(|hook| hook.strip_suffix(suffix)).collect();
            let wrong = Vec::from_iter(said.symmetric_difference(&refused));
            assert!(wrong.is_empty(), "{party}, {suffix}: {wrong:?}");
        }
    }
}

fn wire_verdicts_hold_for_payloads(lang: Lang) {
    let (schemas, report) = &*EVERY_KIND;
    check_wire(lang, schemas, report);
}

/// The conformance suite holds all packages to one way of decoding, so the quickest two will do.
mod wire_verdicts_hold_for_payloads {
    crate::in_every_language!(wire_verdicts_hold_for_payloads: node, python);
}

/// Every type of a property against every other, in each direction.
fn check_every_pair(lang: Lang) {
    let mut wrong = Vec::new();
    for schemas in Schemas::matrix(4) {
        let report = report(&schemas.old, &schemas.new);
        wrong.extend(misjudged(lang, &schemas, &report));
        eprintln!("{lang}, so far: {wrong:?}");
        if lang.id() == "node" {
            check_wire(lang, &schemas, &report);
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
#[ignore = "compiles four thousand hooks in each language; set DIFF_LANGS to choose some"]
fn every_pair_of_property_types() {
    let chosen = std::env::var("DIFF_LANGS").ok();
    let is_chosen = |lang: &Lang| chosen.as_ref().is_none_or(|ids| ids.contains(lang.id()));
    Lang::all().filter(is_chosen).for_each(check_every_pair);
}
