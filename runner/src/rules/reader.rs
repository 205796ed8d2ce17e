//! Takes values of the expected type out of JSON, and notes each one that is wrong.

use std::ops::RangeInclusive;

use hookgen::internal::text::diagnostic::{Diagnostic, suggest};
use hookgen::internal::text::json::{Data, Json, Member};
use hookgen::internal::text::source::Span;

use super::Name;

/// A suggestion costs time in proportion to the names on offer, so only the first errors get one.
const MAX_SUGGESTIONS: usize = 200;

/// A key of the agent's own hooks, which people expect in a rule too.
pub const MATCHER: &str = "matcher";

pub struct Reader<'a> {
    pub errors: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    pub fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.errors.push(Diagnostic::new(span, message, help));
    }

    /// Refuses a `name` that is not one of the `known` ones of its `kind`.
    pub fn unknown(&mut self, kind: &str, name: &Name, known: &[&str]) {
        self.refuse(name, format!("unknown {kind} `{}`", name.text), || {
            known.to_vec()
        });
    }

    /// Refuses a `name`, with a suggestion from the `known` ones.
    pub fn refuse<'k>(
        &mut self,
        name: &Name,
        message: String,
        known: impl FnOnce() -> Vec<&'k str>,
    ) {
        let help = if self.errors.len() < MAX_SUGGESTIONS {
            suggest(&name.text, &known())
        } else {
            "check its spelling".to_owned()
        };
        self.error(name.span, message, help);
    }

    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    fn expect(&mut self, fits: bool, json: &Json, what: &str, help: &str) -> Option<()> {
        if !fits {
            self.error(json.span, format!("expected {what}"), help);
        }
        fits.then_some(())
    }

    pub fn object<'j>(&mut self, json: &'j Json) -> Option<&'j [Member]> {
        self.expect(json.is_object(), json, "an object", "write { ... }")?;
        Some(json.members())
    }

    /// The members of the object at `key`, which may be left out.
    pub fn members<'j>(&mut self, parent: &'j Json, key: &str) -> &'j [Member] {
        let members = parent.get(key).and_then(|json| self.object(json));
        members.unwrap_or_default()
    }

    /// The items of the list at `key`, which may be left out.
    pub fn items<'j>(&mut self, parent: &'j Json, key: &str) -> &'j [Json] {
        parent.get(key).map_or(&[], |json| {
            self.expect(json.is_array(), json, "a list", "write [ ... ]");
            json.items()
        })
    }

    pub fn text(&mut self, json: &Json) -> Option<Name> {
        let text = json.as_str();
        self.expect(text.is_some(), json, "a string", "put it in double quotes");
        Some(Name::new(text?, json.span))
    }

    pub fn required<'j>(&mut self, parent: &'j Json, key: &str) -> Option<&'j Json> {
        let found = parent.get(key);
        if found.is_none() {
            self.error(parent.span, format!("`{key}` is missing"), "add it");
        }
        found
    }

    /// The text at `key`, which may be left out.
    pub fn optional_text(&mut self, parent: &Json, key: &str) -> Option<Name> {
        self.text(parent.get(key)?)
    }

    /// The text at `key`, which must be there and not be empty.
    pub fn required_text(&mut self, parent: &Json, key: &str) -> Option<Name> {
        let json = self.required(parent, key)?;
        let name = self.text(json)?;
        self.expect(!name.text.is_empty(), json, "some text", "fill it in")?;
        Some(name)
    }

    pub fn number(&mut self, parent: &Json, key: &str, range: RangeInclusive<u32>) -> Option<u32> {
        let json = parent.get(key)?;
        let number = match &json.data {
            Data::Number(number) => number.as_f64().filter(|number| number.fract() == 0.0),
            _ => None,
        };
        let (min, max) = range.into_inner();
        let number = number.filter(|number| (f64::from(min)..=f64::from(max)).contains(number));
        let help = format!("write a number from {min} to {max}");
        self.expect(number.is_some(), json, "a whole number in range", &help);
        Some(number? as u32)
    }

    /// Refuses the keys of `json` that are not `known`.
    pub fn only(&mut self, json: &Json, known: &[&str]) {
        for member in json.members() {
            if !known.contains(&member.key.as_str()) {
                self.unknown_key(member, known);
            }
        }
    }

    pub fn unknown_key(&mut self, Member { key, key_span, .. }: &Member, known: &[&str]) {
        if key == MATCHER {
            let help = r#"choose tools with `if`, as in "if": "toolName in ['Edit', 'Write']""#;
            self.error(*key_span, "rules have no `matcher`", help);
        } else {
            self.unknown("key", &Name::new(key, *key_span), known);
        }
    }
}
