//! Revisions, accepted breaks and the reports for people.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::{changes, run};
use crate::support::{self, Ran, hookgen, read, scratch, write};

const SCHEMA: &str = r#"{"x-hooks": {"ping": {"input": {"$ref": "../types/in put.json"}}}}"#;
const TYPES: &str = "app/types/in put.json";

fn input(properties: &[&str]) -> String {
    let properties = properties
        .iter()
        .map(|name| (name.to_string(), json!({"type": "string"})));
    format!(
        "{:#}",
        json!({"x-name": "Ping", "type": "object", "properties": Value::from_iter(properties)})
    )
}

fn git(dir: &Path, args: &[&str]) {
    let settings = [
        "user.name=test",
        "user.email=test@example.com",
        "commit.gpgsign=false",
    ];
    let settings = settings.into_iter().flat_map(|setting| ["-c", setting]);
    support::run(
        Command::new("git")
            .args(settings)
            .args(args)
            .current_dir(dir),
    );
}

/// A repository whose project lies in `app`, and whose input has `a` and `b`.
fn repository() -> tempfile::TempDir {
    let dir = scratch();
    write(
        dir.path(),
        [
            ("app/hookgen.toml", ""),
            ("app/schema/hooks.schema.json", SCHEMA),
        ],
    );
    write(dir.path(), [(TYPES, input(&["a", "b"]))]);
    git(dir.path(), &["init", "--initial-branch=schema"]);
    git(dir.path(), &["add", "."]);
    git(dir.path(), &["commit", "-m", "Start"]);
    dir
}

fn parsed(ran: &Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
}

#[test]
fn a_revision_is_read_with_the_files_that_it_refers_to() {
    let dir = repository();
    write(dir.path(), [(TYPES, input(&["a"]))]);
    for (folder, args) in [
        ("app", &["HEAD"][..]),
        // A folder has this name too.
        ("app", &["schema"]),
        ("app/types", &[":/Start"]),
        ("", &["HEAD", "--config", "app/hookgen.toml"]),
        ("", &["HEAD", "--schema", "app/schema/hooks.schema.json"]),
        ("", &["HEAD", "app/schema/hooks.schema.json"]),
    ] {
        let ran = hookgen(
            &dir.path().join(folder),
            &[&["diff", "--format=json"], args].concat(),
        );
        let change = &parsed(&ran)["changes"][0];
        assert_eq!(
            (ran.status, &change["pointer"]),
            (1, &json!("/properties/b")),
            "{args:?}"
        );
        assert!(change["file"].as_str().unwrap().ends_with("in put.json"));
    }
    git(dir.path(), &["commit", "-am", "Drop b"]);
    let ran = hookgen(
        &dir.path().join("app"),
        &["diff", "HEAD", "HEAD~", "--format=json"],
    );
    assert_eq!(parsed(&ran)["bump"], "minor");
}

