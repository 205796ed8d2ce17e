//! Multiplies out `$ref`, `allOf`, `anyOf` and `oneOf` into the plain forms that a value can take.
//! It never looks into properties or items, so it ends on recursive types.

use std::collections::HashSet;
use std::ops::{BitAnd, BitOr};
use std::rc::Rc;

use serde_json::Value;

use super::conditions::excluded_type;
use super::documents::Definition;
use super::keywords::{INSTANT_FORMAT, SHAPE};
use super::{Loader, MAX_REFERENCE_DEPTH, MAX_VARIANTS, address};
use crate::text::json::{Data, Json};

/// A set of JSON types, with numbers split into integers and the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOL: Self = Self(2);
    pub const INTEGER: Self = Self(4);
    pub const NUMBER: Self = Self(4 | 8);
    pub const STRING: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const OBJECT: Self = Self(64);
    pub const ALL: Self = Self(127);

    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "null" => Self::NULL,
            "boolean" => Self::BOOL,
            "integer" => Self::INTEGER,
            "number" => Self::NUMBER,
            "string" => Self::STRING,
            "array" => Self::ARRAY,
            "object" => Self::OBJECT,
            _ => return None,
        })
    }

    fn of(value: &Json) -> Self {
        match &value.data {
            Data::Null => Self::NULL,
            Data::Bool(_) => Self::BOOL,
            Data::Number(number) if crate::schema::decode::integer(number).is_some() => {
                Self::INTEGER
            }
            Data::Number(_) => Self::NUMBER,
            Data::String(_) => Self::STRING,
            Data::Array(_) => Self::ARRAY,
            Data::Object(_) => Self::OBJECT,
        }
    }

    /// What the value of a `type` keyword allows.
    pub fn listed(value: &Json) -> Option<Self> {
        let names = std::iter::once(value).chain(value.items());
        names
            .filter_map(|name| Self::named(name.as_str()?))
            .reduce(BitOr::bitor)
    }

    pub fn meets(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Each JSON type in the set but `null`.
    pub fn split(self) -> impl Iterator<Item = Self> {
        let all = [
            Self::STRING,
            Self::NUMBER,
            Self::BOOL,
            Self::ARRAY,
            Self::OBJECT,
        ];
        all.into_iter()
            .map(move |kind| self & kind)
            .filter(|kind| *kind != Self::NONE)
    }
}

impl BitAnd for Kinds {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// One form of a value: it has one of `kinds` and satisfies the plain keywords of all `parts`.
#[derive(Clone)]
pub struct Alternative<'a> {
    pub kinds: Kinds,
    /// The most specific schema comes first.
    pub parts: Vec<&'a Json>,
    /// The definition that is exactly this form, where it is a branch of a union.
    pub definition: Option<Definition<'a>>,
    /// The innermost branch of a union that gave this form.
    pub branch: Option<&'a Json>,
}

pub type Alternatives<'a> = Rc<[Alternative<'a>]>;

impl<'a> Alternative<'a> {
    pub fn anything() -> Self {
        Self {
            kinds: Kinds::ALL,
            parts: Vec::new(),
            definition: None,
            branch: None,
        }
    }

    /// The values of one keyword in all parts.
    pub fn all(&self, keyword: &'static str) -> impl Iterator<Item = &'a Json> + use<'a, '_> {
        self.parts.iter().filter_map(move |part| part.get(keyword))
    }

    pub fn has(&self, keyword: &'static str) -> bool {
        self.all(keyword).next().is_some()
    }

    pub fn is_instant(&self) -> bool {
        self.all("format")
            .any(|format| format.as_str() == Some(INSTANT_FORMAT))
    }

    /// Whether anything but the JSON type bears on the generated type.
    pub fn has_shape(&self) -> bool {
        SHAPE.iter().any(|keyword| self.has(keyword)) || self.is_instant()
    }

    /// The values that every `enum` and `const` allows, if there is such a keyword.
    pub fn values(&self) -> Option<Vec<&'a Json>> {
        let identity = |value: &Json| match &value.data {
            Data::Number(number) => number
                .as_f64()
                .map(|number| (number + 0.0).to_string())
                .unwrap_or_default(),
            _ => value.to_value().to_string(),
        };
        let mut lists = self
            .all("const")
            .map(std::slice::from_ref)
            .chain(self.all("enum").map(Json::items));
        let mut values: Vec<&Json> = lists
            .next()?
            .iter()
            .filter(|value| Kinds::of(value).meets(self.kinds))
            .collect();
        for list in lists {
            let allowed: HashSet<String> = list.iter().map(identity).collect();
            values.retain(|value| allowed.contains(&identity(value)));
        }
        Some(values)
    }

