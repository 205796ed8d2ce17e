//! What `tsc --strict` tolerates.

use super::Node;
use crate::languages::compat::{Compat, Leeway, Shape, Slot};

impl Compat for Node {
    fn reads(&self, old: &Slot, new: &Slot) -> bool {
        (new.required || !old.required) && fits(new, old)
    }

    fn writes(&self, old: &Slot, new: &Slot) -> bool {
        fits(old, new)
    }

    fn leeway(&self) -> &'static [Leeway] {
        &[
            Leeway::AlikeObject,
            Leeway::BareVariant,
            Leeway::NoOutput,
            Leeway::StrayOutput,
        ]
    }
}

/// A constant has a literal type.
fn fits(from: &Slot, to: &Slot) -> bool {
    let literal = from.constant.and_then(|constant| constant.as_str());
    (to.constant.is_none() || from.constant == to.constant)
        && (assignable(&from.shape, &to.shape) || literal.is_some_and(|it| lists(&to.shape, it)))
}

fn lists(shape: &Shape, literal: &str) -> bool {
    match shape.non_null() {
        Shape::Enum(_, values) => values.contains(&literal),
        Shape::Union(_, variants) => variants.iter().any(|variant| lists(variant, literal)),
        _ => false,
    }
}

fn assignable(from: &Shape, to: &Shape) -> bool {
    from.assignable(to, &|from, to| match (from, to) {
        // An interface has no index signature, so it is no `JsonObject`.
        (Shape::Instant | Shape::Object(_), _) => false,
        (Shape::List(inner) | Shape::Map(inner), Shape::Any | Shape::AnyButNull) => {
            assignable(inner, &Shape::Any)
        }
        (Shape::Map(from), Shape::Map(to)) | (Shape::List(from), Shape::List(to)) => {
            assignable(from, to)
        }
        (_, Shape::Any | Shape::AnyButNull)
        | (Shape::Integer | Shape::Number, Shape::Integer | Shape::Number)
        | (Shape::Enum(..), Shape::String) => true,
        _ => false,
    })
}
