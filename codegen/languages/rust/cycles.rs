//! Which members need a `Box` to give a recursive type a size.
//!
//! typify boxes whichever member its search meets last, so a new hook could change the type of an
//! old field. Here the answer depends on the cycle alone.

use foldhash::HashSet;

use crate::schema::model::{Kind, Model, Ty};

/// Where a cycle is broken, in order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    OptionalField,
    Variant,
    RequiredField,
}

struct Edge {
    from: usize,
    member: usize,
    to: usize,
    link: Link,
}

/// The members to box, each as the index of its type and its index in that type.
pub fn boxed(model: &Model) -> HashSet<(usize, usize)> {
    let mut edges = Vec::new();
    for (from, def) in model.types.iter().enumerate() {
        let members: Vec<(&Ty, Link)> = match &def.kind {
            Kind::Object(object) => {
                let fields = object.fields.iter().map(|field| match field.required {
                    true => (&field.ty, Link::RequiredField),
                    false => (&field.ty, Link::OptionalField),
                });
                fields.collect()
            }
            Kind::Union(union) => union
                .variants
                .iter()
                .map(|v| (&v.ty, Link::Variant))
                .collect(),
            Kind::Enum(_) => continue,
        };
        for (member, (ty, link)) in members.into_iter().enumerate() {
            edges.extend(inline(ty).map(|to| Edge {
                from,
                member,
                to,
                link,
            }));
        }
    }

    let mut boxed = HashSet::default();
    for link in [Link::OptionalField, Link::Variant, Link::RequiredField] {
        let arrows = edges.iter().map(|edge| (edge.from, edge.to));
        let component = components(model.types.len(), arrows);
        edges.retain(|edge| component[edge.from] == component[edge.to]);
        let broken = edges.extract_if(.., |edge| edge.link == link);
        boxed.extend(broken.map(|edge| (edge.from, edge.member)));
    }
    boxed
}

/// The type that a value of `ty` holds without a pointer in between.
fn inline(ty: &Ty) -> Option<usize> {
    match ty {
        Ty::Named(id) => Some(id.0),
        Ty::Nullable(inner) => inline(inner),
        _ => None,
    }
}

/// The strongly connected component of each node, by Kosaraju's algorithm. An edge never leads to a
/// component with a higher number.
pub fn components(nodes: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let (mut forward, mut backward) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
    for (from, to) in edges {
        forward[from].push(to);
        backward[to].push(from);
    }

    let mut seen = vec![false; nodes];
    let mut finished = Vec::with_capacity(nodes);
    let mut stack: Vec<(usize, bool)> = (0..nodes).map(|node| (node, false)).collect();
    while let Some((node, leaving)) = stack.pop() {
        if leaving {
            finished.push(node);
        } else if !std::mem::replace(&mut seen[node], true) {
            stack.push((node, true));
            stack.extend(forward[node].iter().map(|next| (*next, false)));
        }
    }

    let mut component = vec![None; nodes];
    let mut stack: Vec<(usize, usize)> = finished.into_iter().zip(0..).collect();
    while let Some((node, root)) = stack.pop() {
        if component[node].is_none() {
            component[node] = Some(root);
            stack.extend(backward[node].iter().map(|next| (*next, root)));
        }
    }
    component.into_iter().flatten().collect()
}
