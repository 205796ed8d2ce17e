//! Any JSON, such as a tool's arguments, to and from types of the user's own.

use serde::de::DeserializeOwned;
use serde::ser::Serialize;
use serde_json::{Map, Value};

/// Reads any JSON, such as a tool's arguments, as a type of your own.
///
/// `value` is a payload's field as it is: a `Value`, a map, or an `Option` of one, where `None`
/// reads as `null`.
///
/// # Errors
///
/// If the value does not fit the type.
pub fn read_as<T: DeserializeOwned>(value: &impl Serialize) -> serde_json::Result<T> {
    serde_json::from_value(serde_json::to_value(value)?)
}

/// The object to send in place of `original`: its properties, with those of `changed` over them.
///
/// Properties that `changed` lacks are kept, and those that it changes to `None` are removed.
///
/// # Errors
///
/// If `changed` does not serialize as an object.
pub fn overlay(
    original: &impl Serialize,
    changed: &impl Serialize,
) -> serde_json::Result<Map<String, Value>> {
    // Through text, as `to_value` would widen an `f32` of 0.1 to 0.10000000149011612.
    let changes: Map<String, Value> = serde_json::from_slice(&serde_json::to_vec(changed)?)?;
    let mut merged = match serde_json::to_value(original)? {
        Value::Object(properties) => properties,
        _ => Map::new(),
    };
    for (key, value) in changes {
        match value {
            Value::Null if merged.get(&key) == Some(&Value::Null) => continue,
            Value::Null => merged.remove(&key),
            value => merged.insert(key, value),
        };
    }
    Ok(merged)
}
