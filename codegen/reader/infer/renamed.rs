//! The members that stand for a hook under a [variant](crate::reader::variants) of its name.

use std::collections::{BTreeMap, BTreeSet};

use super::shares;
use crate::reader::names::{Affix, HOOK_WORDS, HookNames, key};
use crate::reader::styles::{Listing, Member, Style};
use crate::reader::variants::{Variants, ing_forms};
use crate::schema::model::Direction;
use crate::text::naming::words;

/// Gives the hooks that a listing seems to lack to the members that have none yet.
pub fn assign(listing: &mut Listing<'_>, names: &HookNames) {
    let (style, variants) = (listing.style, names.variants());
    if matches!(style, Style::Namesakes | Style::Table) {
        return;
    }
    if style.registers_by_member() || style == Style::TypeMap {
        let nouns = variants.nouns_of(&listing.name);
        // `OrderHooks` can mean nothing else, even if it has just one member.
        let is_plain =
            matches!(&words(&listing.name)[..], [_, last] if HOOK_WORDS.contains(&last.as_str()));
        give(listing, if is_plain { 1 } else { 2 }, |it| {
            variants.shortened(&it.name, &nouns)
        });
        if listing
            .hooks()
            .any(|(_, it)| names.find(&it.name).is_none())
        {
            listing.implied = nouns;
        }
        // An inherited or embedded member leaves out the noun of the type that declares it.
        give(listing, 2, |it| {
            variants.shortened(&it.name, &variants.nouns_of(it.owner))
        });
        give(listing, 2, |it| by_attribute(it, names));
        give(listing, 2, |it| by_payload(it, names));
        if listing.hooks().next().is_some() {
            give(listing, 2, |it| variants.with_other_carrier(&it.name));
            give_without_a_word(listing, variants);
        }
    }
    if style.lists_types() {
        return;
    }
    // Any enum may have a name such as `StatusMessage`, so this one must have several hooks already.
    if style == Style::Names && shares::is_habit(listing.hooks().count()) {
        give(listing, 2, |it| variants.with_other_carrier(&it.name));
    }
    give(listing, 2, |it| variants.reordered(&it.name));
    if listing.hooks().next().is_some() {
        let all: BTreeSet<String> = listing.members.iter().map(|it| key(&it.name)).collect();
        give(listing, 2, |member| {
            // Beside `closed`, `closing` is one of two events, and either may be `close`.
            let own = key(&member.name);
            if own.contains("ing") && all.contains(&own.replace("ing", "ed")) {
                return None;
            }
            let forms = ing_forms(&member.name);
            let mut found = forms.iter().filter_map(|it| names.find(it));
            found.find(|(_, affix)| affix.has_only_role_words())
        });
    }
}

/// Assigns the hooks of whose names the listing leaves a word out, if it is the same for several.
fn give_without_a_word(listing: &mut Listing<'_>, variants: &Variants) {
    let listed: BTreeSet<usize> = listing.hooks().map(|(hook, _)| hook).collect();
    let mut by_word: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
    for member in listing.members.iter().filter(|it| it.hook.is_none()) {
        if let Some((hook, _, word)) = variants.with_one_more_word(&member.name)
            && !listed.contains(&hook)
        {
            by_word.entry(word).or_default().insert(hook);
        }
    }
    by_word.retain(|_, hooks| shares::is_habit(hooks.len()));
    if !by_word.is_empty() {
        give(listing, 2, |it| {
            let (hook, affix, word) = variants.with_one_more_word(&it.name)?;
            by_word.contains_key(word).then_some((hook, affix))
        });
    }
}

/// Assigns each free hook that `find` gives to members of just one name. It does nothing unless the
/// listing then has `least` hooks, since one such name may be chance.
fn give(
    listing: &mut Listing<'_>,
    least: usize,
    find: impl Fn(&Member<'_>) -> Option<(usize, Affix)>,
) {
    let listed: BTreeSet<usize> = listing.hooks().map(|(hook, _)| hook).collect();
    let mut claims: BTreeMap<usize, Vec<(usize, Affix)>> = BTreeMap::new();
    for (at, member) in listing.members.iter().enumerate() {
        if member.hook.is_none()
            && let Some((hook, affix)) = find(member).filter(|it| !listed.contains(&it.0))
        {
            claims.entry(hook).or_default().push((at, affix));
        }
    }
    // Overloads share a name, and `cancelAsync` is `cancel` too.
    let core = |(at, affix): &(usize, Affix)| affix.strip(&listing.members[*at].name);
    claims.retain(|_, all| all.iter().all(|it| core(it) == core(&all[0])));
    if listed.len() + claims.len() < least {
        return;
    }
    for (hook, members) in claims {
        for (at, affix) in members {
            listing.members[at].hook = Some((hook, affix));
        }
    }
}

/// The hook whose wire name an attribute gives to a member, as in `#[rpc(name = "order/cancel")]`.
fn by_attribute(member: &Member<'_>, names: &HookNames) -> Option<(usize, Affix)> {
    let before_name =
        (member.span.atoms()).take_while(|(it, _)| it.extent.end <= member.at.extent.start);
    let mut strings = before_name.filter(|(it, _)| it.is_string && member.kind == "method");
    Some((
        strings.find_map(|(_, it)| names.by_wire(it))?,
        Affix::default(),
    ))
}

/// The hook that both a member's payload and its own words name, as in
/// `shop_order_cancel: Handler<CancelOrderRequest>`. The payload alone does not tell, since other
/// hooks may share it.
fn by_payload(member: &Member<'_>, names: &HookNames) -> Option<(usize, Affix)> {
    const MAX_ATOMS: usize = 24;
    let after_name =
        (member.span.atoms()).filter(|(it, _)| it.extent.start >= member.at.extent.end);
    let mut types = after_name
        .take(MAX_ATOMS)
        .filter_map(|(_, it)| names.find(it));
    let (hook, _) = types.find(|(hook, affix)| {
        affix.direction() == Some(Direction::Input)
            && names.variants().is_in_namespace(&member.name, *hook)
    })?;
    Some((hook, Affix::default()))
}
