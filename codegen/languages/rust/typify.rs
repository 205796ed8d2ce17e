//! Asks typify for the type of each field and variant, such as `Option<Vec<i64>>`.
//!
//! That is all that typify does here. hookgen chooses every name and every `Box`, and its templates
//! write the declarations and their codec.
//!
//! typify gets a normalised schema: positional names, and no keyword that would make it drop,
//! inject or refuse a value. Instants, open enums and every other named type are replacements, so
//! each chunk of the model stands alone. The result is read from typify's type graph and not from
//! its tokens, which cost several times as much to make and to parse.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use schemars::schema::{
    ArrayValidation, InstanceType, ObjectValidation, Schema, SchemaObject, SubschemaValidation,
};
use typify::{TypeDetails, TypeId, TypeSpace, TypeSpaceSettings};

use super::cycles;
use super::names::{Names, Std};
use crate::schema::model::{Kind, Model, Ty};

/// How many of the model's types share a type space.
const CHUNK: usize = 32;

/// typify's name for any JSON value.
const VALUE: &str = "::serde_json::Value";

const NORMALISED: &str = "typify accepts a normalised schema";

/// The type of each of [`Kind::members`].
pub type Layout = Vec<Member>;

pub struct Member {
    /// The type as declared.
    pub ty: String,
    /// The type without the `Option` that stands for an absent property.
    pub value: String,
    pub boxed: bool,
}

/// One layout for each of [`Model::types`].
pub fn layouts(model: &Model, names: &Names) -> Vec<Layout> {
    let boxed = cycles::boxed(model);
    let chunks = model.types.par_chunks(CHUNK).enumerate();
    let layouts = chunks.flat_map_iter(|(number, defs)| {
        let mut chunk = Chunk::new(names, &boxed);
        let indices = number * CHUNK..number * CHUNK + defs.len();
        for (index, def) in indices.clone().zip(defs) {
            chunk.define(index, &def.kind);
        }
        let mut space = TypeSpace::new(&chunk.settings);
        space.add_ref_types(chunk.definitions).expect(NORMALISED);
        let boxed = &boxed;
        indices.zip(defs).map(move |(index, def)| match def.kind {
            Kind::Enum(_) => Layout::new(),
            _ => read(&mut space, index, &names.std, boxed),
        })
    });
    layouts.collect()
}

/// The schema of one chunk.
struct Chunk<'a> {
    names: &'a Names,
    boxed: &'a HashSet<(usize, usize)>,
    settings: TypeSpaceSettings,
    definitions: Vec<(String, Schema)>,
    replacements: HashMap<String, Schema>,
    aliases: HashMap<(&'a Ty, bool), Schema>,
}

impl<'a> Chunk<'a> {
    fn new(names: &'a Names, boxed: &'a HashSet<(usize, usize)>) -> Self {
        Self {
            names,
            boxed,
            settings: TypeSpaceSettings::default(),
            definitions: Vec::new(),
            replacements: HashMap::new(),
            aliases: HashMap::new(),
        }
    }

    /// Defines a struct with a property for each field or variant.
    fn define(&mut self, index: usize, kind: &'a Kind) {
        let mut object = ObjectValidation::default();
        let members: Vec<(&Ty, bool)> = match kind {
            Kind::Object(fields) => {
                object.additional_properties = Some(Box::new(self.schema(&fields.extra, false)));
                fields
                    .fields
                    .iter()
                    .map(|field| (&field.ty, field.required))
                    .collect()
            }
            Kind::Union(union) => union.variants.iter().map(|v| (&v.ty, true)).collect(),
            Kind::Enum(_) => return,
        };
        for (member, (ty, required)) in members.into_iter().enumerate() {
            // Padded, because typify sorts properties by name.
            let name = format!("p{member:08}");
            let boxed = self.boxed.contains(&(index, member));
            if required {
                object.required.insert(name.clone());
                object.properties.insert(name, self.schema(ty, boxed));
            } else {
                object.properties.insert(name, self.optional(ty, boxed));
            }
        }
        self.definitions
            .push((format!("Type{index}"), object_schema(object)));
    }

    /// typify would let an empty or null value stand for an absent one, unless its type is named.
    fn optional(&mut self, ty: &'a Ty, boxed: bool) -> Schema {
        if !matches!(ty, Ty::List(_) | Ty::Map(_) | Ty::Nullable(_) | Ty::Null) {
            return self.schema(ty, boxed);
        }
        if let Some(alias) = self.aliases.get(&(ty, boxed)) {
            return alias.clone();
        }
        let (name, schema) = (
            format!("Alias{}", self.aliases.len()),
            self.schema(ty, boxed),
        );
        let alias = reference(&name);
        self.definitions.push((name, schema));
        self.aliases.insert((ty, boxed), alias.clone());
        alias
    }

