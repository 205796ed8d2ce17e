//! The state database.

use std::time::Instant;
use std::{fs, thread};

use rusqlite::Connection;
use serde_json::json;

use crate::support::*;

fn database(project: &Project) -> Connection {
    Connection::open(project.path("state.db")).unwrap()
}

#[test]
fn state_is_separate_for_each_session_and_rule_and_survives_resume() {
    let never = with(counter("never"), json!({"if": "false"}));
    let project = Project::of_rules(&[
        counter("a"),
        with(counter("b"), json!({"state": {"n": 10}})),
        never,
    ]);
    assert_eq!(project.state("s"), json!({}));
    assert!(!project.path("state.db").exists());
    let other = with(stop(), json!({"session_id": "t"}));
    let resume = event("SessionStart", json!({"source": "resume"}));
    for event in [
        stop(),
        other,
        event("SessionEnd", json!({})),
        resume,
        stop(),
    ] {
        project.run(&event).silent();
    }
    assert_eq!(project.state("s"), json!({"a": {"n": 2}, "b": {"n": 12}}));

    let grown = with(counter("a"), json!({"state": {"n": 0, "new": true}}));
    project.write("rules.json", json!({"hooks": [grown]}).to_string());
    project
        .run(&with(stop(), json!({"session_id": "t"})))
        .silent();
    assert_eq!(
        project.state("t"),
        json!({"a": {"n": 2, "new": true}, "b": {"n": 11}})
    );
}

#[test]
fn two_hundred_processes_on_a_new_database_lose_nothing() {
    let once = json!({"name": "once", "state": {"done": false}, "if": "not ${state.done}",
                      "stop": {"type": "respond", "output": {}, "setState": {"done": true}}});
    let project = Project::of_rules(&[once, counter("r")]);
    let exits = project.run_at_once(&vec![stop(); 200]);
    assert_eq!(
        exits.iter().map(Exit::succeeded).collect::<String>(),
        "{}\n"
    );
    assert_eq!(
        project.state("s"),
        json!({"once": {"done": true}, "r": {"n": 200}})
    );
}

#[test]
fn a_killed_process_leaves_the_state_whole() {
    let set =
        json!({"n": "${state.n + 1}", "padding": "${cwd * 50000}", "twin": "${state.twin + 1}"});
    let rule = json!({"name": "r", "state": {"n": 0, "twin": 0}, "stop": {"type": "state", "setState": set}});
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..10 {
        let project = Project::of_rules(std::slice::from_ref(&rule));
        let start = Instant::now();
        Exit::of(send(
            project.spawn("run --rules rules.json --state other.db"),
            &stop(),
        ))
        .silent();
        let life = start.elapsed();
        for _ in 0..6 {
            let mut child = send(project.spawn_run(), &stop());
            thread::sleep(life.mul_f64(random.f64()));
            child.kill().unwrap();
            child.wait().unwrap();
        }
        let before = project.state("s")["r"]["n"].as_u64().unwrap_or(0);
        project.run(&stop()).silent();
        let state = &project.state("s")["r"];
        assert_eq!([&state["n"], &state["twin"]], [before + 1; 2]);
        let verdict = database(&project)
            .query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0));
        assert_eq!(verdict.unwrap(), "ok");
    }
}

#[test]
fn the_log_stays_short() {
    let project = Project::of_rules(&[counter("r")]);
    for index in 0..30 {
        project
            .run(&tool_result(
                "Read",
                json!(format!("x{index}").repeat(30_000)),
            ))
            .silent();
    }
    let log = fs::metadata(project.path("state.db-wal")).map_or(0, |log| log.len());
    assert!(log < 600_000, "{log}");
}

#[test]
fn format_1_opens_and_idle_sessions_expire() {
    let set = json!({"n": "${state.n + 1}", "task": "${lastResultOf('claim_task').taskId}"});
    let project = Project::of_rules(&[with(
        counter("r"),
        json!({"stop": {"type": "state", "setState": set}}),
    )]);
    database(&project)
        .execute_batch(&read("tests/fixtures/format-1.sql"))
        .unwrap();
    assert_eq!(project.state("s"), json!({"r": {"n": 41}}));
    assert_eq!(project.state("idle"), json!({}));
    project
        .run(&with(stop(), json!({"session_id": "idle"})))
        .silent();
    assert_eq!(project.state("idle"), json!({"r": {"n": 1, "task": null}}));

    project.run(&stop()).silent();
    database(&project)
        .execute("UPDATE sessions SET last_seen = last_seen - 2 * 86400", [])
        .unwrap();
    assert_eq!(project.state("s"), json!({"r": {"n": 42, "task": "T-1"}}));
}

