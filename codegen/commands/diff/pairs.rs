//! Which hook, type and member of OLD is which of NEW.
//!
//! Types are paired by where they are used and not by name, so a renamed, moved, split or merged
//! definition is still compared with what it replaces.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::mem::discriminant;

use foldhash::{HashMap, HashSet};

use crate::schema::model::{Direction, JsonType, Kind, Model, Origin, Ty, TypeId, Union, Variant};
use crate::text::diagnostic::{Error, Result};
use crate::text::naming::words;

/// Cycles of different lengths pair every type of one with every type of the other.
const BASE_PAIRS: usize = 100_000;
const PAIRS_PER_TYPE: usize = 16;

/// How the items of two lists correspond, by index.
#[derive(Default)]
pub struct Matching {
    pub kept: Vec<(usize, usize)>,
    pub removed: Vec<usize>,
    pub added: Vec<usize>,
}

/// A type of OLD, and one of the same kind that stands in its place in NEW.
pub struct Pair {
    pub old: TypeId,
    pub new: TypeId,
    pub members: Matching,
    pub uses: Uses,
    /// The pairs that hold this one.
    parents: Vec<usize>,
    /// The hooks of NEW that have it as a payload.
    hooks: Vec<usize>,
}

/// What becomes of a type's values.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Uses {
    /// The runtime sends them.
    pub inbound: bool,
    /// The SDK sends them.
    pub outbound: bool,
    /// A handler reads them.
    pub read: bool,
    /// A handler sets their members.
    pub written: bool,
    /// A handler makes them from nothing.
    pub built: bool,
}

pub struct Pairs<'m> {
    old: &'m Model,
    new: &'m Model,
    pub hooks: Matching,
    pub all: Vec<Pair>,
    index: HashMap<(TypeId, TypeId), usize>,
}

impl Matching {
    fn new(old: usize, new: usize) -> Self {
        Self {
            kept: Vec::new(),
            removed: (0..old).collect(),
            added: (0..new).collect(),
        }
    }

    /// Matches the items that are left and that alone on their side have some key.
    fn by<K: Hash + Eq>(
        mut self,
        old: impl Fn(usize) -> Option<K>,
        new: impl Fn(usize) -> Option<K>,
    ) -> Self {
        fn unique<K: Hash + Eq>(
            items: &[usize],
            key: impl Fn(usize) -> Option<K>,
        ) -> HashMap<K, Option<usize>> {
            let mut found = HashMap::default();
            for (key, item) in items.iter().filter_map(|item| Some((key(*item)?, *item))) {
                let entry = found.entry(key).and_modify(|only| *only = None);
                entry.or_insert(Some(item));
            }
            found
        }
        if self.removed.is_empty() || self.added.is_empty() {
            return self;
        }
        let successors = unique(&self.added, new);
        let matched: HashMap<usize, usize> = unique(&self.removed, old)
            .into_iter()
            .filter_map(|(key, item)| item.zip(*successors.get(&key)?))
            .collect();
        let taken: HashSet<&usize> = matched.values().collect();
        self.removed.retain(|item| !matched.contains_key(item));
        self.added.retain(|item| !taken.contains(item));
        self.kept.extend(matched);
        self.kept.sort_unstable();
        self
    }

    fn on<'a, T, K: Hash + Eq>(self, old: &'a [T], new: &'a [T], key: fn(&'a T) -> K) -> Self {
        self.by(|at| Some(key(&old[at])), |at| Some(key(&new[at])))
    }
}

impl Uses {
    /// Those of a payload.
    pub fn of(direction: Direction, is_sent: bool) -> Self {
        let is_output = direction == Direction::Output;
        Self {
            inbound: is_sent && !is_output,
            outbound: is_output,
            read: !is_output,
            written: is_output,
            built: is_output,
        }
    }

    fn with(self, other: Self) -> Self {
        Self {
            inbound: self.inbound || other.inbound,
            outbound: self.outbound || other.outbound,
            read: self.read || other.read,
            written: self.written || other.written,
            built: self.built || other.built,
        }
    }
}

