//! Reads the declarations of Go source.

mod declarations;
mod serializers;
mod types;

pub use self::serializers::json_tag;
use super::tree::Node;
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

    fn declarations(&self, root: Node<'_>, facts: &mut FileFacts) {
        declarations::read(root, facts);
    }

    fn is_flat(&self) -> bool {
        true
    }
}
