//! `hookrun check` warns of the verdicts that the agent ignores, and of no others.

use super::*;

fn block() -> Value {
    json!({"decision": "block", "reason": "REASON"})
}

fn halt() -> Value {
    json!({"continue": false})
}

fn context(event: &str, text: &str) -> Value {
    json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}})
}

fn is_warned_of(event: &str, output: &Value) -> bool {
    let project = Project::of_rules(&[responding("r", event, output.clone())]);
    project.check().stderr.contains("Claude Code ignores")
}

/// A rule that gives `output` to the first such event.
fn once(event: &str, output: &Value) -> Value {
    let action = json!({"type": "respond", "if": "not state.done", "output": output, "setState": {"done": true}});
    json!({"name": format!("{event} {output}"), "state": {"done": false}, event: action})
}

/// A project in which the model can set off most events.
fn furnished(rules: &[Value]) -> Option<Workplace> {
    let place = Workplace::with_rules(json!({"hooks": rules}))?;
    place.write("CLAUDE.md", "Be brief.");
    place.write(".claude/commands/go.md", "Go.");
    let skill = "---\nname: run\ndescription: Runs\n---\n!`touch by-skill`";
    place.write(".claude/skills/run/SKILL.md", skill);
    let change =
        r#"echo '{"env": {"CHANGED": "-changed"}}' > .claude/settings.local.json; sleep 4"#;
    place.write("change.sh", change);
    Some(place)
}

fn skill() -> Value {
    call("Skill", json!({"skill": "run"}))
}

fn create_task() -> Value {
    call("TaskCreate", json!({"subject": "s", "description": "d"}))
}

fn complete_task() -> Value {
    call("TaskUpdate", json!({"taskId": "1", "status": "completed"}))
}

/// Leaves the file `task-open` or `task-completed`, if there is a task.
fn note_task() -> Value {
    bash(
        "sh -c 'cat ~/.claude/tasks/*/1.json > task || exit; grep -q completed task && touch task-completed || touch task-open'",
    )
}

fn ask() -> Value {
    call("mcp__board__ask", json!({}))
}

#[test]
fn every_verdict_that_check_warns_of_changes_nothing() {
    let schema: Value = serde_json::from_str(&read("../schema/claude-code.schema.json")).unwrap();
    let mut rules = Vec::new();
    for event in schema["x-hooks"].as_object().unwrap().keys() {
        let warned = [block(), halt()]
            .into_iter()
            .filter(|it| is_warned_of(event, it));
        rules.extend(warned.map(|output| responding(&format!("{event} {output}"), event, output)));
        let unheard = context(event, "UNHEARD");
        if is_warned_of(event, &unheard) {
            rules.push(responding(&format!("{event} context"), event, unheard));
        }
    }
    let warned = Vec::from_iter(
        rules
            .iter()
            .map(|rule| rule["name"].as_str().unwrap().to_owned()),
    );
    let specific = |event: &str, more: Value| {
        let specific = with(json!({"hookEventName": event}), more);
        responding(event, event, json!({"hookSpecificOutput": specific}))
    };
    rules.extend([
        specific(
            "PermissionRequest",
            json!({"decision": {"behavior": "allow"}}),
        ),
        specific("SessionStart", json!({"watchPaths": ["${cwd}/CLAUDE.md"]})),
        responding(
            "async",
            "PreToolUse",
            with(permission("deny", ""), json!({"async": true})),
        ),
    ]);
    let Some(place) = furnished(&rules) else {
        return;
    };
    place.connect_board();
    place.allow(&["Agent", "Bash", "mcp__board"]);
    let turns = json!([
        bash("false"),
        create_task(),
        complete_task(),
        note_task(),
        ask(),
        subagent(false),
        bash("echo >> CLAUDE.md; sh change.sh"),
        bash("touch settings$CHANGED; cd .claude"),
        write("../last"),
    ]);
    let heard = place.run([
        prompt("go", turns)
            .arg("--init")
            .subagent(json!([write("by-subagent")])),
        then("/compact", json!([])),
        then("/model haiku", json!([])),
        then("fail", json!(vec![400; 20])),
    ]);
    let files = [
        "task-completed",
        "answered-cancel",
        "by-subagent",
        "settings-changed",
        "last",
    ];
    assert_eq!(place.existing(&files), files);
    assert!(!heard.contains("UNHEARD"));
    let log = place.hookrun("log").stdout;
    for rule in warned {
        assert_has(&log, &[&format!("rule `{rule}` answered")]);
    }
}

/// Runs `prompts` under one rule, about which `check` must be silent.
fn under(
    event: &str,
    output: &Value,
    prompts: impl IntoIterator<Item = Prompt>,
) -> Option<(Workplace, String)> {
    assert!(!is_warned_of(event, output), "{event} {output}");
    let witness = |event: &str| responding(event, event, json!({}));
    let place = furnished(&[
        once(event, output),
        witness("PostCompact"),
        witness("PostModelSwitch"),
    ])?;
    if event.starts_with("Elicitation") {
        place.connect_board();
    }
    let heard = place.run(prompts);
    assert_has(
        &place.hookrun("log").stdout,
        &[&format!("rule `{event} {output}` answered")],
    );
    Some((place, heard))
}

