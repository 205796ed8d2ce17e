//! The declarations that must have a member for every hook: the list of hooks itself, the
//! families of types, and the unions and enums of them.

use std::collections::{BTreeMap, BTreeSet};

use super::families::{Families, Family};
use crate::reader::infer::{Candidate, Choice, shares};
use crate::reader::names::{Affix, HookNames, direction_of, is_role_word, most_common};
use crate::reader::resolve::Resolved;
use crate::reader::styles::{Lead, Listing, Member, Standing, Style};
use crate::reader::surface::{Occurrence, Part, Series};
use crate::reader::variants::singular;
use crate::schema::model::Direction;
use crate::text::naming::words;

fn occurrence<'a>(member: &Member<'a>) -> Occurrence<'a> {
    Occurrence {
        at: member.at,
        span: member.span,
    }
}

fn pattern_of<'s, 'a: 's>(
    members: impl Iterator<Item = &'s Member<'a>> + Clone,
) -> Option<(Affix, String)> {
    let (affix, _) = most_common(members.clone().filter_map(Member::affix))?;
    let alike = members.filter(|it| it.affix() == Some(affix));
    Some((
        affix.clone(),
        alike.max_by_key(|it| it.name.len())?.name.clone(),
    ))
}

/// The list by whose names users register, in an SDK that has no member for each hook.
pub fn registering_names<'s, 'a>(choice: &'s Choice<'a>) -> Option<&'s Candidate<'a>> {
    let style = choice.chosen.first()?.listing.style;
    let is_offered = |it: &&Candidate| {
        it.listing.style == Style::Names && it.listing.standing == Standing::Offered
    };
    choice
        .others
        .iter()
        .find(is_offered)
        .filter(|_| style.lists_types())
}

/// Where users register: one series for each kind of member, such as a field and its setter.
pub fn registrations<'a>(
    choice: &Choice<'a>,
    names: &HookNames,
    present: &BTreeSet<usize>,
) -> Vec<Series<'a>> {
    let Some(style) = choice.chosen.first().map(|it| it.listing.style) else {
        return Vec::new();
    };
    let lists: Vec<&Candidate> = match style.lists_types() {
        false => choice.chosen.iter().collect(),
        true => {
            let is_whole = |it: &&Candidate| {
                it.listing.style == Style::Names
                    && shares::is_nearly_all(it.hooks.intersection(present).count(), present.len())
            };
            registering_names(choice)
                .or_else(|| choice.others.iter().find(is_whole))
                .into_iter()
                .collect()
        }
    };
    let (own, beside): (Vec<_>, Vec<_>) = (lists.into_iter())
        .partition(|it| style != Style::Names || it.listing.style != Style::Handlers);
    let mut series = registrations_in(&own, style);
    if let [list] = own[..]
        && style.lists_types()
    {
        let elsewhere = choice.shared_out(list);
        series
            .iter_mut()
            .for_each(|it| it.exempt.extend(&elsewhere));
    }
    // A type beside a list of names answers only for its own hooks, and for those with its noun.
    for list in beside {
        let has_noun = |hook: &usize| {
            let words = words(&names.wires()[*hook]);
            (list.listing.implied.iter()).any(|noun| words.iter().any(|it| singular(it) == noun))
        };
        let is_listed = |hook: &usize| own.iter().any(|it| it.hooks.contains(hook));
        let (its, others): (BTreeSet<_>, BTreeSet<_>) = (0..names.wires().len())
            .partition(|it| list.hooks.contains(it) || (has_noun(it) && !is_listed(it)));
        series.iter_mut().for_each(|it| it.exempt.extend(&its));
        let added = registrations_in(&[list], Style::Handlers).into_iter();
        series.extend(added.map(|it| Series {
            exempt: others.clone(),
            ..it
        }));
    }
    series
}

