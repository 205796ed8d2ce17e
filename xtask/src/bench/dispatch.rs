//! Generated dispatch against each language's untyped JSON parse and print.

use std::fs;

use hookgen::internal::text::process;
use serde_json::{Value, json};

use super::{programs, table};
use crate::Result;

/// Params of `postToolUse` of about `bytes`: half a long string, half small objects. Both lie in
/// the tool's result, which each program's handler sends back, so both sides print the bulk.
fn params(bytes: usize) -> String {
    const FIXED_BYTES: usize = 260;
    let half = (bytes - FIXED_BYTES) / 2;
    let line = "fn main() { println!(\"héllo\"); } // a line of the file\n";
    let text = line.repeat(half / line.len());
    let blocks: Value = (0..half / 50)
        .map(|index| json!({"type": "text", "text": "matched", "score": index as f64 + 0.5}))
        .collect();
    let input = json!({
        "sessionId": "session", "timestamp": 1_784_203_878_038_u64, "cwd": "/project", "toolName": "view",
        "toolArgs": {"path": "src/main.rs"},
        "toolResult": {"resultType": "success", "textResultForLlm": text, "contents": blocks},
    });
    json!({"sessionId": "session", "hookType": "postToolUse", "input": input}).to_string()
}

pub fn against_untyped_json() -> Result {
    let dir = tempfile::tempdir()?;
    let files = [("small.json", 1 << 10), ("large.json", 1 << 20)]
        .map(|(name, bytes)| (dir.path().join(name), params(bytes)));
    files
        .iter()
        .try_for_each(|(path, text)| fs::write(path, text))?;
    table(
        "Dispatch against untyped JSON",
        &[
            "Language",
            "1 KB typed",
            "untyped",
            "Ratio",
            "1 MB typed",
            "untyped",
            "Ratio",
        ],
    );
    for (lang, program) in programs("dispatch", "hooks.schema.json")? {
        let printed = process::run(program.command().args(files.iter().map(|(path, _)| path)))?;
        print!("| {} |", lang.title());
        for line in printed.lines() {
            let nanos: Value = serde_json::from_str(line)?;
            let (typed, untyped) = nanos["typed"]
                .as_f64()
                .zip(nanos["untyped"].as_f64())
                .ok_or("a benchmark program printed no times")?;
            print!(
                " {:.1} µs | {:.1} µs | {:.2} |",
                typed / 1e3,
                untyped / 1e3,
                typed / untyped
            );
        }
        println!();
    }
    Ok(())
}
