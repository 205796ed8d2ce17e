//! How each command's time and memory grow with the number of hooks.

use std::fs;
use std::process::Stdio;

use super::generate::{generate, runs, schema};
use super::measure::{Cost, median, once};
use super::{release, table};
use crate::Result;

/// A hand-written Go SDK of [`schema`] that lacks every twentieth hook, and the added property.
fn sdk(hooks: usize) -> String {
    const TYPES: &str =
        "\n// Event#Input is the input of the event# hook.\ntype Event#Input struct {
\tSessionID string `json:\"sessionId\"`
\tTimestamp float64 `json:\"timestamp\"`
\tToolName string `json:\"toolName\"`
\tToolArgs any `json:\"toolArgs,omitempty\"`
\tDetail# string `json:\"detail#,omitempty\"`
\tTags []string `json:\"tags,omitempty\"`
}

type Event#Output struct {
\tDecision string `json:\"decision,omitempty\"`
\tReason# string `json:\"reason#,omitempty\"`
\tSuppressOutput bool `json:\"suppressOutput,omitempty\"`
}
";
    let each = |text: &str| {
        let present = (0..hooks).filter(|index| index % 20 != 1);
        String::from_iter(present.map(|index| text.replace('#', &index.to_string())))
    };
    format!(
        "package sdk\n{}\ntype Hooks struct {{\n{}}}\n\nfunc Invoke(h Hooks, name string, raw []byte) any {{\n\tswitch name {{\n{}\t}}\n\treturn nil\n}}\n",
        each(TYPES),
        each("\tOnEvent# func(Event#Input) *Event#Output\n"),
        each("\tcase \"event#\":\n\t\treturn run(h.OnEvent#, raw)\n"),
    )
}

pub fn scaling() -> Result {
    let commands: [(&str, &[&str]); 5] = [
        ("`check`", &["check", "--config", "hookgen.toml"]),
        (
            "`check --sdk`",
            &[
                "check",
                "--schema",
                "hooks.json",
                "--sdk",
                "go=out1/go",
                "--sdk",
                "python=out1/python",
            ],
        ),
        (
            "`diff`",
            &["diff", "old.json", "hooks.json", "--schema", "hooks.json"],
        ),
        ("`import`", &["import", "--sdk", "go=sdk"]),
        (
            "`fix --dry-run`",
            &[
                "fix",
                "--dry-run",
                "--schema",
                "hooks.json",
                "--sdk",
                "go=sdk",
            ],
        ),
    ];
    let mut rows: Vec<(&str, Vec<Cost>)> = ["`gen`"]
        .into_iter()
        .chain(commands.map(|(name, _)| name))
        .map(|name| (name, Vec::new()))
        .collect();
    for hooks in [100, 1000, 10_000] {
        let dir = tempfile::tempdir()?;
        fs::write(dir.path().join("old.json"), schema(hooks, None))?;
        fs::write(dir.path().join("hooks.json"), schema(hooks, Some("added")))?;
        fs::write(
            dir.path().join("hookgen.toml"),
            "schema = 'hooks.json'\nout = 'out1'\n",
        )?;
        fs::create_dir(dir.path().join("sdk"))?;
        fs::write(dir.path().join("sdk/hooks.go"), sdk(hooks))?;
        rows[0].1.push(generate(dir.path(), hooks)?);
        for (row, (_, args)) in rows[1..].iter_mut().zip(commands) {
            row.1.push(median(runs(hooks), || {
                once(
                    release("hookgen")
                        .args(args)
                        .stderr(Stdio::null())
                        .current_dir(&dir),
                    0,
                )
            })?);
        }
    }
    table(
        "Scaling",
        &[
            "Command",
            "100 hooks",
            "1,000 hooks",
            "10,000 hooks",
            "Time steps",
            "Memory steps",
        ],
    );
    for (name, costs) in rows {
        let steps = |of: fn(&Cost) -> f64| {
            format!(
                "{:.1}, {:.1}",
                of(&costs[1]) / of(&costs[0]),
                of(&costs[2]) / of(&costs[1])
            )
        };
        println!(
            "| {name} | {} | {} | {} | {} | {} |",
            costs[0],
            costs[1],
            costs[2],
            steps(|cost| cost.seconds),
            steps(|cost| cost.mebibytes)
        );
    }
    Ok(())
}
