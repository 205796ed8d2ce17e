//! `hookgen check`.

mod baseline;
mod by_name;
mod deletions;
mod generated;
mod members;
mod reports;
mod settings;
mod styles;
mod traffic;

use crate::sdks::{LANGS, NOTHING, Project, brief, files, json};
