//! Hooks that a list of subscriptions lacks because they arrive in another way. Such a list pairs each
//! handler with the name by which the runtime is asked for it: `[(hooks.on_open, "open"), ...]`.

use foldhash::HashSet;

use super::Doubt;
use crate::reader::Routines;
use crate::reader::file::{Author, File};
use crate::reader::names::{direction_of, is_role_word};
use crate::reader::surface::{Series, Surface};

const FIRING_WORDS: &[&str] = &[
    "call", "dispatch", "emit", "fire", "invoke", "process", "run",
];

/// Why a hook that has all but its place in the `lacking` series may be fired all the same.
pub fn apart<'s, 'a: 's>(
    surface: &Surface<'a>,
    mut lacking: impl Iterator<Item = &'s Series<'a>>,
    hook: usize,
) -> Option<Doubt<'a>> {
    let list = lacking.next().filter(|it| it.is_of_subscriptions)?;
    if !lacking.all(|it| it.is_of_subscriptions) {
        return None;
    }
    // The class that holds the handlers may also have a method that fires each.
    let choice = &surface.choice;
    let class = choice.chosen.first()?.listing.decl?;
    let members = (choice.chosen.iter().chain(&choice.others))
        .filter(|it| it.listing.decl == Some(class))
        .flat_map(|it| it.listing.hooks());
    let (mut own, mut others) = (HashSet::default(), HashSet::default());
    for (found, member) in members {
        let names = if found == hook { &mut own } else { &mut others };
        names.insert(member.name.as_str());
    }
    let in_file = |file: &'a File| {
        let routines = Routines::of(file);
        // A function that is named after the hook is what a subscription would lead to.
        let mut apart = routines.iter().filter(|it| {
            !own.contains(it.name)
                && !is_named_for_a_hook(surface, it.name)
                && !it.span.atoms().any(|(_, text)| others.contains(text))
        });
        apart.find_map(|it| {
            let mut atoms = it.span.atoms();
            let (atom, _) = atoms.find(|(atom, text)| !atom.is_string && own.contains(text))?;
            Some(file.span(atom.extent))
        })
    };
    let used = (choice.files.iter().copied())
        .filter(|it| it.author == Author::Person && own.iter().any(|name| it.text.contains(name)))
        .find_map(in_file)?;
    let why = format!(
        "it lacks {}, but other code uses `{}` and may fire it",
        list.describe(&surface.names.wires()[hook]),
        used.text()
    );
    Some((used, why))
}

/// Whether a name tells of a hook and of nothing else, as `handle_open_request` does and
/// `dispatch_keypad_open` does not.
fn is_named_for_a_hook(surface: &Surface<'_>, name: &str) -> bool {
    let is_plain = |word: &str| {
        is_role_word(word)
            || FIRING_WORDS.contains(&word)
            || direction_of([word].into_iter()).is_some()
    };
    (surface.names.find(name)).is_some_and(|(_, affix)| affix.words().all(is_plain))
}
