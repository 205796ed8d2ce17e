//! The behaviour that all six packages share, shown on the canonical schema.

use hookgen::internal::commands::test::case::{self, Case, Expect};
use hookgen::internal::commands::test::{derive, run_cases};
use hookgen::internal::languages::LangExt;
use hookgen::internal::languages::program::Build;
use hookgen::internal::schema::model::{Model, Origin, Ty};
use hookgen::internal::schema::sample::Sampler;
use hookgen::internal::text::lang::Lang;
use serde_json::{Value, json};

use crate::in_every_language;
use crate::languages;
use crate::support::{self, assert_passes, canonical, root};

fn written_cases(model: &Model) -> Vec<Case> {
    case::read(&root().join("tests/cases/canonical.json"), model).unwrap()
}

/// The rules that take a second hook or a special handler, for every hook.
fn rules_for_every_hook(model: &Model) -> Vec<Case> {
    let sampler = Sampler::new(model);
    let mut cases = Vec::new();
    for hook in model
        .hooks
        .iter()
        .filter(|hook| hook.origin == Origin::Runtime)
    {
        let wire = hook.wire.as_str();
        let valid = sampler.minimal(&Ty::Named(hook.input));
        let mut add = |name: &str,
                       hook_type: &str,
                       input: &Value,
                       handler: Value,
                       reply: Result<Value, i64>,
                       called: bool| {
            let events = [
                called.then_some(wire),
                Some("write"),
                reply.is_ok().then_some("responseSent"),
            ];
            cases.push(Case {
                name: format!("{wire}: {name}"),
                params: json!({"sessionId": "s", "hookType": hook_type, "input": input}),
                handlers: [
                    (wire.to_owned(), handler),
                    ("responseSent".to_owned(), json!({})),
                ]
                .into_iter()
                .collect(),
                write_fails: false,
                expect: Expect {
                    error: reply.as_ref().err().copied(),
                    result: reply.ok(),
                    events: Some(events.into_iter().flatten().map(str::to_owned).collect()),
                    ..Expect::default()
                },
            });
        };
        let failure = |code| {
            hook.on_error
                .as_ref()
                .map(|output| json!({"output": output}))
                .ok_or(code)
        };
        add(
            "panics",
            wire,
            &valid,
            json!({"throw": "x", "panic": true}),
            failure(-32603),
            true,
        );
        add(
            "gets an array",
            wire,
            &json!([]),
            json!({}),
            failure(-32602),
            false,
        );
        add(
            "gets null",
            wire,
            &Value::Null,
            json!({}),
            failure(-32602),
            false,
        );
        add(
            "is not called for a longer name",
            &format!("{wire}2"),
            &valid,
            json!({}),
            Ok(json!({})),
            false,
        );
        add(
            "is not called in another case",
            &wire.to_uppercase(),
            &valid,
            json!({}),
            Ok(json!({})),
            false,
        );
        if let Some(output) = hook.output {
            let own = sampler.full(&Ty::Named(output));
            let reply = Ok(json!({"output": own}));
            add(
                "has its own onError for a throw",
                wire,
                &valid,
                json!({"throw": "x", "onError": own}),
                reply.clone(),
                true,
            );
            add(
                "has its own onError for a bad input",
                wire,
                &json!({}),
                json!({"onError": own}),
                reply,
                false,
            );
            add(
                "has onError turned off",
                wire,
                &valid,
                json!({"throw": "x", "onError": null}),
                Err(-32603),
                true,
            );
        }
    }
    cases
}

fn recorded_requests() -> Vec<Case> {
    let text = support::read("tests/cases/wire.jsonl");
    let case = |(index, line): (usize, &str)| {
        let params = serde_json::from_str::<Value>(line).unwrap()["params"].take();
        Case {
            name: format!("wire.jsonl:{}", index + 1),
            handlers: [(params["hookType"].as_str().unwrap().to_owned(), json!({}))]
                .into_iter()
                .collect(),
            expect: Expect {
                input: Some(params["input"].clone()),
                result: Some(json!({})),
                ..Expect::default()
            },
            params,
            write_fails: false,
        }
    };
    text.lines().enumerate().map(case).collect()
}

fn keeps_every_rule(lang: Lang) {
    let model = canonical();
    let cases = [
        written_cases(&model),
        rules_for_every_hook(&model),
        derive(&model).unwrap(),
        recorded_requests(),
    ];
    assert_passes(
        &support::test_program(lang, &model),
        &model,
        &cases.concat(),
    );
}
in_every_language!(keeps_every_rule);

/// In these two languages a handler gets the host's own objects, which it can change.
mod an_sdk_hook_gets_the_input_as_it_arrived {
    crate::in_every_language!(an_sdk_hook_gets_the_input_as_it_arrived: node, python);
}

fn an_sdk_hook_gets_the_input_as_it_arrived(lang: Lang) {
    let input =
        json!({"type": "object", "properties": {"args": {"type": "object"}}, "required": ["args"]});
    let model = support::model(&json!({"x-hooks": {
        "call": {"input": input},
        "sent": {"input": input, "origin": "sdk"},
    }}));
    let source = support::read(match lang {
        Lang::Node => "tests/consumers/node/sdk-hook.ts",
        _ => "tests/consumers/python/sdk_hook.py",
    });
    let program = support::build(lang, &model, source).unwrap_or_else(|it| panic!("{it}"));
    assert_eq!(support::run(&mut program.command()).trim(), "as it arrived");
}

fn sabotage_is_caught(lang: Lang) {
    let (model, target) = (canonical(), support::target(lang));
    let mut build = Build::new(
        lang,
        &model,
        &target,
        lang.toolchain().test_program(&model, &target),
    );
    for (from, to) in languages::sabotage(lang) {
        let before = build.files.clone();
        for (_, text) in build
            .files
            .iter_mut()
            .filter(|(path, _)| path.starts_with("package/"))
        {
            *text = text.replace(from, to);
        }
        assert!(
            build.files != before,
            "the package no longer holds {from:?}"
        );
    }
    let program = build
        .finish(&support::cache())
        .unwrap_or_else(|message| panic!("{message}"));
    let cases = written_cases(&model);
    let faults = run_cases(&program, &model, &cases);
    let fault = |name| {
        faults[cases.iter().position(|case| case.name == name).unwrap()]
            .clone()
            .unwrap_or_default()
    };
    assert!(
        fault("a deny reaches the wire, and responseSent follows the write")
            .starts_with("events: ")
    );
    assert!(
        fault("a failed call reaches postToolUseFailure alone")
            .contains("result.output.additionalContext: expected")
    );
    assert_eq!(fault("a notification is answered with an empty result"), "");
}
in_every_language!(sabotage_is_caught);
