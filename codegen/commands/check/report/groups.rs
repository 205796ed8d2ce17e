//! Gathers the findings that have one cause, so that people are told once.

use std::collections::BTreeSet;
use std::hash::Hash;

use foldhash::HashMap;

use super::matrix::label;
use crate::commands::check::finding::{
    Finding, Part, Place, Report, Rule, Severity, Unverified, counted, enumerate,
};

use crate::text::lang::Lang;

/// How many lines one group may have.
const MAX_LINES: usize = 24;
/// How many hooks that the same SDKs lack are each told in full.
const MAX_DETAILED: usize = 3;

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
    let mut positions = HashMap::default();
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
            Rule::MissingField | Rule::FieldType | Rule::LossyOutput | Rule::UnknownField => {
                (field, None)
            }
            Rule::TrafficMismatch | Rule::UndeclaredTraffic => (field.or(hook), None),
            Rule::UnexportedType | Rule::UnparsedSource => (None, finding.column),
            Rule::StaleOutput => (finding.sdk.map(Lang::id), None),
            Rule::UnusedWaiver => (Some(finding.place.file.as_str()), None),
        };
        (finding.severity, finding.rule, name, column)
    };
    // Several fields may be missing from the same hooks, and several hooks from the same SDKs.
    let causes = gather(&report.findings, cause).into_iter().enumerate();
    let alike = gather(causes, |(number, findings)| {
        let extent = |finding: &&'a Finding| match finding.rule {
            Rule::MissingField => (finding.column, finding.hook.as_deref()),
            Rule::MissingHook => (finding.column, None),
            _ => (Some(*number), None),
        };
        (
            findings[0].severity,
            findings[0].rule,
            BTreeSet::from_iter(findings.iter().map(extent)),
        )
    });
    let mut groups = Vec::new();
    for causes in alike {
        let causes: Vec<Vec<&Finding>> = causes.into_iter().map(|(_, findings)| findings).collect();
        let is_few = causes[0][0].rule == Rule::MissingHook
            && causes.len() <= MAX_DETAILED
            && !is_everywhere(report, &causes[0]);
        if is_few {
            groups.extend(causes.iter().map(|findings| group(report, findings)));
        } else {
            groups.push(group(report, &causes.concat()));
        }
    }
    groups
}

fn columns(findings: &[&Finding]) -> BTreeSet<usize> {
    findings
        .iter()
        .filter_map(|finding| finding.column)
        .collect()
}

fn is_everywhere(report: &Report<'_>, findings: &[&Finding]) -> bool {
    let count = columns(findings).len();
    count > 1 && count == report.sdks.iter().filter(|sdk| !sdk.generated).count()
}

fn fields(findings: &[&Finding]) -> String {
    let names: BTreeSet<&String> = findings.iter().flat_map(|finding| &finding.field).collect();
    enumerate(names.into_iter().map(|field| format!("`{field}`")))
}

/// The title and one line for each SDK, for properties that are missing from the same hooks.
fn missing_fields<'a>(report: &Report<'_>, findings: &[&'a Finding]) -> (String, Vec<Line<'a>>) {
    let all = hook_names(findings);
    let by_sdk = gather(findings.iter().copied(), |finding| finding.column);
    let present = |own: &[&Finding]| own[0].column.map(|column| &report.sdks[column].parts);
    let is_every = by_sdk
        .iter()
        .all(|own| present(own).is_some_and(|hooks| hooks.len() == hook_names(own).len()));
    let line = |own: &Vec<&'a Finding>| {
        let (first, lacking) = (own[0], hook_names(own));
        let is_typical = all
            .difference(&lacking)
            .all(|hook| present(own).is_some_and(|hooks| !hooks.contains_key(*hook)));
        let text = match own.len() {
            1 => first.message.clone(),
            count if is_typical => format!("{}, and {} more like it", first.message, count - 1),
            _ => format!("{}; in this SDK, {}", first.message, hooks(own)),
        };
        Line {
            place: Some(&first.place),
            text,
        }
    };
    let hooks = if is_every && all.len() > 2 {
        "every hook".to_owned()
    } else {
        hooks(findings)
    };
    let title = format!(
        "{} missing from {hooks} in {}",
        fields(findings),
        sdks(report, findings)
    );
    (title, by_sdk.iter().map(line).collect())
}

