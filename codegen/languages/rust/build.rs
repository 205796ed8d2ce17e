//! Builds a one-file program against a generated package.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use askama::Template;

use crate::languages::workspace::Workspace;
use crate::languages::{Files, Target, render};
use crate::text::process::run;

const PROGRAM: &str = "hookgen-program";

#[derive(Template)]
#[template(path = "rust/project.j2")]
struct Project<'a> {
    target: &'a Target,
}

pub fn project(target: &Target, main: String) -> Files {
    vec![
        ("Cargo.toml".to_owned(), render(&Project { target })),
        ("src/main.rs".to_owned(), main),
    ]
}

/// Where the built program lies.
pub fn program(workspace: &Workspace) -> PathBuf {
    workspace.dir.join(format!("{PROGRAM}{EXE_SUFFIX}"))
}

pub fn build(workspace: &Workspace) -> Result<(), String> {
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
