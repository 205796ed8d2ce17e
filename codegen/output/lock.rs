//! Makes runs of `gen` that write to the same folder take turns.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

pub const FILE_NAME: &str = ".hookgen-lock";

/// The sole right to write under one folder. The system takes it from a run that is killed.
pub struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    /// Waits for the lock of `folder`.
    pub fn take(folder: &Path) -> io::Result<Self> {
        let path = folder.join(FILE_NAME);
        loop {
            let file = File::options().append(true).create(true).open(&path)?;
            match file.lock() {
                Err(cause) if cause.kind() != io::ErrorKind::Unsupported => return Err(cause),
                _ => {}
            }
            // The last holder removes the file, and a lock on a removed file keeps nobody out.
            let held = Handle::from_file(file)?;
            match Handle::from_path(&path) {
                Ok(current) if current == held => return Ok(Self { path, _held: held }),
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
                _ => {}
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
