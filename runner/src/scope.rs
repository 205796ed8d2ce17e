//! What expressions see, and their evaluation.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use minijinja::value::{Enumerator, Object, Rest, Serde, Value as Jinja, ValueKind, merge_maps};
use minijinja::{Environment, ErrorKind, State, UndefinedBehavior, filters};
use serde_json::{Map, Value};

use crate::event::{Event, wire_name};
use crate::failure::{Cause, Failure};
use crate::rules::expr::{self, Expr};
use crate::rules::template::{Shape, Template};
use crate::tool_result;

/// The work that one expression may do. A unit pays for one step, or 64 bytes of data.
const FUEL: u64 = 5_000_000;
const MAX_VALUE_BYTES: usize = 16 << 20;

pub struct Scope {
    env: Environment<'static>,
    /// The event's fields.
    fields: BTreeMap<String, Jinja>,
}

/// The expression language. It has no way to reach files, processes or the environment.
pub fn environment() -> Environment<'static> {
    let mut env = Environment::new();
    env.set_undefined_behavior(UndefinedBehavior::Chainable);
    env.set_fuel(Some(FUEL));
    for name in ["debug", "dict", "namespace", "range"] {
        env.remove_global(name);
    }
    env.add_global(expr::NULL, ());
    env.add_function(expr::MERGE, merge);
    env.add_filter("tally", tally);
    // The built-in one escapes for HTML, and indents without end if asked to.
    env.add_filter("tojson", |value: &Jinja| {
        let json = to_json(value)
            .map_err(|error| minijinja::Error::new(ErrorKind::BadSerialization, error.to_string()));
        json.map(|json| String::from_utf8_lossy(&json).into_owned())
    });
    for name in ["none", expr::NULL] {
        env.add_test(name, is_null);
    }
    // The built-in one keeps `null`, which is what unset state and an extract with no match are.
    for name in ["default", "d"] {
        env.add_filter(
            name,
            |state: &State<'_, '_>, value: &Jinja, args: Rest<Jinja>| {
                let value = if is_null(value) {
                    &Jinja::UNDEFINED
                } else {
                    value
                };
                filters::default(state, value, args)
            },
        );
    }
    env
}

fn is_null(value: &Jinja) -> bool {
    value.is_none() || value.is_undefined()
}

fn merge(Rest(mut objects): Rest<Jinja>) -> Result<Jinja, minijinja::Error> {
    objects.retain(|value| !is_null(value));
    if objects.iter().any(|value| value.kind() != ValueKind::Map) {
        return Err(minijinja::Error::new(
            ErrorKind::InvalidOperation,
            "`merge` takes objects",
        ));
    }
    Ok(merge_maps(objects))
}

/// How often each text is in a list, added to the `counts` so far.
fn tally(texts: Vec<String>, counts: Option<Jinja>) -> Result<Jinja, minijinja::Error> {
    let counts = counts.unwrap_or_default();
    let mut raised = BTreeMap::new();
    for text in texts {
        let before = counts.get_attr(&text).ok().filter(|count| !is_null(count));
        let before = before.map_or(Ok(0), i64::try_from)?;
        let count = raised.entry(text).or_insert(before);
        *count = count.saturating_add(1);
    }
    merge(Rest(vec![counts, Jinja::from_pairs(raised)]))
}

impl Scope {
    pub fn new(event: &Event) -> Self {
        Self {
            env: environment(),
            fields: Fields::new(&event.fields).0,
        }
    }

    /// Gives `name` a value, which hides an event's field of that name.
    pub fn set(&mut self, name: &str, value: &Value) {
        self.fields.insert(name.to_owned(), Serde(value).into());
    }

    /// Gives `lastResultOf` the result of each tool, newest first, as JSON text.
    pub fn set_results(&mut self, results: Vec<(String, String)>) {
        self.env
            .add_function(expr::LAST_RESULT_OF, move |tool: &str| {
                let found = results
                    .iter()
                    .find(|(name, _)| tool_result::is_named(name, tool));
                let result = found.and_then(|(_, text)| serde_json::from_str::<Value>(text).ok());
                Jinja::from(Serde(result))
            });
    }

