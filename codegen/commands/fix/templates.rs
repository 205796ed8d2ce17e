//! Chooses the sibling whose code a new hook follows, in each place.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::comments::name_of;
use super::context::Context;
use super::hooks::{Convention, HookWriter, has_output};
use super::imports::identifiers;
use super::members::field_key;
use super::outline::{line_end, line_start};
use super::units::Unit;
use crate::commands::check::sdk::pairing::{Carrier, fields_of};
use crate::reader::facts::TypeExpr;
use crate::reader::infer::shares;
use crate::reader::names::key;
use crate::reader::styles::Lead;
use crate::reader::surface::{Field, Part, Seen, Source};
use crate::schema::model::Direction;
use crate::text::lang::Lang;

impl<'c, 't> HookWriter<'c, 't> {
    /// The siblings, the closest first. The `passed_over` closest ones have failed as models, and
    /// come after the others that are alike in having an output or none.
    pub(super) fn ranked(&self, hook: usize, passed_over: usize) -> Vec<usize> {
        let context = self.context;
        let properties = |hook: usize| {
            let payloads = context
                .model
                .hooks
                .get(hook)
                .into_iter()
                .flat_map(|it| it.payloads());
            let of_payload = |(direction, object): (Direction, _)| {
                fields_of(context.model, object)
                    .into_iter()
                    .map(move |it| (direction as usize, it.wire.as_str()))
            };
            BTreeSet::from_iter(payloads.flat_map(of_payload))
        };
        let (wanted, name) = (properties(hook), context.words(hook));
        let mut ranked = Vec::from_iter(self.siblings.iter().copied().filter(|it| *it != hook));
        ranked.sort_by_cached_key(|sibling| {
            let own = properties(*sibling);
            let required = self
                .conventions
                .iter()
                .filter(|it| it.series.is_some() && !it.is_for_outputs);
            (
                self.compulsory.contains(sibling),
                has_output(context, *sibling) != has_output(context, hook),
                *sibling >= context.surface.wanted,
                self.deprecated.contains(sibling) || self.hand_made.contains(sibling),
                required
                    .filter(|it| !it.family.members.contains_key(sibling))
                    .count(),
                (self.oddities.get(sibling).into_iter().flatten())
                    .filter(|it| wanted.contains(&(Direction::Input as usize, **it)))
                    .count(),
                Reverse(
                    own.intersection(&wanted).count() * 100 / own.union(&wanted).count().max(1),
                ),
                self.returns_value(*sibling) && !has_output(context, hook),
                Reverse(
                    context
                        .words(*sibling)
                        .iter()
                        .filter(|it| name.contains(it))
                        .count(),
                ),
            )
        });
        let is_alike = |a: &usize, b: &usize| {
            has_output(context, *a) == has_output(context, *b)
                && self.compulsory.contains(a) == self.compulsory.contains(b)
        };
        if let Some(alike) = ranked.chunk_by_mut(is_alike).next() {
            alike.rotate_left(passed_over % alike.len());
        }
        ranked
    }

