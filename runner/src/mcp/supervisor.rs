//! The hookrun process that owns a stdio server, and how a hook talks to it.
//!
//! The hook sends one [`Request`] as a line of JSON, and gets one [`Reply`] in the same way. If the
//! hook hangs up before that, the call is cancelled.

use std::io::{self, BufRead, Read, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use rmcp::{Peer, RoleClient};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::process::{Launch, Process, StderrTail};
use super::{Call, Reply, client};
use crate::failure::Cause;

/// The hidden command that runs a supervisor.
pub const COMMAND: &str = "supervise";

/// How long a hook gets to send its request, and to take its reply.
const HOOK_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub launch: Launch,
    pub call: Call,
}

/// A new supervisor, which lacks only its stdin and stdout.
pub(super) fn command() -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    // The agent waits until nobody holds the hook's stderr open.
    command.arg(COMMAND).stderr(Stdio::null());
    // An agent ends a hook by signalling its whole group.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    Ok(command)
}

/// Makes one call through a supervisor of its own, and waits until the server has stopped.
pub(super) fn call_once(request: &Request) -> Reply {
    let mut supervisor = command()
        .and_then(|mut command| command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn())
        .map_err(|error| format!("cannot start hookrun again: {error}"))?;
    let pipes = supervisor.stdout.take().zip(supervisor.stdin.take());
    let (replies, requests) = pipes.expect("both are piped");
    let reply = ask(replies, requests, request);
    // The reply stands, however the supervisor ends.
    let _ = supervisor.wait();
    reply
}

pub(super) fn ask(replies: impl Read, mut requests: impl Write, request: &Request) -> Reply {
    let mut line = String::new();
    let exchanged = requests
        .write_all(&json_line(request))
        .and_then(|()| io::BufReader::new(replies).read_line(&mut line));
    match exchanged {
        Ok(0) => Err("the process that runs the server has ended".into()),
        Ok(_) => serde_json::from_str(&line)
            .unwrap_or_else(|error| Err(Cause::with_details("cannot read the result", error))),
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(request.call.timed_out()),
        Err(error) => Err(format!("lost the process that runs the server: {error}").into()),
    }
}

fn json_line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("a message has only text as keys");
    line.push(b'\n');
    line
}

/// The supervisor's own `main`. It serves the one hook on its stdin and stdout. With an `idle`
/// time, its stdin is a socket instead, on which it serves any number of hooks.
pub fn run(idle: Option<Duration>) -> Result<(), Cause> {
    client::block_on(async {
        let terminated = terminated().map_err(|error| error.to_string())?;
        match idle {
            #[cfg(unix)]
            Some(idle) => super::keep_alive::listen(idle, terminated)
                .await
                .map_err(|error| error.to_string())?,
            _ => {
                let supervisor = Supervisor::default();
                tokio::select! {
                    _ = supervisor.serve(tokio::io::stdin(), tokio::io::stdout()) => {}
                    () = terminated => {}
                }
                supervisor.stop().await;
            }
        }
        Ok(())
    })
}

/// Resolves when this process is asked to end.
fn terminated() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut signal = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut signal = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        signal.recv().await;
    })
}

#[derive(Default)]
pub(super) struct Supervisor {
    /// Locked while the server starts or stops, and never during a call.
    server: Mutex<Option<Process>>,
}

impl Supervisor {
    /// Answers one request. Returns whether the server gave a result.
    pub async fn serve(
        &self,
        requests: impl AsyncRead + Unpin,
        mut replies: impl AsyncWrite + Unpin,
    ) -> bool {
        let mut lines = BufReader::new(requests).lines();
        let Ok(Ok(Some(line))) = timeout(HOOK_TIMEOUT, lines.next_line()).await else {
            return false;
        };
        let reply = match serde_json::from_str(&line) {
            Ok(request) => tokio::select! {
                reply = self.call(&request) => reply,
                _hung_up = lines.next_line() => return false,
            },
            Err(error) => Err(Cause::with_details("cannot send the call", error)),
        };
        let send = async {
            replies.write_all(&json_line(&reply)).await?;
            replies.flush().await
        };
        // A hook that has gone needs no reply.
        let _ = timeout(HOOK_TIMEOUT, send).await;
        reply.is_ok()
    }

    /// A call that fails is never repeated, since the tool may have done its work.
    async fn call(&self, Request { launch, call }: &Request) -> Reply {
        let mut stderr = None;
        let exchange =
            async { client::call(&self.connect(launch, &mut stderr).await?, call).await };
        let reply = timeout(call.timeout, exchange).await;
        let mut reply = reply.unwrap_or_else(|_| Err(call.timed_out()));
        if let (Err(cause), Some(stderr)) = (&mut reply, stderr) {
            stderr.add_to(cause).await;
        }
        reply
    }

    /// The connection to the server, which is started if none is running.
    async fn connect(
        &self,
        launch: &Launch,
        stderr: &mut Option<StderrTail>,
    ) -> Result<Peer<RoleClient>, Cause> {
        let mut server = self.server.lock().await;
        if let Some(process) = &mut *server {
            if let Some(connection) = process.connection() {
                *stderr = Some(process.stderr.clone());
                return Ok(connection);
            }
            process.stop().await;
            *server = None;
        }
        let process = server.insert(Process::start(launch)?);
        *stderr = Some(process.stderr.clone());
        process.connect().await
    }

    /// Stops a server that has died or no longer answers, so that the next call gets a new one.
    #[cfg(unix)]
    pub async fn stop_if_unresponsive(&self) {
        const PING_TIMEOUT: Duration = Duration::from_secs(1);
        let mut server = self.server.lock().await;
        let Some(process) = &mut *server else { return };
        if let Some(connection) = process.connection() {
            let ping = rmcp::model::ClientRequest::PingRequest(Default::default());
            let answered = timeout(PING_TIMEOUT, connection.send_request(ping)).await;
            if answered.is_ok() {
                return;
            }
        }
        process.stop().await;
        *server = None;
    }

    pub async fn stop(&self) {
        if let Some(mut process) = self.server.lock().await.take() {
            process.stop().await;
        }
    }
}
