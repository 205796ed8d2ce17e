//! Reads the tables, chains and renamings of a file.

use tree_sitter::Node;

use crate::reader::facts::Code;
use crate::text::lang::Lang;

pub fn read(_lang: Lang, _root: Node<'_>, _text: &str) -> Code {
    Code::default()
}
