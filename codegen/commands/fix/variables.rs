//! The variables of a unit, and the names that they get in its copy.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::context::Context;
use super::edits::Edit;
use super::units::Unit;
use crate::text::naming::words;

/// The variables that code gives a value.
pub fn assigned(code: &str) -> impl Iterator<Item = &str> {
    static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|[\s(])([a-z][a-zA-Z0-9_]*) :?= ").expect("the pattern is valid")
    });
    (ASSIGNMENT.captures_iter(code)).filter_map(|it| Some(it.get(1)?.as_str()))
}

/// The name of a Go method's receiver.
pub fn receiver<'t>(unit: &Unit<'t>) -> Option<&'t str> {
    let parameter = unit.item().node().field("receiver")?.first()?;
    Some(parameter.field("name")?.text())
}

/// Renames the variable of `out var a` or `is string a` in C#, which lives on after its statement.
pub fn without_clash(unit: &Unit<'_>, prefix: &str) -> Vec<Edit> {
    let node = unit.item().node();
    let declared =
        node.find(|it| matches!(it.kind(), "declaration_expression" | "declaration_pattern"));
    let names = Vec::from_iter(declared.iter().map(|it| it.field_text("name")));
    renamed(unit, |name| {
        match names.iter().position(|it| *it == name)? {
            0 => Some(format!("{prefix}Value")),
            number => Some(format!("{prefix}Value{}", number + 1)),
        }
    })
}

impl<'t> Context<'t> {
    /// Renames the variables that are named after a sibling, for the hook `to`: those that only it
    /// has, such as `postInput`, and a receiver that is its initial, if the `others` have theirs.
    pub fn rename_variables(
        &self,
        unit: &Unit<'t>,
        others: &[&Unit<'t>],
        to: &[String],
    ) -> Vec<Edit> {
        let is_own = |name: &&str| {
            words(name).len() > 1
                && self.surface.names.find(name).is_none()
                && others.iter().all(|it| !it.text().contains(*name))
        };
        let own: BTreeSet<&str> = assigned(unit.text()).filter(is_own).collect();
        let initial_of = |it: &Unit<'t>| {
            receiver(it).filter(|name| self.words(it.owner)[0].get(..1) == Some(name))
        };
        let differs =
            |name: &&str| (others.iter().filter_map(|it| initial_of(it))).any(|it| it != *name);
        let is_free = |new: &&str| {
            new.starts_with(char::is_alphabetic) && unit.atoms().all(|(_, it)| it != *new)
        };
        let initial = initial_of(unit).filter(differs);
        renamed(unit, |name| match own.contains(name) {
            true => {
                let new = [to, &words(name)[words(name).len() - 1..]].concat();
                Some(self.speller.spell(&new, name, 0..name.len()))
            }
            false if initial == Some(name) => to[0].get(..1).filter(is_free).map(str::to_owned),
            false => None,
        })
    }
}

/// Replaces each identifier for which `new_name` has another.
fn renamed(unit: &Unit<'_>, new_name: impl Fn(&str) -> Option<String>) -> Vec<Edit> {
    let names = unit.atoms().filter(|(atom, _)| !atom.is_string);
    names
        .filter_map(|(atom, name)| Some((atom.extent.range(), new_name(name)?)))
        .collect()
}
