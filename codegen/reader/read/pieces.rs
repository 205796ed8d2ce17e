//! Reads a large file a piece at a time, since a syntax tree takes forty times the memory of its text.
//!
//! A piece ends where a blank line is followed by one that is not indented. That may be in the middle
//! of a string or a function, so a piece counts only if it parses cleanly and ends with a whole
//! declaration. Otherwise one twice as long is tried, and at last all that is left of the file.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::{Point, Range};

use super::tree::{Node, advance};
use super::{add_facts, parse_part, syntax};
use crate::reader::facts::FileFacts;
use crate::text::lang::Lang;

/// The least that is parsed at once.
const PIECE_BYTES: usize = 256 << 10;

/// The facts of a file whose syntax tree is not kept.
pub fn read_text(lang: Lang, text: &str) -> FileFacts {
    match syntax(lang).is_flat() {
        true => read_pieces(lang, text, PIECE_BYTES),
        false => read_pieces(lang, text, text.len()),
    }
}

fn read_pieces(lang: Lang, text: &str, piece_bytes: usize) -> FileFacts {
    let mended = syntax(lang).mend(text);
    let mut facts = FileFacts::default();
    let (mut start_byte, mut start_point, mut length) = (0, Point::default(), piece_bytes);
    while start_byte < text.len() {
        let end_byte = next_break(text, start_byte + length);
        let end_point = advance(start_point, &text[start_byte..end_byte]);
        let piece = Range {
            start_byte,
            end_byte,
            start_point,
            end_point,
        };
        let tree = parse_part(lang, mended.as_deref().unwrap_or(text), piece)
            .expect("the piece is in order, and nothing cancels the parser");
        let root = Node::root(lang, &tree, text);
        if end_byte == text.len() || (!tree.root_node().has_error() && ends_whole(root)) {
            add_facts(lang, root, None, &mut facts);
            (start_byte, start_point, length) = (end_byte, end_point, piece_bytes);
        } else {
            length = (end_byte - start_byte) * 2;
        }
    }
    facts
}

/// The start of the first line after `from` that may start a declaration, or the end of the text.
/// A comment in Python is no such line, since a class may go on after it.
fn next_break(text: &str, from: usize) -> usize {
    static BREAK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\n\r?\n(?:[a-zA-Z@/]|#\[)").expect("the pattern is valid"));
    BREAK
        .find_at(text, from.min(text.len()))
        .map_or(text.len(), |it| it.end() - it.as_str().trim_start().len())
}

/// Whether a piece ends with a declaration. What follows can add to a comment or a run of statements.
fn ends_whole(root: Node<'_>) -> bool {
    root.tokens().last().is_some_and(|last| {
        let is_declaration = ["_declaration", "_definition", "_item", "export_statement"]
            .iter()
            .any(|it| last.kind().ends_with(it));
        is_declaration && last.kind() != "attribute_item"
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_same(lang: Lang, text: &str, name: &str) {
        let whole = format!("{:#?}", read_pieces(lang, text, text.len()));
        for bytes in [1, 300] {
            let in_pieces = format!("{:#?}", read_pieces(lang, text, bytes));
            assert!(in_pieces == whole, "{name}, in pieces of {bytes} bytes");
        }
    }

    #[test]
    fn pieces_give_the_facts_of_the_whole_file() {
        let mut count = 0;
        for entry in ["tests", "generated"]
            .into_iter()
            .flat_map(ignore::Walk::new)
        {
            let path = entry.unwrap().into_path();
            let name = path.file_name().unwrap().to_string_lossy();
            let reads = |it: &Lang| syntax(*it).is_flat() && syntax(*it).file_kind(&name).is_some();
            if let Some(lang) = Lang::all().find(reads) {
                let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
                assert_same(lang, &text, &path.to_string_lossy());
                count += 1;
            }
        }
        assert!(count > 100, "only {count} files were read");
    }

    #[test]
    fn a_piece_does_not_end_inside_something() {
        let cases = [
            (
                Lang::Python,
                "class A:\n    '''One\n\nclass B: ...\n'''\n\nclass C: ...\n",
            ),
            (
                Lang::Python,
                "m['a'] = a\n\nm['b'] = b\r\n\r\nclass Été: ...\n",
            ),
            (
                Lang::Python,
                "@dataclass\n\nclass A:\n    a: int\n\n# About b.\n    b: int\n",
            ),
            (
                Lang::Go,
                "package a\n\n/*\n\ntype A int\n\n*/\n\ntype B struct {\n\nC int\n}\n",
            ),
            (
                Lang::Rust,
                "#[cfg(test)]\n\nstruct A;\n\nstruct B;\n\nimpl B { const C: &str = \"c\"; }\n",
            ),
            (
                Lang::Node,
                "/** About A. */\n\nexport interface A {}\n\nconst = ;\n\ntype B = A;\n",
            ),
        ];
        for (lang, text) in cases {
            assert_same(lang, text, text);
        }
    }
}
