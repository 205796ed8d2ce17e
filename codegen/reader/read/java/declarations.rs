//! The imports and types of a Java file.

use super::serializers::{self, Modifiers};
use super::{members, types};
use crate::reader::facts::{
    Base, Constant, FileFacts, Form, Function, Import, Imported, Operand, TypeDecl, Variant, Wire,
};
use crate::reader::read::expressions::{body, constant_value, operand, path};
use crate::reader::read::items::{Item, items};
use crate::reader::read::tree::Node;

pub fn read(root: Node<'_>, facts: &mut FileFacts) {
    facts.settings.extend(serializers::settings(root));
    for item in items(root) {
        match item.node.kind() {
            "package_declaration" => {
                facts.package = item.node.last().and_then(path).unwrap_or_default()
            }
            "import_declaration" => facts.imports.extend(import(item.node)),
            _ => declared_type(&item, &[], false, facts),
        }
    }
}

fn import(declaration: Node<'_>) -> Option<Import> {
    let mut path = path(declaration.first()?)?;
    let name = declaration
        .child("asterisk")
        .is_none()
        .then(|| path.pop())
        .flatten();
    Some(Import {
        module: path.join("."),
        alias: name.clone().unwrap_or_default(),
        item: name.map_or(Imported::Everything, Imported::Named),
        exported: false,
        extent: declaration.extent(),
    })
}

/// Adds a type and those inside it. All that an interface holds is public.
fn declared_type(item: &Item<'_>, scope: &[String], is_in_interface: bool, facts: &mut FileFacts) {
    let node = item.node;
    let form = match node.kind() {
        "interface_declaration" => Form::Interface,
        "enum_declaration" => Form::Enum,
        "class_declaration" if Modifiers::of(node).has("abstract") => Form::AbstractClass,
        "class_declaration" | "record_declaration" => Form::Class,
        _ => return,
    };
    let (Some(name), modifiers) = (
        node.field("name").filter(|it| !it.is_too_deep()),
        Modifiers::of(node),
    ) else {
        return;
    };
    let listed = |kind: &str| {
        node.child(kind)
            .map_or_else(Vec::new, |it| it.flatten(&[kind, "type_list"]))
            .into_iter()
            .map(|it| types::read(Some(it)))
    };
    let mut ty = TypeDecl {
        name: name.text().to_owned(),
        scope: scope.to_vec(),
        form,
        public: is_in_interface || modifiers.has("public"),
        type_parameters: node
            .children_in("type_parameters")
            .iter()
            .filter_map(|it| Some(it.child("type_identifier")?.text().to_owned()))
            .collect(),
        bases: listed("superclass")
            .chain(listed("extends_interfaces"))
            .map(|ty| Base {
                ty,
                flattened: false,
            })
            .collect(),
        implements: listed("super_interfaces").collect(),
        serialization: modifiers.of_type(),
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
        ..TypeDecl::default()
    };
    let mut all = items(node.field("body"));
    all.extend(items(
        all.last()
            .map(|it| it.node)
            .filter(|it| it.kind() == "enum_body_declarations"),
    ));
    for member in &all {
        add_member(member, &mut ty);
    }
    if form == Form::Enum {
        // A creator decides for itself what becomes of a value that no constant has.
        let creator = all
            .iter()
            .find(|it| Modifiers::of(it.node).has("JsonCreator"));
        ty.serialization.converter = ty
            .serialization
            .converter
            .or(creator.map(|it| it.node.field_text("name").to_owned()));
    } else {
        members::read(node, &all, &mut ty);
    }
    let inner = [scope, &[ty.name.clone()]].concat();
    facts.types.push(ty);
    all.iter()
        .for_each(|it| declared_type(it, &inner, form == Form::Interface, facts));
}

fn add_member(item: &Item<'_>, ty: &mut TypeDecl) {
    let (node, modifiers) = (item.node, Modifiers::of(item.node));
    let public =
        modifiers.has("public") || (ty.form == Form::Interface && !modifiers.has("private"));
    match (node.kind(), node.field("name")) {
        ("method_declaration" | "constructor_declaration", Some(name)) => {
            ty.methods.push(Function {
                name: name.text().to_owned(),
                signature: types::signature(node),
                public,
                is_static: modifiers.has("static"),
                is_constructor: node.kind() == "constructor_declaration",
                overrides: modifiers.has("Override"),
                body: body(node.field("body"), name.text()),
                doc: item.doc(),
                at: name.extent(),
                extent: item.extent,
            })
        }
        ("enum_constant", Some(name)) => {
            let given = || {
                node.children_in("arguments")
                    .into_iter()
                    .filter_map(operand)
                    .find(|it| matches!(it, Operand::Text(_)))
            };
            let wire = modifiers
                .name()
                .or_else(given)
                .map_or(Wire::Derived, |it| Wire::Named(vec![it]));
            ty.variants.push(Variant {
                name: name.text().to_owned(),
                wire,
                payload: None,
                catches_all: modifiers.has("JsonEnumDefaultValue"),
                doc: item.doc(),
                at: name.extent(),
                extent: item.extent,
            });
        }
        (kind, _)
            if kind == "constant_declaration"
                || (kind == "field_declaration" && modifiers.has("static")) =>
        {
            ty.constants
                .extend(node.fields("declarator").into_iter().filter_map(|it| {
                    let name = it.field("name")?;
                    let (ty, value) = (
                        Some(types::read(node.field("type"))),
                        it.field("value").and_then(constant_value),
                    );
                    Some(Constant {
                        name: name.text().to_owned(),
                        ty,
                        value,
                        public,
                        block: 0,
                        doc: item.doc(),
                        at: name.extent(),
                        extent: item.extent,
                    })
                }));
        }
        _ => {}
    }
}
