//! MCP servers, declared as in `.mcp.json`.

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use hookgen::internal::text::diagnostic::{Error, Result};
use hookgen::internal::text::json::{self, Json};
use hookgen::internal::text::source::{self, Sources};

use super::Rules;
use super::reader::Reader;
use crate::project;

/// The file in which a project declares servers for its agent.
pub const PROJECT_FILE: &str = ".mcp.json";

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_TIMEOUT_MS: u32 = 3_600_000;
const MAX_KEEP_ALIVE_MS: u32 = 86_400_000;

/// `alwaysLoad` and `tools` mean something only to the agent. They are passed over, so that an
/// entry can be copied from `.mcp.json`.
const SHARED_KEYS: &[&str] = &["type", "timeout", "alwaysLoad", "tools"];
const STDIO_KEYS: &[&str] = &["command", "args", "env", "cwd", "keepAlive"];
const HTTP_KEYS: &[&str] = &["url", "headers"];

/// An entry of a rules file's `mcpServers`.
pub enum Declaration {
    Own(Server),
    /// The server of the same name in `.mcp.json`, with these settings in place of its own.
    FromProject {
        timeout: Option<Duration>,
        keep_alive: Option<Duration>,
    },
}

#[derive(Clone)]
pub struct Server {
    pub name: String,
    pub transport: Transport,
    /// For connecting and calling together.
    pub timeout: Duration,
    /// How long a stdio server stays after its last call.
    pub keep_alive: Option<Duration>,
}

/// Each text but a key may name environment variables; see [`expand`].
#[derive(Clone)]
pub enum Transport {
    Stdio(Program),
    Http {
        url: String,
        headers: Vec<(String, String)>,
    },
}

#[derive(Clone)]
pub struct Program {
    pub command: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub cwd: Option<String>,
}

impl Declaration {
    pub fn parse(reader: &mut Reader<'_>, name: &str, json: &Json) -> Option<Self> {
        reader.object(json)?;
        if json.get("from").is_none() {
            let server = Server::parse(reader, name, json);
            let own_keys = if is_stdio(json) {
                STDIO_KEYS
            } else {
                HTTP_KEYS
            };
            reader.only(json, &[own_keys, SHARED_KEYS].concat());
            return server.map(Self::Own);
        }
        reader.only(json, &["from", "timeout", "keepAlive"]);
        let file = reader.required_text(json, "from")?;
        if file.text != PROJECT_FILE {
            reader.unknown("file of servers", &file, &[PROJECT_FILE]);
        }
        Some(Self::FromProject {
            timeout: milliseconds(reader, json, "timeout", MAX_TIMEOUT_MS),
            keep_alive: milliseconds(reader, json, "keepAlive", MAX_KEEP_ALIVE_MS),
        })
    }
}

impl Rules {
    /// The server of this name. The project's `.mcp.json` is read only if the rules file does not
    /// say how to reach it.
    pub fn server(&self, name: &str, project: &Path) -> Result<Option<Cow<'_, Server>>> {
        let (timeout, keep_alive) = match self.servers.get(name) {
            Some(Declaration::Own(server)) => return Ok(Some(Cow::Borrowed(server))),
            Some(Declaration::FromProject {
                timeout,
                keep_alive,
            }) => (*timeout, *keep_alive),
            None => (None, None),
        };
        let server = ProjectServers::read(project)?.server(name)?;
        Ok(server.map(|server| {
            Cow::Owned(Server {
                timeout: timeout.unwrap_or(server.timeout),
                keep_alive: keep_alive.or(server.keep_alive),
                ..server
            })
        }))
    }
}

/// A project's `.mcp.json`. The file is the agent's, so only the entry that a rule names has to
/// make sense to hookrun, and unknown keys in it are passed over.
#[derive(Default)]
pub struct ProjectServers {
    root: Option<Json>,
    sources: Sources,
}

