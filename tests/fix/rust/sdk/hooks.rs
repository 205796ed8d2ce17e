use serde::{Deserialize, Serialize};
use serde_json::{Result, Value, from_value, to_value};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Common {
    pub session_id: String,
    #[serde(rename = "cwd")]
    pub working_directory: String,
}

/// Input of the `afterCall` hook.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AfterCallInput {
    #[serde(flatten)]
    pub common: Common,
    pub tool_name: String,
    pub call_id: Option<String>,
}

/// Output of the `afterCall` hook.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AfterCallOutput {
    pub extra_context: Option<String>,
    pub hide_output: Option<bool>,
}

/// Input of the `afterCallFailure` hook.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AfterCallFailureInput {
    #[serde(flatten)]
    pub common: Common,
    pub error_text: String,
}

/// Output of the `afterCallFailure` hook.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AfterCallFailureOutput {
    pub retry_count: Option<i64>,
}

/// Input of the `preHttpSend` hook.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PreHttpSendInput {
    #[serde(flatten)]
    pub common: Common,
    pub target_url: String,
}

/// Output of the `preHttpSend` hook.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PreHttpSendOutput {
    pub allow_send: Option<bool>,
}

/// Input of the `sessionEnd` hook.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionEndInput {
    #[serde(flatten)]
    pub common: Common,
    #[serde(rename = "exit_reason")]
    pub exit_reason: String,
}

/// Input of the `sessionStart` hook.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionStartInput {
    #[serde(flatten)]
    pub common: Common,
}

pub trait Hooks {
    const NAME: &str = "hooks";

    /// Handles `afterCall`.
    fn on_after_call(&self, _input: AfterCallInput) -> Option<AfterCallOutput> {
        None
    }

    /// Handles `afterCallFailure`.
    fn on_after_call_failure(&self, _input: AfterCallFailureInput) -> Option<AfterCallFailureOutput> {
        None
    }

    /// Handles `preHttpSend`.
    fn on_pre_http_send(&self, _input: PreHttpSendInput) -> Option<PreHttpSendOutput> {
        None
    }

    /// Handles `sessionEnd`.
    fn on_session_end(&self, _input: SessionEndInput) {}

    /// Handles `sessionStart`.
    fn on_session_start(&self, _input: SessionStartInput) {}

    fn close(&self) {}
}

pub fn invoke(hooks: &impl Hooks, name: &str, input: Value) -> Result<Value> {
    match name {
        "afterCall" => to_value(hooks.on_after_call(from_value(input)?)),
        "afterCallFailure" => to_value(hooks.on_after_call_failure(from_value(input)?)),
        "preHttpSend" => to_value(hooks.on_pre_http_send(from_value(input)?)),
        "sessionEnd" => to_value(hooks.on_session_end(from_value(input)?)),
        "sessionStart" => to_value(hooks.on_session_start(from_value(input)?)),
        _ => Ok(Value::Null),
    }
}
