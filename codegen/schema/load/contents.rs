//! What a list or a map holds, in each of the ways that JSON Schema has to say it.

use foldhash::HashSet;

use super::alternatives::Alternative;
use super::site::Site;
use super::structure::{is_never, is_subschema};
use super::{Loader, address, literal};
use crate::schema::model::Ty;
use crate::text::json::{Json, Member};

impl<'a> Alternative<'a> {
    /// Whether the object names any property.
    pub fn has_fields(&self) -> bool {
        self.all("properties").any(|it| !it.members().is_empty())
            || self.all("required").any(|it| !it.items().is_empty())
    }

    /// Whether an object is a map. One that has a name and says nothing of its keys is not, so
    /// that giving it a first property breaks nothing.
    pub fn is_map(&self, is_named: bool) -> bool {
        let is_open = |keyword| !self.all(keyword).any(is_never);
        !self.has_fields()
            && if self.patterns().next().is_some() {
                true
            } else if self.has("additionalProperties") {
                is_open("additionalProperties")
            } else if self.all("unevaluatedProperties").any(is_subschema) {
                is_open("unevaluatedProperties")
            } else {
                !is_named && !self.has("properties")
            }
    }

    /// Whether the object says anything of its undeclared properties.
    pub fn describes_values(&self) -> bool {
        self.has("additionalProperties")
            || self.patterns().next().is_some()
            || self.all("unevaluatedProperties").any(is_subschema)
    }

    pub fn describes_items(&self) -> bool {
        self.has("items")
            || self.has("prefixItems")
            || self.all("unevaluatedItems").any(is_subschema)
    }

    pub fn patterns(&self) -> impl Iterator<Item = &'a Member> + use<'a, '_> {
        self.all("patternProperties").flat_map(Json::members)
    }
}

/// The schemas of a tuple's positions, and that of the items after them.
pub fn tuple(schema: &Json) -> Option<(&[Json], Option<&Json>)> {
    match (schema.get("prefixItems"), schema.get("items")) {
        (Some(positions), rest) => Some((positions.items(), rest)),
        (None, Some(positions)) if positions.is_array() => {
            Some((positions.items(), schema.get("additionalItems")))
        }
        _ => None,
    }
}

/// Whether a pattern is one of the usual ways to say "any key".
pub fn matches_every_key(pattern: &str) -> bool {
    let bare = pattern.replace(['(', ')'], "");
    let bare = bare.trim_start_matches('^').trim_end_matches('$');
    matches!(pattern, "" | "^" | ".") || matches!(bare, ".*" | ".+" | r"[\s\S]*")
}

impl<'a> Loader<'a> {
    /// The type of an object's undeclared properties. They are kept even where the schema forbids them.
    pub(super) fn lower_extra(&mut self, form: &Alternative<'a>, site: &Site<'a>) -> Ty {
        let schemas = self.value_schemas(form);
        self.lower_contents(schemas, site, "Value")
    }

    pub(super) fn lower_items(&mut self, form: &Alternative<'a>, site: &Site<'a>) -> Ty {
        let schemas = self.item_schemas(form);
        self.lower_contents(schemas, site, "Item")
    }

    fn lower_contents(&mut self, schemas: Vec<&'a Json>, site: &Site<'a>, suffix: &str) -> Ty {
        if schemas.is_empty() {
            return Ty::Any;
        }
        self.lower(site.inner(schemas, suffix).with_title().with_own_name())
    }

