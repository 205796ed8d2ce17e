//! What a payload has for each field besides its declaration: accessors, parameters, and the
//! statements that give it its value.

use super::comments::{self, Peer, Wording, renamed};
use super::declare::{NewField, Target};
use super::donors::Donor;
use super::edits::{Insertion, apply, reindent};
use super::fields::FieldWriter;
use super::imports::identifiers;
use super::members::{Members, owner_of};
use super::outline::{List, indent_at};
use super::sentences;
use super::units::{self, Family, Unit};
use crate::reader::facts::Extent;
use crate::reader::infer::shares;
use crate::reader::resolve::Decl;
use crate::schema::model::Ty;
use crate::text::lang::Lang;
use crate::text::naming::words;

/// One place where most of a payload's fields have something.
pub struct Companion<'t> {
    /// What one of them has there.
    pub unit: Unit<'t>,
    pub slot: Insertion,
    /// The same for the new field. None if no field shows how to write it.
    pub text: Option<String>,
}

impl<'c, 't> FieldWriter<'c, 't> {
    pub(super) fn companions(
        &self,
        members: &Members<'_, 't>,
        target: &Target<'c, 't>,
        new: &NewField<'_, 't>,
    ) -> Vec<Companion<'t>> {
        let mut locals = target.locals.clone();
        locals.sort_by_key(|it| {
            (
                !it.is_plain(),
                it.property.required != new.property.required,
                it.property.ty != new.property.ty,
            )
        });
        let owner_of = |list: &List<'t>, index: usize| {
            members
                .units
                .iter()
                .find(|it| it.file().is(list.file) && it.item().code == list.items[index].code)
                .map(|it| it.owner)
        };
        let companion = |family: &Family<'t>| {
            let is_usual = family.members.len() == members.fields.len()
                || shares::is_most(family.members.len(), members.fields.len());
            let mut models = locals
                .iter()
                .filter_map(|it| Some((*it, family.members.get(&members.index_of(it.field)?)?)))
                .peekable();
            let (donor, unit) = *models.peek()?;
            let is_check =
                unit.item().node().kind().starts_with("if") && donor.property.ty != new.property.ty;
            let is_wanted = is_usual
                && !members.is_declaration(unit)
                && !is_check
                && (donor.is_plain() || family.members.len() > 1 || is_statement(unit));
            is_wanted.then(|| Companion {
                unit: unit.clone(),
                slot: family.end(unit, owner_of),
                text: match models.find(|(_, it)| self.suits(members, family, it, new)) {
                    Some((donor, unit)) => Some(self.copy(members, family, unit, donor, new)),
                    None => self.borrowed_statement(family, target, new),
                },
            })
        };
        units::families(&members.units)
            .iter()
            .filter_map(companion)
            .collect()
    }

    /// Whether a unit, with the names changed, is right for the new field too. `Kind: "stop"` is
    /// right for no other field, and `Name: readString(raw, "name")` only for a string.
    fn suits(
        &self,
        members: &Members<'_, 't>,
        family: &Family<'t>,
        unit: &Unit<'t>,
        new: &NewField<'_, 't>,
    ) -> bool {
        if !is_statement(unit) {
            return true;
        }
        let type_of = |it: &Unit| {
            self.context
                .declaration(members.fields[it.owner])?
                .type_text()
        };
        let form = |it: &Unit<'t>| {
            let names = members
                .holes(it)
                .iter()
                .map(|it| (it.core.clone(), String::new()));
            apply(it.text(), it.item().code, names.collect())
        };
        let (own, ty) = (form(unit), type_of(unit));
        let others = family.members.values().filter(|it| it.owner != unit.owner);
        let alike = Vec::from_iter(others.filter(|it| form(it) == own));
        let takes_the_type = matches!(unit.file().lang, Lang::Node | Lang::Python)
            || ty == Some(&new.ty)
            || !own.contains(['(', '['])
            || ty.is_some_and(|it| own.contains(&format!("<{it}>")))
            || alike.iter().any(|it| type_of(it) != ty);
        takes_the_type && (!alike.is_empty() || !has_own_value(members, unit))
    }

    /// What a field of the same type has in the same kind of code for another hook.
    fn borrowed_statement(
        &self,
        family: &Family<'t>,
        target: &Target<'c, 't>,
        new: &NewField<'_, 't>,
    ) -> Option<String> {
        let local = family.members.values().next()?;
        let is_known = |name: &str| {
            let mut all = family
                .members
                .values()
                .flat_map(|it| identifiers(it.text()));
            all.any(|it| it == name)
        };
        let borrow = |donor: &Donor<'c, 't>| {
            let ty = self.context.declaration(donor.field)?.type_text()?;
            if ty != new.ty || donor.direction != target.direction {
                return None;
            }
            let (hook, payload) = (donor.compared.hook, &donor.compared.payload);
            let members = self.context.members(hook, payload, owner_of(donor.field));
            let index = members.index_of(donor.field)?;
            units::families(&members.units).iter().find_map(|family| {
                let unit = family.members.get(&index)?;
                let text = &unit.file().text;
                let mut variables = other_atoms(&members, unit)
                    .filter(|(at, _)| !text[at.end as usize..].starts_with('('));
                let is_alike = unit.file().is(local.file())
                    && unit.item().node().kind() == local.item().node().kind()
                    && !has_own_value(&members, unit)
                    && variables.all(|(at, _)| is_known(&text[at.range()]));
                is_alike.then(|| self.copy(&members, family, unit, *donor, new))
            })
        };
        // An enum may have become a string.
        let types = [&new.property.ty, &Ty::String].into_iter();
        types
            .flat_map(|it| self.donors.all_of_type(it))
            .find_map(borrow)
    }

    /// For a class without fields, the accessors that the donor has in its own class.
    pub(super) fn borrowed_accessors(
        &self,
        owner: Decl<'t>,
        new: &NewField<'_, 't>,
    ) -> Vec<String> {
        let (donor, compared) = (new.donor, new.donor.compared);
        let members = self
            .context
            .members(compared.hook, &compared.payload, owner_of(donor.field));
        let Some((index, lender)) = members.index_of(donor.field).zip(owner_of(donor.field)) else {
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
                fallback: sentences::of_accessor(&subject, &new.words, new.property),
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

/// Whether a unit is code that runs, such as an assignment or an entry of a literal.
fn is_statement(unit: &Unit<'_>) -> bool {
    let home = unit.list.node.kind();
    let holds_members = home.ends_with("declaration_list")
        || matches!(home, "class_body" | "interface_body" | "object_type");
    !holds_members
        && !unit.list.is_parameters()
        && unit.item().node().field("parameters").is_none()
        && unit.item().node().kind() != "decorated_definition"
}

/// Whether a statement gives its field a value that does not follow from the field's name.
fn has_own_value<'t>(members: &Members<'_, 't>, unit: &Unit<'t>) -> bool {
    let text = &unit.file().text;
    let is_only_assigned = matches!(members.holes(unit), [only] if {
        let after = text[only.leaf.end..unit.item().end].trim_start_matches(['"', '\'', ']', ' ']);
        after.starts_with([':', '='])
    });
    // A string of several words is a message, and an empty one is a default.
    let is_word = |at: Extent| at.start < at.end && !text[at.range()].contains(' ');
    is_only_assigned || other_atoms(members, unit).any(|(at, is_string)| is_string && is_word(at))
}

/// Where a unit has names and strings besides its field's, and whether each is a string.
fn other_atoms<'t>(
    members: &Members<'_, 't>,
    unit: &Unit<'t>,
) -> impl Iterator<Item = (Extent, bool)> {
    let (code, holes) = (unit.code(), members.holes(unit));
    let extent = Extent {
        start: code.start as u32,
        end: code.end as u32,
    };
    let atoms = unit.file().facts().code.atoms_in(extent).iter();
    atoms
        .filter(move |it| holes.iter().all(|hole| hole.leaf != it.extent.range()))
        .map(|it| (it.extent, it.is_string))
}
