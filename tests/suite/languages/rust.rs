//! The Rust package.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use hookgen::internal::lang::{Lang, Target};
use serde_json::{Value, json};

use crate::support::{self, read, root, run, scratch, toolchain, write};

pub const SABOTAGE: &[(&str, &str)] = &[
    (
        "write(result).await?;\n        receipt.mark_sent().await;",
        "receipt.mark_sent().await;\n        write(result).await?;",
    ),
    (
        "None | Some(Value::Null) => object.remove(key),",
        "_ if key == \"additionalContext\" => None,\nNone | Some(Value::Null) => object.remove(key),",
    ),
];

const EXAMPLE: &str = "tests/consumers/rust/example.rs";
const GUARANTEES: &str = "tests/consumers/rust/guarantees.rs";
const BENCHMARK: &str = "xtask/bench/dispatch/rust/main.rs";

/// Checks a package with the toolchain's rustfmt, clippy and rustdoc, and writes nothing into it.
pub fn lint(package: &Path) {
    let copy = scratch();
    let sources = fs::read_dir(package.join("src")).unwrap();
    let sources = sources.map(|entry| Path::new("src").join(entry.unwrap().file_name()));
    let paths = sources.chain(["Cargo.toml".into()]);
    write(
        copy.path(),
        paths.map(|path| (path.clone(), fs::read(package.join(path)).unwrap())),
    );
    cargo(copy.path(), &[FMT, CLIPPY, "doc --no-deps"]);
}

const FMT: &str = "fmt --check";
const CLIPPY: &str = "clippy --all-targets -- -D warnings";

/// Runs cargo commands in `dir`, on dependencies that are compiled once. Gives the last one's stdout.
fn cargo(dir: &Path, commands: &[&str]) -> String {
    let target = support::tools("rust-target", |_| {});
    let lock = File::create(target.join("in-use")).unwrap();
    lock.lock().unwrap();
    let mut printed = String::new();
    // Without the cleaning, cargo could take an earlier package of the same name for this one.
    for command in ["clean --workspace"].iter().chain(commands) {
        printed = run(Command::new("cargo")
            .arg("--quiet")
            .args(command.split(' '))
            .current_dir(dir)
            .env("CARGO_TARGET_DIR", target.join("target"))
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_INCREMENTAL", "0")
            .env("RUSTDOCFLAGS", "-Dwarnings"));
    }
    printed
}

#[test]
fn the_committed_package_lints_clean() {
    if toolchain("rust").is_some() {
        lint(&root().join("generated/rust"));
    }
}

#[test]
fn the_example_and_the_guarantees_hold() {
    let Some(lang) = toolchain("rust") else {
        return;
    };
    for path in [EXAMPLE, GUARANTEES] {
        run(&mut support::consumer(lang, path).command());
    }
}

#[test]
fn our_programs_lint_clean_against_the_packed_crate() {
    let Some(lang) = toolchain("rust") else {
        return;
    };
    let (source, project) = (scratch(), scratch());
    write(source.path(), support::package(lang));
    cargo(source.path(), &["package --no-verify --target-dir packed"]);
    let target = support::target(lang);
    let archive = format!("packed/package/{}-{}.crate", target.package, target.version);
    fs::create_dir(project.path().join("package")).unwrap();
    run(Command::new("tar")
        .arg("-xzf")
        .arg(source.path().join(archive))
        .arg("--strip-components=1")
        .current_dir(project.path().join("package")));
    assert!(project.path().join("package/README.md").exists());

    write(project.path(), lang.project(&target, read(EXAMPLE)));
    write(
        project.path(),
        [
            ("src/bin/guarantees.rs", read(GUARANTEES)),
            ("src/bin/bench.rs", read(BENCHMARK)),
        ],
    );
    cargo(project.path(), &[FMT, CLIPPY]);
}

#[test]
fn a_misspelt_enum_value_does_not_compile() {
    let Some(lang) = toolchain("rust") else {
        return;
    };
    let main = "use copilot_hooks::*;
        fn main() {
            let _ = PreToolUseOutput::new().with_permission_decision(\"Deny\");
            let _ = PreToolUseOutput::new().with_permission_decision(\"Deny\".into());
            let _ = PermissionDecision::Denny;
        }";
    let message = support::build(lang, &support::canonical(), main.to_owned())
        .err()
        .unwrap();
    for code in ["E0308", "E0277", "E0599"] {
        assert!(message.contains(code), "{message}");
    }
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
            "Value": { "type": "object", "required": ["ratio"], "properties": {
                "ratio": { "type": "number" },
                "self": { "not": { "type": "null" }, "deprecated": true },
            } },
        },
    })
}

const HOST: &str = r#"mod hooks;
mod own;

use serde_json::json;

fn main() {
    let hooks = hooks::Hooks::builder()
        .on_score(|_, _| async { Ok(Some(hooks::Value::new(own::RATIO))) })
        .build();
    let chain = (0..100).fold(json!({}), |next, _| json!({ "next": next, "value": "v" }));
    let params = json!({ "sessionId": "s", "hookType": "score", "input": { "type": chain } });
    let reply = pollster::block_on(hooks.dispatch(params));
    println!("{}", json!(reply.result.unwrap_err()));

    let mut output = hooks::Value::new(0.5);
    output.extra.insert("ratio".to_owned(), json!("extra"));
    output.extra.insert("self".to_owned(), json!(null));
    println!("{}", json!(output));
}
"#;

#[test]
fn sources_work_inside_a_crate_of_either_edition() {
    let Some(lang) = toolchain("rust") else {
        return;
    };
    let target = Target {
        sources_only: true,
        ..support::target(lang)
    };
    let sources = lang.emit(&support::model(&awkward_schema()), &target);
    for edition in ["2021", "2024"] {
        let host = scratch();
        let manifest = format!(
            "[package]\nname = 'host'\nedition = '{edition}'\n\
             [dependencies]\npollster = '0.4'\nserde = '1'\nserde_json = '1'\n"
        );
        write(&host.path().join("src/hooks"), sources.clone());
        write(
            host.path(),
            [
                ("Cargo.toml", manifest.as_str()),
                ("src/main.rs", HOST),
                ("src/own.rs", "pub const RATIO: f64 = f64::NAN;\n"),
            ],
        );
        let printed = cargo(host.path(), &[FMT, CLIPPY, "run"]);
        let lines: Vec<Value> = printed.lines().map(|line| line.parse().unwrap()).collect();
        let message = "hook score failed: output.ratio: expected a finite number, got NaN";
        assert_eq!(
            lines,
            [
                json!({ "code": -32603, "message": message }),
                json!({ "ratio": 0.5 })
            ]
        );
    }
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
        let api = lang.api(&support::model(schema), &support::target(lang));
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
