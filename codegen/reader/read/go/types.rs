//! Go's types and signatures.

use super::serializers;
use crate::reader::facts::{Base, FieldDecl, Parameter, Signature, TypeExpr, Wire};
use crate::reader::read::expressions::{last_name, path};
use crate::reader::read::items::items;
use crate::reader::read::tree::{Node, unquote};

pub fn is_exported(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

pub fn read(node: Option<Node<'_>>) -> TypeExpr {
    let Some(node) = node else {
        return TypeExpr::Unstated;
    };
    match node.kind() {
        _ if node.is_too_deep() => TypeExpr::opaque("nested too deeply"),
        "pointer_type" => read(node.first()).nullable(),
        "parenthesized_type" | "type_elem" => read(node.first()),
        "slice_type" if node.field_text("element") == "byte" => TypeExpr::Bytes,
        "slice_type" | "array_type" => TypeExpr::list(read(node.field("element"))),
        "map_type" => TypeExpr::map(read(node.field("key")), read(node.field("value"))),
        "channel_type" => TypeExpr::Named(vec!["chan".to_owned()], vec![read(node.field("value"))]),
        "function_type" => TypeExpr::Function(Box::new(signature(node))),
        "interface_type" if node.children().is_empty() => TypeExpr::Any,
        "struct_type" => {
            let (bases, fields) = members(node);
            match bases.is_empty() {
                true => TypeExpr::Record(fields),
                false => TypeExpr::Intersection(
                    bases
                        .into_iter()
                        .map(|it| it.ty)
                        .chain([TypeExpr::Record(fields)])
                        .collect(),
                ),
            }
        }
        _ => match node.text() {
            "any" | "json.RawMessage" => TypeExpr::Any,
            "string" | "url.URL" | "uuid.UUID" => TypeExpr::String,
            "bool" => TypeExpr::Bool,
            "int" | "int8" | "int16" | "int32" | "int64" | "uint" | "uint8" | "uint16"
            | "uint32" | "uint64" | "byte" | "rune" | "time.Duration" => TypeExpr::Integer,
            "float32" | "float64" | "json.Number" => TypeExpr::Number,
            "time.Time" => TypeExpr::Date,
            "error" => TypeExpr::opaque("an error"),
            _ => {
                let arguments = node
                    .children_in("type_arguments")
                    .into_iter()
                    .map(|it| read(Some(it)));
                path(node).map_or_else(
                    || TypeExpr::opaque("an interface without a name"),
                    |path| TypeExpr::Named(path, arguments.collect()),
                )
            }
        },
    }
}

pub fn signature(node: Node<'_>) -> Signature {
    let mut results = match node.field("result") {
        Some(list) if list.kind() == "parameter_list" => parameters(list),
        result => Vec::from_iter(result.map(|it| Parameter {
            ty: read(Some(it)),
            ..Parameter::default()
        })),
    };
    results.retain(|it| it.ty != TypeExpr::opaque("an error"));
    let returns = match results.len() {
        0 => TypeExpr::Void,
        1 => results.remove(0).ty,
        _ => TypeExpr::Tuple(results),
    };
    Signature {
        parameters: node.field("parameters").map_or_else(Vec::new, parameters),
        returns,
    }
}

fn parameters(list: Node<'_>) -> Vec<Parameter> {
    let mut found = Vec::new();
    for node in list.children() {
        let ty = read(node.field("type"));
        let rest = node.kind().starts_with("variadic");
        let parameter = |name: &str| Parameter {
            name: name.to_owned(),
            ty: ty.clone(),
            optional: false,
            rest,
            extent: node.extent(),
        };
        match node.fields("name").as_slice() {
            [] => found.push(parameter("")),
            names => found.extend(names.iter().map(|it| parameter(it.text()))),
        }
    }
    found
}

/// What a struct embeds, and its fields.
pub fn members(structure: Node<'_>) -> (Vec<Base>, Vec<FieldDecl>) {
    let (mut bases, mut fields) = (Vec::new(), Vec::new());
    for item in items(structure.first()) {
        let (written, names) = (item.node.field("type"), item.node.fields("name"));
        let field = |name: &str, at: Node<'_>| {
            let mut field = FieldDecl {
                name: name.to_owned(),
                ty: read(written),
                public: is_exported(name),
                doc: item.doc(),
                at: at.extent(),
                extent: item.extent,
                ..FieldDecl::default()
            };
            serializers::apply(unquote(item.node.field_text("tag")), &mut field);
            field
        };
        fields.extend(names.iter().map(|it| field(it.text(), *it)));
        if let Some(embedded) = written.filter(|_| names.is_empty()) {
            // An embedded type with a name in its tag is a field like any other.
            match field(last_name(embedded).unwrap_or_default(), embedded) {
                named @ FieldDecl {
                    read_as: Wire::Named(_),
                    ..
                } => fields.push(named),
                FieldDecl { ty, .. } => bases.push(Base {
                    ty,
                    flattened: false,
                }),
            }
        }
    }
    (bases, fields)
}
