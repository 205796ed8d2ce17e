//! Finds where users register handlers: the fields, methods and overloads named after hooks.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::path::Path;

use super::families::Families;
use super::files::File;
use super::index::Index;
use super::names::{Affix, HANDLER_WORDS, HOOK_WORDS, Names, has_word};
use super::tables::is_nearly_all;
use crate::commands::check::finding::Part;
use crate::commands::check::syntax::FileKind;
use crate::schema::model::Direction;

/// A public method with one of these verbs runs a handler.
const RUNS: &[&str] = &[
    "dispatch", "invoke", "call", "run", "fire", "emit", "execute", "trigger",
];
/// A public method with one of these is a convenience, which a hook can do without.
const HELPS: &[&str] = &[
    "parse",
    "decode",
    "encode",
    "serialize",
    "deserialize",
    "marshal",
    "unmarshal",
    "read",
    "write",
    "validate",
    "new",
    "make",
    "create",
    "build",
    "is",
    "as",
    "to",
    "into",
    "from",
    "default",
];

#[derive(Clone)]
pub struct Slot<'a> {
    pub name: &'a str,
    pub file: &'a File,
    pub line: usize,
    /// Its declaration, without a body.
    pub tokens: Range<usize>,
}

/// Members of one type that are named alike, one for each hook.
pub struct Slots<'a> {
    pub owner: Option<&'a str>,
    pub affix: Affix,
    pub part: Part,
    pub members: BTreeMap<usize, Slot<'a>>,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Field,
    Method,
    /// Methods of one name, which take the hook's wire name as a literal.
    Overload,
}

impl<'a> Slot<'a> {
    /// The other names in its declaration.
    pub fn types(&self) -> impl Iterator<Item = &'a str> {
        self.file
            .tokens(self.tokens.clone())
            .filter(|token| *token != self.name)
    }
}

/// Each field and public routine of the source, with its owner.
fn candidates<'a>(index: &Index<'a>) -> Vec<(Option<&'a str>, Form, Slot<'a>)> {
    let mut all = Vec::new();
    let written = index
        .files
        .iter()
        .filter(|it| it.kind != FileKind::Compiled);
    for file in written.copied() {
        let outline = &file.outline;
        let slot = |name, line, tokens| Slot {
            name,
            file,
            line,
            tokens,
        };
        for ty in &outline.types {
            for member in &ty.declared.members {
                let tokens = outline.tokens_in(member.bytes.clone());
                let owner = Some(ty.declared.name.as_str());
                all.push((owner, Form::Field, slot(&member.name, member.line, tokens)));
            }
        }
        for routine in outline.routines.iter().filter(|it| it.declared.public) {
            let slot = slot(
                &routine.declared.name,
                routine.line,
                outline.signature(routine),
            );
            all.push((routine.declared.owner.as_deref(), Form::Method, slot));
        }
    }
    all
}

/// The hand-written members that could be slots.
pub fn registering<'a>(index: &Index<'a>) -> impl Iterator<Item = Slot<'a>> {
    let slots = candidates(index).into_iter().map(|(_, _, slot)| slot);
    slots.filter(|slot| !slot.file.generated)
}

/// The series of slots that cover the SDK's hooks. `typed` are the hooks that have a payload type.
pub fn find<'a>(
    names: &Names,
    index: &Index<'a>,
    families: &Families<'a>,
    typed: &BTreeSet<usize>,
) -> Vec<Slots<'a>> {
    let mut all = group(names, index);
    all.retain(|slots| {
        let hooked = |name| has_word(name, HOOK_WORDS) || has_word(name, HANDLER_WORDS);
        if slots.is_typed(names, families) {
            return true;
        }
        let says_so = slots.owner.is_some_and(hooked)
            || slots.affix.has(HOOK_WORDS)
            || slots
                .members
                .values()
                .all(|it| it.types().any(|name| has_word(name, HOOK_WORDS)))
            || (slots.members.len() > 1
                && (slots.affix.has(&["on"]) || slots.affix.has(HANDLER_WORDS)));
        says_so && slots.members.values().all(|slot| !slot.file.generated)
    });
    // A subclass overrides only the hooks that it cares about.
    let owners: HashSet<&str> = all.iter().filter_map(|slots| slots.owner).collect();
    let derived = index.types.iter().filter(|decl| {
        let mut bases = decl.ty.declared.bases.iter();
        decl.is_record() && bases.any(|base| base != decl.name() && owners.contains(base.as_str()))
    });
    let derived: HashSet<&str> = derived.map(|decl| decl.name()).collect();
    all.retain(|slots| slots.owner.is_none_or(|owner| !derived.contains(owner)));

    let mut all = join(all);
    let largest = all
        .iter()
        .map(|slots| slots.members.len())
        .max()
        .unwrap_or(0);
    all.retain(|slots| {
        let listed = slots
            .members
            .keys()
            .filter(|hook| typed.contains(hook))
            .count();
        let main = slots.members.len() == largest;
        let half = listed * 2 >= typed.len() && slots.members.len() * 2 >= largest;
        let enough = if slots.is_typed(names, families) {
            half || (main && listed > 2)
        } else {
            // Methods that take any handler are often shorthands for one that takes the hook's name.
            let all = typed.len().max(families.enumerated);
            half && (slots.form != Form::Method || is_nearly_all(slots.members.len(), all))
        };
        enough && (main || largest < 4 || !names.is_theme(slots.members.keys(), typed))
    });
    all
}

