//! Drives the real Copilot runtime over JSON-RPC, offline.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support;

const PACKAGE: &str = "@github/copilot-sdk@1.0.15";

pub struct Runtime {
    child: Child,
    messages: Receiver<Value>,
    next_id: u64,
    model_url: String,
}

fn executable() -> PathBuf {
    let dir = support::tools(&PACKAGE.replace(['@', '/'], "-")[1..], |dir| {
        support::run(
            Command::new("npm")
                .args(["install", "--ignore-scripts", "--prefix"])
                .arg(dir)
                .arg(PACKAGE),
        );
    });
    let children = |dir: PathBuf| {
        fs::read_dir(dir)
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
    };
    let platforms = children(dir.join("node_modules/@github"))
        .flat_map(|package| children(package.join("prebuilds")));
    platforms
        .map(|platform| platform.join("copilot-runtime"))
        .find(|path| path.exists())
        .expect("the package brings a runtime for this platform")
}

fn read_frame(from: &mut impl BufRead) -> Option<Value> {
    let mut length = 0;
    for line in from
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
    {
        length = line
            .strip_prefix("Content-Length: ")
            .map_or(length, |digits| digits.parse().unwrap());
    }
    serde_json::from_reader(from.take(length)).ok()
}

impl Runtime {
    pub fn start(home: &Path, model_url: String) -> Self {
        let mut child = Command::new(executable())
            .args([
                "--headless",
                "--stdio",
                "--no-auto-update",
                "--no-auto-login",
            ])
            .env_clear()
            .envs([
                ("COPILOT_OFFLINE", "true"),
                ("COPILOT_AUTO_UPDATE", "false"),
                ("COPILOT_MODEL", "mock"),
            ])
            .env("COPILOT_PROVIDER_BASE_URL", &model_url)
            .env("HOME", home)
            .env("PATH", std::env::var_os("PATH").unwrap())
            .current_dir(home)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        let (inbox, messages) = mpsc::channel();
        thread::spawn(move || {
            std::iter::from_fn(|| read_frame(&mut stdout))
                .try_for_each(|message| inbox.send(message))
        });
        Self {
            child,
            messages,
            next_id: 0,
            model_url,
        }
    }

    /// Runs one turn of a new session. `answer` gives the reply to the params of each hook.
    pub fn turn(&mut self, dir: &Path, answer: &mut dyn FnMut(&Value) -> Value) {
        let settings = json!({
            "model": "mock", "provider": {"type": "openai", "baseUrl": self.model_url}, "hooks": true,
            "requestPermission": true, "workingDirectory": dir, "enableSessionTelemetry": false,
        });
        let id = self.call("session.create", &settings);
        let session =
            self.serve(answer, |message| message["id"] == id)["result"]["sessionId"].take();
        self.call(
            "session.send",
            &json!({"sessionId": session, "prompt": "go"}),
        );
        self.serve(answer, |message| {
            message["params"]["event"]["type"] == "session.idle"
        });
        let id = self.call("session.destroy", &json!({"sessionId": session}));
        self.serve(answer, |message| message["id"] == id);
    }

    /// Answers the runtime until a response or an event satisfies `is_awaited`.
    fn serve(
        &mut self,
        answer: &mut dyn FnMut(&Value) -> Value,
        is_awaited: impl Fn(&Value) -> bool,
    ) -> Value {
        loop {
            let message = self
                .messages
                .recv_timeout(Duration::from_secs(120))
                .expect("the runtime fell silent");
            assert!(message.get("error").is_none(), "{message}");
            let (params, event) = (&message["params"], &message["params"]["event"]);
            if message["method"] == "hooks.invoke" {
                self.send(answer(params), &message["id"]);
            } else if event["type"] == "permission.requested" {
                let approval = json!({"sessionId": params["sessionId"], "requestId": event["data"]["requestId"], "result": {"kind": "approve-once"}});
                self.call(
                    "session.permissions.handlePendingPermissionRequest",
                    &approval,
                );
            } else if is_awaited(&message) {
                return message;
            }
        }
    }

    fn call(&mut self, method: &str, params: &Value) -> u64 {
        self.next_id += 1;
        self.send(
            json!({"method": method, "params": params}),
            &self.next_id.into(),
        );
        self.next_id
    }

    fn send(&mut self, mut message: Value, id: &Value) {
        (message["jsonrpc"], message["id"]) = ("2.0".into(), id.clone());
        let body = message.to_string();
        write!(
            self.child.stdin.as_mut().unwrap(),
            "Content-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
