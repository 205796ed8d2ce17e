//! Payloads that each differ from a minimal one in one way.

use foldhash::HashSet;
use serde_json::{Value, json};

use crate::schema::decode::accepts;
use crate::schema::model::{Field, Kind, Model, Object, Ty, TypeId, Union};
use crate::schema::sample::Sampler;

const MAX_DEPTH: usize = 24;
const UNKNOWN: &str = "addedByANewerRuntime";

pub struct Variation {
    pub label: String,
    pub sent: Value,
    /// What it encodes to again, if it decodes. A wrong value decodes only where another variant
    /// of a union takes it, and that one may round it to an instant.
    pub kept: Option<Value>,
}

/// Varies each named type once, wherever it is first met.
pub struct Variations<'m> {
    model: &'m Model,
    sampler: &'m Sampler<'m>,
    /// A property of the payload itself that must stay as it is.
    fixed: Option<&'m str>,
    visited: HashSet<TypeId>,
    /// The types that every wrong JSON type has been tried on.
    probed: HashSet<Ty>,
    found: Vec<Variation>,
}

/// A place in a payload.
#[derive(Clone, Copy)]
struct Place<'p> {
    path: &'p str,
    /// Makes the whole payload around a value for this place.
    embed: &'p dyn Fn(Value) -> Value,
    depth: usize,
    /// Whether another variant of an enclosing union might take a changed value, and read it otherwise.
    is_contested: bool,
}

impl<'m> Variations<'m> {
    pub fn new(model: &'m Model, sampler: &'m Sampler<'m>, fixed: Option<&'m str>) -> Self {
        Self {
            model,
            sampler,
            fixed,
            visited: HashSet::default(),
            probed: HashSet::default(),
            found: Vec::new(),
        }
    }

    /// The variations of a payload that earlier calls have not covered.
    pub fn of(&mut self, root: &str, payload: TypeId) -> Vec<Variation> {
        self.visit(
            &Ty::Named(payload),
            Place {
                path: root,
                embed: &|value| value,
                depth: 0,
                is_contested: false,
            },
        );
        std::mem::take(&mut self.found)
    }

    fn add(&mut self, place: Place<'_>, change: &str, sent: Value) {
        let sent = (place.embed)(sent);
        self.found.push(Variation {
            label: format!("{} {change}", place.path),
            kept: Some(sent.clone()),
            sent,
        });
    }

    /// Like [`Variations::add`], for a value that the type at this place refuses. Another variant
    /// of a union may take it, and need not keep it.
    fn add_invalid(&mut self, place: Place<'_>, change: &str, sent: Value) {
        self.found.push(Variation {
            label: format!("{} {change}", place.path),
            sent: (place.embed)(sent),
            kept: None,
        });
    }

    fn visit(&mut self, ty: &Ty, place: Place<'_>) {
        if place.depth > MAX_DEPTH || self.sampler.is_exhausted() {
            return;
        }
        let depth = place.depth + 1;
        match ty {
            Ty::Integer => self.add(place, "is written with a zero fraction", json!(250.0)),
            Ty::Instant => {
                self.add(
                    place,
                    "is written with a zero fraction",
                    json!(1_784_203_878_038.0),
                );
            }
            Ty::Nullable(inner) => self.visit(inner, place),
            Ty::List(item) => {
                let embed = |value| (place.embed)(json!([value]));
                self.member(
                    item,
                    Place {
                        path: &format!("{}[0]", place.path),
                        embed: &embed,
                        depth,
                        ..place
                    },
                );
            }
            Ty::Map(item) => {
                let embed = |value| (place.embed)(json!({"key": value}));
                self.member(
                    item,
                    Place {
                        path: &format!("{}.key", place.path),
                        embed: &embed,
                        depth,
                        ..place
                    },
                );
            }
            Ty::Named(id) if self.visited.insert(*id) => match &self.model.def(*id).kind {
                Kind::Object(object) => self.object(ty, object, place),
                Kind::Enum(values) => {
                    values.iter().for_each(|value| {
                        self.add(
                            place,
                            &format!("is {}", json!(value.wire)),
                            json!(value.wire),
                        )
                    });
                    self.add(place, "has an unknown value", json!(UNKNOWN));
                }
                Kind::Union(union) => self.union(union, place),
            },
            _ => {}
        }
    }

