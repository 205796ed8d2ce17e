//! Stateful rules, with MCP tool calls, for agents that run each hook as a process.

mod agent;
mod answer;
mod check;
mod claude_code;
mod event;
mod failure;
#[cfg(test)]
mod fuzz;
mod inspect;
mod log;
mod mcp;
mod output;
mod private;
mod project;
mod rules;
mod run;
mod scope;
mod settings;
mod store;
mod tool_result;
mod transcript;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, CommandFactory, Parser};
use hookgen::internal::text::diagnostic::{Error, Result};

use crate::agent::Agent;
use crate::output::{Output, Status};
use crate::store::Store;

/// Stateful rules, with MCP tool calls, for agents that run each hook as a process.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Apply the rules to one hook event, read from stdin
    Run {
        #[command(flatten)]
        rules: RulesArg,
        /// If a rule cannot be applied, give the event's `onError` answer, such as a denial
        #[arg(long)]
        fail_closed: bool,
        /// Show why each rule does or does not fire; call no tool and store nothing
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        schema: SchemaArg,
        #[command(flatten)]
        state: StateArg,
    },
    /// Test the rules against the hook schema and the agent's settings
    Check {
        #[command(flatten)]
        rules: RulesArg,
        #[command(flatten)]
        schema: SchemaArg,
        /// The settings file that should register the rules [default: the project's and the user's]
        #[arg(long, value_name = "FILE")]
        settings: Option<PathBuf>,
    },
    /// Register the rules with Claude Code, for exactly the events that they need
    Install {
        #[command(flatten)]
        rules: RulesArg,
        /// The settings file to change [default: .claude/settings.json in the project]
        #[arg(long, value_name = "FILE")]
        settings: Option<PathBuf>,
    },
    /// Print recent answers and failures, oldest first
    Log {
        /// Print only those of this session
        session: Option<String>,
        #[command(flatten)]
        state: StateArg,
    },
    /// List the sessions, or print the state of each rule in one
    State {
        /// The `session_id` of the session's events
        session: Option<String>,
        #[command(flatten)]
        state: StateArg,
    },
    /// Print the script with which a shell completes hookrun's commands and flags
    Completions { shell: clap_complete::Shell },
    /// Own a stdio MCP server on behalf of `run`
    #[command(name = mcp::supervisor::COMMAND, hide = true)]
    Supervise {
        #[arg(long, value_name = "MILLISECONDS")]
        idle: Option<u64>,
    },
}

#[derive(Args)]
struct RulesArg {
    /// The rules file
    #[arg(long, value_name = "FILE")]
    rules: PathBuf,
}

#[derive(Args)]
struct SchemaArg {
    /// The hook schema of the agent [default: Claude Code's, which is built in]
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
}

#[derive(Args)]
struct StateArg {
    /// The state database, with the log beside it [default: hookrun/state.db in the user's state directory]
    #[arg(long, value_name = "DB")]
    state: Option<PathBuf>,
}

impl StateArg {
    fn store(self) -> Store {
        let folder = || dirs::state_dir().or_else(dirs::data_local_dir);
        let default = || Some(folder()?.join("hookrun").join("state.db"));
        Store::new(self.state.or_else(default))
    }
}

fn main() -> ExitCode {
    let status = match Command::try_parse() {
        Ok(command) => print(execute(command).unwrap_or_else(Output::from)),
        // clap would end a usage error with status 2.
        Err(usage) if usage.print().is_ok() && !usage.use_stderr() => Status::Success,
        Err(_) => Status::Failure,
    };
    ExitCode::from(status as u8)
}

fn execute(command: Command) -> Result<Output> {
    match command {
        Command::Run {
            rules,
            fail_closed,
            dry_run,
            schema,
            state,
        } => {
            let options = run::Options {
                rules: &rules.rules,
                schema: schema.schema.as_deref(),
                fail_closed,
                dry_run,
            };
            Ok(run::run(&options, &state.store(), io::stdin().lock()))
        }
        Command::Check {
            rules,
            schema,
            settings,
        } => {
            let agent = Agent::of(schema.schema.as_deref())?;
            check::command(&rules.rules, &agent, settings.as_deref())
        }
        Command::Install { rules, settings } => settings::install(&rules.rules, settings),
        Command::Log { session, state } => inspect::log(&state.store(), session.as_deref()),
        Command::State { session, state } => inspect::state(&state.store(), session.as_deref()),
        Command::Completions { shell } => Ok(completions(shell)),
        Command::Supervise { idle } => {
            mcp::supervisor::run(idle.map(Duration::from_millis)).map_err(Error::new)?;
            Ok(Output::default())
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Output {
    // clap_complete would offer hidden commands too.
    let all = Command::command();
    let shown = all.get_subcommands().filter(|it| !it.is_hide_set());
    let command = clap::Command::new("hookrun").version(env!("CARGO_PKG_VERSION"));
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut command.subcommands(shown),
        "hookrun",
        &mut script,
    );
    Output {
        stdout: vec![String::from_utf8_lossy(&script).into_owned()],
        ..Output::default()
    }
}

fn print(output: Output) -> Status {
    for line in &output.stderr {
        // With stderr closed, only the exit status is left to tell.
        let _ = writeln!(io::stderr(), "{line}");
    }
    let mut lines = output.stdout.iter();
    match lines.try_for_each(|line| writeln!(io::stdout(), "{line}")) {
        // The reader has had enough, as in `hookrun log | head`.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let _ = writeln!(io::stderr(), "error: cannot write to stdout: {error}");
            Status::Failure
        }
        _ => output.status,
    }
}
