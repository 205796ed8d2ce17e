//! The difference between a file and its new text.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use similar::{Algorithm, DiffTag, TextDiff};

use crate::text::paths::Place;

/// After this time the diff is made longer than it need be, and is still right.
const PATIENCE: Duration = Duration::from_secs(2);

/// One file that `fix` changes. The texts have the byte-order mark that the file has.
pub struct Change {
    pub path: PathBuf,
    /// None for a new file.
    pub before: Option<String>,
    pub after: String,
}

fn lines<'a>(old: &'a str, new: &'a str) -> TextDiff<'a, 'a, str> {
    TextDiff::configure()
        .algorithm(Algorithm::Patience)
        .timeout(PATIENCE)
        .diff_lines(old, new)
}

/// The bytes of `new` that are on lines which `old` lacks.
pub fn new_ranges(old: &str, new: &str) -> Vec<Range<usize>> {
    let diff = lines(old, new);
    let mut starts = vec![0];
    starts.extend(new.split_inclusive('\n').scan(0, |end, line| {
        Some(*end + line.len()).inspect(|it| *end = *it)
    }));
    let added = diff
        .ops()
        .iter()
        .filter(|it| matches!(it.tag(), DiffTag::Insert | DiffTag::Replace));
    added
        .filter_map(|it| Some(*starts.get(it.new_range().start)?..*starts.get(it.new_range().end)?))
        .collect()
}

/// Whether `new` has all of `old` in order, apart from white space.
pub fn only_inserts(old: &str, new: &str) -> bool {
    let mut rest = new.chars();
    old.chars()
        .filter(|it| !it.is_whitespace())
        .all(|wanted| rest.any(|it| it == wanted))
}

impl Change {
    /// In the form that `git apply` takes.
    pub fn diff(&self) -> String {
        let path = Place::new(&self.path, None).file;
        let path = path.trim_start_matches("./");
        let old = self
            .before
            .as_ref()
            .map_or("/dev/null".to_owned(), |_| format!("a/{path}"));
        let diff = lines(self.before.as_deref().unwrap_or_default(), &self.after);
        diff.unified_diff()
            .header(&old, &format!("b/{path}"))
            .to_string()
    }
}
