//! The event that an agent sends to a command hook.

use std::fmt::{self, Display};
use std::io::Read;
use std::path::Path;

use hookgen::internal::text::diagnostic::Error;
use hookgen::internal::text::source::{self, MAX_FILE_BYTES};
use regex::{Captures, Regex};
use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::{Map, Value};

use crate::agent::Agent;

pub struct Event {
    pub name: String,
    /// Claude Code always sends one. Another agent need not.
    pub session: Option<String>,
    pub fields: Map<String, Value>,
}

/// An event that cannot be used.
#[derive(Debug)]
pub struct Unreadable {
    /// Its name, if that much could be read. `--fail-closed` needs no more.
    pub name: Option<String>,
    pub error: Error,
}

impl Event {
    pub fn read(input: impl Read, agent: &Agent) -> Result<Self, Unreadable> {
        let mut bytes = Vec::new();
        let read = input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
        let bad = |cause: &dyn Display| Unreadable {
            name: salvage(&bytes, agent.discriminator()),
            error: Error::new(format!("cannot read the event on stdin: {cause}")),
        };
        let text = read
            .and_then(|_| source::decode(&bytes))
            .map_err(|error| bad(&error))?;
        let Value::Object(fields) = parse_agent_json(&text).map_err(|error| bad(&error))? else {
            return Err(bad(&"it is not a JSON object"));
        };
        let required = |key: &str| match fields.get(key) {
            Some(Value::String(text)) if !text.is_empty() => Ok(text.clone()),
            _ => Err(bad(&format!("`{key}` is missing, empty or not a string"))),
        };
        Ok(Self {
            name: required(agent.discriminator())?,
            session: match required("session_id") {
                Err(_) if !agent.is_claude_code() => ["sessionId", "conversation_id"]
                    .into_iter()
                    .find_map(|key| required(key).ok()),
                session => Some(session?),
            },
            fields,
        })
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        self.fields.get(field)?.as_str()
    }

    pub fn transcript_path(&self) -> Option<&Path> {
        self.text("transcript_path").map(Path::new)
    }

    /// The tool's name and its response, if the event reports a finished call.
    pub fn tool_response(&self) -> Option<(&str, &Value)> {
        Some((self.text("tool_name")?, self.fields.get("tool_response")?))
    }
}

/// The text at `key` of an object that is too large, too deep or cut short. The model chooses a
/// tool's input, so an oversized one must not get past `--fail-closed`.
fn salvage(bytes: &[u8], key: &str) -> Option<String> {
    struct Search<'a> {
        key: &'a str,
        found: &'a mut Option<String>,
    }
    impl<'de> Visitor<'de> for Search<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
            while let Some(key) = object.next_key::<String>()? {
                if key == self.key {
                    *self.found = Some(object.next_value()?);
                    break;
                }
                object.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut name = None;
    let found = &mut name;
    // Whatever is wrong after the name does not matter here.
    let _ = serde_json::Deserializer::from_slice(bytes).deserialize_map(Search { key, found });
    name
}

/// The field that a camelCase name stands for.
pub fn wire_name(camel: &str) -> String {
    let mut wire = String::with_capacity(camel.len() + 4);
    for letter in camel.chars() {
        if letter.is_ascii_uppercase() {
            wire.push('_');
        }
        wire.push(letter.to_ascii_lowercase());
    }
    wire
}

/// Parses JSON written by JavaScript, where a string that was cut short can end in half of a
/// surrogate pair. serde_json refuses that, and a guard must not fail over one emoji.
pub fn parse_agent_json(text: &str) -> serde_json::Result<Value> {
    serde_json::from_str(text).or_else(|error| {
        if !text.contains("\\ud") && !text.contains("\\uD") {
            return Err(error);
        }
        let escape = r"\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|(\\u[dD][89a-fA-F]..)";
        let escape = Regex::new(escape).expect("the pattern is valid");
        serde_json::from_str(
            &escape.replace_all(text, |found: &Captures<'_>| match found.get(1) {
                Some(_) => "\\ufffd".to_owned(),
                None => found[0].to_owned(),
            }),
        )
    })
}
