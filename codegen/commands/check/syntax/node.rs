//! Reading hand-written TypeScript, and the declarations of a published package.

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value};
use tree_sitter::Node;

use crate::commands::check::syntax::{
    Declaration, Dialect, Export, FileKind, Form, Member, Reach, Shape, Site, Syntax, Type, Wire,
    children, children_of, find, unquote,
};

use crate::text::source;

const DIALECT: Dialect = Dialect {
    shapes: &[
        (
            Shape::Name,
            "identifier type_identifier property_identifier private_property_identifier
             shorthand_property_identifier shorthand_property_identifier_pattern",
        ),
        (Shape::String, "string template_string"),
        (Shape::Ignored, "comment import_statement"),
        (
            Shape::Declaration,
            "interface_declaration type_alias_declaration class_declaration enum_declaration
             abstract_class_declaration function_declaration function_signature method_definition
             method_signature abstract_method_signature variable_declarator export_statement
             internal_module object_type",
        ),
        (Shape::Entry, "switch_case pair"),
        (
            Shape::Operator,
            "binary_expression parenthesized_expression union_type",
        ),
        (Shape::Branch, "if_statement else_clause ternary_expression"),
        (Shape::Call, "call_expression member_expression"),
    ],
    policies: &[],
    bare_keys: true,
    decodes_any_case: false,
    reach: Reach::From(&["index"]),
};

pub struct NodeSyntax;

impl Syntax for NodeSyntax {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()
    }

    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn file_kind(&self, name: &str) -> Option<FileKind> {
        let (stem, extension) = name.rsplit_once('.')?;
        let mut marks = stem.split('.').skip(1);
        if marks.any(|mark| matches!(mark, "test" | "test-d" | "spec" | "bench" | "config")) {
            return None;
        }
        match extension {
            "ts" | "mts" | "cts" if stem.ends_with(".d") => Some(FileKind::Declarations),
            "ts" | "mts" | "cts" => Some(FileKind::Source),
            "js" | "mjs" | "cjs" => Some(FileKind::Compiled),
            _ => None,
        }
    }

    fn entry_modules(&self, folder: &Path) -> Vec<String> {
        let text = source::read(&folder.join("package.json")).unwrap_or_default();
        let manifest: Value = serde_json::from_str(&text).unwrap_or_default();
        let mut pending = Vec::from(["main", "types", "exports"].map(|key| &manifest[key]));
        let mut modules = Vec::new();
        while let Some(value) = pending.pop() {
            pending.extend(value.as_object().into_iter().flat_map(Map::values));
            modules.extend(value.as_str().and_then(module));
        }
        modules
    }

    fn mend(&self, text: &str) -> Option<String> {
        static TYPE_STAR: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"export type( *\*)").expect("the pattern is valid"));
        let blank = |found: &Captures<'_>| format!("export     {}", &found[1]);
        TYPE_STAR
            .is_match(text)
            .then(|| TYPE_STAR.replace_all(text, blank).into_owned())
    }

    fn declare(&self, at: &Site<'_>) -> Option<Declaration> {
        let node = at.node;
        match node.kind() {
            "export_statement" => return exports(at).map(Declaration::Exports),
            "object_type" => return variant(at).map(Declaration::Type),
            _ => {}
        }
        let name = unquote(at.field(node, "name")?);
        let exported = at.above(1) == "export_statement" || at.above(2) == "export_statement";
        let mut ty = Type {
            name: name.to_owned(),
            public: exported,
            ..Type::default()
        };
        match node.kind() {
            "internal_module" => return Some(Declaration::Methods(name.to_owned())),
            "variable_declarator" => return variable(at, name, exported),
            "function_declaration" | "function_signature" => {
                return Some(Declaration::Routine(at.routine(name, exported)));
            }
            "method_definition" | "method_signature" | "abstract_method_signature" => {
                let hidden = children_of(node, "accessibility_modifier")
                    .iter()
                    .any(|modifier| at.text(*modifier) == "private");
                let public = !hidden && !name.starts_with(['_', '#']);
                return Some(Declaration::Routine(at.routine(name, public)));
            }
            "enum_declaration" => ty.form = Form::Enum,
            "type_alias_declaration" => {
                ty.form = Form::Alias;
                expand(at, node.child_by_field_name("value")?, &mut ty);
            }
            kind => {
                ty.partial = kind == "interface_declaration";
                let clauses = ["extends_type_clause", "class_heritage"];
                for clause in clauses.iter().flat_map(|kind| children_of(node, kind)) {
                    expand(at, clause, &mut ty);
                }
                members(at, node.child_by_field_name("body")?, &mut ty);
            }
        }
        Some(Declaration::Type(ty))
    }
}

