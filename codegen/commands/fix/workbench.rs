//! An SDK's files in memory, while `fix` changes them.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use rayon::prelude::*;

use super::edits::{Finished, apply, with_breaks_of};
use crate::reader::file::File;
use crate::reader::resolve::Program;

pub struct Workbench {
    pub program: Program,
    /// Each file that has changed, as it was, by its path from the SDK's folder. None for a new one.
    pub originals: BTreeMap<PathBuf, Option<File>>,
}

impl Workbench {
    pub fn new(program: Program) -> Self {
        Self {
            program,
            originals: BTreeMap::new(),
        }
    }

    /// Returns whether anything changed.
    pub fn apply(&mut self, round: Finished) -> bool {
        let Finished {
            mut changed,
            created,
        } = round;
        if changed.is_empty() && created.is_empty() {
            return false;
        }
        let mut files = std::mem::take(&mut self.program.files);
        for file in &mut files {
            if let Some(mut edits) = changed.remove(&file.relative) {
                edits
                    .iter_mut()
                    .for_each(|(_, text)| *text = with_breaks_of(&file.text, text));
                let new = file.with_text(apply(&file.text, 0, edits));
                let old = std::mem::replace(file, new);
                self.originals
                    .entry(old.relative.clone())
                    .or_insert(Some(old));
            }
        }
        self.originals
            .extend(created.iter().map(|it| (it.relative.clone(), None)));
        files.extend(created);
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
            .par_iter()
            .filter(|it| self.originals.contains_key(&it.relative))
            .for_each(|it| _ = it.facts());
        self.program = Program::new(self.program.lang, &self.program.root, files);
        true
    }

    /// Undoes every change.
    pub fn reset(&mut self) {
        let mut originals = HashMap::<_, _>::from_iter(std::mem::take(&mut self.originals));
        let files = std::mem::take(&mut self.program.files).into_iter();
        let files = files
            .filter_map(|it| originals.remove(&it.relative).unwrap_or(Some(it)))
            .collect();
        self.program = Program::new(self.program.lang, &self.program.root, files);
    }

    /// Each file that has changed, after what it was before.
    pub fn changes(&self) -> impl Iterator<Item = (Option<&File>, &File)> {
        self.program
            .files
            .iter()
            .filter_map(|it| Some((self.originals.get(&it.relative)?.as_ref(), it)))
    }
}
