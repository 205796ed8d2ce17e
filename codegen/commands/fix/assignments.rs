//! The statements by which a constructor or a setter stores a parameter in its field.

use super::outline::range;
use super::units::{Hole, Unit, within};
use crate::reader::read::tree::Node;

/// An assignment such as `this.name = requireNonNull(name)`.
pub struct Stored<'t, 'h> {
    /// Its right side.
    pub value: Node<'t>,
    /// Where that names the parameter.
    pub parameter: &'h Hole,
}

/// The assignments in a unit that store its field's parameter. `holes` are the unit's.
pub fn stored<'t, 'h>(unit: &Unit<'t>, holes: &'h [Hole]) -> Vec<Stored<'t, 'h>> {
    let (node, text) = (unit.item().node(), &unit.file().text);
    let routine = node.field("parameters").map(|_| node).or(unit.routine);
    let Some(parameters) = routine.and_then(|it| it.field("parameters")) else {
        return Vec::new();
    };
    let names = parameters.find_kind("identifier");
    let is_parameter = |hole: &&Hole| {
        let name = &text[hole.leaf.clone()];
        !hole.is_string
            && !text[..hole.leaf.start].ends_with('.')
            && names.iter().any(|it| it.text() == name)
    };
    let read = |assignment: Node<'t>| {
        let (field, value) = (assignment.field("left")?, assignment.field("right")?);
        within(holes, range(field)).first()?;
        let parameter = within(holes, range(value)).iter().find(is_parameter)?;
        Some(Stored { value, parameter })
    };
    let assignments = node.find(|it| matches!(it.kind(), "assignment" | "assignment_expression"));
    assignments.into_iter().filter_map(read).collect()
}