impl<'m> Pairs<'m> {
    pub fn new(old: &'m Model, new: &'m Model) -> Result<Self> {
        let hooks = Matching::new(old.hooks.len(), new.hooks.len())
            .on(&old.hooks, &new.hooks, |hook| &hook.wire)
            .on(&old.hooks, &new.hooks, |hook| words(&hook.wire));
        let mut pairs = Self {
            old,
            new,
            hooks: Matching::default(),
            all: Vec::new(),
            index: HashMap::default(),
        };
        let mut spreading = Vec::new();
        for &(was, is) in &hooks.kept {
            let (before, after) = (&old.hooks[was], &new.hooks[is]);
            let is_sent = before.origin == Origin::Runtime && after.origin == Origin::Runtime;
            for ((direction, from), (_, to)) in before.payloads().zip(after.payloads()) {
                if let Some(pair) = pairs.add(&Ty::Named(from), &Ty::Named(to)) {
                    pairs.all[pair].hooks.push(is);
                    spreading.push((pair, Uses::of(direction, is_sent)));
                }
            }
        }
        pairs.hooks = hooks;
        if let Some((before, after)) = old.state.as_ref().zip(new.state.as_ref()) {
            let uses = Uses {
                read: true,
                written: true,
                ..Uses::default()
            };
            let pair = pairs.add(&Ty::Named(before.ty), &Ty::Named(after.ty));
            spreading.extend(pair.map(|pair| (pair, uses)));
        }
        let children = pairs.descend()?;
        while let Some((pair, uses)) = spreading.pop() {
            let known = pairs.all[pair].uses;
            if known.with(uses) != known {
                pairs.all[pair].uses = known.with(uses);
                let built = uses.written;
                let inner = children[pair].iter();
                spreading.extend(inner.map(|child| (*child, Uses { built, ..uses })));
            }
        }
        Ok(pairs)
    }

    pub fn contains(&self, old: TypeId, new: TypeId) -> bool {
        self.index.contains_key(&(old, new))
    }

