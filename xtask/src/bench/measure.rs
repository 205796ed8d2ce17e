//! The wall time and peak memory of whole processes.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    pub mebibytes: f64,
}

/// Runs a command whose exit status must be at most `worst_status`.
pub fn once(command: &mut Command, worst_status: i32) -> Result<Cost> {
    let start = Instant::now();
    let ended = command
        .stdout(Stdio::piped())
        .spawn()
        .and_then(|mut child| {
            // A real pipe, since grep stops at the first match when its output is /dev/null.
            child
                .stdout
                .take()
                .map(|mut stdout| std::io::copy(&mut stdout, &mut std::io::sink()))
                .transpose()?;
            child.wait4()
        })?;
    let seconds = start.elapsed().as_secs_f64();
    if ended
        .status
        .code()
        .is_none_or(|status| status > worst_status)
    {
        return Err(format!("{command:?} failed: {}", ended.status).into());
    }
    Ok(Cost {
        seconds,
        mebibytes: ended.rusage.maxrss as f64 / f64::from(1 << 20),
    })
}

/// The run of median time.
pub fn median(runs: usize, mut run: impl FnMut() -> Result<Cost>) -> Result<Cost> {
    Ok(middle((0..runs).map(|_| run()).collect::<Result<_>>()?))
}

/// The medians of two rivals that take turns.
pub fn side_by_side(
    runs: usize,
    mut ours: impl FnMut() -> Result<Cost>,
    mut theirs: impl FnMut() -> Result<Cost>,
) -> Result<(Cost, Cost)> {
    let (ours, theirs) = (0..runs)
        .map(|_| Ok((ours()?, theirs()?)))
        .collect::<Result<_>>()?;
    Ok((middle(ours), middle(theirs)))
}

fn middle(mut costs: Vec<Cost>) -> Cost {
    costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    costs[costs.len() / 2]
}

impl Cost {
    /// The cost of running `next` afterwards.
    pub fn then(self, next: Self) -> Self {
        Self {
            seconds: self.seconds + next.seconds,
            mebibytes: self.mebibytes.max(next.mebibytes),
        }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seconds {
            ..1.0 => write!(f, "{:.1} ms, {:.0} MiB", self.seconds * 1e3, self.mebibytes),
            seconds => write!(f, "{seconds:.2} s, {:.0} MiB", self.mebibytes),
        }
    }
}
