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
use hookgen::internal::text::source::{self, Sources, Span};
use serde_json::{Map, Value};

use self::expr::Expr;
use self::server::Declaration;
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
    pub servers: BTreeMap<String, Declaration>,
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
    /// The tool to call before anything else is evaluated.
    pub call: Option<Call>,
    pub output: Option<Template>,
    /// What must hold after the call for `output` to be given.
    pub output_condition: Option<Expr>,
    pub set_state: Vec<(Name, Template)>,
}

pub struct Call {
    /// A key of [`Rules::servers`], or else the name of a server in the project's `.mcp.json`.
    pub server: Name,
    pub tool: String,
    pub args: Option<Template>,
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
        let rules = parse::json(&sources, file, &mut errors)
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

impl Rules {
    /// Each action, with its rule.
    pub fn actions(&self) -> impl Iterator<Item = (&Rule, &Action)> {
        let rules = self.rules.iter();
        rules.flat_map(|rule| rule.actions.iter().map(move |action| (rule, action)))
    }

    /// The first expression that reads the results of the agent's own tool calls.
    pub fn reader_of_results(&self) -> Option<&Expr> {
        let mut exprs = self.actions().flat_map(|(rule, action)| action.exprs(rule));
        exprs.find(|expr| expr.names().any(|name| name == expr::LAST_RESULT_OF))
    }
}

impl Action {
    /// The rule's `if`, then the action's own.
    pub fn conditions<'r>(&'r self, rule: &'r Rule) -> impl Iterator<Item = &'r Expr> {
        rule.condition.iter().chain(&self.condition)
    }

    pub fn args_exprs(&self) -> impl Iterator<Item = &Expr> {
        let args = self.call.iter().flat_map(|call| &call.args);
        args.flat_map(Template::exprs)
    }

    pub fn output_exprs(&self) -> impl Iterator<Item = &Expr> {
        let output = self.output.iter().flat_map(Template::exprs);
        self.output_condition.iter().chain(output)
    }

    pub fn state_exprs(&self) -> impl Iterator<Item = &Expr> {
        self.set_state.iter().flat_map(|(_, value)| value.exprs())
    }

    /// Every expression that running the action may evaluate.
    pub fn exprs<'r>(&'r self, rule: &'r Rule) -> impl Iterator<Item = &'r Expr> {
        self.conditions(rule)
            .chain(self.args_exprs())
            .chain(self.output_exprs())
            .chain(self.state_exprs())
    }
}
