//! Which members of a listing are hooks, and what they are called, where no schema says so.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{Form, TypeExpr};
use super::file::{Author, File};
use super::infer::{Candidate, assign, shares};
use super::names::{
    Affix, HOOK_WORDS, HookNames, direction_of, has_word, is_role_word, key, most_common,
    without_role_words,
};
use super::read::FileKind;
use super::resolve::Program;
use super::styles::{Lead, Listing, Member, Search, Style};
use crate::schema::model::Direction;
use crate::text::naming::words;

/// A method whose name starts with one of these asks or configures something.
const ASKING_WORDS: &[&str] = &[
    "is",
    "has",
    "can",
    "should",
    "supports",
    "needs",
    "wants",
    "accepts",
    "get",
    "set",
    "with",
    "configure",
    "enable",
    "disable",
    "equals",
];
/// Methods that any object may have, whatever it is for.
const HOUSEKEEPING: &[&str] = &["close", "dispose", "shutdown", "flush", "clone", "init"];
/// Members of a list of names that stand for no event.
const PLACEHOLDERS: &[&str] = &[
    "unknown",
    "unspecified",
    "unrecognized",
    "none",
    "all",
    "base",
];

/// A declaration that may list hooks, with the hooks that it would have.
pub struct Roster<'a> {
    pub listing: Listing<'a>,
    pub entries: Vec<Entry>,
    /// The [`identity`] of each entry.
    pub identities: BTreeSet<String>,
    /// As [`Candidate::weight`].
    pub weight: usize,
}

#[derive(Debug, Clone)]
pub struct Entry {
    /// Its name without the SDK's own prefix and suffix.
    pub words: Vec<String>,
    /// The string that the SDK gives it.
    pub value: Option<String>,
}

/// The key under which two SDKs' names of one hook are equal.
pub fn identity(words: &[String]) -> String {
    without_role_words(words).concat()
}

/// Every declaration that may list hooks. `like` is a hook's name, which shows what stands around
/// the names in a declaration that has it.
pub fn rosters<'a>(program: &'a Program, like: Option<&HookNames>) -> Vec<Roster<'a>> {
    let written_by = |author: Author| {
        program.parse_where(|file: &File| file.author == author && file.kind != FileKind::Compiled)
    };
    let of_files = |files: Vec<&'a File>| {
        let search = Search::new(program, &files, None);
        let listings = search.listings().into_iter();
        Vec::from_iter(listings.filter_map(|it| Roster::of(it, like)))
    };
    let is_sought = |it: &Roster| like.map_or_else(|| it.is_for_hooks(), |like| it.has(like));
    let mut found = of_files(written_by(Author::Person));
    for author in [Author::Hookgen, Author::Generator] {
        if !found
            .iter()
            .any(|it| is_sought(it) || it.listing.at.file.author == Author::Hookgen)
        {
            let generated = of_files(written_by(author)).into_iter();
            // In hookgen's own packages, each hook is a member such as `onStart`.
            let is_its_list =
                |it: &Roster| it.listing.style.registers_by_member() && it.has_callback_names();
            found.extend(generated.filter(|it| {
                if author == Author::Hookgen {
                    is_its_list(it)
                } else {
                    is_sought(it)
                }
            }));
        }
    }
    found
}

impl<'a> Roster<'a> {
    fn of(mut listing: Listing<'a>, like: Option<&HookNames>) -> Option<Self> {
        take_own_names(&mut listing);
        take_serialized_names(&mut listing);
        let own_affix = match listing.style {
            Style::Namesakes => Some(keep_namesakes(&mut listing, like)?),
            _ => None,
        };
        let mut members = candidates(&listing);
        let affix = own_affix.unwrap_or_else(|| {
            let around = like
                .and_then(|like| affix_around(&members, like))
                .unwrap_or_default();
            members.retain(|it| around.strip(&it.name).is_some());
            usual_affix(listing.style, &members, &around)
        });
        let entries = entries(listing.style, &members, &affix);
        let candidate = Candidate {
            listing,
            hooks: BTreeSet::new(),
        };
        (!entries.is_empty()).then(|| Self {
            weight: candidate.weight(),
            listing: candidate.listing,
            identities: entries.iter().map(|it| identity(&it.words)).collect(),
            entries,
        })
    }

    pub fn has(&self, hook: &HookNames) -> bool {
        self.identities
            .iter()
            .any(|it| hook.by_spelling(it).is_some())
    }

    /// Whether its own name, or those of most of its members, have the word "hook". A `HookContext`
    /// does not count, since it is what a handler receives.
    pub fn is_for_hooks(&self) -> bool {
        let members = &self.listing.members;
        let named = members.iter().filter(|it| has_word(&it.name, HOOK_WORDS));
        let is_context =
            self.listing.style.registers_by_member() && self.listing.name.ends_with("Context");
        (has_word(&self.listing.name, HOOK_WORDS) && !is_context)
            || words(&self.listing.name).iter().any(|it| it == "hookable")
            || (members.len() > 1 && shares::is_usual(named.count(), members.len()))
    }

