//! Generated packages: stale files, and the packages read as if written by hand.

use super::{LANGS, NOTHING, Project, brief, files, json};
use crate::support::{hookgen, root};

fn generated() -> Project {
    let project = Project::new();
    project.write("hookgen.toml", "schema = 'schema.json'\n");
    assert_eq!(project.run("gen").status, 0);
    project
}

/// The hooks that the findings of one language name.
fn affected(project: &Project, lang: &str) -> Vec<String> {
    let report = json(&project.run("check --format json"));
    let findings = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["sdk"] == lang);
    let mut hooks: Vec<String> = findings
        .filter_map(|it| Some(it["hook"].as_str()?.to_owned()))
        .collect();
    hooks.sort();
    hooks.dedup();
    hooks
}

#[test]
fn fresh_output_is_clean_with_either_line_ending() {
    let project = generated();
    assert_eq!(project.findings(""), NOTHING);
    for (path, text) in files(project.dir(), "generated") {
        project.write(&path, text.replace('\n', "\r\n"));
    }
    assert_eq!(project.findings("--deny-warnings"), NOTHING);
}

#[test]
fn a_schema_change_names_the_hooks_that_it_touches() {
    let project = generated();
    project.replace(
        "schema.json",
        r#""retryCount":"#,
        r#""callId": { "type": "string" }, "retryCount":"#,
    );
    for lang in LANGS {
        assert_eq!(affected(&project, lang), ["afterCallFailure"], "{lang}");
    }
    project.replace(
        "schema.json",
        r#""sessionId": {"#,
        r#""traceId": { "type": "string" }, "sessionId": {"#,
    );
    assert_eq!(affected(&project, "go").len(), 4);
    assert_eq!(project.run("gen").status, 0);
    assert_eq!(project.findings(""), NOTHING);
}

#[test]
fn missing_edited_and_leftover_files_are_told_with_the_remedy() {
    let project = generated();
    std::fs::remove_file(project.dir().join("generated/go/go.mod")).unwrap();
    project.replace("generated/go/hookgen_types.go", "targetUrl", "targetURL");
    project.write("hookgen.toml", "schema = 'schema.json'\n[generate.go]\n");
    let ran = project.run("check");
    assert_eq!(ran.status, 1);
    for expected in [
        "2 stale go files; run `hookgen gen`",
        "go.mod: is missing",
        "is edited or out of date; affects `preHttpSend`\n",
        "rust/Cargo.toml: is left over",
    ] {
        assert!(ran.stdout.contains(expected), "{expected}: {}", ran.stdout);
    }
}

#[test]
fn generated_packages_pass_as_hand_written() {
    let project = generated();
    for lang in LANGS {
        let sdk = format!("{lang}=generated/{lang}");
        assert_eq!(project.findings(&format!("--sdk {sdk}")), NOTHING, "{lang}");
        assert_eq!(
            brief(&hookgen(
                root(),
                &["check", "--format", "json", "--sdk", &sdk]
            )),
            NOTHING,
            "{lang}"
        );
    }
}

#[test]
fn a_new_hook_makes_no_other_stale() {
    let project = generated();
    project
        .edit_schema(|schema| schema["x-hooks"]["idle"] = schema["x-hooks"]["afterCall"].clone());
    for lang in LANGS {
        assert_eq!(affected(&project, lang), ["idle"], "{lang}");
    }
}

#[test]
fn a_leftover_that_the_list_has_lost_is_told_and_kept() {
    let project = generated();
    let source = project.read("generated/node/src/types.ts");
    project.write("generated/node/dist/types.d.ts", &source);
    project.write("generated/node/src/mine.ts", "export {};");
    assert_eq!(project.findings(""), NOTHING);
    project.write("generated/node/src/old.ts", &source);
    assert_eq!(project.run("gen").status, 0);
    assert_eq!(project.findings(""), ["stale-output"]);
    let told = project.run("check").stdout;
    assert!(
        told.contains("src/old.ts: is left over") && !told.contains("hookgen gen"),
        "{told}"
    );
}
