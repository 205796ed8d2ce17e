//! The Node package: lint, types, packaging and the consumer programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use hookgen::internal::languages::Files;
use hookgen::internal::languages::LangExt;
use hookgen::internal::schema::model::Model;
use hookgen::internal::text::lang::Lang;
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

/// Packages are built with the compiler of their manifest. This one is the oldest that users' own
/// projects may have, and typescript-eslint cannot load the other.
const TOOLS: &[&str] = &[
    "typescript@5.9.3",
    "typescript-eslint@8.77.0",
    "eslint@9.39.5",
    "@eslint/js@9.39.5",
    "@types/node@20.19.43",
    "vscode-jsonrpc@8.2.1",
];

const EXAMPLE: &str = "tests/consumers/node/example.ts";
const GUARANTEES: &str = "tests/consumers/node/guarantees.ts";
const HANDLERS: &str = "tests/consumers/node/handlers.ts";
const RPC_LIBRARY: &str = "tests/consumers/node/vscode-jsonrpc.ts";
const TYPES: &str = "tests/consumers/node/types.ts";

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

fn copy(path: &str, dir: &Path) {
    write(dir, [(Path::new(path).file_name().unwrap(), read(path))]);
}

/// Compiles each package in `dir`, and lints them and the scripts beside them.
fn eslint(dir: &Path) {
    copy("tests/consumers/node/eslint.config.mjs", dir);
    run(tool("eslint/bin/eslint.js", dir).args(["--max-warnings", "0", "."]));
}

fn files_of(package: &Path) -> Files {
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
    let dir = folder();
    write(&dir.path().join("package"), files_of(package));
    eslint(dir.path());
}

fn node() -> Option<Lang> {
    support::toolchain("node")
}

fn model_of_types() -> Model {
    let schema = read("tests/consumers/node/types.schema.json");
    support::model(&serde_json::from_str(&schema).unwrap())
}

#[test]
fn the_packages_and_our_programs_lint_clean() {
    let Some(node) = node() else { return };
    let one_notification = support::model(&serde_json::json!({
        "x-protocol": {"envelope": "command", "discriminator": "event"},
        "x-hooks": {"ping": {"deprecated": true, "input": {"type": "object"}}},
    }));
    let emit = |model: &Model| node.emitter().emit(model, &support::target(node));
    let committed = files_of(&root().join("generated/node"));
    let bench = "xtask/bench/dispatch/node/main.ts";
    let dir = folder();
    for (name, files, programs) in [
        (
            "committed",
            committed,
            &[EXAMPLE, GUARANTEES, HANDLERS, RPC_LIBRARY, bench][..],
        ),
        ("types", emit(&model_of_types()), &[TYPES]),
        ("command", emit(&one_notification), &[]),
    ] {
        let package = dir.path().join(name);
        write(&package, files);
        for path in programs {
            copy(path, &package.join("src/programs"));
        }
    }
    copy("xtask/bench/quicktype-core.mjs", dir.path());
    eslint(dir.path());
}

#[test]
fn the_npm_launchers_and_hookrun_s_fixtures_lint_clean() {
    let Some(_) = node() else { return };
    let dir = folder();
    for script in [
        "packaging/npm/hookgen.mjs",
        "packaging/npm/hookrun.mjs",
        "packaging/npm/launch.mjs",
        "runner/tests/fixtures/agent-session.mjs",
        "runner/tests/fixtures/board-server.mjs",
    ] {
        copy(script, dir.path());
    }
    eslint(dir.path());
    run(tool("typescript/bin/tsc", dir.path())
        .args([
            "--noEmit",
            "--strict",
            "--allowJs",
            "--checkJs",
            "--skipLibCheck",
        ])
        .args(["--module", "nodenext", "hookgen.mjs", "hookrun.mjs"]));
}

#[test]
fn the_guarantees_hold() {
    let Some(node) = node() else { return };
    run(&mut support::consumer(node, GUARANTEES).command());
}

#[test]
fn unions_narrow_and_misspellings_do_not_compile() {
    let Some(node) = node() else { return };
    let built = support::build(node, &model_of_types(), read(TYPES));
    run(&mut built
        .unwrap_or_else(|message| panic!("{message}"))
        .command());
}

#[test]
fn the_examples_run_against_the_packed_and_installed_package() {
    let Some(node) = node() else { return };
    // The package is out of reach of the tools, so it builds with what its manifest asks for.
    let (package, app) = (support::scratch(), folder());
    write(package.path(), support::package(node));
    run(npm(package.path()).args(["install", "--ignore-scripts", "--include=dev"]));
    let packed = run(npm(package.path()).args(["pack", "--ignore-scripts=false"]));
    let tarball = package.path().join(packed.lines().last().unwrap());

    write(
        app.path(),
        node.toolchain()
            .project(&support::target(node), read(EXAMPLE)),
    );
    run(npm(app.path()).args(["install", "--offline"]).arg(tarball));
    for path in [HANDLERS, RPC_LIBRARY] {
        copy(path, app.path());
    }
    let config = fs::read_to_string(app.path().join("tsconfig.json")).unwrap();
    write(
        app.path(),
        [("tsconfig.json", config.replace("main.ts", "*.ts"))],
    );
    tsc(app.path());
    let start = |name: &str| {
        let mut node = Command::new("node");
        node.arg(app.path().join("dist").join(name));
        node
    };
    run(&mut start("main.js"));
    run(&mut start("vscode-jsonrpc.js"));
    super::run_handlers_program(&mut start("handlers.js"));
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
        node.emitter().emit(&support::canonical(), &target),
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
