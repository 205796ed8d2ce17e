//! What the checker finds.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

pub use crate::config::rules::{RULES, Rule, Severity};
use crate::schema::model::{Direction, Model};
use crate::text::lang::Lang;
pub use crate::text::paths::Place;
pub use crate::text::prose::{counted, enumerate};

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
