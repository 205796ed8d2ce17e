//! Holds each hook to what the SDK has for its other hooks.

use std::collections::{BTreeMap, BTreeSet};

use super::families::is_handler_name;
use super::index::{Decl, Index};
use super::lists::Vocabulary;
use super::names::key;
use super::payloads::Payloads;
use super::tables::{Kind, Table};
use crate::commands::check::finding::{Finding, Part, Place, Rule, enumerate};
use crate::config::check::HandWritten;
use crate::schema::model::{Direction, Model, Origin};

/// Something that the SDK has once for each hook.
struct Series<'a> {
    part: Part,
    places: BTreeMap<usize, Place>,
    /// Where one more belongs: at the last that is there.
    home: Place,
    /// Whether a hook must be in it.
    applies: Box<dyn Fn(usize) -> bool + 'a>,
    /// What a hook of this wire name would have there.
    describe: Box<dyn Fn(&str) -> String + 'a>,
}

pub struct Parts<'a> {
    model: &'a Model,
    /// The hooks that the SDK has any part of.
    present: BTreeSet<usize>,
    types: BTreeMap<(usize, Direction), Decl<'a>>,
    series: Vec<Series<'a>>,
}

impl<'a> Parts<'a> {
    pub fn new(
        model: &'a Model,
        index: &'a Index<'a>,
        vocabulary: &Vocabulary<'a>,
        payloads: &'a Payloads<'a>,
        tables: &'a [Table<'a>],
    ) -> Self {
        let mut parts = Self {
            model,
            present: present(model, vocabulary, payloads, tables),
            types: BTreeMap::new(),
            series: Vec::new(),
        };
        let offered = offered(model, vocabulary, payloads, tables);
        for direction in [Direction::Input, Direction::Output] {
            parts.add_payloads(direction, &offered, vocabulary, payloads);
        }
        parts.add_handlers(index, vocabulary);
        for slots in vocabulary.slots {
            let places = slots
                .members
                .iter()
                .map(|(hook, slot)| (*hook, slot.file.place(slot.line)));
            let (part, for_outputs) = (slots.part, slots.is_for_outputs(vocabulary.names));
            let applies = move |hook: usize| {
                is_fired(model, hook, part) && (!for_outputs || model.hooks[hook].output.is_some())
            };
            parts.add(part, places.collect(), applies, |wire| slots.describe(wire));
        }
        for table in tables {
            parts.add_table(table, vocabulary);
        }
        parts.series.sort_by_key(|series| series.part);
        parts
    }

    fn add(
        &mut self,
        part: Part,
        places: BTreeMap<usize, Place>,
        applies: impl Fn(usize) -> bool + 'a,
        describe: impl Fn(&str) -> String + 'a,
    ) {
        if let Some(home) = places.values().max().cloned() {
            self.series.push(Series {
                part,
                places,
                home,
                applies: Box::new(applies),
                describe: Box::new(describe),
            });
        }
    }

    fn add_payloads(
        &mut self,
        direction: Direction,
        offered: &BTreeSet<usize>,
        vocabulary: &Vocabulary<'a>,
        payloads: &'a Payloads<'a>,
    ) {
        let mut places = BTreeMap::new();
        let (mut needed, mut found) = (0, 0);
        for hook in self.present.iter().copied() {
            let is_needed = payloads.is_needed(hook, direction);
            let shared = || {
                payloads
                    .shared(hook, direction, vocabulary.slots)
                    .filter(|_| is_needed)
            };
            let decl = payloads.own(hook, direction).or_else(shared);
            if is_needed && offered.contains(&hook) && !payloads.is_extra(hook, direction) {
                needed += 1;
                found += usize::from(decl.is_some());
            }
            places.extend(decl.map(|decl| (hook, decl.place())));
            self.types
                .extend(decl.map(|decl| ((hook, direction), decl)));
        }
        let family = vocabulary.families.of(direction);
        let applies = move |hook| {
            found * 2 >= needed
                && payloads.is_needed(hook, direction)
                && !payloads.is_extra(hook, direction)
        };
        let describe = move |wire: &str| match family {
            Some(family) => format!("the type `{}`", family.name_for(wire)),
            None => "a type".to_owned(),
        };
        self.add(direction.into(), places, applies, describe);
    }

    fn add_handlers(&mut self, index: &'a Index<'a>, vocabulary: &Vocabulary<'a>) {
        let Some(family) = &vocabulary.families.handler else {
            return;
        };
        let (names, slots, families) = (vocabulary.names, vocabulary.slots, vocabulary.families);
        let having = self
            .present
            .iter()
            .filter(|hook| family.members.contains_key(hook));
        let usual = having.count() * 2 >= self.present.len();
        // A slot may spell its function type out, or use a handler type that several hooks share.
        let is_typed_otherwise = move |hook: usize| {
            let expected = family.affix.around(names.key(hook));
            let mut own = slots.iter().filter_map(|slots| slots.members.get(&hook));
            own.any(|slot| {
                let typed = |name: &str| match names.find(name) {
                    Some((_, affix))
                        if families.input.as_ref().is_some_and(|it| it.affix == affix) =>
                    {
                        true
                    }
                    _ => {
                        is_handler_name(name)
                            && index
                                .get(name, slot.file)
                                .is_some_and(|decl| !decl.is_nested(names))
                    }
                };
                slot.types().any(typed) && slot.types().all(|name| key(name) != expected)
            })
        };
        let places = family
            .members
            .iter()
            .map(|(hook, decl)| (*hook, decl.place()));
        let describe = |wire: &str| format!("the type `{}`", family.name_for(wire));
        self.add(
            Part::Handler,
            places.collect(),
            move |hook| usual && !is_typed_otherwise(hook),
            describe,
        );
    }

    fn add_table(&mut self, table: &'a Table<'a>, vocabulary: &Vocabulary<'a>) {
        let (model, file) = (self.model, table.list.file);
        let place = |(hook, at): (&usize, &usize)| {
            (*hook, file.place(file.outline.tokens[*at].line as usize))
        };
        let direction = match table.kind {
            Kind::Union(direction) => Some(direction),
            _ => (table.part == Part::Dispatch && table.is_for_outputs())
                .then_some(Direction::Output),
        };
        let family = direction.map(|direction| vocabulary.families.of(direction));
        let applies = move |hook: usize| {
            let has_type = match family {
                None => true,
                Some(Some(family)) => family.members.contains_key(&hook),
                Some(None) => model.hooks[hook].output.is_some(),
            };
            has_type && is_fired(model, hook, table.part) && !table.elsewhere.contains(&hook)
        };
        self.add(
            table.part,
            table.entries.iter().map(place).collect(),
            applies,
            |_| table.describe(),
        );
        if let Some(targets) = table.targets() {
            let slots = vocabulary.slots;
            let applies = move |hook| {
                table.entries.contains_key(&hook)
                    && slots.iter().all(|it| it.members.contains_key(&hook))
            };
            let describe = |_: &str| format!("the use of its own slot by {}", table.describe());
            self.add(
                table.part,
                targets.iter().map(place).collect(),
                applies,
                describe,
            );
        }
    }

    pub fn has(&self, hook: usize) -> bool {
        self.present.contains(&hook)
    }

    pub fn has_inputs(&self) -> bool {
        self.series.iter().any(|series| series.part == Part::Input)
    }

    pub fn payload(&self, hook: usize, direction: Direction) -> Option<Decl<'a>> {
        self.types.get(&(hook, direction)).copied()
    }

    /// The first place of each part of a hook.
    pub fn places(&self, hook: usize) -> Vec<(Part, Place)> {
        let place = |series: &Series| Some((series.part, series.places.get(&hook)?.clone()));
        let mut places: Vec<_> = self.series.iter().filter_map(place).collect();
        places.dedup_by_key(|(part, _)| *part);
        places
    }

    pub fn check(&self, hook: usize, sdk: &HandWritten) -> Option<Finding> {
        let wire = &self.model.hooks[hook].wire;
        let title = sdk.lang.title();
        let lacks = |series: &&Series| !series.places.contains_key(&hook) && (series.applies)(hook);
        let lacking: Vec<&Series> = self.series.iter().filter(lacks).collect();
        let step = |series: &&Series| {
            (
                format!("{}: {}", series.part.id(), (series.describe)(wire)),
                series.home.clone(),
            )
        };
        let steps: Vec<(String, Place)> = lacking.iter().map(step).collect();
        if !self.has(hook) {
            let slot = lacking
                .iter()
                .find(|it| it.part == Part::Registration)
                .or(lacking.first());
            let place = slot.map_or_else(|| Place::new(&sdk.path, None), |it| it.home.clone());
            let message = format!("the {title} SDK has no part of `{wire}`");
            return Some(Finding {
                steps,
                ..Finding::new(Rule::MissingHook, Some(wire), place, message)
            });
        }
        let place = lacking.first()?.home.clone();
        let mut parts: Vec<Part> = lacking.iter().map(|series| series.part).collect();
        parts.dedup();
        let what = enumerate(lacking.iter().map(|series| (series.describe)(wire)));
        let message = format!("`{wire}` is incomplete in the {title} SDK: it lacks {what}");
        Some(Finding {
            parts,
            steps,
            ..Finding::new(Rule::IncompleteHook, Some(wire), place, message)
        })
    }
}

