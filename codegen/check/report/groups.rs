//! Gathers the findings that have one cause, so that people are told once.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use super::matrix::label;
use crate::check::finding::{Finding, Part, Place, Report, Rule, Severity, counted, enumerate};

/// How many lines one group may have.
const MAX_LINES: usize = 24;

/// Text in which backticks mark code.
pub struct Group<'a> {
    pub severity: Severity,
    pub rule: Rule,
    pub title: String,
    pub place: &'a Place,
    pub lines: Vec<Line<'a>>,
}

pub struct Line<'a> {
    pub place: Option<&'a Place>,
    pub text: String,
}

/// `items` by `key`, in the order in which the keys first occur.
fn gather<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut positions = HashMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}

pub fn groups<'a>(report: &'a Report<'_>) -> Vec<Group<'a>> {
    let cause = |finding: &&'a Finding| {
        let (hook, field) = (finding.hook.as_deref(), finding.field.as_deref());
        let (name, column) = match finding.rule {
            Rule::MissingHook | Rule::IncompleteHook | Rule::UnknownHook => (hook, None),
            Rule::MissingField => (field, None),
            Rule::TrafficMismatch | Rule::UndeclaredTraffic => (field.or(hook), None),
            Rule::UnexportedType | Rule::UnparsedSource | Rule::StaleOutput => {
                (None, finding.column)
            }
            Rule::UnusedWaiver => (Some(finding.message.as_str()), None),
        };
        (finding.severity, finding.rule, name, column)
    };
    let gathered = gather(&report.findings, cause).into_iter();
    gathered.map(|findings| group(report, &findings)).collect()
}

fn sdks(report: &Report<'_>, findings: &[&Finding]) -> String {
    let columns: BTreeSet<usize> = findings
        .iter()
        .filter_map(|finding| finding.column)
        .collect();
    match columns.len() {
        count if count > 1 && count == report.sdks.iter().filter(|sdk| !sdk.generated).count() => {
            "every hand-written SDK".to_owned()
        }
        _ => enumerate(columns.into_iter().map(|column| label(report, column))),
    }
}

fn hook_names<'a>(findings: &[&'a Finding]) -> BTreeSet<&'a str> {
    findings
        .iter()
        .filter_map(|finding| finding.hook.as_deref())
        .collect()
}

fn hooks(findings: &[&Finding]) -> String {
    enumerate(
        hook_names(findings)
            .into_iter()
            .map(|hook| format!("`{hook}`")),
    )
}

fn group<'a>(report: &'a Report<'_>, findings: &[&'a Finding]) -> Group<'a> {
    let first = findings[0];
    let line = |finding: &'a Finding, text| Line {
        place: Some(&finding.place),
        text,
    };
    let messages = || {
        findings
            .iter()
            .map(|it| line(it, it.message.clone()))
            .collect()
    };
    let (sdks, field) = (
        sdks(report, findings),
        first.field.as_deref().unwrap_or_default(),
    );
    let (title, mut lines): (String, Vec<Line>) = match first.rule {
        Rule::MissingHook => (
            format!("{} is missing from {sdks}", hooks(findings)),
            gaps(report, findings),
        ),
        Rule::IncompleteHook => (
            format!("{} is incomplete in {sdks}", hooks(findings)),
            gaps(report, findings),
        ),
        Rule::StaleOutput => stale(&sdks, findings),
        _ if findings.len() == 1 => {
            let prefix = first
                .column
                .map_or_else(String::new, |_| format!("{sdks}: "));
            (prefix + &first.message, vec![line(first, String::new())])
        }
        Rule::MissingField => {
            let by_sdk = gather(findings.iter().copied(), |finding| finding.column);
            let alike = by_sdk
                .iter()
                .all(|own| hook_names(own) == hook_names(&by_sdk[0]));
            let lines = by_sdk.iter().map(|own| match own.len() {
                1 => line(own[0], own[0].message.clone()),
                count if alike => line(
                    own[0],
                    format!("{}, and {} more", own[0].message, count - 1),
                ),
                _ => line(
                    own[0],
                    format!("{}; in all, {}", own[0].message, hooks(own)),
                ),
            });
            (
                format!("`{field}` is missing from {} in {sdks}", hooks(findings)),
                lines.collect(),
            )
        }
        Rule::UnknownHook => {
            let lines = findings.iter().map(|finding| line(finding, String::new()));
            (
                format!("the schema lacks {}, found in {sdks}", hooks(findings)),
                lines.collect(),
            )
        }
        Rule::UnexportedType => {
            let title = format!(
                "{sdks} does not export the payload types of {}",
                hooks(findings)
            );
            (
                title,
                vec![line(first, format!("{}, and so on", first.message))],
            )
        }
        Rule::UnparsedSource => (
            format!(
                "{sdks}: {} parsed only in part",
                counted(findings.len(), "file")
            ),
            messages(),
        ),
        Rule::UndeclaredTraffic => {
            let title = format!(
                "the schema does not declare what `{field}` holds in {}",
                hooks(findings)
            );
            (title, vec![line(first, first.message.clone())])
        }
        Rule::TrafficMismatch => (
            format!("`{field}` does not decode in {}", hooks(findings)),
            messages(),
        ),
        Rule::UnusedWaiver => (first.message.clone(), messages()),
    };
    if lines.len() > MAX_LINES {
        let more = lines.drain(MAX_LINES..).count();
        lines.push(Line {
            place: None,
            text: format!("and {more} more; `--format json` lists them all"),
        });
    }
    Group {
        severity: first.severity,
        rule: first.rule,
        title,
        place: &first.place,
        lines,
    }
}

