//! Tells whether an SDK would be worse after `fix` than before.

use std::path::Path;

use foldhash::HashSet;

use super::context::Obstacle;
use super::patch::only_inserts;
use super::workbench::Workbench;
use crate::commands::check::finding::{Finding, Place, Rule};

/// The findings that `fix` has caused. `is_sent` tells whether payloads cross a wire.
pub fn new_findings<'f>(
    before: &[Finding],
    after: &'f [Finding],
    is_sent: bool,
) -> impl Iterator<Item = &'f Finding> {
    let known = HashSet::<_>::from_iter(before.iter().map(|it| (it.rule, &it.hook, &it.field)));
    let shared = HashSet::<_>::from_iter(before.iter().map(|it| (it.rule, &it.field)));
    after.iter().filter(move |it| {
        let siblings_have_it = shared.contains(&(it.rule, &it.field));
        match it.rule {
            // A copy drops zero values, inherits spare fields and stays unexported as its siblings do.
            Rule::LossyOutput => false,
            Rule::UnknownField | Rule::UnexportedType if siblings_have_it => false,
            Rule::FieldType if !is_sent && siblings_have_it => false,
            _ => !known.contains(&(it.rule, &it.hook, &it.field)),
        }
    })
}

/// Why nothing must be written, if there is a reason. `new` is one of the [`new_findings`].
pub fn harm(bench: &Workbench, new: Option<&Finding>) -> Option<Obstacle> {
    let refuse = |path, why: &str| {
        let reason = format!("nothing was written to this SDK, since {why}");
        Some(Obstacle::new(Place::new(path, None), reason))
    };
    for (old, new) in bench.changes() {
        if new.facts().damage.len() > old.map_or(0, |it| it.facts().damage.len()) {
            return refuse(&new.path, "this file would no longer parse");
        } else if old.is_some_and(|old| !only_inserts(&old.text, &new.text)) {
            return refuse(&new.path, "this file would lose some of its text");
        }
    }
    let Finding { place, message, .. } = new?;
    refuse(
        Path::new(&place.file),
        &format!("the result would have a new finding: {message}"),
    )
}
