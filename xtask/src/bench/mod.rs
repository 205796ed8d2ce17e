//! `cargo xtask bench`: each comparison runs both sides in one run, and prints a Markdown table.

mod dispatch;
mod generate;
mod hookrun;
mod measure;
mod scale;
mod startup;
mod tools;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::Result;
use crate::cargo;
use crate::root;
use crate::toolchains;
use hookgen::internal::config::Config;
use hookgen::internal::languages::program::{self, Build, Program};
use hookgen::internal::schema::load;
use hookgen::internal::text::lang::Lang;
use hookgen::internal::text::process;

const PARTS: &[&str] = &[
    "gen", "copy", "scale", "check", "dispatch", "startup", "hookrun",
];

/// The task that runs one part. Each has a process of its own, since a program's peak memory is
/// never reported below that of the process that started it.
pub const PART: &str = "--bench-part";

/// `args` holds the parts to run, and `LANG=PATH` for each hand-written SDK that `check` reads.
pub fn run(args: &[String]) -> Result {
    let (sdks, parts): (Vec<&str>, Vec<&str>) = args
        .iter()
        .map(String::as_str)
        .partition(|arg| arg.contains('='));
    if let Some(unknown) = parts.iter().find(|part| !PARTS.contains(part)) {
        return Err(format!(
            "unknown benchmark `{unknown}`; use any of: {}",
            PARTS.join(", ")
        )
        .into());
    }
    eprintln!("Building release binaries");
    process::run(cargo().args([
        "build",
        "--release",
        "--package",
        "hookgen",
        "--package",
        "hookrun",
        "--target-dir",
        "target",
    ]))?;
    let env = toolchains::provide()?.env;
    for part in if parts.is_empty() { PARTS } else { &parts } {
        let mut command = Command::new(std::env::current_exe()?);
        command.args([PART, part]).args(&sdks).envs(env.clone());
        if !command.status()?.success() {
            return Err(format!("the benchmark `{part}` failed").into());
        }
    }
    Ok(())
}

/// `args` holds one of [`PARTS`], then the SDKs.
pub fn part(args: &[String]) -> Result {
    match Vec::from_iter(args.iter().map(String::as_str)).as_slice() {
        ["gen", ..] => generate::against_quicktype(),
        ["copy", ..] => generate::against_copying(),
        ["scale", ..] => scale::scaling(),
        ["check", sdks @ ..] => tools::check_against_grep(sdks),
        ["startup", ..] => startup::against_untyped_json(),
        ["hookrun", ..] => hookrun::run(),
        _ => dispatch::against_untyped_json(),
    }
}

fn release(binary: &str) -> Command {
    Command::new(root().join("target/release").join(binary))
}

/// The interpreter itself, since `python3` may be a version manager's slow script.
fn python() -> Result<Command> {
    let mut ask = Command::new("python3");
    let path = process::run(ask.args(["-c", "import sys; print(sys.executable)"]))?;
    Ok(Command::new(path.trim()))
}

/// Builds each language's program in `xtask/bench/<folder>`, optimized, against a shipped schema.
fn programs(folder: &str, schema: &str) -> Result<Vec<(Lang, Program)>> {
    let config = Config::read(&root().join("hookgen.toml"))?;
    let model = load::file(&root().join("schema").join(schema))?;
    let mut programs = Vec::new();
    for package in &config.packages {
        if !program::missing_tools(package.lang).is_empty() {
            continue;
        }
        let dir = root().join("xtask/bench").join(folder);
        let mut files = fs::read_dir(dir.join(package.lang.id()))?.flatten();
        let source = files.find(|entry| entry.path().is_file());
        let main = fs::read_to_string(source.ok_or("a language has no benchmark program")?.path())?;
        let build = Build {
            optimize: true,
            ..Build::new(package.lang, &model, &package.target, main)
        };
        programs.push((package.lang, build.finish(&cache())?));
    }
    Ok(programs)
}

/// Holds downloads and builds between runs.
fn cache() -> PathBuf {
    root().join("target/bench")
}

fn table(title: &str, columns: &[&str]) {
    println!(
        "\n## {title}\n\n| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}
