//! `hookgen diff`: its verdicts, the proof of them by real compilers and payloads, and the command.

mod command;
mod consumer;
mod kinds;
mod proof;
mod verdicts;

use serde_json::Value;

use crate::support::{Ran, hookgen, scratch, write};

/// Compares two schemas in a folder that has no config.
fn run(old: &Value, new: &Value, format: &str) -> Ran {
    let dir = scratch();
    let text = |schema| format!("{schema:#}");
    write(
        dir.path(),
        [("old.json", text(old)), ("new.json", text(new))],
    );
    hookgen(
        dir.path(),
        &["diff", "old.json", "new.json", "--format", format],
    )
}

/// The JSON report, whose bump must agree with the exit status.
#[track_caller]
fn report(old: &Value, new: &Value) -> Value {
    let ran = run(old, new, "json");
    let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    assert_eq!(ran.status, i32::from(report["bump"] == "major"));
    report
}

fn changes(report: &Value) -> &[Value] {
    report["changes"].as_array().unwrap()
}

/// The strings of a JSON array.
fn strings(list: &Value) -> Vec<&str> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item.as_str().unwrap()).collect()
}