    /// The one string, boolean or integer that is allowed, if there is only one.
    pub fn only_value(&self) -> Option<Value> {
        let [value] = self.values()?[..] else {
            return None;
        };
        match &value.data {
            Data::String(_) | Data::Bool(_) => Some(value.to_value()),
            Data::Number(number) if !self.is_instant() => {
                crate::schema::decode::integer(number).map(Value::from)
            }
            _ => None,
        }
    }

    fn and(&self, other: &Self) -> Option<Self> {
        let kinds = self.kinds & other.kinds;
        let added = other
            .parts
            .iter()
            .filter(|part| !self.parts.iter().any(|known| std::ptr::eq(*known, **part)));
        let definition = match (self.has_shape(), other.has_shape()) {
            (true, true) => None,
            (true, false) => self.definition.clone(),
            (false, true) => other.definition.clone(),
            (false, false) => other.definition.clone().or_else(|| self.definition.clone()),
        };
        let parts = self.parts.iter().chain(added).copied().collect();
        let both = Self {
            kinds,
            parts,
            definition,
            branch: other.branch.or(self.branch),
        };
        (kinds != Kinds::NONE && both.values().is_none_or(|values| !values.is_empty()))
            .then_some(both)
    }
}

impl<'a> Loader<'a> {
    /// The forms of a value that satisfies all of `schemas`.
    pub(super) fn alternatives_of_all(&mut self, schemas: &[&'a Json]) -> Alternatives<'a> {
        if let [only] = schemas {
            return self.alternatives(only);
        }
        let mut all = vec![Alternative::anything()];
        for schema in schemas {
            let next = self.alternatives(schema);
            all = self.product(&all, &next, schema);
        }
        all.into()
    }

    /// The forms of a value that satisfies `schema`. After an error it allows anything, so that
    /// one mistake is told once.
    pub(super) fn alternatives(&mut self, schema: &'a Json) -> Alternatives<'a> {
        if let Some(known) = self.known_alternatives.get(&address(schema)) {
            return known.clone();
        }
        let errors_before = self.errors.len();
        let mut all = match schema.data {
            Data::Bool(false) => Vec::new(),
            Data::Object(_) => {
                self.expanding.push(address(schema));
                let all = self.expand(schema);
                self.expanding.pop();
                all
            }
            Data::Bool(true) => vec![Alternative::anything()],
            _ => {
                self.error(
                    schema.span,
                    "a schema must be an object or a boolean",
                    r#"write one such as { "type": "string" }"#,
                );
                vec![Alternative::anything()]
            }
        };
        if all.is_empty() && self.errors.len() > errors_before {
            all.push(Alternative::anything());
        }
        let all: Alternatives<'a> = all.into();
        self.known_alternatives.insert(address(schema), all.clone());
        all
    }

    fn expand(&mut self, schema: &'a Json) -> Vec<Alternative<'a>> {
        self.check_keywords(schema);
        let own = Alternative {
            kinds: own_kinds(schema),
            parts: vec![schema],
            definition: None,
            branch: None,
        };
        let mut all = Vec::from_iter((own.kinds != Kinds::NONE).then_some(own));
        // A later member refines an earlier one, so its words come first.
        for member in schema
            .get("allOf")
            .map_or(&[][..], Json::items)
            .iter()
            .rev()
        {
            let next = self.nested_alternatives(member, member);
            all = self.product(&all, &next, member);
        }
        if let Some(reference) = schema.get("$ref") {
            let next = self.referenced_alternatives(reference);
            all = self.product(&all, &next, reference);
        }
        for branches in ["oneOf", "anyOf"]
            .into_iter()
            .filter_map(|keyword| schema.get(keyword))
        {
            let mut next = Vec::new();
            for branch in branches.items() {
                let forms = self.nested_alternatives(branch, branch);
                next.extend(forms.iter().map(|form| Alternative {
                    branch: form.branch.or(Some(branch)),
                    ..form.clone()
                }));
                if next.len() > MAX_VARIANTS {
                    break;
                }
            }
            if !branches.items().is_empty() {
                all = self.product(&all, &next, branches);
            }
        }
        // OpenAPI 3.0 spells a nullable type this way, whatever stands beside it.
        let is_nullable = schema.get("nullable").and_then(Json::as_bool) == Some(true);
        if is_nullable && !all.iter().any(|form| form.kinds.meets(Kinds::NULL)) {
            all.push(Alternative {
                kinds: Kinds::NULL,
                ..Alternative::anything()
            });
        }
        all
    }

    /// The forms of a schema that is reached, through `site`, from the one being expanded.
    fn nested_alternatives(&mut self, schema: &'a Json, site: &Json) -> Alternatives<'a> {
        if self.expanding.contains(&address(schema)) {
            let help = "a type can contain itself only through a property or an array item";
            self.error(site.span, "this reference leads back to itself", help);
        } else if self.expanding.len() >= MAX_REFERENCE_DEPTH {
            let message = format!(
                "`$ref`, `allOf`, `anyOf` and `oneOf` chain more than {MAX_REFERENCE_DEPTH} deep"
            );
            self.error(site.span, message, "refer to the final definition directly");
        } else {
            return self.alternatives(schema);
        }
        Rc::new([Alternative::anything()])
    }

    fn referenced_alternatives(&mut self, reference: &'a Json) -> Vec<Alternative<'a>> {
        let Some(definition) = self.resolve(reference) else {
            return vec![Alternative::anything()];
        };
        let mut all = self
            .nested_alternatives(definition.node, reference)
            .to_vec();
        let mut forms = all.iter_mut().filter(|form| form.kinds != Kinds::NULL);
        if let (Some(form), None) = (forms.next(), forms.next())
            && form.kinds.split().count() == 1
            && (form.definition.is_none() || form.branch.is_none())
        {
            form.definition = Some(definition);
        }
        all
    }

    fn product(
        &mut self,
        left: &[Alternative<'a>],
        right: &[Alternative<'a>],
        site: &Json,
    ) -> Vec<Alternative<'a>> {
        let size = |forms: &[Alternative<'_>]| {
            forms.iter().map(|form| form.parts.len() + 1).sum::<usize>()
        };
        let steps = size(left).saturating_mul(size(right)) / 16
            + (size(left) * right.len() + size(right) * left.len()) / 4;
        if self.spend(steps, site.span) {
            let pairs = left
                .iter()
                .flat_map(|a| right.iter().filter_map(|b| a.and(b)));
            let all: Vec<_> = pairs.take(MAX_VARIANTS + 1).collect();
            if all.len().max(right.len()) <= MAX_VARIANTS {
                return all;
            }
            let help = "move each choice into a property of its own";
            self.error(
                site.span,
                format!(
                    "this union has more than {MAX_VARIANTS} variants once it is multiplied out"
                ),
                help,
            );
        }
        vec![Alternative::anything()]
    }
}

fn allows_anything(schema: &Json) -> bool {
    schema.as_bool() == Some(true) || (schema.is_object() && schema.members().is_empty())
}

/// The JSON types that a schema's own keywords allow.
fn own_kinds(schema: &Json) -> Kinds {
    let mut kinds = schema
        .get("type")
        .and_then(Kinds::listed)
        .unwrap_or(Kinds::ALL);
    if schema.get("not").is_some_and(allows_anything) {
        return Kinds::NONE;
    }
    if let Some(excluded) = schema
        .get("not")
        .and_then(|not| Kinds::listed(excluded_type(not)?))
    {
        kinds = kinds.without(excluded);
    }
    let lists = [
        schema.get("const").map(std::slice::from_ref),
        schema.get("enum").map(Json::items),
    ];
    for list in lists.into_iter().flatten() {
        let mut listed = list.iter().map(Kinds::of).fold(Kinds::NONE, BitOr::bitor);
        if schema.get("type").is_some()
            && kinds & Kinds::NUMBER == Kinds::NUMBER
            && listed.meets(Kinds::NUMBER)
        {
            listed = listed | Kinds::NUMBER;
        }
        kinds = kinds & listed;
    }
    kinds
}
