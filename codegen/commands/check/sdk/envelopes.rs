//! Types that stand for a whole message, and hold the payload in one member: `OpenRequest` with
//! `arguments: OpenArguments`.

use std::borrow::Cow;

use foldhash::HashMap;

use super::pairing::{Carrier, Conventions, Pairing, fields_of, pair};
use crate::reader::facts::TypeExpr;
use crate::reader::infer::shares;
use crate::reader::resolve::Typed;
use crate::reader::surface::{self, Payload, Surface};
use crate::schema::model::{Direction, Field, Model};

/// How one SDK wraps its payloads.
pub struct Envelopes<'s, 'a, 'c> {
    surface: &'s Surface<'a>,
    conventions: Conventions<'c>,
    /// For each direction, how many types hold their payload in a member of each name.
    holders: [HashMap<&'s str, usize>; 2],
}

impl<'s, 'a, 'c> Envelopes<'s, 'a, 'c> {
    pub fn new(model: &Model, surface: &'s Surface<'a>, conventions: Conventions<'c>) -> Self {
        let mut envelopes = Self {
            surface,
            conventions,
            holders: Default::default(),
        };
        for (hook, found) in surface.hooks.range(..surface.wanted) {
            for (direction, object) in model.hooks[*hook].payloads() {
                let holder = (found.payload(direction).known()).and_then(|it| {
                    envelopes.holder(*hook, direction, &fields_of(model, object), it)
                });
                if let Some(name) = holder {
                    *envelopes.holders[direction as usize]
                        .entry(name)
                        .or_default() += 1;
                }
            }
        }
        envelopes
    }

    /// The payload inside `outer`, with the members of `outer` that carry a property. It is `outer`
    /// itself unless that has a member in which the SDK usually holds its payloads.
    pub fn open(
        &self,
        direction: Direction,
        properties: &[&Field],
        outer: Cow<'s, Payload<'a>>,
    ) -> Cow<'s, Payload<'a>> {
        let holders = &self.holders[direction as usize];
        if holders.is_empty() {
            return outer;
        }
        let pairing = pair(properties, &outer, self.conventions);
        let holder = (pairing.spare.iter().map(|at| &outer.fields[*at])).find(|field| {
            (holders.get(field.name.as_str())).is_some_and(|count| shares::is_habit(*count))
        });
        let Some(holder) = holder else {
            return outer;
        };
        let mut inner = self.read(holder, direction);
        inner.is_own = outer.is_own;
        inner.unread.extend(outer.unread.iter().cloned());
        inner.other_keys.extend(outer.other_keys.iter().cloned());
        for carrier in pairing.carriers {
            if let Carrier::Field(at) | Carrier::Misspelt(at) = carrier {
                inner.fields.push(outer.fields[at].clone());
            }
        }
        Cow::Owned(inner)
    }

    /// The member of `outer` that is no property, has a type for this hook alone, and has more of
    /// the properties than `outer` itself.
    fn holder(
        &self,
        hook: usize,
        direction: Direction,
        properties: &[&Field],
        outer: &'s Payload<'a>,
    ) -> Option<&'s str> {
        let carried = |pairing: &Pairing| {
            (properties.iter().zip(&pairing.carriers))
                .filter(|(it, carrier)| {
                    it.constant.is_none() && matches!(carrier, Carrier::Field(_))
                })
                .count()
        };
        let pairing = pair(properties, outer, self.conventions);
        if !pairing.carriers.contains(&Carrier::Absent) {
            return None;
        }
        let is_for_hook = |ty: Typed<'a>| match ty.expr {
            TypeExpr::Record(_) => outer.is_own,
            _ => (ty.name().and_then(|it| self.surface.names.find(it)))
                .is_some_and(|(found, _)| found == hook),
        };
        let outside = carried(&pairing);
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

fn non_null<'a>(ty: &Typed<'a>) -> Typed<'a> {
    match ty.expr {
        TypeExpr::Nullable(inner) => non_null(&ty.with(inner)),
        _ => ty.clone(),
    }
}
