//! Places where people must finish what `fix` has written, though `check` would not notice.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::attempt::Gap;
use super::context::Context;
use super::edits::{Edits, Moved};
use super::hooks::has_output;
use super::outline::{Item, List, declared_name};
use super::units::{Family, Unit};
use crate::reader::file::File;
use crate::reader::infer::shares;
use crate::schema::model::{Direction, Origin};

pub const NOT_YET_FIRED: &str = "it is declared, and only you know where the SDK should fire it";
pub const NOT_YET_USED: &str = "it is declared, and the SDK's own code must now use it";
pub const LEFT_EMPTY: &str = "it is declared, but this code builds the payload and leaves it empty";
pub const REPEATS_FIELDS: &str = "it is declared, but this type repeats the payload's other fields; add it here if values pass through";
pub const NAMES_FIELDS: &str =
    "it is declared, but this code names most other fields; add it here if values pass through";
pub const HANDLED_BY_HAND: &str = "it is declared, but this code handles each field by hand, and none shows how to handle this one";
pub const EMPTY_BRANCH: &str = "this branch is empty, since the other hooks' branches handle only their own fields; fill it or remove it";

pub struct Note {
    pub gap: Gap,
    /// From the SDK's folder.
    pub file: PathBuf,
    /// A byte of that file.
    pub at: usize,
    pub reason: String,
}

impl Note {
    /// Moves along with the code that it is about, when its file is edited.
    pub fn follow(&mut self, changes: &[Moved]) {
        let earlier = changes.partition_point(|(before, _)| before.end <= self.at);
        if let Some((before, after)) = changes[..earlier].last() {
            self.at = self.at - before.end + after.end;
        }
    }
}

/// Notes each declaration that names most of the other hooks and not one that has just been written.
/// Examples are a macro, or a builder with the methods `OnStop` and `PreCompact`.
pub fn unfollowed<'t>(context: &Context<'t>, fresh: &BTreeSet<usize>, edits: &mut Edits<'t>) {
    let is_sibling = |it: &usize| context.surface.hooks.contains_key(it) && !fresh.contains(it);
    let siblings = context
        .surface
        .hooks
        .keys()
        .copied()
        .filter(is_sibling)
        .count();
    let is_most = |named: &BTreeSet<usize>| {
        let count = named.iter().copied().filter(is_sibling).count();
        count > 2 && shares::is_most(count, siblings)
    };
    // The code that answers the runtime rightly lacks a hook that the SDK fires itself.
    let sent = fresh.iter().copied();
    let sent = Vec::from_iter(sent.filter(|it| context.model.hooks[*it].origin == Origin::Runtime));
    let Some(first) = sent.first() else {
        return;
    };
    // Another part of the SDK may have events of the same names, and nothing to do with the hooks.
    let homes = Vec::from_iter(context.layout().units_of(*first).map(Unit::file));
    let is_related = |file: &File| {
        let mut names = file
            .facts()
            .code
            .atoms
            .iter()
            .map(|it| file.slice(it.extent));
        homes.iter().any(|it| it.is(file))
            || names.any(|name| homes.iter().any(|it| it.types_named(name).next().is_some()))
    };
    for file in &context.surface.choice.files {
        let named_in = |range| {
            let holes = context.layout().holes(file, range);
            (
                BTreeSet::from_iter(holes.iter().map(|it| it.owner)),
                holes.last(),
            )
        };
        if !is_most(&named_in(0..file.text.len()).0) || !is_related(file) {
            continue;
        }
        for item in declarations(file) {
            let (named, last) = named_in(item.code..item.end);
            let Some(last) = last.filter(|_| is_most(&named)) else {
                continue;
            };
            let is_for_outputs = named.iter().all(|it| has_output(context, *it));
            let lacking = sent
                .iter()
                .filter(|it| !named.contains(it) && (!is_for_outputs || has_output(context, **it)));
            edits.notes.extend(lacking.map(|hook| Note {
                gap: (*hook, None),
                file: file.relative.clone(),
                at: last.leaf.start,
                reason: "this code names most other hooks, but in no one way that could be copied; add this one if it belongs here".to_owned(),
            }));
        }
    }
}

/// Notes a family of named declarations that nearly all hooks are in, and that gave `hook` no copy.
pub fn uncopied(family: &Family<'_>, hook: usize) -> Option<Note> {
    let last = family.members.values().max_by_key(|it| it.item().code)?;
    let name = declared_name(last.item().node())?.text();
    (last.is_top && last.role.2.is_empty() && shares::is_habit(family.members.len())).then(|| Note {
        gap: (hook, None),
        file: last.file().relative.clone(),
        at: last.item().code,
        reason: format!("the other hooks each have a declaration like `{name}`, but in no one way that could be copied"),
    })
}

/// Notes where a new hook's code builds its output from nothing, though that has a required property.
pub fn empty_outputs<'t>(context: &Context<'t>, fresh: &BTreeSet<usize>, edits: &mut Edits<'t>) {
    let payloads = fresh.iter().flat_map(|it| context.payloads_of(*it));
    for output in payloads.filter(|it| it.direction == Direction::Output) {
        let mut properties = output.properties.iter();
        let Some(required) = properties.find(|it| it.required && it.constant.is_none()) else {
            continue;
        };
        for unit in context.layout().units_of(output.hook) {
            let is_made = |(at, name): &(usize, &str)| {
                let (before, after) = (
                    unit.text()[..*at].trim_end(),
                    &unit.text()[at + name.len()..],
                );
                (after.starts_with("()") || after.starts_with("{}"))
                    && !["public", "record"].iter().any(|it| before.ends_with(it))
            };
            let places = unit.text().match_indices(output.payload.name.as_str());
            edits.notes.extend(places.filter(is_made).map(|(at, _)| Note {
                gap: (output.hook, None),
                file: unit.file().relative.clone(),
                at: unit.item().code + at,
                reason: format!(
                    "this code builds the output without its required `{}`, whose value only you know",
                    required.wire
                ),
            }));
        }
    }
}

/// The items at the top level of a file or of its namespaces, without the imports.
fn declarations(file: &File) -> Vec<Item<'_>> {
    let (mut found, mut pending) = (Vec::new(), vec![file.root()]);
    while let Some(node) = pending.pop() {
        for item in List::of(file, node).items {
            match item.node().kind() {
                "namespace_declaration" => pending.extend(item.node().field("body")),
                kind if kind.starts_with("import") || kind == "use_declaration" => {}
                _ => found.push(item),
            }
        }
    }
    found
}
