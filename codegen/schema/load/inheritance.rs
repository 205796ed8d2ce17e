//! Unions that are not written as a plain `oneOf`: OpenAPI's parents and children, and an `allOf`
//! of conditions on one tag.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::alternatives::Alternative;
use super::discriminator::Discriminator;
use super::documents::Definition;
use super::kinds::Kinds;
use super::structure::{bare_reference, branches};
use super::{Loader, address};
use crate::text::json::{Json, Member};

/// A schema with a `discriminator`, and the schemas that include it with `allOf`.
#[derive(Default)]
pub struct Family<'a> {
    /// The variants of a parent that has no `oneOf` or `anyOf` to list them.
    pub unlisted: Vec<Definition<'a>>,
    /// The references by which variants include the parent. They mean its properties, not its union.
    pub inclusions: HashSet<usize>,
}

/// The definitions in one `$defs` or the like, by each schema that they include.
pub type Heirs<'a> = HashMap<usize, Vec<Definition<'a>>>;

impl<'a> Loader<'a> {
    /// The family of a schema that has a `discriminator`.
    pub(super) fn family(&mut self, parent: &'a Json) -> Option<Rc<Family<'a>>> {
        let discriminator = Discriminator::of(parent)?;
        if let Some(known) = self.families.get(&address(parent)) {
            return Some(known.clone());
        }
        let mut variants = Vec::from_iter(branches(parent));
        let mut family = Family::default();
        if variants.is_empty() {
            family.unlisted = self.children(parent, discriminator);
            variants.extend(family.unlisted.iter().map(|child| child.node));
        }
        let references =
            self.references_under(variants, &["allOf", "oneOf", "anyOf"], Some(parent));
        let inclusions = references
            .into_iter()
            .filter(|(_, target)| std::ptr::eq(*target, parent));
        family
            .inclusions
            .extend(inclusions.map(|(reference, _)| address(reference)));
        let family = Rc::new(family);
        self.families.insert(address(parent), family.clone());
        Some(family)
    }

    /// The schemas that include `parent`, among its neighbours and the targets of its `mapping`.
    fn children(
        &mut self,
        parent: &'a Json,
        discriminator: Discriminator<'a>,
    ) -> Vec<Definition<'a>> {
        let repeats = |base: &&Json| {
            Discriminator::of(base).is_some_and(|it| it.property == discriminator.property)
        };
        if self.bases(parent).iter().any(repeats) {
            return Vec::new();
        }
        let mapping = discriminator.mapping.iter();
        let mut children = Vec::from_iter(mapping.filter_map(|it| self.documents.peek(&it.value)));
        children.retain(|child| {
            self.bases(child.node)
                .iter()
                .any(|it| std::ptr::eq(*it, parent))
        });
        if let Some(container) = self.documents.identifiers.container_of(parent) {
            let heirs = self.heirs_in(container).get(&address(parent));
            // Beside a `mapping`, a definition that adds nothing is another name for the parent.
            let is_child = |heir: &&Definition<'_>| {
                discriminator.mapping.is_empty() || bare_reference(heir.node).is_none()
            };
            children.extend(heirs.into_iter().flatten().filter(is_child).cloned());
        }
        let mut seen = HashSet::default();
        children.retain(|child| seen.insert(address(child.node)));
        children
    }

    fn heirs_in(&mut self, container: &'a Json) -> &Heirs<'a> {
        if !self.heirs.contains_key(&address(container)) {
            let mut heirs = Heirs::default();
            for Member { key, value, .. } in container
                .members()
                .iter()
                .filter(|it| it.value.get("allOf").is_some())
            {
                for base in self.bases(value) {
                    heirs.entry(address(base)).or_default().push(Definition {
                        node: value,
                        name: key.clone(),
                        place: None,
                    });
                }
            }
            self.heirs.insert(address(container), heirs);
        }
        &self.heirs[&address(container)]
    }

    /// The definitions that `schema` includes, directly or through others.
    fn bases(&mut self, schema: &'a Json) -> Vec<&'a Json> {
        let references = self.references_under(vec![schema], &["allOf"], None);
        references.into_iter().map(|(_, target)| target).collect()
    }

    /// Each `$ref` that `pending` lead to through `$ref` and `keywords`, with its target. It does
    /// not look into `end`.
    fn references_under(
        &mut self,
        mut pending: Vec<&'a Json>,
        keywords: &[&str],
        end: Option<&Json>,
    ) -> Vec<(&'a Json, &'a Json)> {
        let mut seen = HashSet::<usize>::from_iter(end.map(address));
        let mut found = Vec::new();
        while let Some(schema) = pending.pop() {
            if !seen.insert(address(schema)) || !self.spend(1, schema.span) {
                continue;
            }
            pending.extend(
                keywords
                    .iter()
                    .filter_map(|it| schema.get(it))
                    .flat_map(Json::items),
            );
            if let Some(reference) = schema.get("$ref")
                && let Some(target) = self.documents.peek(reference)
            {
                found.push((reference, target.node));
                pending.push(target.node);
            }
        }
        found
    }

    /// The forms of an object that is written as one `if` and `then` for each value of its tag, as
    /// ts-json-schema-generator writes a `@discriminator`. Conditions that add no property are
    /// constraints, and give no union.
    pub(super) fn case_alternatives(
        &mut self,
        own: &Alternative<'a>,
    ) -> Option<Vec<Alternative<'a>>> {
        let schema = own.parts[0];
        let cases = schema.get("allOf")?.items().iter().map(case_of);
        let cases: Vec<Case<'a>> = cases.collect::<Option<_>>()?;
        let tag = cases.first()?.tag;
        let declared = schema.get("properties")?;
        let requires_tag = |schema: &Json| {
            let names = schema.get("required").map_or(&[][..], Json::items);
            names.iter().any(|name| name.as_str() == Some(tag))
        };
        let adds = |case: &Case<'_>| {
            let mut mentioned = case
                .then
                .get("properties")
                .into_iter()
                .flat_map(Json::members);
            case.then.get("$ref").is_some() || mentioned.any(|it| declared.get(&it.key).is_none())
        };
        let mut values = HashSet::default();
        let is_union = own.kinds == Kinds::OBJECT
            && requires_tag(schema)
            && schema.get("$ref").is_none()
            && branches(schema).next().is_none()
            && cases
                .iter()
                .all(|case| case.tag == tag && values.insert(case.value))
            && cases.iter().any(adds);
        let listed = declared.get(tag)?.get("enum")?.items();
        if !is_union
            || !listed
                .iter()
                .all(|it| it.as_str().is_some_and(|it| values.contains(it)))
        {
            return None;
        }
        let mut all = Vec::new();
        for case in cases {
            let forms = self.branch_alternatives([case.then]);
            let fixes_tag = |part: &&Json| {
                let constant = part
                    .get("properties")
                    .and_then(|it| it.get(tag)?.get("const")?.as_str());
                requires_tag(part) && constant == Some(case.value)
            };
            // A definition that says all there is to say stays the variant's type.
            if declared.members().len() == 1
                && forms
                    .iter()
                    .all(|it| it.kinds == Kinds::OBJECT && it.parts.iter().any(fixes_tag))
            {
                all.extend(forms);
            } else {
                let condition = self.alternatives(case.condition);
                let tagged = self.product(std::slice::from_ref(own), &condition, case.then);
                all.extend(self.product(&tagged, &forms, case.then));
            }
        }
        Some(self.product(&[Alternative::anything()], &all, schema))
    }
}

/// `{"if": {"properties": {tag: {"const": value}}}, "then": then}`.
struct Case<'a> {
    tag: &'a str,
    value: &'a str,
    condition: &'a Json,
    then: &'a Json,
}

fn case_of(schema: &Json) -> Option<Case<'_>> {
    let (condition, then) = (schema.get("if")?, schema.get("then")?);
    let [tag] = condition.get("properties")?.members() else {
        return None;
    };
    let required = condition.get("required").map_or(&[][..], Json::items);
    let mut keys = condition.members().iter().map(|member| member.key.as_str());
    let tests_only_tag = keys.all(|key| matches!(key, "properties" | "required" | "type"))
        && required.iter().all(|name| name.as_str() == Some(&tag.key));
    (tests_only_tag && schema.members().len() == 2).then_some(Case {
        tag: &tag.key,
        value: tag.value.get("const")?.as_str()?,
        condition,
        then,
    })
}
