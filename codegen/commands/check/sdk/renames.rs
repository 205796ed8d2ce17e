//! Finds the code that gives a member its wire name at run time: a type's own marshal methods,
//! and the functions that rewrite a payload on its way to or from a handler.

use std::collections::{HashMap, HashSet};

use super::files::File;
use super::index::{Decl, Index};
use super::names::{HOOK_WORDS, Names, has_word, key, words};
use super::outline::{Routine, Scope};
use super::tables::Table;
use crate::commands::check::finding::Part;
use crate::commands::check::syntax::{Case, Wire};
use crate::schema::model::Direction;

const DECODES: &[&str] = &[
    "unmarshal",
    "deserialize",
    "deserializer",
    "decode",
    "decoder",
    "parse",
    "read",
    "load",
    "from",
    "init",
    "constructor",
];
const ENCODES: &[&str] = &[
    "marshal",
    "serialize",
    "serializer",
    "encode",
    "encoder",
    "write",
    "dump",
    "to",
    "into",
    "as",
];

/// How many tokens may lie between the two names of a rename.
const REACH: usize = 4;

#[derive(Clone, Copy)]
struct Code<'a> {
    file: &'a File,
    routine: &'a Routine,
}

/// The names that some routines use.
#[derive(Default)]
pub struct Usage<'a> {
    /// For each text that may be a wire name, the routines that have it.
    wires: HashMap<&'a str, HashSet<usize>>,
    /// For each routine, all its tokens.
    names: Vec<HashSet<&'a str>>,
    /// For each text that may be a wire name, the least distance to each token near it.
    near: HashMap<&'a str, HashMap<&'a str, usize>>,
    /// Whether they convert all keys of a payload to another case.
    pub converts: bool,
}

/// The ways in which code spells a wire name.
struct Keys<'a> {
    bare: bool,
    /// The strings that constants stand for, by the constant's name.
    constants: HashMap<&'a str, &'a str>,
}

impl<'a> Keys<'a> {
    fn new(index: &Index<'a>, bare: bool) -> Self {
        let mut constants = HashMap::new();
        for file in &index.files {
            for (at, pair) in file
                .outline
                .tokens
                .windows(2)
                .enumerate()
                .filter(|(_, it)| !it[0].quoted && it[1].quoted)
            {
                let between = &file.text[pair[0].bytes.end as usize..pair[1].bytes.start as usize];
                if between.trim_end_matches(['"', '\'']).trim() == "="
                    && file.token(at).starts_with(char::is_uppercase)
                {
                    constants.insert(file.token(at), file.token(at + 1));
                }
            }
        }
        Self { bare, constants }
    }

    /// The wire name that a token may stand for.
    fn wire(&self, file: &'a File, at: usize) -> Option<&'a str> {
        let (text, quoted) = (file.token(at), file.outline.tokens[at].quoted);
        let constant = self.constants.get(text).copied().filter(|_| !quoted);
        constant.or((quoted || self.bare).then_some(text))
    }
}

pub struct Renames<'a> {
    index: &'a Index<'a>,
    keys: Keys<'a>,
    /// By the key of a type's name, the routines that may decode or encode it.
    codecs: HashMap<String, Vec<Code<'a>>>,
    /// The routines that all payloads pass through.
    pub common: Usage<'a>,
}

impl<'a> Code<'a> {
    fn name(self) -> &'a str {
        &self.routine.declared.name
    }

    fn tokens(self) -> impl Iterator<Item = &'a str> {
        self.file.tokens(self.routine.tokens.clone())
    }

    /// The keys of the types that it may be a codec of: those in the signature of a function that
    /// says so, or at the start of a table such as `const EventSchema: Codec<Event>`.
    fn subjects(self) -> HashSet<String> {
        const TABLE_HEAD: usize = 4;
        let declared = &self.routine.declared;
        if declared.constant {
            let mut stem = words(self.name());
            stem.pop();
            self.tokens()
                .take(TABLE_HEAD)
                .map(key)
                .chain([stem.concat()])
                .collect()
        } else if self.direction().is_some() {
            let signature = self.file.tokens(self.file.outline.signature(self.routine));
            signature
                .chain(declared.owner.as_deref())
                .map(key)
                .collect()
        } else {
            HashSet::new()
        }
    }

    fn direction(self) -> Option<Direction> {
        words(self.name())
            .iter()
            .find_map(|word| match word.as_str() {
                word if DECODES.contains(&word) => Some(Direction::Input),
                word if ENCODES.contains(&word) => Some(Direction::Output),
                _ => None,
            })
    }
}

