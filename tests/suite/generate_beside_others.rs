//! `gen` and `test` beside other projects, other runs and users' own files.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use crate::generate::{assert_refused, generate, started, texts};
use crate::support::{self, hookgen, scratch, write};

const MANIFEST: &str = "generated/.hookgen-manifest";

/// Takes the headings out of the manifest, which leaves it as version 1 wrote it.
fn downgrade(dir: &Path) {
    let text = fs::read_to_string(dir.join(MANIFEST)).unwrap();
    let lines = text
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("# For "));
    write(dir, [(MANIFEST, String::from_iter(lines))]);
}

#[test]
fn check_accepts_the_same_files_from_a_run_without_the_config() {
    let dir = started();
    write(
        dir.path(),
        [(
            "hookgen.toml",
            "schema = 'schema/hooks.schema.json'\nout = 'generated'",
        )],
    );
    generate(
        dir.path(),
        &["--schema", "schema/hooks.schema.json", "--out", "generated"],
    );
    assert_eq!(hookgen(dir.path(), &["check"]).status, 0);

    let listed = fs::read_to_string(dir.path().join(MANIFEST)).unwrap();
    write(
        dir.path(),
        [(MANIFEST, listed.replace("go go/go.mod\n", ""))],
    );
    assert_eq!(hookgen(dir.path(), &["check"]).status, 1);
}

#[test]
fn another_run_in_the_folder_removes_nothing_of_the_project() {
    for is_old in [false, true] {
        for args in [
            &["--schema", "schema/hooks.schema.json"][..],
            &["--config", "other.toml"],
            &["--out", "generated"],
        ] {
            let dir = started();
            let own = "[generate.go]\nout = 'sdk/go'\nsources-only = true";
            let other = "[generate.go]\nout = 'other/go'";
            write(dir.path(), [("hookgen.toml", own), ("other.toml", other)]);
            generate(dir.path(), &[]);
            let before = texts(&dir.path().join("sdk"));
            if is_old {
                downgrade(dir.path());
            }
            generate(dir.path(), args);
            assert!(texts(&dir.path().join("sdk")) == before, "{args:?}");

            // The project still knows its files, and the other keeps its own.
            generate(dir.path(), &[]);
            write(dir.path(), [("hookgen.toml", "[generate.node]")]);
            generate(dir.path(), &[]);
            assert!(!dir.path().join("sdk").exists(), "{args:?}");
            assert_eq!(
                dir.path().join("other/go/go.mod").exists(),
                args[0] == "--config"
            );
        }
    }
}

#[test]
fn overwriting_another_project_draws_a_warning() {
    let dir = started();
    generate(dir.path(), &[]);
    let ran = hookgen(dir.path(), &["gen", "--schema", "schema/hooks.schema.json"]);
    assert!(
        ran.stderr.contains("were generated for `../hookgen.toml`"),
        "{ran:?}"
    );
    assert!(
        dir.path()
            .join("generated/python/src/agent_hooks/__init__.py")
            .exists()
    );
}

#[test]
fn a_copied_project_leaves_the_files_of_the_original() {
    for out in ["../sdk/v2", "../sdk"] {
        let dir = scratch();
        let (original, copy) = (dir.path().join("v1"), dir.path().join("v2"));
        hookgen(dir.path(), &["init", "v1"]);
        write(
            &original,
            [("hookgen.toml", "[generate.go]\nout = '../sdk/v1'")],
        );
        generate(&original, &[]);
        let before = texts(&dir.path().join("sdk/v1"));
        write(&copy, texts(&original));
        write(
            &copy,
            [("hookgen.toml", format!("[generate.go]\nout = '{out}'"))],
        );
        let ran = hookgen(&copy, &["gen"]);
        assert!(
            ran.status == 0 && ran.stderr.contains("../sdk/v1/go.mod"),
            "{ran:?}"
        );
        assert!(texts(&dir.path().join("sdk/v1")) == before);
    }
}

#[test]
fn an_old_manifest_or_a_renamed_config_still_finds_the_leftovers() {
    for config in ["hookgen.toml", "renamed.toml"] {
        let dir = started();
        generate(dir.path(), &[]);
        if config == "hookgen.toml" {
            downgrade(dir.path());
        }
        fs::remove_file(dir.path().join("hookgen.toml")).unwrap();
        write(dir.path(), [(config, "name = 'new'\n[generate.python]")]);
        let ran = hookgen(dir.path(), &["gen", "--config", config]);
        for gone in [
            "generated/go/go.mod",
            "generated/python/src/agent_hooks/__init__.py",
        ] {
            assert!(ran.stderr.contains(&format!("removed {gone}\n")), "{ran:?}");
            assert!(!dir.path().join(gone).exists());
        }
    }
}

#[test]
fn taking_a_package_over_keeps_its_edited_manifest() {
    let dir = started();
    let config = "[generate.go]\nout = 'sdk'\n";
    write(dir.path(), [("hookgen.toml", config)]);
    generate(dir.path(), &[]);
    let edited = texts(dir.path())["sdk/go.mod"].clone() + "require example.com/mine v1.2.3\n";
    let config = format!("{config}sources-only = true");
    write(
        dir.path(),
        [("sdk/go.mod", &edited), ("hookgen.toml", &config)],
    );
    let ran = hookgen(dir.path(), &["gen"]);
    assert!(
        ran.stderr.contains("kept sdk/go.mod") && ran.stderr.contains("removed sdk/README.md"),
        "{ran:?}"
    );
    generate(dir.path(), &[]);
    assert_eq!(texts(dir.path())["sdk/go.mod"], edited);
}

