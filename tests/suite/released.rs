//! What users wrote or stored with the first release still works. See `tests/released`.

use std::fs;
use std::path::Path;

use hookgen::internal::commands::test::case;
use hookgen::internal::config::Config;
use hookgen::internal::languages::program::Build;
use hookgen::internal::schema::load;
use hookgen::internal::text::lang::{Lang, MARKER};
use serde_json::Value;

use crate::generate::{generate, texts};
use crate::in_every_language;
use crate::support::{self, hookgen, read, root, run, scratch, write};

fn copy_of(project: &str) -> tempfile::TempDir {
    let dir = scratch();
    write(
        dir.path(),
        texts(&root().join("tests/released").join(project)),
    );
    dir
}

fn programs_compile_and_run(lang: Lang) {
    let released = root().join("tests/released");
    let config = Config::read(&released.join("copilot/hookgen.toml")).unwrap();
    let model = load::file(&config.schema).unwrap();
    let target = &config.select(&[lang]).unwrap()[0].target;
    for (name, source) in texts(&released.join("consumers").join(lang.id())) {
        let program = Build::new(lang, &model, target, source).finish(&support::cache());
        run(&mut program
            .unwrap_or_else(|message| panic!("{name}: {message}"))
            .command());
    }
}
in_every_language!(programs_compile_and_run);

#[test]
fn the_cases_file_passes() {
    let Some(lang) = support::toolchain("python") else {
        return;
    };
    let project = root().join("tests/released/copilot");
    let model = load::file(&project.join("schema/hooks.schema.json")).unwrap();
    let cases = case::read(&project.join("cases.json"), &model).unwrap();
    support::assert_passes(&support::test_program(lang, &model), &model, &cases);
}

/// The project as it lay on disk. Only the manifest shows `go.mod` to be hookgen's.
fn generated_project() -> tempfile::TempDir {
    let dir = copy_of("copilot");
    let manifest = read("tests/released/copilot/generated/.hookgen-manifest");
    let listed = manifest
        .lines()
        .skip(1)
        .map(|line| line.split_once(' ').unwrap().1);
    let out = dir.path().join("generated");
    write(&out, listed.map(|path| (path, format!("// {MARKER}\n"))));
    write(&out, [("go/go.mod", "module edited\n")]);
    dir
}

#[test]
fn gen_updates_the_files_that_the_manifest_lists() {
    let dir = generated_project();
    generate(dir.path(), &[]);
    let ran = hookgen(dir.path(), &["check", "--deny-warnings"]);
    assert_eq!(ran.status, 0, "{ran:?}");
}

#[test]
fn gen_removes_the_listed_files_of_a_dropped_language() {
    let dir = generated_project();
    write(dir.path(), [("hookgen.toml", "[generate.go]")]);
    generate(dir.path(), &[]);
    assert!(!dir.path().join("generated/java").exists());
}

/// Whether `new` says all that `old` did. Objects may gain keys, and prose and lines may change.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().all(|(key, old)| {
            new.get(key).is_some_and(|new| match key.as_str() {
                "message" | "detail" | "line" => {
                    std::mem::discriminant(old) == std::mem::discriminant(new)
                }
                _ => keeps(old, new),
            })
        }),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| keeps(old, new))
        }
        _ => old == new,
    }
}

/// A true finding that the first release missed. Without the config's `field-names`, nothing in the
/// Go SDK stands for `cwd`.
fn was_missed(command: &str, finding: &Value) -> bool {
    command.contains("--schema") && finding["rule"] == "missing-field" && finding["field"] == "cwd"
}

#[derive(serde::Deserialize)]
struct Recorded {
    command: String,
    status: i32,
    json: Option<Value>,
    #[serde(default)]
    writes: Vec<String>,
}

#[test]
fn each_command_answers_as_it_did() {
    let dir = copy_of("mixed");
    let all: Vec<Recorded> =
        serde_json::from_str(&read("tests/released/mixed/commands.json")).unwrap();
    for Recorded {
        command,
        status,
        json,
        writes,
    } in all
    {
        if command.starts_with("test") && support::toolchain("python").is_none() {
            continue;
        }
        let ran = hookgen(dir.path(), &Vec::from_iter(command.split(' ')));
        assert_eq!(ran.status, status, "{command}: {ran:?}");
        if let Some(old) = json {
            let mut new: Value = serde_json::from_str(&ran.stdout).unwrap();
            if let Some(Value::Array(findings)) = new.get_mut("findings") {
                findings.retain(|finding| !was_missed(&command, finding));
            }
            assert!(keeps(&old, &new), "{command}: {old:#} became {new:#}");
        }
        for path in writes {
            assert!(dir.path().join(&path).exists(), "{command}: no {path}");
        }
    }
}

#[test]
fn the_library_runs_the_command_line() {
    let dir = scratch();
    let status = hookgen::run([Path::new("hookgen"), Path::new("init"), dir.path()]);
    assert_eq!(status, std::process::ExitCode::SUCCESS);
    assert!(fs::exists(dir.path().join("hookgen.toml")).unwrap());
}
