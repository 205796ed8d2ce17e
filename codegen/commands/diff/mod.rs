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

use std::path::{Path, PathBuf};

pub use self::change::DiffReport;
use self::revision::Revision;
use crate::config::Config;
use crate::output;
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
            None => Ok((load::file(&config.schema)?, None)),
        },
    );
    let ((old, old_note), (new, new_note)) = (old?, new?);
    let mut warnings: Vec<String> = new
        .warnings
        .iter()
        .map(|warning| format!("{warning}\n"))
        .chain(old_note)
        .chain(new_note)
        .collect();
    // A project that only checks hand-written SDKs hears of every language.
    let packages = match config.packages.is_empty() {
        true => Config::for_schema(&config.schema).packages,
        false => config.packages.clone(),
    };
    let mut report = compare::compare(&old, &new, &packages)?;
    if !output::is_in_use(config) {
        report.symbols.clear();
    }
    warnings.extend(accept::apply(&config.accepted, &mut report.changes));
    Ok(Outcome { report, warnings })
}

/// A folder is not, since it may share its name with a branch. A pipe is.
pub fn is_file(path: &Path) -> bool {
    path.exists() && !path.is_dir()
}

/// Loads the file `name`, or else the project's schema as it was in the revision `name`.
/// The text is a note for the user if the project has moved since.
fn open(name: &Path, config: &Config) -> Result<(Model, Option<String>)> {
    if is_file(name) {
        return Ok((load::file(name)?, None));
    }
    let name = name.to_string_lossy();
    let revision = Revision::open(&name, config)?;
    let named_by = |file: &Path| Some(Config::schema_in(file, &revision.read(file).ok()?));
    let in_place = config.file.as_deref().and_then(named_by);
    let in_place = in_place.or_else(|| {
        revision
            .read(&config.schema)
            .ok()
            .map(|_| config.schema.clone())
    });
    // Configs are often alike, so git's word on the schema counts for more than that on the config.
    let moved = || {
        let by_config = || named_by(&revision.former_path(config.file.as_ref()?)?);
        revision.former_path(&config.schema).or_else(by_config)
    };
    let moved = in_place.is_none().then(moved).flatten();
    let schema = in_place
        .as_ref()
        .or(moved.as_ref())
        .unwrap_or(&config.schema);
    let model = load::with(schema, &|path| revision.read(path)).map_err(|error| {
        Error::new(format!(
            "cannot load the schema of the revision `{name}`\n\n{error}"
        ))
    })?;
    let note = |path: PathBuf| format!("note: in `{name}` the schema was {}", path.display());
    Ok((model, moved.map(note)))
}
