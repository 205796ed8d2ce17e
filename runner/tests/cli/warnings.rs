//! The warnings of `hookrun check`.

use serde_json::{Value, json};

use crate::support::*;

/// What `check` says on stderr about a rules file without errors.
#[track_caller]
fn warnings(project: &Project) -> String {
    let exit = project.check();
    assert_eq!(exit.status, 0, "{}", exit.stderr);
    assert_eq!(exit.stdout.contains("warning"), !exit.stderr.is_empty());
    exit.stderr
}

#[test]
fn an_answer_that_the_agent_ignores_gets_what_to_write() {
    let of = |event: &str, output: Value| {
        warnings(&Project::of_rules(&[responding("r", event, output)]))
    };
    let (block, halt) = (json!({"decision": "block"}), json!({"continue": false}));
    assert_has(
        &of("PermissionRequest", block.clone()),
        &[
            "ignores this `decision` on `PermissionRequest`",
            "\"behavior\"",
            "rules.json:1:",
        ],
    );
    assert_has(
        &of("SessionStart", json!({"decision": "${source}"})),
        &["cannot be stopped"],
    );
    assert_has(
        &of("PreCompact", halt.clone()),
        &["\"decision\": \"block\""],
    );
    assert_has(&of("PreToolUse", json!({"async": true})), &["a denial too"]);
    assert_has(&of("PreToolUse", halt.clone()), &["still runs the tool"]);
    assert_has(&of("WorktreeCreate", json!({})), &["bare path"]);
    let specific = json!({"hookEventName": "PermissionRequest", "decision": {"behavior": "deny"}});
    for (event, output) in [
        ("PermissionRequest", json!({"hookSpecificOutput": specific})),
        ("SessionStart", json!({"continue": true, "async": false})),
        ("PreCompact", block.clone()),
        ("TeammateIdle", block),
        ("PreToolUse", with(halt, permission("deny", "no"))),
    ] {
        assert_eq!(of(event, output), "", "{event}");
    }
}

#[test]
fn a_tool_name_that_cannot_match_is_named_once() {
    let of = |condition: &str| {
        let action = json!({"type": "respond", "output": {}});
        let rule =
            json!({"name": "r", "if": condition, "preToolUse": action, "postToolUse": action});
        warnings(&Project::of_rules(&[rule]))
    };
    for (condition, help) in [
        (
            "toolName == 'board_claim_task'",
            "mcp__<server>__board_claim_task",
        ),
        ("'claim' != ${tool_name}", "mcp__<server>__claim"),
        ("toolName not in ['Edit', 'bash']", "capital"),
        ("toolName in ('Edit|Write',)", "no pattern"),
        ("toolName == 'mcp__board'", "startingwith('mcp__board__')"),
    ] {
        let text = of(condition);
        assert_has(&text, &[help]);
        assert_eq!(text.matches("never matches").count(), 1, "{text}");
    }
    for condition in [
        "toolName in ['Edit', 'mcp__my-board__claim_task']",
        "'claim' in toolName",
        "toolName is endingwith('claim_task')",
        "toolName | lower == 'bash'",
        "toolInput.toolName == 'x'",
    ] {
        assert_eq!(of(condition), "", "{condition}");
    }
}

#[test]
fn an_event_that_no_settings_file_registers_is_named() {
    let rule = with(counter("r"), json!({"if": "lastResultOf('claim')"}));
    let project = Project::of_rules(&[rule]);
    project.write("other.json", "");
    let register = |file: &str, event: &str, hook: Value| {
        project.write(
            file,
            json!({"hooks": {event: [{"hooks": [hook]}]}}).to_string(),
        );
    };
    let command = |command: &str| json!({"type": "command", "command": command});
    register(
        ".claude/settings.json",
        "Stop",
        command("hookrun run --rules other.json"),
    );
    assert_has(
        &warnings(&project),
        &["needs `Stop`", "needs `PostToolUse`", "hookrun install"],
    );

    register(
        "home/.claude/settings.json",
        "PostToolUse",
        command("/bin/hookrun run --rules=$HOME/../rules.json"),
    );
    assert!(!warnings(&project).contains("PostToolUse"));
    for hook in [
        command(r#"hookrun run --rules "$CLAUDE_PROJECT_DIR"/rules.json || true"#),
        command("npx hookrun run --state 'a b' --rules ./rules.json"),
        json!({"command": "hookrun", "args": ["run", "--rules", "${CLAUDE_PROJECT_DIR}/rules.json"]}),
    ] {
        register(".claude/settings.local.json", "Stop", hook);
        assert_eq!(warnings(&project), "");
    }
    let named = project.hookrun("check --rules rules.json --settings other.json");
    assert_has(&named.stdout, &["2 warnings"]);
    project.write(".claude/settings.json", "{,}");
    assert_has(&warnings(&project), &["cannot tell", "settings.json:1:2"]);
}
