//! Calls over streamable HTTP. Each has a connection of its own.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use reqwest::{Url, redirect};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use tokio::time::timeout;

use super::{Call, Reply, client};
use crate::failure::Cause;
use crate::rules::server::expand;

/// How long the server gets to end its session.
const GOODBYE: Duration = Duration::from_millis(250);
const MAX_REDIRECTS: usize = 5;

pub fn call(url: &str, headers: &[(String, String)], project: &Path, call: &Call) -> Reply {
    let expanded: Url = expand(url, project)?
        .parse()
        .map_err(|error| format!("invalid `url`: {error}"))?;
    let reply = client::block_on(async {
        let transport = transport(&expanded, headers, project)?;
        let mut connected = None;
        let exchange = async {
            let client = connected.insert(client::connect(transport).await?);
            client::call(client.peer(), call).await
        };
        let reply = timeout(call.timeout, exchange).await;
        if let Some(client) = connected {
            // The outcome is settled, however the goodbye goes.
            let _ = timeout(GOODBYE, client.cancel()).await;
        }
        reply.unwrap_or_else(|_| Err(call.timed_out()))
    });
    // A variable in the address may hold a secret.
    reply.map_err(|cause| Cause {
        details: cause.details.replace(expanded.as_str(), url),
        ..cause
    })
}

fn transport(
    url: &Url,
    headers: &[(String, String)],
    project: &Path,
) -> Result<StreamableHttpClientTransport<reqwest::Client>, String> {
    let mut expanded = HashMap::new();
    for (name, value) in headers {
        let header = name.parse().ok().zip(expand(value, project)?.parse().ok());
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
    let client = client.build().map_err(|error| client::causes(&error))?;
    Ok(StreamableHttpClientTransport::with_client(client, config))
}
