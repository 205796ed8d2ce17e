//! Scratch projects with copies of the small hand-written SDKs.

use std::fs;
use std::path::Path;
use std::process::Command;

use hookgen::internal::languages::program::Build;
use hookgen::internal::text::lang::Lang;
use serde_json::Value;

use crate::support::{Ran, cache, hookgen, model, root, scratch, target, write};

pub const LANGS: [&str; 6] = ["rust", "node", "python", "go", "dotnet", "java"];

/// A scratch folder with `schema.json` and a copy of each small SDK.
pub struct Project(pub tempfile::TempDir);

/// The text of each file under `dir`, by its path from `base`.
pub fn files(base: &Path, dir: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(base.join(dir)).unwrap() {
        let path = format!("{dir}/{}", entry.unwrap().file_name().to_str().unwrap());
        match fs::read_to_string(base.join(&path)) {
            Ok(text) => found.push((path, text)),
            Err(_) => found.extend(files(base, &path)),
        }
    }
    found.sort();
    found
}

impl Project {
    pub fn new() -> Self {
        let project = Self(scratch());
        write(project.dir(), files(&root().join("tests/sdks"), "."));
        project
    }

    pub fn dir(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) -> &Self {
        write(self.dir(), [(path, text)]);
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.dir().join(path)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old}");
        self.write(path, text.replace(old, new))
    }

    pub fn edit_schema(&self, edit: impl FnOnce(&mut Value)) -> &Self {
        let mut schema = serde_json::from_str(&self.read("schema.json")).unwrap();
        edit(&mut schema);
        self.write("schema.json", format!("{schema:#}"))
    }

    /// Runs `hookgen` with arguments that hold no space.
    pub fn run(&self, args: &str) -> Ran {
        hookgen(self.dir(), &args.split(' ').collect::<Vec<_>>())
    }

    /// The findings of `hookgen check`, each as its rule, hook, parts and field.
    #[track_caller]
    pub fn findings(&self, args: &str) -> Vec<String> {
        brief(&self.run(format!("check --format json {args}").trim_end()))
    }

    /// The findings for the SDK in the folder that is named after its language.
    #[track_caller]
    pub fn sdk(&self, lang: &str) -> Vec<String> {
        self.findings(&format!("--schema schema.json --sdk {lang}={lang}"))
    }
}

#[track_caller]
pub fn json(ran: &Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
}

#[track_caller]
pub fn brief(ran: &Ran) -> Vec<String> {
    let report = json(ran);
    let findings = report["findings"].as_array().unwrap();
    let failed = findings.iter().any(|it| it["severity"] == "error");
    assert_eq!(ran.status, i32::from(failed), "{ran:?}");
    let line = |finding: &Value| {
        let parts = finding["parts"].as_array().into_iter().flatten();
        let words = [&finding["rule"], &finding["hook"], &finding["field"]]
            .into_iter()
            .chain(parts);
        words
            .filter_map(Value::as_str)
            .collect::<Vec<_>>()
            .join(" ")
    };
    findings.iter().map(line).collect()
}

pub const NOTHING: [&str; 0] = [];

/// Builds the one-file program `main` together with the hand-written files in `dir/sdk`.
#[track_caller]
pub fn build_with_sdk(lang: Lang, dir: &Path, main: String) -> Command {
    let unused = model(&serde_json::json!({"x-hooks": {"unused": {"input": {"type": "object"}}}}));
    let mut build = Build::new(lang, &unused, &target(lang), main);
    let folder = if lang == Lang::Java { "package/" } else { "" };
    let sdk = files(dir, "sdk").into_iter();
    build
        .files
        .extend(sdk.map(|(path, text)| (format!("{folder}{path}"), text)));
    for (_, manifest) in build
        .files
        .iter_mut()
        .filter(|(path, _)| path == "Cargo.toml" || path == "HookgenProgram.csproj")
    {
        *manifest = manifest
            .replace(
                r#"serde = "1""#,
                r#"serde = { version = "1", features = ["derive"] }"#,
            )
            .replace("Program.cs", "Program.cs;sdk/*.cs")
            .replace("ByDefault>false", "ByDefault>true");
    }
    let built = build.finish(&cache());
    built
        .unwrap_or_else(|message| panic!("{message}\n{:#?}", files(dir, "sdk")))
        .command()
}
