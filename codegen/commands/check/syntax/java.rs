//! Reading hand-written Java, with the annotations of Jackson, Gson, Moshi and JSON-B.

use tree_sitter::Node;

use crate::commands::check::syntax::{
    Case, Declaration, Dialect, FileKind, Form, Member, Reach, Shape, Site, Syntax, Type, Wire,
    children, children_of, find,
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
    "JsonGetter",
    "JsonSetter",
    "SerializedName",
    "Json",
    "JsonbProperty",
];

pub struct JavaSyntax;

impl Syntax for JavaSyntax {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_java::LANGUAGE.into()
    }

    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn file_kind(&self, name: &str) -> Option<FileKind> {
        let stem = name.strip_suffix(".java")?;
        let is_test = ["Test", "Tests", "IT"].iter().any(|it| stem.ends_with(it));
        (!is_test).then_some(FileKind::Source)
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

/// The names that these annotations of a node give.
fn names(at: &Site<'_>, node: Node<'_>, kinds: &[&str]) -> Wire {
    let arguments = annotations(at, node, kinds).into_iter();
    let arguments = arguments.flat_map(|it| children(it.child_by_field_name("arguments")));
    let values = arguments.filter_map(|argument| match at.field(argument, "key") {
        None => Some(argument),
        Some("value" | "name" | "alternate") => argument.child_by_field_name("value"),
        Some(_) => None,
    });
    at.wire(&Vec::from_iter(values), "string_literal")
}

fn wire(at: &Site<'_>, node: Node<'_>) -> Wire {
    match has(node, "transient") || !annotations(at, node, &["JsonIgnore"]).is_empty() {
        true => Wire::Skipped,
        false => names(at, node, RENAMES),
    }
}

fn add(at: &Site<'_>, node: Node<'_>, name: Option<&str>, ty: &mut Type) {
    if !annotations(at, node, &["JsonUnwrapped"]).is_empty() {
        ty.bases
            .extend(node.child_by_field_name("type").map(|it| at.type_name(it)));
    } else if let Some(name) = name {
        ty.members.push(Member::new(name, wire(at, node), node));
        let decoded = names(at, node, &["JsonAlias"]);
        if decoded != Wire::Derived {
            let unsent = Member::new(name, Wire::Skipped, node);
            ty.members.push(Member { decoded, ..unsent });
        }
    }
}

/// The property of an accessor that no field names: a getter of something else, or one that
/// AutoValue or Immutables implements.
fn computed(at: &Site<'_>, method: Node<'_>, ty: &Type) -> Option<String> {
    let parameters = method.child_by_field_name("parameters")?;
    if parameters.named_child_count() > 0 || has(method, "static") {
        return None;
    }
    let name = at.field(method, "name")?;
    let rest = name.strip_prefix("get").or(name.strip_prefix("is"));
    let bean = rest.filter(|rest| rest.starts_with(char::is_uppercase));
    let bean = bean.map(|rest| Case::Camel.spell(rest));
    let Some(body) = method.child_by_field_name("body") else {
        let implemented = annotations(at, at.node, &["AutoValue", "Immutable"]);
        return (!implemented.is_empty()).then(|| bean.unwrap_or_else(|| name.to_owned()));
    };
    let bean = bean.filter(|_| has(method, "public"))?;
    let mut used = find(body, &["identifier"])
        .into_iter()
        .map(|it| at.text(it));
    let is_renamed = |name| {
        ty.members
            .iter()
            .any(|it| it.name == name && it.decoded != Wire::Derived)
    };
    (!used.any(|name| name == bean || is_renamed(name))).then_some(bean)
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
    for method in children_of(
        declaration.child_by_field_name("body"),
        "method_declaration",
    ) {
        if let Some(name) = computed(at, method, ty) {
            add(at, method, Some(&name), ty);
        }
    }
    // An accessor, a creator's parameter or a builder's method names a property by annotation.
    accessors.retain(|member| member.kind() != "record_declaration");
    for accessor in accessors {
        let parameters = children(accessor.child_by_field_name("parameters"));
        for node in parameters.into_iter().chain([accessor]) {
            if let (wire @ (Wire::Named(_) | Wire::Constant(_)), Some(name)) =
                (wire(at, node), at.field(node, "name"))
            {
                ty.members.push(Member::new(name, wire, node));
            }
        }
    }
}
