//! Adds a property to a payload, with all that the payload has for its other fields.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::comments::{self, Peer, Wording, renamed};
use super::context::{Context, Obstacle, is_plain_name};
use super::declare::{NewField, Target};
use super::donors::{Donor, Donors};
use super::edits::{Edits, Insertion, Piece, apply, breaks_around, reindent};
use super::imports::Needs;
use super::members::{Members, owner_of};
use super::outline::{List, body_of, indent_at, starts_line};
use super::renames::Normaliser;
use super::units::{self, Family, Unit};
use super::{callers, renames};
use crate::commands::check::sdk::fields::Compared;
use crate::commands::check::sdk::pairing::Carrier;
use crate::reader::facts::Extent;
use crate::reader::file::{Author, File};
use crate::reader::infer::shares;
use crate::reader::names::key;
use crate::reader::resolve::Decl;
use crate::reader::surface;
use crate::schema::model::{Direction, Field};
use crate::text::lang::Lang;
use crate::text::naming::words;

pub struct FieldWriter<'c, 't> {
    context: &'c Context<'t>,
    donors: Donors<'c, 't>,
    /// By hook and direction, the payloads that `fix` has just written, so that nobody uses them yet.
    copies: &'c BTreeSet<(usize, usize)>,
    /// For each base type, the payloads that inherit from it.
    heirs: HashMap<Decl<'t>, Vec<&'c Compared<'t, 't>>>,
    /// Whether a base takes a property, once that has been decided.
    in_base: HashMap<(Decl<'t>, &'t str), bool>,
    written: HashSet<(*const File, Extent, &'t str)>,
    normaliser: Option<Normaliser<'c, 't>>,
    renamed: HashSet<&'t str>,
    needs: Needs<'t>,
}

impl<'c, 't> FieldWriter<'c, 't> {
    pub fn new(
        context: &'c Context<'t>,
        fresh: &BTreeSet<usize>,
        copies: &'c BTreeSet<(usize, usize)>,
    ) -> Self {
        let mut heirs: HashMap<Decl, Vec<_>> = HashMap::new();
        for compared in context.all_payloads() {
            for base in bases_of(compared) {
                heirs.entry(base).or_default().push(compared);
            }
        }
        let donors = Donors::new(context, fresh);
        Self {
            context,
            normaliser: renames::find(context, &donors),
            donors,
            copies,
            heirs,
            in_base: HashMap::new(),
            written: HashSet::new(),
            renamed: HashSet::new(),
            needs: Needs::default(),
        }
    }

    pub fn is_declared_elsewhere(&self, property: &Field) -> bool {
        self.donors.has_wire(&property.wire)
    }

    pub fn finish(self, edits: &mut Edits<'t>) {
        self.needs.write(edits);
    }

