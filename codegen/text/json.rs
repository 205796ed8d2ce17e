//! JSON that remembers where each value and key stands in its file.

use std::borrow::Cow;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde_json::{Number, Value};

use crate::text::diagnostic::Diagnostic;
use crate::text::source::{Sources, Span};

/// How deep arrays and objects may nest.
pub const MAX_DEPTH: usize = 512;

const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Debug, Clone)]
pub struct Json {
    pub data: Data,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum Data {
    Null,
    Bool(bool),
    Number(Number),
    String(String),
    Array(Vec<Json>),
    /// Sorted by key, so that the order in the file cannot matter.
    Object(Vec<Member>),
}

#[derive(Debug, Clone)]
pub struct Member {
    pub key: String,
    pub key_span: Span,
    pub value: Json,
}

/// Parses one of `sources`. A duplicate key is added to `errors` and parsing goes on; after a
/// syntax error there is no value.
pub fn parse(sources: &Sources, file: u32, errors: &mut Vec<Diagnostic>) -> Option<Json> {
    let text = &sources.get(file).text;
    if text.trim().is_empty() {
        let start = Span::new(file, 0..0);
        errors.push(Diagnostic::new(
            start,
            "the file is empty",
            "it must hold JSON",
        ));
        return None;
    }
    let mut parser = Parser {
        scanner: Scanner::new(text, &STRICT),
        file,
        errors: Vec::new(),
    };
    match parser.document() {
        Ok(root) => {
            errors.append(&mut parser.errors);
            Some(root)
        }
        Err(error) => {
            errors.push(conflict(sources, file).unwrap_or(error));
            None
        }
    }
}

/// The error for a merge conflict, which is the cause of any error in a file's syntax.
pub fn conflict(sources: &Sources, file: u32) -> Option<Diagnostic> {
    let span = Span::new(file, sources.get(file).conflict_mark()?);
    let help = "keep one side or both, and delete git's marks";
    Some(Diagnostic::new(
        span,
        "a merge conflict is not resolved",
        help,
    ))
}

/// The error for a value that lies deeper than [`MAX_DEPTH`].
pub fn too_deep(span: Span) -> Diagnostic {
    let message = format!("the nesting depth is past the limit of {MAX_DEPTH}");
    Diagnostic::new(span, message, "move an inner value further out")
}

/// Builds values from tokens. The scanner's own parser counts an object as two levels.
struct Parser<'t> {
    scanner: Scanner<'t>,
    file: u32,
    errors: Vec<Diagnostic>,
}

impl<'t> Parser<'t> {
    fn document(&mut self) -> Result<Json, Diagnostic> {
        let first = self.next()?;
        let root = self.value(first, 0)?;
        match self.next()? {
            None => Ok(root),
            Some(_) => Err(self.expected("the end of the file")),
        }
    }

    /// The value that starts with `first`, inside `depth` arrays and objects.
    fn value(&mut self, first: Option<Token<'t>>, depth: usize) -> Result<Json, Diagnostic> {
        let mut span = self.span();
        let data = match first {
            Some(Token::OpenBracket | Token::OpenBrace) if depth == MAX_DEPTH => {
                return Err(too_deep(span));
            }
            Some(Token::OpenBracket) => {
                let item = |parser: &mut Self, first| parser.value(first, depth + 1);
                Data::Array(self.list(Token::CloseBracket, item)?)
            }
            Some(Token::OpenBrace) => {
                let member = |parser: &mut Self, key| parser.member(key, depth + 1);
                Data::object(self.list(Token::CloseBrace, member)?, &mut self.errors)
            }
            Some(Token::Null) => Data::Null,
            Some(Token::Boolean(value)) => Data::Bool(value),
            Some(Token::String(text)) => Data::String(text.into_owned()),
            Some(Token::Number(text)) => Data::Number(text.parse().unwrap_or_else(|_| {
                let help = "write a number that fits a double";
                self.errors
                    .push(Diagnostic::new(span, "invalid number", help));
                0.into()
            })),
            _ => return Err(self.expected("a value")),
        };
        span.end = self.span().end;
        Ok(Json { data, span })
    }

    fn member(&mut self, key: Option<Token<'t>>, depth: usize) -> Result<Member, Diagnostic> {
        let Some(Token::String(key)) = key else {
            return Err(self.expected("a key in double quotes"));
        };
        let key_span = self.span();
        if self.next()? != Some(Token::Colon) {
            return Err(self.expected("`:`"));
        }
        let first = self.next()?;
        Ok(Member {
            key: key.into_owned(),
            key_span,
            value: self.value(first, depth)?,
        })
    }

