//! `init`, `gen` and `hookgen.toml`, through the binary.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use hookgen::internal::commands::editor_schemas;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{self, hookgen, read, root, scratch, write};

/// Each file under `dir`, with its text and when it was written.
pub fn snapshot(dir: &Path) -> BTreeMap<String, (String, SystemTime)> {
    let files = ignore::WalkBuilder::new(dir)
        .standard_filters(false)
        .build()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file());
    let entry = |file: ignore::DirEntry| {
        let name = file
            .path()
            .strip_prefix(dir)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/");
        (
            name,
            (
                fs::read_to_string(file.path()).unwrap(),
                file.metadata().unwrap().modified().unwrap(),
            ),
        )
    };
    files.map(entry).collect()
}

pub fn texts(dir: &Path) -> BTreeMap<String, String> {
    snapshot(dir)
        .into_iter()
        .map(|(name, (text, _))| (name, text))
        .collect()
}

#[track_caller]
pub fn generate(dir: &Path, args: &[&str]) {
    let ran = hookgen(dir, &[&["gen"], args].concat());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
}

#[track_caller]
pub fn assert_refused(dir: &Path, args: &[&str], expected: &[&str]) {
    let before = snapshot(dir);
    let ran = hookgen(dir, args);
    assert!(
        ran.status == 2 && expected.iter().all(|text| ran.stderr.contains(text)),
        "{ran:#?}"
    );
    assert!(snapshot(dir) == before, "a failed run changed a file");
}

pub fn started() -> TempDir {
    let dir = scratch();
    assert_eq!(hookgen(dir.path(), &["init"]).status, 0);
    dir
}

pub fn edit_schema(dir: &Path, edit: impl FnOnce(&mut Value)) {
    let path = dir.join("schema/hooks.schema.json");
    let mut schema = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    edit(&mut schema);
    fs::write(path, schema.to_string()).unwrap();
}

fn copy_of_the_project() -> TempDir {
    let dir = scratch();
    write(
        dir.path(),
        ["hookgen.toml", "schema/hooks.schema.json"].map(|path| (path, read(path))),
    );
    dir
}

#[test]
fn the_committed_files_are_what_gen_writes() {
    let dir = copy_of_the_project();
    generate(dir.path(), &[]);
    for (name, text) in texts(&dir.path().join("generated")) {
        assert!(
            read(&format!("generated/{name}")) == text,
            "generated/{name} is stale; run `cargo xtask gen`"
        );
    }
    for (name, text) in editor_schemas::all() {
        assert!(
            read(&format!("schema/{name}")) == text,
            "schema/{name} is stale; run `cargo xtask gen`"
        );
    }
}

#[test]
fn our_schemas_are_valid_json_schema() {
    for path in [
        "schema/hooks.schema.json",
        "schema/claude-code.schema.json",
        "templates/init/hooks.schema.json",
    ] {
        jsonschema::validator_for(&serde_json::from_str(&read(path)).unwrap()).unwrap();
    }
}

#[test]
fn files_as_editors_save_them_give_the_same_output() {
    let (clean, saved) = (copy_of_the_project(), copy_of_the_project());
    edit_schema(saved.path(), |_| ());
    let windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let reordered = fs::read_to_string(saved.path().join("schema/hooks.schema.json"))
        .unwrap()
        .replace("},", "},\n");
    write(
        saved.path(),
        [
            ("hookgen.toml", windows(read("hookgen.toml"))),
            ("schema/hooks.schema.json", windows(reordered)),
        ],
    );
    generate(clean.path(), &[]);
    generate(&saved.path().join("schema"), &[]);
    assert!(texts(&clean.path().join("generated")) == texts(&saved.path().join("generated")));
}

#[test]
fn a_second_run_touches_nothing_and_init_never_overwrites() {
    let dir = started();
    generate(dir.path(), &[]);
    let path = dir.path().join("generated/HOOKS.md");
    fs::write(
        &path,
        fs::read_to_string(&path).unwrap().replace('\n', "\r\n"),
    )
    .unwrap();
    let before = snapshot(dir.path());
    generate(dir.path(), &[]);
    generate(dir.path(), &["--lang", "go"]);
    assert!(snapshot(dir.path()) == before);
    assert_refused(dir.path(), &["init"], &["exists already"]);
}

