//! Reads the declarations of Python source.

mod declarations;
mod imports;
mod members;
mod serializers;
mod types;

use super::tree::Node;
use super::{FileKind, Syntax};
use crate::reader::facts::FileFacts;

pub struct PythonSyntax;

impl Syntax for PythonSyntax {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_python::LANGUAGE.into()
    }

    fn file_kind(&self, name: &str) -> Option<FileKind> {
        let (stem, extension) = name.rsplit_once('.')?;
        let test = stem.starts_with("test_") || stem.ends_with("_test");
        match extension {
            _ if test || matches!(stem, "conftest" | "tests") => None,
            "py" => Some(FileKind::Source),
            "pyi" => Some(FileKind::Declarations),
            _ => None,
        }
    }

    fn declarations(&self, root: Node<'_>, facts: &mut FileFacts) {
        declarations::read(root, facts);
    }

    fn is_flat(&self) -> bool {
        true
    }

    fn is_keyword(&self, word: &str) -> bool {
        matches!(
            word,
            "as" | "assert"
                | "async"
                | "await"
                | "break"
                | "continue"
                | "del"
                | "else"
                | "except"
                | "finally"
                | "for"
                | "from"
                | "if"
                | "import"
                | "in"
                | "pass"
                | "raise"
                | "return"
                | "try"
                | "while"
                | "with"
                | "yield"
        )
    }
}
