//! Reading hand-written Java, with the annotations of Jackson, Gson, Moshi and JSON-B.

use tree_sitter::Node;

use crate::check::syntax::{
    Case, Declaration, Dialect, FileKind, Form, Member, Reach, Shape, Site, Syntax, Type, Wire,
    children, children_of,
};

const DIALECT: Dialect = Dialect {
    shapes: &[
        (Shape::Name, "identifier type_identifier"),
        (Shape::String, "string_literal"),
        (
            Shape::Ignored,
            "line_comment block_comment import_declaration",
        ),
        (
            Shape::Declaration,
            "class_declaration record_declaration interface_declaration enum_declaration
             method_declaration constructor_declaration",
        ),
        (Shape::Entry, "switch_label"),
        (
            Shape::Operator,
            "binary_expression parenthesized_expression",
        ),
        (Shape::Branch, "if_statement ternary_expression"),
        (Shape::Call, "method_invocation"),
    ],
    policies: &[
        ("NamingStrategies.SNAKE_CASE", Case::Snake),
        ("NamingStrategy.SNAKE_CASE", Case::Snake),
        ("NamingStrategies.KEBAB_CASE", Case::Kebab),
        ("LOWER_CASE_WITH_UNDERSCORES", Case::Snake),
    ],
    bare_keys: false,
    decodes_any_case: false,
    reach: Reach::Always,
};

const RENAMES: &[&str] = &[
    "JsonProperty",
    "JsonAlias",
    "JsonGetter",
    "JsonSetter",
    "SerializedName",
    "Json",
    "JsonbProperty",
];

impl Syntax for super::Java {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_java::LANGUAGE.into()
    }

    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn file_kind(&self, name: &str) -> Option<FileKind> {
        let stem = name.strip_suffix(".java")?;
        (!stem.ends_with("Test") && !stem.ends_with("Tests")).then_some(FileKind::Source)
    }

    fn declare(&self, at: &Site<'_>) -> Option<Declaration> {
        let node = at.node;
        let name = at.field(node, "name")?;
        let public = has(node, "public") || at.above(1) == "interface_body";
        if matches!(
            node.kind(),
            "method_declaration" | "constructor_declaration"
        ) {
            return Some(Declaration::Routine(at.routine(name, public)));
        }
        let mut ty = Type {
            name: name.to_owned(),
            public,
            ..Type::default()
        };
        if node.kind() == "enum_declaration" {
            ty.form = Form::Enum;
        }
        for child in children(node) {
            let bases = match child.kind() {
                "superclass" => children(child),
                "super_interfaces" | "extends_interfaces" => children(child.named_child(0)),
                _ => continue,
            };
            ty.bases
                .extend(bases.into_iter().map(|base| at.type_name(base)));
        }
        let naming = annotations(at, node, &["JsonNaming"]);
        ty.case = naming.iter().find_map(|it| Case::named(at.text(*it)));
        for component in children(node.child_by_field_name("parameters")) {
            add(at, component, at.field(component, "name"), &mut ty);
        }
        members(at, node, &mut ty);
        Some(Declaration::Type(ty))
    }
}

fn has(node: Node<'_>, modifier: &str) -> bool {
    children_of(node, "modifiers").into_iter().any(|modifiers| {
        let mut cursor = modifiers.walk();
        let mut words = modifiers.children(&mut cursor);
        words.any(|word| word.kind() == modifier)
    })
}

fn annotations<'a>(at: &Site<'_>, node: Node<'a>, names: &[&str]) -> Vec<Node<'a>> {
    let mut found = children(children_of(node, "modifiers").pop());
    found.retain(|annotation| names.contains(&at.type_name(*annotation).as_str()));
    found
}

fn wire(at: &Site<'_>, node: Node<'_>) -> Wire {
    let renames = annotations(at, node, RENAMES);
    let strings = renames
        .iter()
        .flat_map(|it| at.strings(*it, "string_literal"));
    let names: Vec<String> = strings.collect();
    let ignored = has(node, "transient") || !annotations(at, node, &["JsonIgnore"]).is_empty();
    if ignored {
        Wire::Skipped
    } else {
        Wire::from_names(names)
    }
}

fn add(at: &Site<'_>, node: Node<'_>, name: Option<&str>, ty: &mut Type) {
    if annotations(at, node, &["JsonUnwrapped"]).is_empty() {
        ty.members
            .extend(name.map(|name| Member::new(name, wire(at, node), node)));
    } else {
        ty.bases
            .extend(node.child_by_field_name("type").map(|it| at.type_name(it)));
    }
}

fn members(at: &Site<'_>, declaration: Node<'_>, ty: &mut Type) {
    let mut accessors = Vec::new();
    for member in children(declaration.child_by_field_name("body")) {
        match member.kind() {
            "field_declaration" if !has(member, "static") => {
                for variable in children_of(member, "variable_declarator") {
                    add(at, member, at.field(variable, "name"), ty);
                }
            }
            "class_declaration" if at.field(member, "name") == Some("Builder") => {
                accessors.extend(children(member.child_by_field_name("body")));
            }
            _ => accessors.push(member),
        }
    }
    // An accessor, a creator's parameter or a builder's method names a property by annotation.
    accessors.retain(|member| member.kind() != "record_declaration");
    for accessor in accessors {
        let parameters = children(accessor.child_by_field_name("parameters"));
        for node in parameters.into_iter().chain([accessor]) {
            if let (wire @ Wire::Named(_), Some(name)) = (wire(at, node), at.field(node, "name")) {
                ty.members.push(Member::new(name, wire, node));
            }
        }
    }
}
