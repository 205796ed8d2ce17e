//! Finds the places where code names one hook after another: switches, maps, chains of `if` or
//! `||`, unions and arrays. They are all the same thing here: the smallest piece of syntax that
//! names most hooks.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use super::families::Families;
use super::files::File;
use super::names::{Affix, Names};
use super::outline::Scope;
use super::slots::Slots;
use crate::schema::model::Direction;

/// What a token that names a hook refers to.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The wire name, as a string or a key.
    Wire,
    Slot,
    Payload(Direction),
    Handler,
    /// Anything else, such as a constant, a variant or a helper.
    Other {
        affix: Affix,
        quoted: bool,
    },
}

/// For each hook, the first token that names it.
pub type Entries = BTreeMap<usize, usize>;

pub struct List<'a> {
    pub file: &'a File,
    pub scope: Scope,
    pub tokens: Range<usize>,
    pub roles: BTreeMap<Role, Entries>,
}

struct Mention {
    token: usize,
    hook: usize,
    role: Role,
}

/// What the SDK's declarations have taught.
pub struct Vocabulary<'a> {
    pub names: &'a Names,
    pub families: &'a Families<'a>,
    pub slots: &'a [Slots<'a>],
}

impl Vocabulary<'_> {
    fn mention(&self, file: &File, at: usize) -> Option<Mention> {
        let (text, token) = (file.token(at), &file.outline.tokens[at]);
        let (hook, affix) = self.names.find(text)?;
        let upper = |name: &str| name.starts_with(char::is_uppercase);
        let is_slot = |slots: &Slots| {
            let mut members = slots.members.values();
            // Without an affix, only its case tells a slot from a variant or a constant.
            slots.affix == affix
                && (!affix.is_empty()
                    || (!token.key
                        && members
                            .next()
                            .is_some_and(|it| upper(it.name) == upper(text))))
        };
        let is_payload = |direction: &Direction| {
            self.families
                .of(*direction)
                .is_some_and(|it| it.affix == affix)
        };
        // The key in `Event.Stop => "Stop"` is a constant, however it is spelled.
        let bare_key = token.key && !file.text[..token.bytes.start as usize].ends_with(['.', ':']);
        let role = if (token.quoted || bare_key) && text == self.names.wires()[hook] {
            Role::Wire
        } else if self.slots.iter().any(is_slot) {
            Role::Slot
        } else if let Some(direction) = [Direction::Input, Direction::Output]
            .into_iter()
            .find(is_payload)
        {
            Role::Payload(direction)
        } else if self.families.is_type(&affix) {
            Role::Handler
        } else {
            Role::Other {
                affix,
                quoted: token.quoted,
            }
        };
        Some(Mention {
            token: at,
            hook,
            role,
        })
    }
}

/// The lists in a file. What no list of most of the `known` hooks takes is a list of the
/// declaration that it stands in.
pub fn find<'a>(
    file: &'a File,
    vocabulary: &Vocabulary<'_>,
    known: &BTreeSet<usize>,
    declared: &HashSet<usize>,
) -> Vec<List<'a>> {
    let majority = (known.len() / 2 + 1).max(2);
    let outline = &file.outline;
    let tokens = (0..outline.tokens.len()).filter(|at| !declared.contains(at));
    let mut mentions = tokens
        .filter_map(|at| vocabulary.mention(file, at))
        .peekable();
    let mut lists = Vec::new();
    let mut pending: Vec<Mention> = Vec::new();
    let mut counted = 0..0;
    for group in &outline.groups {
        pending.extend(std::iter::from_fn(|| {
            mentions.next_if(|it| it.token < group.tokens.end)
        }));
        let first = pending.partition_point(|it| it.token < group.tokens.start);
        let inside = first..pending.len();
        let mut complete = group.whole && !inside.is_empty();
        if !complete && inside.len() >= majority && inside != counted {
            let hooks: HashSet<usize> = pending[first..].iter().map(|it| it.hook).collect();
            complete = hooks.len() >= majority;
            counted = inside;
        }
        if complete {
            lists.push(List::new(
                file,
                group.scope,
                group.tokens.clone(),
                pending.drain(first..),
            ));
            counted = 0..0;
        }
    }
    if !pending.is_empty() {
        lists.push(List::new(
            file,
            Scope::File,
            0..outline.tokens.len(),
            pending.into_iter(),
        ));
    }
    lists
}

impl<'a> List<'a> {
    fn new(
        file: &'a File,
        scope: Scope,
        tokens: Range<usize>,
        mentions: impl Iterator<Item = Mention>,
    ) -> Self {
        let mut roles: BTreeMap<Role, Entries> = BTreeMap::new();
        for Mention { token, hook, role } in mentions {
            roles.entry(role).or_default().entry(hook).or_insert(token);
        }
        Self {
            file,
            scope,
            tokens,
            roles,
        }
    }

    pub fn count(&self, role: &Role) -> usize {
        self.roles.get(role).map_or(0, Entries::len)
    }

    /// The name of the declaration that it stands in, and of that one's owner.
    pub fn scope_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let outline = &self.file.outline;
        let (name, owner) = match self.scope {
            Scope::File => (None, None),
            Scope::Type(at) => (Some(&outline.types[at].declared.name), None),
            Scope::Routine(at) => {
                let routine = &outline.routines[at].declared;
                (Some(&routine.name), routine.owner.as_ref())
            }
        };
        name.into_iter().chain(owner).map(String::as_str)
    }

    /// The names that say what it is for: those of its scope, and those right beside it, such as
    /// the variable that it is assigned to.
    pub fn captions(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        const BEFORE: usize = 4;
        let outline = &self.file.outline;
        let bounds = match self.scope {
            Scope::File => 0..outline.tokens.len(),
            Scope::Type(at) => outline.types[at].tokens.clone(),
            Scope::Routine(at) => outline.routines[at].tokens.clone(),
        };
        let before =
            self.tokens.start.saturating_sub(BEFORE).max(bounds.start)..self.tokens.start + 1;
        let after = self.tokens.end..(self.tokens.end + 1).min(bounds.end);
        let after = if matches!(self.scope, Scope::Routine(_)) {
            after
        } else {
            0..0
        };
        self.scope_names()
            .chain(self.file.tokens(before))
            .chain(self.file.tokens(after))
    }
}
