//! The lowest layer: files as text, positions in them, and the words that reports are made of.

pub mod diagnostic;
pub mod json;
pub mod lang;
pub mod markdown;
pub mod naming;
pub mod paths;
pub mod process;
pub mod prose;
pub mod source;
pub mod yaml;
