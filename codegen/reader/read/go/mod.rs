//! Reads the declarations of Go source.

use tree_sitter::Node;

use super::{FileKind, Syntax};
use crate::reader::facts::FileFacts;

pub struct GoSyntax;

impl Syntax for GoSyntax {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_go::LANGUAGE.into()
    }

    fn file_kind(&self, name: &str) -> Option<FileKind> {
        (name.ends_with(".go") && !name.ends_with("_test.go")).then_some(FileKind::Source)
    }

    fn declarations(&self, _root: Node<'_>, _text: &str) -> FileFacts {
        FileFacts::default()
    }
}
