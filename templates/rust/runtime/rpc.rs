//! Answers the runtime's hook requests.

use std::fmt;
use std::future::Future;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use super::builder::HooksBuilder;
use super::handler::{Call, Failure, FailureKind, Handler};
use super::json::{self, JsonError, Object, Value};
use super::registry::{Answers, Registry};
use super::state::{self, Context, Sessions};

/// The registered handlers and the state of every session. Clones share both.
#[derive(Clone, Debug)]
pub struct Hooks {
    registry: Arc<Registry>,
    sessions: Arc<Sessions>,
}

/// The answer to a hook request.
#[derive(Debug)]
#[must_use]
#[non_exhaustive]
pub struct Reply {
    /// The JSON-RPC result or error to write.
    pub result: Result<Value, RpcError>,
    /// To be marked once `result` has been written.
    pub receipt: Receipt,
}

/// A JSON-RPC error object.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct RpcError {
    /// [`INVALID_PARAMS`](Self::INVALID_PARAMS) or [`INTERNAL_ERROR`](Self::INTERNAL_ERROR).
    pub code: i32,
    /// What went wrong.
    pub message: String,
}

/// Fires the hooks that wait for a reply to be written.
#[derive(Debug)]
pub struct Receipt(Mutex<Option<Pending>>);

#[derive(Debug)]
struct Pending {
    hooks: Hooks,
    context: Context,
    /// One for each of [`Hooks::observers`].
    inputs: Vec<Object>,
}

impl Hooks {
    /// Starts registering handlers.
    pub fn builder() -> HooksBuilder {
        HooksBuilder::default()
    }

    pub(super) fn new(registry: Registry) -> Self {
        Self {
            registry: Arc::new(registry),
            sessions: Arc::new(Sessions::new()),
        }
    }

    /// Whether any handler is registered. Tell the runtime when you create or resume a session.
    #[must_use]
    pub fn has_hooks(&self) -> bool {
        !self.registry.handlers.is_empty()
    }

    /// Frees a session's state. Handlers that are still running do not bring it back.
    pub fn close_session(&self, session_id: &str) {
        self.sessions.close(session_id);
    }

    /// How many sessions hold state.
    #[must_use]
    pub fn session_count(&self) -> usize {
        self.sessions.count()
    }

    /// Dispatches a request, has `write` send the reply, and then marks the reply as sent.
    ///
    /// Dropping the future cancels the step that it has reached, and the later ones never run.
    ///
    /// # Errors
    ///
    /// The error of `write`. The reply is then not marked as sent.
    pub async fn respond<W, Fut, E>(&self, params: Value, write: W) -> Result<(), E>
    where
        W: FnOnce(Result<Value, RpcError>) -> Fut,
        Fut: Future<Output = Result<(), E>>,
    {
        let Reply { result, receipt } = self.dispatch(params).await;
        write(result).await?;
        receipt.mark_sent().await;
        Ok(())
    }

    /// Runs the handlers for a request, whose params are `{sessionId, hookType, input}`.
    ///
    /// Write the reply's result, and then call [`Receipt::mark_sent`].
    pub async fn dispatch(&self, mut params: Value) -> Reply {
        let depth = json::limit_depth(&mut params);
        let handlers = match json::text(&params, "hookType") {
            Ok(hook) => self.handlers(hook),
            Err(error) => {
                let failure = Failure::new(FailureKind::Decode, None, error);
                self.report(&failure);
                return Reply::error(&failure);
            }
        };
        let observers = self.observers();
        let inputs: Vec<Object> = observers.map(|(_, keys)| copy(&params, keys)).collect();

        let mut context = None;
        let mut answers = Answers::default();
        for (index, handler) in handlers.iter().enumerate() {
            let is_last = index + 1 == handlers.len();
            let depth = depth.clone();
            let outcome = match depth.and_then(|()| prepare(handler, &mut params, is_last)) {
                Ok(call) => {
                    let context = context.get_or_insert_with(|| self.context(&params));
                    call.run(context.clone()).await
                }
                Err(error) => Err(handler.undecodable(error)),
            };
            answers.add(handler, outcome, |failure| self.report(failure));
        }
        let output = match answers.settle() {
            Ok(output) => output,
            Err(failure) => return Reply::error(&failure),
        };

        let pending = (!inputs.is_empty()).then(|| Pending {
            hooks: self.clone(),
            context: context.unwrap_or_else(|| self.context(&params)),
            inputs,
        });
        let result = output.map(|output| ("output".to_owned(), output));
        Reply {
            result: Ok(Value::Object(result.into_iter().collect())),
            receipt: Receipt(Mutex::new(pending)),
        }
    }

