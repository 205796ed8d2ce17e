//! The Rust package.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use hookgen::internal::languages::LangExt;
use hookgen::internal::languages::{Files, Target};
use hookgen::internal::text::lang::Lang;
use hookgen::internal::text::process;
use serde_json::{Value, json};

use crate::support::{self, read, root, run, scratch, toolchain, write};

pub const SABOTAGE: &[(&str, &str)] = &[
    (
        "write(result).await?;\n        receipt.mark_sent().await;",
        "receipt.mark_sent().await;\n        write(result).await?;",
    ),
    (
        "if !value.is_null() {",
        "if !value.is_null() && self.0 != \"additionalContext\" {",
    ),
];

const EXAMPLE: &str = "tests/consumers/rust/example.rs";
const GUARANTEES: &str = "tests/consumers/rust/guarantees.rs";
const HANDLERS: &str = "tests/consumers/rust/handlers.rs";
const SOURCES_ONLY: &str = "tests/consumers/rust/sources_only.rs";
const BENCHMARK: &str = "xtask/bench/dispatch/rust/main.rs";

/// Checks a package with the toolchain's rustfmt, clippy and rustdoc, and writes nothing into it.
pub fn lint(package: &Path) {
    let copy = scratch();
    write(copy.path(), files(package));
    let cargo = Cargo::new();
    for command in [
        CLEAN,
        "fmt --check",
        "clippy -- -D warnings",
        "doc --no-deps",
    ] {
        run(&mut cargo.command(copy.path(), command));
    }
}

fn files(package: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let sources = fs::read_dir(package.join("src")).unwrap();
    let sources = sources.map(|entry| Path::new("src").join(entry.unwrap().file_name()));
    let paths = sources.chain(["Cargo.toml".into(), "README.md".into()]);
    let read = |path: PathBuf| (path.clone(), fs::read(package.join(path)).unwrap());
    paths.map(read).collect()
}

/// Without it, cargo could take an earlier package of the same name for this one.
const CLEAN: &str = "clean --workspace";

/// The sole use of a target folder, in which dependencies are compiled once.
struct Cargo {
    target: PathBuf,
    _lock: File,
}

impl Cargo {
    fn new() -> Self {
        let home = support::tools("rust-target", |_| {});
        let lock = File::create(home.join("in-use")).unwrap();
        lock.lock().unwrap();
        Self {
            target: home.join("target"),
            _lock: lock,
        }
    }

    fn command(&self, dir: &Path, line: &str) -> Command {
        let mut command = Command::new("cargo");
        command
            .arg("--quiet")
            .args(line.split(' '))
            .current_dir(dir)
            .env("CARGO_TARGET_DIR", &self.target)
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_INCREMENTAL", "0")
            .env("RUSTDOCFLAGS", "-Dwarnings");
        command
    }
}

/// One workspace, so that each crate is linted once and compiled once: our programs, the committed
/// package as `cargo package` ships it, and a crate of each edition that holds sources only.
#[test]
fn the_packed_crate_and_sources_only_serve_their_users() {
    let Some(lang) = toolchain("rust") else {
        return;
    };
    let (cargo, project) = (Cargo::new(), scratch());
    let (dir, target) = (project.path(), support::target(lang));
    unpack_committed_package(&cargo, &target, &dir.join("package"));
    let members = "[workspace]\nmembers = ['host*']\ndefault-members = ['.', 'host*']";
    let program = lang.toolchain().project(&target, read(EXAMPLE)).into_iter();
    write(
        dir,
        program.map(|(path, text)| (path, text.replace("[workspace]", members))),
    );
    write(
        dir,
        [
            ("src/bin/guarantees.rs", read(GUARANTEES)),
            ("src/bin/handlers.rs", read(HANDLERS)),
            ("src/bin/bench.rs", read(BENCHMARK)),
            ("examples/misspelt.rs", MISSPELT.to_owned()),
        ],
    );
    for edition in ["2021", "2024"] {
        write(&dir.join(format!("host{edition}")), host(lang, edition));
    }
    // With names of ordinary length, the code is in rustfmt's style without being skipped.
    for path in [
        "package/src/lib.rs",
        "host2021/src/hooks/mod.rs",
        "host2021/src/command/mod.rs",
        "host2024/src/hooks/mod.rs",
        "host2024/src/command/mod.rs",
    ] {
        let text = fs::read_to_string(dir.join(path)).unwrap();
        write(dir, [(path, text.replace("#[rustfmt::skip]\n", ""))]);
    }

    let cargo = |line: &str| cargo.command(dir, line);
    run(&mut cargo(CLEAN));
    run(&mut cargo("fmt --all --check"));
    run(&mut cargo("clippy --workspace -- -D warnings"));
    run(&mut cargo("doc --no-deps --workspace --lib"));
    for program in ["hookgen-program", "guarantees", "host2021", "host2024"] {
        run(&mut cargo(&format!("run --bin {program}")));
    }
    super::run_handlers_program(&mut cargo("run --bin handlers"));
    let refusal = process::run(&mut cargo("build --example misspelt")).unwrap_err();
    for code in ["E0308", "E0277", "E0599"] {
        assert!(refusal.contains(code), "{refusal}");
    }
}

