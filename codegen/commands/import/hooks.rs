//! Which hooks a family of SDKs has, where no schema names them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use rayon::prelude::*;

use super::Sdk;
use crate::reader::facts::{Operand, Table};
use crate::reader::file::File;
use crate::reader::infer::{self, CONVINCING, shares};
use crate::reader::names::{HookNames, key, most_common};
use crate::reader::read::syntax;
use crate::reader::roster::{self, Entry, Roster, identity};
use crate::reader::styles::Style;
use crate::text::diagnostic::{Error, Result};
use crate::text::naming::{camel, words};
use crate::text::prose::{counted, enumerate};

/// How many sets of callbacks are offered to choose from.
const MAX_OFFERED: usize = 8;
/// How many declarations are tried as the start of a set, the largest first.
const MAX_SEEDS: usize = 256;

/// One set of callbacks: the declaration that lists it in each SDK that has it.
type Set<'r, 'a> = Vec<Option<&'r Roster<'a>>>;

/// The hooks' wire names. `like` is one of them in any spelling.
pub fn find(sdks: &[Sdk<'_>], like: Option<&str>) -> Result<Vec<String>> {
    let wanted = like.map(|it| HookNames::new(vec![it.to_owned()], &BTreeMap::new()));
    let of_sdk = |sdk| rosters_of(sdk, wanted.as_ref());
    let all: Vec<Vec<Roster>> = sdks.par_iter().with_max_len(1).map(of_sdk).collect();
    let set = match (like, &wanted) {
        (Some(like), Some(wanted)) => set_like(&all, wanted).ok_or_else(|| {
            Error::new(format!("no SDK lists a hook like `{like}`; pass the name of a hook, such as `--like preToolUse`"))
        })?,
        _ => only_set(&all)?,
    };
    let mut hooks = Hooks::default();
    let mut rosters: Vec<(&Sdk, &Roster)> = (sdks.iter().zip(&set))
        .filter_map(|(sdk, roster)| Some((sdk, (*roster)?)))
        .collect();
    rosters.sort_by_key(|(_, roster)| Reverse(roster.entries.len()));
    for (sdk, roster) in rosters {
        // A method cannot be called `finally` in Java, so it takes one more word.
        let avoids_keyword = |it: &Entry| {
            it.words.len() == 2
                && syntax(sdk.program.lang).is_keyword(&it.words[0])
                && !roster.identities.contains(&it.words[0])
                && set
                    .iter()
                    .flatten()
                    .any(|other| other.identities.contains(&it.words[0]))
        };
        hooks.extend(
            roster
                .entries
                .iter()
                .filter(|it| !avoids_keyword(it))
                .cloned()
                .collect(),
        );
    }
    hooks.take_strings(sdks, &all);
    Ok(hooks.confirmed(sdks))
}

fn rosters_of<'a>(sdk: &'a Sdk<'_>, like: Option<&HookNames>) -> Vec<Roster<'a>> {
    let mut all = roster::rosters(&sdk.program, like);
    if let Some(pin) = &sdk.settings.declaration {
        all.retain(|it| it.listing.is_called(pin));
    }
    all
}

fn score(roster: &Roster<'_>, hooks: usize) -> (bool, usize) {
    (
        roster.weight >= CONVINCING && hooks > 1,
        hooks * roster.weight,
    )
}

/// In each SDK, the declaration that shares the most with `known`.
fn matches<'r, 'a>(all: &'r [Vec<Roster<'a>>], known: &BTreeSet<String>) -> Set<'r, 'a> {
    let best = |rosters: &'r Vec<Roster<'a>>| {
        let shared = |it: &Roster| it.identities.intersection(known).count();
        let counted = rosters.iter().map(|it| (it, shared(it)));
        let alike = counted.filter(|(it, shared)| {
            *shared >= 2.min(known.len())
                && shares::is_usual(*shared, it.entries.len().min(known.len()))
        });
        let best = alike.max_by_key(|(it, shared)| (score(it, *shared), Reverse(it.entries.len())));
        best.map(|(it, _)| it)
    };
    all.iter().map(best).collect()
}

/// How much of a set agrees with the declaration that it was found from.
fn support(seed: &Roster<'_>, set: &Set<'_, '_>) -> usize {
    let shared = |it: &&Roster| it.identities.intersection(&seed.identities).count() * it.weight;
    set.iter().flatten().map(shared).sum()
}

fn set_like<'r, 'a>(all: &'r [Vec<Roster<'a>>], like: &HookNames) -> Option<Set<'r, 'a>> {
    let seeds = all.iter().flatten().filter(|it| it.has(like));
    let sets = seeds.map(|seed| (seed, matches(all, &seed.identities)));
    // A base that all kinds of classes have lists many more than the hooks.
    let best = sets.max_by_key(|(seed, set)| {
        let is_convincing = score(seed, seed.entries.len()).0;
        (
            is_convincing && seed.is_for_hooks(),
            is_convincing,
            support(seed, set),
            Reverse(seed.entries.len()),
        )
    });
    best.map(|(_, set)| set)
}

