//! The payload types.

use askama::Template;
use serde_json::Value;

use super::escape::{self, comment, option};
use super::names::{EXTRA, Names, UNKNOWN};
use crate::languages::{Target, render};
use crate::schema::model::{Field, Kind, Model, Object, Ty, TypeDef, TypeId, Union, Variant};

#[derive(Template)]
#[template(path = "go/types.go.j2")]
struct Types<'a> {
    types: &'a [TypeView],
    uses_time: bool,
}

pub struct TypeView {
    pub name: String,
    pub doc: Vec<String>,
    /// Fields, values or variants.
    pub members: Vec<Member>,
    /// The field for extra properties or for an unknown variant.
    pub rest: Option<Member>,
    /// Set for an enum: the function that makes an unlisted value.
    pub unknown_value: Option<String>,
}

pub struct Member {
    pub name: String,
    pub doc: Vec<String>,
    /// Empty for an enum value.
    pub ty: String,
    /// A field's struct tag, or an enum value's string.
    pub literal: String,
}

pub struct Viewer<'a> {
    model: &'a Model,
    pub names: Names,
}

impl<'a> Viewer<'a> {
    pub fn new(model: &'a Model, target: &Target) -> Self {
        let names = Names::new(model, target);
        Self { model, names }
    }

    pub fn types(&self) -> Vec<TypeView> {
        let defs = self.model.types.iter().enumerate();
        defs.map(|(index, def)| self.def(TypeId(index), def))
            .collect()
    }

    fn def(&self, id: TypeId, def: &TypeDef) -> TypeView {
        let name = &self.names.types[id.0];
        let names = self.names.members[id.0].iter().cloned();
        let mut doc = introduce(name, def);
        let (members, rest) = match &def.kind {
            Kind::Object(object) => {
                let fields = object.fields.iter().zip(names);
                let fields = fields.map(|(field, name)| self.field(field, name));
                (fields.collect(), Some(self.extra(object)))
            }
            Kind::Union(union) => {
                doc.push_str("\n\nExactly one field is set.");
                let variants = union.variants.iter().zip(names);
                let variants = variants.map(|(variant, name)| self.variant(union, variant, name));
                (variants.collect(), union.is_open().then(unknown_variant))
            }
            Kind::Enum(values) => {
                doc.push_str(
                    "\n\nThe zero value is unset, and a newer runtime may send other values.",
                );
                let values = values.iter().zip(names).map(|(value, name)| Member {
                    name,
                    doc: comment(value.doc.text.as_deref().unwrap_or_default(), None),
                    ty: String::new(),
                    literal: escape::string(&value.wire),
                });
                (values.collect(), None)
            }
        };
        TypeView {
            name: name.clone(),
            doc: comment(&doc, None),
            members,
            rest,
            unknown_value: self.names.unknown_values[id.0].clone(),
        }
    }

    fn field(&self, field: &Field, name: String) -> Member {
        let mut doc = field.doc.text.clone().unwrap_or_default();
        let mut options = Vec::new();
        let mut json = field.wire.clone();
        if !escape::fits_json_tag(&json) {
            options.push(option("name", &std::mem::take(&mut json)));
        }
        if refuses_null(&field.ty) {
            options.push("nonnull".to_owned());
        }
        let ty = if let Some(constant) = &field.constant {
            let (text, literal) = match constant {
                Value::String(text) => (text.clone(), escape::string(text)),
                other => (other.to_string(), other.to_string()),
            };
            options.push(option("const", &text));
            doc.push_str(&format!("\n\nLeave it nil to send {literal}."));
            self.optional(&field.ty)
        } else if field.required {
            self.spell(&field.ty)
        } else {
            json.push_str(",omitzero");
            self.optional(&field.ty)
        };
        Member {
            name,
            doc: comment(&doc, field.doc.deprecated.then_some("property")),
            ty,
            literal: tag(&json, &options),
        }
    }

    fn extra(&self, object: &Object) -> Member {
        let mut options = vec!["extra".to_owned()];
        options.extend(refuses_null(&object.extra).then(|| "nonnull".to_owned()));
        Member {
            name: EXTRA.to_owned(),
            doc: vec![format!(
                "// {EXTRA} holds the properties that the schema does not declare."
            )],
            ty: format!("map[string]{}", self.spell(&object.extra)),
            literal: tag("-", &options),
        }
    }

