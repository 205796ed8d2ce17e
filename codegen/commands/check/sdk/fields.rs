//! Compares the members of a payload type with the schema's properties, by wire name.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::families::fields;
use super::index::{Decl, Index, Property};
use super::names::{Names, key};
use super::renames::Renames;
use crate::commands::check::syntax::{Case, Dialect, FileKind, Wire};
use crate::schema::model::{Direction, Field, Model, TypeId};

pub struct Comparer<'a> {
    pub model: &'a Model,
    pub names: &'a Names,
    pub index: &'a Index<'a>,
    pub dialect: &'a Dialect,
    pub renames: Renames<'a>,
    /// The cases that the SDK's serializer settings ask for.
    pub policies: &'a [Case],
    /// By wire name, the members that the config says carry a property.
    pub given: &'a BTreeMap<String, String>,
    /// Whether there are only declarations, so that no renaming can be seen.
    pub blind: bool,
    /// The constant properties that some type declares.
    pub constants: HashSet<&'a str>,
}

/// A property that a type lacks.
pub struct Lack<'a> {
    pub field: &'a Field,
    /// False inside an optional object.
    pub required: bool,
    pub decl: Decl<'a>,
    pub cause: Cause<'a>,
}

pub enum Cause<'a> {
    Absent,
    /// This member is meant to be it, under another wire name.
    Misspelt(Property<'a>),
    /// The member is there for other hooks, each with a type of its own.
    Untyped,
}

impl<'a> Comparer<'a> {
    /// What `types` together lack of `payload`. It looks into the nested objects whose types are
    /// named after `hook`.
    pub fn compare(
        &mut self,
        hook: usize,
        direction: Direction,
        payload: TypeId,
        types: &[Decl<'a>],
        required: bool,
    ) -> Vec<Lack<'a>> {
        let mut lacks = Vec::new();
        let mut seen = HashSet::from([payload]);
        let mut pending = vec![(payload, types.to_vec(), required)];
        while let Some((payload, types, required)) = pending.pop() {
            let properties: Vec<Property> = types
                .iter()
                .flat_map(|it| self.index.properties(*it))
                .collect();
            let is_object = self.model.object(payload).is_some();
            // An alias of a map, or a union that is no alias, does not show what it holds.
            let opaque = if types[0].is_record() {
                !is_object
            } else {
                properties.is_empty()
            };
            if opaque {
                continue;
            }
            let fields = fields(self.model, payload);
            let matched = self.pair(&fields, &properties, direction);
            let by_key = by_key(&properties);
            // A type that has no member for any property may keep a table of their names instead.
            let tabled = match matched.iter().all(Option::is_none) {
                true => types[0].loose_strings(),
                false => HashSet::new(),
            };
            let all = fields.into_iter().zip(matched);
            for (field, property) in all.filter(|(field, _)| !tabled.contains(&*field.wire)) {
                let required = required && field.required;
                let Some(property) = property.map(|at| properties[at]) else {
                    let misspelt = alike(&by_key, field).next().map(|at| properties[at]);
                    let cause = misspelt.map_or(Cause::Absent, Cause::Misspelt);
                    lacks.push(Lack {
                        field,
                        required,
                        decl: types[0],
                        cause,
                    });
                    continue;
                };
                self.constants
                    .extend(field.constant.as_ref().map(|_| field.wire.as_str()));
                if let Some(inner) = field.ty.named().filter(|id| seen.insert(*id)) {
                    pending.extend(
                        self.own_type(hook, property)
                            .map(|decl| (inner, vec![decl], required)),
                    );
                }
            }
        }
        lacks
    }

