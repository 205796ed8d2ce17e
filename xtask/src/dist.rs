//! `cargo xtask dist`: a wheel and npm packages that install both programs without Rust.

use std::env::consts::{EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use hookgen::internal::text::process;
use serde_json::{Map, Value, json};

use crate::{Result, cargo, root};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MATURIN: &str = "maturin==1.17.0";
const PROGRAMS: [&str; 2] = ["hookgen", "hookrun"];

/// As Node names them: `process.platform`, then `process.arch`.
const PLATFORMS: [&str; 6] = [
    "darwin-arm64",
    "darwin-x64",
    "linux-arm64",
    "linux-x64",
    "win32-arm64",
    "win32-x64",
];

pub fn run(args: &[String]) -> Result {
    let (profile, built, out) = match args {
        [] => ("release", "target/release", "target/dist"),
        [flag] if flag == "--debug" => ("dev", "target/debug", "target/debug/dist"),
        _ => return Err("Usage: cargo xtask dist [--debug]".into()),
    };
    let (built, out) = (root().join(built), root().join(out));
    let maturin = maturin()?;
    let mut build = cargo();
    build.args(["build", "--locked", "--package", "hookrun"]);
    show(build.args(["--profile", profile, "--target-dir", "target"]))?;
    empty(&out)?;
    wheel(&maturin, profile, &built, &out)?;
    npm_programs(&built, &out)?;
    npm_launchers(&out)?;
    for file in fs::read_dir(&out)? {
        println!("{}", file?.path().display());
    }
    Ok(())
}

/// Installs maturin into `target/tools` on first use.
fn maturin() -> Result<PathBuf> {
    let home = root().join("target/tools").join(MATURIN.replace("==", "-"));
    let program = home.join("bin").join(executable("maturin"));
    if !program.exists() {
        let mut pip = Command::new(if cfg!(windows) { "python" } else { "python3" });
        pip.args(["-m", "pip", "install", "--upgrade", MATURIN, "--target"]);
        process::run(pip.arg(&home))?;
    }
    Ok(program)
}

/// maturin builds hookgen, and takes hookrun from the folder that `pyproject.toml` names as `data`.
fn wheel(maturin: &Path, profile: &str, built: &Path, out: &Path) -> Result {
    let scripts = root().join("target/wheel-data/scripts");
    empty(&scripts)?;
    copy(&executable("hookrun"), built, &scripts)?;
    let mut maturin = Command::new(maturin);
    maturin.current_dir(root().join("packaging"));
    maturin.args(["build", "--profile", profile, "--target-dir"]);
    show(maturin.arg(root().join("target")).arg("--out").arg(out))
}

/// The package `hookgen-<platform>`, which holds the native programs.
fn npm_programs(built: &Path, out: &Path) -> Result {
    let platform =
        process::run(Command::new("node").args(["-p", "`${process.platform}-${process.arch}`"]))?;
    let platform = platform.trim();
    let known = platform
        .split_once('-')
        .filter(|_| PLATFORMS.contains(&platform));
    let (os, cpu) = known.ok_or(format!("the npm launchers do not know {platform}"))?;
    let mut manifest = json!({
        "name": format!("hookgen-{platform}"),
        "version": VERSION,
        "description": format!("The programs of the hookgen package, built for {platform}"),
        "os": [os],
        "cpu": [cpu],
        "preferUnplugged": true,
    });
    if OS == "linux" {
        manifest["libc"] = json!([if cfg!(target_env = "musl") {
            "musl"
        } else {
            "glibc"
        }]);
    }
    pack(&manifest, built, &PROGRAMS.map(executable), out)
}

/// The package `hookgen`, which is the same on every platform and starts the programs.
fn npm_launchers(out: &Path) -> Result {
    // npm would look for an optional dependency in its registry, where these names are not ours.
    // It uses an optional peer if the user has installed it, and never downloads one.
    let peers = |value: Value| {
        Map::from_iter(PLATFORMS.map(|platform| (format!("hookgen-{platform}"), value.clone())))
    };
    let manifest = json!({
        "name": "hookgen",
        "version": VERSION,
        "description": "Typed hook bindings for six languages from one JSON Schema",
        "bin": Map::from_iter(PROGRAMS.map(|name| (name.to_owned(), format!("{name}.mjs").into()))),
        "engines": {"node": ">=18"},
        "peerDependencies": peers(VERSION.into()),
        "peerDependenciesMeta": peers(json!({"optional": true})),
    });
    let files = ["hookgen.mjs", "hookrun.mjs", "launch.mjs"].map(str::to_owned);
    pack(&manifest, &root().join("packaging/npm"), &files, out)
}

/// Writes the tarball of a package with some `files` of the folder `from`.
fn pack(manifest: &Value, from: &Path, files: &[String], out: &Path) -> Result {
    let package = tempfile::tempdir()?;
    fs::write(
        package.path().join("package.json"),
        format!("{manifest:#}\n"),
    )?;
    for file in files {
        copy(file, from, package.path())?;
    }
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.args(["pack", "--pack-destination"]).arg(out);
    process::run(npm.current_dir(&package))?;
    Ok(())
}

fn executable(name: &str) -> String {
    format!("{name}{EXE_SUFFIX}")
}

fn copy(file: &str, from: &Path, to: &Path) -> Result {
    fs::copy(from.join(file), to.join(file))?;
    Ok(())
}

fn empty(folder: &Path) -> Result {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

/// Runs a long command with its progress in view.
fn show(command: &mut Command) -> Result {
    match command.status()?.success() {
        true => Ok(()),
        false => Err(format!("{command:?} failed").into()),
    }
}