/// The set that is evidently the hooks, or an error that lists the candidates.
fn only_set<'r, 'a>(all: &'r [Vec<Roster<'a>>]) -> Result<Set<'r, 'a>> {
    let is_seed = |it: &&Roster| {
        let takes_handlers = it.listing.style == Style::Handlers || it.has_callback_names();
        (it.weight >= CONVINCING || it.listing.style == Style::Namesakes)
            && (it.is_for_hooks() || (takes_handlers && it.entries.len() > 1))
    };
    let mut seeds: Vec<&Roster> = all.iter().flatten().filter(is_seed).collect();
    seeds.sort_by_key(|it| Reverse((it.is_for_hooks(), it.entries.len())));
    let mut seeds: Vec<(&Roster, Set)> = seeds
        .into_iter()
        .take(MAX_SEEDS)
        .map(|it| (it, matches(all, &it.identities)))
        .collect();
    seeds.sort_by_cached_key(|(seed, set)| {
        Reverse((support(seed, set), Reverse(seed.entries.len())))
    });
    let mut sets: Vec<(&Roster, BTreeSet<String>, Set)> = Vec::new();
    for (seed, set) in seeds {
        let own = &seed.identities;
        if !sets
            .iter()
            .any(|(_, known, _)| shares::is_usual(own.intersection(known).count(), own.len()))
        {
            let known = set
                .iter()
                .flatten()
                .flat_map(|it| it.identities.clone())
                .collect();
            sets.push((seed, known, set));
        }
    }
    let spread = |set: &Set| set.iter().flatten().count();
    let widest = sets
        .iter()
        .map(|(_, _, set)| spread(set))
        .max()
        .unwrap_or(0);
    sets.retain(|(_, _, set)| shares::is_usual(spread(set), widest));
    let size = |(seed, _, set): &(&Roster, _, Set)| seed.entries.len() * spread(set);
    let is_for_hooks = |(_, _, set): &(_, _, Set)| {
        shares::is_usual(
            set.iter().flatten().filter(|it| it.is_for_hooks()).count(),
            spread(set),
        )
    };
    sets.sort_by_key(|it| Reverse((is_for_hooks(it), size(it))));
    let is_evident = match sets.as_slice() {
        [] => {
            return Err(Error::new(
                "no declaration that lists hooks was found; name one hook with --like HOOK",
            ));
        }
        [_] => true,
        [first, second, ..] => {
            is_for_hooks(first) && (!is_for_hooks(second) || size(first) >= 3 * size(second))
        }
    };
    if is_evident {
        return Ok(sets.swap_remove(0).2);
    }
    let offer = |(seed, _, set): &(&Roster, _, Set)| {
        let names: Vec<String> = seed.entries.iter().map(|it| camel(&it.words)).collect();
        let sharing = |it: &&Entry| {
            sets.iter()
                .filter(|(_, known, _)| known.contains(&identity(&it.words)))
                .count()
        };
        let telling = seed
            .entries
            .iter()
            .min_by_key(sharing)
            .map(|it| camel(&it.words))
            .unwrap_or_default();
        format!(
            "\n  --like {telling}\n      `{}` at {}, in {}: {}",
            seed.listing.name,
            seed.listing.at.place(),
            counted(spread(set), "SDK"),
            enumerate(&names)
        )
    };
    let offers = String::from_iter(sets.iter().take(MAX_OFFERED).map(offer));
    Err(Error::new(format!(
        "cannot tell which set of callbacks is the hooks; pass one of these flags:{offers}"
    )))
}

/// The hooks that have been found so far, in the order of their declaration.
#[derive(Default)]
struct Hooks {
    entries: Vec<Entry>,
    positions: HashMap<String, usize>,
}

impl Hooks {
    fn extend(&mut self, entries: Vec<Entry>) {
        for entry in entries {
            let next = self.entries.len();
            if *self.positions.entry(identity(&entry.words)).or_insert(next) == next {
                self.entries.push(entry);
            }
        }
    }

    /// A hook without a string of its own is spelled as most of the others are.
    fn wires(&self) -> Vec<String> {
        let strings: Vec<String> = self
            .entries
            .iter()
            .filter_map(|it| it.value.clone())
            .collect();
        let has_style = shares::is_usual(strings.len(), self.entries.len());
        let others = HookNames::new(strings.into_iter().take(64).collect(), &BTreeMap::new());
        let wire = |entry: &Entry| match &entry.value {
            Some(value) => value.clone(),
            None if has_style => others.spell_like_the_others(&entry.words),
            None => camel(&entry.words),
        };
        self.entries.iter().map(wire).collect()
    }

