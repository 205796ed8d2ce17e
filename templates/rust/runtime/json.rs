//! Converts payloads from and to JSON values.
//!
//! Strings and untyped values are moved, not copied. Serde's derives are not used, because they
//! lose the path of an error, refuse `1.0` as an integer and write NaN as `null`.

// Which of these helpers are needed depends on the schema.
#![allow(dead_code, unused_imports, unused_macros)]

use std::any::TypeId;
use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub use serde_json::Value;

pub type Object = serde_json::Map<String, Value>;
pub type Result<T> = std::result::Result<T, JsonError>;

/// JSON that does not fit a payload type, or a payload that JSON cannot hold.
///
/// It prints the path to the fault by wire names: `contents[0]: expected object, got string`.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct JsonError {
    /// Innermost first, because the path grows as the error is passed up.
    path: Vec<Step>,
    problem: String,
}

#[derive(Clone, Debug, Eq, PartialEq)]
enum Step {
    Key(String),
    Index(usize),
}

impl JsonError {
    pub(super) fn new(problem: impl Into<String>) -> Self {
        Self {
            path: Vec::new(),
            problem: problem.into(),
        }
    }

    fn expected(wanted: &str, got: &Value) -> Self {
        Self::new(format!("expected {wanted}, got {}", type_of(got)))
    }

    pub(super) fn missing(key: &str) -> Self {
        Self::new("missing required property").at(key)
    }

    pub(super) fn at(mut self, key: &str) -> Self {
        self.path.push(Step::Key(key.to_owned()));
        self
    }

    fn at_index(mut self, index: usize) -> Self {
        self.path.push(Step::Index(index));
        self
    }

    /// The outermost property on the path.
    pub(super) fn property(&self) -> Option<&str> {
        match self.path.last()? {
            Step::Key(key) => Some(key),
            Step::Index(_) => None,
        }
    }
}

impl fmt::Display for JsonError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, step) in self.path.iter().rev().enumerate() {
            match step {
                Step::Key(key) if depth == 0 => f.write_str(key)?,
                Step::Key(key) => write!(f, ".{key}")?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        if !self.path.is_empty() {
            f.write_str(": ")?;
        }
        f.write_str(&self.problem)
    }
}

impl std::error::Error for JsonError {}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// Refuses a value that is nested deeper than `serde_json` would parse, and cuts off the excess,
/// because even dropping it could overflow the stack.
pub fn limit_depth(value: &mut Value) -> Result<()> {
    const MAX_DEPTH: usize = 128;

    fn cut(value: &mut Value, room: usize, excess: &mut Vec<Value>) {
        match value {
            Value::Array(_) | Value::Object(_) if room == 0 => excess.push(value.take()),
            Value::Array(items) => items.iter_mut().for_each(|v| cut(v, room - 1, excess)),
            Value::Object(map) => map.values_mut().for_each(|v| cut(v, room - 1, excess)),
            _ => {}
        }
    }

    let mut excess = Vec::new();
    cut(value, MAX_DEPTH, &mut excess);
    if excess.is_empty() {
        return Ok(());
    }
    while let Some(mut part) = excess.pop() {
        cut(&mut part, MAX_DEPTH, &mut excess);
    }
    Err(JsonError::new(format!("nested more than {MAX_DEPTH} deep")))
}
