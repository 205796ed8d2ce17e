//! Adds to a draft what recorded requests show. It learns names and JSON types, and keeps no value.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::draft::{Body, Draft, Hook, Property, Ty};
use crate::commands::recordings;
use crate::reader::names::{has_word, key};
use crate::schema::model::{Envelope, JsonType};
use crate::text::diagnostic::Result;

/// Deeper values are taken as any JSON.
const MAX_DEPTH: usize = 16;
/// The years 2001 to 2128, as milliseconds since 1970.
const LIKELY_INSTANTS: std::ops::Range<f64> = 1e12..5e12;
const TIME_WORDS: &[&str] = &["timestamp", "time", "at", "date", "ts"];

pub fn add(draft: &mut Draft, path: &Path) -> Result<()> {
    let mut inputs: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    recordings::read(path, |record, _| {
        if inputs.is_empty() {
            draft.envelope = envelope_of(record, &draft.envelope)?;
        }
        let request = recordings::request(&draft.envelope, record)?;
        let (naming, input) = recordings::parts(&draft.envelope, request);
        let hook = request
            .get(naming)
            .and_then(Value::as_str)
            .filter(|it| !it.is_empty());
        let hook = hook.ok_or("this request does not name its hook as the first one does")?;
        match input.is_object() {
            true => inputs
                .entry(hook.to_owned())
                .or_default()
                .push(input.clone()),
            false => return Err("this request's `input` is no object"),
        }
        Ok(())
    })?;
    let known: HashMap<String, usize> = draft
        .hooks
        .iter()
        .map(|it| key(&it.wire))
        .zip(0..)
        .collect();
    let mut learner = Learner {
        declared: draft.defs.len(),
        draft,
        inferred: HashSet::default(),
    };
    for (wire, values) in &inputs {
        let draft = &mut *learner.draft;
        let input = match known.get(&key(wire)) {
            Some(at) => {
                draft.hooks[*at].wire.clone_from(wire);
                draft.hooks[*at].input
            }
            None => {
                let input = draft.define(&[&format!("{wire}_input")]);
                draft.hooks.push(Hook {
                    wire: wire.clone(),
                    doc: None,
                    input,
                    output: None,
                });
                draft.note(
                    wire,
                    "is only in the traffic, which does not show its output",
                );
                input
            }
        };
        learner.object(input, &Vec::from_iter(values), wire, 0);
    }
    Ok(())
}

fn envelope_of(record: &Value, assumed: &Envelope) -> Result<Envelope, &'static str> {
    let request = record.get("params").unwrap_or(record);
    let texts = request
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, it)| it.is_string());
    let naming = |wanted: &[&str]| texts.clone().find(|(name, _)| has_word(name, wanted));
    match assumed {
        _ if request.get("hookType").is_some() => Ok(Envelope::Rpc),
        Envelope::Command { .. } => Ok(assumed.clone()),
        Envelope::Rpc => (naming(&["hook"]).or_else(|| naming(&["event"])).or_else(|| naming(&["type"])))
            .map(|(name, _)| Envelope::Command { discriminator: name.clone() })
            .ok_or("cannot tell which property names the hook; expected `hookType`, or one such as `hook_event_name`"),
    }
}

struct Learner<'d> {
    draft: &'d mut Draft,
    /// How many of the definitions come from SDKs.
    declared: usize,
    /// The other definitions that have their properties already.
    inferred: HashSet<usize>,
}

