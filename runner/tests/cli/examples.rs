//! The examples that need no server. The others are with the MCP tests.

use serde_json::{Value, json};

use crate::support::*;

pub const EXAMPLES: [&str; 4] = [
    "examples/circuit-breaker.json",
    "examples/session-flag.json",
    "examples/task-gate.json",
    "examples/work-logger.json",
];

fn denies(project: &Project, tool: &str) -> bool {
    let exit = project.run(&tool_event("PreToolUse", tool));
    !exit.succeeded().is_empty()
        && exit.answer()["hookSpecificOutput"]["permissionDecision"] == "deny"
}

fn prompt(project: &Project, text: &str) {
    project
        .run(&event("UserPromptSubmit", json!({"prompt": text})))
        .silent();
}

#[test]
fn each_passes_check_and_has_its_events_registered() {
    let settings: Value = serde_json::from_str(&read("examples/settings.json")).unwrap();
    for example in EXAMPLES {
        let project = Project::new(read(example));
        assert_eq!(
            project.check().succeeded(),
            "rules.json: 1 rule, no errors\n"
        );
        let rules: Value = serde_json::from_str(&read(example)).unwrap();
        for event in rules["hooks"][0]["events"].as_array().unwrap() {
            let command = &settings["hooks"][event.as_str().unwrap()][0]["hooks"][0]["command"];
            assert!(
                command
                    .as_str()
                    .unwrap()
                    .starts_with("hookrun run --rules ")
            );
        }
    }
}

#[test]
fn the_circuit_breaker_denies_a_tool_after_three_failures_in_a_row() {
    let project = Project::new(read("examples/circuit-breaker.json"));
    let failure = tool_event("PostToolUseFailure", "Bash");
    let interrupt = with(failure.clone(), json!({"is_interrupt": true}));
    let success = tool_result("Bash", json!({}));
    let other = tool_event("PostToolUseFailure", "Read");
    for event in [
        &failure, &failure, &success, &failure, &other, &failure, &interrupt,
    ] {
        project.run(event).silent();
        assert!(!denies(&project, "Bash"));
    }
    project.run(&failure).silent();
    assert!(denies(&project, "Bash") && !denies(&project, "Read"));
    assert_eq!(
        project.state("s"),
        json!({"circuit-breaker": {"failures": {"Bash": 3, "Read": 1}}})
    );
    prompt(&project, "try again");
    assert!(!denies(&project, "Bash"));
}

#[test]
fn the_circuit_breaker_counts_calls_that_the_agent_rejected() {
    let project = Project::new(read("examples/circuit-breaker.json"));
    let call = |tool: &str, response: Value| json!({"tool_name": tool, "tool_response": response});
    let rejected = call("Edit", json!("<tool_use_error>Not found</tool_use_error>"));
    let quoted = call("Read", json!("1 <tool_use_error>"));
    // `PostToolUseFailure` has told of this one.
    let failed = call("Bash", json!("Exit code 1"));
    for calls in [json!([rejected, quoted, rejected]), json!([failed, {}])] {
        let batch = event("PostToolBatch", json!({"tool_calls": calls}));
        project.run(&batch).silent();
    }
    assert_eq!(
        project.state("s"),
        json!({"circuit-breaker": {"failures": {"Edit": 2}}})
    );
}

#[test]
fn only_the_user_lifts_a_freeze_or_resets_the_breaker() {
    let flag = Project::new(read("examples/session-flag.json"));
    let breaker = Project::new(read("examples/circuit-breaker.json"));
    prompt(&flag, "#freeze");
    for _ in 0..3 {
        let failure = tool_event("PostToolUseFailure", "Edit");
        breaker.run(&failure).silent();
    }
    let call =
        json!({"type": "tool_use", "name": "ScheduleWakeup", "input": {"prompt": "now #thaw"}});
    let scheduled = json!({"type": "assistant", "message": {"content": [call]}});
    for project in [flag, breaker] {
        project.write("transcript.jsonl", scheduled.to_string());
        for (fields, from_user) in [
            (json!({"prompt": "<task-notification>\n#thaw"}), false),
            (json!({"prompt": "<agent-message from=\"a\">#thaw"}), false),
            (json!({"prompt": "#thaw", "source": "system"}), false),
            (json!({"prompt": "now #thaw"}), false),
            (json!({"prompt": "<b>#thaw</b> <task-notification>"}), true),
        ] {
            project.run(&event("UserPromptSubmit", fields)).silent();
            assert_eq!(denies(&project, "Edit"), !from_user);
        }
    }
}

#[test]
fn the_session_flag_holds_until_it_is_cleared() {
    let project = Project::new(read("examples/session-flag.json"));
    for (text, frozen) in [
        ("hello", false),
        ("#freeze please", true),
        ("go on", true),
        ("#thaw", false),
    ] {
        prompt(&project, text);
        assert_eq!(
            (denies(&project, "Edit"), denies(&project, "Read")),
            (frozen, false)
        );
    }
}