impl ProjectServers {
    pub fn read(project: &Path) -> Result<Self> {
        let path = project.join(PROJECT_FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = source::read(&path).map_err(|error| Error::io("read", &path, error))?;
        let (mut sources, mut errors) = (Sources::default(), Vec::new());
        let file = sources.add(&path, text);
        let root = json::parse(&sources, file, &mut errors);
        Error::unless_empty(errors, &sources)?;
        Ok(Self { root, sources })
    }

    fn entries(&self) -> Option<&Json> {
        self.root.as_ref()?.get("mcpServers")
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let members = self.entries().map_or(&[][..], Json::members);
        members.iter().map(|member| member.key.as_str())
    }

    pub fn server(&self, name: &str) -> Result<Option<Server>> {
        let errors = &mut Vec::new();
        let entry = self.entries().and_then(|entries| entries.get(name));
        let server = entry.and_then(|json| Server::parse(&mut Reader { errors }, name, json));
        Error::unless_empty(std::mem::take(errors), &self.sources)?;
        Ok(server)
    }
}

impl Server {
    fn parse(reader: &mut Reader<'_>, name: &str, json: &Json) -> Option<Self> {
        const TYPES: [&str; 3] = ["stdio", "http", "streamable-http"];
        reader.object(json)?;
        let timeout = milliseconds(reader, json, "timeout", MAX_TIMEOUT_MS);
        let keep_alive = milliseconds(reader, json, "keepAlive", MAX_KEEP_ALIVE_MS);
        if let Some(kind) = reader.optional_text(json, "type")
            && !TYPES.contains(&kind.text.as_str())
        {
            reader.unknown("server type", &kind, &TYPES);
            return None;
        }
        let transport = if is_stdio(json) {
            let args = reader.items(json, "args").iter();
            Transport::Stdio(Program {
                args: args
                    .filter_map(|json| Some(reader.text(json)?.text))
                    .collect(),
                env: pairs(reader, json, "env"),
                cwd: reader.optional_text(json, "cwd").map(|cwd| cwd.text),
                command: reader.required_text(json, "command")?.text,
            })
        } else {
            Transport::Http {
                headers: pairs(reader, json, "headers"),
                url: reader.required_text(json, "url")?.text,
            }
        };
        Some(Self {
            name: name.to_owned(),
            transport,
            timeout: timeout.unwrap_or(DEFAULT_TIMEOUT),
            keep_alive,
        })
    }
}

fn is_stdio(server: &Json) -> bool {
    match server.get("type").and_then(Json::as_str) {
        Some(kind) => kind == "stdio",
        None => server.get("url").is_none(),
    }
}

fn milliseconds(reader: &mut Reader<'_>, parent: &Json, key: &str, max: u32) -> Option<Duration> {
    let number = reader.number(parent, key, 1..=max)?;
    Some(Duration::from_millis(number.into()))
}

fn pairs(reader: &mut Reader<'_>, parent: &Json, key: &str) -> Vec<(String, String)> {
    let members = reader.members(parent, key).iter();
    members
        .filter_map(|member| Some((member.key.clone(), reader.text(&member.value)?.text)))
        .collect()
}

/// Fills in `${NAME}` and `${NAME:-default}` from the environment, and never from an event.
/// `${CLAUDE_PROJECT_DIR}` is the project's folder under any agent.
pub fn expand(mut text: &str, project: &Path) -> Result<String, String> {
    let mut expanded = String::new();
    while let Some((before, after)) = text.split_once("${")
        && let Some((inside, rest)) = after.split_once('}')
    {
        let (name, default) = match inside.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (inside, None),
        };
        let value = match name {
            project::VARIABLE => project.to_str().map(str::to_owned),
            _ => std::env::var(name).ok(),
        };
        let value = value.or(default.map(str::to_owned));
        expanded += before;
        expanded +=
            &value.ok_or_else(|| format!("the environment variable `{name}` is not set"))?;
        text = rest;
    }
    Ok(expanded + text)
}
