//! Holds the schema against recorded requests. Names may be printed; values never are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Deserializer, Value};

use super::finding::{Finding, Place, Rule, counted, enumerate};
use crate::schema::decode::{self, Problem, Remark, Step};
use crate::schema::model::{Envelope, JsonType, Model, Origin, Ty};
use crate::text::diagnostic::{Error, Result};
use crate::text::{json, source};

/// The rule, the hook and the field that repeats are grouped by.
type Key = (Rule, Option<String>, Option<String>);

struct Seen {
    first_line: usize,
    requests: usize,
    problems: BTreeSet<String>,
}

/// The number of requests in the file, and what is wrong with them.
pub fn check(model: &Model, path: &Path) -> Result<(usize, Vec<Finding>)> {
    let text = source::read(path).map_err(|cause| Error::io("read", path, cause))?;
    let text = json::without_lone_surrogates(&text);
    let refuse = |line, why: &str| Error::new(format!("{}: {why}", Place::new(path, line)));
    let mut seen: BTreeMap<Key, Seen> = BTreeMap::new();
    let mut records = Deserializer::from_str(&text).into_iter::<Value>();
    let (mut requests, mut line, mut counted_to) = (0, 1, 0);
    loop {
        let rest = &text[records.byte_offset()..];
        let start = text.len() - rest.trim_start().len();
        line += text[counted_to..start].matches('\n').count();
        counted_to = start;
        let Some(record) = records.next() else { break };
        let record =
            record.map_err(|cause| refuse(Some(line), &format!("invalid JSON: {cause}")))?;
        let request = request(model, &record).map_err(|why| refuse(Some(line), why))?;
        requests += 1;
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
    }
    if requests == 0 {
        return Err(refuse(None, "the file holds no request"));
    }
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

/// The params, or the event, that a line of the file holds.
fn request<'a>(model: &Model, record: &'a Value) -> Result<&'a Value, &'static str> {
    let params = record.get("params");
    match &model.envelope {
        Envelope::Rpc if record.get("hookType").is_some() => Ok(record),
        Envelope::Rpc => params.ok_or(r#"expected one request to a line, as {"params": {...}}"#),
        Envelope::Command { .. } if !record.is_object() => {
            Err("expected one event to a line, as an object")
        }
        Envelope::Command { discriminator } => Ok(params
            .filter(|_| record.get(discriminator).is_none())
            .unwrap_or(record)),
    }
}

fn inspect(model: &Model, request: &Value) -> BTreeMap<Key, Vec<String>> {
    let (naming, input) = match &model.envelope {
        Envelope::Rpc => ("hookType", request.get("input").unwrap_or(&Value::Null)),
        Envelope::Command { discriminator } => (discriminator.as_str(), request),
    };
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
