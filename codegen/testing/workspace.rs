//! The folder in which one language's package and test program are built.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};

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

/// Runs a build step to its end. Gives its stdout, or on failure all that it printed.
pub fn run(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("cannot run {program}: {error}"))?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    if output.status.success() {
        return Ok(stdout.into_owned());
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    Err(
        format!("{program} failed ({})\n{stdout}{stderr}", output.status)
            .trim_end()
            .to_owned(),
    )
}
