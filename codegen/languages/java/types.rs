//! The classes of a schema's objects, enums and unions.

use askama::Template;
use serde_json::Value;

use super::escape::{WIDTH, javadoc, scalar, string};
use super::imports::own;
use super::names;
use crate::languages::render;
use crate::schema::model::{Doc, Field, JsonType, Kind, Model, Ty, TypeId, Variant};
use crate::text::naming::capitalize;

/// Spells a model's types, given their class names.
pub struct Types<'a> {
    pub model: &'a Model,
    pub names: &'a [String],
}

/// The ways in which source code mentions a type.
pub struct Spelling {
    /// Primitive where Java has such a type.
    pub plain: String,
    /// As a type argument.
    pub boxed: String,
    /// An expression for its `HookCodec`.
    codec: String,
}

#[derive(Template)]
#[template(path = "java/object.java.j2")]
struct ObjectView<'a> {
    name: String,
    label: &'a str,
    doc: String,
    fields: Vec<FieldView>,
    extra: Spelling,
}

struct FieldView {
    name: String,
    doc: String,
    deprecated: bool,
    constant: String,
    boxed: String,
    declaration: String,
    read_type: String,
    reader: &'static str,
    returns: &'static str,
    /// A field with a fixed value has none.
    setter: Option<SetterView>,
}

struct SetterView {
    doc: String,
    ty: String,
    takes: &'static str,
    clear: Option<String>,
}

#[derive(Template)]
#[template(path = "java/enum.java.j2")]
struct EnumView {
    name: String,
    doc: String,
    values: Vec<ValueView>,
}

struct ValueView {
    name: String,
    doc: String,
    wire: String,
}

#[derive(Template)]
#[template(path = "java/union.java.j2")]
struct UnionView {
    name: String,
    doc: String,
    tag: String,
    open: bool,
    variants: Vec<VariantView>,
}

struct VariantView {
    name: String,
    doc: String,
    constant: String,
    ty: Spelling,
    declaration: String,
    conditions: Vec<String>,
}

/// The description, or else a sentence that names the `kind` of thing and its `name`.
pub fn describe(doc: &Doc, kind: &str, name: &str) -> String {
    let text = doc.text.clone().filter(|text| !text.trim().is_empty());
    text.unwrap_or_else(|| format!("The {kind} {}.", Value::from(name)))
}

/// A call that initializes a constant, with an argument a line if one line would be too long.
fn call(method: &str, arguments: &[&str]) -> String {
    let line = format!("{method}({})", arguments.join(", "));
    if "      ;".len() + line.len() <= WIDTH {
        return line;
    }
    format!("{method}(\n          {})", arguments.join(",\n          "))
}

