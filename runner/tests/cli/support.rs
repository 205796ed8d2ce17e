use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const HOOKRUN: &str = env!("CARGO_BIN_EXE_hookrun");

/// A folder with `rules.json`, and with the user's home in `home`.
pub struct Project {
    dir: TempDir,
    pub env: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub struct Exit {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn file(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn read(relative: &str) -> String {
    fs::read_to_string(file(relative)).unwrap()
}

pub fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    base
}

/// An event of the session `s`.
pub fn event(name: &str, fields: Value) -> Value {
    let base = json!({"hook_event_name": name, "session_id": "s", "transcript_path": "transcript.jsonl", "cwd": "/"});
    with(base, fields)
}

pub fn stop() -> Value {
    event("Stop", json!({}))
}

pub fn tool_event(name: &str, tool: &str) -> Value {
    event(
        name,
        json!({"tool_name": tool, "tool_input": {}, "tool_use_id": "u"}),
    )
}

pub fn tool_result(tool: &str, response: Value) -> Value {
    with(
        tool_event("PostToolUse", tool),
        json!({"tool_response": response}),
    )
}

/// A rule that counts `Stop` events in `n`.
pub fn counter(name: &str) -> Value {
    json!({"name": name, "state": {"n": 0}, "stop": {"type": "state", "setState": {"n": "${state.n + 1}"}}})
}

/// A rule that gives `output` to every `event`.
pub fn responding(name: &str, event: &str, output: Value) -> Value {
    json!({"name": name, event: {"type": "respond", "output": output}})
}

/// An answer to `PreToolUse`.
pub fn permission(decision: &str, reason: &str) -> Value {
    let specific = json!({"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason});
    json!({"hookSpecificOutput": specific})
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

/// Waits for something that another process does.
#[track_caller]
pub fn eventually(mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed().as_secs() < 60, "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}

impl Project {
    pub fn new(rules: impl ToString) -> Self {
        let project = Self {
            dir: TempDir::new().unwrap(),
            env: Vec::new(),
        };
        project.write("rules.json", rules.to_string());
        fs::create_dir(project.path("home")).unwrap();
        project
    }

    pub fn of_rules(rules: &[Value]) -> Self {
        Self::new(json!({"hooks": rules}))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// The values in a file of JSON lines, which need not exist.
    pub fn lines(&self, name: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.path(name)).unwrap_or_default();
        let lines = text.lines();
        lines
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// A command that sees this project's folders, and none of the real user's.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.dir.path())
            .env("HOME", self.path("home"))
            .env("XDG_STATE_HOME", self.path("xdg"))
            .env("XDG_RUNTIME_DIR", self.path("home"))
            .env("CLAUDE_CONFIG_DIR", self.path("home/.claude"))
            .env_remove("CLAUDE_PROJECT_DIR")
            .envs(self.env.iter().cloned())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Starts hookrun, which waits for its stdin.
    pub fn spawn(&self, args: &str) -> Child {
        let mut command = self.command(HOOKRUN);
        command.args(args.split_whitespace()).spawn().unwrap()
    }

    /// Runs a command that reads no event.
    pub fn hookrun(&self, args: &str) -> Exit {
        Exit::of(self.spawn(args))
    }

    pub fn run_with(&self, flags: &str, event: &(impl ToString + ?Sized)) -> Exit {
        let args = format!("run --rules rules.json --state state.db {flags}");
        Exit::of(send(self.spawn(&args), event))
    }

    pub fn log(&self) -> String {
        self.hookrun("log --state state.db").stdout
    }

    pub fn spawn_run(&self) -> Child {
        self.spawn("run --rules rules.json --state state.db")
    }

    pub fn run(&self, event: &(impl ToString + ?Sized)) -> Exit {
        Exit::of(send(self.spawn_run(), event))
    }

    /// Runs one process for each event, and lets them all go at once.
    pub fn run_at_once(&self, events: &[Value]) -> Vec<Exit> {
        let waiting: Vec<Child> = events.iter().map(|_| self.spawn_run()).collect();
        let running: Vec<Child> = waiting
            .into_iter()
            .zip(events)
            .map(|(child, event)| send(child, event))
            .collect();
        running.into_iter().map(Exit::of).collect()
    }

    pub fn check(&self) -> Exit {
        Exit::of(self.spawn("check --rules rules.json"))
    }

    pub fn state(&self, session: &str) -> Value {
        self.hookrun(&format!("state {session} --state state.db"))
            .json()
    }
}

pub fn send(mut child: Child, event: &(impl ToString + ?Sized)) -> Child {
    child
        .stdin
        .take()
        .unwrap()
        .write_all(event.to_string().as_bytes())
        .unwrap();
    child
}

impl Exit {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn succeeded(&self) -> &str {
        assert_eq!((self.status, self.stderr.as_str()), (0, ""));
        &self.stdout
    }

    #[track_caller]
    pub fn silent(&self) {
        assert_eq!(self.succeeded(), "");
    }

    #[track_caller]
    pub fn answer(&self) -> Value {
        serde_json::from_str(self.succeeded()).unwrap()
    }

    /// The answer, whatever is on stderr.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 0, "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Status 1, nothing on stdout, and each of `parts` on stderr.
    #[track_caller]
    pub fn failed(&self, parts: &[&str]) {
        assert_eq!(
            (self.status, self.stdout.as_str()),
            (1, ""),
            "{}",
            self.stderr
        );
        assert_has(&self.stderr, parts);
    }
}
