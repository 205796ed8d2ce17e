//! Types that stand for a whole message, and hold the payload in one member: `OpenRequest` with
//! `arguments: OpenArguments`. Also those that only wrap it: `OpenedEventArgs` with `Door Door`.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::pairing::{Carrier, Conventions, Pairing, fields_of, pair};
use crate::reader::facts::TypeExpr;
use crate::reader::infer::shares;
use crate::reader::resolve::{Decl, Typed};
use crate::reader::surface::{self, Payload, Surface};
use crate::schema::model::{Direction, Field, Model};

/// How one SDK wraps its payloads.
pub struct Envelopes<'s, 'a, 'c> {
    surface: &'s Surface<'a>,
    conventions: Conventions<'c>,
    /// For each direction, how many types hold their payload in a member of each name.
    holders: [HashMap<&'s str, usize>; 2],
    /// For each direction, the hooks whose type may be a wrapper, since it has none of the properties.
    bare: [HashSet<usize>; 2],
}

impl<'s, 'a, 'c> Envelopes<'s, 'a, 'c> {
    pub fn new(model: &Model, surface: &'s Surface<'a>, conventions: Conventions<'c>) -> Self {
        let mut envelopes = Self {
            surface,
            conventions,
            holders: Default::default(),
            bare: Default::default(),
        };
        for (hook, found) in surface.hooks.range(..surface.wanted) {
            for (direction, object) in model.hooks[*hook].payloads() {
                let Some(outer) = found.payload(direction).known() else {
                    continue;
                };
                let properties = fields_of(model, object);
                let pairing = pair(&properties, outer, conventions);
                if is_bare(&properties, outer, &pairing) {
                    envelopes.bare[direction as usize].insert(*hook);
                }
                if let Some(name) = envelopes.holder(*hook, direction, &properties, outer, &pairing)
                {
                    *envelopes.holders[direction as usize]
                        .entry(name)
                        .or_default() += 1;
                }
            }
        }
        envelopes
    }

    /// The payload inside `outer`, with the members of `outer` that carry a property. It is `outer`
    /// itself unless that has a member in which the SDK usually holds its payloads, or is a wrapper.
    pub fn open(
        &self,
        hook: usize,
        direction: Direction,
        properties: &[&Field],
        outer: Cow<'s, Payload<'a>>,
    ) -> Cow<'s, Payload<'a>> {
        let holders = &self.holders[direction as usize];
        if holders.is_empty() && !self.bare[direction as usize].contains(&hook) {
            return outer;
        }
        let pairing = pair(properties, &outer, self.conventions);
        let holder = (pairing.spare.iter().map(|at| &outer.fields[*at])).find(|field| {
            (holders.get(field.name.as_str())).is_some_and(|count| shares::is_habit(*count))
        });
        let Some(holder) = holder else {
            let inner = self.unwrap(direction, properties, &outer, &pairing);
            return inner.map_or(outer, Cow::Owned);
        };
        let mut inner = self.read(holder, direction);
        inherit(&mut inner, &outer);
        for carrier in pairing.carriers {
            if let Carrier::Field(at) | Carrier::Misspelt(at) = carrier {
                inner.fields.push(outer.fields[at].clone());
            }
        }
        Cow::Owned(inner)
    }

