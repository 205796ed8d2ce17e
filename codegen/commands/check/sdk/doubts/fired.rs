//! Hooks that the dispatch table lacks because other code fires them, such as one for binary frames,
//! or one for every message that the table does not know.

use foldhash::HashSet;

use super::Doubt;
use crate::reader::Routines;
use crate::reader::facts::{Extent, Fallthrough};
use crate::reader::file::{File, Span};
use crate::reader::infer::shares;
use crate::reader::surface::{Part, Series, Surface};

/// A table that lacks more hooks than this is not searched around, since each costs a pass over a file.
const MAX_LACKING: usize = 8;

/// Why a hook that has all but its entry in `table` may be fired all the same.
pub fn apart<'a>(surface: &Surface<'a>, table: &Series<'a>, hook: usize) -> Option<Doubt<'a>> {
    by_other_code(surface, table, hook).or_else(|| with_many_others(surface, table, hook))
}

/// A handler or two may be forgotten. A table that lacks many probably serves one source of events.
/// A table that decodes a list of types has that excuse only if another table makes the type.
fn with_many_others<'a>(
    surface: &Surface<'a>,
    table: &Series<'a>,
    hook: usize,
) -> Option<Doubt<'a>> {
    let (listed, all) = (table.members.len(), surface.hooks.len());
    let style = surface.choice.chosen.first()?.listing.style;
    let lacking = all.saturating_sub(listed + table.exempt.len());
    if !shares::is_partial(lacking, all)
        || !(style.registers_by_member() || has_other_source(surface, table, hook))
    {
        return None;
    }
    let why = format!(
        "it lacks {}, but that table has only {listed} of {all} hooks, so other code may fire the rest",
        table.describe(&surface.names.wires()[hook])
    );
    Some((table.members.values().next()?.at, why))
}

/// Whether another table has the hook, and `table` has several keys of its own that are no hooks.
fn has_other_source(surface: &Surface<'_>, table: &Series<'_>, hook: usize) -> bool {
    let has_hook = |it: &Series| {
        it.part == Part::Dispatch && it.members.contains_key(&hook) && !it.exempt.contains(&hook)
    };
    let Some(entry) = table.last().filter(|_| surface.series.iter().any(has_hook)) else {
        return false;
    };
    let mut tables = entry.at.file.facts().code.tables.iter();
    tables.any(|it| {
        it.entries.iter().any(|it| it.extent == entry.at.extent)
            && shares::is_habit(it.entries.len().saturating_sub(table.members.len()))
    })
}

/// Where code uses a hook's handler, in the file of the handler or of the `table` that lacks it.
fn by_other_code<'a>(surface: &Surface<'a>, table: &Series<'a>, hook: usize) -> Option<Doubt<'a>> {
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
        let entry = table.last().map(|it| it.at).filter(|it| it.file.is(file));
        let dispatcher = entry.and_then(|it| routines.around(it.extent));
        let is_beside_table = |used: &Span<'a>| {
            dispatcher.is_some_and(|it| it.span.extent.contains(used.extent))
                && is_called(*used)
                && !is_in_entry(file, used.extent)
        };
        let atoms = file.facts().code.atoms.iter().filter(|it| !it.is_string);
        let mut uses = atoms
            .map(|it| file.span(it.extent))
            .filter(|it| it.text() == member.name);
        uses.find(|it| is_in_default(file, it.extent) || is_apart(it) || is_beside_table(it))
    };
    let used = in_file(table.last()?.at.file).or_else(|| in_file(member.at.file))?;
    let why = format!(
        "it lacks {}, but other code uses `{}` and may fire it",
        table.describe(&surface.names.wires()[hook]),
        member.name
    );
    Some((used, why))
}

/// Whether a name is called with arguments, as a handler is and its getter is not.
fn is_called(name: Span<'_>) -> bool {
    let rest = &name.file.text[name.extent.end as usize..];
    let arguments = rest.trim_start_matches(['?', '.']).strip_prefix('(');
    arguments.is_some_and(|it| !it.starts_with(')'))
}

/// Whether code runs for a key, which may be a misspelt one.
fn is_in_entry(file: &File, code: Extent) -> bool {
    let tables = file.facts().code.tables.iter();
    let mut entries = tables
        .filter(|it| it.extent.contains(code))
        .flat_map(|it| &it.entries);
    entries.any(|it| it.extent.contains(code))
}

/// Whether code runs for the keys that a table does not list.
fn is_in_default(file: &File, code: Extent) -> bool {
    let mut tables = file.facts().code.tables.iter();
    tables.any(|it| matches!(it.otherwise, Fallthrough::Runs(default) if default.contains(code)))
}
