//! Decides what each list of hooks is for, and which lists every hook must be in.

use std::collections::{BTreeSet, HashSet};

use super::lists::{Entries, List, Role, Vocabulary};
use super::names::{HOOK_WORDS, direction_words, has_word, words};
use super::outline::{Scope, Token};
use crate::commands::check::finding::Part;
use crate::commands::check::syntax::Form;
use crate::schema::model::Direction;

const GUARD_WORDS: &[&str] = &[
    "has",
    "any",
    "some",
    "enabled",
    "active",
    "empty",
    "registered",
    "bool",
];
/// Routines that name every member of a type for reasons of their own.
const BOILERPLATE: &[&str] = &[
    "toString",
    "ToString",
    "String",
    "fmt",
    "__repr__",
    "__str__",
    "equals",
    "Equals",
    "__eq__",
    "hashCode",
    "GetHashCode",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Leads from a hook's name to its slot or its types.
    Dispatch,
    /// Leads from a hook's name to something else named after it.
    Mapping,
    /// Code that tests for bare names.
    Test,
    /// A declaration of bare names: an enum, a union of literals, constants.
    Names,
    /// Asks of each slot whether it is set.
    Guard,
    /// Passes each slot on.
    Copy,
    /// A union of payload types.
    Union(Direction),
}

pub struct Table<'a> {
    pub list: &'a List<'a>,
    pub kind: Kind,
    pub part: Part,
    pub entries: &'a Entries,
    /// The hooks that another table takes care of instead.
    pub elsewhere: HashSet<usize>,
}

/// The tables that every hook belongs in. `known` are the hooks that the SDK is known to have.
pub fn binding<'a>(
    lists: &'a [List<'a>],
    vocabulary: &Vocabulary<'_>,
    known: &BTreeSet<usize>,
) -> Vec<Table<'a>> {
    let has_slots = vocabulary
        .slots
        .iter()
        .any(|slots| slots.part == Part::Registration);
    let mut tables: Vec<Table> = lists
        .iter()
        .filter(|list| !serves_one(list, vocabulary))
        .filter_map(|list| classify(list, has_slots))
        .collect();
    tables.sort_by_key(|table| std::cmp::Reverse(table.entries.len()));
    let hooked_names = tables
        .iter()
        .any(|it| it.kind == Kind::Names && it.says(HOOK_WORDS));
    tables.retain(|table| match table.kind {
        Kind::Names if has_slots || hooked_names => table.says(HOOK_WORDS),
        _ => true,
    });
    let largest;
    let known = if known.is_empty() {
        // With no types and no slots, the longest list is all there is to go by.
        let mut credible = tables
            .iter()
            .filter(|it| it.entries.len() > 2 || it.says(HOOK_WORDS));
        let Some(first) = credible.next() else {
            return Vec::new();
        };
        largest = first.entries.keys().copied().collect();
        &largest
    } else {
        known
    };

    let mut verdicts = Vec::new();
    let mut kinds = Vec::new();
    for (at, table) in tables.iter().enumerate() {
        let main = !kinds.contains(&table.kind);
        if !main && table.entries.len() * 2 < known.len() {
            continue;
        }
        kinds.push(table.kind);
        let elsewhere = table.delegated(&tables, known);
        if table.binds(main, &elsewhere, vocabulary, known) {
            verdicts.push((at, elsewhere));
        }
    }
    let dispatches =
        |(at, _): &(usize, _)| matches!(tables[*at].kind, Kind::Dispatch | Kind::Mapping);
    if verdicts.iter().any(dispatches) {
        verdicts.retain(|(at, _)| tables[*at].kind != Kind::Test);
    }
    let bind = |(at, elsewhere): (usize, _)| Table {
        elsewhere,
        ..tables[at]
    };
    verdicts.into_iter().map(bind).collect()
}

/// Whether a list stands in a declaration that is named after the one hook that it names.
fn serves_one(list: &List<'_>, vocabulary: &Vocabulary<'_>) -> bool {
    list.roles.values().all(|entries| entries.len() == 1)
        && list
            .scope_names()
            .any(|name| vocabulary.names.find(name).is_some())
}

