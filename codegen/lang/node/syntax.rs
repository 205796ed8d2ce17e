//! Reading hand-written source.

use crate::check::syntax::Syntax;

impl Syntax for super::Node {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()
    }
}
