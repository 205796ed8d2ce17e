//! Chooses the SDK's list of hooks among the candidates, and records why.

mod callers;
mod lookalikes;
mod namespaces;
mod naming;
mod renamed;
pub mod shares;

use std::collections::{BTreeMap, BTreeSet};

pub use self::namespaces::choose_with_names;
pub use self::naming::assign;
use super::Hints;
use super::facts::{Form, TypeExpr};
use super::file::{Author, File};
use super::names::{
    HOOK_WORDS, HookNames, direction_of, has_word, is_for_handlers, key, most_common,
};
use super::read::FileKind;
use super::resolve::Program;
use super::styles::{Listing, Search, Standing, Style};
use crate::schema::model::Direction;
use crate::text::lang::Lang;
use crate::text::naming::words;

/// A listing of at least this weight is taken without a look at generated files.
pub const CONVINCING: usize = 75;

/// How many members show whether a listing has the schema's fields.
const SAMPLED_MEMBERS: usize = 32;

const PINNED: &str = "the config names it";

/// A listing, and the hooks that it has.
#[derive(Clone)]
pub struct Candidate<'a> {
    pub listing: Listing<'a>,
    pub hooks: BTreeSet<usize>,
}

pub struct Choice<'a> {
    /// The list of hooks, then any others that share the hooks out with it. Empty if there is none.
    pub chosen: Vec<Candidate<'a>>,
    /// The other candidates, the best first.
    pub others: Vec<Candidate<'a>>,
    pub reason: String,
    /// The files that were searched.
    pub files: Vec<&'a File>,
}

impl<'a> Candidate<'a> {
    /// What one of its hooks counts for, out of 100.
    pub fn weight(&self) -> usize {
        let (listing, file) = (&self.listing, self.listing.at.file);
        let names_outputs = || {
            direction_of(words(&listing.name).iter().map(String::as_str)) == Some(Direction::Output)
        };
        match (listing.style, listing.standing) {
            (Style::Union | Style::Subclasses | Style::TypeMap, _) if names_outputs() => 10,
            // Users cannot name a constant there, and Go has no way to pass a group of them on.
            (Style::Names, _) if file.lang == Lang::Go && file.is_internal() => 10,
            (Style::Handlers | Style::Methods, Standing::Offered) => 100,
            (Style::TypeMap | Style::Subclasses, Standing::Offered) => 95,
            (Style::Union, _) => 94,
            (Style::Names, Standing::Offered) => 90,
            (Style::Methods | Style::Subclasses, Standing::Indirect) => 80,
            (Style::Handlers, Standing::Indirect) => 60,
            (Style::Names, _) => 50,
            (Style::Namesakes, _) => 49,
            (Style::Table, _) => 30,
            _ => 45,
        }
    }

    fn score(&self) -> usize {
        self.hooks.len() * self.weight()
    }
}

/// Finds the list of hooks.
pub fn choose<'a>(program: &'a Program, names: &HookNames, hints: &Hints) -> Choice<'a> {
    let pin = hints.declaration.as_deref();
    let mut best: Option<Choice> = None;
    for author in [Author::Person, Author::Generator, Author::Hookgen] {
        let is_needed = best
            .as_ref()
            .and_then(|it| it.chosen.first())
            .is_none_or(|first| {
                let is_few = first.hooks.len() < 2.min(names.wires().len())
                    || (author == Author::Generator && first.hooks.len() * 4 < names.wires().len());
                // The public API may be generated, on top of internals that were written by hand.
                let is_hidden = author == Author::Generator && first.listing.at.file.is_internal();
                pin.is_none() && (first.weight() < CONVINCING || is_few || is_hidden)
            });
        if !is_needed {
            continue;
        }
        let mut files = program.parse_where(|file| {
            file.author == author
                && file.kind != FileKind::Compiled
                && (file.may_name(names) || (author == Author::Person && file.may_shorten(names)))
        });
        let mut candidates = candidates(program, &files, names, hints);
        if let Some(earlier) = &best {
            // A generator's enum often lists all that the runtime knows, whatever the SDK offers.
            candidates.retain(|it| {
                earlier.chosen.is_empty()
                    || !matches!(it.listing.style, Style::Names | Style::Table)
            });
            files.extend(&earlier.files);
        }
        let choice = choose_among(candidates, files, names, pin);
        if best
            .as_ref()
            .is_none_or(|earlier| choice.score() > earlier.score())
        {
            best = Some(choice);
        }
    }
    best.expect("hand-written files are always searched")
}