#[test]
fn runs_at_the_same_time_give_what_one_run_gives() {
    let alone = started();
    generate(alone.path(), &[]);
    for _ in 0..3 {
        let dir = started();
        let dir = dir.path();
        std::thread::scope(|scope| {
            for lang in ["rust", "node", "python", "go", "go", "dotnet", "java"] {
                scope.spawn(move || generate(dir, &["--lang", lang]));
            }
        });
        assert!(texts(dir) == texts(alone.path()));
    }
}

#[cfg(unix)]
#[test]
fn two_packages_cannot_meet_through_a_link() {
    let dir = started();
    fs::create_dir(dir.path().join("real")).unwrap();
    std::os::unix::fs::symlink("real", dir.path().join("link")).unwrap();
    let config = "[generate.go]\nout = 'real/a/b'\n[generate.python]\nout = 'link/a/b'";
    write(dir.path(), [("hookgen.toml", config)]);
    assert_refused(dir.path(), &["gen"], &["two packages would both write"]);
}

#[cfg(unix)]
#[test]
fn trimming_the_build_cache_removes_only_builds() {
    if support::toolchain("python").is_none() {
        return;
    }
    let dir = started();
    let (own, build) = ("python/mylib/package", "python/b0123456789abcdef/package");
    for folder in [own, build] {
        let folder = dir.path().join(folder);
        fs::create_dir_all(&folder).unwrap();
        File::open(folder)
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap();
    }
    write(dir.path(), [("python/lock", "mine")]);
    let mut test = Command::new(env!("CARGO_BIN_EXE_hookgen"));
    test.args(["test", "--lang", "python"]).current_dir(&dir);
    support::run(test.env("HOOKGEN_CACHE_DIR", "."));
    assert!(dir.path().join(own).exists() && !dir.path().join(build).exists());
    assert_eq!(
        fs::read_to_string(dir.path().join("python/lock")).unwrap(),
        "mine"
    );
}

#[test]
fn sources_only_warns_of_a_name_that_the_package_declares() {
    let payload = r#"{"type": "object", "x-name": "ToolResult", "properties": {}}"#;
    let schema = format!(r#"{{"x-hooks": {{"stop": {{"input": {payload}}}}}}}"#);
    let (go, dotnet, java) = (("go", "acme"), ("dotnet", "Acme"), ("java", "com.acme"));
    #[rustfmt::skip]
    let samples = [
        (go, "sdk/own/a.go", "package acme\ntype ToolResult struct{}", true),
        (go, "sdk/own/a.go", "package acme\nfunc ToolResult() {}", true),
        (go, "sdk/own/a.go", "package acme\n// type ToolResult\nfunc (a A) ToolResult() {}", false),
        (go, "sdk/own/inner/a.go", "package acme\ntype ToolResult struct{}", false),
        (dotnet, "sdk/A.cs", "namespace Acme;\nclass ToolResult {}", true),
        (dotnet, "sdk/A.cs", "namespace Acme;\npartial class ToolResult {}", true),
        (dotnet, "sdk/A.cs", "namespace Acme;\npartial class HookDispatcher {}", false),
        (dotnet, "sdk/A.cs", "namespace Acme;\nclass ToolResult<T> {}", false),
        (dotnet, "sdk/A.cs", "namespace Other;\nclass ToolResult {}", false),
        (java, "sdk/own/A.java", "package com.acme;\nclass ToolResult {}", true),
        (java, "sdk/own/A.java", "package com.acme;\nclass A { class ToolResult {} }", false),
        (("node", "acme"), "sdk/own/a.ts", "\nexport interface ToolResult {}", true),
        (("node", "acme"), "sdk/own/a.ts", "export {};\ninterface ToolResult {}", false),
        (("python", "acme"), "sdk/own/a.py", "\nclass ToolResult: ...", true),
        (("rust", "acme"), "sdk/own/a.rs", "\npub struct ToolResult;", true),
    ];
    for ((lang, namespace), path, source, is_clash) in samples {
        let dir = scratch();
        let config = format!(
            "schema = 'hooks.json'\n[generate.{lang}]\nout = 'sdk/own'\nnamespace = '{namespace}'\nsources-only = true"
        );
        let files = [
            ("hookgen.toml", &*config),
            ("hooks.json", &schema),
            ("sdk/Acme.csproj", ""),
            (path, source),
        ];
        write(dir.path(), files);
        let ran = hookgen(dir.path(), &["gen"]);
        assert_eq!(ran.status, 0, "{ran:?}");
        let expected = format!("warning: {path}:2: `ToolResult` is declared here");
        match is_clash {
            true => assert!(ran.stderr.starts_with(&expected), "{source}: {ran:?}"),
            false => assert_eq!(ran.stderr, "", "{source}"),
        }
    }
}
