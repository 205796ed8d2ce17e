//! Keeps the process's stdout for the answer alone.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::raw::c_int;

extern "C" {
    fn dup2(from: c_int, to: c_int) -> c_int;
}

/// The real stdout. Until this is dropped, whatever else is printed there goes to stderr.
pub(super) struct Reserved(pub(super) File);

impl Reserved {
    pub(super) fn new() -> io::Result<Self> {
        let real = io::stdout().as_fd().try_clone_to_owned()?;
        point_stdout_at(io::stderr().as_fd())?;
        Ok(Self(real.into()))
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        // Half a line may still be in the buffer. The hook is done, so errors no longer matter.
        let _ = io::stdout().flush();
        let _ = point_stdout_at(self.0.as_fd());
    }
}

fn point_stdout_at(target: BorrowedFd<'_>) -> io::Result<()> {
    // SAFETY: both descriptors are open, and `dup2` swaps the second without ever closing it.
    match unsafe { dup2(target.as_raw_fd(), io::stdout().as_raw_fd()) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
