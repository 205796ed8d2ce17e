//! Finds the functions that fill or convert a payload which all hooks share. They name no hook, so
//! they are in no hook's units.

use std::collections::BTreeSet;

use super::context::Context;
use super::members::{Members, holes_of};
use super::outline::range;
use super::supersets::MIN_FIELDS;
use crate::reader::file::{Author, File};
use crate::reader::infer::shares;
use crate::reader::read::FileKind;
use crate::reader::read::tree::Node;
use crate::reader::resolve::Decl;

/// The functions that name `owner` and most of its fields.
pub fn relays<'t>(
    context: &Context<'t>,
    owner: Decl<'t>,
    members: &Members<'_, 't>,
) -> Vec<(&'t File, Node<'t>)> {
    let fields = &members.fields;
    let is_most = |count| count >= MIN_FIELDS && shares::is_most(count, fields.len());
    let may_have = |file: &&File| {
        file.author == Author::Person
            && file.kind == FileKind::Source
            && file.text.contains(owner.name())
            && is_most(
                fields
                    .iter()
                    .filter(|it| file.text.contains(&it.name))
                    .count(),
            )
    };
    let is_function = |it: Node| {
        it.field("parameters").is_some()
            && it.field("body").is_some()
            && !it.kind().contains("record")
    };
    let mut found = Vec::new();
    for file in context.surface.program.files.iter().filter(may_have) {
        let is_relay = |function: &Node| {
            let holes = || holes_of(file, range(*function), fields).into_iter();
            function.text().contains(owner.name())
                && is_most(BTreeSet::from_iter(holes().map(|it| it.owner)).len())
        };
        let functions = file.root().find(is_function).into_iter();
        found.extend(functions.filter(is_relay).map(|it| (file, it)));
    }
    found
}