fn registrations_in<'a>(lists: &[&Candidate<'a>], style: Style) -> Vec<Series<'a>> {
    let members = || lists.iter().flat_map(|it| it.listing.hooks());
    // Beside public members, a hidden method that takes a function is the SDK's way to fire the hook.
    let has_public = style == Style::Handlers && members().any(|(_, it)| it.public);
    let all = || members().filter(move |(_, it)| it.public || it.kind != "method" || !has_public);
    // `on` may be a part of some hooks' own names, so it tells no kind of member from another.
    let verb = |member: &Member| {
        member.affix().and_then(|it| {
            it.before
                .first()
                .filter(|it| {
                    is_role_word(it) && matches!(it.as_str(), "get" | "set" | "add" | "with")
                })
                .cloned()
        })
    };
    let mut kinds: BTreeMap<(&str, Option<String>), BTreeMap<usize, &Member>> = BTreeMap::new();
    for (hook, member) in all() {
        kinds
            .entry((member.kind, verb(member)))
            .or_default()
            .entry(hook)
            .or_insert(member);
    }
    let listed: BTreeSet<usize> = all().map(|(hook, _)| hook).collect();
    let mut whole: Vec<BTreeMap<usize, &Member>> = kinds
        .into_values()
        .filter(|it| shares::is_nearly_all(it.len(), listed.len()))
        .collect();
    if whole.is_empty() && !listed.is_empty() {
        whole.push(all().collect());
    }
    let series = |members: BTreeMap<usize, &Member<'a>>| {
        let last = members.values().max_by_key(|it| it.at.order())?;
        let what = match last.kind {
            "name" | "entry" => format!("its name in `{}`", last.owner),
            "field" | "method" | "getter" | "key" | "parameter" => {
                format!("the {} `{{}}` in `{}`", last.kind, last.owner)
            }
            overloaded => format!("an overload of `{overloaded}` in `{}`", last.owner),
        };
        Some(Series {
            pattern: pattern_of(members.values().copied()),
            implied: (lists.iter().find(|it| it.listing.name == last.owner))
                .map_or_else(Vec::new, |it| it.listing.implied.clone()),
            ..Series::new(
                Part::Registration,
                what,
                members
                    .iter()
                    .map(|(hook, it)| (*hook, occurrence(it)))
                    .collect(),
            )
        })
    };
    whole.into_iter().filter_map(series).collect()
}

/// The types of one family. `is_exempt` picks the hooks that do without one.
pub fn types<'a>(
    part: Part,
    family: &Family<'a>,
    present: &BTreeSet<usize>,
    is_exempt: impl Fn(usize) -> bool,
) -> Option<Series<'a>> {
    let members: BTreeMap<usize, Occurrence> = family
        .declared()
        .map(|(hook, decl)| {
            (
                hook,
                Occurrence {
                    at: decl.at(),
                    span: decl.span(),
                },
            )
        })
        .collect();
    (!members.is_empty()).then(|| Series {
        exempt: present
            .iter()
            .copied()
            .filter(|hook| is_exempt(*hook))
            .collect(),
        is_for_outputs: part == Part::Output,
        pattern: family.pattern(),
        ..Series::new(part, "the type `{}`", members)
    })
}

/// The unions, enums and maps that hold nearly every hook's input, or nearly every output.
pub fn unions<'a>(
    choice: &Choice<'a>,
    names: &HookNames,
    families: &Families<'a>,
    present: &BTreeSet<usize>,
) -> Vec<Series<'a>> {
    // A map from names to payloads does the job of a union, unless it is itself the list of hooks.
    let has_types = choice
        .chosen
        .first()
        .is_some_and(|it| it.listing.style.lists_types() || it.listing.style == Style::Names);
    let is_map_of_inputs = |it: &Listing| {
        has_types
            && (it.style, it.standing) == (Style::TypeMap, Standing::Offered)
            && direction_of(words(&it.name).iter().map(String::as_str)) == Some(Direction::Input)
    };
    let listings = choice
        .chosen
        .iter()
        .chain(&choice.others)
        .filter(|it| it.listing.style == Style::Union || is_map_of_inputs(&it.listing));
    let series = listings.filter_map(|candidate| {
        let listing = &candidate.listing;
        let named = direction_of(words(&listing.name).iter().map(String::as_str));
        let direction = named.unwrap_or(Direction::Input);
        let family = families.of(direction);
        let hook_of = |member: &Member| {
            member.hook.as_ref().map(|it| it.0).or_else(|| {
                names
                    .find(&member.name)
                    .map(|it| it.0)
                    .filter(|_| direction == Direction::Output)
            })
        };
        // A union of other types that merely have the hooks' names is not one of payloads.
        let holds_payload =
            |hook: usize, member: &Member<'a>| match (&member.lead, family.types.get(&hook)) {
                (Lead::Payload(Resolved::Declared(decl, _)), Some(own)) => {
                    own.ty.decl().is_none_or(|it| {
                        it == *decl
                            || it.name().starts_with(decl.name())
                            || decl.name().starts_with(it.name())
                    })
                }
                _ => true,
            };
        let members = listing.members.iter().filter_map(|it| {
            Some((
                hook_of(it).filter(|hook| holds_payload(*hook, it))?,
                occurrence(it),
            ))
        });
        let members: BTreeMap<usize, Occurrence> = members.collect();
        let expected: BTreeSet<usize> = match direction {
            Direction::Input => present - &choice.shared_out(candidate),
            Direction::Output => family.types.keys().copied().collect(),
        };
        let count = expected
            .iter()
            .filter(|it| members.contains_key(it))
            .count();
        (!family.types.is_empty() && shares::is_nearly_all(count, expected.len())).then(|| Series {
            exempt: present.difference(&expected).copied().collect(),
            is_for_outputs: direction == Direction::Output,
            ..Series::new(
                direction.into(),
                format!("its place in `{}`", listing.name),
                members,
            )
        })
    });
    series.collect()
}