    fn variant(&self, union: &Union, variant: &Variant, name: String) -> Member {
        let mut options = vec!["variant".to_owned()];
        if let Some(key) = union.tag.as_ref().filter(|_| !variant.tags.is_empty()) {
            options.push(option("tag", key));
            options.extend(variant.tags.iter().map(|value| option("is", value)));
        }
        for (key, value) in &variant.guards {
            options.extend([option("guard", key), option("json", &value.to_string())]);
        }
        options.extend(refuses_null(&variant.ty).then(|| "nonnull".to_owned()));
        let mut doc = variant.doc.text.clone().unwrap_or_default();
        if let (Some(key), [_, ..]) = (&union.tag, &variant.tags[..]) {
            let tags: Vec<String> = variant.tags.iter().map(|tag| escape::string(tag)).collect();
            let (key, tags) = (escape::string(key), tags.join(" or "));
            doc.push_str(&format!("\n\n{name} is set when {key} is {tags}."));
        }
        Member {
            name,
            doc: comment(&doc, None),
            ty: self.optional(&variant.ty),
            literal: tag("", &options),
        }
    }

    /// The Go type of a value that is always there.
    fn spell(&self, ty: &Ty) -> String {
        match ty {
            Ty::Any | Ty::AnyButNull => "any".to_owned(),
            Ty::Null => "struct{}".to_owned(),
            Ty::Bool => "bool".to_owned(),
            Ty::Integer => "int64".to_owned(),
            Ty::Number => "float64".to_owned(),
            Ty::String => "string".to_owned(),
            Ty::Instant => "time.Time".to_owned(),
            Ty::List(item) => format!("[]{}", self.spell(item)),
            Ty::Map(value) => format!("map[string]{}", self.spell(value)),
            Ty::Nullable(inner) => format!("*{}", self.spell(inner)),
            Ty::Named(id) => self.names.types[id.0].clone(),
        }
    }

    /// The Go type of a value that may be absent, which its zero value stands for.
    fn optional(&self, ty: &Ty) -> String {
        match ty {
            Ty::Nullable(inner) => format!("Nullable[{}]", self.spell(inner)),
            Ty::Any | Ty::Null => format!("Nullable[{}]", self.spell(ty)),
            Ty::AnyButNull | Ty::List(_) | Ty::Map(_) => self.spell(ty),
            Ty::Named(id) if matches!(self.model.def(*id).kind, Kind::Enum(_)) => self.spell(ty),
            _ => format!("*{}", self.spell(ty)),
        }
    }
}

/// The body of the file that declares `types`.
pub fn file(types: &[TypeView]) -> String {
    let mut members = types
        .iter()
        .flat_map(|def| def.members.iter().chain(&def.rest));
    let uses_time = members.any(|member| uses_time(&member.ty));
    render(&Types { types, uses_time })
}

pub fn uses_time(ty: &str) -> bool {
    ty.contains("time.Time")
}

fn unknown_variant() -> Member {
    Member {
        name: UNKNOWN.to_owned(),
        doc: vec![format!(
            "// {UNKNOWN} holds a variant that the schema does not list."
        )],
        ty: "map[string]any".to_owned(),
        literal: tag("", &["unknown".to_owned()]),
    }
}

fn tag(json: &str, options: &[String]) -> String {
    let json = (!json.is_empty()).then(|| format!("json:\"{json}\""));
    let options = (!options.is_empty()).then(|| format!("hookgen:\"{}\"", options.join("&")));
    json.into_iter()
        .chain(options)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Whether the innermost type is an `any` that must not be `null`.
fn refuses_null(ty: &Ty) -> bool {
    match ty {
        Ty::List(inner) | Ty::Map(inner) | Ty::Nullable(inner) => refuses_null(inner),
        _ => *ty == Ty::AnyButNull,
    }
}

/// A type's doc comment, which starts with its name as Go's do. A description can be any kind of
/// sentence, so it is never worked into one of ours.
fn introduce(name: &str, def: &TypeDef) -> String {
    let text = def.doc.text.as_deref().unwrap_or_default().trim();
    if text.split_whitespace().next() == Some(name) {
        return text.to_owned();
    }
    if let Some((hook, direction)) = &def.payload_of {
        let (hook, direction) = (escape::string(hook), direction.word().to_lowercase());
        return format!("{name} is the {direction} of the {hook} hook.\n\n{text}");
    }
    match def.kind {
        _ if !text.is_empty() => format!("{name}: {text}"),
        Kind::Object(_) => format!("{name} is a JSON object."),
        Kind::Enum(_) => format!("{name} is a string with known values."),
        Kind::Union(_) => format!("{name} holds one of several types."),
    }
}
