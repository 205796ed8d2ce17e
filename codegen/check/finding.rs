//! What the checker finds.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::lang::Lang;
use crate::model::{Direction, Model};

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
        "A file that mentions a hook parsed only in part.",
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

/// One of the things that an SDK has for each hook.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Input,
    Output,
    Handler,
    Registration,
    Dispatch,
    Activation,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Place {
    /// With `/` between folders, and from the working directory unless it was given as absolute.
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    /// The SDK's language.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub sdk: Option<Lang>,
    /// A wire name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook: Option<String>,
    /// What an incomplete hook lacks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    /// A wire name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
    /// Why a waived finding does not count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// An index into [`Report::sdks`].
    #[serde(skip)]
    pub column: Option<usize>,
    /// What to change, and where.
    #[serde(skip)]
    pub steps: Vec<(String, Place)>,
}

/// An SDK that was checked.
#[derive(Debug)]
pub struct Sdk {
    pub lang: Lang,
    pub path: PathBuf,
    pub generated: bool,
    /// Where it has each part of each hook, by the hook's wire name.
    pub parts: BTreeMap<String, Vec<(Part, Place)>>,
}

pub struct Report<'a> {
    pub model: &'a Model,
    pub sdks: Vec<Sdk>,
    pub findings: Vec<Finding>,
    pub waived: Vec<Finding>,
    /// How many recorded requests were read.
    pub requests: Option<usize>,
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

impl Part {
    pub fn id(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::Handler => "handler",
            Self::Registration => "registration",
            Self::Dispatch => "dispatch",
            Self::Activation => "activation",
        }
    }
}

impl From<Direction> for Part {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Input => Self::Input,
            Direction::Output => Self::Output,
        }
    }
}

impl Place {
    pub fn new(path: &Path, line: Option<usize>) -> Self {
        let path = path
            .strip_prefix(".")
            .ok()
            .filter(|rest| *rest != Path::new(""))
            .unwrap_or(path);
        let file = path
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        Self { file, line }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

impl Finding {
    pub fn new(rule: Rule, hook: Option<&str>, place: Place, message: String) -> Self {
        Self {
            rule,
            severity: RULES[rule as usize].1,
            sdk: None,
            hook: hook.map(str::to_owned),
            parts: Vec::new(),
            field: None,
            place,
            message,
            reason: None,
            column: None,
            steps: Vec::new(),
        }
    }
}

impl Report<'_> {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|it| it.severity == severity)
            .count()
    }
}

/// `a, b and c`, with a count in place of all but the first few.
pub fn enumerate<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    const MAX_LISTED: usize = 12;
    let mut items = items.into_iter();
    let mut listed: Vec<String> = items
        .by_ref()
        .take(MAX_LISTED)
        .map(|it| it.as_ref().to_owned())
        .collect();
    match items.count() {
        0 => {}
        more => listed.push(format!("{more} more")),
    }
    match listed.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => listed.concat(),
    }
}

/// `1 hook`, `2 hooks`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