/// Where each missing part belongs, then where the other SDKs have it.
fn gaps<'a>(report: &'a Report<'_>, findings: &[&'a Finding]) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    for finding in findings {
        // Every step for every SDK would bury a hook that is simply new.
        let brief = finding.rule == Rule::MissingHook && findings.len() > 2;
        let steps = finding
            .steps
            .iter()
            .filter(|(_, place)| !brief || *place == finding.place);
        let steps = steps.take(if brief { 1 } else { usize::MAX });
        lines.extend(steps.map(|(text, place)| Line {
            place: Some(place),
            text: format!("add {text}"),
        }));
        if finding.steps.is_empty() {
            lines.push(Line {
                place: Some(&finding.place),
                text: "has no hook of the schema".to_owned(),
            });
        }
    }
    let wanted: BTreeSet<Part> = findings
        .iter()
        .flat_map(|it| it.parts.iter().copied())
        .collect();
    let hook = findings[0].hook.as_deref().unwrap_or_default();
    for (column, sdk) in report.sdks.iter().enumerate() {
        let has_gap = findings
            .iter()
            .any(|finding| finding.column == Some(column));
        let Some(parts) = sdk.parts.get(hook).filter(|_| !has_gap) else {
            continue;
        };
        let shown = parts
            .iter()
            .filter(|(part, _)| wanted.is_empty() || wanted.contains(part));
        let mut by_file = gather(shown, |(_, place)| &place.file);
        by_file.extend(
            parts
                .first()
                .filter(|_| by_file.is_empty())
                .map(|first| vec![first]),
        );
        for parts in by_file {
            let names = enumerate(parts.iter().map(|(part, _)| part.id()));
            lines.push(Line {
                place: Some(&parts[0].1),
                text: format!("see {}'s {names}", label(report, column)),
            });
        }
    }
    lines
}

fn stale<'a>(sdks: &str, findings: &[&'a Finding]) -> (String, Vec<Line<'a>>) {
    let by_file = gather(findings.iter().copied(), |finding| &finding.place.file);
    let line = |own: &Vec<&'a Finding>| {
        let (state, place) = &own[0].steps[0];
        let effect = own[0]
            .hook
            .as_ref()
            .map_or_else(String::new, |_| format!("; affects {}", hooks(own)));
        Line {
            place: Some(place),
            text: format!("{state}{effect}"),
        }
    };
    let whose = if sdks.is_empty() { "shared" } else { sdks };
    let remedy = findings[0].message.rsplit("; ").next().unwrap_or_default();
    let files = counted(by_file.len(), &format!("stale {whose} file"));
    (
        format!("{files}; {remedy}"),
        by_file.iter().map(line).collect(),
    )
}

/// One line for each reason, with what it waives.
pub fn waivers(report: &Report<'_>) -> Vec<(String, String)> {
    let describe = |findings: Vec<&Finding>| {
        let fields: BTreeSet<_> = findings
            .iter()
            .map(|finding| finding.field.as_deref())
            .collect();
        let fields = match fields.contains(&None) {
            true => String::new(),
            false => enumerate(
                fields
                    .into_iter()
                    .flatten()
                    .map(|field| format!("`{field}`")),
            ),
        };
        let names = [fields, hooks(&findings), sdks(report, &findings)];
        let names: Vec<String> = names.into_iter().filter(|name| !name.is_empty()).collect();
        (
            names.join(" in "),
            findings[0].reason.clone().unwrap_or_default(),
        )
    };
    gather(&report.waived, |finding| &finding.reason)
        .into_iter()
        .map(describe)
        .collect()
}

pub fn summary(report: &Report<'_>) -> String {
    let mut checked = vec![counted(report.model.hooks.len(), "hook")];
    checked.extend((!report.sdks.is_empty()).then(|| counted(report.sdks.len(), "SDK")));
    checked.extend(report.requests.map(|requests| counted(requests, "request")));
    let errors = counted(report.count(Severity::Error), "error");
    let warnings = counted(report.count(Severity::Warning), "warning");
    let waived = match report.waived.len() {
        0 => String::new(),
        count => format!(", {count} waived"),
    };
    format!("{}: {errors}, {warnings}{waived}", checked.join(", "))
}