fn sdks(report: &Report<'_>, findings: &[&Finding]) -> String {
    if is_everywhere(report, findings) {
        return "every hand-written SDK".to_owned();
    }
    enumerate(
        columns(findings)
            .into_iter()
            .map(|column| label(report, column)),
    )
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
            format!("{} missing from {sdks}", hooks(findings)),
            gaps(report, findings),
        ),
        Rule::IncompleteHook => (
            format!("{} incomplete in {sdks}", hooks(findings)),
            gaps(report, findings),
        ),
        Rule::StaleOutput => stale(findings),
        _ if findings.len() == 1 => {
            let prefix = first
                .column
                .map_or_else(String::new, |_| format!("{sdks}: "));
            (prefix + &first.message, vec![line(first, String::new())])
        }
        Rule::MissingField => missing_fields(report, findings),
        Rule::FieldType | Rule::LossyOutput | Rule::UnknownField => {
            (format!("`{field}` in {sdks}"), messages())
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
        Rule::UnusedWaiver => (
            format!(
                "{} entries of {} match nothing",
                findings.len(),
                first.place.file
            ),
            messages(),
        ),
    };
    // A line that is a finding's whole message ends with its suggestion already.
    let is_told =
        |text: &str| title.contains(text) || lines.iter().any(|line| line.text.contains(text));
    let suggestions = findings
        .iter()
        .filter_map(|it| it.suggestion.as_ref())
        .filter(|(text, _)| !is_told(text));
    let suggestions: Vec<Line> = gather(suggestions, |(text, _)| text)
        .iter()
        .map(|same| Line {
            place: Some(&same[0].1),
            text: same[0].0.clone(),
        })
        .collect();
    lines.extend(suggestions);
    // The parts of a hook are a list of things to do, which is of no use in part.
    if first.rule != Rule::MissingHook {
        shorten(&mut lines);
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
    let by_sdk = gather(findings.iter().copied(), |finding| finding.column);
    if hook_names(findings).len() > 1 {
        lines.push(Line {
            place: None,
            text: format!(
                "for `{}`, and likewise for the others:",
                findings[0].hook.as_deref().unwrap_or_default()
            ),
        });
    }
    for finding in by_sdk.iter().map(|own| own[0]) {
        lines.extend(finding.steps.iter().map(|(text, place)| Line {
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

fn stale<'a>(findings: &[&'a Finding]) -> (String, Vec<Line<'a>>) {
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
    let whose = findings[0].sdk.map_or("shared", Lang::id);
    let remedies = findings
        .iter()
        .filter_map(|it| it.message.rsplit("; ").next());
    let remedy = Vec::from_iter(BTreeSet::from_iter(remedies)).join(", and ");
    let files = counted(by_file.len(), &format!("stale {whose} file"));
    (
        format!("{files}; {remedy}"),
        by_file.iter().map(line).collect(),
    )
}

/// What is waived, and why. A line names fields, hooks and SDKs together only if it is true of each
/// field in each hook in each SDK.
pub fn waivers(report: &Report<'_>) -> Vec<(String, String)> {
    let by_gap = gather(&report.waived, |it| (&it.reason, &it.hook, &it.field));
    let by_hook = gather(by_gap, |same| {
        (
            &same[0].reason,
            &same[0].hook,
            same[0].field.is_some(),
            columns(same),
        )
    });
    let by_hook = by_hook.into_iter().map(|gaps| gaps.concat());
    let alike = gather(by_hook, |same| {
        let fields = BTreeSet::from_iter(same.iter().map(|it| &it.field));
        (
            &same[0].reason,
            same[0].hook.is_some(),
            fields,
            columns(same),
        )
    });
    let describe = |alike: Vec<Vec<&Finding>>| {
        let findings = alike.concat();
        let names = [fields(&findings), hooks(&findings), sdks(report, &findings)];
        let names: Vec<String> = names.into_iter().filter(|name| !name.is_empty()).collect();
        (
            names.join(" in "),
            findings[0].reason.clone().unwrap_or_default(),
        )
    };
    alike.into_iter().map(describe).collect()
}

/// What could not be told. Entries of one SDK that have the same cause make one line.
pub fn unverified<'a>(report: &'a Report<'_>) -> Vec<Line<'a>> {
    let cause = |it: &&'a Unverified| (it.column, it.message.rsplit(": ").next());
    let line = |same: Vec<&'a Unverified>| {
        let sdk = same[0]
            .column
            .map_or_else(String::new, |column| label(report, column));
        let hook = same[0]
            .hook
            .as_ref()
            .map_or_else(String::new, |hook| format!(", `{hook}`"));
        let more = match same.len() {
            1 => String::new(),
            count => format!(" (and {} more like it)", count - 1),
        };
        Line {
            place: same[0].place.as_ref(),
            text: format!("{sdk}{hook}: {}{more}", same[0].message),
        }
    };
    let mut lines: Vec<Line> = gather(&report.unverified, cause)
        .into_iter()
        .map(line)
        .collect();
    shorten(&mut lines);
    lines
}

fn shorten(lines: &mut Vec<Line<'_>>) {
    if lines.len() > MAX_LINES {
        let more = lines.drain(MAX_LINES..).count();
        lines.push(Line {
            place: None,
            text: format!("and {more} more; `--format json` lists them all"),
        });
    }
}

/// What `fix` can do, and what the run left out.
pub fn advice(report: &Report<'_>) -> Vec<String> {
    let types = "Field types were not compared. To compare them, pass `--warn field-type`, or set `field-type = \"warning\"` under `[severity]`.";
    let omits_types = !report.compares_types && report.sdks.iter().any(|sdk| !sdk.generated);
    let gaps = report.findings.iter().filter(|it| it.rule.is_gap());
    let (fixable, others): (Vec<_>, Vec<_>) = gaps.partition(|it| it.fixable);
    let langs = |findings: &[&Finding]| {
        enumerate(
            BTreeSet::from_iter(findings.iter().filter_map(|it| it.sdk))
                .iter()
                .map(|it| it.id()),
        )
    };
    let fix = match (fixable.len(), others.len()) {
        (0, _) => None,
        (_, 0) => Some("`hookgen fix` can write what is missing.".to_owned()),
        (count, _) => Some(format!(
            "`hookgen fix` can write what {} {}, in {}. It cannot write all that is missing in {}.",
            counted(count, "finding"),
            if count == 1 { "names" } else { "name" },
            langs(&fixable),
            langs(&others)
        )),
    };
    fix.into_iter()
        .chain(omits_types.then(|| types.to_owned()))
        .collect()
}

pub fn summary(report: &Report<'_>) -> String {
    let mut checked = vec![counted(report.model.hooks.len(), "hook")];
    checked.extend((!report.sdks.is_empty()).then(|| counted(report.sdks.len(), "SDK")));
    checked.extend(report.requests.map(|requests| counted(requests, "request")));
    let errors = counted(report.count(Severity::Error), "error");
    let warnings = counted(report.count(Severity::Warning), "warning");
    let others = [
        (report.waived.len(), "waived"),
        (report.baselined.len(), "in the baseline"),
        (report.unverified.len(), "unverified"),
    ];
    let others = others.iter().filter(|(count, _)| *count > 0);
    let others = String::from_iter(others.map(|(count, what)| format!(", {count} {what}")));
    format!("{}: {errors}, {warnings}{others}", checked.join(", "))
}
