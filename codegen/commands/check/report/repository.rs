//! Paths as GitHub wants them: from the root of the repository.

use std::path::{Path, PathBuf};

use crate::commands::check::finding::Place;
use crate::text::paths::normalize;

/// The working directory, and the root of the git repository that holds it.
pub struct Repository(Option<(PathBuf, PathBuf)>);

impl Repository {
    pub fn around_here() -> Self {
        Self(std::env::current_dir().ok().and_then(|here| {
            let root = here
                .ancestors()
                .find(|folder| folder.join(".git").exists())?;
            Some((here.clone(), root.to_owned()))
        }))
    }

    /// The file of a place. One outside the repository stays as it was given.
    pub fn path(&self, place: &Place) -> String {
        let inside = self.0.as_ref().and_then(|(here, root)| {
            let whole = normalize(&here.join(&place.file));
            let path = whole.strip_prefix(root).ok()?;
            Some(Place::new(&Path::new(".").join(path), None).file)
        });
        inside.unwrap_or_else(|| place.file.clone())
    }
}
