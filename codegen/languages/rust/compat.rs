//! What rustc tolerates.

use super::Rust;
use crate::languages::compat::{Compat, Leeway, Role, Shape, Slot};

impl Compat for Rust {
    fn reads(&self, old: &Slot, new: &Slot) -> bool {
        let options = |slot: &Slot| {
            usize::from(!slot.required) + usize::from(matches!(slot.shape, Shape::Nullable(_)))
        };
        options(old) == options(new)
            && old.shape.non_null().is(new.shape.non_null())
            && is_boxed(old) == is_boxed(new)
    }

    fn writes(&self, old: &Slot, new: &Slot) -> bool {
        let is_same = old.shape.is(&new.shape) && is_boxed(old) == is_boxed(new);
        if new.role != Role::Property {
            return is_same;
        }
        // A required property is an argument of `new`, and an optional one has a `with_` method.
        if old.required != new.required || new.constant.is_some() {
            return false;
        }
        // These arguments are `impl Into`.
        is_same
            || match &new.shape {
                Shape::Any | Shape::AnyButNull => is_into_value(&old.shape),
                Shape::Union(_, variants) if old.shape != new.shape => {
                    !is_boxed(new) && variants.iter().any(|variant| variant.is(&old.shape))
                }
                Shape::Object(_) | Shape::Union(..) => old.shape == new.shape,
                _ => false,
            }
    }

    fn leeway(&self) -> &'static [Leeway] {
        &[Leeway::UnsetConstant]
    }
}

/// A member on a cycle is boxed. No type of the schema is generic, so none can be mistaken for this.
fn is_boxed(slot: &Slot) -> bool {
    slot.spelled.contains("Box<")
}

fn is_into_value(shape: &Shape) -> bool {
    match shape {
        Shape::List(inner) | Shape::Nullable(inner) => is_into_value(inner),
        Shape::Map(value) => value.is(&Shape::Any),
        Shape::Instant | Shape::Object(_) | Shape::Enum(..) | Shape::Union(..) => false,
        _ => true,
    }
}
