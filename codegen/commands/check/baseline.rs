//! The baseline: findings that a team knows of, and that do not count.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::Path;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::finding::{Finding, Part, Place, Report, Rule, Severity};
use crate::config::Config;
use crate::output;
use crate::text::diagnostic::{Error, Result};
use crate::text::lang::Lang;
use crate::text::source::{self, Sources};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<Item> {
    findings: Vec<Item>,
}

/// One finding, without what changes when code is only moved.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    sdk: Option<String>,
    /// The SDK's folder, where another has the same language.
    #[serde(skip_serializing_if = "Option::is_none")]
    folder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hook: Option<String>,
    rule: Rule,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    /// A part stands here once for each place that lacks it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Part>,
}

impl Entry {
    /// None for a finding that no baseline can hold.
    fn of(finding: &Finding, folders: &[Option<String>]) -> Option<Self> {
        let is_mended_at_once = matches!(finding.rule, Rule::StaleOutput | Rule::UnusedWaiver);
        let places = |part: &Part| {
            let steps = finding.steps.iter();
            let count = steps
                .filter(|(text, _)| text.starts_with(part.id()))
                .count();
            std::iter::repeat_n(*part, count.max(1))
        };
        let parts = BTreeSet::from_iter(&finding.parts);
        (!is_mended_at_once).then(|| Self {
            sdk: finding.sdk.map(|lang| lang.id().to_owned()),
            folder: finding.column.and_then(|column| folders[column].clone()),
            hook: finding.hook.clone(),
            rule: finding.rule,
            field: finding.field.clone(),
            path: finding.path.clone(),
            parts: parts.into_iter().flat_map(places).collect(),
        })
    }

    /// What must be equal in an entry and in the finding that it covers.
    fn subject(&self) -> Self {
        Self {
            folder: None,
            parts: Vec::new(),
            ..self.clone()
        }
    }

    /// Whether a finding of the same subject is no worse than this entry says.
    fn covers(&self, found: &Self) -> bool {
        let count = |entry: &Self, part| entry.parts.iter().filter(|it| *it == part).count();
        self.folder.iter().zip(&found.folder).all(|(a, b)| a == b)
            && found
                .parts
                .iter()
                .all(|part| count(found, part) <= count(self, part))
    }

    fn describe(&self) -> String {
        let names = [self.field.as_ref(), self.hook.as_ref()]
            .into_iter()
            .flatten();
        let names = names
            .map(|name| format!("`{name}`"))
            .chain(self.sdk.clone());
        format!(
            "{} of {}",
            self.rule.id(),
            Vec::from_iter(names).join(" in ")
        )
    }
}

/// For each SDK of the report that shares its language with another, its folder from the config's.
fn folders(config: &Config, report: &Report<'_>) -> Vec<Option<String>> {
    let home = config
        .file
        .as_deref()
        .map(|file| Path::new(".").join(file).with_file_name(""));
    let folder = |path: &Path| {
        let relative = pathdiff::diff_paths(
            path.canonicalize().ok()?,
            home.as_ref()?.canonicalize().ok()?,
        )?;
        Some(Place::new(&relative, None).file)
    };
    let is_shared = |lang| {
        config
            .check
            .sdks
            .iter()
            .filter(|it| it.lang == lang)
            .count()
            > 1
    };
    let sdks = report.sdks.iter();
    sdks.map(|sdk| folder(&sdk.path).filter(|_| is_shared(sdk.lang)))
        .collect()
}

/// The entries of a baseline, each with its line. A file that is not there has none.
fn read(path: &Path) -> Result<Vec<(Entry, usize)>> {
    let mut sources = Sources::default();
    let file = match source::read(path) {
        Ok(text) => sources.add(path, text),
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        Err(cause) => return Err(Error::io("read", path, cause)),
    };
    let source = sources.get(file);
    let refuse = |line: usize, why: &str| {
        let help = "mend it, or delete it and run `hookgen check --update-baseline`";
        Error::new(format!(
            "{}:{line}: this is no baseline: {why}; {help}",
            path.display()
        ))
    };
    let malformed = |cause: serde_json::Error| match source.conflict_mark() {
        Some(mark) => refuse(
            source.line_at(mark.start).0,
            "a merge conflict is not resolved",
        ),
        None => refuse(cause.line(), &cause.to_string()),
    };
    let entries: File<Entry> = serde_json::from_str(&source.text).map_err(malformed)?;
    let texts: File<&RawValue> = serde_json::from_str(&source.text).map_err(malformed)?;
    let located = |(entry, text): (Entry, &RawValue)| {
        let (line, _) = source.line_at(text.get().as_ptr().addr() - source.text.as_ptr().addr());
        match entry.sdk.as_deref().map(str::parse::<Lang>) {
            Some(Err(why)) => Err(refuse(line, &why)),
            _ => Ok((entry, line)),
        }
    };
    entries
        .findings
        .into_iter()
        .zip(texts.findings)
        .map(located)
        .collect()
}