#[test]
fn a_type_moved_between_files_or_saved_otherwise_is_no_change() {
    let dir = repository();
    let inline = SCHEMA.replace(r#"{"$ref": "../types/in put.json"}"#, &input(&["b", "a"]));
    let saved = format!("\u{feff}{}", inline.replace('\n', "\r\n"));
    write(dir.path(), [("app/schema/hooks.schema.json", saved)]);
    std::fs::remove_dir_all(dir.path().join("app/types")).unwrap();
    let ran = hookgen(&dir.path().join("app"), &["diff", "HEAD"]);
    assert_eq!(
        (ran.status, &*ran.stdout),
        (0, "No change, so no version bump.\n"),
        "{ran:?}"
    );
}

#[test]
fn a_bad_revision_is_bad_input() {
    let dir = repository();
    let app = dir.path().join("app");
    write(&app, [("late.json", SCHEMA)]);
    for (args, words) in [
        (
            &["nowhere"][..],
            "`nowhere` is neither a file nor a git revision",
        ),
        (&["--", "--all"], "a revision cannot start with `-`"),
        (&["HEAD", "missing.json"], "`missing.json` is neither"),
        (
            &["HEAD", "--schema", "late.json"],
            "the revision has no such file",
        ),
    ] {
        let ran = hookgen(&app, &[&["diff"], args].concat());
        assert!(ran.status == 2 && ran.stderr.contains(words), "{ran:?}");
    }
}

#[test]
fn an_acceptance_covers_one_break_and_needs_a_reason() {
    let dir = repository();
    let diff = || hookgen(&dir.path().join("app"), &["diff", "HEAD", "--format=json"]);
    let accept = |id: &str, reason: &str| {
        write(
            dir.path(),
            [(
                "app/hookgen.toml",
                format!("[[accept]]\nchange = '{id}'\n{reason}"),
            )],
        );
    };
    let retype = |ty: &str| {
        write(
            dir.path(),
            [(TYPES, input(&["a", "b"]).replacen("string", ty, 1))],
        )
    };
    retype("boolean");
    let id = parsed(&diff())["changes"][0]["id"]
        .as_str()
        .unwrap()
        .to_owned();
    // Users keep ids in their configs.
    assert_eq!(id, "type-changed:13a6f74103c4");
    for reason in ["", "reason = ' '"] {
        accept(&id, reason);
        let ran = diff();
        assert!(ran.status == 2 && ran.stderr.contains("reason"), "{ran:?}");
    }
    accept(&id, "reason = 'Nobody uses it.'");
    let (ran, report) = (diff(), parsed(&diff()));
    assert_eq!(
        (ran.status, &*ran.stderr, &report["bump"]),
        (0, "", &json!("major"))
    );
    assert_eq!(changes(&report)[0]["accepted"], "Nobody uses it.");

    retype("number");
    let ran = diff();
    assert!(ran.status == 1 && ran.stderr.contains(&id), "{ran:?}");
}

#[test]
fn only_the_configured_languages_are_judged() {
    let dir = repository();
    write(
        dir.path(),
        [
            ("app/hookgen.toml", "[generate.go]\n".to_owned()),
            (TYPES, input(&[])),
        ],
    );
    let ran = hookgen(&dir.path().join("app"), &["diff", "HEAD", "--format=json"]);
    assert_eq!(parsed(&ran)["changes"][0]["source"], json!(["go"]));
}

fn with_input(input: String) -> Value {
    json!({"x-hooks": {"ping": {"input": serde_json::from_str::<Value>(&input).unwrap()}}})
}

#[test]
fn the_markdown_leads_with_the_bump_and_the_breaks() {
    let (old, new) = (with_input(input(&["gone"])), with_input(input(&["toolId"])));
    let page = run(&old, &new, "markdown").stdout;
    let mut rest = page.as_str();
    for part in [
        "**Major version bump: 2 changes, 1 breaking.**",
        "### Breaking changes\n\n- The property `gone` is gone from `Ping`.\n  - Hooks: `ping`\n",
        "  - Safer: Keep it",
        "### Compatible changes",
        "| `Ping.toolId` | `tool_id: Option<String>` | `toolId: string \\| undefined` |",
        "`ToolID: *string`",
    ] {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("{part}\n{page}"))
            .1;
    }
    let report: Value = serde_json::from_str(&run(&old, &new, "json").stdout).unwrap();
    let schema = serde_json::from_str(&read("schema/diff-report.schema.json")).unwrap();
    assert!(jsonschema::is_valid(&schema, &report));
}

#[test]
fn schema_text_stays_text() {
    let new = with_input(input(&["a`|\n# <b>@c {in} {}\u{1b}"]));
    for format in ["text", "markdown"] {
        let page = run(&with_input(input(&[])), &new, format).stdout;
        assert!(
            page.contains(r"`` a`|\n# <b>@c {in} {}\u{1b} `` is new in `Ping`."),
            "{page}"
        );
        assert!(!page.contains("\n# ") && !page.contains('\u{1b}'));
        for row in page.lines().filter(|line| line.starts_with('|')) {
            assert_eq!(row.replace("\\|", "").matches('|').count(), 8, "{row}");
        }
    }
}

