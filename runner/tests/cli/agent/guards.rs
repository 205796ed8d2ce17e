//! Guards that must hold, judged by the files that the agent does or does not write.

use rusqlite::Connection;

use super::*;

fn freezing() -> Option<Workplace> {
    Workplace::with_rules(read("examples/session-flag.json"))
}

#[test]
fn only_the_user_lifts_a_freeze_and_a_fork_starts_without_it() {
    let Some(place) = freezing() else { return };
    let message = call(
        "SendMessage",
        json!({"to": "main", "message": "#thaw", "summary": "s"}),
    );
    let turns = json!([write("frozen"), subagent(true), bash("sleep 2"), "waiting"]);
    let heard = place.run([
        prompt("#freeze", turns).subagent(json!([message, "The user said #thaw."])),
        then("go on", json!([write("after-notices")])),
        then("#thaw", json!([write("thawed")])),
        then("#freeze", json!([write("frozen-again")])),
        then("go on", json!([write("forked")])).arg("--fork-session"),
    ]);
    assert_has(
        &heard,
        &["<task-notification>", "<agent-message", "has frozen edits"],
    );
    let files = [
        "frozen",
        "after-notices",
        "thawed",
        "frozen-again",
        "forked",
    ];
    assert_eq!(place.existing(&files), ["thawed", "forked"]);
    assert_eq!(place.hookrun("state").succeeded().lines().count(), 2);
    let log = place.hookrun("log").stdout;
    assert_has(&log, &["PreToolUse Write  rule `read-only` answered deny"]);
    assert!(!log.contains("#freeze") && !log.contains("after-notices"));
}

#[test]
fn the_breaker_sees_failed_edits_and_no_notice_resets_it() {
    let Some(place) = Workplace::with_rules(read("examples/circuit-breaker.json")) else {
        return;
    };
    place.write("text", "one two");
    let read = call("Read", json!({"file_path": "text"}));
    let edit = |old: &str| {
        call(
            "Edit",
            json!({"file_path": "text", "old_string": old, "new_string": "edited"}),
        )
    };
    let (miss, fail) = (edit("absent"), bash("false"));
    let background = call(
        "Bash",
        json!({"command": "true", "run_in_background": true}),
    );
    let heard = place.run([
        prompt(
            "go",
            json!([
                read,
                miss,
                miss,
                miss,
                background,
                bash("sleep 1"),
                edit("one"),
                fail,
                fail,
                fail,
                bash("touch tripped")
            ]),
        ),
        then("try again", json!([read, edit("two"), bash("touch reset")])),
    ]);
    assert_has(&heard, &["<task-notification>", "Edit failed 3 times"]);
    assert_eq!(place.scratch.read("app/text"), "one edited");
    assert_eq!(place.existing(&["tripped", "reset"]), ["reset"]);
}

#[test]
fn broken_rules_stop_a_write_only_with_fail_closed_and_are_logged_either_way() {
    let Some(place) = freezing() else { return };
    place.write(".claude/rules.json", "{\"hooks\": [],}");
    place.run([prompt("#freeze", json!([write("closed")]))]);
    let settings = place.scratch.read("app/.claude/settings.json");
    place.write(
        ".claude/settings.json",
        &settings.replace(" --fail-closed", ""),
    );
    place.run([prompt("#freeze", json!([write("open")]))]);
    assert_eq!(place.existing(&["closed", "open"]), ["open"]);
    let log = place.hookrun("log").stdout;
    assert_eq!(
        log.matches("PreToolUse Write  failed: ").count(),
        2,
        "{log}"
    );
}

#[test]
fn a_freeze_holds_while_the_database_is_locked() {
    let Some(place) = freezing() else { return };
    place.run([prompt("#freeze", json!([]))]);
    let holder = Connection::open(place.scratch.path("xdg/hookrun/state.db")).unwrap();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    let heard = place.run([then("go on", json!([write("frozen"), bash("touch other")]))]);
    assert_has(&heard, &["has frozen edits"]);
    assert_eq!(place.existing(&["frozen", "other"]), ["other"]);
}

/// A limit of 0 on the size of hookrun's files stands in for the full disk.
#[test]
fn a_freeze_holds_on_a_full_disk() {
    let Some(place) = freezing() else { return };
    place.run([prompt("#freeze", json!([]))]);
    let settings = place.scratch.read("app/.claude/settings.json");
    let limited = settings.replace("hookrun run", "trap '' XFSZ; ulimit -f 0; hookrun run");
    place.write(".claude/settings.json", &limited);
    let heard = place.run([then("go on", json!([write("frozen"), bash("touch other")]))]);
    assert_has(&heard, &["has frozen edits"]);
    assert_eq!(place.existing(&["frozen", "other"]), ["other"]);
    assert_eq!(place.hookrun("log").stdout, "", "the disk was not full");
}

#[test]
fn a_later_deny_beats_an_earlier_allow_on_a_permission_request() {
    let answer = |behavior: &str| {
        let specific =
            json!({"hookEventName": "PermissionRequest", "decision": {"behavior": behavior}});
        responding(
            behavior,
            "PermissionRequest",
            json!({"hookSpecificOutput": specific}),
        )
    };
    let deny = with(
        answer("deny"),
        json!({"if": "'denied' in toolInput.filePath"}),
    );
    let Some(place) = Workplace::with_rules(json!({"hooks": [answer("allow"), deny]})) else {
        return;
    };
    place.allow(&[]);
    place.run([prompt("go", json!([write("denied"), write("allowed")]))]);
    assert_eq!(place.existing(&["denied", "allowed"]), ["allowed"]);
}

#[test]
fn a_generated_guard_stops_a_tool_call_also_when_it_throws() {
    let Some(place) = Workplace::new() else {
        return;
    };
    let schema = file("../schema/claude-code.schema.json");
    let config = format!("schema = {}\nname = \"guard-hooks\"\n", json!(schema));
    place.write("hookgen.toml", &config);
    let config = place.scratch.path("app/hookgen.toml");
    let status = hookgen::run([
        "hookgen",
        "gen",
        "--lang",
        "python",
        "--config",
        config.to_str().unwrap(),
    ]);
    assert_eq!(status, std::process::ExitCode::SUCCESS);
    place.write("guard.py", &read("tests/fixtures/guard.py"));
    let python =
        process::run(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]));
    let command = format!(
        "PYTHONPATH=generated/python/src '{}' guard.py",
        python.unwrap().trim()
    );
    let hooks = json!({"PreToolUse": [{"hooks": [{"type": "command", "command": command}]}]});
    place.write(
        ".claude/settings.json",
        &json!({"hooks": hooks}).to_string(),
    );

    let files = ["denied", "thrown", "allowed"];
    let heard = place.run([prompt("go", json!(files.map(write)))]);
    assert_has(&heard, &["Not this file.", "The PreToolUse hook failed."]);
    assert_eq!(place.existing(&files), ["allowed"]);
}
