//! The module of payload types.

use std::collections::BTreeSet;

use askama::Template;
use foldhash::HashMap;
use rayon::prelude::*;
use serde_json::Value;

use super::escape::{self, literal};
use super::lines::signature;
use super::names::{self, Names, Std};
use super::typify::{Member, layouts};
use crate::languages::render;
use crate::schema::model::{self, Doc, EnumValue, JsonType, Kind, Model, Object, Ty, Union};

#[derive(Template)]
#[template(path = "rust/types.rs.j2")]
struct Module {
    /// In groups, one for each crate.
    imports: Vec<String>,
    items: Vec<String>,
}

#[derive(Template)]
#[template(path = "rust/struct.rs.j2")]
struct StructView<'a> {
    std: &'a Std,
    name: &'a str,
    doc: Vec<String>,
    fields: Vec<FieldView<'a>>,
    extra: &'a str,
    extra_rule: &'static str,
    constructor: String,
    all_optional: bool,
    /// There are required fields, but the constructor needs no argument for them.
    only_constants: bool,
}

struct FieldView<'a> {
    name: String,
    wire: String,
    doc: Vec<String>,
    deprecated: bool,
    ty: &'a str,
    presence: &'static str,
    rule: &'static str,
    /// The constructor's parameter, if it has one for this field.
    parameter: Option<String>,
    initializer: String,
    setter: Option<Setter>,
}

struct Setter {
    signature: String,
    value: &'static str,
}

#[derive(Template)]
#[template(path = "rust/enum.rs.j2")]
struct EnumView<'a> {
    std: &'a Std,
    name: &'a str,
    doc: Vec<String>,
    values: Vec<ValueView>,
}

struct ValueView {
    name: String,
    wire: String,
    doc: Vec<String>,
}

#[derive(Template)]
#[template(path = "rust/union.rs.j2")]
struct UnionView<'a> {
    std: &'a Std,
    name: &'a str,
    doc: Vec<String>,
    tag: Option<String>,
    variants: Vec<VariantView<'a>>,
    /// The type that holds an unknown variant.
    unknown: Option<&'a str>,
}

struct VariantView<'a> {
    name: String,
    doc: Vec<String>,
    ty: &'a str,
    /// No other variant has this type, so it can convert into the union.
    convertible: bool,
    json_type: &'static str,
    selector: String,
    rule: &'static str,
}

/// One definition, with the names and types that it was given.
struct Item<'a> {
    model: &'a Model,
    std: &'a Std,
    name: &'a str,
    def: &'a model::TypeDef,
    layout: &'a [Member],
}

pub fn module(model: &Model, names: &Names) -> String {
    let layouts = layouts(model, names);
    let items = (&model.types, &names.types, &layouts).into_par_iter();
    let items = items.map(|(def, name, layout)| {
        let item = Item {
            model,
            std: &names.std,
            name,
            def,
            layout,
        };
        match &def.kind {
            Kind::Object(object) => render(&item.structure(object)),
            Kind::Enum(values) => render(&item.enumeration(values)),
            Kind::Union(union) => render(&item.union(union)),
        }
    });
    render(&Module {
        imports: imports(model, &names.std),
        items: items.collect(),
    })
}

/// The items outside the prelude that the types name in short.
fn imports(model: &Model, std: &Std) -> Vec<String> {
    let mut used = BTreeSet::new();
    for def in &model.types {
        match &def.kind {
            Kind::Object(object) => used.insert(map_type(&object.extra, std)),
            Kind::Union(union) if union.is_open() => used.insert(std.value),
            _ => false,
        };
        let mut pending = def.kind.members();
        while let Some(ty) = pending.pop() {
            used.extend(match ty {
                Ty::Any | Ty::AnyButNull => Some(std.value),
                Ty::Instant => Some(std.time),
                Ty::Map(value) => Some(map_type(value, std)),
                _ => None,
            });
            if let Ty::List(inner) | Ty::Map(inner) | Ty::Nullable(inner) = ty {
                pending.push(inner);
            }
        }
    }
    let lines = |paths: &[(&str, &str)]| {
        let paths = paths.iter().filter(|(_, name)| used.contains(name));
        let lines = paths.map(|(module, name)| format!("use {module}::{name};"));
        lines.collect::<Vec<_>>().join("\n")
    };
    let from_std = lines(&[
        ("std::collections", "BTreeMap"),
        ("std::time", "SystemTime"),
    ]);
    let from_serde = match used.contains("Map") && used.contains("Value") {
        true => "use serde_json::{Map, Value};".to_owned(),
        false => lines(&[("serde_json", "Map"), ("serde_json", "Value")]),
    };
    let groups = [from_std, from_serde].into_iter();
    groups.filter(|group| !group.is_empty()).collect()
}

fn map_type(value: &Ty, std: &Std) -> &'static str {
    match value {
        Ty::Any | Ty::AnyButNull => std.json_map,
        _ => std.map,
    }
}

impl<'a> Item<'a> {
    fn doc(&self) -> Vec<String> {
        match &self.def.payload_of {
            Some((hook, direction)) => doc_or(&self.def.doc, || {
                let direction = direction.word().to_lowercase();
                format!("The {direction} of the hook {}.", code(hook))
            }),
            None => doc_or(&self.def.doc, || {
                format!("The schema's {}.", code(&self.def.name))
            }),
        }
    }

