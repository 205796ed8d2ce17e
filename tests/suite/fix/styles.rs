//! What `fix` writes for each style of SDK, and what it refuses to.

use serde_json::json;

use super::each;
use super::rebuilt::without;
use crate::sdks::{LANGS, NOTHING, Project, files};
use crate::support::{assert_snapshot, scratch};

#[test]
fn a_new_hook_and_a_shared_field_follow_each_style() {
    for lang in LANGS {
        let project = Project::new();
        project.edit_schema(|schema| {
            schema["$defs"]["Base"]["properties"]["traceId"] = json!({"type": "string"});
            schema["x-hooks"]["modelSwitch"] = json!({
                "description": "The session is about to use another model.",
                "input": {"allOf": [{"$ref": "#/$defs/Base"}], "required": ["model_id"], "properties": {
                    "model_id": {"type": "string", "description": "The new model."},
                    "tags": {"type": "array", "items": {"type": "string"}},
                    "why": {"enum": ["cost", "user"]},
                }},
                "output": {"type": "object", "properties": {"allowSend": {"type": "boolean"}, "limit": {"type": "number"}}},
            });
        });
        let args = format!("fix --schema schema.json --sdk {lang}={lang}");
        assert_snapshot(
            &format!("tests/suite/fix/{lang}.diff"),
            &project.run(&format!("{args} --dry-run")).stdout,
        );
        assert_eq!(project.run(&args).status, 0);
        assert_eq!(project.sdk(lang), NOTHING, "{lang}");
    }
}

#[test]
fn what_only_one_sibling_does_or_says_is_not_copied() {
    let project = without("go", "afterCall");
    let case = "\tcase \"afterCallFailure\":\n";
    project.replace(
        "sdk/hooks.go",
        case,
        &format!("{case}\t\tprintln(\"special\") // Only for failures.\n"),
    );
    project.replace(
        "sdk/hooks.go",
        "is the input of the afterCallFailure hook.",
        "tells of a broken tool.",
    );
    assert_eq!(
        project.run("fix --schema schema.json --sdk go=sdk").status,
        0
    );
    let text = project.read("sdk/hooks.go");
    for own in ["special", "Only for failures", "broken tool"] {
        assert_eq!(text.matches(own).count(), 1, "{text}");
    }
}

/// An SDK of one file for the hooks `opened`, `moved` and `closed`, where the schema has `idle` too.
fn small(path: &str, text: &str) -> Project {
    let project = Project(scratch());
    let hook = json!({"input": {"type": "object", "properties": {"room": {"type": "string"}}}});
    let schema = json!({"x-hooks": {"opened": hook, "moved": hook, "closed": hook, "idle": hook}});
    project
        .write("schema.json", schema.to_string())
        .write(&format!("sdk/{path}"), text);
    project
}

#[test]
fn no_method_without_a_default_is_added_to_an_interface() {
    let text = format!(
        "package a\n\ntype Hooks interface {{\n{}}}\n",
        each("\tOn%(room string)\n")
    );
    let project = small("a.go", &text);
    let ran = project.run("fix --schema schema.json --sdk go=sdk");
    assert!(
        ran.status == 1
            && ran
                .stdout
                .contains("sdk/a.go:6: go, `idle`: a new member without a default"),
        "{ran:?}"
    );
    assert_eq!(project.read("sdk/a.go"), text);
}

#[test]
fn a_hook_in_process_is_declared_and_left_to_be_fired() {
    let project = small(
        "Hooks.java",
        &format!(
            "public interface Hooks {{\n{}}}\n",
            each("  default void on%(String room) {}\n")
        ),
    );
    let ran = project.run("fix --schema schema.json --sdk java=sdk");
    assert!(
        ran.status == 1 && ran.stdout.contains("where the SDK should fire it"),
        "{ran:?}"
    );
    assert!(
        project
            .read("sdk/Hooks.java")
            .ends_with("  default void onIdle(String room) {}\n}\n")
    );
}

#[test]
fn a_record_keeps_its_old_constructor() {
    let project = Project::new();
    project.edit_schema(|schema| {
        let properties = &mut schema["x-hooks"]["afterCallFailure"]["output"]["properties"];
        properties["delay"] = json!({"type": "number"});
        properties["note"] = json!({"type": "string"});
    });
    assert_eq!(
        project
            .run("fix --schema schema.json --sdk java=java")
            .status,
        0
    );
    let text = project.read("java/com/example/acme/AfterCallFailure.java");
    assert!(
        text.contains("record Output(Integer retryCount, Double delay, String note)"),
        "{text}"
    );
    assert!(
        text.contains("public Output(Integer retryCount) {\n      this(retryCount, null, null);"),
        "{text}"
    );

    let before = files(project.dir(), "dotnet");
    let ran = project.run("fix --schema schema.json --sdk dotnet=dotnet");
    assert!(
        ran.status == 1 && ran.stdout.contains("would break the code that builds it"),
        "{ran:?}"
    );
    assert_eq!(files(project.dir(), "dotnet"), before);
}

#[test]
fn nothing_is_written_where_the_result_would_have_a_new_finding() {
    let project = Project::new();
    let folder = "java/com/example/acme";
    project.write(
        &format!("{folder}/AfterCall.java"),
        "package com.example.acme;\n\npublic interface AfterCall {}\n",
    );
    let hooks = project.read(&format!("{folder}/Hooks.java"));
    let paragraphs = hooks
        .split("\n\n")
        .filter(|it| !it.contains("void onAfterCall("));
    let kept = Vec::from_iter(paragraphs).join("\n\n");
    let lines = kept
        .split_inclusive('\n')
        .filter(|it| !it.replace("fterCallFailure", "").contains("fterCall"));
    project.write(&format!("{folder}/Hooks.java"), String::from_iter(lines));
    let before = files(project.dir(), "java");
    let ran = project.run("fix --schema schema.json --sdk java=java");
    assert!(
        ran.status == 1 && ran.stdout.contains("a copy of a sibling would be faulty"),
        "{ran:?}"
    );
    assert_eq!(files(project.dir(), "java"), before);
}
