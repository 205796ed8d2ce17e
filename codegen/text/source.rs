//! Users' files as text, and positions in them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// The largest schema, config, cases or rules file that is read.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// A range of bytes in one of the [`Sources`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

/// The files that have been read.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<Source>,
    total_bytes: usize,
}

impl Sources {
    /// Adds a file, and returns the `file` of its spans.
    pub fn add(&mut self, path: &Path, text: String) -> u32 {
        self.total_bytes += text.len();
        self.files.push(Source {
            path: path.to_owned(),
            text,
            line_starts: OnceLock::new(),
        });
        self.files.len() as u32 - 1
    }

    pub fn get(&self, file: u32) -> &Source {
        &self.files[file as usize]
    }

    pub fn total_bytes(&self) -> usize {
        self.total_bytes
    }

    /// The file and the one-based line where `span` starts.
    pub fn locate(&self, span: Span) -> (&Path, usize) {
        let source = self.get(span.file);
        (&source.path, source.line_at(span.start as usize).0)
    }
}

impl Source {
    /// The one-based number of the line that holds a byte, and the offset where that line starts.
    pub fn line_at(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|start| *start <= offset);
        (line, starts[line - 1])
    }

    /// The bytes of the first mark that git has left for a merge conflict.
    pub fn conflict_mark(&self) -> Option<std::ops::Range<usize>> {
        const MARK: &str = "<<<<<<<";
        let mut marks = self.text.match_indices(MARK).map(|(at, _)| at);
        let start = marks.find(|at| self.line_at(*at).1 == *at)?;
        Some(start..start + MARK.len())
    }
}

impl Span {
    pub fn new(file: u32, range: std::ops::Range<usize>) -> Self {
        Self {
            file,
            start: range.start as u32,
            end: range.end as u32,
        }
    }
}

/// Reads a text file of at most [`MAX_FILE_BYTES`].
pub fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    decode(&bytes)
}

/// Turns the bytes of a file into text, without its byte-order mark.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(io::Error::other(format!(
            "it is larger than the limit of {limit} MiB"
        )));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = text
            .split('\u{fffd}')
            .next()
            .unwrap_or_default()
            .split('\n')
            .count();
        return Err(io::Error::other(format!(
            "line {line} is not UTF-8; save the file as UTF-8"
        )));
    }
    Ok(text.into_owned())
}
