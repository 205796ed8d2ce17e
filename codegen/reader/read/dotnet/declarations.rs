//! The namespaces, types and members of a C# file.

use foldhash::HashSet;

use super::serializers::{self, Access, Attributes};
use super::types;
use crate::reader::facts::{
    Base, Constant, FieldDecl, FileFacts, Form, Function, Import, Imported, Presence, TypeDecl,
    TypeExpr, Variant, Wire,
};
use crate::reader::read::expressions::{body, constant_value, operand};
use crate::reader::read::items::{Item, items};
use crate::reader::read::tree::Node;

pub fn read(root: Node<'_>, facts: &mut FileFacts) {
    facts.settings.extend(serializers::settings(root));
    declarations(&items(root), Vec::new(), facts);
}

fn has(node: Node<'_>, modifier: &str) -> bool {
    // Searching the text is much quicker than listing the children.
    node.text().contains(modifier)
        && node
            .children_of("modifier")
            .iter()
            .any(|it| it.text() == modifier)
}

fn declarations(all: &[Item<'_>], mut scope: Vec<String>, facts: &mut FileFacts) {
    for item in all {
        let node = item.node;
        let within = || {
            [
                scope.clone(),
                node.field_text("name")
                    .split('.')
                    .map(str::to_owned)
                    .collect(),
            ]
            .concat()
        };
        match node.kind() {
            _ if node.is_too_deep() => {}
            "using_directive" => facts.imports.extend(import(node)),
            "namespace_declaration" => declarations(&items(node.field("body")), within(), facts),
            "file_scoped_namespace_declaration" => {
                scope = within();
                declarations(&items(node), scope.clone(), facts);
            }
            "class_declaration"
            | "struct_declaration"
            | "record_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "delegate_declaration" => {
                let members = items(node.field("body"));
                let uses_newtonsoft = facts
                    .imports
                    .iter()
                    .any(|it| it.module.starts_with("Newtonsoft"));
                facts
                    .types
                    .extend(declared_type(item, &members, &scope, uses_newtonsoft));
                declarations(&members, within(), facts);
            }
            _ => {}
        }
    }
}

fn import(directive: Node<'_>) -> Option<Import> {
    let target = directive.last()?.text().trim_start_matches("global::");
    let (module, item) = match (directive.field("name"), target.rsplit_once('.')) {
        (Some(_), Some((module, name))) => (module, Imported::Named(name.to_owned())),
        (Some(_), None) => (target, Imported::Module),
        (None, _) => (target, Imported::Everything),
    };
    Some(Import {
        module: module.to_owned(),
        item,
        alias: directive.field_text("name").to_owned(),
        exported: directive.has_token("global"),
        extent: directive.extent(),
    })
}

