//! Which of a language's ways of writing a type, or of its libraries, an SDK keeps to. The newer ways fail on the old
//! versions that it may support, as `list[str]` does on Python 3.8.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::reader::file::File;

/// Ways to write the same thing, each as the code that starts it. The first is the default.
pub type Spellings = &'static [&'static str];

pub struct Dialect<'t> {
    files: &'t [&'t File],
    usual: RefCell<HashMap<Spellings, &'static str>>,
}

impl<'t> Dialect<'t> {
    pub fn of(files: &'t [&'t File]) -> Self {
        Self {
            files,
            usual: RefCell::default(),
        }
    }

    /// The spelling that `file` has most often, or else the SDK's other files.
    pub fn choose(&self, file: &File, spellings: Spellings) -> &'static str {
        commonest(&[file], spellings).unwrap_or_else(|| {
            let in_sdk = || commonest(self.files, spellings).unwrap_or(spellings[0]);
            *self
                .usual
                .borrow_mut()
                .entry(spellings)
                .or_insert_with(in_sdk)
        })
    }
}

fn commonest(files: &[&File], spellings: Spellings) -> Option<&'static str> {
    let count = |spelling: &str| {
        let in_file = |file: &&File| {
            let starts_name = |(at, _): &(usize, &str)| {
                !file.text[..*at].ends_with(|it: char| it.is_alphanumeric() || it == '_')
            };
            file.text
                .match_indices(spelling)
                .filter(starts_name)
                .count()
        };
        files.iter().map(in_file).sum::<usize>()
    };
    let counted = spellings.iter().rev().map(|it| (*it, count(it)));
    let (spelling, count) = counted.max_by_key(|(_, count)| *count)?;
    (count > 0).then_some(spelling)
}
