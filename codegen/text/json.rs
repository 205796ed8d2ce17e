//! JSON that remembers where each value and key stands in its file.

use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde_json::{Number, Value};

use crate::text::diagnostic::Diagnostic;
use crate::text::source::{Sources, Span};

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Debug)]
pub struct Json {
    pub data: Data,
    pub span: Span,
}

#[derive(Debug)]
pub enum Data {
    Null,
    Bool(bool),
    Number(Number),
    String(String),
    Array(Vec<Json>),
    /// Sorted by key, so that the order in the file cannot matter.
    Object(Vec<Member>),
}

#[derive(Debug)]
pub struct Member {
    pub key: String,
    pub key_span: Span,
    pub value: Json,
}

/// Parses one of `sources`, nested at most 512 deep. A duplicate key is added to `errors` and
/// parsing goes on; after a syntax error there is no value.
pub fn parse(sources: &Sources, file: u32, errors: &mut Vec<Diagnostic>) -> Option<Json> {
    let text = &sources.get(file).text;
    match parse_to_ast(text, &CollectOptions::default(), &STRICT).map(|parsed| parsed.value) {
        Ok(Some(value)) => return Some(convert(value, file, errors)),
        Ok(None) => {
            errors.push(Diagnostic::new(
                Span::new(file, 0..0),
                "the file is empty",
                "it must hold JSON",
            ));
        }
        Err(error) => {
            let start = text.floor_char_boundary(error.range().start);
            let at = Span::new(
                file,
                start..text.ceil_char_boundary(error.range().end.max(start)),
            );
            let help =
                "write plain JSON, nested at most 512 deep, with no comments or trailing commas";
            errors.push(Diagnostic::new(
                at,
                format!("invalid JSON: {}", error.kind()),
                help,
            ));
        }
    }
    None
}

fn convert(value: ast::Value<'_>, file: u32, errors: &mut Vec<Diagnostic>) -> Json {
    let to_span = |range: Range| Span::new(file, range.start..range.end);
    let span = to_span(value.range());
    let data = match value {
        ast::Value::NullKeyword(_) => Data::Null,
        ast::Value::BooleanLit(literal) => Data::Bool(literal.value),
        ast::Value::StringLit(literal) => Data::String(literal.value.into_owned()),
        ast::Value::NumberLit(literal) => {
            Data::Number(literal.value.parse().unwrap_or_else(|_| {
                errors.push(Diagnostic::new(
                    span,
                    "invalid number",
                    "write a number that fits a double",
                ));
                0.into()
            }))
        }
        ast::Value::Array(array) => Data::Array(
            array
                .elements
                .into_iter()
                .map(|item| convert(item, file, errors))
                .collect(),
        ),
        ast::Value::Object(object) => {
            let mut members = Vec::with_capacity(object.properties.len());
            members.extend(object.properties.into_iter().map(|property| Member {
                key_span: to_span(property.name.range()),
                key: property.name.into_string(),
                value: convert(property.value, file, errors),
            }));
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
            Data::Object(members)
        }
    };
    Json { data, span }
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
