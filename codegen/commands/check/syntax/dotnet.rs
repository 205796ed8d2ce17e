//! Reading hand-written C#, with the attributes of System.Text.Json and Json.NET.

use tree_sitter::Node;

use crate::commands::check::syntax::{
    Case, Declaration, Dialect, FileKind, Form, Member, Reach, Shape, Site, Syntax, Type, Wire,
    children, children_of, find,
};

const DIALECT: Dialect = Dialect {
    shapes: &[
        (Shape::Name, "identifier"),
        (
            Shape::String,
            "string_literal verbatim_string_literal raw_string_literal",
        ),
        (Shape::Ignored, "comment using_directive"),
        (
            Shape::Declaration,
            "class_declaration record_declaration struct_declaration interface_declaration
             enum_declaration delegate_declaration method_declaration constructor_declaration
             property_declaration",
        ),
        (Shape::Entry, "switch_section switch_expression_arm"),
        (
            Shape::Operator,
            "binary_expression parenthesized_expression or_pattern",
        ),
        (Shape::Branch, "if_statement conditional_expression"),
        (
            Shape::Call,
            "invocation_expression member_access_expression",
        ),
    ],
    policies: &[
        ("JsonSerializerDefaults.Web", Case::Camel),
        ("JsonSerializerOptions.Web", Case::Camel),
        ("NamingPolicy.CamelCase", Case::Camel),
        ("NamingPolicy.SnakeCaseLower", Case::Snake),
        ("NamingPolicy.KebabCaseLower", Case::Kebab),
        ("CamelCasePropertyNamesContractResolver", Case::Camel),
        ("new CamelCaseNamingStrategy", Case::Camel),
        ("new SnakeCaseNamingStrategy", Case::Snake),
    ],
    bare_keys: false,
    decodes_any_case: false,
    reach: Reach::Always,
};

pub struct DotnetSyntax;

impl Syntax for DotnetSyntax {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_c_sharp::LANGUAGE.into()
    }

    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn file_kind(&self, name: &str) -> Option<FileKind> {
        let stem = name.strip_suffix(".cs")?;
        (!stem.ends_with("Test") && !stem.ends_with("Tests")).then_some(FileKind::Source)
    }

    fn declare(&self, at: &Site<'_>) -> Option<Declaration> {
        let node = at.node;
        let name = at.field(node, "name")?;
        let public = has(at, node, "public") || at.above(2) == "interface_declaration";
        let form = match node.kind() {
            "method_declaration" | "constructor_declaration" => {
                return Some(Declaration::Routine(at.routine(name, public)));
            }
            // A computed property is code, such as a guard. Others are members of their type.
            "property_declaration" => {
                let code = find(node, &["arrow_expression_clause", "block"]);
                let mut routine = at.routine(name, false);
                routine.body = code.first()?.start_byte();
                return Some(Declaration::Routine(routine));
            }
            "enum_declaration" => Form::Enum,
            "delegate_declaration" => Form::Alias,
            _ => Form::Record,
        };
        let bases = children(children_of(node, "base_list").pop());
        let naming = attributes(at, node, &["JsonObject"]);
        let mut ty = Type {
            name: name.to_owned(),
            form,
            public,
            partial: has(at, node, "partial"),
            bases: bases.into_iter().map(|base| at.type_name(base)).collect(),
            case: naming.iter().find_map(|it| Case::named(at.text(*it))),
            ..Type::default()
        };
        if form == Form::Record {
            members(at, &mut ty);
        }
        Some(Declaration::Type(ty))
    }
}

fn has(at: &Site<'_>, node: Node<'_>, modifier: &str) -> bool {
    let modifiers = children_of(node, "modifier");
    modifiers.iter().any(|word| at.text(*word) == modifier)
}

fn attributes<'a>(at: &Site<'_>, node: Node<'a>, names: &[&str]) -> Vec<Node<'a>> {
    let lists = children_of(node, "attribute_list").into_iter();
    lists
        .flat_map(|list| children_of(list, "attribute"))
        .filter(|it| names.contains(&at.type_name(*it).trim_end_matches("Attribute")))
        .collect()
}

fn wire(at: &Site<'_>, node: Node<'_>) -> Wire {
    let always = |ignore: &Node<'_>| {
        let text = at.text(*ignore);
        !text.contains("Condition") || text.contains("Always")
    };
    if attributes(at, node, &["JsonIgnore"]).iter().any(always) {
        return Wire::Skipped;
    }
    let renames = attributes(
        at,
        node,
        &["JsonPropertyName", "JsonProperty", "DataMember"],
    );
    let arguments = renames
        .iter()
        .flat_map(|it| find(*it, &["attribute_argument"]));
    let values = arguments.filter_map(|argument| {
        let (key, _) = at.text(argument).split_once(['=', '"']).unwrap_or_default();
        let is_name = matches!(key.trim(), "" | "@" | "PropertyName" | "Name") || key.contains(':');
        let value = children(argument).pop().filter(|_| is_name)?;
        Some(value.child_by_field_name("right").unwrap_or(value))
    });
    at.wire(&Vec::from_iter(values), "string_literal")
}

fn members(at: &Site<'_>, ty: &mut Type) {
    let parameters = children(children_of(at.node, "parameter_list").pop());
    let mut pending = children(at.node.child_by_field_name("body"));
    pending.extend(parameters);
    while let Some(member) = pending.pop() {
        let names = match member.kind() {
            _ if has(at, member, "static") || has(at, member, "const") => continue,
            "parameter" | "property_declaration" => vec![member],
            "field_declaration" | "event_field_declaration" => {
                find(member, &["variable_declarator"])
            }
            kind if kind.starts_with("preproc") => {
                pending.extend(children(member));
                continue;
            }
            _ => continue,
        };
        for name in names.into_iter().filter_map(|it| at.field(it, "name")) {
            let name = name.trim_start_matches('@');
            ty.members.push(Member::new(name, wire(at, member), member));
        }
    }
    ty.members.sort_by_key(|member| member.line);
}
