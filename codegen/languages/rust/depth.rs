//! How far rustc may have to follow a payload type's members, as it does to prove `Send`.

use super::cycles::components;
use crate::schema::model::{Kind, Model, Ty};

/// The steps that the compiler takes through one type, `Option`, `Vec` or map, at most.
const STEPS: usize = 4;

/// The part of the default `recursion_limit`, 128, that leaves room for the future around a payload.
pub const SAFE: usize = 80;

/// For each of [`Model::types`], a bound on the steps of the longest walk that meets no type twice.
pub fn depths(model: &Model) -> Vec<usize> {
    let mut edges = Vec::new();
    let mut own = vec![STEPS; model.types.len()];
    for (from, def) in model.types.iter().enumerate() {
        let members: Vec<(&Ty, usize)> = match &def.kind {
            Kind::Object(object) => {
                let fields = object.fields.iter().map(|field| (&field.ty, 1));
                fields.chain([(&object.extra, 2)]).collect()
            }
            Kind::Union(union) => union.variants.iter().map(|it| (&it.ty, 1)).collect(),
            Kind::Enum(_) => continue,
        };
        for (mut ty, mut levels) in members {
            while let Ty::List(inner) | Ty::Map(inner) | Ty::Nullable(inner) = ty {
                (ty, levels) = (inner, levels + 1);
            }
            own[from] = own[from].max(levels * STEPS);
            edges.extend(ty.named().map(|to| (from, to.0)));
        }
    }

    // A walk may pass every type of a cycle before it leaves it.
    let component = components(own.len(), edges.iter().copied());
    let (mut inside, mut below) = (vec![0; own.len()], vec![0; own.len()]);
    for (id, steps) in own.iter().enumerate() {
        inside[component[id]] += steps;
    }
    edges.sort_by_key(|(from, _)| component[*from]);
    for (from, to) in edges {
        let (from, to) = (component[from], component[to]);
        if from != to {
            below[from] = below[from].max(inside[to] + below[to]);
        }
    }
    let depth = |component: &usize| inside[*component] + below[*component];
    component.iter().map(depth).collect()
}
