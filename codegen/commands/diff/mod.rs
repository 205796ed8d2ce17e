//! `hookgen diff`: what a change of the schema breaks, on the wire and in each language.

mod accept;
mod change;
mod compare;
mod hooks;
mod members;
mod pairs;
mod pointer;
pub mod report;
mod revision;
mod rules;
mod source;
mod wire;

use std::path::Path;

pub use self::change::DiffReport;
use self::revision::Revision;
use crate::config::Config;
use crate::schema::load;
use crate::schema::model::Model;
use crate::text::diagnostic::{Error, Result};

pub struct Outcome {
    pub report: DiffReport,
    /// Each is ready for stderr.
    pub warnings: Vec<String>,
}

/// Compares two schemas, each a file or a git revision. `new` is by default the project's schema.
pub fn diff(config: &Config, old: &Path, new: Option<&Path>) -> Result<Outcome> {
    let (old, new) = rayon::join(
        || open(old, config),
        || match new {
            Some(new) => open(new, config),
            None => load::file(&config.schema),
        },
    );
    let (old, new) = (old?, new?);
    let mut warnings: Vec<String> = new
        .warnings
        .iter()
        .map(|warning| format!("{warning}\n"))
        .collect();
    // A project that only checks hand-written SDKs hears of every language.
    let packages = match config.packages.is_empty() {
        true => Config::for_schema(&config.schema).packages,
        false => config.packages.clone(),
    };
    let mut report = compare::compare(&old, &new, &packages)?;
    warnings.extend(accept::apply(&config.accepted, &mut report.changes));
    Ok(Outcome { report, warnings })
}

/// A folder is not, since it may share its name with a branch. A pipe is.
pub fn is_file(path: &Path) -> bool {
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
