//! Reading hand-written Rust, with serde's attributes.

use tree_sitter::Node;

use crate::commands::check::syntax::{
    Case, Declaration, Dialect, Export, FileKind, Form, Member, Reach, Shape, Site, Syntax, Type,
    Wire, children, children_of, find, unquote,
};
use crate::text::naming::words;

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

pub struct RustSyntax;

impl Syntax for RustSyntax {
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
            // A module may tell whose `Input` or `Output` it holds.
            "mod_item"
                if children_of(body, "struct_item").iter().any(|it| {
                    at.field(*it, "name")
                        .is_some_and(|name| words(name).len() == 1)
                }) =>
            {
                return Some(Declaration::Methods(name.to_owned()));
            }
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

/// The words in the `serde` attributes, each with the string that it is given. `way` is
/// `serialize` or `deserialize`, and picks one of `rename(serialize = "a", deserialize = "b")`.
fn settings<'a>(
    at: &Site<'a>,
    attributes: &[Node<'_>],
    way: &str,
) -> Vec<(&'a str, Option<&'a str>)> {
    let mut settings = Vec::new();
    let serde = attributes
        .iter()
        .filter(|it| at.text(**it).contains("serde"));
    let mut applies = true;
    for part in serde.flat_map(|it| find(*it, &["identifier", "string_literal"])) {
        match (part.kind(), at.text(part)) {
            ("identifier", word @ ("serialize" | "deserialize")) => applies = word == way,
            ("identifier", word) => {
                applies = true;
                settings.push((word, None));
            }
            (_, literal) => {
                if let Some((_, value)) = settings.last_mut().filter(|_| applies) {
                    *value = Some(unquote(literal));
                }
            }
        }
    }
    settings
}

fn fields(at: &Site<'_>, body: Option<Node<'_>>, ty: &mut Type) {
    let case = |way| {
        let mut settings = settings(at, at.attributes, way).into_iter();
        let case =
            settings.find_map(|(word, value)| Case::named(value.filter(|_| word == "rename_all")?));
        // A flattened struct does not pass its case on.
        case.unwrap_or(Case::Unchanged)
    };
    let cases = [case("deserialize"), case("serialize")];
    ty.case = Some(cases[0]);
    let mut attributes = Vec::new();
    for child in children(body) {
        match child.kind() {
            "attribute_item" => attributes.push(child),
            "field_declaration" => {
                field(at, child, &attributes, cases, ty);
                attributes.clear();
            }
            "type_identifier" | "scoped_type_identifier" => ty.bases.push(at.type_name(child)),
            _ => {}
        }
    }
}

/// `cases` are those of decoding and of encoding.
fn field(at: &Site<'_>, node: Node<'_>, attributes: &[Node<'_>], cases: [Case; 2], ty: &mut Type) {
    let decoding = settings(at, attributes, "deserialize");
    let has = |wanted: &str| decoding.iter().any(|(word, _)| *word == wanted);
    if has("flatten") {
        let types = find(node, &["type_identifier"]).into_iter();
        ty.bases.extend(types.map(|name| at.type_name(name)));
        return;
    }
    let name = at.field(node, "name").unwrap_or_default();
    let name = name.trim_start_matches("r#");
    let wire = |settings: &[(&str, Option<&str>)], case: Case, skip, aliased: bool| {
        let values = |wanted| {
            let given = settings.iter().filter(move |(word, _)| *word == wanted);
            given.filter_map(|(_, value)| value.map(str::to_owned))
        };
        let renamed = values("rename").next();
        let aliases = Vec::from_iter(values("alias").filter(|_| aliased));
        if has("skip") || has(skip) {
            Wire::Skipped
        } else if renamed.is_none() && aliases.is_empty() && Some(case) == ty.case {
            Wire::Derived
        } else {
            Wire::Named([vec![renamed.unwrap_or_else(|| case.spell(name))], aliases].concat())
        }
    };
    let encoding = settings(at, attributes, "serialize");
    let member = Member {
        encoded: wire(&encoding, cases[1], "skip_serializing", false),
        ..Member::new(
            name,
            wire(&decoding, cases[0], "skip_deserializing", true),
            node,
        )
    };
    ty.members.push(member);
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