fn group<'a>(names: &Names, index: &Index<'a>) -> Vec<Slots<'a>> {
    type Key<'a> = (Option<&'a Path>, Option<&'a str>, Affix, Form);
    let mut groups: BTreeMap<Key, BTreeMap<usize, Slot>> = BTreeMap::new();
    for (owner, form, slot) in candidates(index) {
        let literal = || {
            let mut quoted = slot
                .tokens
                .clone()
                .filter(|at| slot.file.outline.tokens[*at].quoted);
            let hook = names.by_wire(slot.file.token(quoted.next()?))?;
            let affix = Affix {
                before: vec![slot.name.to_owned()],
                after: Vec::new(),
            };
            (form == Form::Method && quoted.next().is_none()).then_some((
                hook,
                affix,
                Form::Overload,
            ))
        };
        let named = names
            .find(slot.name)
            .map(|(hook, affix)| (hook, affix, form));
        let Some((hook, affix, form)) = named.or_else(literal) else {
            continue;
        };
        let helper = form == Form::Method
            && affix
                .before
                .first()
                .is_some_and(|it| HELPS.contains(&it.as_str()));
        if !helper && owner.is_none_or(|owner| names.find(owner).is_none_or(|it| it.0 != hook)) {
            let key = (slot.file.relative.parent(), owner, affix, form);
            groups.entry(key).or_default().entry(hook).or_insert(slot);
        }
    }
    let mut all: Vec<Slots> = Vec::new();
    for ((_, owner, affix, form), members) in groups {
        let runs = form != Form::Field && affix.has(RUNS);
        let part = if runs {
            Part::Dispatch
        } else {
            Part::Registration
        };
        all.push(Slots {
            owner,
            affix,
            part,
            members,
            form,
        });
    }
    all
}

/// Joins the series that share the hooks out: fields and methods of one interface, or one
/// interface for tools and another for sessions.
fn join(mut all: Vec<Slots<'_>>) -> Vec<Slots<'_>> {
    const MAX_ALIKE: usize = 16;
    all.sort_by_cached_key(|slots| (slots.affix.clone(), std::cmp::Reverse(slots.members.len())));
    let mut joined: Vec<Slots> = Vec::new();
    let mut first_alike = 0;
    for slots in all {
        if joined.last().is_some_and(|last| last.affix != slots.affix) {
            first_alike = joined.len();
        }
        let rest = joined[first_alike..]
            .iter_mut()
            .take(MAX_ALIKE)
            .find(|other| {
                (other.owner == slots.owner
                    || (other.form == slots.form && slots.members.len() > 1))
                    && !slots
                        .members
                        .keys()
                        .any(|hook| other.members.contains_key(hook))
            });
        match rest {
            Some(other) => other.members.extend(slots.members),
            None => joined.push(slots),
        }
    }
    joined
}

impl<'a> Slots<'a> {
    /// Whether they are about outputs alone, which some hooks do not have.
    pub fn is_for_outputs(&self, names: &Names) -> bool {
        self.members.values().all(|slot| {
            let mut affixes = slot.types().filter_map(|name| names.find(name)).peekable();
            affixes.peek().is_some()
                && affixes.all(|(_, affix)| affix.direction() == Some(Direction::Output))
        })
    }
    /// Whether most members are declared with a type of their own hook.
    fn is_typed(&self, names: &Names, families: &Families<'_>) -> bool {
        let typed = self.members.iter().filter(|(hook, slot)| {
            let mut mentions = slot.types().filter_map(|name| names.find(name));
            mentions.any(|(found, affix)| found == **hook && families.is_type(&affix))
        });
        typed.count() * 2 > self.members.len()
    }

    /// What to call the slot that `wire` would have.
    pub fn describe(&self, wire: &str) -> String {
        let like = self.members.values().next().map_or("", |slot| slot.name);
        let slot = match self.form {
            Form::Overload => format!("an overload of `{like}`"),
            Form::Field => format!("the field `{}`", self.affix.spell(wire, like)),
            Form::Method => format!("the method `{}`", self.affix.spell(wire, like)),
        };
        match self.owner {
            Some(owner) => format!("{slot} in `{owner}`"),
            None => slot,
        }
    }

    /// The members beside these that are named like them, with the words in the hook's place and
    /// their owner.
    pub fn siblings(
        all: &[Self],
        index: &Index<'a>,
    ) -> Vec<(Vec<String>, Option<&'a str>, Slot<'a>)> {
        let mut found = Vec::new();
        for (owner, form, slot) in candidates(index) {
            let mut series = all.iter().filter(|it| (it.owner, it.form) == (owner, form));
            let core = series.find_map(|slots| slots.affix.strip(slot.name));
            found.extend(core.map(|core| (core, owner, slot)));
        }
        found
    }
}
