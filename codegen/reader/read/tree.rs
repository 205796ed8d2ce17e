//! Small helpers for walking a syntax tree.
//!
//! tree-sitter finds a node's parent or sibling by searching from the root, so calling those for
//! each node would be quadratic. The readers pass such context down instead.

use tree_sitter::Node;

use crate::reader::facts::Extent;

/// How deep a type or a declaration may nest before the rest of it is left unread.
pub const MAX_DEPTH: usize = 64;

pub fn text_of<'a>(node: Node<'_>, text: &'a str) -> &'a str {
    text.get(node.byte_range()).unwrap_or_default()
}

/// The text of the child in a field, or the empty text.
pub fn field_text<'a>(node: Node<'_>, field: &str, text: &'a str) -> &'a str {
    node.child_by_field_name(field)
        .map_or("", |child| text_of(child, text))
}

/// The named children of a node, comments included. No node has none.
pub fn children<'a>(node: impl Into<Option<Node<'a>>>) -> Vec<Node<'a>> {
    node.into().map_or_else(Vec::new, |node| {
        node.named_children(&mut node.walk()).collect()
    })
}

/// The named children of a node, without comments.
pub fn operands<'a>(node: impl Into<Option<Node<'a>>>) -> Vec<Node<'a>> {
    let mut found = children(node);
    found.retain(|child| !child.kind().ends_with("comment"));
    found
}

/// The named children of one kind.
pub fn children_of<'a>(node: impl Into<Option<Node<'a>>>, kind: &str) -> Vec<Node<'a>> {
    let mut found = children(node);
    found.retain(|child| child.kind() == kind);
    found
}

/// The text between the quotes of a literal, whatever its prefix.
pub fn unquote(literal: &str) -> &str {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    match (literal.find(QUOTES), literal.rfind(QUOTES)) {
        (Some(open), Some(close)) if open < close => &literal[open + 1..close],
        _ => literal,
    }
}

/// The outermost nodes that the parser could not read or had to invent, in source order.
pub fn damage(root: Node<'_>) -> Vec<Extent> {
    let mut found = Vec::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        if node.is_error() || node.is_missing() {
            found.push(node.into());
        } else if node.has_error() {
            pending.extend(node.children(&mut node.walk()).filter(Node::has_error));
        }
    }
    found.sort();
    found
}
