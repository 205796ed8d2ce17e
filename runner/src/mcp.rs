//! One call of a tool on an MCP server. Nothing here runs for an event that calls none.

use std::collections::HashMap;
use std::error::Error;
use std::process::Stdio;
use std::time::Duration;

use process_wrap::tokio::CommandWrap;
use reqwest::{Url, redirect};
use rmcp::model::{CallToolRequestParams, ClientCapabilities, ClientConfig, Implementation};
use rmcp::service::{ClientInitializeError, ServiceError};
use rmcp::transport::streamable_http_client::{
    StreamableHttpClientTransportConfig, StreamableHttpError,
};
use rmcp::transport::{IntoTransport, StreamableHttpClientTransport};
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Map, Value};
use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, Command};
use tokio::time::timeout;

use crate::rules::server::{Server, Transport, expand};
use crate::tool_result;

/// How long a server gets for each step of saying goodbye.
const GRACE: Duration = Duration::from_millis(250);
const STDERR_BYTES: usize = 1024;
const MAX_REDIRECTS: usize = 5;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// Connects, calls the tool and disconnects. A result marked `isError` is a failure.
pub fn call(server: &Server, tool: &str, args: Map<String, Value>) -> Fallible<Value> {
    let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(args);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let result = runtime.block_on(async {
        match &server.transport {
            Transport::Stdio { command, args, env } => {
                let mut process = Command::new(expand(command)?);
                for arg in args {
                    process.arg(expand(arg)?);
                }
                for (name, value) in env {
                    process.env(name, expand(value)?);
                }
                over_stdio(process, command, request, server.timeout).await
            }
            Transport::Http { url, headers } => {
                let expanded: Url = expand(url)?
                    .parse()
                    .map_err(|error| format!("invalid `url`: {error}"))?;
                let result = exchange(http(&expanded, headers)?, request, server.timeout).await;
                // A variable in the address may hold a secret.
                result.map_err(|error| error.to_string().replace(expanded.as_str(), url).into())
            }
        }
    });
    // A name lookup that hangs must not outlast the timeout.
    runtime.shutdown_background();
    let result = result?;
    if result["isError"] == true {
        let text = tool_result::text_of(&result["content"]);
        let text = text.unwrap_or_else(|| tool_result::unwrap(&result).to_string());
        return Err(format!("the tool returned an error: {text}").into());
    }
    Ok(tool_result::unwrap(&result))
}

async fn exchange<E, A>(
    transport: impl IntoTransport<RoleClient, E, A>,
    request: CallToolRequestParams,
    limit: Duration,
) -> Fallible<Value>
where
    E: Error + Send + Sync + 'static,
{
    let identity = Implementation::new("hookrun", env!("CARGO_PKG_VERSION"));
    let config = ClientConfig::new(ClientCapabilities::default(), identity);
    let mut connected = None;
    let result = timeout(limit, async {
        let client = config.serve(transport).await.map_err(|error| match error {
            ClientInitializeError::TransportError { error, .. } => causes(&*error.error),
            other => other.to_string(),
        });
        let client = connected.insert(client.map_err(|cause| format!("cannot connect: {cause}"))?);
        client
            .call_tool(request)
            .await
            .map_err(|error| match error {
                ServiceError::TransportSend(error) => causes(&*error.error),
                ServiceError::TransportClosed => "the server closed the connection".to_owned(),
                ServiceError::UnexpectedResponse => {
                    "the reply is not a valid tool result".to_owned()
                }
                ServiceError::McpError(error) => {
                    format!("the server returned an error: {}", error.message)
                }
                other => other.to_string(),
            })
    })
    .await;
    if let Some(client) = connected {
        // The outcome is settled, however the goodbye goes.
        let _ = timeout(GRACE, client.cancel()).await;
    }
    let result = result.map_err(|_| format!("timed out after {} ms", limit.as_millis()))?;
    Ok(serde_json::to_value(result?)?)
}

/// An error, and then what first caused it.
fn causes(error: &(dyn Error + 'static)) -> String {
    // rmcp does not give the HTTP client's error as a source.
    let error = match error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
        Some(StreamableHttpError::Client(error)) => error,
        _ => error,
    };
    match std::iter::successors(error.source(), |&cause| cause.source()).last() {
        Some(root) => format!("{error}: {root}"),
        None => error.to_string(),
    }
}

async fn over_stdio(
    mut process: Command,
    name: &str,
    request: CallToolRequestParams,
    limit: Duration,
) -> Fallible<Value> {
    // The agent reads our stdout and stderr, and waits until nobody holds them open.
    process
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut process = CommandWrap::from(process);
    // A launcher such as npx has children, which must end with it.
    #[cfg(unix)]
    process.wrap(process_wrap::tokio::ProcessGroup::leader());
    let mut child = process
        .spawn()
        .map_err(|error| format!("cannot start `{name}`: {error}"))?;
    let pipes = child.stdout().take().zip(child.stdin().take());
    let (pipes, stderr) = pipes
        .zip(child.stderr().take())
        .expect("all three are piped");
    let stderr = tokio::spawn(last_words(stderr));

    let result = exchange(pipes, request, limit).await;
    // With its stdin closed, a server should leave by itself. Then there is nothing to kill.
    let _ = timeout(GRACE, child.inner_mut().wait()).await;
    let _ = child.start_kill();

    let Err(error) = result else { return result };
    match timeout(GRACE, stderr).await {
        Ok(Ok(text)) if !text.is_empty() => Err(format!("{error}; its stderr ends: {text}").into()),
        _ => Err(error),
    }
}

/// Drains a server's stderr, and keeps the end.
async fn last_words(mut stderr: ChildStderr) -> String {
    let (mut kept, mut chunk) = (Vec::new(), [0; 8192]);
    while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
        kept.extend(&chunk[..length]);
        kept.drain(..kept.len().saturating_sub(STDERR_BYTES));
    }
    String::from_utf8_lossy(&kept).trim().to_owned()
}

fn http(
    url: &Url,
    headers: &[(String, String)],
) -> Fallible<StreamableHttpClientTransport<reqwest::Client>> {
    let mut expanded = HashMap::new();
    for (name, value) in headers {
        let header = name.parse().ok().zip(expand(value)?.parse().ok());
        expanded.extend([header.ok_or_else(|| format!("the header `{name}` is not valid"))?]);
    }
    // This fails only if an earlier call has installed it.
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but builds quickly everywhere"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let origin = url.origin();
    // Headers hold credentials, so they follow no redirect to another origin.
    let redirects = redirect::Policy::custom(move |attempt| {
        if attempt.url().origin() == origin && attempt.previous().len() <= MAX_REDIRECTS {
            attempt.follow()
        } else {
            attempt.stop()
        }
    });
    let mut client = reqwest::Client::builder().redirect(redirects);
    if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
        client = client.no_proxy();
    }
    if url.scheme() == "http" {
        // Loading the system's certificates takes longer than a local call does.
        client = client.tls_certs_only([]);
    }
    let config =
        StreamableHttpClientTransportConfig::with_uri(url.as_str()).custom_headers(expanded);
    let client = client.build().map_err(|error| causes(&error))?;
    Ok(StreamableHttpClientTransport::with_client(client, config))
}
