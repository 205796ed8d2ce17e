//! Takes from a hook's new types the fields that came with the copy, and that the hook does not have.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::arguments;
use super::context::{Context, Obstacle};
use super::donors::Donors;
use super::edits::{Edit, Edits, removal};
use super::members::owner_of;
use super::notes::{EMPTY_BRANCH, Note};
use super::outline::{Item, List, range};
use super::units::Unit;
use crate::commands::check::sdk::fields::Compared;
use crate::commands::check::sdk::pairing::Carrier;
use crate::reader::facts::{Presence, TypeDecl};
use crate::reader::file::{File, Span};
use crate::reader::read::tree::Node;
use crate::reader::resolve::Decl;
use crate::reader::surface::{Field, Payload, Seen, Source};
use crate::schema::model::Direction;
use crate::text::lang::Lang;

/// Also takes a field whose type suits the sibling's property of the same name, and not this one.
/// Returns whether there was such a field, which must then be added anew.
pub fn trim<'t>(
    context: &Context<'t>,
    donors: &Donors<'_, 't>,
    hook: usize,
    is_copy: impl Fn(&Payload<'t>) -> bool,
    edits: &mut Edits<'t>,
) -> Result<bool, Obstacle> {
    let mut took_needed = false;
    let mut payloads: Vec<(&Payload, Option<&Compared>)> = context
        .payloads_of(hook)
        .iter()
        .map(|it| (&*it.payload, Some(it)))
        .collect();
    // A hook without an output gets an empty one, where all of its siblings have one.
    let found = context.surface.hooks.get(&hook);
    let is_compared = |own: &Payload| {
        let mut all = context.payloads_of(hook).iter();
        all.any(|it| it.payload.at.order() == own.at.order())
    };
    let outputs = found
        .into_iter()
        .flat_map(|it| [&it.output, &it.specific_output]);
    let unpaired = outputs
        .filter_map(Seen::known)
        .filter(|it| !is_compared(it));
    payloads.extend(unpaired.map(|it| (it, None)));
    for (payload, compared) in payloads.into_iter().filter(|(it, _)| is_copy(it)) {
        let direction = compared.map_or(Direction::Output, |it| it.direction);
        let is_carrier = |it: &Carrier, field: &Field<'t>| matches!(it, Carrier::Field(at) if std::ptr::eq(&payload.fields[*at], field));
        let holds_payload =
            |it: &Field| payload.ty.is_some() && matches!(it.source, Source::Parameter);
        // Such as `override string Kind => "stop"`, which the schema may list as any string.
        let is_tag = |field: &Field| {
            let (text, whole) = (&field.span.file.text, field.span.extent.range());
            let last = context
                .layout()
                .holes(field.span.file, whole.clone())
                .last();
            last.is_some_and(|it| {
                (it.is_string || text[..it.leaf.start].ends_with('.'))
                    && (it.owner, it.affix.is_empty()) == (hook, true)
                    && text[it.leaf.end..whole.end]
                        .trim_matches(['"', '\'', ';', ']', ')'])
                        .is_empty()
            })
        };
        let is_unwanted = |field: &Field<'t>| {
            let is_it = |it: &Carrier| is_carrier(it, field);
            let carried = compared.and_then(|it| {
                Some((
                    it.properties[it.pairing.carriers.iter().position(is_it)?],
                    it.direction,
                ))
            });
            match carried {
                _ if is_tag(field) => false,
                Some((property, _)) if property.constant.is_some() => false,
                Some((property, direction)) => {
                    let twins = donors.twins(property, direction);
                    let is_as_twins = twins.iter().any(|it| {
                        it.property.required == property.required
                            && it.field.ty.expr == field.ty.expr
                    });
                    let is_copied = donors.property_of(field, direction).is_some() && !is_as_twins;
                    let is_base = |owner: Option<Decl<'t>>| {
                        owner != payload.decl()
                            && payload.fields.iter().any(|it| owner_of(it) == owner)
                    };
                    let hides_inherited = payload.decl().is_some()
                        && twins.iter().any(|it| is_base(owner_of(it.field)));
                    is_copied || hides_inherited || context.faults(direction, property, field)
                }
                // A parameter that several siblings have and no schema, such as a context, stays.
                None => {
                    donors.property_of(field, direction).is_some()
                        || (donors.is_unique(field) && !holds_payload(field))
                        || (payload.ty.is_some() && !donors.is_everywhere(field))
                }
            }
        };
        let spare = compared
            .into_iter()
            .flat_map(|it| &it.pairing.spare)
            .map(|at| &payload.fields[*at]);
        let is_demanded = |it: &&Field<'t>| {
            let is_inherited = it.via.is_none()
                && payload.decl().is_some()
                && matches!(it.source, Source::Declared(..))
                && owner_of(it) != payload.decl();
            is_inherited
                && it.public
                && it.presence == Presence::Required
                && donors.property_of(it, direction).is_some()
        };
        if let Some(field) = spare.clone().find(is_demanded) {
            let reason = format!(
                "the other hooks' payloads share a base that requires `{}`, which this hook lacks",
                field.name
            );
            return Err(Obstacle {
                is_final: donors.is_everywhere(field),
                ..Obstacle::new(field.at.place(), reason)
            });
        }
        let has_lifetime = |span: Span| {
            span.text()
                .lines()
                .any(|it| it.contains('\'') && !it.contains("//") && !it.contains("'static"))
        };
        let (lost, kept): (Vec<_>, Vec<_>) = payload
            .fields
            .iter()
            .filter(|it| context.sdk.lang == Lang::Rust && has_lifetime(it.span))
            .partition(|it| is_unwanted(it));
        if let (Some(field), None) = (lost.first(), kept.first()) {
            return Err(Obstacle::new(
                context.place_of_list(),
                format!(
                    "the closest sibling has a lifetime for its field `{}`, which this hook would not use",
                    field.name
                ),
            ));
        }
        let members = context.members(hook, payload, payload.decl());
        let mut lists: BTreeMap<_, (&Unit, BTreeSet<usize>)> = BTreeMap::new();
        for (owner, field) in members
            .fields
            .iter()
            .enumerate()
            .filter(|(_, it)| is_unwanted(it))
        {
            took_needed |= compared
                .is_some_and(|it| it.pairing.carriers.iter().any(|it| is_carrier(it, field)));
            let is_needed = |unit: &Unit<'t>| {
                let names_hook =
                    |start, end| !context.layout().holes(unit.file(), start..end).is_empty();
                arguments::is_needed(unit, &members.units, names_hook)
                    || members.declares_variable_in_use(unit)
                    || calls_base(unit)
            };
            let mut own = members.units.iter().filter(|it| it.owner == owner);
            if members.stray_mention(owner).is_some() || own.any(is_needed) {
                return Err(Obstacle::new(
                    context.place_of_list(),
                    format!(
                        "the closest sibling has code for its field `{}` that cannot be left out",
                        field.name
                    ),
                ));
            }
            for unit in members.units.iter().filter(|it| it.owner == owner) {
                let (_, indexes) = lists
                    .entry((&unit.file().relative, unit.list.node.extent()))
                    .or_insert((unit, BTreeSet::new()));
                indexes.insert(unit.index);
                // In Python, a field's docstring follows it.
                let next = unit.list.items.get(unit.index + 1);
                indexes.extend(
                    next.filter(|it| {
                        members.is_declaration(unit) && unit.list.text(it).starts_with("\"\"\"")
                    })
                    .map(|_| unit.index + 1),
                );
            }
        }
        let lost = Vec::from_iter(lists.values().flat_map(|(unit, indexes)| {
            indexes
                .iter()
                .map(|it| &unit.list.items[*it])
                .map(|it| it.start..it.end)
        }));
        for (unit, mut indexes) in lists.into_values() {
            indexes.extend(leftovers(&unit.list, &lost));
            if indexes.len() == unit.list.items.len() && is_branch(&unit.list) {
                edits.notes.push(Note {
                    gap: (hook, None),
                    file: unit.file().relative.clone(),
                    at: range(unit.list.node).start,
                    reason: EMPTY_BRANCH.to_owned(),
                });
            }
            edits.replace(unit.file(), removal(&unit.list, &indexes));
        }
    }
    Ok(took_needed)
}

