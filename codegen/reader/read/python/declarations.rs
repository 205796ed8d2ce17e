//! The statements of a Python module that declare something.

use super::members::{self, docstring, is_public, undecorated};
use super::{imports, serializers, types};
use crate::reader::facts::{Base, FieldDecl, FileFacts, Form, Presence, TypeDecl};
use crate::reader::read::expressions::{call, is_string, last_name, string, unwrapped};
use crate::reader::read::items::{Item, items};
use crate::reader::read::tree::Node;

pub fn read(body: Node<'_>, facts: &mut FileFacts) {
    for item in items(body) {
        let node = undecorated(unwrapped(item.node)).0;
        match node.kind() {
            _ if node.is_too_deep() => {}
            "import_statement" | "import_from_statement" => {
                facts.imports.extend(imports::read(node))
            }
            // As under `if TYPE_CHECKING:` or `try:`.
            "if_statement" | "try_statement" => node
                .find_kind("block")
                .into_iter()
                .for_each(|it| read(it, facts)),
            "class_definition" => class(&item, &[], facts),
            "function_definition" => facts.functions.extend(members::function(&item)),
            "assignment" | "augmented_assignment" if node.field_text("left") == "__all__" => {
                let names = node
                    .find(is_string)
                    .into_iter()
                    .filter_map(string)
                    .map(str::to_owned);
                facts.only_exports.get_or_insert_default().extend(names);
            }
            "assignment" | "type_alias_statement" => match assigned_type(&item, node) {
                Some(ty) => facts.types.push(ty),
                None => facts.constants.extend(members::constant(&item, node)),
            },
            _ => {}
        }
    }
}

fn header(item: &Item<'_>, name: Node<'_>) -> TypeDecl {
    TypeDecl {
        name: name.text().to_owned(),
        public: is_public(name.text()),
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
        ..TypeDecl::default()
    }
}

/// Whether a `TypedDict` with these arguments requires its keys.
fn presence(arguments: &[Node<'_>]) -> Presence {
    match arguments
        .iter()
        .any(|it| it.field_text("name") == "total" && it.field_text("value") == "False")
    {
        true => Presence::Optional,
        false => Presence::Required,
    }
}

/// An alias, a `NewType`, or a `TypedDict` that is made by a call.
fn assigned_type(item: &Item<'_>, assignment: Node<'_>) -> Option<TypeDecl> {
    let ((name, parameters), value) = (
        types::parts(assignment.field("left")?),
        unwrapped(assignment.field("right")?),
    );
    let bare = name.text().trim_start_matches('_');
    let is_declared = assignment.kind() == "type_alias_statement"
        || assignment.field_text("type").ends_with("TypeAlias");
    if !name.is_leaf()
        || !(is_declared
            || (bare.starts_with(char::is_uppercase) && bare.contains(char::is_lowercase)))
    {
        return None;
    }
    let ty = TypeDecl {
        type_parameters: parameters.iter().map(|it| it.text().to_owned()).collect(),
        ..header(item, name)
    };
    let alias = |target: Node<'_>, ty| {
        Some(TypeDecl {
            form: Form::Alias,
            target: Some(types::read(Some(target))),
            ..ty
        })
    };
    match call(value) {
        Some(call) if call.name == "TypedDict" => {
            let field = |item: Item<'_>| {
                let (key, annotation) = (item.node.field("key")?, item.node.field("value")?);
                let (ty, presence) = (types::read(Some(annotation)), presence(&call.arguments));
                let mut field = FieldDecl {
                    name: string(key)?.to_owned(),
                    ty,
                    public: true,
                    presence,
                    doc: item.doc(),
                    at: key.extent(),
                    extent: item.extent,
                    ..FieldDecl::default()
                };
                serializers::apply(annotation, None, &mut field);
                Some(field)
            };
            let fields = items(call.arguments.get(1).copied())
                .into_iter()
                .filter_map(field)
                .collect();
            Some(TypeDecl {
                fields,
                serialization: serializers::of_class(Some("TypedDict"), &[]),
                ..ty
            })
        }
        Some(call) if matches!(call.name, "NewType" | "TypeAliasType") => {
            alias(*call.arguments.get(1)?, ty)
        }
        None if is_declared
            || matches!(
                value.kind(),
                "subscript" | "binary_operator" | "identifier" | "attribute"
            ) =>
        {
            alias(value, ty)
        }
        _ => None,
    }
}

fn class(item: &Item<'_>, scope: &[String], facts: &mut FileFacts) {
    let (node, decorators) = undecorated(item.node);
    let (Some(name), body) = (
        node.field("name").filter(|it| !it.is_too_deep()),
        node.field("body"),
    ) else {
        return;
    };
    let parameters = node
        .children_in("type_parameters")
        .into_iter()
        .filter_map(|it| Some(it.find_kind("identifier").first()?.text().to_owned()));
    let mut ty = TypeDecl {
        scope: scope.to_vec(),
        type_parameters: parameters.collect(),
        doc: docstring(body.and_then(Node::first)),
        ..header(item, name)
    };
    let arguments = node.children_in("superclasses");
    let mut library = decorators.iter().find_map(|it| serializers::library(it));
    let mut settings = item.node.children_of("decorator");
    for argument in &arguments {
        let (base, given) = types::parts(*argument);
        match last_name(base).unwrap_or_default() {
            _ if argument.kind() == "keyword_argument" => settings.push(*argument),
            kind @ ("Generic" | "Protocol") => {
                ty.type_parameters
                    .extend(given.iter().map(|it| it.text().to_owned()));
                ty.form = if kind == "Protocol" {
                    Form::Interface
                } else {
                    ty.form
                };
            }
            "ABC" => ty.form = Form::AbstractClass,
            "object" | "NamedTuple" | "str" | "int" => {}
            name if name.ends_with("Enum") => ty.form = Form::Enum,
            name if serializers::library(name).is_some() => library = serializers::library(name),
            _ => ty.bases.push(Base {
                ty: types::read(Some(*argument)),
                flattened: false,
            }),
        }
    }
    let statements = items(body);
    let is_config = |it: &Node| {
        unwrapped(*it).field_text("left") == "model_config" || it.field_text("name") == "Config"
    };
    settings.extend(statements.iter().map(|it| it.node).filter(is_config));
    ty.serialization = serializers::of_class(library, &settings);
    members::read(body, presence(&arguments), &mut ty);
    let inner = [scope, &[ty.name.clone()]].concat();
    facts.types.push(ty);
    let nested = statements
        .iter()
        .filter(|it| undecorated(it.node).0.kind() == "class_definition" && !is_config(&it.node));
    nested.for_each(|it| class(it, &inner, facts));
}