/// Moves the findings that the config's baseline lists to [`Report::baselined`], and reports the
/// entries that match nothing. Each entry covers one finding.
pub fn apply(config: &Config, report: &mut Report<'_>) -> Result<()> {
    let Some(path) = &config.check.baseline else {
        return Ok(());
    };
    let folders = folders(config, report);
    let mut unused: HashMap<Entry, Vec<(Entry, usize)>> = HashMap::default();
    for (entry, line) in read(path)? {
        unused
            .entry(entry.subject())
            .or_default()
            .push((entry, line));
    }
    let mut take = |finding: &Finding| {
        let found = Entry::of(finding, &folders)?;
        let entries = unused.get_mut(&found.subject())?;
        let at = entries.iter().position(|(entry, _)| entry.covers(&found))?;
        Some(entries.swap_remove(at))
    };
    report.baselined = report
        .findings
        .extract_if(.., |it| take(it).is_some())
        .collect();

    // The entry of a gap that has grown is out of date, and the finding says so already.
    let grown: BTreeSet<Entry> = (report.findings.iter())
        .filter_map(|it| Some(Entry::of(it, &folders)?.subject()))
        .collect();
    let mut unused: Vec<(Entry, usize)> = unused.into_values().flatten().collect();
    unused.sort_by_key(|(_, line)| *line);
    let severity = config
        .check
        .severity_of(Rule::UnusedWaiver, Severity::Warning);
    for (entry, line) in unused {
        if !was_tried(&entry, config, report, &folders) {
            report.untried.push(entry);
        } else if let Some(severity) =
            severity.filter(|_| entry.parts.is_empty() || !grown.contains(&entry.subject()))
        {
            let message = format!(
                "the baseline's {} matches nothing; run `hookgen check --update-baseline`",
                entry.describe()
            );
            let place = Place::new(path, Some(line));
            report.findings.push(Finding {
                severity,
                ..Finding::new(Rule::UnusedWaiver, None, place, message)
            });
        }
    }
    report.findings.sort_by_key(|it| (it.severity, it.rule));
    Ok(())
}

/// Whether this run would have found what an entry lists, if it were still there.
fn was_tried(
    entry: &Entry,
    config: &Config,
    report: &Report<'_>,
    folders: &[Option<String>],
) -> bool {
    let is_its = |lang: Lang| entry.sdk.as_deref() == Some(lang.id());
    let checked = report.sdks.iter().zip(folders);
    let checked: Vec<_> = checked
        .filter(|(sdk, _)| !sdk.generated && is_its(sdk.lang))
        .collect();
    let listed = config.check.sdks.iter().filter(|sdk| is_its(sdk.lang));
    config.check.is_on(entry.rule)
        && match entry.rule.is_traffic() {
            true => report.requests.is_some(),
            false => {
                checked.len() >= listed.count()
                    || checked
                        .iter()
                        .any(|(_, folder)| folder.is_some() && **folder == entry.folder)
            }
        }
}

/// The text of a baseline that lists all that a run found, and keeps what it did not look for.
pub fn text(config: &Config, report: &Report<'_>) -> String {
    let folders = folders(config, report);
    let found = report.findings.iter().chain(&report.baselined);
    let mut entries: Vec<Entry> = found.filter_map(|it| Entry::of(it, &folders)).collect();
    entries.extend(report.untried.iter().cloned());
    entries.sort();
    // With one entry to a line, a review shows each gap that comes or goes as one line.
    let line = |entry| {
        format!(
            "\n    {}",
            serde_json::to_string(entry).expect("an entry has only string keys")
        )
    };
    let lines = Vec::from_iter(entries.iter().map(line)).join(",");
    format!("{{\n  \"findings\": [{lines}\n  ]\n}}\n")
}

/// Writes [`text`] to the config's baseline, and leaves the report as the next run will give it.
pub fn update<'c>(config: &'c Config, report: &mut Report<'_>) -> Result<&'c Path> {
    let path = config.check.baseline.as_deref().ok_or_else(|| {
        Error::new("--update-baseline needs a hookgen.toml; run `hookgen init --adopt`")
    })?;
    output::replace(path, &text(config, report))?;
    let file = Place::new(path, None).file;
    report.findings.retain(|it| it.place.file != file);
    report.findings.append(&mut report.baselined);
    report.untried.clear();
    apply(config, report).map(|()| path)
}
