//! The five formats.

use serde_json::json;

use super::{Project, json};

const ARGS: &str = "check --schema schema.json --sdk go=go --sdk node=node";

/// Both SDKs lack a hook and a field, and one lacks a guard.
fn with_gaps() -> Project {
    let project = Project::new();
    project.edit_schema(|schema| {
        schema["$defs"]["Base"]["properties"]["traceId"] = json!({"type": "string"});
        schema["x-hooks"]["idle"] =
            json!({"input": {"type": "object", "properties": {"ms": {"type": "integer"}}}});
    });
    project.replace("go/client.go", "h.AfterCallFailure != nil || //", "//");
    project
}

#[test]
fn text_tells_each_gap_once_with_its_places() {
    let expected = include_str!("report.txt");
    assert_eq!(with_gaps().run(ARGS).stdout, expected);
}

#[test]
fn json_has_a_finding_for_each_sdk_hook_and_field() {
    let report = json(&with_gaps().run(&format!("{ARGS} --format json")));
    assert_eq!(report["unverified"], json!([]));
    assert_eq!(report["findings"].as_array().unwrap().len(), 2 + 1 + 2 * 4);
    let expected = json!({
        "rule": "incomplete-hook", "severity": "error", "sdk": "go", "hook": "afterCallFailure", "parts": ["activation"],
        "file": "go/client.go", "line": 27,
        "message": "`afterCallFailure` is incomplete in the Go SDK: it lacks a test in the guard in `Resume`",
    });
    assert_eq!(report["findings"][2], expected);
}

#[test]
fn sarif_and_annotations_point_at_the_gap() {
    let project = with_gaps();
    let run = &json(&project.run(&format!("{ARGS} --format sarif")))["runs"][0];
    let result = &run["results"][2];
    let place = json!({"artifactLocation": {"uri": "go/client.go"}, "region": {"startLine": 27}});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    for result in run["results"].as_array().unwrap() {
        assert_eq!(
            run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
            result["ruleId"]
        );
    }
    let annotations = project.run(&format!("{ARGS} --format github")).stdout;
    let expected = "::error file=go/client.go,line=27,title=incomplete-hook::`afterCallFailure` incomplete in go%0A";
    assert!(
        annotations.lines().nth(1).unwrap().starts_with(expected),
        "{annotations}"
    );
}

#[test]
fn users_text_stays_text() {
    let project = Project::new();
    let name = "a`|\n::error::<b>@all\u{1b}[2J{0}";
    project
        .edit_schema(|schema| schema["x-hooks"][name] = json!({"input": {"$ref": "#/$defs/Base"}}));
    std::fs::rename(project.dir().join("go"), project.dir().join("g,o%")).unwrap();
    let run = |format: &str| {
        project
            .run(&format!(
                "check --schema schema.json --sdk go=g,o% --format {format}"
            ))
            .stdout
    };
    assert!(!run("text").contains('\u{1b}') && !run("text").contains("\n::"));
    let annotations = run("github");
    assert!(
        annotations.starts_with("::error file=g%2Co%25/types.go,")
            && annotations.lines().count() == 2,
        "{annotations}"
    );
    let markdown = run("markdown");
    assert!(
        markdown.contains(r"| `` a`\|\n::error::<b>@all\u{1b}[2J{0} `` | MISSING |"),
        "{markdown}"
    );
    assert!(markdown.contains("&lt;b&gt;@&#8288;all"), "{markdown}");
    let sarif = run("sarif");
    assert!(
        sarif.contains("g%2Co%25/types.go") && sarif.contains(r"\\[2J{{0}}"),
        "{sarif}"
    );
}