    /// `is_selected` tells whether another hook is to get the same property.
    pub fn write(
        &mut self,
        compared: &'c Compared<'t, 't>,
        property: &'t Field,
        is_selected: impl Fn(usize) -> bool,
        edits: &mut Edits<'t>,
    ) -> Result<(), Obstacle> {
        let (context, payload) = (self.context, &*compared.payload);
        let base = bases_of(compared).into_iter().find(|base| {
            let wants = |it: &&Compared<'t, 't>| {
                let at = it.properties.iter().position(|it| {
                    it.wire == property.wire
                        && it.ty == property.ty
                        && it.required == property.required
                });
                at.is_some_and(|at| it.pairing.carriers[at] == Carrier::Absent)
                    && is_selected(it.hook)
            };
            *self
                .in_base
                .entry((*base, &property.wire))
                .or_insert_with(|| self.heirs[base].len() > 1 && self.heirs[base].iter().all(wants))
        });
        let declared = payload
            .ty
            .clone()
            .map(|it| context.surface.program.through_aliases(it))
            .and_then(|it| it.decl());
        let owner = base.or(declared).or(payload.decl());
        let at = owner.map_or(payload.at, Decl::at);
        let refuse = |reason: &str| Obstacle::new(at.place(), reason);
        let is_fresh = base.is_none()
            && self
                .copies
                .contains(&(compared.hook, compared.direction as usize));
        if !self.written.insert((at.file, at.extent, &property.wire)) {
            return Ok(());
        } else if at.file.author != Author::Person {
            return Err(refuse("a generator wrote this type"));
        } else if !is_plain_name(&property.wire) {
            return Err(refuse("its name would need escaping in source code"));
        } else if owner.is_none() && !is_fresh {
            return Err(refuse(
                "one more parameter would break the handlers that users have written",
            ));
        } else if !is_fresh
            && !payload.crosses_wire
            && property.required
            && compared.direction == Direction::Input
        {
            return Err(refuse(
                "the SDK builds this payload itself, and only you know the value that it should pass",
            ));
        }
        let members = context.members(compared.hook, payload, owner);
        let home = self
            .home(&members, owner)
            .ok_or_else(|| refuse("it has no list of fields to add to"))?;
        let target = Target {
            file: home.file,
            owner,
            home: home.node.kind(),
            is_inline: home
                .items
                .first()
                .is_some_and(|it| !starts_line(&home.file.text, it.start)),
            direction: compared.direction,
            crosses_wire: payload.crosses_wire,
            locals: self.locals(compared, &members),
        };
        let normaliser = self.normaliser.as_ref();
        let new = context.declare(&self.donors, &target, property, normaliser.is_some());
        let new = new.ok_or_else(|| refuse("the SDK has no field that shows how to write it"))?;
        if members
            .fields
            .iter()
            .any(|it| key(&it.name) == key(&new.name))
        {
            return Err(refuse(&format!("it has a member `{}` already", new.name)));
        }
        let copies = self.copies(&members, &target, &new);
        let lists = copies.iter().map(|(it, ..)| &it.list).chain([&home]);
        let spared = callers::protect(context, &target, &new, is_fresh, lists, edits)
            .map_err(|reason| refuse(&reason))?;
        for (unit, slot, text) in copies {
            let is_literal = !is_fresh && unit.list.node.kind() == "field_initializer_list";
            if !is_literal && !unit.routine.is_some_and(|it| spared.contains(&it.extent())) {
                edits.add(
                    &unit.list,
                    slot,
                    Piece {
                        text,
                        breaks: breaks_around(&unit.list, unit.index),
                    },
                );
            }
        }
        let (slot, breaks) = place(&home, &members, &new);
        edits.indent_like(new.donor.field.at.file);
        edits.add(
            &home,
            slot,
            Piece {
                text: new.text.clone(),
                breaks,
            },
        );
        for text in owner
            .filter(|_| members.fields.is_empty())
            .map_or_else(Vec::new, |it| self.borrowed_accessors(it, &new))
        {
            edits.add(&home, slot, Piece { text, breaks: 2 });
        }
        if let Some(normaliser) =
            normaliser.filter(|_| new.needs_rename && self.renamed.insert(&property.wire))
        {
            normaliser.extend(context, &new, edits);
        }
        self.needs.add(target.file, new.needs);
        Ok(())
    }

    /// The members, each with the property that it carries here or in the sibling that it comes from.
    fn locals(
        &self,
        compared: &'c Compared<'t, 't>,
        members: &Members<'c, 't>,
    ) -> Vec<Donor<'c, 't>> {
        let donor = |field: &&'c surface::Field<'t>| {
            let is_it = |it: &Carrier| matches!(it, Carrier::Field(at) if std::ptr::eq(&compared.payload.fields[*at], *field));
            let here = compared
                .pairing
                .carriers
                .iter()
                .position(is_it)
                .map(|at| compared.properties[at]);
            let property = here.or_else(|| self.donors.property_of(field))?;
            Some(Donor {
                compared,
                field,
                property,
                direction: compared.direction,
            })
        };
        members.fields.iter().filter_map(donor).collect()
    }

