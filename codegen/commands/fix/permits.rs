//! Adds a new hook's types in Java to the `permits` clause of each sealed type that they extend.

use std::rc::Rc;

use super::comments::name_of;
use super::context::Context;
use super::edits::{Edits, Insertion, Piece};
use super::outline::List;
use super::units::Unit;
use crate::reader::resolve::{Scope, Symbol};
use crate::text::lang::Lang;

pub fn write<'t>(context: &Context<'t>, hooks: impl Iterator<Item = usize>, edits: &mut Edits<'t>) {
    if context.sdk.lang != Lang::Java {
        return;
    }
    let units = hooks.flat_map(|hook| context.layout().units_of(hook));
    for unit in units.filter(|it| it.is_top) {
        let Some(name) = name_of(unit.item().node()) else {
            continue;
        };
        for list in clauses(context, unit) {
            if list.items.iter().all(|it| list.text(it) != name) {
                let slot = Insertion::After(list.items.len() - 1);
                let text = name.to_owned();
                edits.add(&Rc::new(list), slot, Piece { text, breaks: 1 });
            }
        }
    }
}

/// The lists of permitted types in the direct bases of the type that `unit` declares.
fn clauses<'t>(context: &Context<'t>, unit: &Unit<'t>) -> Vec<List<'t>> {
    let heads = ["superclass", "interfaces"].map(|it| unit.item().node().field(it));
    let bases = heads
        .into_iter()
        .flatten()
        .flat_map(|it| it.find_kind("type_identifier"));
    let clause = |name: &str| {
        let program = context.surface.program;
        let Symbol::Type(base) = program.lookup(&[name.to_owned()], Scope::of(unit.file())) else {
            return None;
        };
        let permits = context
            .declaration_at(base.file, base.ty.at)?
            .field("permits")?;
        let mut list = List::of(base.file, permits.child("type_list")?);
        list.separator = ",";
        Some(list).filter(|it| !it.items.is_empty())
    };
    bases.filter_map(|it| clause(it.text())).collect()
}
