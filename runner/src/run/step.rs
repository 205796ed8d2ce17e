//! Runs one rule's action.

use std::collections::BTreeSet;
use std::path::Path;

use hookgen::internal::text::diagnostic::Error;
use hookgen::internal::text::source::Span;
use regex::Regex;
use serde_json::Value;

use super::explain::{self, Note};
use crate::answer::{self, Object};
use crate::event::{Event, wire_name};
use crate::failure::{Cause, Failure};
use crate::rules::expr::{self, Expr};
use crate::rules::server::PROJECT_FILE;
use crate::rules::{Action, Call, Extract, Rule, Rules};
use crate::scope::Scope;
use crate::store::{State, Store};
use crate::{claude_code, mcp, transcript};

/// What the actions of one event share.
pub struct Context<'a> {
    pub rules: &'a Rules,
    pub event: &'a Event,
    pub store: &'a Store,
    pub project: &'a Path,
    pub dry_run: bool,
    /// The tool result that the event reports, as JSON text. It is stored after the rules have run.
    pub result: Option<(String, String)>,
    pub scope: Scope,
    /// The names that have been looked up for `scope` already.
    pub loaded: BTreeSet<&'a str>,
    /// Trouble that kept no rule from being applied.
    pub setbacks: Vec<Cause>,
}

/// What became of an action. It can have both an answer and a failure: a denial counts even if the
/// state that goes with it cannot be saved.
#[derive(Default)]
pub struct Outcome {
    pub answer: Option<Object>,
    pub failure: Option<Failure>,
    /// Kept only in a dry run.
    pub notes: Vec<Note>,
}

pub fn run<'a>(context: &mut Context<'a>, rule: &'a Rule, action: &'a Action) -> Outcome {
    let mut step = Step {
        context,
        rule,
        action,
        has_state: false,
        outcome: Outcome::default(),
    };
    let failure = step.run().err();
    let mut outcome = step.outcome;
    if failure.is_some() {
        outcome.answer = outcome.answer.filter(answer::restricts);
    }
    Outcome { failure, ..outcome }
}

struct Step<'c, 'a> {
    context: &'c mut Context<'a>,
    rule: &'a Rule,
    action: &'a Action,
    /// Whether the scope's `state` is this rule's yet.
    has_state: bool,
    outcome: Outcome,
}

