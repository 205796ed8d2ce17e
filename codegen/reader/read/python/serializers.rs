//! The settings of pydantic, msgspec, dataclasses-json and their like.

use super::types::parts;
use crate::reader::facts::{FieldDecl, Naming, Omitted, Operand, Presence, Serialization, Wire};
use crate::reader::read::expressions::{call, is_string, last_name, operand, string};
use crate::reader::read::spelling::{
    at_each_word, joined_camel, joined_pascal, pydantic_camel, pydantic_pascal,
};
use crate::reader::read::tree::Node;

/// The library that a base class or a decorator stands for.
pub fn library(name: &str) -> Option<&'static str> {
    match name {
        "TypedDict" => Some("TypedDict"),
        "BaseModel" => Some("pydantic"),
        "Struct" => Some("msgspec"),
        "DataClassJsonMixin" | "dataclass_json" => Some("dataclasses-json"),
        _ => None,
    }
}

/// Each `name=value` inside a node, however it is written: as an argument, a pair or a statement.
fn settings(node: Node<'_>) -> Vec<(&str, Node<'_>)> {
    let (mut found, mut pending) = (Vec::new(), vec![node]);
    while let Some(node) = pending.pop() {
        if let ("keyword_argument" | "pair" | "assignment", Some(name), Some(value)) =
            (node.kind(), node.first(), node.last())
        {
            found.push((string(name).unwrap_or(name.text()), value));
        }
        pending.extend(node.children().into_iter().rev());
    }
    found
}

fn naming(value: Node<'_>) -> Option<Naming> {
    let text = value.text().to_lowercase();
    let spell: fn(&str) -> String = match last_name(value) {
        Some("to_camel") => pydantic_camel,
        Some("to_pascal") => pydantic_pascal,
        _ if text.contains("camel") => joined_camel,
        _ if text.contains("pascal") => joined_pascal,
        _ if text.contains("kebab") => |name| name.replace('_', "-"),
        _ if text.contains("snake") => |name| at_each_word(name, '_'),
        _ => return None,
    };
    Some(Naming {
        label: "an alias generator",
        spell,
    })
}

/// `sources` are the class's decorators and keywords, its `model_config` and its `Config`.
pub fn of_class(library: Option<&'static str>, sources: &[Node<'_>]) -> Serialization {
    let mut found = Serialization {
        library,
        skips_underscored: library == Some("pydantic"),
        omitted: (library == Some("TypedDict")).then_some(Omitted::WhenUnset),
        ..Serialization::default()
    };
    for (name, value) in sources.iter().flat_map(|it| settings(*it)) {
        match name {
            "alias_generator" if call(value).is_some_and(|it| it.name == "AliasGenerator") => {}
            "alias_generator" | "letter_case" | "rename" | "alias" => {
                (found.read_naming, found.write_naming) = (naming(value), naming(value));
                found.converter = naming(value).is_none().then(|| value.text().to_owned());
            }
            "validation_alias" => found.read_naming = naming(value),
            "serialization_alias" => found.write_naming = naming(value),
            "populate_by_name" | "validate_by_name" | "allow_population_by_field_name" => {
                found.reads_own_name = Some(value.kind() == "true")
            }
            "tag_field" => found.tag = string(value).map(str::to_owned),
            "tag" => found.tag = found.tag.or(Some("type".to_owned())),
            _ => {}
        }
    }
    found
}

/// Reads what a field's annotation and value say, such as `Field(alias="a")` or `NotRequired`.
pub fn apply(annotation: Node<'_>, value: Option<Node<'_>>, field: &mut FieldDecl) {
    let (mut specifiers, mut ty) = (Vec::new(), annotation);
    loop {
        let (name, arguments) = parts(ty);
        match (last_name(name), arguments.first()) {
            (Some("NotRequired"), Some(inner)) => {
                (field.presence, ty) = (Presence::Optional, *inner)
            }
            (Some("Required"), Some(inner)) => (field.presence, ty) = (Presence::Required, *inner),
            (Some("Annotated" | "ReadOnly"), Some(inner)) => {
                specifiers.extend(&arguments[1..]);
                ty = *inner;
            }
            _ => break,
        }
    }
    match value.map(|it| {
        (
            it,
            call(it).filter(|it| matches!(it.name, "Field" | "field" | "ib" | "attrib")),
        )
    }) {
        Some((value, Some(call))) => {
            specifiers.push(value);
            if call
                .arguments
                .first()
                .is_some_and(|it| !matches!(it.kind(), "keyword_argument" | "ellipsis"))
            {
                field.presence = Presence::Optional;
            }
        }
        Some((value, None)) => (field.presence, field.value) = (Presence::Optional, operand(value)),
        None => {}
    }
    field.converter = specifiers
        .iter()
        .filter_map(|it| call(*it))
        .find(|it| it.name.ends_with("Validator") || it.name.ends_with("Serializer"))
        .map(|it| it.name.to_owned());
    let given: Vec<(&str, Node)> = specifiers.into_iter().flat_map(settings).collect();
    let setting = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| given.iter().find(|(it, _)| it == name))
            .map(|(_, value)| *value)
    };
    let wire = |own: &str| {
        let value = setting(&[own, "alias", "name", "field_name", "data_key"])?;
        let choices: Vec<Operand> = value
            .find(is_string)
            .into_iter()
            .filter_map(operand)
            .collect();
        Some(Wire::Named(if choices.is_empty() {
            vec![operand(value)?]
        } else {
            choices
        }))
    };
    field.read_as = wire("validation_alias").unwrap_or_default();
    field.written_as = match setting(&["exclude"]) {
        Some(value) if value.kind() == "true" => Wire::Skipped,
        _ => wire("serialization_alias").unwrap_or_default(),
    };
    if let Some(default) =
        setting(&["default", "default_factory", "factory"]).filter(|it| it.kind() != "ellipsis")
    {
        (field.presence, field.value) = (Presence::Optional, operand(default));
    }
    field.converter = field
        .converter
        .take()
        .or(setting(&["decoder", "converter"]).map(|it| it.text().to_owned()));
    field.doc = field.doc.take().or(setting(&["description"])
        .and_then(string)
        .map(str::to_owned));
}
