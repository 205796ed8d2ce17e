//! Reading hand-written source.

use crate::check::syntax::Syntax;

impl Syntax for super::Java {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_java::LANGUAGE.into()
    }
}
