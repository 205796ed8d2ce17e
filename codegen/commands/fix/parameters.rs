//! Where a new field's parameter goes in Python and Node, and whether callers may leave it out.
//!
//! These languages have no overloads, so an old call keeps working only if the new parameter has a
//! default and comes after all that the call passes by position.

use super::companions::Companion;
use super::declare::{NewField, Target};
use super::edits::Insertion;
use super::members::Members;
use super::outline::{Item, List};
use crate::text::lang::Lang;

const BREAKS_CALLS: &str = "one more parameter would break the code that builds it";

/// Gives each new parameter its place and its default, or tells why it can have none.
pub fn settle<'t>(
    members: &Members<'_, 't>,
    home: &List<'t>,
    target: &Target<'_, 't>,
    new: &NewField<'_, 't>,
    companions: &mut [Companion<'t>],
) -> Result<(), String> {
    let lang = target.file.lang;
    let Some(owner) = (target.owner).filter(|_| matches!(lang, Lang::Node | Lang::Python)) else {
        return Ok(());
    };
    // Such as `constructor(public name: string, options: Options)`.
    if !target.is_fresh && home.is_parameters() {
        let last = home.items.last();
        if last.is_some_and(|it| field_at(members, home, it).is_none()) {
            return Err(BREAKS_CALLS.to_owned());
        }
    }
    let is_passed = companions.iter().any(is_passed_by_position);
    let mut displaced = None;
    for Companion { unit, slot, text } in companions.iter_mut() {
        let list = &*unit.list;
        let is_own = list.file.is(owner.file) && owner.ty.extent.contains(list.node.extent());
        let Some(text) = text.as_mut().filter(|_| list.is_parameters() && is_own) else {
            continue;
        };
        let next = match *slot {
            Insertion::After(index) => index + 1,
            Insertion::Before(index) => index,
            Insertion::Only => 0,
        };
        let is_star = |it: &Item<'t>| list.text(it).starts_with('*');
        let positional = &list.items[..list.items.iter().take_while(|it| !is_star(it)).count()];
        let later = positional.get(next..).unwrap_or_default();
        if new.property.required {
            *text = without_default(text);
            let default = positional.iter().position(has_default);
            if let Some(index) = default.filter(|it| *it < next && next <= positional.len()) {
                *slot = Insertion::Before(index);
                displaced = field_at(members, list, &list.items[index]);
            }
        } else if target.is_fresh {
            if later.iter().all(has_default) {
                *text = with_default(lang, text);
            }
        } else {
            let last = (list.items.iter()).rposition(|it| !list.text(it).starts_with("**"));
            let last = last.unwrap_or(unit.index);
            let is_moved = next <= last;
            if list.text(&list.items[last]).starts_with("...") || (is_moved && is_passed) {
                return Err(BREAKS_CALLS.to_owned());
            }
            (*slot, *text) = (Insertion::After(last), with_default(lang, text));
        }
    }
    // An argument keeps step with its parameter.
    for it in companions.iter_mut().filter(|it| is_passed_by_position(it)) {
        let list = &it.unit.list;
        let is_displaced = |item| displaced.is_some() && field_at(members, list, item) == displaced;
        if let Some(index) = list.items.iter().position(is_displaced) {
            it.slot = Insertion::Before(index);
        }
    }
    Ok(())
}

/// The field that an item of a list is for.
fn field_at<'t>(members: &Members<'_, 't>, list: &List<'t>, item: &Item<'t>) -> Option<usize> {
    let mut units = members.units.iter();
    let unit = units.find(|it| it.file().is(list.file) && it.item().code == item.code)?;
    Some(unit.owner)
}

fn is_passed_by_position(companion: &Companion<'_>) -> bool {
    let unit = &companion.unit;
    matches!(unit.list.node.kind(), "arguments" | "argument_list")
        && unit.item().node().kind() != "keyword_argument"
}

fn has_default(parameter: &Item<'_>) -> bool {
    let node = parameter.node();
    node.kind() == "optional_parameter" || node.field("value").is_some()
}

/// A parameter's code that is split after its name, and after the comments above it.
fn split_at_name(text: &str) -> (&str, &str) {
    let is_comment = |it: &&str| it.trim_start().starts_with(['#', '/', '*']);
    let comments = text.split_inclusive('\n').take_while(is_comment);
    let start = comments.map(str::len).sum::<usize>();
    let end = text[start..].find(['?', ':', '=']);
    text.split_at(end.map_or(text.len(), |it| start + it))
}

fn with_default(lang: Lang, text: &str) -> String {
    let (name, rest) = split_at_name(text);
    match lang {
        _ if rest.starts_with(['?', '=']) || rest.contains(" = ") => text.to_owned(),
        Lang::Python if rest.is_empty() => format!("{name}=None"),
        Lang::Python => format!("{text} = None"),
        // JavaScript lets a call leave any argument out.
        _ if rest.is_empty() => text.to_owned(),
        _ => format!("{name}?{rest}"),
    }
}

fn without_default(text: &str) -> String {
    let (name, rest) = split_at_name(text);
    let bare = ["None", "null", "undefined"]
        .iter()
        .find_map(|it| rest.strip_suffix(it)?.trim_end().strip_suffix('='));
    let rest = bare.map_or(rest, str::trim_end);
    format!("{name}{}", rest.trim_start_matches('?'))
}
