//! `run --fail-closed`.

use serde_json::{Value, json};

use crate::support::*;

fn edit() -> Value {
    tool_event("PreToolUse", "Edit")
}

fn on_error() -> Value {
    permission("deny", "The PreToolUse hook failed.")
}

#[test]
fn whatever_keeps_the_rules_from_being_applied_denies_and_is_logged() {
    let hooks = |rule: Value| json!({"hooks": [rule]}).to_string();
    let call = json!({"name": "r", "preToolUse": {"type": "mcp_tool", "server": "b", "tool": "t"}});
    for (rules, cause) in [
        (
            r#"{"hooks": [],}"#.to_owned(),
            "rules.json:1:13: invalid JSON",
        ),
        (r#"{"hoks": []}"#.to_owned(), "`hooks` is missing"),
        (
            hooks(responding("r", "PreToolUse", json!("${1 + 'a'}"))),
            "rule `r`: invalid operation",
        ),
        (hooks(call), "unknown server `b`"),
    ] {
        let project = Project::new(rules);
        project.run(&edit()).failed(&["rules.json"]);
        assert_has(&project.log(), &["s  PreToolUse Edit  failed: ", cause]);
        let exit = project.run_with("--fail-closed", &edit());
        assert_eq!(exit.json(), on_error());
        assert_has(&exit.stderr, &["rules.json"]);
        assert_has(&project.log(), &["--fail-closed answered deny"]);
    }
}

#[test]
fn each_event_gets_its_own_on_error_or_none() {
    let project = Project::new("");
    std::fs::remove_file(project.path("rules.json")).unwrap();
    let run = |name: &str| project.run_with("--fail-closed", &event(name, json!({})));
    let decision = &run("PermissionRequest").json()["hookSpecificOutput"]["decision"];
    assert_eq!(decision["behavior"], "deny");
    for name in ["Stop", "UserPromptSubmit", "SomethingNew"] {
        run(name).failed(&["cannot read rules.json"]);
    }
}

#[test]
fn a_failure_beats_an_allow_and_leaves_a_denial_its_reason() {
    let broken = responding("broken", "PreToolUse", json!("${1 + 'a'}"));
    let denial = permission("deny", "mine");
    for (output, expected) in [
        (permission("allow", "fine"), on_error()),
        (denial.clone(), denial),
    ] {
        let project = Project::of_rules(&[broken.clone(), responding("r", "PreToolUse", output)]);
        assert_eq!(project.run_with("--fail-closed", &edit()).json(), expected);
    }
}

#[test]
fn an_event_that_cannot_be_read_is_denied_if_its_name_can() {
    let project = Project::of_rules(&[]);
    let deep = format!("{}{}", "[".repeat(200), "]".repeat(200));
    for event in [
        format!(r#"{{"tool_input": {deep}, "hook_event_name": "PreToolUse", "session_id": "s"}}"#),
        r#"{"hook_event_name": "PreToolUse", "tool_input": "cut sho"#.to_owned(),
        r#"{"hook_event_name": "PreToolUse"}"#.to_owned(),
    ] {
        assert_eq!(project.run_with("--fail-closed", &event).json(), on_error());
    }
    project
        .run_with("--fail-closed", "nonsense")
        .failed(&["cannot read the event"]);
}

#[test]
fn a_broken_database_denies_only_where_a_rule_needs_it() {
    let guard = responding("r", "PreToolUse", permission("deny", "mine"));
    let run = |condition: &str| {
        let rule = with(
            guard.clone(),
            json!({"state": {"on": false}, "if": condition}),
        );
        let project = Project::of_rules(&[rule]);
        project.write("state.db", "a shopping list\n".repeat(20));
        project.run_with("--fail-closed", &edit())
    };
    assert_eq!(run("state.on").json(), on_error());
    run("toolName == 'Bash'").failed(&["not a database"]);
}
