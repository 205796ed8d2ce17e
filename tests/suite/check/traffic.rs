//! `--traffic`.

use serde_json::{Value, json};

use super::{NOTHING, Project, brief, json};
use crate::support::{hookgen, root};

const ARGS: &str = "--schema schema.json --traffic t.jsonl";

fn request(hook: &str, mut input: Value) -> String {
    input["sessionId"] = "s".into();
    input["cwd"] = "/".into();
    format!(
        "{}\n",
        json!({"params": {"sessionId": "s", "hookType": hook, "input": input}})
    )
}

#[test]
fn repeats_are_one_finding_and_no_value_is_printed() {
    let project = Project::new();
    project.edit_schema(|schema| {
        let properties = &mut schema["x-hooks"]["sessionEnd"]["input"]["properties"];
        properties["exit_reason"] = json!({"enum": ["done"]});
        properties["env"] = json!({"type": "object", "additionalProperties": {"type": "integer"}});
    });
    let lines = [
        request("afterCall", json!({"toolName": "SECRET"})),
        request(
            "afterCallFailure",
            json!({"errorText": {"message": "SECRET"}}),
        )
        .repeat(3),
        request("afterCall", json!({"extra": "SECRET"})),
        request(
            "sessionEnd",
            json!({"exit_reason": "SECRET", "env": {"SECRET": "SECRET"}}),
        ),
        request("brandNew", json!({"x": "SECRET"})),
    ];
    let expected = [
        "traffic-mismatch afterCall toolName",
        "traffic-mismatch afterCallFailure errorText",
        "traffic-mismatch sessionEnd env",
        "undeclared-traffic afterCall extra",
        "undeclared-traffic brandNew",
        "undeclared-traffic sessionEnd exit_reason",
    ];
    assert_eq!(
        project.write("t.jsonl", lines.concat()).findings(ARGS),
        expected
    );
    let repeated = &json(&project.run(&format!("check {ARGS} --format json")))["findings"][1];
    assert_eq!(repeated["line"], 2);
    assert_eq!(
        repeated["message"],
        "`afterCallFailure`: `input.errorText`: expected string, got object (3 requests)"
    );
    for format in ["text", "json", "markdown", "github", "sarif"] {
        let ran = project.run(&format!("check {ARGS} --format {format}"));
        assert!(
            ran.stdout.contains("errorText") && !format!("{ran:?}").contains("SECRET"),
            "{ran:?}"
        );
    }
    let saved = format!("\u{feff}{}", lines.concat().replace('\n', "\r\n\r\n"));
    assert_eq!(project.write("t.jsonl", saved).findings(ARGS), expected);
}

#[test]
fn command_events_name_their_hook() {
    let project = Project::new();
    project.edit_schema(|schema| {
        schema["x-protocol"] = json!({"envelope": "command", "discriminator": "event"})
    });
    let good = r#"{"event": "sessionEnd", "sessionId": "s", "cwd": "/", "exit_reason": "done"}"#;
    assert_eq!(project.write("t.jsonl", good).findings(ARGS), NOTHING);
    project.write("t.jsonl", good.replace("\"done\"", "1") + "\n{}");
    assert_eq!(
        project.findings(ARGS),
        [
            "traffic-mismatch event",
            "traffic-mismatch sessionEnd exit_reason"
        ]
    );
}

#[test]
fn a_file_that_is_no_recording_is_bad_input() {
    let project = Project::new();
    let good = request("afterCall", json!({"toolName": "t"}));
    for (text, message) in [
        (String::new(), "t.jsonl: the file holds no request"),
        (
            format!("{good}\n{{\"params\": \"SECRET"),
            "t.jsonl:3: invalid JSON",
        ),
        (
            format!("{good}[\"SECRET\"]"),
            "t.jsonl:2: expected one request to a line",
        ),
        ("[".repeat(100_000), "t.jsonl:1: invalid JSON"),
    ] {
        let ran = project.write("t.jsonl", text).run(&format!("check {ARGS}"));
        assert!(
            ran.status == 2 && ran.stderr.contains(message) && !ran.stderr.contains("SECRET"),
            "{ran:?}"
        );
    }
}

#[test]
fn the_canonical_schema_fits_the_real_runtime() {
    let wire = root().join("tests/cases/wire.jsonl");
    assert_eq!(
        brief(&hookgen(
            root(),
            &[
                "check",
                "--format",
                "json",
                "--traffic",
                wire.to_str().unwrap()
            ]
        )),
        NOTHING
    );
}
