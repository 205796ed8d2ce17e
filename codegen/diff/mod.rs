//! `hookgen diff`: what a change of the schema breaks, on the wire and in each language.

mod accept;
mod change;
mod compare;
mod hooks;
mod members;
mod pairs;
mod pointer;
mod report;
mod revision;
mod rules;
mod source;
mod wire;

use std::path::{Path, PathBuf};

use clap::ValueEnum;

pub use self::accept::{AcceptFile, Acceptance};
pub use self::change::DiffReport;
use self::revision::Revision;
use crate::cli::{Project, Verdict, print, tell};
use crate::config::Config;
use crate::diagnostic::{Error, Result};
use crate::load;
use crate::model::Model;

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

pub fn command(project: &Project, args: &Args) -> Result<Verdict> {
    let is_implicit = project.config.is_none() && project.schema.is_none();
    let config = match &args.new {
        Some(new) if is_implicit && (is_file(new) || is_file(&args.old)) => {
            let file = if is_file(new) { new } else { &args.old };
            Config::nearest()?.unwrap_or_else(|| Config::for_schema(file))
        }
        _ => project.config()?,
    };
    let (old, new) = rayon::join(
        || open(&args.old, &config),
        || match &args.new {
            Some(new) => open(new, &config),
            None => load::file(&config.schema),
        },
    );
    let (old, new) = (old?, new?);
    for warning in &new.warnings {
        tell(format_args!("{warning}\n"));
    }
    // A project that only checks hand-written SDKs hears of every language.
    let packages = match config.packages.is_empty() {
        true => Config::for_schema(&config.schema).packages,
        false => config.packages,
    };
    let mut report = compare::compare(&old, &new, &packages)?;
    accept::apply(&config.accepted, &mut report.changes);
    print(&match args.format {
        Format::Text => report::text(&report),
        Format::Json => serde_json::to_string_pretty(&report).map_err(Error::new)? + "\n",
        Format::Markdown => report::markdown(&report),
    })?;
    Ok(match report.changes.iter().any(change::Change::blocks) {
        true => Verdict::Failed,
        false => Verdict::Clean,
    })
}

/// A folder is not, since it may share its name with a branch. A pipe is.
fn is_file(path: &Path) -> bool {
    path.exists() && !path.is_dir()
}

/// Loads the file `name`, or else the project's schema as it was in the revision `name`.
fn open(name: &Path, config: &Config) -> Result<Model> {
    if is_file(name) {
        return load::file(name);
    }
    let name = name.to_string_lossy();
    let revision = Revision::open(&name, &config.schema)?;
    // The schema may have moved since.
    let named_then = |file: &Path| Some(Config::schema_in(file, &revision.read(file).ok()?));
    let schema = config.file.as_deref().and_then(named_then);
    load::with(schema.as_ref().unwrap_or(&config.schema), &|path| {
        revision.read(path)
    })
    .map_err(|error| {
        Error::new(format!(
            "cannot load the schema of the revision `{name}`\n\n{error}"
        ))
    })
}
