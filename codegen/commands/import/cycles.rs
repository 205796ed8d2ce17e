//! Makes a property optional where a type would otherwise require itself.
//!
//! C# and Java let a class hold itself without saying that the member may be null.

use super::draft::{Body, Draft, Ty};

pub fn open(draft: &mut Draft) {
    let has_value = with_values(draft);
    let mut opened = Vec::new();
    for (at, def) in draft.defs.iter_mut().enumerate() {
        let Body::Object { properties, .. } = &mut def.body else {
            continue;
        };
        // A type is defined before those that it holds, so each cycle has a step back.
        let leads_back = |it: &Ty| matches!(it, Ty::Def(def) if *def <= at);
        for property in properties.iter_mut().filter(|it| it.required) {
            if !is_finite(&property.ty, &has_value)
                && property.ty.clone().alternatives().iter().any(leads_back)
            {
                property.required = false;
                opened.push(format!("{}.{}", def.name, property.wire));
            }
        }
    }
    for path in opened {
        draft.note(&path, "leads back to its own type, so it is optional");
    }
}

/// For each definition, whether some finite value has that type.
fn with_values(draft: &Draft) -> Vec<bool> {
    let mut has_value = vec![false; draft.defs.len()];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (at, def) in draft.defs.iter().enumerate().rev() {
            let is_finite = |it: &Ty| is_finite(it, &has_value);
            let now = match &def.body {
                Body::Object { properties, .. } => {
                    (properties.iter()).all(|it| !it.required || is_finite(&it.ty))
                }
                Body::Union(all) => all.iter().any(is_finite),
                Body::Enum(_) => true,
            };
            has_grown |= now != has_value[at];
            has_value[at] = now;
        }
    }
    has_value
}

fn is_finite(ty: &Ty, has_value: &[bool]) -> bool {
    match ty {
        Ty::Def(def) => has_value[*def],
        Ty::Either(all) => all.iter().any(|it| is_finite(it, has_value)),
        _ => true,
    }
}
