//! Test cases, and the file that lists them.

use std::path::Path;
use std::time::Duration;

use serde_json::{Map, Value, json};

use crate::schema::model::{MAX_TIMEOUT, Model};
use crate::text::diagnostic::{Diagnostic, Error, Result, suggest};
use crate::text::json::{self, Data, Json};
use crate::text::source::{self, Sources};

#[derive(Debug, Clone, Default)]
pub struct Case {
    pub name: String,
    pub params: Value,
    /// By hook: `{"return": output}`, `{"throw": message}`, `{"hang": true}` or `{}`, or a list
    /// of those.
    pub handlers: Map<String, Value>,
    pub write_fails: bool,
    pub expect: Expect,
}

/// What is not set is not checked.
#[derive(Debug, Clone, Default)]
pub struct Expect {
    pub input: Option<Value>,
    pub result: Option<Value>,
    pub error: Option<i64>,
    pub events: Option<Vec<String>>,
    /// Text that the failure given to the error callback holds.
    pub message: Option<String>,
}

impl Case {
    /// The line that a test program reads.
    pub fn request(&self, model: &Model) -> Value {
        let mut handlers = self.handlers.clone();
        for (wire, entry) in &mut handlers {
            for handler in listed_mut(entry) {
                // On a busy machine, a handler that answers at once could miss a short limit.
                if !hangs(handler) && timeout(model, wire, handler).is_some() {
                    handler["timeout"] = MAX_TIMEOUT.into();
                }
            }
        }
        json!({"params": self.params, "handlers": handlers, "write": if self.write_fails { "fail" } else { "ok" }})
    }

    /// Each handler, with the wire name of its hook.
    pub fn each_handler(&self) -> impl Iterator<Item = (&String, &Value)> {
        let entries = self.handlers.iter();
        entries.flat_map(|(wire, entry)| listed(entry).iter().map(move |handler| (wire, handler)))
    }

    /// How long its handlers may hang, all told.
    pub fn hang_time(&self, model: &Model) -> Duration {
        let hanging = self.each_handler().filter(|(_, handler)| hangs(handler));
        let limits = hanging.filter_map(|(wire, handler)| timeout(model, wire, handler));
        Duration::from_millis(limits.sum())
    }
}

/// The handlers in a hook's entry, which is one handler or a list of them.
fn listed(entry: &Value) -> &[Value] {
    entry
        .as_array()
        .map_or(std::slice::from_ref(entry), Vec::as_slice)
}

fn listed_mut(entry: &mut Value) -> &mut [Value] {
    match entry {
        Value::Array(handlers) => handlers,
        handler => std::slice::from_mut(handler),
    }
}

pub fn hangs(handler: &Value) -> bool {
    handler["hang"] == true
}

/// The milliseconds that a handler of the hook `wire` may take.
fn timeout(model: &Model, wire: &str, handler: &Value) -> Option<u64> {
    match handler.get("timeout") {
        Some(own) => own.as_u64(),
        None => model.hook(wire)?.timeout.map(u64::from),
    }
}

/// Reads a cases file.
pub fn read(path: &Path, model: &Model) -> Result<Vec<Case>> {
    let mut sources = Sources::default();
    let file = sources.add(
        path,
        source::read(path).map_err(|cause| Error::io("read", path, cause))?,
    );
    let mut reader = Reader {
        model,
        errors: Vec::new(),
    };
    let mut cases = Vec::new();
    if let Some(root) = json::parse(&sources, file, &mut reader.errors) {
        reader.require(
            !root.items().is_empty(),
            &root,
            "an array of one or more cases",
        );
        cases.extend(
            root.items()
                .iter()
                .enumerate()
                .map(|(index, case)| reader.case(index, case)),
        );
    }
    Error::unless_empty(reader.errors, &sources)?;
    Ok(cases)
}

