//! The items of a Rust file.

use super::serializers::{self, Settings};
use super::{imports, macros, types};
use crate::reader::facts::{
    Base, Constant, Extension, Extent, FieldDecl, FileFacts, Form, Function, Import, Imported,
    Naming, Operand, Presence, TypeDecl, TypeExpr, Variant, Wire,
};
use crate::reader::read::expressions::{body, constant_value, last_name};
use crate::reader::read::items::{Item, items};
use crate::reader::read::tree::Node;

/// Whether an attribute keeps its item out of the build that users get.
pub fn is_test(attribute: &str) -> bool {
    let attribute: String = attribute.split_whitespace().collect();
    attribute.ends_with("test]")
        || attribute.starts_with("#[cfg(all(test,")
        || attribute == "#[cfg(test)]"
}

pub fn live_items(body: Option<Node<'_>>) -> Vec<Item<'_>> {
    let mut all = items(body);
    all.retain(|item| !item.attributes.iter().any(|it| is_test(it.text())));
    all
}

fn is_public(node: Node<'_>) -> bool {
    node.first().is_some_and(|it| it.text() == "pub")
}

fn only_imports(body: Node<'_>) -> bool {
    let all = live_items(Some(body));
    !all.is_empty() && all.iter().all(|it| it.node.kind() == "use_declaration")
}

pub fn read(root: Node<'_>, facts: &mut FileFacts) {
    module(root, &[], facts);
}

fn module(node: Node<'_>, scope: &[String], facts: &mut FileFacts) {
    for item in live_items(Some(node)) {
        let (node, name) = (item.node, item.node.field_text("name"));
        match (node.kind(), node.field("body")) {
            ("use_declaration", _) => {
                // An inline module's `use super::*` names the file's own items.
                let imports = imports::read(node, is_public(node)).into_iter();
                let imports = imports.filter(|it| scope.is_empty() || it.module != "super");
                (facts.imports).extend(imports.map(|it| imports::seen_from_file(it, scope)));
            }
            ("mod_item", None) => facts.imports.push(Import {
                module: format!("self::{name}"),
                item: Imported::Module,
                alias: name.to_owned(),
                exported: is_public(node),
                extent: item.extent,
            }),
            ("mod_item", Some(body)) if !body.is_too_deep() => {
                // The file holds the imports of its inline modules, and so stands for a prelude.
                if scope.is_empty() && only_imports(body) {
                    facts.imports.push(Import {
                        module: "self".to_owned(),
                        item: Imported::Module,
                        alias: name.to_owned(),
                        exported: false,
                        extent: item.extent,
                    });
                }
                module(body, &[scope, &[name.to_owned()]].concat(), facts)
            }
            ("struct_item" | "enum_item" | "trait_item" | "type_item", _) => facts
                .types
                .extend(declared_type(&item, scope, &facts.macros)),
            ("macro_definition", _) => facts.macros.push((name.to_owned(), node.extent())),
            ("function_item", _) => facts.functions.extend(function(&item, false)),
            ("const_item" | "static_item", _) => facts.constants.extend(constant(&item)),
            ("impl_item", body) => {
                let Some(owner) = node.field("type").and_then(last_name) else {
                    continue;
                };
                let (members, implements) = (
                    live_items(body),
                    node.field("trait").map(|it| types::read(Some(it))),
                );
                let methods = members
                    .iter()
                    .filter_map(|it| function(it, implements.is_some()))
                    .collect();
                if let Some(ty) = facts.types.last_mut().filter(|it| it.name == owner) {
                    ty.constants.extend(members.iter().filter_map(constant));
                }
                facts.extensions.push(Extension {
                    type_name: owner.to_owned(),
                    implements,
                    methods,
                });
            }
            _ => {}
        }
    }
}

fn declared_type(
    item: &Item<'_>,
    scope: &[String],
    macros: &[(String, Extent)],
) -> Option<TypeDecl> {
    let (node, name, body) = (item.node, item.node.field("name")?, item.node.field("body"));
    let parameters = node
        .children_in("type_parameters")
        .into_iter()
        .filter(|it| it.kind() == "type_parameter");
    let mut ty = TypeDecl {
        name: name.text().to_owned(),
        scope: scope.to_vec(),
        public: is_public(node),
        type_parameters: parameters
            .map(|it| it.field_text("name").to_owned())
            .collect(),
        serialization: serializers::of_type(&item.attributes, node.kind() == "enum_item"),
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
        ..TypeDecl::default()
    };
    let settings = serializers::settings(&item.attributes);
    match node.kind() {
        "type_item" => (ty.form, ty.target) = (Form::Alias, Some(types::read(node.field("type")))),
        "trait_item" => {
            ty.form = Form::Interface;
            let supertraits = node
                .children_in("bounds")
                .into_iter()
                .map(|it| types::read(Some(it)));
            ty.bases = supertraits
                .filter(|it| {
                    it.name()
                        .is_some_and(|name| !matches!(name, "Send" | "Sync" | "Debug" | "Clone"))
                })
                .map(|ty| Base {
                    ty,
                    flattened: false,
                })
                .collect();
            for member in live_items(body) {
                match member.node.kind() {
                    "macro_invocation" => ty
                        .methods
                        .extend(macros::methods(member.node, macros).into_iter().flatten()),
                    _ => ty.methods.extend(function(&member, true)),
                }
            }
        }
        "enum_item" => {
            (ty.form, ty.variants) = (
                Form::Enum,
                live_items(body)
                    .iter()
                    .filter_map(|it| variant(it, &settings))
                    .collect(),
            )
        }
        _ => match body.filter(|it| it.kind() == "ordered_field_declaration_list") {
            Some(held) => (ty.form, ty.target) = (Form::Alias, Some(tuple(held))),
            None if settings[0].has("transparent") => {
                (ty.form, ty.target) = (Form::Alias, Some(transparent(body)));
            }
            None => {
                (ty.bases, ty.fields) = fields(body);
                ty.fields
                    .iter_mut()
                    .filter(|_| settings[0].has("default"))
                    .for_each(|it| it.presence = Presence::Optional);
            }
        },
    }
    Some(ty)
}

/// What a tuple struct or a tuple variant holds.
fn tuple(list: Node<'_>) -> TypeExpr {
    let mut held = types::parameters(list);
    if held.len() == 1 {
        held.remove(0).ty
    } else {
        TypeExpr::Tuple(held)
    }
}

/// The one member that stands for a whole struct on the wire, under serde's `transparent`.
fn transparent(body: Option<Node<'_>>) -> TypeExpr {
    let mut members = fields(body).1.into_iter();
    let held =
        members.find(|it| it.read_as != Wire::Skipped && it.ty.name() != Some("PhantomData"));
    held.map_or(TypeExpr::Any, |it| it.ty)
}

/// The members that serde flattens, and the others.
fn fields(body: Option<Node<'_>>) -> (Vec<Base>, Vec<FieldDecl>) {
    let (mut bases, mut fields) = (Vec::new(), Vec::new());
    for item in live_items(body) {
        let Some(name) = item.node.field("name") else {
            continue;
        };
        let (settings, ty) = (
            serializers::settings(&item.attributes),
            types::read(item.node.field("type")),
        );
        if settings[0].has("flatten") {
            // A flattened map only keeps what the struct has no field for.
            bases.extend(
                (!matches!(ty, TypeExpr::Map(..) | TypeExpr::Any)).then_some(Base {
                    ty,
                    flattened: true,
                }),
            );
            continue;
        }
        let mut field = FieldDecl {
            name: name.text().trim_start_matches("r#").to_owned(),
            ty,
            public: is_public(item.node),
            doc: item.doc(),
            at: name.extent(),
            extent: item.extent,
            ..FieldDecl::default()
        };
        serializers::apply(&settings, &mut field);
        fields.push(field);
    }
    (bases, fields)
}

fn variant(item: &Item<'_>, of_enum: &[Settings<'_>; 2]) -> Option<Variant> {
    let (name, settings) = (
        item.node.field("name")?,
        serializers::settings(&item.attributes),
    );
    let payload = item.node.field("body").map(|body| {
        if body.kind() == "ordered_field_declaration_list" {
            return tuple(body);
        }
        let (bases, mut fields) = fields(Some(body));
        let [read, write] = [0, 1].map(|way| {
            settings[way]
                .field_naming("rename_all")
                .or(of_enum[way].field_naming("rename_all_fields"))
        });
        for field in &mut fields {
            field.public = true;
            spell_out(&field.name, &mut field.read_as, read);
            spell_out(&field.name, &mut field.written_as, write);
        }
        match bases.is_empty() {
            true => TypeExpr::Record(fields),
            false => TypeExpr::Intersection(
                bases
                    .into_iter()
                    .map(|it| it.ty)
                    .chain([TypeExpr::Record(fields)])
                    .collect(),
            ),
        }
    });
    Some(Variant {
        name: name.text().to_owned(),
        wire: settings[0].wire("skip_deserializing"),
        payload,
        catches_all: settings[0].has("other") || settings[0].has("untagged"),
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
    })
}