#[test]
fn leftovers_go_and_users_files_stay() {
    let (dir, fresh) = (started(), started());
    generate(fresh.path(), &[]);
    edit_schema(dir.path(), |schema| {
        schema["x-hooks"]["extra"] = json!({"input": true})
    });
    generate(dir.path(), &[]);
    let marked = fs::read_to_string(dir.path().join("generated/go/doc.go")).unwrap();
    let own = [
        ("generated/go/mine.go", "package mine"),
        ("generated/go/copied.go", &marked),
    ];
    write(dir.path(), own);
    write(
        dir.path(),
        [
            ("generated/go/go.mod", "cut sho"),
            ("generated/go/.hookgen-staging-killed/0.new", "half"),
        ],
    );
    edit_schema(dir.path(), |schema| {
        drop(schema["x-hooks"].as_object_mut().unwrap().remove("extra"))
    });
    generate(dir.path(), &[]);
    own.iter()
        .for_each(|(path, _)| fs::remove_file(dir.path().join(path)).unwrap());
    assert!(texts(&dir.path().join("generated")) == texts(&fresh.path().join("generated")));

    write(
        dir.path(),
        [(
            "hookgen.toml",
            "[generate.go]\nout = 'sdk/hooks'\nsources-only = true",
        )],
    );
    generate(dir.path(), &[]);
    assert_eq!(
        fs::read_dir(dir.path().join("generated")).unwrap().count(),
        2
    );
    assert!(
        texts(&dir.path().join("sdk/hooks"))
            .keys()
            .all(|name| name.ends_with(".go"))
    );
}

#[test]
fn a_folder_is_the_same_however_it_is_spelled() {
    let dir = started();
    let absolute = dir.path().join("sdk");
    let roundabout = Path::new("..")
        .join(dir.path().file_name().unwrap())
        .join("sdk");
    let mut first = None;
    for out in [
        Path::new("sdk"),
        &absolute,
        &absolute,
        &roundabout,
        &roundabout,
    ] {
        write(
            dir.path(),
            [(
                "hookgen.toml",
                format!("[generate.go]\nout = '{}'", out.display()),
            )],
        );
        generate(dir.path(), &[]);
        let files = snapshot(&absolute);
        assert!(
            files.contains_key("go.mod") && files == *first.get_or_insert(files.clone()),
            "{out:?}"
        );
    }
}

#[test]
fn a_python_package_never_has_the_name_of_a_standard_module() {
    let dir = started();
    write(
        dir.path(),
        [("hookgen.toml", "name = 'json'\n[generate.python]")],
    );
    generate(dir.path(), &[]);
    assert!(dir.path().join("generated/python/src/json_hooks").is_dir());
    write(
        dir.path(),
        [(
            "hookgen.toml",
            "[generate.python]\nnamespace = 'asyncio.hooks'",
        )],
    );
    assert_refused(
        dir.path(),
        &["gen"],
        &["hookgen.toml:2:", "standard library"],
    );
}

#[test]
fn a_failed_run_changes_nothing() {
    let dir = started();
    write(
        dir.path(),
        [
            ("generated/node/package.json", "{}"),
            ("blocked/python", "a file where a folder must go"),
        ],
    );
    assert_refused(dir.path(), &["gen"], &["did not write", "package.json"]);
    assert_refused(
        dir.path(),
        &["gen", "--out", "blocked"],
        &["blocked/python"],
    );
    assert_refused(
        dir.path(),
        &["gen", "--schema", "nowhere.json"],
        &["cannot read nowhere.json"],
    );
    assert_refused(
        dir.path(),
        &["gen", "--lang", "pyhton"],
        &["did you mean `python`?"],
    );
    write(
        dir.path(),
        [(
            "hookgen.toml",
            "[generate.go]\nout = 'same'\n[generate.java]\nout = 'same'",
        )],
    );
    assert_refused(dir.path(), &["gen"], &["two packages would both write"]);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_changes_nothing() {
    let dir = started();
    generate(dir.path(), &[]);
    write(
        dir.path(),
        [("schema/hooks.schema.json", read("schema/hooks.schema.json"))],
    );
    let before = snapshot(dir.path());
    // A limit on the size of files stands in for a full disk.
    let script = "trap '' XFSZ; ulimit -f 40; exec \"$0\" gen";
    let output = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_hookgen")])
        .current_dir(&dir)
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(2)
            && String::from_utf8_lossy(&output.stderr).contains("cannot write"),
        "{output:?}"
    );
    assert!(snapshot(dir.path()) == before);
}

#[test]
fn settings_reach_the_packages() {
    let dir = started();
    let config = "version = '2.0.0'\n[generate.node]\npackage = '@acme/hooks'\ntype-name = '{Hook}Hook{Direction}'\n[generate.java]\nnamespace = 'com.acme.sdk'\nversion = '3.1.4'";
    write(dir.path(), [("hookgen.toml", config)]);
    generate(dir.path(), &[]);
    let files = texts(&dir.path().join("generated"));
    let manifest: Value = serde_json::from_str(&files["node/package.json"]).unwrap();
    assert_eq!(
        (&manifest["name"], &manifest["version"]),
        (&json!("@acme/hooks"), &json!("2.0.0"))
    );
    assert!(files["node/src/types.ts"].contains("export interface PreToolUseHookInput "));
    assert!(files["java/pom.xml"].contains("<version>3.1.4</version>"));
    assert!(files.contains_key("java/src/main/java/com/acme/sdk/PreToolUseInput.java"));
    assert!(!files.keys().any(|name| name.starts_with("go/")));
}

