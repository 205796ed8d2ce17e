//! The commands. Each returns a result and prints nothing.

pub mod check;
pub mod diff;
pub mod editor_schemas;
pub mod generate;
pub mod init;
pub mod test;
