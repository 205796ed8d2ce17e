//! Reads the declarations of Rust source.

mod declarations;
mod imports;
mod macros;
mod serializers;
mod types;

pub use self::declarations::is_test;
use super::tree::Node;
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

    fn declarations(&self, root: Node<'_>, facts: &mut FileFacts) {
        declarations::read(root, facts);
    }

    fn is_flat(&self) -> bool {
        true
    }

    fn is_keyword(&self, word: &str) -> bool {
        matches!(
            word,
            "as" | "async"
                | "await"
                | "break"
                | "continue"
                | "else"
                | "final"
                | "finally"
                | "for"
                | "if"
                | "in"
                | "loop"
                | "match"
                | "move"
                | "return"
                | "try"
                | "type"
                | "use"
                | "while"
                | "yield"
        )
    }
}
