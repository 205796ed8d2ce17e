//! Writes a report in each format.

mod groups;
mod matrix;
mod people;
mod sarif;

use schemars::JsonSchema;
use serde::Serialize;

use super::finding::{Finding, Report};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// For a comment on a pull request
    Markdown,
    /// Annotations for GitHub Actions
    Github,
    Sarif,
}

/// The output of `hookgen check --format json`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "hookgen check report")]
pub struct JsonReport<'a> {
    findings: &'a [Finding],
    /// The findings that a waiver covers, each with its reason.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    waived: &'a [Finding],
}

impl Format {
    pub fn render(self, report: &Report<'_>) -> String {
        match self {
            Self::Text => people::text(report),
            Self::Markdown => people::markdown(report),
            Self::Github => people::github(report),
            Self::Json => json(&JsonReport {
                findings: &report.findings,
                waived: &report.waived,
            }),
            Self::Sarif => json(&sarif::log(report)),
        }
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("a report has only string keys") + "\n"
}
