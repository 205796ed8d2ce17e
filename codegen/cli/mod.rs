//! The command line.

mod check;
mod diff;
mod fix;
mod generate;
mod import;
mod init;
mod test;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::config::Config;
use crate::config::check::HandWritten;
use crate::schema::load;
use crate::schema::model::Model;
use crate::text::diagnostic::{Error, Result};

/// Typed hook bindings for six languages from one JSON Schema.
#[derive(Parser)]
#[command(
    name = "hookgen",
    version,
    after_help = "Exit status: 0 clean; 1 an error finding, a breaking change or a failed case; 2 bad input or usage."
)]
struct Cli {
    #[command(flatten)]
    project: Project,
    #[command(subcommand)]
    command: Command,
}

/// Where the schema and the settings come from.
#[derive(Args)]
pub struct Project {
    /// The config file [default: the nearest hookgen.toml]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Use this schema with default settings, and read no config
    #[arg(long, global = true, value_name = "FILE")]
    pub schema: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Start a project, with a small schema or from the SDKs that exist
    Init(init::Args),
    /// Print the schema of the hooks that SDKs and recorded requests show
    Import(import::Args),
    /// Generate the packages and HOOKS.md
    Gen(generate::Args),
    /// Find the SDKs, generated or hand-written, that lack a hook or a part of one
    Check(check::Args),
    /// Write missing hooks and fields into hand-written SDKs, in their own style
    Fix(fix::Args),
    /// Tell what a change of the schema breaks, on the wire and in each language
    Diff(diff::Args),
    /// Build the packages with the real toolchains and run cases through them
    Test(test::Args),
    /// Print the script with which a shell completes hookgen's commands and flags
    Completions { shell: clap_complete::Shell },
}

/// How a command that could do its work came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Clean,
    /// An error finding, a breaking change or a failed case.
    Failed,
}

/// Runs the command line `args`, whose first item is the program's name.
///
/// The status is 0 when all is clean, 1 for an error finding, a breaking change or a failed case,
/// and 2 for bad input or usage.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    /// Four times what the deepest schema that the loader accepts needs in a debug build.
    const STACK_BYTES: usize = 16 << 20;
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build()
        .map_err(|cause| Error::new(format!("cannot start threads: {cause}")));
    match pool.and_then(|pool| pool.install(|| cli.execute())) {
        Ok(Verdict::Clean) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::FAILURE,
        Err(error) => {
            tell(error);
            ExitCode::from(2)
        }
    }
}

impl Cli {
    fn execute(self) -> Result<Verdict> {
        match self.command {
            Command::Init(args) => init::run(&args),
            Command::Import(args) => import::run(&self.project, &args),
            Command::Gen(args) => generate::run(&self.project, &args),
            Command::Check(args) => check::run(&self.project, &args),
            Command::Fix(args) => fix::run(&self.project, &args),
            Command::Diff(args) => diff::run(&self.project, &args),
            Command::Test(args) => test::run(&self.project, &args),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "hookgen", &mut script);
                print(&String::from_utf8_lossy(&script)).map(|()| Verdict::Clean)
            }
        }
    }
}

impl Project {
    pub fn config(&self) -> Result<Config> {
        match (&self.schema, &self.config) {
            (Some(schema), config) => {
                config.iter().for_each(|_| {
                    tell("warning: with --schema no config is read, so --config has no effect")
                });
                Ok(Config::for_schema(schema))
            }
            (None, Some(path)) => Config::read(path),
            (None, None) => Config::find(),
        }
    }

    /// None with no flag and no config file. It prints nothing.
    pub fn config_if_any(&self) -> Result<Option<Config>> {
        match (&self.schema, &self.config) {
            (Some(schema), _) => Ok(Some(Config::for_schema(schema))),
            (None, Some(path)) => Config::read(path).map(Some),
            (None, None) => Config::nearest(),
        }
    }

    /// The settings and their schema, whose warnings go to stderr.
    pub fn load(&self) -> Result<(Config, Model)> {
        let config = self.config()?;
        let model = load::file(&config.schema)?;
        model
            .warnings
            .iter()
            .for_each(|warning| tell(format_args!("{warning}\n")));
        Ok((config, model))
    }
}

/// Writes a result to stdout. A reader that has left, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to stdout: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line of progress or diagnostics to stderr.
pub fn tell(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

fn parse_sdk(argument: &str) -> Result<HandWritten, String> {
    match argument.split_once('=') {
        Some((lang, path)) if !path.is_empty() => Ok(HandWritten::new(lang.parse()?, path.into())),
        _ => Err("write LANG=PATH, such as java=sdk/java".to_owned()),
    }
}
