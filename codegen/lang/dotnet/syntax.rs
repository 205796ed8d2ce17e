//! Reading hand-written source.

use crate::check::syntax::Syntax;

impl Syntax for super::Dotnet {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_c_sharp::LANGUAGE.into()
    }
}
