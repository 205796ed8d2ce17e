//! Calls of tools on MCP servers. Nothing here runs for an event that calls none.
//!
//! An HTTP server is called from this process. A stdio server belongs to a second hookrun process,
//! its [`supervisor`], which stops it properly even when the agent kills the hook. The supervisor
//! serves one call, or with `keepAlive` many: see `keep_alive.rs`.

mod client;
mod http;
#[cfg(unix)]
mod keep_alive;
mod process;
pub mod supervisor;

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use self::process::Launch;
use self::supervisor::Request;
use crate::failure::Cause;
use crate::rules::server::{Server, Transport};
use crate::tool_result;

#[derive(Serialize, Deserialize)]
struct Call {
    tool: String,
    args: Map<String, Value>,
    /// For connecting and calling together.
    timeout: Duration,
}

/// A whole MCP tool result, or why there is none.
type Reply = Result<Value, Cause>;

impl Call {
    fn timed_out(&self) -> Cause {
        format!("timed out after {} ms", self.timeout.as_millis()).into()
    }
}

/// Calls a tool, and gives the value of its result. A result marked `isError` is a failure.
/// Trouble that did not stop the call is added to `setbacks`.
pub fn call(
    server: &Server,
    project: &Path,
    tool: &str,
    args: Map<String, Value>,
    setbacks: &mut Vec<Cause>,
) -> Result<Value, Cause> {
    let call = Call {
        tool: tool.to_owned(),
        args,
        timeout: server.timeout,
    };
    let result = match &server.transport {
        Transport::Http { url, headers } => http::call(url, headers, project, &call),
        Transport::Stdio(program) => {
            let launch = Launch::resolve(program, project)?;
            over_stdio(server, project, &Request { launch, call }, setbacks)
        }
    }?;
    if result["isError"] == true {
        let text = tool_result::text_of(&result["content"]);
        let text = text.unwrap_or_else(|| tool_result::unwrap(&result).to_string());
        return Err(Cause::with_details("the tool returned an error", text));
    }
    Ok(tool_result::unwrap(&result))
}

#[cfg_attr(not(unix), expect(unused_variables, clippy::ptr_arg))]
fn over_stdio(
    server: &Server,
    project: &Path,
    request: &Request,
    setbacks: &mut Vec<Cause>,
) -> Reply {
    #[cfg(unix)]
    if let Some(idle) = server.keep_alive {
        match keep_alive::connect(&server.name, project, request, idle) {
            Ok(stream) => return supervisor::ask(&stream, &stream, request),
            // A guard must still answer on a full disk, so the server is started for this call.
            Err(error) => {
                setbacks.push(format!("cannot keep `{}` alive: {error}", server.name).into());
            }
        }
    }
    supervisor::call_once(request)
}
