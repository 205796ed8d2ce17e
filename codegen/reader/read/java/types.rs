//! Java's types and signatures.

use crate::reader::facts::{Parameter, Signature, TypeExpr};
use crate::reader::read::expressions::{last_name, path};
use crate::reader::read::tree::Node;

pub fn read(node: Option<Node<'_>>) -> TypeExpr {
    let Some(node) = node else {
        return TypeExpr::Unstated;
    };
    match node.kind() {
        _ if node.is_too_deep() => TypeExpr::opaque("nested too deeply"),
        "void_type" => TypeExpr::Void,
        "boolean_type" => TypeExpr::Bool,
        "integral_type" => TypeExpr::Integer,
        "floating_point_type" => TypeExpr::Number,
        "array_type" if node.field_text("element") == "byte" => TypeExpr::Bytes,
        "array_type" => TypeExpr::list(read(node.field("element"))),
        "annotated_type" => read(node.last()),
        "wildcard" => node.last().map_or(TypeExpr::Any, |it| read(Some(it))),
        _ => named(node),
    }
}

fn named(node: Node<'_>) -> TypeExpr {
    let written = node
        .child("type_arguments")
        .map_or_else(Vec::new, Node::children);
    let argument = |at: usize| written.get(at).map_or(TypeExpr::Any, |it| read(Some(*it)));
    let function = |taken: &[Node<'_>], returns| {
        TypeExpr::function(
            taken.iter().map(|it| (read(Some(*it)), it.extent())),
            returns,
        )
    };
    match (last_name(node).unwrap_or_default(), written.len()) {
        ("String" | "CharSequence" | "UUID" | "URI" | "URL" | "Path", 0) => TypeExpr::String,
        ("Boolean", 0) => TypeExpr::Bool.nullable(),
        ("Integer" | "Long" | "Short" | "BigInteger" | "OptionalInt" | "OptionalLong", 0) => {
            TypeExpr::Integer.nullable()
        }
        ("Double" | "Float" | "Number" | "BigDecimal" | "OptionalDouble", 0) => {
            TypeExpr::Number.nullable()
        }
        ("Instant" | "Date" | "OffsetDateTime" | "ZonedDateTime", 0) => TypeExpr::Date,
        ("Object" | "JsonNode" | "JsonElement" | "JsonValue", 0) => TypeExpr::Any,
        ("ObjectNode" | "JsonObject", 0) => TypeExpr::map(TypeExpr::String, TypeExpr::Any),
        ("Void" | "Completable", 0) => TypeExpr::Void,
        ("Optional" | "Maybe", 1) => argument(0).nullable(),
        (
            "CompletableFuture" | "CompletionStage" | "Future" | "Single" | "Mono"
            | "AtomicReference",
            1,
        ) => argument(0),
        (
            "List" | "ArrayList" | "Set" | "Collection" | "Iterable" | "ImmutableList"
            | "ImmutableSet",
            0 | 1,
        ) => TypeExpr::list(argument(0)),
        (name, 0 | 2) if name == "Map" || (name.ends_with("Map") && written.len() == 2) => {
            TypeExpr::map(argument(0), argument(1))
        }
        ("Function" | "BiFunction" | "Supplier" | "Callable", count @ 1..) => {
            function(&written[..count - 1], argument(count - 1))
        }
        ("Consumer" | "BiConsumer", 1..) | ("Runnable", 0) => function(&written, TypeExpr::Void),
        ("Predicate" | "BiPredicate", 1..) => function(&written, TypeExpr::Bool),
        ("UnaryOperator", 1) => function(&written, argument(0)),
        _ => path(node).map_or_else(
            || TypeExpr::opaque("a type that cannot be read"),
            |path| TypeExpr::Named(path, (0..written.len()).map(argument).collect()),
        ),
    }
}

pub fn signature(node: Node<'_>) -> Signature {
    let parameter = |node: Node<'_>| {
        let rest = node.child("variable_declarator");
        Parameter {
            name: rest.unwrap_or(node).field_text("name").to_owned(),
            ty: read(node.field("type")),
            optional: false,
            rest: rest.is_some(),
            extent: node.extent(),
        }
    };
    Signature {
        parameters: node
            .children_in("parameters")
            .into_iter()
            .map(parameter)
            .collect(),
        returns: read(node.field("type")),
    }
}
