//! The report for people: text for a terminal, and Markdown for a pull request.

use std::fmt::Write;

use askama::Template;

use super::change::{Bump, Change, DiffReport, Party, Symbol};
use crate::languages::render;
use crate::text::markdown;

/// What the entries of a Markdown report may take. GitHub refuses a comment beyond 65,536 characters.
const MARKDOWN_BYTES: usize = 60_000;
/// Longer schema text is cut short.
const MAX_CHARACTERS: usize = 200;
const MAX_HOOKS: usize = 12;

#[derive(Template)]
#[template(path = "diff/report.md.j2")]
struct Page {
    summary: String,
    sections: Vec<(&'static str, Entries)>,
    has_blockers: bool,
    langs: Vec<&'static str>,
    symbols: Entries,
}

/// As many as fit, and the number of the rest.
struct Entries {
    shown: Vec<String>,
    hidden: usize,
}

fn clip(text: &str) -> String {
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Schema text as a code span, which is safe in a terminal too.
pub fn quote(text: &str) -> String {
    markdown::code(&clip(text))
}

/// The first `most` of `names`, and how many more there are.
pub fn list(names: &[impl AsRef<str>], most: usize) -> String {
    let most = if names.len() == most + 1 {
        most + 1
    } else {
        most
    };
    let mut parts: Vec<String> = names
        .iter()
        .take(most)
        .map(|it| quote(it.as_ref()))
        .collect();
    parts.extend((names.len() > most).then(|| format!("{} more", names.len() - most)));
    match parts.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => parts.concat(),
    }
}

fn sections(report: &DiffReport) -> Vec<(&'static str, Vec<&Change>)> {
    let title = |change: &Change| match change.bump {
        _ if change.blocks() => "Breaking changes",
        Bump::Major => "Accepted breaks",
        Bump::Minor => "Compatible changes",
        Bump::Patch | Bump::None => "Documentation",
    };
    let mut changes: Vec<&Change> = report.changes.iter().collect();
    changes.sort_by_key(|change| !change.blocks());
    let groups = changes.chunk_by(|a, b| title(a) == title(b));
    groups
        .map(|group| (title(group[0]), group.to_vec()))
        .collect()
}

fn summary(report: &DiffReport) -> String {
    let bump = match report.bump {
        Bump::None => return "No change, so no version bump".to_owned(),
        Bump::Patch => "Patch",
        Bump::Minor => "Minor",
        Bump::Major => "Major",
    };
    let count = |counts: fn(&Change) -> bool| report.changes.iter().filter(|it| counts(it)).count();
    let (all, breaking) = (report.changes.len(), count(Change::breaks));
    let plural = if all == 1 { "" } else { "s" };
    let mut text = format!("{bump} version bump: {all} change{plural}, {breaking} breaking");
    if let accepted @ 1.. = count(|change| change.accepted.is_some()) {
        let _ = write!(text, ", {accepted} accepted");
    }
    text
}

/// The lines under a change's message, each with its label.
fn details(change: &Change, prose: fn(&str) -> String) -> Vec<(&'static str, String)> {
    let party = |party: &Party| match party {
        Party::OldSdk => "old SDKs with a new runtime",
        Party::OldRuntime => "old runtimes with a new SDK",
    };
    let wire: Vec<&str> = change.wire.iter().map(party).collect();
    let source: Vec<&str> = change.source.iter().map(|lang| lang.title()).collect();
    let mut lines = vec![
        ("Hooks", list(&change.hooks, MAX_HOOKS)),
        ("Breaks on the wire", wire.join(", and ")),
        ("Breaks handlers in", source.join(", ")),
    ];
    if let Some(reason) = &change.accepted {
        lines.push(("Accepted", prose(reason)));
    } else if change.breaks() {
        lines.push(("Safer", change.advice.to_owned()));
        lines.push(("Id", quote(&change.id)));
    }
    lines.retain(|(_, text)| !text.is_empty());
    lines
}

pub fn text(report: &DiffReport) -> String {
    let one_line = |text: &str| text.replace(char::is_control, " ");
    let mut out = String::new();
    for (title, changes) in sections(report) {
        let _ = writeln!(out, "{title}\n");
        for change in changes {
            let _ = writeln!(
                out,
                "  {}:{}: {}",
                one_line(&change.file),
                change.line,
                change.message
            );
            for (label, text) in details(change, one_line) {
                let _ = writeln!(out, "    {label}: {text}");
            }
            out.push('\n');
        }
    }
    let _ = writeln!(out, "{}.", summary(report));
    if report.changes.iter().any(Change::blocks) {
        out.push_str(
            "To accept a break, add to hookgen.toml: [[accept]] with change = \"ID\" and a reason.\n",
        );
    }
    out
}

pub fn markdown(report: &DiffReport) -> String {
    let mut budget = MARKDOWN_BYTES;
    let mut fit = |entries: &mut dyn ExactSizeIterator<Item = String>| {
        let all = entries.len();
        let shown: Vec<String> = entries
            .map_while(|entry| {
                budget = budget.checked_sub(entry.len() + 1)?;
                Some(entry)
            })
            .collect();
        Entries {
            hidden: all - shown.len(),
            shown,
        }
    };
    let sections = sections(report).into_iter();
    let sections = sections.map(|(title, all)| (title, fit(&mut all.into_iter().map(item))));
    render(&Page {
        summary: summary(report),
        sections: sections.collect(),
        has_blockers: report.changes.iter().any(Change::blocks),
        langs: report.langs.iter().map(|lang| lang.title()).collect(),
        symbols: fit(&mut report.symbols.iter().map(row)),
    })
}

fn item(change: &Change) -> String {
    let mut item = format!("- {}", change.message);
    for (label, text) in details(change, markdown::text) {
        let _ = write!(item, "\n  - {label}: {text}");
    }
    item
}

fn row(symbol: &Symbol) -> String {
    let code = |text: &str| markdown::cell_code(&clip(text));
    let cell = |spelling: &(Option<String>, Option<String>)| match spelling {
        (Some(old), Some(new)) if old != new => format!("~~{}~~ {}", code(old), code(new)),
        (Some(old), None) => format!("~~{}~~", code(old)),
        (_, new) => new.as_deref().map(code).unwrap_or_default(),
    };
    let cells: Vec<String> = symbol.spellings.iter().map(cell).collect();
    format!("| {} | {} |", code(&symbol.label), cells.join(" | "))
}
