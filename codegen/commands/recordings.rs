//! Reads a file of recorded requests, one JSON value after another.

use std::path::Path;

use serde_json::{Deserializer, Value};

use crate::schema::model::Envelope;
use crate::text::diagnostic::{Error, Result};
use crate::text::paths::Place;
use crate::text::{json, source};

/// Gives each record and its line to `take`, which may refuse it. Returns how many there are.
pub fn read(
    path: &Path,
    mut take: impl FnMut(&Value, usize) -> Result<(), &'static str>,
) -> Result<usize> {
    let text = source::read(path).map_err(|cause| Error::io("read", path, cause))?;
    let text = json::without_lone_surrogates(&text);
    let refuse = |line, why: &str| Error::new(format!("{}: {why}", Place::new(path, line)));
    let mut records = Deserializer::from_str(&text).into_iter::<Value>();
    let (mut count, mut line, mut counted_to) = (0, 1, 0);
    loop {
        let rest = &text[records.byte_offset()..];
        let start = text.len() - rest.trim_start().len();
        line += text[counted_to..start].matches('\n').count();
        counted_to = start;
        let Some(record) = records.next() else { break };
        let record =
            record.map_err(|cause| refuse(Some(line), &format!("invalid JSON: {cause}")))?;
        take(&record, line).map_err(|why| refuse(Some(line), why))?;
        count += 1;
    }
    match count {
        0 => Err(refuse(None, "the file holds no request")),
        _ => Ok(count),
    }
}

/// The params, or the event, that a record holds.
pub fn request<'a>(envelope: &Envelope, record: &'a Value) -> Result<&'a Value, &'static str> {
    let params = record.get("params");
    match envelope {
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

/// The property of a request that names its hook, and the hook's input.
pub fn parts<'e, 'a>(envelope: &'e Envelope, request: &'a Value) -> (&'e str, &'a Value) {
    match envelope {
        Envelope::Rpc => ("hookType", request.get("input").unwrap_or(&Value::Null)),
        Envelope::Command { discriminator } => (discriminator, request),
    }
}
