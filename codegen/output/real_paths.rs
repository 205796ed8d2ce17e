//! One spelling for each file, whether it is reached by a link, by `..` or from the root.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

#[derive(Default)]
pub struct RealPaths {
    folders: HashMap<PathBuf, PathBuf>,
}

impl RealPaths {
    pub fn of(&mut self, file: &Path) -> PathBuf {
        let folder = self.folders.entry(file.with_file_name(""));
        let folder = folder.or_insert_with_key(|folder| real_folder(folder));
        folder.join(file.file_name().unwrap_or_default())
    }
}

/// The real path of a folder, or the one that it will have once it is created.
pub fn real_folder(folder: &Path) -> PathBuf {
    let folder = Path::new(".").join(folder);
    let resolve = |existing: &Path| {
        let missing = folder.strip_prefix(existing).ok()?;
        Some(existing.canonicalize().ok()?.join(missing))
    };
    let real = folder.ancestors().find_map(resolve);
    real.unwrap_or(folder)
}
