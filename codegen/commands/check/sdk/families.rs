//! Learns how an SDK names the input, output and handler types of its hooks.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::index::{Decl, Index};
use super::names::{
    Affix, HANDLER_WORDS, HOOK_WORDS, Names, direction_words, has_word, key, words,
};
use super::slots;
use crate::commands::check::syntax::Form;
use crate::schema::model::{Direction, Field, Kind, Model, TypeId};

/// Types that are named alike, one for each hook.
pub struct Family<'a> {
    pub affix: Affix,
    pub members: BTreeMap<usize, Decl<'a>>,
}

pub struct Families<'a> {
    pub input: Option<Family<'a>>,
    pub output: Option<Family<'a>>,
    pub handler: Option<Family<'a>>,
    /// Every type that has a hook in its name.
    pub named: HashMap<usize, Vec<(Affix, Decl<'a>)>>,
    /// Every type, by the key of its name.
    pub by_key: HashMap<String, Decl<'a>>,
    /// The most hooks that one enum or union of hooks names, whether or not they have types.
    pub enumerated: usize,
}

/// How many of a payload's properties a type has, in any spelling.
#[derive(Default, Clone, Copy)]
pub struct Fit {
    pub shared: usize,
    /// Of the required properties, or of all if none is required.
    found: usize,
    wanted: usize,
}

impl Fit {
    pub fn of<'a>(model: &Model, payload: TypeId, decl: Decl<'a>, index: &Index<'a>) -> Self {
        let mut keys = HashSet::new();
        for property in index.properties(decl) {
            keys.insert(key(&property.member.name));
            for wire in [&property.member.decoded, &property.member.encoded] {
                keys.extend(index.given_names(wire).iter().map(|name| key(name)));
            }
        }
        let fields = fields(model, payload);
        let any_required = fields.iter().any(|field| field.required);
        let mut fit = Self::default();
        for field in fields {
            let found = keys.contains(&key(&field.wire)) || keys.contains(&key(&field.name));
            let wanted = field.required || !any_required;
            fit.shared += usize::from(found);
            fit.wanted += usize::from(wanted);
            fit.found += usize::from(found && wanted);
        }
        fit
    }

    pub fn is_good(self) -> bool {
        self.found * 2 > self.wanted
    }
}

/// The properties of a payload. Those of a union are the ones that all its variants have.
pub fn fields(model: &Model, payload: TypeId) -> Vec<&Field> {
    match &model.def(payload).kind {
        Kind::Object(object) => object.fields.iter().collect(),
        Kind::Union(union) => {
            let variants = union.variants.iter();
            let objects: Vec<_> = variants
                .filter_map(|it| model.object(it.ty.named()?))
                .collect();
            let first = objects
                .first()
                .into_iter()
                .flat_map(|object| &object.fields);
            first
                .filter(|field| objects.iter().all(|it| it.field(&field.wire).is_some()))
                .collect()
        }
        Kind::Enum(_) => Vec::new(),
    }
}

pub fn payload(model: &Model, hook: usize, direction: Direction) -> Option<TypeId> {
    let hook = model.hooks.get(hook)?;
    match direction {
        Direction::Input => Some(hook.input),
        Direction::Output => hook.output,
    }
}

impl<'a> Families<'a> {
    pub fn learn(model: &Model, names: &Names, index: &Index<'a>) -> Self {
        let mut groups: BTreeMap<Affix, BTreeMap<usize, Decl>> = BTreeMap::new();
        let mut families = Self {
            input: None,
            output: None,
            handler: None,
            named: HashMap::new(),
            by_key: HashMap::new(),
            enumerated: enumerated(names, index),
        };
        for decl in index.types.iter().copied() {
            let name = full_name(decl, names);
            families.by_key.entry(key(&name)).or_insert(decl);
            if let Some((hook, affix)) = names.find(&name) {
                groups
                    .entry(affix.clone())
                    .or_default()
                    .entry(hook)
                    .or_insert(decl);
                families.named.entry(hook).or_default().push((affix, decl));
            }
        }
        let groups: Vec<Family> = groups
            .into_iter()
            .map(|(affix, members)| Family { affix, members })
            .collect();
        let best = |score: &dyn Fn(&Family<'a>) -> Option<usize>| {
            let scored = groups
                .iter()
                .filter_map(|family| Some((score(family)?, family)));
            let rank = |(score, family): &(usize, &Family)| {
                let brevity = std::cmp::Reverse(family.affix.words().count());
                (*score, family.members.len(), brevity)
            };
            let (_, family) = scored.max_by_key(rank)?;
            Some(families.complete(&family.affix, names, index))
        };
        let signed = LazyCell::new(|| families.in_signatures(names, index));
        let is_signed = |family: &Family| {
            let hooks = signed.get(&family.affix).map_or(0, HashSet::len);
            hooks > 1 && hooks * 2 > family.members.len()
        };
        let [input, output] = [Direction::Input, Direction::Output].map(|direction| {
            best(&|family| family.payload_score(direction, model, index)).or_else(|| {
                // However little they have of the payloads, they are what handlers get or give.
                best(&|it| {
                    (it.affix.direction() == Some(direction)
                        && !it.affix.has(HANDLER_WORDS)
                        && is_signed(it))
                    .then_some(0)
                })
            })
        });
        drop(signed);
        let payloads: Vec<&Affix> = input.iter().chain(&output).map(|it| &it.affix).collect();
        let handler = best(&|family| family.handler_score(&payloads, names));
        Self {
            input,
            output,
            handler,
            ..families
        }
    }

