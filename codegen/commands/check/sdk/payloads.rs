//! Finds the type that carries each hook's input and output.

use std::collections::{HashMap, HashSet};

use super::families::{Families, Fit, fields, is_plain, payload};
use super::files::File;
use super::index::{Decl, Index};
use super::names::{HOOK_WORDS, Names, direction_words, has_word, key, words};
use super::slots::Slots;
use crate::schema::model::{Direction, Envelope, Field, Kind, Model, TypeId};

pub struct Payloads<'a> {
    model: &'a Model,
    names: &'a Names,
    index: &'a Index<'a>,
    families: &'a Families<'a>,
    /// The input types that hold a hook's wire name as the literal type of the discriminator.
    tagged: HashMap<usize, Decl<'a>>,
    pub wrapper: Option<Wrapper<'a>>,
    /// Types such as `HookOutput`, in an SDK that has none for each hook.
    general: Vec<(Direction, Decl<'a>)>,
}

/// An output type for all hooks, with one member that takes the hook's own output type.
pub struct Wrapper<'a> {
    pub decl: Decl<'a>,
    /// What a handler may return instead: its unions, and the other subclasses of its base.
    pub alternatives: Vec<Decl<'a>>,
    /// The hooks whose own types that member refers to.
    expects: HashSet<usize>,
    /// The key of that member's name.
    member: String,
}

impl<'a> Payloads<'a> {
    pub fn new(
        model: &'a Model,
        names: &'a Names,
        index: &'a Index<'a>,
        families: &'a Families<'a>,
    ) -> Self {
        let common = index
            .types
            .iter()
            .filter(|decl| names.find(decl.name()).is_none());
        let common: Vec<Decl> = common.copied().collect();
        let mut general = Vec::new();
        for direction in [Direction::Input, Direction::Output] {
            let named = common.iter().filter(|decl| {
                families.of(direction).is_none()
                    && has_word(decl.name(), HOOK_WORDS)
                    && has_word(decl.name(), direction_words(direction))
                    && !has_word(decl.name(), &["base", "common"])
            });
            const MAX_CANDIDATES: usize = 16;
            general.extend(named.take(MAX_CANDIDATES).map(|decl| (direction, *decl)));
        }
        Self {
            model,
            names,
            index,
            families,
            tagged: tagged(model, names, index),
            wrapper: wrapper(model, &common, names, index, families),
            general,
        }
    }

