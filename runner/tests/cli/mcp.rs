//! Calls to real MCP servers: the npm memory server, and `board-server.mjs` on the npm SDK.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value, json};

use crate::support::*;

const PACKAGES: [&str; 2] = [
    "@modelcontextprotocol/server-memory@2026.8.31",
    "@modelcontextprotocol/sdk@1.32.3",
];

/// The folder that has `board-server` and `mcp-server-memory`, installed on first use.
static BIN: LazyLock<PathBuf> = LazyLock::new(|| {
    let tools = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("tools/mcp");
    let stamp = tools.join("installed");
    if fs::read_to_string(&stamp).ok() != Some(PACKAGES.join(" ")) {
        fs::create_dir_all(&tools).unwrap();
        let flags = [
            "install",
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            "--prefix",
        ];
        let npm = Command::new("npm")
            .args(flags)
            .arg(&tools)
            .args(PACKAGES)
            .output();
        let npm = npm.expect("these tests need Node and npm");
        assert!(
            npm.status.success(),
            "{}",
            String::from_utf8_lossy(&npm.stderr)
        );
        fs::write(stamp, PACKAGES.join(" ")).unwrap();
    }
    fs::copy(
        file("tests/fixtures/board-server.mjs"),
        tools.join("board-server.mjs"),
    )
    .unwrap();
    let bin = tools.join("node_modules/.bin");
    let launcher = bin.join("board-server");
    fs::write(
        &launcher,
        "#!/bin/sh\nexec node \"$(dirname \"$0\")/../../board-server.mjs\" \"$@\"\n",
    )
    .unwrap();
    fs::set_permissions(launcher, fs::Permissions::from_mode(0o755)).unwrap();
    bin
});

fn project(rules: impl ToString) -> Project {
    let mut project = Project::new(rules);
    project.env.push((
        "PATH",
        format!("{}:{}", BIN.display(), env::var("PATH").unwrap()),
    ));
    project
}

fn board() -> Value {
    json!({"command": "board-server", "timeout": 60_000})
}

/// A rule that calls a tool on `Stop`, and keeps the result.
fn caller(name: &str, tool: &str, args: Value) -> Value {
    let set = json!({"result": "${lastResult}"});
    json!({"name": name, "state": {"result": null}, "stop": {"type": "mcp_tool", "tool": tool, "input": args, "setState": set}})
}

fn calls(project: &Project) -> Vec<Value> {
    let text = fs::read_to_string(project.path("calls.jsonl")).unwrap_or_default();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn the_first_release_s_rules_file_runs() {
    let project = project(read("tests/fixtures/board-rules.json"));
    project.check().succeeded();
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
    let mut rules: Value = serde_json::from_str(&read("examples/work-logger.json")).unwrap();
    // On a busy machine Node can take longer to start than the example allows.
    rules["mcpServers"]["board"]["timeout"] = board()["timeout"].take();
    let project = project(rules);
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
    assert!(project.path("memory.jsonl").exists());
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
    while !project.path("waiting").exists() && waiting.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(20));
    }
    project.run(&stop()).silent();
    project.write("release", "");
    Exit::of(waiting).silent();
    assert_eq!(project.state("s"), json!({"r": {"n": 11}}));
}

#[test]
fn streamable_http_works_and_fails_clearly() {
    let mut project = project("");
    let mut command = Command::new(BIN.join("board-server"));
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
