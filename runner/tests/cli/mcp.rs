//! Calls to real MCP servers: the npm memory server, and `board-server.mjs` on the npm SDK.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::npm::SERVERS;
use crate::support::*;

/// A project in which `board-server` and `mcp-server-memory` are on `PATH`.
pub fn project(rules: impl ToString) -> Project {
    let mut project = Project::new(rules);
    let path = format!("{}:{}", SERVERS.display(), std::env::var("PATH").unwrap());
    project.env.push(("PATH", path));
    project
}

pub fn board() -> Value {
    json!({"command": "board-server", "timeout": 60_000})
}

/// An example that calls the board. On a busy machine Node can take longer to start than the
/// example allows, and no server should stay for long after its test.
pub fn example(name: &str) -> Value {
    let mut rules: Value = serde_json::from_str(&read(name)).unwrap();
    rules["mcpServers"]["board"] = with(board(), json!({"keepAlive": 20_000}));
    rules
}

/// A rule that calls a tool on `Stop`, and keeps the result.
pub fn caller(name: &str, tool: &str, args: Value) -> Value {
    let set = json!({"result": "${lastResult}"});
    json!({"name": name, "state": {"result": null}, "stop": {"type": "mcp_tool", "tool": tool, "input": args, "setState": set}})
}

fn calls(project: &Project) -> Vec<Value> {
    project.lines("calls.jsonl")
}

#[test]
fn an_action_answers_from_its_tool_s_result() {
    let gate = project(example("examples/task-gate.json"));
    let edit = tool_event("PreToolUse", "Edit");
    let denial = permission("deny", "Claim a task on the board before you edit.");
    assert_eq!(gate.run(&edit).answer(), denial);
    gate.write("claimed", "T-1");
    gate.run(&edit).silent();

    let output = "${ {'reason': lastResult.why} if lastResult.why }";
    let args = json!({"content": [], "structuredContent": "${toolInput}"});
    let action = json!({"type": "mcp_tool", "tool": "reply", "args": args, "output": output});
    let project = project(
        json!({"mcpServers": {"b": board()}, "hooks": [{"name": "r", "preToolUse": action}]}),
    );
    project.run(&edit).silent();
    let why = with(edit, json!({"tool_input": {"why": "because"}}));
    assert_eq!(project.run(&why).answer(), json!({"reason": "because"}));
}

#[test]
fn the_first_release_s_rules_file_runs() {
    let project = project(read("tests/fixtures/board-rules.json"));
    assert_has(&project.check().stdout, &["no errors, 1 warning"]);
    project
        .run(&with(
            tool_result("Edit", json!({})),
            json!({"duration_ms": 12}),
        ))
        .silent();
    project
        .run(&tool_result("board_log_work", json!({})))
        .silent();
    project.run(&tool_result("Bash", json!({}))).silent();
    let expected = [
        json!({"log_work_entry": {"taskId": null, "tool": "Edit", "duration": 12}}),
        json!({"log_work_entry": {"taskId": "T-1", "tool": "Bash"}}),
    ];
    assert_eq!(calls(&project), expected);
    assert_eq!(
        project.state("s"),
        json!({"work-logger": {"activeTaskId": "T-1", "calls": 2}})
    );
}