impl Learner<'_> {
    /// Makes an object take all of `values`. `path` names it in notes.
    fn object(&mut self, def: usize, values: &[&Value], path: &str, depth: usize) {
        if !matches!(self.draft.defs[def].body, Body::Object { .. }) {
            return;
        }
        let is_new = def >= self.declared && self.inferred.insert(def);
        let mut seen: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
        for (name, value) in values.iter().filter_map(|it| it.as_object()).flatten() {
            seen.entry(name).or_default().push(value);
        }
        let mut properties = self.draft.properties(def).to_vec();
        for property in &mut properties {
            let (sent, path) = (
                seen.remove(property.wire.as_str()).unwrap_or_default(),
                format!("{path}.{}", property.wire),
            );
            if property.required && sent.len() < values.len() {
                property.required = false;
                self.draft.note(
                    &path,
                    "is optional, since the traffic has requests without it",
                );
            }
            property.ty = self.value(Some(property.ty.clone()), &sent, &path, depth + 1);
        }
        for (wire, sent) in seen {
            let path = format!("{path}.{wire}");
            if def < self.declared {
                self.draft.note(&path, "is in the traffic, and in no SDK");
            }
            let ty = self.value(None, &sent, &path, depth + 1);
            let required = is_new && sent.len() == values.len();
            properties.push(Property {
                wire: wire.to_owned(),
                name: None,
                ty,
                required,
                doc: None,
                base: None,
            });
        }
        self.draft.defs[def].body = Body::object(properties);
    }

    /// A type that takes all that `declared` takes, and all of `values`.
    fn value(&mut self, declared: Option<Ty>, values: &[&Value], path: &str, depth: usize) -> Ty {
        if depth > MAX_DEPTH || declared == Some(Ty::Any) || values.is_empty() {
            return declared.unwrap_or(Ty::Any);
        }
        let is_declared = declared.is_some();
        let mut all = declared.map_or_else(Vec::new, Ty::alternatives);
        let kinds = [
            JsonType::String,
            JsonType::Number,
            JsonType::Bool,
            JsonType::Array,
            JsonType::Object,
            JsonType::Null,
        ];
        for kind in kinds {
            let sent: Vec<&Value> = values
                .iter()
                .copied()
                .filter(|it| JsonType::of(it) == kind)
                .collect();
            match all.iter().position(|it| self.takes(it, kind)) {
                _ if sent.is_empty() => {}
                Some(at) => all[at] = self.widened(all[at].clone(), &sent, path, depth),
                None => {
                    if is_declared {
                        self.draft.note(
                            path,
                            format!(
                                "is also {} in the traffic, which no SDK declares",
                                kind.name()
                            ),
                        );
                    }
                    all.push(self.inferred(kind, &sent, path, depth));
                }
            }
        }
        match Ty::either(all) {
            Ty::Null => Ty::Any,
            ty => ty,
        }
    }

    fn takes(&self, ty: &Ty, kind: JsonType) -> bool {
        kind == match ty {
            Ty::Any => return true,
            Ty::AnyButNull => return kind != JsonType::Null,
            Ty::Null => JsonType::Null,
            Ty::Bool => JsonType::Bool,
            Ty::Integer | Ty::Number | Ty::UnixMillis => JsonType::Number,
            Ty::String | Ty::DateTime => JsonType::String,
            Ty::Constant(value) => JsonType::of(value),
            Ty::List(_) => JsonType::Array,
            Ty::Map(_) => JsonType::Object,
            Ty::Either(all) => return all.iter().any(|it| self.takes(it, kind)),
            Ty::Def(def) => match &self.draft.defs[*def].body {
                Body::Object { .. } => JsonType::Object,
                Body::Enum(_) => JsonType::String,
                Body::Union(all) => return all.iter().any(|it| self.takes(it, kind)),
            },
        }
    }

    /// `values` are all of the JSON type of `ty`.
    fn widened(&mut self, ty: Ty, values: &[&Value], path: &str, depth: usize) -> Ty {
        let is_listed = |value: &&Value| match &ty {
            Ty::Constant(only) => only == *value,
            Ty::Def(def) if let Body::Enum(known) = &self.draft.defs[*def].body => {
                known.iter().any(|(it, _)| **value == *it)
            }
            _ => true,
        };
        if !values.iter().all(is_listed) {
            self.draft.note(
                path,
                "is no enum, since the traffic has a value that no SDK lists",
            );
            return self.inferred(JsonType::of(values[0]), values, path, depth);
        }
        match ty {
            Ty::Integer if !values.iter().all(is_whole) => Ty::Number,
            Ty::Integer | Ty::Number if are_instants(values, path) => Ty::UnixMillis,
            Ty::List(item) => Ty::List(Box::new(self.value(
                Some(*item),
                &inner(values),
                path,
                depth + 1,
            ))),
            Ty::Map(item) => Ty::Map(Box::new(self.value(
                Some(*item),
                &inner(values),
                path,
                depth + 1,
            ))),
            Ty::Def(def) => {
                self.object(def, values, path, depth);
                ty
            }
            other => other,
        }
    }

    fn inferred(&mut self, kind: JsonType, values: &[&Value], path: &str, depth: usize) -> Ty {
        match kind {
            JsonType::Null => Ty::Null,
            JsonType::Bool => Ty::Bool,
            JsonType::String => Ty::String,
            JsonType::Number if are_instants(values, path) => Ty::UnixMillis,
            JsonType::Number if values.iter().all(is_whole) => Ty::Integer,
            JsonType::Number => Ty::Number,
            JsonType::Array => {
                Ty::List(Box::new(self.value(None, &inner(values), path, depth + 1)))
            }
            JsonType::Object if have_fixed_keys(values, path) => {
                let def = self.draft.define(&[path]);
                self.object(def, values, path, depth);
                Ty::Def(def)
            }
            JsonType::Object => Ty::Map(Box::new(Ty::Any)),
        }
    }
}

/// What lists or objects hold.
fn inner<'v>(values: &[&'v Value]) -> Vec<&'v Value> {
    let items = values.iter().filter_map(|it| it.as_array()).flatten();
    items
        .chain(
            values
                .iter()
                .filter_map(|it| it.as_object())
                .flat_map(|it| it.values()),
        )
        .collect()
}

fn is_whole(value: &&Value) -> bool {
    value.is_i64()
}

fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

fn are_instants(values: &[&Value], path: &str) -> bool {
    has_word(last_name(path), TIME_WORDS)
        && values
            .iter()
            .all(|it| it.as_f64().is_some_and(|it| LIKELY_INSTANTS.contains(&it)))
}

/// Whether the keys of objects are names of properties. Otherwise they may be data, such as paths,
/// ids or the names of environment variables, and stay out of the schema.
fn have_fixed_keys(values: &[&Value], path: &str) -> bool {
    const OPEN_WORDS: &[&str] = &[
        "args",
        "arguments",
        "input",
        "env",
        "environment",
        "headers",
        "meta",
        "metadata",
        "telemetry",
        "properties",
        "labels",
        "by",
        "map",
    ];
    let is_name = |key: &String| {
        key.starts_with(|it: char| it.is_ascii_lowercase() || it == '_')
            && key
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || it == '_')
            && key.matches(|it: char| it.is_ascii_digit()).count() <= 2
    };
    let objects = || values.iter().filter_map(|it| it.as_object());
    let mut first_keys = objects().take(1).flat_map(|it| it.keys());
    !has_word(last_name(path), OPEN_WORDS)
        && objects().flat_map(|it| it.keys()).all(is_name)
        && first_keys.any(|key| objects().all(|it| it.contains_key(key)))
}
