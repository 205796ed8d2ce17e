//! Hooks whose identifiers are right, but whose string is not the wire name, as the other hooks' is.

use std::collections::{BTreeMap, BTreeSet};

use super::Doubt;
use crate::reader::facts::TypeExpr;
use crate::reader::file::{Author, Span};
use crate::reader::infer::shares;
use crate::reader::names::key;
use crate::reader::styles::{Member, Style};
use crate::reader::surface::Surface;

/// The string that a hook has in one place.
struct Tag<'s, 'a> {
    hook: usize,
    text: &'s str,
    at: Span<'a>,
}

/// By hook, its string in a place where nearly all hooks have their wire names, and it has not.
pub fn odd_ones<'a>(surface: &Surface<'a>) -> BTreeMap<usize, Doubt<'a>> {
    let wires = surface.names.wires();
    let all = surface.hooks.range(..surface.wanted).count();
    let mut found = BTreeMap::new();
    for tags in in_inputs(surface).chain(in_lists(surface)) {
        let right = tags.iter().filter(|it| it.text == wires[it.hook]);
        let right = BTreeSet::from_iter(right.map(|it| it.hook));
        if !shares::is_habit(right.len()) || !shares::is_nearly_all(right.len(), all) {
            continue;
        }
        for Tag { hook, text, at } in tags.into_iter().filter(|it| !right.contains(&it.hook)) {
            let why = format!(
                "its string is {text:?} where the other hooks have their wire names, so the SDK may never receive it"
            );
            found.entry(hook).or_insert((at, why));
        }
    }
    found
}

/// For each name of a field, the strings that the inputs fix it to.
fn in_inputs<'s, 'a>(surface: &'s Surface<'a>) -> impl Iterator<Item = Vec<Tag<'s, 'a>>> {
    let mut by_field: BTreeMap<&str, Vec<Tag>> = BTreeMap::new();
    for (&hook, it) in surface.hooks.range(..surface.wanted) {
        for field in it.input.known().into_iter().flat_map(|it| &it.fields) {
            if let TypeExpr::Literal(value) = field.ty.expr
                && let Some(text) = value.as_str()
            {
                let at = field.at;
                by_field
                    .entry(&field.name)
                    .or_default()
                    .push(Tag { hook, text, at });
            }
        }
    }
    by_field.into_values()
}

/// For each hand-written list of names, the values of its members.
fn in_lists<'s, 'a>(surface: &'s Surface<'a>) -> impl Iterator<Item = Vec<Tag<'s, 'a>>> {
    let candidates = surface.choice.chosen.iter().chain(&surface.choice.others);
    let lists = (candidates.map(|it| &it.listing))
        .filter(|it| it.style == Style::Names && it.at.file.author == Author::Person);
    lists.map(|list| {
        // A member that has a variant of its hook's name may well have that as its string too.
        let is_own_name = |hook: usize, it: &Member| {
            let text = it.value.as_deref().unwrap_or_default();
            key(text) == key(&it.name) && surface.names.by_spelling(text) != Some(hook)
        };
        let members =
            (list.hooks()).filter(|(hook, it)| *hook < surface.wanted && !is_own_name(*hook, it));
        let tags = members.filter_map(|(hook, it)| {
            Some(Tag {
                hook,
                text: it.value.as_deref()?,
                at: it.at,
            })
        });
        tags.collect()
    })
}
