//! MCP servers, declared as in `.mcp.json`.

use std::time::Duration;

use hookgen::internal::text::json::Json;

use super::reader::Reader;

const DEFAULT_TIMEOUT_MS: u32 = 10_000;
const MAX_TIMEOUT_MS: u32 = 3_600_000;

/// `alwaysLoad` and `tools` mean something only to the agent. They are passed over, so that an
/// entry can be copied from `.mcp.json`.
const SHARED_KEYS: &[&str] = &["type", "timeout", "alwaysLoad", "tools"];

pub struct Server {
    pub transport: Transport,
    /// For connecting and calling together.
    pub timeout: Duration,
}

/// Each text but a key may name environment variables; see [`expand`].
pub enum Transport {
    Stdio {
        command: String,
        args: Vec<String>,
        env: Vec<(String, String)>,
    },
    Http {
        url: String,
        headers: Vec<(String, String)>,
    },
}

impl Server {
    pub fn parse(reader: &mut Reader<'_>, json: &Json) -> Option<Self> {
        const TYPES: [&str; 3] = ["stdio", "http", "streamable-http"];
        reader.object(json)?;
        let timeout = reader.number(json, "timeout", 1..=MAX_TIMEOUT_MS);
        let stdio = match reader.optional_text(json, "type") {
            None => json.get("url").is_none(),
            Some(kind) if TYPES.contains(&kind.text.as_str()) => kind.text == "stdio",
            Some(kind) => {
                reader.unknown("server type", &kind, &TYPES);
                return None;
            }
        };
        let transport = if stdio {
            reader.only(json, &[&["command", "args", "env"], SHARED_KEYS].concat());
            let args = reader.items(json, "args").iter();
            Transport::Stdio {
                args: args
                    .filter_map(|json| Some(reader.text(json)?.text))
                    .collect(),
                env: pairs(reader, json, "env"),
                command: reader.required_text(json, "command")?.text,
            }
        } else {
            reader.only(json, &[&["url", "headers"], SHARED_KEYS].concat());
            Transport::Http {
                headers: pairs(reader, json, "headers"),
                url: reader.required_text(json, "url")?.text,
            }
        };
        let timeout = Duration::from_millis(timeout.unwrap_or(DEFAULT_TIMEOUT_MS).into());
        Some(Self { transport, timeout })
    }
}

fn pairs(reader: &mut Reader<'_>, parent: &Json, key: &str) -> Vec<(String, String)> {
    let members = reader.members(parent, key).iter();
    members
        .filter_map(|member| Some((member.key.clone(), reader.text(&member.value)?.text)))
        .collect()
}

/// Fills in `${NAME}` and `${NAME:-default}` from the environment, and never from an event.
pub fn expand(mut text: &str) -> Result<String, String> {
    let mut expanded = String::new();
    while let Some((before, after)) = text.split_once("${")
        && let Some((inside, rest)) = after.split_once('}')
    {
        let (name, default) = match inside.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (inside, None),
        };
        let value = std::env::var(name).ok().or(default.map(str::to_owned));
        expanded += before;
        expanded +=
            &value.ok_or_else(|| format!("the environment variable `{name}` is not set"))?;
        text = rest;
    }
    Ok(expanded + text)
}