#[test]
fn the_work_logger_logs_edits_against_the_claimed_task() {
    let project = project(example("examples/work-logger.json"));
    let edit = with(
        tool_result("Edit", json!({})),
        json!({"tool_input": {"file_path": "a.rs"}, "duration_ms": 5}),
    );
    project.run(&edit).silent();
    project.write(
        "transcript.jsonl",
        json!({"type": "user", "message": {"content": "Look at T-7"}}).to_string(),
    );
    project.run(&edit).silent();
    let claim = json!([{"type": "text", "text": r#"{"taskId": "T-42"}"#}]);
    project
        .run(&tool_result("mcp__board__claim_task", claim))
        .silent();
    project.run(&edit).silent();
    let entry = |task: &str| json!({"log_work_entry": {"taskId": task, "note": "Edit a.rs", "duration": 5}});
    assert_eq!(calls(&project), [entry("T-7"), entry("T-42")]);
    assert_eq!(
        project.state("s"),
        json!({"work-logger": {"logged": 2, "lastEntry": "E-1"}})
    );
}

#[test]
fn the_memory_server_stores_and_refuses() {
    let entity = |name: &str| json!({"name": name, "entityType": "session", "observations": ["é"]});
    let server = json!({"command": "mcp-server-memory", "env": {"MEMORY_FILE_PATH": "${HOME}/memory.jsonl"}, "timeout": 60_000});
    let project = project(json!({"mcpServers": {"memory": server}, "hooks": [
        caller("bad", "create_entities", json!({"entities": 1})),
        caller("create", "create_entities", json!({"entities": [entity("${sessionId}")]})),
        caller("read", "read_graph", json!({})),
    ]}));
    project
        .run(&stop())
        .failed(&["rule `bad`: `create_entities` on server `memory`: the tool returned an error"]);
    let expected = json!({
        "create": {"result": {"entities": [entity("s")]}},
        "read": {"result": {"entities": [entity("s")], "relations": []}},
    });
    assert_eq!(project.state("s"), expected);
    assert!(project.has("home/memory.jsonl"));
}

#[test]
fn a_failing_server_sets_no_state_and_lets_other_rules_run() {
    for (server, tool, parts) in [
        (
            json!({"command": "./gone"}),
            "reply",
            &["cannot start `./gone`"][..],
        ),
        (
            json!({"command": "${HOOKRUN_UNSET}"}),
            "reply",
            &["`HOOKRUN_UNSET` is not set"],
        ),
        (
            json!({"command": "sh", "args": ["-c", "echo noise; echo no licence >&2; exit 2"]}),
            "reply",
            &["cannot connect", "no licence"],
        ),
        (
            json!({"command": "sleep", "args": ["60"], "timeout": 100}),
            "reply",
            &["timed out after 100 ms"],
        ),
        (board(), "throw", &["the board is on fire"]),
        (
            board(),
            "crash",
            &["closed the connection", "out of [31m disk"],
        ),
    ] {
        let project = project(
            json!({"mcpServers": {"b": server}, "hooks": [caller("call", tool, json!({})), counter("next")]}),
        );
        project.run(&stop()).failed(parts);
        assert_eq!(project.state("s"), json!({"next": {"n": 1}}));
    }
}

#[test]
fn a_server_is_ended_with_its_children() {
    let script = "exec 3>pipe; (sleep 60; echo survived >&3) >/dev/null 2>&1 & echo started >&3";
    let server = json!({"command": "sh", "args": ["-c", script], "timeout": 60_000});
    let project =
        project(json!({"mcpServers": {"b": server}, "hooks": [caller("r", "any", json!({}))]}));
    let pipe = project.path("pipe");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let running = send(project.spawn_run(), &stop());
    // The pipe ends when the last process that holds it does.
    assert_eq!(fs::read_to_string(pipe).unwrap(), "started\n");
    Exit::of(running).failed(&["cannot connect"]);
}

#[test]
fn no_lock_is_held_during_a_call_and_no_update_is_lost() {
    let slow = json!({"type": "mcp_tool", "tool": "wait", "setState": {"n": "${state.n + 10}"}});
    let project = project(
        json!({"mcpServers": {"b": board()}, "hooks": [with(counter("r"), json!({"sessionStart": slow}))]}),
    );
    let mut waiting = send(project.spawn_run(), &event("SessionStart", json!({})));
    eventually(|| project.has("waiting") || waiting.try_wait().unwrap().is_some());
    project.run(&stop()).silent();
    project.write("release", "");
    Exit::of(waiting).silent();
    assert_eq!(project.state("s"), json!({"r": {"n": 11}}));
}

#[test]
fn streamable_http_works_and_fails_clearly() {
    let mut project = project("");
    let mut command = Command::new(SERVERS.join("board-server"));
    command
        .arg("--http")
        .current_dir(project.path(""))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut server = command.spawn().unwrap();
    let port = BufReader::new(server.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    project
        .env
        .extend([("PORT", port), ("TOKEN", "secret".to_owned())]);
    let run = |more: Value, rules: &[Value]| {
        let headers = json!({"Authorization": "${SCHEME:-Bearer} ${TOKEN}"});
        let server = json!({"type": "http", "url": "http://127.0.0.1:${PORT}/mcp?key=${TOKEN}", "headers": headers});
        project.write(
            "rules.json",
            json!({"mcpServers": {"b": with(server, more)}, "hooks": rules}).to_string(),
        );
        project.run(&stop())
    };
    let blocks = |text: &str| json!([{"type": "text", "text": text}]);
    let rules = [
        caller(
            "structured",
            "reply",
            json!({"content": blocks("1"), "structuredContent": {"a": 1}}),
        ),
        caller("json", "reply", json!({"content": blocks("[2]")})),
        caller("text", "reply", json!({"content": blocks("plain")})),
    ];
    run(json!({}), &rules).silent();
    run(
        json!({"url": "http://127.0.0.1:${PORT}/moved"}),
        &rules[..1],
    )
    .silent();

    let failing = [caller("failing", "wait", json!({}))];
    run(json!({"timeout": 500}), &failing).failed(&["timed out after 500 ms"]);
    run(json!({"headers": {}}), &failing).failed(&["403"]);
    run(json!({"url": "https://127.0.0.1:${PORT}/mcp"}), &failing).failed(&["cannot connect"]);
    run(json!({"url": "nowhere"}), &failing).failed(&["invalid `url`"]);
    // The server leaves when its stdin is closed, which `wait` does.
    server.wait().unwrap();
    let down = run(json!({}), &failing);
    down.failed(&["cannot connect", "Connection refused"]);
    assert!(!down.stderr.contains("secret"), "{}", down.stderr);
    let expected = json!({"structured": {"result": {"a": 1}}, "json": {"result": [2]}, "text": {"result": "plain"}});
    assert_eq!(project.state("s"), expected);
}
