//! TypeScript's types and signatures.

use super::{members, serializers};
use crate::reader::facts::{Parameter, Signature, TypeExpr};
use crate::reader::read::expressions::{last_name, path, string, unwrapped};
use crate::reader::read::tree::Node;

pub fn read(node: Option<Node<'_>>) -> TypeExpr {
    let Some(node) = node else {
        return TypeExpr::Unstated;
    };
    let each =
        |kind: &str| Vec::from_iter(node.flatten(&[kind]).into_iter().map(|it| read(Some(it))));
    match node.kind() {
        _ if node.is_too_deep() => TypeExpr::opaque("nested too deeply"),
        "type_annotation"
        | "opting_type_annotation"
        | "omitting_type_annotation"
        | "adding_type_annotation"
        | "parenthesized_type"
        | "readonly_type"
        | "optional_type"
        | "rest_type"
        | "constraint" => read(node.first()),
        "predefined_type" => match node.text() {
            "string" => TypeExpr::String,
            "number" => TypeExpr::Number,
            "boolean" => TypeExpr::Bool,
            "void" | "never" => TypeExpr::Void,
            "object" => TypeExpr::map(TypeExpr::String, TypeExpr::Any),
            _ => TypeExpr::Any,
        },
        "literal_type" => node.first().and_then(literal).unwrap_or(TypeExpr::Number),
        "template_literal_type" => TypeExpr::String,
        "type_predicate_annotation" | "type_predicate" => TypeExpr::Bool,
        "array_type" => TypeExpr::list(read(node.first())),
        "union_type" => TypeExpr::union(each("union_type")),
        "intersection_type" => match each("intersection_type").as_slice() {
            // A branded string, or `string & {}`, which keeps a union of literals open.
            [
                plain @ (TypeExpr::String | TypeExpr::Number),
                TypeExpr::Record(_) | TypeExpr::Map(..),
            ] => plain.clone(),
            all => TypeExpr::Intersection(all.to_vec()),
        },
        "tuple_type" => TypeExpr::Tuple(node.children().into_iter().map(parameter).collect()),
        "function_type" => TypeExpr::Function(Box::new(signature(node))),
        "object_type" => members::object_type(node),
        "index_type_query" => TypeExpr::KeyOf(Box::new(read(node.first()))),
        "type_query" => node.first().and_then(path).map_or_else(
            || TypeExpr::opaque("the type of an expression"),
            |it| TypeExpr::Named(it, Vec::new()),
        ),
        // `(typeof KINDS)[number]` is any one of the values in `KINDS`.
        "lookup_type"
            if node.text().trim_start_matches('(').starts_with("typeof")
                && !node.text().contains(['"', '\'']) =>
        {
            read(node.first())
        }
        "lookup_type" => TypeExpr::opaque("an indexed type"),
        "conditional_type" => TypeExpr::opaque("a conditional type"),
        _ => named(node, node.field("type_arguments")),
    }
}

/// The type of a literal value.
pub fn literal(node: Node<'_>) -> Option<TypeExpr> {
    let node = unwrapped(node);
    match node.kind() {
        "null" => Some(TypeExpr::Null),
        "undefined" => Some(TypeExpr::Void),
        "true" | "false" | "number" => serde_json::from_str(node.text())
            .ok()
            .map(TypeExpr::Literal),
        _ => string(node).map(|it| TypeExpr::Literal(it.into())),
    }
}

pub fn named(node: Node<'_>, arguments: Option<Node<'_>>) -> TypeExpr {
    let Some(path) = path(node) else {
        return TypeExpr::opaque("a computed type");
    };
    let written = arguments.map_or_else(Vec::new, Node::children);
    let name = last_name(node).unwrap_or_default();
    if let Some(ty) = serializers::declared_schema(name, &written) {
        return ty;
    }
    let mut arguments = written.iter().map(|it| read(Some(*it)));
    let mut next = || arguments.next().unwrap_or(TypeExpr::Any);
    let keys = || {
        written
            .get(1)
            .map_or_else(Vec::new, |it| it.find_kind("string"))
            .into_iter()
            .filter_map(string)
            .map(str::to_owned)
            .collect()
    };
    match (name, written.len()) {
        (
            "Promise" | "PromiseLike" | "Readonly" | "Awaited" | "Required" | "NonNullable"
            | "DeepReadonly" | "MaybePromise" | "Awaitable" | "Prettify" | "Simplify",
            1,
        ) => next(),
        ("infer" | "input" | "output" | "TypeOf" | "Static" | "InferOutput", 1) => next(),
        ("Array" | "ReadonlyArray" | "Set" | "ReadonlySet" | "Iterable", 1) => {
            TypeExpr::list(next())
        }
        ("Record" | "Map" | "ReadonlyMap", 2) => TypeExpr::map(next(), next()),
        ("Partial", 1) => TypeExpr::Partial(Box::new(next())),
        ("Omit", 2) => TypeExpr::Omit(Box::new(next()), keys()),
        ("Pick", 2) => TypeExpr::Pick(Box::new(next()), keys()),
        ("Date", 0) => TypeExpr::Date,
        ("bigint", 0) => TypeExpr::Integer,
        ("undefined", 0) => TypeExpr::Void,
        ("Uint8Array" | "Buffer", 0) => TypeExpr::Bytes,
        ("Function", 0) => TypeExpr::function([], TypeExpr::Unstated),
        _ => TypeExpr::Named(path, arguments.collect()),
    }
}

pub fn signature(node: Node<'_>) -> Signature {
    let bounds = node
        .children_in("type_parameters")
        .into_iter()
        .filter_map(|it| Some((it.field_text("name"), read(Some(it.field("constraint")?)))));
    let parameters = node
        .children_in("parameters")
        .into_iter()
        .filter(|it| it.field_text("pattern") != "this");
    Signature {
        parameters: parameters.map(parameter).collect(),
        returns: read(node.field("return_type")),
    }
    .bound_by(&bounds.collect::<Vec<_>>())
}

/// A parameter, or an element of a tuple.
fn parameter(node: Node<'_>) -> Parameter {
    let name = node
        .field("pattern")
        .or(node.field("name"))
        .filter(|_| node.kind().ends_with("parameter"));
    let rest = node.kind() == "rest_type" || name.is_some_and(|it| it.kind() == "rest_pattern");
    Parameter {
        name: name
            .filter(|it| rest || it.is_leaf())
            .map_or("", Node::text)
            .trim_start_matches('.')
            .to_owned(),
        ty: read(if name.is_some() {
            node.field("type")
        } else {
            Some(node)
        }),
        optional: node.kind().starts_with("optional") || node.field("value").is_some(),
        rest,
        extent: node.extent(),
    }
}
