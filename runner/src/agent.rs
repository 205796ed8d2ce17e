//! The agent that sends the events, as its hook schema describes it.

use std::cell::OnceCell;
use std::path::Path;

use hookgen::internal::schema::load;
use hookgen::internal::schema::model::{Envelope, Model};
use hookgen::internal::text::diagnostic::{Error, Result};

use crate::claude_code;

pub enum Agent {
    /// Its schema is loaded on first use, which most events never make.
    ClaudeCode(OnceCell<Model>),
    Other {
        model: Model,
        discriminator: String,
    },
}

impl Default for Agent {
    fn default() -> Self {
        Self::ClaudeCode(OnceCell::new())
    }
}

impl Agent {
    /// The agent of a `--schema`, or without one Claude Code.
    pub fn of(schema: Option<&Path>) -> Result<Self> {
        let Some(path) = schema else {
            return Ok(Self::default());
        };
        let model = load::file(path)?;
        match model.envelope.clone() {
            Envelope::Command { discriminator } => Ok(Self::Other {
                model,
                discriminator,
            }),
            Envelope::Rpc => Err(Error::io(
                "use",
                path,
                r#"hookrun is a command hook, so the schema's `x-protocol` must have "envelope": "command""#,
            )),
        }
    }

    pub fn is_claude_code(&self) -> bool {
        matches!(self, Self::ClaudeCode(_))
    }

    pub fn model(&self) -> &Model {
        match self {
            Self::ClaudeCode(model) => model.get_or_init(|| {
                load::text("claude-code.schema.json", claude_code::SCHEMA)
                    .expect("the built-in schema is valid")
            }),
            Self::Other { model, .. } => model,
        }
    }

    /// The field of an event that names it.
    pub fn discriminator(&self) -> &str {
        match self {
            Self::ClaudeCode(_) => "hook_event_name",
            Self::Other { discriminator, .. } => discriminator,
        }
    }
}
