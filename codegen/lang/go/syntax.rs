//! Reading hand-written source.

use crate::check::syntax::Syntax;

impl Syntax for super::Go {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_go::LANGUAGE.into()
    }
}
