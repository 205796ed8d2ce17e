//! Reading hand-written source.

use crate::check::syntax::Syntax;

impl Syntax for super::Rust {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_rust::LANGUAGE.into()
    }
}
