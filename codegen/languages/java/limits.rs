//! The JVM's limit of 64 KiB on the code that initializes the constants of one class.

use crate::schema::model::{Field, Kind, Ty, Variant};

const MAX_BYTES: usize = 65_000;
/// An instruction that loads, stores or calls.
const STEP: usize = 3;

/// Whether the class of a type would pass the limit.
pub fn is_too_large(kind: &Kind) -> bool {
    let steps: usize = match kind {
        Kind::Enum(values) => 3 * values.len(),
        Kind::Object(object) => object.fields.iter().map(field_steps).sum(),
        Kind::Union(union) => union.variants.iter().map(variant_steps).sum(),
    };
    steps * STEP > MAX_BYTES
}

fn field_steps(field: &Field) -> usize {
    4 + codec_steps(&field.ty) + 2 * usize::from(field.constant.is_some())
}

fn variant_steps(variant: &Variant) -> usize {
    4 + codec_steps(&variant.ty) + 2 * variant.tags.len() + 5 * variant.guards.len()
}

fn codec_steps(ty: &Ty) -> usize {
    match ty {
        Ty::List(inner) | Ty::Map(inner) | Ty::Nullable(inner) => 1 + codec_steps(inner),
        // Two method references, which are longer instructions, and a call.
        Ty::Named(_) => 5,
        _ => 1,
    }
}