/// The runtime never sends a hook that the SDK fires itself, so no table dispatches it.
fn is_fired(model: &Model, hook: usize, part: Part) -> bool {
    part != Part::Dispatch || model.hooks[hook].origin == Origin::Runtime
}

/// The hooks that show the SDK's conventions: those with more than a variant of the common output.
fn offered(
    model: &Model,
    vocabulary: &Vocabulary<'_>,
    payloads: &Payloads<'_>,
    tables: &[Table<'_>],
) -> BTreeSet<usize> {
    let typed = (0..model.hooks.len()).filter(|hook| payloads.is_typed(*hook));
    let slots = vocabulary.slots.iter().flat_map(|it| it.members.keys());
    let tables = tables
        .iter()
        .filter(|table| table.kind != Kind::Union(Direction::Output));
    let listed = tables.flat_map(|table| table.entries.keys());
    typed.chain(slots.chain(listed).copied()).collect()
}

/// The hooks that the SDK has any part of. A bare name counts only where names are all that
/// registers a hook, and then only if every such list has it.
fn present(
    model: &Model,
    vocabulary: &Vocabulary<'_>,
    payloads: &Payloads<'_>,
    tables: &[Table<'_>],
) -> BTreeSet<usize> {
    let hooks = 0..model.hooks.len();
    let has_type = |hook: &usize| {
        [Direction::Input, Direction::Output]
            .iter()
            .any(|it| payloads.own(*hook, *it).is_some())
    };
    let mut present: BTreeSet<usize> = hooks.clone().filter(has_type).collect();
    present.extend(
        vocabulary
            .slots
            .iter()
            .flat_map(|slots| slots.members.keys()),
    );
    let bare = present.is_empty();
    let wired = tables.iter().filter(|table| match table.kind {
        Kind::Names => false,
        Kind::Mapping | Kind::Test => bare,
        _ => true,
    });
    present.extend(wired.flat_map(|table| table.entries.keys()));
    let lists: Vec<&Table> = tables
        .iter()
        .filter(|it| it.kind == Kind::Names && it.part == Part::Registration)
        .collect();
    let listed = lists
        .first()
        .into_iter()
        .flat_map(|first| first.entries.keys());
    present
        .extend(listed.filter(|hook| bare || lists.iter().all(|it| it.entries.contains_key(hook))));
    if let Some(handlers) = &vocabulary.families.handler {
        let usual = handlers.members.len() * 2 >= present.len();
        present.extend(handlers.members.keys().filter(|_| usual));
    }
    present.retain(|hook| hooks.contains(hook));
    present
}
