//! Talks to a running test program: one line of JSON in, one line out.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value};
use tempfile::NamedTempFile;

use crate::languages::program::Program;

const TIMEOUT: Duration = Duration::from_secs(60);

/// What a test program saw while it ran one case.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Observation {
    /// `{result}` or `{error}`; under the `command` envelope `{status, stdout, stderr}`.
    pub reply: Value,
    /// The input that the last handler of each hook got, encoded again.
    pub inputs: Map<String, Value>,
    pub events: Vec<String>,
    /// The message of each call of the error callback.
    pub errors: Vec<String>,
    pub has_hooks: bool,
    pub write_failed: bool,
    /// Why an output in the case does not decode, if it does not.
    pub invalid: Option<String>,
}

pub struct Session {
    child: Child,
    requests: Sender<String>,
    answers: Receiver<String>,
    stderr: NamedTempFile,
}

impl Session {
    pub fn start(program: &Program) -> io::Result<Self> {
        let stderr = NamedTempFile::new()?;
        let mut child = program
            .command()
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr.reopen()?)
            .spawn()?;
        let (mut stdin, stdout) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .ok_or(io::ErrorKind::BrokenPipe)?;
        // Both pipes are served by threads, so a program that hangs cannot hang us.
        let (requests, outbox) = mpsc::channel::<String>();
        thread::spawn(move || {
            outbox
                .iter()
                .try_for_each(|line| stdin.write_all(line.as_bytes()))
        });
        let (inbox, answers) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| inbox.send(line))
        });
        Ok(Self {
            child,
            requests,
            answers,
            stderr,
        })
    }

    /// Runs one `{params, handlers, write}`. After an error the session is of no more use.
    pub fn ask(&mut self, request: &Value) -> Result<Observation, String> {
        self.ask_patiently(request, Duration::ZERO)
    }

    /// Like [`Session::ask`], for a request whose handlers hang for `hang_time`.
    pub fn ask_patiently(
        &mut self,
        request: &Value,
        hang_time: Duration,
    ) -> Result<Observation, String> {
        let limit = TIMEOUT + hang_time;
        let _ = self.requests.send(format!("{request}\n"));
        match self.answers.recv_timeout(limit) {
            Ok(line) => serde_json::from_str(&line)
                .map_err(|cause| format!("cannot read the test program's answer: {cause}")),
            Err(RecvTimeoutError::Timeout) => {
                Err(format!("no answer within {} s", limit.as_secs()))
            }
            Err(RecvTimeoutError::Disconnected) => {
                let stderr = std::fs::read(self.stderr.path()).unwrap_or_default();
                let tail = String::from_utf8_lossy(&stderr[stderr.len().saturating_sub(4000)..]);
                Err(format!("the process died\n{}", tail.trim_end()))
            }
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
