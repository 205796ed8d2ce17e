//! The members of TypeScript's classes, interfaces and object types.

use super::types;
use crate::reader::facts::{
    Constant, FieldDecl, Function, Omitted, Presence, TypeDecl, TypeExpr, Wire,
};
use crate::reader::read::expressions::{body, constant_value, last_name, operand, path, unwrapped};
use crate::reader::read::items::{Item, items};
use crate::reader::read::tree::{Node, unquote};

/// An object type without a name, in which a method is a field like any other.
pub fn object_type(node: Node<'_>) -> TypeExpr {
    let mut ty = TypeDecl::default();
    read(node, &mut ty);
    let as_field = |it: Function| FieldDecl {
        name: it.name,
        ty: TypeExpr::Function(Box::new(it.signature)),
        public: true,
        doc: it.doc,
        at: it.at,
        extent: it.extent,
        ..FieldDecl::default()
    };
    ty.fields.extend(ty.methods.into_iter().map(as_field));
    ty.target.unwrap_or(TypeExpr::Record(ty.fields))
}

/// Adds the members in `body`. A type with only a call or an index signature gets that as its target.
pub fn read(body: Node<'_>, ty: &mut TypeDecl) {
    let mut signature = None;
    for item in items(body) {
        let node = item.node;
        match node.kind() {
            "call_signature" => {
                signature = Some(TypeExpr::Function(Box::new(types::signature(node))))
            }
            "index_signature" => {
                let key = node
                    .field("index_type")
                    .or_else(|| node.child("mapped_type_clause")?.field("type"));
                signature = Some(TypeExpr::map(
                    types::read(key),
                    types::read(node.field("type")),
                ));
            }
            "public_field_definition" if node.has_token("static") => {
                ty.constants.extend(constant(&item, is_public(node)))
            }
            "property_signature" | "public_field_definition" => {
                ty.fields
                    .extend(field(&item, node.field("name"), node.field("type")))
            }
            _ if node.has_token("get") => {
                ty.fields
                    .extend(field(&item, node.field("name"), node.field("return_type")))
            }
            _ if node.has_token("set") => {}
            _ => {
                let declaring = node.children_in("parameters").into_iter().filter(|it| {
                    it.child("accessibility_modifier").is_some() || it.has_token("readonly")
                });
                ty.fields.extend(declaring.filter_map(|it| {
                    field(&Item::bare(it), it.field("pattern"), it.field("type"))
                }));
                ty.methods.extend(function(&item, node, is_public(node)));
            }
        }
    }
    if ty.fields.is_empty() && ty.methods.is_empty() && ty.bases.is_empty() {
        ty.target = signature;
    }
}

fn is_public(member: Node<'_>) -> bool {
    member
        .child("accessibility_modifier")
        .is_none_or(|it| it.text() == "public")
        && !member.field_text("name").starts_with(['#', '_'])
}

/// A member's name, and its key if that is computed, as in `[Kind.Opened]`.
pub fn key(name: Node<'_>) -> (String, Wire) {
    match name
        .first()
        .filter(|_| name.kind() == "computed_property_name")
    {
        Some(inner) => (
            last_name(inner).unwrap_or(unquote(inner.text())).to_owned(),
            operand(inner).map_or(Wire::Derived, |it| Wire::Named(vec![it])),
        ),
        None => (unquote(name.text()).to_owned(), Wire::Derived),
    }
}

fn field(item: &Item<'_>, at: Option<Node<'_>>, written: Option<Node<'_>>) -> Option<FieldDecl> {
    let (node, at) = (item.node, at?);
    let value = node.field("value");
    let ty = match value.filter(|_| written.is_none()) {
        Some(value) => type_of_value(
            value,
            node.has_token("readonly") || value.text().ends_with("as const"),
        ),
        None => types::read(written),
    };
    let (ty, allows_undefined) = without_undefined(ty);
    let is_optional =
        allows_undefined || node.has_token("?") || node.kind() == "optional_parameter";
    let (name, wire) = key(at);
    Some(FieldDecl {
        name,
        ty,
        public: is_public(node) || node.kind() == "property_signature",
        read_as: wire.clone(),
        written_as: wire,
        presence: if is_optional {
            Presence::Optional
        } else {
            Presence::Required
        },
        omitted: Omitted::WhenUnset,
        converter: None,
        value: value.and_then(operand),
        doc: item.doc(),
        at: at.extent(),
        extent: item.extent,
    })
}

/// The type without `undefined`, and whether it allowed that.
pub fn without_undefined(ty: TypeExpr) -> (TypeExpr, bool) {
    match ty {
        TypeExpr::Union(all) if all.contains(&TypeExpr::Void) => (
            TypeExpr::union(all.into_iter().filter(|it| *it != TypeExpr::Void)),
            true,
        ),
        TypeExpr::Nullable(inner) => {
            let (inner, allowed) = without_undefined(*inner);
            (inner.nullable(), allowed)
        }
        other => (other, false),
    }
}

/// The type that the compiler infers from an initial value.
fn type_of_value(value: Node<'_>, is_fixed: bool) -> TypeExpr {
    let value = unwrapped(value);
    match types::literal(value) {
        _ if value.kind() == "arrow_function" => {
            TypeExpr::Function(Box::new(types::signature(value)))
        }
        Some(TypeExpr::Literal(literal)) if !is_fixed && literal.is_string() => TypeExpr::String,
        Some(TypeExpr::Literal(literal)) if !is_fixed => {
            if literal.is_boolean() {
                TypeExpr::Bool
            } else {
                TypeExpr::Number
            }
        }
        Some(literal @ TypeExpr::Literal(_)) => literal,
        _ => path(value)
            .filter(|it| is_fixed && it.len() > 1)
            .map_or(TypeExpr::Unstated, |it| TypeExpr::Named(it, Vec::new())),
    }
}

/// `definition` has the parameters and the body, and is the item itself unless that is a variable.
pub fn function(item: &Item<'_>, definition: Node<'_>, public: bool) -> Option<Function> {
    let name = item.node.field("name")?;
    Some(Function {
        name: key(name).0,
        signature: types::signature(definition),
        public,
        is_static: item.node.has_token("static"),
        is_constructor: name.text() == "constructor",
        overrides: item.node.child("override_modifier").is_some(),
        body: body(definition.field("body"), name.text()),
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
    })
}

pub fn constant(item: &Item<'_>, public: bool) -> Option<Constant> {
    let name = item.node.field("name").filter(|it| it.is_leaf())?;
    let ty = item.node.field("type").map(|it| types::read(Some(it)));
    // A declaration file has the value as a type.
    let declared = || {
        item.node
            .field("type")?
            .first()
            .filter(|it| it.kind() == "literal_type")?
            .first()
    };
    Some(Constant {
        name: name.text().to_owned(),
        ty,
        value: item
            .node
            .field("value")
            .or_else(declared)
            .and_then(constant_value),
        public,
        block: 0,
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
    })
}
