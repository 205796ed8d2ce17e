//! Example values of the model's types.

use std::cell::Cell;
use std::collections::VecDeque;

use serde_json::{Map, Value, json};

use crate::schema::model::{Field, Kind, Model, Ty, TypeId};

/// For each type, how many named types its smallest value nests; none if it has no finite value.
pub fn least_depths(model: &Model) -> Vec<Option<usize>> {
    let mut awaited = vec![0_usize; model.types.len()];
    let mut users = vec![Vec::new(); model.types.len()];
    for (index, def) in model.types.iter().enumerate() {
        let members: Vec<&Ty> = match &def.kind {
            Kind::Object(object) => object
                .fields
                .iter()
                .filter(|field| field.required)
                .map(|field| &field.ty)
                .collect(),
            other => other.members(),
        };
        let named: Vec<TypeId> = members
            .iter()
            .filter_map(|ty| {
                if let Ty::Named(id) = ty {
                    Some(*id)
                } else {
                    None
                }
            })
            .collect();
        // An object needs all its members, and a union any one.
        awaited[index] = match def.kind {
            Kind::Union(_) => usize::from(named.len() == members.len()),
            _ => named.len(),
        };
        named.iter().for_each(|id| users[id.0].push(index));
    }
    let mut depths: Vec<Option<usize>> = awaited
        .iter()
        .map(|count| (*count == 0).then_some(0))
        .collect();
    let mut ready: VecDeque<(usize, usize)> = (0..depths.len())
        .filter(|index| awaited[*index] == 0)
        .map(|index| (index, 0))
        .collect();
    while let Some((index, depth)) = ready.pop_front() {
        for user in users[index].iter().copied() {
            if awaited[user] == 1 {
                depths[user] = Some(depth + 1);
                ready.push_back((user, depth + 1));
            }
            awaited[user] = awaited[user].saturating_sub(1);
        }
    }
    depths
}

/// Makes values that decode, and that encode again unchanged.
pub struct Sampler<'m> {
    model: &'m Model,
    depths: Vec<Option<usize>>,
    /// How many more values may be made. Required types that branch at every level need billions.
    budget: Cell<usize>,
}

impl<'m> Sampler<'m> {
    pub fn new(model: &'m Model) -> Self {
        /// Leaves room for optional levels within the 100 that every package decodes.
        const MAX_REQUIRED_DEPTH: usize = 64;
        let depths = least_depths(model);
        let too_deep = depths.iter().flatten().any(|it| *it > MAX_REQUIRED_DEPTH);
        Self {
            model,
            depths,
            budget: Cell::new(if too_deep { 0 } else { 5_000_000 }),
        }
    }

    /// Whether the values are too deep or too many, so that the later ones are not valid.
    pub fn is_exhausted(&self) -> bool {
        self.budget.get() == 0
    }

    /// A value with only what is required, and with `false`, `0`, `""` or `[]` wherever one fits.
    pub fn minimal(&self, ty: &Ty) -> Value {
        self.budget.set(self.budget.get().saturating_sub(1));
        match ty {
            _ if self.is_exhausted() => Value::Null,
            Ty::Any | Ty::Null | Ty::Nullable(_) => Value::Null,
            Ty::Bool | Ty::AnyButNull => json!(false),
            Ty::Integer | Ty::Number | Ty::Instant => json!(0),
            Ty::String => json!(""),
            Ty::List(_) => json!([]),
            Ty::Map(_) => json!({}),
            Ty::Named(id) => match &self.model.def(*id).kind {
                Kind::Object(object) => {
                    let required = object.fields.iter().filter(|field| field.required);
                    required
                        .map(|field| (field.wire.clone(), self.minimal_field(field)))
                        .collect()
                }
                Kind::Enum(values) => json!(values[0].wire),
                Kind::Union(union) => {
                    let depth = |ty: &Ty| {
                        if let Ty::Named(id) = ty {
                            self.depths[id.0].map_or(usize::MAX, |depth| depth + 1)
                        } else {
                            0
                        }
                    };
                    union
                        .variants
                        .iter()
                        .min_by_key(|variant| depth(&variant.ty))
                        .map_or(Value::Null, |variant| self.minimal(&variant.ty))
                }
            },
        }
    }

    pub fn minimal_field(&self, field: &Field) -> Value {
        field
            .constant
            .clone()
            .unwrap_or_else(|| self.minimal(&field.ty))
    }

    /// A value with every property set. Each named type is filled in once, and is minimal after that.
    pub fn full(&self, ty: &Ty) -> Value {
        self.fill(ty, &mut Vec::new(), 0)
    }

    fn fill(&self, ty: &Ty, filled: &mut Vec<TypeId>, depth: usize) -> Value {
        const MAX_DEPTH: usize = 24;
        let mut inner = |ty| self.fill(ty, filled, depth + 1);
        match ty {
            _ if depth > MAX_DEPTH => self.minimal(ty),
            Ty::Any | Ty::AnyButNull => json!({"list": [1, -2.5, null, false], "text": ""}),
            Ty::Null => Value::Null,
            Ty::Bool => json!(true),
            Ty::Integer => json!(-9_007_199_254_740_991_i64),
            Ty::Number => json!(0.1 + 0.2),
            Ty::String => json!("a \"quoted\" \\ line\nwith é, 語 and 🙂"),
            Ty::Instant => json!(1_784_203_878_038_i64),
            Ty::List(item) => json!([inner(item), self.minimal(item)]),
            Ty::Map(item) => json!({"key": inner(item), "Key": self.minimal(item)}),
            Ty::Nullable(item) => inner(item),
            Ty::Named(id) if filled.contains(id) => self.minimal(ty),
            Ty::Named(id) => {
                filled.push(*id);
                match &self.model.def(*id).kind {
                    Kind::Object(object) => {
                        let value = |field: &Field| {
                            (
                                field.wire.clone(),
                                field
                                    .constant
                                    .clone()
                                    .unwrap_or_else(|| self.fill(&field.ty, filled, depth + 1)),
                            )
                        };
                        object
                            .fields
                            .iter()
                            .map(value)
                            .collect::<Map<_, _>>()
                            .into()
                    }
                    Kind::Enum(values) => json!(values[values.len() - 1].wire),
                    Kind::Union(union) => self.fill(&union.variants[0].ty, filled, depth + 1),
                }
            }
        }
    }
}
