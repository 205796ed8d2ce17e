//! Payloads that code fills in by hand, as in `new Joined { Room = raw.GetProperty("room").GetString() }`.

use std::sync::LazyLock;

use regex::Regex;

use crate::reader::facts::{Entry, Extent, Operand, TableForm};
use crate::reader::file::Span;

/// Each entry of an object or struct literal in `code` that takes its value from a string key, with
/// the name of the type that the literal builds.
pub fn keyed_entries(code: Span<'_>) -> Vec<(&str, Extent)> {
    let (file, facts) = (code.file, &code.file.facts().code);
    let reads_key = |entry: &&Entry| {
        let at = (facts.renames).partition_point(|it| it.extent.start < entry.extent.start);
        facts.renames.get(at).is_some_and(|it| {
            it.extent.start == entry.extent.start && matches!(it.from, Operand::Text(_))
        })
    };
    let first = (facts.tables).partition_point(|it| it.extent.start < code.extent.start);
    let literals = facts.tables[first..]
        .iter()
        .take_while(|it| it.extent.start < code.extent.end)
        .filter(|it| it.form == TableForm::Literal);
    let mut found = Vec::new();
    for literal in literals {
        let before = facts.atoms_in(Extent {
            start: code.extent.start,
            end: literal.extent.start,
        });
        // In `Joined input = new() { ... }`, the variable's name stands in between.
        let mut names = before.iter().rev().take(2).map(|it| file.slice(it.extent));
        if let Some(ty) = names.find(|it| it.starts_with(char::is_uppercase)) {
            let entries = literal.entries.iter().filter(reads_key);
            found.extend(entries.map(|it| (ty, it.extent)));
        }
    }
    found
}

/// The arguments of each constructor call in `code` that computes one of them, as
/// `new Joined(Text(raw, Keys.Room))` does, with the name of the type that it builds.
pub fn computed_arguments(code: Span<'_>) -> Vec<(&str, Extent)> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?-u:\b)new +(?:[0-9A-Za-z_]+\.)*([A-Z][0-9A-Za-z_]*) *\(|[()]|"(?:[^"\\\n]|\\.)*"|'.'|//.*"#)
            .expect("the pattern is valid")
    });
    /// Calls that lie deeper are left out, so that no code is read many times over.
    const MAX_DEPTH: usize = 4;
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for token in TOKEN.captures_iter(code.text()) {
        let whole = token.get_match();
        let end = code.extent.start + whole.end() as u32;
        if whole.as_str() == "(" || token.get(1).is_some() {
            open.push((token.get(1), end));
        } else if whole.as_str() == ")"
            && let Some((Some(ty), start)) = open.pop()
            && open.len() < MAX_DEPTH
            && code.file.slice(Extent { start, end }).contains(['(', '['])
        {
            found.push((ty.as_str(), Extent { start, end }));
        }
    }
    found
}

/// The literals in `code` that build a message of JSON-RPC, as in `{ jsonrpc: "2.0", id, result }`.
pub fn messages_to_send(code: Span<'_>) -> Vec<Extent> {
    let tables = &code.file.facts().code.tables;
    let first = tables.partition_point(|it| it.extent.start < code.extent.start);
    let is_version = |entry: &Entry| {
        let text = code.file.slice(entry.extent);
        text.trim_start_matches(['"', '\'']).starts_with("jsonrpc")
    };
    tables[first..]
        .iter()
        .take_while(|it| it.extent.start < code.extent.end)
        .filter(|it| it.form == TableForm::Literal && it.entries.iter().any(is_version))
        .map(|it| it.extent)
        .collect()
}