/// Whether so few hooks are left out of a list that it looks like an oversight.
pub fn is_nearly_all(listed: usize, all: usize) -> bool {
    all.saturating_sub(listed) <= (all / 5).max(1)
}

fn classify<'a>(list: &'a List<'a>, has_slots: bool) -> Option<Table<'a>> {
    if list
        .scope_names()
        .next()
        .is_some_and(|name| BOILERPLATE.contains(&name))
    {
        return None;
    }
    let longest = list.roles.values().map(Entries::len).max()?;
    let common = |entries: &Entries| entries.len() * 2 >= longest;
    let mostly = |entries: &Entries, test: fn(&Token) -> bool| {
        let tokens = entries.values().map(|at| &list.file.outline.tokens[*at]);
        tokens.filter(|token| test(token)).count() * 2 > entries.len()
    };
    let form = match list.scope {
        Scope::Type(at) => Some(list.file.outline.types[at].declared.form),
        _ => None,
    };
    let in_code = matches!(list.scope, Scope::Routine(_));
    let roles: Vec<(&Role, &Entries)> = list.roles.iter().filter(|(_, it)| common(it)).collect();
    let wired = |role: &Role| matches!(role, Role::Slot | Role::Payload(_) | Role::Handler);
    let is_wired = roles.iter().any(|(role, _)| wired(role));

    let labels = roles.iter().filter(|(role, entries)| match role {
        Role::Wire => true,
        Role::Other { .. } => {
            !is_wired || form == Some(Form::Enum) || mostly(entries, |it| it.key || it.tested)
        }
        _ => false,
    });
    let label = labels.min_by_key(|(role, entries)| {
        (
            **role != Role::Wire,
            !mostly(entries, |it| it.key),
            entries.values().min(),
        )
    });
    let mut table = Table {
        list,
        kind: Kind::Dispatch,
        part: Part::Dispatch,
        entries: label.unwrap_or(roles.first()?).1,
        elsewhere: HashSet::new(),
    };
    let asks = table.says(GUARD_WORDS);
    let slots = roles
        .iter()
        .find(|(role, _)| **role == Role::Slot)
        .map(|(_, it)| *it);
    let keyed = mostly(table.entries, |it| it.key);
    table.kind = match (label, slots) {
        (Some(_), Some(_)) if table.is_guard_routine() && !keyed => Kind::Guard,
        (Some(_), _) if is_wired => Kind::Dispatch,
        (Some(_), _) if roles.len() > 1 && (in_code || keyed) => Kind::Mapping,
        (Some(_), _) if in_code => Kind::Test,
        (Some(_), _) => Kind::Names,
        (None, Some(_)) if keyed => Kind::Copy,
        (None, Some(slots)) if asks || mostly(slots, |it| it.tested) => Kind::Guard,
        (None, Some(_)) => Kind::Copy,
        (None, None) => match roles.as_slice() {
            [(Role::Payload(direction), _)] if form == Some(Form::Alias) => Kind::Union(*direction),
            _ if table.is_guard_routine() && in_code => Kind::Guard,
            _ if in_code && mostly(table.entries, |it| it.key || it.tested) => Kind::Dispatch,
            _ => return None,
        },
    };
    table.part = match table.kind {
        Kind::Guard => Part::Activation,
        Kind::Copy => Part::Registration,
        Kind::Names if !has_slots => Part::Registration,
        Kind::Union(direction) => direction.into(),
        _ => Part::Dispatch,
    };
    (!list.file.generated || matches!(table.kind, Kind::Dispatch | Kind::Guard)).then_some(table)
}

