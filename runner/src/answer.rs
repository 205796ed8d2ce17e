//! One answer from those of several rules, since a hook can print only one.

use hookgen::internal::schema::combine::{self, Plan};
use hookgen::internal::schema::model::{Model, TypeId};
use serde_json::{Map, Value};

use crate::agent::Agent;

pub type Object = Map<String, Value>;

/// Where an answer keeps what is particular to its event.
pub const SPECIFIC: &str = "hookSpecificOutput";

/// Each key that holds a verdict, and the key of the reason that goes with it.
pub const VERDICTS: [(&str, &str); 3] = [
    ("continue", "stopReason"),
    ("decision", "reason"),
    ("permissionDecision", "permissionDecisionReason"),
];
const JOINED: [&str; 2] = ["additionalContext", "systemMessage"];

/// The words of a verdict, strictest first. `stop` stands for `"continue": false`.
const WORDS: [&str; 7] = ["stop", "deny", "block", "defer", "ask", "allow", "approve"];

/// Combines answers, given in the order of their rules, as the schema's `x-combine` says. Where the
/// schema is silent, they are merged by the names of their keys, so that no denial is lost.
pub fn combine(agent: &Agent, event: &str, mut answers: Vec<Object>) -> Option<Object> {
    if answers.len() < 2 {
        return answers.pop();
    }
    let mut by_name = Object::new();
    for answer in &answers {
        merge_by_name(&mut by_name, answer.clone());
    }
    let model = agent.model();
    let Some((hook, output)) = model
        .hook(event)
        .and_then(|hook| Some((hook, hook.output?)))
    else {
        return Some(by_name);
    };
    if hook.combine.is_none() && Plan::of(model).rules(output).is_empty() {
        return Some(by_name);
    }
    let answers = Vec::from_iter(answers.into_iter().map(Value::Object));
    let Some(Value::Object(mut combined)) = combine::outputs(model, hook, &answers) else {
        return Some(by_name);
    };
    replace_undeclared(model, output, &mut combined, by_name);
    Some(combined)
}

/// Takes the keys that the type `id` does not declare from `by_name`.
fn replace_undeclared(model: &Model, id: TypeId, combined: &mut Object, by_name: Object) {
    let Some(object) = model.object(id) else {
        return;
    };
    combined.retain(|key, _| object.field(key).is_some());
    for (key, value) in by_name {
        let Some(field) = object.field(&key) else {
            combined.insert(key, value);
            continue;
        };
        if key == SPECIFIC
            && let Some(inner) = combine::nested_object(model, field)
            && let (Some(Value::Object(ours)), Value::Object(theirs)) =
                (combined.get_mut(&key), value)
        {
            replace_undeclared(model, inner, ours, theirs);
        }
    }
}

/// The strictest verdict in an answer, as one word.
pub fn verdict(answer: &Object) -> Option<&'static str> {
    let specific = answer.get(SPECIFIC).and_then(Value::as_object);
    let parts = [answer].into_iter().chain(specific);
    let values = parts.flat_map(|part| VERDICTS.iter().filter_map(|(key, _)| part.get(*key)));
    let given = Vec::from_iter(values.filter_map(word));
    WORDS.into_iter().find(|word| given.contains(word))
}

/// Whether an answer keeps the agent from doing something without further ado.
pub fn restricts(answer: &Object) -> bool {
    verdict(answer).is_some_and(|word| strictness(&word.into()) > 0)
}

/// Adds a `later` answer. The stricter verdict wins with its reason. Messages are joined, and for
/// any other key the earlier value stays.
fn merge_by_name(answer: &mut Object, mut later: Object) {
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
            (Some(Value::Object(ours)), Value::Object(theirs)) if key == SPECIFIC => {
                merge_by_name(ours, theirs);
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

fn word(verdict: &Value) -> Option<&str> {
    match verdict.get("behavior").unwrap_or(verdict) {
        Value::Bool(false) => Some("stop"),
        other => other.as_str(),
    }
}

/// 0 for a verdict that lets the agent go on.
pub fn strictness(verdict: &Value) -> u8 {
    match word(verdict) {
        Some("stop" | "deny" | "block") => 3,
        Some("defer") => 2,
        Some("ask") => 1,
        _ => 0,
    }
}
