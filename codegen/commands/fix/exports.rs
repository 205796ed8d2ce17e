//! Exports a new hook's types from a Node package whose entry point names none of its siblings'.

use std::rc::Rc;

use super::comments::name_of;
use super::context::Context;
use super::edits::{Edits, Insertion, Piece};
use super::order::sorted_slot;
use super::outline::List;
use crate::reader::read::tree::unquote;
use crate::reader::resolve::{Decl, Exports};
use crate::text::lang::Lang;

/// Adds each type that is out of reach to the list that the entry point exports from its file.
pub fn export<'t>(
    context: &Context<'t>,
    hooks: impl Iterator<Item = usize>,
    edits: &mut Edits<'t>,
) {
    let program = context.surface.program;
    if program.lang != Lang::Node {
        return;
    }
    let units = hooks
        .flat_map(|hook| context.layout().units_of(hook))
        .filter(|it| it.is_top && it.text().starts_with("export "));
    let declared = units.filter_map(|it| {
        let ty = it
            .file()
            .types_named(name_of(it.item().node())?)
            .find(|it| !it.is_value)?;
        Some(Decl {
            file: it.file(),
            ty,
        })
    });
    let mut types = Vec::from_iter(declared);
    types.sort_by_key(|it| it.name());
    let exports = Exports::follow(program, &types);
    for decl in types.into_iter().filter(|it| !exports.reaches(*it)) {
        let entry_point = program
            .files
            .iter()
            .find(|it| it.stem() == "index" && it.folder() == decl.file.folder());
        let list = entry_point.and_then(|file| {
            let is_from_there = |source: &str| {
                unquote(source).split('.').nth(1) == Some(&format!("/{}", decl.file.stem()))
            };
            let statements = file.root().children_of("export_statement").into_iter();
            let mut statements = statements
                .filter(|it| it.has_token("type") && is_from_there(it.field_text("source")));
            Some(Rc::new(List::of(
                file,
                statements.next()?.child("export_clause")?,
            )))
        });
        if let Some(list) = list.filter(|it| !it.items.is_empty()) {
            let slot = sorted_slot(&list, &list.items[0], decl.name())
                .unwrap_or(Insertion::After(list.items.len() - 1));
            edits.add(
                &list,
                slot,
                Piece {
                    text: decl.name().to_owned(),
                    breaks: 1,
                },
            );
        }
    }
}
