//! Breaks new lines of Java that are longer than those of the files around them.

use std::cell::LazyCell;
use std::ops::Range;

use super::edits::{Edit, indent_step};
use super::outline::{indent_at, range};
use crate::reader::file::File;
use crate::reader::read::tree::Node;

/// The widths that formatters are usually set to.
const WIDTHS: [usize; 2] = [100, 120];

/// Breaks each long line that `before` lacks between its parameters or arguments. `limit` gives the
/// [`usual_width`], and is called only if there is such a line.
pub fn long_lines(file: &File, before: &str, limit: impl FnOnce() -> usize) -> Vec<Edit> {
    let limit = LazyCell::new(limit);
    let (mut edits, mut start) = (Vec::new(), 0);
    for whole in file.text.split_inclusive('\n') {
        let line = whole.trim_end();
        if width(line) > WIDTHS[0] && !before.contains(line) && width(line) > *limit {
            edits.extend(broken(file, start..start + line.len(), *limit));
        }
        start += whole.len();
    }
    edits
}

fn width(text: &str) -> usize {
    text.chars().count() + 3 * (text.len() - text.trim_start_matches('\t').len())
}

/// The width that people's code keeps to, where it could have been broken at a comma.
pub fn usual_width<'s>(samples: impl Iterator<Item = &'s str>) -> usize {
    let lines = samples
        .flat_map(str::lines)
        .filter(|it| it.len() > WIDTHS[0] / 2);
    let code = lines.filter(|it| it.contains(", ") && !it.trim_start().starts_with(['*', '/']));
    let widest = code.map(width).max().unwrap_or(0);
    WIDTHS
        .into_iter()
        .find(|it| *it >= widest)
        .unwrap_or(widest)
}

/// Fills lines with as many items as fit.
fn broken(file: &File, line: Range<usize>, limit: usize) -> Vec<Edit> {
    let text = &file.text;
    let follows_on_line =
        |it: &usize| line.contains(it) && !text[line.start..*it].trim().is_empty();
    let starts_in = |list: Node| {
        let starts = match list.kind() {
            "formal_parameters" | "argument_list" => list.children().into_iter().skip(1).collect(),
            "super_interfaces" | "throws" => vec![list],
            _ => Vec::new(),
        };
        Vec::from_iter(
            starts
                .into_iter()
                .map(|it| range(it).start)
                .filter(follows_on_line),
        )
    };
    let is_elsewhere = |it: Node| range(it).end <= line.start || range(it).start >= line.end;
    let mut lists = file
        .root()
        .find(|it| is_elsewhere(it) || !starts_in(it).is_empty());
    lists.retain(|it| !is_elsewhere(*it));
    let mut indent = indent_at(text, line.start).to_owned();
    // A line that continues another is indented already.
    if lists
        .first()
        .is_some_and(|it| range(*it).start >= line.start)
    {
        indent += &indent_step(text).unwrap_or("    ").repeat(2);
    }
    let starts = Vec::from_iter(lists.into_iter().flat_map(starts_in).chain([line.end]));
    let (mut edits, mut from, mut margin) = (Vec::new(), line.start, 0);
    for item in starts.windows(2) {
        if margin + width(text[from..item[1]].trim_end()) > limit {
            edits.push((
                text[..item[0]].trim_end().len()..item[0],
                format!("\n{indent}"),
            ));
            (from, margin) = (item[0], width(&indent));
        }
    }
    edits
}
