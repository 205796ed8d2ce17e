//! The rules of `hookgen check`, which `hookgen.toml` names.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::diagnostic::suggest;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    MissingHook,
    IncompleteHook,
    MissingField,
    FieldType,
    LossyOutput,
    UnknownField,
    UnexportedType,
    UnknownHook,
    UnparsedSource,
    StaleOutput,
    TrafficMismatch,
    UndeclaredTraffic,
    UnusedWaiver,
}

/// What reports say of a rule.
pub struct About {
    pub rule: Rule,
    pub id: &'static str,
    pub severity: Severity,
    pub meaning: &'static str,
    /// What to do about a finding.
    pub remedy: &'static str,
}

/// In the order of [`Rule`].
pub const RULES: [About; 13] = [
    About {
        rule: Rule::MissingHook,
        id: "missing-hook",
        severity: Severity::Error,
        meaning: "The SDK has no part of the hook.",
        remedy: "Add each part that the SDK has for its other hooks. If it has the hook under another name, give that name in `hook-names`.",
    },
    About {
        rule: Rule::IncompleteHook,
        id: "incomplete-hook",
        severity: Severity::Error,
        meaning: "The SDK lacks a part of the hook that it has for its other hooks.",
        remedy: "Add the part beside those of the other hooks. Without it, a handler may never be called.",
    },
    About {
        rule: Rule::MissingField,
        id: "missing-field",
        severity: Severity::Error,
        meaning: "A payload type lacks a property.",
        remedy: "Add a field that has the property's name on the wire. If a member carries it already, name that member in `field-names`.",
    },
    About {
        rule: Rule::FieldType,
        id: "field-type",
        severity: Severity::Warning,
        meaning: "An input field refuses a value that the schema allows, or an output field is of another JSON type.",
        remedy: "Change the field's type so that it takes the value shown, or narrow the schema if that value is never sent.",
    },
    About {
        rule: Rule::LossyOutput,
        id: "lossy-output",
        severity: Severity::Warning,
        meaning: "An output cannot send a value that the schema allows.",
        remedy: "Give the field a type that tells the value shown from an absent one, such as a pointer or an optional.",
    },
    About {
        rule: Rule::UnknownField,
        id: "unknown-field",
        severity: Severity::Warning,
        meaning: "A payload type has a field that the schema lacks.",
        remedy: "Add the property to the schema, or remove the field.",
    },
    About {
        rule: Rule::UnexportedType,
        id: "unexported-type",
        severity: Severity::Warning,
        meaning: "A payload type is out of reach from the package's entry point.",
        remedy: "Export the type, so that users can name it in their handlers.",
    },
    About {
        rule: Rule::UnknownHook,
        id: "unknown-hook",
        severity: Severity::Warning,
        meaning: "The SDK has a hook that the schema lacks.",
        remedy: "Add the hook to the schema, or remove it from the SDK.",
    },
    About {
        rule: Rule::UnparsedSource,
        id: "unparsed-source",
        severity: Severity::Warning,
        meaning: "A part of a hook could not be parsed.",
        remedy: "Mend the syntax, or leave the file out with `exclude`.",
    },
    About {
        rule: Rule::StaleOutput,
        id: "stale-output",
        severity: Severity::Error,
        meaning: "A generated file is missing, edited, out of date or left over.",
        remedy: "Run `hookgen gen`, and commit what it writes.",
    },
    About {
        rule: Rule::TrafficMismatch,
        id: "traffic-mismatch",
        severity: Severity::Error,
        meaning: "A recorded request would not decode.",
        remedy: "Change the schema so that it allows what the runtime sends.",
    },
    About {
        rule: Rule::UndeclaredTraffic,
        id: "undeclared-traffic",
        severity: Severity::Warning,
        meaning: "A recorded request has a hook, property or enum value that the schema lacks.",
        remedy: "Add it to the schema, so that the SDKs are held to it.",
    },
    About {
        rule: Rule::UnusedWaiver,
        id: "unused-waiver",
        severity: Severity::Warning,
        meaning: "A waiver, or an entry of the baseline, matches nothing.",
        remedy: "Remove it, so that the gap cannot return unseen. `hookgen check --update-baseline` removes an entry of the baseline.",
    },
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl Rule {
    pub fn id(self) -> &'static str {
        RULES[self as usize].id
    }

    /// Whether the rule is off until `--warn` or `[severity]` names it.
    pub fn is_opt_in(self) -> bool {
        matches!(
            self,
            Self::FieldType | Self::LossyOutput | Self::UnknownField
        )
    }

    /// Whether its findings are of something missing, which `hookgen fix` may write.
    pub fn is_gap(self) -> bool {
        matches!(
            self,
            Self::MissingHook | Self::IncompleteHook | Self::MissingField
        )
    }

    pub fn is_traffic(self) -> bool {
        matches!(self, Self::TrafficMismatch | Self::UndeclaredTraffic)
    }
}

impl FromStr for Rule {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        let known = RULES.iter().find(|it| it.id == id);
        known.map(|it| it.rule).ok_or_else(|| {
            let help = suggest(id, &RULES.map(|it| it.id));
            format!("unknown rule `{id}`; {help}")
        })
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
