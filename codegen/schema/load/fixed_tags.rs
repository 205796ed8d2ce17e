//! Makes a variant always send its tag, where the schema leaves the tag optional or its value open.
//!
//! A definition can serve several unions and also stand alone. It is changed in place for the first
//! union, and copied for the uses that need something else.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::discriminator::Choice;
use super::names::{Name, reachable_from};
use super::tags::{self, listed_values};
use super::{Loader, STEPS_PER_FIELD};
use crate::schema::model::{
    Doc, EnumValue, Field, Hook, Kind, Object, Ty, TypeDef, TypeId, Variant,
};

/// Ends the name of the copy that keeps a definition's tag optional.
const UNTAGGED: &str = "Untagged";

/// A property that a variant must have, with one of these values.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FixedTag {
    pub property: String,
    /// Several strings, or one string, integer or boolean.
    pub values: Vec<Value>,
}

/// A variant whose object needs tags.
struct Need {
    union: TypeId,
    variant: usize,
    tags: Vec<FixedTag>,
    /// Whether some value without the tag fits no other variant, so that one must be added for it.
    keeps_untagged: bool,
}

impl<'a> Loader<'a> {
    /// Finds the tag or the guards of every union, now that all fields are known.
    pub(super) fn settle_unions(&mut self, hooks: &mut [Hook], state: Option<TypeId>) {
        let choices = std::mem::take(&mut self.choices);
        let named_tags = choices
            .iter()
            .filter_map(|(id, choice)| Some((*id, choice.discriminators().first()?.property)));
        let named_tags: HashMap<TypeId, &str> = named_tags.collect();
        let all = (0..self.types.len()).map(TypeId);
        tags::discriminate(
            &mut self.types,
            all,
            &self.names,
            &self.sole_values,
            &named_tags,
        );

        let roots = hooks.iter().map(|hook| hook.input).chain(state);
        let decoded = BTreeSet::from_iter(reachable_from(&self.types, roots.collect()));
        let mut needs: BTreeMap<TypeId, Vec<Need>> = BTreeMap::new();
        let mut changed = HashSet::default();
        for (id, choice) in &choices {
            for (object, need) in self.needs_of(*id, choice, decoded.contains(id)) {
                if object == *id {
                    // The one branch of a `oneOf` has no union around it that could hold a copy.
                    self.fix_tags(object, &need.tags);
                    changed.insert(object);
                } else {
                    needs.entry(object).or_default().push(need);
                }
            }
        }
        changed.extend(self.meet(needs, decoded, hooks));
        let holds_changed = |id: &TypeId| {
            let mut members = self.types[id.0].kind.members().into_iter();
            members.any(|ty| matches!(ty, Ty::Named(id) if changed.contains(id)))
        };
        let again = Vec::from_iter(choices.keys().copied().filter(holds_changed));
        tags::discriminate(
            &mut self.types,
            again.into_iter(),
            &self.names,
            &self.sole_values,
            &named_tags,
        );
    }

    /// What the variants of `id` need, by their objects. `is_decoded` says that an input or the
    /// state reaches the union.
    fn needs_of(
        &mut self,
        id: TypeId,
        choice: &Choice<'a>,
        is_decoded: bool,
    ) -> Vec<(TypeId, Need)> {
        let mut given = self.discriminated_tags(id, choice);
        let Kind::Union(union) = &self.types[id.0].kind else {
            let need = |tags| {
                (
                    id,
                    Need {
                        union: id,
                        variant: 0,
                        tags,
                        keeps_untagged: false,
                    },
                )
            };
            return Vec::from_iter(given.remove("").map(need));
        };
        let mut needs = BTreeMap::new();
        let mut undecided = Vec::new();
        for (at, variant) in union.variants.iter().enumerate() {
            let (&Ty::Named(object), Some(_)) =
                (&variant.ty, tags::object_of(&self.types, &variant.ty))
            else {
                continue;
            };
            if let Some(tags) = given.remove(&variant.name) {
                needs.insert(at, (object, tags, false));
            } else if union.tag.is_none() && !self.optional_constants(object).is_empty() {
                undecided.push((at, object));
            }
        }
        let mut orders = vec![undecided.clone()];
        if !is_decoded {
            // The runtime reads an output, and may try the variants in the schema's order.
            let position = |name: &String| choice.forms.iter().position(|(own, _)| own == name);
            undecided.sort_by_cached_key(|(at, _)| position(&union.variants[*at].name));
            orders.push(undecided);
        }
        let mut steps = 0;
        for order in orders {
            // The earlier variants that take a value which lacks their optional constants.
            let mut lenient: Vec<(TypeId, &Variant)> = Vec::new();
            for (at, object) in order {
                steps += lenient.len() * self.object(object).fields.len() / STEPS_PER_FIELD;
                let mistakes = lenient
                    .iter()
                    .filter_map(|rival| self.mistaken_for(object, *rival));
                match mistakes.min_by_key(|(_, takes_all)| !takes_all) {
                    Some((tag, takes_all)) => {
                        _ = needs.insert(at, (object, vec![tag], is_decoded && !takes_all))
                    }
                    None => lenient.push((object, &union.variants[at])),
                }
            }
        }
        self.spend(steps, self.types[id.0].span);
        let need = |(variant, (object, tags, keeps_untagged))| {
            (
                object,
                Need {
                    union: id,
                    variant,
                    tags,
                    keeps_untagged,
                },
            )
        };
        needs.into_iter().map(need).collect()
    }

