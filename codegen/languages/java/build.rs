//! Compiles and starts a program that uses a package. Maven only fetches Jackson.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::manifest::jackson_pom;
use super::{Java, hooks, names};
use crate::languages::workspace::Workspace;
use crate::languages::{Files, Target, Toolchain};
use crate::schema::model::Model;
use crate::text::process::run;

const COPY_DEPENDENCIES: &str =
    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";

/// Options for a virtual machine that will not run long enough to gain from optimizing.
const SHORT_LIVED: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

impl Toolchain for Java {
    fn tools(&self) -> &'static [&'static str] {
        &["java", "javac", "mvn"]
    }

    fn test_program(&self, model: &Model, target: &Target) -> String {
        hooks::test_program(model, &target.namespace, &names::types(model, target))
    }

    fn project(&self, _: &Target, main: String) -> Files {
        vec![("Main.java".to_owned(), main)]
    }

    fn build(&self, workspace: &Workspace) -> Result<(), String> {
        build(workspace)
    }

    fn start(&self, workspace: &Workspace) -> Command {
        start(workspace)
    }
}

fn build(workspace: &Workspace) -> Result<(), String> {
    let libraries = workspace.dir.join("lib");
    fs::create_dir_all(&libraries).map_err(failed(&libraries))?;
    let mut class_path = Vec::new();
    for jar in files(&jackson(workspace)?, "jar")? {
        let name = jar.file_name().unwrap_or_default();
        fs::copy(&jar, libraries.join(name)).map_err(failed(&jar))?;
        class_path.push(Path::new("lib").join(name));
    }
    let class_path = std::env::join_paths(class_path).map_err(|error| error.to_string())?;

    // The names are relative and ASCII, but may be too many for a command line.
    let mut sources = String::from("Main.java\n");
    for source in files(&workspace.dir.join("package"), "java")? {
        let relative = source.strip_prefix(&workspace.dir).unwrap_or(&source);
        sources += &format!("{:?}\n", relative.display().to_string());
    }
    let list = workspace.dir.join("sources.txt");
    fs::write(&list, sources).map_err(failed(&list))?;

    run(workspace
        .command("javac")
        .args(SHORT_LIVED.map(|option| format!("-J{option}")))
        .args(["--release", "17", "-encoding", "UTF-8", "-proc:none"])
        .args(["-Xlint:all", "-Werror", "-d", "classes", "-cp"])
        .arg(class_path)
        .arg("@sources.txt"))
    .map(drop)
}

fn start(workspace: &Workspace) -> Command {
    let mut class_path = OsString::from(workspace.dir.join("classes"));
    class_path.push(if cfg!(windows) { ";" } else { ":" });
    class_path.push(workspace.dir.join("lib").join("*"));
    let mut command = workspace.command("java");
    if !workspace.optimize {
        command.args(SHORT_LIVED);
    }
    command.arg("-cp").arg(class_path).arg("Main");
    command
}

/// The folder with Jackson's jars, which appears only when all of them have been fetched.
fn jackson(workspace: &Workspace) -> Result<PathBuf, String> {
    let (version, pom) = jackson_pom();
    let folder = workspace.shared.join(format!("jackson-{version}"));
    if !folder.exists() {
        let shared = &workspace.shared;
        fs::create_dir_all(shared).map_err(failed(shared))?;
        let scratch = tempfile::tempdir_in(shared).map_err(failed(shared))?;
        fs::write(scratch.path().join("pom.xml"), pom).map_err(failed(shared))?;
        run(workspace.command("mvn").current_dir(scratch.path()).args([
            "--batch-mode",
            "--quiet",
            COPY_DEPENDENCIES,
        ]))?;
        let fetched = scratch.path().join("target").join("dependency");
        fs::rename(fetched, &folder).map_err(failed(&folder))?;
    }
    Ok(folder)
}

/// The files with this extension, at any depth under `folder`.
fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>, String> {
    let mut found = Vec::new();
    for entry in ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build()
    {
        let path = entry.map_err(|error| error.to_string())?.into_path();
        if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

fn failed(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |error| format!("{}: {error}", path.display())
}
