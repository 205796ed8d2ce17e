//! The client's side of the protocol, on any transport.

use std::error::Error;

use rmcp::model::{CallToolRequestParams, ClientCapabilities, ClientConfig, Implementation};
use rmcp::service::{ClientInitializeError, RunningService, ServiceError};
use rmcp::transport::IntoTransport;
use rmcp::transport::streamable_http_client::StreamableHttpError;
use rmcp::{Peer, RoleClient, ServiceExt};

use super::{Call, Reply};
use crate::failure::Cause;

pub type Client = RunningService<RoleClient, ClientConfig>;

pub fn block_on<T>(work: impl Future<Output = Result<T, Cause>>) -> Result<T, Cause> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| error.to_string())?;
    let result = runtime.block_on(work);
    // A name lookup or a read of stdin that hangs must not hold up the process.
    runtime.shutdown_background();
    result
}

pub async fn connect<E, A>(transport: impl IntoTransport<RoleClient, E, A>) -> Result<Client, Cause>
where
    E: Error + Send + Sync + 'static,
{
    let identity = Implementation::new("hookrun", env!("CARGO_PKG_VERSION"));
    let config = ClientConfig::new(ClientCapabilities::default(), identity);
    config.serve(transport).await.map_err(|error| {
        let details = match error {
            ClientInitializeError::TransportError { error, .. } => causes(&*error.error),
            other => other.to_string(),
        };
        Cause::with_details("cannot connect", details)
    })
}

pub async fn call(server: &Peer<RoleClient>, call: &Call) -> Reply {
    let request = CallToolRequestParams::new(call.tool.clone()).with_arguments(call.args.clone());
    match server.call_tool(request).await {
        Ok(result) => serde_json::to_value(result)
            .map_err(|error| Cause::with_details("cannot read the result", error)),
        Err(ServiceError::TransportSend(error)) => Err(Cause::with_details(
            "cannot send the call",
            causes(&*error.error),
        )),
        Err(ServiceError::TransportClosed) => Err("the server closed the connection".into()),
        Err(ServiceError::UnexpectedResponse) => Err("the reply is not a valid tool result".into()),
        Err(ServiceError::McpError(error)) => Err(Cause::with_details(
            "the server returned an error",
            error.message,
        )),
        Err(other) => Err(Cause::with_details("the call failed", other)),
    }
}

/// An error, and then what first caused it.
pub fn causes(error: &(dyn Error + 'static)) -> String {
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
