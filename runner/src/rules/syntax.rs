//! From the text of an expression to its syntax tree, within limits.

use std::ops::Range;

use hookgen::internal::text::diagnostic::Diagnostic;
use hookgen::internal::text::source::Span;
use minijinja::machinery::{Token, ast, parse_expr, tokenize};

const MAX_BYTES: usize = 4096;
const MAX_TOKENS: usize = 512;
pub const MAX_DEPTH: usize = 64;

/// JavaScript's operators, each before any that it starts with, and what to write instead.
const FOREIGN: [(&str, &str); 10] = [
    ("&&", "write `a and b`"),
    ("||", "write `a or b`"),
    ("===", "write `a == b`"),
    ("!==", "write `a != b`"),
    ("!", "write `not a`"),
    ("??", "write `a | default(b)`"),
    ("?.", "write `a.b`, which is missing if `a` is"),
    ("?", "write `a if test else b`"),
    ("...", "write `list + [item]` or `merge(a, b)`"),
    ("++", "write `a + 1`"),
];

/// Where a range of an expression's bytes stands in the file.
pub type Place<'a> = &'a dyn Fn(Range<usize>) -> Span;

/// Reads the tokens before minijinja's parser does. That parser can overflow a small stack, and
/// it takes a bad token after a string for the end, which cuts `a == 'x' && b` short in silence.
pub fn parse<'s>(text: &'s str, place: Place<'_>) -> Result<ast::Expr<'s>, Diagnostic> {
    let span = place(0..text.len());
    if text.len() > MAX_BYTES {
        return Err(too_long(span, MAX_BYTES, "bytes"));
    }
    let invalid = |error: minijinja::Error| {
        foreign_operator(text, place).unwrap_or_else(|| {
            let detail = error.detail().unwrap_or("syntax error");
            let help = "expressions use Jinja syntax: `and`, `or`, `not`, `==`, `a if test else b`";
            Diagnostic::new(span, format!("invalid expression: {detail}"), help)
        })
    };
    let mut depth: usize = 0;
    for (index, token) in tokenize(text, true, Default::default()).enumerate() {
        match token.map_err(invalid)?.0 {
            Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => depth += 1,
            Token::ParenClose | Token::BracketClose | Token::BraceClose => {
                depth = depth.saturating_sub(1);
            }
            // The parser refuses a `}}`, and the tokenizer cannot go on after it.
            Token::VariableEnd => break,
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(too_deep(span));
        }
        if index == MAX_TOKENS {
            return Err(too_long(span, MAX_TOKENS, "tokens"));
        }
    }
    parse_expr(text).map_err(invalid)
}

/// `${...}` looks like JavaScript, so its operators are the likeliest cause of a syntax error.
fn foreign_operator(text: &str, place: Place<'_>) -> Option<Diagnostic> {
    unquoted(text).find_map(|(at, _)| {
        let rest = text.get(at..)?;
        let (operator, help) = FOREIGN
            .iter()
            .find(|(operator, _)| rest.starts_with(operator))?;
        if *operator == "!" && rest.starts_with("!=") {
            return None;
        }
        let message = format!("expressions have no `{operator}`");
        Some(Diagnostic::new(
            place(at..at + operator.len()),
            message,
            *help,
        ))
    })
}

fn too_long(span: Span, limit: usize, unit: &str) -> Diagnostic {
    let message = format!("the expression is longer than the limit of {limit} {unit}");
    Diagnostic::new(span, message, "split it over several rules")
}

pub fn too_deep(span: Span) -> Diagnostic {
    let message = format!("the expression is nested deeper than the limit of {MAX_DEPTH}");
    Diagnostic::new(
        span,
        message,
        "simplify it; `x in [a, b]` replaces a chain of `or`",
    )
}

/// The bytes of an expression that are outside its string literals.
pub fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut quote, mut escaped) = (None, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        match (quote, byte) {
            _ if escaped => escaped = false,
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, _) => return true,
            (Some(_), b'\\') => escaped = true,
            (Some(open), _) if open == byte => quote = None,
            (Some(_), _) => {}
        }
        false
    })
}
