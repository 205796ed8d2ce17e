//! The `hookrun` binary, run as an agent and a user run it.

mod check;
mod context;
mod editor_schema;
mod examples;
#[cfg(unix)]
mod mcp;
mod run;
mod store;
mod support;
