//! The SDK's own fields, as models for a new one.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::context::Context;
use super::hooks::MAX_SIBLINGS;
use super::members::holes_of;
use super::outline::{Item, range};
use crate::commands::check::sdk::fields::Compared;
use crate::commands::check::sdk::pairing::Carrier;
use crate::commands::check::sdk::types::faults;
use crate::reader::facts::Presence;
use crate::reader::file::File;
use crate::reader::infer::shares;
use crate::reader::names::key;
use crate::reader::read::tree::Node;
use crate::reader::shape::{Shape, Shapes};
use crate::reader::surface::{self, Source};
use crate::schema::model::{Direction, Doc, Field, Ty};
use crate::text::lang::Lang;
use crate::text::source::Span;

/// How many fields of one name, or of one type, are kept to choose from.
const MAX_ALIKE: usize = 12;

/// A field, and the property that it carries.
#[derive(Clone, Copy)]
pub struct Donor<'c, 't> {
    pub compared: &'c Compared<'t, 't>,
    pub field: &'c surface::Field<'t>,
    pub property: &'t Field,
    pub direction: Direction,
}

/// The code that declares a field.
#[derive(Clone)]
pub struct Declaration<'t> {
    pub file: &'t File,
    pub item: Item<'t>,
    /// The kind of the list that it stands in.
    pub home: &'t str,
    /// Where its type stands.
    pub ty: Option<Range<usize>>,
    /// Whether it gives the wire name as a string.
    pub names_wire: bool,
}

