//! How the outputs of several handlers become one, worked out from the model alone.
//!
//! [`Plan`] is what the emitters print as a table, and [`outputs`] is the reference for the code
//! that reads that table in each language.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use crate::schema::model::{Combine, Field, Hook, Kind, Model, Object, Ty, TypeId};

/// The one output that stands for the `outputs` of a hook's handlers, which come in the order
/// that the handlers ran. There is none if no handler gave one.
pub fn outputs(model: &Model, hook: &Hook, outputs: &[Value]) -> Option<Value> {
    Plan::of(model).outputs(model, hook, outputs)
}

/// How the values given for one place in an output become one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum How {
    /// The first value is taken whole.
    First,
    /// The value whose [`label`] stands earliest in `order` is taken whole. Values that are not
    /// listed are weakest, and among equals the first wins.
    Strongest {
        order: Vec<String>,
        /// The property that holds the label, where the value is a tagged union.
        tag: Option<String>,
    },
    /// The strings are joined with this separator.
    Join(String),
    /// The objects are combined property by property, under the [`Plan::rules`] of this type.
    Nested(TypeId),
}

/// How one property of an object is combined.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rule {
    pub wire: String,
    pub how: How,
    /// The sibling whose `with` lists this property. Only the outputs that gave that sibling's
    /// winning value count here. Following these links never leads in a circle.
    pub follows: Option<String>,
}

/// The rules of all objects that have an `x-combine` somewhere inside.
#[derive(Debug)]
pub struct Plan {
    /// A property without a rule is combined as [`How::First`].
    pub objects: BTreeMap<TypeId, Vec<Rule>>,
}

impl Plan {
    pub fn of(model: &Model) -> Self {
        let mut holders: BTreeMap<TypeId, Vec<TypeId>> = BTreeMap::new();
        let mut found = Vec::new();
        for id in (0..model.types.len()).map(TypeId) {
            for field in model.object(id).map_or(&[][..], |object| &object.fields) {
                if field.combine.is_some() {
                    found.push(id);
                } else if let Some(inner) = nested_object(model, field) {
                    holders.entry(inner).or_default().push(id);
                }
            }
        }
        let mut combined = BTreeSet::new();
        while let Some(id) = found.pop() {
            if combined.insert(id) {
                found.extend(holders.get(&id).into_iter().flatten());
            }
        }
        let objects = combined
            .iter()
            .filter_map(|id| Some((*id, rules(model, model.object(*id)?, &combined))))
            .collect();
        Self { objects }
    }

    /// Like [`outputs`], for a caller that combines many times.
    pub fn outputs(&self, model: &Model, hook: &Hook, outputs: &[Value]) -> Option<Value> {
        self.merge(model, &self.root(model, hook), &Vec::from_iter(outputs))
    }

    /// How the outputs of a hook are combined as a whole.
    pub fn root(&self, model: &Model, hook: &Hook) -> How {
        match (hook.output, &hook.combine) {
            (Some(output), Some(combine)) => how(model, &Ty::Named(output), combine),
            (Some(output), None) if model.object(output).is_some() => How::Nested(output),
            _ => How::First,
        }
    }

    pub fn rules(&self, id: TypeId) -> &[Rule] {
        self.objects.get(&id).map_or(&[], Vec::as_slice)
    }

    fn merge(&self, model: &Model, how: &How, values: &[&Value]) -> Option<Value> {
        let merged = match how {
            How::First => None,
            How::Strongest { order, tag } => strongest(order, tag.as_deref(), values).cloned(),
            How::Join(separator) => {
                let texts = Vec::from_iter(values.iter().filter_map(|value| value.as_str()));
                (!texts.is_empty()).then(|| texts.join(separator).into())
            }
            How::Nested(id) => {
                let objects = Vec::from_iter(values.iter().filter_map(|value| value.as_object()));
                (!objects.is_empty()).then(|| self.merge_objects(model, *id, &objects).into())
            }
        };
        merged.or_else(|| values.first().copied().cloned())
    }

