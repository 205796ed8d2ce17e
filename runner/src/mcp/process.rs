//! The process of a stdio server: finding it, starting it and stopping it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use rmcp::{Peer, RoleClient};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, Command};
use tokio::sync::watch;
use tokio::time::timeout;

use super::client::{self, Client};
use crate::failure::Cause;
use crate::rules::server::{Program, expand};

/// How long a server gets to leave once its stdin is closed.
const AFTER_CLOSE: Duration = Duration::from_millis(500);
/// How long it then gets after SIGTERM.
#[cfg(unix)]
const AFTER_SIGTERM: Duration = Duration::from_secs(1);
/// How long a failed server gets to finish what it is writing to stderr.
const LAST_WORDS: Duration = Duration::from_millis(100);
const STDERR_BYTES: usize = 1024;

/// How to start a server, with every variable filled in and every path absolute.
#[derive(Hash, Serialize, Deserialize)]
pub struct Launch {
    /// The command as the user wrote it, for messages.
    written: String,
    program: OsString,
    args: Vec<String>,
    env: Vec<(String, String)>,
    cwd: OsString,
}

impl Launch {
    pub fn resolve(program: &Program, project: &Path) -> Result<Self, String> {
        let written = program.command.clone();
        let expand = |text: &String| expand(text, project);
        let cwd = match &program.cwd {
            Some(cwd) => project.join(expand(cwd)?),
            None => project.to_owned(),
        };
        if !cwd.is_dir() {
            let cwd = cwd.display();
            return Err(format!("cannot start `{written}`: {cwd} is not a folder"));
        }
        let env = program.env.iter();
        let env: Vec<(String, String)> = env
            .map(|(name, value)| Ok((name.clone(), expand(value)?)))
            .collect::<Result<_, String>>()?;
        let own_path = env.iter().find(|(name, _)| name == "PATH");
        let search = own_path.map_or_else(|| env::var_os("PATH"), |(_, path)| Some(path.into()));
        let command = expand(&written)?;
        // On Windows, `npx` is a script that only a search with PATHEXT finds.
        let find = |folder: &Path| which::which_in(&command, search.as_ref(), folder).ok();
        // What is not found is started all the same, so that the system says what is wrong with it.
        let found = find(&cwd).or_else(|| find(project));
        Ok(Self {
            program: found.unwrap_or_else(|| PathBuf::from(&command)).into(),
            args: program.args.iter().map(expand).collect::<Result<_, _>>()?,
            cwd: cwd.into(),
            written,
            env,
        })
    }
}

pub struct Process {
    child: Box<dyn ChildWrapper>,
    /// There once the server has answered `initialize`.
    client: Option<Client>,
    pub stderr: StderrTail,
}

impl Process {
    pub fn start(launch: &Launch) -> Result<Self, Cause> {
        let mut command = Command::new(&launch.program);
        command
            .args(&launch.args)
            .envs(launch.env.iter().cloned())
            .current_dir(&launch.cwd)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        // A launcher such as npx has children, which must end with it.
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        // Linux tells the server even if its supervisor is killed outright.
        #[cfg(target_os = "linux")]
        command.wrap(process_wrap::tokio::PropagateThreadDeath::default());
        let mut child = command
            .spawn()
            .map_err(|error| format!("cannot start `{}`: {error}", launch.written))?;
        let stderr = StderrTail::follow(child.stderr().take().expect("stderr is piped"));
        Ok(Self {
            child,
            client: None,
            stderr,
        })
    }

    /// Makes the protocol's handshake. Call it once.
    pub async fn connect(&mut self) -> Result<Peer<RoleClient>, Cause> {
        let pipes = self.child.stdout().take().zip(self.child.stdin().take());
        let client = client::connect(pipes.expect("stdout and stdin are piped")).await?;
        Ok(self.client.insert(client).peer().clone())
    }

    /// The connection, unless the server has ended or never made one.
    pub fn connection(&mut self) -> Option<Peer<RoleClient>> {
        let running = matches!(self.child.inner_mut().try_wait(), Ok(None));
        let peer = self.client.as_ref()?.peer();
        (running && !peer.is_transport_closed()).then(|| peer.clone())
    }

    /// Stops the server in the steps of the MCP specification: close its stdin, then SIGTERM, then
    /// SIGKILL. A step fails only where the server is gone already.
    pub async fn stop(&mut self) {
        let close = async {
            if let Some(client) = self.client.take() {
                let _ = client.cancel().await;
            }
            self.child.inner_mut().wait().await
        };
        let _ = timeout(AFTER_CLOSE, close).await;
        #[cfg(unix)]
        if self.child.signal(nix::libc::SIGTERM).is_ok() {
            // A launcher may leave at once, while the server that it started is still saving its
            // work. Both hold stderr open until they are gone.
            let gone = async {
                let _ = self.child.inner_mut().wait().await;
                self.stderr.closed().await;
            };
            let _ = timeout(AFTER_SIGTERM, gone).await;
        }
        let _ = self.child.start_kill();
    }
}

/// The end of what a server has written to stderr.
#[derive(Clone)]
pub struct StderrTail(watch::Receiver<Vec<u8>>);

impl StderrTail {
    fn follow(mut stderr: ChildStderr) -> Self {
        let (sender, receiver) = watch::channel(Vec::new());
        tokio::spawn(async move {
            let mut chunk = [0; 8192];
            while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
                sender.send_modify(|kept| {
                    kept.extend(&chunk[..length]);
                    kept.drain(..kept.len().saturating_sub(STDERR_BYTES));
                });
            }
        });
        Self(receiver)
    }

    async fn closed(&mut self) {
        while self.0.changed().await.is_ok() {}
    }

    /// Adds the server's last words to the cause of its failure.
    pub async fn add_to(mut self, cause: &mut Cause) {
        let _ = timeout(LAST_WORDS, self.closed()).await;
        let text = String::from_utf8_lossy(&self.0.borrow()).trim().to_owned();
        if !text.is_empty() {
            cause.details += &format!("; its stderr ends: {text}");
        }
    }
}
