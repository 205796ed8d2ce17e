//! How the outputs of several handlers become one.
//!
//! A rule is for one place in an output, and by default the first value wins. Its keys:
//!
//! - `strongest`: values, or the values of a union's `tag`, from the strongest to the weakest.
//! - `join`: the separator between texts.
//! - `nested`: the type by whose rules objects are combined property by property.
//! - `follows`: only the outputs that gave the winning value of this sibling count.

use std::sync::OnceLock;

use super::json::{Object, Value};
use super::rules::RULES;

/// The one output that stands for the `outputs` of a hook's handlers.
pub(super) fn combine(hook: &str, mut outputs: Vec<Value>) -> Option<Value> {
    if outputs.len() < 2 {
        return outputs.pop();
    }
    merge(&table()["hooks"][hook], &Vec::from_iter(&outputs))
}

fn table() -> &'static Value {
    static TABLE: OnceLock<Value> = OnceLock::new();
    TABLE.get_or_init(|| serde_json::from_str(RULES).expect("the rules are JSON"))
}

fn merge(rule: &Value, values: &[&Value]) -> Option<Value> {
    let texts = Vec::from_iter(values.iter().filter_map(|value| value.as_str()));
    let objects = Vec::from_iter(values.iter().filter_map(|value| value.as_object()));
    match (rule["join"].as_str(), rule["nested"].as_str()) {
        (Some(separator), _) if !texts.is_empty() => Some(texts.join(separator).into()),
        (_, Some(name)) if !objects.is_empty() => {
            Some(merge_objects(&table()["objects"][name], &objects).into())
        }
        _ => strongest(rule, values).or(values.first().copied()).cloned(),
    }
}

fn merge_objects(rules: &Value, objects: &[&Object]) -> Object {
    let mut merged = Object::new();
    for key in objects.iter().flat_map(|object| object.keys()) {
        if !merged.contains_key(key) {
            let values = values_of(&sources(rules, key, objects), key);
            merged.extend(merge(&rules[key], &values).map(|value| (key.clone(), value)));
        }
    }
    merged
}

/// The objects that the property `key` may come from.
fn sources<'a>(rules: &Value, key: &str, objects: &[&'a Object]) -> Vec<&'a Object> {
    let Some(leader) = rules[key]["follows"].as_str() else {
        return objects.to_vec();
    };
    let (rule, mut pool) = (&rules[leader], sources(rules, leader, objects));
    let winner = strongest(rule, &values_of(&pool, leader)).and_then(|value| label(rule, value));
    pool.retain(|object| object.get(leader).and_then(|value| label(rule, value)) == winner);
    pool
}

fn values_of<'a>(objects: &[&'a Object], key: &str) -> Vec<&'a Value> {
    objects.iter().filter_map(|it| it.get(key)).collect()
}

/// The first of the strongest values. One that is not listed is weakest, and `null` never wins.
fn strongest<'a>(rule: &Value, values: &[&'a Value]) -> Option<&'a Value> {
    let order = rule["strongest"].as_array()?;
    let ranked = values.iter().filter_map(|&value| {
        let label = label(rule, value)?;
        let rank = order.iter().position(|listed| *listed == label);
        Some((rank.unwrap_or(order.len()), value))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, value)| value)
}

fn label(rule: &Value, value: &Value) -> Option<String> {
    match rule["tag"].as_str().map_or(value, |tag| &value[tag]) {
        Value::String(text) => Some(text.clone()),
        scalar @ (Value::Bool(_) | Value::Number(_)) => Some(scalar.to_string()),
        _ => None,
    }
}
