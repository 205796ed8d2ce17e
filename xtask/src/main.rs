//! The project's own tasks. Run them as `cargo xtask <task>`.

mod bench;
mod dist;
mod toolchains;

use std::path::Path;
use std::process::{Command, ExitCode};

const USAGE: &str = "\
Usage: cargo xtask <task> [arguments]

Tasks:
  gen     Regenerate generated/ and the editor schemas in schema/
  check   Fail if any generated package lacks a hook or is stale
  test    Run every test; arguments go to `cargo test`
  quick   Run the tests that need no toolchain but Rust's; arguments go to `cargo test`
  dist    Build the wheel and the npm packages into target/dist
  bench   Measure speed and memory; arguments pick among gen, copy, scale, check, dispatch, startup and hookrun";

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let (task, rest) = args
        .split_first()
        .map_or(("", &[][..]), |(task, rest)| (task, rest));
    let hookgen = |command: &[&str]| {
        Ok(hookgen::run(
            ["hookgen"]
                .iter()
                .chain(command)
                .copied()
                .chain(rest.iter().map(String::as_str)),
        ))
    };
    let outcome = match task {
        "gen" => write_editor_schemas().and_then(|()| hookgen(&["gen"])),
        "check" => hookgen(&["check", "--deny-warnings"]),
        "test" => test(rest),
        "quick" => quick(rest),
        "dist" => dist::run(rest).map(|()| ExitCode::SUCCESS),
        "bench" => bench::run(rest).map(|()| ExitCode::SUCCESS),
        bench::PART => bench::part(rest).map(|()| ExitCode::SUCCESS),
        _ => Err(USAGE.into()),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("{error}");
        ExitCode::from(2)
    })
}

/// The checkout.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask lies in the checkout")
}

fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root());
    // `cargo run` describes this package in variables. Some build scripts watch those, and would
    // run again whenever one switches between `cargo test` and `cargo xtask test`.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

fn write_editor_schemas() -> Result {
    for (name, text) in hookgen::internal::commands::editor_schemas::all() {
        let path = root().join("schema").join(name);
        if std::fs::read_to_string(&path).ok().as_ref() != Some(&text) {
            std::fs::write(path, text)?;
        }
    }
    Ok(())
}

fn cargo_test() -> Command {
    let mut command = cargo();
    command.args(["test", "--workspace", "--no-fail-fast"]);
    command
}

fn quick(args: &[String]) -> Result<ExitCode> {
    let separator = (!args.iter().any(|arg| arg == "--")).then_some("--");
    let status = cargo_test()
        .args(["--lib", "--bins", "--test", "suite", "--test", "cli"])
        .args(args)
        .args(separator)
        // These tests of hookrun install Claude Code and MCP servers from npm.
        .args(["--skip", "agent::", "--skip", "mcp::"])
        .env("HOOKGEN_QUICK", "1")
        .status()?;
    eprintln!(
        "*** Tests that build a package or install a tool did not run. `cargo xtask test` runs them."
    );
    Ok(ExitCode::from(u8::from(!status.success())))
}

fn test(args: &[String]) -> Result<ExitCode> {
    let toolchains = toolchains::provide()?;
    let status = cargo_test()
        .args(args)
        .envs(toolchains.env.clone())
        .status()?;
    for lang in &toolchains.missing {
        eprintln!(
            "*** SKIPPED {}: its toolchain is not on PATH, and could not be provided",
            lang.title()
        );
    }
    let skipped_in_ci =
        !toolchains.missing.is_empty() && std::env::var("CI").as_deref() == Ok("true");
    Ok(if status.success() && !skipped_in_ci {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
