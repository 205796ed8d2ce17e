//! `hookgen import --traffic`.

use serde_json::{Value, json};

use super::repository;
use crate::sdks::{NOTHING, Project, json};
use crate::support::scratch;

fn request(hook: &str, input: Value) -> String {
    format!(
        "{}\n",
        json!({"params": {"sessionId": "SECRET", "hookType": hook, "input": input}})
    )
}

#[test]
fn a_schema_is_inferred_from_nothing_and_holds_no_value() {
    let project = Project(scratch());
    let lines = [
        request(
            "opened",
            json!({"timestamp": 1798192464302_i64, "room": {"name": "SECRET", "size": 1}, "env": {"secret": "1"}}),
        ),
        request(
            "opened",
            json!({"timestamp": 1798192464303_i64, "room": {"name": "SECRET", "size": 1.5}, "files": {"/SECRET": 1}}),
        ),
    ];
    project.write(
        "wire.jsonl",
        format!("\u{feff}{}", lines.concat().replace('\n', "\r\n")),
    );
    let ran = project.run("import --traffic wire.jsonl");
    assert!(
        !format!("{ran:?}").to_lowercase().contains("secret"),
        "{ran:?}"
    );
    let defs = &json(&ran)["$defs"];
    assert_eq!(
        defs["OpenedInput"]["required"],
        json!(["room", "timestamp"])
    );
    assert_eq!(
        defs["OpenedInput"]["properties"]["timestamp"]["format"],
        "unix-millis"
    );
    assert_eq!(defs["OpenedRoom"]["properties"]["size"]["type"], "number");
    project.write("schema.json", ran.stdout);
    assert_eq!(
        project.findings("--schema schema.json --traffic wire.jsonl"),
        NOTHING
    );
}

#[test]
fn traffic_widens_what_the_sdks_declare() {
    let project = repository();
    project.write(
        "wire.jsonl",
        request(
            "afterCallFailure",
            json!({"sessionId": "s", "errorText": {"message": "m"}, "attempt": 2}),
        ),
    );
    let ran = project.run("import --sdk rust=rust --traffic wire.jsonl");
    project.write("schema.json", &ran.stdout);
    assert_eq!(
        project.findings("--schema schema.json --traffic wire.jsonl"),
        NOTHING
    );
    let found = project.findings("--schema schema.json --sdk rust=rust --warn field-type");
    assert_eq!(
        found,
        [
            "missing-field afterCallFailure attempt",
            "field-type afterCallFailure errorText",
            "field-type afterCallFailure cwd"
        ]
    );
}

#[test]
fn events_of_command_hooks_give_that_envelope_and_a_bad_line_is_named() {
    let project = Project(scratch());
    project.write(
        "wire.jsonl",
        "{\"hook_event_name\": \"Stop\", \"cwd\": \"a\"}\n",
    );
    let protocol = &json(&project.run("import --traffic wire.jsonl"))["x-protocol"];
    assert_eq!(
        *protocol,
        json!({"envelope": "command", "discriminator": "hook_event_name"})
    );
    project.write(
        "wire.jsonl",
        project.read("wire.jsonl") + "{\"cwd\": \"a\"}\n",
    );
    let ran = project.run("import --traffic wire.jsonl");
    assert!(
        ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains("wire.jsonl:2"),
        "{ran:?}"
    );
}