    /// The type that is this hook's alone, and so shows that the SDK has the hook.
    pub fn own(&self, hook: usize, direction: Direction) -> Option<Decl<'a>> {
        let regular = self
            .families
            .of(direction)
            .and_then(|it| it.members.get(&hook));
        let irregular = || {
            let named = self.families.named.get(&hook)?.iter();
            // `StartInput` may stand among `...HookInput` types. `StartEvent` is something else.
            let usual = self.families.of(direction).map(|family| &family.affix);
            let is_like =
                |word| !HOOK_WORDS.contains(&word) && usual.is_none_or(|usual| usual.has(&[word]));
            let mut plain =
                named.filter(|(affix, _)| is_plain(affix, direction) && affix.words().any(is_like));
            plain
                .find(|(_, decl)| self.fits(hook, direction, *decl))
                .map(|(_, decl)| decl)
        };
        let tagged = || {
            self.tagged
                .get(&hook)
                .filter(|_| direction == Direction::Input)
        };
        regular.or_else(irregular).or_else(tagged).copied()
    }

    /// Whether the hook has a whole payload of its own. A variant of the wrapper's member is not
    /// one: an SDK may declare those for many hooks that it does not offer.
    pub fn is_typed(&self, hook: usize) -> bool {
        self.own(hook, Direction::Input).is_some()
            || (self.wrapper.is_none() && self.own(hook, Direction::Output).is_some())
    }

    /// A type that serves other hooks too: the one that the hook's handler is declared with, or
    /// the one that has the schema's name for it.
    pub fn shared(
        &self,
        hook: usize,
        direction: Direction,
        slots: &[Slots<'a>],
    ) -> Option<Decl<'a>> {
        let id = payload(self.model, hook, direction)?;
        let def = self.model.def(id);
        let both_ways = self.model.hooks[hook]
            .payloads()
            .filter(|(_, it)| *it == id)
            .count()
            > 1;
        let signature = self.signature(hook, slots);
        let expected = self
            .families
            .of(direction)
            .map(|it| it.affix.around(self.names.key(hook)));
        if signature
            .iter()
            .any(|(name, _)| Some(key(name)) == expected)
        {
            // The handler is declared with a type of the hook's own, which is gone.
            return None;
        }
        let mut declared = signature.into_iter().filter_map(|(name, file)| {
            let named =
                self.names.find(name).is_some() || has_word(name, HOOK_WORDS) || name == def.name;
            if named {
                self.index.need(name, file)
            } else {
                self.index.get(name, file)
            }
        });
        let used = declared.find(|decl| {
            let said = words(decl.name()).pop().and_then(|last| {
                let mut all = [Direction::Input, Direction::Output].into_iter();
                all.find(|it| direction_words(*it).contains(&last.as_str()))
            });
            !decl.is_nested(self.names)
                && (both_ways || said.is_none_or(|said| said == direction))
                && self.fits(hook, direction, *decl)
        });
        let by_schema = || {
            let anonymous = def
                .payload_of
                .as_ref()
                .is_some_and(|(wire, _)| *wire == self.model.hooks[hook].wire);
            let found = self
                .families
                .by_key
                .get(&key(&def.name))
                .filter(|_| !anonymous)?;
            (fields(self.model, id).is_empty() || self.fits(hook, direction, *found))
                .then_some(*found)
        };
        let general = || {
            let candidates = self.general.iter().filter(|(it, _)| *it == direction);
            best_fit(
                self.model,
                id,
                candidates.map(|(_, decl)| *decl),
                self.index,
            )
        };
        used.or_else(by_schema).or_else(general)
    }

    /// The names in the declarations of the hook's handler type and slots.
    fn signature(&self, hook: usize, slots: &[Slots<'a>]) -> Vec<(&'a str, &'a File)> {
        let mut names = Vec::new();
        if let Some(decl) = self
            .families
            .handler
            .as_ref()
            .and_then(|it| it.members.get(&hook))
        {
            names.extend(decl.tokens().map(|name| (name, decl.file)));
        }
        for slot in slots.iter().filter_map(|slots| slots.members.get(&hook)) {
            names.extend(slot.types().map(|name| (name, slot.file)));
        }
        names.retain(|(name, _)| name.starts_with(char::is_uppercase));
        names
    }

    fn fits(&self, hook: usize, direction: Direction, decl: Decl<'a>) -> bool {
        let payload = payload(self.model, hook, direction);
        payload.is_some_and(|id| Fit::of(self.model, id, decl, self.index).is_good())
    }

    /// The property of the hook's output that the wrapper leaves to the hook's own type, and the
    /// object that the schema has there.
    pub fn nested(&self, hook: usize) -> Option<(&'a Field, Option<TypeId>)> {
        let member = &self.wrapper.as_ref()?.member;
        let fields = fields(self.model, self.model.hooks[hook].output?);
        let field = fields
            .into_iter()
            .find(|field| key(&field.wire) == *member)?;
        let wire = &self.model.hooks[hook].wire;
        let object = field
            .ty
            .named()
            .and_then(|id| match &self.model.def(id).kind {
                Kind::Object(_) => Some(id),
                Kind::Union(union) => union
                    .variants
                    .iter()
                    .find(|it| it.tags.contains(wire))?
                    .ty
                    .named(),
                Kind::Enum(_) => None,
            });
        Some((field, object))
    }

    /// Whether the hook's own type would only fill an optional property of the wrapper, and nothing
    /// refers to it. The hook then works without it.
    pub fn is_extra(&self, hook: usize, direction: Direction) -> bool {
        let optional = || self.nested(hook).is_some_and(|(field, _)| !field.required);
        direction == Direction::Output
            && optional()
            && self
                .wrapper
                .as_ref()
                .is_some_and(|it| !it.expects.contains(&hook))
    }

    /// Whether the schema calls for a type for this payload.
    pub fn is_needed(&self, hook: usize, direction: Direction) -> bool {
        let Some(id) = payload(self.model, hook, direction) else {
            return false;
        };
        match (&self.wrapper, direction) {
            (_, Direction::Input) => true,
            (None, _) => self
                .model
                .object(id)
                .is_none_or(|object| !object.fields.is_empty()),
            (Some(wrapper), _) if wrapper.expects.contains(&hook) => true,
            (Some(wrapper), _) => match self.nested(hook) {
                Some((_, object)) => object.is_some(),
                None => {
                    let members = self.index.properties(wrapper.decl);
                    let keys: HashSet<String> =
                        members.iter().map(|it| key(&it.member.name)).collect();
                    let fields = fields(self.model, id);
                    let outer = fields
                        .iter()
                        .filter(|field| keys.contains(&key(&field.wire)));
                    outer.count() * 2 < fields.len()
                }
            },
        }
    }
}

