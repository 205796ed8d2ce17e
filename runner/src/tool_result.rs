//! The value that a tool's response stands for.

use serde_json::Value;

const RESULT_KEYS: [&str; 5] = [
    "content",
    "structuredContent",
    "isError",
    "resultType",
    "_meta",
];
const BLOCK_TYPES: [&str; 5] = ["text", "image", "audio", "resource", "resource_link"];

/// An MCP result's structured content, else its text as JSON, else its text. An agent passes on
/// the whole result, its content blocks or only its text. Any other response stays as it is.
pub fn unwrap(response: &Value) -> Value {
    let content = match response {
        Value::Object(result) if result.keys().all(|key| RESULT_KEYS.contains(&key.as_str())) => {
            if let Some(structured) = result
                .get("structuredContent")
                .filter(|value| !value.is_null())
            {
                return structured.clone();
            }
            &response["content"]
        }
        _ => response,
    };
    match response
        .as_str()
        .map(str::to_owned)
        .or_else(|| text_of(content))
    {
        Some(text) => serde_json::from_str(&text).unwrap_or(Value::String(text)),
        None => response.clone(),
    }
}

/// The text of a list of MCP content blocks, if it is one and has any.
pub fn text_of(content: &Value) -> Option<String> {
    let blocks = content.as_array()?;
    let is_block = |block: &Value| BLOCK_TYPES.iter().any(|kind| block["type"] == *kind);
    let texts: Vec<&str> = blocks
        .iter()
        .filter_map(|block| block["text"].as_str())
        .collect();
    (!texts.is_empty() && blocks.iter().all(is_block)).then(|| texts.join("\n"))
}

/// Whether the agent's `full` name of a tool is `name`, or `mcp__<server>__<name>`.
pub fn is_named(full: &str, name: &str) -> bool {
    let server = full
        .strip_prefix("mcp__")
        .and_then(|rest| rest.strip_suffix(name));
    full == name || server.is_some_and(|server| server.ends_with("__"))
}
