//! Reads the declarations of Rust source.

use tree_sitter::Node;

use super::{FileKind, Syntax};
use crate::reader::facts::FileFacts;

pub struct RustSyntax;

impl Syntax for RustSyntax {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_rust::LANGUAGE.into()
    }

    fn file_kind(&self, name: &str) -> Option<FileKind> {
        let stem = name.strip_suffix(".rs")?;
        let test = matches!(stem.rsplit('_').next(), Some("test" | "tests"));
        (!test).then_some(FileKind::Source)
    }

    fn declarations(&self, _root: Node<'_>, _text: &str) -> FileFacts {
        FileFacts::default()
    }
}
