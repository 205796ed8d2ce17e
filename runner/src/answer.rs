//! One answer from those of several rules, since a hook can print only one.

use serde_json::{Map, Value};

type Object = Map<String, Value>;

/// Each key that holds a verdict, and the key of the reason that goes with it.
const VERDICTS: [(&str, &str); 3] = [
    ("continue", "stopReason"),
    ("decision", "reason"),
    ("permissionDecision", "permissionDecisionReason"),
];
const JOINED: [&str; 2] = ["additionalContext", "systemMessage"];

/// Adds a `later` answer. The stricter verdict wins with its reason, so that no rule's denial is
/// lost. Messages are joined, and for any other key the earlier value stays.
pub fn merge(answer: &mut Object, mut later: Object) {
    for (verdict, reason) in VERDICTS {
        let (ours, theirs) = (
            answer.get(verdict).map(strictness),
            later.get(verdict).map(strictness),
        );
        if ours != theirs {
            let loser = if ours < theirs {
                &mut *answer
            } else {
                &mut later
            };
            loser.remove(verdict);
            loser.remove(reason);
        }
    }
    for (key, value) in later {
        match (answer.get_mut(&key), value) {
            (None, value) => {
                answer.insert(key, value);
            }
            (Some(Value::Object(ours)), Value::Object(theirs)) if key == "hookSpecificOutput" => {
                merge(ours, theirs);
            }
            (Some(Value::String(ours)), Value::String(theirs))
                if JOINED.contains(&key.as_str()) =>
            {
                ours.extend(["\n", &theirs]);
            }
            _ => {}
        }
    }
}

fn strictness(verdict: &Value) -> u8 {
    match verdict.get("behavior").unwrap_or(verdict) {
        Value::Bool(false) => 3,
        Value::String(word) => match word.as_str() {
            "deny" | "block" => 3,
            "defer" => 2,
            "ask" => 1,
            _ => 0,
        },
        _ => 0,
    }
}
