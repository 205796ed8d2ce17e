//! `if`, `not` and `dependentSchemas`. Where they only narrow a type that is declared without them,
//! they are constraints like `pattern`. Where a property would be lost with them, they are refused.

use foldhash::HashSet;

use super::alternatives::{Alternative, Alternatives};
use super::contents::tuple;
use super::kinds::Kinds;
use super::structure::{branches, is_neutral, is_never};
use super::{Loader, address};
use crate::text::json::Json;

/// The `type` that the value of a `not` rules out, if that is all it does.
pub fn excluded_type(not: &Json) -> Option<&Json> {
    not.get("type").filter(|_| not.members().len() == 1)
}

/// The schemas that apply to a value only if the condition under `keyword` says so.
fn consequences<'a>(schema: &'a Json, keyword: &str) -> Vec<&'a Json> {
    match (keyword, schema.get(keyword)) {
        (_, None) => Vec::new(),
        ("if", _) => ["then", "else"]
            .iter()
            .filter_map(|it| schema.get(it))
            .collect(),
        (_, Some(all)) => all.members().iter().map(|member| &member.value).collect(),
    }
}

const CONDITIONS: [&str; 3] = ["if", "dependentSchemas", "dependencies"];

/// A consequence, and the forms that the value which it speaks of has without it.
struct Claim<'a> {
    schema: &'a Json,
    declared: Alternatives<'a>,
    /// Whether that value lies inside the one that has the condition.
    is_inner: bool,
}

impl<'a> Loader<'a> {
    /// Refuses each condition of a value that does more than constrain it.
    pub(super) fn check_conditions(&mut self, forms: &[Alternative<'a>]) {
        let mut seen = HashSet::default();
        for part in forms.iter().flat_map(|form| &form.parts) {
            for member in CONDITIONS.iter().filter_map(|keyword| part.member(keyword)) {
                let key = &member.key;
                if seen.insert(address(&member.value))
                    && !self.only_narrow(consequences(part, key), forms.into())
                {
                    let help = "declare the `type` and every property outside the condition, or write the cases as a `oneOf`";
                    let message =
                        format!("hookgen cannot represent a type that depends on `{key}`");
                    self.error(member.key_span, message, help);
                }
            }
        }
    }

    fn only_narrow(&mut self, schemas: Vec<&'a Json>, declared: Alternatives<'a>) -> bool {
        let claims = |schemas: Vec<&'a Json>, declared: Alternatives<'a>, is_inner| {
            schemas.into_iter().map(move |schema| Claim {
                schema,
                declared: declared.clone(),
                is_inner,
            })
        };
        let mut pending = Vec::from_iter(claims(schemas, declared, false));
        let mut seen = HashSet::default();
        while let Some(Claim {
            schema,
            declared,
            is_inner,
        }) = pending.pop()
        {
            let parts = declared.iter().filter_map(|form| form.parts.first());
            let key = (
                address(schema),
                Vec::from_iter(parts.map(|part| address(part))),
            );
            if declared.is_empty() || !seen.insert(key) || !self.spend(declared.len(), schema.span)
            {
                continue;
            }
            let is_untyped = |form: &Alternative<'_>| {
                form.kinds | Kinds::NULL == Kinds::ALL && !form.has_shape()
            };
            if !is_inner && schema.get("type").is_some() && declared.iter().all(is_untyped) {
                return false;
            }
            let mut same = Vec::from_iter(branches(schema));
            same.extend(schema.get("allOf").into_iter().flat_map(Json::items));
            same.extend(CONDITIONS.iter().flat_map(|it| consequences(schema, it)));
            same.extend(
                schema
                    .get("$ref")
                    .and_then(|it| Some(self.resolve(it)?.node)),
            );
            pending.extend(claims(same, declared.clone(), is_inner));

            for member in schema.get("properties").into_iter().flat_map(Json::members) {
                let known = self.inner_forms(&declared, |_, form| {
                    form.all("properties")
                        .filter_map(|all| all.get(&member.key))
                        .collect()
                });
                // A map, and any JSON inside a payload, hold the property as they hold any other.
                let lacks_field = |form: &Alternative<'_>| {
                    form.has_fields() || !(is_inner || form.describes_values())
                };
                let gives_type = !is_neutral(&member.value) && !is_never(&member.value);
                if known.is_empty() && gives_type && declared.iter().any(lacks_field) {
                    return false;
                }
                pending.extend(claims(vec![&member.value], known, true));
            }
            let items = match tuple(schema) {
                Some((positions, rest)) => positions.iter().chain(rest).collect(),
                None => Vec::from_iter(schema.get("items")),
            };
            if !items.is_empty() {
                pending.extend(claims(
                    items,
                    self.inner_forms(&declared, Self::item_schemas),
                    true,
                ));
            }
            if let Some(values) = schema.get("additionalProperties") {
                pending.extend(claims(
                    vec![values],
                    self.inner_forms(&declared, Self::value_schemas),
                    true,
                ));
            }
        }
        true
    }

    /// The forms of a value inside any of `outer`, which `schemas_of` finds the schemas of.
    fn inner_forms(
        &mut self,
        outer: &[Alternative<'a>],
        schemas_of: impl Fn(&mut Self, &Alternative<'a>) -> Vec<&'a Json>,
    ) -> Alternatives<'a> {
        let mut forms = Vec::new();
        let mut seen = HashSet::default();
        for form in outer {
            let schemas = schemas_of(self, form);
            if !schemas.is_empty()
                && seen.insert(Vec::from_iter(schemas.iter().map(|it| address(it))))
            {
                forms.extend_from_slice(&self.alternatives_of_all(&schemas));
            }
        }
        forms.into()
    }
}
