//! What all tests share: folders, processes and built programs.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use hookgen::internal::commands::test::case::Case;
use hookgen::internal::commands::test::run_cases;
use hookgen::internal::config::Config;
use hookgen::internal::languages::LangExt;
use hookgen::internal::languages::program;
use hookgen::internal::languages::program::{Build, Program};
use hookgen::internal::languages::{Files, Target};
use hookgen::internal::schema::load;
use hookgen::internal::schema::model::Model;
use hookgen::internal::text::lang::Lang;
use hookgen::internal::text::process;

/// The checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The build cache of the tests.
pub fn cache() -> PathBuf {
    root().join("target/hookgen-cache")
}

/// A new empty folder outside the checkout, removed when dropped.
pub fn scratch() -> tempfile::TempDir {
    tempfile::Builder::new()
        .prefix("hookgen-test-")
        .tempdir()
        .unwrap()
}

/// The folder `target/tools/<name>`, which `install` fills on first use. Put versions in `name`.
pub fn tools(name: &str, install: impl FnOnce(&Path)) -> PathBuf {
    let home = root().join("target/tools");
    fs::create_dir_all(&home).unwrap();
    let lock = File::create(home.join(format!("{name}.lock"))).unwrap();
    lock.lock().unwrap();
    let dir = home.join(name);
    if !dir.join(".installed").exists() {
        let _ = fs::remove_dir_all(&dir);
        fs::create_dir(&dir).unwrap();
        install(&dir);
        fs::write(dir.join(".installed"), "").unwrap();
    }
    dir
}

/// The language, if its toolchain is on `PATH`. A skip is announced, and fails under `CI=true`.
/// `cargo xtask quick` skips every language, and says so itself.
pub fn toolchain(id: &str) -> Option<Lang> {
    if std::env::var_os("HOOKGEN_QUICK").is_some() {
        return None;
    }
    let lang: Lang = id.parse().unwrap();
    let missing = program::missing_tools(lang).join(", ");
    if !missing.is_empty() {
        skip(id, &missing);
    }
    missing.is_empty().then_some(lang)
}

/// Announces that `what` is not tested for lack of some tools. Under `CI=true` that is a failure.
pub fn skip(what: &str, missing: &str) {
    assert!(
        std::env::var("CI").as_deref() != Ok("true"),
        "{what} cannot be skipped in CI; not on PATH: {missing}"
    );
    announce(&format!("SKIPPED {what}; not on PATH: {missing}"));
}

/// Writes past the test runner's capture.
#[allow(clippy::explicit_write)]
fn announce(line: &str) {
    writeln!(std::io::stderr(), "\n*** {line}").unwrap();
}

/// Runs a command that must succeed, and gives its stdout.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    process::run(command).unwrap_or_else(|output| panic!("{command:?}\n{output}"))
}

/// What the `hookgen` binary did.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs the `hookgen` binary in `dir`.
pub fn hookgen(dir: &Path, args: &[&str]) -> Ran {
    let output = Command::new(env!("CARGO_BIN_EXE_hookgen"))
        .args(args)
        .current_dir(dir)
        .env("HOOKGEN_CACHE_DIR", cache())
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap_or(-1),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// Writes files under `dir`, with the folders that they need.
pub fn write<P: AsRef<Path>, T: AsRef<[u8]>>(dir: &Path, files: impl IntoIterator<Item = (P, T)>) {
    for (path, text) in files {
        let path = dir.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

/// The text of a file of the checkout.
pub fn read(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
}

/// The model of the canonical schema.
pub fn canonical() -> Model {
    load::file(&root().join("schema/hooks.schema.json")).unwrap_or_else(|error| panic!("{error}"))
}

/// The model of a schema written in a test.
#[track_caller]
pub fn model(schema: &serde_json::Value) -> Model {
    load::text("test.json", &format!("{schema:#}")).unwrap_or_else(|error| panic!("{error}"))
}

/// The settings of the committed package.
pub fn target(lang: Lang) -> Target {
    let config = Config::read(&root().join("hookgen.toml")).unwrap();
    config.select(&[lang]).unwrap()[0].target.clone()
}

/// The files of the committed package.
pub fn package(lang: Lang) -> Files {
    lang.emitter().emit(&canonical(), &target(lang))
}

/// Builds the one-file program `main` against the package of `model`, named as the committed one.
pub fn build(lang: Lang, model: &Model, main: String) -> Result<Program, String> {
    Build::new(lang, model, &target(lang), main).finish(&cache())
}

/// Builds the program in a file of the checkout against the committed package.
#[track_caller]
pub fn consumer(lang: Lang, path: &str) -> Program {
    build(lang, &canonical(), read(path)).unwrap_or_else(|message| panic!("{path}: {message}"))
}

/// Builds the program that runs cases through the package of `model`.
#[track_caller]
pub fn test_program(lang: Lang, model: &Model) -> Program {
    build(
        lang,
        model,
        lang.toolchain().test_program(model, &target(lang)),
    )
    .unwrap_or_else(|message| panic!("{message}"))
}

/// Runs cases, and fails with all that do not pass.
#[track_caller]
pub fn assert_passes(program: &Program, model: &Model, cases: &[Case]) {
    let faults = cases.iter().zip(run_cases(program, model, cases));
    let faults: Vec<String> = faults
        .filter_map(|(case, fault)| {
            Some(format!(
                "{}\n    {}\n    {:.400}",
                case.name,
                fault?,
                case.params.to_string()
            ))
        })
        .collect();
    assert!(
        faults.is_empty(),
        "{} of {} cases failed:\n{}",
        faults.len(),
        cases.len(),
        faults[..faults.len().min(25)].join("\n")
    );
}

/// Makes a module of one test for each language from a function that takes the language.
#[macro_export]
macro_rules! in_every_language {
    ($check:ident) => {
        mod $check {
            $crate::in_every_language!($check: rust, node, python, go, dotnet, java);
        }
    };
    ($check:ident: $($id:ident),*) => {
        $(#[test]
        fn $id() {
            if let Some(lang) = $crate::support::toolchain(stringify!($id)) {
                super::$check(lang);
            }
        })*
    };
}

/// Compares `text` with a file of the checkout. Under `UPDATE_SNAPSHOTS=1` it writes the file.
#[track_caller]
pub fn assert_snapshot(path: &str, text: &str) {
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        write(root(), [(path, text)]);
    }
    let kept = read(path);
    let diff = similar::TextDiff::from_lines(kept.as_str(), text);
    assert!(
        kept == text,
        "{path} differs; if that is right, run with UPDATE_SNAPSHOTS=1\n{}",
        diff.unified_diff()
    );
}
