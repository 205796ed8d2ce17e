//! Files and folders that only this user can open.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::Path;

/// Makes sure that a folder exists. Those that this creates are private.
pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut folder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path)
}

/// Opens a file to read and append. If it is missing, it is created as a private one.
pub fn open(path: &Path) -> io::Result<File> {
    if let Some(parent) = path.parent() {
        create_folder(parent)?;
    }
    let mut file = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    file.read(true).append(true).create(true).open(path)
}
