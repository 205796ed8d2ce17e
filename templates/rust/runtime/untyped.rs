//! Any JSON, such as a tool's arguments, to and from types of the user's own.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Reads any JSON, such as a tool's arguments, as a type of your own.
///
/// # Errors
///
/// If the value does not fit the type.
pub fn read_as<'a, T: Deserialize<'a>>(value: &'a Value) -> serde_json::Result<T> {
    T::deserialize(value)
}

/// The object to send in place of `original`: its properties, with those of `changed` over them.
///
/// Properties that `changed` lacks are kept, and those that it sets to `None` are removed.
///
/// # Errors
///
/// If `changed` does not serialize as an object.
pub fn overlay(
    original: &Value,
    changed: &impl Serialize,
) -> serde_json::Result<Map<String, Value>> {
    let changes: Map<String, Value> = serde_json::from_value(serde_json::to_value(changed)?)?;
    let mut merged = original.as_object().cloned().unwrap_or_default();
    for (key, value) in changes {
        match value {
            Value::Null => merged.remove(&key),
            value => merged.insert(key, value),
        };
    }
    Ok(merged)
}