#[test]
fn a_file_that_is_newer_or_not_ours_is_refused_and_left_alone() {
    let newer = read("tests/fixtures/format-1.sql") + "PRAGMA user_version = 2;";
    for (sql, cause) in [
        (Some(newer.as_str()), "format version 2"),
        (
            Some("CREATE TABLE recipes (name)"),
            "another program's database",
        ),
        (None, "not a database"),
    ] {
        let project = Project::of_rules(&[counter("r")]);
        match sql {
            Some(sql) => database(&project).execute_batch(sql).unwrap(),
            None => project.write("state.db", "a shopping list\n".repeat(20)),
        }
        let before = fs::read(project.path("state.db")).unwrap();
        project.run(&stop()).failed(&["state.db", cause]);
        Exit::of(project.spawn("state s --state state.db")).failed(&[cause]);
        assert_eq!(fs::read(project.path("state.db")).unwrap(), before);
    }
}

#[test]
fn a_guard_without_state_answers_without_the_database() {
    let guard =
        json!({"name": "guard", "stop": {"type": "respond", "output": {"decision": "block"}}});
    let project = Project::of_rules(&[counter("r"), guard]);
    fs::create_dir(project.path("state.db")).unwrap();
    let exit = project.run(&stop());
    assert_eq!(
        (exit.status, exit.stdout.trim()),
        (0, r#"{"decision":"block"}"#)
    );
    assert!(exit.stderr.contains("cannot use the state database"));
}

#[cfg(target_os = "linux")]
#[test]
fn only_the_user_can_read_the_state() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::of_rules(&[counter("r")]);
    Exit::of(send(project.spawn("run --rules rules.json"), &stop())).silent();
    assert_eq!(
        Exit::of(project.spawn("state s")).answer(),
        json!({"r": {"n": 1}})
    );
    project.write("state.db", "");
    project.run(&stop()).silent();
    let mode = |name: &str| {
        fs::metadata(project.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!(mode("xdg/hookrun"), 0o700);
    for name in ["xdg/hookrun/state.db", "state.db"] {
        assert_eq!(
            ["", "-wal", "-shm"].map(|end| mode(&format!("{name}{end}"))),
            [0o600; 3]
        );
    }
}

/// A frozen session, a guard that reads that, one without state, and rules that have to write.
fn guarded() -> Project {
    let mut rules: serde_json::Value =
        serde_json::from_str(&read("examples/session-flag.json")).unwrap();
    let count = json!({"n": "${state.n + 1}"});
    let mut stateless = responding("stateless", "PreToolUse", permission("deny", "no shell"));
    stateless["if"] = json!("toolName == 'Bash'");
    let hooks = rules["hooks"].as_array_mut().unwrap();
    hooks.insert(
        0,
        json!({"name": "counter", "state": {"n": 0}, "preToolUse": {"type": "state", "setState": count}}),
    );
    hooks.extend([
        stateless,
        json!({"name": "counting guard", "state": {"n": 0}, "if": "toolName == 'Agent'",
               "preToolUse": {"type": "respond", "output": permission("deny", "no agents"), "setState": count}}),
    ]);
    let project = Project::new(rules);
    let freeze = event("UserPromptSubmit", json!({"prompt": "#freeze"}));
    project.run(&freeze).silent();
    project
}

#[track_caller]
fn assert_guards_hold(run: impl Fn(&serde_json::Value) -> Exit) {
    for tool in ["Edit", "Bash", "Agent"] {
        let exit = run(&tool_event("PreToolUse", tool));
        let decision = &exit.json()["hookSpecificOutput"]["permissionDecision"];
        assert_eq!(decision, "deny", "{tool}");
        assert_has(&exit.stderr, &["rule `counter`: cannot use the state"]);
    }
}

#[test]
fn guards_hold_while_the_database_is_locked() {
    let project = guarded();
    let holder = database(&project);
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_guards_hold(|event| project.run(event));
    assert_has(&project.log(), &["database is locked"]);
    assert_eq!(project.state("s"), json!({"read-only": {"frozen": true}}));
}

#[test]
fn with_no_answer_waiting_an_update_outlasts_a_long_lock() {
    let project = Project::of_rules(&[counter("r")]);
    project.run(&stop()).silent();
    let holder = database(&project);
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    let waiting = send(project.spawn_run(), &stop());
    thread::sleep(std::time::Duration::from_secs(3));
    drop(holder);
    Exit::of(waiting).silent();
    assert_eq!(project.state("s"), json!({"r": {"n": 2}}));
}

/// A limit of 0 on the size of files stands in for the full disk.
#[cfg(unix)]
#[test]
fn guards_hold_on_a_full_disk() {
    let project = guarded();
    let run = |event: &serde_json::Value| {
        let script =
            "trap '' XFSZ; ulimit -f 0; exec \"$0\" run --rules rules.json --state state.db";
        let child = project.command("sh").args(["-c", script, HOOKRUN]).spawn();
        Exit::of(send(child.unwrap(), event))
    };
    assert_guards_hold(run);
    // Closing this connection moves the write-ahead log into the database, and removes it.
    let checkpoint = database(&project).execute_batch("SELECT * FROM sessions");
    assert!(checkpoint.is_ok() && !project.has("state.db-wal"));
    assert_guards_hold(run);
}
