//! `types.ts`: each payload type, with its codec.

use std::collections::BTreeSet;

use askama::Template;
use foldhash::HashSet;

use super::escape::{WIDTH, comment, key, literal, string};
use super::names::{Names, properties};
use crate::languages::{MemberApi, TypeApi};
use crate::schema::model::{EnumValue, Field, Kind, Model, Object, Ty, TypeId, Union, Variant};

#[derive(Template)]
#[template(path = "node/types.ts.j2")]
pub struct TypesFile<'a> {
    /// What it uses of `json.ts`.
    imports: BTreeSet<&'static str>,
    has_enums: bool,
    types: Vec<TypeView<'a>>,
}

struct TypeView<'a> {
    name: &'a str,
    doc: Vec<String>,
    body: Body,
}

enum Body {
    Object {
        fields: Vec<FieldView>,
        extra: String,
        extra_codec: Option<String>,
    },
    /// A state without fields, whose properties are all that it has.
    Dictionary { entry: String, entry_codec: String },
    Enum {
        members: Vec<Member>,
        values: Vec<String>,
    },
    Union {
        members: Vec<Member>,
        variants: Vec<String>,
        tag: Option<String>,
    },
}

struct FieldView {
    doc: Vec<String>,
    key: String,
    optional: bool,
    ty: String,
    codec: String,
}

/// One alternative of a TypeScript union.
struct Member {
    doc: Vec<String>,
    ty: String,
}

impl<'a> TypesFile<'a> {
    pub fn new(model: &Model, names: &'a Names) -> Self {
        let state = model.state.as_ref().map(|state| state.ty);
        let mut imports = BTreeSet::new();
        let mut types = Vec::with_capacity(model.types.len());
        for (index, def) in model.types.iter().enumerate() {
            let body = match &def.kind {
                Kind::Object(object)
                    if object.fields.is_empty() && state == Some(TypeId(index)) =>
                {
                    imports.extend(import(&object.extra));
                    Body::Dictionary {
                        entry: names.ty(&object.extra),
                        entry_codec: names.codec(&object.extra),
                    }
                }
                Kind::Object(object) => {
                    imports.insert("extraProperties");
                    imports.extend(map_import(&object.extra));
                    imports.extend(object.fields.iter().filter_map(|field| import(&field.ty)));
                    object_body(object, names)
                }
                Kind::Enum(values) => {
                    imports.insert("UnknownValue");
                    enum_body(values, &names.types[index])
                }
                Kind::Union(union) => {
                    imports.extend(union.is_open().then_some("UnknownVariant"));
                    imports.extend(def.kind.members().into_iter().filter_map(import));
                    union_body(union, model, names)
                }
            };
            types.push(TypeView {
                name: &names.types[index],
                doc: comment(&def.doc, 0),
                body,
            });
        }
        Self {
            has_enums: imports.contains("UnknownValue"),
            imports,
            types,
        }
    }
}

/// The members of the union `name` on the line of its declaration, if they fit there.
fn one_line(name: &str, members: &[Member]) -> Option<String> {
    let types: Vec<&str> = members.iter().map(|member| member.ty.as_str()).collect();
    let line = types.join(" | ");
    let fits = "export type  = ;".len() + name.len() + line.len() <= WIDTH;
    (fits && members.iter().all(|member| member.doc.is_empty())).then_some(line)
}

/// The type from `json.ts` that spelling `ty` needs.
fn import(ty: &Ty) -> Option<&'static str> {
    match ty {
        Ty::Any => Some("JsonValue"),
        Ty::AnyButNull => Some("JsonNonNull"),
        Ty::Map(entry) => map_import(entry),
        Ty::List(inner) | Ty::Nullable(inner) => import(inner),
        _ => None,
    }
}

fn map_import(entry: &Ty) -> Option<&'static str> {
    match entry {
        Ty::Any => Some("JsonObject"),
        _ => import(entry),
    }
}

fn object_body(object: &Object, names: &Names) -> Body {
    let view = |(field, name): (&Field, String)| {
        let (function, argument) = match &field.constant {
            Some(constant) => ("constant", literal(constant)),
            None if field.required => ("required", names.codec(&field.ty)),
            None => ("optional", names.codec(&field.ty)),
        };
        let mut arguments = vec![string(&field.wire), argument];
        arguments.extend((name != field.wire).then(|| string(&name)));
        FieldView {
            doc: comment(&field.doc, 2),
            key: key(&name),
            optional: !field.required,
            ty: names.field_ty(field),
            codec: format!("codec.{function}({})", arguments.join(", ")),
        }
    };
    Body::Object {
        fields: object
            .fields
            .iter()
            .zip(properties(object))
            .map(view)
            .collect(),
        extra: names.map(&object.extra),
        extra_codec: (object.extra != Ty::Any).then(|| names.codec(&object.extra)),
    }
}