    fn own_type(&self, hook: usize, property: Property<'a>) -> Option<Decl<'a>> {
        let names = property.owner.member_tokens(property.member);
        let mut own = names.filter(|name| self.names.find(name).is_some_and(|it| it.0 == hook));
        own.find_map(|name| self.index.get(name, property.owner.file))
    }

    /// For each field, the index of the property that carries it.
    fn pair(
        &self,
        fields: &[&Field],
        properties: &[Property<'a>],
        direction: Direction,
    ) -> Vec<Option<usize>> {
        let fold = |name: &str| match self.dialect.decodes_any_case && direction == Direction::Input
        {
            true => name.to_lowercase(),
            false => name.to_owned(),
        };
        let mut by_wire = HashMap::new();
        for (at, property) in properties.iter().enumerate() {
            // A name that is written out is meant to be the wire name, to the letter.
            let exact = *property.member.wire(direction) != Wire::Derived;
            for name in self.spellings(property, direction) {
                by_wire
                    .entry(if exact { name } else { fold(&name) })
                    .or_insert(at);
            }
        }
        let direct = |field: &&Field| {
            by_wire
                .get(&field.wire)
                .or_else(|| by_wire.get(&fold(&field.wire)))
                .copied()
                .or_else(|| {
                    let given = self.given.get(&field.wire)?;
                    properties.iter().position(|it| it.member.name == *given)
                })
        };
        let mut matched: Vec<Option<usize>> = fields.iter().map(direct).collect();
        if matched.contains(&None) {
            self.pair_renamed(fields, properties, direction, &mut matched);
        }
        matched
    }

    /// The names that a serializer takes from the type.
    fn spellings(&self, property: &Property<'_>, direction: Direction) -> Vec<String> {
        let name = &property.member.name;
        match (property.member.wire(direction), property.case) {
            (Wire::Derived, Some(case)) => vec![case.spell(name)],
            (Wire::Derived, None) => {
                let cased = self.policies.iter().map(|case| case.spell(name));
                cased.chain([name.clone()]).collect()
            }
            (wire, _) => self.index.given_names(wire),
        }
    }

    /// Pairs what is left over where code renames it at run time.
    fn pair_renamed(
        &self,
        fields: &[&Field],
        properties: &[Property<'a>],
        direction: Direction,
        matched: &mut [Option<usize>],
    ) {
        let taken: HashSet<&str> = matched
            .iter()
            .flatten()
            .map(|at| &*properties[*at].member.name)
            .collect();
        let spare = properties
            .iter()
            .enumerate()
            .map(|(at, it)| (it.member.name.as_str(), at));
        let mut spare: HashMap<&str, usize> =
            spare.filter(|(name, _)| !taken.contains(name)).collect();
        if spare.is_empty() {
            return;
        }
        let owners: Vec<Decl> = properties.iter().map(|property| property.owner).collect();
        let (own, common) = (self.renames.of(&owners, direction), &self.renames.common);
        let by_key = by_key(properties);
        let direct = fields.iter().zip(&*matched).filter(|(_, it)| it.is_some());
        let kept: HashSet<_> = direct.map(|(field, _)| style(&field.wire)).collect();
        for (field, matched) in fields
            .iter()
            .zip(matched.iter_mut())
            .filter(|(_, it)| it.is_none())
        {
            *matched = alike(&by_key, field).find(|at| {
                let property = &properties[*at];
                let name = property.member.name.as_str();
                let derived = *property.member.wire(direction) == Wire::Derived;
                let recased =
                    derived && key(name) == key(&field.wire) && (own.converts || common.converts);
                // Code that changed the case of one key would change that of the others like it.
                let likely = (name == field.name && name != field.wire)
                    || key(name) != key(&field.wire)
                    || !kept.contains(&style(&field.wire));
                let unseen =
                    likely && self.blind && property.owner.file.kind == FileKind::Declarations;
                let mut spellings = self.spellings(property, direction).into_iter();
                let linked = spellings.any(|spelling| common.links(&field.wire, &spelling));
                let found = spare.contains_key(name)
                    && (own.has_wire(&field.wire) || linked || recased || unseen);
                if !found {
                    self.index
                        .wants
                        .borrow_mut()
                        .renames
                        .insert((field.wire.clone(), name.to_owned()));
                }
                found
            });
            if let Some(at) = matched {
                spare.remove(properties[*at].member.name.as_str());
            }
        }
        // Names that have nothing in common pair up by standing next to each other.
        let mut pairs = Vec::new();
        for (number, field) in fields
            .iter()
            .enumerate()
            .filter(|(it, _)| matched[*it].is_none())
        {
            for (usage, name) in [&own, common]
                .into_iter()
                .filter(|usage| usage.has_wire(&field.wire))
                .flat_map(|usage| spare.keys().map(move |name| (usage, *name)))
            {
                // The type's own codec may keep its keys and its members far apart.
                let far = || own.links(&field.wire, name).then_some(usize::MAX);
                let distance = usage.distance(&field.wire, name).or_else(far);
                pairs.extend(distance.map(|distance| (distance, number, name)));
            }
            if field.required {
                const MAX_GUESSES: usize = 8;
                let guesses = spare.keys().filter(|_| spare.len() <= MAX_GUESSES);
                let guesses = guesses.map(|name| (field.wire.clone(), (*name).to_owned()));
                self.index.wants.borrow_mut().renames.extend(guesses);
            }
        }
        pairs.sort_unstable();
        for (_, number, name) in pairs {
            if matched[number].is_none() {
                matched[number] = spare.remove(name);
            }
        }
    }
}

/// How a name sets its words apart: by separators, by capitals, or both.
fn style(name: &str) -> (bool, bool) {
    (name.contains(['_', '-']), name.contains(char::is_uppercase))
}

fn by_key(properties: &[Property<'_>]) -> HashMap<String, Vec<usize>> {
    let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, property) in properties.iter().enumerate() {
        by_key
            .entry(key(&property.member.name))
            .or_default()
            .push(at);
    }
    by_key
}

/// The properties that have the field's wire name or public name, in any spelling.
fn alike<'m>(
    by_key: &'m HashMap<String, Vec<usize>>,
    field: &Field,
) -> impl Iterator<Item = usize> + use<'m> {
    let found = [&field.wire, &field.name].map(|name| by_key.get(&key(name)));
    found.into_iter().flatten().flatten().copied()
}