    /// The member to copy. None if each sibling does it in a way of its own.
    pub(super) fn template(
        &self,
        convention: &Convention<'c, 't>,
        hook: usize,
        ranked: &[usize],
        makes_output: bool,
    ) -> Option<&'c Unit<'t>> {
        let context = self.context;
        let mut members = Vec::from_iter(
            ranked
                .iter()
                .filter_map(|it| convention.family.members.get(it)),
        );
        let is_registration = convention
            .series
            .is_some_and(|it| it.part == Part::Registration);
        let compulsory = is_registration.then_some(&self.compulsory);
        for unfit in compulsory.into_iter().chain([&self.deprecated]) {
            if members.iter().any(|it| !unfit.contains(&it.owner)) {
                members.retain(|it| !unfit.contains(&it.owner));
            }
        }
        if members
            .iter()
            .any(|it| has_output(context, it.owner) == makes_output)
        {
            members.retain(|it| has_output(context, it.owner) == makes_output);
        }
        // A list of parameters must come from the closest sibling, whatever that returns.
        let payloads = context.payloads_of(members.first()?.owner);
        let takes_type = payloads.iter().all(|it| it.payload.decl().is_some());
        if !makes_output && takes_type && members.iter().any(|it| !self.returns_value(it.owner)) {
            members.retain(|it| !self.returns_value(it.owner));
        }
        let closest = *members.first()?;
        let payloads =
            |unit: &Unit<'t>| context.payloads_of(unit.owner).iter().map(|it| &it.payload);
        let is_payload = payloads(closest).any(|it| closest.holds(it.at.file, it.at.extent.start));
        let named = self.fields_named(closest);
        let is_needless = || {
            let own = context.model.hooks[hook]
                .payloads()
                .flat_map(|(_, it)| fields_of(context.model, it));
            let own: BTreeSet<String> = own.flat_map(|it| [key(&it.wire), key(&it.name)]).collect();
            convention.series.is_none()
                && !closest.role.2.is_empty()
                && !named.is_empty()
                && named.is_disjoint(&own)
        };
        let mut alike: BTreeMap<&str, Vec<&Unit>> = BTreeMap::new();
        members.iter().for_each(|it| {
            alike
                .entry(&convention.forms[&it.owner])
                .or_default()
                .push(*it)
        });
        let votes = |form: &str| convention.forms.values().filter(|it| *it == form).count();
        // Of forms that are equally common, the shortest has the least that is special.
        let rank = |form: &&str| (votes(form), Reverse(form.len()));
        let form = members
            .iter()
            .rev()
            .map(|it| convention.forms[&it.owner].as_str())
            .max_by_key(rank)?;
        let usual = &alike[form];
        let is_own_file = self.own_file(closest, hook).is_some() && !self.is_other_data(closest);
        let head = closest.text().split(['{', '\n']).next().unwrap_or_default();
        let own_types = || payloads(closest).filter(|it| it.is_own).map(|it| &it.name);
        let builds_otherwise = convention.forms[&closest.owner] != form
            && own_types().any(|it| is_built_in(closest.text(), it));
        let is_for_fields = !named.is_empty()
            && own_types().any(|it| head.contains(it) || is_built_in(closest.text(), it));
        let has_parameters = payloads(closest).any(|it| it.ty.is_none());
        let is_agreed = usual.len() > 1 && shares::is_usual(usual.len(), members.len());
        match convention.series {
            _ if is_needless() => None,
            _ if is_payload || is_own_file || convention.exports => Some(closest),
            Some(series)
                if has_parameters && series.part != Part::Dispatch && !named.is_empty() =>
            {
                Some(closest)
            }
            None if has_parameters && !named.is_empty() => None,
            // Code that builds or takes the payload must have the fields of the type that is copied.
            _ if is_for_fields
                && (builds_otherwise || !shares::is_most(usual.len(), members.len())) =>
            {
                let (node, own) = (closest.item().node(), self.frame(closest));
                let is_part_of_type =
                    node.kind() == "impl_item" || node.field("receiver").is_some();
                let alike = members.iter().filter(|it| self.frame(it) == own).count();
                let is_agreed = alike > 1 && shares::is_usual(alike, members.len());
                (is_part_of_type || is_agreed).then_some(closest)
            }
            Some(_) if votes(form) == 1 && members.len() > 2 => None,
            None if !is_agreed && members.len() > 1 => None,
            // `gofmt` wraps no lines, and a method belongs in the file of its type.
            _ if closest.item().node().field("receiver").is_some()
                && convention.forms[&closest.owner] == form =>
            {
                Some(closest)
            }
            _ => self.best_laid_out(usual, hook),
        }
    }

