//! Lines up the columns of Go's fields, constants and keyed values, as `gofmt` does.

use std::ops::Range;

use super::edits::Edit;
use super::outline::{Item, List, line_end, range, starts_line};
use crate::reader::file::File;
use crate::reader::read::tree::Node;

const TABLES: &[&str] = &[
    "field_declaration_list",
    "const_declaration",
    "var_spec_list",
    "type_declaration",
    "literal_value",
];

/// Aligns each run of lines for which `is_new` holds at some byte.
pub fn align<'t>(
    file: &'t File,
    root: Node<'t>,
    is_new: impl Fn(Range<usize>) -> bool,
) -> Vec<Edit> {
    let (text, mut edits, mut pending) = (&file.text, Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        pending.extend(node.children().into_iter().filter(|it| is_new(range(*it))));
        if !TABLES.contains(&node.kind()) {
            continue;
        }
        let mut items = List::of(file, node).items;
        items.retain(|it| starts_line(text, it.code) && !text[it.code..it.end].contains('\n'));
        let is_next_line = |a: &Item, b: &Item| text[a.end..b.code].matches('\n').count() == 1;
        for run in items
            .chunk_by(is_next_line)
            .filter(|it| is_new(it[0].code..it[it.len() - 1].end))
        {
            let rows: Vec<Vec<Range<usize>>> = run.iter().map(|it| cells(text, it)).collect();
            for column in 0..rows.iter().map(Vec::len).max().unwrap_or(0) {
                let has_next = |row: &Vec<_>| row.len() > column + 1;
                for block in rows
                    .chunk_by(|a, b| has_next(a) && has_next(b))
                    .filter(|it| has_next(&it[0]))
                {
                    let width = |row: &Vec<Range<usize>>| text[row[column].clone()].chars().count();
                    let widest = block.iter().map(width).max().unwrap_or(0);
                    edits.extend(block.iter().map(|row| {
                        (
                            row[column].end..row[column + 1].start,
                            " ".repeat(widest - width(row) + 1),
                        )
                    }));
                }
            }
        }
    }
    edits
}

/// The pieces of a line that `gofmt` sets in columns.
fn cells(text: &str, item: &Item<'_>) -> Vec<Range<usize>> {
    let node = item.node();
    let equals = node.tokens().into_iter().find(|it| it.kind() == "=");
    let ty = node
        .field("type")
        .filter(|_| node.field("name").is_some() && node.kind() != "type_alias");
    let value = node.last().filter(|_| node.kind() == "keyed_element");
    let mut starts = Vec::from_iter(
        [ty, node.field("tag"), equals, value]
            .into_iter()
            .flatten()
            .map(|it| range(it).start),
    );
    let line = &text[item.end..line_end(text, item.end)];
    starts.extend(line.find("//").map(|at| item.end + at));
    starts.insert(0, item.code);
    let ends = starts
        .iter()
        .skip(1)
        .copied()
        .chain([item.end + line.len()]);
    starts
        .iter()
        .zip(ends)
        .map(|(start, end)| *start..start + text[*start..end].trim_end().len())
        .collect()
}

/// Writes each new `struct {}` and `struct{` before a line break as gofmt does.
pub fn empty_structs(file: &File, is_new: impl Fn(Range<usize>) -> bool) -> Vec<Edit> {
    let edits = [(" struct {}", " struct{}"), (" struct{\n", " struct {\n")].map(|(old, new)| {
        let places = file
            .text
            .match_indices(old)
            .map(|(at, _)| at..at + old.len());
        Vec::from_iter(
            places
                .filter(|at| is_new(at.clone()))
                .map(|at| (at, new.to_owned())),
        )
    });
    edits.concat()
}
