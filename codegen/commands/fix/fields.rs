//! Adds a property to a payload, with all that the payload has for its other fields.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::companions::{Companion, is_set_once, unused_parameters};
use super::context::{Context, Obstacle, is_plain_name};
use super::declare::{NewField, Target};
use super::donors::{Donor, Donors};
use super::edits::{Edits, Insertion, Piece, breaks_after, breaks_around};
use super::imports::Needs;
use super::initialisers::{initialise, is_initialiser};
use super::members::{Members, owner_of};
use super::notes::{HANDLED_BY_HAND, LEFT_EMPTY, NAMES_FIELDS, Note, REPEATS_FIELDS};
use super::outline::{List, body_of, line_start, starts_line};
use super::relays::relays;
use super::renames::Normaliser;
use super::statements::is_statement;
use super::supersets::Supersets;
use super::units::Unit;
use super::{callers, getters, parameters, renames};
use crate::commands::check::sdk::fields::Compared;
use crate::commands::check::sdk::fixable;
use crate::commands::check::sdk::pairing::Carrier;
use crate::reader::facts::Extent;
use crate::reader::file::{Author, File};
use crate::reader::names::{key, most_common};
use crate::reader::read::tree::Node;
use crate::reader::resolve::Decl;
use crate::reader::surface::{self, Payload};
use crate::schema::model::{Direction, Field};
use crate::text::lang::Lang;

pub struct FieldWriter<'c, 't> {
    pub(super) context: &'c Context<'t>,
    pub(super) donors: Donors<'c, 't>,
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
    supersets: OnceCell<Supersets<'t>>,
    usual_breaks: OnceCell<usize>,
}

/// A new field, before anything is written.
struct Plan<'c, 't> {
    compared: &'c Compared<'t, 't>,
    members: Members<'c, 't>,
    /// The list in which the fields are declared.
    home: Rc<List<'t>>,
    target: Target<'c, 't>,
    new: NewField<'c, 't>,
    companions: Vec<Companion<'t>>,
    /// Whether the declaration stands in a constructor, and nothing shows which value it gets there.
    lacks_value: bool,
}

impl Plan<'_, '_> {
    fn note(&self, file: &File, node: Node<'_>, reason: &str) -> Note {
        Note {
            gap: (self.compared.hook, Some(self.new.property.wire.clone())),
            file: file.relative.clone(),
            at: node.extent().start as usize,
            reason: reason.to_owned(),
        }
    }
}

impl<'c, 't> FieldWriter<'c, 't> {
    pub fn new(
        context: &'c Context<'t>,
        fresh: &BTreeSet<usize>,
        copies: &'c BTreeSet<(usize, usize)>,
    ) -> Self {
        let mut heirs: HashMap<Decl, Vec<_>> = HashMap::default();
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
            in_base: HashMap::default(),
            written: HashSet::default(),
            renamed: HashSet::default(),
            needs: Needs::default(),
            supersets: OnceCell::new(),
            usual_breaks: OnceCell::new(),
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
        let base = self.base_for(compared, property, is_selected);
        let declared = (payload.ty.clone()).map(|it| context.surface.program.through_aliases(it));
        let owner = base
            .or(declared.and_then(|it| it.decl()))
            .or(payload.decl());
        let at = owner.map_or(payload.at, Decl::at);
        if !self.written.insert((at.file, at.extent, &property.wire)) {
            return Ok(());
        }
        let refuse = |reason: &str| Obstacle::new(at.place(), reason);
        let is_fresh = base.is_none()
            && self
                .copies
                .contains(&(compared.hook, compared.direction as usize));
        if at.file.author != Author::Person {
            return Err(refuse("a generator wrote this type"));
        } else if !is_plain_name(&property.wire) {
            return Err(refuse("its name would need escaping in source code"));
        } else if !is_fresh
            && (owner.is_some() || payload.ty.is_some())
            && !payload.crosses_wire
            && property.required
            && compared.direction == Direction::Input
        {
            return Err(refuse(
                "the SDK builds this payload itself, and only you know the value that it should pass",
            ));
        }
        let plan = match self.plan(compared, property, owner, is_fresh) {
            Ok(plan) => plan,
            Err(reason) => {
                // A copy would keep the code that checks its sibling's keys.
                let needs = owner
                    .filter(|_| !is_fresh)
                    .and_then(|it| getters::write(context, compared, it, property, edits));
                self.needs
                    .add(at.file, needs.ok_or_else(|| refuse(&reason))?);
                return Ok(());
            }
        };
        let lists = plan.companions.iter().map(|it| &it.unit.list);
        let spared = callers::protect(
            context,
            &plan.target,
            &plan.new,
            lists.chain([&plan.home]),
            edits,
        )
        .map_err(|reason| refuse(&reason))?;
        let is_spared = |unit: &Unit| unit.routine.is_some_and(|it| spared.contains(&it.extent()));
        self.note_decoders(&plan, edits);
        add_companions(&plan, is_spared, edits);
        self.add_declaration(plan, edits);
        Ok(())
    }

