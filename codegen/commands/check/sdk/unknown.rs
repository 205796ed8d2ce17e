//! Finds the hooks that an SDK has and the schema lacks.

use std::collections::{BTreeMap, BTreeSet};

use super::families::{Families, Family};
use super::index::Index;
use super::lists::{Role, Vocabulary};
use super::names::{HOOK_WORDS, Names, has_word, key};
use super::slots::Slots;
use super::tables::{Kind, Table};
use crate::commands::check::finding::{Finding, Part, Place, Rule};
use crate::schema::model::Model;
use crate::text::naming;

/// The names of slots that stand among the known ones and are declared, as those are, with a type
/// named after the slot. They are spelled as the SDK's strings or else the schema would.
pub fn in_slots(
    names: &Names,
    index: &Index<'_>,
    families: &Families<'_>,
    slots: &[Slots<'_>],
) -> BTreeSet<String> {
    let mut found = BTreeMap::new();
    for (core, owner, slot) in Slots::siblings(slots, index) {
        let core_key = core.concat();
        let is_named = |family: &Family| {
            let expected = family.affix.around(&core_key);
            slot.types().any(|name| key(name) == expected)
        };
        let has_input = families.input.as_ref().is_some_and(|input| {
            is_named(input) || families.by_key.contains_key(&input.affix.around(&core_key))
        });
        let among_hooks = owner.is_some_and(|owner| has_word(owner, HOOK_WORDS));
        let has_handler = among_hooks && families.handler.as_ref().is_some_and(is_named);
        if !names.has_key(&core_key) && (has_input || has_handler) {
            found.insert(core_key, spell(&core, names));
        }
    }
    if !found.is_empty() {
        for file in &index.files {
            let quoted = (0..file.outline.tokens.len()).filter(|at| {
                let token = &file.outline.tokens[*at];
                token.quoted && token.key
            });
            for text in quoted.map(|at| file.token(at)) {
                found
                    .entry(key(text))
                    .and_modify(|wire| text.clone_into(wire));
            }
        }
    }
    found.into_values().collect()
}

/// A wire name in the style of the schema's.
fn spell(words: &[String], names: &Names) -> String {
    let wires = names.wires();
    let separator = ["_", "-", "."]
        .into_iter()
        .find(|it| wires.iter().take(64).any(|wire| wire.contains(it)));
    match separator {
        Some(separator) => words.join(separator),
        None if wires[0].starts_with(char::is_uppercase) => naming::pascal(words),
        None => naming::camel(words),
    }
}

#[derive(Default)]
struct Candidate {
    /// As a table spells it.
    wire: Option<String>,
    words: Vec<String>,
    places: BTreeMap<Part, Place>,
}

/// A name is a hook's if it has two parts of one, or stands in the only list that the SDK has.
pub fn findings(
    model: &Model,
    index: &Index<'_>,
    vocabulary: &Vocabulary<'_>,
    tables: &[Table<'_>],
) -> Vec<Finding> {
    let names = vocabulary.names;
    let mut candidates: BTreeMap<String, Candidate> = BTreeMap::new();
    let mut note = |words: Vec<String>, wire: Option<&str>, part, place| {
        let candidate = candidates.entry(words.concat()).or_default();
        candidate.wire = candidate.wire.take().or(wire.map(str::to_owned));
        candidate.words = words;
        candidate.places.entry(part).or_insert(place);
    };
    if let Some(input) = &vocabulary.families.input {
        for decl in index.types.iter().filter(|decl| !decl.file.generated) {
            if let Some(core) = input.affix.strip(decl.name()) {
                note(core, None, Part::Input, decl.place());
            }
        }
    }
    for (core, _, slot) in Slots::siblings(vocabulary.slots, index) {
        note(core, None, Part::Registration, slot.file.place(slot.line));
    }
    for table in tables
        .iter()
        .filter(|table| table.list.count(&Role::Wire) > 0)
    {
        let file = table.list.file;
        for at in table.list.tokens.clone() {
            let (token, text) = (&file.outline.tokens[at], file.token(at));
            let is_label = token.quoted && (token.key || token.tested || table.kind == Kind::Names);
            if is_label && !text.contains(char::is_whitespace) {
                note(
                    naming::words(text),
                    Some(text),
                    table.part,
                    file.place(token.line as usize),
                );
            }
        }
    }
    let only_names = vocabulary.families.input.is_none() && vocabulary.slots.is_empty();
    let extra = &names.wires()[model.hooks.len()..];
    let extra: BTreeMap<String, &String> = extra.iter().map(|wire| (key(wire), wire)).collect();
    let finding = |(core, candidate): (String, Candidate)| {
        let evident = candidate.places.len() > 1
            || (only_names && candidate.places.contains_key(&Part::Registration));
        let wire = match extra.get(&core) {
            Some(wire) => candidate.wire.unwrap_or_else(|| (*wire).clone()),
            None if evident && !names.has_key(&core) => candidate
                .wire
                .unwrap_or_else(|| spell(&candidate.words, names)),
            None => return None,
        };
        let message = format!("the SDK has the hook `{wire}`, which the schema lacks");
        Some(Finding::new(
            Rule::UnknownHook,
            Some(&wire),
            candidate.places.into_values().next()?,
            message,
        ))
    };
    candidates.into_iter().filter_map(finding).collect()
}