    /// Whether most of its members are named as callbacks are, such as `onStart` or `afterCall`.
    pub fn has_callback_names(&self) -> bool {
        let is_callback = |it: &&Member| words(&it.name)[0] == "on" || starts_with_time(&it.name);
        let count = self.listing.members.iter().filter(is_callback).count();
        self.listing.style != Style::Names && shares::is_usual(count, self.entries.len())
    }
}

/// The hooks of a listing in which [`assign`] has found some, and that are none of those.
pub fn unassigned(listing: &Listing<'_>) -> Vec<Entry> {
    let usual = most_common(
        listing
            .hooks()
            .filter_map(|(_, it)| Some((it.kind, it.affix()?))),
    );
    let Some(((kind, affix), _)) = usual.filter(|_| listing.style != Style::Table) else {
        return Vec::new();
    };
    let mut rest = listing.clone();
    // Where a tag tells each hook, a type without one is none.
    let is_tagged = listing.hooks().all(|(_, it)| it.value.is_some());
    rest.members
        .retain(|it| it.hook.is_none() && it.kind == kind && (it.value.is_some() || !is_tagged));
    entries(listing.style, &candidates(&rest), affix)
}

/// A type such as `NotificationInput` is listed with its module's name in front, since its own seems
/// to say nothing. Among `StopInput` and others that need no such help, its own is enough.
fn take_own_names(listing: &mut Listing<'_>) {
    fn own_name<'a>(member: &Member<'a>) -> Option<&'a str> {
        let Lead::Payload(ty) = &member.lead else {
            return None;
        };
        let own = ty.decl()?.name();
        (matches!(member.kind, "type" | "member") && own != member.name).then_some(own)
    }
    let helped = listing.members.iter().filter_map(own_name).count();
    if shares::is_rare(helped, listing.members.len()) {
        for member in &mut listing.members {
            if let Some(own) = own_name(member) {
                member.name = own.to_owned();
            }
        }
    }
}

/// A serializer sends a variant by its own name where no attribute gives it another.
fn take_serialized_names(listing: &mut Listing<'_>) {
    let is_sent_by_name = listing.decl.is_some_and(|decl| {
        let settings = &decl.ty.serialization;
        decl.ty.form == Form::Enum
            && settings.library.is_some()
            && settings.converter.is_none()
            && !settings.untagged
    });
    if is_sent_by_name {
        for member in &mut listing.members {
            member.value.get_or_insert_with(|| member.name.clone());
        }
    }
}

