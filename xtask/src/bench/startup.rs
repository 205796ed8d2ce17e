//! A whole command hook's process against one that only parses the event and prints an answer.

use std::fs::{self, File};
use std::process::Command;

use hookgen::internal::languages::program::Program;
use hookgen::internal::text::lang::Lang;
use hookgen::internal::text::process;
use serde_json::{Value, json};

use super::measure::{once, side_by_side};
use super::{programs, python, table};
use crate::Result;

pub fn against_untyped_json() -> Result {
    let event = tempfile::NamedTempFile::new()?;
    let text = json!({
        "hook_event_name": "PreToolUse", "session_id": "session", "transcript_path": "transcript.jsonl", "cwd": "/project",
        "tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_use_id": "call",
    });
    fs::write(&event, text.to_string())?;
    table(
        "Start-up of a command hook",
        &["Language", "Typed", "Untyped", "Ratio"],
    );
    for (lang, program) in programs("startup", "claude-code.schema.json")? {
        let (mut typed, mut untyped) = (command(lang, &program)?, command(lang, &program)?);
        untyped.arg("untyped");
        for command in [&mut typed, &mut untyped] {
            let answer = command.stdin(File::open(&event)?).output()?.stdout;
            if serde_json::from_slice::<Value>(&answer)? != json!({"reason": "Bash"}) {
                return Err(format!("{command:?} gave a wrong answer").into());
            }
        }
        let (typed, untyped) = side_by_side(
            41,
            || once(typed.stdin(File::open(&event)?), 0),
            || once(untyped.stdin(File::open(&event)?), 0),
        )?;
        let ratio = typed.seconds / untyped.seconds;
        println!("| {} | {typed} | {untyped} | {ratio:.2} |", lang.title());
    }
    Ok(())
}

fn command(lang: Lang, program: &Program) -> Result<Command> {
    if lang != Lang::Python {
        return Ok(program.command());
    }
    // As after `pip install`: with bytecode, and with the `site` module that test programs skip.
    let (mut command, dir) = (python()?, &program.workspace.dir);
    process::run(python()?.args(["-m", "compileall", "-q"]).arg(dir))?;
    command.arg(dir.join("__main__.py"));
    command.env("PYTHONPATH", dir.join("package/src"));
    Ok(command)
}
