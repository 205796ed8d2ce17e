//! Finds a value that the schema allows and an SDK's type excludes.

use foldhash::HashSet;
use serde_json::{Value, json};

use super::fields::through;
use super::{Comparison, Difference, Verdict};
use crate::commands::check::finding::Rule;
use crate::commands::check::sdk::pairing::{Carrier, fields_of, pair};
use crate::reader::facts::{Form, Presence};
use crate::reader::file::Span;
use crate::reader::names::key;
use crate::reader::resolve::{Resolved, Typed};
use crate::reader::shape::{Enumeration, Object, Shape, Shapes};
use crate::schema::model::{Direction, JsonType, Kind, Ty, TypeId};
use crate::text::lang::Lang;

/// How many objects, lists and maps deep the comparison goes.
const MAX_DEPTH: usize = 32;

/// What a type does with the values of one alternative of the schema's type.
enum Fit {
    /// It takes values of this JSON type. These are the differences inside them.
    Inside(Vec<Difference>),
    /// It takes this JSON type, but not this value.
    Narrower(Value),
    /// It takes no value of this JSON type.
    Foreign,
}

impl<'a> Comparison<'_, 'a> {
    pub(super) fn value(&mut self, ty: &Ty, shapes: &Shapes<'a>, at: Span<'a>) -> Vec<Difference> {
        let unknown = |reason: String| vec![Difference::new(Verdict::Unknown(reason))];
        let has = |test: fn(&Shape) -> bool| shapes.all.iter().any(test);
        let has_date = has(|it| matches!(it, Shape::Date));
        match &shapes.converter {
            _ if has_date && *ty.non_null() == Ty::Instant => return Vec::new(),
            Some(converter) => return unknown(through(converter)),
            None if has(|it| matches!(it, Shape::Any)) => return Vec::new(),
            None if self.depth > MAX_DEPTH => return unknown("it is nested too deeply".to_owned()),
            None => {}
        }
        let (mut found, mut excluded, mut overlaps) = (Vec::new(), None, false);
        self.depth += 1;
        for alternative in self.alternatives(ty) {
            let fit = self.fit(&alternative, shapes, at);
            overlaps |= alternative != Ty::Null && !matches!(fit, Fit::Foreign);
            match fit {
                Fit::Inside(differences) => found.extend(differences),
                Fit::Narrower(value) => _ = excluded.get_or_insert(value),
                Fit::Foreign => _ = excluded.get_or_insert_with(|| self.example(&alternative)),
            }
        }
        self.depth -= 1;
        let Some(value) = excluded else {
            return found;
        };
        let doubt = shapes.all.iter().find_map(|it| match it {
            Shape::Unknown(reason) => Some(reason.clone()),
            Shape::Date => Some("a date has several forms in JSON".to_owned()),
            Shape::Object(object) => object.codec.as_deref().map(through),
            _ => None,
        });
        let allowed = self.describe(ty);
        found.insert(
            0,
            Difference::new(doubt.map_or_else(
                || self.excludes(shapes, allowed, value, overlaps),
                Verdict::Unknown,
            )),
        );
        found
    }

    /// Compares a field with a property that has only one value.
    pub(super) fn constant(&self, value: &Value, shapes: &Shapes<'a>) -> Vec<Difference> {
        let takes = |shape: &Shape| match (shape, value) {
            (Shape::Enum(it), Value::String(text)) => self.lacking(it, [text.as_str()]).is_none(),
            (Shape::Literal(it), _) => it == value,
            _ => shape.json_type().is_none_or(|it| it == JsonType::of(value)),
        };
        let verdict = match &shapes.converter {
            _ if shapes.all.iter().any(takes) => return Vec::new(),
            Some(converter) => Verdict::Unknown(through(converter)),
            None => self.excludes(shapes, value.to_string(), value.clone(), false),
        };
        vec![Difference::new(verdict)]
    }

    /// `overlaps` tells whether the two types have a JSON type in common.
    fn excludes(
        &self,
        shapes: &Shapes<'a>,
        allowed: String,
        value: Value,
        overlaps: bool,
    ) -> Verdict {
        let is_lossy = self.direction == Direction::Output && overlaps;
        let rule = if is_lossy {
            Rule::LossyOutput
        } else {
            Rule::FieldType
        };
        Verdict::Excludes {
            rule,
            declared: shapes.describe(),
            allowed,
            value,
        }
    }

    /// The types, each of one JSON type, that together make up `ty`.
    pub(super) fn alternatives(&self, ty: &Ty) -> Vec<Ty> {
        let any = || Box::new(Ty::Any);
        match ty {
            Ty::AnyButNull => vec![
                Ty::Map(any()),
                Ty::String,
                Ty::List(any()),
                Ty::Number,
                Ty::Bool,
            ],
            Ty::Any => [self.alternatives(&Ty::AnyButNull), vec![Ty::Null]].concat(),
            Ty::Nullable(inner) => [self.alternatives(inner), vec![Ty::Null]].concat(),
            Ty::Named(id) if let Kind::Union(union) = &self.model.def(*id).kind => {
                union.variants.iter().map(|it| it.ty.clone()).collect()
            }
            other => vec![other.clone()],
        }
    }

    /// Whether the decoder or the type checker takes `null`.
    pub(super) fn takes_null(&self, shapes: &Shapes<'a>) -> bool {
        let is_value_type = |it: &Shape| match it {
            Shape::Enum(_) => shapes
                .decl
                .is_some_and(|decl| decl.ty.form == Form::Enum && decl.file.lang == Lang::Dotnet),
            other => matches!(
                other,
                Shape::Bool | Shape::Integer | Shape::Number | Shape::Date
            ),
        };
        shapes.has_null()
            || match (self.surface.program.lang, self.direction) {
                (Lang::Go | Lang::Java, Direction::Input) => true,
                (Lang::Go, Direction::Output) => shapes
                    .all
                    .iter()
                    .any(|it| matches!(it, Shape::List(_) | Shape::Map(_))),
                (Lang::Dotnet | Lang::Java, _) => !shapes.all.iter().any(is_value_type),
                (Lang::Rust | Lang::Node | Lang::Python, _) => false,
            }
    }

    fn fit(&mut self, ty: &Ty, shapes: &Shapes<'a>, at: Span<'a>) -> Fit {
        if *ty == Ty::Null {
            return if self.takes_null(shapes) {
                Fit::Inside(Vec::new())
            } else {
                Fit::Foreign
            };
        }
        let json_type = self.model.json_type(ty);
        let alike = shapes.all.iter().filter(|it| it.json_type() == json_type);
        let literals: Vec<&Value> = alike
            .clone()
            .filter_map(|it| {
                if let Shape::Literal(value) = it {
                    Some(value)
                } else {
                    None
                }
            })
            .collect();
        let mut best = Fit::Foreign;
        for shape in alike {
            let fit = match (ty, shape) {
                (Ty::Number, Shape::Integer) => Fit::Narrower(json!(1.5)),
                (_, Shape::Literal(_)) => {
                    let all: Vec<Value> = match ty {
                        Ty::Bool => vec![json!(true), json!(false)],
                        _ => (0..=literals.len()).map(Value::from).collect(),
                    };
                    let lacking = all.into_iter().find(|it| !literals.contains(&it));
                    lacking.map_or(Fit::Inside(Vec::new()), Fit::Narrower)
                }
                (_, Shape::Enum(known)) => self.strings(ty, known),
                (Ty::List(item), Shape::List(inner)) => {
                    self.items(item, inner, at, |it| json!([it]))
                }
                (Ty::Map(item), Shape::Map(inner)) => {
                    self.items(item, inner, at, |it| json!({"key": it}))
                }
                (Ty::Named(id), Shape::Map(inner)) => self.map_for_object(*id, inner, at),
                (Ty::Named(id), Shape::Object(object)) => self.object(*id, object, at),
                (Ty::Map(_), Shape::Object(object)) => self.object_for_map(object, at),
                _ => Fit::Inside(Vec::new()),
            };
            if fit.cost() < best.cost() {
                best = fit;
            }
            if best.cost() == (0, 0) {
                break;
            }
        }
        best
    }

    fn strings(&self, ty: &Ty, known: &Enumeration<'a>) -> Fit {
        let lacking = match ty {
            Ty::Named(id) if let Kind::Enum(values) = &self.model.def(*id).kind => {
                self.lacking(known, values.iter().map(|it| it.wire.as_str()))
            }
            _ => self.lacking(known, ["other", "any other text"]),
        };
        lacking.map_or(Fit::Inside(Vec::new()), |it| Fit::Narrower(it.into()))
    }

    /// The first of `wanted` that a closed enum does not have.
    fn lacking<'t>(
        &self,
        known: &Enumeration<'a>,
        wanted: impl IntoIterator<Item = &'t str>,
    ) -> Option<&'t str> {
        let fold = |text: &str| match self.surface.payloads.wire_evidence {
            None => key(text),
            Some(_) if known.any_case => text.to_lowercase(),
            Some(_) => text.to_owned(),
        };
        let strings: HashSet<String> = known.strings().map(fold).collect();
        wanted
            .into_iter()
            .find(|it| !known.is_open && !strings.contains(&fold(it)))
    }

    /// Compares what a list or a map holds. `wrap` makes one that holds a value.
    fn items(
        &mut self,
        item: &Ty,
        inner: &Typed<'a>,
        at: Span<'a>,
        wrap: impl Fn(Value) -> Value,
    ) -> Fit {
        let pair = (item.clone(), std::ptr::from_ref(inner.expr));
        if self.open_items.contains(&pair) {
            return Fit::Inside(Vec::new());
        }
        let shapes = Shapes::of(&self.surface.payloads, inner, self.direction);
        self.open_items.push(pair);
        let mut found = self.value(item, &shapes, at);
        self.open_items.pop();
        for difference in found.iter_mut().filter(|it| it.path.is_empty()) {
            if let Verdict::Excludes {
                declared,
                allowed,
                value,
                ..
            } = &mut difference.kind
            {
                *value = wrap(value.take());
                let holder = if value.is_array() { "list" } else { "map" };
                (*declared, *allowed) = (
                    format!("{holder} of {declared}"),
                    format!("{holder} of {allowed}"),
                );
            }
        }
        Fit::Inside(found)
    }

    fn map_for_object(&mut self, id: TypeId, inner: &Typed<'a>, at: Span<'a>) -> Fit {
        let shapes = Shapes::of(&self.surface.payloads, inner, self.direction);
        for property in fields_of(self.model, id) {
            for difference in self.value(&property.ty, &shapes, at) {
                match difference.kind {
                    Verdict::Excludes { value, .. } if difference.path.is_empty() => {
                        let mut whole = self.sampler.minimal(&Ty::Named(id));
                        whole[&property.wire] = value;
                        return Fit::Narrower(whole);
                    }
                    Verdict::Unknown(_) => {
                        return Fit::Inside(vec![Difference::new(difference.kind)]);
                    }
                    _ => {}
                }
            }
        }
        Fit::Inside(Vec::new())
    }

    /// A type with fixed fields, where the schema allows any keys.
    fn object_for_map(&self, object: &Object<'a>, at: Span<'a>) -> Fit {
        let payload = self.surface.payloads.read(&object.ty, self.direction, at);
        let needs_keys = object.tag.is_some()
            || payload
                .fields
                .iter()
                .any(|it| it.presence == Presence::Required);
        match self.direction {
            // In process, an object with any keys stands for a class that the schema does not describe.
            _ if !payload.crosses_wire => Fit::Inside(Vec::new()),
            Direction::Input if needs_keys => Fit::Narrower(json!({})),
            Direction::Output if payload.unread.is_empty() => {
                Fit::Narrower(json!({"anyKey": true}))
            }
            _ => Fit::Inside(Vec::new()),
        }
    }

    fn object(&mut self, id: TypeId, object: &Object<'a>, at: Span<'a>) -> Fit {
        let properties = fields_of(self.model, id);
        if let Some((tag, value)) = &object.tag
            && let Some(property) = properties.iter().find(|it| it.wire == *tag)
            && property.constant.as_ref().is_some_and(|it| it != value)
        {
            return Fit::Narrower(self.example(&Ty::Named(id)));
        }
        let identity = match &object.ty {
            Resolved::Declared(decl, _) => (id, std::ptr::from_ref(decl.ty), std::ptr::null()),
            other => (
                id,
                std::ptr::null(),
                other.expr().map_or(std::ptr::null(), std::ptr::from_ref),
            ),
        };
        let identity = (self.direction, identity);
        if self.payloads.contains(&id) {
            return Fit::Inside(Vec::new());
        } else if let Some(known) = self.known.get(&identity) {
            return Fit::Inside(known.clone());
        }
        let payload = self.surface.payloads.read(&object.ty, self.direction, at);
        let pairing = pair(&properties, &payload, self.conventions);
        let is_other_variant =
            properties
                .iter()
                .zip(&pairing.carriers)
                .any(|(property, carrier)| match (&property.constant, carrier) {
                    (Some(constant), Carrier::Field(at)) => {
                        let shapes = Shapes::of_field(
                            &self.surface.payloads,
                            &payload.fields[*at],
                            self.direction,
                        );
                        self.constant(constant, &shapes)
                            .iter()
                            .any(|it| matches!(it.kind, Verdict::Excludes { .. }))
                    }
                    _ => false,
                });
        if is_other_variant {
            return Fit::Narrower(self.example(&Ty::Named(id)));
        }
        self.known.insert(identity, Vec::new());
        let mut found = self.fields(&properties, &payload, &pairing);
        // Types that hold each other many times over would multiply their paths.
        const MAX_DIFFERENCES: usize = 64;
        found.sort_by_key(|it| it.kind.rule(self.direction) != Some(Rule::FieldType));
        found.truncate(MAX_DIFFERENCES);
        // A generic type is another type for each of its arguments.
        match object
            .ty
            .decl()
            .is_some_and(|it| !it.ty.type_parameters.is_empty())
        {
            true => _ = self.known.remove(&identity),
            false => _ = self.known.insert(identity, found.clone()),
        }
        Fit::Inside(found)
    }

    /// A small value of a type that has one JSON type.
    fn example(&self, ty: &Ty) -> Value {
        match ty {
            Ty::String => json!("text"),
            other => self.sampler.minimal(other),
        }
    }

    fn describe(&self, ty: &Ty) -> String {
        let plain = |id: TypeId| {
            let def = self.model.def(id);
            let kind = if matches!(def.kind, Kind::Enum(_)) {
                "enum"
            } else {
                "object"
            };
            format!("{kind} `{}`", def.name)
        };
        ty.describe(&|id| match &self.model.def(id).kind {
            Kind::Union(union) if union.variants.len() <= 4 => {
                Vec::from_iter(union.variants.iter().map(|it| it.ty.describe(&plain))).join(" or ")
            }
            Kind::Union(_) => format!("union `{}`", self.model.def(id).name),
            _ => plain(id),
        })
    }
}

impl Fit {
    /// Of several types that could take a value, the one with the least cost is meant for it.
    fn cost(&self) -> (usize, usize) {
        match self {
            Self::Inside(all) => {
                let spare = all
                    .iter()
                    .filter(|it| matches!(it.kind, Verdict::Spare))
                    .count();
                (all.len() - spare, spare)
            }
            Self::Narrower(_) => (usize::MAX, 0),
            Self::Foreign => (usize::MAX, 1),
        }
    }
}