    /// What stands between commas up to `close`. `element` gets the first token of each.
    fn list<T>(
        &mut self,
        close: Token<'t>,
        element: impl Fn(&mut Self, Option<Token<'t>>) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let mut elements = Vec::new();
        let mut token = self.next()?;
        while token.as_ref() != Some(&close) {
            elements.push(element(self, token)?);
            token = self.next()?;
            if token == Some(Token::Comma) {
                let comma = self.span();
                token = self.next()?;
                if token.as_ref() == Some(&close) {
                    return Err(invalid(comma, "a trailing comma"));
                }
            } else if token.as_ref() != Some(&close) {
                return Err(self.expected(&format!("`,` or `{}`", close.as_str())));
            }
        }
        elements.shrink_to_fit();
        Ok(elements)
    }

    fn next(&mut self) -> Result<Option<Token<'t>>, Diagnostic> {
        match self.scanner.scan() {
            Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {
                Err(invalid(self.span(), "a comment"))
            }
            Ok(token) => Ok(token),
            Err(error) => {
                let (text, range) = (self.scanner.file_text(), error.range());
                let start = text.floor_char_boundary(range.start);
                let end = text.ceil_char_boundary(range.end.max(start));
                Err(invalid(Span::new(self.file, start..end), error.kind()))
            }
        }
    }

    /// The place of the last token.
    fn span(&self) -> Span {
        Span::new(
            self.file,
            self.scanner.token_start()..self.scanner.token_end(),
        )
    }

    fn expected(&self, what: &str) -> Diagnostic {
        invalid(self.span(), format_args!("expected {what}"))
    }
}

fn invalid(span: Span, why: impl std::fmt::Display) -> Diagnostic {
    let help = "write plain JSON, with no comments or trailing commas";
    Diagnostic::new(span, format!("invalid JSON: {why}"), help)
}

/// JSON text in which each escaped half of a surrogate pair that stands alone is U+FFFD. JavaScript
/// writes one when it cuts a string inside an emoji, and a Rust string cannot hold it. No offset moves.
pub fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut mended = Cow::Borrowed(text);
    let mut escape_end = 0;
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if at < escape_end {
            continue;
        }
        escape_end = at + 2;
        match (unit_at(at), unit_at(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => escape_end = at + 12,
            (Some(0xd800..0xe000), _) => mended.to_mut().replace_range(at + 2..at + 6, "fffd"),
            _ => {}
        }
    }
    mended
}

impl Data {
    /// An object of these members. Each repeated key is an error.
    pub fn object(mut members: Vec<Member>, errors: &mut Vec<Diagnostic>) -> Self {
        members.sort_by(|a, b| a.key.cmp(&b.key));
        members.dedup_by(|later, first| {
            let repeated = later.key == first.key;
            if repeated {
                let message = format!("duplicate key `{}`", later.key);
                errors.push(Diagnostic::new(
                    later.key_span,
                    message,
                    "keep one of the two",
                ));
            }
            repeated
        });
        Self::Object(members)
    }
}

impl Json {
    /// The members of an object; none for any other value.
    pub fn members(&self) -> &[Member] {
        match &self.data {
            Data::Object(members) => members,
            _ => &[],
        }
    }

    /// The items of an array; none for any other value.
    pub fn items(&self) -> &[Json] {
        match &self.data {
            Data::Array(items) => items,
            _ => &[],
        }
    }

    pub fn member(&self, key: &str) -> Option<&Member> {
        let members = self.members();
        let index = members.binary_search_by(|member| member.key.as_str().cmp(key));
        index.ok().map(|index| &members[index])
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        self.member(key).map(|member| &member.value)
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.data {
            Data::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.data {
            Data::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.data, Data::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.data, Data::Array(_))
    }

    /// The same value without positions.
    pub fn to_value(&self) -> Value {
        match &self.data {
            Data::Null => Value::Null,
            Data::Bool(value) => Value::Bool(*value),
            Data::Number(number) => Value::Number(number.clone()),
            Data::String(text) => Value::String(text.clone()),
            Data::Array(items) => items.iter().map(Self::to_value).collect(),
            Data::Object(members) => members
                .iter()
                .map(|member| (member.key.clone(), member.value.to_value()))
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Option<Value> {
        let mut sources = Sources::default();
        let file = sources.add("a.json".as_ref(), text.to_owned());
        parse(&sources, file, &mut Vec::new()).map(|root| root.to_value())
    }

    #[test]
    fn every_short_run_of_tokens_is_judged_as_serde_json_judges_it() {
        const TOKENS: [&str; 9] = ["", "{", "}", "[", "]", ",", ":", "\"a\"", "1 "];
        for number in 0..TOKENS.len().pow(5) {
            let text = String::from_iter((0..5).map(|at| TOKENS[number / 9_usize.pow(at) % 9]));
            assert_eq!(parsed(&text), serde_json::from_str(&text).ok(), "{text}");
        }
    }

    #[test]
    fn only_a_lone_surrogate_is_replaced() {
        assert_eq!(
            without_lone_surrogates(r#""\ud83d\ud83d\ude42\ude42 \\ud83d é\uD83D""#),
            r#""\ufffd\ud83d\ude42\ufffd \\ud83d é\ufffd""#
        );
    }
}
