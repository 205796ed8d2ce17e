//! Stateful rules, with MCP tool calls, for agents that run each hook as a process.

mod answer;
mod check;
mod event;
#[cfg(test)]
mod fuzz;
mod mcp;
mod rules;
mod run;
mod scope;
mod store;
mod tool_result;
mod transcript;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};
use hookgen::internal::text::diagnostic::{Error, Result};

use crate::event::Event;
use crate::rules::RulesFile;
use crate::store::Store;

/// Stateful rules, with MCP tool calls, for agents that run each hook as a process.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Apply the rules to one hook event, read from stdin
    Run {
        #[command(flatten)]
        rules: RulesArg,
        #[command(flatten)]
        state: StateArg,
    },
    /// Test the rules against the hook schema
    Check {
        #[command(flatten)]
        rules: RulesArg,
    },
    /// Print the state of each rule in a session
    State {
        /// The `session_id` of the session's events
        session: String,
        #[command(flatten)]
        state: StateArg,
    },
}

#[derive(Args)]
struct RulesArg {
    /// The rules file
    #[arg(long, value_name = "FILE")]
    rules: PathBuf,
}

#[derive(Args)]
struct StateArg {
    /// The state database [default: hookrun/state.db in the user's state directory]
    #[arg(long, value_name = "DB")]
    state: Option<PathBuf>,
}

impl StateArg {
    fn path(self) -> Result<PathBuf> {
        let default = || dirs::state_dir().or_else(dirs::data_local_dir);
        self.state
            .or_else(|| Some(default()?.join("hookrun").join("state.db")))
            .ok_or_else(|| Error::new("this user has no state directory; pass --state"))
    }
}

/// Every failure is status 1, usage errors too: to an agent, status 2 means "block".
fn main() -> ExitCode {
    let succeeded = match Command::try_parse() {
        Ok(command) => execute(command).unwrap_or_else(|error| {
            report(&error);
            false
        }),
        Err(usage) => usage.print().is_ok() && !usage.use_stderr(),
    };
    ExitCode::from(u8::from(!succeeded))
}

fn execute(command: Command) -> Result<bool> {
    match command {
        Command::Run { rules, state } => {
            // Reading the event first spares the agent a broken pipe when the rules are bad.
            let event = Event::read(io::stdin().lock())?;
            let file = RulesFile::read(&rules.rules)?.valid()?;
            let outcome = run::apply(&file, &event, state.path());
            outcome.failures.iter().for_each(report);
            match outcome.answer {
                // An agent heeds an answer only with status 0, so one rule's failure must not
                // cancel another rule's denial.
                Some(answer) => print(&answer.to_string()),
                None => Ok(outcome.failures.is_empty()),
            }
        }
        Command::Check { rules } => {
            let mut file = RulesFile::read(&rules.rules)?;
            file.errors
                .extend(check::check(&file.rules, &check::schema()?));
            let count = file.valid()?.rules.rules.len();
            let noun = if count == 1 { "rule" } else { "rules" };
            print(&format!(
                "{}: {count} {noun}, no errors",
                rules.rules.display()
            ))
        }
        Command::State { session, state } => {
            let states = match Store::open_existing(&state.path()?)? {
                Some(store) => store.states(&session)?,
                None => serde_json::Map::new(),
            };
            print(&format!("{:#}", serde_json::Value::Object(states)))
        }
    }
}

fn print(line: &str) -> Result<bool> {
    writeln!(io::stdout(), "{line}")
        .map(|()| true)
        .map_err(|error| Error::new(format!("cannot write to stdout: {error}")))
}

fn report(error: &Error) {
    // With stderr closed, only the exit status is left to tell.
    let _ = writeln!(io::stderr(), "{error}");
}
