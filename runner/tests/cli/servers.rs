//! How a stdio server is found, started and stopped.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::mcp::{board, caller, project};
use crate::support::*;

/// A process that has ended but has not been waited for is not running.
pub fn is_running(pid: impl ToString) -> bool {
    let mut ps = Command::new("ps");
    let state = ps
        .args(["-o", "stat=", "-p", pid.to_string().trim()])
        .output();
    let state = String::from_utf8(state.unwrap().stdout).unwrap();
    !state.trim().is_empty() && !state.trim().starts_with('Z')
}

fn calling(server: &str) -> Value {
    let mut rule = caller("r", "whoami", json!({}));
    rule["stop"]["server"] = json!(server);
    rule
}

#[test]
fn a_relative_command_and_cwd_start_from_the_project() {
    let project = project("");
    project.write("tools/board", "#!/bin/sh\nexec board-server\n");
    project.write("data/keep", "");
    fs::set_permissions(
        project.path("tools/board"),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let root = project.path("").canonicalize().unwrap();
    for (server, cwd) in [
        (json!({"command": "./tools/board"}), ""),
        (json!({"command": "sh", "args": ["tools/board"]}), ""),
        (json!({"command": "tools/board", "cwd": "data"}), "data"),
        (
            json!({"command": "./board", "cwd": "${CLAUDE_PROJECT_DIR}/tools"}),
            "tools",
        ),
    ] {
        let rules = json!({"mcpServers": {"b": with(board(), server)}, "hooks": [calling("b")]});
        // The agent names the project, or else the rules file lies in its `.claude`.
        for (file, named) in [
            ("rules.json", root.to_str().unwrap()),
            (".claude/rules.json", ""),
        ] {
            project.write(file, rules.to_string());
            let mut hook = project.command(HOOKRUN);
            hook.args([
                "run",
                "--state",
                "../state.db",
                "--rules",
                &format!("../{file}"),
            ])
            .env("CLAUDE_PROJECT_DIR", named)
            .current_dir(project.path("home"));
            Exit::of(send(hook.spawn().unwrap(), &stop())).silent();
            let seen = project.state("s")["r"]["result"]["cwd"].take();
            assert_eq!(std::path::Path::new(seen.as_str().unwrap()), root.join(cwd));
        }
    }
    let server = with(board(), json!({"cwd": "gone"}));
    let rules = json!({"mcpServers": {"b": server}, "hooks": [calling("b")]});
    project.write("rules.json", rules.to_string());
    project.run(&stop()).failed(&["gone is not a folder"]);
}

#[test]
fn only_a_named_server_of_the_project_is_used() {
    let project = project(json!({"hooks": [calling("board")]}));
    project
        .check()
        .failed(&["unknown server `board`", ".mcp.json"]);
    let servers = json!({
        "board": with(board(), json!({"description": "for the agent"})),
        "other": {"command": "touch", "args": ["started"]},
        "old": {"type": "sse", "url": "nowhere"},
    });
    project.write(
        ".mcp.json",
        format!("\u{feff}{}\r\n", json!({"mcpServers": servers})),
    );
    project.check().succeeded();
    project.run(&stop()).silent();
    assert_eq!(project.state("s")["r"]["result"]["count"], 1);

    let impatient = json!({"board": {"from": ".mcp.json", "timeout": 1}});
    for (rules, check, run) in [
        (
            json!({"hooks": [calling("baord")]}),
            Some("did you mean `board`?"),
            "unknown server",
        ),
        (
            json!({"hooks": [calling("old")]}),
            Some(".mcp.json:1:"),
            "server type `sse`",
        ),
        (
            json!({"hooks": [caller("r", "t", json!({}))]}),
            Some("no server"),
            "no server",
        ),
        (
            json!({"mcpServers": impatient, "hooks": [calling("board")]}),
            None,
            "after 1 ms",
        ),
    ] {
        project.write("rules.json", rules.to_string());
        match check {
            Some(cause) => project.check().failed(&[cause]),
            None => drop(project.check().succeeded()),
        }
        project.run(&stop()).failed(&[run]);
    }
    assert!(!project.has("started"));

    project.write(".mcp.json", "{");
    let rules = json!({"mcpServers": {"board": board()}, "hooks": [calling("board")]});
    project.write("rules.json", rules.to_string());
    project.run(&stop()).silent();
}

/// A server that never answers, notes each step of being stopped, and has to be killed.
fn stubborn(timeout: u32) -> Project {
    let script = "trap 'echo term >> steps' TERM; echo $$ > pid; cat > /dev/null; \
                  echo closed >> steps; while :; do sleep 0.05; done";
    let server = json!({"command": "sh", "args": ["-c", script], "timeout": timeout});
    Project::new(json!({"mcpServers": {"b": server}, "hooks": [calling("b")]}))
}

#[test]
fn a_server_is_stopped_by_closing_stdin_then_sigterm_then_sigkill() {
    let project = stubborn(1000);
    project.run(&stop()).failed(&["timed out"]);
    assert_eq!(project.read("steps"), "closed\nterm\n");
    eventually(|| !is_running(project.read("pid")));
}

#[test]
fn a_server_is_stopped_when_the_agent_kills_the_hook() {
    for signal in [Signal::SIGTERM, Signal::SIGKILL] {
        let project = stubborn(600_000);
        let mut hook = project.command(HOOKRUN);
        hook.args(["run", "--rules", "rules.json"]).process_group(0);
        let mut hook = send(hook.spawn().unwrap(), &stop());
        eventually(|| project.has("pid") && project.read("pid").ends_with('\n'));
        killpg(Pid::from_raw(hook.id().cast_signed()), signal).unwrap();
        hook.wait().unwrap();
        eventually(|| !is_running(project.read("pid")));
        assert_eq!(project.read("steps"), "closed\nterm\n");
    }
}
