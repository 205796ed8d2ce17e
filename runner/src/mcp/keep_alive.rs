//! A supervisor that outlives the hook, so that later events find their server running.
//!
//! It listens on a Unix socket in a folder that only this user can enter. The socket is named by a
//! hash of all that the server could depend on, so another project or setting gets another server.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use nix::unistd::geteuid;
use tokio::io::AsyncWriteExt;
use tokio::task::JoinSet;

use super::supervisor::{self, Request, Supervisor};
use crate::{private, project};

/// The byte with which a supervisor takes on a connection. One that is leaving hangs up without
/// it, and since the hook has sent nothing yet, it can safely try again.
const GREETING: u8 = b'\n';
const MAX_ATTEMPTS: usize = 5;
/// The supervisor enforces a call's timeout. The hook waits this much longer, in case the
/// supervisor itself is stuck.
const SLACK: Duration = Duration::from_secs(3);
/// A socket's whole path must fit in 104 bytes on macOS.
const MAX_BASE_BYTES: usize = 60;

/// Connects to the supervisor of a server, and starts one if there is none.
pub fn connect(
    name: &str,
    project: &Path,
    request: &Request,
    idle: Duration,
) -> io::Result<UnixStream> {
    let environment = environment(project);
    let mut hasher = DefaultHasher::new();
    let version = env!("CARGO_PKG_VERSION");
    (version, name, project, &request.launch, &environment).hash(&mut hasher);
    (request.call.timeout, idle).hash(&mut hasher);
    let folder = socket_folder()?;
    let socket = folder.join(format!("{:016x}", hasher.finish()));

    for _ in 0..MAX_ATTEMPTS {
        let mut stream = UnixStream::connect(&socket).or_else(|_| {
            // Of several parallel events, one starts the supervisor and the others find it.
            let lock = File::open(&folder)?;
            lock.lock()?;
            UnixStream::connect(&socket).or_else(|_| start(&socket, &environment, idle))
        })?;
        stream.set_read_timeout(Some(request.call.timeout + SLACK))?;
        stream.set_write_timeout(Some(request.call.timeout + SLACK))?;
        match stream.read_exact(&mut [GREETING]) {
            Ok(()) => return Ok(stream),
            Err(error) if error.kind() == ErrorKind::WouldBlock => break,
            Err(_) => {}
        }
    }
    Err(io::Error::other(
        "the process that keeps it does not answer",
    ))
}

/// The environment of a kept server: the hook's, without what changes from event to event.
fn environment(project: &Path) -> BTreeMap<OsString, OsString> {
    const CHANGING: [&str; 7] = [
        "_",
        "COLUMNS",
        "LINES",
        "OLDPWD",
        "PWD",
        "SHLVL",
        "TRACEPARENT",
    ];
    let changes = |name: &OsStr| {
        let name = name.to_string_lossy();
        CHANGING.contains(&&*name) || name.starts_with("CLAUDE_")
    };
    let steady = env::vars_os().filter(|(name, _)| !changes(name));
    let project = (project::VARIABLE.into(), project.into());
    steady.chain([project]).collect()
}

fn socket_folder() -> io::Result<PathBuf> {
    let fits = |base: &PathBuf| {
        base.is_absolute() && base.as_os_str().len() <= MAX_BASE_BYTES && base.is_dir()
    };
    let mut bases = dirs::runtime_dir().into_iter().chain([env::temp_dir()]);
    let base = bases.find(fits).unwrap_or_else(|| "/tmp".into());
    let user = geteuid().as_raw();
    let folder = base.join(format!("hookrun-{user}"));
    private::create_folder(&folder)?;
    // In a shared place, somebody else may have made the folder first.
    let found = fs::symlink_metadata(&folder)?;
    if !found.is_dir() || found.uid() != user || found.mode() & 0o077 != 0 {
        let problem = format!("{} is not private to this user", folder.display());
        return Err(io::Error::other(problem));
    }
    Ok(folder)
}

/// Starts a supervisor with the listening socket as its stdin. Connections queue up there while it
/// starts, so nobody has to poll.
fn start(
    socket: &Path,
    environment: &BTreeMap<OsString, OsString>,
    idle: Duration,
) -> io::Result<UnixStream> {
    // A supervisor that was killed has left its socket behind. Any other trouble shows in `bind`.
    let _ = fs::remove_file(socket);
    let listener = UnixListener::bind(socket)?;
    let stream = UnixStream::connect(socket)?;
    supervisor::command()?
        .args(["--idle", &idle.as_millis().to_string()])
        .env_clear()
        .envs(environment)
        .current_dir("/")
        .stdin(OwnedFd::from(listener))
        .stdout(Stdio::null())
        .spawn()?;
    Ok(stream)
}

/// Serves the hooks that connect to the socket on stdin, until none has for the `idle` time.
pub async fn listen(idle: Duration, terminated: impl Future<Output = ()>) -> io::Result<()> {
    let listener = UnixListener::from(io::stdin().as_fd().try_clone_to_owned()?);
    let address = listener.local_addr()?;
    listener.set_nonblocking(true)?;
    let listener = tokio::net::UnixListener::from_std(listener)?;
    let supervisor = Arc::new(Supervisor::default());
    let mut terminated = pin!(terminated);
    let mut calls = JoinSet::new();
    loop {
        tokio::select! {
            biased;
            () = &mut terminated => break,
            Some(_) = calls.join_next() => {}
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => drop(calls.spawn(serve(supervisor.clone(), stream))),
                Err(_) if calls.is_empty() => break,
                // With no file descriptor left, further hooks wait until a call has ended.
                Err(_) => drop(calls.join_next().await),
            },
            () = tokio::time::sleep(idle), if calls.is_empty() => break,
        }
    }
    calls.shutdown().await;
    // The socket goes last, so that no second server starts while this one is still saving its work.
    supervisor.stop().await;
    address.as_pathname().map_or(Ok(()), fs::remove_file)
}

async fn serve(supervisor: Arc<Supervisor>, mut stream: tokio::net::UnixStream) {
    if stream.write_u8(GREETING).await.is_err() {
        return;
    }
    let (requests, replies) = stream.split();
    if !supervisor.serve(requests, replies).await {
        supervisor.stop_if_unresponsive().await;
    }
}
