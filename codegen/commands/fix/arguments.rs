//! Calls that pass a payload's fields by position, which a copy with other fields can break.

use super::outline::List;
use super::units::Unit;
use crate::reader::resolve::Decl;

/// Whether a unit is an argument that its function needs, as `message` is in `speak(message, options)`.
/// A call that takes only fields, or that builds or handles the payload, loses it with the field.
/// `is_named_for_hook` tells whether a range of the file names the hook.
pub fn is_needed(
    unit: &Unit<'_>,
    all: &[Unit<'_>],
    is_named_for_hook: impl Fn(usize, usize) -> bool,
) -> bool {
    let (list, text) = (&unit.list, &unit.file().text);
    let start = list.node.extent().start as usize;
    let callee = text[..start]
        .rsplit(|it: char| !it.is_alphanumeric() && it != '_')
        .next()
        .unwrap_or_default();
    let is_field = |index: usize| {
        all.iter()
            .any(|it| it.item().code == list.items[index].code)
    };
    matches!(list.node.kind(), "arguments" | "argument_list")
        && unit.item().node().kind() != "keyword_argument"
        && !matches!(
            callee,
            "cls" | "this" | "super" | "base" | "new" | "hash" | "Combine"
        )
        && !is_named_for_hook(start - callee.len(), start)
        && !(0..list.items.len()).all(is_field)
}

/// Whether a type of C# or Java can be built with this many arguments, as far as its declaration shows.
pub fn takes(payload: Decl<'_>, count: usize) -> bool {
    let Some(declaration) = payload.file.root().parent_of(payload.ty.at) else {
        return true;
    };
    let body = declaration.field("body").into_iter();
    let constructors = body
        .flat_map(|it| it.children_of("constructor_declaration"))
        .chain([declaration]);
    let lists = constructors.filter_map(|it| it.field("parameters").or(it.child("parameter_list")));
    let mut lists = lists.map(|it| List::of(payload.file, it)).peekable();
    lists.peek().is_none()
        || lists.any(|list| {
            let required = list
                .items
                .iter()
                .filter(|it| !list.text(it).contains(" = "));
            (required.count()..=list.items.len()).contains(&count)
        })
}