/// A variant has no settings of its own in the facts, so its fields get their wire names here.
fn spell_out(name: &str, wire: &mut Wire, naming: Option<Naming>) {
    let Some(spelled) = naming.map(|it| Operand::Text((it.spell)(name))) else {
        return;
    };
    match wire {
        Wire::Derived => *wire = Wire::Named(vec![spelled]),
        Wire::DerivedOr(aliases) => *wire = Wire::Named([vec![spelled], aliases.clone()].concat()),
        Wire::Named(_) | Wire::Skipped => {}
    }
}

pub fn function(item: &Item<'_>, is_of_trait: bool) -> Option<Function> {
    let (node, name) = (item.node, item.node.field("name")?);
    let first = node.field("parameters")?.first();
    Some(Function {
        name: name.text().trim_start_matches("r#").to_owned(),
        signature: types::signature(node),
        public: is_of_trait || is_public(node),
        is_static: !first
            .is_some_and(|it| it.kind() == "self_parameter" || it.field_text("pattern") == "self"),
        is_constructor: name.text() == "new",
        body: body(node.field("body"), node.field_text("name")),
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
        ..Function::default()
    })
}

fn constant(item: &Item<'_>) -> Option<Constant> {
    let name = item.node.field("name")?;
    Some(Constant {
        name: name.text().to_owned(),
        ty: Some(types::read(item.node.field("type"))),
        value: constant_value(item.node.field("value")?),
        public: is_public(item.node),
        block: 0,
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
    })
}
