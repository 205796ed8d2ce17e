//! `HOOKS.md`: every hook, its fields and its names in each language.

use askama::Template;

use crate::languages::{Api, render};
use crate::schema::combine::label;
use crate::schema::model::{Combine, Doc, Envelope, Hook, Kind, Model, Origin, Ty, TypeId};
use crate::text::lang::{Lang, MARKER};
use crate::text::markdown::{self, cell_code, code};

#[derive(Template)]
#[template(path = "reference/HOOKS.md.j2")]
struct Reference {
    marker: &'static str,
    description: Vec<String>,
    /// Under the `command` envelope, the property that names the hook.
    discriminator: Option<String>,
    hooks: Vec<HookView>,
    /// A link to the state's type, and its initial value.
    state: Option<(String, String)>,
    types: Vec<TypeView>,
}

struct HookView {
    wire: String,
    paragraphs: Vec<String>,
    is_fired_by_sdk: bool,
    input: String,
    output: Option<String>,
    on_error: Option<String>,
    timeout: Option<u32>,
    combine: Option<String>,
    /// The language, how to register a handler, and the input and output types.
    names: Vec<[String; 4]>,
    /// The payload types that are named after this hook.
    types: Vec<TypeView>,
}

struct TypeView {
    name: String,
    paragraphs: Vec<String>,
    /// What the rows are: properties, values or variants.
    heading: &'static str,
    /// Each member's name, type and description.
    rows: Vec<[String; 3]>,
    notes: Vec<String>,
}

pub fn emit(model: &Model, apis: &[(Lang, Api)]) -> String {
    let shared = (0..model.types.len())
        .map(TypeId)
        .filter(|id| model.def(*id).payload_of.is_none());
    render(&Reference {
        marker: MARKER,
        description: paragraphs(&Doc {
            text: model.description.clone(),
            deprecated: false,
        }),
        discriminator: match &model.envelope {
            Envelope::Rpc => None,
            Envelope::Command { discriminator } => Some(code(discriminator)),
        },
        hooks: model
            .hooks
            .iter()
            .enumerate()
            .map(|(index, hook)| hook_view(model, apis, index, hook))
            .collect(),
        state: model
            .state
            .as_ref()
            .map(|state| (link(model, state.ty), code(&state.initial.to_string()))),
        types: shared.map(|id| type_view(model, id)).collect(),
    })
}

fn hook_view(model: &Model, apis: &[(Lang, Api)], index: usize, hook: &Hook) -> HookView {
    let names = |(lang, api): &(Lang, Api)| {
        let name = |id: TypeId| {
            api.types
                .get(id.0)
                .map(|ty| cell_code(&ty.name))
                .unwrap_or_default()
        };
        let register = api
            .hooks
            .get(index)
            .map(|name| cell_code(name))
            .unwrap_or_default();
        [
            lang.title().to_owned(),
            register,
            name(hook.input),
            hook.output.map(name).unwrap_or_default(),
        ]
    };
    let is_own = |(direction, id): &(_, TypeId)| matches!(&model.def(*id).payload_of, Some((wire, own)) if *wire == hook.wire && own == direction);
    HookView {
        wire: code(&hook.wire),
        paragraphs: paragraphs(&hook.doc),
        is_fired_by_sdk: hook.origin == Origin::Sdk,
        input: link(model, hook.input),
        output: hook.output.map(|id| link(model, id)),
        on_error: hook
            .on_error
            .as_ref()
            .map(|output| code(&output.to_string())),
        timeout: hook.timeout,
        combine: hook.combine.as_deref().map(combining),
        names: apis.iter().map(names).collect(),
        types: hook
            .payloads()
            .filter(is_own)
            .map(|(_, id)| type_view(model, id))
            .collect(),
    }
}

/// What an `x-combine` does, in a sentence.
fn combining(combine: &Combine) -> String {
    let Combine::Strongest { order, with } = combine else {
        return "The texts of several handlers are joined.".to_owned();
    };
    let order = Vec::from_iter(order.iter().filter_map(label).map(|it| cell_code(&it)));
    let with = Vec::from_iter(with.iter().map(|wire| cell_code(wire)));
    let with = match with[..] {
        [] => String::new(),
        _ => format!(", with its {}", with.join(" and ")),
    };
    format!(
        "Among several handlers, the first of {} wins{with}.",
        order.join(", ")
    )
}

fn type_view(model: &Model, id: TypeId) -> TypeView {
    let def = model.def(id);
    let words = |doc: &Doc| paragraphs(doc).join(" ");
    let mut notes = Vec::new();
    let (heading, rows) = match &def.kind {
        Kind::Object(object) => {
            if object.extra != Ty::Any {
                notes.push(format!(
                    "Every other property is: {}.",
                    describe(model, &object.extra)
                ));
            }
            let rows = object.fields.iter().map(|field| {
                let public = if field.name == field.wire {
                    String::new()
                } else {
                    format!(" ({} in code)", cell_code(&field.name))
                };
                let ty = field.constant.as_ref().map_or_else(
                    || describe(model, &field.ty),
                    |constant| cell_code(&constant.to_string()),
                );
                [
                    cell_code(&field.wire) + &public,
                    ty + if field.required { "" } else { ", optional" },
                    [
                        words(&field.doc),
                        field.combine.as_deref().map(combining).unwrap_or_default(),
                    ]
                    .join(" ")
                    .trim()
                    .to_owned(),
                ]
            });
            ("Property", rows.collect())
        }
        Kind::Enum(values) => (
            "Value",
            values
                .iter()
                .map(|value| {
                    [
                        cell_code(&value.wire),
                        "string".to_owned(),
                        words(&value.doc),
                    ]
                })
                .collect(),
        ),
        Kind::Union(union) => {
            notes.extend(
                union
                    .tag
                    .as_ref()
                    .map(|tag| format!("The property {} picks an object's variant.", code(tag))),
            );
            (
                "Variant",
                union
                    .variants
                    .iter()
                    .map(|variant| {
                        [
                            variant.name.clone(),
                            describe(model, &variant.ty),
                            words(&variant.doc),
                        ]
                    })
                    .collect(),
            )
        }
    };
    TypeView {
        name: def.name.clone(),
        paragraphs: paragraphs(&def.doc),
        heading,
        rows,
        notes,
    }
}

fn paragraphs(doc: &Doc) -> Vec<String> {
    let text = doc
        .text
        .iter()
        .flat_map(|text| text.split("\n\n"))
        .map(markdown::text);
    doc.deprecated
        .then(|| "**Deprecated.**".to_owned())
        .into_iter()
        .chain(text)
        .collect()
}

fn link(model: &Model, id: TypeId) -> String {
    let name = &model.def(id).name;
    format!("[{name}](#{})", name.to_lowercase())
}

fn describe(model: &Model, ty: &Ty) -> String {
    ty.describe(&|id| link(model, id))
}
