//! `hookrun` against starting Python, and under Claude Code against that agent's own MCP hook.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use hookgen::internal::text::process;
use serde_json::{Value, json};

use super::measure::{once, side_by_side};
use super::tools::report;
use super::{cache, python, release, table};
use crate::{Result, root};

const PACKAGES: [&str; 2] = [
    "@anthropic-ai/claude-code@2.1.358",
    "@modelcontextprotocol/sdk@1.32.3",
];
const ROUNDS: usize = 3;
const TURNS: usize = 20;

pub fn run() -> Result {
    against_python()?;
    match process::run(isolated().arg("true")) {
        Ok(_) => under_claude_code()?,
        Err(cause) => eprintln!("\nSkipping Claude Code, which needs a network namespace: {cause}"),
    }
    Ok(())
}

fn against_python() -> Result {
    let dir = tempfile::tempdir()?;
    let action = json!({"type": "state", "setState": {"calls": "${state.calls + 1}"}});
    let rules = json!({"hooks": [{"name": "counter", "events": ["PostToolUse"], "state": {"calls": 0}, "postToolUse": action}]});
    let event = json!({
        "hook_event_name": "PostToolUse", "session_id": "session", "transcript_path": "transcript.jsonl", "cwd": "/project",
        "tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_response": {"stdout": ""}, "tool_use_id": "call",
    });
    fs::write(dir.path().join("rules.json"), rules.to_string())?;
    fs::write(dir.path().join("event.json"), event.to_string())?;
    let mut hookrun = release("hookrun");
    hookrun
        .args(["run", "--rules", "rules.json", "--state", "state.db"])
        .current_dir(&dir);
    let mut python = python()?;
    python.args(["-c", "import json"]);
    let costs = side_by_side(
        201,
        || once(hookrun.stdin(File::open(dir.path().join("event.json"))?), 0),
        || once(&mut python, 0),
    )?;
    report(
        "hookrun against starting Python",
        [
            "An event that updates state",
            "`python3 -c \"import json\"`",
        ],
        costs,
    );
    Ok(())
}

/// The time of a turn in which the model writes a file, and a hook then calls an MCP tool.
fn under_claude_code() -> Result {
    let (agent, server) = install()?;
    let hookrun = format!(
        "{} run --rules rules.json",
        json!(release("hookrun").get_program().to_string_lossy())
    );
    let command = json!({"type": "command", "command": hookrun});
    let built_in = json!({"type": "mcp_tool", "server": "board", "tool": "log_work_entry", "input": {"taskId": "T-1"}});
    let board = json!({"command": "node", "args": [server], "alwaysLoad": true});
    let mut kept = board.clone();
    kept["keepAlive"] = json!(3000);
    let sides = [
        ("Claude Code's own `mcp_tool` hook", &built_in, &board),
        ("hookrun with `keepAlive`", &command, &kept),
        ("hookrun without it", &command, &board),
    ];
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        for ((_, hook, board), times) in sides.iter().zip(&mut times) {
            times.extend(turn_times(&agent, hook, board)?);
        }
    }
    let medians = times.map(|mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    table("hookrun under Claude Code", &["Hook", "Tool turn", "Ratio"]);
    for ((name, ..), median) in sides.iter().zip(medians) {
        println!("| {name} | {median:.0} ms | {:.2} |", median / medians[0]);
    }
    Ok(())
}

/// Gives the agent's program, and the script of a server on the official Node SDK.
fn install() -> Result<(PathBuf, PathBuf)> {
    let home = cache().join("claude-code");
    let mut npm = Command::new("npm");
    npm.args(["install", "--ignore-scripts", "--prefix"]);
    process::run(npm.arg(&home).args(PACKAGES))?;
    let server = home.join("board-server.mjs");
    fs::copy(fixture("board-server.mjs"), &server)?;
    let packages = fs::read_dir(home.join("node_modules/@anthropic-ai"))?;
    let mut programs = packages.flatten().map(|it| it.path().join("claude"));
    let agent = programs.find(|program| program.is_file());
    Ok((
        agent.ok_or("Claude Code has no program for this platform")?,
        server,
    ))
}

/// Runs one session, and gives the milliseconds between the model's requests.
fn turn_times(agent: &Path, hook: &Value, board: &Value) -> Result<Vec<f64>> {
    let dir = tempfile::tempdir()?;
    let project = dir.path().join("project");
    fs::create_dir_all(project.join(".claude"))?;
    let action = json!({"type": "mcp_tool", "tool": "log_work_entry", "args": {"taskId": "T-1"}});
    let servers = json!({"board": board});
    let write = |turn| json!([{"name": "Write", "input": {"file_path": format!("{turn}.txt"), "content": "text"}}]);
    let prompt = json!({
        "text": "go", "turns": Vec::from_iter((0..TURNS).map(write)),
        "args": ["--allowedTools=Write", "--mcp-config=servers.json"],
    });
    for (name, content) in [
        (
            ".claude/settings.json",
            json!({"hooks": {"PostToolUse": [{"hooks": [hook]}]}}),
        ),
        ("servers.json", json!({"mcpServers": servers})),
        (
            "rules.json",
            json!({"mcpServers": servers, "hooks": [{"name": "log", "postToolUse": action}]}),
        ),
        (
            "plan.json",
            json!({"agent": agent, "project": project, "home": dir.path(), "path": std::env::var("PATH")?, "prompts": [prompt]}),
        ),
    ] {
        fs::write(project.join(name), content.to_string())?;
    }
    let mut session = isolated();
    session.arg("node").arg(fixture("agent-session.mjs"));
    let runs: Value = serde_json::from_str(&process::run(session.arg(project.join("plan.json")))?)?;
    let calls = fs::read_to_string(project.join("calls.jsonl")).unwrap_or_default();
    if calls.lines().count() != TURNS {
        return Err(format!("the hook {hook} did not call its tool in every turn").into());
    }
    let requests = runs[0]["requests"].as_array().into_iter().flatten();
    let arrivals = Vec::from_iter(requests.filter_map(|request| request["at"].as_f64()));
    Ok(arrivals.windows(2).map(|pair| pair[1] - pair[0]).collect())
}

fn isolated() -> Command {
    let mut command = Command::new("sh");
    command.arg(fixture("isolated.sh"));
    command
}

fn fixture(name: &str) -> PathBuf {
    root().join("runner/tests/fixtures").join(name)
}
