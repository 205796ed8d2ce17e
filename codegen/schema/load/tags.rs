//! What tells the variants of a union apart, and in which order they are tried.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::names::Name;
use crate::schema::model::{Field, Kind, Object, Ty, TypeDef, TypeId, Variant};

/// How many variants each one is compared with, to find what it would alter.
const MAX_RIVALS: usize = 32;

/// Finds the tag or the guards of every union, now that all fields are known.
pub fn discriminate(
    types: &mut [TypeDef],
    names: &[Name],
    sole_values: &HashMap<(TypeId, String), Value>,
) {
    let mut fixed_fields = Vec::new();
    for index in 0..types.len() {
        let Kind::Union(union) = &types[index].kind else {
            continue;
        };
        let objects: Vec<Option<&Object>> = union
            .variants
            .iter()
            .map(|variant| object_of(types, &variant.ty))
            .collect();
        let has_map = union
            .variants
            .iter()
            .any(|variant| matches!(variant.ty, Ty::Map(_)));
        let candidates: Vec<&Object> = objects.iter().flatten().copied().collect();
        let tag = find_tag(types, &candidates).filter(|_| !has_map);
        let is_contested = tag.is_none() && candidates.len() + usize::from(has_map) > 1;
        let mut marks = Vec::new();
        for (variant, object) in union.variants.iter().zip(&objects) {
            let fields = object.map_or(&[][..], |object| &object.fields);
            let (mut tags, mut guards) = (Vec::new(), Vec::new());
            for field in fields
                .iter()
                .filter(|field| tag.as_ref().is_none_or(|tag| *tag == field.wire))
            {
                let sole = variant
                    .ty
                    .named()
                    .and_then(|id| sole_values.get(&(id, field.wire.clone())));
                let values =
                    sole.map_or_else(|| allowed(types, field), |value| vec![value.clone()]);
                let is_only =
                    values.len() == 1 && (field.constant.is_some() || candidates.len() > 1);
                if is_only
                    && field.required
                    && (sole.is_some() || field.ty.named().is_some_and(|id| !names[id.0].is_own()))
                {
                    fixed_fields.extend(
                        variant
                            .ty
                            .named()
                            .map(|id| (id, field.wire.clone(), values[0].clone())),
                    );
                }
                if tag.is_some() {
                    tags.extend(values.iter().filter_map(Value::as_str).map(str::to_owned));
                } else if is_only {
                    guards.push((field.wire.clone(), values[0].clone()));
                }
            }
            let demands = fields.iter().filter(|field| field.required).count() + guards.len();
            let demands = demands + usize::from(object.is_some());
            let mut rivals = union
                .variants
                .iter()
                .take(MAX_RIVALS)
                .filter(|_| tag.is_none());
            let is_lossy = rivals.any(|rival| alters(types, &variant.ty, &rival.ty));
            marks.push((
                tags,
                guards,
                (Reverse(if is_contested { demands } else { 0 }), is_lossy),
            ));
        }

        let Kind::Union(union) = &mut types[index].kind else {
            continue;
        };
        let mut marked: Vec<_> = union.variants.drain(..).zip(marks).collect();
        // Extra properties are always kept, so a variant that demands less would take every value.
        marked.sort_by_key(|(_, (_, _, rank))| *rank);
        union.variants = marked
            .into_iter()
            .map(|(variant, (tags, guards, _))| Variant {
                tags,
                guards,
                ..variant
            })
            .collect();
        union.tag = tag;
    }
    // A tag that is written as an inline `enum` of one value is a constant like any other.
    for (id, wire, value) in fixed_fields {
        let Kind::Object(object) = &mut types[id.0].kind else {
            continue;
        };
        for field in object.fields.iter_mut().filter(|field| field.wire == wire) {
            field.ty = match value {
                Value::String(_) => Ty::String,
                Value::Bool(_) => Ty::Bool,
                _ => Ty::Integer,
            };
            field.constant = Some(value.clone());
        }
    }
}

/// Whether `ty` would take a value of `rival` and not give it back: by reading `null` as absent, or
/// by rounding a number.
fn alters(types: &[TypeDef], ty: &Ty, rival: &Ty) -> bool {
    fn rounds(ty: &Ty, rival: &Ty) -> bool {
        match (ty.non_null(), rival.non_null()) {
            (Ty::List(a), Ty::List(b)) | (Ty::Map(a), Ty::Map(b)) => rounds(a, b),
            pair => matches!(pair, (Ty::Instant, Ty::Number) | (Ty::Number, Ty::Integer)),
        }
    }
    let Some((own, other)) = object_of(types, ty).zip(object_of(types, rival)) else {
        return rounds(ty, rival);
    };
    own.fields.iter().any(|field| {
        other.field(&field.wire).is_some_and(|theirs| {
            let drops_null = !field.required && !field.ty.accepts_null();
            (drops_null && theirs.ty.accepts_null()) || rounds(&field.ty, &theirs.ty)
        })
    })
}

fn object_of<'t>(types: &'t [TypeDef], ty: &Ty) -> Option<&'t Object> {
    let Ty::Named(id) = ty else { return None };
    if let Kind::Object(object) = &types[id.0].kind {
        Some(object)
    } else {
        None
    }
}

/// The values that the schema lists for a field; none if it lists none.
fn allowed(types: &[TypeDef], field: &Field) -> Vec<Value> {
    match (&field.constant, &field.ty) {
        (Some(value), _) => vec![value.clone()],
        (None, Ty::Named(id)) => match &types[id.0].kind {
            Kind::Enum(values) => values
                .iter()
                .map(|value| Value::from(value.wire.as_str()))
                .collect(),
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// The required string property whose listed values tell all of `objects` apart.
fn find_tag(types: &[TypeDef], objects: &[&Object]) -> Option<String> {
    let tells_apart = |wire: &str| {
        let mut seen = HashSet::new();
        objects.iter().all(|object| {
            let field = object
                .field(wire)
                .filter(|field| field.required && (objects.len() > 1 || field.constant.is_some()));
            let values = field.map(|field| allowed(types, field)).unwrap_or_default();
            !values.is_empty()
                && values
                    .into_iter()
                    .all(|value| value.is_string() && seen.insert(value))
        })
    };
    let candidates = objects
        .first()?
        .fields
        .iter()
        .filter(|field| tells_apart(&field.wire));
    candidates
        .min_by_key(|field| (field.constant.is_none(), &field.wire))
        .map(|field| field.wire.clone())
}
