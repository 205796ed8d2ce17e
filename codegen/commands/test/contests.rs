//! Outputs that contradict each other, one group for each `x-combine` that an output holds.

use foldhash::HashSet;
use serde_json::{Value, json};

use crate::schema::combine::{How, Plan, Rule};
use crate::schema::model::{Combine, Field, Hook, Kind, Model, Object, Ty, TypeId};
use crate::schema::sample::Sampler;

/// What several handlers of one hook return.
pub struct Contest {
    /// The property that they disagree on.
    pub path: String,
    /// The weakest comes first.
    pub outputs: Vec<Value>,
}

pub struct Contests<'m> {
    pub model: &'m Model,
    pub sampler: &'m Sampler<'m>,
    pub plan: &'m Plan,
}

impl Contests<'_> {
    pub fn of(&self, hook: &Hook) -> Vec<Contest> {
        match (hook.output, hook.combine.as_deref()) {
            (Some(output), Some(combine)) => vec![Contest {
                path: "output".to_owned(),
                outputs: self.rivals(&Ty::Named(output), combine),
            }],
            (Some(output), None) => self.inside(output, "output", &mut HashSet::default()),
            (None, _) => Vec::new(),
        }
    }

    fn inside(&self, id: TypeId, path: &str, seen: &mut HashSet<TypeId>) -> Vec<Contest> {
        let Some(object) = self.model.object(id).filter(|_| seen.insert(id)) else {
            return Vec::new();
        };
        let mut contests = Vec::new();
        for Rule { wire, how, .. } in self.plan.rules(id) {
            let Some(field) = object.field(wire) else {
                continue;
            };
            let path = format!("{path}.{wire}");
            let found = match (how, field.combine.as_deref()) {
                (How::Nested(inner), _) => self.inside(*inner, &path, seen),
                (_, Some(combine)) => vec![Contest {
                    path,
                    outputs: self.rivals(&field.ty, combine),
                }],
                _ => Vec::new(),
            };
            contests.extend(found.into_iter().map(|Contest { path, outputs }| {
                let values = outputs.into_iter().enumerate();
                let wrap = |(index, value)| self.holding(id, object, field, index, value);
                Contest {
                    path,
                    outputs: values.map(wrap).collect(),
                }
            }));
        }
        contests
    }

    /// An object with `value` in `field`. The properties that come with it differ by `index`.
    fn holding(
        &self,
        id: TypeId,
        object: &Object,
        field: &Field,
        index: usize,
        value: Value,
    ) -> Value {
        let mut holder = self.sampler.minimal(&Ty::Named(id));
        holder[&field.wire] = value;
        if let Some(Combine::Strongest { with, .. }) = field.combine.as_deref() {
            for follower in with.iter().filter_map(|wire| object.field(wire)) {
                holder[&follower.wire] = match (follower.ty.non_null(), &follower.constant) {
                    (Ty::String, None) => json!(format!("text {index}")),
                    (Ty::Integer, None) => json!(index),
                    _ => self.sampler.minimal_field(follower),
                };
            }
        }
        holder
    }

    /// Values of `ty` that `combine` has to settle, the weakest first.
    fn rivals(&self, ty: &Ty, combine: &Combine) -> Vec<Value> {
        let Combine::Strongest { order, .. } = combine else {
            return vec![json!("one"), json!("two")];
        };
        let variant = |label: &Value| {
            let Kind::Union(union) = &self.model.def(ty.named()?).kind else {
                return None;
            };
            let mut variants = union.variants.iter();
            let variant = variants.find(|it| it.tags.iter().any(|tag| label == tag))?;
            let mut value = self.sampler.minimal(&variant.ty);
            value[union.tag.as_deref()?] = label.clone();
            Some(value)
        };
        // The strongest comes twice, to show which of two equals wins.
        let labels = order.iter().rev().chain(order.first());
        labels
            .map(|label| variant(label).unwrap_or_else(|| label.clone()))
            .collect()
    }
}
