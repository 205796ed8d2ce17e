//! What went wrong, in two parts: one that the log may keep, and one that it may not.

use std::fmt;

use hookgen::internal::text::diagnostic::Error;
use hookgen::internal::text::source::Span;
use serde::{Deserialize, Serialize};

const MAX_LINE_CHARS: usize = 2000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Cause {
    /// Made only of hookrun's own words, the operating system's, and names from the rules file.
    pub summary: String,
    /// The rest of the sentence. It may quote a prompt, a tool or a server, so it is never logged.
    pub details: String,
}

/// Why an action failed, and where in the rules file.
pub struct Failure {
    pub span: Span,
    pub cause: Cause,
}

impl Cause {
    /// A cause that reads `summary: details`.
    pub fn with_details(summary: impl fmt::Display, details: impl fmt::Display) -> Self {
        Self {
            summary: summary.to_string(),
            details: format!(": {details}"),
        }
    }

    /// The same cause after `context: `.
    pub fn within(mut self, context: impl fmt::Display) -> Self {
        self.summary = format!("{context}: {}", self.summary);
        self
    }
}

impl From<String> for Cause {
    fn from(summary: String) -> Self {
        let details = String::new();
        Self { summary, details }
    }
}

impl From<&str> for Cause {
    fn from(summary: &str) -> Self {
        summary.to_owned().into()
    }
}

impl From<Error> for Cause {
    fn from(error: Error) -> Self {
        Self::from(&error)
    }
}

impl From<&Error> for Cause {
    /// An error with a position goes on to quote its file, where a line may hold a secret. Only
    /// the message and the position count as the summary.
    fn from(error: &Error) -> Self {
        let text = error.to_string();
        let mut lines = text.trim_start_matches("error: ").lines();
        let message = lines.next().unwrap_or_default();
        let position = lines.next().and_then(|line| line.split_once("--> "));
        match position {
            Some((_, position)) => format!("{position}: {message}").into(),
            None => message.into(),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = format!("{}{}", self.summary, self.details);
        f.write_str(&one_line(&whole, MAX_LINE_CHARS))
    }
}

impl Failure {
    pub fn new(span: Span, cause: impl Into<Cause>) -> Self {
        let cause = cause.into();
        Self { span, cause }
    }
}

/// Text from outside, made fit for a terminal: no control characters, and a bounded length.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let mut letters = text.chars();
    let shown = letters.by_ref().take(max_chars);
    let mut line: String = shown
        .map(|letter| if letter.is_control() { ' ' } else { letter })
        .collect();
    if letters.next().is_some() {
        line += "...";
    }
    line
}
