//! The results of `hookgen test`, for people and for programs.

use std::collections::BTreeSet;
use std::fmt::Write;

use schemars::JsonSchema;
use serde::Serialize;

use super::case::Case;
use crate::text::lang::Lang;

/// The output of `hookgen test --format json`.
#[derive(Serialize, JsonSchema)]
pub struct TestReport {
    /// By language, then by case.
    pub results: Vec<Outcome>,
}

/// How one case came out in one language.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Outcome {
    #[schemars(with = "String")]
    pub sdk: Lang,
    pub case: String,
    pub status: Status,
    /// Why it failed or was skipped; empty for a pass.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    Skip,
}

impl TestReport {
    pub fn count(&self, status: Status) -> usize {
        self.results
            .iter()
            .filter(|outcome| outcome.status == status)
            .count()
    }

    /// A matrix of cases by language, then the cause of each failure and skip.
    pub fn text(&self, cases: &[Case]) -> String {
        let columns: Vec<&[Outcome]> = self.results.chunks(cases.len()).collect();
        let mut text: String = columns
            .iter()
            .map(|column| format!("{:8}", column[0].sdk))
            .collect();
        text.push_str("case\n");
        for (row, case) in cases.iter().enumerate() {
            text.extend(columns.iter().map(|column| match column[row].status {
                Status::Pass => "ok      ",
                Status::Fail => "FAIL    ",
                Status::Skip => "skip    ",
            }));
            let _ = writeln!(text, "{}", one_line(&case.name));
        }
        for column in columns {
            let causes: BTreeSet<&str> = column
                .iter()
                .map(|outcome| outcome.detail.as_str())
                .collect();
            let is_one_cause = causes.len() == 1 && column.len() > 1;
            for outcome in column
                .iter()
                .filter(|outcome| outcome.status != Status::Pass)
                .take(if is_one_cause { 1 } else { usize::MAX })
            {
                let case = if is_one_cause {
                    "every case".to_owned()
                } else {
                    one_line(&outcome.case)
                };
                let _ = writeln!(
                    text,
                    "\n{}: {case}\n{}",
                    outcome.sdk,
                    textwrap::indent(&outcome.detail, "    ")
                );
            }
        }
        let [passed, failed, skipped] =
            [Status::Pass, Status::Fail, Status::Skip].map(|status| self.count(status));
        text + &format!("\n{passed} passed, {failed} failed, {skipped} skipped\n")
    }
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
