//! Multiplies out `$ref`, `allOf`, `anyOf` and `oneOf` into the plain forms that a value can take.
//! It never looks into properties or items, so it ends on recursive types.

use std::rc::Rc;

use foldhash::HashSet;
use serde_json::Value;

use super::discriminator::Discriminator;
use super::documents::Definition;
use super::keywords::INSTANT_FORMAT;
use super::kinds::{Kinds, own_kinds};
use super::structure::{branches, gives_shape, is_never};
use super::{Loader, MAX_REFERENCE_DEPTH, MAX_VARIANTS, address};
use crate::text::json::{Data, Json};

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
        self.parts
            .iter()
            .flat_map(|part| part.members())
            .any(gives_shape)
            || self.is_instant()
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
        } else if all.is_empty() {
            self.note_never(schema);
        }
        let all: Alternatives<'a> = all.into();
        self.known_alternatives.insert(address(schema), all.clone());
        all
    }

    /// Whether a schema says outright that no value satisfies it. One whose keywords merely
    /// contradict each other does not, since that is more likely a mistake.
    pub(super) fn is_never(&mut self, schema: &'a Json) -> bool {
        self.alternatives(schema).is_empty() && self.nevers.contains(&address(schema))
    }

    /// Notes a schema without forms as `never`, if that is where it has them from.
    fn note_never(&mut self, schema: &'a Json) {
        let target = schema.get("$ref").and_then(|it| self.resolve(it));
        let is_noted = |schema: &Json| self.nevers.contains(&address(schema));
        let mut members = schema.get("allOf").into_iter().flat_map(Json::items);
        if is_never(schema)
            || target.is_some_and(|target| is_noted(target.node))
            || members.any(is_noted)
            || (branches(schema).next().is_some() && branches(schema).all(is_noted))
        {
            self.nevers.insert(address(schema));
        }
    }

    /// The forms of a schema without its own `oneOf`, `anyOf` and children.
    fn shared_alternatives(&mut self, schema: &'a Json) -> Vec<Alternative<'a>> {
        self.check_keywords(schema);
        let own = Alternative {
            kinds: own_kinds(schema),
            parts: vec![schema],
            definition: None,
            branch: None,
        };
        if let Some(cases) = self.case_alternatives(&own) {
            return cases;
        }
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
        all
    }

    /// The forms of all of `branches`, or as many as show that there are too many.
    pub(super) fn branch_alternatives(
        &mut self,
        branches: impl IntoIterator<Item = &'a Json>,
    ) -> Vec<Alternative<'a>> {
        let mut all = Vec::new();
        for branch in branches {
            let forms = self.nested_alternatives(branch, branch);
            all.extend(forms.iter().map(|form| Alternative {
                branch: form.branch.or(Some(branch)),
                ..form.clone()
            }));
            if all.len() > MAX_VARIANTS {
                break;
            }
        }
        all
    }

    /// The forms of a parent's children. The parent is one of them if its `mapping` says so.
    fn child_alternatives(
        &mut self,
        parent: &'a Json,
        shared: &[Alternative<'a>],
    ) -> Option<Vec<Alternative<'a>>> {
        let family = self.family(parent).filter(|it| !it.unlisted.is_empty())?;
        let mut all = Vec::new();
        for child in family.unlisted.iter().take(MAX_VARIANTS + 1) {
            let forms = self.branch_alternatives([child.node]);
            let is_one = forms.len() == 1;
            all.extend(forms.into_iter().map(|form| Alternative {
                definition: is_one.then(|| child.clone()).or(form.definition),
                ..form
            }));
        }
        let mapping = Discriminator::of(parent)?.mapping.iter();
        let mut targets = mapping.filter_map(|entry| self.documents.peek(&entry.value));
        if targets.any(|target| std::ptr::eq(target.node, parent)) {
            all.extend_from_slice(shared);
        }
        Some(self.product(&[Alternative::anything()], &all, parent))
    }

    fn expand(&mut self, schema: &'a Json) -> Vec<Alternative<'a>> {
        let mut all = self.shared_alternatives(schema);
        if let Some(children) = self.child_alternatives(schema, &all) {
            all = children;
        }
        let lists = ["oneOf", "anyOf"]
            .into_iter()
            .filter_map(|it| schema.get(it));
        for list in lists.filter(|list| !list.items().is_empty()) {
            // A branch that includes this schema is complete, and stays its definition's type.
            let is_heir =
                |form: &Alternative<'_>| form.parts.iter().any(|it| std::ptr::eq(*it, schema));
            let forms = self.branch_alternatives(list.items());
            let (heirs, others): (Vec<_>, Vec<_>) = forms.into_iter().partition(is_heir);
            all = self.product(&all, &others, list);
            if !heirs.is_empty() {
                all = self.product(&[Alternative::anything()], &[heirs, all].concat(), list);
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
        let family = self.family(definition.node);
        if family.is_some_and(|it| it.inclusions.contains(&address(reference))) {
            return self.shared_alternatives(definition.node);
        }
        let leads_on = self.takes_titles && definition.place.is_some();
        let mut all = self
            .nested_alternatives(definition.node, reference)
            .to_vec();
        let mut forms = all.iter_mut().filter(|form| form.kinds != Kinds::NULL);
        if let (Some(form), None) = (forms.next(), forms.next())
            && form.kinds.split().count() == 1
            && (form.definition.is_none() || (form.branch.is_none() && !leads_on))
        {
            form.definition = Some(definition);
        }
        all
    }

    pub(super) fn product(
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