    /// The optional properties of an object whose values the schema lists.
    fn optional_constants(&self, id: TypeId) -> Vec<FixedTag> {
        let optional = self
            .object(id)
            .fields
            .iter()
            .filter(|it| !it.required && !it.ty.accepts_null());
        let tags = optional.map(|field| FixedTag {
            property: field.wire.clone(),
            values: listed_values(&self.types, &self.sole_values, id, field),
        });
        tags.filter(|tag| !tag.values.is_empty()).collect()
    }

    /// If `rival` would take a value of the object `id` that leaves out the one property which
    /// tells them apart: that property, and whether `rival` takes every such value.
    fn mistaken_for(
        &self,
        id: TypeId,
        (rival, variant): (TypeId, &Variant),
    ) -> Option<(FixedTag, bool)> {
        let (own, other) = (self.object(id), self.object(rival));
        let contradicts = |field: &Field| {
            let listed = listed_values(&self.types, &self.sole_values, id, field);
            let mut guards = variant
                .guards
                .iter()
                .filter(|(wire, _)| *wire == field.wire);
            guards.any(|(_, value)| !listed.is_empty() && !listed.contains(value))
        };
        let may_fit = |theirs: &Field| {
            own.field(&theirs.wire).is_some_and(|field| {
                !contradicts(field) && may_overlap(&self.types, &field.ty, &theirs.ty)
            })
        };
        let is_told_apart = own
            .fields
            .iter()
            .any(|field| field.required && contradicts(field));
        if is_told_apart || !other.fields.iter().filter(|it| it.required).all(may_fit) {
            return None;
        }
        let theirs = self.optional_constants(rival);
        let tag = self.optional_constants(id).into_iter().find(|tag| {
            theirs.iter().any(|their| {
                their.property == tag.property
                    && their.values.len().min(tag.values.len()) == 1
                    && !their.values.iter().any(|value| tag.values.contains(value))
            })
        })?;
        let always_fits = |theirs: &Field| match own.field(&theirs.wire) {
            Some(field) if field.wire != tag.property => {
                (field.required || !theirs.required)
                    && (theirs.ty == field.ty || theirs.ty == Ty::Any)
            }
            _ => true,
        };
        let takes_all = other.extra == Ty::Any && other.fields.iter().all(always_fits);
        Some((tag, takes_all))
    }