    fn names(&self, aliases: &BTreeMap<String, String>) -> HookNames {
        HookNames::new(self.wires(), aliases)
    }

    /// Gives each hook the string by which most lists and tables of the hooks call it.
    fn take_strings(&mut self, sdks: &[Sdk<'_>], rosters: &[Vec<Roster<'_>>]) {
        let names = self.names(&BTreeMap::new());
        // The key `onStart` is a member's name, and `start` a wire name.
        let hook_of = |text: &str| {
            names.by_spelling(text).filter(|hook| {
                let own = &self.entries[*hook];
                key(text) == own.words.concat() || own.value.as_deref() == Some(text)
            })
        };
        let (mut votes, mut voters): (BTreeMap<usize, Vec<&str>>, _) =
            (BTreeMap::new(), BTreeSet::new());
        for (voter, (sdk, rosters)) in sdks.iter().zip(rosters).enumerate() {
            let values = rosters
                .iter()
                .map(|it| Vec::from_iter(it.entries.iter().filter_map(|it| it.value.as_deref())));
            let files = sdk
                .program
                .parse_where(|file| file.is_parsed() && names.occur_in(&file.text));
            let keys = files.iter().flat_map(|file| {
                let tables = file.facts().code.tables.iter();
                tables.map(|table| strings_of(file, table))
            });
            for list in values.chain(keys) {
                let found: Vec<(usize, &str)> = list
                    .iter()
                    .filter_map(|it| Some((hook_of(it)?, *it)))
                    .collect();
                if shares::is_usual(found.len(), self.entries.len())
                    && shares::is_usual(found.len(), list.len())
                {
                    found
                        .into_iter()
                        .for_each(|(hook, text)| votes.entry(hook).or_default().push(text));
                    voters.insert(voter);
                }
            }
        }
        // Strings that few SDKs have are their own, as for a log.
        if !shares::is_usual(voters.len(), sdks.len()) {
            return;
        }
        for (hook, texts) in votes {
            self.entries[hook].value = most_common(texts).map(|(text, _)| text.to_owned());
        }
    }

    /// Lets the reader choose each SDK's list now that the names are known. The hooks are what those
    /// lists have.
    fn confirmed(mut self, sdks: &[Sdk<'_>]) -> Vec<String> {
        let of_sdk = |sdk: &Sdk<'_>| {
            let names = self.names(&sdk.settings.hook_names);
            let choice = infer::choose(&sdk.program, &names, &sdk.settings.hints());
            let lists = || {
                choice
                    .chosen
                    .iter()
                    .filter(|it| it.hooks.len() >= 2.min(self.entries.len()))
            };
            let more = lists()
                .filter(|it| it.weight() >= CONVINCING)
                .flat_map(|it| roster::unassigned(&it.listing));
            // `OpenedProps` and `ClosedProps` are more types for `opened` and `closed`.
            let mut more = Vec::from_iter(
                more.map(|it| (names.find(&it.words.join("_")).map(|(_, affix)| affix), it)),
            );
            if let Some((affix, 3..)) =
                most_common(more.iter().filter_map(|(affix, _)| affix.clone()))
            {
                more.retain(|(_, it)| affix.strip(&it.words.join("_")).is_none());
            }
            let listed = lists().flat_map(|it| it.hooks.iter().copied());
            (
                Vec::from_iter(listed),
                Vec::from_iter(more.into_iter().map(|(_, it)| it)),
            )
        };
        let (listed, more): (Vec<_>, Vec<_>) = sdks.par_iter().map(of_sdk).unzip();
        let (listed, known): (BTreeSet<usize>, _) =
            (listed.into_iter().flatten().collect(), self.entries.len());
        self.extend(more.concat());
        let wires = self.wires().into_iter().enumerate();
        let kept = wires.filter(|(hook, wire)| {
            (*hook >= known || listed.contains(hook)) && !words(wire).is_empty()
        });
        let mut seen = BTreeSet::new();
        kept.map(|(_, wire)| wire)
            .filter(|it| seen.insert(key(it)))
            .collect()
    }
}

/// The string of each entry: its key, or else what it turns a name into, as in `Kind.Open => "open"`.
fn strings_of<'a>(file: &'a File, table: &'a Table) -> Vec<&'a str> {
    let strings = table
        .entries
        .iter()
        .filter_map(|entry| match entry.keys.as_slice() {
            [Operand::Text(text)] => Some(text.as_str()),
            [Operand::Name(_)] => {
                let mut strings = file.span(entry.body).atoms().filter(|(it, _)| it.is_string);
                let (_, text) = strings.next()?;
                strings.next().is_none().then_some(text)
            }
            _ => None,
        });
    strings.collect()
}
