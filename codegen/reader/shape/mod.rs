//! The JSON values that a declared type stands for.
//!
//! A type is opened one level at a time: the items of a list and the fields of an object stay as
//! they are written, so a type that contains itself needs no special care here.

mod enums;
mod generated;

use serde_json::Value;

pub use self::enums::Enumeration;
use super::PayloadReader;
use super::facts::{Form, TypeExpr};
use super::resolve::{Decl, Resolved, Typed};
use super::surface::{Field, Source};
use crate::schema::model::{Direction, JsonType};
use crate::text::lang::Lang;

/// How many aliases and unions may lie between a type and its values.
const MAX_DEPTH: usize = 32;
/// How many types are opened for one type. Unions of unions could otherwise multiply.
const MAX_STEPS: usize = 1 << 16;

/// All that a value of one type may be.
#[derive(Clone, Default)]
pub struct Shapes<'a> {
    pub all: Vec<Shape<'a>>,
    /// Whether the type includes `undefined`.
    pub may_be_absent: bool,
    /// The converter that decides what the JSON really is. `all` then only tells what the SDK's
    /// users see.
    pub converter: Option<String>,
    /// The outermost declaration that names the type.
    pub decl: Option<Decl<'a>>,
}

#[derive(Clone)]
pub enum Shape<'a> {
    Any,
    Null,
    Bool,
    Integer,
    Number,
    String,
    /// A point in time, whose form in JSON the type does not show.
    Date,
    /// One number or boolean.
    Literal(Value),
    /// Known strings.
    Enum(Enumeration<'a>),
    List(Typed<'a>),
    Map(Typed<'a>),
    Object(Object<'a>),
    /// What cannot be read, for this reason.
    Unknown(String),
}

/// A type with fields, which [`PayloadReader::read`] gives.
#[derive(Clone)]
pub struct Object<'a> {
    pub ty: Resolved<'a>,
    /// The property and the value that the serializer adds to tell it from the other variants.
    pub tag: Option<(String, String)>,
    /// The method that decodes or encodes it, and that may take other JSON than an object.
    pub codec: Option<String>,
}

struct Opening<'a, 'r> {
    reader: &'r PayloadReader<'a>,
    direction: Direction,
    shapes: Shapes<'a>,
    steps: usize,
}

impl<'a> Shapes<'a> {
    pub fn of(reader: &PayloadReader<'a>, ty: &Typed<'a>, direction: Direction) -> Self {
        Self::of_resolved(reader, reader.program.declaration_of(ty), direction)
    }

    pub fn of_resolved(reader: &PayloadReader<'a>, ty: Resolved<'a>, direction: Direction) -> Self {
        let mut opening = Opening {
            reader,
            direction,
            shapes: Self::default(),
            steps: 0,
        };
        opening.add(ty, 0);
        opening.finish()
    }

    pub fn of_field(reader: &PayloadReader<'a>, field: &Field<'a>, direction: Direction) -> Self {
        let mut shapes = Self::of(reader, &field.ty, direction);
        if let Source::Declared(_, declared) = field.source
            && let Some(converter) = &declared.converter
        {
            shapes.converter =
                Some(converter.clone()).filter(|it| !enums::is_standard_converter(it));
        }
        shapes
    }

    pub fn has_null(&self) -> bool {
        self.all.iter().any(|it| matches!(it, Shape::Null))
    }

    /// The shapes other than `null`.
    pub fn values(&self) -> impl Iterator<Item = &Shape<'a>> + Clone {
        self.all.iter().filter(|it| !matches!(it, Shape::Null))
    }

    /// In the words of a schema, such as "string or `Details`".
    pub fn describe(&self) -> String {
        const SHOWN: usize = 4;
        let mut words: Vec<String> = self.all.iter().map(Shape::describe).collect();
        words.dedup();
        if words.len() > SHOWN {
            words.truncate(SHOWN);
            words.push("others".to_owned());
        }
        words.join(" or ")
    }
}

impl Shape<'_> {
    /// None where it may be of several JSON types.
    pub fn json_type(&self) -> Option<JsonType> {
        Some(match self {
            Self::Any | Self::Date | Self::Unknown(_) => return None,
            Self::Null => JsonType::Null,
            Self::Bool => JsonType::Bool,
            Self::Integer | Self::Number => JsonType::Number,
            Self::String | Self::Enum(_) => JsonType::String,
            Self::Literal(value) => JsonType::of(value),
            Self::List(_) => JsonType::Array,
            Self::Map(_) | Self::Object(_) => JsonType::Object,
        })
    }

    fn describe(&self) -> String {
        match self {
            Self::Any => "any JSON".to_owned(),
            Self::Null => "null".to_owned(),
            Self::Bool => "boolean".to_owned(),
            Self::Integer => "integer".to_owned(),
            Self::Number => "number".to_owned(),
            Self::String => "string".to_owned(),
            Self::Date => "date".to_owned(),
            Self::Literal(value) => value.to_string(),
            Self::Enum(it) => it.describe(),
            Self::List(_) => "list".to_owned(),
            Self::Map(_) => "map".to_owned(),
            Self::Object(it) => it
                .ty
                .name()
                .map_or("object".to_owned(), |name| format!("object `{name}`")),
            Self::Unknown(_) => "a type that cannot be read".to_owned(),
        }
    }
}