    /// For each affix, the hooks whose handler type or slot mentions their type of that name.
    fn in_signatures(&self, names: &Names, index: &Index<'a>) -> HashMap<Affix, HashSet<usize>> {
        let mut found: HashMap<Affix, HashSet<usize>> = HashMap::new();
        let mut note = |name: &str, tokens: &mut dyn Iterator<Item = &str>| {
            let Some((hook, _)) = names.find(name) else {
                return;
            };
            let others = tokens
                .filter(|token| *token != name)
                .filter_map(|it| names.find(it));
            for (_, affix) in others.filter(|(other, _)| *other == hook) {
                found.entry(affix).or_default().insert(hook);
            }
        };
        for (affix, decl) in self.named.values().flatten() {
            if affix.has(HANDLER_WORDS) {
                note(decl.name(), &mut decl.tokens());
            }
        }
        for slot in slots::registering(index) {
            note(slot.name, &mut slot.types());
        }
        found
    }

    /// Looks each member up by name, since one hook's name and an affix may spell another's name.
    fn complete(&self, affix: &Affix, names: &Names, index: &Index<'a>) -> Family<'a> {
        let member = |hook| Some((hook, *self.by_key.get(&affix.around(names.key(hook)))?));
        let mut members: BTreeMap<_, _> = (0..names.wires().len()).filter_map(member).collect();
        // Where most of them pass another package's type on, none is expected in this one.
        let dangling = members.values().filter(|decl| index.dangles(**decl));
        if dangling.count() * 2 < members.len() {
            members.retain(|_, decl| !index.dangles(*decl));
        }
        Family {
            affix: affix.clone(),
            members,
        }
    }

    pub fn of(&self, direction: Direction) -> Option<&Family<'a>> {
        match direction {
            Direction::Input => self.input.as_ref(),
            Direction::Output => self.output.as_ref(),
        }
    }

    /// Whether `affix` makes a hook's name into that of one of its types.
    pub fn is_type(&self, affix: &Affix) -> bool {
        let mut all = [&self.input, &self.output, &self.handler]
            .into_iter()
            .flatten();
        all.any(|family| family.affix == *affix)
    }
}

fn enumerated(names: &Names, index: &Index<'_>) -> usize {
    let lists = index.types.iter().filter(|decl| {
        !decl.is_record() && !decl.file.generated && has_word(decl.name(), HOOK_WORDS)
    });
    let hooks = |decl: &Decl| {
        let hooks = decl.tokens().filter_map(|token| names.find(token));
        hooks.map(|(hook, _)| hook).collect::<HashSet<_>>().len()
    };
    lists.map(hooks).max().unwrap_or(0)
}

/// A nested type such as `PreToolUse.Input` is known by both names together.
fn full_name(decl: Decl<'_>, names: &Names) -> String {
    let own = names.find(decl.name());
    match decl.owner(names) {
        Some(owner) if own.is_none() && names.find(owner).is_some() => {
            [owner, "_", decl.name()].concat()
        }
        Some(owner) if own.is_some_and(|(_, affix)| affix.is_empty()) => {
            [owner, "_", decl.name()].concat()
        }
        _ => decl.name().to_owned(),
    }
}

pub fn is_handler_name(name: &str) -> bool {
    has_word(name, HANDLER_WORDS) || words(name).last().is_some_and(|last| last == "hook")
}

/// Whether an affix says nothing but that its type is a payload of a hook.
pub fn is_plain(affix: &Affix, direction: Direction) -> bool {
    let plain = |word| HOOK_WORDS.contains(&word) || direction_words(direction).contains(&word);
    affix.words().all(plain)
}

impl<'a> Family<'a> {
    fn payload_score(
        &self,
        direction: Direction,
        model: &Model,
        index: &Index<'a>,
    ) -> Option<usize> {
        let said = self.affix.direction();
        if self.affix.has(HANDLER_WORDS) || said.is_some_and(|said| said != direction) {
            return None;
        }
        let mut total = Fit::default();
        let mut score = 0;
        for (hook, decl) in &self.members {
            if let Some(payload) = payload(model, *hook, direction) {
                let fit = Fit::of(model, payload, *decl, index);
                total.found += fit.found;
                total.wanted += fit.wanted;
                score += fit.shared * if decl.ty.declared.public { 2 } else { 1 };
            }
        }
        let outright = self.affix.has(&direction_words(direction)[..1]);
        let hooked = said.is_some() && self.affix.has(HOOK_WORDS);
        let evident =
            total.is_good() || (outright && hooked) || ((outright || hooked) && score > 0);
        evident.then(|| {
            score
                * if is_plain(&self.affix, direction) {
                    2
                } else {
                    1
                }
        })
    }

    /// A handler type mentions its hook's payloads, or says in its name what it is.
    fn handler_score(&self, payloads: &[&Affix], names: &Names) -> Option<usize> {
        let said = self.affix.has(HANDLER_WORDS);
        if payloads.contains(&&self.affix) || (!said && self.affix.direction().is_some()) {
            return None;
        }
        let typed = self.members.iter().filter(|(hook, decl)| {
            let declared = &decl.ty.declared;
            let callable = declared.form == Form::Alias || declared.members.len() <= 1;
            callable
                && decl
                    .tokens()
                    .filter(|token| *token != decl.name())
                    .any(|token| {
                        let payload = |(found, affix): (usize, Affix)| {
                            found == **hook
                                && (payloads.contains(&&affix) || affix.direction().is_some())
                        };
                        names.find(token).is_some_and(payload)
                            || (said && has_word(token, HOOK_WORDS))
                    })
        });
        let typed = typed.count();
        let hooked = self.affix.has(HOOK_WORDS);
        let evident =
            (typed > 0 && (said || hooked)) || (said && (hooked || self.members.len() > 2));
        evident.then_some(typed + self.members.len())
    }

    /// The name that the type of `wire` would have.
    pub fn name_for(&self, wire: &str) -> String {
        self.affix.spell(wire, "Pascal")
    }
}