    /// The payload inside a type that has none of the properties itself, and a member that has half
    /// of them. That must be two at least, unless it is the only member beside a tag.
    fn unwrap(
        &self,
        direction: Direction,
        properties: &[&Field],
        outer: &Payload<'a>,
        pairing: &Pairing,
    ) -> Option<Payload<'a>> {
        if !is_bare(properties, outer, pairing) {
            return None;
        }
        let is_tag = |it: &&surface::Field<'a>| matches!(it.ty.expr, TypeExpr::Literal(_));
        let members = Vec::from_iter(outer.fields.iter().filter(|it| it.public && !is_tag(it)));
        let wanted = properties.iter().filter(|it| it.constant.is_none()).count();
        let (holder, mut inner) = members.iter().find_map(|it| {
            let inner = self.read(it, direction);
            let count = carried(properties, &pair(properties, &inner, self.conventions));
            (shares::is_usual(count, wanted) && (members.len() == 1 || shares::is_context(count)))
                .then_some((it, inner))
        })?;
        let is_message = members.len() == 1 && outer.fields.iter().any(|it| is_tag(&it));
        if outer.crosses_wire && !is_message && !outer.name.ends_with("EventArgs") {
            // A serializer would look for the member's own key, and so lose the properties.
            // A type's own codec need not.
            let owner = outer.decl().or_else(|| {
                let scope = holder.ty.scope;
                scope.within.map(|ty| Decl {
                    file: scope.file,
                    ty,
                })
            });
            let library = owner.and_then(|it| self.surface.payloads.serialization_of(it).library);
            if library.is_some() && outer.codec.is_none() {
                return None;
            }
            let mut outer = outer.clone();
            outer.unread.push(format!(
                "code may fill its member `{}` from the whole payload",
                holder.name
            ));
            return Some(outer);
        }
        inherit(&mut inner, outer);
        for carrier in &pairing.carriers {
            if let Carrier::Field(at) = carrier {
                inner.fields.push(outer.fields[*at].clone());
            }
        }
        Some(inner)
    }

    /// The member of `outer` that is no property, has a type for this hook alone, and has more of
    /// the properties than `outer` itself.
    fn holder(
        &self,
        hook: usize,
        direction: Direction,
        properties: &[&Field],
        outer: &'s Payload<'a>,
        pairing: &Pairing,
    ) -> Option<&'s str> {
        let carried = |pairing: &Pairing| carried(properties, pairing);
        if !pairing.carriers.contains(&Carrier::Absent) {
            return None;
        }
        let is_for_hook = |ty: Typed<'a>| match ty.expr {
            TypeExpr::Record(_) => outer.is_own,
            _ => (ty.name().and_then(|it| self.surface.names.find(it)))
                .is_some_and(|(found, _)| found == hook),
        };
        let outside = carried(pairing);
        let holder = (pairing.spare.iter().map(|at| &outer.fields[*at]))
            .filter(|it| is_for_hook(non_null(&it.ty)))
            .find(|it| {
                carried(&pair(
                    properties,
                    &self.read(it, direction),
                    self.conventions,
                )) > outside
            })?;
        Some(&holder.name)
    }

    fn read(&self, holder: &surface::Field<'a>, direction: Direction) -> Payload<'a> {
        let ty = self.surface.program.declaration_of(&non_null(&holder.ty));
        self.surface.payloads.read(&ty, direction, holder.at)
    }
}

/// Gives a payload what is known of the type around it, apart from that type's fields.
fn inherit(inner: &mut Payload<'_>, outer: &Payload<'_>) {
    inner.is_own = outer.is_own;
    inner.unread.extend(outer.unread.iter().cloned());
    inner.other_keys.extend(outer.other_keys.iter().cloned());
}

/// Whether a type lacks properties, and has none but constants.
fn is_bare(properties: &[&Field], payload: &Payload<'_>, pairing: &Pairing) -> bool {
    payload.ty.is_some()
        && carried(properties, pairing) == 0
        && pairing.carriers.iter().any(Carrier::is_lacking)
}

/// How many of the properties that are no constants have a field.
fn carried(properties: &[&Field], pairing: &Pairing) -> usize {
    (properties.iter().zip(&pairing.carriers))
        .filter(|(it, carrier)| it.constant.is_none() && matches!(carrier, Carrier::Field(_)))
        .count()
}

fn non_null<'a>(ty: &Typed<'a>) -> Typed<'a> {
    match ty.expr {
        TypeExpr::Nullable(inner) => non_null(&ty.with(inner)),
        _ => ty.clone(),
    }
}
