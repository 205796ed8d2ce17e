//! What javac tolerates.

use super::Java;
use crate::languages::compat::{Compat, Leeway, Role, Shape, Slot};

impl Compat for Java {
    fn reads(&self, old: &Slot, new: &Slot) -> bool {
        match (wrapper(old), wrapper(new)) {
            (None, None) => assignable(&new.shape, &old.shape),
            (was, is) => was == is && is_same_class(&old.shape, &new.shape),
        }
    }

    fn writes(&self, old: &Slot, new: &Slot) -> bool {
        match (&old.shape, &new.shape) {
            // They are put one by one.
            (Shape::Map(from), Shape::Map(to)) if new.role == Role::Extra => assignable(from, to),
            // A constant has no setter.
            (from, to) => new.constant.is_none() && assignable(from, to),
        }
    }

    fn leeway(&self) -> &'static [Leeway] {
        &[Leeway::UnsetRequired, Leeway::UnsetConstant]
    }
}

/// The generic class in which an accessor returns the value.
fn wrapper(slot: &Slot) -> Option<&'static str> {
    let is_nullable = matches!(slot.shape, Shape::Nullable(_));
    match (slot.required, is_nullable) {
        (false, true) => Some("NullableProperty"),
        (true, false) if slot.role != Role::Variant => None,
        _ => Some("Optional"),
    }
}

/// A nullable number is boxed, and Java unboxes before it widens but does not box after.
fn assignable(from: &Shape, to: &Shape) -> bool {
    is_same_class(from, to)
        || matches!(
            (from.non_null(), to),
            (Shape::Integer, Shape::Number) | (Shape::Null, Shape::Any | Shape::AnyButNull)
        )
}

fn is_same_class(a: &Shape, b: &Shape) -> bool {
    match (a.non_null(), b.non_null()) {
        (Shape::List(a), Shape::List(b)) | (Shape::Map(a), Shape::Map(b)) => is_same_class(a, b),
        (a, b) => a.is(b),
    }
}
