use serde::{Deserialize, Serialize};
use serde_json::{Result, Value, from_value, to_value};

use crate::Common;

// cut afterCall input
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AfterCallRequest {
    #[serde(flatten)]
    pub common: Common,
    pub tool_name: String,       // cut afterCall toolName
    pub call_id: Option<String>, // cut afterCall callId
}
// end cut

// cut afterCall output
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AfterCallReply {
    pub extra_context: Option<String>, // cut afterCall extraContext
    pub hide_output: Option<bool>,
}
// end cut

#[derive(Deserialize)]
pub struct AfterCallFailureRequest {
    #[serde(flatten)]
    pub common: Common,
    #[serde(rename = "errorText")] // cut afterCallFailure errorText
    pub error_text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AfterCallFailureReply {
    pub retry_count: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")] // cut preHttpSend targetUrl
pub struct PreHttpSendRequest {
    #[serde(flatten)]
    pub common: Common,
    pub target_url: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PreHttpSendReply {
    pub allow_send: Option<bool>,
}

#[derive(Deserialize)]
pub struct SessionEndRequest {
    #[serde(flatten)]
    pub common: Common,
    pub exit_reason: String,
}

pub type AfterCallFn = Box<dyn Fn(AfterCallRequest) -> AfterCallReply>; // cut afterCall handler
pub type AfterCallFailureFn = Box<dyn Fn(AfterCallFailureRequest) -> AfterCallFailureReply>;
pub type PreHttpSendFn = Box<dyn Fn(PreHttpSendRequest) -> PreHttpSendReply>;
pub type SessionEndFn = Box<dyn Fn(SessionEndRequest)>;

#[derive(Default)]
pub struct Hooks {
    pub after_call: Option<AfterCallFn>, // cut afterCall registration
    pub after_call_failure: Option<AfterCallFailureFn>,
    pub pre_http_send: Option<PreHttpSendFn>,
    pub session_end: Option<SessionEndFn>, // cut sessionEnd registration
}

impl Hooks {
    pub fn any(&self) -> bool {
        self.session_end.is_some()
            || self.after_call.is_some() // cut afterCall activation
            || self.after_call_failure.is_some()
            || self.pre_http_send.is_some()
    }

    pub fn invoke(&self, name: &str, input: Value) -> Result<Value> {
        match name {
            "afterCall" => run(&self.after_call, input), // cut afterCall dispatch
            "afterCallFailure" => run(&self.after_call_failure, input),
            "preHttpSend" => run(&self.pre_http_send, input),
            "sessionEnd" => run(&self.session_end, input), // cut sessionEnd dispatch
            _ => Ok(Value::Null),
        }
    }
}

fn run<I, O>(handler: &Option<Box<dyn Fn(I) -> O>>, input: Value) -> Result<Value>
where
    I: serde::de::DeserializeOwned,
    O: Serialize,
{
    let input = from_value(input)?;
    to_value(handler.as_ref().map(|handler| handler(input)))
}

#[cfg(test)]
mod tests {
    struct AfterCallRequest;

    fn is_set(hooks: &super::Hooks) -> bool {
        hooks.after_call.is_some() || hooks.pre_http_send.is_some() || hooks.session_end.is_some()
    }
}
