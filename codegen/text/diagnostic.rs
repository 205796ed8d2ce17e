//! Errors and warnings that show the file, the line, a snippet and a way out.

use std::fmt;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::text::source::{Sources, Span};

/// How many diagnostics one run prints in full.
pub const MAX_SHOWN: usize = 200;

/// A problem at a place in a user's file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
    /// The way out.
    pub help: String,
}

/// Bad input or usage, as text that is ready for stderr.
#[derive(Debug)]
pub struct Error(String);

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            help: help.into(),
        }
    }

    fn render(&self, level: Level<'_>, sources: &Sources) -> String {
        let source = sources.get(self.span.file);
        let start = self.span.start as usize;
        let (line, from) = source.line_at(start);
        let text = source.text[from..].lines().next().unwrap_or_default();
        let marked =
            (start - from).min(text.len())..(self.span.end as usize - from).min(text.len());
        let snippet = Snippet::source(text)
            .line_start(line)
            .path(source.path.to_string_lossy())
            .annotation(AnnotationKind::Primary.span(marked));
        let help = Level::HELP.message(&self.help);
        Renderer::plain().render(&[level
            .primary_title(&self.message)
            .element(snippet)
            .element(help)])
    }
}

fn render_all(mut all: Vec<Diagnostic>, level: &Level<'_>, sources: &Sources) -> Vec<String> {
    all.sort();
    all.dedup();
    // A snippet costs time in proportion to its line, and a minified file is one long line.
    let mut budget: usize = 1 << 22;
    let mut shown = Vec::new();
    for diagnostic in all.iter().take(MAX_SHOWN) {
        if budget == 0 {
            break;
        }
        let source = sources.get(diagnostic.span.file);
        let from = source.line_at(diagnostic.span.start as usize).1;
        budget = budget.saturating_sub(source.text[from..].lines().next().map_or(0, str::len));
        shown.push(diagnostic.render(level.clone(), sources));
    }
    if all.len() > shown.len() {
        shown.push(format!("... and {} more", all.len() - shown.len()));
    }
    shown
}

/// Each warning as text for stderr, in the order of the files.
pub fn render_warnings(warnings: Vec<Diagnostic>, sources: &Sources) -> Vec<String> {
    render_all(warnings, &Level::WARNING, sources)
}

impl Error {
    /// An error that has no position in a file.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(format!("error: {message}"))
    }

    /// A failure to `verb` a file or folder.
    pub fn io(verb: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// All of `errors`, in the order of the files.
    pub fn at(errors: Vec<Diagnostic>, sources: &Sources) -> Self {
        Self(render_all(errors, &Level::ERROR, sources).join("\n\n"))
    }

    /// Fails with all of `errors`, if there are any.
    pub fn unless_empty(errors: Vec<Diagnostic>, sources: &Sources) -> Result<()> {
        if errors.is_empty() {
            Ok(())
        } else {
            Err(Self::at(errors, sources))
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let length = name.chars().count();
    let limit = (length / 3).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= limit && length < 200)
        .map(|candidate| {
            (
                strsim::osa_distance(&name, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|(distance, _)| *distance <= limit)
        .min()
        .map(|(_, candidate)| candidate)
}

/// The way out for an unknown `name`: the closest of `known`, else a list of them.
pub fn suggest(name: &str, known: &[&str]) -> String {
    const MAX_LISTED: usize = 40;
    match closest(name, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "remove it".to_owned(),
        None if known.len() > MAX_LISTED => {
            format!("use one of: {}, ...", known[..MAX_LISTED].join(", "))
        }
        None => format!("use one of: {}", known.join(", ")),
    }
}