#[test]
fn all_mistakes_in_a_config_are_told_in_one_run() {
    let dir = started();
    let config = "shema = 'x'\nversion = '1'\n[generate.golang]\n[generate.java]\nnamespace = '../../up'\nsources-only = 'yes'\ntype-name = '../{Hook}{Direction}'\n";
    write(dir.path(), [("hookgen.toml", config)]);
    assert_refused(
        dir.path(),
        &["gen"],
        &["hookgen.toml:1:", ":2:", ":3:", ":5:", ":6:", ":7:"],
    );
}

#[test]
fn adding_a_hook_or_a_property_only_adds_lines_about_it() {
    let dir = copy_of_the_project();
    generate(dir.path(), &[]);
    let before = texts(&dir.path().join("generated"));
    edit_schema(dir.path(), |schema| {
        schema["x-hooks"]["modelChanged"] = json!({"input": {"type": "object", "properties": {"to": {"type": "string"}}}, "output": true});
        schema["$defs"]["PreToolUseOutput"]["properties"]["note"] = json!({"type": "string"});
    });
    generate(dir.path(), &[]);
    let after = texts(&dir.path().join("generated"));
    let squeezed = |line: &str| line.split_whitespace().collect::<String>();
    for (name, old) in &before {
        let mut new = after[name].lines().map(squeezed);
        let lost = old
            .lines()
            .find(|line| !new.any(|kept| kept == squeezed(line)));
        assert_eq!(lost, None, "{name}");
    }
}

#[test]
fn the_crate_ships_all_that_it_compiles_in() {
    let listed = support::run(
        Command::new(env!("CARGO"))
            .args(["package", "--list", "--allow-dirty", "--offline"])
            .current_dir(root()),
    );
    for folder in ["codegen", "templates"] {
        for name in snapshot(&root().join(folder)).keys() {
            assert!(
                listed
                    .lines()
                    .any(|line| line == format!("{folder}/{name}")),
                "{folder}/{name} is not packaged"
            );
        }
    }
}

#[test]
fn what_a_registry_asks_for_reaches_the_manifests() {
    let dir = started();
    let config = r#"
        license = "Apache 2.0"
        version = "1.2.3-nightly.7"
        homepage = "https://acme.example/?a=1&b=2"
        repository = "https://git.example/acme/sdk"
        authors = ['Acme "R&D" <sdk@acme.example>', "Acme Ops"]"#;
    write(dir.path(), [("hookgen.toml", config)]);
    assert_eq!(hookgen(dir.path(), &["gen"]).stderr, "");
    let files = texts(&dir.path().join("generated"));
    let toml = |name: &str| toml::from_str::<Value>(&files[name]).unwrap();
    let python = &toml("python/pyproject.toml")["project"];
    assert_eq!(
        json!([
            python["version"],
            python["license"],
            python["authors"],
            python["urls"]["Repository"]
        ]),
        json!(["1.2.3.dev7", "Apache-2.0", [{"name": "Acme \"R&D\"", "email": "sdk@acme.example"}, {"name": "Acme Ops"}], "https://git.example/acme/sdk"])
    );
    let node: Value = serde_json::from_str(&files["node/package.json"]).unwrap();
    assert_eq!(
        node["contributors"],
        toml("rust/Cargo.toml")["package"]["authors"]
    );
    assert_eq!(
        node["repository"]["url"],
        "git+https://git.example/acme/sdk"
    );
    for (name, line) in [
        (
            "java/pom.xml",
            "<url>https://acme.example/?a=1&amp;b=2</url>",
        ),
        (
            "java/pom.xml",
            "<connection>scm:git:https://git.example/acme/sdk</connection>",
        ),
        ("java/pom.xml", "<email>sdk@acme.example</email>"),
        (
            "dotnet/Hooks.csproj",
            "<RepositoryUrl>https://git.example/acme/sdk</RepositoryUrl>",
        ),
    ] {
        assert!(files[name].contains(line), "{}", files[name]);
    }
    write(
        dir.path(),
        [(
            "hookgen.toml",
            "homepage = 'acme.example'\nauthors = ['A <b']",
        )],
    );
    assert_refused(
        dir.path(),
        &["gen"],
        &["hookgen.toml:1:", "hookgen.toml:2:"],
    );
}

#[test]
fn a_package_that_cannot_be_published_as_set_draws_a_warning() {
    let dir = started();
    let config = "license = 'Our terms'\nversion = '2.0.0'\n[generate.python]\n[generate.go]";
    write(dir.path(), [("hookgen.toml", config)]);
    let ran = hookgen(dir.path(), &["gen"]);
    let told = [
        "the python manifest has no licence",
        "\"example.com/hooks/v2\"",
    ];
    assert!(
        ran.status == 0 && told.iter().all(|it| ran.stderr.contains(it)),
        "{ran:?}"
    );
    assert!(!texts(dir.path())["generated/python/pyproject.toml"].contains("license"));
}
