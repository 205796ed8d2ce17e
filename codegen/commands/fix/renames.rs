//! Adds a rename to the code that all payloads of a Node or Python SDK pass through.

use super::context::Context;
use super::declare::NewField;
use super::donors::{Donor, Donors};
use super::edits::{Edits, Insertion, Piece, apply, reindent};
use super::members::holes_of;
use super::outline::{List, indent_at, range};
use super::units::{self, Hole, Owners, Unit};
use crate::reader::facts::Operand;
use crate::reader::file::File;
use crate::text::lang::Lang;

/// All that such code has for one key that it renames.
pub struct Normaliser<'c, 't> {
    donor: Donor<'c, 't>,
    units: Vec<Unit<'t>>,
    holes: Vec<Hole>,
}

/// The name that the shared code gives a key already, though no type has a field for it.
pub fn existing(context: &Context<'_>, wire: &str) -> Option<String> {
    let spans = context.surface.payloads.shared_code().iter();
    let mut renames = spans.flat_map(|span| {
        span.file
            .facts()
            .code
            .renames
            .iter()
            .filter(|it| span.extent.contains(it.extent))
    });
    let rename = renames.find(|it| spelling(&it.from) == wire)?;
    Some(spelling(&rename.to).to_owned())
}

fn spelling(operand: &Operand) -> &str {
    match operand {
        Operand::Text(text) => text,
        Operand::Name(path) => path.last().map_or("", String::as_str),
    }
}

pub fn find<'c, 't>(context: &Context<'t>, donors: &Donors<'c, 't>) -> Option<Normaliser<'c, 't>> {
    if !matches!(context.sdk.lang, Lang::Node | Lang::Python) {
        return None;
    }
    donors.renamed.iter().find_map(|donor| {
        context
            .surface
            .payloads
            .shared_code()
            .iter()
            .find_map(|span| {
                let renames = span
                    .file
                    .facts()
                    .code
                    .renames
                    .iter()
                    .filter(|it| span.extent.contains(it.extent));
                let mut own = renames.filter(|it| {
                    spelling(&it.from) == donor.property.wire
                        && spelling(&it.to) == donor.field.name
                });
                Normaliser::at(
                    context,
                    *donor,
                    span.file,
                    own.next()?.extent.start as usize,
                )
            })
    })
}

impl<'c, 't> Normaliser<'c, 't> {
    fn at(_context: &Context<'t>, donor: Donor<'c, 't>, file: &'t File, at: usize) -> Option<Self> {
        let around = List::around(file, file.root(), at).into_iter();
        let routine = around
            .map(|(list, _)| list.node)
            .rfind(|it| it.field("parameters").is_some())?;
        let holes = holes_of(file, range(routine), &[donor.field]);
        let mut units = units::find(file, routine, &holes, Owners::Fields);
        // A statement that declares a variable cannot stand twice, so the key is added inside it.
        while let Some(index) = units.iter().position(|it| {
            it.item().node().kind() == "lexical_declaration"
                || it.list.is_parameters()
                || it.list.node.kind() == "lexical_declaration"
        }) {
            let outer = units.remove(index);
            units.extend(units::find(
                file,
                outer.item().node(),
                &holes,
                Owners::Fields,
            ));
        }
        (!units.is_empty()).then_some(Self {
            donor,
            units,
            holes,
        })
    }

    pub fn extend(&self, context: &Context<'t>, new: &NewField<'_, 't>, edits: &mut Edits<'t>) {
        for unit in &self.units {
            let (file, code) = (unit.file(), unit.code());
            let mut changes = context.refill(
                file,
                units::within(&self.holes, code.clone()),
                self.donor,
                &new.words,
                &new.name,
                new.property,
            );
            let ty = unit.item().node().field("type").and_then(|it| it.first());
            changes.extend(ty.map(|it| (range(it), new.ty.clone())));
            let text = reindent(
                &apply(unit.text(), code.start, changes),
                indent_at(&file.text, code.start),
                "",
            );
            edits.add(
                &unit.list,
                Insertion::After(unit.index),
                Piece { text, breaks: 1 },
            );
        }
    }
}