impl<'a> Step<'_, 'a> {
    fn run(&mut self) -> Result<(), Failure> {
        let action = self.action;
        self.context.scope.set(expr::LAST_RESULT, &Value::Null);
        if !self.applies()? {
            return Ok(());
        }
        // What can fail without the tool does so before the tool has done anything.
        self.load(action.args_exprs().chain(action.output_exprs()))?;
        if let Some(call) = &action.call {
            self.load_shared(action.state_exprs())?;
            self.call(call)?;
            if self.context.dry_run {
                return Ok(());
            }
        }
        self.outcome.answer = self.output()?;
        if action.set_state.is_empty() {
            return Ok(());
        }
        self.load_shared(action.state_exprs())?;
        if self.context.dry_run {
            self.load_state()?;
            let changes = self.changes()?;
            self.outcome.notes.push(Note::SetsState(changes));
            return Ok(());
        }
        self.save()
    }

    fn save(&mut self) -> Result<(), Failure> {
        let (store, session) = (self.context.store, self.session()?);
        if self.outcome.answer.as_ref().is_some_and(answer::restricts) {
            store.hurry();
        }
        let lock = store.lock().map_err(|error| self.fail(error))?;
        // Another process may have written since. A call has happened, and counts whatever the
        // state is now; anything else is decided again, so that `if` and `setState` are one step.
        let mut state = self.load_state()?;
        if self.action.call.is_none() && !self.applies()? {
            self.outcome.answer = None;
            return Ok(());
        }
        self.outcome.answer = self.output()?;
        state.extend(self.changes()?);
        let saved = lock.save(session, &self.rule.name, state);
        saved.map_err(|error| self.fail(error))
    }

    fn applies(&mut self) -> Result<bool, Failure> {
        for condition in self.action.conditions(self.rule) {
            self.load([condition])?;
            let holds = self.context.scope.holds(condition)?;
            if self.context.dry_run {
                let note = explain::condition(condition, holds, &self.context.scope);
                self.outcome.notes.push(note);
            }
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn output(&self) -> Result<Option<Object>, Failure> {
        let scope = &self.context.scope;
        let Some(output) = &self.action.output else {
            return Ok(None);
        };
        if let Some(condition) = &self.action.output_condition
            && !scope.holds(condition)?
        {
            return Ok(None);
        }
        match scope.render(output)? {
            // An `if` comes before the call, so this is how one expression can choose to be silent.
            None | Some(Value::Null) if self.action.call.is_some() => Ok(None),
            value => object(value, output.span).map(Some),
        }
    }

    fn changes(&self) -> Result<State, Failure> {
        let mut changes = State::new();
        for (key, value) in &self.action.set_state {
            let value = self.context.scope.render(value)?;
            changes.insert(key.text.clone(), value.unwrap_or_default());
        }
        Ok(changes)
    }

    fn call(&mut self, Call { server, tool, args }: &Call) -> Result<(), Failure> {
        let context = &mut *self.context;
        let args = match args {
            Some(args) => object(context.scope.render(args)?, args.span)?,
            None => Object::new(),
        };
        let name = &server.text;
        let found = context.rules.server(name, context.project);
        let found = found.map_err(|error| Failure::new(server.span, error))?;
        let found = found.ok_or_else(|| {
            let file = context.project.join(PROJECT_FILE);
            let cause = format!("unknown server `{name}`: it is not in {}", file.display());
            Failure::new(server.span, cause)
        })?;
        let what = format!("`{tool}` on server `{name}`");
        if context.dry_run {
            self.outcome.notes.push(Note::Calls { what, args });
            return Ok(());
        }
        let result = mcp::call(&found, context.project, tool, args, &mut context.setbacks);
        let span = self.action.event.span;
        let result = result.map_err(|cause| Failure::new(span, cause.within(what)))?;
        context.scope.set(expr::LAST_RESULT, &result);
        Ok(())
    }

    /// Puts all that `exprs` need into the scope.
    fn load(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<(), Failure> {
        for expr in exprs {
            if !self.has_state && expr.names().any(|name| name == expr::STATE) {
                self.load_state()?;
            }
            self.load_shared([expr])?;
        }
        Ok(())
    }

    fn load_state(&mut self) -> Result<State, Failure> {
        let stored = self.context.store.state(self.session()?, &self.rule.name);
        let mut state = self.rule.initial.clone();
        state.extend(stored.map_err(|error| self.fail(error))?);
        self.context.scope.set(expr::STATE, &state.clone().into());
        self.has_state = true;
        Ok(state)
    }

    /// Fetches what is the same for every rule, once for each event.
    fn load_shared(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<(), Failure> {
        for name in exprs.into_iter().flat_map(Expr::names) {
            if self.context.loaded.contains(name) {
                continue;
            }
            if name == expr::LAST_RESULT_OF {
                let stored = self.context.store.results(self.session()?);
                let mut results = Vec::from_iter(self.context.result.clone());
                results.extend(stored.map_err(|error| self.fail(error))?);
                self.context.scope.set_results(results);
            } else if let Some(value) = self.variable(name)? {
                self.context.scope.set(name, &value);
            }
            self.context.loaded.insert(name);
        }
        Ok(())
    }

    /// The value of an `extract`, or of a name that hookrun adds to an event.
    fn variable(&self, name: &str) -> Result<Option<Value>, Failure> {
        let event = self.context.event;
        if let Some(extract) = self.context.rules.extracts.get(name) {
            return Ok(Some(self.search(extract)?.into()));
        }
        Ok(match (name, event.name.as_str()) {
            _ if event.fields.contains_key(&wire_name(name)) => None,
            (expr::FROM_USER, claude_code::PROMPT_EVENT) => {
                let from_user = claude_code::is_from_user(event);
                Some(from_user.map_err(|error| self.unread(&error))?.into())
            }
            (expr::REJECTED_TOOLS, claude_code::BATCH_EVENT) => {
                Some(claude_code::rejected_tools(event))
            }
            _ => None,
        })
    }

    fn search(&self, extract: &Extract) -> Result<Option<String>, Failure> {
        let pattern = Regex::new(&extract.pattern.text)
            .map_err(|error| Failure::new(extract.pattern.span, error.to_string()))?;
        let Some(path) = self.context.event.transcript_path() else {
            return Ok(None);
        };
        transcript::newest_match(path, &pattern, extract.messages)
            .map_err(|error| self.unread(&error))
    }

    fn session(&self) -> Result<&'a str, Failure> {
        let session = self.context.event.session.as_deref();
        session.ok_or_else(|| self.fail("it needs a session, and the event has no `session_id`"))
    }

    fn unread(&self, error: &std::io::Error) -> Failure {
        let path = self.context.event.transcript_path();
        let path = path.unwrap_or(Path::new(""));
        self.fail(Error::io("read the transcript", path, error))
    }

    fn fail(&self, cause: impl Into<Cause>) -> Failure {
        Failure::new(self.action.event.span, cause)
    }
}

fn object(value: Option<Value>, span: Span) -> Result<Object, Failure> {
    match value {
        Some(Value::Object(object)) => Ok(object),
        _ => Err(Failure::new(span, "the expression must give an object")),
    }
}
