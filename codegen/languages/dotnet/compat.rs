//! What the C# compiler tolerates. A nullability warning counts as an error.

use super::Dotnet;
use crate::languages::compat::{Compat, Leeway, Shape, Slot};

impl Compat for Dotnet {
    fn reads(&self, old: &Slot, new: &Slot) -> bool {
        if is_hook_optional(new) {
            // Anything is an `object?`.
            return (is_hook_optional(old) && old.shape.is(&new.shape)) || old.shape == Shape::Null;
        }
        converts(&declared(new), old)
    }

    fn writes(&self, old: &Slot, new: &Slot) -> bool {
        (is_hook_optional(old) && old.shape.is(&new.shape)) || converts(&old.shape, new)
    }

    fn leeway(&self) -> &'static [Leeway] {
        &[Leeway::UnsetConstant]
    }
}

fn is_hook_optional(slot: &Slot) -> bool {
    slot.spelled.starts_with("HookOptional<")
}

/// The type of a property, or the one in its `HookOptional`.
fn declared<'a>(slot: &Slot<'a>) -> Shape<'a> {
    match &slot.shape {
        shape if slot.required || is_hook_optional(slot) => shape.clone(),
        shape => Shape::Nullable(Box::new(shape.clone())),
    }
}

/// C# applies at most one of the implicit operators that `HookOptional` and unions declare, and
/// none to the interface of a list or a map.
fn converts(from: &Shape, slot: &Slot) -> bool {
    let to = declared(slot);
    let has_operator = |variant: &Shape| !matches!(variant, Shape::List(_) | Shape::Map(_));
    (is_standard(from, &to) && (!is_hook_optional(slot) || has_operator(from.non_null())))
        || match to.non_null() {
            Shape::Union(_, variants) if !is_hook_optional(slot) => variants
                .iter()
                .any(|variant| has_operator(variant) && is_standard(from, variant)),
            _ => false,
        }
}

fn is_standard(from: &Shape, to: &Shape) -> bool {
    match (from, to) {
        (_, Shape::Null) | (Shape::Integer, Shape::Number) => true,
        (_, Shape::Nullable(to)) => is_standard(from.non_null(), to),
        _ => is_covariant(from, to),
    }
}

/// `IReadOnlyList` is covariant in reference types, and `IReadOnlyDictionary` is invariant.
fn is_covariant(from: &Shape, to: &Shape) -> bool {
    let is_reference = |shape: &Shape| {
        matches!(
            shape.non_null(),
            Shape::String | Shape::List(_) | Shape::Map(_) | Shape::Object(_) | Shape::Union(..)
        )
    };
    from.is(to)
        || match (from, to) {
            (Shape::List(from), Shape::List(to)) if is_reference(from) => match &**to {
                Shape::Null => true,
                Shape::Nullable(to) => is_covariant(from.non_null(), to),
                to => is_covariant(from, to),
            },
            _ => false,
        }
}