pub struct Donors<'c, 't> {
    context: &'c Context<'t>,
    by_wire: HashMap<&'t str, Vec<Donor<'c, 't>>>,
    by_type: HashMap<&'t Ty, Vec<Donor<'c, 't>>>,
    /// By a field's name and direction, a property that such a field carries.
    by_name: HashMap<(&'c str, Direction), &'t Field>,
    /// How many payloads have a field of each name, and how many hooks there are.
    counts: (HashMap<&'c str, usize>, usize),
    /// The fields whose keys shared code renames.
    pub renamed: Vec<Donor<'c, 't>>,
    /// Some of each direction and optionality.
    some: Vec<Donor<'c, 't>>,
}

impl<'c, 't> Donors<'c, 't> {
    /// `fresh` are the hooks whose fields are not the SDK's own work.
    pub fn new(context: &'c Context<'t>, fresh: &BTreeSet<usize>) -> Self {
        let mut donors = Self {
            context,
            by_wire: HashMap::default(),
            by_type: HashMap::default(),
            by_name: HashMap::default(),
            counts: (
                HashMap::default(),
                context.surface.hooks.len() - fresh.len().min(context.surface.hooks.len()),
            ),
            renamed: Vec::new(),
            some: Vec::new(),
        };
        let mut counts: HashMap<(Direction, bool), usize> = HashMap::default();
        for compared in context
            .all_payloads()
            .filter(|it| !fresh.contains(&it.hook))
        {
            let names =
                BTreeSet::from_iter(compared.payload.fields.iter().map(|it| it.name.as_str()));
            names
                .into_iter()
                .for_each(|it| *donors.counts.0.entry(it).or_default() += 1);
            for (property, carrier) in compared.properties.iter().zip(&compared.pairing.carriers) {
                let Carrier::Field(at) = carrier else {
                    continue;
                };
                let donor = Donor {
                    compared,
                    field: &compared.payload.fields[*at],
                    property,
                    direction: compared.direction,
                };
                let is_plain = donor.is_plain();
                let is_first = donors
                    .by_name
                    .insert((&donor.field.name, donor.direction), property)
                    .is_none();
                donors.renamed.extend(Some(donor).filter(|it| {
                    is_first && it.field.is_mapped_by_code && it.field.name != property.wire
                }));
                let count = counts
                    .entry((donor.direction, property.required))
                    .or_default();
                *count += usize::from(is_plain);
                donors
                    .some
                    .extend(Some(donor).filter(|_| is_plain && *count <= MAX_ALIKE));
                for list in [
                    donors.by_wire.entry(&property.wire).or_default(),
                    donors.by_type.entry(property.ty.non_null()).or_default(),
                ] {
                    let is_known = list
                        .iter()
                        .any(|it| it.field.at.order() == donor.field.at.order());
                    list.extend(Some(donor).filter(|_| !is_known && list.len() < MAX_ALIKE));
                }
            }
        }
        if donors.some.is_empty() {
            let own = context
                .all_payloads()
                .filter(|it| !fresh.contains(&it.hook));
            let stand_ins = own.flat_map(|compared| {
                let fields = compared.payload.fields.iter();
                fields.filter_map(|it| Donor::stand_in(context, compared, it))
            });
            donors.some.extend(stand_ins.take(MAX_SIBLINGS));
        }
        donors
    }

    /// The fields for the same property in other payloads, except those that `field-type` faults.
    pub fn twins(&self, property: &'t Field, direction: Direction) -> Vec<Donor<'c, 't>> {
        let named = self
            .by_wire
            .get(property.wire.as_str())
            .into_iter()
            .flatten();
        let mut twins = Vec::from_iter(
            named
                .copied()
                .filter(|it| it.property.ty == property.ty && self.fits(it, property, direction)),
        );
        twins.sort_by_key(|it| {
            (
                it.direction != direction,
                it.property.required != property.required,
            )
        });
        twins
    }

    /// Some fields whose properties have this type.
    pub fn all_of_type(&self, ty: &Ty) -> &[Donor<'c, 't>] {
        self.by_type.get(ty.non_null()).map_or(&[], Vec::as_slice)
    }

    /// The fields of the same type whose type alone says how they are encoded.
    pub fn of_type(&self, property: &'t Field, direction: Direction) -> Vec<Donor<'c, 't>> {
        let typed = self.all_of_type(&property.ty).iter();
        let is_any = matches!(property.ty, Ty::Any | Ty::AnyButNull);
        let takes_all = |it: &&Donor<'c, 't>| {
            let shapes = Shapes::of_field(&self.context.surface.payloads, it.field, direction);
            !is_any || shapes.all.iter().any(|it| matches!(it, Shape::Any))
        };
        let says_all = |it: &&Donor| {
            it.is_plain()
                && it.property.constant.is_none()
                && *property.ty.non_null() != Ty::Instant
        };
        let mut found = Vec::from_iter(
            typed
                .filter(says_all)
                .filter(takes_all)
                .copied()
                .filter(|it| self.fits(it, property, direction)),
        );
        found.retain(|it| {
            it.direction == direction
                || !matches!(property.ty.non_null(), Ty::Named(_))
                || self.context.sdk.lang != Lang::Rust
        });
        found.sort_by_key(|it| {
            (
                it.direction != direction,
                it.property.required != property.required,
            )
        });
        found
    }

    pub fn property_of(
        &self,
        field: &surface::Field<'_>,
        direction: Direction,
    ) -> Option<&'t Field> {
        self.by_name.get(&(field.name.as_str(), direction)).copied()
    }

    /// Whether most hooks have a field of this name.
    pub fn is_everywhere(&self, field: &surface::Field<'_>) -> bool {
        let (having, all) = &self.counts;
        shares::is_most(having.get(field.name.as_str()).copied().unwrap_or(0), *all)
    }

    /// Whether fewer than two hooks have a field of this name.
    pub fn is_unique(&self, field: &surface::Field<'_>) -> bool {
        self.counts
            .0
            .get(field.name.as_str())
            .is_none_or(|it| *it < 2)
    }

    pub fn has_wire(&self, wire: &str) -> bool {
        self.by_wire.contains_key(wire)
    }

    pub fn some(&self) -> &[Donor<'c, 't>] {
        &self.some
    }

    /// Whether a donor's type takes the property's values, be the property optional or not.
    fn fits(&self, donor: &Donor<'c, 't>, property: &Field, direction: Direction) -> bool {
        let context = self.context;
        let alike = Field {
            required: donor.property.required || direction == Direction::Input,
            ..property.clone()
        };
        !context.faults(direction, &alike, donor.field)
    }
}

impl<'c, 't> Donor<'c, 't> {
    /// A field that the schema does not list. Its property has no name, and tells only whether the
    /// field is required.
    pub fn unlisted(compared: &'c Compared<'t, 't>, field: &'c surface::Field<'t>) -> Self {
        static UNLISTED: LazyLock<[Field; 2]> = LazyLock::new(|| {
            [false, true].map(|required| Field {
                wire: String::new(),
                name: String::new(),
                ty: Ty::Any,
                required,
                constant: None,
                doc: Doc::default(),
                span: Span {
                    file: 0,
                    start: 0,
                    end: 0,
                },
                alias: None,
                combine: None,
            })
        });
        Self {
            compared,
            field,
            property: &UNLISTED[usize::from(field.presence == Presence::Required)],
            direction: compared.direction,
        }
    }