    /// Gives each variant an object with the tags that it needs, and returns those objects.
    /// `decoded` holds the types that inputs and the state reach.
    fn meet(
        &mut self,
        needs: BTreeMap<TypeId, Vec<Need>>,
        mut decoded: BTreeSet<TypeId>,
        hooks: &mut [Hook],
    ) -> Vec<TypeId> {
        let mut fixes: Vec<(TypeId, Vec<FixedTag>)> = Vec::new();
        let mut untagged: HashMap<TypeId, TypeId> = HashMap::default();
        let mut settled: Vec<(TypeId, usize, TypeId)> = Vec::new();
        for (object, mut needs) in needs {
            needs.sort_by_key(|need| self.names[need.union.0].text.clone());
            let is_decoded = decoded.contains(&object);
            let mut copy = |loader: &mut Self, name| {
                let copy = loader.copy_object(object, name);
                decoded.extend(is_decoded.then_some(copy));
                copy
            };
            let fields = self.object(object);
            let is_optional =
                |tag: &FixedTag| fields.field(&tag.property).is_none_or(|it| !it.required);
            if needs.iter().flat_map(|need| &need.tags).any(is_optional) {
                untagged.insert(object, copy(self, self.names[object.0].child(UNTAGGED)));
            }
            let mut versions: HashMap<Vec<FixedTag>, TypeId> = HashMap::default();
            for need in needs {
                let is_first = versions.is_empty();
                let version = *versions.entry(need.tags).or_insert_with_key(|tags| {
                    let name = self.names[need.union.0].child(&self.names[object.0].text);
                    let version = if is_first { object } else { copy(self, name) };
                    fixes.push((version, tags.clone()));
                    version
                });
                settled.push((need.union, need.variant, version));
                if need.keeps_untagged {
                    self.add_untagged_variant(need.union, need.variant, untagged[&object]);
                }
            }
        }
        // Outside these unions the schema lets an input leave the tag out.
        let stand_in = |id: TypeId| untagged.get(&id).copied().unwrap_or(id);
        for id in decoded {
            self.types[id.0].kind.repoint(&stand_in);
        }
        hooks
            .iter_mut()
            .for_each(|hook| hook.input = stand_in(hook.input));
        for (union, variant, object) in settled {
            if let Kind::Union(union) = &mut self.types[union.0].kind {
                union.variants[variant].ty = Ty::Named(object);
            }
        }
        fixes
            .iter()
            .for_each(|(object, tags)| self.fix_tags(*object, tags));
        fixes.into_iter().map(|(object, _)| object).collect()
    }

    fn add_untagged_variant(&mut self, union: TypeId, beside: usize, object: TypeId) {
        let Kind::Union(union) = &mut self.types[union.0].kind else {
            return;
        };
        let mut name = union.variants[beside].name.clone();
        while union
            .variants
            .iter()
            .any(|it| it.name.eq_ignore_ascii_case(&name))
        {
            name.push_str(UNTAGGED);
        }
        union.variants.push(Variant {
            name,
            ty: Ty::Named(object),
            ..union.variants[beside].clone()
        });
    }

    fn copy_object(&mut self, id: TypeId, name: Name) -> TypeId {
        let (def, copy) = (self.types[id.0].clone(), TypeId(self.types.len()));
        let wires = Vec::from_iter(self.object(id).fields.iter().map(|it| it.wire.clone()));
        self.spend(wires.len() * STEPS_PER_FIELD, def.span);
        for wire in wires {
            self.combines.copy_field(id, copy, &wire);
            let sole = self.sole_values.get(&(id, wire.clone())).cloned();
            self.sole_values
                .extend(sole.map(|value| ((copy, wire), value)));
        }
        self.types.push(def);
        self.names.push(name);
        copy
    }

    fn fix_tags(&mut self, id: TypeId, tags: &[FixedTag]) {
        let span = self.types[id.0].span;
        for FixedTag { property, values } in tags {
            let mut field = self
                .object(id)
                .field(property)
                .cloned()
                .unwrap_or_else(|| Field::new(property, Ty::String, span));
            field.required = true;
            field.ty = field.ty.non_null().clone();
            if let [value] = &values[..] {
                field.fix(value.clone());
            } else if listed_values(&self.types, &self.sole_values, id, &field) != *values {
                let name = self.names[id.0].child(&field.name);
                let choice = self.declare(name, Doc::default(), span);
                let value = |wire: &str| EnumValue {
                    wire: wire.to_owned(),
                    doc: Doc::default(),
                };
                self.types[choice.0].kind =
                    Kind::Enum(values.iter().filter_map(Value::as_str).map(value).collect());
                (field.ty, field.alias) = (Ty::Named(choice), None);
            }
            if let Kind::Object(object) = &mut self.types[id.0].kind {
                object.fields.retain(|other| other.wire != field.wire);
                let at = object
                    .fields
                    .partition_point(|other| other.name < field.name);
                object.fields.insert(at, field);
            }
        }
    }

    fn object(&self, id: TypeId) -> &Object {
        tags::object_of(&self.types, &Ty::Named(id)).expect("only objects have tags")
    }
}

/// Whether one JSON value might decode as both types.
fn may_overlap(types: &[TypeDef], a: &Ty, b: &Ty) -> bool {
    let both = a.json_type(types).zip(b.json_type(types));
    both.is_none_or(|(a, b)| a == b)
}
