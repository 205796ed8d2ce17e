//! The event that an agent sends to a command hook.

use std::fmt::Display;
use std::io::Read;

use hookgen::internal::text::diagnostic::{Error, Result};
use hookgen::internal::text::source::{self, MAX_FILE_BYTES};
use regex::{Captures, Regex};
use serde_json::{Map, Value};

pub struct Event {
    pub name: String,
    pub session: String,
    pub fields: Map<String, Value>,
}

impl Event {
    pub fn read(input: impl Read) -> Result<Self> {
        let bad =
            |cause: &dyn Display| Error::new(format!("cannot read the event on stdin: {cause}"));
        let mut bytes = Vec::new();
        let read = input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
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
            name: required("hook_event_name")?,
            session: required("session_id")?,
            fields,
        })
    }

    pub fn transcript_path(&self) -> Option<&str> {
        self.fields.get("transcript_path")?.as_str()
    }

    /// The tool's name and its response, if the event reports a finished call.
    pub fn tool_response(&self) -> Option<(&str, &Value)> {
        let tool = self.fields.get("tool_name")?.as_str()?;
        Some((tool, self.fields.get("tool_response")?))
    }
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
