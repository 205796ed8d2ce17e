//! Seeded mutations of real rules files. `HOOKGEN_FUZZ_ROUNDS` makes the run longer.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use fastrand::Rng;
use hookgen::internal::schema::model::Model;
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::check;
use crate::event::Event;
use crate::rules::RulesFile;
use crate::scope;

const SEEDS: [&str; 5] = [
    include_str!("../examples/task-gate.json"),
    include_str!("../examples/circuit-breaker.json"),
    include_str!("../examples/session-flag.json"),
    include_str!("../examples/work-logger.json"),
    include_str!("../tests/fixtures/board-rules.json"),
];

/// Separated by `;`.
const PIECES: &str = "${;};{;';\";\\;(;);();[;];[0];[-1];[::-1];[1:];.;.0;,;:;|;~;*;**;/;//;%;-;+;=; == ; != ; < ;\
    \x20in ; not ; is ; if ; else ; or ; and ;null;none;0;1e999;99999999999999999999;é;😀;\u{301};\n;\r\n;\t;\0;\
    state;toolInput;toolName;lastResultOf('x');merge(;|first;|list;|int;|round(400);|batch(0);|slice(3);|join;\
    |map('upper');|format;|indent(9);|tojson;|default;|tally;fromUser;rejectedTools;&&;!;?.;.length;}};{{;{%; is odd; is divisibleby(0); is in ;[];{};''";

fn splice(text: &mut String, random: &mut Rng) {
    let pieces: Vec<&str> = PIECES.split(';').collect();
    let start = text.floor_char_boundary(random.usize(..=text.len()));
    let length = if random.bool() { 0 } else { random.usize(..12) };
    let range = start..text.floor_char_boundary(start + length);
    let piece = match random.u8(..8) {
        0 => text[range.clone()].repeat(random.usize(..80)),
        _ => pieces[random.usize(..pieces.len())].to_owned(),
    };
    text.replace_range(range, &piece);
}

fn mutate(value: &mut Value, random: &mut Rng) {
    match value {
        Value::String(text) if text.contains("${") && random.u8(..6) == 0 => {
            (0..random.u8(1..4)).for_each(|_| splice(text, random));
        }
        _ if random.u8(..100) == 0 => {
            *value = json!([null, 1, -1.5, "", "é", [], {}, [value], {"type": value}])
                [random.usize(..9)]
            .take();
        }
        Value::Array(items) => items.iter_mut().for_each(|item| mutate(item, random)),
        Value::Object(object) => {
            object.retain(|_, _| random.u8(..100) != 0);
            object.values_mut().for_each(|item| mutate(item, random));
        }
        _ => {}
    }
}

/// Parses, checks, evaluates and reports. Returns whether the file is free of errors.
fn exercise(text: &str, model: &Model) -> bool {
    let mut file = RulesFile::parse(Path::new("rules.json"), text.to_owned());
    file.errors
        .extend(check::against_schema(&file.rules, model));
    let event = json!({"hook_event_name": "Stop", "session_id": "s", "tool_name": "Edit", "tool_input": {"a": [1, "é"]}, "prompt": "p"});
    let mut scope =
        scope::Scope::new(&Event::read(event.to_string().as_bytes(), &Agent::default()).unwrap());
    scope.set_results(vec![("x".to_owned(), "[1]".to_owned())]);
    let env = scope::environment();
    for rule in &file.rules.rules {
        scope.set("state", &Value::Object(rule.initial.clone()));
        for action in &rule.actions {
            let templates = action
                .set_state
                .iter()
                .map(|(_, value)| value)
                .chain(&action.output)
                .chain(action.call.iter().flat_map(|call| &call.args));
            for expr in action.exprs(rule) {
                // What passed the parser must still compile after our edits.
                env.compile_expression(&expr.source).unwrap();
                let _ = scope.holds(expr);
            }
            templates.for_each(|template| drop(scope.render(template)));
        }
    }
    file.valid().is_ok()
}

#[test]
fn no_mutation_of_a_rules_file_panics() {
    let rounds =
        std::env::var("HOOKGEN_FUZZ_ROUNDS").map_or(1000, |rounds| rounds.parse().unwrap());
    let agent = Agent::default();
    let mut valid = 0;
    for round in 0..rounds {
        let mut random = Rng::with_seed(round);
        let mut value = serde_json::from_str(SEEDS[random.usize(..SEEDS.len())]).unwrap();
        mutate(&mut value, &mut random);
        let mut text = format!("{value:#}");
        if random.u8(..5) == 0 {
            splice(&mut text, &mut random);
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| exercise(&text, agent.model())));
        valid += u64::from(outcome.unwrap_or_else(|_| panic!("round {round}:\n{text}")));
    }
    assert!(
        (rounds / 20..rounds * 19 / 20).contains(&valid),
        "{valid} of {rounds} were valid"
    );
}

/// A test's thread has a quarter of the usual stack.
#[test]
fn no_chain_overflows_a_small_stack() {
    let agent = Agent::default();
    for (open, close) in [
        ("merge(", ")"),
        ("cwd[", "]"),
        ("cwd is in[", "]"),
        ("{1:", "}"),
        ("-", ""),
        ("not ", ""),
        ("", ".a"),
        ("", "|list"),
        ("1 if 1 else ", ""),
    ] {
        let valid = |count: usize| {
            let condition = format!("{}toolInput{}", open.repeat(count), close.repeat(count));
            let rule = json!({"name": "r", "if": condition, "preToolUse": {"type": "respond", "output": {}}});
            exercise(&json!({"hooks": [rule]}).to_string(), agent.model())
        };
        assert!(valid(20) && !valid(2000), "{open}{close}");
        for count in [62, 64, 149, 255, 511] {
            valid(count);
        }
    }
}
