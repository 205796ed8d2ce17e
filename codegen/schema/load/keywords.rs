//! Which keywords a schema may use, and what their values must look like.

use super::Loader;
use super::alternatives::Kinds;
use super::conditions::excluded_type;
use crate::text::diagnostic::suggest;
use crate::text::json::{Json, Member};

/// Keywords that give a value structure, beyond its JSON type.
pub const SHAPE: &[&str] = &[
    "properties",
    "required",
    "additionalProperties",
    "items",
    "enum",
    "const",
];

/// Keywords that are documented and not enforced.
pub const CONSTRAINTS: &[&str] = &[
    "format",
    "pattern",
    "minLength",
    "maxLength",
    "minimum",
    "exclusiveMinimum",
    "maximum",
    "exclusiveMaximum",
    "multipleOf",
    "minItems",
    "maxItems",
    "uniqueItems",
    "contains",
    "minContains",
    "maxContains",
    "minProperties",
    "maxProperties",
    "propertyNames",
    "dependentRequired",
    "contentEncoding",
    "contentMediaType",
    "if",
    "then",
    "else",
    "not",
    "dependentSchemas",
    "dependencies",
];

pub const ROOT_KEYWORDS: &[&str] = &["x-hooks", "x-protocol", "x-state"];

pub const INSTANT_FORMAT: &str = "unix-millis";

const TYPES: &[&str] = &[
    "object", "array", "string", "integer", "number", "boolean", "null",
];

/// Standard keywords whose misspelling would change a type in silence.
const STRUCTURAL: &[&str] = &[
    "$ref",
    "type",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "enum",
    "const",
    "allOf",
    "anyOf",
    "oneOf",
    "description",
    "deprecated",
    "default",
    "format",
];

/// The one of `keywords` that `key` is a slip of the pen away from.
pub fn near_miss(key: &str, keywords: &[&'static str]) -> Option<&'static str> {
    let squash = |text: &str| text.replace(['-', '_', ' '], "").to_lowercase();
    if keywords.contains(&key) || key.len() > 32 {
        return None;
    }
    let key = squash(key);
    keywords
        .iter()
        .copied()
        .find(|keyword| strsim::osa_distance(&key, &squash(keyword)) <= 1)
}

/// The way out for a keyword that no generated type can express.
fn unsupported(member: &Member) -> Option<&'static str> {
    let value = &member.value;
    Some(match member.key.as_str() {
        "patternProperties" => "give the values' type with `additionalProperties`",
        "prefixItems" => "use an object with named properties, or one `items` schema for all items",
        "items" if value.is_array() => {
            "use an object with named properties, or one `items` schema for all items"
        }
        "$dynamicRef" | "$recursiveRef" => "use `$ref`",
        "unevaluatedProperties" if value.as_bool().is_none() => "use `additionalProperties`",
        "unevaluatedItems" if value.as_bool().is_none() => "use `items`",
        _ => return None,
    })
}

impl Loader<'_> {
    /// Reports what is wrong with the keywords of one schema, not looking into its subschemas.
    pub(super) fn check_keywords(&mut self, schema: &Json) {
        for member in schema.members() {
            if let Some(help) = unsupported(member) {
                let message = format!("hookgen cannot represent `{}` as a type", member.key);
                self.error(member.key_span, message, help);
            } else {
                self.check_value(member);
            }
        }
    }

    pub(super) fn check_value(&mut self, member: &Member) {
        let Member {
            key,
            key_span,
            value,
        } = member;
        let all_strings = |list: &Json| {
            list.is_array() && list.items().iter().all(|item| item.as_str().is_some())
        };
        let (valid, expected) = match key.as_str() {
            "type" => return self.check_type(value),
            "not" => {
                return excluded_type(value)
                    .into_iter()
                    .for_each(|names| self.check_type(names));
            }
            "format" => return self.check_format(value),
            "x-combine" => return self.check_combine(value),
            "$ref" | "description" | "title" => (value.as_str().is_some(), "a string"),
            "x-name" => (
                value.as_str().is_some_and(|name| !name.trim().is_empty()),
                "a name",
            ),
            "deprecated" => (value.as_bool().is_some(), "true or false"),
            "properties" => (value.is_object(), "an object"),
            "required" => (
                all_strings(value),
                "an array of property names, on the object that has them",
            ),
            "enum" => (value.is_array(), "an array"),
            "allOf" | "anyOf" | "oneOf" => {
                (!value.items().is_empty(), "an array of one or more schemas")
            }
            known if STRUCTURAL.contains(&known) || CONSTRAINTS.contains(&known) => return,
            _ => {
                if let Some(near) =
                    near_miss(key, &["x-name"]).filter(|_| key.starts_with(['x', 'X']))
                {
                    self.error(
                        *key_span,
                        format!("unknown keyword `{key}`"),
                        format!("did you mean `{near}`?"),
                    );
                } else if ROOT_KEYWORDS.contains(&key.as_str()) {
                    self.error(
                        *key_span,
                        format!("`{key}` has no meaning here"),
                        "move it to the root of the schema",
                    );
                } else if key == "onError" || (key == "origin" && value.as_str() == Some("sdk")) {
                    self.error(
                        *key_span,
                        format!("`{key}` has no meaning here"),
                        "move it into the hook, beside `input`",
                    );
                } else if key == "timeout" {
                    self.warn(
                        *key_span,
                        "`timeout` is ignored here",
                        "move it into the hook, beside `input`",
                    );
                } else if let Some(near) =
                    near_miss(key, STRUCTURAL).or_else(|| near_miss(key, &["x-combine"]))
                {
                    self.warn(
                        *key_span,
                        format!("unknown keyword `{key}` is ignored"),
                        format!("did you mean `{near}`?"),
                    );
                }
                return;
            }
        };
        if !valid {
            self.error(
                value.span,
                format!("invalid `{key}`"),
                format!("write {expected}"),
            );
        }
    }

    fn check_type(&mut self, value: &Json) {
        let names = if value.items().is_empty() {
            std::slice::from_ref(value)
        } else {
            value.items()
        };
        for name in names {
            match name.as_str() {
                Some(text) if Kinds::named(text).is_some() => {}
                Some(text) => self.error(
                    name.span,
                    format!("unknown type `{text}`"),
                    suggest(text, TYPES),
                ),
                None => self.error(
                    name.span,
                    "invalid `type`",
                    "write a type's name in quotes, or an array of them",
                ),
            }
        }
    }

    fn check_format(&mut self, value: &Json) {
        let Some(format) = value.as_str() else {
            return self.error(value.span, "invalid `format`", "write a string");
        };
        if near_miss(format, &[INSTANT_FORMAT]).is_some() {
            self.error(
                value.span,
                format!("unknown format `{format}`"),
                format!("did you mean `{INSTANT_FORMAT}`?"),
            );
        }
    }
}
