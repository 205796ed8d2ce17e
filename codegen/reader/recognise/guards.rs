//! The conditions that ask whether any handler is set. A hook that one of them forgets never fires.

use std::collections::{BTreeMap, BTreeSet};

use super::Vocabulary;
use super::routines::{Routine, Routines};
use crate::reader::facts::Operand;
use crate::reader::file::File;
use crate::reader::infer::shares;
use crate::reader::names::{HANDLER_WORDS, HOOK_WORDS, is_role_word, key};
use crate::reader::surface::{Occurrence, Part, Series};
use crate::text::naming::words;

const ASKING_WORDS: &[&str] = &[
    "has",
    "have",
    "any",
    "is",
    "are",
    "no",
    "enabled",
    "active",
    "empty",
    "configured",
    "registered",
];

struct Guard<'a> {
    routine: Option<Routine<'a>>,
    is_condition: bool,
    /// Whether each piece is one handler beside a name: `(hooks.on_open, "open")`.
    is_of_pairs: bool,
    tests: BTreeMap<usize, Occurrence<'a>>,
}

/// Whether a name such as `hasHooks` says so, with no theme such as that of `hasToolHooks`.
pub fn asks_for_any_handler(name: &str) -> bool {
    let words = words(name);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    has(ASKING_WORDS)
        && (has(HOOK_WORDS) || has(HANDLER_WORDS))
        && words
            .iter()
            .all(|word| ASKING_WORDS.contains(&word.as_str()) || is_role_word(word))
}

pub fn series<'a>(
    vocabulary: &Vocabulary<'a, '_>,
    files: &[(&'a File, Routines<'a>)],
    present: &BTreeSet<usize>,
) -> Vec<Series<'a>> {
    let must_be_complete = |guard: &Guard| {
        let (listed, all): (BTreeSet<usize>, _) =
            (guard.tests.keys().copied().collect(), present.len());
        let has_theme = all.saturating_sub(listed.len()) >= 2
            && !vocabulary.names.themes(&listed, present).is_empty();
        let is_enough = if guard.is_condition {
            shares::is_most
        } else {
            shares::is_nearly_all
        };
        (listed.len() >= 2
            && guard
                .routine
                .is_some_and(|it| asks_for_any_handler(it.name)))
            || (is_enough(listed.len(), all) && !has_theme)
    };
    let series = |guard: Guard<'a>| {
        let place = guard
            .routine
            .map_or_else(String::new, |it| format!(" in `{}`", it.name));
        Series {
            is_of_subscriptions: guard.is_of_pairs,
            ..Series::new(
                Part::Activation,
                format!("a test in the guard{place}"),
                guard.tests,
            )
        }
    };
    let guards = files
        .iter()
        .flat_map(|(file, routines)| find(vocabulary, file, routines));
    guards.filter(must_be_complete).map(series).collect()
}

fn find<'a>(
    vocabulary: &Vocabulary<'a, '_>,
    file: &'a File,
    routines: &Routines<'a>,
) -> Vec<Guard<'a>> {
    let mut guards: Vec<Guard> = Vec::new();
    for chain in &file.facts().code.chains {
        let tests: BTreeMap<usize, Occurrence> = chain
            .links
            .iter()
            .filter_map(|link| {
                let Operand::Name(path) = &link.subject else {
                    return None;
                };
                let span = file.span(link.extent);
                Some((
                    *vocabulary.slots.get(&key(path.last()?))?,
                    Occurrence { at: span, span },
                ))
            })
            .collect();
        if tests.is_empty() {
            continue;
        }
        let is_of_pairs = !chain.is_condition && chain.links.len() == 2 && tests.len() == 1;
        let routine = routines.around(chain.extent);
        let start = |routine: Option<Routine>| routine.map(|it| it.span.extent.start);
        // One guard may be written in several pieces.
        match guards.last_mut().filter(|it| {
            routine.is_some()
                && start(it.routine) == start(routine)
                && tests.keys().all(|hook| !it.tests.contains_key(hook))
        }) {
            Some(earlier) => {
                earlier.is_of_pairs &= is_of_pairs;
                earlier.tests.extend(tests);
            }
            None => guards.push(Guard {
                routine,
                is_condition: chain.is_condition,
                is_of_pairs,
                tests,
            }),
        }
    }
    // A piece may also be a lone test, kept in a variable that the chain then uses.
    let in_other_guards: BTreeSet<u32> = guards
        .iter()
        .flat_map(|it| it.tests.values())
        .map(|it| it.span.extent.start)
        .collect();
    for guard in &mut guards {
        let Some(routine) = guard.routine else {
            continue;
        };
        let first = guard
            .tests
            .values()
            .map(|it| it.span.extent.start)
            .min()
            .unwrap_or_default();
        let is_alone = in_other_guards
            .range(routine.span.extent.start..first)
            .next()
            .is_none();
        let is_assigned = |start: u32| {
            let line = file.text[..start as usize]
                .rsplit('\n')
                .next()
                .unwrap_or_default();
            line.contains(" = ") || line.contains(":=")
        };
        for (atom, text) in routine
            .span
            .atoms()
            .take_while(|(atom, _)| is_alone && atom.extent.start < first)
        {
            if let Some(hook) = vocabulary
                .slots
                .get(&key(text))
                .filter(|_| is_assigned(atom.extent.start))
            {
                let span = file.span(atom.extent);
                guard
                    .tests
                    .entry(*hook)
                    .or_insert(Occurrence { at: span, span });
            }
        }
    }
    guards
}