/// Whether a list is the body of an `if`.
fn is_branch(list: &List<'_>) -> bool {
    let parent = list.file.root().parent_of(list.node.extent());
    parent.is_some_and(|it| matches!(it.kind(), "if_statement" | "if_expression" | "elif_clause"))
}

/// Whether a unit is the whole call of a base's constructor, which a class cannot do without.
fn calls_base(unit: &Unit<'_>) -> bool {
    ["super(", "super().__init__("]
        .iter()
        .any(|it| unit.text().starts_with(it))
}

/// The members of a type that served only the code in `lost`: the inner types of those fields.
fn leftovers(list: &List<'_>, lost: &[Range<usize>]) -> Vec<usize> {
    let is_lost = |at: usize| lost.iter().any(|it| it.contains(&at));
    let is_leftover = |item: &Item<'_>| {
        let name = item.node().field_text("name");
        let all = list.file.span(list.node.extent()).atoms();
        let uses = all
            .filter(|(_, it)| *it == name)
            .map(|(it, _)| it.extent.start as usize);
        let outside = Vec::from_iter(uses.filter(|it| !item.holds(*it)));
        !outside.is_empty() && outside.into_iter().all(is_lost)
    };
    let items = list.items.iter().enumerate();
    items
        .filter(|(_, it)| it.is_type() && is_leftover(it))
        .map(|(at, _)| at)
        .collect()
}

/// Removes the compact constructor of each new Java record that has lost all its checks.
pub fn empty_constructors(file: &File, before: &str) -> Vec<Edit> {
    let of_record = |record: &TypeDecl| {
        let head = format!(" {} {{}}", record.name);
        let is_new = file.slice(record.extent).contains(&head) && !before.contains(&head);
        let body = is_new
            .then(|| file.root().parent_of(record.at))??
            .field("body")?;
        let list = List::of(file, body);
        let index = list.items.iter().position(|it| {
            it.node().kind() == "compact_constructor_declaration" && list.text(it).ends_with(&head)
        })?;
        Some(removal(&list, &BTreeSet::from([index])))
    };
    file.facts()
        .types
        .iter()
        .filter_map(of_record)
        .flatten()
        .collect()
}

/// Removes the `pass` from each new class in Python that has gained a field.
pub fn needless_passes(file: &File, is_new: impl Fn(Range<usize>) -> bool) -> Vec<Edit> {
    let of_class = |class: Node| {
        let body = class.field("body")?;
        let pass = body
            .child("pass_statement")
            .filter(|it| is_new(range(*it)))?;
        let list = List::of(file, body);
        let is_field = |it: &Item| it.node().child("assignment").is_some();
        let index = list
            .items
            .iter()
            .position(|it| it.code == range(pass).start)?;
        (list.items.iter().any(is_field)).then(|| removal(&list, &BTreeSet::from([index])))
    };
    let classes = file.root().find_kind("class_definition").into_iter();
    classes.filter_map(of_class).flatten().collect()
}
