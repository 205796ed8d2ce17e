//! `hookgen init`: a small project that generates at once.

use std::path::{Path, PathBuf};

use crate::config::check::HandWritten;
use crate::config::{DEFAULT_SCHEMA, FILE_NAME};
use crate::output;
use crate::reader::manifests;
use crate::text::diagnostic::{Error, Result};

/// Writes a config, and a schema unless there is one. Returns the files that it wrote.
pub fn init(dir: &Path) -> Result<Vec<PathBuf>> {
    let (config, schema) = (dir.join(FILE_NAME), dir.join(DEFAULT_SCHEMA));
    if config.exists() {
        return Err(Error::new(format!(
            "{} exists already; run `hookgen gen`",
            config.display()
        )));
    }
    let mut files = vec![(
        config,
        include_str!("../../templates/init/hookgen.toml").to_owned(),
    )];
    if !schema.exists() {
        files.push((
            schema,
            include_str!("../../templates/init/hooks.schema.json").to_owned(),
        ));
    }
    output::write_new(&files)?;
    Ok(files.into_iter().map(|(path, _)| path).collect())
}

/// The folders under `dir` that may hold SDKs.
pub fn sdks_beside(dir: &Path) -> Vec<HandWritten> {
    let found = manifests::find(dir).into_iter();
    found
        .map(|(lang, path)| HandWritten::new(lang, path))
        .collect()
}