    fn merge_objects(
        &self,
        model: &Model,
        id: TypeId,
        objects: &[&Map<String, Value>],
    ) -> Map<String, Value> {
        let rules = self.rules(id);
        // In an optional property that cannot be null, `null` reads as absent.
        let is_set = |key: &str, value: &Value| {
            let field = model.object(id).and_then(|object| object.field(key));
            !value.is_null() || field.is_none_or(|field| field.ty.accepts_null())
        };
        let mut merged = Map::new();
        for key in objects.iter().flat_map(|object| object.keys()) {
            if merged.contains_key(key) {
                continue;
            }
            let values: Vec<&Value> = sources(rules, key, objects)
                .into_iter()
                .filter_map(|object| object.get(key).filter(|value| is_set(key, value)))
                .collect();
            let how = rule(rules, key).map_or(&How::First, |rule| &rule.how);
            merged.extend(self.merge(model, how, &values).map(|it| (key.clone(), it)));
        }
        merged
    }
}

/// The object type of a field, which may be null as well.
pub fn nested_object(model: &Model, field: &Field) -> Option<TypeId> {
    match field.ty.non_null() {
        Ty::Named(id) => model.object(*id).map(|_| *id),
        _ => None,
    }
}

/// The text by which `strongest` knows a string, a boolean or an integer.
pub fn label(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(number) => super::decode::integer(number).map(|whole| whole.to_string()),
        _ => None,
    }
}

fn rules(model: &Model, object: &Object, combined: &BTreeSet<TypeId>) -> Vec<Rule> {
    let mut leaders = BTreeMap::new();
    for field in &object.fields {
        if let Some(Combine::Strongest { with, .. }) = field.combine.as_deref() {
            leaders.extend(with.iter().map(|follower| (follower, &field.wire)));
        }
    }
    let rule = |field: &Field| Rule {
        wire: field.wire.clone(),
        how: match &field.combine {
            Some(combine) => how(model, &field.ty, combine),
            None => nested_object(model, field)
                .filter(|inner| combined.contains(inner))
                .map_or(How::First, How::Nested),
        },
        follows: leaders.get(&field.wire).map(|leader| (*leader).clone()),
    };
    let all = object.fields.iter().map(rule);
    all.filter(|rule| rule.how != How::First || rule.follows.is_some())
        .collect()
}

fn how(model: &Model, ty: &Ty, combine: &Combine) -> How {
    match combine {
        Combine::Join(separator) => How::Join(separator.clone()),
        Combine::Strongest { order, .. } => How::Strongest {
            order: order.iter().filter_map(label).collect(),
            tag: ty.named().and_then(|id| match &model.def(id).kind {
                Kind::Union(union) => union.tag.clone(),
                _ => None,
            }),
        },
    }
}

fn rule<'r>(rules: &'r [Rule], key: &str) -> Option<&'r Rule> {
    rules.iter().find(|rule| rule.wire == key)
}

/// The objects that the property `key` may come from.
fn sources<'v>(
    rules: &[Rule],
    key: &str,
    objects: &[&'v Map<String, Value>],
) -> Vec<&'v Map<String, Value>> {
    let Some(leader) = rule(rules, key).and_then(|rule| rule.follows.as_deref()) else {
        return objects.to_vec();
    };
    let mut pool = sources(rules, leader, objects);
    if let Some(How::Strongest { order, tag }) = rule(rules, leader).map(|rule| &rule.how) {
        let tag = tag.as_deref();
        let given = Vec::from_iter(pool.iter().filter_map(|object| object.get(leader)));
        if let Some(winner) = strongest(order, tag, &given) {
            let winner = label_of(winner, tag);
            pool.retain(|object| object.get(leader).and_then(|it| label_of(it, tag)) == winner);
        }
    }
    pool
}

/// The first of the strongest values. One without a label, such as `null`, never wins.
fn strongest<'v>(order: &[String], tag: Option<&str>, values: &[&'v Value]) -> Option<&'v Value> {
    let ranked = values.iter().filter_map(|value| {
        let label = label_of(value, tag)?;
        let rank = order.iter().position(|listed| *listed == label);
        Some((rank.unwrap_or(order.len()), *value))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, value)| value)
}

fn label_of(value: &Value, tag: Option<&str>) -> Option<String> {
    label(tag.map_or(Some(value), |tag| value.get(tag))?)
}
