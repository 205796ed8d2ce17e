//! Reading hand-written Go, with the struct tags of `encoding/json`.

use tree_sitter::Node;

use crate::commands::check::syntax::{
    Declaration, Dialect, FileKind, Form, Member, Reach, Shape, Site, Syntax, Type, Wire, children,
    children_of, unquote,
};

const DIALECT: Dialect = Dialect {
    shapes: &[
        (Shape::Name, "identifier type_identifier field_identifier"),
        (
            Shape::String,
            "interpreted_string_literal raw_string_literal",
        ),
        (Shape::Ignored, "comment import_declaration"),
        (
            Shape::Declaration,
            "type_spec type_alias function_declaration method_declaration method_elem var_spec",
        ),
        (Shape::Entry, "expression_case type_case keyed_element"),
        (
            Shape::Operator,
            "binary_expression parenthesized_expression",
        ),
        (Shape::Branch, "if_statement"),
        (Shape::Call, "call_expression selector_expression"),
    ],
    policies: &[],
    bare_keys: false,
    decodes_any_case: true,
    reach: Reach::Outside("internal"),
};

pub struct GoSyntax;

impl Syntax for GoSyntax {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_go::LANGUAGE.into()
    }

    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn file_kind(&self, name: &str) -> Option<FileKind> {
        (name.ends_with(".go") && !name.ends_with("_test.go")).then_some(FileKind::Source)
    }

    fn declare(&self, at: &Site<'_>) -> Option<Declaration> {
        let name = at.field(at.node, "name")?;
        Some(match at.node.kind() {
            "var_spec" => Declaration::constant(name),
            "type_spec" | "type_alias" => Declaration::Type(declared_type(at, name)?),
            _ => {
                let mut routine = at.routine(name, exported(name));
                let receivers = children(at.node.child_by_field_name("receiver"));
                let receiver = receivers
                    .first()
                    .and_then(|it| it.child_by_field_name("type"));
                routine.owner = receiver.map(|ty| at.type_name(ty));
                Declaration::Routine(routine)
            }
        })
    }

    fn unquote<'a>(&self, literal: &'a str) -> &'a str {
        json_name(literal).unwrap_or_else(|| unquote(literal))
    }
}

fn exported(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// The name in a struct tag, which is empty in `json:",omitempty"`.
fn json_name(tag: &str) -> Option<&str> {
    let (_, rest) = tag.split_once("json:")?;
    let value = rest.trim_start_matches('\\').strip_prefix('"')?;
    value.split(['"', ',', '\\']).next()
}

fn declared_type(at: &Site<'_>, name: &str) -> Option<Type> {
    let definition = at.node.child_by_field_name("type")?;
    let mut ty = Type {
        name: name.to_owned(),
        public: exported(name),
        ..Type::default()
    };
    match definition.kind() {
        "struct_type" => {
            for field in children_of(definition.named_child(0), "field_declaration") {
                add_field(at, field, &mut ty);
            }
        }
        "interface_type" => {}
        _ => {
            ty.form = Form::Alias;
            ty.bases.push(at.type_name(definition));
        }
    }
    Some(ty)
}

fn add_field(at: &Site<'_>, field: Node<'_>, ty: &mut Type) {
    let tag = at.field(field, "tag").and_then(json_name);
    let wire = match tag {
        None | Some("") => Wire::Derived,
        Some("-") => Wire::Skipped,
        Some(name) => Wire::Named(vec![name.to_owned()]),
    };
    let names = children_of(field, "field_identifier");
    if let (true, Some(embedded)) = (names.is_empty(), field.child_by_field_name("type")) {
        let name = at.type_name(embedded);
        match wire {
            Wire::Derived => ty.bases.push(name),
            _ => ty.members.push(Member::new(&name, wire, field)),
        }
        return;
    }
    for name in names.into_iter().map(|name| at.text(name)) {
        let wire = if exported(name) {
            wire.clone()
        } else {
            Wire::Skipped
        };
        ty.members.push(Member::new(name, wire, field));
    }
}