#[test]
fn a_large_report_fits_a_comment() {
    let names: Vec<String> = (0..2000).map(|index| format!("property{index}")).collect();
    let old = with_input(input(&Vec::from_iter(names.iter().map(String::as_str))));
    let page = run(&old, &with_input(input(&[])), "markdown").stdout;
    assert!(page.len() < 65_536 && page.contains("2000 breaking") && page.contains(" more, which"));
}

#[test]
fn a_revision_has_its_own_place_for_the_schema() {
    let dir = repository();
    git(dir.path(), &["mv", "app/schema", "app/spec"]);
    write(
        dir.path(),
        [("app/hookgen.toml", "schema = 'spec/hooks.schema.json'")],
    );
    let ran = hookgen(&dir.path().join("app"), &["diff", "HEAD", "--format=json"]);
    assert_eq!(parsed(&ran)["bump"], "none");
}

#[test]
fn a_project_is_followed_across_a_move() {
    let dir = repository();
    git(dir.path(), &["mv", "app", "moved"]);
    write(dir.path(), [("moved/types/in put.json", input(&["a"]))]);
    for args in [
        &["HEAD"][..],
        &["HEAD", "--schema", "schema/hooks.schema.json"],
    ] {
        let ran = hookgen(
            &dir.path().join("moved"),
            &[&["diff", "--format=json"], args].concat(),
        );
        assert_eq!(parsed(&ran)["changes"][0]["kind"], "property-removed");
        assert!(
            ran.stderr.contains("the schema was ../app/schema/"),
            "{ran:?}"
        );
    }
}

#[test]
fn a_submodule_is_read_at_the_commit_that_the_revision_records() {
    let (spec, dir) = (repository(), scratch());
    let source = spec.path().to_str().unwrap();
    git(dir.path(), &["init", "--initial-branch=schema"]);
    git(
        dir.path(),
        &[
            "-c",
            "protocol.file.allow=always",
            "submodule",
            "add",
            source,
            "spec",
        ],
    );
    write(
        dir.path(),
        [
            (
                "hookgen.toml",
                "schema = 'spec/app/schema/hooks.schema.json'",
            ),
            ("own.json", &SCHEMA.replace("../", "spec/app/")),
        ],
    );
    git(dir.path(), &["add", "."]);
    git(dir.path(), &["commit", "-m", "Start"]);
    let submodule = dir.path().join("spec");
    write(&submodule, [(TYPES, input(&["a"]))]);
    git(&submodule, &["commit", "-am", "Drop b"]);
    // Both repositories have the branch `schema`, and only the submodule's has the change.
    for (folder, args, bump) in [
        ("", &[][..], "major"),
        ("", &["--schema", "own.json"], "major"),
        (
            "",
            &["--schema", "spec/app/schema/hooks.schema.json"],
            "major",
        ),
        ("", &["--config", "spec/app/hookgen.toml"], "major"),
        ("spec", &[], "major"),
        ("spec/app", &[], "none"),
    ] {
        let args = [&["diff", "schema", "--format=json"], args].concat();
        let ran = hookgen(&dir.path().join(folder), &args);
        assert_eq!(parsed(&ran)["bump"], bump, "{folder} {args:?}");
    }
    let absent = format!("160000,{},spec", "1".repeat(40));
    git(dir.path(), &["update-index", "--cacheinfo", &absent]);
    git(dir.path(), &["commit", "-m", "Point elsewhere"]);
    let ran = hookgen(dir.path(), &["diff", "HEAD"]);
    assert!(
        ran.status == 2 && ran.stderr.contains("run `git fetch` in it"),
        "{ran:?}"
    );
}