fn enum_body(values: &[EnumValue], name: &str) -> Body {
    let listed = values.iter().map(|value| Member {
        doc: comment(&value.doc, 2),
        ty: string(&value.wire),
    });
    let unlisted = Member {
        doc: Vec::new(),
        ty: format!("UnknownValue<{}>", string(name)),
    };
    Body::Enum {
        members: listed.chain([unlisted]).collect(),
        values: values.iter().map(|value| string(&value.wire)).collect(),
    }
}

fn union_body(union: &Union, model: &Model, names: &Names) -> Body {
    let mut members = Vec::new();
    // Variants may differ only in what TypeScript cannot say, as lists of integers and numbers do.
    let mut spelled = HashSet::default();
    let mut tags = BTreeSet::new();
    for variant in &union.variants {
        let ty = variant_ty(union, variant, model, names);
        if spelled.insert(ty.clone()) {
            let doc = comment(&variant.doc, 2);
            members.push(Member { doc, ty });
        }
        let wires = variant
            .guards
            .iter()
            .map(|(wire, _)| wire)
            .chain(&union.tag);
        let found = wires.filter_map(|wire| property(variant, wire, model));
        tags.extend(found.map(|(_, name)| string(&name)));
    }
    if union.is_open() {
        members.push(Member {
            doc: Vec::new(),
            ty: format!("UnknownVariant<{}>", Vec::from_iter(tags).join(" | ")),
        });
    }
    let codec = |variant| variant_codec(variant, names);
    Body::Union {
        members,
        variants: union.variants.iter().map(codec).collect(),
        tag: union.tag.as_deref().map(string),
    }
}

/// A field of an object variant, with its property name.
fn property<'a>(variant: &Variant, wire: &str, model: &'a Model) -> Option<(&'a Field, String)> {
    let Ty::Named(id) = variant.ty else {
        return None;
    };
    let object = model.object(id)?;
    let mut fields = object.fields.iter().zip(properties(object));
    fields.find(|(field, _)| field.wire == wire)
}

/// Where a variant's own type allows more tags than pick it, it is narrowed to those that do.
fn variant_ty(union: &Union, variant: &Variant, model: &Model, names: &Names) -> String {
    let ty = names.ty(&variant.ty);
    let tag = union.tag.as_ref();
    match tag.and_then(|tag| property(variant, tag, model)) {
        Some((field, name)) if field.constant.is_none() && !variant.tags.is_empty() => {
            let tags: Vec<String> = variant.tags.iter().map(|tag| string(tag)).collect();
            format!("({ty} & {{ {}: {} }})", key(&name), tags.join(" | "))
        }
        _ => ty,
    }
}

fn variant_codec(variant: &Variant, names: &Names) -> String {
    let picks = if !variant.tags.is_empty() {
        serde_json::json!({ "tags": variant.tags })
    } else if !variant.guards.is_empty() {
        serde_json::json!({ "guards": variant.guards })
    } else {
        return format!("codec.variant({})", names.codec(&variant.ty));
    };
    format!(
        "codec.variant({}, {})",
        names.codec(&variant.ty),
        literal(&picks)
    )
}

/// The public names of each type and of its members.
pub fn api(model: &Model, names: &Names) -> Vec<TypeApi> {
    let members = |kind: &Kind| -> Vec<MemberApi> {
        match kind {
            Kind::Object(object) => (object.fields.iter().zip(properties(object)))
                .map(|(field, name)| MemberApi {
                    name,
                    ty: names.field_ty(field),
                })
                .collect(),
            Kind::Enum(values) => (values.iter())
                .map(|value| MemberApi {
                    name: string(&value.wire),
                    ty: String::new(),
                })
                .collect(),
            // A variant has no name but its type.
            Kind::Union(union) => (union.variants.iter())
                .map(|variant| MemberApi {
                    name: names.ty(&variant.ty),
                    ty: variant_ty(union, variant, model, names),
                })
                .collect(),
        }
    };
    (model.types.iter().zip(&names.types))
        .map(|(def, name)| TypeApi {
            name: name.clone(),
            members: members(&def.kind),
        })
        .collect()
}
