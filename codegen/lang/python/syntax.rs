//! Reading hand-written source.

use crate::check::syntax::Syntax;

impl Syntax for super::Python {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_python::LANGUAGE.into()
    }
}
