//! Child processes.

use std::process::{Command, Stdio};

/// Runs a command to its end. Gives its stdout, or on failure all that it printed.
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
