//! Answers the runtime's hook requests.

use std::fmt;
use std::future::Future;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use super::builder::HooksBuilder;
use super::handler::{Call, Failure, FailureKind, Handler, Registry};
use super::json::{self, JsonError, Object, Value};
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
    /// One for each of the registry's observers.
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
        !(self.registry.handlers.is_empty() && self.registry.observers.is_empty())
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

    /// Runs the handler for a request, whose params are `{sessionId, hookType, input}`.
    ///
    /// Write the reply's result, and then call [`Receipt::mark_sent`].
    pub async fn dispatch(&self, mut params: Value) -> Reply {
        let depth = json::limit_depth(&mut params);
        let handler = match json::text(&params, "hookType") {
            Ok(hook) => self.registry.handlers.get(hook),
            Err(error) => {
                let failure = Failure::new(FailureKind::Decode, None, error);
                self.report(&failure);
                return Reply::error(&failure);
            }
        };
        let observers = self.registry.observers.values();
        let inputs: Vec<Object> = observers.map(|(_, keys)| copy(&params, keys)).collect();

        let mut context = None;
        let mut output = None;
        if let Some(handler) = handler {
            let outcome = match depth.and_then(|()| prepare(handler, &mut params)) {
                Ok(call) => {
                    let context = context.insert(self.context(&params));
                    call.run(context.clone()).await
                }
                Err(error) => Err(handler.undecodable(error)),
            };
            output = match outcome {
                Ok(output) => output,
                Err(failure) => {
                    self.report(&failure);
                    let report = |failure: &Failure| self.report(failure);
                    match self.registry.fallback(handler.hook, report) {
                        None => return Reply::error(&failure),
                        fallback => fallback,
                    }
                }
            };
        }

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

fn prepare(handler: &Handler, params: &mut Value) -> json::Result<Call> {
    json::text(params, "sessionId")?;
    let Some(input) = params.get_mut("input").map(Value::take) else {
        return Err(JsonError::missing("input"));
    };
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
        let observers = pending.hooks.registry.observers.values();
        for ((handler, _), input) in observers.zip(pending.inputs) {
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
            FailureKind::Handler => RpcError::INTERNAL_ERROR,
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

    /// The handler failed.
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