struct Reader<'m> {
    model: &'m Model,
    errors: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn case(&mut self, index: usize, case: &Json) -> Case {
        self.object(
            case,
            &["name", "params", "handlers", "write", "expect", "$comment"],
        );
        self.require(
            !case.is_object() || case.get("params").is_some(),
            case,
            "a case with `params`",
        );
        let write = case.get("write");
        write.iter().for_each(|write| {
            self.require(
                matches!(write.as_str(), Some("ok" | "fail")),
                write,
                r#""ok" or "fail""#,
            )
        });
        Case {
            name: self
                .text(case.get("name"))
                .unwrap_or_else(|| format!("case {}", index + 1)),
            params: case.get("params").map(Json::to_value).unwrap_or_default(),
            handlers: case
                .get("handlers")
                .map(|handlers| self.handlers(handlers))
                .unwrap_or_default(),
            write_fails: write.and_then(Json::as_str) == Some("fail"),
            expect: case
                .get("expect")
                .map(|expect| self.expect(expect))
                .unwrap_or_default(),
        }
    }

    fn handlers(&mut self, handlers: &Json) -> Map<String, Value> {
        self.require(handlers.is_object(), handlers, "an object");
        let mut all = Map::new();
        for json::Member {
            key,
            key_span,
            value,
        } in handlers.members()
        {
            if self.model.hook(key).is_none() {
                let known: Vec<&str> = self
                    .model
                    .hooks
                    .iter()
                    .map(|hook| hook.wire.as_str())
                    .collect();
                self.errors.push(Diagnostic::new(
                    *key_span,
                    format!("the schema has no hook `{key}`"),
                    suggest(key, &known),
                ));
            }
            let entry = if value.is_array() {
                self.require(!value.items().is_empty(), value, "one or more handlers");
                value
                    .items()
                    .iter()
                    .map(|it| self.handler(key, it))
                    .collect()
            } else {
                self.handler(key, value)
            };
            all.insert(key.clone(), entry);
        }
        all
    }

    fn handler(&mut self, wire: &str, json: &Json) -> Value {
        self.object(
            json,
            &["return", "throw", "panic", "hang", "onError", "timeout"],
        );
        self.text(json.get("throw"));
        let set = json.members().iter();
        let set = set.filter(|it| it.key != "return" || !matches!(it.value.data, Data::Null));
        let mut handler: Value = set
            .map(|it| (it.key.clone(), it.value.to_value()))
            .collect();
        let deeds = [
            json.get("return").is_some(),
            json.get("throw").is_some(),
            hangs(&handler),
        ];
        self.require(
            deeds.iter().filter(|deed| **deed).count() <= 1,
            json,
            "only one of `return`, `throw` and `hang`",
        );
        if let Some(hang) = json.get("hang") {
            self.require(hang.as_bool().is_some(), hang, "true or false");
        }
        if let Some(limit) = json
            .get("timeout")
            .filter(|it| !matches!(it.data, Data::Null))
        {
            let millis = handler["timeout"]
                .as_number()
                .and_then(crate::schema::decode::integer);
            let expected =
                format!("a whole number of milliseconds from 1 to {MAX_TIMEOUT}, or null");
            let range = 1..=i64::from(MAX_TIMEOUT);
            self.require(
                millis.is_some_and(|it| range.contains(&it)),
                limit,
                &expected,
            );
            handler["timeout"] = millis.into();
        } else if hangs(&handler) && timeout(self.model, wire, &handler).is_none() {
            self.errors.push(Diagnostic::new(
                json.span,
                "this handler hangs and has no time limit, so the case would never end",
                r#"add "timeout": 50"#,
            ));
        }
        handler
    }

    fn expect(&mut self, expect: &Json) -> Expect {
        self.object(expect, &["input", "result", "error", "events", "message"]);
        let error = expect.get("error").and_then(|error| {
            let code = error
                .to_value()
                .as_number()
                .and_then(crate::schema::decode::integer);
            self.require(code.is_some(), error, "an error code or an exit status");
            code
        });
        let events = expect.get("events").map(|events| {
            self.require(events.is_array(), events, "an array");
            events
                .items()
                .iter()
                .filter_map(|event| self.text(Some(event)))
                .collect()
        });
        let value = |key| expect.get(key).map(Json::to_value);
        Expect {
            input: value("input"),
            result: value("result"),
            error,
            events,
            message: self.text(expect.get("message")),
        }
    }

    fn object(&mut self, value: &Json, keys: &[&str]) {
        self.require(value.is_object(), value, "an object");
        for member in value
            .members()
            .iter()
            .filter(|member| !keys.contains(&member.key.as_str()))
        {
            self.errors.push(Diagnostic::new(
                member.key_span,
                format!("unknown key `{}`", member.key),
                suggest(&member.key, keys),
            ));
        }
    }

    fn text(&mut self, value: Option<&Json>) -> Option<String> {
        let value = value?;
        self.require(value.as_str().is_some(), value, "a string");
        value.as_str().map(str::to_owned)
    }

    fn require(&mut self, holds: bool, value: &Json, expected: &str) {
        if !holds {
            self.errors.push(Diagnostic::new(
                value.span,
                "this does not fit the format of cases",
                format!("write {expected}"),
            ));
        }
    }
}