    /// The same, if the field is ordinary enough to show how one is declared.
    pub fn stand_in(
        context: &Context<'t>,
        compared: &'c Compared<'t, 't>,
        field: &'c surface::Field<'t>,
    ) -> Option<Self> {
        let donor = Self::unlisted(compared, field);
        let is_scalar = |it: &Shape| {
            matches!(
                it,
                Shape::Null | Shape::Bool | Shape::Integer | Shape::Number | Shape::String
            )
        };
        let shapes = Shapes::of_field(&context.surface.payloads, field, donor.direction);
        let is_ordinary = donor.is_plain()
            && field.public
            && field.via.is_none()
            && matches!(field.source, Source::Declared(..))
            && !(compared.payload.crosses_wire && field.wire_names.is_empty())
            && shapes.all.iter().all(is_scalar);
        is_ordinary.then_some(donor)
    }

    /// Whether nothing outside its declaration, and no converter, takes part in encoding it.
    pub fn is_plain(&self) -> bool {
        let has_converter =
            matches!(self.field.source, Source::Declared(_, it) if it.converter.is_some());
        // Such as `name=data.get("name")`, which the new field gets too.
        let is_only_picked = match self.field.at.file.lang {
            Lang::Python => self.field.wire_names == [self.field.name.as_str()],
            Lang::Go | Lang::Dotnet => {
                let (wires, name) = (&self.field.wire_names, key(&self.field.name));
                !wires.is_empty() && wires.iter().all(|it| key(it) == name)
            }
            _ => false,
        };
        !has_converter
            && (!self.field.is_mapped_by_code || is_only_picked)
            && !matches!(self.field.source, Source::Getter(_))
    }
}

impl<'t> Context<'t> {
    /// Whether `field-type` faults a field. In process, any JSON stands for a class of the SDK's.
    pub fn faults(
        &self,
        direction: Direction,
        property: &Field,
        field: &surface::Field<'t>,
    ) -> bool {
        let is_class = self.surface.payloads.wire_evidence.is_none()
            && matches!(property.ty, Ty::Any | Ty::AnyButNull);
        !is_class
            && faults(
                self.model,
                &self.sampler,
                self.surface,
                self.conventions,
                direction,
                property,
                field,
            )
    }

    pub fn declaration(&self, field: &surface::Field<'t>) -> Option<Declaration<'t>> {
        let mut known = self.declarations.borrow_mut();
        known
            .entry((field.at.file, field.at.extent))
            .or_insert_with(|| self.read_declaration(field))
            .clone()
    }

    fn read_declaration(&self, field: &surface::Field<'t>) -> Option<Declaration<'t>> {
        let (list, item) = self.declaration_of(field)?;
        let typed = |it: Node<'t>| {
            it.field("type")
                .or(it.field("value").filter(|_| it.kind() == "pair"))
        };
        let ty = item
            .node()
            .find(|it| typed(it).is_some() && !it.kind().contains("attribute"))
            .first()
            .and_then(|it| typed(*it));
        let ty = ty.map(|it| {
            if it.kind() == "type_annotation" {
                it.first().unwrap_or(it)
            } else {
                it
            }
        });
        let holes = holes_of(list.file, item.code..item.end, &[field]);
        Some(Declaration {
            file: list.file,
            home: list.node.kind(),
            ty: ty.map(range),
            names_wire: holes
                .iter()
                .any(|it| it.is_string && ty.is_none_or(|ty| !range(ty).contains(&it.leaf.start))),
            item,
        })
    }
}

impl<'t> Declaration<'t> {
    pub fn type_text(&self) -> Option<&'t str> {
        Some(&self.file.text[self.ty.clone()?])
    }

    pub fn text(&self) -> &'t str {
        &self.file.text[self.item.code..self.item.end]
    }
}
