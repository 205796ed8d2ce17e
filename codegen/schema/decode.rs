//! What a generated package makes of a JSON value, worked out from the model alone.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use serde_json::{Map, Number, Value};

use crate::schema::model::{JsonType, Kind, Model, Object, Ty, TypeId, Union, Variant};

/// The Unix milliseconds that every language's instant type holds: the years 1 to 9999.
pub const INSTANTS: std::ops::RangeInclusive<i64> = -62_135_596_800_000..=253_402_300_799_999;

/// Something in a value that does not decode, or that the schema does not declare.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Remark {
    pub path: Vec<Step>,
    pub problem: Problem,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    /// A property of an object, declared or not.
    Property(String),
    /// A key of a map, which is data.
    Key(String),
    Index(usize),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Problem {
    Missing,
    WrongType {
        expected: String,
        got: JsonType,
    },
    /// These two decode, and are kept.
    UndeclaredProperty,
    UndeclaredValue,
}

impl Remark {
    /// Whether decoding fails.
    pub fn is_error(&self) -> bool {
        matches!(self.problem, Problem::Missing | Problem::WrongType { .. })
    }

    /// The outermost property on the path.
    pub fn first_key(&self) -> Option<&str> {
        match self.path.first()? {
            Step::Property(key) | Step::Key(key) => Some(key),
            Step::Index(_) => None,
        }
    }

    /// The path, as the generated packages write it.
    pub fn place(&self, root: &str) -> String {
        let mut text = root.to_owned();
        for step in &self.path {
            let _ = match step {
                Step::Property(key) | Step::Key(key) => write!(text, ".{key}"),
                Step::Index(index) => write!(text, "[{index}]"),
            };
        }
        text
    }

    pub fn describe(&self, root: &str) -> String {
        format!("{}: {}", self.place(root), self.problem)
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Missing => f.write_str("missing required property"),
            Self::WrongType { expected, got } => {
                write!(f, "expected {expected}, got {}", got.name())
            }
            Self::UndeclaredProperty => f.write_str("undeclared property"),
            Self::UndeclaredValue => f.write_str("undeclared value"),
        }
    }
}

/// The value of a number that is a 64-bit integer, however it is written.
pub fn integer(number: &Number) -> Option<i64> {
    let whole = || {
        number
            .as_f64()
            .filter(|float| number.is_f64() && float.fract() == 0.0 && float.abs() < 2_f64.powi(63))
    };
    number
        .as_i64()
        .or_else(|| whole().map(|float| float as i64))
}

/// All that is wrong with, or new in, `value` as a `ty`.
pub fn inspect(model: &Model, ty: &Ty, value: &Value) -> Vec<Remark> {
    let mut remarks = Inspector {
        model,
        unions: HashMap::default(),
    }
    .value(ty, value);
    remarks.iter_mut().for_each(|remark| remark.path.reverse());
    remarks
}

/// Whether `value` decodes as a `ty`.
pub fn accepts(model: &Model, ty: &Ty, value: &Value) -> bool {
    !inspect(model, ty, value).iter().any(Remark::is_error)
}

/// Paths are built innermost step first.
struct Inspector<'m> {
    model: &'m Model,
    /// The verdict on each value as each union, since trying variants in turn meets it many times.
    unions: HashMap<(TypeId, *const Value), Vec<Remark>>,
}

fn remark(problem: Problem) -> Vec<Remark> {
    vec![Remark {
        path: Vec::new(),
        problem,
    }]
}

fn under(mut remarks: Vec<Remark>, step: impl Fn() -> Step) -> Vec<Remark> {
    remarks
        .iter_mut()
        .for_each(|remark| remark.path.push(step()));
    remarks
}

