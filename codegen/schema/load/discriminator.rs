//! OpenAPI's `discriminator`: which values of its property stand for which variant.

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::alternatives::Alternative;
use super::fixed_tags::FixedTag;
use super::structure::{bare_reference, branches};
use super::tags::listed_values;
use super::{Loader, address};
use crate::schema::model::{Kind, Ty, TypeId};
use crate::text::diagnostic::closest;
use crate::text::json::{Json, Member};

#[derive(Clone, Copy)]
pub struct Discriminator<'a> {
    pub property: &'a str,
    /// Each value is a reference or the name of a definition.
    pub mapping: &'a [Member],
    owner: &'a Json,
}

/// A type that a `discriminator` may govern.
#[derive(Default)]
pub struct Choice<'a> {
    /// The form of each variant of a union, by the variant's name. A `oneOf` with one branch gives
    /// an object and no union, and its form has the empty name.
    pub forms: Vec<(String, Alternative<'a>)>,
    /// Discriminators that stand beside a reference to the type.
    pub beside_references: Vec<Discriminator<'a>>,
}

/// One of the objects that a discriminator chooses among.
struct Candidate<'c, 'a> {
    variant: &'c str,
    form: &'c Alternative<'a>,
    object: TypeId,
    /// The values that its own schema lists for the property.
    listed: Vec<Value>,
}

impl<'a> Discriminator<'a> {
    pub fn of(schema: &'a Json) -> Option<Self> {
        let keyword = schema.get("discriminator")?;
        Some(Self {
            property: keyword.get("propertyName")?.as_str()?,
            mapping: keyword.get("mapping").map_or(&[], Json::members),
            owner: schema,
        })
    }
}

impl<'a> Choice<'a> {
    /// Each discriminator once, the outermost first.
    pub fn discriminators(&self) -> Vec<Discriminator<'a>> {
        let parts = self.forms.iter().flat_map(|(_, form)| &form.parts);
        let mut all = self.beside_references.clone();
        all.extend(parts.filter_map(|part| Discriminator::of(part)));
        let mut seen = HashSet::default();
        all.retain(|it| seen.insert(address(it.owner)));
        all
    }
}

