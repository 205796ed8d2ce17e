//! The sign that the wrong declaration was taken for the list of hooks, or that its members' names
//! were not understood: many hooks seem to be missing, yet one file declares them beside the others.

use std::collections::BTreeMap;
use std::path::Path;

use crate::reader::file::Author;
use crate::reader::infer::shares;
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
