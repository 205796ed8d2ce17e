//! An SDK's files in memory, while `fix` changes them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use foldhash::HashMap;
use rayon::prelude::*;

use super::edits::{Edit, Finished, apply_and_locate, with_breaks_of};
use super::notes::Note;
use crate::reader::file::File;
use crate::reader::resolve::Program;
use crate::text::paths::Place;

pub struct Workbench {
    pub program: Program,
    /// Each file that has changed, as it was, by its path from the SDK's folder. None for a new one.
    pub originals: BTreeMap<PathBuf, Option<File>>,
    pub notes: Vec<Note>,
}

impl Workbench {
    pub fn new(mut program: Program) -> Self {
        program.files.iter_mut().for_each(|it| it.keeps_tree = true);
        Self {
            program,
            originals: BTreeMap::new(),
            notes: Vec::new(),
        }
    }

    pub fn apply(&mut self, round: Finished) {
        let Finished {
            mut changed,
            mut created,
            notes,
        } = round;
        self.notes.extend(notes);
        if changed.is_empty() && created.is_empty() {
            return;
        }
        let mut files = std::mem::take(&mut self.program.files);
        let edited = Vec::from_iter(
            files
                .iter_mut()
                .filter_map(|file| Some((changed.remove(&file.relative)?, file))),
        );
        let replace = |(mut edits, file): (Vec<Edit>, &mut File)| {
            edits.retain(|(range, text)| file.text[range.clone()] != *text);
            edits
                .iter_mut()
                .for_each(|(_, text)| *text = with_breaks_of(&file.text, text));
            let (text, changes) = apply_and_locate(&file.text, 0, edits);
            let new = (!changes.is_empty()).then(|| file.with_text(text, &changes))?;
            Some((std::mem::replace(file, new), changes))
        };
        for (old, changes) in edited
            .into_par_iter()
            .filter_map(replace)
            .collect::<Vec<_>>()
        {
            let moved = self.notes.iter_mut().filter(|it| it.file == old.relative);
            moved.for_each(|it| it.follow(&changes));
            self.originals
                .entry(old.relative.clone())
                .or_insert(Some(old));
        }
        created.iter_mut().for_each(|it| it.keeps_tree = true);
        self.originals
            .extend(created.iter().map(|it| (it.relative.clone(), None)));
        files.extend(created);
        files.sort_by(|a, b| a.path.cmp(&b.path));
        self.program = Program::new(self.program.lang, &self.program.root, files);
    }

    /// Undoes every change.
    pub fn reset(&mut self) {
        self.notes.clear();
        let mut originals = HashMap::<_, _>::from_iter(std::mem::take(&mut self.originals));
        let files = std::mem::take(&mut self.program.files).into_iter();
        let files = files
            .filter_map(|it| originals.remove(&it.relative).unwrap_or(Some(it)))
            .collect();
        self.program = Program::new(self.program.lang, &self.program.root, files);
    }

    /// Where a note's code stands now.
    pub fn place_of(&self, note: &Note) -> Option<Place> {
        let file = self
            .program
            .files
            .iter()
            .find(|it| it.relative == note.file)?;
        Some(Place::new(&file.path, Some(file.line(note.at as u32))))
    }

    /// The files in the folder of `file`, as people wrote them.
    pub fn texts_beside<'a>(&'a self, file: &'a File) -> impl Iterator<Item = &'a str> {
        let near = (self.program.files.iter()).filter(|it| it.folder() == file.folder());
        let originals = near.filter_map(|it| {
            self.originals
                .get(&it.relative)
                .map_or(Some(it), Option::as_ref)
        });
        originals.map(|it| it.text.as_str())
    }

    /// Each file that has changed, after what it was before.
    pub fn changes(&self) -> impl Iterator<Item = (Option<&File>, &File)> {
        self.program
            .files
            .iter()
            .filter_map(|it| Some((self.originals.get(&it.relative)?.as_ref(), it)))
    }
}
