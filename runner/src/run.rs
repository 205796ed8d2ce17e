//! Applies the rules to one event.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookgen::internal::text::diagnostic::{Error, Result};
use regex::Regex;
use serde_json::{Map, Value};

use crate::answer;
use crate::event::Event;
use crate::mcp;
use crate::rules::expr::{self, Expr};
use crate::rules::{Action, Effect, Extract, Rule, Rules, RulesFile};
use crate::scope::{Failure, Scope};
use crate::store::{State, Store};
use crate::tool_result;
use crate::transcript;

const MAX_MESSAGE_CHARS: usize = 2000;

pub struct Outcome {
    pub answer: Option<Value>,
    pub failures: Vec<Error>,
}

/// Runs the rules in the order of the file. One that fails does not stop the next, and a rule
/// that needs no stored data runs even without the database.
pub fn apply(file: &RulesFile, event: &Event, database: Result<PathBuf>) -> Outcome {
    let mut failures = Vec::new();
    let store = database.and_then(|path| {
        let store = Store::open(&path)?;
        let result = event
            .tool_response()
            .map(|(tool, response)| (tool, tool_result::unwrap(response)));
        store.record(&event.session, result)?;
        Ok(store)
    });
    let store = store.map_err(|error| failures.push(error)).ok();
    let mut scope = Scope::new(event);
    let mut loaded = BTreeSet::new();
    let mut merged = None;
    for rule in &file.rules.rules {
        let Some(action) = rule
            .actions
            .iter()
            .find(|action| action.event.is_event(&event.name))
        else {
            continue;
        };
        let mut step = Step {
            rules: &file.rules,
            rule,
            action,
            event,
            store: store.as_ref(),
            scope: &mut scope,
            loaded: &mut loaded,
        };
        match step.run() {
            Ok(Some(output)) => answer::merge(merged.get_or_insert_default(), output),
            Ok(None) => {}
            Err(Failure { span, message }) => {
                let (path, line) = file.sources.locate(span);
                let text = format!("{}:{line}: rule `{}`: {message}", path.display(), rule.name);
                failures.push(Error::new(one_line(&text)));
            }
        }
    }
    Outcome {
        answer: merged.map(Value::Object),
        failures,
    }
}

/// A server's words reach a terminal, so they get no control characters and a bounded length.
fn one_line(text: &str) -> String {
    let letters = text.chars().take(MAX_MESSAGE_CHARS);
    letters
        .map(|letter| if letter.is_control() { ' ' } else { letter })
        .collect()
}

/// One rule's action, on its way.
struct Step<'a, 'r> {
    rules: &'r Rules,
    rule: &'r Rule,
    action: &'r Action,
    event: &'a Event,
    store: Option<&'a Store>,
    scope: &'a mut Scope,
    /// The extracts and tool results that are in `scope` already.
    loaded: &'a mut BTreeSet<&'r str>,
}

impl<'a, 'r> Step<'a, 'r> {
    /// Returns the action's answer, if it gives one.
    fn run(&mut self) -> Result<Option<Map<String, Value>>, Failure> {
        let action = self.action;
        self.scope.set(expr::LAST_RESULT, &Value::Null);
        self.load_state()?;
        if !self.applies()? {
            return Ok(None);
        }
        let templates = action.set_state.iter().map(|(_, value)| value);
        for template in templates.chain(action.effect.template()) {
            template
                .exprs()
                .into_iter()
                .try_for_each(|expr| self.load_context(expr))?;
        }
        if action.set_state.is_empty() {
            self.call()?;
            return self.output();
        }

        let store = self.store()?;
        let called = self.call()?;
        let lock = store.lock().map_err(|error| self.fail(&error))?;
        // Another process may have written since. A call has happened, and counts whatever the
        // state is now; anything else is decided again, so that `if` and `setState` are one step.
        let mut state = self.load_state()?;
        if !called && !self.applies()? {
            return Ok(None);
        }
        let output = self.output()?;
        for (key, value) in &action.set_state {
            state.insert(
                key.text.clone(),
                self.scope.render(value)?.unwrap_or_default(),
            );
        }
        let saved = lock.save(&self.event.session, &self.rule.name, state);
        saved.map(|()| output).map_err(|error| self.fail(&error))
    }

    fn applies(&mut self) -> Result<bool, Failure> {
        for condition in self.rule.condition.iter().chain(&self.action.condition) {
            self.load_context(condition)?;
            if !self.scope.holds(condition)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn output(&self) -> Result<Option<Map<String, Value>>, Failure> {
        match &self.action.effect {
            Effect::Respond(output) => self.scope.render_object(output).map(Some),
            _ => Ok(None),
        }
    }

    /// Makes the action's MCP call, and says whether it has one.
    fn call(&mut self) -> Result<bool, Failure> {
        let Effect::Call { server, tool, args } = &self.action.effect else {
            return Ok(false);
        };
        let args = args
            .as_ref()
            .map(|args| self.scope.render_object(args))
            .transpose()?;
        let result = mcp::call(&self.rules.servers[server], tool, args.unwrap_or_default());
        let result = result.map_err(|error| {
            Failure::new(
                self.action.event.span,
                format!("`{tool}` on server `{server}`: {error}"),
            )
        })?;
        self.scope.set(expr::LAST_RESULT, &result);
        Ok(true)
    }

    fn load_state(&mut self) -> Result<State, Failure> {
        let mut state = self.rule.initial.clone();
        if let Some(store) = self.store {
            let stored = store.state(&self.event.session, &self.rule.name);
            state.extend(stored.map_err(|error| self.fail(&error))?);
        }
        self.scope.set(expr::STATE, &Value::Object(state.clone()));
        Ok(state)
    }

    /// Fetches what `expr` needs from the transcript and the database, once for each event.
    fn load_context(&mut self, expr: &'r Expr) -> Result<(), Failure> {
        for name in expr.names() {
            if self.loaded.contains(name) {
                continue;
            }
            if name == expr::STATE {
                self.store()?;
            } else if name == expr::LAST_RESULT_OF {
                let results = self.store()?.results(&self.event.session);
                self.scope
                    .set_results(results.map_err(|error| self.fail(&error))?);
            } else if let Some(extract) = self.rules.extracts.get(name) {
                self.scope.set(name, &self.search(extract)?.into());
            }
            self.loaded.insert(name);
        }
        Ok(())
    }

    fn search(&self, extract: &Extract) -> Result<Option<String>, Failure> {
        let pattern = Regex::new(&extract.pattern.text)
            .map_err(|error| Failure::new(extract.pattern.span, error))?;
        let Some(path) = self.event.transcript_path().map(Path::new) else {
            return Ok(None);
        };
        transcript::newest_match(path, &pattern, extract.messages)
            .map_err(|error| self.fail(&Error::io("read the transcript", path, error)))
    }

    fn store(&self) -> Result<&'a Store, Failure> {
        self.store
            .ok_or_else(|| Failure::new(self.action.event.span, "it needs the state database"))
    }

    fn fail(&self, error: &Error) -> Failure {
        Failure::new(
            self.action.event.span,
            error.to_string().trim_start_matches("error: "),
        )
    }
}
