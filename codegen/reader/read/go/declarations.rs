//! The imports, types, functions and constants of a Go file.

use super::types::{self, is_exported};
use crate::reader::facts::{
    Base, Constant, Extension, FileFacts, Form, Function, Import, Imported, TypeDecl, TypeExpr,
};
use crate::reader::read::expressions::{body, call, constant_value, last_name};
use crate::reader::read::items::{Item, items};
use crate::reader::read::tree::{Node, unquote};

pub fn read(root: Node<'_>, facts: &mut FileFacts) {
    for item in items(root) {
        let node = item.node;
        match node.kind() {
            "package_clause" => facts
                .package
                .extend(node.first().map(|it| it.text().to_owned())),
            "import_declaration" => facts
                .imports
                .extend(node.find_kind("import_spec").into_iter().map(import)),
            "type_declaration" => facts
                .types
                .extend(specs(&item).iter().filter_map(declared_type)),
            "const_declaration" | "var_declaration" => constants(&item, &mut facts.constants),
            "function_declaration" => facts.functions.extend(function(&item)),
            "method_declaration" => {
                let receiver = node
                    .children_in("receiver")
                    .first()
                    .and_then(|it| last_name(it.field("type")?));
                facts.extensions.extend(receiver.map(|name| Extension {
                    type_name: name.to_owned(),
                    implements: None,
                    methods: Vec::from_iter(function(&item)),
                }));
            }
            _ => {}
        }
    }
}

/// The entries of a declaration. One that stands alone has the declaration's comment and extent.
fn specs<'a>(item: &Item<'a>) -> Vec<Item<'a>> {
    match item.node.child("var_spec_list") {
        Some(list) => items(list),
        None if item.node.has_token("(") => items(item.node),
        None => item
            .node
            .children()
            .into_iter()
            .map(|it| item.at(it))
            .collect(),
    }
}

fn import(spec: Node<'_>) -> Import {
    let module = unquote(spec.field_text("path"));
    let is_version = |name: &&str| {
        name.strip_prefix('v')
            .is_some_and(|it| it.parse::<u32>().is_ok())
    };
    let alias = spec
        .field("name")
        .map(Node::text)
        .or_else(|| module.rsplit('/').find(|it| !is_version(it)));
    Import {
        module: module.to_owned(),
        item: Imported::Module,
        alias: alias.unwrap_or_default().to_owned(),
        exported: false,
        extent: spec.extent(),
    }
}

fn declared_type(item: &Item<'_>) -> Option<TypeDecl> {
    let (name, definition) = (item.node.field("name")?, item.node.field("type")?);
    let parameters = item
        .node
        .children_in("type_parameters")
        .into_iter()
        .flat_map(|it| it.fields("name"));
    let mut ty = TypeDecl {
        name: name.text().to_owned(),
        public: is_exported(name.text()),
        type_parameters: parameters.map(|it| it.text().to_owned()).collect(),
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
        ..TypeDecl::default()
    };
    match definition.kind() {
        "struct_type" => {
            (ty.bases, ty.fields) = types::members(definition);
            let tags = definition.first().map_or_else(Vec::new, Node::children);
            ty.serialization.library = tags
                .iter()
                .any(|it| it.field_text("tag").contains("json:"))
                .then_some("encoding/json");
            ty.serialization.reads_any_case = Some(true);
        }
        "interface_type" if !definition.children().is_empty() => {
            ty.form = Form::Interface;
            for member in items(definition) {
                match member.node.kind() {
                    "method_elem" => ty.methods.extend(function(&member)),
                    _ => ty.bases.push(Base {
                        ty: types::read(Some(member.node)),
                        flattened: false,
                    }),
                }
            }
        }
        _ => (ty.form, ty.target) = (Form::Alias, Some(types::read(Some(definition)))),
    }
    Some(ty)
}

fn function(item: &Item<'_>) -> Option<Function> {
    let name = item.node.field("name")?;
    Some(Function {
        name: name.text().to_owned(),
        signature: types::signature(item.node),
        public: is_exported(name.text()),
        body: body(item.node.field("body"), item.node.field_text("name")),
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
        ..Function::default()
    })
}

fn constants(declaration: &Item<'_>, found: &mut Vec<Constant>) {
    let specs = specs(declaration);
    let block = if specs.len() > 1 {
        declaration.extent.start
    } else {
        0
    };
    let mut ty = None;
    for item in &specs {
        let values = item.node.children_in("value");
        let converted = values
            .first()
            .and_then(|it| call(*it))
            .filter(|it| it.receiver.is_none() && it.arguments.len() == 1);
        // A line with neither a type nor a value repeats the one above.
        if !values.is_empty() || item.node.field("type").is_some() {
            ty = item
                .node
                .field("type")
                .map(|it| types::read(Some(it)))
                .or(converted.map(|it| TypeExpr::Named(vec![it.name.to_owned()], Vec::new())));
        }
        found.extend(
            item.node
                .fields("name")
                .into_iter()
                .enumerate()
                .map(|(at, name)| Constant {
                    name: name.text().to_owned(),
                    ty: ty.clone(),
                    value: values.get(at).and_then(|it| constant_value(*it)),
                    public: is_exported(name.text()),
                    block,
                    doc: item.doc(),
                    at: name.extent(),
                    extent: item.extent,
                }),
        );
    }
}
