//! The rules files and the database of the first release still work. Never edit those files.

use rusqlite::Connection;
use serde_json::json;

use crate::support::*;

fn project(rules: &str) -> Project {
    Project::new(read(&format!("tests/released/{rules}.json")))
}

#[test]
fn the_rules_files_pass_check() {
    for rules in ["circuit-breaker", "session-flag", "work-logger"] {
        let exit = project(rules).check();
        assert_eq!(exit.status, 0, "{rules}: {exit:?}");
    }
}

#[test]
fn a_session_goes_on_from_its_stored_state() {
    let project = project("circuit-breaker");
    let failed_twice =
        r#"INSERT INTO states VALUES ('s', 'circuit-breaker', '{"failures":{"Bash":2}}')"#;
    Connection::open(project.path("state.db"))
        .and_then(|database| {
            database.execute_batch(&(read("tests/fixtures/format-1.sql") + failed_twice))
        })
        .unwrap();
    project.run(&tool_event("PreToolUse", "Bash")).silent();
    project
        .run(&tool_event("PostToolUseFailure", "Bash"))
        .silent();
    assert_eq!(
        project.run(&tool_event("PreToolUse", "Bash")).answer(),
        permission(
            "deny",
            "Bash failed 3 times in a row. Ask the user how to go on."
        )
    );
    assert_eq!(project.state("s")["r"], json!({"n": 41}));
}
