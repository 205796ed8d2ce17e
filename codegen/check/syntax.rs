//! How the checker reads one language's source.

/// Reads hand-written source of one language.
pub trait Syntax {
    /// The tree-sitter grammar.
    fn grammar(&self) -> tree_sitter::Language;
}
