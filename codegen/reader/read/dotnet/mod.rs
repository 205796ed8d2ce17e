//! Reads the declarations of C# source.

mod declarations;
mod serializers;
mod types;

use super::tree::Node;
use super::{FileKind, Syntax};
use crate::reader::facts::FileFacts;

pub struct DotnetSyntax;

impl Syntax for DotnetSyntax {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_c_sharp::LANGUAGE.into()
    }

    fn file_kind(&self, name: &str) -> Option<FileKind> {
        let stem = name.strip_suffix(".cs")?;
        (!stem.ends_with("Test") && !stem.ends_with("Tests")).then_some(FileKind::Source)
    }

    fn declarations(&self, root: Node<'_>, facts: &mut FileFacts) {
        declarations::read(root, facts);
    }

    fn setting_marks(&self) -> &'static [&'static str] {
        serializers::SETTING_MARKS
    }
}
