//! Calls that pass a payload's fields by position, which a copy with other fields can break.

use super::outline::List;
use super::units::Unit;
use crate::reader::file::File;
use crate::reader::read::tree::Node;
use crate::reader::resolve::Decl;
use crate::text::lang::Lang;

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

/// The places in a file of C# or Java that build `payload` with arguments that no constructor takes.
pub fn miscounted<'t>(file: &'t File, payload: Decl<'t>) -> Vec<Node<'t>> {
    let declaration = payload.file.root().parent_of(payload.ty.at);
    let Some(declaration) = declaration.filter(|_| matches!(file.lang, Lang::Dotnet | Lang::Java))
    else {
        return Vec::new();
    };
    let others = declaration
        .field("body")
        .map(|it| it.children_of("constructor_declaration"));
    let constructors = others.into_iter().flatten().chain([declaration]);
    let parameters =
        constructors.filter_map(|it| it.field("parameters").or(it.child("parameter_list")));
    let counts = Vec::from_iter(parameters.map(|it| {
        let list = List::of(payload.file, it);
        let required = list
            .items
            .iter()
            .filter(|it| !list.text(it).contains(" = "));
        required.count()..=list.items.len()
    }));
    let is_miscounted = |it: Node| {
        let count = || it.field("arguments").map_or(0, |it| it.children().len());
        it.kind() == "object_creation_expression"
            && it.field_text("type") == payload.name()
            && !counts.is_empty()
            && counts.iter().all(|it| !it.contains(&count()))
    };
    file.root().find(is_miscounted)
}
