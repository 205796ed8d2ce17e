//! Builds a program against a generated package.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::manifest::{TYPESCRIPT, TsConfig};
use super::{Node, hooks};
use crate::languages::workspace::Workspace;
use crate::languages::{Files, Target, Toolchain, render};
use crate::schema::model::Model;
use crate::text::process::run;

const NODE_TYPES: &str = "@types/node@20.19.43";

const PROGRAM: &str = "dist/main.js";

impl Toolchain for Node {
    fn tools(&self) -> &'static [&'static str] {
        &["node", "npm"]
    }

    fn test_program(&self, model: &Model, target: &Target) -> String {
        hooks::test_program(model, target)
    }

    fn project(&self, _: &Target, main: String) -> Files {
        project(main)
    }

    fn build(&self, workspace: &Workspace) -> Result<(), String> {
        build(workspace)
    }

    fn start(&self, workspace: &Workspace) -> Command {
        let mut command = workspace.command("node");
        command.arg(PROGRAM);
        command
    }
}

fn project(main: String) -> Files {
    let config = TsConfig {
        root: ".",
        include: "main.ts",
    };
    let manifest = "{ \"private\": true, \"type\": \"module\" }\n";
    vec![
        ("package.json".to_owned(), manifest.to_owned()),
        ("tsconfig.json".to_owned(), render(&config)),
        ("main.ts".to_owned(), main),
    ]
}

/// Compiles the package to where npm would install it, so that the program reaches it only
/// through its manifest and its declarations.
fn build(workspace: &Workspace) -> Result<(), String> {
    let modules = toolchain(workspace)?;
    let compile = |project: &str, out: &Path| {
        run(workspace
            .command("node")
            .arg(modules.join("typescript/bin/tsc"))
            .args(["--project", project, "--outDir"])
            .arg(out)
            .arg("--typeRoots")
            .arg(modules.join("@types")))
    };
    let installed = install_manifest(&workspace.dir);
    let installed = installed.map_err(|error| format!("cannot install the package: {error}"))?;
    compile("package", &installed.join("dist"))?;
    compile(".", Path::new("dist")).map(drop)
}

/// Gives the package's folder, relative to `dir`.
fn install_manifest(dir: &Path) -> std::io::Result<PathBuf> {
    #[derive(Deserialize)]
    struct Manifest {
        name: String,
    }
    let text = fs::read_to_string(dir.join("package/package.json"))?;
    let manifest: Manifest = serde_json::from_str(&text)?;
    let installed = Path::new("node_modules").join(manifest.name);
    fs::create_dir_all(dir.join(&installed))?;
    fs::write(dir.join(&installed).join("package.json"), text)?;
    Ok(installed)
}

/// Installs the compiler on first use, and gives its `node_modules`.
fn toolchain(workspace: &Workspace) -> Result<PathBuf, String> {
    let compiler = format!("typescript@{TYPESCRIPT}");
    let folder = std::path::absolute(workspace.shared.join(&compiler));
    let folder = folder.map_err(|error| format!("cannot find the build cache: {error}"))?;
    // npm writes the lock file last, so an interrupted install is done again.
    if !folder.join("package-lock.json").exists() {
        run(workspace
            .command("npm")
            .args(["install", "--ignore-scripts", "--no-audit", "--no-fund"])
            .args(["--package-lock", &compiler, NODE_TYPES, "--prefix"])
            .arg(&folder))?;
    }
    Ok(folder.join("node_modules"))
}
