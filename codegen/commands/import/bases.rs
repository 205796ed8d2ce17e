//! Moves the properties that several inputs share into base types.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::draft::{Body, Draft, Property};
use crate::reader::names::{HOOK_WORDS, most_common};
use crate::text::naming::words;

/// The properties of every input make one base. Those of only some make one if an SDK has it too.
pub fn extract(draft: &mut Draft) {
    let is_object = |def: &usize| matches!(draft.defs[*def].body, Body::Object { .. });
    let inputs: Vec<usize> = draft
        .hooks
        .iter()
        .map(|it| it.input)
        .filter(is_object)
        .collect();
    // Each distinct property, as each input that has it declares it.
    let mut positions = HashMap::default();
    let mut shared: Vec<(Vec<usize>, Vec<Property>)> = Vec::new();
    for input in &inputs {
        for it in draft.properties(*input) {
            let at = *positions
                .entry((&it.wire, &it.name, &it.ty, it.required))
                .or_insert(shared.len());
            if at == shared.len() {
                shared.push(Default::default());
            }
            shared[at].0.push(*input);
            shared[at].1.push(it.clone());
        }
    }
    let mut groups: BTreeMap<(Option<String>, Vec<usize>), Vec<Property>> = BTreeMap::new();
    for (users, twins) in shared.into_iter().filter(|(users, _)| users.len() > 1) {
        let base = most_common(twins.iter().filter_map(|it| it.base.clone())).map(|(name, _)| name);
        let doc = most_common(twins.iter().filter_map(|it| it.doc.clone())).map(|(doc, _)| doc);
        let property = Property {
            doc,
            base: base.clone(),
            ..twins[0].clone()
        };
        match base {
            _ if users.len() == inputs.len() => {
                groups.entry((None, users)).or_default().push(property)
            }
            Some(_) => groups.entry((base, users)).or_default().push(property),
            None => {}
        }
    }
    for ((_, users), moved) in groups {
        let declared = most_common(moved.iter().filter_map(|it| it.base.as_deref()));
        let name = declared.map_or("BaseInput".to_owned(), |(name, _)| {
            Vec::from_iter(
                words(name)
                    .into_iter()
                    .filter(|it| !HOOK_WORDS.contains(&it.as_str())),
            )
            .join("_")
        });
        let base = draft.define(&[if name.is_empty() { "BaseInput" } else { &name }]);
        let wires: HashSet<&str> = moved.iter().map(|it| it.wire.as_str()).collect();
        for user in users {
            if let Body::Object { bases, properties } = &mut draft.defs[user].body {
                bases.push(base);
                properties.retain(|it| !wires.contains(it.wire.as_str()));
            }
        }
        draft.defs[base].body = Body::object(moved);
    }
}
