//! The payload types.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::codec;
use super::escape::{constant, doc, literal};
use super::imports::own;
use super::names::Names;
use crate::schema::model::{self, Doc, JsonType, Kind, Model, Origin, Ty, TypeId};

pub const MEMBER: &str = "    ";

pub struct Type {
    pub name: String,
    /// The name as a part of other identifiers.
    pub stem: String,
    pub doc: String,
    pub shape: Shape,
}

pub enum Shape {
    Object(Object),
    Enum(Vec<EnumValue>),
    Union(Union),
}

pub struct Object {
    pub fields: Vec<Field>,
    pub extra: String,
    pub read_extra: String,
    pub write_extra: String,
    /// Whether an SDK hook copies it from a request.
    pub copied: bool,
}

pub struct Field {
    pub name: String,
    pub wire: String,
    pub doc: String,
    pub ty: String,
    pub required: bool,
    pub deprecated: bool,
    pub constant: bool,
    /// The constant, unless it is what C# starts the property with anyway.
    pub initializer: Option<String>,
    pub read: String,
    pub write: String,
}

pub struct EnumValue {
    pub name: String,
    pub wire: String,
    pub doc: String,
}

pub struct Union {
    pub variants: Vec<Variant>,
    pub groups: Vec<Group>,
    /// The JSON types that it takes, for an error message.
    pub expected: String,
    pub open: bool,
}

pub struct Variant {
    pub name: String,
    pub doc: String,
    pub ty: String,
    /// Whether its value converts to the union implicitly.
    pub converts: bool,
    pub write: String,
}

/// The variants of one JSON type.
pub struct Group {
    pub pattern: &'static str,
    pub choice: Choice,
}

pub enum Choice {
    Only(String),
    Tagged {
        key: String,
        arms: Vec<(String, String)>,
    },
    First {
        attempts: Vec<String>,
        guarded: bool,
    },
}

pub fn views(model: &Model, names: &Names) -> Vec<Type> {
    let sdk_hooks = model.hooks.iter().filter(|hook| hook.origin == Origin::Sdk);
    let copied: HashSet<TypeId> = sdk_hooks.map(|hook| hook.input).collect();
    let view = |(index, def): (usize, &model::TypeDef)| {
        let (id, members) = (TypeId(index), &names.members[index]);
        let stem = names.of(id);
        Type {
            name: own(stem),
            stem: stem.to_owned(),
            doc: doc(&text(&def.doc, || format!("The schema's {stem}.")), ""),
            shape: match &def.kind {
                Kind::Object(def) => {
                    Shape::Object(object(names, def, members, copied.contains(&id)))
                }
                Kind::Enum(values) => Shape::Enum(values.iter().zip(members).map(value).collect()),
                Kind::Union(def) => Shape::Union(union(model, names, def, id)),
            },
        }
    };
    model.types.iter().enumerate().map(view).collect()
}

/// Everything public needs a doc comment, so there is a `fallback` where the schema is silent.
pub fn text(doc: &Doc, fallback: impl FnOnce() -> String) -> String {
    doc.text.clone().unwrap_or_else(fallback)
}

fn object(names: &Names, object: &model::Object, members: &[String], copied: bool) -> Object {
    let field = |(field, name): (&model::Field, &String)| {
        let wire = literal(&field.wire);
        let initializer = field.constant.as_ref().map(constant);
        Field {
            name: own(name),
            doc: doc(
                &text(&field.doc, || format!("The {wire} property.")),
                MEMBER,
            ),
            wire,
            ty: codec::field_type(names, field),
            required: field.required,
            deprecated: field.doc.deprecated,
            constant: field.constant.is_some(),
            initializer: initializer.filter(|value| value != "false" && value != "0"),
            read: codec::read_field(names, field),
            write: codec::write_field(names, field, name),
        }
    };
    Object {
        fields: object.fields.iter().zip(members).map(field).collect(),
        extra: names.spell(&object.extra, &[]),
        read_extra: codec::reader(names, &object.extra),
        write_extra: codec::writer(names, &object.extra),
        copied,
    }
}

fn value((value, name): (&model::EnumValue, &String)) -> EnumValue {
    let wire = literal(&value.wire);
    EnumValue {
        name: own(name),
        doc: doc(&text(&value.doc, || format!("The value {wire}.")), MEMBER),
        wire,
    }
}

fn union(model: &Model, names: &Names, union: &model::Union, id: TypeId) -> Union {
    let members = &names.members[id.0];
    let mut variants = Vec::new();
    let mut groups: BTreeMap<JsonType, Vec<_>> = BTreeMap::new();
    let mut converted = HashSet::default();
    for (variant, name) in union.variants.iter().zip(members) {
        let json_type = model.json_type(&variant.ty);
        let json_type = json_type.expect("a variant has one JSON type");
        let (parent, calls) = (own(names.of(id)), codec::read(names, &variant.ty));
        let read = format!("new {parent}.{name}(json.{calls})");
        groups.entry(json_type).or_default().push((variant, read));
        // C# has no conversions from an interface.
        let is_interface = matches!(variant.ty, Ty::List(_) | Ty::Map(_));
        let about = text(&variant.doc, || format!("The {name} variant."));
        variants.push(Variant {
            name: own(name),
            doc: doc(&about, MEMBER),
            ty: names.spell(&variant.ty, members),
            converts: !is_interface && converted.insert(&variant.ty),
            write: codec::write(names, &variant.ty, "variant.Value"),
        });
    }
    let expected: Vec<_> = groups.keys().map(|json_type| json_type.name()).collect();
    let group = |(json_type, variants)| Group {
        pattern: pattern(json_type),
        choice: match &union.tag {
            Some(key) if json_type == JsonType::Object => tagged(key, variants),
            _ => untagged(variants),
        },
    };
    Union {
        variants,
        expected: expected.join(" or "),
        groups: groups.into_iter().map(group).collect(),
        open: union.is_open(),
    }
}

fn tagged(key: &str, variants: Vec<(&model::Variant, String)>) -> Choice {
    let arms = variants.iter().flat_map(|(variant, read)| {
        let tags = variant.tags.iter();
        tags.map(|tag| (literal(tag), read.clone()))
    });
    Choice::Tagged {
        key: literal(key),
        arms: arms.collect(),
    }
}

fn untagged(variants: Vec<(&model::Variant, String)>) -> Choice {
    let guarded = (variants.iter()).any(|(variant, _)| !variant.guards.is_empty());
    if let ([(_, read)], false) = (&variants[..], guarded) {
        return Choice::Only(read.clone());
    }
    let attempt = |(variant, read): &(&model::Variant, String)| {
        let guards = variant.guards.iter();
        let tests: Vec<String> = guards
            .map(|(key, value)| format!("json.Contradicts({}, {})", literal(key), constant(value)))
            .collect();
        if tests.is_empty() {
            format!("() => {read}")
        } else {
            format!("{} ? null : () => {read}", tests.join(" || "))
        }
    };
    Choice::First {
        attempts: variants.iter().map(attempt).collect(),
        guarded,
    }
}

fn pattern(json_type: JsonType) -> &'static str {
    match json_type {
        JsonType::Null => "JsonValueKind.Null",
        JsonType::Bool => "JsonValueKind.True or JsonValueKind.False",
        JsonType::Number => "JsonValueKind.Number",
        JsonType::String => "JsonValueKind.String",
        JsonType::Array => "JsonValueKind.Array",
        JsonType::Object => "JsonValueKind.Object",
    }
}
