//! Reads a file again after a few edits, and reuses all that they did not touch.

use std::ops::Range;

use tree_sitter::{InputEdit, Point, Tree};

use super::tree::advance;
use crate::reader::facts::{Code, Extent, Fallthrough};

/// A file as it was, and how it has changed.
pub struct Revision<'a> {
    pub code: &'a Code,
    /// In order: each range of the old text that was replaced, and its range in the new text.
    pub changes: &'a [(Range<usize>, Range<usize>)],
}

/// The tree of the text `old`, made ready to be the start of parsing `new`.
pub fn edited_tree(
    tree: &Tree,
    old: &str,
    new: &str,
    changes: &[(Range<usize>, Range<usize>)],
) -> Tree {
    let (mut tree, mut point, mut done) = (tree.clone(), Point::default(), 0);
    for (before, after) in changes {
        let start = advance(point, &new[done..after.start]);
        (point, done) = (advance(start, &new[after.clone()]), after.end);
        tree.edit(&InputEdit {
            start_byte: after.start,
            old_end_byte: after.start + before.len(),
            new_end_byte: after.end,
            start_position: start,
            old_end_position: advance(start, &old[before.clone()]),
            new_end_position: point,
        });
    }
    tree
}

impl Revision<'_> {
    /// Adds to `code` what was read in the part of the new text at `extent`. Returns false, and adds
    /// nothing, if that part has changed.
    pub fn reuse(&self, extent: Extent, code: &mut Code) -> bool {
        let earlier = self
            .changes
            .partition_point(|(_, after)| after.end < extent.start as usize);
        if self
            .changes
            .get(earlier)
            .is_some_and(|(_, after)| after.start <= extent.end as usize)
        {
            return false;
        }
        let last = earlier.checked_sub(1).map(|it| &self.changes[it]);
        let growth = last.map_or(0, |(before, after)| {
            (after.end as u32).wrapping_sub(before.end as u32)
        });
        let moved = |it: &mut Extent| {
            (it.start, it.end) = (it.start.wrapping_add(growth), it.end.wrapping_add(growth))
        };
        let old = Extent {
            start: extent.start.wrapping_sub(growth),
            end: extent.end.wrapping_sub(growth),
        };
        code.atoms
            .extend(inside(&self.code.atoms, old, |it| it.extent).map(|mut it| {
                moved(&mut it.extent);
                it
            }));
        code.renames.extend(
            inside(&self.code.renames, old, |it| it.extent).map(|mut it| {
                moved(&mut it.extent);
                it
            }),
        );
        for mut chain in inside(&self.code.chains, old, |it| it.extent) {
            chain
                .links
                .iter_mut()
                .map(|it| &mut it.extent)
                .chain([&mut chain.extent])
                .for_each(moved);
            code.chains.push(chain);
        }
        for mut table in inside(&self.code.tables, old, |it| it.extent) {
            let entries = table
                .entries
                .iter_mut()
                .flat_map(|it| [&mut it.body, &mut it.extent]);
            entries.chain([&mut table.extent]).for_each(moved);
            if let Fallthrough::Fails(it) | Fallthrough::Runs(it) = &mut table.otherwise {
                moved(it);
            }
            code.tables.push(table);
        }
        true
    }
}

/// Copies of the items, of a list that is sorted by their starts, that lie within `around`.
fn inside<T: Clone>(
    all: &[T],
    around: Extent,
    extent: fn(&T) -> Extent,
) -> impl Iterator<Item = T> {
    let later = all[all.partition_point(|it| extent(it).start < around.start)..].iter();
    later
        .take_while(move |it| extent(it).start < around.end)
        .filter(move |it| around.contains(extent(it)))
        .cloned()
}