impl<'a> Opening<'a, '_> {
    fn push(&mut self, shape: Shape<'a>) {
        self.shapes.all.push(shape);
    }

    fn add_type(&mut self, ty: &Typed<'a>, depth: usize) {
        self.add(self.reader.program.declaration_of(ty), depth + 1);
    }

    fn add(&mut self, ty: Resolved<'a>, depth: usize) {
        self.steps += 1;
        match ty {
            _ if self.steps > MAX_STEPS + 1 => {}
            _ if depth > MAX_DEPTH || self.steps > MAX_STEPS => {
                self.push(Shape::Unknown("its type is nested too deeply".to_owned()));
            }
            Resolved::Declared(decl, inside) => self.add_declared(decl, inside, depth),
            Resolved::Written(typed) => self.add_written(typed, depth),
            Resolved::Text(text) => self.push(Shape::Enum(Enumeration::of(text))),
            Resolved::Unknown(name) | Resolved::Undeclared(name) => {
                self.push(Shape::Unknown(format!(
                    "`{name}` is not declared in this SDK"
                )));
            }
        }
    }

    fn add_written(&mut self, ty: Typed<'a>, depth: usize) {
        let shape = match ty.expr {
            TypeExpr::Any => Shape::Any,
            TypeExpr::Null => Shape::Null,
            TypeExpr::Bool => Shape::Bool,
            TypeExpr::Integer => Shape::Integer,
            TypeExpr::Number => Shape::Number,
            TypeExpr::String => Shape::String,
            TypeExpr::Date => Shape::Date,
            // These serializers write bytes as Base64.
            TypeExpr::Bytes
                if matches!(
                    self.reader.program.lang,
                    Lang::Go | Lang::Dotnet | Lang::Java
                ) =>
            {
                Shape::String
            }
            TypeExpr::Literal(Value::String(text)) => Shape::Enum(Enumeration::of(text.clone())),
            TypeExpr::Literal(value) => Shape::Literal(value.clone()),
            TypeExpr::List(item) => Shape::List(ty.with(item)),
            TypeExpr::Map(_, value) => Shape::Map(ty.with(value)),
            TypeExpr::Void => return self.shapes.may_be_absent = true,
            TypeExpr::Nullable(inner) => {
                self.add_type(&ty.with(inner), depth);
                Shape::Null
            }
            TypeExpr::Union(all) => {
                return all.iter().for_each(|it| self.add_type(&ty.with(it), depth));
            }
            // As in `string & { brand: "Id" }`.
            TypeExpr::Intersection(all) if all.contains(&TypeExpr::String) => Shape::String,
            TypeExpr::Intersection(all) if all.contains(&TypeExpr::Number) => Shape::Number,
            TypeExpr::Intersection(_)
            | TypeExpr::Record(_)
            | TypeExpr::Omit(..)
            | TypeExpr::Pick(..)
            | TypeExpr::Partial(_) => Shape::Object(Object {
                ty: Resolved::Written(ty),
                tag: None,
                codec: None,
            }),
            TypeExpr::Unstated => Shape::Unknown("it has no declared type".to_owned()),
            TypeExpr::Opaque(what) => Shape::Unknown(format!("it is {what}")),
            TypeExpr::Bytes => Shape::Unknown("bytes have several forms in JSON".to_owned()),
            TypeExpr::Tuple(_) => Shape::Unknown("it is a tuple".to_owned()),
            TypeExpr::Function(_) => Shape::Unknown("it is a function".to_owned()),
            TypeExpr::KeyOf(_) | TypeExpr::Named(..) => {
                Shape::Unknown("its type is computed".to_owned())
            }
        };
        self.push(shape);
    }

    fn add_declared(&mut self, decl: Decl<'a>, inside: Typed<'a>, depth: usize) {
        // `Option<Kind>` is named by `Kind`, but `string | Details` is not named by `Details`.
        let is_outermost = self.shapes.all.is_empty() && self.shapes.decl.is_none();
        let variants = generated::variants(decl, &inside);
        if let Some(value) = generated::wrapped(decl, &inside) {
            self.add_type(&value, depth);
            self.shapes.may_be_absent = true;
            return self.push(Shape::Null);
        } else if generated::is_unset(decl) {
            return self.shapes.may_be_absent = true;
        } else if !variants.is_empty() {
            variants.iter().for_each(|it| self.add_type(it, depth));
            return self.shapes.decl = self.shapes.decl.filter(|_| !is_outermost).or(Some(decl));
        }
        let settings = self.reader.serialization_of(decl);
        let attribute = settings
            .converter
            .clone()
            .filter(|it| !enums::is_standard_converter(it));
        let method = self.codec_method(decl);
        let start = self.shapes.all.len();
        if let Some(shape) = enums::read(self.reader, decl, self.direction) {
            self.push(shape);
        } else if let Some(target) = &decl.ty.target {
            self.add_type(&inside.with(target), depth);
            // The fields are those of the target, and the name is the alias's.
            if let [Shape::Object(object)] = &mut self.shapes.all[start..]
                && object.ty.decl().is_none()
            {
                object.ty = Resolved::Declared(decl, inside);
            }
        } else if decl.ty.form == Form::Enum {
            self.add_variants(decl, &inside, depth);
        } else {
            self.shapes.converter = self.shapes.converter.take().or(attribute);
            let object = Object {
                ty: Resolved::Declared(decl, inside),
                tag: None,
                codec: method,
            };
            return self.push(Shape::Object(object));
        }
        self.shapes.converter = self.shapes.converter.take().or(attribute).or(method);
        if is_outermost {
            self.shapes.decl = Some(decl);
        }
    }

    /// The variants of a Rust enum, of which some hold a value.
    fn add_variants(&mut self, decl: Decl<'a>, inside: &Typed<'a>, depth: usize) {
        let settings = &decl.ty.serialization;
        for variant in &decl.ty.variants {
            let payload = variant.payload.as_ref().map(|it| inside.with(it));
            match (&settings.tag, payload) {
                (Some(_), _) if variant.catches_all => {
                    self.push(Shape::Map(inside.with(&TypeExpr::Any)))
                }
                (Some(tag), payload) => {
                    let (names, _) = self.reader.wire_names(
                        &variant.name,
                        &variant.wire,
                        decl.scope(),
                        settings,
                        self.direction,
                    );
                    let payload = payload.unwrap_or_else(|| inside.with(&TypeExpr::Void));
                    self.push(Shape::Object(Object {
                        ty: self.reader.program.declaration_of(&payload),
                        tag: names.into_iter().next().map(|name| (tag.clone(), name)),
                        codec: None,
                    }));
                }
                // Without serde's derive, the enum is only a union of what its variants hold.
                (None, payload) if settings.untagged || settings.library.is_none() => match payload
                {
                    Some(payload) => self.add_type(&payload, depth),
                    None => self.push(Shape::Null),
                },
                (None, _) => {
                    let reason =
                        format!("`{}` wraps each value in its variant's name", decl.name());
                    return self.push(Shape::Unknown(reason));
                }
            }
        }
    }

    /// The method that the language's serializer calls in place of its own encoding.
    fn codec_method(&self, decl: Decl<'a>) -> Option<String> {
        let wanted: &[&str] = match (decl.file.lang, self.direction) {
            (Lang::Go, Direction::Input) => &["UnmarshalJSON", "UnmarshalText"],
            (Lang::Go, Direction::Output) => &["MarshalJSON", "MarshalText"],
            (Lang::Rust, Direction::Input) => &["deserialize"],
            (Lang::Rust, Direction::Output) => &["serialize"],
            (Lang::Python, _) => &["__get_pydantic_core_schema__"],
            _ => return None,
        };
        let methods = self.reader.program.methods(decl);
        let (_, found) = methods
            .iter()
            .find(|(_, it)| wanted.contains(&it.name.as_str()))?;
        Some(found.name.clone())
    }

    /// Joins all strings into one shape, and puts one `null` last.
    fn finish(mut self) -> Shapes<'a> {
        let has_null = self.shapes.has_null();
        let has_string = self.shapes.all.iter().any(|it| matches!(it, Shape::String));
        let kinds: Vec<_> = self
            .shapes
            .all
            .iter()
            .filter_map(Shape::json_type)
            .collect();
        // As in `type Json = string | number | boolean | Json[] | { [key: string]: Json }`.
        let every_kind = [
            JsonType::Bool,
            JsonType::Number,
            JsonType::Array,
            JsonType::Object,
        ];
        if has_string
            && every_kind.iter().all(|it| kinds.contains(it))
            && self.shapes.all.iter().any(|it| matches!(it, Shape::Map(_)))
        {
            self.shapes.all = [Shape::Any]
                .into_iter()
                .chain(has_null.then_some(Shape::Null))
                .collect();
            return self.shapes;
        }
        let mut strings: Option<Enumeration> = None;
        let mut others = Vec::new();
        for shape in std::mem::take(&mut self.shapes.all) {
            match (shape, &mut strings) {
                (Shape::Enum(more), Some(strings)) => strings.extend(more),
                (Shape::Enum(first), None) => strings = Some(first),
                (Shape::Null | Shape::String, _) => {}
                (other, _) => others.push(other),
            }
        }
        let text = match strings {
            Some(it) => Some(Shape::Enum(Enumeration {
                is_open: it.is_open || has_string,
                ..it
            })),
            None => has_string.then_some(Shape::String),
        };
        self.shapes.all = text
            .into_iter()
            .chain(others)
            .chain(has_null.then_some(Shape::Null))
            .collect();
        self.shapes
    }
}