/// The type that has the most of a payload, among those that have enough. Any part is enough
/// for a name that says no more than `HookInput` does.
fn best_fit<'a>(
    model: &Model,
    payload: TypeId,
    types: impl Iterator<Item = Decl<'a>>,
    index: &Index<'a>,
) -> Option<Decl<'a>> {
    let fits = types.map(|decl| (Fit::of(model, payload, decl, index), decl));
    let best = fits
        .filter(|(fit, decl)| fit.is_good() || (fit.shared > 0 && words(decl.name()).len() == 2))
        .max_by_key(|(fit, _)| fit.shared);
    best.map(|(_, decl)| decl)
}

fn tagged<'a>(model: &Model, names: &Names, index: &Index<'a>) -> HashMap<usize, Decl<'a>> {
    let mut tagged = HashMap::new();
    let Envelope::Command { discriminator } = &model.envelope else {
        return tagged;
    };
    for decl in index.types.iter().rev() {
        for member in decl
            .ty
            .declared
            .members
            .iter()
            .filter(|it| it.name == *discriminator)
        {
            let hooks = decl
                .member_tokens(member)
                .filter_map(|token| names.by_wire(token));
            tagged.extend(hooks.map(|hook| (hook, *decl)));
        }
    }
    tagged
}

fn wrapper<'a>(
    model: &Model,
    common: &[Decl<'a>],
    names: &Names,
    index: &Index<'a>,
    families: &Families<'a>,
) -> Option<Wrapper<'a>> {
    let affix = &families.output.as_ref()?.affix;
    let own_hook = |name| {
        names
            .find(name)
            .filter(|(_, found)| found == affix)
            .map(|(hook, _)| hook)
    };
    let outputs = common
        .iter()
        .filter(|decl| has_word(decl.name(), direction_words(Direction::Output)));
    let found = outputs.clone().copied().find_map(|decl| {
        decl.ty.declared.members.iter().find_map(|member| {
            let aliases = decl
                .member_tokens(member)
                .filter_map(|name| index.get(name, decl.file));
            let aliased = aliases.filter(|it| !it.is_record()).flat_map(Decl::tokens);
            let own: HashSet<usize> = decl
                .member_tokens(member)
                .chain(aliased)
                .filter_map(own_hook)
                .collect();
            let named_so = affix.words().count() > 2 && key(&member.name) == affix.around("");
            (named_so || own.len() > 1).then(|| (decl, key(&member.name), own))
        })
    });
    // The schema still tells a wrapper that has lost the member.
    let bereft = || {
        let member = affix.around("");
        let mut all = model.hooks.iter().filter_map(|hook| hook.output);
        let id = all.find(|id| fields(model, *id).iter().any(|it| key(&it.wire) == member))?;
        let hooked = outputs
            .filter(|it| !it.ty.declared.members.is_empty() && has_word(it.name(), HOOK_WORDS));
        Some((
            best_fit(model, id, hooked.copied(), index)?,
            member,
            HashSet::new(),
        ))
    };
    let (decl, member, expects) = found.or_else(bereft)?;
    let is_its_base = |base: &String| {
        decl.ty.declared.bases.contains(base) && has_word(base, direction_words(Direction::Output))
    };
    let alternatives = common.iter().filter(|other| {
        let mut bases = other.ty.declared.bases.iter();
        match other.is_record() {
            true => other.name() != decl.name() && bases.any(is_its_base),
            false => bases.any(|base| base == decl.name()),
        }
    });
    Some(Wrapper {
        decl,
        alternatives: alternatives.copied().collect(),
        expects,
        member,
    })
}
