//! Reads the declarations of Java source.

use tree_sitter::Node;

use super::{FileKind, Syntax};
use crate::reader::facts::FileFacts;

pub struct JavaSyntax;

impl Syntax for JavaSyntax {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_java::LANGUAGE.into()
    }

    fn file_kind(&self, name: &str) -> Option<FileKind> {
        let stem = name.strip_suffix(".java")?;
        let is_test = ["Test", "Tests", "IT"].iter().any(|it| stem.ends_with(it));
        (!is_test).then_some(FileKind::Source)
    }

    fn declarations(&self, _root: Node<'_>, _text: &str) -> FileFacts {
        FileFacts::default()
    }
}
