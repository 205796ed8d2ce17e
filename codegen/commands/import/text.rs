//! Writes a draft as JSON Schema, with the keywords in the order in which people read them.

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::draft::{Body, Def, Draft, Hook, Property, Ty};
use crate::schema::model::Envelope;

/// JSON whose objects keep their order.
enum Node {
    Value(Value),
    List(Vec<Node>),
    Object(Members),
}

type Members = Vec<(String, Node)>;

pub fn write(draft: &Draft) -> String {
    let mut root = vec![
        member("$schema", "https://json-schema.org/draft/2020-12/schema"),
        member("x-naming", "titles"),
    ];
    if let Envelope::Command { discriminator } = &draft.envelope {
        let protocol = vec![
            member("envelope", "command"),
            member("discriminator", discriminator.as_str()),
        ];
        root.push(object("x-protocol", protocol));
    }
    root.push(object(
        "x-hooks",
        draft
            .hooks
            .iter()
            .map(|it| object(&it.wire, hook(draft, it)))
            .collect(),
    ));
    let used = used(draft);
    let defs = draft.defs.iter().zip(used).filter(|(_, is_used)| *is_used);
    root.push(object(
        "$defs",
        defs.map(|(it, _)| object(&it.name, definition(draft, it)))
            .collect(),
    ));
    serde_json::to_string_pretty(&Node::Object(root)).expect("all keys are strings") + "\n"
}

/// For each definition, whether a hook leads to it.
fn used(draft: &Draft) -> Vec<bool> {
    let mut used = vec![false; draft.defs.len()];
    let payloads = draft
        .hooks
        .iter()
        .flat_map(|it| it.output.into_iter().chain([it.input]));
    let mut pending: Vec<Ty> = payloads.map(Ty::Def).collect();
    while let Some(ty) = pending.pop() {
        match ty {
            Ty::List(inner) | Ty::Map(inner) => pending.push(*inner),
            Ty::Either(all) => pending.extend(all),
            Ty::Def(def) if !std::mem::replace(&mut used[def], true) => match &draft.defs[def].body
            {
                Body::Object { bases, properties } => {
                    pending.extend(bases.iter().copied().map(Ty::Def));
                    pending.extend(properties.iter().map(|it| it.ty.clone()));
                }
                Body::Union(all) => pending.extend(all.iter().cloned()),
                Body::Enum(_) => {}
            },
            _ => {}
        }
    }
    used
}

fn member(key: &str, value: impl Into<Value>) -> (String, Node) {
    (key.to_owned(), Node::Value(value.into()))
}

fn object(key: &str, members: Members) -> (String, Node) {
    (key.to_owned(), Node::Object(members))
}

fn list(key: &str, items: impl Iterator<Item = Members>) -> (String, Node) {
    (
        key.to_owned(),
        Node::List(items.map(Node::Object).collect()),
    )
}

fn description(doc: &Option<String>) -> Option<(String, Node)> {
    Some(member("description", doc.as_deref()?))
}

fn hook(draft: &Draft, hook: &Hook) -> Members {
    let payload = |key, def| object(key, schema(draft, &Ty::Def(def)));
    (description(&hook.doc).into_iter())
        .chain([payload("input", hook.input)])
        .chain(hook.output.map(|def| payload("output", def)))
        .collect()
}

fn definition(draft: &Draft, def: &Def) -> Members {
    let mut members = Vec::from_iter(description(&def.doc));
    match &def.body {
        Body::Object { bases, properties } => {
            members.push(member("type", "object"));
            let inherited = bases.iter().map(|it| schema(draft, &Ty::Def(*it)));
            members.extend((!bases.is_empty()).then(|| list("allOf", inherited)));
            let own = properties
                .iter()
                .map(|it| object(&it.wire, property(draft, it)));
            members.extend(
                (bases.is_empty() || !properties.is_empty())
                    .then(|| object("properties", own.collect())),
            );
            let required: Vec<&str> = properties
                .iter()
                .filter(|it| it.required)
                .map(|it| it.wire.as_str())
                .collect();
            members.extend((!required.is_empty()).then(|| member("required", required)));
        }
        Body::Enum(values) if values.iter().all(|(_, doc)| doc.is_none()) => {
            let values: Vec<&str> = values.iter().map(|(it, _)| it.as_str()).collect();
            members.extend([member("type", "string"), member("enum", values)]);
        }
        Body::Enum(values) => {
            let value = |(text, doc): &(String, _)| {
                [member("const", text.as_str())]
                    .into_iter()
                    .chain(description(doc))
                    .collect()
            };
            members.push(list("oneOf", values.iter().map(value)));
        }
        Body::Union(all) => members.push(list("anyOf", all.iter().map(|it| schema(draft, it)))),
    }
    members
}

fn property(draft: &Draft, property: &Property) -> Members {
    let mut members = schema(draft, &property.ty);
    members.extend(description(&property.doc));
    members.extend(property.name.as_deref().map(|name| member("x-name", name)));
    members
}

fn schema(draft: &Draft, ty: &Ty) -> Members {
    let of_type = |name: &str| member("type", name);
    match ty {
        Ty::Any => Vec::new(),
        Ty::AnyButNull => vec![object("not", vec![of_type("null")])],
        Ty::Null => vec![of_type("null")],
        Ty::Bool => vec![of_type("boolean")],
        Ty::Integer => vec![of_type("integer")],
        Ty::Number => vec![of_type("number")],
        Ty::String => vec![of_type("string")],
        Ty::UnixMillis => vec![of_type("number"), member("format", "unix-millis")],
        Ty::DateTime => vec![of_type("string"), member("format", "date-time")],
        Ty::Constant(value) => vec![member("const", value.clone())],
        Ty::List(item) => vec![of_type("array"), object("items", schema(draft, item))],
        Ty::Map(item) if **item == Ty::Any => {
            vec![of_type("object"), member("additionalProperties", true)]
        }
        Ty::Map(item) => vec![
            of_type("object"),
            object("additionalProperties", schema(draft, item)),
        ],
        Ty::Either(all) => vec![list("anyOf", all.iter().map(|it| schema(draft, it)))],
        Ty::Def(def) => vec![member("$ref", format!("#/$defs/{}", draft.defs[*def].name))],
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Value(value) => value.serialize(serializer),
            Self::List(items) => serializer.collect_seq(items),
            Self::Object(members) => {
                serializer.collect_map(members.iter().map(|(key, value)| (key, value)))
            }
        }
    }
}
