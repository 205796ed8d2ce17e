//! Reasons to think that an SDK has a hook, or a part of one, which it seems to lack, or the
//! other way round. Such a hook is `unverified`, since the checker cannot tell.

pub mod decoders;
pub mod enabled;
pub mod fired;
pub mod payloads;
mod rival;
mod tags;

use std::collections::{BTreeMap, BTreeSet};

use super::setting_line;
use crate::reader::facts::Body;
use crate::reader::file::{Author, Span};
use crate::reader::infer::{Candidate, shares};
use crate::reader::names::{is_for_handlers, is_role_word, without_role_words};
use crate::reader::styles::{Member, Standing, Style};
use crate::reader::surface::{Part, Surface};
use crate::reader::unparsed;
use crate::reader::variants::is_qualifier;
use crate::text::naming::{pascal, words};

/// A member may have one of these before a hook's name, and still be that hook.
const LOOSE_VERBS: &[&str] = &["create", "request", "list", "receive", "process"];

/// A word after a hook's name that tells what the handler does, and not of another event.
const PURPOSES: &[&str] = &[
    "check",
    "decide",
    "filter",
    "guard",
    "inspect",
    "intercept",
    "modify",
    "notify",
    "observe",
    "transform",
    "validate",
];

/// Where the hook may be, and why that is not sure.
pub type Doubt<'a> = (Span<'a>, String);

pub struct Doubts<'s, 'a> {
    surface: &'s Surface<'a>,
    /// By hook, where code first names it. Only if the list is doubtful, or may be one of several.
    mentions: BTreeMap<usize, Span<'a>>,
    /// By hook, where its name stands without the first word. Only if no list was found.
    shortened: BTreeMap<usize, Span<'a>>,
    /// The public members of the list that stand for no hook, by the words of their names.
    spare: BTreeMap<Vec<String>, &'s Member<'a>>,
    /// Those of them whose first word also starts a hook of the list, by the rest of their words.
    prefixed: BTreeMap<Vec<String>, &'s Member<'a>>,
    /// By hook, the type in the list that has its name and rather stands for another event.
    lookalikes: BTreeMap<usize, Span<'a>>,
    /// By hook, what is named after it in a file that has many of the hooks which the list lacks.
    rivals: BTreeMap<usize, &'s Member<'a>>,
    /// By hook, its name in a second list that has only hooks which the first lacks.
    apart: BTreeMap<usize, &'s Member<'a>>,
    /// By hook, its tag or its value in a list of names, if only the others have their wire names there.
    odd_tags: BTreeMap<usize, Doubt<'a>>,
}

impl<'s, 'a> Doubts<'s, 'a> {
    pub fn new(surface: &'s Surface<'a>) -> Self {
        let chosen = &surface.choice.chosen;
        let lists = chosen.iter().map(|it| &it.listing);
        let (listed, spare): (Vec<_>, Vec<_>) = lists
            .filter(|it| !matches!(it.style, Style::Names | Style::Namesakes | Style::Table))
            .flat_map(|it| &it.members)
            .filter(|it| it.public)
            .partition(|it| it.hook.is_some());
        let core = |it: &Member| match without_role_words(&words(&it.name)) {
            // A member that holds several handlers may say so, as `open_hooks` does.
            [rest @ .., last] if !rest.is_empty() && last.ends_with('s') && is_role_word(last) => {
                rest.to_vec()
            }
            all => all.to_vec(),
        };
        let first_words =
            BTreeSet::from_iter(listed.iter().flat_map(|it| core(it).into_iter().next()));
        let spare = BTreeMap::from_iter(spare.into_iter().map(|it| (core(it), it)));
        let prefixed = spare.iter().filter_map(|(name, member)| {
            let (first, rest) = name.split_first()?;
            (first_words.contains(first) && !is_qualifier(first)).then(|| (rest.to_vec(), *member))
        });
        Self {
            surface,
            mentions: mentions(surface),
            shortened: match chosen.is_empty() {
                true => unparsed::without_first_word(surface.program, &surface.names),
                false => BTreeMap::new(),
            },
            prefixed: prefixed.collect(),
            spare,
            lookalikes: (chosen.iter().flat_map(|it| &it.listing.members))
                .filter_map(|it| Some((it.resembles?, it.at)))
                .collect(),
            rivals: rival::members(surface),
            apart: rival::names_apart(surface),
            odd_tags: tags::odd_ones(surface),
        }
    }