    fn structure(&self, object: &Object) -> StructView<'a> {
        let members = object.fields.iter().zip(names::members(&self.def.kind));
        let fields: Vec<FieldView> = members
            .zip(self.layout)
            .map(|((field, name), member)| self.field(field, name, member))
            .collect();
        let parameters: Vec<&str> = fields
            .iter()
            .filter_map(|f| f.parameter.as_deref())
            .collect();
        let all_optional = object.fields.iter().all(|field| !field.required);
        StructView {
            std: self.std,
            name: self.name,
            doc: self.doc(),
            extra: &self.layout[object.fields.len()].ty,
            extra_rule: rule(&object.extra),
            constructor: signature("new", &parameters),
            all_optional,
            only_constants: !all_optional && parameters.is_empty(),
            fields,
        }
    }

    fn field(&self, field: &model::Field, name: String, member: &'a Member) -> FieldView<'a> {
        // Not for enums: building one from a string must take an explicit call.
        let converts = match &field.ty {
            Ty::String | Ty::Any | Ty::AnyButNull => true,
            Ty::Named(id) => member.boxed || matches!(self.model.def(*id).kind, Kind::Union(_)),
            _ => false,
        };
        let argument = match converts {
            true => format!("impl {}<{}>", self.std.into, member.value),
            false => member.value.clone(),
        };
        let initializer = match &field.constant {
            _ if !field.required => format!("{name}: None"),
            Some(Value::String(text)) => format!("{name}: {}.to_owned()", literal(text)),
            Some(value) => format!("{name}: {}", constant(value)),
            None if converts => format!("{name}: {name}.into()"),
            None => name.clone(),
        };
        let setter = (!field.required).then(|| Setter {
            signature: signature(
                &format!("with_{}", name.trim_start_matches("r#")),
                &["mut self", &format!("value: {argument}")],
            ),
            value: if converts { "value.into()" } else { "value" },
        });
        let (presence, rule) = match &field.ty {
            ty if field.required => ("Required", rule(ty)),
            ty if ty.accepts_null() => ("Nullable", rule(ty)),
            // Here `null` is not an error: it stands for an absent property.
            Ty::AnyButNull => ("Optional", ""),
            ty => ("Optional", rule(ty)),
        };
        FieldView {
            wire: literal(&field.wire),
            doc: doc_or(&field.doc, || {
                format!("The property {}.", code(&field.wire))
            }),
            deprecated: field.doc.deprecated,
            ty: &member.ty,
            presence,
            rule,
            parameter: (field.required && field.constant.is_none())
                .then(|| format!("{name}: {argument}")),
            initializer,
            setter,
            name,
        }
    }

    fn enumeration(&self, values: &[EnumValue]) -> EnumView<'a> {
        let values = values.iter().zip(names::members(&self.def.kind));
        let values = values.map(|(value, name)| ValueView {
            name,
            wire: literal(&value.wire),
            doc: doc_or(&value.doc, || format!("The value {}.", code(&value.wire))),
        });
        EnumView {
            std: self.std,
            name: self.name,
            doc: self.doc(),
            values: values.collect(),
        }
    }

    fn union(&self, union: &Union) -> UnionView<'a> {
        let mut uses: HashMap<&str, usize> = HashMap::default();
        for member in self.layout {
            *uses.entry(&member.ty).or_default() += 1;
        }
        let variants = union.variants.iter().zip(names::members(&self.def.kind));
        let variants = variants.zip(self.layout).map(|((variant, name), member)| {
            let json_type = self
                .model
                .json_type(&variant.ty)
                .map_or("object", JsonType::name);
            VariantView {
                name,
                doc: doc_or(&variant.doc, || match (&union.tag, &variant.tags[..]) {
                    (Some(key), tags @ [_, ..]) => {
                        let tags: Vec<String> = tags.iter().map(|tag| code(tag)).collect();
                        format!("An object whose {} is {}.", code(key), tags.join(" or "))
                    }
                    _ => format!("A JSON {json_type}."),
                }),
                ty: &member.ty,
                convertible: uses[member.ty.as_str()] == 1,
                json_type,
                selector: selector(variant),
                rule: rule(&variant.ty),
            }
        });
        UnionView {
            std: self.std,
            name: self.name,
            doc: self.doc(),
            tag: union.tag.as_deref().map(literal),
            variants: variants.collect(),
            unknown: union.is_open().then_some(self.std.value),
        }
    }
}

/// The tags or the guards of a variant, as the `one_of!` macro takes them.
fn selector(variant: &model::Variant) -> String {
    let tags: Vec<String> = variant.tags.iter().map(|tag| literal(tag)).collect();
    let guard = |(key, value): &(String, Value)| format!("{}: {}", literal(key), constant(value));
    let guards: Vec<String> = variant.guards.iter().map(guard).collect();
    match (tags.is_empty(), guards.is_empty()) {
        (false, _) => format!(" = {}", tags.join(" | ")),
        (true, false) => format!(" {{ {} }}", guards.join(", ")),
        (true, true) => String::new(),
    }
}

fn constant(value: &Value) -> String {
    match value {
        Value::String(text) => literal(text),
        other => other.to_string(),
    }
}

/// What the codec must check beyond the Rust type, as the macros take it.
fn rule(ty: &Ty) -> &'static str {
    match ty {
        Ty::AnyButNull => " as NotNull",
        Ty::List(inner) | Ty::Map(inner) | Ty::Nullable(inner) => rule(inner),
        _ => "",
    }
}

/// The lines of a doc comment, which no public item goes without.
pub fn doc_or(doc: &Doc, otherwise: impl FnOnce() -> String) -> Vec<String> {
    match doc.text.as_deref().map(escape::doc) {
        Some(lines) if lines.iter().any(|line| !line.is_empty()) => lines,
        _ => escape::doc(&otherwise()),
    }
}

/// A wire name as inline code, with escapes for what cannot be printed.
pub fn code(wire: &str) -> String {
    let quoted = literal(wire);
    match wire {
        "" => format!("`{quoted}`"),
        _ => format!("`{}`", &quoted[1..quoted.len() - 1]),
    }
}
