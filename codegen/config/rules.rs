//! The rules of `hookgen check`, which `hookgen.toml` names.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    MissingHook,
    IncompleteHook,
    MissingField,
    UnexportedType,
    UnknownHook,
    UnparsedSource,
    StaleOutput,
    TrafficMismatch,
    UndeclaredTraffic,
    UnusedWaiver,
}

/// Each rule's id, severity and meaning, in the order of [`Rule`].
pub const RULES: [(&str, Severity, &str); 10] = [
    (
        "missing-hook",
        Severity::Error,
        "The SDK has no part of the hook.",
    ),
    (
        "incomplete-hook",
        Severity::Error,
        "The SDK lacks a part of the hook that it has for its other hooks.",
    ),
    (
        "missing-field",
        Severity::Error,
        "A payload type lacks a property.",
    ),
    (
        "unexported-type",
        Severity::Warning,
        "A payload type is out of reach from the package's entry point.",
    ),
    (
        "unknown-hook",
        Severity::Warning,
        "The SDK has a hook that the schema lacks.",
    ),
    (
        "unparsed-source",
        Severity::Warning,
        "A part of a hook could not be parsed.",
    ),
    (
        "stale-output",
        Severity::Error,
        "A generated file is missing, edited, out of date or left over.",
    ),
    (
        "traffic-mismatch",
        Severity::Error,
        "A recorded request would not decode.",
    ),
    (
        "undeclared-traffic",
        Severity::Warning,
        "A recorded request has a hook, property or enum value that the schema lacks.",
    ),
    (
        "unused-waiver",
        Severity::Warning,
        "A waiver matches nothing.",
    ),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl Rule {
    pub fn id(self) -> &'static str {
        RULES[self as usize].0
    }

    pub fn is_traffic(self) -> bool {
        matches!(self, Self::TrafficMismatch | Self::UndeclaredTraffic)
    }
}

impl Severity {
    pub fn id(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}