    /// The handlers that a request for `hook` calls.
    fn handlers(&self, hook: &str) -> &[Handler] {
        let handlers = self.registry.handlers.get(hook);
        let handlers = handlers.filter(|handlers| handlers[0].observes.is_none());
        handlers.map_or(&[], Vec::as_slice)
    }

    /// The handlers that run after a reply has been sent, with their input's properties.
    fn observers(&self) -> impl Iterator<Item = (&Handler, &[&str])> {
        let handlers = self.registry.handlers.values().flatten();
        handlers.filter_map(|handler| Some((handler, handler.observes?)))
    }

    fn context(&self, params: &Value) -> Context {
        match params["sessionId"].as_str() {
            Some(id) => self.sessions.open(id),
            None => self.sessions.detached(""),
        }
    }

    fn report(&self, failure: &Failure) {
        if !self.registry.notify(failure) {
            // If stderr is closed, there is nobody left to tell.
            let _ = writeln!(io::stderr(), "{failure}");
        }
    }
}

fn prepare(handler: &Handler, params: &mut Value, is_last: bool) -> json::Result<Call> {
    json::text(params, "sessionId")?;
    let Some(input) = params.get_mut("input") else {
        return Err(JsonError::missing("input"));
    };
    let input = if is_last { input.take() } else { input.clone() };
    handler.prepare(input).map_err(|error| error.at("input"))
}

/// Copies properties from a request's params, else from its input.
fn copy(params: &Value, keys: &[&str]) -> Object {
    let find = |key: &str| params.get(key).or_else(|| params["input"].get(key));
    keys.iter()
        .filter_map(|&key| Some((key.to_owned(), find(key)?.clone())))
        .collect()
}

/// Decodes copied properties, leaving out the optional ones that do not fit.
fn prepare_copied(handler: &Handler, mut input: Object) -> json::Result<Call> {
    let mut dropped: Vec<JsonError> = Vec::new();
    loop {
        let error = match handler.prepare(input.clone().into()) {
            Ok(call) => return Ok(call),
            Err(error) => error,
        };
        if error.property().and_then(|key| input.remove(key)).is_none() {
            // It is required. If it was there at first, say what was wrong with it.
            let same = |earlier: &JsonError| earlier.property() == error.property();
            let earlier = dropped.into_iter().find(same);
            return Err(earlier.unwrap_or(error).at("input"));
        }
        dropped.push(error);
    }
}

impl Receipt {
    /// Says that the reply has been written, and runs the handlers that wait for that.
    ///
    /// It does nothing for an error reply, or when called again. Failures go to the error callback.
    pub async fn mark_sent(&self) {
        let Some(pending) = state::lock(&self.0).take() else {
            return;
        };
        let observers = Vec::from_iter(pending.hooks.observers());
        for ((handler, _), input) in observers.into_iter().zip(pending.inputs) {
            let outcome = match prepare_copied(handler, input) {
                Ok(call) => call.run(pending.context.clone()).await,
                Err(error) => Err(handler.undecodable(error)),
            };
            if let Err(failure) = outcome {
                pending.hooks.report(&failure);
            }
        }
    }
}

impl Reply {
    fn error(failure: &Failure) -> Self {
        let code = match failure.kind() {
            FailureKind::Decode => RpcError::INVALID_PARAMS,
            FailureKind::Handler | FailureKind::Timeout => RpcError::INTERNAL_ERROR,
        };
        Self {
            result: Err(RpcError {
                code,
                message: failure.to_string(),
            }),
            receipt: Receipt(Mutex::new(None)),
        }
    }
}

impl RpcError {
    /// The request did not decode.
    pub const INVALID_PARAMS: i32 = -32602;

    /// The handler failed or ran out of time.
    pub const INTERNAL_ERROR: i32 = -32603;
}

impl fmt::Display for RpcError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for RpcError {}

impl serde::Serialize for RpcError {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::json!({ "code": self.code, "message": self.message }).serialize(serializer)
    }
}
