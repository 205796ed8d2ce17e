//! Source as nested lists, such as a file's declarations, a switch's cases or the terms of `a || b`.

use std::ops::Range;

use crate::reader::file::File;
use crate::reader::read::tree::Node;
use crate::text::lang::Lang;

/// Nodes that join two operands, and nest to make a longer chain.
const CHAINS: &[&str] = &[
    "binary_expression",
    "boolean_operator",
    "binary_operator",
    "union_type",
];
/// Lists whose items are set apart by commas, which one with a single item does not show.
const COMMA_LISTS: &[&str] = &[
    "parameters",
    "formal_parameters",
    "parameter_list",
    "arguments",
    "argument_list",
    "object",
    "object_pattern",
    "dictionary",
    "list",
    "array",
    "export_clause",
    "named_imports",
    "use_list",
    "literal_value",
    "initializer_expression",
    "field_initializer_list",
    "enum_variant_list",
    "import_from_statement",
];
/// Lists whose items follow each other line by line.
const BLOCKS: &[&str] = &[
    "block",
    "statement_block",
    "statement_list",
    "constructor_body",
    "class_body",
    "interface_body",
    "object_type",
    "declaration_list",
    "field_declaration_list",
];

/// One member of a [`List`].
#[derive(Clone)]
pub struct Item<'t> {
    /// One node, or the condition and the branch of one `if` in a chain of `else if`.
    pub nodes: Vec<Node<'t>>,
    /// Where the comments and attributes before it start.
    pub start: usize,
    /// Where it starts without those comments.
    pub code: usize,
    pub end: usize,
}

pub struct List<'t> {
    pub file: &'t File,
    pub node: Node<'t>,
    pub items: Vec<Item<'t>>,
    /// Such as `,` or `||`. Empty where only a line break stands between items.
    pub separator: &'t str,
}

pub fn range(node: Node<'_>) -> Range<usize> {
    let start = node.extent().start as usize;
    start..start + node.text().trim_end().len()
}

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |it| it + 1)
}

/// Where the line's break starts, be it `\n` or `\r\n`.
pub fn line_end(text: &str, at: usize) -> usize {
    text[at..]
        .find(['\r', '\n'])
        .map_or(text.len(), |it| at + it)
}

