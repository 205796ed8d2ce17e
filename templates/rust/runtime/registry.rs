//! All that a user has registered, and how the handlers of one hook make one answer.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

use super::combine::combine;
use super::handler::{self, Failure, Handler, Outcome};
use super::json::{self, Value};

type ErrorCallback = Box<dyn Fn(&Failure) + Send + Sync>;

/// One set of handlers while it is being registered, by the wire names of the hooks.
#[derive(Default)]
pub(super) struct Draft {
    own: BTreeMap<&'static str, Handler>,
    /// What the user has put in place of the schema's `onError` and `timeout`.
    pub(super) fallbacks: BTreeMap<&'static str, json::Result<Option<Value>>>,
    pub(super) timeouts: BTreeMap<&'static str, Option<Duration>>,
    included: Vec<Handler>,
    pub(super) error_callback: Option<ErrorCallback>,
}

impl Draft {
    pub(super) fn set(&mut self, handler: Handler) {
        if let Some(Handler { hook, .. }) = self.own.insert(handler.hook, handler) {
            // If stderr is closed, there is nobody left to tell.
            let _ = writeln!(
                io::stderr(),
                "warning: a second {hook} handler replaces the first; to run both, register it on \
                 another builder and join the two with `include`"
            );
        }
    }

    pub(super) fn include(&mut self, other: Self) {
        self.included.extend(other.into_handlers());
    }

    pub(super) fn finish(mut self) -> Registry {
        let mut registry = Registry {
            handlers: BTreeMap::new(),
            error_callback: self.error_callback.take(),
        };
        for handler in self.into_handlers() {
            let of_hook = registry.handlers.entry(handler.hook).or_default();
            of_hook.push(handler);
        }
        registry
    }

    fn into_handlers(mut self) -> impl Iterator<Item = Handler> {
        for (hook, handler) in &mut self.own {
            handler.fallback = self.fallbacks.get(hook).cloned();
            if let Some(&limit) = self.timeouts.get(hook) {
                (handler.timeout, handler.is_timeout_set) = (limit, true);
            }
        }
        // `None` is not handed down: what is turned off for a logger must not open a guard.
        for handler in &mut self.included {
            let fallback = self.fallbacks.get(handler.hook);
            if handler.fallback.is_none() && !matches!(fallback, Some(Ok(None))) {
                handler.fallback = fallback.cloned();
            }
            let limit = self.timeouts.get(handler.hook).copied().flatten();
            if !handler.is_timeout_set && limit.is_some() {
                (handler.timeout, handler.is_timeout_set) = (limit, true);
            }
        }
        self.own.into_values().chain(self.included)
    }
}

impl fmt::Debug for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let handlers = self.own.values().chain(&self.included);
        f.debug_set().entries(handlers.map(|it| it.hook)).finish()
    }
}

/// The handlers of each hook, in the order that they run.
pub(super) struct Registry {
    pub(super) handlers: BTreeMap<&'static str, Vec<Handler>>,
    error_callback: Option<ErrorCallback>,
}

impl Registry {
    /// Calls the error callback, and tells whether there is one and it returned.
    pub(super) fn notify(&self, failure: &Failure) -> bool {
        let callback = self.error_callback.as_ref();
        callback.is_some_and(|callback| handler::contain(|| callback(failure)).is_ok())
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.handlers.keys()).finish()
    }
}

/// What the handlers of one hook have given so far.
#[derive(Default)]
pub(super) struct Answers {
    hook: &'static str,
    outputs: Vec<Value>,
    failure: Option<Failure>,
}

impl Answers {
    /// A failure is reported, and counts as its handler's fallback.
    pub(super) fn add(&mut self, by: &Handler, outcome: Outcome, mut report: impl FnMut(&Failure)) {
        self.hook = by.hook;
        self.outputs.extend(outcome.unwrap_or_else(|failure| {
            report(&failure);
            self.failure.get_or_insert(failure);
            by.output_after_failure(report)
        }));
    }

    /// The combined output. The first failure is the answer only if there is no output at all.
    pub(super) fn settle(self) -> Outcome {
        match (combine(self.hook, self.outputs), self.failure) {
            (None, Some(failure)) => Err(failure),
            (output, _) => Ok(output),
        }
    }
}
