//! Rust's types and signatures.

use crate::reader::facts::{Parameter, Signature, TypeExpr};
use crate::reader::read::expressions::{last_name, path};
use crate::reader::read::tree::Node;

pub fn read(node: Option<Node<'_>>) -> TypeExpr {
    let Some(node) = node else {
        return TypeExpr::Void;
    };
    match node.kind() {
        _ if node.is_too_deep() => TypeExpr::opaque("nested too deeply"),
        "reference_type" | "pointer_type" | "type_binding" | "higher_ranked_trait_bound" => {
            read(node.field("type"))
        }
        "dynamic_type" | "abstract_type" => read(node.field("trait")),
        "bounded_type" | "trait_bounds" => read(
            node.flatten(&["bounded_type", "trait_bounds"])
                .into_iter()
                .find(|it| !is_marker(*it)),
        ),
        "unit_type" | "never_type" => TypeExpr::Void,
        "array_type" => TypeExpr::list(read(node.field("element"))),
        "tuple_type" if node.children().len() == 1 => read(node.first()),
        "tuple_type" => TypeExpr::Tuple(parameters(node)),
        "function_type" => TypeExpr::Function(Box::new(signature(node))),
        "primitive_type" => match node.text() {
            "bool" => TypeExpr::Bool,
            "str" | "char" => TypeExpr::String,
            "f32" | "f64" => TypeExpr::Number,
            _ => TypeExpr::Integer,
        },
        _ => named(node),
    }
}

fn is_marker(bound: Node<'_>) -> bool {
    bound.kind() == "lifetime"
        || matches!(bound.text(), "Send" | "Sync" | "Clone" | "Debug" | "Unpin")
}

fn named(node: Node<'_>) -> TypeExpr {
    let arguments = node
        .children_in("type_arguments")
        .into_iter()
        .filter(|it| it.kind() != "lifetime");
    let mut arguments = arguments.map(|it| read(Some(it)));
    let mut next = || arguments.next().unwrap_or(TypeExpr::Void);
    match last_name(node).unwrap_or_default() {
        "Option" => TypeExpr::Nullable(Box::new(next())),
        "Box" | "Arc" | "Rc" | "Pin" | "Cow" | "Mutex" | "RwLock" | "RefCell" | "Result"
        | "Future" | "BoxFuture" | "LocalBoxFuture" | "Into" | "AsRef" => next(),
        "Vec" | "VecDeque" | "HashSet" | "BTreeSet" | "IndexSet" | "SmallVec" => {
            TypeExpr::list(next())
        }
        "HashMap" | "BTreeMap" | "IndexMap" | "Map" => TypeExpr::map(next(), next()),
        "String" | "PathBuf" | "Path" | "Url" | "Uuid" => TypeExpr::String,
        "Value" | "JsonValue" | "RawValue" => TypeExpr::Any,
        "DateTime" | "OffsetDateTime" | "SystemTime" => TypeExpr::Date,
        _ => path(node).map_or_else(
            || TypeExpr::opaque("a macro or an associated type"),
            |path| TypeExpr::Named(path, arguments.collect()),
        ),
    }
}

pub fn signature(node: Node<'_>) -> Signature {
    let predicates = node
        .child("where_clause")
        .map_or_else(Vec::new, Node::children);
    let bounded = node
        .children_in("type_parameters")
        .into_iter()
        .chain(predicates);
    let bounds: Vec<_> = bounded
        .filter_map(|it| Some((it.first()?.text(), read(Some(it.field("bounds")?)))))
        .collect();
    Signature {
        parameters: node.field("parameters").map_or_else(Vec::new, parameters),
        returns: read(node.field("return_type")),
    }
    .bound_by(&bounds)
}

pub fn parameters(list: Node<'_>) -> Vec<Parameter> {
    let is_real = |it: &Node| {
        !matches!(
            it.kind(),
            "self_parameter" | "attribute_item" | "visibility_modifier"
        ) && it.field_text("pattern") != "self"
    };
    let parameter = |node: Node<'_>| Parameter {
        name: node
            .field("pattern")
            .and_then(last_name)
            .unwrap_or_default()
            .to_owned(),
        ty: read(if node.kind() == "parameter" {
            node.field("type")
        } else {
            Some(node)
        }),
        extent: node.extent(),
        ..Parameter::default()
    };
    list.children()
        .into_iter()
        .filter(is_real)
        .map(parameter)
        .collect()
}
