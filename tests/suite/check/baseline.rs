//! `hookgen-baseline.json`.

use serde_json::{Value, json};

use super::{NOTHING, Project, json};

const FILE: &str = "hookgen-baseline.json";
const CONFIG: &str = "schema = 'schema.json'\n[[sdk]]\nlang = 'go'\npath = 'go'\n[[sdk]]\nlang = 'node'\npath = 'node'\n";
const GUARD: &str = "h.AfterCallFailure != nil || //";

/// Go lacks a field and a test in one guard, and the baseline says so.
fn adopted() -> Project {
    let project = Project::new();
    project.write("hookgen.toml", CONFIG);
    project.replace("go/types.go", "CallID ", "Other ");
    project.replace("go/client.go", GUARD, "//");
    assert_eq!(project.findings("--update-baseline"), NOTHING);
    project
}

#[test]
fn known_gaps_do_not_count_wherever_they_move() {
    let project = adopted();
    let expected = json!({"findings": [
        {"sdk": "go", "hook": "afterCall", "rule": "missing-field", "field": "callId", "path": "input.callId"},
        {"sdk": "go", "hook": "afterCallFailure", "rule": "incomplete-hook", "parts": ["activation"]},
    ]});
    assert_eq!(
        serde_json::from_str::<Value>(&project.read(FILE)).unwrap(),
        expected
    );
    project.write(
        "go/hooks.go",
        format!("\n\n{}", project.read("go/types.go")),
    );
    project.write("go/types.go", "package other");
    let ran = project.run("check --deny-warnings --format json");
    assert_eq!(
        (
            ran.status,
            json(&ran)["baselined"].as_array().unwrap().len()
        ),
        (0, 2)
    );
    assert!(
        project
            .run("check")
            .stdout
            .contains("lacks activation (baseline)")
    );
    assert_eq!(project.sdk("go").len(), 2);
}

#[test]
fn a_gap_that_grows_counts_again() {
    let project = adopted();
    project.replace("go/client.go", "h.AfterCallFailure != nil ||", "");
    assert_eq!(
        project.findings(""),
        ["incomplete-hook afterCallFailure activation"]
    );
}

#[test]
fn a_mended_gap_is_reported_at_its_entry_until_the_update() {
    let project = adopted();
    project.replace("go/types.go", "Other ", "CallID ");
    let found = &json(&project.run("check --format json"))["findings"][0];
    assert_eq!(
        [&found["rule"], &found["file"], &found["line"]],
        [&json!("unused-waiver"), &json!(FILE), &json!(3)]
    );
    assert_eq!(project.findings("--update-baseline"), NOTHING);
    assert!(!project.read(FILE).contains("callId"));
}

#[test]
fn a_run_on_a_part_keeps_the_other_entries() {
    let project = adopted();
    let before = project.read(FILE);
    assert_eq!(project.findings("--sdk node=node"), NOTHING);
    assert_eq!(
        project.findings("--sdk node=node --update-baseline"),
        NOTHING
    );
    assert_eq!(project.read(FILE), before);
}

#[test]
fn an_entry_covers_only_its_own_sdk_of_a_language() {
    let project = adopted();
    let whole = Project::new();
    for file in ["types.go", "client.go"] {
        project.write(&format!("go2/{file}"), whole.read(&format!("go/{file}")));
    }
    project.write(
        "hookgen.toml",
        format!("{CONFIG}[[sdk]]\nlang = 'go'\npath = 'go2'"),
    );
    assert_eq!(project.findings("--update-baseline"), NOTHING);
    project.replace("go/types.go", "Other ", "CallID ");
    project.replace("go2/types.go", "CallID ", "Other ");
    assert_eq!(
        project.findings(""),
        ["missing-field afterCall callId", "unused-waiver"]
    );
}

#[test]
fn it_is_read_as_editors_save_it() {
    let project = adopted();
    let saved: Value = serde_json::from_str(&project.read(FILE)).unwrap();
    project.write(
        "known/gaps.json",
        format!("\u{feff}{saved:#}").replace('\n', "\r\n"),
    );
    project.write(FILE, "not this one");
    project.write(
        "hookgen.toml",
        format!("baseline = 'known/gaps.json'\n{CONFIG}"),
    );
    assert_eq!(project.findings(""), NOTHING);
    assert_eq!(project.findings("--update-baseline"), NOTHING);
    assert_eq!(project.read("known/gaps.json").matches("\r\n").count(), 6);
}

#[test]
fn a_broken_baseline_is_refused_and_kept() {
    for (old, new, cause) in [
        ("missing-field", "missing-fields", "missing-fields"),
        ("\"go\"", "\"golang\"", "golang"),
        ("\"field\"", "\"feild\"", "feild"),
        ("    {", "<<<<<<< ours\n{", "merge conflict"),
    ] {
        let project = adopted();
        let text = project.read(FILE).replacen(old, new, 1);
        let ran = project.write(FILE, &text).run("check --update-baseline");
        assert!(
            ran.status == 2
                && ran.stderr.contains("hookgen-baseline.json:3:")
                && ran.stderr.contains(cause),
            "{ran:?}"
        );
        assert_eq!(project.read(FILE), text);
    }
    let ran = adopted().run("check --schema schema.json --sdk go=go --update-baseline");
    assert!(
        ran.status == 2 && ran.stderr.contains("needs a hookgen.toml"),
        "{ran:?}"
    );
}
