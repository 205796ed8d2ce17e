//! The members of a Python class.

use super::{serializers, types};
use crate::reader::facts::{
    Body, Constant, Extent, FieldDecl, Form, Function, Presence, TypeDecl, TypeExpr, Variant, Wire,
};
use crate::reader::read::expressions::{body, call, constant_value, last_name, operand, unwrapped};
use crate::reader::read::items::{Item, items, prose};
use crate::reader::read::tree::Node;

pub fn is_public(name: &str) -> bool {
    !name.starts_with('_') || name == "__call__"
}

/// The prose of a statement that is only a string, up to a section such as `Args:`.
pub fn docstring(statement: Option<Node<'_>>) -> Option<String> {
    let content = statement
        .filter(|it| it.kind() == "expression_statement")?
        .child("string")?
        .child("string_content")?;
    let is_heading = |line: &str| {
        line.trim()
            .strip_suffix(':')
            .is_some_and(|it| it.chars().all(char::is_alphabetic))
    };
    prose(content.text().lines().take_while(|line| !is_heading(line)))
        .map(|it| it.replace("``", "`"))
}

/// A function or a class, and the names of its decorators.
pub fn undecorated(node: Node<'_>) -> (Node<'_>, Vec<&str>) {
    let names = node
        .children_of("decorator")
        .into_iter()
        .filter_map(|it| it.first());
    (
        node.field("definition").unwrap_or(node),
        names
            .filter_map(|it| call(it).map(|it| it.name).or_else(|| last_name(it)))
            .collect(),
    )
}

pub fn function(item: &Item<'_>) -> Option<Function> {
    let (node, decorators) = undecorated(item.node);
    let name = node.field("name")?;
    Some(Function {
        name: name.text().to_owned(),
        signature: types::signature(node),
        public: is_public(name.text()),
        is_static: decorators
            .iter()
            .any(|it| matches!(*it, "staticmethod" | "classmethod")),
        is_constructor: name.text() == "__init__",
        overrides: decorators.contains(&"override"),
        body: if decorators.contains(&"abstractmethod") {
            Body::Abstract
        } else {
            body(node.field("body"), name.text())
        },
        doc: docstring(node.field("body")?.first()),
        at: name.extent(),
        extent: item.extent,
    })
}

pub fn constant(item: &Item<'_>, assignment: Node<'_>) -> Option<Constant> {
    let name = assignment.field("left").filter(|it| it.is_leaf())?;
    Some(Constant {
        name: name.text().to_owned(),
        ty: assignment.field("type").map(|it| types::read(Some(it))),
        value: assignment.field("right").and_then(constant_value),
        public: is_public(name.text()),
        block: 0,
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
    })
}

/// Whether an annotated assignment in a class gives a value to the class, and not to each object.
/// A dataclass may have a `Final` field too, but not one with a name in capitals.
fn is_constant(assignment: Node<'_>, annotation: Node<'_>) -> bool {
    let outermost = annotation.text().split('[').next().unwrap_or_default();
    annotation.text().contains("ClassVar")
        || (outermost.rsplit('.').next() == Some("Final")
            && assignment.field("right").is_some()
            && !assignment.field_text("left").contains(char::is_lowercase))
}

/// Adds the members in `body`. Fields have `presence` unless they say otherwise.
pub fn read(body: Option<Node<'_>>, presence: Presence, ty: &mut TypeDecl) {
    let all = items(body);
    let mut constructor = None;
    for (at, item) in all.iter().enumerate() {
        let (node, decorators) = undecorated(unwrapped(item.node));
        let following = all.get(at + 1).map(|it| it.node);
        let doc = docstring(following);
        let extent = Extent {
            end: following
                .filter(|_| doc.is_some())
                .map_or(item.extent.end, |it| it.extent().end),
            ..item.extent
        };
        let name = node.field("left").or(node.field("name")).unwrap_or(node);
        let field = |ty, doc| FieldDecl {
            name: name.text().to_owned(),
            ty,
            public: is_public(name.text()),
            presence,
            doc,
            at: name.extent(),
            extent,
            ..FieldDecl::default()
        };
        match (node.kind(), node.field("type")) {
            ("assignment", _) if name.text() == "model_config" || name.text().starts_with("__") => {
            }
            // With a value, it is a member even if it has a type too: `OPEN: str = "open"`.
            ("assignment", _) if ty.form == Form::Enum && node.field("right").is_some() => {
                let wire = node
                    .field("right")
                    .and_then(operand)
                    .map_or(Wire::Derived, |it| Wire::Named(vec![it]));
                ty.variants.push(Variant {
                    name: name.text().to_owned(),
                    wire,
                    doc: doc.or_else(|| item.doc()),
                    at: name.extent(),
                    extent,
                    ..Variant::default()
                });
            }
            ("assignment", Some(annotation)) if !is_constant(node, annotation) => {
                let mut field = field(types::read(Some(annotation)), doc.or_else(|| item.doc()));
                serializers::apply(annotation, node.field("right"), &mut field);
                ty.fields.push(field);
            }
            ("assignment", _) => ty.constants.extend(constant(item, node)),
            ("function_definition", _)
                if decorators
                    .iter()
                    .any(|it| it.ends_with("property") || *it == "computed_field") =>
            {
                let written_as = if decorators.contains(&"computed_field") {
                    Wire::Derived
                } else {
                    Wire::Skipped
                };
                let doc = docstring(node.field("body").and_then(Node::first));
                ty.fields.push(FieldDecl {
                    read_as: Wire::Skipped,
                    written_as,
                    ..field(types::read(node.field("return_type")), doc)
                });
            }
            ("function_definition", _) if decorators.contains(&"setter") => {}
            ("function_definition", _) => {
                constructor = constructor.or(Some(node).filter(|_| name.text() == "__init__"));
                ty.variants
                    .iter_mut()
                    .take(1)
                    .filter(|_| name.text() == "_missing_")
                    .for_each(|it| it.catches_all = true);
                ty.methods.extend(function(item));
            }
            _ => {}
        }
    }
    constructor.into_iter().for_each(|it| attributes(it, ty));
}

/// Adds what a constructor assigns to `self`, with the type of the parameter that it comes from.
fn attributes(constructor: Node<'_>, ty: &mut TypeDecl) {
    let parameters = types::signature(constructor).parameters;
    for assignment in constructor.find_kind("assignment") {
        let Some(name) = assignment
            .field("left")
            .filter(|it| it.field_text("object") == "self")
            .and_then(|it| it.field("attribute"))
        else {
            continue;
        };
        let source = parameters
            .iter()
            .find(|it| it.name == assignment.field_text("right"))
            .or_else(|| parameters.iter().find(|it| it.name == name.text()));
        if ty.fields.iter().all(|it| it.name != name.text()) {
            ty.fields.push(FieldDecl {
                name: name.text().to_owned(),
                ty: assignment
                    .field("type")
                    .map(|it| types::read(Some(it)))
                    .or(source.map(|it| it.ty.clone()))
                    .unwrap_or(TypeExpr::Unstated),
                public: is_public(name.text()),
                presence: if source.is_some_and(|it| it.optional) {
                    Presence::Optional
                } else {
                    Presence::Required
                },
                at: name.extent(),
                extent: assignment.extent(),
                ..FieldDecl::default()
            });
        }
    }
}
