//! Searches of a transcript, from its end.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use memchr::memmem::Finder;
use regex::Regex;
use serde_json::Value;

use crate::claude_code;
use crate::event::parse_agent_json;

/// How far from its end a transcript is read.
const MAX_TAIL_BYTES: u64 = 64 << 20;
const CHUNK_BYTES: u64 = 64 << 10;

/// The last match in the newest of the last `messages` messages that has one: the group named
/// `value` if the pattern has it, else the whole match.
pub fn newest_match(path: &Path, pattern: &Regex, messages: usize) -> io::Result<Option<String>> {
    let Some(mut lines) = LinesBackwards::open(path)? else {
        return Ok(None);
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

/// Whether the assistant has called one of `tools` with an input that is `wanted`.
pub fn has_call(path: &Path, tools: &[&str], wanted: impl Fn(&Value) -> bool) -> io::Result<bool> {
    let Some(mut lines) = LinesBackwards::open(path)? else {
        return Ok(false);
    };
    // Few lines name these tools, and the others need not be parsed.
    let names = Vec::from_iter(tools.iter().map(Finder::new));
    let is_wanted = |block: &Value| {
        block["type"] == "tool_use"
            && tools.iter().any(|tool| block["name"] == *tool)
            && wanted(&block["input"])
    };
    while let Some(line) = lines.next()? {
        if names.iter().any(|name| name.find(&line).is_some())
            && let Some(entry) = entry(&line)
            && let Some(blocks) = entry["message"]["content"].as_array()
            && blocks.iter().any(is_wanted)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A line that is half written is no entry.
fn entry(line: &[u8]) -> Option<Value> {
    parse_agent_json(String::from_utf8_lossy(line).trim_start_matches('\u{feff}')).ok()
}

/// What the user or the assistant said in a line. Tool calls and tool results are no messages. Nor
/// is what the agent itself writes in the user's place: a skill's text, a summary or a notice.
fn message_text(line: &[u8]) -> Option<String> {
    let entry = entry(line)?;
    let by_user = entry["type"] == "user";
    let injected = entry["isMeta"] == true
        || entry["isCompactSummary"] == true
        || entry["promptSource"] == "system";
    if injected || !(by_user || entry["type"] == "assistant") {
        return None;
    }
    let mut texts: Vec<&str> = match &entry["message"]["content"] {
        Value::String(text) => vec![text],
        Value::Array(blocks) => {
            let said = blocks.iter().filter(|block| block["type"] == "text");
            said.filter_map(|block| block["text"].as_str()).collect()
        }
        _ => return None,
    };
    texts.retain(|text| !(by_user && claude_code::is_notice(text)));
    (!texts.is_empty()).then(|| texts.join("\n"))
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
    /// `None` if there is no file: a session's first events come before its transcript.
    fn open(path: &Path) -> io::Result<Option<Self>> {
        let length = match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => metadata.len(),
            Ok(_) => return Err(io::Error::other("it is not a regular file")),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(error),
        };
        Ok(Some(Self {
            file: File::open(path)?,
            limit: length.saturating_sub(MAX_TAIL_BYTES),
            position: length,
            unread: Vec::new(),
        }))
    }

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
