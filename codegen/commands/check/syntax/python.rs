//! Reading hand-written Python: typed dictionaries, dataclasses and the usual model libraries.

use tree_sitter::Node;

use crate::commands::check::syntax::{
    Case, Declaration, Dialect, Export, FileKind, Form, Member, Reach, Shape, Site, Syntax, Type,
    Wire, children, children_of, find, unquote,
};

const DIALECT: Dialect = Dialect {
    shapes: &[
        (Shape::Name, "identifier"),
        (Shape::String, "string"),
        (Shape::Ignored, "comment import_statement"),
        (
            Shape::Declaration,
            "class_definition function_definition assignment augmented_assignment
             type_alias_statement import_from_statement",
        ),
        (Shape::Entry, "case_clause pair"),
        (
            Shape::Operator,
            "boolean_operator binary_operator parenthesized_expression union_type union_pattern",
        ),
        (
            Shape::Branch,
            "if_statement elif_clause conditional_expression",
        ),
        (Shape::Call, "call attribute"),
    ],
    policies: &[],
    bare_keys: false,
    decodes_any_case: false,
    reach: Reach::Packages("__init__"),
};

/// The keyword arguments that give a field its name on the wire.
const RENAMES: &[&str] = &["alias", "name", "field_name", "data_key", "metadata"];

/// The settings that give all fields of a class a case on the wire.
const CASE_SETTINGS: &[&str] = &["alias_generator", "letter_case", "rename"];

pub struct PythonSyntax;

impl Syntax for PythonSyntax {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_python::LANGUAGE.into()
    }

    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn file_kind(&self, name: &str) -> Option<FileKind> {
        let (stem, extension) = name.rsplit_once('.')?;
        let test = stem.starts_with("test_") || stem.ends_with("_test");
        match extension {
            _ if test || matches!(stem, "conftest" | "tests") => None,
            "py" => Some(FileKind::Source),
            "pyi" => Some(FileKind::Declarations),
            _ => None,
        }
    }

    fn declare(&self, at: &Site<'_>) -> Option<Declaration> {
        match at.node.kind() {
            "import_from_statement" => Some(Declaration::Exports(imports(at))),
            "class_definition" => class(at).map(Declaration::Type),
            "function_definition" => {
                let name = at.field(at.node, "name")?;
                Some(Declaration::Routine(
                    at.routine(name, !name.starts_with('_')),
                ))
            }
            _ => assignment(at),
        }
    }
}

fn named(name: &str, form: Form) -> Type {
    Type {
        name: name.to_owned(),
        form,
        public: !name.starts_with('_'),
        ..Type::default()
    }
}

fn assignment(at: &Site<'_>) -> Option<Declaration> {
    let scopes = ["class_definition", "function_definition"];
    if at
        .ancestors
        .iter()
        .any(|node| scopes.contains(&node.kind()))
    {
        return None;
    }
    let name = at.type_name(at.node.child_by_field_name("left")?);
    let value = at.node.child_by_field_name("right")?;
    if name == "__all__" {
        return Some(Declaration::OnlyExports(at.strings(value, "string")));
    }
    let bare = name.trim_start_matches('_');
    if !bare.starts_with(char::is_uppercase) || !bare.contains(char::is_lowercase) {
        return Some(Declaration::constant(&name));
    }
    let mut ty = named(&name, Form::Alias);
    if value.kind() == "call" && at.type_name(value) == "TypedDict" {
        ty.form = Form::Record;
        for pair in find(value, &["pair"]) {
            let key = unquote(at.field(pair, "key")?);
            ty.members.push(Member::new(key, Wire::Derived, pair));
        }
    } else if !at.text(value).contains("Callable") {
        let names = find(value, &["identifier", "string"]).into_iter();
        ty.bases = names
            .map(|name| unquote(at.text(name)).to_owned())
            .collect();
    }
    Some(Declaration::Type(ty))
}

fn class(at: &Site<'_>) -> Option<Type> {
    let mut ty = named(at.field(at.node, "name")?, Form::Record);
    let mut settings = children_of(
        at.ancestors.last().copied().filter(is_decorated),
        "decorator",
    );
    for argument in children(at.node.child_by_field_name("superclasses")) {
        match argument.kind() {
            "keyword_argument" => settings.push(argument),
            _ => ty.bases.push(at.type_name(argument)),
        }
    }
    if ty.bases.iter().any(|base| base.ends_with("Enum")) {
        ty.form = Form::Enum;
    }
    for statement in children(at.node.child_by_field_name("body")) {
        match (statement.kind(), at.field(statement, "name")) {
            ("class_definition", _) => settings.push(statement),
            ("decorated_definition", _) => ty.members.extend(property(at, statement)),
            ("function_definition", Some("__init__")) => attributes(at, statement, &mut ty),
            _ => {}
        }
        for field in children_of(statement, "assignment") {
            let name = at.field(field, "left")?;
            if field.child_by_field_name("type").is_none() || name == "model_config" {
                settings.push(field);
            } else {
                ty.members.push(Member {
                    encoded: wire(at, field, "serialization_alias"),
                    ..Member::new(name, wire(at, field, "validation_alias"), field)
                });
            }
        }
    }
    ty.case = settings.iter().find_map(|setting| {
        let text = at.text(*setting);
        let (_, value) = CASE_SETTINGS.iter().find_map(|key| text.split_once(key))?;
        Case::named(value)
    });
    Some(ty)
}

/// A `@property` that reads a key of the raw payload.
fn property(at: &Site<'_>, decorated: Node<'_>) -> Option<Member> {
    at.text(decorated).strip_prefix("@property")?;
    let getter = decorated.child_by_field_name("definition")?;
    let keys = find(getter, &["return_statement"]).into_iter();
    let keys = Vec::from_iter(keys.flat_map(|it| at.strings(it, "string")));
    let name = at.field(getter, "name").filter(|_| !keys.is_empty())?;
    Some(Member::new(name, Wire::Named(keys), getter))
}

fn is_decorated(node: &Node<'_>) -> bool {
    node.kind() == "decorated_definition"
}

/// Adds what a constructor assigns to `self`.
fn attributes(at: &Site<'_>, constructor: Node<'_>, ty: &mut Type) {
    for assignment in find(constructor, &["assignment"]) {
        let target = at.field(assignment, "left").unwrap_or_default();
        if let Some(name) = target.strip_prefix("self.") {
            ty.members
                .push(Member::new(name, Wire::Derived, assignment));
        }
    }
}

/// `one_way` is the argument that renames a field in the direction at hand alone.
fn wire(at: &Site<'_>, field: Node<'_>, one_way: &str) -> Wire {
    let arguments = find(field, &["keyword_argument"]).into_iter();
    let values = arguments.filter_map(|argument| {
        let name = at.field(argument, "name")?;
        let value = argument.child_by_field_name("value")?;
        let is_constant = at.type_name(value).chars().all(|c| !c.is_lowercase());
        let is_text = is_constant || !find(value, &["string"]).is_empty();
        ((name == one_way || RENAMES.contains(&name)) && is_text).then_some(value)
    });
    at.wire(&Vec::from_iter(values), "string")
}

fn imports(at: &Site<'_>) -> Vec<Export> {
    let parts = children(at.node);
    let Some((module, items)) = parts.split_first() else {
        return Vec::new();
    };
    let export = |item: &Node<'_>| match item.kind() {
        "wildcard_import" => Export::Module(at.type_name(*module)),
        _ => Export::Item(at.type_name(item.child_by_field_name("name").unwrap_or(*item))),
    };
    items.iter().map(export).collect()
}