    /// The base type that takes a property, since all that inherit from it are to get that property.
    fn base_for(
        &mut self,
        compared: &Compared<'t, 't>,
        property: &'t Field,
        is_selected: impl Fn(usize) -> bool,
    ) -> Option<Decl<'t>> {
        let wants = |it: &&Compared<'t, 't>| {
            let at = it.properties.iter().position(|it| {
                it.wire == property.wire && it.ty == property.ty && it.required == property.required
            });
            at.is_some_and(|at| it.pairing.carriers[at] == Carrier::Absent) && is_selected(it.hook)
        };
        bases_of(compared).into_iter().find(|base| {
            *self
                .in_base
                .entry((*base, &property.wire))
                .or_insert_with(|| self.heirs[base].len() > 1 && self.heirs[base].iter().all(wants))
        })
    }

    /// Works out the new field's code, or why it cannot be written.
    fn plan(
        &self,
        compared: &'c Compared<'t, 't>,
        property: &'t Field,
        owner: Option<Decl<'t>>,
        is_fresh: bool,
    ) -> Result<Plan<'c, 't>, String> {
        let (context, payload) = (self.context, &*compared.payload);
        let members = context.members(compared.hook, payload, owner);
        let home = self.home(&members, owner);
        // An object type that is written among the parameters can grow as a named one can.
        let is_object = home
            .as_ref()
            .is_some_and(|it| it.node.kind() == "object_type");
        if owner.is_none() && !is_fresh && !is_object {
            return Err(String::from(match home {
                Some(it) if !it.is_parameters() => {
                    "one more field would break the code that matches on this variant"
                }
                _ => fixable::NEEDS_PARAMETER,
            }));
        }
        let home = home.ok_or("it has no list of fields to add to")?;
        let target = Target {
            file: home.file,
            owner,
            home: home.node.kind(),
            is_inline: home
                .items
                .first()
                .is_some_and(|it| !starts_line(&home.file.text, it.start)),
            direction: compared.direction,
            crosses_wire: payload.crosses_wire
                && !owner.is_some_and(|it| context.surface.payloads.is_plain_struct(it)),
            is_fresh,
            follows_defaults: owner.is_some_and(|it| inherits_default(it, payload)),
            locals: self.locals(compared, &members),
        };
        let new = context.declare(&self.donors, &target, property, self.normaliser.is_some());
        let mut new = new.ok_or("the SDK has no field that shows how to write it")?;
        if members
            .fields
            .iter()
            .any(|it| key(&it.name) == key(&new.name))
        {
            return Err(format!("it has a member `{}` already", new.name));
        }
        let mut companions = self.companions(compared, &members, &target, &new);
        parameters::settle(&members, &home, &target, &new, &mut companions)?;
        let lacks_value =
            is_initialiser(&new.text) && !initialise(&members, &home, &companions, &mut new);
        if context.sdk.lang == Lang::Java
            && !owner.is_some_and(|it| callers::has_lombok_constructor(it, &new))
            && !is_set_once(&members, &home, &companions)
        {
            new.text = new.text.replacen("private final ", "private ", 1);
        }
        Ok(Plan {
            compared,
            members,
            home,
            target,
            new,
            companions,
            lacks_value,
        })
    }

    /// Notes the code that fills the payload, and that will not give the new field its value.
    fn note_decoders(&self, plan: &Plan<'c, 't>, edits: &mut Edits<'t>) {
        let Plan {
            compared,
            target,
            new,
            companions,
            home,
            ..
        } = plan;
        let (context, payload) = (self.context, &*compared.payload);
        let is_input = compared.direction == Direction::Input;
        let decoded = target.owner.filter(|_| payload.crosses_wire && is_input);
        let literals = context.decoding_literals(compared.hook, decoded);
        for (file, literal) in literals.iter().copied() {
            if companions
                .iter()
                .all(|it| it.unit.list.node.extent() != literal.extent())
            {
                edits.notes.push(plan.note(file, literal, HANDLED_BY_HAND));
            }
        }
        if let Some(owner) = target
            .owner
            .filter(|it| !target.is_fresh && it.file.lang == Lang::Rust)
        {
            let filled = callers::fill_literals(context, owner, new, edits).into_iter();
            let inputs = filled.filter(|_| is_input);
            edits
                .notes
                .extend(inputs.map(|(file, it)| plan.note(file, it, LEFT_EMPTY)));
        }
        // Code picks each of the other fields from the JSON, but that code was not found.
        if new.donor.field.is_mapped_by_code
            && !matches!(context.sdk.lang, Lang::Node | Lang::Python)
            && decoded.is_some()
            && !companions.iter().any(|it| is_statement(&it.unit))
            && literals.is_empty()
            && target.locals.iter().all(|it| it.field.is_mapped_by_code)
        {
            edits
                .notes
                .push(plan.note(home.file, home.node, HANDLED_BY_HAND));
        }
        let shared = target.owner.filter(|_| is_input && !payload.is_own);
        for (file, routine) in shared
            .into_iter()
            .flat_map(|it| relays(context, it, &plan.members))
        {
            let is_inside = |it: &Companion| {
                it.unit.file().is(file) && routine.extent().contains(it.unit.list.node.extent())
            };
            if !companions.iter().any(is_inside) {
                edits.notes.push(plan.note(file, routine, NAMES_FIELDS));
            }
        }
        if !target.is_fresh && decoded.or(shared).is_some() {
            let supersets = self.supersets.get_or_init(|| Supersets::new(context));
            for twin in supersets.of(payload) {
                let node = context.declaration_at(twin.file, twin.ty.at);
                edits
                    .notes
                    .extend(node.map(|it| plan.note(twin.file, it, REPEATS_FIELDS)));
            }
        }
    }

    /// Writes the field itself, with its imports and its rename.
    fn add_declaration(&mut self, plan: Plan<'c, 't>, edits: &mut Edits<'t>) {
        let Plan {
            members,
            home,
            target,
            new,
            ..
        } = plan;
        let (context, owner) = (self.context, target.owner);
        let library = owner.and_then(|it| context.surface.payloads.serialization_of(it).library);
        let (slot, mut breaks) = place(&home, &members, &new, library == Some("pydantic"));
        if home.items.len() < 2 && !home.is_parameters() {
            breaks = breaks.max(self.usual_breaks());
        }
        edits.indent_like(new.donor.field.at.file);
        let text = new.text.clone();
        edits.add(&home, slot, Piece { text, breaks });
        for text in owner
            .filter(|_| members.fields.is_empty())
            .map_or_else(Vec::new, |it| self.borrowed_accessors(it, &new))
        {
            edits.add(&home, slot, Piece { text, breaks: 2 });
        }
        if let Some(normaliser) = &self.normaliser
            && new.needs_rename
            && self.renamed.insert(&new.property.wire)
        {
            normaliser.extend(context, &new, edits);
        }
        self.needs.add(target.file, new.needs);
    }

    /// How many line breaks stand between two fields of the other payloads.
    fn usual_breaks(&self) -> usize {
        const MAX_SAMPLES: usize = 32;
        *self.usual_breaks.get_or_init(|| {
            let pairs =
                (self.context.all_payloads()).filter_map(|it| it.payload.fields.last_chunk());
            let between = |[first, second]: &[surface::Field<'t>; 2]| {
                let is_pair = owner_of(first) == owner_of(second);
                let (list, item) = is_pair.then(|| self.context.declaration_of(first))??;
                breaks_after(
                    &list,
                    list.items.iter().position(|it| it.code == item.code)?,
                )
            };
            most_common(pairs.filter_map(between).take(MAX_SAMPLES)).map_or(1, |(it, _)| it)
        })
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
            let property = here.or_else(|| self.donors.property_of(field, compared.direction))?;
            Some(Donor {
                compared,
                field,
                property,
                direction: compared.direction,
            })
        };
        let stand_in = |it: &&'c surface::Field<'t>| Donor::stand_in(self.context, compared, it);
        match Vec::from_iter(members.fields.iter().filter_map(donor)) {
            listed if listed.is_empty() => members.fields.iter().filter_map(stand_in).collect(),
            listed => listed,
        }
    }

    /// The list in which the fields are declared.
    fn home(&self, members: &Members<'_, 't>, owner: Option<Decl<'t>>) -> Option<Rc<List<'t>>> {
        if let Some(unit) = members.plain_declarations().next_back() {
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
}

/// Writes each companion, or notes that none shows how. `is_spared` tells the code that must stay as it is.
fn add_companions<'t>(
    plan: &Plan<'_, 't>,
    is_spared: impl Fn(&Unit) -> bool,
    edits: &mut Edits<'t>,
) {
    let by_hand = |unit: &Unit| plan.note(unit.file(), unit.list.node, HANDLED_BY_HAND);
    if plan.lacks_value {
        let home = &plan.home;
        edits
            .notes
            .push(plan.note(home.file, home.node, HANDLED_BY_HAND));
    } else if !is_initialiser(&plan.new.text) {
        let unused = unused_parameters(&plan.companions).filter(|it| !is_spared(it));
        edits.notes.extend(unused.map(by_hand));
    }
    for Companion { unit, slot, text } in &plan.companions {
        let is_literal = !plan.target.is_fresh && unit.list.node.kind() == "field_initializer_list";
        let breaks = breaks_around(&unit.list, unit.index);
        match text.clone() {
            _ if is_literal || is_spared(unit) => {}
            Some(text) => edits.add(&unit.list, *slot, Piece { text, breaks }),
            None => edits.notes.push(by_hand(unit)),
        }
    }
}

/// Whether `owner` is a dataclass in Python that takes its fields by position, and inherits a default.
fn inherits_default<'t>(owner: Decl<'t>, payload: &Payload<'t>) -> bool {
    let text = &owner.file.text;
    let head = text[..line_start(text, owner.ty.at.start as usize)]
        .lines()
        .rev();
    let mut decorators = head.take_while(|it| it.trim_start().starts_with('@'));
    let is_inherited = |it: &&surface::Field<'t>| owner_of(it).is_some_and(|it| it != owner);
    let mut inherited = payload.fields.iter().filter(is_inherited);
    decorators.any(|it| it.contains("dataclass") && !it.contains("kw_only=True"))
        && inherited.any(|it| it.span.text().contains(" = "))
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

/// Where the declaration goes, and how many line breaks stand before it. `takes_keywords` is set
/// for a Python class that is never built by position.
fn place<'t>(
    home: &List<'t>,
    members: &Members<'_, 't>,
    new: &NewField<'_, 't>,
    takes_keywords: bool,
) -> (Insertion, usize) {
    let is_at_home = |it: &&Unit| it.list.node.extent() == home.node.extent();
    let declarations = Vec::from_iter(members.plain_declarations().filter(is_at_home));
    let has_default = |it: &&&Unit| it.text().contains(" = ") || it.text().contains("?:");
    // What has no default must come before what has.
    let is_ordered = home.is_parameters()
        || (home.file.lang == Lang::Python && !takes_keywords && !is_initialiser(&new.text));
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
