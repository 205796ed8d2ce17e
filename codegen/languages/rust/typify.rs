//! Asks typify for the type of each field and variant, such as `Option<Vec<i64>>`.
//!
//! That is all that typify does here. hookgen chooses every name and every `Box`, and its templates
//! write the declarations and their codec.
//!
//! typify gets a normalised schema: positional names, and no keyword that would make it drop,
//! inject or refuse a value. Instants, open enums and every other named type are replacements, so
//! each member stands alone. The result is read from typify's type graph and not from
//! its tokens, which cost several times as much to make and to parse.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use schemars::schema::{
    ArrayValidation, InstanceType, ObjectValidation, Schema, SchemaObject, SubschemaValidation,
};
use typify::{TypeDetails, TypeId, TypeSpace, TypeSpaceSettings};

use super::cycles;
use super::names::{Names, Std};
use crate::schema::model::{Kind, Model, Ty, TypeDef};

/// How many usages share a type space.
const CHUNK: usize = 32;

/// typify's name for any JSON value.
const VALUE: &str = "::serde_json::Value";

const NORMALISED: &str = "typify accepts a normalised schema";

/// The type of each of [`Kind::members`].
pub type Layout = Vec<Member>;

#[derive(Clone)]
pub struct Member {
    /// The type as declared.
    pub ty: String,
    /// The type without the `Option` that stands for an absent property.
    pub value: String,
    pub boxed: bool,
}

/// All that a member's type depends on. Most members of a model are alike in this, so typify sees
/// each usage only once.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Usage {
    ty: Ty,
    required: bool,
    boxed: bool,
}

/// One layout for each of [`Model::types`].
pub fn layouts(model: &Model, names: &Names) -> Vec<Layout> {
    let boxed = cycles::boxed(model);
    let usages_of = |(index, def): (usize, &TypeDef)| {
        let members: Vec<(Ty, bool)> = match &def.kind {
            Kind::Object(object) => {
                let declared = object.fields.iter().map(|it| (it.ty.clone(), it.required));
                let extra = Ty::Map(Box::new(object.extra.clone()));
                declared.chain([(extra, true)]).collect()
            }
            Kind::Union(union) => union
                .variants
                .iter()
                .map(|it| (it.ty.clone(), true))
                .collect(),
            Kind::Enum(_) => Vec::new(),
        };
        let usage = |(member, (ty, required))| Usage {
            ty,
            required,
            boxed: boxed.contains(&(index, member)),
        };
        Vec::from_iter(members.into_iter().enumerate().map(usage))
    };
    let usages = Vec::from_iter(model.types.iter().enumerate().map(usages_of));
    let distinct = Vec::from_iter(HashSet::<&Usage>::from_iter(usages.iter().flatten()));
    let chunks = distinct.par_chunks(CHUNK);
    let members: HashMap<&Usage, Member> = chunks
        .flat_map_iter(|chunk| chunk.iter().copied().zip(ask(chunk, names)))
        .collect();
    let layout = |all: &Vec<Usage>| all.iter().map(|it| members[it].clone()).collect();
    usages.iter().map(layout).collect()
}

/// Gives typify a struct with one property for each usage, and reads their types back.
fn ask(usages: &[&Usage], names: &Names) -> Vec<Member> {
    let (mut chunk, mut object) = (Chunk::new(names), ObjectValidation::default());
    for (index, usage) in usages.iter().enumerate() {
        // Padded, because typify sorts properties by name.
        let name = format!("p{index:08}");
        let schema = match usage.required {
            true => chunk.schema(&usage.ty, usage.boxed),
            false => chunk.optional(&usage.ty, usage.boxed),
        };
        object.required.extend(usage.required.then(|| name.clone()));
        object.properties.insert(name, schema);
    }
    chunk
        .definitions
        .push(("Members".to_owned(), object_schema(object)));
    let mut space = TypeSpace::new(&chunk.settings);
    space.add_ref_types(chunk.definitions).expect(NORMALISED);
    let id = space.add_type(&reference("Members")).expect(NORMALISED);
    let ty = get(&space, &id);
    let TypeDetails::Struct(details) = ty.details() else {
        unreachable!("an object with properties is a struct");
    };
    let members = details
        .properties_info()
        .zip(usages)
        .map(|(property, usage)| {
            let declared = get(&space, &property.type_id);
            let value = match declared.details() {
                TypeDetails::Option(inner) if !usage.required => get(&space, &inner),
                _ => get(&space, &property.type_id),
            };
            Member {
                ty: spell(&space, &declared, &names.std),
                value: spell(&space, &value, &names.std),
                boxed: usage.boxed,
            }
        });
    members.collect()
}

/// The schema of one chunk of usages.
struct Chunk<'a> {
    names: &'a Names,
    settings: TypeSpaceSettings,
    definitions: Vec<(String, Schema)>,
    replacements: HashMap<String, Schema>,
}

impl<'a> Chunk<'a> {
    fn new(names: &'a Names) -> Self {
        Self {
            names,
            settings: TypeSpaceSettings::default(),
            definitions: Vec::new(),
            replacements: HashMap::default(),
        }
    }

    /// typify would let an empty or null value stand for an absent one, unless its type is named.
    fn optional(&mut self, ty: &Ty, boxed: bool) -> Schema {
        if !matches!(ty, Ty::List(_) | Ty::Map(_) | Ty::Nullable(_) | Ty::Null) {
            return self.schema(ty, boxed);
        }
        let schema = self.schema(ty, boxed);
        let name = format!("Alias{}", self.definitions.len());
        let alias = reference(&name);
        self.definitions.push((name, schema));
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