impl Choice<'_> {
    /// Whether there is no list, or only one that may have a hook's name by chance: it has just one
    /// of several, and nothing says that it is for handlers.
    pub fn is_doubtful(&self, hooks: usize) -> bool {
        let is_chance = |it: &Candidate| {
            it.listing.style != Style::Handlers
                && shares::is_chance(it.hooks.len(), hooks)
                && !callers::addresses_handlers(it)
        };
        self.chosen
            .first()
            .is_none_or(|it| !self.is_pinned() && is_chance(it))
    }

    /// The hooks that other lists of the same style have in place of `list`, such as one for requests
    /// beside one for events. Each is in its folder, is no larger, and has two hooks or more and
    /// none of its own.
    pub fn shared_out(&self, list: &Candidate<'_>) -> BTreeSet<usize> {
        let is_sibling = |it: &&Candidate| {
            it.listing.style == list.listing.style
                && it.weight() == list.weight()
                && it.listing.at.file.folder() == list.listing.at.file.folder()
                && (2..=list.hooks.len()).contains(&it.hooks.len())
                && it.hooks.is_disjoint(&list.hooks)
        };
        let siblings = self.chosen.iter().chain(&self.others).filter(is_sibling);
        siblings.flat_map(|it| &it.hooks).copied().collect()
    }

    /// Whether the config names the list, so that there is no doubt about it.
    pub fn is_pinned(&self) -> bool {
        self.reason == PINNED
    }

    fn score(&self) -> usize {
        self.chosen.iter().map(Candidate::score).sum()
    }
}

/// The listings that have any of the hooks, the best first.
fn candidates<'a>(
    program: &'a Program,
    files: &[&'a File],
    names: &HookNames,
    hints: &Hints,
) -> Vec<Candidate<'a>> {
    let listings = Search::new(program, files, Some(names))
        .listings()
        .into_iter();
    let candidate = |mut listing: Listing<'a>| {
        assign(&mut listing, names);
        Candidate {
            hooks: listing.hooks().map(|(hook, _)| hook).collect(),
            listing,
        }
    };
    let mut all: Vec<Candidate> = listings.map(candidate).collect();
    all.retain(|it| !it.hooks.is_empty() || it.listing.style == Style::Namesakes);
    callers::demote(&mut all);
    all.sort_by_cached_key(|it| {
        let is_interface = it
            .listing
            .decl
            .is_some_and(|decl| decl.ty.form == Form::Interface);
        let is_public = it.listing.decl.is_none_or(|decl| decl.is_public());
        let atoms = it
            .listing
            .hooks()
            .take(SAMPLED_MEMBERS)
            .flat_map(|(_, it)| it.span.atoms());
        let named = atoms
            .filter(|(_, text)| it.weight() >= CONVINCING && hints.fields.contains(&key(text)))
            .count();
        (
            std::cmp::Reverse(it.score()),
            !has_word(&it.listing.name, HOOK_WORDS),
            !is_public,
            !is_interface,
            !(it.listing.style == Style::Methods && is_for_handlers(&it.listing.name)),
            std::cmp::Reverse(named),
        )
    });
    all
}