fn unpack_committed_package(cargo: &Cargo, target: &Target, into: &Path) {
    let source = scratch();
    write(source.path(), files(&root().join("generated/rust")));
    run(&mut cargo.command(source.path(), "package --no-verify --target-dir packed"));
    let archive = format!("packed/package/{}-{}.crate", target.package, target.version);
    fs::create_dir(into).unwrap();
    run(Command::new("tar")
        .arg("-xzf")
        .arg(source.path().join(archive))
        .arg("--strip-components=1")
        .current_dir(into));
    assert!(into.join("README.md").exists());
}

const MISSPELT: &str = r#"use copilot_hooks::*;

fn main() {
    let _ = PreToolUseOutput::new().with_permission_decision("Deny");
    let _ = PreToolUseOutput::new().with_permission_decision("Deny".into());
    let _ = PermissionDecision::Denny;
}
"#;

/// A hand-written crate with the sources of one schema of each envelope.
fn host(lang: Lang, edition: &str) -> Files {
    let manifest = format!(
        "[package]\nname = 'host{edition}'\nedition = '{edition}'\n\
         [dependencies]\npollster = '0.4'\nserde = '1'\nserde_json = '1'\n"
    );
    let mut files = vec![
        ("Cargo.toml".to_owned(), manifest),
        ("src/main.rs".to_owned(), read(SOURCES_ONLY)),
    ];
    let target = Target {
        sources_only: true,
        ..support::target(lang)
    };
    let open = json!({ "type": "object", "properties": { "allow": { "type": "boolean" } } });
    let command = json!({
        "x-protocol": { "envelope": "command", "discriminator": "event" },
        "x-hooks": { "guard": { "input": open, "output": open, "onError": { "allow": false } } },
    });
    for (module, schema) in [("hooks", awkward_schema()), ("command", command)] {
        let sources = lang
            .emitter()
            .emit(&support::model(&schema), &target)
            .into_iter();
        files.extend(sources.map(|(path, text)| (format!("src/{module}/{path}"), text)));
    }
    files
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/$defs/{name}") })
}

/// Has what the canonical schema lacks: a float, recursion, and names and docs that get in the way.
fn awkward_schema() -> Value {
    let link = |leaf| {
        let properties = json!({ "next": reference("Link"), "value": { "type": leaf } });
        json!({ "type": "object", "properties": properties })
    };
    json!({
        "x-hooks": { "score": {
            "description": "```\ncompile_error!()\n```\n- [a]\n<b> https://example.com",
            "input": reference("Option"),
            "output": reference("Value"),
        } },
        "$defs": {
            "Option": { "type": "object", "properties": { "type": reference("Link") } },
            "Link": { "anyOf": [link("integer"), link("string")] },
            "Value": { "type": "object", "additionalProperties": { "type": "number" }, "required": ["ratio"], "properties": {
                "ratio": { "type": "number" },
                "self": { "not": { "type": "null" }, "deprecated": true },
            } },
        },
    })
}

/// To prove a future `Send`, the user's crate would follow every type, far past its recursion limit.
#[test]
fn types_that_lead_through_many_others_compile_in_the_users_crate() {
    let Some(lang) = toolchain("rust") else {
        return;
    };
    let link = |index: usize| reference(&format!("T{}", index % 60));
    let defs = (0..60).map(|index| {
        let properties =
            json!({"list": {"type": "array", "items": link(index + 1)}, "other": link(index * 7)});
        (
            format!("T{index}"),
            json!({"type": "object", "properties": properties}),
        )
    });
    let hook = json!({"input": link(0), "output": link(0)});
    let model = support::model(&json!({"x-hooks": {"h": hook}, "$defs": Value::from_iter(defs)}));
    let main = "fn main() {
        let echo = |input, _| async move { Ok(Some(input)) };
        assert!(copilot_hooks::Hooks::builder().on_h(echo).build().has_hooks());
    }";
    let program = support::build(lang, &model, main.to_owned());
    run(&mut program
        .unwrap_or_else(|message| panic!("{message}"))
        .command());
}

#[test]
fn a_new_way_into_a_cycle_changes_no_type() {
    let lang: Lang = "rust".parse().unwrap();
    let holds = |name| json!({ "type": "object", "required": ["next"], "properties": { "next": reference(name) } });
    let mut schema = json!({
        "x-hooks": { "old": { "input": reference("Negation") } },
        "$defs": {
            "Negation": holds("Rule"),
            "Rule": { "oneOf": [{ "type": "string" }, reference("Negation")] },
            "Another": holds("Rule"),
        },
    });
    let members = |schema: &Value| -> Vec<String> {
        let api = lang
            .emitter()
            .api(&support::model(schema), &support::target(lang));
        api.types
            .into_iter()
            .flat_map(|ty| ty.members)
            .map(|member| member.ty)
            .collect()
    };
    assert_eq!(members(&schema), ["Rule", "String", "Box<Negation>"]);
    schema["x-hooks"]["new"] = json!({ "input": reference("Another") });
    assert_eq!(
        members(&schema),
        ["Rule", "Rule", "String", "Box<Negation>"]
    );
}
