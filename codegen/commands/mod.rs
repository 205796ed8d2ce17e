//! The commands. Each returns a result and prints nothing.

pub mod adopt;
pub mod check;
pub mod diff;
pub mod editor_schemas;
pub mod fix;
pub mod generate;
pub mod import;
pub mod init;
mod recordings;
pub mod test;
