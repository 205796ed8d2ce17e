//! Gives a new payload in Rust the traits that most payloads derive.

use std::collections::BTreeSet;

use super::context::Context;
use super::edits::Edit;
use super::imports::identifiers;
use super::outline::{line_start, range};
use super::units::Unit;
use crate::reader::infer::shares;
use crate::reader::resolve::Decl;
use crate::text::lang::Lang;

/// The siblings with a payload that implements by hand what most payloads derive. Few hooks have
/// such an `impl`, so a copy would have neither.
pub fn hand_made(context: &Context<'_>, siblings: &[usize]) -> BTreeSet<usize> {
    if context.sdk.lang != Lang::Rust {
        return BTreeSet::new();
    }
    let payloads = siblings.iter().flat_map(|it| context.payloads_of(*it));
    let all = Vec::from_iter(payloads.filter_map(|it| {
        let decl = it.payload.decl()?;
        Some((it.hook, decl, derived(decl)))
    }));
    let traits = BTreeSet::from_iter(all.iter().flat_map(|(.., it)| it));
    let usual = Vec::from_iter(traits.into_iter().filter(|name| {
        let deriving = all.iter().filter(|(.., it)| it.contains(*name));
        shares::is_most(deriving.count(), all.len())
    }));
    let implements = |decl: Decl<'_>, name: &str| {
        let text = &decl.file.text;
        let tail = format!(" for {} ", decl.name());
        let mut places = text.match_indices(&tail);
        places.any(|(at, _)| identifiers(&text[line_start(text, at)..at]).any(|it| it == name))
    };
    let odd = all.iter().filter(|(_, decl, own)| {
        (usual.iter()).any(|name| !own.contains(*name) && implements(*decl, name))
    });
    odd.map(|(hook, ..)| *hook).collect()
}

/// The names in the `derive` attributes above a type.
fn derived<'t>(decl: Decl<'t>) -> BTreeSet<&'t str> {
    let text = &decl.file.text;
    let above = text[..line_start(text, decl.ty.at.start as usize)].lines();
    let head = above
        .rev()
        .map(str::trim)
        .take_while(|it| it.starts_with(['#', '/']));
    let lists = head.filter_map(|it| it.strip_prefix("#[derive("));
    lists.flat_map(identifiers).collect()
}

/// Takes each trait that demands something of every field, as `Copy` and `Eq` do, out of the copy of
/// a type, unless half of the `others` derive it too. The new fields may not have it.
pub fn without_own_traits(unit: &Unit<'_>, others: &[&Unit<'_>]) -> Option<Edit> {
    const DEMANDING: &[&str] = &["Copy", "Eq", "Hash", "Ord", "PartialOrd"];
    let list_of = |unit: &Unit<'_>| {
        let head = &unit.file().text[unit.item().code..range(unit.item().node()).start];
        let start = head.find("#[derive(")? + "#[derive(".len();
        let end = start + head[start..].find(')')?;
        Some(unit.item().code + start..unit.item().code + end)
    };
    let list = list_of(unit).filter(|_| unit.item().node().kind() == "struct_item")?;
    let lists = Vec::from_iter(
        others
            .iter()
            .filter_map(|it| Some(&it.file().text[list_of(it)?])),
    );
    let is_kept = |name: &&str| {
        let having = lists
            .iter()
            .filter(|it| identifiers(it).any(|it| it == *name));
        !DEMANDING.contains(name) || having.count() * 2 >= lists.len()
    };
    let names = unit.file().text[list.clone()].split(',').map(str::trim);
    let (kept, lost): (Vec<_>, Vec<_>) = names.filter(|it| !it.is_empty()).partition(is_kept);
    (!lost.is_empty() && !kept.is_empty()).then(|| (list, kept.join(", ")))
}
