//! The table of hooks by SDK.

use std::collections::{HashMap, HashSet};

use crate::commands::check::finding::{Finding, Report, Rule, Severity, counted};

/// Past this many hooks, the rows that are all `ok` are left out.
const MAX_ROWS: usize = 60;

pub struct Matrix<'a> {
    pub header: Vec<String>,
    /// A hook's wire name, and a cell for each SDK.
    pub rows: Vec<(&'a str, Vec<String>)>,
    /// How many rows are left out.
    pub hidden: usize,
}

/// What to call an SDK: its language, and its folder if another has the same language.
pub fn label(report: &Report<'_>, column: usize) -> String {
    let sdk = &report.sdks[column];
    match report
        .sdks
        .iter()
        .filter(|other| other.lang == sdk.lang)
        .count()
    {
        1 => sdk.lang.to_string(),
        _ => format!("{} ({})", sdk.lang, sdk.path.display()),
    }
}

impl<'a> Matrix<'a> {
    pub fn new(report: &'a Report<'_>) -> Self {
        let mut cells: HashMap<(&str, usize), Vec<&Finding>> = HashMap::new();
        for finding in report.findings.iter().chain(&report.waived) {
            if let (Some(hook), Some(column)) = (&finding.hook, finding.column) {
                cells.entry((hook, column)).or_default().push(finding);
            }
        }
        let unverified: HashSet<(&str, usize)> = report
            .unverified
            .iter()
            .filter_map(|it| Some((it.hook.as_deref()?, it.column?)))
            .collect();
        let columns = 0..report.sdks.len();
        let row = |wire: &'a str| {
            let found = |column| cells.get(&(wire, column)).map_or(&[][..], Vec::as_slice);
            (
                wire,
                Vec::from_iter(
                    columns
                        .clone()
                        .map(|column| cell(found(column), unverified.contains(&(wire, column)))),
                ),
            )
        };
        let hooks = &report.model.hooks;
        let mut rows: Vec<_> = hooks.iter().map(|hook| row(&hook.wire)).collect();
        if rows.len() > MAX_ROWS {
            rows.retain(|(_, cells)| cells.iter().any(|cell| cell != "ok"));
            rows.truncate(MAX_ROWS);
        }
        let labels = columns.clone().map(|column| label(report, column));
        Self {
            header: std::iter::once("hook".to_owned()).chain(labels).collect(),
            hidden: hooks.len() - rows.len(),
            rows,
        }
    }
}

/// The worst of one hook's findings in one SDK, in capitals if it is an error.
fn cell(findings: &[&Finding], is_unverified: bool) -> String {
    let open = findings.iter().filter(|finding| finding.reason.is_none());
    let Some(worst) = open
        .clone()
        .min_by_key(|finding| (finding.severity, finding.rule))
    else {
        let word = match (findings.is_empty(), is_unverified) {
            (_, true) => "unverified",
            (true, false) => "ok",
            (false, false) => "waived",
        };
        return word.to_owned();
    };
    let word = match worst.rule {
        Rule::MissingHook => "missing".to_owned(),
        Rule::IncompleteHook => "partial".to_owned(),
        Rule::StaleOutput => "stale".to_owned(),
        Rule::UnexportedType => "unexported".to_owned(),
        rule => counted(open.filter(|finding| finding.rule == rule).count(), "field"),
    };
    match worst.severity {
        Severity::Error => word.to_uppercase(),
        Severity::Warning => word,
    }
}
