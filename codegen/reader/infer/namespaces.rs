//! Wire names such as `printer/jammed`, whose namespace an SDK may leave out: `onJammed`.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::{CONVINCING, Choice, choose, shares};
use crate::reader::Hints;
use crate::reader::names::{HookNames, key};
use crate::reader::resolve::Program;

/// Finds the list of hooks, and the names by which the SDK calls them. Those are the names without
/// their namespaces if several members for handlers are named so, and that finds more hooks.
pub fn choose_with_names<'a>(
    program: &'a Program,
    wires: Vec<String>,
    hints: &Hints,
) -> (HookNames, Choice<'a>) {
    let names = HookNames::new(wires, &hints.hook_names);
    let whole = choose(program, &names, hints);
    let (listed, short) = (hooks_of(&whole), short_names(&names, hints));
    if short.keys().all(|it| listed.contains(it)) {
        return (names, whole);
    }
    let shortened = HookNames::shortened(names.wires().to_vec(), &hints.hook_names, &short);
    let choice = choose(program, &shortened, hints);
    let takes_handlers = (choice.chosen.first())
        .is_some_and(|it| it.listing.style.registers_by_member() && it.weight() >= CONVINCING);
    let members = choice.chosen.iter().flat_map(|it| it.listing.hooks());
    let bare = members.filter(|(hook, it)| {
        short.contains_key(hook) && names.find(&it.name).is_none_or(|it| it.0 != *hook)
    });
    let bare = BTreeSet::from_iter(bare.map(|(hook, _)| hook)).len();
    let is_convention = shares::is_habit(bare) && !shares::is_rare(bare, short.len());
    match takes_handlers && is_convention && hooks_of(&choice).len() > listed.len() {
        true => (shortened, choice),
        false => (names, whole),
    }
}

fn hooks_of(choice: &Choice<'_>) -> BTreeSet<usize> {
    BTreeSet::from_iter(choice.chosen.iter().flat_map(|it| &it.hooks).copied())
}

/// By hook, its name without the namespace. No other hook may end in that name, and the namespace
/// must have several such hooks, since a short name alone may be chance.
fn short_names(names: &HookNames, hints: &Hints) -> BTreeMap<usize, String> {
    let parts =
        (names.wires().iter()).map(|it| it.rsplit_once(['/', '.', ':']).unwrap_or(("", it)));
    let mut uses: HashMap<String, usize> = HashMap::default();
    for (_, short) in parts.clone() {
        *uses.entry(key(short)).or_default() += 1;
    }
    let mut by_namespace: BTreeMap<&str, Vec<(usize, String)>> = BTreeMap::new();
    for (hook, (namespace, short)) in parts.enumerate() {
        let is_given = hints.hook_names.contains_key(&names.wires()[hook]);
        let is_word = short.starts_with(char::is_alphabetic);
        if !namespace.is_empty() && !is_given && is_word && uses[&key(short)] == 1 {
            let hooks = by_namespace.entry(namespace).or_default();
            hooks.push((hook, short.to_owned()));
        }
    }
    let groups = by_namespace.into_values();
    (groups.filter(|it| shares::is_habit(it.len())).flatten()).collect()
}
