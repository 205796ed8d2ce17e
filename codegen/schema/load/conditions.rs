//! `if`, `not` and `dependentSchemas`. Where they only narrow a type that is declared without them,
//! they are constraints like `pattern`. Where the type itself would depend on them, they are refused.

use super::Loader;
use super::alternatives::{Alternative, Kinds};
use super::objects::properties;
use crate::text::json::{Json, Member};

/// Keywords through which a schema could declare more than the names of properties and their JSON types.
const NESTING: &[&str] = &[
    "$ref",
    "allOf",
    "anyOf",
    "oneOf",
    "if",
    "items",
    "prefixItems",
    "additionalProperties",
    "patternProperties",
];

/// The `type` that the value of a `not` rules out, if that is all it does.
pub fn excluded_type(not: &Json) -> Option<&Json> {
    not.get("type").filter(|_| not.members().len() == 1)
}

impl<'a> Loader<'a> {
    /// Refuses each condition of a form that does more than constrain it.
    pub(super) fn check_conditions(&mut self, form: &Alternative<'a>) {
        let is_untyped = form.kinds | Kinds::NULL == Kinds::ALL && !form.has_shape();
        for part in &form.parts {
            for Member {
                key,
                key_span,
                value,
            } in part.members()
            {
                let consequences: Vec<&Json> = match key.as_str() {
                    "if" => part
                        .get("then")
                        .into_iter()
                        .chain(part.get("else"))
                        .collect(),
                    "dependentSchemas" | "dependencies" => {
                        value.members().iter().map(|member| &member.value).collect()
                    }
                    "not" if excluded_type(value).is_none() => Vec::new(),
                    _ => continue,
                };
                if is_untyped {
                    self.error(
                        *key_span,
                        format!("hookgen cannot represent `{key}` as a type"),
                        "add a `type`, or write the cases as a `oneOf`",
                    );
                } else if !consequences
                    .into_iter()
                    .all(|schema| self.only_narrows(form, schema))
                {
                    let help = "declare every property with its whole type outside the condition, or write the cases as a `oneOf`";
                    self.error(
                        *key_span,
                        format!("hookgen cannot represent a type that depends on `{key}`"),
                        help,
                    );
                }
            }
        }
    }

    fn only_narrows(&mut self, form: &Alternative<'a>, schema: &Json) -> bool {
        let is_flat = |schema: &Json| NESTING.iter().all(|keyword| schema.get(keyword).is_none());
        let declared = properties(form);
        let mut mentioned = schema.get("properties").into_iter().flat_map(Json::members);
        is_flat(schema)
            && mentioned.all(|Member { key, value, .. }| {
                let forms = declared
                    .get(key.as_str())
                    .map(|property| self.alternatives_of_all(&property.schemas));
                let is_typed = forms.is_some_and(|forms| {
                    forms
                        .iter()
                        .all(|form| form.kinds | Kinds::NULL != Kinds::ALL)
                });
                is_typed && is_flat(value) && value.get("properties").is_none()
            })
    }
}