    fn schema(&mut self, ty: &Ty, boxed: bool) -> Schema {
        let (std, types) = (&self.names.std, &self.names.types);
        let schema = match ty {
            Ty::Any | Ty::AnyButNull => SchemaObject::default(),
            Ty::Null => typed(InstanceType::Null),
            Ty::Bool => typed(InstanceType::Boolean),
            Ty::Integer => typed(InstanceType::Integer),
            Ty::Number => typed(InstanceType::Number),
            Ty::String => typed(InstanceType::String),
            Ty::Instant => return self.replacement(std.time.to_owned()),
            Ty::Named(id) if boxed => {
                return self.replacement(format!("{}<{}>", std.boxed, types[id.0]));
            }
            Ty::Named(id) => return self.replacement(types[id.0].clone()),
            Ty::List(item) => SchemaObject {
                array: Some(Box::new(ArrayValidation {
                    items: Some(self.schema(item, false).into()),
                    ..ArrayValidation::default()
                })),
                ..typed(InstanceType::Array)
            },
            Ty::Map(value) => {
                return object_schema(ObjectValidation {
                    additional_properties: Some(Box::new(self.schema(value, false))),
                    ..ObjectValidation::default()
                });
            }
            Ty::Nullable(inner) => SchemaObject {
                subschemas: Some(Box::new(SubschemaValidation {
                    one_of: Some(vec![
                        self.schema(inner, boxed),
                        self.schema(&Ty::Null, false),
                    ]),
                    ..SubschemaValidation::default()
                })),
                ..SchemaObject::default()
            },
        };
        schema.into()
    }

    fn replacement(&mut self, rust: String) -> Schema {
        let number = self.replacements.len();
        let entry = self.replacements.entry(rust).or_insert_with_key(|rust| {
            let name = format!("Replacement{number}");
            self.settings
                .with_replacement(&name, rust, std::iter::empty());
            let schema = reference(&name);
            self.definitions.push((name, Schema::Bool(true)));
            schema
        });
        entry.clone()
    }
}

fn typed(instance_type: InstanceType) -> SchemaObject {
    SchemaObject {
        instance_type: Some(instance_type.into()),
        ..SchemaObject::default()
    }
}

fn object_schema(object: ObjectValidation) -> Schema {
    Schema::Object(SchemaObject {
        object: Some(Box::new(object)),
        ..typed(InstanceType::Object)
    })
}

fn reference(name: &str) -> Schema {
    Schema::new_ref(format!("#/definitions/{name}"))
}

fn read(space: &mut TypeSpace, index: usize, std: &Std, boxed: &HashSet<(usize, usize)>) -> Layout {
    let id = space.add_type(&reference(&format!("Type{index}")));
    let ty = get(space, &id.expect(NORMALISED));
    let TypeDetails::Struct(details) = ty.details() else {
        // An object without fields is only a map.
        let map = spell(space, &ty, std);
        return vec![Member {
            value: map.clone(),
            ty: map,
            boxed: false,
        }];
    };
    let members = details
        .properties_info()
        .enumerate()
        .map(|(member, property)| {
            let declared = get(space, &property.type_id);
            let value = match declared.details() {
                TypeDetails::Option(inner) if !property.required => {
                    spell(space, &get(space, &inner), std)
                }
                _ => spell(space, &declared, std),
            };
            Member {
                ty: spell(space, &declared, std),
                value,
                boxed: boxed.contains(&(index, member)),
            }
        });
    members.collect()
}

fn get<'a>(space: &'a TypeSpace, id: &TypeId) -> typify::Type<'a> {
    space.get_type(id).expect(NORMALISED)
}

fn spell(space: &TypeSpace, ty: &typify::Type<'_>, std: &Std) -> String {
    let inner = |id: &TypeId| spell(space, &get(space, id), std);
    match ty.details() {
        TypeDetails::Unit => "()".to_owned(),
        TypeDetails::String => std.string.to_owned(),
        TypeDetails::Builtin(VALUE) => std.value.to_owned(),
        TypeDetails::Builtin(name) => name.to_owned(),
        TypeDetails::Newtype(alias) => inner(&alias.inner()),
        TypeDetails::Option(id) => format!("{}<{}>", std.option, inner(&id)),
        TypeDetails::Vec(id) => format!("{}<{}>", std.vec, inner(&id)),
        TypeDetails::Map(key, value) => {
            let value = inner(&value);
            let map = if value == std.value {
                std.json_map
            } else {
                std.map
            };
            format!("{map}<{}, {value}>", inner(&key))
        }
        _ => unreachable!("a normalised schema gives no {}", ty.describe()),
    }
}
