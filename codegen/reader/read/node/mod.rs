//! Reads the declarations of TypeScript source.

use tree_sitter::Node;

use super::{FileKind, Syntax};
use crate::reader::facts::FileFacts;

pub struct NodeSyntax;

impl Syntax for NodeSyntax {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()
    }

    fn file_kind(&self, name: &str) -> Option<FileKind> {
        let (stem, extension) = name.rsplit_once('.')?;
        let mut marks = stem.split('.').skip(1);
        if marks.any(|mark| matches!(mark, "test" | "test-d" | "spec" | "bench" | "config")) {
            return None;
        }
        match extension {
            "ts" | "mts" | "cts" if stem.ends_with(".d") => Some(FileKind::Declarations),
            "ts" | "mts" | "cts" => Some(FileKind::Source),
            "js" | "mjs" | "cjs" => Some(FileKind::Compiled),
            _ => None,
        }
    }

    fn declarations(&self, _root: Node<'_>, _text: &str) -> FileFacts {
        FileFacts::default()
    }
}
