//! Changes to lists, laid out as the lists already are.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::notes::Note;
use super::outline::{List, indent_at, line_end, range, starts_line};
use crate::reader::file::File;
use crate::text::lang::Lang;

/// A range of a text, and what takes its place. Its line breaks are `\n`, whatever the file has.
pub type Edit = (Range<usize>, String);

/// A range that was replaced, and the range that it has become.
pub type Moved = (Range<usize>, Range<usize>);

/// One round of changes to an SDK. Paths are from the SDK's folder.
#[derive(Default)]
pub struct Edits<'t> {
    changed: BTreeMap<&'t Path, Vec<Edit>>,
    /// The new items, by the file, the list and the place at which they go.
    additions: BTreeMap<(&'t Path, (u32, u32), Insertion), Addition<'t>>,
    /// One level of indentation, for a file that has none yet.
    step: Option<&'t str>,
    /// Each new file, with the one that it is modelled on.
    pub created: Vec<(PathBuf, &'t File, String)>,
    pub notes: Vec<Note>,
}

/// The same, once it no longer refers to the files.
#[derive(Default)]
pub struct Finished {
    pub changed: BTreeMap<PathBuf, Vec<Edit>>,
    pub created: Vec<File>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Insertion {
    Before(usize),
    After(usize),
    /// The list has no items.
    Only,
}

struct Addition<'t> {
    list: Rc<List<'t>>,
    pieces: Vec<Piece>,
}

/// A new item.
pub struct Piece {
    /// Its lines after the first are indented as if the first stood at the margin.
    pub text: String,
    /// How many line breaks stand before it, where items have their own lines.
    pub breaks: usize,
}

/// Applies edits that do not overlap. One that lies inside another is passed over.
pub fn apply(text: &str, offset: usize, edits: Vec<Edit>) -> String {
    apply_and_locate(text, offset, edits).0
}

/// Also returns each range that was replaced, with the range that it has become.
pub fn apply_and_locate(text: &str, offset: usize, mut edits: Vec<Edit>) -> (String, Vec<Moved>) {
    edits.sort_by_key(|(range, _)| (range.start, !range.is_empty(), std::cmp::Reverse(range.end)));
    let (mut result, mut moves, mut done) = (String::with_capacity(text.len()), Vec::new(), 0);
    for (range, new) in edits {
        if range.start - offset >= done {
            result.extend([&text[done..range.start - offset], &new]);
            done = range.end - offset;
            moves.push((range, result.len() - new.len()..result.len()));
        }
    }
    (result + &text[done..], moves)
}

/// Moves all lines but the first from one indentation to another, and makes each break `\n`.
pub fn reindent(text: &str, from: &str, to: &str) -> String {
    let moved = text.lines().enumerate().map(|(number, line)| match number {
        0 => line.to_owned(),
        _ if line.trim().is_empty() => String::new(),
        _ => format!("{to}{}", line.strip_prefix(from).unwrap_or(line)),
    });
    Vec::from_iter(moved).join("\n")
}

/// The line breaks after an item, up to the next one or to a comment that stands between them.
pub fn breaks_after(list: &List<'_>, index: usize) -> Option<usize> {
    let gap = &list.file.text[list.items.get(index)?.end..list.items.get(index + 1)?.start];
    let whole_lines = gap.split_inclusive('\n').skip(1);
    let blank = whole_lines.take_while(|it| it.ends_with('\n') && it.trim().is_empty());
    Some((blank.count() + 1).min(3))
}

/// The fewer of the line breaks before and after an item.
pub fn breaks_around(list: &List<'_>, index: usize) -> usize {
    let gaps = index.checked_sub(1).into_iter().chain([index]);
    gaps.filter_map(|it| breaks_after(list, it))
        .min()
        .unwrap_or(1)
}

/// The edits that take the items at `indexes` out of a list.
pub fn removal(list: &List<'_>, indexes: &BTreeSet<usize>) -> Vec<Edit> {
    let (text, items) = (&list.file.text, &list.items);
    let indexes = Vec::from_iter(indexes.iter().copied());
    let of_run = |run: &[usize]| {
        let (first, last) = (run[0], run[run.len() - 1]);
        let (start, end) = (items[first].start, items[last].end);
        match (first.checked_sub(1), items.get(last + 1)) {
            (_, Some(next)) => (start..next.start, String::new()),
            (Some(previous), None) => (items[previous].end..end, String::new()),
            (None, None) if list.file.lang == Lang::Python && list.separator.is_empty() => {
                (start..end, "pass".to_owned())
            }
            (None, None) => {
                let rest = text[end..].trim_start_matches([',', ';']);
                // A brace that has a line to itself keeps the closing one on the next.
                let rest = if starts_line(text, range(list.node).start) {
                    rest
                } else {
                    rest.trim_start()
                };
                (
                    text[..start].trim_end().len()..text.len() - rest.len(),
                    String::new(),
                )
            }
        }
    };
    indexes.chunk_by(|a, b| a + 1 == *b).map(of_run).collect()
}

impl<'t> Edits<'t> {
    pub fn replace(&mut self, file: &'t File, edits: impl IntoIterator<Item = Edit>) {
        let mut edits = edits.into_iter().peekable();
        if edits.peek().is_some() {
            self.changed
                .entry(&file.relative)
                .or_default()
                .extend(edits);
        }
    }

    pub fn add(&mut self, list: &Rc<List<'t>>, slot: Insertion, piece: Piece) {
        let extent = list.node.extent();
        let addition =
            self.additions
                .entry((&list.file.relative, (extent.start, extent.end), slot));
        addition
            .or_insert_with(|| Addition {
                list: list.clone(),
                pieces: Vec::new(),
            })
            .pieces
            .push(piece);
    }

    pub fn indent_like(&mut self, file: &'t File) {
        self.step = self.step.or(indent_step(&file.text));
    }

    /// What has been added at one place so far.
    pub fn pending(&mut self, list: &List<'t>, slot: Insertion) -> Option<&mut Vec<Piece>> {
        let extent = list.node.extent();
        Some(
            &mut self
                .additions
                .get_mut(&(&list.file.relative, (extent.start, extent.end), slot))?
                .pieces,
        )
    }

    pub fn finish(mut self) -> Finished {
        for ((_, _, slot), addition) in std::mem::take(&mut self.additions) {
            self.replace(addition.list.file, addition.edits(slot, self.step));
        }
        let create = |(relative, model, text): (PathBuf, &File, String)| {
            let root = model
                .path
                .ancestors()
                .nth(model.relative.iter().count())
                .unwrap_or(Path::new(""));
            File::new(
                model.lang,
                root.join(&relative),
                relative,
                model.kind,
                with_breaks_of(&model.text, &text),
            )
        };
        Finished {
            changed: self
                .changed
                .into_iter()
                .map(|(path, edits)| (path.to_owned(), edits))
                .collect(),
            created: self.created.into_iter().map(create).collect(),
            notes: self.notes,
        }
    }
}

/// `text` with the line breaks that the first line of `model` has.
pub fn with_breaks_of(model: &str, text: &str) -> String {
    match model[line_end(model, 0)..].starts_with("\r\n") {
        true => text.replace("\r\n", "\n").replace('\n', "\r\n"),
        false => text.to_owned(),
    }
}

impl Addition<'_> {
    fn edits(&self, slot: Insertion, step: Option<&str>) -> Vec<Edit> {
        let (list, text) = (&*self.list, self.list.file.text.as_str());
        let (Insertion::Before(index) | Insertion::After(index)) = slot else {
            return self.as_only_items(indent_step(text).or(step).unwrap_or("    "));
        };
        let anchor = &list.items[index];
        let after = text[anchor.end..line_end(text, anchor.end)].trim_start();
        let separator = match after.chars().next() {
            // Each field of a TypeScript class ends in `;`, which is not part of its node.
            Some(';') if list.separator.is_empty() && list.is_open() => ";",
            _ => list.separator,
        };
        let is_word = !matches!(separator, "" | "," | ";");
        let trailing = if is_word {
            format!(" {separator}")
        } else {
            separator.to_owned()
        };
        // The nearest item that starts a line shows where an operator stands.
        let line_head = |at: usize| {
            text[..at]
                .trim_end_matches([' ', '\t'])
                .strip_suffix(separator)
                .filter(|it| is_word && starts_line(text, it.len()))
        };
        let nearest = (1..=index)
            .rev()
            .chain(index + 1..list.items.len())
            .chain([0])
            .map(|it| list.items[it].start);
        let wrapped = nearest
            .take(16)
            .find(|at| starts_line(text, *at) || line_head(*at).is_some());
        let is_alone = list.items.len() == 1
            || !is_word
            || list.items[1..]
                .iter()
                .take(16)
                .any(|it| text[list.items[0].end..it.start].contains('\n'));
        let wrapped =
            wrapped.filter(|_| is_alone && (separator != "else" || !after.starts_with("else")));
        let (indent, head, tail) = match wrapped {
            Some(at) if line_head(at).is_some() => {
                (indent_at(text, at), String::new(), format!("{separator} "))
            }
            Some(at) => (indent_at(text, at), trailing.clone(), String::new()),
            None => (
                indent_at(text, anchor.start),
                trailing.clone(),
                String::new(),
            ),
        };
        let is_wrapped = wrapped.is_some() && (separator != "else" || !tail.is_empty());
        let joint = |piece: &Piece| match is_wrapped {
            true => format!("{}{indent}{tail}", "\n".repeat(piece.breaks)),
            false => " ".to_owned(),
        };
        let placed = |piece: &Piece| reindent(&piece.text, "", indent);
        let at = |position: usize, new: String| (position..position, new);
        if slot == Insertion::Before(index) {
            let each = self
                .pieces
                .iter()
                .map(|it| format!("{}{head}{}", placed(it), joint(it)));
            return vec![at(anchor.start, each.collect())];
        }
        let joined =
            Vec::from_iter(self.pieces.iter().map(|it| joint(it) + &placed(it))).join(&head);
        // A comment at the end of the anchor's line stays with it.
        let rest = after
            .strip_prefix(head.trim())
            .unwrap_or(after)
            .trim_start();
        let ends_line =
            is_wrapped && (rest.is_empty() || rest.starts_with("//") || rest.starts_with('#'));
        let end = line_end(text, anchor.end);
        match ends_line {
            true if after.starts_with(head.trim()) => vec![at(end, joined + &head)],
            true => vec![at(anchor.end, head), at(end, joined)],
            false => vec![at(anchor.end, head + &joined)],
        }
    }

    fn as_only_items(&self, step: &str) -> Vec<Edit> {
        let (list, text) = (&*self.list, self.list.file.text.as_str());
        let whole = range(list.node);
        let inside = whole.start + 1..whole.end - 1;
        let texts = self.pieces.iter().map(|it| it.text.as_str());
        if list.is_parameters() {
            return vec![(inside.end..inside.end, Vec::from_iter(texts).join(", "))];
        }
        // The opening brace may end a continuation line.
        let outer = match starts_line(text, inside.end) {
            true => indent_at(text, inside.end),
            false => indent_at(text, whole.start),
        };
        let indent = format!("{outer}{step}");
        let line = |(at, it): (usize, &Piece)| {
            format!(
                "{}{indent}{}{}",
                "\n".repeat(if at == 0 { 1 } else { it.breaks }),
                reindent(&it.text, "", &indent),
                list.separator
            )
        };
        let lines = self.pieces.iter().enumerate().map(line);
        let kept = inside.start + text[inside.clone()].trim_end().len();
        vec![(
            kept..inside.end,
            format!("{}\n{outer}", String::from_iter(lines)),
        )]
    }
}

/// One level of a file's indentation.
pub fn indent_step(text: &str) -> Option<&str> {
    let indents = text
        .lines()
        .filter(|it| !it.trim().is_empty() && !it.trim_start().starts_with('*'))
        .map(|it| indent_at(it, 0));
    indents
        .filter(|it| !it.is_empty())
        .take(64)
        .min_by_key(|it| it.len())
        // A file whose only indented lines continue others shows two levels.
        .map(|it| if it == "        " { &it[..4] } else { it })
}
