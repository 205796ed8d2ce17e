//! The third stage: from the list of hooks to everything that the SDK has for each of them.

mod codecs;
mod extras;
mod families;
mod guards;
mod initializers;
mod lists;
mod members;
mod payloads;
mod routines;
mod signatures;
mod tables;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use self::codecs::Normalisers;
use self::families::Families;
pub use self::members::PayloadReader;
use self::payloads::Payloads;
pub use self::routines::Routines;
use self::tables::Dispatch;
use super::Hints;
use super::file::{Author, Span};
use super::infer::{self, Choice, shares};
use super::names::{HOOK_WORDS, HookNames, key};
use super::resolve::{Decl, Program, Resolved};
use super::styles::{Lead, Member, Style};
use super::surface::{Part, SdkHook, Seen, Series, Surface};
use crate::schema::model::Direction;
use crate::text::lang::Lang;

/// The names by which code refers to each hook's handler and payloads.
struct Vocabulary<'a, 's> {
    program: &'a Program,
    names: &'s HookNames,
    /// By its [`key`], the hook of each member that holds or is a handler.
    slots: HashMap<String, usize>,
    /// The hooks that have such a member.
    registered: BTreeSet<usize>,
    types: HashMap<String, (usize, Direction)>,
    /// The hooks that have an output type of their own.
    outputs: BTreeSet<usize>,
}

pub fn recognise<'a>(program: &'a Program, hints: &Hints) -> Surface<'a> {
    let (surface, extra) = pass(program, hints, hints.hooks.clone());
    if extra.is_empty() {
        return surface;
    }
    // The hooks that nobody asked for still show the SDK's conventions.
    drop(surface);
    pass(program, hints, [hints.hooks.clone(), extra].concat()).0
}

/// Describes the SDK for these hooks. Also returns the wire names of the others that it has.
fn pass<'a>(program: &'a Program, hints: &Hints, wires: Vec<String>) -> (Surface<'a>, Vec<String>) {
    let (names, choice) = infer::choose_with_names(program, wires, hints);
    let mut members: BTreeMap<usize, Vec<&Member>> = BTreeMap::new();
    for (hook, member) in choice.chosen.iter().flat_map(|it| it.listing.hooks()) {
        members.entry(hook).or_default().push(member);
    }
    members
        .values_mut()
        .for_each(|it| it.sort_by_key(|member| (!member.public, member.kind == "getter")));
    let families = Families::find(program, &names, &choice, &members);
    let vocabulary = Vocabulary::new(program, &names, &choice, &members, &families);

    let author = choice
        .chosen
        .first()
        .map_or(Author::Person, |it| it.listing.at.file.author);
    let code = choice
        .files
        .iter()
        .filter(|file| file.author == Author::Person || file.author == author);
    let code: Vec<_> = code.map(|file| (*file, Routines::of(file))).collect();
    let mut tables = tables::find(&vocabulary, &code);
    tables.retain(|it| !it.serves_another_list(&choice) && !it.has_foreign_keys(&choice));
    let places = first_places(&choice, &members, &families, &tables);
    let present: BTreeSet<usize> = places.keys().copied().collect();

    let reader = payload_reader(program, hints, &choice, &families, &tables);
    let payloads = Payloads {
        reader: &reader,
        names: &names,
        families: &families,
        known_fields: &hints.fields,
        shared: Default::default(),
    };
    let by_wire = Vec::from_iter(tables.iter().filter(|it| it.reads_wire()));
    let describe = |(hook, at): (&usize, &Span<'a>)| {
        let member = members.get(hook).map(|it| it[0].clone());
        let in_table = by_wire
            .iter()
            .find_map(|it| it.entries.get(hook)?.text.clone());
        let (mut input, (output, specific_output)) =
            (payloads.input(*hook, *at), payloads.outputs(*hook, *at));
        if let Seen::Known(payload) = &mut input
            && let Some(ty) = payload.ty.clone().filter(|_| !payload.crosses_wire)
        {
            payload.fields.extend(payloads.getters(&ty));
        }
        (
            *hook,
            SdkHook {
                wire_name: in_table.or_else(|| member.as_ref()?.value.clone()),
                member,
                input,
                output,
                specific_output,
            },
        )
    };
    let hooks: BTreeMap<usize, SdkHook> = places.iter().map(describe).collect();

    let mut series = type_series(&families, &hooks, &present);
    series.extend(lists::unions(&choice, &names, &families, &present));
    series.extend(lists::registrations(&choice, &names, &present));
    series.extend(tables::series(&vocabulary, &tables, &present));
    series.extend(guards::series(&vocabulary, &code, &present));
    series.sort_by_key(|it| it.part);

    let leftovers = extras::leftovers(&choice);
    let extra = extras::hooks(program, &names, &choice, &families, &leftovers);
    let damage = extras::damage(&names, &choice, &hooks, &series);
    (
        Surface {
            program,
            wanted: hints.hooks.len(),
            names,
            choice,
            hooks,
            series,
            payloads: reader,
            leftovers,
            damage,
        },
        extra,
    )
}

