//! The report and its changes.

use schemars::JsonSchema;
use serde::Serialize;

use crate::text::lang::Lang;

/// The output of `hookgen diff --format json`.
#[derive(Serialize, JsonSchema)]
pub struct DiffReport {
    /// The largest bump that a change needs. An accepted break counts.
    pub bump: Bump,
    /// Breaking changes first.
    pub changes: Vec<Change>,
    /// The languages that were compared.
    #[serde(skip)]
    pub langs: Vec<Lang>,
    #[serde(skip)]
    pub symbols: Vec<Symbol>,
}

/// The part of a semantic version to raise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Bump {
    None,
    Patch,
    Minor,
    Major,
}

#[derive(Serialize, JsonSchema)]
pub struct Change {
    /// The kind of change, such as `property-removed`.
    pub kind: &'static str,
    /// The wire names of the hooks that it reaches, sorted.
    pub hooks: Vec<String>,
    /// A JSON Pointer into `file`.
    pub pointer: String,
    /// A file of NEW, or of OLD for something that was removed.
    pub file: String,
    pub line: usize,
    /// Who breaks on the wire.
    pub wire: Vec<Party>,
    /// The languages in which a handler written against OLD stops compiling or type-checking.
    #[schemars(with = "Vec<String>")]
    pub source: Vec<Lang>,
    /// One sentence, with the schema's names in Markdown code spans.
    pub message: String,
    /// What an `[[accept]]` in `hookgen.toml` calls this change.
    pub id: String,
    /// The reason, if the break is accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    #[serde(skip)]
    pub bump: Bump,
    /// A safer way to the same end.
    #[serde(skip)]
    pub advice: &'static str,
}

/// One who still speaks OLD.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Party {
    /// An SDK built from OLD, against a runtime that speaks NEW.
    OldSdk,
    /// A runtime that speaks OLD, against an SDK built from NEW.
    OldRuntime,
}

/// Something that the packages declare, and that is new, changed or gone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Symbol {
    /// What the schema calls it.
    pub label: String,
    /// For each language, its declaration before and after.
    pub spellings: Vec<(Option<String>, Option<String>)>,
}

impl Change {
    pub fn breaks(&self) -> bool {
        self.bump == Bump::Major
    }

    /// Whether it fails the command.
    pub fn blocks(&self) -> bool {
        self.breaks() && self.accepted.is_none()
    }
}
