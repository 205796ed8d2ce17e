//! The rules `field-type`, `lossy-output` and `unknown-field`.

use serde_json::json;

use super::{NOTHING, Project, json};

const RULES: &str = "--warn field-type --warn lossy-output --warn unknown-field";

fn findings(project: &Project, lang: &str) -> Vec<String> {
    project.findings(&format!("--schema schema.json --sdk {lang}={lang} {RULES}"))
}

#[test]
fn the_rules_are_off_until_asked_for_and_the_report_says_so() {
    let project = Project::new();
    project.replace(
        "rust/src/hooks.rs",
        "pub target_url: String",
        "pub target_url: u8",
    );
    assert_eq!(project.sdk("rust"), NOTHING);
    assert!(
        project
            .run("check --schema schema.json --sdk rust=rust")
            .stdout
            .contains("--warn field-type")
    );
    let ran = project.run("check --schema schema.json --sdk rust=rust --warn field-type");
    assert!(
        ran.stdout.contains(
            "is integer, but the schema's `targetUrl` is string, so it cannot take `\"text\"`"
        ),
        "{ran:?}"
    );
}

#[test]
fn go_cannot_send_a_zero_under_omitempty_unless_it_has_a_pointer() {
    let lossy = [
        "afterCall extraContext",
        "afterCall hideOutput",
        "afterCallFailure retryCount",
    ]
    .map(|it| format!("lossy-output {it}"));
    assert_eq!(findings(&Project::new(), "go"), lossy);
}

#[test]
fn a_field_that_the_schema_lacks_is_named() {
    let project = Project::new();
    project.replace(
        "node/src/types.ts",
        "  exitReason: string;",
        "  exitReason: string;\n  code?: number;",
    );
    assert_eq!(
        findings(&project, "node"),
        ["unknown-field sessionEnd code"]
    );
}

#[test]
fn nested_types_are_compared_and_one_that_holds_itself_only_once() {
    let project = Project::new();
    project.edit_schema(|schema| {
        let properties = &mut schema["x-hooks"]["sessionEnd"]["input"]["properties"];
        properties["any"] = json!({});
        properties["tree"] = json!({"type": "array", "items": {"type": "object", "properties": {"size": {"type": "number"}}}});
    });
    project.replace(
        "node/src/types.ts",
        "  exitReason: string;",
        "  exitReason: string;\n  any?: Tree | Tree[];\n  tree?: { size?: string }[];",
    );
    project.write(
        "node/src/types.ts",
        project.read("node/src/types.ts")
            + "export type Tree = string | Tree[] | { [key: string]: Tree };\n",
    );
    assert_eq!(
        findings(&project, "node"),
        ["field-type sessionEnd any", "field-type sessionEnd tree"]
    );
}

#[test]
fn a_converter_that_cannot_be_read_is_unverified() {
    let project = Project::new();
    project.replace(
        "rust/src/hooks.rs",
        "pub target_url: String",
        "#[serde(deserialize_with = \"other::parse\")] pub target_url: u8",
    );
    let report = json(
        &project.run("check --schema schema.json --sdk rust=rust --warn field-type --format json"),
    );
    assert_eq!(
        (&report["findings"], &report["unverified"][0]["field"]),
        (&json!([]), &json!("targetUrl"))
    );
}