#[test]
fn a_block_that_check_accepts_shows_on_disk() {
    let writes = json!([write("first"), write("second")]);
    let stops_early = json!(["finished", write("first")]);
    let tasks = json!([create_task(), complete_task(), note_task(), write("second")]);
    let config = json!([bash("sh change.sh"), bash("touch first$CHANGED")]);
    for (event, turns, expected) in [
        ("UserPromptSubmit", writes.clone(), &[][..]),
        ("UserPromptExpansion", writes.clone(), &[]),
        ("PreToolUse", writes.clone(), &["second"]),
        ("PostToolBatch", writes, &["first"]),
        (
            "PreSkillShellCommand",
            json!([skill(), write("second")]),
            &["second"],
        ),
        ("Stop", stops_early.clone(), &["first"]),
        ("SubagentStop", json!([subagent(false)]), &["first"]),
        ("TaskCreated", tasks.clone(), &["second"]),
        ("TaskCompleted", tasks, &["second", "task-open"]),
        ("Elicitation", json!([ask()]), &["answered-decline"]),
        ("ElicitationResult", json!([ask()]), &["answered-decline"]),
        ("ConfigChange", config, &["first"]),
    ] {
        let prompts = [prompt("/go", turns).subagent(stops_early.clone())];
        let Some((place, _)) = under(event, &block(), prompts) else {
            return;
        };
        let files = [
            "first",
            "second",
            "by-skill",
            "task-open",
            "task-completed",
            "answered-decline",
        ];
        assert_eq!(place.existing(&files), expected, "{event}");
    }
}

#[test]
fn a_block_after_a_tool_tells_the_model_and_one_before_a_command_stops_it() {
    for (event, turn) in [
        ("PostToolUse", bash("true")),
        ("PostToolUseFailure", bash("false")),
    ] {
        let Some((_, heard)) = under(event, &block(), [prompt("go", json!([turn]))]) else {
            return;
        };
        assert_has(&heard, &["REASON"]);
    }
    for (event, command) in [
        ("PreCompact", "/compact"),
        ("PreModelSwitch", "/model haiku"),
    ] {
        let prompts = [prompt("go", json!([])), then(command, json!([]))];
        let Some((place, _)) = under(event, &block(), prompts) else {
            return;
        };
        assert!(
            !place
                .hookrun("log")
                .stdout
                .contains(&event.replace("Pre", "Post"))
        );
    }
}

#[test]
fn a_halt_that_the_agent_heeds_shows_on_disk() {
    let writes = json!([write("first"), write("second")]);
    for (event, turns, expected) in [
        ("UserPromptSubmit", writes.clone(), &[][..]),
        ("UserPromptExpansion", writes.clone(), &[]),
        // The agent halts only after the tool has run, and `check` says so.
        ("PreToolUse", writes.clone(), &["first"]),
        ("PostToolUse", writes.clone(), &["first"]),
        ("PostToolBatch", writes, &["first"]),
        ("PreSkillShellCommand", json!([skill()]), &[]),
    ] {
        let Some((place, _)) = under(event, &halt(), [prompt("/go", turns)]) else {
            return;
        };
        assert_eq!(
            place.existing(&["first", "second", "by-skill"]),
            expected,
            "{event}"
        );
    }
}

#[test]
fn a_halt_beats_a_block_that_would_keep_the_agent_working() {
    let stops_early = json!(["finished", write("first")]);
    for (event, turns) in [
        ("Stop", stops_early.clone()),
        ("SubagentStop", json!([subagent(false)])),
    ] {
        let prompts = [prompt("go", turns).subagent(stops_early.clone())];
        let Some((place, _)) = under(event, &with(halt(), block()), prompts) else {
            return;
        };
        assert!(!place.has("first"), "{event}");
    }
}

#[test]
fn context_that_check_accepts_reaches_the_model() {
    let events = [
        "SessionStart",
        "UserPromptExpansion",
        "UserPromptSubmit",
        "PreToolUse",
        "PostToolUse",
        "PostToolUseFailure",
        "PostToolBatch",
        "SubagentStart",
        "SubagentStop",
        "Stop",
    ];
    let text = |event: &str| format!("<{event} context>");
    let rules = events.map(|event| {
        assert!(!is_warned_of(event, &context(event, "")), "{event}");
        once(event, &context(event, &text(event)))
    });
    let Some(place) = furnished(&rules) else {
        return;
    };
    let turns = json!([bash("true"), bash("false"), subagent(false)]);
    let heard = place.run([prompt("/go", turns)]);
    for event in events {
        assert_has(&heard, &[&text(event)]);
    }
}
