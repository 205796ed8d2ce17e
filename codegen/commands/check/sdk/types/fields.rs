//! Compares the fields of one object: whether each may be absent, and what the encoder leaves out.

use serde_json::Value;

use super::{Comparison, Difference, Verdict};
use crate::commands::check::sdk::pairing::{Carrier, Pairing};
use crate::reader::facts::{Omitted, Presence, TypeExpr};
use crate::reader::shape::{Shape, Shapes};
use crate::reader::surface::{self, Payload, Source};
use crate::schema::model::{Direction, Field, Kind, Ty};
use crate::text::lang::Lang;

impl<'a> Comparison<'_, 'a> {
    pub(super) fn fields(
        &mut self,
        properties: &[&Field],
        payload: &Payload<'a>,
        pairing: &Pairing,
    ) -> Vec<Difference> {
        let locate = |wire: &str, field: &surface::Field<'a>, mut difference: Difference| {
            difference.path.insert(0, wire.to_owned());
            difference.member.get_or_insert_with(|| {
                (format!("{}.{}", payload.name, field.name), field.at.place())
            });
            difference
        };
        let (mut found, mut misspelt) = (Vec::new(), Vec::new());
        for (property, carrier) in properties.iter().zip(&pairing.carriers) {
            match carrier {
                Carrier::Field(at) => {
                    let field = &payload.fields[*at];
                    found.extend(
                        self.field(property, field)
                            .into_iter()
                            .map(|it| locate(&property.wire, field, it)),
                    );
                }
                Carrier::Misspelt(at) => misspelt.push(*at),
                _ => {}
            }
        }
        // A field that carries no known property may be the one that a codec or unseen code fills.
        let is_sure = !pairing
            .carriers
            .iter()
            .zip(properties)
            .any(|(it, property)| {
                matches!(it, Carrier::Unknown(_))
                    || (*it == Carrier::Key && property.constant.is_none())
            });
        for at in pairing
            .spare
            .iter()
            .filter(|at| is_sure && !misspelt.contains(at))
        {
            let field = &payload.fields[*at];
            let name = if payload.crosses_wire {
                field.wire_names.first()
            } else {
                Some(&field.name)
            };
            let is_data = field.public
                && field.via.is_none()
                && matches!(field.source, Source::Declared(..))
                && !matches!(field.ty.expr, TypeExpr::Function(_));
            let is_twin = || properties.iter().any(|it| Some(&it.wire) == name);
            if let Some(name) = name.filter(|_| is_data && !is_twin()) {
                found.push(locate(name, field, Difference::new(Verdict::Spare)));
            }
        }
        found
    }

    pub(super) fn field(
        &mut self,
        property: &Field,
        field: &surface::Field<'a>,
    ) -> Vec<Difference> {
        let shapes = Shapes::of_field(&self.surface.payloads, field, self.direction);
        let is_date = |it: &Shape| matches!(it, Shape::Date);
        let is_dated = property
            .doc
            .text
            .as_deref()
            .is_some_and(|it| it.contains("date-time"));
        let mut found = match &property.constant {
            _ if is_dated && shapes.all.iter().any(is_date) => Vec::new(),
            Some(constant) => self.constant(constant, &shapes),
            None => self.value(&property.ty, &shapes, field.at),
        };
        let presence = match self.direction {
            Direction::Input => self.input_presence(property, field, &shapes),
            Direction::Output => self.output_presence(property, field, &shapes),
        };
        found.extend(presence.map(Difference::new));
        match field.is_mapped_by_code && self.converts_values(field) {
            true => found
                .into_iter()
                .map(|it| doubt(it, "code that fills it may convert the value"))
                .collect(),
            false => found,
        }
    }

    /// Whether the code that names a field's key also builds its value. The code that all payloads
    /// of a Node or Python SDK pass through only renames keys.
    fn converts_values(&self, field: &surface::Field<'a>) -> bool {
        let Source::Declared(Some(owner), _) = field.source else {
            return false;
        };
        !matches!(owner.file.lang, Lang::Node | Lang::Python) || !owner.ty.methods.is_empty()
    }

    fn input_presence(
        &self,
        property: &Field,
        field: &surface::Field<'a>,
        shapes: &Shapes<'a>,
    ) -> Option<Verdict> {
        let is_given = !matches!(field.source, Source::Declared(..))
            || self.surface.payloads.wire_evidence.is_none();
        // What the SDK itself passes to a handler shows that it is absent by being null.
        let shows_absence = is_given
            && (self.takes_null(shapes)
                || shapes
                    .all
                    .iter()
                    .any(|it| matches!(it, Shape::Any | Shape::Unknown(_))));
        let is_required = field.presence == Presence::Required
            && !field.is_in_some_alternatives
            && !shapes.may_be_absent
            && !shows_absence;
        (is_required && !property.required).then(|| match shapes.all.as_slice() {
            [Shape::Unknown(reason)] => Verdict::Unknown(reason.clone()),
            _ => Verdict::NeverAbsent {
                declared: shapes.describe(),
            },
        })
    }

    fn output_presence(
        &self,
        property: &Field,
        field: &surface::Field<'a>,
        shapes: &Shapes<'a>,
    ) -> Option<Verdict> {
        self.surface.payloads.wire_evidence.as_ref()?;
        let (program, declared) = (self.surface.program, shapes.describe());
        let omitted = match (field.omitted, program.lang) {
            (Omitted::Unstated, Lang::Dotnet | Lang::Java) => program
                .settings()
                .iter()
                .find_map(|it| it.omitted)
                .unwrap_or(Omitted::Never),
            (stated, _) => stated,
        };
        let is_any = shapes.all.iter().any(|it| matches!(it, Shape::Any));
        let is_nullable =
            shapes.has_null() || is_any || self.takes_null(shapes) && program.lang != Lang::Go;
        let is_distinct = property.ty.accepts_null() && !property.required;
        let is_always_sent = match omitted {
            // A `null` in a property that has no such value is read as absent.
            Omitted::Never => {
                is_distinct
                    || !(is_nullable
                        || shapes
                            .values()
                            .any(|it| matches!(it, Shape::List(_) | Shape::Map(_)))
                            && program.lang == Lang::Go)
            }
            Omitted::WhenUnset => {
                field.presence == Presence::Required
                    && !field.is_in_some_alternatives
                    && !shapes.may_be_absent
                    && (is_distinct || !is_nullable)
            }
            Omitted::Unstated if is_distinct && !field.is_mapped_by_code => {
                return Some(Verdict::Unknown(
                    "it is not known when the encoder leaves it out".to_owned(),
                ));
            }
            _ => false,
        };
        if is_always_sent && !property.required {
            return Some(Verdict::NeverAbsent { declared });
        }
        let holds_null = is_any
            || matches!(field.ty.expr, TypeExpr::Nullable(inner) if matches!(**inner, TypeExpr::Nullable(_)));
        let drops_null = matches!(
            omitted,
            Omitted::WhenNull | Omitted::WhenEmpty | Omitted::WhenZero
        );
        let value = match omitted {
            _ if drops_null && property.ty.accepts_null() && is_nullable && !holds_null => {
                Value::Null
            }
            Omitted::WhenEmpty | Omitted::WhenZero if shapes.converter.is_none() => {
                self.dropped_zero(&property.ty, shapes, omitted)?
            }
            _ => return None,
        };
        Some(Verdict::Drops { declared, value })
    }

    /// The zero or empty value of a field's type, if the schema allows it and the encoder drops it.
    fn dropped_zero(&self, ty: &Ty, shapes: &Shapes<'a>, omitted: Omitted) -> Option<Value> {
        let lang = self.surface.program.lang;
        let (is_zero, is_boxed) = (
            omitted == Omitted::WhenZero,
            shapes.has_null() && lang != Lang::Java,
        );
        // In .NET the default of a string or a list is null, and not the empty one.
        let drops_empty = lang != Lang::Dotnet;
        let zero = match shapes.values().next()? {
            _ if is_boxed => return None,
            Shape::Bool if is_zero => Value::from(false),
            Shape::Integer | Shape::Number if is_zero => Value::from(0),
            Shape::String if drops_empty => Value::from(""),
            Shape::List(_) if drops_empty => Value::Array(Vec::new()),
            Shape::Map(_) if drops_empty => Value::Object(serde_json::Map::new()),
            _ => return None,
        };
        let allows = |it: &Ty| match it {
            Ty::Named(id) => {
                matches!(&self.model.def(*id).kind, Kind::Enum(values) if values.iter().any(|it| zero == it.wire))
            }
            other => self.sampler.minimal(other) == zero,
        };
        self.alternatives(ty).iter().any(allows).then_some(zero)
    }
}

/// Turns a verdict on values into a doubt, where code that was not read stands in between.
fn doubt(mut difference: Difference, reason: &str) -> Difference {
    if !matches!(difference.kind, Verdict::Spare | Verdict::Unknown(_)) {
        difference.kind = Verdict::Unknown(reason.to_owned());
    }
    difference
}

/// The same for all verdicts on a type that has a converter.
pub(super) fn doubted(differences: Vec<Difference>, converter: Option<&str>) -> Vec<Difference> {
    match converter {
        Some(name) => differences
            .into_iter()
            .map(|it| doubt(it, &through(name)))
            .collect(),
        None => differences,
    }
}

pub(super) fn through(converter: &str) -> String {
    format!("it goes through `{converter}`")
}
