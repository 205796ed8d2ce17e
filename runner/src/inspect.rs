//! `hookrun state` and `hookrun log`: what earlier events have left behind.

use hookgen::internal::text::diagnostic::Result;
use serde_json::Value;

use crate::failure::one_line;
use crate::log;
use crate::output::Output;
use crate::store::{Session, Store};

const MAX_LINE_CHARS: usize = 2000;

pub fn state(store: &Store, session: Option<&str>) -> Result<Output> {
    let mut output = Output::default();
    let (sessions, path) = (store.sessions()?, store.path()?.display());
    match session {
        Some(id) => {
            if !sessions.iter().any(|session| session.id == id) {
                let hint = "`hookrun state` lists the known ones";
                let note = format!("warning: unknown session `{id}` in {path}; {hint}");
                output.stderr.push(note);
            }
            let states = Value::Object(store.states(id)?);
            output.stdout.push(format!("{states:#}"));
        }
        None if sessions.is_empty() => output.stderr.push(format!("{path} has no sessions")),
        None => output.stdout.extend(sessions.iter().map(line)),
    }
    Ok(output)
}

fn line(session: &Session) -> String {
    let last_seen = log::time(session.last_seen);
    let line = format!("{}  {last_seen}  {}", session.id, session.rules);
    one_line(line.trim_end(), MAX_LINE_CHARS)
}

pub fn log(store: &Store, session: Option<&str>) -> Result<Output> {
    let mut entries = log::read(store.path()?)?;
    entries.retain(|entry| session.is_none_or(|session| entry.is_of(session)));
    let mut output = Output::default();
    output
        .stdout
        .extend(entries.iter().map(ToString::to_string));
    if entries.is_empty() {
        output.stderr.push(match session {
            Some(session) => format!("the log has no answer or failure of session `{session}`"),
            None => "the log has no answer or failure".to_owned(),
        });
    }
    Ok(output)
}
