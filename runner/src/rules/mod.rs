//! The rules file, parsed as far as it can be without the hook schema.

pub mod expr;
mod parse;
pub mod reader;
pub mod server;
mod syntax;
pub mod template;

use std::collections::BTreeMap;
use std::path::Path;

use hookgen::internal::text::diagnostic::{Diagnostic, Error, Result};
use hookgen::internal::text::json;
use hookgen::internal::text::source::{self, Sources, Span};
use serde_json::{Map, Value};

use self::expr::Expr;
use self::server::Server;
use self::template::Template;

const MAX_BYTES: usize = 8 << 20;

/// A rules file and what is wrong with it.
pub struct RulesFile {
    /// Where there are errors, only the parts that could be read.
    pub rules: Rules,
    pub errors: Vec<Diagnostic>,
    pub sources: Sources,
}

#[derive(Default)]
pub struct Rules {
    pub servers: BTreeMap<String, Server>,
    pub extracts: BTreeMap<String, Extract>,
    pub rules: Vec<Rule>,
}

/// A word of the file, and where it stands.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// A search of the transcript.
pub struct Extract {
    /// Where its name stands.
    pub span: Span,
    /// Compiled only when an expression needs it.
    pub pattern: Name,
    pub messages: usize,
}

pub struct Rule {
    pub name: String,
    pub events: Vec<Name>,
    pub initial: Map<String, Value>,
    pub condition: Option<Expr>,
    pub actions: Vec<Action>,
}

pub struct Action {
    pub event: Name,
    pub condition: Option<Expr>,
    pub effect: Effect,
    pub set_state: Vec<(Name, Template)>,
}

/// What an action does besides setting state.
pub enum Effect {
    Nothing,
    Respond(Template),
    Call {
        /// A key of [`Rules::servers`].
        server: String,
        tool: String,
        args: Option<Template>,
    },
}

impl RulesFile {
    pub fn read(path: &Path) -> Result<Self> {
        let text = source::read(path).map_err(|error| Error::io("read", path, error))?;
        if text.len() > MAX_BYTES {
            let cause = format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20);
            return Err(Error::io("read", path, cause));
        }
        Ok(Self::parse(path, text))
    }

    pub fn parse(path: &Path, text: String) -> Self {
        let mut sources = Sources::default();
        let file = sources.add(path, text);
        let mut errors = Vec::new();
        let rules = json::parse(&sources, file, &mut errors)
            .map(|root| parse::rules(&root, &mut errors))
            .unwrap_or_default();
        Self {
            rules,
            errors,
            sources,
        }
    }

    /// Fails with the file's errors, if it has any.
    pub fn valid(mut self) -> Result<Self> {
        Error::unless_empty(std::mem::take(&mut self.errors), &self.sources)?;
        Ok(self)
    }
}

impl Name {
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        let text = text.into();
        Self { text, span }
    }

    /// Whether this names `event`. The case of the first letter does not matter.
    pub fn is_event(&self, event: &str) -> bool {
        event_key(&self.text) == event_key(event)
    }
}

/// The one spelling that both cases of an event's name share.
fn event_key(name: &str) -> String {
    let mut key = name.to_owned();
    if let Some(first) = key.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    key
}

impl Effect {
    /// The template that is filled in before anything else happens.
    pub fn template(&self) -> Option<&Template> {
        match self {
            Self::Nothing => None,
            Self::Respond(output) => Some(output),
            Self::Call { args, .. } => args.as_ref(),
        }
    }
}
