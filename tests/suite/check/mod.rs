//! `hookgen check`.

mod baseline;
mod by_name;
mod cases;
mod deletions;
mod generated;
mod members;
mod reports;
mod settings;
mod styles;
mod traffic;
mod type_proofs;
mod types;

use crate::sdks::{LANGS, NOTHING, Project, brief, files, json};
