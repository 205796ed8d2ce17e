//! C#'s types and signatures.

use crate::reader::facts::{Parameter, Signature, TypeExpr};
use crate::reader::read::expressions::{last_name, path};
use crate::reader::read::tree::Node;

pub fn read(node: Option<Node<'_>>) -> TypeExpr {
    let Some(node) = node else {
        return TypeExpr::Unstated;
    };
    match node.kind() {
        _ if node.is_too_deep() => TypeExpr::opaque("nested too deeply"),
        "nullable_type" => read(node.field("type")).nullable(),
        "ref_type" | "scoped_type" | "primary_constructor_base_type" => read(node.field("type")),
        "array_type" if node.field_text("type") == "byte" => TypeExpr::Bytes,
        "array_type" => TypeExpr::list(read(node.field("type"))),
        "tuple_type" => TypeExpr::Tuple(parameters(Some(node))),
        _ => named(node),
    }
}

fn named(node: Node<'_>) -> TypeExpr {
    let own = if node.kind() == "qualified_name" {
        node.field("name").unwrap_or(node)
    } else {
        node
    };
    let written = own
        .child("type_argument_list")
        .map_or_else(Vec::new, Node::children);
    let argument = |at: usize| read(written.get(at).copied());
    let function = |taken: &[Node<'_>], returns| {
        TypeExpr::function(
            taken.iter().map(|it| (read(Some(*it)), it.extent())),
            returns,
        )
    };
    match (last_name(node).unwrap_or_default(), written.len()) {
        ("string" | "String" | "char" | "Guid" | "Uri", 0) => TypeExpr::String,
        ("bool" | "Boolean", 0) => TypeExpr::Bool,
        (
            "int" | "long" | "short" | "byte" | "uint" | "ulong" | "ushort" | "sbyte" | "Int32"
            | "Int64",
            0,
        ) => TypeExpr::Integer,
        ("double" | "float" | "decimal" | "Double", 0) => TypeExpr::Number,
        ("DateTime" | "DateTimeOffset", 0) => TypeExpr::Date,
        ("object" | "dynamic" | "JsonElement" | "JsonNode" | "JsonDocument" | "JToken", 0) => {
            TypeExpr::Any
        }
        ("JsonObject" | "JObject", 0) => TypeExpr::map(TypeExpr::String, TypeExpr::Any),
        ("JsonArray" | "JArray", 0) => TypeExpr::list(TypeExpr::Any),
        ("void" | "Task" | "ValueTask", 0) => TypeExpr::Void,
        ("Task" | "ValueTask", 1) => argument(0),
        ("Nullable", 1) => argument(0).nullable(),
        (
            "List"
            | "IList"
            | "IReadOnlyList"
            | "IEnumerable"
            | "ICollection"
            | "IReadOnlyCollection"
            | "HashSet"
            | "ISet"
            | "ImmutableArray"
            | "ImmutableList",
            1,
        ) => TypeExpr::list(argument(0)),
        (name, 2) if name.ends_with("Dictionary") => TypeExpr::map(argument(0), argument(1)),
        ("Func", count @ 1..) => function(&written[..count - 1], argument(count - 1)),
        ("Action", _) | ("EventHandler" | "AsyncEventHandler", 0 | 1) => {
            function(&written, TypeExpr::Void)
        }
        _ => path(node).map_or_else(
            || TypeExpr::opaque("a pointer"),
            |path| {
                let path = path.into_iter().skip_while(|it| it == "global").collect();
                TypeExpr::Named(path, (0..written.len()).map(argument).collect())
            },
        ),
    }
}

pub fn signature(node: Node<'_>) -> Signature {
    Signature {
        parameters: parameters(node.field("parameters")),
        returns: read(node.field("returns").or(node.field("type"))),
    }
}

fn parameters(list: Option<Node<'_>>) -> Vec<Parameter> {
    let parameter = |node: Node<'_>, rest| Parameter {
        name: node.field_text("name").trim_start_matches('@').to_owned(),
        ty: read(node.field("type")),
        optional: node.has_token("="),
        rest,
        extent: node.extent(),
    };
    let listed = list
        .map_or_else(Vec::new, Node::children)
        .into_iter()
        .filter(|it| matches!(it.kind(), "parameter" | "tuple_element"));
    // The grammar puts the parts of a `params` array directly into the list.
    listed
        .map(|it| parameter(it, false))
        .chain(
            list.filter(|it| it.field("name").is_some())
                .map(|it| parameter(it, true)),
        )
        .collect()
}