/// The white space with which the line around `at` starts.
pub fn indent_at(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub fn starts_line(text: &str, at: usize) -> bool {
    text[..at]
        .trim_end_matches([' ', '\t'])
        .chars()
        .next_back()
        .is_none_or(|it| it == '\n')
}

/// The name that a node declares.
pub fn declared_name(node: Node<'_>) -> Option<Node<'_>> {
    const WRAPPERS: &[&str] = &[
        "export_statement",
        "decorated_definition",
        "ambient_declaration",
        "type_declaration",
    ];
    match node.kind() {
        kind if WRAPPERS.contains(&kind) => {
            let is_group = kind == "type_declaration" && node.has_token("(");
            declared_name(node.last().filter(|_| !is_group)?)
        }
        "import_from_statement"
        | "import_statement"
        | "method_invocation"
        | "keyword_argument"
        | "member_access_expression"
        | "scoped_identifier"
        | "attribute"
        | "annotation"
        | "qualified_name"
        | "scoped_type_identifier"
        | "qualified_type"
        | "generic_type" => None,
        _ => node.field("name"),
    }
}

/// The members or statements of a declaration.
pub fn body_of(node: Node<'_>) -> Option<Node<'_>> {
    node.find(|it| BLOCKS.contains(&it.kind())).first().copied()
}

impl<'t> Item<'t> {
    pub fn of(node: Node<'t>) -> Self {
        let Range { start, end } = range(node);
        Self {
            nodes: vec![node],
            start,
            code: start,
            end,
        }
    }

    pub fn node(&self) -> Node<'t> {
        self.nodes[0]
    }

    /// Whether it declares a type, which may well have a field's name.
    pub fn is_type(&self) -> bool {
        let kind = self.node().kind();
        ["class_", "record_", "enum_", "interface_", "struct_"]
            .iter()
            .any(|it| kind.strip_prefix(it) == Some("declaration"))
    }

    /// Whether it is a method, which a getter that counts as a field is too.
    pub fn is_routine(&self) -> bool {
        let kind = self.node().kind();
        kind.starts_with("method_") || kind.ends_with("_definition") && !kind.contains("field")
    }

    pub fn holds(&self, at: usize) -> bool {
        (self.code..self.end).contains(&at)
    }
}

impl<'t> List<'t> {
    pub fn of(file: &'t File, node: Node<'t>) -> Self {
        let (items, separator) = if let Some(operator) = operator_of(node) {
            let operands = node.find(|it| operator_of(it) != Some(operator));
            (operands.into_iter().map(Item::of).collect(), operator)
        } else if let Some(branches) = branches_of(node) {
            (branches, "else")
        } else {
            let tokens = node.tokens();
            let has = |mark: &str| tokens.iter().any(|it| !it.is_named() && it.kind() == mark);
            let is_rust_fields = node.kind() == "field_declaration_list" && file.lang == Lang::Rust;
            let separator = match node.kind() {
                kind if has(",") || COMMA_LISTS.contains(&kind) || is_rust_fields => ",",
                "type_elem" if has("|") => "|",
                "object_type" | "interface_body" if has(";") || !node.text().contains('\n') => ";",
                _ => "",
            };
            (members(&file.text, &tokens), separator)
        };
        Self {
            file,
            node,
            items,
            separator,
        }
    }

    /// Whether an item can be added or taken away, and leave valid syntax.
    pub fn is_open(&self) -> bool {
        !self.separator.is_empty() || BLOCKS.contains(&self.node.kind())
    }

    /// Whether an item's position is its value, so that one more in the middle would change the rest.
    pub fn is_numbered(&self) -> bool {
        match (self.file.lang, self.node.kind()) {
            (Lang::Dotnet, "enum_member_declaration_list") => true,
            (Lang::Node, "enum_body") => self.items.iter().any(|it| it.node().is_leaf()),
            (Lang::Go, "const_declaration") => self.node.text().contains("iota"),
            _ => false,
        }
    }

    /// Whether callers pass its items by position.
    pub fn is_parameters(&self) -> bool {
        self.node.kind().contains("parameter")
    }

    pub fn text(&self, item: &Item<'_>) -> &'t str {
        &self.file.text[item.code..item.end]
    }

    /// The lists on the way to the byte `at`, from the outside in, each with the item that holds it.
    pub fn around(file: &'t File, from: Node<'t>, at: usize) -> Vec<(Self, usize)> {
        let (mut found, mut next) = (Vec::new(), Some(from));
        while let Some(node) = next {
            let list = Self::of(file, node);
            let Some(index) = list.items.iter().position(|it| it.holds(at)) else {
                break;
            };
            next = list.items[index]
                .nodes
                .iter()
                .copied()
                .find(|it| range(*it).contains(&at));
            found.push((list, index));
        }
        found
    }
}

fn operator_of<'t>(node: Node<'t>) -> Option<&'t str> {
    let tokens = CHAINS.contains(&node.kind()).then(|| node.tokens())?;
    let operator = tokens.iter().find(|it| !it.is_named())?.text();
    matches!(operator, "||" | "&&" | "or" | "and" | "|" | "??").then_some(operator)
}

/// Each `if` of a chain of `else if`, in the languages that nest them.
fn branches_of<'t>(node: Node<'t>) -> Option<Vec<Item<'t>>> {
    let is_if = |it: &Node| matches!(it.kind(), "if_statement" | "if_expression");
    let following = |it: &Node<'t>| {
        let other = it.field("alternative")?;
        Some(if other.kind() == "else_clause" {
            other.first()?
        } else {
            other
        })
        .filter(is_if)
    };
    let branch = |it: Node<'t>| {
        let (condition, consequence) = (it.field("condition")?, it.field("consequence")?);
        Some(Item {
            nodes: vec![condition, consequence],
            end: range(consequence).end,
            ..Item::of(it)
        })
    };
    Some(node).filter(is_if).as_ref().and_then(following)?;
    std::iter::successors(Some(node), following)
        .map(branch)
        .collect()
}

/// The named nodes, each with the attributes and the comment lines right above it.
fn members<'t>(text: &str, tokens: &[Node<'t>]) -> Vec<Item<'t>> {
    let (mut items, mut comments, mut attributes): (_, Option<Range<usize>>, _) =
        (Vec::new(), None, None);
    for token in tokens {
        let own = range(*token);
        let follows = |above: &Range<usize>| text[above.end..own.start].matches('\n').count() <= 1;
        comments = comments.filter(|it| attributes.is_some() || follows(it));
        if token.is_comment() {
            comments = starts_line(text, own.start)
                .then(|| comments.map_or(own.start, |it| it.start)..own.end);
        } else if matches!(token.kind(), "attribute_item" | "decorator") {
            attributes.get_or_insert(own.start);
        } else if token.is_named() {
            let code = attributes.take().unwrap_or(own.start);
            let start = comments.take().map_or(code, |it| it.start.min(code));
            items.push(Item {
                start,
                code,
                ..Item::of(*token)
            });
        }
    }
    items
}
