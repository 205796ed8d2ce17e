//! Writes a report in each format.

mod groups;
mod matrix;
mod people;
mod repository;
mod sarif;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::people::{coloured, explanation, github, markdown, text};
use super::finding::{Finding, Report, Unverified};

/// The output of `hookgen check --format json`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "hookgen check report")]
pub struct JsonReport<'a> {
    findings: &'a [Finding],
    /// The findings that a waiver covers, each with its reason.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    waived: &'a [Finding],
    /// The findings that the baseline lists.
    #[serde(default)]
    baselined: &'a [Finding],
    /// What the checker could not tell.
    #[serde(default)]
    unverified: &'a [Unverified],
}

pub fn json(report: &Report<'_>) -> String {
    pretty(&JsonReport {
        findings: &report.findings,
        waived: &report.waived,
        baselined: &report.baselined,
        unverified: &report.unverified,
    })
}

pub fn sarif(report: &Report<'_>) -> String {
    pretty(&sarif::log(report))
}

fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("a report has only string keys") + "\n"
}