/// What stands around the name `like`, if half of the members have that too. An `on` is left out,
/// since `onError` may well stand beside `beforeCall`.
fn affix_around(members: &[&Member<'_>], like: &HookNames) -> Option<Affix> {
    let found = members.iter().filter_map(|it| like.find(&it.name));
    let (_, mut affix) = found.min_by_key(|(_, affix)| affix.words().count())?;
    if affix.before == ["on"] {
        affix.before.clear();
    }
    let having = members.iter().filter(|it| affix.strip(&it.name).is_some());
    shares::is_usual(having.count(), members.len()).then_some(affix)
}

/// Keeps the types that are named as the input of `like` is, or else those such as `AHookInput`.
fn keep_namesakes(listing: &mut Listing<'_>, like: Option<&HookNames>) -> Option<Affix> {
    let affix = match like {
        Some(like) => {
            assign(listing, like);
            listing.members.iter().find_map(Member::affix)?.clone()
        }
        None => Affix {
            before: Vec::new(),
            after: vec!["hook".to_owned(), "input".to_owned()],
        },
    };
    let is_base = |core: &[String]| core == ["base"];
    listing
        .members
        .retain(|it| affix.strip(&it.name).is_some_and(|core| !is_base(&core)));
    let first = listing.members.first()?;
    (listing.name, listing.at) = (first.name.clone(), first.at);
    (!affix.is_empty()).then_some(affix)
}

/// The members that may be hooks, whatever stands around their names.
fn candidates<'l, 'a>(listing: &'l Listing<'a>) -> Vec<&'l Member<'a>> {
    let bases: BTreeSet<&str> = (listing.members.iter())
        .filter_map(|it| match &it.lead {
            Lead::Payload(ty) if listing.style == Style::Subclasses => ty.decl(),
            _ => None,
        })
        .flat_map(|decl| decl.ty.bases.iter().filter_map(|it| it.ty.name()))
        .collect();
    let mut members: Vec<&Member> = (listing.members.iter())
        .filter(|it| may_be_hook(listing.style, it) && !bases.contains(it.name.as_str()))
        .collect();
    // A field and its setter are one hook.
    let kind = most_common(members.iter().map(|it| it.kind)).map(|(kind, _)| kind);
    members.retain(|it| Some(it.kind) == kind);
    if shares::is_most(
        members.iter().filter(|it| it.value.is_some()).count(),
        members.len(),
    ) {
        members.retain(|it| it.value.is_some());
    }
    members
}

/// `affix` is what stands around each hook's name.
fn entries(style: Style, members: &[&Member<'_>], affix: &Affix) -> Vec<Entry> {
    let mut found = BTreeMap::new();
    for member in members {
        let is_named_by_value =
            style == Style::Names || member.value.as_ref() == Some(&member.name);
        let core = match (&member.value, affix.strip(&member.name)) {
            (Some(value), _) if is_named_by_value => words(value),
            (_, Some(core)) => core,
            // As `beforeCall` among `onStart`, `onStop` and `onError`.
            _ if affix.before == ["on"] && starts_with_time(&member.name) => {
                without_role_words(&words(&member.name)).to_vec()
            }
            _ => continue,
        };

        // A tag that only repeats the class's name, as `"openedEvent"` does, is no wire name.
        let value = member
            .value
            .clone()
            .filter(|it| is_named_by_value || affix.is_empty() || key(it) != key(&member.name));
        let core = value.as_deref().map_or(core, words);
        let id = identity(&core);
        let says_nothing = core.iter().all(|it| is_role_word(it)) && core != ["on", "event"];
        if !says_nothing && !PLACEHOLDERS.contains(&id.as_str()) {
            let position = found.len();
            found
                .entry(id)
                .or_insert((position, Entry { words: core, value }));
        }
    }
    // `OpenedProps` and `ClosedProps` are more types for `opened` and `closed`.
    let extra_word = |entry: &Entry| {
        let (last, rest) = entry.words.split_last()?;
        (!rest.is_empty() && found.contains_key(&identity(rest))).then(|| last.clone())
    };
    let repeated = most_common(found.values().filter_map(|(_, it)| extra_word(it)));
    let repeated = repeated
        .filter(|(_, count)| *count > 2 && *count * 3 >= found.len())
        .map(|(word, _)| word);
    let mut found: Vec<_> = found.into_values().collect();
    found.retain(|(_, it)| repeated.is_none() || it.words.last() != repeated.as_ref());
    found.sort_by_key(|(position, _)| *position);
    found.into_iter().map(|(_, entry)| entry).collect()
}

fn starts_with_time(name: &str) -> bool {
    matches!(words(name)[0].as_str(), "before" | "after" | "pre" | "post")
}

fn may_be_hook(style: Style, member: &Member<'_>) -> bool {
    let name = words(&member.name);
    let is_announced = name[0] == "on" || starts_with_time(&member.name);
    let asks =
        |leads_on: bool| !is_announced && !leads_on && ASKING_WORDS.contains(&name[0].as_str());
    member.public
        && member.kind != "getter"
        && match &member.lead {
            Lead::Method(callable) => {
                let signature = callable.signature;
                let only_tells = signature.parameters.is_empty()
                    && !matches!(signature.returns, TypeExpr::Void | TypeExpr::Unstated);
                let is_housekeeping = HOUSEKEEPING.contains(&identity(&name).as_str());
                !asks(false) && (is_announced || !(only_tells || is_housekeeping))
            }
            // A setter such as `setOnStart` takes the handler.
            Lead::Handler(_) => !asks(member.kind != "field" || name[0] == "can"),
            Lead::Payload(ty)
                if style == Style::Subclasses
                    && member.value.is_none()
                    && ty
                        .decl()
                        .is_some_and(|it| it.ty.form == Form::AbstractClass) =>
            {
                false
            }
            // A `LoggingHook` is no event, but one user of them all.
            Lead::Payload(_)
                if style == Style::Subclasses
                    && name
                        .last()
                        .is_some_and(|it| is_role_word(it) && it != "event") =>
            {
                false
            }
            Lead::Payload(_) if style.lists_types() => {
                direction_of(name.last().map(String::as_str).into_iter()) != Some(Direction::Output)
                    || member.value.is_some()
                    || member.kind == "variant"
            }
            _ => true,
        }
}

/// The words at either end that most members have, and that are `known` or tell what a member is for.
fn usual_affix(style: Style, members: &[&Member<'_>], known: &Affix) -> Affix {
    let mut names: Vec<Vec<String>> = members.iter().map(|it| words(&it.name)).collect();
    let is_empty_word = |word: &str| {
        is_role_word(word)
            || known.has(&[word])
            || (style.lists_types() && direction_of([word].into_iter()) == Some(Direction::Input))
    };
    let mut affix = Affix::default();
    for side in [&mut affix.after, &mut affix.before] {
        // The end of each name is the side in turn, since the names are reversed in between.
        while let Some((word, count)) = most_common(
            names
                .iter()
                .filter(|it| it.len() > 1)
                .filter_map(|it| it.last().cloned()),
        ) && is_empty_word(&word)
            && (count == names.len() || shares::is_most(count, names.len()))
        {
            names.retain_mut(|it| it.pop().as_ref() == Some(&word));
            side.push(word);
        }
        names.iter_mut().for_each(|it| it.reverse());
    }
    affix.after.reverse();
    affix
}