impl Inspector<'_> {
    fn value(&mut self, ty: &Ty, value: &Value) -> Vec<Remark> {
        let fits = match (ty, value) {
            (Ty::Any, _) | (Ty::Null | Ty::Nullable(_), Value::Null) => true,
            (Ty::Bool, Value::Bool(_))
            | (Ty::Number, Value::Number(_))
            | (Ty::String, Value::String(_)) => true,
            (Ty::AnyButNull, _) => !value.is_null(),
            (Ty::Integer, Value::Number(number)) => integer(number).is_some(),
            (Ty::Instant, Value::Number(number)) => number
                .as_f64()
                .is_some_and(|millis| INSTANTS.contains(&(millis.floor() as i64))),
            (Ty::Nullable(inner), _) => return self.value(inner, value),
            (Ty::List(inner), Value::Array(items)) => {
                return items
                    .iter()
                    .enumerate()
                    .flat_map(|(index, item)| under(self.value(inner, item), || Step::Index(index)))
                    .collect();
            }
            (Ty::Map(inner), Value::Object(entries)) => {
                return entries
                    .iter()
                    .flat_map(|(key, item)| {
                        under(self.value(inner, item), || Step::Key(key.clone()))
                    })
                    .collect();
            }
            (Ty::Named(id), _) => match (&self.model.def(*id).kind, value) {
                (Kind::Object(object), Value::Object(entries)) => {
                    return self.object(object, entries);
                }
                (Kind::Enum(known), Value::String(text))
                    if known.iter().all(|known| known.wire != *text) =>
                {
                    return remark(Problem::UndeclaredValue);
                }
                (Kind::Enum(_), Value::String(_)) => true,
                (Kind::Union(union), _) => {
                    let key = (*id, std::ptr::from_ref(value));
                    if !self.unions.contains_key(&key) {
                        let verdict = self.union(ty, union, value);
                        self.unions.insert(key, verdict);
                    }
                    return self.unions[&key].clone();
                }
                _ => false,
            },
            _ => false,
        };
        if fits {
            Vec::new()
        } else {
            self.wrong_type(ty, value)
        }
    }

    fn object(&mut self, object: &Object, entries: &Map<String, Value>) -> Vec<Remark> {
        let mut remarks = Vec::new();
        for field in &object.fields {
            let found = match entries.get(&field.wire) {
                None if field.required => remark(Problem::Missing),
                None => continue,
                Some(Value::Null) if !field.required => continue,
                Some(value) => match (self.value(&field.ty, value), &field.constant) {
                    (found, Some(constant)) if found.is_empty() && !equal(constant, value) => {
                        remark(Problem::UndeclaredValue)
                    }
                    (found, _) => found,
                },
            };
            remarks.extend(under(found, || Step::Property(field.wire.clone())));
        }
        let declared: HashSet<&str> = object
            .fields
            .iter()
            .map(|field| field.wire.as_str())
            .collect();
        for (key, value) in entries
            .iter()
            .filter(|(key, _)| !declared.contains(key.as_str()))
        {
            remarks.extend(match object.extra {
                Ty::Any if !declared.is_empty() => {
                    under(remark(Problem::UndeclaredProperty), || {
                        Step::Property(key.clone())
                    })
                }
                _ => under(self.value(&object.extra, value), || Step::Key(key.clone())),
            });
        }
        remarks
    }

    fn union(&mut self, ty: &Ty, union: &Union, value: &Value) -> Vec<Remark> {
        let json_type = Some(JsonType::of(value));
        let mut candidates: Vec<&Variant> = union
            .variants
            .iter()
            .filter(|variant| self.model.json_type(&variant.ty) == json_type)
            .collect();
        if candidates.is_empty() {
            return self.wrong_type(ty, value);
        }
        if let (Some(tag), Value::Object(entries)) = (&union.tag, value) {
            let found = match entries.get(tag) {
                None => remark(Problem::Missing),
                Some(Value::String(text)) => match candidates
                    .iter()
                    .find(|variant| variant.tags.contains(text))
                {
                    Some(variant) => return self.value(&variant.ty, value),
                    None => remark(Problem::UndeclaredValue),
                },
                Some(other) => self.wrong_type(&Ty::String, other),
            };
            return under(found, || Step::Property(tag.clone()));
        }
        let rules_out = |(key, fixed): &(String, Value)| {
            value.get(key).is_some_and(|held| {
                JsonType::of(held) == JsonType::of(fixed) && !equal(held, fixed)
            })
        };
        candidates.retain(|variant| !variant.guards.iter().any(rules_out));
        let mut first = None;
        for variant in candidates {
            let found = self.value(&variant.ty, value);
            if !found.iter().any(Remark::is_error) {
                return found;
            }
            first.get_or_insert(found);
        }
        first.unwrap_or_else(|| remark(Problem::UndeclaredValue))
    }

    fn wrong_type(&self, ty: &Ty, value: &Value) -> Vec<Remark> {
        remark(Problem::WrongType {
            expected: self.expected(ty),
            got: JsonType::of(value),
        })
    }

    fn expected(&self, ty: &Ty) -> String {
        match (ty, self.model.json_type(ty)) {
            (Ty::Integer, _) => "integer".to_owned(),
            (Ty::Instant, _) => "Unix milliseconds".to_owned(),
            (_, Some(json_type)) => json_type.name().to_owned(),
            (Ty::Named(id), None) => {
                let mut all: Vec<String> = self
                    .model
                    .def(*id)
                    .kind
                    .members()
                    .into_iter()
                    .map(|ty| self.expected(ty))
                    .collect();
                all.sort();
                all.dedup();
                all.join(" or ")
            }
            _ => "a value".to_owned(),
        }
    }
}

/// Whether two JSON values are equal, with numbers compared by exact value.
pub fn equal(a: &Value, b: &Value) -> bool {
    let exact = |number: &Number| {
        let whole = number
            .as_f64()
            .filter(|float| number.is_f64() && float.fract() == 0.0 && float.abs() < 1e38);
        whole
            .map(|float| float as i128)
            .or_else(|| number.as_i128())
    };
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => match (exact(a), exact(b)) {
            (None, None) => a.as_f64() == b.as_f64(),
            (a, b) => a == b,
        },
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| equal(a, b)))
        }
        _ => a == b,
    }
}
