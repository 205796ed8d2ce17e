//! Describes a hand-written SDK from its source, with no build and no toolchain.
//!
//! ```text
//! source --read--> FileFacts --resolve--> Program --styles, infer, recognise--> Surface
//! ```
//!
//! The SDK is described before it is judged: a schema gives only the names to look for. What
//! cannot be told is recorded as such. A comment, or a file that nothing imports, changes nothing.

pub mod discover;
pub mod facts;
pub mod file;
pub mod infer;
pub mod manifests;
pub mod names;
pub mod read;
mod recognise;
pub mod resolve;
pub mod roster;
pub mod shape;
pub mod styles;
pub mod surface;
pub mod unparsed;
pub mod variants;

use std::collections::BTreeMap;

use foldhash::HashSet;

pub use self::recognise::{PayloadReader, Routines, recognise};

/// What is known about an SDK before it is read.
#[derive(Debug, Default, Clone)]
pub struct Hints {
    /// The wire names of the hooks to look for.
    pub hooks: Vec<String>,
    /// The [`names::key`] of each property of their inputs. It decides between equal candidates.
    pub fields: HashSet<String>,
    /// By wire name, what the SDK's identifiers call a hook instead.
    pub hook_names: BTreeMap<String, String>,
    /// The name of the declaration that lists the hooks.
    pub declaration: Option<String>,
    /// Whether payloads cross a wire.
    pub crosses_wire: Option<bool>,
    /// Whether each event arrives as JSON on standard input.
    pub is_command: bool,
}
