//! Reading hand-written Rust, with serde's attributes.

use tree_sitter::Node;

use crate::check::syntax::{
    Case, Declaration, Dialect, Export, FileKind, Form, Member, Reach, Shape, Site, Syntax, Type,
    Wire, children, children_of, find, unquote,
};

const DIALECT: Dialect = Dialect {
    shapes: &[
        (
            Shape::Name,
            "identifier type_identifier field_identifier shorthand_field_identifier",
        ),
        (Shape::String, "string_literal raw_string_literal"),
        (Shape::Ignored, "line_comment block_comment"),
        (Shape::Attribute, "attribute_item"),
        (
            Shape::Declaration,
            "struct_item enum_item enum_variant trait_item type_item impl_item function_item
             function_signature_item const_item static_item mod_item use_declaration macro_invocation",
        ),
        (Shape::Entry, "match_arm"),
        (
            Shape::Operator,
            "binary_expression parenthesized_expression or_pattern",
        ),
        (Shape::Branch, "if_expression else_clause"),
        (Shape::Call, "call_expression field_expression"),
    ],
    policies: &[],
    bare_keys: false,
    decodes_any_case: false,
    reach: Reach::From(&["lib"]),
};

impl Syntax for super::Rust {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_rust::LANGUAGE.into()
    }

    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn file_kind(&self, name: &str) -> Option<FileKind> {
        let stem = name.strip_suffix(".rs")?;
        let test = matches!(stem.rsplit('_').next(), Some("test" | "tests"));
        (!test).then_some(FileKind::Source)
    }

    fn declare(&self, at: &Site<'_>) -> Option<Declaration> {
        let node = at.node;
        if at.attributes.iter().any(|item| is_test(at.text(*item))) {
            return Some(Declaration::Test);
        }
        let public = children_of(node, "visibility_modifier")
            .iter()
            .any(|modifier| at.text(*modifier) == "pub");
        match node.kind() {
            "impl_item" => {
                let owner = node.child_by_field_name("type")?;
                return Some(Declaration::Methods(at.type_name(owner)));
            }
            // A macro outside functions may implement a type's codec.
            "macro_invocation" => return Some(Declaration::constant(at.field(node, "macro")?)),
            "use_declaration" if public => return Some(Declaration::Exports(exports(at))),
            "use_declaration" => return Some(Declaration::Exports(Vec::new())),
            _ => {}
        }
        let name = at.field(node, "name")?;
        let body = node.child_by_field_name("body");
        let mut ty = Type {
            name: name.to_owned(),
            public,
            ..Type::default()
        };
        match node.kind() {
            "mod_item" => {
                let module = Export::Module(name.to_owned());
                return (public && body.is_none()).then(|| Declaration::Exports(vec![module]));
            }
            "const_item" | "static_item" => return Some(Declaration::constant(name)),
            "function_item" | "function_signature_item" => {
                let public = public || at.above(2) == "trait_item";
                return Some(Declaration::Routine(at.routine(name, public)));
            }
            "enum_item" => {
                ty.form = Form::Enum;
                let variants = children_of(body, "enum_variant").into_iter();
                let held = variants.filter_map(|variant| {
                    variant
                        .child_by_field_name("body")?
                        .child_by_field_name("type")
                });
                ty.bases = held.map(|held| at.type_name(held)).collect();
            }
            "type_item" => {
                ty.form = Form::Alias;
                ty.bases = vec![at.type_name(node.child_by_field_name("type")?)];
            }
            "struct_item" => fields(at, body, &mut ty),
            "enum_variant" => {
                // Only a variant that serde fills from an object is a payload of its own.
                body.filter(|body| body.kind() == "field_declaration_list")?;
                ty.public = true;
                fields(at, body, &mut ty);
            }
            _ => {}
        }
        Some(Declaration::Type(ty))
    }
}

fn is_test(attribute: &str) -> bool {
    let attribute: String = attribute.split_whitespace().collect();
    attribute.ends_with("test]")
        || attribute.starts_with("#[cfg(all(test,")
        || attribute == "#[cfg(test)]"
}

/// The words in the `serde` attributes, each with the strings that it is given.
fn settings<'a>(at: &Site<'a>, attributes: &[Node<'_>]) -> Vec<(&'a str, Vec<String>)> {
    let mut settings: Vec<(&str, Vec<String>)> = Vec::new();
    for attribute in attributes
        .iter()
        .filter(|item| at.text(**item).contains("serde"))
    {
        for part in find(*attribute, &["identifier", "string_literal"]) {
            match (part.kind(), at.text(part)) {
                // `rename(serialize = "a")` still belongs to `rename`.
                ("identifier", "serialize" | "deserialize") => {}
                ("identifier", word) => settings.push((word, Vec::new())),
                (_, literal) => {
                    if let Some((_, values)) = settings.last_mut() {
                        values.push(unquote(literal).to_owned());
                    }
                }
            }
        }
    }
    settings
}

fn fields(at: &Site<'_>, body: Option<Node<'_>>, ty: &mut Type) {
    let cases = settings(at, at.attributes).into_iter();
    ty.case = cases
        .filter(|(word, _)| *word == "rename_all")
        .find_map(|(_, values)| Case::named(values.first()?))
        // A flattened struct does not pass its case on.
        .or(Some(Case::Unchanged));
    let mut attributes = Vec::new();
    for child in children(body) {
        match child.kind() {
            "attribute_item" => attributes.push(child),
            "field_declaration" => {
                field(at, child, &settings(at, &attributes), ty);
                attributes.clear();
            }
            "type_identifier" | "scoped_type_identifier" => ty.bases.push(at.type_name(child)),
            _ => {}
        }
    }
}

fn field(at: &Site<'_>, node: Node<'_>, settings: &[(&str, Vec<String>)], ty: &mut Type) {
    let has = |wanted: &str| settings.iter().any(|(word, _)| *word == wanted);
    if has("flatten") {
        let types = find(node, &["type_identifier"]).into_iter();
        ty.bases.extend(types.map(|name| at.type_name(name)));
        return;
    }
    let name = at.field(node, "name").unwrap_or_default();
    let name = name.trim_start_matches("r#");
    let given = settings
        .iter()
        .filter(|(word, _)| matches!(*word, "rename" | "alias"));
    let mut names: Vec<String> = given.flat_map(|(_, values)| values.clone()).collect();
    if has("alias") && !has("rename") {
        names.push(
            ty.case
                .map_or_else(|| name.to_owned(), |case| case.spell(name)),
        );
    }
    let wire = if has("skip") {
        Wire::Skipped
    } else {
        Wire::from_names(names)
    };
    ty.members.push(Member::new(name, wire, node));
}

fn exports(at: &Site<'_>) -> Vec<Export> {
    let mut exports = Vec::new();
    let mut pending = Vec::from_iter(at.node.child_by_field_name("argument"));
    while let Some(node) = pending.pop() {
        match node.kind() {
            "use_list" => pending.extend(children(node)),
            "scoped_use_list" => pending.extend(node.child_by_field_name("list")),
            "use_as_clause" => pending.extend(node.child_by_field_name("path")),
            "use_wildcard" => exports.push(Export::Module(at.type_name(node))),
            _ => {
                let name = at.type_name(node);
                let module = name.starts_with(char::is_lowercase);
                exports.push(if module {
                    Export::Module(name)
                } else {
                    Export::Item(name)
                });
            }
        }
    }
    exports
}
