//! What each language must show by itself: clean lint, packaging and the consumer programs.

pub mod dotnet;
pub mod go;
pub mod java;
pub mod node;
pub mod python;
pub mod rust;

use std::path::Path;
use std::process::Command;

use hookgen::internal::text::lang::Lang;

type Lint = fn(&Path);
type Sabotage = &'static [(&'static str, &'static str)];

fn checks(lang: Lang) -> (Lint, Sabotage) {
    match lang.id() {
        "rust" => (rust::lint, rust::SABOTAGE),
        "node" => (node::lint, node::SABOTAGE),
        "python" => (python::lint, python::SABOTAGE),
        "go" => (go::lint, go::SABOTAGE),
        "dotnet" => (dotnet::lint, dotnet::SABOTAGE),
        "java" => (java::lint, java::SABOTAGE),
        other => panic!("{other} has no checks"),
    }
}

/// Fails unless the package in a folder is clean under the language's linters.
pub fn lint(lang: Lang, package: &Path) {
    checks(lang).0(package);
}

/// Runs a language's `handlers` program, which ends by registering a handler twice.
#[track_caller]
pub fn run_handlers_program(command: &mut Command) {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).to_lowercase();
    assert!(output.status.success(), "{stderr}");
    assert!(
        stderr.contains("replaces the first") && stderr.contains("include"),
        "{stderr}"
    );
}

/// Replacements that make the canonical package fire before the write and drop a field.
pub fn sabotage(lang: Lang) -> Sabotage {
    checks(lang).1
}
