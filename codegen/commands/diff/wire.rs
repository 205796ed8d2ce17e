//! Whether one schema's packages decode all that another's can send.
//!
//! This is [`crate::schema::decode`] over types instead of values. A writer is taken to send only the
//! properties that its schema declares, unless it gives the others a type.

use foldhash::HashMap;
use serde_json::Value;

use crate::schema::model::{JsonType, Kind, Model, Object, Ty, TypeId, Union, Variant};

/// Which of the two schemas fails to read what the other writes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Misreads {
    pub old: bool,
    pub new: bool,
}

impl Misreads {
    pub const BOTH: Self = Self {
        old: true,
        new: true,
    };
}

pub struct Reader<'a> {
    own: &'a Model,
    writer: &'a Model,
    /// Whether the reader's type and the writer's are compared elsewhere, so are taken to fit.
    is_paired: &'a dyn Fn(TypeId, TypeId) -> bool,
    /// What is known of two types. Those on the way here are taken to fit, which ends cycles.
    known: HashMap<(Ty, Ty), bool>,
}

impl<'a> Reader<'a> {
    pub fn new(
        own: &'a Model,
        writer: &'a Model,
        is_paired: &'a dyn Fn(TypeId, TypeId) -> bool,
    ) -> Self {
        Self {
            own,
            writer,
            is_paired,
            known: HashMap::default(),
        }
    }

    /// Whether every value of `sent` decodes as an `own`, where `null` may read as absent.
    pub fn takes(&mut self, own: &Ty, is_optional: bool, sent: &Ty) -> bool {
        (is_optional || own.accepts_null() || !sent.accepts_null())
            && self.value(own.non_null(), sent.non_null())
    }

    fn value(&mut self, own: &Ty, sent: &Ty) -> bool {
        match (own, sent) {
            (Ty::Any | Ty::AnyButNull, _)
            | (_, Ty::Null)
            | (Ty::Number | Ty::Instant, Ty::Integer | Ty::Number | Ty::Instant)
            | (Ty::Integer, Ty::Instant) => true,
            (Ty::List(own), Ty::List(sent)) | (Ty::Map(own), Ty::Map(sent)) => {
                self.takes(own, false, sent)
            }
            (Ty::Named(own), Ty::Named(sent)) if (self.is_paired)(*own, *sent) => true,
            (Ty::Named(_), _) | (_, Ty::Named(_)) => {
                let key = (own.clone(), sent.clone());
                if let Some(fits) = self.known.get(&key) {
                    return *fits;
                }
                self.known.insert(key.clone(), true);
                let fits = self.named(own, sent);
                self.known.insert(key, fits);
                fits
            }
            _ => own == sent,
        }
    }

    fn named(&mut self, own: &Ty, sent: &Ty) -> bool {
        match (kind(self.own, own), kind(self.writer, sent), own, sent) {
            (_, Some(Kind::Union(union)), ..) => {
                (union.variants.iter()).all(|variant| self.value(own, &variant.ty))
            }
            (Some(Kind::Union(union)), ..) => self.union(union, sent),
            (Some(Kind::Object(own)), Some(Kind::Object(sent)), ..) => self.object(own, sent),
            (Some(Kind::Object(own)), _, _, Ty::Map(entry)) => {
                own.fields.iter().all(|field| {
                    !field.required && (**entry == Ty::Any || self.takes(&field.ty, true, entry))
                }) && self.takes(&own.extra, false, entry)
            }
            (_, Some(Kind::Object(sent)), Ty::Map(entry), _) => {
                (sent.fields.iter()).all(|field| self.takes(entry, false, &field.ty))
                    && self.takes(entry, false, &sent.extra)
            }
            _ => {
                [self.own.json_type(own), self.writer.json_type(sent)]
                    == [Some(JsonType::String); 2]
            }
        }
    }

    fn object(&mut self, own: &Object, sent: &Object) -> bool {
        let mut undeclared: HashMap<&str, _> = (sent.fields.iter())
            .map(|field| (field.wire.as_str(), field))
            .collect();
        own.fields
            .iter()
            .all(|field| match undeclared.remove(field.wire.as_str()) {
                Some(sent) => {
                    (sent.required || !field.required)
                        && self.takes(&field.ty, !field.required, &sent.ty)
                }
                None => !field.required,
            })
            && (sent.fields.iter())
                .filter(|field| undeclared.contains_key(field.wire.as_str()))
                .all(|field| self.takes(&own.extra, false, &field.ty))
            && self.takes(&own.extra, false, &sent.extra)
    }

    fn union(&mut self, union: &Union, sent: &Ty) -> bool {
        let json_type = self.writer.json_type(sent);
        let mut candidates: Vec<&Variant> = (union.variants.iter())
            .filter(|variant| self.own.json_type(&variant.ty) == json_type)
            .collect();
        if candidates.is_empty() {
            return false;
        }
        let writer = self.writer;
        // The values that a required property is known to have. An empty list means any.
        let values_of = |wire: &str| {
            let Kind::Object(object) = kind(writer, sent)? else {
                return None;
            };
            let field = object.field(wire).filter(|field| field.required)?;
            let values = match (&field.constant, kind(writer, &field.ty)) {
                (Some(constant), _) => vec![constant.clone()],
                (_, Some(Kind::Enum(all))) => all.iter().map(|it| it.wire.clone().into()).collect(),
                _ => Vec::<Value>::new(),
            };
            Some((writer.json_type(&field.ty), values))
        };
        if let (Some(tag), Some(JsonType::Object)) = (&union.tag, json_type) {
            let Some((Some(JsonType::String), tags)) = values_of(tag) else {
                return false;
            };
            let is_sent = |own: &String| tags.is_empty() || tags.iter().any(|tag| tag == own);
            candidates.retain(|variant| variant.tags.iter().any(is_sent));
            return candidates
                .iter()
                .all(|variant| self.value(&variant.ty, sent));
        }
        let rules_out = |(wire, fixed): &(String, Value)| {
            values_of(wire).is_some_and(|(json_type, values)| {
                json_type == Some(JsonType::of(fixed))
                    && !values.is_empty()
                    && !values.contains(fixed)
            })
        };
        candidates.retain(|variant| !variant.guards.iter().any(rules_out));
        candidates.is_empty()
            || candidates
                .iter()
                .any(|variant| self.value(&variant.ty, sent))
    }
}

fn kind<'m>(model: &'m Model, ty: &Ty) -> Option<&'m Kind> {
    match ty {
        Ty::Named(id) => Some(&model.def(*id).kind),
        _ => None,
    }
}
