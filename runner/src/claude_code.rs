//! What Claude Code does that its hook schema cannot say. `tests/cli/agent/` holds these facts against
//! the real program, and `docs/hookrun/claude-code.md` tells which were only read in its manual.

use std::io;
use std::path::Path;

use serde_json::Value;

use crate::event::Event;
use crate::transcript;

pub const SCHEMA: &str = include_str!("../../schema/claude-code.schema.json");

pub const PROMPT_EVENT: &str = "UserPromptSubmit";
pub const BATCH_EVENT: &str = "PostToolBatch";
/// The event that tells hookrun what a tool returned.
pub const RESULT_EVENT: &str = "PostToolUse";

/// The events on which the manual promises a block only for exit status 2.
pub const BLOCKED_BY_STATUS: [&str; 2] = ["TaskCompleted", "TeammateIdle"];

/// The events on which the agent passes over both `"decision": "block"` and `"continue": false`.
const UNSTOPPABLE: [&str; 13] = [
    "CwdChanged",
    "FileChanged",
    "InstructionsLoaded",
    "MessageDisplay",
    "Notification",
    "PermissionRequest",
    "PostCompact",
    "PostModelSwitch",
    "SessionEnd",
    "SessionStart",
    "Setup",
    "StopFailure",
    "SubagentStart",
];

/// The events on which it heeds `"decision": "block"`, but passes over `"continue": false`.
const ONLY_BLOCKABLE: [&str; 8] = [
    "ConfigChange",
    "Elicitation",
    "ElicitationResult",
    "PostToolUseFailure",
    "PreCompact",
    "PreModelSwitch",
    "TaskCompleted",
    "TaskCreated",
];

/// How the agent's own messages start, when they take the place of a prompt.
const NOTICES: [&str; 6] = [
    "<task-notification",
    "<agent-message",
    "<teammate-message",
    "<cross-session-message",
    "<channel ",
    "<local-command-stdout",
];

/// The tools with which the model has a `prompt` of its own sent to it later.
const SCHEDULERS: [&str; 2] = ["CronCreate", "ScheduleWakeup"];

/// If the agent passes over `"key": value` in an answer to `event`, what to do about that. The key
/// may stand at the top or in `hookSpecificOutput`. The value is `None` where an expression gives it.
pub fn advice_on_ignored(event: &str, key: &str, value: Option<&Value>) -> Option<&'static str> {
    let may_be = |wanted: Value| value.is_none_or(|value| *value == wanted);
    let stops = match key {
        "decision" => may_be("block".into()),
        "continue" => may_be(false.into()),
        _ => false,
    };
    Some(match (event, key) {
        ("PermissionRequest", _) if stops || key == "decision" => {
            r#"write "hookSpecificOutput": { "hookEventName": "PermissionRequest", "decision": { "behavior": "deny" } }, or "allow""#
        }
        _ if stops && UNSTOPPABLE.contains(&event) => {
            "this event cannot be stopped; set state here, and deny on `PreToolUse` or block on `UserPromptSubmit`"
        }
        (_, "continue") if stops && ONLY_BLOCKABLE.contains(&event) => {
            r#"the agent goes on; the strongest answer here is "decision": "block""#
        }
        ("Setup", "additionalContext") => "give it on `SessionStart`",
        ("Notification", "additionalContext") => "set state here, and give it on `PostToolBatch`",
        _ => return None,
    })
}

/// Whether a text in the user's place is one of the agent's own notices.
pub fn is_notice(text: &str) -> bool {
    let text = text.trim_start();
    NOTICES.iter().any(|start| text.starts_with(start))
}

/// Whether an event's prompt is the user's own. The agent declares a `source`, but does not always
/// send it.
pub fn is_from_user(event: &Event) -> io::Result<bool> {
    let Some(prompt) = event.text("prompt").filter(|prompt| !is_notice(prompt)) else {
        return Ok(false);
    };
    if let Some(source) = event.text("source") {
        return Ok(matches!(source, "user" | "sdk"));
    }
    // A scheduled prompt arrives bare. Only the call that scheduled it gives it away.
    let transcript = event.transcript_path().filter(|path| Path::is_file(path));
    let is_its_call =
        |input: &Value| input["prompt"].as_str().map(str::trim) == Some(prompt.trim());
    match transcript {
        Some(path) => Ok(!transcript::has_call(path, &SCHEDULERS, is_its_call)?),
        None => Ok(true),
    }
}

/// The tool of each call in a batch that the agent rejected without running it, such as an `Edit`
/// whose text is not in the file. No other event tells of these calls.
pub fn rejected_tools(event: &Event) -> Value {
    let calls = event.fields.get("tool_calls").and_then(Value::as_array);
    let is_rejected = |call: &&Value| {
        let response = &call["tool_response"];
        let text = response.as_str().or(response[0]["text"].as_str());
        text.is_some_and(|text| text.starts_with("<tool_use_error>"))
    };
    let rejected = calls.into_iter().flatten().filter(is_rejected);
    rejected.map(|call| call["tool_name"].clone()).collect()
}
