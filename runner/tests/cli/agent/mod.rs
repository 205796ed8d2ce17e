//! hookrun under the real Claude Code, which talks to a scripted model.
//!
//! The agent is a copy that these tests install. It gets an empty environment, a scratch home and a
//! network namespace with only loopback, and never sees the user's settings or credentials.

mod guards;
mod servers;
mod verdicts;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use hookgen::internal::text::process;
use serde_json::{Value, json};

use crate::npm;
use crate::support::*;

const PACKAGE: &str = "@anthropic-ai/claude-code@2.1.358";

/// The agent's program, or why it cannot be run here.
static AGENT: LazyLock<Result<PathBuf, String>> = LazyLock::new(|| {
    process::run(isolated().arg("true"))?;
    // The program itself comes in a second package, which npm picks for this platform.
    let packages = npm::install("claude-code", &[PACKAGE]).join("node_modules/@anthropic-ai");
    let packages = fs::read_dir(packages).unwrap();
    let mut programs = packages.map(|package| package.unwrap().path().join("claude"));
    let program = programs.find(|program| program.is_file());
    program.ok_or_else(|| format!("{PACKAGE} has no program for this platform"))
});

fn isolated() -> Command {
    let mut command = Command::new("sh");
    command.arg(file("tests/fixtures/isolated.sh"));
    command
}

/// A scratch folder with the user's `home`, and beside it the project `app`.
struct Workplace {
    agent: &'static Path,
    scratch: Project,
}

/// One run of the agent, and what the model does in it.
struct Prompt(Value);

fn prompt(text: &str, turns: Value) -> Prompt {
    Prompt(json!({"text": text, "turns": turns, "args": []}))
}

/// A later prompt of the same session.
fn then(text: &str, turns: Value) -> Prompt {
    prompt(text, turns).arg("--continue")
}

impl Prompt {
    fn arg(mut self, arg: &str) -> Self {
        self.0["args"].as_array_mut().unwrap().push(json!(arg));
        self
    }

    fn subagent(mut self, turns: Value) -> Self {
        self.0["subagentTurns"] = turns;
        self
    }
}

/// A turn in which the model calls one tool.
fn call(tool: &str, input: Value) -> Value {
    json!([{"name": tool, "input": input}])
}

fn write(file: &str) -> Value {
    call("Write", json!({"file_path": file, "content": "written"}))
}

fn bash(command: &str) -> Value {
    call("Bash", json!({"command": command}))
}

fn subagent(in_background: bool) -> Value {
    let input = json!({"description": "help", "prompt": "SUBAGENT", "subagent_type": "general-purpose", "run_in_background": in_background});
    call("Agent", input)
}

impl Workplace {
    /// `None`, with a loud notice, where the agent cannot be kept off the network.
    #[allow(
        clippy::explicit_write,
        reason = "it must get past the test runner's capture"
    )]
    fn new() -> Option<Self> {
        let skip = |cause: &&String| {
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            let notice = format!("\n*** SKIPPED {test}: Claude Code cannot run isolated: {cause}");
            writeln!(std::io::stderr(), "{notice}").unwrap();
        };
        let agent = AGENT.as_ref().inspect_err(skip).ok()?;
        let mut scratch = Project::new("");
        let hookrun = Path::new(HOOKRUN).parent().unwrap().to_owned();
        let inherited = env::var_os("PATH").unwrap();
        let path = [hookrun, npm::SERVERS.clone()].into_iter();
        let path = env::join_paths(path.chain(env::split_paths(&inherited))).unwrap();
        scratch.env.push(("PATH", path.into_string().unwrap()));
        let place = Self { agent, scratch };
        let allowed = [
            "Agent",
            "Bash",
            "Edit",
            "Read",
            "Skill",
            "Write",
            "mcp__board",
        ];
        place.allow(&allowed);
        Some(place)
    }

    /// A project in which `hookrun install` has registered `rules`.
    fn with_rules(rules: impl ToString) -> Option<Self> {
        let place = Self::new()?;
        place.write(".claude/rules.json", &rules.to_string());
        let install = place.hookrun("install --rules app/.claude/rules.json");
        assert_eq!(install.status, 0, "{}", install.stderr);
        Some(place)
    }

    /// The tools that run without asking for permission.
    fn allow(&self, tools: &[&str]) {
        let settings = json!({"permissions": {"allow": tools}, "enableAllProjectMcpServers": true});
        self.scratch
            .write("home/.claude/settings.json", settings.to_string());
    }

    /// Gives the agent itself the board's tools.
    fn connect_board(&self) {
        let board = json!({"command": "board-server", "alwaysLoad": true, "timeout": 60_000});
        self.write(
            ".mcp.json",
            &json!({"mcpServers": {"board": board}}).to_string(),
        );
    }

    fn write(&self, name: &str, text: &str) {
        self.scratch.write(&format!("app/{name}"), text);
    }

    fn has(&self, name: &str) -> bool {
        self.scratch.has(&format!("app/{name}"))
    }

    /// Those of `names` that exist in the project.
    fn existing<'n>(&self, names: &[&'n str]) -> Vec<&'n str> {
        names
            .iter()
            .copied()
            .filter(|name| self.has(name))
            .collect()
    }

    fn hookrun(&self, args: &str) -> Exit {
        self.scratch.hookrun(args)
    }

    /// Runs the prompts in turn, and gives all that the model was sent.
    fn run(&self, prompts: impl IntoIterator<Item = Prompt>) -> String {
        let plan = json!({
            "agent": self.agent,
            "project": self.scratch.path("app"),
            "home": self.scratch.path("home"),
            "path": self.scratch.env[0].1,
            "env": {"XDG_STATE_HOME": self.scratch.path("xdg"), "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1", "CLAUDE_CODE_ENABLE_TASKS": "1"},
            "prompts": Vec::from_iter(prompts.into_iter().map(|prompt| prompt.0)),
        });
        self.scratch.write("plan.json", plan.to_string());
        let mut session = isolated();
        session
            .arg("node")
            .arg(file("tests/fixtures/agent-session.mjs"))
            .arg(self.scratch.path("plan.json"));
        let runs: Vec<Value> = serde_json::from_str(&process::run(&mut session).unwrap()).unwrap();
        runs.iter().map(|run| run["requests"].to_string()).collect()
    }
}
