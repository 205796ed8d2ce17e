//! Builds a one-file program against a generated package.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use askama::Template;

use super::{Rust, hooks};
use crate::languages::workspace::Workspace;
use crate::languages::{Files, Target, Toolchain, render};
use crate::schema::model::Model;
use crate::text::process::run;

const PROGRAM: &str = "hookgen-program";

#[derive(Template)]
#[template(path = "rust/program.toml.j2")]
struct Project<'a> {
    target: &'a Target,
}

impl Toolchain for Rust {
    fn tools(&self) -> &'static [&'static str] {
        // On Windows, rustc finds its linker without PATH.
        if cfg!(windows) {
            &["cargo", "rustc"]
        } else {
            &["cargo", "rustc", "cc"]
        }
    }

    fn test_program(&self, model: &Model, target: &Target) -> String {
        hooks::test_program(model, target)
    }

    fn project(&self, target: &Target, main: String) -> Files {
        project(target, main)
    }

    fn build(&self, workspace: &Workspace) -> Result<(), String> {
        build(workspace)
    }

    fn start(&self, workspace: &Workspace) -> Command {
        workspace.command(program(workspace))
    }
}

fn project(target: &Target, main: String) -> Files {
    vec![
        ("Cargo.toml".to_owned(), render(&Project { target })),
        ("src/main.rs".to_owned(), main),
    ]
}

/// Where the built program lies.
fn program(workspace: &Workspace) -> PathBuf {
    workspace.dir.join(format!("{PROGRAM}{EXE_SUFFIX}"))
}

fn build(workspace: &Workspace) -> Result<(), String> {
    let target_dir = workspace.shared.join("target");
    let (profile, folder) = match workspace.optimize {
        true => ("release", "release"),
        false => ("dev", "debug"),
    };
    let cargo = |subcommand: &str| {
        let mut command = workspace.command("cargo");
        command
            .args([subcommand, "--quiet", "--workspace", "--profile", profile])
            .arg("--target-dir")
            .arg(&target_dir)
            .env("CARGO_ENCODED_RUSTFLAGS", "-Dwarnings")
            .env_remove("CARGO_BUILD_TARGET");
        run(&mut command)
    };

    // With the last build's lock file, cargo has no need to ask the registry.
    let (lock, last_lock) = (
        workspace.dir.join("Cargo.lock"),
        workspace.shared.join("Cargo.lock"),
    );
    if last_lock.exists() {
        copy(&last_lock, &lock)?;
    }
    // Cargo knows a workspace member by its relative path and its files' times, so it could take
    // another schema's package for this one.
    cargo("clean")?;
    cargo("build")?;
    copy(&lock, &last_lock)?;
    let built = target_dir
        .join(folder)
        .join(format!("{PROGRAM}{EXE_SUFFIX}"));
    copy(&built, &program(workspace))
}

fn copy(from: &Path, to: &Path) -> Result<(), String> {
    let copied = fs::copy(from, to).map(drop);
    copied.map_err(|error| {
        format!(
            "cannot copy {} to {}: {error}",
            from.display(),
            to.display()
        )
    })
}
