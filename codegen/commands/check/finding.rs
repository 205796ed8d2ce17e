//! What the checker finds.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

pub use crate::config::rules::{RULES, Rule, Severity};
pub use crate::reader::surface::Part;
use crate::schema::model::{Direction, Model};
use crate::text::lang::Lang;
pub use crate::text::paths::Place;
pub use crate::text::prose::{counted, enumerate};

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
    /// What tells apart findings of one field: the payload, and the wire names that lead into it.
    #[serde(skip)]
    pub path: Option<String>,
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
    /// Whether `hookgen fix` can write what is missing. It may still find a reason not to.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fixable: bool,
    /// Why a waived finding does not count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// An index into [`Report::sdks`].
    #[serde(skip)]
    pub column: Option<usize>,
    /// What to change, and where.
    #[serde(skip)]
    pub steps: Vec<(String, Place)>,
    /// What the user may have meant, and where. The message ends with it too.
    #[serde(skip)]
    pub suggestion: Option<(String, Place)>,
}

/// Something that the checker could not tell. It never fails a run.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Unverified {
    /// The SDK's language.
    #[schemars(with = "String")]
    pub sdk: Option<Lang>,
    /// A wire name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook: Option<String>,
    /// A wire name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(flatten)]
    pub place: Option<Place>,
    pub message: String,
    /// An index into [`Report::sdks`].
    #[serde(skip)]
    pub column: Option<usize>,
}

/// An SDK that was checked.
#[derive(Debug)]
pub struct Sdk {
    pub lang: Lang,
    pub path: PathBuf,
    pub generated: bool,
    /// Where it has each part of each hook, by the hook's wire name.
    pub parts: BTreeMap<String, Vec<(Part, Place)>>,
    /// The lines that tell how it was read, if they were asked for.
    pub explanation: Option<Vec<String>>,
}

pub struct Report<'a> {
    pub model: &'a Model,
    pub sdks: Vec<Sdk>,
    pub findings: Vec<Finding>,
    pub waived: Vec<Finding>,
    /// The findings that the baseline lists.
    pub baselined: Vec<Finding>,
    /// The baseline's entries for what this run did not look at.
    pub untried: Vec<super::baseline::Entry>,
    pub unverified: Vec<Unverified>,
    /// How many recorded requests were read.
    pub requests: Option<usize>,
    /// Whether the rule `field-type` is on.
    pub compares_types: bool,
}

impl Finding {
    pub fn new(rule: Rule, hook: Option<&str>, place: Place, message: String) -> Self {
        Self {
            rule,
            severity: RULES[rule as usize].severity,
            sdk: None,
            hook: hook.map(str::to_owned),
            parts: Vec::new(),
            field: None,
            path: None,
            place,
            message,
            fixable: false,
            reason: None,
            column: None,
            steps: Vec::new(),
            suggestion: None,
        }
    }

    /// The value of [`Finding::path`] for wire names that are joined by dots.
    pub fn path_in(direction: Direction, names: &str) -> String {
        match direction {
            Direction::Input => format!("input.{names}"),
            Direction::Output => format!("output.{names}"),
        }
    }

    pub fn suggest(&mut self, text: String, place: Place) {
        self.message = format!("{}; {text}", self.message);
        self.suggestion = Some((text, place));
    }
}

impl Unverified {
    pub fn new(
        hook: Option<&str>,
        field: Option<&str>,
        place: Option<Place>,
        message: String,
    ) -> Self {
        Self {
            sdk: None,
            hook: hook.map(str::to_owned),
            field: field.map(str::to_owned),
            place,
            message,
            column: None,
        }
    }
}

impl<'a> Report<'a> {
    pub fn new(model: &'a Model, compares_types: bool) -> Self {
        Self {
            model,
            sdks: Vec::new(),
            findings: Vec::new(),
            waived: Vec::new(),
            baselined: Vec::new(),
            untried: Vec::new(),
            unverified: Vec::new(),
            requests: None,
            compares_types,
        }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|it| it.severity == severity)
            .count()
    }
}
