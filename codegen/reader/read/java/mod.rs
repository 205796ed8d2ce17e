//! Reads the declarations of Java source.

mod declarations;
mod members;
mod serializers;
mod types;

use super::tree::Node;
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

    fn declarations(&self, root: Node<'_>, facts: &mut FileFacts) {
        declarations::read(root, facts);
    }

    fn setting_marks(&self) -> &'static [&'static str] {
        serializers::SETTING_MARKS
    }

    fn is_keyword(&self, word: &str) -> bool {
        matches!(
            word,
            "assert"
                | "break"
                | "case"
                | "catch"
                | "continue"
                | "default"
                | "do"
                | "else"
                | "final"
                | "finally"
                | "for"
                | "if"
                | "import"
                | "new"
                | "return"
                | "switch"
                | "throw"
                | "try"
                | "while"
        )
    }
}
