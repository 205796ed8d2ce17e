//! Reads the declarations of Go source.

mod declarations;
mod serializers;
mod types;

use std::sync::LazyLock;

use regex::Regex;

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

    /// Blanks the type parameters of a method, which the grammar allows only on a function.
    fn mend(&self, text: &str) -> Option<String> {
        static GENERIC_METHOD: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\nfunc \([^()]*\) [0-9A-Za-z_]+\[").expect("the pattern is valid")
        });
        let mut mended: Option<String> = None;
        for found in GENERIC_METHOD.find_iter(text) {
            let (start, mut depth) = (found.end() - 1, 0);
            let length = text[start..].bytes().position(|byte| {
                depth += i32::from(byte == b'[') - i32::from(byte == b']');
                depth == 0
            });
            let Some(length) = length else { break };
            mended
                .get_or_insert_with(|| text.to_owned())
                .replace_range(start..=start + length, &" ".repeat(length + 1));
        }
        mended
    }
}
