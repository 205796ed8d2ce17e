//! Types that have a hook's name after a word such as `Hook`, and stand for another event.
//!
//! Such a word usually tells only what a type is for. But a runtime may send both `error` and
//! `hook_error`, and `HookErrorEvent` is then the second.

use std::collections::BTreeSet;

use super::shares;
use crate::reader::names::{HookNames, is_role_word};
use crate::reader::styles::{Listing, Member};

/// Takes its hook from each type that has a role word in front which most of the others lack, if
/// the hook has a type without that word too, or if the names of other hooks start with it.
pub fn set_aside(listing: &mut Listing<'_>, names: &HookNames) {
    let prefixes = listing.members.iter().filter_map(prefix);
    let prefixes = BTreeSet::from_iter(prefixes.map(str::to_owned));
    for word in prefixes {
        let starts_with_word = |hook: usize| names.called(hook).first() == Some(&word);
        let hooks = |wanted: Option<&str>| {
            let members = listing.hooks().filter(|(_, it)| prefix(it) == wanted);
            BTreeSet::from_iter(members.map(|(hook, _)| hook))
        };
        let (with, mut without) = (hooks(Some(&word)), hooks(None));
        let in_group = without.iter().filter(|it| starts_with_word(**it)).count();
        without.retain(|it| !starts_with_word(*it));
        if !shares::is_habit(without.len()) || with.len() >= without.len() {
            continue;
        }
        for member in &mut listing.members {
            // A tag that holds the wire name leaves no doubt.
            if let Some((hook, _)) = member.hook
                && prefix(member) == Some(&word)
                && member.value.as_deref().and_then(|it| names.by_wire(it)) != Some(hook)
                && (in_group >= 2 || without.contains(&hook))
            {
                (member.hook, member.resembles) = (None, Some(hook));
            }
        }
    }
}

/// The role word that stands right before the hook's name. The `I` of an interface is none.
fn prefix<'m>(member: &'m Member<'_>) -> Option<&'m str> {
    let word = member.affix()?.before.last()?.as_str();
    (is_role_word(word) && !matches!(word, "i" | "on" | "handle")).then_some(word)
}