    /// Tries wrong JSON types at a place, then what lies inside it.
    fn member(&mut self, ty: &Ty, place: Place<'_>) {
        let tried = if self.probed.insert(ty.clone()) {
            usize::MAX
        } else {
            1
        };
        let wrong = [json!("7"), json!(7.5), json!(true), json!([]), json!({})].into_iter();
        for value in wrong
            .filter(|value| !accepts(self.model, ty, value))
            .take(tried)
        {
            self.add_invalid(place, &format!("is wrongly {value}"), value);
        }
        self.visit(ty, place);
    }

    fn object(&mut self, ty: &Ty, object: &Object, place: Place<'_>) {
        let base = self.sampler.minimal(ty);
        let with = |key: &str, value: Value| {
            let mut changed = base.clone();
            changed
                .as_object_mut()
                .map(|entries| entries.insert(key.to_owned(), value));
            (place.embed)(changed)
        };
        let fixed = self.fixed.filter(|_| place.depth == 0);
        let depth = place.depth + 1;
        for field in object
            .fields
            .iter()
            .filter(|field| Some(field.wire.as_str()) != fixed)
        {
            let (path, embed) = (format!("{}.{}", place.path, field.wire), |value| {
                with(&field.wire, value)
            });
            let inner = Place {
                path: &path,
                embed: &embed,
                depth,
                ..place
            };
            self.presence(field, &base, place, inner);
            self.member(&field.ty, inner);
        }
        let (path, embed) = (format!("{}.{UNKNOWN}", place.path), |value| {
            with(UNKNOWN, value)
        });
        let inner = Place {
            path: &path,
            embed: &embed,
            depth,
            ..place
        };
        self.add(
            inner,
            "is an unknown property",
            self.sampler.full(&object.extra),
        );
        self.member(&object.extra, inner);
    }

    /// The field missing, `null` and empty.
    fn presence(&mut self, field: &Field, base: &Value, object: Place<'_>, place: Place<'_>) {
        if field.required {
            let mut without = base.clone();
            without
                .as_object_mut()
                .map(|entries| entries.remove(&field.wire));
            self.add_invalid(
                Place {
                    path: place.path,
                    ..object
                },
                "is missing",
                without,
            );
        } else if !field.ty.accepts_null() {
            self.add(place, "is empty", self.sampler.minimal(&field.ty));
        }
        if field.ty.accepts_null() {
            self.add(place, "is null", Value::Null);
        } else if field.required {
            self.add_invalid(place, "is null", Value::Null);
        } else if !place.is_contested {
            let (sent, kept) = (
                (place.embed)(Value::Null),
                Some((object.embed)(base.clone())),
            );
            self.found.push(Variation {
                label: format!("{} is null, which reads as absent", place.path),
                sent,
                kept,
            });
        }
    }

    fn union(&mut self, union: &Union, place: Place<'_>) {
        let is_contested = place.is_contested || union.tag.is_none();
        for variant in &union.variants {
            self.add(
                place,
                &format!("is the variant {}", variant.name),
                self.sampler.full(&variant.ty),
            );
            let path = format!("{}({})", place.path, variant.name);
            self.visit(
                &variant.ty,
                Place {
                    path: &path,
                    is_contested,
                    ..place
                },
            );
        }
        if let Some(tag) = union
            .tag
            .as_ref()
            .filter(|tag| place.depth > 0 || Some(tag.as_str()) != self.fixed)
        {
            self.add(
                place,
                "has an unknown tag",
                json!({tag: UNKNOWN, "detail": [1, null]}),
            );
        }
    }
}
