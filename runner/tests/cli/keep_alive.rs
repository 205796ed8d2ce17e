//! Servers that serve more than one event.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, geteuid};
use serde_json::{Value, json};

use crate::mcp::{board, project};
use crate::servers::is_running;
use crate::support::*;

/// Rules that call the board's tool named by the event's `tool_name`, and answer with its result.
fn rules(settings: Value) -> Value {
    let rule = |tool: &str| {
        let action = json!({"type": "mcp_tool", "tool": tool, "output": "${lastResult}"});
        json!({"name": tool, "if": format!("toolName == '{tool}'"), "preToolUse": action})
    };
    let server = with(with(board(), json!({"keepAlive": 20_000})), settings);
    json!({"mcpServers": {"b": server}, "hooks": (["whoami", "crash", "freeze", "wait"].map(rule))})
}

fn call(tool: &str) -> Value {
    tool_event("PreToolUse", tool)
}

/// The server's `pid`, its `parent`, and the `count` of these calls that it has had.
#[track_caller]
fn whoami(project: &Project) -> Value {
    project.run(&call("whoami")).answer()
}

fn sockets(project: &Project) -> PathBuf {
    project.path(&format!("home/hookrun-{}", geteuid()))
}

fn signal(pid: &Value, signal: Signal) {
    let pid = Pid::from_raw(pid.as_i64().unwrap().try_into().unwrap());
    kill(pid, signal).unwrap();
}

#[test]
fn parallel_events_share_one_server_which_remembers() {
    let project = project(rules(json!({})));
    let exits = project.run_at_once(&vec![call("whoami"); 30]);
    let counts = exits.iter().map(|exit| exit.answer()["count"].as_u64());
    assert_eq!(BTreeSet::from_iter(counts.flatten()), (1..=30).collect());

    let slow = send(project.spawn_run(), &call("wait"));
    eventually(|| project.has("waiting"));
    assert_eq!(whoami(&project)["count"], 31);
    project.write("release", "");
    Exit::of(slow).failed(&["must give an object"]);
}

#[test]
fn another_project_setting_or_environment_gets_another_server() {
    let mut project = project(rules(json!({})));
    let first = whoami(&project);
    // These change from event to event.
    project.env.push(("OLDPWD", "/elsewhere".to_owned()));
    project.env.push(("CLAUDE_CODE_SESSION_ID", "t".to_owned()));
    assert_eq!(whoami(&project)["pid"], first["pid"]);

    project.env.push(("BOARD_TOKEN", "another".to_owned()));
    assert_eq!(whoami(&project)["count"], 1);
    for settings in [
        json!({"args": ["x"]}),
        json!({"env": {"A": "b"}}),
        json!({"cwd": project.path("home")}),
    ] {
        project.write("rules.json", rules(settings).to_string());
        assert_eq!(whoami(&project)["count"], 1);
    }
    let other = project.path("home").display().to_string();
    project.env.push(("CLAUDE_PROJECT_DIR", other));
    assert_eq!(whoami(&project)["count"], 1);
}

#[test]
fn a_server_or_supervisor_that_dies_is_replaced() {
    let project = project(rules(json!({})));
    whoami(&project);
    project
        .run(&call("crash"))
        .failed(&["closed the connection"]);
    for (victim, how) in [
        ("pid", Signal::SIGKILL),
        ("parent", Signal::SIGTERM),
        ("parent", Signal::SIGKILL),
    ] {
        let server = whoami(&project);
        assert_eq!(server["count"], 1);
        signal(&server[victim], how);
        eventually(|| !is_running(&server["pid"]));
    }
    assert_eq!(whoami(&project)["count"], 1);
    let calls = project.lines("calls.jsonl");
    let crashes = calls.iter().filter(|call| call.get("crash").is_some());
    assert_eq!(crashes.count(), 1);
}

#[test]
fn a_server_that_hangs_is_replaced_and_one_that_is_only_slow_is_not() {
    let project = project(rules(json!({})));
    let server = whoami(&project);
    let abandon = |tool: &str| {
        let mut hook = send(project.spawn_run(), &call(tool));
        eventually(|| project.read("calls.jsonl").contains(tool));
        hook.kill().unwrap();
        hook.wait().unwrap();
    };
    abandon("wait");
    assert_eq!(whoami(&project)["pid"], server["pid"]);
    project.write("release", "");
    abandon("freeze");
    eventually(|| !is_running(&server["pid"]));
    assert_eq!(whoami(&project)["count"], 1);
}

#[test]
fn an_idle_server_leaves_nothing_behind_and_no_call_is_lost_to_that() {
    let project = project(rules(json!({"keepAlive": 1})));
    let servers = [(); 4].map(|()| whoami(&project));
    for server in servers {
        eventually(|| !is_running(&server["pid"]) && !is_running(&server["parent"]));
    }
    assert_eq!(fs::read_dir(sockets(&project)).unwrap().count(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn only_the_user_can_reach_a_server_or_none_is_kept() {
    let project = project(rules(json!({})));
    let kept = whoami(&project);
    let folder = sockets(&project);
    let mode = fs::metadata(&folder).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o700);

    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    let exit = project.run(&call("whoami"));
    assert_has(&exit.stderr, &["cannot keep `b` alive", "not private"]);
    assert!(exit.json()["pid"] != kept["pid"] && !is_running(&exit.json()["pid"]));
}
