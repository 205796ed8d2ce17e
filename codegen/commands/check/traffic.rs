//! Holds the schema against recorded requests. Names may be printed; values never are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::Value;

use super::finding::{Finding, Place, Rule, counted, enumerate};
use crate::commands::recordings;
use crate::schema::decode::{self, Problem, Remark, Step};
use crate::schema::model::{Envelope, JsonType, Model, Origin, Ty};
use crate::text::diagnostic::Result;

/// The rule, the hook and the field that repeats are grouped by.
type Key = (Rule, Option<String>, Option<String>);

struct Seen {
    first_line: usize,
    requests: usize,
    problems: BTreeSet<String>,
}

/// The number of requests in the file, and what is wrong with them.
pub fn check(model: &Model, path: &Path) -> Result<(usize, Vec<Finding>)> {
    let mut seen: BTreeMap<Key, Seen> = BTreeMap::new();
    let requests = recordings::read(path, |record, line| {
        let request = recordings::request(&model.envelope, record)?;
        for (key, problems) in inspect(model, request) {
            let fresh = Seen {
                first_line: line,
                requests: 0,
                problems: BTreeSet::new(),
            };
            let seen = seen.entry(key).or_insert(fresh);
            seen.requests += 1;
            seen.problems.extend(problems);
        }
        Ok(())
    })?;
    let finding = |((rule, hook, field), seen): (Key, Seen)| {
        let subject = hook
            .as_ref()
            .map_or_else(String::new, |hook| format!("`{hook}`: "));
        let (problems, count) = (enumerate(seen.problems), counted(seen.requests, "request"));
        let place = Place::new(path, Some(seen.first_line));
        let message = format!("{subject}{problems} ({count})");
        Finding {
            field,
            ..Finding::new(rule, hook.as_deref(), place, message)
        }
    };
    Ok((requests, seen.into_iter().map(finding).collect()))
}

fn inspect(model: &Model, request: &Value) -> BTreeMap<Key, Vec<String>> {
    let (naming, input) = recordings::parts(&model.envelope, request);
    let mut found: BTreeMap<Key, Vec<String>> = BTreeMap::new();
    let mut note = |rule, hook: Option<&str>, field: Option<&str>, problem: String| {
        let key = (rule, hook.map(str::to_owned), field.map(str::to_owned));
        found.entry(key).or_default().push(problem);
    };
    let unusable = |key: &str| match request.get(key) {
        Some(Value::String(_)) => None,
        Some(other) => Some(format!(
            "`{key}`: expected string, got {}",
            JsonType::of(other).name()
        )),
        None => Some(format!("`{key}`: {}", Problem::Missing)),
    };
    let wire = request.get(naming).and_then(Value::as_str);
    let session = (model.envelope == Envelope::Rpc).then_some("sessionId");
    for key in session.into_iter().chain([naming]) {
        if let Some(problem) = unusable(key) {
            note(
                Rule::TrafficMismatch,
                wire,
                Some(key),
                format!("the request's {problem}"),
            );
        }
    }
    match wire.map(|wire| {
        model
            .hook(wire)
            .filter(|hook| hook.origin == Origin::Runtime)
    }) {
        None => {}
        Some(None) => note(
            Rule::UndeclaredTraffic,
            wire,
            None,
            "the schema has no such hook for the runtime to send".to_owned(),
        ),
        Some(Some(hook)) => {
            for remark in decode::inspect(model, &Ty::Named(hook.input), input) {
                let (path, field) = locate(&remark);
                let is_naming = model.envelope != Envelope::Rpc
                    && remark.path == [Step::Property(naming.to_owned())];
                let rule = if remark.is_error() {
                    Rule::TrafficMismatch
                } else {
                    Rule::UndeclaredTraffic
                };
                if remark.is_error() || !is_naming {
                    note(rule, wire, field, format!("`{path}`: {}", remark.problem));
                }
            }
        }
    }
    found
}

/// The path without a map's keys and a list's indexes, which are data, and its last property.
fn locate(remark: &Remark) -> (String, Option<&str>) {
    let mut path = "input".to_owned();
    let mut field = None;
    for step in &remark.path {
        match step {
            Step::Property(name) => {
                path.extend([".", name]);
                field = Some(name.as_str());
            }
            Step::Key(_) => path.push_str(".*"),
            Step::Index(_) => path.push_str("[]"),
        }
    }
    (path, field)
}
