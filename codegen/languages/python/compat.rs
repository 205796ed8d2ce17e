//! What `mypy --strict` tolerates.

use super::Python;
use crate::languages::compat::{Compat, Leeway, Shape, Slot};

impl Compat for Python {
    fn reads(&self, old: &Slot, new: &Slot) -> bool {
        let is_unset = |slot: &Slot| !slot.required && slot.shape.accepts_null();
        (is_unset(old) || !is_unset(new)) && assignable(&annotation(new), &annotation(old))
    }

    fn writes(&self, old: &Slot, new: &Slot) -> bool {
        assignable(&old.shape, &annotation(new))
    }

    fn leeway(&self) -> &'static [Leeway] {
        &[
            Leeway::UnsetConstant,
            Leeway::BareVariant,
            Leeway::NoOutput,
            Leeway::StrayTag,
        ]
    }
}

/// The type of an attribute, in which `None` can stand for an absent property.
fn annotation<'a>(slot: &Slot<'a>) -> Shape<'a> {
    match &slot.shape {
        shape if slot.required || shape.accepts_null() => shape.clone(),
        Shape::AnyButNull => Shape::Any,
        shape => Shape::Nullable(Box::new(shape.clone())),
    }
}

fn assignable(from: &Shape, to: &Shape) -> bool {
    from.assignable(to, &|from, to| match (from, to) {
        (Shape::Instant | Shape::Object(_), _) => false,
        // A `JsonObject` holds `typing.Any`. Other containers are invariant.
        (Shape::Map(from), Shape::Map(to)) if **from == Shape::Any || **to == Shape::Any => true,
        (Shape::Map(from), Shape::Map(to)) | (Shape::List(from), Shape::List(to)) => {
            assignable(from, to) && assignable(to, from)
        }
        (_, Shape::Any | Shape::AnyButNull)
        | (Shape::Bool | Shape::Integer, Shape::Integer | Shape::Number)
        | (Shape::Enum(..), Shape::String) => true,
        _ => false,
    })
}
