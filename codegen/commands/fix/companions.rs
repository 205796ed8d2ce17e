//! What a payload has for each field besides its declaration: accessors, parameters, and the
//! statements that give it its value.

use super::assignments::{Stored, stored};
use super::comments::{self, Peer, Wording, renamed};
use super::declare::{NewField, Target};
use super::donors::Donor;
use super::edits::{Insertion, apply, reindent};
use super::fields::FieldWriter;
use super::imports::identifiers;
use super::members::{Members, owner_of};
use super::outline::{List, indent_at, line_start, range};
use super::sentences;
use super::statements::{
    decodes, has_own_value, has_two_sides, is_statement, is_zod_entry, lookups, optional_mark,
    other_atoms, sets_if_present,
};
use super::units::{self, Family, Hole, Unit};
use super::variables;
use crate::commands::check::sdk::fields::Compared;
use crate::reader::facts::Extent;
use crate::reader::infer::shares;
use crate::reader::read::tree::Node;
use crate::reader::resolve::Decl;
use crate::reader::surface::Field;
use crate::schema::model::{Direction, Ty};
use crate::text::lang::Lang;
use crate::text::naming::{camel, words};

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
        compared: &'c Compared<'t, 't>,
        members: &Members<'c, 't>,
        target: &Target<'c, 't>,
        new: &NewField<'_, 't>,
    ) -> Vec<Companion<'t>> {
        // Such as `readonly type = "stop"`, which no constructor sets.
        let is_tag = |field: &Field<'t>| {
            let (file, extent) = (field.span.file, field.span.extent.range());
            let holes = target
                .is_fresh
                .then(|| self.context.layout().holes(file, extent));
            holes.is_some_and(|all| {
                all.iter()
                    .any(|it| it.is_string && it.owner == compared.hook)
            })
        };
        let untagged = Vec::from_iter(members.fields.iter().filter(|it| !is_tag(it)));
        let mut locals = target.locals.clone();
        // A copy whose fields the schema does not list still shows how its constructor sets one.
        if target.is_fresh && locals.iter().all(|it| is_tag(it.field)) {
            locals.extend(untagged.iter().map(|it| Donor::unlisted(compared, it)));
        }
        locals.sort_by_key(|it| {
            let declaration = self.context.declaration(it.field);
            (
                declaration.is_some_and(|it| it.item.is_routine()),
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
        let companion = |family: &Family<'t>, growing: &[Extent]| {
            let is_usual = family.members.len() == members.fields.len()
                || (family.members.len() == untagged.len()
                    && family.members.keys().all(|it| !is_tag(members.fields[*it])))
                || shares::is_most(family.members.len(), members.fields.len())
                || (family.members.values()).any(|it| decodes(members, it) || is_zod_entry(it));
            let mut models = locals
                .iter()
                .filter_map(|it| Some((*it, family.members.get(&members.index_of(it.field)?)?)))
                .peekable();
            let (donor, unit) = *models.peek()?;
            let is_if = unit.item().node().kind().starts_with("if");
            let is_check = is_if && donor.property.ty != new.property.ty && !sets_if_present(unit);
            let is_wanted = is_usual
                && !members.is_declaration(unit)
                && !is_check
                && !unit.item().is_type()
                && (donor.is_plain()
                    || family.members.len() > 1
                    || is_statement(unit)
                    || unit.list.is_parameters());
            if !is_wanted {
                return None;
            }
            if is_zod_entry(unit) {
                return Some(Companion {
                    unit: unit.clone(),
                    slot: family.end(unit, owner_of),
                    text: Some(self.context.zod_entry(unit.file(), &new.name, new.property)),
                });
            }
            let model = models.find(|(_, it)| {
                self.suits(members, family, it, new)
                    && (passes_parameter(members, it, growing)
                        || !self.reads_another_object(members, it, target))
            });
            let text = match model {
                Some((donor, unit)) => Some(self.copy(members, family, unit, donor, new)),
                None => self.borrowed_statement(family, target, new),
            };
            // Code that builds or checks a payload, and knows no wire name, can omit what is optional.
            let is_decoded = target.crosses_wire
                && target.direction == Direction::Input
                && unit.list.node.kind().contains("argument");
            let may_omit = !new.property.required
                && (has_two_sides(unit) || is_if || !(target.is_fresh || is_decoded))
                && members.holes(unit).iter().all(|it| !it.is_string);
            (text.is_some() || !may_omit).then(|| Companion {
                unit: unit.clone(),
                slot: family.end(unit, owner_of),
                text,
            })
        };
        // The parameters come first, since a statement can use only one that is written.
        let (heads, others): (Vec<_>, Vec<_>) = units::families(&members.units)
            .into_iter()
            .partition(|it| it.members.values().any(|it| it.list.is_parameters()));
        let mut found = Vec::from_iter(heads.iter().filter_map(|it| companion(it, &[])));
        let written = found
            .iter()
            .filter(|it| target.is_fresh && it.text.is_some());
        let growing = Vec::from_iter(written.filter_map(|it| it.unit.routine.map(Node::extent)));
        found.extend(others.iter().filter_map(|it| companion(it, &growing)));
        found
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
        if unit.list.is_parameters() {
            let default = unit.text().rsplit_once('=').map(|(_, it)| it.trim());
            return default.is_none_or(|it| {
                ["None", "null", "undefined"].contains(&it) || it.starts_with('>')
            });
        } else if !is_statement(unit) || !stored(unit, members.holes(unit)).is_empty() {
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
        let converts = [
            "str(", "int(", "float(", "bool(", "String(", "Number(", "Boolean(",
        ]
        .iter()
        .any(|it| own.contains(it));
        let takes_the_type = (matches!(unit.file().lang, Lang::Node | Lang::Python) && !converts)
            || ty == Some(&new.ty)
            || !own.contains(['(', '['])
            || ty.is_some_and(|it| own.contains(&format!("<{it}>")))
            || alike.iter().any(|it| type_of(it) != ty);
        takes_the_type && (!alike.is_empty() || !has_own_value(members, unit))
    }

    /// Whether code outside the payload's type takes the field from something that will not have
    /// the new one, as in `Input(id=self._id)`. Parsed JSON, as in `Input(id=raw["id"])`, will. So
    /// will the parameters of a function that `fix` has just written.
    fn reads_another_object(
        &self,
        members: &Members<'_, 't>,
        unit: &Unit<'t>,
        target: &Target<'c, 't>,
    ) -> bool {
        let holes = members.holes(unit);
        let is_variable =
            |it: &Hole| !it.is_string && !unit.file().text[..it.leaf.start].ends_with('.');
        let reads_variable =
            holes.first().is_some_and(|it| it.is_string) && holes.iter().any(is_variable);
        let is_inside = |owner: Decl<'t>| {
            let methods = self.context.surface.program.methods(owner).into_iter();
            let mut own = methods
                .map(|(scope, it)| scope.file.span(it.extent))
                .chain([owner.span()]);
            own.any(|it| it.file.is(unit.file()) && it.extent.range().contains(&unit.item().code))
        };
        (!target.is_fresh || (is_statement(unit) && holes.len() > 1))
            && (holes.iter().all(|it| !it.is_string) || (!target.is_fresh && reads_variable))
            && target.owner.is_some_and(|it| !is_inside(it))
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
        // In `new Stop(parse(raw["tags"]))`, the inner argument lacks the conversion around it.
        let is_passed_to_hook = |unit: &Unit<'t>| {
            let (file, start) = (unit.file(), range(unit.list.node).start);
            let holes = self
                .context
                .layout()
                .holes(file, line_start(&file.text, start)..start);
            unit.list.node.kind().contains("argument")
                && holes.last().is_some_and(|it| it.leaf.end == start)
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
                    && (is_passed_to_hook(unit) || !is_passed_to_hook(local))
                    && !has_own_value(&members, unit)
                    && !self.reads_another_object(&members, unit, target)
                    && members.holes(unit).iter().any(|it| it.is_string)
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
        let old_type = context
            .declaration(donor.field)
            .and_then(|it| it.type_text());
        if let Some(old) = old_type {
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
            // Where the field has its type's name, only a name after it shows that the type is meant.
            let is_type = |at: &usize| {
                let rest = unit.text()[at + old.len()..].strip_prefix(' ');
                old != donor.field.name
                    || rest.is_some_and(|it| it.starts_with(char::is_alphabetic))
            };
            let retyped = places
                .filter(is_type)
                .map(|at| (item.code + at..item.code + at + old.len(), new.ty.clone()));
            edits.splice(0..0, retyped);
        }
        edits.extend(optional_mark(unit, new.property.required));
        edits.extend(variables::without_clash(unit, &camel(&new.words)));
        let from = words(&donor.field.name);
        edits.extend(context.in_messages(unit, &from, &new.words));
        // A check for null, or a defensive copy, suits only a field like the one that has it.
        if old_type != Some(&new.ty) || donor.property.required != new.property.required {
            for Stored { value, parameter } in stored(unit, &holes) {
                let name = edits
                    .iter()
                    .find(|(at, _)| at.start == parameter.core.start);
                let plain = name.map(|(at, name)| {
                    let (before, after) =
                        (parameter.leaf.start..at.start, at.end..parameter.leaf.end);
                    [&file.text[before], name, &file.text[after]].concat()
                });
                edits.extend(plain.map(|it| (range(value), it)));
            }
            edits.extend(lookups(unit, new.property.required));
        }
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

/// Whether a unit is an entry such as `Name: name`, in one of the functions that are `growing` by a
/// parameter for the new field.
fn passes_parameter<'t>(members: &Members<'_, 't>, unit: &Unit<'t>, growing: &[Extent]) -> bool {
    unit.routine
        .is_some_and(|it| growing.contains(&it.extent()))
        && has_two_sides(unit)
        && members.holes(unit).len() == 2
        && other_atoms(members, unit).next().is_none()
}

/// Whether a constructor sets the new field and no setter in `home` does, so that it may be `final`.
pub fn is_set_once<'t>(
    members: &Members<'_, 't>,
    home: &List<'t>,
    companions: &[Companion<'t>],
) -> bool {
    let written = || {
        companions
            .iter()
            .filter(|it| it.text.is_some())
            .map(|it| &it.unit)
    };
    let is_setter = |it: &Unit<'t>| {
        it.list.node.extent() == home.node.extent() && !stored(it, members.holes(it)).is_empty()
    };
    let is_in_constructor = |it: &Unit| {
        it.routine
            .is_some_and(|it| it.kind() == "constructor_declaration")
    };
    written().any(|it| has_two_sides(it) && is_in_constructor(it)) && !written().any(is_setter)
}

/// The parameters that a constructor gains, though none of its statements would use them.
pub fn unused_parameters<'a, 't>(
    companions: &'a [Companion<'t>],
) -> impl Iterator<Item = &'a Unit<'t>> {
    let routine = |it: &Companion| it.unit.routine.map(Node::extent);
    let is_unused = move |it: &&Companion<'t>| {
        let takes_it = |routine: Node| {
            let is_constructor = routine.kind() == "constructor_declaration"
                || matches!(routine.field_text("name"), "constructor" | "__init__");
            let parameters = routine.field("parameters");
            is_constructor
                && parameters.is_some_and(|all| range(all).contains(&it.unit.item().code))
        };
        it.unit.routine.is_some_and(takes_it)
            && companions
                .iter()
                .filter(|other| routine(other) == routine(it))
                .count()
                == 1
    };
    companions.iter().filter(is_unused).map(|it| &it.unit)
}
