//! The sign that the wrong declaration was taken for the list of hooks, or that its members' names
//! were not understood: many hooks seem to be missing, yet one file declares them beside the others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::reader::file::Author;
use crate::reader::infer::{CONVINCING, Candidate, shares};
use crate::reader::styles::{Member, Style};
use crate::reader::surface::Surface;
use crate::reader::variants::is_qualifier;

/// By hook, what is named after it in such a file. Empty if there is no such file.
pub fn members<'s, 'a>(surface: &'s Surface<'a>) -> BTreeMap<usize, &'s Member<'a>> {
    let Surface {
        choice,
        names,
        wanted,
        ..
    } = surface;
    let present = surface.hooks.range(..wanted).count();
    let lacking = wanted - present;
    if choice.is_pinned() || !shares::is_rival(lacking, lacking) {
        return BTreeMap::new();
    }
    let hook_of = |member: &Member<'_>| {
        let (hook, affix) = member.hook.clone().or_else(|| names.find(&member.name))?;
        // `send_opened` belongs to the side that sends the event, and receives nothing.
        (!affix.has(&["send"]) && !affix.words().any(is_qualifier)).then_some(hook)
    };
    // A protocol's enum or switch often has all that the runtime knows, whatever the SDK offers.
    let listings = (choice.chosen.iter().chain(&choice.others))
        .map(|it| &it.listing)
        .filter(|it| !matches!(it.style, Style::Names | Style::Table));
    let mut by_file: BTreeMap<&Path, BTreeMap<usize, &Member>> = BTreeMap::new();
    for member in listings.flat_map(|it| &it.members) {
        let file = member.at.file;
        if file.author == Author::Person
            && let Some(hook) = hook_of(member).filter(|it| it < wanted)
        {
            let found = by_file.entry(&file.relative).or_default();
            found.entry(hook).or_insert(member);
        }
    }
    let rivals = by_file.into_values().filter_map(|mut found| {
        let all = found.len();
        found.retain(|hook, _| !surface.hooks.contains_key(hook));
        let has_the_others = present == 0 || shares::is_usual(all - found.len(), present);
        (has_the_others && shares::is_rival(found.len(), lacking)).then_some(found)
    });
    rivals.max_by_key(BTreeMap::len).unwrap_or_default()
}

/// By hook, its name in a second enum or union that shares no hook with the chosen list of names or
/// types. Messages are often sorted in two steps, by one enum for their kind and one for the events.
/// Two of its hooks must have a type named after them, since any enum may have such names by chance.
pub fn names_apart<'s, 'a>(surface: &'s Surface<'a>) -> BTreeMap<usize, &'s Member<'a>> {
    let choice = &surface.choice;
    let has_members = |it: &Candidate| it.listing.style.registers_by_member();
    if choice.is_pinned() || choice.chosen.iter().any(has_members) {
        return BTreeMap::new();
    }
    let listed = BTreeSet::from_iter(choice.chosen.iter().flat_map(|it| &it.hooks));
    let types = (choice.others.iter()).filter(|it| it.listing.style.lists_types());
    let typed = BTreeSet::from_iter(
        (types.flat_map(|it| &it.listing.members))
            .filter(|it| it.at.file.author == Author::Person)
            .filter_map(|it| Some(surface.names.find(&it.name)?.0)),
    );
    let is_apart = |it: &&Candidate| {
        (it.listing.style == Style::Names
            || (it.listing.style == Style::Union && it.weight() >= CONVINCING))
            && it.listing.at.file.author == Author::Person
            && it.hooks.iter().all(|hook| !listed.contains(hook))
            && it.hooks.intersection(&typed).count() >= 2
    };
    (choice.others.iter().filter(is_apart))
        .flat_map(|it| it.listing.hooks())
        .collect()
}
