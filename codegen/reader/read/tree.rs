//! A node of a syntax tree together with its text.
//!
//! tree-sitter finds a node's parent or sibling by searching from the root, so calling those for
//! each node would be quadratic. The readers pass such context down instead.

use tree_sitter::Point;

use super::vocabulary::Vocabulary;
use crate::reader::facts::Extent;
use crate::text::lang::Lang;

/// How deep a type or a declaration may nest before the rest of it is left unread.
const MAX_DEPTH: u32 = 200;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    raw: tree_sitter::Node<'a>,
    /// The whole file.
    pub source: &'a str,
    vocabulary: &'static Vocabulary,
    kind: &'a str,
    depth: u32,
}

impl<'a> Node<'a> {
    pub fn root(lang: Lang, tree: &'a tree_sitter::Tree, source: &'a str) -> Self {
        Self {
            vocabulary: Vocabulary::of(lang),
            raw: tree.root_node(),
            kind: tree.root_node().kind(),
            source,
            depth: 0,
        }
    }

    fn below(self, raw: tree_sitter::Node<'a>) -> Self {
        Self {
            raw,
            kind: self.vocabulary.kind(raw),
            depth: self.depth + 1,
            ..self
        }
    }

    /// The same node, as the start of a new recursion.
    pub fn as_top(self) -> Self {
        Self { depth: 0, ..self }
    }

    /// Whether a recursive reader must stop here.
    pub fn is_too_deep(self) -> bool {
        self.depth > MAX_DEPTH
    }

    pub fn kind(self) -> &'a str {
        self.kind
    }

    pub fn text(self) -> &'a str {
        self.source.get(self.raw.byte_range()).unwrap_or_default()
    }

    pub fn extent(self) -> Extent {
        Extent {
            start: self.raw.start_byte() as u32,
            end: self.raw.end_byte() as u32,
        }
    }

    pub fn range(self) -> tree_sitter::Range {
        self.raw.range()
    }

    pub fn is_named(self) -> bool {
        self.raw.is_named()
    }

    pub fn is_leaf(self) -> bool {
        self.raw.named_child_count() == 0
    }

    pub fn is_comment(self) -> bool {
        self.kind().ends_with("comment") && self.raw.is_extra()
    }

    pub fn field(self, name: &str) -> Option<Self> {
        let id = self.vocabulary.field_id(name)?;
        self.raw.child_by_field_id(id).map(|it| self.below(it))
    }

    /// The text of the child in a field, or the empty text.
    pub fn field_text(self, name: &str) -> &'a str {
        self.field(name).map_or("", Self::text)
    }

    /// The named children in a field that may hold several.
    pub fn fields(self, name: &str) -> Vec<Self> {
        let mut cursor = self.raw.walk();
        let all = self.raw.children_by_field_name(name, &mut cursor);
        all.filter(|it| it.is_named())
            .map(|it| self.below(it))
            .collect()
    }

    /// All children, with punctuation, keywords and comments.
    pub fn tokens(self) -> Vec<Self> {
        self.raw
            .children(&mut self.raw.walk())
            .map(|it| self.below(it))
            .collect()
    }

    /// The named children, without comments.
    pub fn children(self) -> Vec<Self> {
        if self.is_leaf() {
            return Vec::new();
        }
        // A cursor costs an allocation, which a few children are not worth.
        const FEW: usize = 4;
        let (count, wanted) = (self.raw.named_child_count(), |it: &Self| !it.is_comment());
        if count <= FEW {
            let all = (0..count as u32).filter_map(|at| self.raw.named_child(at));
            return all.map(|it| self.below(it)).filter(wanted).collect();
        }
        let mut cursor = self.raw.walk();
        let all = self.raw.named_children(&mut cursor);
        all.map(|it| self.below(it)).filter(wanted).collect()
    }

    /// The children of the child in a field.
    pub fn children_in(self, field: &str) -> Vec<Self> {
        self.field(field).map_or_else(Vec::new, Self::children)
    }

    pub fn children_of(self, kind: &str) -> Vec<Self> {
        let mut found = self.children();
        found.retain(|it| it.kind() == kind);
        found
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.children().into_iter().find(|it| it.kind() == kind)
    }

    pub fn first(self) -> Option<Self> {
        match self.raw.named_child(0).map(|it| self.below(it)) {
            Some(first) if first.is_comment() => self.children().first().copied(),
            first => first,
        }
    }

    pub fn last(self) -> Option<Self> {
        self.children().pop()
    }

    /// Whether a keyword or a punctuation mark stands directly in it.
    pub fn has_token(self, token: &str) -> bool {
        self.raw
            .children(&mut self.raw.walk())
            .any(|it| !it.is_named() && it.kind() == token)
    }

    /// The outermost nodes that `wanted` picks, itself included, in source order.
    pub fn find(self, wanted: impl Fn(Self) -> bool) -> Vec<Self> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            match wanted(node) {
                true => found.push(Self {
                    depth: self.depth + 1,
                    ..node
                }),
                false => pending.extend(node.children().into_iter().rev()),
            }
        }
        found
    }

    /// The node right around the one at `extent`.
    pub fn parent_of(self, extent: Extent) -> Option<Self> {
        let found = self
            .raw
            .named_descendant_for_byte_range(extent.start as usize, extent.end as usize)?;
        Some(self.below(found.parent()?))
    }

    pub fn find_kind(self, kind: &str) -> Vec<Self> {
        self.find(|it| it.kind() == kind)
    }

    /// The operands of nested nodes of these kinds, such as `a`, `b` and `c` in `a | b | c`.
    pub fn flatten(self, kinds: &[&str]) -> Vec<Self> {
        self.find(|it| !kinds.contains(&it.kind()))
    }

    /// The outermost nodes that the parser could not read or had to invent, in source order.
    pub fn damage(self) -> Vec<Extent> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            if node.raw.is_error() || node.raw.is_missing() {
                found.push(node.extent());
            } else if node.raw.has_error() {
                pending.extend(node.tokens().into_iter().filter(|it| it.raw.has_error()));
            }
        }
        found.sort();
        found
    }
}

/// The text between the quotes of a literal, whatever its prefix.
pub fn unquote(literal: &str) -> &str {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    match (literal.find(QUOTES), literal.rfind(QUOTES)) {
        (Some(open), Some(close)) if open < close => &literal[open + 1..close],
        _ => literal,
    }
}

/// The row and column after `text`, which starts at `from`.
pub fn advance(from: Point, text: &str) -> Point {
    match text.rfind('\n') {
        Some(last) => Point::new(
            from.row + memchr::memchr_iter(b'\n', text.as_bytes()).count(),
            text.len() - last - 1,
        ),
        None => Point::new(from.row, from.column + text.len()),
    }
}
