//! Python's type annotations and signatures.

use crate::reader::facts::{Parameter, Signature, TypeExpr};
use crate::reader::read::expressions::{last_name, path, string, unwrapped};
use crate::reader::read::parse_part;
use crate::reader::read::tree::Node;
use crate::text::lang::Lang;

/// The name and the arguments of `Name[A, B]`, or a plain name without any.
pub fn parts(node: Node<'_>) -> (Node<'_>, Vec<Node<'_>>) {
    let node = unwrapped(node);
    match (node.kind(), node.first()) {
        ("generic_type", Some(name)) => (name, node.last().map_or_else(Vec::new, Node::children)),
        ("subscript", Some(name)) => (name, node.fields("subscript")),
        _ => (node, Vec::new()),
    }
}

pub fn read(node: Option<Node<'_>>) -> TypeExpr {
    let Some(node) = node.map(unwrapped) else {
        return TypeExpr::Unstated;
    };
    match node.kind() {
        _ if node.is_too_deep() => TypeExpr::opaque("nested too deeply"),
        "none" => TypeExpr::Null,
        "string" => quoted(node),
        "union_type" | "binary_operator" => TypeExpr::union(
            node.flatten(&["union_type", "binary_operator", "type"])
                .into_iter()
                .map(|it| read(Some(it))),
        ),
        _ => named(node),
    }
}

/// A forward reference, which is an annotation inside a string.
fn quoted(node: Node<'_>) -> TypeExpr {
    let content = node.child("string_content");
    match content.and_then(|it| parse_part(Lang::Python, node.source, it.range())) {
        Some(tree) => read(Node::root(Lang::Python, &tree, node.source).first()),
        None => TypeExpr::Unstated,
    }
}

fn named(node: Node<'_>) -> TypeExpr {
    let (name, written) = parts(node);
    let argument = |at: usize| written.get(at).map_or(TypeExpr::Any, |it| read(Some(*it)));
    let all = || written.iter().map(|it| read(Some(*it)));
    match last_name(name).unwrap_or_default() {
        "str" | "StrictStr" | "LiteralString" | "Path" | "UUID" | "AnyUrl" | "HttpUrl" => {
            TypeExpr::String
        }
        "int" | "StrictInt" => TypeExpr::Integer,
        "float" | "StrictFloat" | "Decimal" => TypeExpr::Number,
        "bool" | "StrictBool" => TypeExpr::Bool,
        "bytes" => TypeExpr::Bytes,
        "datetime" | "AwareDatetime" => TypeExpr::Date,
        "Any" | "object" | "JsonValue" => TypeExpr::Any,
        "Never" | "NoReturn" => TypeExpr::Void,
        "Optional" => argument(0).nullable(),
        "Union" => TypeExpr::union(all()),
        "Literal" => TypeExpr::union(written.iter().map(|it| literal(*it))),
        "Annotated" | "Required" | "NotRequired" | "ReadOnly" | "Final" | "ClassVar"
        | "InitVar" | "Awaitable" | "Future" | "Unpack" | "MaybeAwaitable" => argument(0),
        "Coroutine" => argument(2),
        "list" | "List" | "Sequence" | "Iterable" | "Collection" | "set" | "Set" | "frozenset" => {
            TypeExpr::list(argument(0))
        }
        "tuple" | "Tuple" if written.len() == 2 && written[1].text() == "..." => {
            TypeExpr::list(argument(0))
        }
        "tuple" | "Tuple" => TypeExpr::Tuple(
            written
                .iter()
                .map(|it| Parameter {
                    ty: read(Some(*it)),
                    extent: it.extent(),
                    ..Parameter::default()
                })
                .collect(),
        ),
        "dict" | "Dict" | "Mapping" | "MutableMapping" | "defaultdict" => {
            TypeExpr::map(argument(0), argument(1))
        }
        "Callable" => match written
            .first()
            .map(|it| unwrapped(*it))
            .filter(|it| it.kind() == "list")
        {
            Some(list) => TypeExpr::function(
                list.children()
                    .into_iter()
                    .map(|it| (read(Some(it)), it.extent())),
                argument(1),
            ),
            None => {
                let rest = Parameter {
                    name: "...".to_owned(),
                    rest: true,
                    extent: node.extent(),
                    ..Parameter::default()
                };
                TypeExpr::Function(Box::new(Signature {
                    parameters: vec![rest],
                    returns: argument(1),
                }))
            }
        },
        _ => path(name).map_or_else(
            || TypeExpr::opaque("a computed type"),
            |path| TypeExpr::Named(path, all().collect()),
        ),
    }
}

fn literal(node: Node<'_>) -> TypeExpr {
    let node = unwrapped(node);
    match (node.kind(), string(node)) {
        (_, Some(text)) => TypeExpr::Literal(text.into()),
        ("true" | "false" | "integer" | "unary_operator", _) => {
            serde_json::from_str(&node.text().to_lowercase())
                .map_or(TypeExpr::Integer, TypeExpr::Literal)
        }
        _ => read(Some(node)),
    }
}

pub fn signature(function: Node<'_>) -> Signature {
    let parameter = |node: Node<'_>| {
        let name = node
            .field("name")
            .or(node.first().filter(|_| node.kind() == "typed_parameter"))
            .unwrap_or(node)
            .text();
        (!matches!(name, "self" | "cls" | "*" | "/")).then(|| Parameter {
            name: name.trim_start_matches('*').to_owned(),
            ty: read(node.field("type")),
            optional: node.field("value").is_some(),
            rest: name.starts_with('*'),
            extent: node.extent(),
        })
    };
    let returns = match read(function.field("return_type")) {
        TypeExpr::Null => TypeExpr::Void,
        other => other,
    };
    Signature {
        parameters: function
            .children_in("parameters")
            .into_iter()
            .filter_map(parameter)
            .collect(),
        returns,
    }
}
