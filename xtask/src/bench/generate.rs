//! `gen` against quicktype, and against copying its output.

use std::fs;
use std::path::Path;
use std::process::Command;

use hookgen::internal::text::process;
use serde_json::json;

use super::measure::{Cost, median, once, side_by_side};
use super::tools::report;
use super::{cache, release, table};
use crate::Result;
use crate::root;

const QUICKTYPE_VERSION: &str = "26.0.0";
/// quicktype's name for each of our languages, and a file to write.
const QUICKTYPE_TARGETS: [(&str, &str); 6] = [
    ("rust", "hooks.rs"),
    ("typescript", "hooks.ts"),
    ("python", "hooks.py"),
    ("go", "hooks.go"),
    ("csharp", "Hooks.cs"),
    ("java", "Hooks.java"),
];

/// A schema in which each hook has its own input, output and enum. Its root lists them as
/// properties too, which is how quicktype finds them.
pub fn schema(hooks: usize, extra_field: Option<&str>) -> String {
    let mut root = json!({"type": "object", "properties": {}, "x-hooks": {}, "$defs": {}});
    for index in 0..hooks {
        let text = |about: &str| json!({"type": "string", "description": about});
        let reference = |suffix: &str| json!({"$ref": format!("#/$defs/Event{index}{suffix}")});
        let mut input = json!({
            "type": "object", "description": "What happened.", "required": ["sessionId", "timestamp", "toolName"],
            "properties": {
                "sessionId": text("The session."), "timestamp": {"type": "number"}, "toolName": text("The tool."),
                "toolArgs": {}, format!("detail{index}"): text("What only this event has."),
                "tags": {"type": "array", "items": {"type": "string"}},
            },
        });
        extra_field
            .filter(|_| index % 10 == 0)
            .into_iter()
            .for_each(|key| input["properties"][key] = text("A new property."));
        let output = json!({
            "type": "object", "description": "What to do.",
            "properties": {"decision": reference("Decision"), format!("reason{index}"): text("Why."), "suppressOutput": {"type": "boolean"}},
        });
        let decision =
            json!({"type": "string", "enum": ["allow", "deny", format!("other{index}")]});
        for (suffix, definition) in [("Input", input), ("Output", output), ("Decision", decision)] {
            root["$defs"][format!("Event{index}{suffix}")] = definition;
            root["properties"][format!("event{index}{suffix}")] = reference(suffix);
        }
        root["x-hooks"][format!("event{index}")] = json!({"description": "An event.", "input": reference("Input"), "output": reference("Output")});
    }
    format!("{root:#}")
}

pub fn runs(hooks: usize) -> usize {
    if hooks < 1000 { 15 } else { 3 }
}

/// Generates into a new folder each time, so that every file is written.
pub fn generate(dir: &Path, hooks: usize) -> Result<Cost> {
    let mut run = 0;
    median(runs(hooks), || {
        run += 1;
        once(
            release("hookgen")
                .args([
                    "gen",
                    "--schema",
                    "hooks.json",
                    "--out",
                    &format!("out{run}"),
                ])
                .current_dir(dir),
            0,
        )
    })
}

pub fn against_quicktype() -> Result {
    let home = cache().join(format!("quicktype-{QUICKTYPE_VERSION}"));
    let program = home.join("node_modules/.bin/quicktype");
    if !program.exists() {
        process::run(
            Command::new("npm")
                .args(["install", "--ignore-scripts", "--prefix"])
                .arg(&home)
                .arg(format!("quicktype@{QUICKTYPE_VERSION}")),
        )?;
    }
    fs::copy(
        root().join("xtask/bench/quicktype-core.mjs"),
        home.join("core.mjs"),
    )?;
    table(
        "gen against quicktype",
        &[
            "Hooks",
            "hookgen",
            "Six runs of quicktype",
            "Ratio",
            "quicktype-core, one process",
            "Ratio",
        ],
    );
    for hooks in [10, 100, 1000] {
        let dir = tempfile::tempdir()?;
        fs::write(dir.path().join("hooks.json"), schema(hooks, None))?;
        let ours = generate(dir.path(), hooks)?;
        let their_runs = if hooks < 1000 { 3 } else { 1 };
        let cli = median(their_runs, || {
            QUICKTYPE_TARGETS
                .iter()
                .try_fold(Cost::default(), |total, (lang, file)| {
                    let args = [
                        "--quiet",
                        "--src-lang",
                        "schema",
                        "--src",
                        "hooks.json",
                        "--lang",
                        lang,
                        "--out",
                        file,
                    ];
                    Ok(total.then(once(
                        Command::new(&program).args(args).current_dir(&dir),
                        0,
                    )?))
                })
        })?;
        let languages = QUICKTYPE_TARGETS.map(|(lang, _)| lang);
        let core = median(their_runs, || {
            once(
                Command::new("node")
                    .arg(home.join("core.mjs"))
                    .arg("hooks.json")
                    .args(languages)
                    .current_dir(&dir),
                0,
            )
        })?;
        println!(
            "| {hooks} | {ours} | {cli} | {:.0} | {core} | {:.0} |",
            cli.seconds / ours.seconds,
            core.seconds / ours.seconds
        );
    }
    Ok(())
}

/// No generator can be quicker than writing its files.
pub fn against_copying() -> Result {
    let dir = tempfile::tempdir()?;
    fs::write(dir.path().join("hooks.json"), schema(100, None))?;
    let (mut generated, mut copied) = (0, 0);
    let generate = || {
        generated += 1;
        let out = format!("out{generated}");
        once(
            release("hookgen")
                .args(["gen", "--schema", "hooks.json", "--out", &out])
                .current_dir(&dir),
            0,
        )
    };
    let copy = || {
        copied += 1;
        once(
            Command::new("cp")
                .args(["-r", "out1", &format!("copy{copied}")])
                .current_dir(&dir),
            0,
        )
    };
    report(
        "gen at 100 hooks against copying",
        ["`hookgen gen`", "`cp -r` of its output"],
        side_by_side(31, generate, copy)?,
    );
    Ok(())
}
