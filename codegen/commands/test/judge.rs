//! Holds what a test program saw against what a case expects.

use serde_json::Value;

use super::case::{Case, hangs};
use super::session::Observation;
use crate::schema::decode::equal;
use crate::schema::model::{Envelope, Model, Origin};

/// Each way in which the observation departs from the case, or from the rules that always hold.
pub fn judge(model: &Model, case: &Case, seen: &Observation) -> Vec<String> {
    if let Some(why) = &seen.invalid {
        return vec![format!("an output in the case does not decode: {why}")];
    }
    let (hook, (result, error)) = match &model.envelope {
        Envelope::Rpc => (&case.params["hookType"], rpc_reply(&seen.reply)),
        Envelope::Command { discriminator } => {
            (&case.params[discriminator], command_reply(&seen.reply))
        }
    };
    let called = hook.as_str().and_then(|hook| seen.inputs.get(hook));
    let fired = || {
        seen.inputs.iter().find(|(wire, _)| {
            model
                .hook(wire)
                .is_some_and(|hook| hook.origin == Origin::Sdk)
        })
    };
    let input = called.or_else(|| fired().map(|(_, input)| input));

    let mut faults = Vec::new();
    let mut compare =
        |what: &str, expected: Option<Value>, got: Option<Value>| match (expected, got) {
            (Some(expected), Some(got)) => faults.extend(difference(what, &expected, &got)),
            (Some(_), None) => faults.push(format!(
                "{what}: there was none; the reply was {}",
                brief(&seen.reply)
            )),
            (None, _) => {}
        };
    compare("input", case.expect.input.clone(), input.cloned());
    compare("result", case.expect.result.clone(), result);
    let status = error.or((model.envelope != Envelope::Rpc).then_some(0));
    compare(
        "error",
        case.expect.error.map(Value::from),
        status.map(Value::from),
    );
    compare(
        "events",
        case.expect.events.clone().map(Value::from),
        Some(seen.events.clone().into()),
    );
    compare(
        "hasHooks",
        Some((!case.handlers.is_empty()).into()),
        Some(seen.has_hooks.into()),
    );
    if model.envelope == Envelope::Rpc {
        compare(
            "the host heard of a failed write",
            Some(case.write_fails.into()),
            Some(seen.write_failed.into()),
        );
    }

    let failed = case.each_handler().filter(|(wire, handler)| {
        seen.events.contains(wire) && (handler.get("throw").is_some() || hangs(handler))
    });
    if seen.errors.len() < failed.count().max(usize::from(error.is_some())) {
        faults.push("a failure did not reach the error callback".to_owned());
    }
    if let Some(text) = case
        .expect
        .message
        .as_ref()
        .filter(|text| !seen.errors.iter().any(|message| message.contains(*text)))
    {
        faults.push(format!(
            "message: expected one with {text:?}, got {:?}",
            seen.errors
        ));
    }
    faults
}

fn rpc_reply(reply: &Value) -> (Option<Value>, Option<i64>) {
    (
        reply.get("result").cloned(),
        reply["error"]["code"].as_i64(),
    )
}

fn command_reply(reply: &Value) -> (Option<Value>, Option<i64>) {
    match (reply["status"].as_i64(), reply["stdout"].as_str()) {
        (Some(0), Some("")) => (Some(Value::Null), None),
        (Some(0), Some(printed)) => (
            serde_json::from_str(printed).ok().filter(Value::is_object),
            None,
        ),
        (status, _) => (None, status),
    }
}

/// The first place where two values differ.
fn difference(path: &str, expected: &Value, got: &Value) -> Option<String> {
    match (expected, got) {
        _ if equal(expected, got) => None,
        (Value::Object(expected), Value::Object(got)) => {
            expected.keys().chain(got.keys()).find_map(|key| {
                let path = format!("{path}.{key}");
                match (expected.get(key), got.get(key)) {
                    (Some(expected), Some(got)) => difference(&path, expected, got),
                    (Some(expected), None) => {
                        Some(format!("{path}: expected {}, got nothing", brief(expected)))
                    }
                    (None, got) => {
                        got.map(|got| format!("{path}: expected nothing, got {}", brief(got)))
                    }
                }
            })
        }
        (Value::Array(expected), Value::Array(got))
            if expected.len() == got.len() && !expected.iter().all(Value::is_string) =>
        {
            let mut pairs = expected.iter().zip(got).enumerate();
            pairs.find_map(|(index, (expected, got))| {
                difference(&format!("{path}[{index}]"), expected, got)
            })
        }
        _ => Some(format!(
            "{path}: expected {}, got {}",
            brief(expected),
            brief(got)
        )),
    }
}

fn brief(value: &Value) -> String {
    const MAX_BYTES: usize = 300;
    let text = value.to_string();
    if text.len() <= MAX_BYTES {
        text
    } else {
        format!("{}...", &text[..text.floor_char_boundary(MAX_BYTES)])
    }
}
