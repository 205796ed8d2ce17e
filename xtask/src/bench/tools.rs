//! `check` and `fix` against grep.

use std::process::{Command, Stdio};

use hookgen::internal::schema::load;

use super::measure::{Cost, once, side_by_side};
use super::{release, table};
use crate::Result;
use crate::root;

pub fn report(title: &str, names: [&str; 2], (ours, theirs): (Cost, Cost)) {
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
    let reading = |command: &[&str]| {
        let mut hookgen = release("hookgen");
        hookgen
            .args(command)
            .arg("--schema")
            .arg(&schema)
            .args(sdks.iter().flat_map(|sdk| ["--sdk", sdk]));
        hookgen.stderr(Stdio::null());
        hookgen
    };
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
    table(
        "check and fix against grep",
        &["Command", "hookgen", "`grep -rci`", "Ratio"],
    );
    for command in [&["check"][..], &["fix", "--dry-run"]] {
        let mut hookgen = reading(command);
        let (ours, theirs) = side_by_side(15, || once(&mut hookgen, 1), || once(&mut grep, 1))?;
        println!(
            "| `{}` | {ours} | {theirs} | {:.2} |",
            command.join(" "),
            ours.seconds / theirs.seconds
        );
    }
    Ok(())
}
