//! The examples that need no server. The work logger is with the MCP tests.

use serde_json::{Value, json};

use crate::support::*;

pub const EXAMPLES: [&str; 3] = [
    "examples/circuit-breaker.json",
    "examples/session-flag.json",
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