impl Types<'_> {
    /// The class of one type.
    pub fn class(&self, id: TypeId) -> String {
        let def = self.model.def(id);
        let label = &self.names[id.0];
        let name = own(label);
        let doc = javadoc(&describe(&def.doc, "type", label), "");
        let members = names::members(&def.kind).into_iter();
        match &def.kind {
            Kind::Object(object) => {
                let fields = members.zip(&object.fields);
                render(&ObjectView {
                    name,
                    label,
                    doc,
                    fields: fields.map(|(name, each)| self.field(name, each)).collect(),
                    extra: self.spell(&object.extra),
                })
            }
            Kind::Enum(values) => {
                let values = members.zip(values).map(|(name, value)| ValueView {
                    name,
                    doc: javadoc(&describe(&value.doc, "value", &value.wire), "  "),
                    wire: string(&value.wire),
                });
                let values = values.collect();
                render(&EnumView { name, doc, values })
            }
            Kind::Union(union) => {
                let variants = members.zip(&union.variants);
                let variants = variants.map(|(name, each)| self.variant(name, each));
                render(&UnionView {
                    name,
                    doc,
                    tag: union.tag.as_deref().map(string).unwrap_or_default(),
                    open: union.is_open(),
                    variants: variants.collect(),
                })
            }
        }
    }

    pub fn spell(&self, ty: &Ty) -> Spelling {
        let builtin = |plain: &str, boxed: &str, codec: &str| Spelling {
            plain: plain.to_owned(),
            boxed: boxed.to_owned(),
            codec: format!("HookCodec.{codec}"),
        };
        let reference = |boxed: String, codec| Spelling {
            plain: boxed.clone(),
            boxed,
            codec,
        };
        let wrapped = |inner, open: &str, close: &str, combinator: &str| {
            let Spelling { boxed, codec, .. } = self.spell(inner);
            let codec = format!("HookCodec.{combinator}({codec})");
            reference(format!("{open}{boxed}{close}"), codec)
        };
        match ty {
            Ty::Any => builtin("JsonNode", "JsonNode", "ANY"),
            Ty::AnyButNull => builtin("JsonNode", "JsonNode", "ANY_BUT_NULL"),
            Ty::Null => builtin("NullNode", "NullNode", "NULL"),
            Ty::Bool => builtin("boolean", "Boolean", "BOOLEAN"),
            Ty::Integer => builtin("long", "Long", "INTEGER"),
            Ty::Number => builtin("double", "Double", "NUMBER"),
            Ty::String => builtin("String", "String", "STRING"),
            Ty::Instant => builtin("Instant", "Instant", "INSTANT"),
            Ty::List(inner) => wrapped(inner, "List<", ">", "list"),
            Ty::Map(inner) => wrapped(inner, "Map<String, ", ">", "map"),
            Ty::Nullable(inner) => wrapped(inner, "", "", "nullable"),
            Ty::Named(id) => {
                let name = own(&self.names[id.0]);
                let codec = format!("HookCodec.of({name}::fromJson, {name}::toJson)");
                reference(name, codec)
            }
        }
    }

    fn field(&self, name: String, field: &Field) -> FieldView {
        let ty = self.spell(&field.ty);
        let (wire, codec) = (string(&field.wire), &ty.codec);
        let declaration = match &field.constant {
            Some(value) => call("SHAPE.constant", &[&wire, codec, &scalar(value)]),
            None if field.required => call("SHAPE.required", &[&wire, codec]),
            None => call("SHAPE.optional", &[&wire, codec]),
        };
        let text = describe(&field.doc, "property", &field.wire);
        let access = Access::of(field);
        FieldView {
            doc: javadoc(&text, "  "),
            deprecated: field.doc.deprecated,
            constant: names::constant(&name, "PROPERTY"),
            declaration,
            read_type: access.read_type(&ty),
            reader: access.reader,
            returns: access.returns,
            setter: field.constant.is_none().then(|| SetterView {
                doc: javadoc(&text, "    "),
                ty: ty.plain,
                takes: access.takes,
                clear: (!field.required).then(|| format!("clear{}", capitalize(&name))),
            }),
            boxed: ty.boxed,
            name,
        }
    }

    fn variant(&self, name: String, variant: &Variant) -> VariantView {
        let tags = (variant.tags.iter()).map(|tag| format!("tag({})", string(tag)));
        let guards = variant.guards.iter().map(|(key, value)| {
            let ty = match value {
                Value::String(_) => Ty::String,
                Value::Bool(_) => Ty::Bool,
                _ => Ty::Integer,
            };
            let codec = self.spell(&ty).codec;
            format!("guard({}, {codec}, {})", string(key), scalar(value))
        });
        let json_type = self.model.json_type(&variant.ty).map(JsonType::name);
        let json_type = json_type.expect("a variant has one JSON type");
        let json_type = format!("JsonNodeType.{}", json_type.to_ascii_uppercase());
        let ty = self.spell(&variant.ty);
        VariantView {
            doc: javadoc(&describe(&variant.doc, "variant", &name), "  "),
            constant: names::constant(&name, "VARIANT"),
            declaration: call("UNION.variant", &[&json_type, &ty.codec]),
            ty,
            conditions: tags.chain(guards).collect(),
            name,
        }
    }
}

/// How a field shows that it is absent or `null`.
pub struct Access {
    wrapper: Option<&'static str>,
    reader: &'static str,
    returns: &'static str,
    takes: &'static str,
}

impl Access {
    pub fn of(field: &Field) -> Self {
        match (field.required, matches!(field.ty, Ty::Nullable(_))) {
            (true, false) => Self {
                wrapper: None,
                reader: "get",
                returns: "the value",
                takes: "the value, which is required",
            },
            (true, true) => Self {
                wrapper: Some("Optional"),
                reader: "find",
                returns: "the value, or empty if it is {@code null}",
                takes: "the value or {@code null}, one of which is required",
            },
            (false, false) => Self {
                wrapper: Some("Optional"),
                reader: "find",
                returns: "the value, or empty if it is absent",
                takes: "the value",
            },
            (false, true) => Self {
                wrapper: Some("NullableProperty"),
                reader: "findNullable",
                returns: "the value, which may be absent or {@code null}",
                takes: "the value, or {@code null} to send {@code null}",
            },
        }
    }

    /// The type that the field's accessor returns.
    pub fn read_type(&self, ty: &Spelling) -> String {
        match self.wrapper {
            Some(wrapper) => format!("{wrapper}<{}>", ty.boxed),
            None => ty.plain.clone(),
        }
    }
}
