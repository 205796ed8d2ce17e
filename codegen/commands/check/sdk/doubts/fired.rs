//! Hooks that the dispatch table lacks because other code fires them, such as one for binary frames,
//! or one for every message that the table does not know.

use std::collections::HashSet;

use super::Doubt;
use crate::reader::Routines;
use crate::reader::facts::{Extent, Fallthrough};
use crate::reader::file::{File, Span};
use crate::reader::surface::{Series, Surface};

/// A table that lacks more hooks than this is not searched around, since each costs a pass over a file.
const MAX_LACKING: usize = 8;

/// Where code uses a hook's handler, in the file of the handler or of the `table` that lacks it.
pub fn apart<'a>(surface: &Surface<'a>, table: &Series<'a>, hook: usize) -> Option<Doubt<'a>> {
    if surface.hooks.len().saturating_sub(table.members.len()) > MAX_LACKING {
        return None;
    }
    let style = surface.choice.chosen.first()?.listing.style;
    let member_of = |hook: &usize| surface.hooks.get(hook)?.member.as_ref();
    let member = member_of(&hook).filter(|it| style.registers_by_member() && it.value.is_none())?;
    let listed = table.members.keys().filter_map(member_of);
    let listed: HashSet<&str> = listed.map(|it| it.name.as_str()).collect();
    let in_file = |file: &'a File| {
        let routines = Routines::of(file);
        // Code for all handlers, such as a guard or the overloads that register them, fires none.
        let for_all = routines
            .iter()
            .filter(|it| it.span.atoms().any(|(_, text)| listed.contains(text)));
        let for_all: HashSet<&str> = for_all.map(|it| it.name).collect();
        let is_apart = |used: &Span<'a>| {
            routines.around(used.extent).is_some_and(|it| {
                // A function that is named after the hook is what the missing entry would call.
                !for_all.contains(it.name) && surface.names.find(it.name).is_none()
            })
        };
        let atoms = file.facts().code.atoms.iter().filter(|it| !it.is_string);
        let mut uses = atoms
            .map(|it| file.span(it.extent))
            .filter(|it| it.text() == member.name);
        uses.find(|it| is_in_default(file, it.extent) || is_apart(it))
    };
    let used = in_file(table.last()?.at.file).or_else(|| in_file(member.at.file))?;
    let why = format!(
        "it lacks {}, but other code uses `{}` and may fire it",
        table.describe(&surface.names.wires()[hook]),
        member.name
    );
    Some((used, why))
}

/// Whether code runs for the keys that a table does not list.
fn is_in_default(file: &File, code: Extent) -> bool {
    let mut tables = file.facts().code.tables.iter();
    tables.any(|it| matches!(it.otherwise, Fallthrough::Runs(default) if default.contains(code)))
}