/// The hooks that the SDK has any part of, each with the place of its most telling part.
fn first_places<'a>(
    choice: &Choice<'a>,
    members: &BTreeMap<usize, Vec<&Member<'a>>>,
    families: &Families<'a>,
    tables: &[Dispatch<'a>],
) -> BTreeMap<usize, Span<'a>> {
    let mut places = BTreeMap::new();
    for table in tables
        .iter()
        .filter(|it| it.reads_wire() && it.entries.len() >= 2)
    {
        places.extend(
            table
                .entries
                .iter()
                .map(|(hook, it)| (*hook, it.occurrence.at)),
        );
    }
    places.extend(
        lists::registering_names(choice)
            .into_iter()
            .flat_map(|it| it.listing.hooks())
            .map(|(hook, it)| (hook, it.at)),
    );
    for family in [&families.outputs, &families.handlers, &families.inputs] {
        let is_for_hooks = family
            .types
            .values()
            .next()
            .is_some_and(|it| it.affix.has(HOOK_WORDS));
        if is_for_hooks
            || (family.is_usual
                && (family.is_referred_to || std::ptr::eq(family, &families.inputs)))
        {
            places.extend(family.declared().map(|(hook, decl)| (hook, decl.at())));
        }
    }
    places.extend(members.iter().map(|(hook, members)| (*hook, members[0].at)));
    places
}

fn type_series<'a>(
    families: &Families<'a>,
    hooks: &BTreeMap<usize, SdkHook<'a>>,
    present: &BTreeSet<usize>,
) -> Vec<Series<'a>> {
    let lacks = |direction: Direction, hook: usize| {
        let (family, it) = (families.of(direction), &hooks[&hook]);
        let is_dangling = |seen: &Seen<_>| matches!(seen, Seen::Absent(Some(_)));
        is_dangling(it.payload(direction))
            || (direction == Direction::Output && is_dangling(&it.specific_output))
            || (family.is_usual && matches!(it.payload(direction), Seen::Absent(_)))
    };
    // A member may spell its function type out, or use a handler type that several hooks share.
    let has_handler = |hook: usize| {
        let is_dangling = families
            .handlers
            .types
            .get(&hook)
            .is_some_and(|it| matches!(it.ty, Resolved::Undeclared(_)));
        !is_dangling && hooks[&hook].member.is_some()
    };
    let mut series = Vec::new();
    for direction in [Direction::Input, Direction::Output] {
        let family = families.of(direction);
        if family.is_usual || !family.is_referred_to || direction == Direction::Output {
            let mut types = lists::types(direction.into(), family, present, |hook| {
                !lacks(direction, hook)
            });
            types.iter_mut().for_each(|it| {
                it.members
                    .retain(|hook, _| !present.contains(hook) || !lacks(direction, *hook))
            });
            series.extend(types);
        }
    }
    series.extend(lists::types(
        Part::Handler,
        &families.handlers,
        present,
        has_handler,
    ));
    series
}

