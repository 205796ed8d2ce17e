//! The log of recent answers and failures, as lines of JSON in a file beside the state database.
//! It is not in the database, because a failure of the database must be logged too.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use hookgen::internal::text::diagnostic::{Error, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::failure::one_line;
use crate::private;

/// The size at which the log becomes the older of two files, and the one before that is dropped.
const MAX_FILE_BYTES: u64 = 256 << 10;
const MAX_NAME_CHARS: usize = 200;
const MAX_TEXT_CHARS: usize = 500;

/// One line of the log. Nothing in it may come from a prompt, or from a tool's input or result.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Entry {
    /// Unix seconds.
    time: i64,
    session: Option<String>,
    event: Option<String>,
    tool: Option<String>,
    text: String,
}

impl Entry {
    /// An entry about an event, which has no text yet.
    pub fn about(session: Option<&str>, event: Option<&str>, tool: Option<&str>) -> Self {
        let name = |name: Option<&str>| name.map(|name| one_line(name, MAX_NAME_CHARS));
        Self {
            time: Timestamp::now().as_second(),
            session: name(session),
            event: name(event),
            tool: name(tool),
            text: String::new(),
        }
    }

    pub fn is_of(&self, session: &str) -> bool {
        self.session == Some(one_line(session, MAX_NAME_CHARS))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [session, event] = [&self.session, &self.event].map(|it| it.as_deref().unwrap_or("-"));
        write!(f, "{}  {session}  {event}", time(self.time))?;
        if let Some(tool) = &self.tool {
            write!(f, " {tool}")?;
        }
        write!(f, "  {}", self.text)
    }
}

/// Unix seconds in the form of RFC 3339.
pub fn time(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}

/// Adds one entry for each of `texts`.
pub fn append(database: &Path, about: &Entry, texts: &[String]) -> Result<()> {
    let [older, newer] = files(database);
    let write = || -> io::Result<()> {
        // A full disk may have cut the last line short, so the line break comes first.
        let mut lines = Vec::new();
        for text in texts {
            let text = one_line(text, MAX_TEXT_CHARS);
            let entry = Entry {
                text,
                ..about.clone()
            };
            lines.push(b'\n');
            serde_json::to_writer(&mut lines, &entry)?;
            if lines.len() as u64 > MAX_FILE_BYTES / 2 {
                break;
            }
        }
        // One write in append mode keeps the lines of parallel hooks apart.
        let mut file = private::open(&newer)?;
        file.write_all(&lines)?;
        rotate(&file, &newer, &older)
    };
    write().map_err(|error| Error::io("write the log", &newer, error))
}

fn rotate(file: &File, newer: &Path, older: &Path) -> io::Result<()> {
    let is_full = |metadata: fs::Metadata| metadata.len() >= MAX_FILE_BYTES;
    // Another hook may have moved the file since it was opened, so its name is asked about again.
    if is_full(file.metadata()?)
        && file.try_lock().is_ok()
        && fs::metadata(newer).is_ok_and(is_full)
    {
        fs::rename(newer, older)?;
    }
    Ok(())
}

/// Every entry, oldest first.
pub fn read(database: &Path) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for path in files(database) {
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            bytes => bytes.map_err(|error| Error::io("read", &path, error))?,
        };
        let lines = bytes.split(|byte| *byte == b'\n');
        entries.extend(lines.filter_map(|line| serde_json::from_slice::<Entry>(line).ok()));
    }
    Ok(entries)
}

/// The older file, then the newer.
fn files(database: &Path) -> [PathBuf; 2] {
    ["log.1", "log"].map(|extension| database.with_added_extension(extension))
}
