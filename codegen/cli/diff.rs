//! The flags and the output of `hookgen diff`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::{Project, Verdict, print, tell};
use crate::commands::diff::{diff, is_file, report};
use crate::config::Config;
use crate::text::diagnostic::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    /// The schema before the change: a file, or a git revision of the project's schema
    old: PathBuf,
    /// The schema after it, in the same form [default: the project's schema]
    new: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

pub fn run(project: &Project, args: &Args) -> Result<Verdict> {
    let is_implicit = project.config.is_none() && project.schema.is_none();
    let config = match &args.new {
        Some(new) if is_implicit && (is_file(new) || is_file(&args.old)) => {
            let file = if is_file(new) { new } else { &args.old };
            Config::nearest()?.unwrap_or_else(|| Config::for_schema(file))
        }
        _ => project.config()?,
    };
    let outcome = diff(&config, &args.old, args.new.as_deref())?;
    outcome.warnings.iter().for_each(tell);
    let report = outcome.report;
    print(&match args.format {
        Format::Text => report::text(&report),
        Format::Json => serde_json::to_string_pretty(&report).map_err(Error::new)? + "\n",
        Format::Markdown => report::markdown(&report),
    })?;
    Ok(match report.changes.iter().any(|change| change.blocks()) {
        true => Verdict::Failed,
        false => Verdict::Clean,
    })
}
