//! Which member of a listing stands for which hook.

use std::collections::{BTreeMap, BTreeSet};

use super::shares;
use crate::reader::names::{Affix, HookNames, RECEIVER_WORDS, direction_of, is_role_word, key};
use crate::reader::read::syntax;
use crate::reader::styles::{Listing, Style};
use crate::reader::variants::is_qualifier;
use crate::schema::model::Direction;
use crate::text::naming::words;

/// Sets [`Member::hook`](crate::reader::styles::Member::hook) of each member.
///
/// Around a hook's name may stand words such as `on` and `callback`, and whatever else the
/// listing's members share. So `house_lamp_lit` is `lampLit` if others start with `house_` too,
/// but `onAfterCallFailure` is never `afterCall`.
pub fn assign(listing: &mut Listing<'_>, names: &HookNames) {
    let (style, lang) = (listing.style, listing.at.file.lang);
    let is_for_outputs =
        |affix: &Affix| style.lists_types() && affix.direction() == Some(Direction::Output);
    let splits: Vec<Vec<(usize, Affix)>> = listing
        .members
        .iter()
        .map(|it| names.splits(&it.name))
        .collect();
    let longest = splits
        .iter()
        .filter_map(|it| it.first())
        .filter(|(_, affix)| !is_for_outputs(affix));
    let shared = match style {
        Style::Namesakes => usual_type_affix(longest),
        _ => shared_words(longest),
    };
    for (member, splits) in listing.members.iter_mut().zip(splits) {
        let fits = |(_, affix): &&(usize, Affix)| match (&shared, style) {
            (Some(shared), Style::Namesakes) => {
                affix.is_like(shared) || (affix.is_empty() && shared.strip(&member.name).is_some())
            }
            (None, Style::Namesakes) => false,
            _ => {
                affix.has_only_role_words()
                    || (style == Style::Handlers && names_a_receiver(affix))
                    || shared.as_ref().is_some_and(|it| telling(affix) == *it)
            }
        };
        // A method cannot be called `finally` in Java, so it takes one more word.
        let avoids_keyword = |(hook, affix): &&(usize, Affix)| {
            let rest = telling(affix);
            style.registers_by_member()
                && rest.before.is_empty()
                && rest.after.len() == 1
                && syntax(lang).is_keyword(&key(&names.wires()[*hook]))
        };
        let by_name = splits
            .iter()
            .find(|it| fits(it) || avoids_keyword(it))
            .cloned();
        let is_output = style.lists_types()
            && direction_of(words(&member.name).iter().map(String::as_str))
                == Some(Direction::Output);
        let by_value = member
            .value
            .as_deref()
            .filter(|_| !is_output || by_name.is_some())
            .and_then(|value| match style {
                Style::Names => names.by_spelling(value),
                _ => names.by_wire(value),
            });
        member.hook = match by_value {
            Some(hook) => Some(
                splits
                    .into_iter()
                    .find(|it| it.0 == hook)
                    .unwrap_or((hook, Affix::default())),
            ),
            None if style == Style::Table => None,
            None => by_name,
        };
    }
    if style.lists_types() {
        super::lookalikes::set_aside(listing, names);
    }
    super::renamed::assign(listing, names);
}

/// Whether an affix has only role words and one such as `Consumer` at its end.
fn names_a_receiver(affix: &Affix) -> bool {
    let rest = telling(affix);
    rest.before.is_empty()
        && matches!(&rest.after[..], [word] if RECEIVER_WORDS.contains(&word.as_str()))
}

/// An affix without its role words.
fn telling(affix: &Affix) -> Affix {
    let kept = |words: &[String]| {
        words
            .iter()
            .filter(|word| !is_role_word(word))
            .cloned()
            .collect()
    };
    Affix {
        before: kept(&affix.before),
        after: kept(&affix.after),
    }
}

fn hooks_by_affix<'s>(
    splits: impl Iterator<Item = &'s (usize, Affix)>,
    reduce: fn(&Affix) -> Affix,
) -> BTreeMap<Affix, BTreeSet<usize>> {
    let mut groups: BTreeMap<Affix, BTreeSet<usize>> = BTreeMap::new();
    for (hook, affix) in splits {
        groups.entry(reduce(affix)).or_default().insert(*hook);
    }
    groups
}

/// The words, other than role words, that the listing puts around its hooks' names.
fn shared_words<'s>(splits: impl Iterator<Item = &'s (usize, Affix)>) -> Option<Affix> {
    let mut groups = hooks_by_affix(splits, telling);
    let plain = groups.remove(&Affix::default()).unwrap_or_default();
    let (affix, hooks) = groups
        .into_iter()
        .rev()
        .max_by_key(|(_, hooks)| hooks.len())?;
    let names_a_payload = affix
        .words()
        .all(|word| direction_of([word].into_iter()).is_some());
    // Words that also stand around hooks which are there without them make other hooks of those.
    // A rare one may have two members all the same, as `onEvent` beside `onEventActivity`.
    let both = hooks.intersection(&plain).count();
    // Where nearly all have a second one with a word in front, as in `offOpen`, that does another job.
    let is_other_job = affix.after.is_empty() && shares::is_nearly_all(both, hooks.len());
    let is_convention = (hooks.len() > plain.len() && !is_other_job)
        || both == 0
        || (shares::is_rare(both, hooks.len()) && !affix.words().any(is_qualifier));
    (is_convention && (hooks.len() >= 2 || (names_a_payload && plain.is_empty()))).then_some(affix)
}

/// The affix that most types have. One that names an input counts double.
fn usual_type_affix<'s>(splits: impl Iterator<Item = &'s (usize, Affix)>) -> Option<Affix> {
    let groups = hooks_by_affix(splits, Affix::clone).into_iter();
    let is_plausible = |(affix, hooks): &(Affix, BTreeSet<usize>)| {
        let rest = telling(affix);
        hooks.len() >= 2
            || (!affix.is_empty()
                && rest
                    .words()
                    .all(|word| direction_of([word].into_iter()).is_some()))
    };
    let weight = |(affix, hooks): &(Affix, BTreeSet<usize>)| {
        hooks.len() * if affix.direction().is_some() { 2 } else { 1 }
    };
    groups
        .filter(is_plausible)
        .rev()
        .max_by_key(weight)
        .map(|(affix, _)| affix)
}