fn variable(at: &Site<'_>, name: &str, exported: bool) -> Option<Declaration> {
    let value = at.node.child_by_field_name("value");
    let Some(body) = value.and_then(|value| value.child_by_field_name("body")) else {
        return Some(Declaration::constant(name));
    };
    let mut routine = at.routine(name, exported);
    routine.body = body.start_byte();
    (exported || at.above(2) == "program").then_some(Declaration::Routine(routine))
}

/// A tagged object in the union that is a property's type, named after the property and the tag.
fn variant(at: &Site<'_>) -> Option<Type> {
    const MAX_VARIANTS: usize = 1000;
    let mut above = at.ancestors.iter().rev().take(MAX_VARIANTS);
    above.next().filter(|node| node.kind() == "union_type")?;
    above.find(|node| node.kind() == "type_annotation")?;
    let property = above
        .next()
        .filter(|it| it.kind() == "property_signature")?;
    let tag = children(at.node).into_iter().find_map(|member| {
        let ty = member.child_by_field_name("type")?.named_child(0)?;
        (ty.kind() == "literal_type").then(|| unquote(at.text(ty)))
    })?;
    let mut ty = Type {
        name: format!("{}.{tag}", at.field(*property, "name")?),
        public: true,
        ..Type::default()
    };
    members(at, at.node, &mut ty);
    Some(ty)
}

/// Adds to `ty` all that a type expression is made of.
fn expand(at: &Site<'_>, expression: Node<'_>, ty: &mut Type) {
    let mut pending = vec![expression];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "object_type" => members(at, node, ty),
            "identifier" | "type_identifier" | "nested_type_identifier" | "member_expression" => {
                ty.bases.push(at.type_name(node));
            }
            "generic_type" => {
                let arguments = children(node.child_by_field_name("type_arguments"));
                match (at.type_name(node).as_str(), arguments.as_slice()) {
                    ("Omit", [base, keys]) => {
                        ty.omits.extend(at.strings(*keys, "string"));
                        pending.push(*base);
                    }
                    ("Pick", [_, keys]) => {
                        let keys = at.strings(*keys, "string");
                        let picked = keys.iter().map(|key| Member::new(key, Wire::Derived, node));
                        ty.members.extend(picked);
                    }
                    ("Array" | "ReadonlyArray" | "Set" | "Promise", _) => {}
                    // As in `Readonly<T>`, or in `type WithSession<T> = T & { ... }`.
                    (name, [base]) => {
                        ty.bases.push(name.to_owned());
                        pending.push(*base);
                    }
                    (name, _) => ty.bases.push(name.to_owned()),
                }
            }
            "union_type"
            | "intersection_type"
            | "parenthesized_type"
            | "extends_type_clause"
            | "class_heritage"
            | "extends_clause" => pending.extend(children(node).into_iter().rev()),
            _ => {}
        }
    }
}

fn members(at: &Site<'_>, body: Node<'_>, ty: &mut Type) {
    for member in children(body) {
        let name = at.field(member, "name").map(unquote).unwrap_or_default();
        match member.kind() {
            "property_signature" | "public_field_definition" => {
                ty.members.push(Member::new(name, Wire::Derived, member));
            }
            "method_definition" | "method_signature"
                if member
                    .children(&mut member.walk())
                    .any(|it| it.kind() == "get") =>
            {
                ty.members.push(Member::new(name, Wire::Derived, member));
            }
            "method_definition" if name == "constructor" => {
                for parameter in children(member.child_by_field_name("parameters")) {
                    let modifiers = ["public", "readonly"];
                    if modifiers
                        .iter()
                        .any(|word| at.text(parameter).starts_with(word))
                    {
                        let name = at.field(parameter, "pattern").unwrap_or_default();
                        ty.members.push(Member::new(name, Wire::Derived, parameter));
                    }
                }
            }
            _ => {}
        }
    }
}

/// What an `export` exports, unless it wraps a declaration.
fn exports(at: &Site<'_>) -> Option<Vec<Export>> {
    if let Some(clause) = children_of(at.node, "export_clause").pop() {
        let items = find(clause, &["export_specifier"]).into_iter();
        let names = items.filter_map(|item| at.field(item, "name"));
        return Some(names.map(|name| Export::Item(name.to_owned())).collect());
    }
    let path = unquote(at.field(at.node, "source")?);
    Some(Vec::from_iter(module(path).map(Export::Module)))
}

/// `hooks`, for `./hooks.js` or `./hooks/index.js`.
fn module(path: &str) -> Option<String> {
    let mut stems = path.rsplit('/').filter_map(|name| name.split('.').next());
    stems
        .find(|stem| !matches!(*stem, "index" | ""))
        .map(str::to_owned)
}