/// Decides whether payloads cross a wire, and finds the code that renames their keys.
fn payload_reader<'a>(
    program: &'a Program,
    hints: &Hints,
    choice: &Choice<'a>,
    families: &Families<'a>,
    tables: &[Dispatch<'a>],
) -> PayloadReader<'a> {
    let mut dispatchers: Vec<_> = tables.iter().filter(|it| it.reads_wire()).collect();
    // Any protocol may have a few messages that are named like hooks, such as `error` and `close`.
    let dispatched: BTreeSet<_> = dispatchers
        .iter()
        .flat_map(|it| it.entries.keys())
        .collect();
    if shares::is_rare(dispatched.len(), families.handlings.len()) {
        dispatchers.clear();
    }
    let normalisers = Normalisers::find(
        program,
        &choice.files,
        dispatchers.iter().filter_map(|it| it.routine).collect(),
    );
    let mut reader = PayloadReader {
        program,
        normalisers,
        wire_evidence: None,
        evidence_is_weak: false,
    };
    let payloads = families.handlings.values().filter_map(|it| {
        match (&it.payload, it.parameters.as_deref()) {
            (Some(Resolved::Written(record)), _) => record.scope.within.map(|ty| Decl {
                file: record.scope.file,
                ty,
            }),
            (Some(ty), _) => ty.decl(),
            (None, Some([(_, ty)])) if families.inputs.types.is_empty() && hints.is_command => {
                program.resolve(ty).decl()
            }
            _ => None,
        }
    });
    let own = [&families.inputs, &families.outputs]
        .into_iter()
        .filter(|it| it.is_usual)
        .flat_map(|it| it.declared().map(|(_, decl)| decl));
    let types: Vec<_> = own.chain(payloads).collect();
    // A dictionary is also passed in process, but only one from a wire needs a key that names its hook.
    let is_tagged = |decl: &Decl<'a>| {
        let mut members = choice
            .chosen
            .iter()
            .chain(&choice.others)
            .flat_map(|it| it.listing.hooks());
        members.any(|(_, it)| {
            it.value.is_some() && matches!(&it.lead, Lead::Payload(ty) if ty.decl() == Some(*decl))
        })
    };
    let has_tags = types
        .first()
        .is_some_and(|it| program.lang == Lang::Python && is_tagged(it));
    let serialized = || {
        let library = |decl: &Decl<'a>| {
            let settings = reader.serialization_of(*decl);
            let policy = || {
                program
                    .settings()
                    .iter()
                    .any(|it| it.read_naming.is_some() || it.reads_any_case.is_some())
                    .then_some("a serializer's settings")
            };
            let has_codec = || {
                program
                    .methods(*decl)
                    .iter()
                    .any(|(_, it)| it.name == "UnmarshalJSON")
            };
            settings
                .library
                .filter(|it| *it != "TypedDict" || has_tags)
                .or_else(|| has_codec().then_some("encoding/json"))
                .or(settings
                    .read_naming
                    .or(settings.write_naming)
                    .map(|it| it.label))
                .or_else(|| {
                    policy().filter(|_| {
                        choice
                            .chosen
                            .first()
                            .is_none_or(|it| it.listing.style == Style::Namesakes)
                    })
                })
        };
        types.iter().find_map(|decl| {
            Some(format!(
                "`{}` is written for {}",
                decl.name(),
                library(decl)?
            ))
        })
    };
    let is_renamed = || {
        reader.normalisers.renames_to(
            types
                .iter()
                .flat_map(|decl| &decl.ty.fields)
                .map(|it| &it.name)
                .chain(
                    types
                        .iter()
                        .flat_map(|it| program.ancestors(*it))
                        .filter_map(|it| it.decl())
                        .flat_map(|decl| &decl.ty.fields)
                        .map(|it| &it.name),
                ),
        )
    };
    let dispatcher = dispatchers
        .iter()
        .find(|it| it.entries.len() >= 2 && !types.is_empty());
    let (evidence, is_weak) = match (hints.crosses_wire, dispatcher) {
        (Some(given), _) => (given.then(|| "the config says so".to_owned()), false),
        _ if hints.is_command => (
            Some("the schema's events arrive as JSON on standard input".to_owned()),
            false,
        ),
        _ if choice
            .chosen
            .first()
            .is_some_and(|it| it.listing.at.file.author == Author::Hookgen) =>
        {
            (
                Some("hookgen generated them with a codec".to_owned()),
                false,
            )
        }
        (None, Some(table)) => (
            Some(format!(
                "{} picks a hook by its wire name",
                table
                    .routine
                    .map_or_else(|| "a table".to_owned(), |it| format!("`{}`", it.name))
            )),
            false,
        ),
        _ if is_renamed() => (Some("code renames their keys".to_owned()), false),
        _ => (serialized(), true),
    };
    (reader.wire_evidence, reader.evidence_is_weak) = (evidence, is_weak);
    reader
}

impl<'a, 's> Vocabulary<'a, 's> {
    fn new(
        program: &'a Program,
        names: &'s HookNames,
        choice: &Choice<'a>,
        members: &BTreeMap<usize, Vec<&Member<'a>>>,
        families: &Families<'a>,
    ) -> Self {
        let mut vocabulary = Self {
            program,
            names,
            slots: HashMap::default(),
            registered: BTreeSet::new(),
            types: HashMap::default(),
            outputs: families.outputs.types.keys().copied().collect(),
        };
        if choice
            .chosen
            .first()
            .is_some_and(|it| it.listing.style.registers_by_member())
        {
            for (hook, members) in members {
                let named = members.iter().filter(|it| it.value.is_none());
                vocabulary
                    .slots
                    .extend(named.map(|it| (key(&it.name), *hook)));
                vocabulary.registered.insert(*hook);
            }
            // Code may still use a member that is gone.
            let affixes: BTreeSet<_> = members
                .values()
                .flatten()
                .filter(|it| it.value.is_none())
                .filter_map(|it| it.affix())
                .collect();
            for (hook, wire) in names.wires().iter().enumerate() {
                for affix in &affixes {
                    vocabulary
                        .slots
                        .entry(key(&affix.spell(wire, "a")))
                        .or_insert(hook);
                }
            }
        }
        for direction in [Direction::Input, Direction::Output] {
            let types = families.of(direction).types.iter();
            vocabulary
                .types
                .extend(types.map(|(hook, it)| (it.name.clone(), (*hook, direction))));
        }
        vocabulary
    }

    fn payload_type(&self, name: &str) -> Option<(usize, Direction)> {
        self.types.get(name).copied()
    }

    /// Whether these are just hooks that have an output, in an SDK where some have none.
    fn has_outputs(&self, hooks: &BTreeSet<usize>) -> bool {
        hooks.is_subset(&self.outputs) && self.outputs.len() < self.registered.len()
    }
}