    pub fn holds(&self, condition: &Expr) -> Result<bool, Failure> {
        Ok(self.eval(condition)?.is_true())
    }

    /// Fills in a template. What is missing is left out of an object, and `null` elsewhere.
    pub fn render(&self, template: &Template) -> Result<Option<Value>, Failure> {
        Ok(Some(match &template.shape {
            Shape::Literal(value) => value.clone(),
            Shape::Expr(expr) => return self.value(expr),
            Shape::Text(parts, end) => {
                let mut text = String::new();
                for (before, expr) in parts {
                    text += before;
                    match self.value(expr)? {
                        Some(Value::String(string)) => text += &string,
                        Some(other) => text += &other.to_string(),
                        None => {}
                    }
                }
                Value::String(text + end)
            }
            Shape::List(items) => {
                let items = items
                    .iter()
                    .map(|item| self.render(item).map(Option::unwrap_or_default));
                items.collect::<Result<_, _>>()?
            }
            Shape::Object(members) => {
                let mut object = Map::new();
                for (key, value) in members {
                    object.extend(self.render(value)?.map(|value| (key.text.clone(), value)));
                }
                Value::Object(object)
            }
        }))
    }

    /// The value of a variable, or of the `keys` inside it, for a person to read.
    pub fn peek(&self, variable: &str, keys: &[&str]) -> Option<Value> {
        let mut value = lookup(&self.fields, variable)?;
        for key in keys {
            value = value.get_attr(key).ok()?;
        }
        let json = to_json(&value).ok().filter(|_| !value.is_undefined())?;
        serde_json::from_slice(&json).ok()
    }

    fn value(&self, expr: &Expr) -> Result<Option<Value>, Failure> {
        let value = self.eval(expr)?;
        if value.is_undefined() {
            return Ok(None);
        }
        to_json(&value)
            .and_then(|json| serde_json::from_slice(&json).map(Some))
            .map_err(|error| {
                Failure::new(
                    expr.span,
                    Cause::with_details("cannot use the value", error),
                )
            })
    }

    fn eval(&self, expr: &Expr) -> Result<Jinja, Failure> {
        let named = expr
            .names()
            .filter_map(|name| Some((name, lookup(&self.fields, name)?)));
        self.env
            .compile_expression(&expr.source)
            .and_then(|compiled| compiled.eval(Jinja::from_pairs(named)))
            .map_err(|error| {
                let detail = error.detail().map(|text| format!(": {text}"));
                let cause = Cause {
                    summary: error.kind().to_string(),
                    details: detail.unwrap_or_default(),
                };
                Failure::new(expr.span, cause)
            })
    }
}

/// An object of the event. Its keys also answer in camelCase, but are listed only as sent.
#[derive(Debug)]
struct Fields(BTreeMap<String, Jinja>);

impl Fields {
    fn new(object: &Map<String, Value>) -> Self {
        Self(
            object
                .iter()
                .map(|(key, value)| (key.clone(), Self::convert(value)))
                .collect(),
        )
    }

    fn convert(value: &Value) -> Jinja {
        match value {
            Value::Object(object) => Jinja::from_object(Self::new(object)),
            Value::Array(items) => items.iter().map(Self::convert).collect(),
            scalar => Serde(scalar).into(),
        }
    }
}

impl Object for Fields {
    fn get_value(self: &Arc<Self>, key: &Jinja) -> Option<Jinja> {
        lookup(&self.0, key.as_str()?)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.keys().map(Jinja::from).collect())
    }
}

fn lookup(fields: &BTreeMap<String, Jinja>, name: &str) -> Option<Jinja> {
    fields
        .get(name)
        .or_else(|| fields.get(&wire_name(name)))
        .cloned()
}

/// A list can be lazy and of any length, so it is written to a buffer that has an end.
fn to_json(value: &Jinja) -> serde_json::Result<Vec<u8>> {
    let mut buffer = Capped(Vec::new());
    serde_json::to_writer(&mut buffer, value).map(|()| buffer.0)
}

struct Capped(Vec<u8>);

impl io::Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_VALUE_BYTES {
            let limit = MAX_VALUE_BYTES >> 20;
            return Err(io::Error::other(format!(
                "it is larger than the limit of {limit} MiB"
            )));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
