//! Each way to install hookgen, and to run it as a gate.
//!
//! This is a program apart from the suite, because building the packages replaces the binaries in
//! `target/debug` that the suite runs.
#![cfg(unix)]

mod action;
mod from_source;
mod lint;
mod packages;
mod pre_commit;
#[allow(dead_code, reason = "the suite uses the rest")]
#[path = "../suite/support.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use support::{root, run, scratch, write};
use tempfile::TempDir;

/// The files of `cargo xtask dist`: those in `HOOKGEN_DIST`, or else a new debug build.
fn built(extension: &str) -> Vec<PathBuf> {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        root().join(std::env::var_os("HOOKGEN_DIST").unwrap_or_else(|| {
            run(cargo().args(["xtask", "dist", "--debug"]));
            "target/debug/dist".into()
        }))
    });
    let files = fs::read_dir(&*FOLDER).unwrap().map(|it| it.unwrap().path());
    files
        .filter(|file| file.extension().is_some_and(|it| it == extension))
        .collect()
}

fn wheel() -> PathBuf {
    let [wheel] = built("whl").try_into().unwrap();
    wheel
}

/// A folder with both programs, as pip installs them from the wheel.
static INSTALLED: LazyLock<PathBuf> = LazyLock::new(|| {
    let venv = Path::new(env!("CARGO_TARGET_TMPDIR")).join("installed");
    packages::install_wheel(&venv)
});

fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root());
    cargo
}

fn git(dir: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(dir).env("GIT_CONFIG_GLOBAL", "/dev/null");
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
    git
}

fn commit(dir: &Path) {
    run(git(dir).args(["init", "--quiet"]));
    run(git(dir).args(["add", "--all"]));
    run(git(dir).args(["commit", "--quiet", "--message", "Change"]));
}

/// A repository of the checkout's files as they are now, committed or not.
fn clone() -> TempDir {
    let clone = scratch();
    let mut walk = ignore::WalkBuilder::new(root());
    walk.hidden(false).require_git(false);
    walk.filter_entry(|entry| entry.file_name() != ".git");
    let files = walk.build().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|path| path.is_file()).map(|path| {
        let name = path.strip_prefix(root()).unwrap().to_owned();
        (name, fs::read(path).unwrap())
    });
    write(clone.path(), files);
    commit(clone.path());
    clone
}

/// `PATH`, with `folder` in front.
fn path_with(folder: &Path) -> String {
    format!("{}:{}", folder.display(), std::env::var("PATH").unwrap())
}

/// Gives the project in `dir` a schema with these hooks.
fn write_schema(dir: &Path, hooks: &[&str]) {
    let hook = serde_json::json!({"input": {"type": "object"}});
    let hooks = hooks.iter().map(|name| (name.to_string(), hook.clone()));
    let schema = serde_json::json!({"x-hooks": serde_json::Map::from_iter(hooks)});
    let config = "schema = \"hooks.json\"\nname = \"acme-hooks\"\n".to_owned();
    write(
        dir,
        [("hooks.json", schema.to_string()), ("hookgen.toml", config)],
    );
}

/// Commits a schema with these hooks, and the packages that are generated from it.
fn commit_hooks(dir: &Path, hooks: &[&str]) {
    write_schema(dir, hooks);
    let mut hookgen = Command::new(INSTALLED.join("hookgen"));
    run(hookgen.arg("gen").current_dir(dir));
    commit(dir);
}
