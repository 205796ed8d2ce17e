//! The folder in which one language's package and test program are built.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

/// Where a language builds.
#[derive(Debug)]
pub struct Workspace {
    /// Holds `package/` and the project. It is reused while their text is the same, so all
    /// that the built program needs must lie in it or stay unchanged in `shared`.
    pub dir: PathBuf,
    /// Kept across schemas, for downloads and compiled dependencies. One build uses it at a time.
    pub shared: PathBuf,
    /// Whether the program's speed matters more than the build's.
    pub optimize: bool,
}

impl Workspace {
    /// A command that runs in [`Workspace::dir`].
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        // On Windows, `npm` and `mvn` are scripts that only a search with PATHEXT finds.
        let found = which::which(&program).unwrap_or_else(|_| program.as_ref().into());
        let mut command = Command::new(found);
        command.current_dir(&self.dir);
        command
    }
}
