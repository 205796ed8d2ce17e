//! What tells the variants of a union apart, and in which order they are tried.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::names::Name;
use crate::schema::model::{Field, Kind, Object, Ty, TypeDef, TypeId, Union, Variant};

/// How many variants each one is compared with, to find what it would alter.
const MAX_RIVALS: usize = 32;

/// The properties whose `enum` or `const` is one number or boolean, which their types do not show.
pub type SoleValues = HashMap<(TypeId, String), Value>;

/// Finds the tag or the guards of each union among `ids`, and sorts its variants. `named_tags`
/// holds the property that a union's `discriminator` names.
pub fn discriminate(
    types: &mut [TypeDef],
    ids: impl Iterator<Item = TypeId>,
    names: &[Name],
    sole_values: &SoleValues,
    named_tags: &HashMap<TypeId, &str>,
) {
    let mut constants = Vec::new();
    for id in ids {
        let Kind::Union(union) = &types[id.0].kind else {
            continue;
        };
        let mut variants = union.variants.clone();
        let objects = Vec::from_iter(variants.iter().filter_map(|it| object_of(types, &it.ty)));
        let has_map = variants
            .iter()
            .any(|variant| matches!(variant.ty, Ty::Map(_)));
        let tag = find_tag(types, &objects, named_tags.get(&id).copied()).filter(|_| !has_map);
        let listings = Vec::from_iter(
            variants
                .iter()
                .map(|it| listings(types, sole_values, &it.ty)),
        );
        let mut distinct: HashMap<&str, HashSet<&Value>> = HashMap::default();
        for (field, values) in listings.iter().flatten() {
            distinct.entry(&field.wire).or_default().extend(values);
        }
        for (variant, listings) in variants.iter_mut().zip(&listings) {
            (variant.tags, variant.guards) = (Vec::new(), Vec::new());
            let relevant = listings
                .iter()
                .filter(|(field, _)| tag.as_ref().is_none_or(|it| *it == field.wire));
            for (field, values) in relevant {
                let is_only = values.len() == 1 && (field.constant.is_some() || objects.len() > 1);
                let is_string = values[0].is_string();
                // A tag that is written as an inline `enum` of one value is a constant like any other.
                if is_only
                    && field.required
                    && (!is_string || field.ty.named().is_some_and(|id| !names[id.0].is_own()))
                {
                    constants.extend(
                        variant
                            .ty
                            .named()
                            .map(|id| (id, field.wire.clone(), values[0].clone())),
                    );
                }
                if tag.is_some() {
                    variant
                        .tags
                        .extend(values.iter().filter_map(Value::as_str).map(str::to_owned));
                } else if is_only
                    && (field.required || is_string || distinct[&*field.wire].len() > 1)
                {
                    variant.guards.push((field.wire.clone(), values[0].clone()));
                }
            }
        }
        if tag.is_none() {
            let is_contested = objects.len() + usize::from(has_map) > 1;
            variants = in_order_to_try(types, variants, &listings, is_contested);
        }
        types[id.0].kind = Kind::Union(Union { variants, tag });
    }
    for (id, wire, value) in constants {
        if let Kind::Object(object) = &mut types[id.0].kind {
            let fields = object.fields.iter_mut().filter(|field| field.wire == wire);
            fields.for_each(|field| field.fix(value.clone()));
        }
    }
}

/// The fields of an object whose values the schema lists, with those values.
type Listings<'t> = Vec<(&'t Field, Vec<Value>)>;

fn listings<'t>(types: &'t [TypeDef], sole_values: &SoleValues, ty: &Ty) -> Listings<'t> {
    let Some((id, object)) = ty.named().zip(object_of(types, ty)) else {
        return Vec::new();
    };
    let fields = object
        .fields
        .iter()
        .filter(|field| !field.ty.accepts_null());
    let all = fields.map(|field| (field, listed_values(types, sole_values, id, field)));
    all.filter(|(_, values)| !values.is_empty()).collect()
}

/// Sorts the variants of a union without a tag. `is_contested` says that several are JSON objects.
fn in_order_to_try(
    types: &[TypeDef],
    variants: Vec<Variant>,
    listings: &[Listings<'_>],
    is_contested: bool,
) -> Vec<Variant> {
    // Extra properties are always kept, so a variant that demands less would take every value.
    let demands = |variant: &Variant| {
        let object = object_of(types, &variant.ty).filter(|_| is_contested);
        let required = |object: &Object| object.fields.iter().filter(|it| it.required).count();
        object.map_or(0, |object| 1 + required(object) + variant.guards.len())
    };
    let rivals = &variants[..variants.len().min(MAX_RIVALS)];
    let rank = |(variant, listings): (&Variant, &Listings<'_>)| {
        // An enum keeps unknown values, so it would take the constant of a variant that came later.
        let would_take = |(wire, constant): &(String, Value)| {
            let mut enums = listings.iter().filter(|(_, values)| values.len() > 1);
            enums.any(|(field, values)| field.wire == *wire && !values.contains(constant))
        };
        let exposed = rivals
            .iter()
            .filter(|rival| rival.guards.iter().any(would_take));
        let ceiling = exposed
            .map(demands)
            .min()
            .filter(|it| variant.guards.is_empty() && *it <= demands(variant));
        let is_lossy = rivals
            .iter()
            .any(|rival| alters(types, &variant.ty, &rival.ty));
        (
            Reverse(ceiling.unwrap_or(demands(variant))),
            ceiling.is_some(),
            is_lossy,
        )
    };
    let ranks = Vec::from_iter(variants.iter().zip(listings).map(rank));
    let mut ranked = Vec::from_iter(ranks.into_iter().zip(variants));
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, variant)| variant).collect()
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

pub fn object_of<'t>(types: &'t [TypeDef], ty: &Ty) -> Option<&'t Object> {
    let Ty::Named(id) = ty else { return None };
    if let Kind::Object(object) = &types[id.0].kind {
        Some(object)
    } else {
        None
    }
}

/// The values that the schema lists for a field of the object `owner`; none if it lists none.
pub fn listed_values(
    types: &[TypeDef],
    sole_values: &SoleValues,
    owner: TypeId,
    field: &Field,
) -> Vec<Value> {
    let is_scalar =
        field.constant.is_none() && matches!(field.ty, Ty::Bool | Ty::Integer | Ty::Number);
    let sole = is_scalar
        .then(|| sole_values.get(&(owner, field.wire.clone())))
        .flatten();
    sole.map_or_else(|| allowed(types, field), |value| vec![value.clone()])
}

/// The values that a field's constant or enum lists.
fn allowed(types: &[TypeDef], field: &Field) -> Vec<Value> {
    match (&field.constant, field.ty.non_null()) {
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
fn find_tag(types: &[TypeDef], objects: &[&Object], named: Option<&str>) -> Option<String> {
    let tells_apart = |wire: &str| {
        let mut seen = HashSet::default();
        objects.iter().all(|object| {
            let field = object.field(wire).filter(|field| {
                field.required
                    && !field.ty.accepts_null()
                    && (objects.len() > 1 || field.constant.is_some())
            });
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
        .min_by_key(|field| {
            (
                Some(&*field.wire) != named,
                field.constant.is_none(),
                &field.wire,
            )
        })
        .map(|field| field.wire.clone())
}
