//! `hookgen test`: runs cases against the real generated packages.

mod workspace;

pub use workspace::{Workspace, run};