fn declared_type(
    item: &Item<'_>,
    members: &[Item<'_>],
    scope: &[String],
    uses_newtonsoft: bool,
) -> Option<TypeDecl> {
    let (node, name) = (item.node, item.node.field("name")?);
    let parameters = node
        .child("type_parameter_list")
        .map_or_else(Vec::new, Node::children);
    let mut ty = TypeDecl {
        name: name.text().to_owned(),
        scope: scope.to_vec(),
        form: match node.kind() {
            "interface_declaration" => Form::Interface,
            "enum_declaration" => Form::Enum,
            "delegate_declaration" => Form::Alias,
            _ if has(node, "abstract") => Form::AbstractClass,
            _ => Form::Class,
        },
        public: has(node, "public"),
        partial: has(node, "partial"),
        type_parameters: parameters
            .iter()
            .map(|it| it.field_text("name").to_owned())
            .collect(),
        target: (node.kind() == "delegate_declaration")
            .then(|| TypeExpr::Function(Box::new(types::signature(node)))),
        serialization: Attributes::of(node).of_type(),
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
        ..TypeDecl::default()
    };
    let bases = node
        .child("base_list")
        .map_or_else(Vec::new, Node::children)
        .into_iter()
        .filter(|it| it.kind() != "argument_list" && ty.form != Form::Enum);
    for base in bases.map(|it| types::read(Some(it))).collect::<Vec<_>>() {
        // Only its name tells an interface from a class here.
        match base
            .name()
            .and_then(|it| it.strip_prefix('I'))
            .is_some_and(|it| it.starts_with(char::is_uppercase))
            && ty.form != Form::Interface
        {
            true => ty.implements.push(base),
            false => ty.bases.push(Base {
                ty: base,
                flattened: false,
            }),
        }
    }
    let primary = items(
        node.child("parameter_list")
            .filter(|_| ty.form != Form::Alias),
    );
    let constructors = members
        .iter()
        .filter(|it| it.node.kind() == "constructor_declaration")
        .flat_map(|it| it.node.children_in("parameters"));
    let constructed = primary
        .iter()
        .map(|it| it.node)
        .chain(constructors)
        .map(|it| it.field_text("name").to_lowercase())
        .collect();
    let owner = Owner {
        is_interface: ty.form == Form::Interface,
        uses_newtonsoft,
        constructed,
    };
    let redeclared: HashSet<&str> = members
        .iter()
        .map(|it| it.node.field_text("name"))
        .collect();
    let components = primary.iter().filter(|it| {
        node.kind() == "record_declaration" && !redeclared.contains(it.node.field_text("name"))
    });
    components
        .chain(members)
        .for_each(|it| owner.add(it, &mut ty));
    Some(ty)
}

/// What a type's members need to know about it.
struct Owner {
    is_interface: bool,
    uses_newtonsoft: bool,
    /// The names of its constructors' parameters, in lower case. A serializer fills those too.
    constructed: HashSet<String>,
}

impl Owner {
    fn add(&self, item: &Item<'_>, ty: &mut TypeDecl) {
        let node = item.node;
        let public = self.is_interface || node.kind() == "parameter" || has(node, "public");
        match node.kind() {
            "method_declaration" | "constructor_declaration" => {
                ty.methods.extend(node.field("name").map(|name| Function {
                    name: name.text().to_owned(),
                    signature: types::signature(node),
                    public,
                    is_static: has(node, "static"),
                    is_constructor: node.kind() == "constructor_declaration",
                    overrides: has(node, "override"),
                    body: body(node.field("body"), name.text()),
                    doc: item.doc(),
                    at: name.extent(),
                    extent: item.extent,
                }))
            }
            "enum_member_declaration" => ty.variants.extend(node.field("name").map(|name| {
                Variant {
                    name: name.text().to_owned(),
                    wire: Attributes::of(node)
                        .name()
                        .map_or(Wire::Derived, |it| Wire::Named(vec![it])),
                    doc: item.doc(),
                    at: name.extent(),
                    extent: item.extent,
                    ..Variant::default()
                }
            })),
            "property_declaration" | "event_declaration" | "parameter" => {
                self.add_value(item, node, node.field("type"), public, ty)
            }
            "field_declaration" | "event_field_declaration" => {
                let Some(declaration) = node.child("variable_declaration") else {
                    return;
                };
                for variable in declaration.children_of("variable_declarator") {
                    self.add_value(item, variable, declaration.field("type"), public, ty);
                }
            }
            _ => {}
        }
    }

    /// `variable` has the name and the initial value.
    fn add_value(
        &self,
        item: &Item<'_>,
        variable: Node<'_>,
        written: Option<Node<'_>>,
        public: bool,
        ty: &mut TypeDecl,
    ) {
        let (node, Some(at)) = (item.node, variable.field("name")) else {
            return;
        };
        let value = variable
            .field("value")
            .or_else(|| variable.last().filter(|_| variable.has_token("=")))
            .and_then(|it| it.flatten(&["arrow_expression_clause"]).pop());
        let (name, doc, value_type) = (
            at.text().trim_start_matches('@').to_owned(),
            item.doc(),
            types::read(written),
        );
        if has(node, "static") || has(node, "const") {
            return ty.constants.push(Constant {
                name,
                ty: Some(value_type),
                value: value.and_then(constant_value),
                public,
                block: 0,
                doc,
                at: at.extent(),
                extent: item.extent,
            });
        }
        let is_open = |names: &[&str]| {
            node.children_in("accessors")
                .iter()
                .any(|it| names.contains(&it.field_text("name")) && it.child("modifier").is_none())
        };
        let is_computed = node
            .field("value")
            .is_some_and(|it| it.kind() == "arrow_expression_clause");
        let access = match node.kind() {
            "parameter" => Access {
                can_set: true,
                can_get: true,
            },
            // An abstract or overriding property is a tag, which each subclass fixes.
            "property_declaration" => Access {
                can_set: public
                    && (is_open(&["set", "init"])
                        || self.constructed.contains(&name.to_lowercase())
                        || has(node, "abstract")
                        || has(node, "override")),
                can_get: public && (is_open(&["get"]) || is_computed),
            },
            _ => Access {
                can_set: public && self.uses_newtonsoft,
                can_get: public && self.uses_newtonsoft,
            },
        };
        let presence = match value_type {
            _ if has(node, "required") => Presence::Required,
            TypeExpr::Nullable(_) => Presence::Optional,
            _ => Presence::ZeroValue,
        };
        let mut field = FieldDecl {
            name,
            ty: value_type,
            public,
            presence,
            value: value.and_then(operand),
            doc,
            at: at.extent(),
            extent: item.extent,
            ..FieldDecl::default()
        };
        let attributes = Attributes::of(node);
        serializers::apply(&attributes, access, &mut field);
        ty.serialization.library = ty.serialization.library.or(attributes.library());
        ty.fields.push(field);
    }
}
