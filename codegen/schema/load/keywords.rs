//! Which keywords a schema may use, and what their values must look like.

use super::conditions::excluded_type;
use super::kinds::Kinds;
use super::{Loader, literal};
use crate::text::diagnostic::suggest;
use crate::text::json::{Json, Member};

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

pub const ROOT_KEYWORDS: &[&str] = &["x-hooks", "x-protocol", "x-state", "x-naming"];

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

/// Whether an unknown keyword holds a schema, as a property does that is indented too little in YAML.
fn is_stray_property(key: &str, value: &Json) -> bool {
    const HOLD_A_SCHEMA_OR_ANY_VALUE: &[&str] = &[
        "additionalItems",
        "contentSchema",
        "definitions",
        "discriminator",
        "example",
        "unevaluatedItems",
        "unevaluatedProperties",
    ];
    let ty = value.get("type").and_then(Json::as_str);
    (ty.is_some_and(|it| TYPES.contains(&it)) || value.get("$ref").and_then(Json::as_str).is_some())
        && !key.starts_with("x-")
        && !HOLD_A_SCHEMA_OR_ANY_VALUE.contains(&key)
}

impl Loader<'_> {
    /// Reports what is wrong with the keywords of one schema, not looking into its subschemas.
    pub(super) fn check_keywords(&mut self, schema: &Json) {
        schema
            .members()
            .iter()
            .for_each(|member| self.check_value(member));
        self.check_width(schema);
    }

    /// Warns of an integer format that has values which no package takes.
    fn check_width(&mut self, schema: &Json) {
        let Some(format) = schema.get("format") else {
            return;
        };
        let is_wide = matches!(format.as_str(), Some("uint64" | "uint128" | "int128"));
        let kinds = schema.get("type").and_then(Kinds::listed);
        let is_integer = kinds.is_some_and(|kinds| kinds & Kinds::NUMBER == Kinds::INTEGER);
        let is_bounded = schema
            .get("maximum")
            .is_some_and(|max| literal(max).is_i64());
        if is_wide && is_integer && !is_bounded {
            let message =
                "integers are signed 64-bit, so a value of 2^63 or more is a decode error";
            let help = "if such values occur, send them as strings; if not, add a `maximum`";
            self.warn(format.span, message, help);
        }
    }

    /// Reports a keyword that hookgen does not read, if it looks like a slip.
    fn check_unknown(&mut self, member: &Member) {
        let Member {
            key,
            key_span,
            value,
        } = member;
        // Any other file may come from another tool, which has `x-` keywords of its own.
        let is_ours = key_span.file == 0;
        let misplaced = format!("`{key}` has no meaning here");
        let ignored = format!("unknown keyword `{key}` is ignored");
        let into_hook = "move it into the hook, beside `input`";
        let near_name = near_miss(key, &["x-name"]).filter(|_| key.starts_with(['x', 'X']));
        let is_schema = ["type", "properties", "$ref"]
            .iter()
            .any(|it| value.get(it).is_some());
        let is_root_keyword = match key.as_str() {
            "x-state" => is_schema,
            other => ROOT_KEYWORDS.contains(&other),
        };
        if let Some(near) = near_name.filter(|_| is_ours) {
            self.error(
                *key_span,
                format!("unknown keyword `{key}`"),
                format!("did you mean `{near}`?"),
            );
        } else if is_ours && is_root_keyword && key != "x-naming" {
            self.error(*key_span, misplaced, "move it to the root of the schema");
        } else if key == "onError" || (key == "origin" && value.as_str() == Some("sdk")) {
            self.error(*key_span, misplaced, into_hook);
        } else if key == "timeout" {
            self.warn(*key_span, "`timeout` is ignored here", into_hook);
        } else if let Some(near) = near_name
            .or(near_miss(key, STRUCTURAL))
            .or(near_miss(key, &["x-combine"]))
        {
            self.warn(*key_span, ignored, format!("did you mean `{near}`?"));
        } else if is_ours && is_stray_property(key, value) {
            let help = "if it is a property, move it into `properties`";
            self.warn(*key_span, ignored, help);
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
            "x-combine"
                if key_span.file == 0
                    || ["strongest", "join"]
                        .iter()
                        .any(|it| value.get(it).is_some()) =>
            {
                return self.check_combine(value);
            }
            "$dynamicRef" | "$recursiveRef" => {
                let message = format!("hookgen cannot represent `{key}` as a type");
                return self.error(*key_span, message, "use `$ref`");
            }
            "x-name" if key_span.file != 0 && value.as_str().is_none() => return,
            "discriminator" if value.get("propertyName").and_then(Json::as_str).is_none() => {
                let help = r#"write { "propertyName": "kind" }"#;
                return self.warn(*key_span, "this `discriminator` is ignored", help);
            }
            "$ref" | "description" | "title" => (value.as_str().is_some(), "a string"),
            "x-name" => (
                value.as_str().is_some_and(|name| !name.trim().is_empty()),
                "a name",
            ),
            "deprecated" => (
                value.as_bool().is_some() || value.as_str().is_some(),
                "true, false or the reason as a string",
            ),
            "properties" | "patternProperties" => (value.is_object(), "an object"),
            "required" => (
                all_strings(value),
                "an array of property names, on the object that has them",
            ),
            "enum" | "prefixItems" => (value.is_array(), "an array"),
            "allOf" | "anyOf" | "oneOf" => {
                (!value.items().is_empty(), "an array of one or more schemas")
            }
            known if STRUCTURAL.contains(&known) || CONSTRAINTS.contains(&known) => return,
            _ => return self.check_unknown(member),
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
