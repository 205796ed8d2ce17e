//! Compares the types of an SDK's fields with the schema's, through nested types.
//!
//! An input must take every value that the schema allows, and an output should be able to send each.

mod fields;
mod values;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::Verdicts;
use super::fields::{Compared, compare, conventions};
use super::pairing::{Carrier, Conventions};
use crate::commands::check::finding::{Finding, Place, Rule, Unverified};
use crate::config::check::HandWritten;
use crate::reader::shape::Shapes;
use crate::reader::surface::{self, Surface};
use crate::schema::model::{Direction, Field, Kind, Model, Ty, TypeId};
use crate::schema::sample::Sampler;

/// One way in which a field and its property differ.
#[derive(Clone)]
struct Difference {
    /// The wire names that lead to the property, from the payload's own on.
    path: Vec<String>,
    /// The field with its type's name, such as `Result.kind`, and its place.
    member: Option<(String, Place)>,
    kind: Verdict,
}

#[derive(Clone)]
enum Verdict {
    /// The field cannot take or send `value`. `declared` and `allowed` are the two types in words.
    Excludes {
        rule: Rule,
        declared: String,
        allowed: String,
        value: Value,
    },
    /// The property is optional, and the field is always there.
    NeverAbsent {
        declared: String,
    },
    /// The encoder leaves this value out.
    Drops {
        declared: String,
        value: Value,
    },
    /// The schema has no property for the field.
    Spare,
    Unknown(String),
}

/// An object of the schema, and where the SDK's type for it is declared.
type Pair = (
    TypeId,
    *const crate::reader::facts::TypeDecl,
    *const crate::reader::facts::TypeExpr,
);

struct Comparison<'s, 'a> {
    model: &'s Model,
    surface: &'s Surface<'a>,
    conventions: Conventions<'s>,
    direction: Direction,
    sampler: &'s Sampler<'s>,
    /// The objects that are compared as payloads in their own right.
    payloads: HashSet<TypeId>,
    /// What is known of nested objects. One that is still being compared has an empty entry.
    known: &'s mut HashMap<(Direction, Pair), Vec<Difference>>,
    /// The item types that are being compared. One that contains itself is compared once.
    open_items: Vec<(Ty, *const crate::reader::facts::TypeExpr)>,
    depth: usize,
}

pub fn check(model: &Model, sdk: &HandWritten, surface: &Surface<'_>, verdicts: &mut Verdicts) {
    let (conventions, _) = conventions(model, sdk, surface);
    let all = compare(model, surface, conventions);
    let (sampler, mut known) = (Sampler::new(model), HashMap::default());
    // A type that several hooks share rightly has the fields of them all.
    let carried: HashSet<_> = all
        .iter()
        .flat_map(|it| {
            it.pairing
                .carriers
                .iter()
                .filter_map(|carrier| match carrier {
                    Carrier::Field(at) if !it.payload.is_own => {
                        Some(it.payload.fields[*at].at.place())
                    }
                    _ => None,
                })
        })
        .map(|it| (it.file, it.line))
        .collect();
    for group in all.chunk_by(|a, b| (a.hook, a.direction) == (b.hook, b.direction)) {
        let mut comparison = Comparison {
            model,
            surface,
            conventions,
            direction: group[0].direction,
            sampler: &sampler,
            payloads: group.iter().skip(1).map(|it| it.object).collect(),
            known: &mut known,
            open_items: Vec::new(),
            depth: 0,
        };
        for compared in group {
            let mut differences = comparison.payload(compared);
            differences.retain(|it| {
                let is_carried =
                    |(_, at): &(_, Place)| carried.contains(&(at.file.clone(), at.line));
                !matches!(it.kind, Verdict::Spare)
                    || compared.payload.is_own
                    || !it.member.as_ref().is_some_and(is_carried)
            });
            report(
                &model.hooks[compared.hook].wire,
                compared.direction,
                differences,
                verdicts,
            );
        }
    }
}

