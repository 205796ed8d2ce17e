//! Test cases, and the file that lists them.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::schema::model::Model;
use crate::text::diagnostic::{Diagnostic, Error, Result, suggest};
use crate::text::json::{self, Data, Json};
use crate::text::source::{self, Sources};

#[derive(Debug, Clone, Default)]
pub struct Case {
    pub name: String,
    pub params: Value,
    /// By hook: `{"return": output}`, `{"throw": message}` or `{}`.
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
    pub fn request(&self) -> Value {
        json!({"params": self.params, "handlers": self.handlers, "write": if self.write_fails { "fail" } else { "ok" }})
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
            self.object(value, &["return", "throw", "panic", "onError"]);
            self.require(
                value.get("return").is_none() || value.get("throw").is_none(),
                value,
                "either `return` or `throw`",
            );
            self.text(value.get("throw"));
            let set = value.members().iter().filter(|member| {
                member.key != "return" || !matches!(member.value.data, Data::Null)
            });
            all.insert(
                key.clone(),
                set.map(|member| (member.key.clone(), member.value.to_value()))
                    .collect(),
            );
        }
        all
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