    /// For a hook that the SDK has no part of.
    pub fn of_missing(&self, hook: usize) -> Option<Doubt<'a>> {
        self.mention_without_list(hook)
            .or_else(|| Some(self.other_name(hook, *self.shortened.get(&hook)?)))
            .or_else(|| self.member_with_near_name(hook))
            .or_else(|| self.stub_to_override(hook))
            .or_else(|| self.handler_elsewhere(hook))
            .or_else(|| self.member_with_subject(hook))
            .or_else(|| self.lookalike(hook))
            .or_else(|| self.member_of_rival(hook))
            .or_else(|| self.name_apart(hook))
    }

    /// For a hook that has some parts, and no member in the list.
    pub fn of_unlisted(&self, hook: usize, seems_complete: bool) -> Option<Doubt<'a>> {
        self.member_with_near_name(hook)
            .or_else(|| self.member_with_subject(hook))
            .or_else(|| self.type_outside_union(hook).filter(|_| seems_complete))
    }

    /// The list is a union, and all that the SDK has for the hook is a type of its name elsewhere.
    fn type_outside_union(&self, hook: usize) -> Option<Doubt<'a>> {
        let list = &self.surface.choice.chosen.first()?.listing;
        let mut parts = (self.surface.series.iter()).filter(|it| it.members.contains_key(&hook));
        if list.style != Style::Union || parts.any(|it| it.part != Part::Input) {
            return None;
        }
        let payload = self.surface.hooks.get(&hook)?.input.known()?;
        let why = format!(
            "`{}` has this hook's name, but `{}` does not list it, so users may never receive it",
            payload.name, list.name
        );
        Some((payload.at, why))
    }

    /// For a hook that seems to have all of its parts.
    pub fn of_complete(&self, hook: usize) -> Option<Doubt<'a>> {
        self.hidden_method(hook)
            .or_else(|| self.odd_tags.get(&hook).cloned())
    }

    /// A hidden method that does work shows that the SDK fires the hook, and not that users can take it.
    fn hidden_method(&self, hook: usize) -> Option<Doubt<'a>> {
        let choice = &self.surface.choice;
        let list = &choice.chosen.first()?.listing;
        let member = self.surface.hooks.get(&hook)?.member.as_ref()?;
        let is_at_work = list.style == Style::Methods && list.standing == Standing::Working;
        (is_at_work && !member.public && !choice.is_pinned()).then(|| {
            let why = format!(
                "`{}` is not public, and no place was found where users register a handler for this hook",
                member.name
            );
            (member.at, why)
        })
    }

    /// Beside the hook `doorOpened`, `doorError` may be `error`.
    fn member_with_subject(&self, hook: usize) -> Option<Doubt<'a>> {
        let member = self
            .prefixed
            .get(without_role_words(self.surface.names.called(hook)))?;
        Some(self.other_name(hook, member.at))
    }

    /// Beside the hooks `hookStarted` and `hookEnded`, the type `HookErrorEvent` may be `error`.
    fn lookalike(&self, hook: usize) -> Option<Doubt<'a>> {
        Some(self.other_name(hook, *self.lookalikes.get(&hook)?))
    }

    fn member_of_rival(&self, hook: usize) -> Option<Doubt<'a>> {
        let member = self.rivals.get(&hook)?;
        let why = format!(
            "`{}` may be this hook: its file names {} hooks that seem to be missing, so the list of hooks may have been misread; set `declaration` in its [[sdk]] to settle it",
            member.name,
            self.rivals.len()
        );
        Some((member.at, why))
    }

    fn name_apart(&self, hook: usize) -> Option<Doubt<'a>> {
        let member = self.apart.get(&hook)?;
        let why = format!(
            "`{}` names this hook in a second list, so users may take it in another way than the others; set `declaration` in its [[sdk]] to settle it",
            member.name
        );
        Some((member.at, why))
    }

    /// Code names the hook, in an SDK whose way of listing hooks was not recognised.
    fn mention_without_list(&self, hook: usize) -> Option<Doubt<'a>> {
        let mention = *self.mentions.get(&hook)?;
        let why = match self.surface.names.is_shortened(hook) {
            true => {
                "the code names this hook and others that the list lacks, so users may register them elsewhere"
            }
            false => "the code names this hook, but no declaration that lists the hooks was found",
        };
        Some((mention, why.to_owned()))
    }

    /// `create_quote` may be `quote`, `OrdersHandler` may be `listOrders`, and `Closed` may be `close`.
    /// So may `closeFilter`.
    fn member_with_near_name(&self, hook: usize) -> Option<Doubt<'a>> {
        let own = without_role_words(self.surface.names.called(hook));
        let member = match own {
            [verb, rest @ ..] if verb == "list" => self.spare.get(rest),
            _ => (LOOSE_VERBS.iter())
                .find_map(|verb| self.spare.get(&[&[verb.to_string()], own].concat())),
        };
        let inflected = || {
            let (last, rest) = own.split_last()?;
            let forms = [
                format!("{last}s"),
                format!("{}ed", last.trim_end_matches('e')),
            ];
            forms
                .into_iter()
                .find_map(|it| self.spare.get(&[rest, &[it]].concat()))
                .or_else(|| {
                    let mut endings = ["request"].iter().chain(PURPOSES);
                    endings.find_map(|it| self.spare.get(&[own, &[it.to_string()]].concat()))
                })
        };
        Some(self.other_name(hook, member.or_else(inflected)?.at))
    }

    fn other_name(&self, hook: usize, name: Span<'a>) -> Doubt<'a> {
        let line = setting_line(
            "hook-names",
            &self.surface.names.wires()[hook],
            &pascal(without_role_words(&words(name.text()))),
        );
        let why = format!(
            "cannot tell whether `{}` is this hook; if it is, add `{line}` to its [[sdk]]",
            name.text()
        );
        (name, why)
    }

    /// The class that takes the other hooks' handlers has a method for this one which does nothing.
    /// A method that does something may only be the SDK's way to fire the hook.
    fn stub_to_override(&self, hook: usize) -> Option<Doubt<'a>> {
        let list = &self.surface.choice.chosen.first()?.listing;
        let class = list.decl.filter(|_| list.style == Style::Handlers)?;
        let bases = self.surface.program.ancestors(class);
        let is_of_class = |it: &Candidate<'a>| {
            let decl = it.listing.decl;
            it.listing.style == Style::Methods
                && decl.is_some()
                && (decl == Some(class) || bases.iter().any(|base| base.decl() == decl))
        };
        let stub = self.passed_over(hook, is_of_class).find(|member| {
            let types = &member.at.file.facts().types;
            (types.iter().flat_map(|it| &it.methods))
                .any(|it| it.at == member.at.extent && it.body == Body::Trivial)
        })?;
        let why = format!(
            "`{}` takes no handler for this hook, but users may be meant to override `{}`",
            list.name, stub.name
        );
        Some((stub.at, why))
    }

    /// The list is one of payload types, and a type that is there for handlers takes one for the hook.
    fn handler_elsewhere(&self, hook: usize) -> Option<Doubt<'a>> {
        let list = &self.surface.choice.chosen.first()?.listing;
        let takes_handlers = |it: &Candidate<'a>| {
            list.style.lists_types()
                && it.listing.style == Style::Handlers
                && it.listing.standing == Standing::Offered
                && is_for_handlers(&it.listing.name)
        };
        let member = self.passed_over(hook, takes_handlers).next()?;
        let why = format!(
            "no payload type has this hook's name, but `{}` in `{}` takes a handler for it",
            member.name, member.owner
        );
        Some((member.at, why))
    }

    /// The members for a hook in those of the other listings that `wanted` picks.
    fn passed_over(
        &self,
        hook: usize,
        wanted: impl Fn(&Candidate<'a>) -> bool,
    ) -> impl Iterator<Item = &'s Member<'a>> {
        (self.surface.choice.others.iter())
            .filter(move |it| it.hooks.contains(&hook) && wanted(it))
            .flat_map(|it| it.listing.hooks())
            .filter_map(move |(found, member)| (found == hook).then_some(member))
    }
}

/// Where hand-written code first names each hook, if no list was recognised beyond doubt. An SDK that
/// leaves out namespaces often spreads its hooks over several types, so there it is where code names
/// the hooks that seem to be missing, if it names several.
fn mentions<'a>(surface: &Surface<'a>) -> BTreeMap<usize, Span<'a>> {
    let Surface { choice, names, .. } = surface;
    let is_doubtful = choice.is_doubtful(surface.wanted);
    let mut found = BTreeMap::new();
    let is_open = |hook: &usize| {
        is_doubtful
            || (names.is_shortened(*hook)
                && !surface.hooks.contains_key(hook)
                && !choice.is_pinned())
    };
    if !(0..surface.wanted).any(|it| is_open(&it)) {
        return found;
    }
    for file in (choice.files.iter()).filter(|it| it.author == Author::Person) {
        for span in file
            .facts()
            .code
            .atoms
            .iter()
            .map(|it| file.span(it.extent))
        {
            if let Some((hook, affix)) = names.find(span.text())
                && affix.has_only_role_words()
                && is_open(&hook)
            {
                found.entry(hook).or_insert(span);
            }
        }
    }
    if !is_doubtful && !shares::is_habit(found.len()) {
        found.clear();
    }
    found
}
