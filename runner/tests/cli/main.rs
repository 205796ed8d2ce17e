//! The `hookrun` binary, run as an agent and a user run it.

#[cfg(target_os = "linux")]
mod agent;
mod answers;
mod check;
mod context;
mod debugging;
mod editor_schema;
mod examples;
mod fail_closed;
mod install;
#[cfg(unix)]
mod keep_alive;
#[cfg(unix)]
mod mcp;
#[cfg(unix)]
mod npm;
mod released;
mod run;
#[cfg(unix)]
mod servers;
mod store;
mod support;
mod warnings;
