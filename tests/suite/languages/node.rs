//! The Node package: lint, types, packaging and the consumer programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use hookgen::internal::lang::Lang;
use tempfile::TempDir;

use crate::support::{self, read, root, run, write};

pub const SABOTAGE: &[(&str, &str)] = &[
    (
        "await write(response);\n    await markSent();",
        "await markSent();\n    await write(response);",
    ),
    (
        "put(json, field.wire, ",
        "if (field.wire !== \"additionalContext\") put(json, field.wire, ",
    ),
];

/// Test builds use the newest compiler. This is the one that the manifest asks for.
const TOOLS: &[&str] = &[
    "typescript@5.9.3",
    "typescript-eslint@8.77.0",
    "eslint@9.39.5",
    "@eslint/js@9.39.5",
    "@types/node@20.19.43",
];

const ESLINT_CONFIG: &str = r#"import js from "@eslint/js";
import ts from "typescript-eslint";

export default [
  js.configs.recommended,
  ...ts.configs.strictTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
];
"#;

const EXAMPLE: &str = "tests/consumers/node/example.ts";

fn npm(dir: &Path) -> Command {
    let mut npm = Command::new(which::which("npm").unwrap());
    npm.current_dir(dir).args(["--no-audit", "--no-fund"]);
    npm
}

fn tools() -> PathBuf {
    let name = format!("node-{}", TOOLS.concat().replace('/', "-"));
    support::tools(&name, |dir| {
        write(dir, [("package.json", "{}")]);
        run(npm(dir).args(["install", "--ignore-scripts"]).args(TOOLS));
    })
}

/// A scratch folder from which Node and npm find the tools.
fn folder() -> TempDir {
    let dir = tempfile::Builder::new()
        .prefix("scratch")
        .tempdir_in(tools());
    dir.unwrap()
}

fn tool(script: &str, dir: &Path) -> Command {
    let mut node = Command::new("node");
    node.arg(tools().join("node_modules").join(script));
    node.current_dir(dir);
    node
}

fn tsc(dir: &Path) {
    run(&mut tool("typescript/bin/tsc", dir));
}

/// Compiles and lints a copy of a package, with `programs` that import it by name.
fn lint_with(files: Vec<(String, String)>, programs: &[&str]) {
    let dir = folder();
    write(dir.path(), files);
    write(dir.path(), [("eslint.config.mjs", ESLINT_CONFIG)]);
    for path in programs {
        let name = Path::new(path).file_name().unwrap();
        write(&dir.path().join("src/programs"), [(name, read(path))]);
    }
    tsc(dir.path());
    run(tool("eslint/bin/eslint.js", dir.path()).args(["--max-warnings", "0", "src"]));
}

fn files_of(package: &Path) -> Vec<(String, String)> {
    let sources = fs::read_dir(package.join("src")).unwrap();
    sources
        .map(|entry| format!("src/{}", entry.unwrap().file_name().display()))
        .chain(["package.json".to_owned(), "tsconfig.json".to_owned()])
        .map(|path| {
            (
                path.clone(),
                fs::read_to_string(package.join(path)).unwrap(),
            )
        })
        .collect()
}

pub fn lint(package: &Path) {
    lint_with(files_of(package), &[]);
}

fn node() -> Option<Lang> {
    support::toolchain("node")
}

#[test]
fn the_package_and_its_programs_lint_clean() {
    if node().is_some() {
        let programs = [
            EXAMPLE,
            "tests/consumers/node/guarantees.ts",
            "xtask/bench/dispatch/node/main.ts",
        ];
        lint_with(files_of(&root().join("generated/node")), &programs);
    }
}

#[test]
fn a_command_package_of_one_notification_lints_clean() {
    let Some(node) = node() else { return };
    let model = support::model(&serde_json::json!({
        "x-protocol": {"envelope": "command", "discriminator": "event"},
        "x-hooks": {"ping": {"deprecated": true, "input": {"type": "object"}}},
    }));
    let package = support::scratch();
    write(package.path(), node.emit(&model, &support::target(node)));
    lint(package.path());
}

#[test]
fn the_guarantees_hold() {
    let Some(node) = node() else { return };
    run(&mut support::consumer(node, "tests/consumers/node/guarantees.ts").command());
}

#[test]
fn unions_narrow_and_misspellings_do_not_compile() {
    let Some(node) = node() else { return };
    let program = "tests/consumers/node/types.ts";
    let schema = read("tests/consumers/node/types.schema.json");
    let model = support::model(&serde_json::from_str(&schema).unwrap());
    let built = support::build(node, &model, read(program));
    run(&mut built
        .unwrap_or_else(|message| panic!("{message}"))
        .command());
    lint_with(node.emit(&model, &support::target(node)), &[program]);
}

#[test]
fn the_example_runs_against_the_packed_and_installed_package() {
    let Some(node) = node() else { return };
    let (package, app) = (folder(), folder());
    write(package.path(), support::package(node));
    let packed = run(npm(package.path()).args(["pack", "--ignore-scripts=false"]));
    let tarball = package.path().join(packed.lines().last().unwrap());

    write(
        app.path(),
        node.project(&support::target(node), read(EXAMPLE)),
    );
    run(npm(app.path()).args(["install", "--offline"]).arg(tarball));
    tsc(app.path());
    run(Command::new("node").arg(app.path().join("dist/main.js")));
}

#[test]
fn sources_compile_inside_a_commonjs_package() {
    let Some(node) = node() else { return };
    let mut target = support::target(node);
    target.sources_only = true;
    let config = r#"{"compilerOptions": {"strict": true, "target": "ES2022", "module": "CommonJS",
        "isolatedModules": true, "skipLibCheck": true, "types": ["node"], "outDir": "dist"}}"#;
    let client = r#"import { HookDispatcher } from "./hooks";
        const hooks = new HookDispatcher().onSubagentStart(() => undefined);
        void hooks.respond({ hookType: "later" }, (reply) => console.log(JSON.stringify(reply)));"#;
    let sdk = folder();
    let own = [
        ("package.json", "{}"),
        ("tsconfig.json", config),
        ("src/client.ts", client),
    ];
    write(sdk.path(), own);
    write(
        &sdk.path().join("src/hooks"),
        node.emit(&support::canonical(), &target),
    );
    tsc(sdk.path());
    let printed = run(Command::new("node").arg(sdk.path().join("dist/client.js")));
    assert_eq!(printed.trim(), r#"{"result":{}}"#);
}

#[test]
fn sabotage_fits_the_package() {
    let package = support::package("node".parse().unwrap());
    for (text, _) in SABOTAGE {
        assert!(
            package.iter().any(|(_, file)| file.contains(text)),
            "{text}"
        );
    }
}