    /// Of units that differ only in layout, the one that a formatter is likeliest to leave as it is:
    /// that of the next shorter name if its lines still fit, and else that of the next longer one.
    pub(super) fn best_laid_out(
        &self,
        alike: &[&'c Unit<'t>],
        hook: usize,
    ) -> Option<&'c Unit<'t>> {
        const USUAL_WIDTHS: [usize; 4] = [80, 88, 100, 120];
        let context = self.context;
        let length = |hook: usize| context.wire(hook).len();
        let width = |unit: &Unit<'t>, growth: usize| {
            let text = &unit.file().text;
            let (mut start, mut widest) = (line_start(text, unit.item().code), 0);
            while start < unit.item().end {
                let end = line_end(text, start);
                widest = widest.max(
                    end - start + growth * context.layout().holes(unit.file(), start..end).len(),
                );
                start = text[end..].find('\n').map_or(text.len(), |it| end + it + 1);
            }
            widest
        };
        let widest = alike.iter().map(|it| width(it, 0)).max()?;
        let limit = match context.sdk.lang {
            Lang::Rust => 100,
            _ => USUAL_WIDTHS
                .into_iter()
                .find(|it| *it >= widest)
                .unwrap_or(widest),
        };
        let (shorter, longer): (Vec<&Unit>, Vec<&Unit>) = alike
            .iter()
            .partition(|it| length(it.owner) <= length(hook));
        let shorter = shorter.into_iter().rev().max_by_key(|it| length(it.owner));
        let fitting = shorter.filter(|it| width(it, length(hook) - length(it.owner)) <= limit);
        fitting
            .or(longer.into_iter().min_by_key(|it| length(it.owner)))
            .or(shorter)
    }

    /// Whether a unit is a type with fields that is none of its hook's payloads. Nothing tells which
    /// fields its copy should have.
    fn is_other_data(&self, unit: &Unit<'t>) -> bool {
        let found = self.context.surface.hooks.get(&unit.owner).into_iter();
        let mut payloads = found
            .flat_map(|it| [&it.input, &it.output, &it.specific_output])
            .filter_map(Seen::known);
        let name = name_of(unit.item().node()).unwrap_or_default();
        unit.file()
            .types_named(name)
            .any(|it| !it.fields.is_empty())
            && !payloads.any(|it| unit.holds(it.at.file, it.at.extent.start))
    }

    /// Whether a sibling's handler is declared to return something, be it only a string.
    fn returns_value(&self, sibling: usize) -> bool {
        let surface = self.context.surface;
        let member = surface
            .hooks
            .get(&sibling)
            .and_then(|it| it.member.as_ref());
        let returns = member.and_then(|it| match &it.lead {
            Lead::Method(method) => Some(&method.signature.returns),
            Lead::Handler(ty) => Some(
                &surface
                    .program
                    .callable(&surface.program.resolve(ty))?
                    .signature
                    .returns,
            ),
            _ => None,
        });
        returns
            .is_some_and(|it| !matches!(it, TypeExpr::Void | TypeExpr::Null | TypeExpr::Unstated))
    }

    /// The names in a unit without its hook's, and without the lines that are about a field.
    fn frame(&self, unit: &Unit<'t>) -> Vec<&'t str> {
        let fields = self.fields_named(unit);
        let is_about_field =
            |line: &str| identifiers(line).any(|it| fields.contains(&field_key(it).0));
        let lines = unit.text().lines().filter(|it| !is_about_field(it));
        let names = lines.flat_map(identifiers);
        names
            .filter(|it| self.context.surface.names.find(it).is_none())
            .collect()
    }

    /// The [`key`] of each field of its own hook that a unit names.
    pub(super) fn fields_named(&self, unit: &Unit<'t>) -> BTreeSet<String> {
        let payloads = self.context.payloads_of(unit.owner).iter();
        let fields: BTreeSet<String> = payloads
            .flat_map(|it| {
                // The parameter that holds the payload is none of its fields.
                let is_holder = |field: &&Field| {
                    it.payload.ty.is_some() && matches!(field.source, Source::Parameter)
                };
                it.payload
                    .fields
                    .iter()
                    .filter(move |field| !is_holder(field))
            })
            .filter(|it| it.via.is_none())
            .map(|it| key(&it.name))
            .collect();
        let named = identifiers(unit.text())
            .filter(|it| *it != "error")
            .map(|it| field_key(it).0);
        named.filter(|it| fields.contains(it)).collect()
    }
}

/// See [`HookWriter::oddities`]. Only parameters count, since a copied one cannot be replaced without
/// changing their order.
pub fn oddities<'t>(context: &Context<'t>, siblings: &[usize]) -> HashMap<usize, Vec<&'t str>> {
    let mut by_wire: HashMap<&str, Vec<(usize, &TypeExpr)>> = HashMap::default();
    for compared in siblings.iter().flat_map(|it| context.payloads_of(*it)) {
        for (property, carrier) in compared.properties.iter().zip(&compared.pairing.carriers) {
            if let Carrier::Field(at) = carrier
                && let field = &compared.payload.fields[*at]
                && matches!(field.source, Source::Parameter)
            {
                by_wire
                    .entry(&property.wire)
                    .or_default()
                    .push((compared.hook, field.ty.expr));
            }
        }
    }
    let mut found: HashMap<usize, Vec<&str>> = HashMap::default();
    for (wire, all) in by_wire {
        let count = |ty: &TypeExpr| all.iter().filter(|(_, it)| *it == ty).count();
        let usual = all.iter().find(|(_, it)| count(it) * 2 > all.len());
        for (hook, _) in all
            .iter()
            .filter(|(_, it)| usual.is_some_and(|(_, ty)| it != ty))
        {
            found.entry(*hook).or_default().push(wire);
        }
    }
    found
}

/// Whether code makes a value of this type, as in `Name{`, `Name {` and `new Name(`.
fn is_built_in(code: &str, name: &str) -> bool {
    let mut places = code.match_indices(name);
    places.any(|(at, _)| code[at + name.len()..].trim_start().starts_with(['{', '(']))
}