    /// The list in which the fields are declared.
    fn home(&self, members: &Members<'_, 't>, owner: Option<Decl<'t>>) -> Option<Rc<List<'t>>> {
        if let Some(unit) = members.units.iter().rfind(|it| members.is_declaration(it)) {
            return Some(unit.list.clone());
        }
        let (decl, context) = (owner?, self.context);
        let node = context.declaration_at(decl.file, decl.ty.at)?;
        let components = node
            .field("parameters")
            .or_else(|| node.child("parameter_list"))
            .filter(|_| node.kind().contains("record"));
        Some(Rc::new(List::of(
            decl.file,
            components.or_else(|| body_of(node))?,
        )))
    }

    /// A copy of each accessor, parameter and statement that most of the fields have.
    fn copies(
        &self,
        members: &Members<'_, 't>,
        target: &Target<'c, 't>,
        new: &NewField<'_, 't>,
    ) -> Vec<(Unit<'t>, Insertion, String)> {
        let mut locals = target.locals.clone();
        locals.sort_by_key(|it| {
            (
                !it.is_plain(),
                it.property.required != new.property.required,
                it.property.ty != new.property.ty,
            )
        });
        let index_of = |donor: &Donor| {
            members
                .fields
                .iter()
                .position(|it| std::ptr::eq(*it, donor.field))
        };
        let owner_of = |list: &List<'t>, index: usize| {
            members
                .units
                .iter()
                .find(|it| it.file().is(list.file) && it.item().code == list.items[index].code)
                .map(|it| it.owner)
        };
        let copy = |family: &Family<'t>| {
            let is_usual = family.members.len() == members.fields.len()
                || shares::is_most(family.members.len(), members.fields.len());
            let (donor, unit) = locals
                .iter()
                .find_map(|it| Some((*it, family.members.get(&index_of(it)?)?)))?;
            let is_check =
                unit.item().node().kind().starts_with("if") && donor.property.ty != new.property.ty;
            let is_wanted = is_usual
                && !members.is_declaration(unit)
                && !is_check
                && (donor.is_plain() || family.members.len() > 1);
            is_wanted.then(|| {
                (
                    unit.clone(),
                    family.end(unit, owner_of),
                    self.copy(members, family, unit, donor, new),
                )
            })
        };
        units::families(&members.units)
            .iter()
            .filter_map(copy)
            .collect()
    }

