//! The table of hooks by SDK.

use foldhash::{HashMap, HashSet};

use crate::commands::check::finding::{Finding, Report, Rule, Severity, counted};

/// Past this many hooks, the rows that are all `ok` are left out.
const MAX_ROWS: usize = 60;

pub struct Matrix<'a> {
    pub header: Vec<String>,
    /// A hook's wire name, and a cell for each SDK.
    pub rows: Vec<(&'a str, Vec<Cell>)>,
    /// How many rows are left out.
    pub hidden: usize,
}

pub struct Cell {
    pub text: String,
    pub tone: Tone,
}

/// What a colour says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Good,
    Known,
    Unknown,
    Warning,
    Error,
}

/// Whether a finding counts, and if not, why.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Open,
    Baselined,
    Waived,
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
        let mut cells: HashMap<(&str, usize), Vec<(Standing, &Finding)>> = HashMap::default();
        let lists = [
            (Standing::Open, &report.findings),
            (Standing::Baselined, &report.baselined),
            (Standing::Waived, &report.waived),
        ];
        for (standing, finding) in lists
            .into_iter()
            .flat_map(|(standing, list)| list.iter().map(move |it| (standing, it)))
        {
            if let (Some(hook), Some(column)) = (&finding.hook, finding.column) {
                cells
                    .entry((hook, column))
                    .or_default()
                    .push((standing, finding));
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
            rows.retain(|(_, cells)| cells.iter().any(|cell| cell.tone != Tone::Good));
            // Known gaps must not crowd out the new ones.
            rows.sort_by_key(|(_, cells)| {
                !cells
                    .iter()
                    .any(|cell| matches!(cell.tone, Tone::Error | Tone::Warning))
            });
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
fn cell(findings: &[(Standing, &Finding)], is_unverified: bool) -> Cell {
    let rank =
        |(standing, finding): &&(Standing, &Finding)| (*standing, finding.severity, finding.rule);
    let Some((standing, worst)) = findings.iter().min_by_key(rank) else {
        return match is_unverified {
            true => Cell {
                text: "unverified".to_owned(),
                tone: Tone::Unknown,
            },
            false => Cell {
                text: "ok".to_owned(),
                tone: Tone::Good,
            },
        };
    };
    let alike = findings
        .iter()
        .filter(|(other, it)| other == standing && it.rule == worst.rule);
    let count = |noun| counted(alike.clone().count(), noun);
    let gap = match (worst.rule, worst.parts.as_slice()) {
        (Rule::MissingHook, _) => "missing".to_owned(),
        (Rule::IncompleteHook, [part]) => format!("lacks {}", part.id()),
        (Rule::IncompleteHook, parts) => format!("lacks {}", counted(parts.len(), "part")),
        (Rule::MissingField, _) => format!("lacks {}", count("field")),
        (Rule::FieldType, _) => count("wrong type"),
        (Rule::LossyOutput, _) => count("lossy field"),
        (Rule::UnknownField, _) => count("extra field"),
        (Rule::UnexportedType, _) => "not exported".to_owned(),
        (Rule::StaleOutput, _) => "stale".to_owned(),
        (rule, _) => rule.id().to_owned(),
    };
    let (text, tone) = match (standing, worst.severity) {
        (Standing::Open, Severity::Error) => (gap.to_uppercase(), Tone::Error),
        (Standing::Open, Severity::Warning) => (gap, Tone::Warning),
        (Standing::Baselined, _) => (format!("{gap} (baseline)"), Tone::Known),
        (Standing::Waived, _) => (format!("{gap} (waived)"), Tone::Known),
    };
    Cell { text, tone }
}
