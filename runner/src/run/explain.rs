//! The report of a dry run: why each rule did or did not fire.

use hookgen::internal::text::source::{Sources, Span};
use serde_json::Value;

use super::step::Outcome;
use crate::answer::Object;
use crate::failure::one_line;
use crate::rules::Rule;
use crate::rules::expr::{self, Expr, Use};
use crate::scope::Scope;

const MAX_VALUE_CHARS: usize = 200;
const MAX_LINE_CHARS: usize = 2000;

/// One thing that an action did, or would have done.
pub enum Note {
    Condition {
        span: Span,
        holds: bool,
        /// Each variable that the condition reads, as `name = value`.
        values: Vec<String>,
    },
    Calls {
        what: String,
        args: Object,
    },
    SetsState(Object),
}

pub fn condition(condition: &Expr, holds: bool, scope: &Scope) -> Note {
    let mut values = Vec::new();
    for used in &condition.uses {
        let Use::Path(root, keys) = used else {
            continue;
        };
        let keys = keys.iter().map_while(|key| Some(&*key.as_ref()?.text));
        let keys = Vec::from_iter(keys);
        let path = [&[&*root.text], &keys[..]].concat().join(".");
        let line = match scope.peek(&root.text, &keys) {
            Some(value) => format!("{path} = {}", one_line(&value.to_string(), MAX_VALUE_CHARS)),
            None => format!("{path} is missing"),
        };
        if root.text != expr::NULL && !values.contains(&line) {
            values.push(line);
        }
    }
    Note::Condition {
        span: condition.span,
        holds,
        values,
    }
}

/// The lines about one rule.
pub fn rule(rule: &Rule, outcome: Option<&Outcome>, event: &str, sources: &Sources) -> Vec<String> {
    let name = &rule.name;
    let Some(outcome) = outcome else {
        let line = format!("rule `{name}` does not fire: it has no action for {event}");
        return vec![one_line(&line, MAX_LINE_CHARS)];
    };
    let is_false = |note: &Note| matches!(note, Note::Condition { holds: false, .. });
    let mut lines = vec![match &outcome.failure {
        Some(failure) => format!("rule `{name}` fails: {}", failure.cause),
        None if outcome.notes.iter().any(is_false) => format!("rule `{name}` does not fire"),
        None => format!("rule `{name}` fires"),
    }];
    for note in &outcome.notes {
        match note {
            Note::Condition {
                span,
                holds,
                values,
            } => {
                let text = &sources.get(span.file).text[span.start as usize..span.end as usize];
                let line = sources.locate(*span).1;
                lines.push(format!("  the `if` in line {line} is {holds}: {text}"));
                lines.extend(values.iter().map(|value| format!("    {value}")));
            }
            Note::Calls { what, args } => {
                lines.push(format!("  it would call {what} with {}", json(args)));
                lines.push("  its answer and state, if any, depend on that call".to_owned());
            }
            Note::SetsState(changes) => lines.push(format!("  it would set {}", json(changes))),
        }
    }
    if let Some(answer) = &outcome.answer {
        lines.push(format!("  it answers {}", json(answer)));
    }
    let lines = lines.iter();
    lines.map(|line| one_line(line, MAX_LINE_CHARS)).collect()
}

fn json(object: &Object) -> Value {
    object.clone().into()
}