/// Whether `field-type` faults this field as the carrier of `property`.
pub fn faults<'a>(
    model: &Model,
    sampler: &Sampler<'_>,
    surface: &Surface<'a>,
    conventions: Conventions<'_>,
    direction: Direction,
    property: &Field,
    field: &surface::Field<'a>,
) -> bool {
    let mut comparison = Comparison {
        model,
        surface,
        conventions,
        direction,
        sampler,
        payloads: HashSet::default(),
        known: &mut HashMap::default(),
        open_items: Vec::new(),
        depth: 0,
    };
    let differences = comparison.field(property, field);
    differences
        .iter()
        .any(|it| it.kind.rule(direction) == Some(Rule::FieldType))
}

impl<'a> Comparison<'_, 'a> {
    fn payload(&mut self, compared: &Compared<'_, 'a>) -> Vec<Difference> {
        let payload = &compared.payload;
        let shapes = payload
            .ty
            .clone()
            .map(|ty| Shapes::of_resolved(&self.surface.payloads, ty, self.direction));
        let is_union = matches!(self.model.def(compared.object).kind, Kind::Union(_));
        match shapes {
            Some(shapes)
                if is_union
                    || (shapes.values().count() > 1 && self.direction == Direction::Input) =>
            {
                self.value(&Ty::Named(compared.object), &shapes, payload.at)
            }
            shapes => {
                let converter = shapes.and_then(|it| it.converter);
                let found = self.fields(&compared.properties, payload, &compared.pairing);
                fields::doubted(found, converter.as_deref())
            }
        }
    }
}

impl Difference {
    fn new(kind: Verdict) -> Self {
        Self {
            path: Vec::new(),
            member: None,
            kind,
        }
    }
}

impl Verdict {
    fn rule(&self, direction: Direction) -> Option<Rule> {
        match (self, direction) {
            (Self::Excludes { rule, .. }, _) => Some(*rule),
            (Self::NeverAbsent { .. }, Direction::Input) => Some(Rule::FieldType),
            (Self::NeverAbsent { .. } | Self::Drops { .. }, _) => Some(Rule::LossyOutput),
            (Self::Spare, _) => Some(Rule::UnknownField),
            (Self::Unknown(_), _) => None,
        }
    }

    fn message(&self, member: &str, path: &str, direction: Direction) -> String {
        match (self, direction) {
            (
                Self::Excludes {
                    declared,
                    allowed,
                    value,
                    ..
                },
                _,
            ) => {
                let verb = if direction == Direction::Input {
                    "take"
                } else {
                    "send"
                };
                format!(
                    "`{member}` is {declared}, but the schema's `{path}` is {allowed}, so it cannot {verb} `{value}`"
                )
            }
            (Self::NeverAbsent { declared }, Direction::Input) => {
                format!(
                    "`{member}` is {declared} and is required, but the schema's `{path}` is optional, so it cannot take an input without `{path}`"
                )
            }
            (Self::NeverAbsent { declared }, Direction::Output) => {
                format!(
                    "`{member}` is {declared} and is always sent, but the schema's `{path}` is optional, so it cannot leave `{path}` out"
                )
            }
            (Self::Drops { declared, value }, _) => {
                format!(
                    "`{member}` is {declared} and is left out when it is `{value}`, so it cannot send `{value}` as the schema's `{path}` allows"
                )
            }
            (Self::Spare, _) => format!("`{member}` is `{path}`, which the schema lacks"),
            (Self::Unknown(reason), _) => {
                format!("cannot tell whether the type of `{member}` fits `{path}`: {reason}")
            }
        }
    }
}

/// One finding for each rule and path, and one note for each path that could not be compared.
fn report(hook: &str, direction: Direction, differences: Vec<Difference>, verdicts: &mut Verdicts) {
    let mut seen = HashSet::default();
    for difference in differences {
        let (Some((member, place)), Some(field)) = (difference.member, difference.path.first())
        else {
            continue;
        };
        let (rule, path) = (difference.kind.rule(direction), difference.path.join("."));
        let message = difference.kind.message(&member, &path, direction);
        match rule {
            _ if !seen.insert((rule, path.clone())) => {}
            Some(rule) => verdicts.findings.push(Finding {
                field: Some(field.clone()),
                path: Some(Finding::path_in(direction, &path)),
                ..Finding::new(rule, Some(hook), place, message)
            }),
            None => verdicts.unverified.push(Unverified::new(
                Some(hook),
                Some(field),
                Some(place),
                message,
            )),
        }
    }
}
