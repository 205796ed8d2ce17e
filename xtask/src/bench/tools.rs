//! `check` against grep, and `hookrun` against starting Python.

use std::fs::{self, File};
use std::process::Command;

use hookgen::internal::schema::load;
use hookgen::internal::text::process;
use serde_json::json;

use super::measure::{Cost, once, side_by_side};
use super::{release, table};
use crate::Result;
use crate::root;

fn report(title: &str, names: [&str; 2], (ours, theirs): (Cost, Cost)) {
    table(title, &[names[0], names[1], "Ratio"]);
    println!(
        "| {ours} | {theirs} | {:.2} |",
        ours.seconds / theirs.seconds
    );
}

/// `sdks` holds a `LANG=PATH` for each hand-written SDK of the canonical schema.
pub fn check_against_grep(sdks: &[&str]) -> Result {
    if sdks.is_empty() {
        eprintln!(
            "\nSkipping `check`: name the SDKs to read, as in `cargo xtask bench check go=../sdk/go`"
        );
        return Ok(());
    }
    let schema = root().join("schema/hooks.schema.json");
    let mut check = release("hookgen");
    check
        .arg("check")
        .arg("--schema")
        .arg(&schema)
        .args(sdks.iter().flat_map(|sdk| ["--sdk", sdk]));
    let mut grep = Command::new("grep");
    grep.arg("-rci").args(
        load::file(&schema)?
            .hooks
            .iter()
            .flat_map(|hook| ["-e", &hook.wire]),
    );
    grep.arg("--")
        .args(sdks.iter().filter_map(|sdk| Some(sdk.split_once('=')?.1)))
        .env("LC_ALL", "C");
    report(
        "check against grep",
        ["`hookgen check`", "`grep -rci`"],
        side_by_side(15, || once(&mut check, 1), || once(&mut grep, 1))?,
    );
    Ok(())
}

pub fn hookrun_against_python() -> Result {
    let dir = tempfile::tempdir()?;
    let action = json!({"type": "state", "setState": {"calls": "${state.calls + 1}"}});
    let rules = json!({"hooks": [{"name": "counter", "events": ["PostToolUse"], "state": {"calls": 0}, "postToolUse": action}]});
    let event = json!({
        "hook_event_name": "PostToolUse", "session_id": "session", "transcript_path": "transcript.jsonl", "cwd": "/project",
        "tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_response": {"stdout": ""}, "tool_use_id": "call",
    });
    fs::write(dir.path().join("rules.json"), rules.to_string())?;
    fs::write(dir.path().join("event.json"), event.to_string())?;
    let mut hookrun = release("hookrun");
    hookrun
        .args(["run", "--rules", "rules.json", "--state", "state.db"])
        .current_dir(&dir);
    // The interpreter itself, since `python3` may be a version manager's slow script.
    let mut python = Command::new(
        process::run(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]))?
            .trim(),
    );
    python.args(["-c", "import json"]);
    let costs = side_by_side(
        201,
        || once(hookrun.stdin(File::open(dir.path().join("event.json"))?), 0),
        || once(&mut python, 0),
    )?;
    report(
        "hookrun against starting Python",
        [
            "An event that updates state",
            "`python3 -c \"import json\"`",
        ],
        costs,
    );
    Ok(())
}
