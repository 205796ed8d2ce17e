//! Reads the declarations of TypeScript source.

mod declarations;
mod imports;
mod members;
mod serializers;
mod types;

use std::sync::LazyLock;

use regex::Regex;

use super::tree::Node;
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

    fn declarations(&self, root: Node<'_>, facts: &mut FileFacts) {
        declarations::read(root, facts);
    }

    fn is_flat(&self) -> bool {
        true
    }

    fn mend(&self, text: &str) -> Option<String> {
        static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?-u)export (type) *\*|abstract (override) readonly")
                .expect("the pattern is valid")
        });
        let mut mended: Option<String> = None;
        for word in UNKNOWN
            .captures_iter(text)
            .filter_map(|it| it.get(1).or(it.get(2)))
        {
            mended
                .get_or_insert_with(|| text.to_owned())
                .replace_range(word.range(), &" ".repeat(word.len()));
        }
        // The grammar knows no arguments after `import("a").B`. The import becomes one long name.
        static IMPORTED: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(import\(["'][^"'\n]*["']\))(?:\.[0-9A-Za-z_$]+)+[<\[]"#)
                .expect("the pattern is valid")
        });
        for import in IMPORTED.captures_iter(text).filter_map(|it| it.get(1)) {
            mended
                .get_or_insert_with(|| text.to_owned())
                .replace_range(import.range(), &"_".repeat(import.len()));
        }
        mended
    }
}
