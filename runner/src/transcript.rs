//! Pattern matches in the newest messages of a transcript.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use regex::Regex;
use serde_json::Value;

use crate::event::parse_agent_json;

/// How far from its end a transcript is read.
const MAX_TAIL_BYTES: u64 = 64 << 20;
const CHUNK_BYTES: u64 = 64 << 10;

/// The last match in the newest of the last `messages` messages that has one: the group named
/// `value` if the pattern has it, else the whole match.
pub fn newest_match(path: &Path, pattern: &Regex, messages: usize) -> io::Result<Option<String>> {
    let length = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => metadata.len(),
        Ok(_) => return Err(io::Error::other("it is not a regular file")),
        // A session's first events come before its transcript.
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(error),
    };
    let mut lines = LinesBackwards {
        file: File::open(path)?,
        limit: length.saturating_sub(MAX_TAIL_BYTES),
        position: length,
        unread: Vec::new(),
    };
    let mut seen = 0;
    while seen < messages
        && let Some(line) = lines.next()?
    {
        let Some(text) = message_text(&line) else {
            continue;
        };
        seen += 1;
        if let Some(found) = pattern.captures_iter(&text).last() {
            let value = found
                .name("value")
                .map_or(&found[0], |group| group.as_str());
            return Ok(Some(value.to_owned()));
        }
    }
    Ok(None)
}

/// What the user or the assistant said in a line. A line that holds only tool calls or tool
/// results is no message, and neither is one that is half written.
fn message_text(line: &[u8]) -> Option<String> {
    let line = String::from_utf8_lossy(line);
    let entry = parse_agent_json(line.trim_start_matches('\u{feff}')).ok()?;
    if entry["type"] != "user" && entry["type"] != "assistant" {
        return None;
    }
    match &entry["message"]["content"] {
        Value::String(text) => Some(text.clone()),
        Value::Array(blocks) => {
            let said = blocks.iter().filter(|block| block["type"] == "text");
            let texts: Vec<&str> = said.filter_map(|block| block["text"].as_str()).collect();
            (!texts.is_empty()).then(|| texts.join("\n"))
        }
        _ => None,
    }
}

struct LinesBackwards {
    file: File,
    /// Nothing before this offset is read.
    limit: u64,
    /// The offset at which `unread` starts.
    position: u64,
    unread: Vec<u8>,
}

impl LinesBackwards {
    fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        loop {
            if let Some(line_break) = memchr::memrchr(b'\n', &self.unread) {
                return Ok(Some(self.unread.drain(line_break..).skip(1).collect()));
            }
            if self.position == self.limit {
                return Ok(Some(std::mem::take(&mut self.unread)).filter(|line| !line.is_empty()));
            }
            // Doubling keeps the cost of a long line linear.
            let size = CHUNK_BYTES
                .max(self.unread.len() as u64)
                .min(self.position - self.limit);
            self.position -= size;
            let mut chunk = vec![0; size as usize];
            self.file.seek(SeekFrom::Start(self.position))?;
            self.file.read_exact(&mut chunk)?;
            chunk.append(&mut self.unread);
            self.unread = chunk;
        }
    }
}