impl<'a> Renames<'a> {
    pub fn new(index: &'a Index<'a>, names: &Names, tables: &[Table<'a>], bare_keys: bool) -> Self {
        let all = index.files.iter().flat_map(|file| {
            file.outline
                .routines
                .iter()
                .map(|routine| Code { file, routine })
        });
        let all: Vec<Code> = all.collect();
        let mut codecs: HashMap<String, Vec<Code>> = HashMap::new();
        for code in &all {
            for name in code.subjects() {
                codecs.entry(name).or_default().push(*code);
            }
        }

        let dispatchers = tables.iter().filter_map(|table| match table.list.scope {
            Scope::Routine(at) if table.part == Part::Dispatch => Some(Code {
                file: table.list.file,
                routine: &table.list.file.outline.routines[at],
            }),
            _ => None,
        });
        // What serves one hook alone says nothing about the others.
        let general = all.iter().copied().filter(|code| {
            let owner = code.routine.declared.owner.as_deref();
            !code.file.generated
                && owner
                    .into_iter()
                    .chain([code.name()])
                    .all(|it| names.find(it).is_none())
        });
        let (mut common, rest): (Vec<Code>, Vec<Code>) =
            general.partition(|code| has_word(code.name(), HOOK_WORDS));
        drop_uncalled(&mut common, index);
        common.extend(dispatchers);
        let used: HashSet<&str> = common.iter().flat_map(|code| code.tokens()).collect();
        // A method that is not called on `self` could be any type's method of that name.
        let owners: HashSet<_> = common
            .iter()
            .map(|code| &code.routine.declared.owner)
            .collect();
        let called = |code: &&Code| {
            let owner = &code.routine.declared.owner;
            used.contains(code.name()) && (owner.is_none() || owners.contains(owner))
        };
        common.extend(rest.iter().filter(called));
        let used: HashSet<&str> = common.iter().flat_map(|code| code.tokens()).collect();
        common.extend(
            rest.iter()
                .filter(|code| code.routine.declared.constant && used.contains(code.name())),
        );
        let keys = Keys::new(index, bare_keys);
        Self {
            index,
            codecs,
            common: Usage::new(&common, &keys),
            keys,
        }
    }

    /// The routines that decode or encode one of `types`.
    pub fn of(&self, types: &[Decl<'a>], direction: Direction) -> Usage<'a> {
        const MAX_CODECS: usize = 16;
        let names: HashSet<&str> = types.iter().map(|decl| decl.name()).collect();
        let mut codecs = Vec::new();
        for all in names.iter().filter_map(|name| self.codecs.get(&key(name))) {
            let fitting = all
                .iter()
                .take(MAX_CODECS)
                .filter(|code| code.direction().is_none_or(|it| it == direction));
            codecs.extend(fitting);
        }
        let mut usage = Usage::new(&codecs, &self.keys);
        // A codec may go through a private type that has the wire names.
        for (at, code) in codecs.iter().enumerate() {
            let others = code.tokens().filter(|name| !names.contains(name));
            let others = others.filter_map(|name| self.index.get(name, code.file));
            for member in others
                .filter(|it| !it.ty.declared.public)
                .flat_map(|it| &it.ty.declared.members)
            {
                let wires = match member.wire(direction) {
                    Wire::Named(wires) => wires.as_slice(),
                    Wire::Derived => std::slice::from_ref(&member.name),
                    Wire::Constant(_) | Wire::Skipped => &[],
                };
                for wire in wires {
                    usage.wires.entry(wire).or_default().insert(at);
                }
            }
        }
        usage
    }
}

/// Drops the private functions that nothing else in the SDK names.
fn drop_uncalled(all: &mut Vec<Code<'_>>, index: &Index<'_>) {
    let mut mentions: HashMap<&str, usize> = all.iter().map(|code| (code.name(), 0)).collect();
    for file in &index.files {
        for token in file.tokens(0..file.outline.tokens.len()) {
            if let Some(count) = mentions.get_mut(token) {
                *count += 1;
            }
        }
    }
    all.retain(|code| {
        let declared = &code.routine.declared;
        let mut unparsed = index.unparsed.iter().filter(|file| !file.generated);
        declared.public
            || declared.constant
            || mentions[code.name()] > 1
            || unparsed.any(|file| file.text.contains(code.name()))
    });
}

impl<'a> Usage<'a> {
    fn new(all: &[Code<'a>], keys: &Keys<'a>) -> Self {
        let mut usage = Self::default();
        for (number, Code { file, routine }) in all.iter().enumerate() {
            let range = &routine.tokens;
            for (at, wire) in range
                .clone()
                .filter_map(|at| Some((at, keys.wire(file, at)?)))
            {
                usage.wires.entry(wire).or_default().insert(number);
                let near = usage.near.entry(wire).or_default();
                for other in
                    at.saturating_sub(REACH).max(range.start)..(at + REACH + 1).min(range.end)
                {
                    let distance = near.entry(file.token(other)).or_insert(REACH);
                    *distance = at.abs_diff(other).min(*distance);
                }
            }
            let names: HashSet<&str> = file.tokens(range.clone()).collect();
            usage.converts |= names
                .iter()
                .any(|name| !name.contains(' ') && Case::named(name).is_some());
            usage.names.push(names);
        }
        usage
    }

    pub fn has_wire(&self, wire: &str) -> bool {
        self.wires.contains_key(wire)
    }

    /// Whether one routine has both names.
    pub fn links(&self, wire: &str, name: &str) -> bool {
        let mut routines = self.wires.get(wire).into_iter().flatten();
        wire != name && routines.any(|at| self.names[*at].contains(name))
    }

    /// How many tokens apart the two names stand, if they stand close.
    pub fn distance(&self, wire: &str, name: &str) -> Option<usize> {
        self.near
            .get(wire)?
            .get(name)
            .copied()
            .filter(|_| wire != name)
    }
}