fn choose_among<'a>(
    mut others: Vec<Candidate<'a>>,
    files: Vec<&'a File>,
    names: &HookNames,
    pin: Option<&str>,
) -> Choice<'a> {
    let (positions, reason) = match pin {
        Some(pins) => {
            let position = |pin| others.iter().position(|it| it.listing.is_called(pin));
            let found: Option<Vec<usize>> = pins.split(',').map(position).collect();
            (found.unwrap_or_default(), PINNED)
        }
        None => best(&others, names),
    };
    let chosen: Vec<Candidate> = positions.iter().map(|at| others[*at].clone()).collect();
    let mut at = 0..;
    others.retain(|_| at.next().is_some_and(|at| !positions.contains(&at)));
    Choice {
        chosen,
        others,
        reason: reason.to_owned(),
        files,
    }
}

fn best(all: &[Candidate<'_>], names: &HookNames) -> (Vec<usize>, &'static str) {
    if all.first().is_none_or(|it| it.hooks.is_empty()) {
        return (Vec::new(), "no declaration lists any of the hooks");
    }
    let count = |group: &[usize]| {
        group
            .iter()
            .flat_map(|at| &all[*at].hooks)
            .collect::<BTreeSet<_>>()
            .len()
    };
    // Types that merely have the hooks' names count only where an SDK has nothing better.
    let is_convincing = |it: &Candidate| {
        it.weight() >= CONVINCING && it.hooks.len() >= 2 && it.hooks.len() * 3 >= all[0].hooks.len()
    };
    // So do the plainly named methods of a class at work, such as the one that sends the events.
    let lead = match (all[0].listing.style, all[0].listing.standing) {
        (Style::Namesakes, _) => all.iter().position(is_convincing),
        (_, Standing::Working) if callers::is_plain(&all[0]) => all.iter().position(takes_handlers),
        _ => None,
    };
    let lead = lead.unwrap_or(0);
    let first = with_partners(all, lead, names);
    let is_direct =
        |it: &Candidate| it.listing.style.registers_by_member() && it.weight() >= CONVINCING;
    let direct = all
        .iter()
        .position(is_direct)
        .filter(|at| *at > lead)
        .map(|at| with_partners(all, at, names));
    if let Some(direct) = direct {
        // Members for only some hooks are shorthands, if there is a way to register for any hook.
        let has_other_way = all
            .iter()
            .any(|it| it.listing.style == Style::Names && it.listing.standing == Standing::Offered)
            || takes_any_event(&all[direct[0]].listing, all);
        // So few plainly named methods are rather the calls that fire those hooks.
        let is_enough = match has_other_way || callers::is_plain(&all[direct[0]]) {
            true => shares::is_nearly_all(count(&direct), count(&first)),
            false => shares::is_usual(count(&direct), count(&first)),
        };
        if is_enough {
            return (direct, "users register their handlers there");
        }
    }
    (
        with_handlers_beside(all, first),
        "no declaration that is as direct has as many of the hooks",
    )
}

/// A list of names, and the types beside it that take handlers for other hooks. An SDK may have one
/// callback for a group of named events, and a member for each of the rest.
fn with_handlers_beside(all: &[Candidate<'_>], mut group: Vec<usize>) -> Vec<usize> {
    let lead = &all[group[0]].listing;
    if lead.style != Style::Names {
        return group;
    }
    let mut covered = BTreeSet::from_iter(group.iter().flat_map(|at| &all[*at].hooks));
    for (at, it) in all.iter().enumerate() {
        if takes_handlers(it)
            && it.listing.at.file.folder() == lead.at.file.folder()
            && it.hooks.iter().all(|hook| !covered.contains(hook))
        {
            covered.extend(&it.hooks);
            group.push(at);
        }
    }
    group
}

/// Whether a listing is evidently there to take handlers, for two hooks or more.
fn takes_handlers(it: &Candidate<'_>) -> bool {
    it.listing.style == Style::Handlers
        && it.listing.standing == Standing::Offered
        && it.hooks.len() >= 2
        && callers::addresses_handlers(it)
}

/// Whether one member of a listing receives the base or the union of all events.
fn takes_any_event(listing: &Listing<'_>, all: &[Candidate<'_>]) -> bool {
    let families: BTreeSet<&str> = all
        .iter()
        .filter(|it| it.listing.style.lists_types() && it.hooks.len() >= 2)
        .map(|it| it.listing.name.as_str())
        .collect();
    let mut unassigned = listing
        .members
        .iter()
        .filter(|it| it.hook.is_none() && it.public);
    unassigned.any(|member| {
        member.span.atoms().any(|(_, name)| {
            families.contains(name) || families.contains(format!("{name}Schema").as_str())
        })
    })
}

/// Whether an interface has a method without parameters that returns the other, as in
/// `PrinterService printers()`. Whoever implements the one must then supply the other.
fn hands_out(one: &Candidate<'_>, other: &Candidate<'_>) -> bool {
    let interface = one.listing.decl.filter(|it| it.ty.form == Form::Interface);
    let mut methods = interface.into_iter().flat_map(|it| &it.ty.methods);
    methods.any(|it| {
        it.signature.parameters.is_empty()
            && it.signature.returns.name() == Some(&other.listing.name)
    })
}

/// Whether the file of a union has a wider one that holds it and the other, as in
/// `type Message = Event | Request`.
fn are_united(one: &Listing<'_>, other: &Listing<'_>) -> bool {
    let mut types = one.at.file.facts().types.iter();
    types.any(|it| match &it.target {
        Some(TypeExpr::Union(all)) => [one, other]
            .iter()
            .all(|listing| all.iter().any(|it| it.name() == Some(&listing.name))),
        _ => false,
    })
}

/// A listing, and the others of its kind that have the hooks which it lacks, and no others.
fn with_partners(all: &[Candidate<'_>], first: usize, names: &HookNames) -> Vec<usize> {
    let lead = &all[first];
    let mut group = vec![first];
    let mut covered = lead.hooks.clone();
    let affix = |it: &Candidate| {
        most_common(
            it.listing
                .members
                .iter()
                .filter_map(|it| it.affix().cloned()),
        )
        .map(|(affix, _)| affix)
    };
    let last_word = |it: &Candidate| words(&it.listing.name).pop();
    let (lead_affix, lead_word) = (affix(lead), last_word(lead));
    let mut by_size: BTreeMap<_, usize> = BTreeMap::new();
    for (at, it) in all.iter().enumerate() {
        let (own, other) = (&lead.listing, &it.listing);
        if at != first
            && own.style == other.style
            && other.standing == Standing::Offered
            && own.standing == other.standing
        {
            by_size.insert((std::cmp::Reverse(it.hooks.len()), at), at);
        }
    }
    for at in by_size.into_values() {
        let it = &all[at];
        let new: Vec<usize> = it.hooks.difference(&covered).copied().collect();
        // Interfaces that share the hooks out may still each have one such as `error`.
        if new.is_empty() || (it.hooks.len() - new.len()) * 3 > it.hooks.len() {
            continue;
        }
        let is_named_alike = last_word(it) == lead_word;
        let is_beside = it.listing.at.file.folder() == lead.listing.at.file.folder();
        let is_distinctive = new.len() >= 2 || words(&names.wires()[new[0]]).len() >= 2;
        let is_partner = match lead.listing.style {
            Style::Union if are_united(&lead.listing, &it.listing) => true,
            Style::Subclasses | Style::Union | Style::Names => {
                is_named_alike && is_beside && new.len() >= 2
            }
            _ => {
                // Any two types have methods with plain names, so that is no likeness.
                let is_plain = callers::is_plain(lead) || callers::is_plain(it);
                (is_distinctive && !is_plain && affix(it) == lead_affix)
                    || (is_named_alike && (is_beside || is_distinctive))
                    || (is_beside && is_distinctive && (hands_out(it, lead) || hands_out(lead, it)))
            }
        };
        if is_partner {
            covered.extend(new);
            group.push(at);
        }
    }
    group
}