    /// For a class without fields, the accessors that the donor has in its own class.
    fn borrowed_accessors(&self, owner: Decl<'t>, new: &NewField<'_, 't>) -> Vec<String> {
        let (donor, compared) = (new.donor, new.donor.compared);
        let members = self
            .context
            .members(compared.hook, &compared.payload, owner_of(donor.field));
        let Some((index, lender)) = members
            .fields
            .iter()
            .position(|it| std::ptr::eq(*it, donor.field))
            .zip(owner_of(donor.field))
        else {
            return Vec::new();
        };
        let copy = |family: &Family<'t>| {
            let unit = family.members.get(&index).filter(|it| {
                it.item().node().kind() == "method_declaration"
                    && it.list.node.kind() == "class_body"
            })?;
            Some(
                self.copy(&members, family, unit, donor, new)
                    .replace(lender.name(), owner.name()),
            )
        };
        units::families(&members.units)
            .iter()
            .filter_map(copy)
            .collect()
    }

    fn copy(
        &self,
        members: &Members<'_, 't>,
        family: &Family<'t>,
        unit: &Unit<'t>,
        donor: Donor<'_, 't>,
        new: &NewField<'_, 't>,
    ) -> String {
        let (context, file, item) = (self.context, unit.file(), unit.item());
        let holes = Vec::from_iter(
            members
                .holes(unit)
                .iter()
                .filter(|it| it.owner == unit.owner)
                .cloned(),
        );
        let mut edits = context.refill(file, &holes, donor, &new.words, &new.name, new.property);
        let is_accessor = holes
            .iter()
            .find(|it| it.affix.before == ["is"])
            .filter(|_| !new.ty.eq_ignore_ascii_case("boolean"));
        edits.extend(is_accessor.map(|it| (it.leaf.start..it.core.start, "get".to_owned())));
        if let Some(old) = context
            .declaration(donor.field)
            .and_then(|it| it.type_text())
        {
            let is_apart = |at: usize| {
                !unit.text()[..at].ends_with(char::is_alphanumeric)
                    && !unit.text()[at + old.len()..]
                        .starts_with(|it: char| it.is_alphanumeric() || it == '.')
            };
            let places = unit
                .text()
                .match_indices(old)
                .map(|(at, _)| at)
                .filter(|at| is_apart(*at));
            edits.extend(
                places.map(|at| (item.code + at..item.code + at + old.len(), new.ty.clone())),
            );
        }
        let from = words(&donor.field.name);
        let others = family
            .members
            .values()
            .filter(|it| it.owner != unit.owner)
            .take(8);
        let peers = Vec::from_iter(others.map(|it| Peer {
            comments: comments::of_item(it.file(), it.item()),
            name: words(&members.fields[it.owner].name),
        }));
        for comment in comments::of_item(file, item) {
            let subject = renamed(
                comment.subject.unwrap_or_default(),
                &from,
                &new.words,
                context.speller,
            );
            let wording = Wording {
                description: None,
                prefers_description: false,
                fallback: comments::of_accessor(&subject, &new.words, new.property),
                subject,
                ..Wording::default()
            };
            edits.push(comment.rewrite(&from, &new.words, &peers, Some(&wording), context.speller));
        }
        reindent(
            &apply(&file.text[item.start..item.end], item.start, edits),
            indent_at(&file.text, item.start),
            "",
        )
    }
}

/// The types other than its own that declare a payload's fields, the most basic first.
fn bases_of<'t>(compared: &Compared<'t, 't>) -> Vec<Decl<'t>> {
    let mut owners = Vec::from_iter(
        compared
            .payload
            .fields
            .iter()
            .filter(|it| it.via.is_none())
            .filter_map(owner_of),
    );
    owners.dedup();
    owners.retain(|it| Some(*it) != compared.payload.decl());
    owners
}

/// Where the declaration goes, and how many line breaks stand before it.
fn place<'t>(
    home: &List<'t>,
    members: &Members<'_, 't>,
    new: &NewField<'_, 't>,
) -> (Insertion, usize) {
    let declarations =
        Vec::from_iter(members.units.iter().filter(|it| {
            members.is_declaration(it) && it.list.node.extent() == home.node.extent()
        }));
    let has_default = |it: &&&Unit| it.text().contains(" = ") || it.text().contains("?:");
    // What has no default must come before what has.
    let is_ordered = home.is_parameters() || home.file.lang == Lang::Python;
    let first_default = declarations
        .iter()
        .find(has_default)
        .filter(|_| is_ordered && !new.text.contains(" = ") && !new.text.contains("?:"));
    let is_docstring = |index: usize| {
        home.items
            .get(index)
            .is_some_and(|it| home.text(it).starts_with(['"', '\'']))
    };
    match (first_default, declarations.last(), home.items.len()) {
        (Some(unit), ..) => (
            Insertion::Before(unit.index),
            breaks_around(home, unit.index),
        ),
        (_, Some(unit), _) => (
            Insertion::After(unit.index + usize::from(is_docstring(unit.index + 1))),
            breaks_around(home, unit.index),
        ),
        (_, _, 0) => (Insertion::Only, 1),
        _ if is_docstring(0) => (Insertion::After(0), 2),
        _ if home.file.lang == Lang::Go || home.file.lang == Lang::Rust || home.is_parameters() => {
            (Insertion::After(home.items.len() - 1), 1)
        }
        _ => (Insertion::Before(0), 1),
    }
}
