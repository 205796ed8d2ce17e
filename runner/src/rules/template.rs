//! JSON with `${...}` in its strings. Only the rules file is ever searched for them.

use std::ops::Range;

use hookgen::internal::text::diagnostic::Diagnostic;
use hookgen::internal::text::json::{Data, Json, Member};
use hookgen::internal::text::source::Span;
use serde_json::Value;

use super::Name;
use super::expr::Expr;
use super::syntax::unquoted;

pub struct Template {
    pub shape: Shape,
    pub span: Span,
}

pub enum Shape {
    /// A scalar with no expression in it.
    Literal(Value),
    /// A string that is exactly one expression, and so has its JSON type.
    Expr(Expr),
    /// Expressions, each after the text before it, and then the text after the last.
    Text(Vec<(String, Expr)>, String),
    List(Vec<Template>),
    Object(Vec<(Name, Template)>),
}

impl Template {
    pub fn parse(json: &Json, errors: &mut Vec<Diagnostic>) -> Self {
        let span = json.span;
        let shape = match &json.data {
            Data::Object(all) => Shape::Object(members(all, errors)),
            Data::Array(all) => {
                Shape::List(all.iter().map(|item| Self::parse(item, errors)).collect())
            }
            Data::String(text) => string(&Name::new(text, span)).unwrap_or_else(|error| {
                errors.push(error);
                Shape::Text(Vec::new(), String::new())
            }),
            _ => Shape::Literal(json.to_value()),
        };
        Self { shape, span }
    }

    /// The members of an object; none for any other shape.
    pub fn members(&self) -> &[(Name, Template)] {
        match &self.shape {
            Shape::Object(members) => members,
            _ => &[],
        }
    }

    pub fn member(&self, key: &str) -> Option<&Self> {
        let found = self.members().iter().find(|(name, _)| name.text == key);
        found.map(|(_, value)| value)
    }

    /// Every expression in the template.
    pub fn exprs(&self) -> Vec<&Expr> {
        match &self.shape {
            Shape::Literal(_) => Vec::new(),
            Shape::Expr(expr) => vec![expr],
            Shape::Text(parts, _) => parts.iter().map(|(_, expr)| expr).collect(),
            Shape::List(items) => items.iter().flat_map(Self::exprs).collect(),
            Shape::Object(members) => members
                .iter()
                .flat_map(|(_, value)| value.exprs())
                .collect(),
        }
    }
}

pub fn members(members: &[Member], errors: &mut Vec<Diagnostic>) -> Vec<(Name, Template)> {
    let parse = |member: &Member| {
        let key = Name::new(&member.key, member.key_span);
        if key.text.contains("${") {
            let help = "build the object in one, as in `${merge(state.counts, {toolName: 1})}`";
            errors.push(Diagnostic::new(
                key.span,
                "a key cannot hold an expression",
                help,
            ));
        }
        (key, Template::parse(&member.value, errors))
    };
    members.iter().map(parse).collect()
}

fn string(whole: &Name) -> Result<Shape, Diagnostic> {
    let text = whole.text.as_str();
    let mut parts = Vec::new();
    let mut done = 0;
    while let Some(found) = text[done..].find("${") {
        let inside = done + found + 2..closing_brace(whole, done + found)?;
        let place = |range: Range<usize>| {
            span_of(whole, inside.start + range.start..inside.start + range.end)
        };
        let expr = Expr::parse(&text[inside.clone()], &place)?;
        parts.push((text[done..done + found].to_owned(), expr));
        done = inside.end + 1;
    }
    Ok(match parts.as_slice() {
        [] => Shape::Literal(text.into()),
        [(before, _)] if before.is_empty() && done == text.len() => Shape::Expr(parts.remove(0).1),
        _ => Shape::Text(parts, text[done..].to_owned()),
    })
}

/// An `if` is one expression, in which `${x}` stands for `(x)`.
pub fn condition(whole: &Name) -> Result<Expr, Diagnostic> {
    let text = whole.text.as_str();
    let mut source = String::with_capacity(text.len());
    while let Some(found) = text[source.len()..].find("${") {
        let done = source.len();
        let start = done + found;
        let end = closing_brace(whole, start)?;
        if !unquoted(&text[done..=start]).any(|(at, _)| at == found) {
            return Err(Diagnostic::new(
                span_of(whole, start..end + 1),
                "in an `if`, `${...}` cannot stand inside quotes",
                "leave the quotes out, as in `${toolName} == 'Bash'`, and join text with `~`",
            ));
        }
        // The text keeps its length, so that positions hold.
        source.extend([&text[done..start], " (", &text[start + 2..end], ")"]);
    }
    source += &text[source.len()..];
    Expr::parse(&source, &|range| span_of(whole, range))
}

/// Where the `${` at `start` ends.
fn closing_brace(whole: &Name, start: usize) -> Result<usize, Diagnostic> {
    let mut depth = 0;
    for (at, byte) in unquoted(&whole.text[start..]) {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 1 => return Ok(start + at),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    Err(Diagnostic::new(
        span_of(whole, start..whole.text.len()),
        "`${` is never closed",
        "close its quotes and add `}`; for the two characters themselves, write `${'${'}`",
    ))
}

/// Where a part of a JSON string stands. Escapes shift it, so with any it is the whole string.
fn span_of(whole: &Name, part: Range<usize>) -> Span {
    let Name { text, span } = whole;
    let first = span.start as usize + 1;
    if first + text.len() + 1 != span.end as usize {
        return *span;
    }
    let start = text.floor_char_boundary(part.start);
    let end = text.ceil_char_boundary(part.end.max(start));
    Span::new(span.file, first + start..first + end)
}