    /// The wire names of the hooks that reach each of the `changed` pairs.
    pub fn hooks_of(&self, changed: impl Iterator<Item = usize>) -> HashMap<usize, Vec<&'m str>> {
        let mut found: HashMap<usize, Vec<&str>> = changed.map(|it| (it, Vec::new())).collect();
        // One walk up finds the ways that lead to a change, and one walk for each hook goes down them.
        let mut ways_down = vec![Vec::new(); self.all.len()];
        let mut payloads = vec![Vec::new(); self.new.hooks.len()];
        let mut seen: HashSet<usize> = found.keys().copied().collect();
        let mut pending = Vec::from_iter(seen.iter().copied());
        while let Some(at) = pending.pop() {
            let pair = &self.all[at];
            pair.hooks.iter().for_each(|hook| payloads[*hook].push(at));
            for &parent in &pair.parents {
                ways_down[parent].push(at);
                pending.extend(seen.insert(parent).then_some(parent));
            }
        }
        let mut last_visitor = vec![None; self.all.len()];
        for (hook, mut pending) in payloads.into_iter().enumerate() {
            while let Some(at) = pending.pop() {
                if last_visitor[at].replace(hook) != Some(hook) {
                    found
                        .entry(at)
                        .and_modify(|hooks| hooks.push(&self.new.hooks[hook].wire));
                    pending.extend(&ways_down[at]);
                }
            }
        }
        found
    }

    /// The named types that stand in the same place within two types.
    pub fn link(&self, old: &Ty, new: &Ty) -> Option<(TypeId, TypeId)> {
        let kinds =
            |old, new| [self.old.def(old), self.new.def(new)].map(|def| discriminant(&def.kind));
        match (old.non_null(), new.non_null()) {
            (Ty::List(old), Ty::List(new)) | (Ty::Map(old), Ty::Map(new)) => self.link(old, new),
            (&Ty::Named(old), &Ty::Named(new)) if matches!(kinds(old, new), [a, b] if a == b) => {
                Some((old, new))
            }
            (old, new) => match counterpart((self.old, old), (self.new, new)) {
                Some(variant) => self.link(variant, new),
                None => self.link(old, counterpart((self.new, new), (self.old, old))?),
            },
        }
    }

    fn add(&mut self, old: &Ty, new: &Ty) -> Option<usize> {
        let (old, new) = self.link(old, new)?;
        Some(match self.index.entry((old, new)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(entry) => {
                self.all.push(Pair {
                    old,
                    new,
                    members: Matching::default(),
                    uses: Uses::default(),
                    parents: Vec::new(),
                    hooks: Vec::new(),
                });
                *entry.insert(self.all.len() - 1)
            }
        })
    }

    /// Pairs all that the known pairs hold, and gives the children of each.
    fn descend(&mut self) -> Result<Vec<Vec<usize>>> {
        let (old, new) = (self.old, self.new);
        let limit = BASE_PAIRS + PAIRS_PER_TYPE * (old.types.len() + new.types.len());
        let mut children = Vec::new();
        while let Some(pair) = self.all.get(children.len()) {
            if self.all.len() > limit {
                return Err(Error::new(format!(
                    "the two schemas have more than {limit} pairs of types to compare; \
                     change their recursive types in smaller steps"
                )));
            }
            let (before, after) = (&old.def(pair.old).kind, &new.def(pair.new).kind);
            let members = self.members(before, after);
            let (from, to) = (before.members(), after.members());
            let mut held: Vec<(&Ty, &Ty)> = (members.kept.iter())
                .filter_map(|(was, is)| Some((*from.get(*was)?, *to.get(*is)?)))
                .collect();
            if let (Kind::Object(before), Kind::Object(after)) = (before, after) {
                held.push((&before.extra, &after.extra));
            }
            let parent = children.len();
            let own: Vec<usize> = (held.into_iter())
                .filter_map(|(from, to)| self.add(from, to))
                .collect();
            own.iter()
                .for_each(|child| self.all[*child].parents.push(parent));
            self.all[parent].members = members;
            children.push(own);
        }
        Ok(children)
    }

    fn members(&self, old: &Kind, new: &Kind) -> Matching {
        match (old, new) {
            (Kind::Object(old), Kind::Object(new)) => {
                let (old, new) = (&old.fields, &new.fields);
                Matching::new(old.len(), new.len())
                    .on(old, new, |field| &field.wire)
                    .on(old, new, |field| &field.name)
                    .on(old, new, |field| words(&field.name))
            }
            (Kind::Enum(old), Kind::Enum(new)) => Matching::new(old.len(), new.len())
                .on(old, new, |value| &value.wire)
                .on(old, new, |value| words(&value.wire)),
            (Kind::Union(old), Kind::Union(new)) => self.variants(old, new),
            _ => Matching::default(),
        }
    }

    fn variants(&self, old: &Union, new: &Union) -> Matching {
        let (old, new) = (&old.variants, &new.variants);
        let guards = |variant: &Variant| Some(variant.guards.clone()).filter(|all| !all.is_empty());
        // What a tag or a guard picks out is not some other variant in a new form.
        let json_type = |model: &Model, variant: &Variant| {
            let is_plain = variant.tags.is_empty() && variant.guards.is_empty();
            model.json_type(&variant.ty).filter(|_| is_plain)
        };
        Matching::new(old.len(), new.len())
            .by(
                |at| old[at].tags.iter().min(),
                |at| new[at].tags.iter().min(),
            )
            .on(old, new, |variant| &variant.name)
            .by(|at| guards(&old[at]), |at| guards(&new[at]))
            .by(
                |at| json_type(self.old, &old[at]),
                |at| json_type(self.new, &new[at]),
            )
    }
}

/// If `whole` is a union, its variant that stands for `part` of the other schema.
fn counterpart<'m>(
    (model, whole): (&'m Model, &Ty),
    (other, part): (&Model, &Ty),
) -> Option<&'m Ty> {
    let Ty::Named(id) = whole else { return None };
    let Kind::Union(union) = &model.def(*id).kind else {
        return None;
    };
    let json_type = other.json_type(part)?;
    // A list that contains itself would be unfolded for ever.
    let is_flat = |ty: &Ty| {
        let inner = ty.named().map(|id| &model.def(id).kind);
        !matches!(inner, Some(Kind::Union(_)))
    };
    let candidates: Vec<&Variant> = (union.variants.iter())
        .filter(|variant| model.json_type(&variant.ty) == Some(json_type) && is_flat(&variant.ty))
        .collect();
    let name = |model: &Model, ty: &Ty| ty.named().map(|id| model.def(id).name.clone());
    let object = part.named().and_then(|id| other.object(id));
    let tag = object
        .filter(|_| json_type == JsonType::Object)
        .and_then(|object| {
            object
                .field(union.tag.as_ref()?)?
                .constant
                .as_ref()?
                .as_str()
        });
    let is_it = |variant: &&&Variant| {
        variant.tags.iter().any(|own| Some(own.as_str()) == tag)
            || name(model, &variant.ty) == name(other, part)
    };
    let only = candidates.first().filter(|_| candidates.len() == 1);
    let found = candidates.iter().find(is_it).or(only)?;
    Some(&found.ty)
}