impl Table<'_> {
    fn says(&self, wanted: &[&str]) -> bool {
        self.list.captions().any(|name| has_word(name, wanted))
    }

    fn is_guard_routine(&self) -> bool {
        let name = self.list.scope_names().next();
        name.is_some_and(|name| has_word(name, GUARD_WORDS))
    }

    /// The hooks of the tables that share the work with this one: a special case in the same
    /// routine, or a second table for other hooks.
    fn delegated(&self, all: &[Self], known: &BTreeSet<usize>) -> HashSet<usize> {
        let mut delegated = HashSet::new();
        if known.iter().all(|hook| self.entries.contains_key(hook)) {
            return delegated;
        }
        for other in all.iter().filter(|other| other.part == self.part) {
            let beside = std::ptr::eq(other.list.file, self.list.file)
                && other.list.scope == self.list.scope
                && matches!(self.list.scope, Scope::Routine(_));
            let shares = if other.kind == self.kind || other.kind == Kind::Dispatch {
                beside || other.entries.len() > 1
            } else {
                beside && self.kind != Kind::Dispatch
            };
            if shares
                && !other
                    .entries
                    .keys()
                    .any(|hook| self.entries.contains_key(hook))
            {
                delegated.extend(other.entries.keys());
            }
        }
        delegated
    }

    /// Whether it is meant to list every hook. `main` is set for the longest table of its kind.
    fn binds(
        &self,
        main: bool,
        elsewhere: &HashSet<usize>,
        vocabulary: &Vocabulary<'_>,
        known: &BTreeSet<usize>,
    ) -> bool {
        let lists = |hook: &&usize| self.entries.contains_key(hook) || elsewhere.contains(hook);
        let (listed, all) = (known.iter().filter(lists).count(), known.len());
        let (half, most) = (listed * 2 >= all, listed * 2 > all);
        let nearly_all = most && is_nearly_all(listed, all);
        let sure = match self.kind {
            Kind::Dispatch if main && (half || listed > 2) => {
                return most || all < 4 || !self.is_subset(vocabulary, known);
            }
            Kind::Dispatch => most,
            Kind::Guard => most || (half && self.says(GUARD_WORDS) && self.says(HOOK_WORDS)),
            Kind::Names if main && self.part == Part::Registration => {
                most || (half && self.says(HOOK_WORDS))
            }
            Kind::Mapping if main => most,
            Kind::Union(direction) => {
                let family = vocabulary.families.of(direction);
                let size = family.map_or(0, |family| family.members.len());
                return self.entries.len() > 1
                    && self.entries.len() * 2 > size
                    && !self.is_subset(vocabulary, known);
            }
            Kind::Names => {
                nearly_all && is_nearly_all(self.entries.len(), vocabulary.families.enumerated)
            }
            Kind::Mapping | Kind::Test | Kind::Copy => nearly_all,
        };
        sure && (listed == all || !self.is_subset(vocabulary, known))
    }

    /// Whether it lists the hooks of one theme on purpose, as `hasToolHooks` does.
    fn is_subset(&self, vocabulary: &Vocabulary<'_>, known: &BTreeSet<usize>) -> bool {
        let themes = vocabulary.names.themes(self.entries.keys(), known);
        let named = self.list.captions().any(|name| {
            vocabulary.names.find(name).is_none()
                && (has_word(name, HOOK_WORDS) || has_word(name, &["event", "events"]))
                && words(name).iter().any(|word| themes.contains(word))
        });
        named || vocabulary.names.is_theme(self.entries.keys(), known)
    }

    /// Whether it is about outputs alone, which some hooks do not have.
    pub fn is_for_outputs(&self) -> bool {
        const SAMPLE: usize = 8;
        let tokens = self.list.file.tokens(self.list.tokens.clone()).take(SAMPLE);
        let sample: Vec<&str> = self.list.scope_names().chain(tokens).collect();
        let has = |direction| {
            self.list.count(&Role::Payload(direction)) > 0
                || sample
                    .iter()
                    .any(|name| has_word(name, &direction_words(direction)[..1]))
        };
        has(Direction::Output) && !has(Direction::Input)
    }

    /// The slots that its entries lead to, if all but one lead to a slot.
    pub fn targets(&self) -> Option<&Entries> {
        let slots = self.list.roles.get(&Role::Slot)?;
        (self.kind == Kind::Dispatch && slots.len() + 1 >= self.entries.len()).then_some(slots)
    }

    /// What to call it in a message.
    pub fn describe(&self) -> String {
        let what = match self.kind {
            Kind::Dispatch | Kind::Mapping | Kind::Test => "an entry in the dispatch table",
            Kind::Names => "its name in the list",
            Kind::Guard => "a test in the guard",
            Kind::Copy => "its slot among the others",
            Kind::Union(_) => "its type in the union",
        };
        match self.list.scope_names().next() {
            Some(name) => format!("{what} in `{name}`"),
            None => what.to_owned(),
        }
    }
}