    /// The schemas that every undeclared property satisfies.
    pub(super) fn value_schemas(&mut self, form: &Alternative<'a>) -> Vec<&'a Json> {
        let patterns = Vec::from_iter(form.patterns());
        let has_patterns = |part: &Json| {
            part.get("patternProperties")
                .is_some_and(|it| !it.members().is_empty())
        };
        let plain = form.parts.iter().filter(|part| !has_patterns(part));
        let plain = plain.filter_map(|part| part.get("additionalProperties"));
        let total = patterns.iter().filter(|it| matches_every_key(&it.key));
        let common = self.typed(plain.chain(total.map(|it| &it.value)));
        if !common.is_empty() {
            return common;
        }
        // Which part's `unevaluatedProperties` meets a key depends on the nesting, so any may.
        let rest = match form.has("additionalProperties") {
            true if patterns.is_empty() => return Vec::new(),
            true => Vec::from_iter(form.all("additionalProperties")),
            false => Vec::from_iter(form.all("unevaluatedProperties")),
        };
        let matched = patterns.iter().map(|pattern| &pattern.value);
        match rest.first() {
            // A newer runtime may add a property of any type beside the declared ones.
            Some(first) if self.is_never(first) && form.has_fields() => Vec::new(),
            Some(_) => self.either(matched.chain(rest)),
            None if patterns.len() == 1 && !form.has_fields() => {
                let typed = self.typed(matched);
                if !typed.is_empty() {
                    let message = "this becomes a map, in which a key that does not match needs a value of this type too";
                    let help = "if such keys may hold any value, add \"additionalProperties\": true; if there are none, write false";
                    self.warn(patterns[0].key_span, message, help);
                }
                typed
            }
            None => Vec::new(),
        }
    }

    /// The schemas that every item satisfies. For a tuple that is the union of its positions.
    pub(super) fn item_schemas(&mut self, form: &Alternative<'a>) -> Vec<&'a Json> {
        let plain = form.parts.iter().filter(|part| tuple(part).is_none());
        let plain = Vec::from_iter(plain.filter_map(|part| part.get("items")));
        let common = self.typed(plain.iter().copied());
        let tuples = Vec::from_iter(form.parts.iter().filter_map(|part| tuple(part)));
        if !common.is_empty() {
            return common;
        }
        let is_all_evaluated = !plain.is_empty() || form.has("contains") || form.has("if");
        let unevaluated = form.all("unevaluatedItems").filter(|_| !is_all_evaluated);
        let mut rest = Vec::from_iter(tuples.iter().filter_map(|(_, rest)| *rest));
        if rest.is_empty() {
            rest.extend(unevaluated);
        }
        let length = tuples.iter().map(|(positions, _)| positions.len()).max();
        let is_bounded = form.all("maxItems").any(|max| {
            let max = literal(max).as_u64().zip(length);
            max.is_some_and(|(max, length)| max <= length as u64)
        });
        if rest.is_empty() && !is_bounded {
            return Vec::new();
        }
        let positions = tuples.iter().flat_map(|(positions, _)| *positions);
        self.either(positions.chain(rest.into_iter().filter(|_| !is_bounded)))
    }

    /// Those of `schemas` that give a type. `true` gives none, and neither does one that forbids all.
    fn typed(&mut self, schemas: impl Iterator<Item = &'a Json>) -> Vec<&'a Json> {
        schemas
            .filter(|schema| is_subschema(schema) && !self.is_never(schema))
            .collect()
    }

    /// A schema that allows what any of `schemas` allows, unless that is everything or nothing.
    fn either(&mut self, schemas: impl Iterator<Item = &'a Json>) -> Vec<&'a Json> {
        let mut seen = HashSet::default();
        let mut schemas = Vec::from_iter(schemas.filter(|schema| !self.is_never(schema)));
        schemas.retain(|schema| seen.insert((schema.span.file, literal(schema).to_string())));
        if schemas.len() < 2 {
            return self.typed(schemas.into_iter());
        }
        // The same list must give the same schema, which is how recursion is noticed.
        let key = Vec::from_iter(schemas.iter().map(|schema| address(schema)));
        if let Some(known) = self.made_up_unions.get(&key) {
            return vec![known];
        }
        let union = self.documents.placeholder(schemas[0].span);
        let forms = self.branch_alternatives(schemas);
        let forms = self.product(&[Alternative::anything()], &forms, union);
        self.known_alternatives.insert(address(union), forms.into());
        self.made_up_unions.insert(key, union);
        vec![union]
    }
}