impl<'a> Loader<'a> {
    /// Notes the discriminators at a site that the forms of its type `ty` do not show.
    pub(super) fn note_discriminators(
        &mut self,
        ty: &Ty,
        schemas: &[&'a Json],
        forms: &[Alternative<'a>],
    ) {
        let Ty::Named(id) = ty.non_null() else { return };
        let beside = schemas
            .iter()
            .filter(|schema| bare_reference(schema).is_some());
        for discriminator in beside.filter_map(|schema| Discriminator::of(schema)) {
            self.choices
                .entry(*id)
                .or_default()
                .beside_references
                .push(discriminator);
        }
        let mut objects = forms.iter().filter(|form| form.has_shape());
        if let (Some(form), None) = (objects.next(), objects.next()) {
            let lists_it = |part: &&Json| {
                Discriminator::of(part).is_some()
                    && branches(part).any(|it| form.branch.is_some_and(|own| std::ptr::eq(own, it)))
            };
            if form.parts.iter().any(lists_it) {
                let forms = &mut self.choices.entry(*id).or_default().forms;
                forms.extend(forms.is_empty().then(|| (String::new(), form.clone())));
            }
        }
    }

    /// The tags that the discriminators of the type `id` give its variants, by the variant's name.
    pub(super) fn discriminated_tags(
        &mut self,
        id: TypeId,
        choice: &Choice<'a>,
    ) -> HashMap<String, Vec<FixedTag>> {
        let types: HashMap<String, Ty> = match &self.types[id.0].kind {
            Kind::Union(union) => union
                .variants
                .iter()
                .map(|it| (it.name.clone(), it.ty.clone()))
                .collect(),
            _ => HashMap::from_iter([(String::new(), Ty::Named(id))]),
        };
        let mut tags: HashMap<String, Vec<FixedTag>> = HashMap::default();
        for discriminator in choice.discriminators() {
            let is_owner = |schema: &&Json| std::ptr::eq(*schema, discriminator.owner);
            let governs_all = choice
                .beside_references
                .iter()
                .any(|it| is_owner(&it.owner));
            let governed = choice
                .forms
                .iter()
                .filter(|(_, form)| governs_all || form.parts.iter().any(is_owner));
            let candidates = Vec::from_iter(governed.filter_map(|(variant, form)| {
                let Ty::Named(object) = *types.get(variant)? else {
                    return None;
                };
                let Kind::Object(fields) = &self.types[object.0].kind else {
                    return None;
                };
                let field = fields.field(discriminator.property);
                let listed =
                    field.map(|it| listed_values(&self.types, &self.sole_values, object, it));
                Some(Candidate {
                    variant,
                    form,
                    object,
                    listed: listed.unwrap_or_default(),
                })
            }));
            let mut owners: HashMap<&Value, usize> = HashMap::default();
            for value in candidates.iter().flat_map(|candidate| &candidate.listed) {
                *owners.entry(value).or_default() += 1;
            }
            let targets = self.mapping_targets(discriminator, &candidates);
            for candidate in &candidates {
                let is_distinct = candidate.listed.iter().all(|value| owners[value] == 1);
                let values = match &candidate.listed[..] {
                    [_] => candidate.listed.clone(),
                    [_, ..] if is_distinct => candidate.listed.clone(),
                    _ => self.assigned_values(candidate, &targets),
                };
                let tag = FixedTag {
                    property: discriminator.property.to_owned(),
                    values,
                };
                if let Some(tag) = self.as_far_as_needed(tag, candidate.object, &candidate.listed) {
                    let own = tags.entry(candidate.variant.to_owned()).or_default();
                    own.extend(
                        own.iter()
                            .all(|it| it.property != tag.property)
                            .then_some(tag),
                    );
                }
            }
        }
        tags
    }

    /// The keys of the `mapping` by the schema that they lead to.
    fn mapping_targets(
        &mut self,
        discriminator: Discriminator<'a>,
        candidates: &[Candidate<'_, 'a>],
    ) -> HashMap<usize, Vec<&'a str>> {
        let definitions = candidates
            .iter()
            .filter_map(|it| self.definition_of(it.form));
        let by_name: HashMap<String, &Json> = definitions.collect();
        let mut targets: HashMap<usize, Vec<&str>> = HashMap::default();
        for Member { key, value, .. } in discriminator.mapping {
            // pydantic writes a whole schema here for a union inside a union.
            let Some(text) = value.as_str() else { continue };
            match by_name
                .get(text)
                .copied()
                .or_else(|| Some(self.documents.peek(value)?.node))
            {
                Some(target) => targets.entry(address(target)).or_default().push(key),
                None => {
                    let name = text.rsplit('/').next().unwrap_or_default();
                    let help = closest(name, by_name.keys().map(String::as_str)).map_or_else(
                        || "refer to one of the variants".to_owned(),
                        |near| format!("did you mean `{near}`?"),
                    );
                    self.warn(
                        value.span,
                        format!("`{text}` leads to no schema, so the tag `{key}` picks no variant"),
                        help,
                    );
                }
            }
        }
        targets
    }

    /// The values for a variant whose own schema does not tell it apart: those of the `mapping`,
    /// else the name of its definition.
    fn assigned_values(
        &mut self,
        candidate: &Candidate<'_, 'a>,
        targets: &HashMap<usize, Vec<&str>>,
    ) -> Vec<Value> {
        let Candidate { form, listed, .. } = candidate;
        let definition = self.definition_of(form);
        let own = definition
            .as_ref()
            .and_then(|(_, node)| targets.get(&address(node)));
        // The target may also be a union that the variant belongs to, or a schema that it extends.
        let is_around = |part: &&&Json| definition.is_none() || branches(part).next().is_some();
        let mut around = form.parts.iter().filter(is_around);
        if let Some(keys) = own.or_else(|| around.find_map(|part| targets.get(&address(part)))) {
            return keys.iter().map(|key| Value::from(*key)).collect();
        }
        let name = definition.map(|(name, _)| Value::from(name));
        let name = name.filter(|name| listed.is_empty() || listed.contains(name));
        name.map_or_else(|| listed.clone(), |name| vec![name])
    }

    /// The key and the schema of the definition that a variant was written as.
    fn definition_of(&mut self, form: &Alternative<'a>) -> Option<(String, &'a Json)> {
        let referred = form
            .branch
            .and_then(bare_reference)
            .and_then(|it| self.resolve(it));
        let definition = referred.or_else(|| form.definition.clone())?;
        Some((definition.name, definition.node))
    }

    /// `tag` with values of its field's type, unless the object has that tag already or cannot have it.
    fn as_far_as_needed(
        &self,
        mut tag: FixedTag,
        object: TypeId,
        listed: &[Value],
    ) -> Option<FixedTag> {
        let Kind::Object(object) = &self.types[object.0].kind else {
            return None;
        };
        let field = object.field(&tag.property);
        if let Some(Ty::Integer | Ty::Number | Ty::Bool) = field.map(|field| field.ty.non_null()) {
            // The keys of a mapping are text, whatever the property's type.
            let [value] = &tag.values[..] else {
                return None;
            };
            let value = value
                .as_str()
                .map_or(Some(value.clone()), |text| text.parse().ok());
            tag.values = vec![value.filter(|value: &Value| value.is_i64() || value.is_boolean())?];
        }
        let is_sent = field.is_some_and(|field| field.required && !field.ty.accepts_null());
        let has_it = is_sent && tag.values == listed;
        (!has_it && !tag.values.is_empty()).then_some(tag)
    }
}
