//! The first stage: from a file's text to its facts.

mod code;
mod dotnet;
pub mod expressions;
mod go;
pub mod items;
mod java;
mod node;
mod pieces;
mod python;
pub mod revision;
mod rust;
mod spelling;
pub mod tree;
mod vocabulary;

use tree_sitter::{Parser, Range, Tree};

pub use self::pieces::read_text;
use self::revision::Revision;
use self::tree::Node;
use super::facts::FileFacts;
use crate::text::lang::Lang;

/// Reads hand-written source of one language.
pub trait Syntax: Sync {
    fn grammar(&self) -> tree_sitter::Language;

    /// What a file of this name holds, if it is source of this language and not a test.
    fn file_kind(&self, name: &str) -> Option<FileKind>;

    /// The same text, equally long, without valid syntax that the grammar does not know.
    fn mend(&self, _text: &str) -> Option<String> {
        None
    }

    /// Adds all the facts under `root` but its `code` and `damage`.
    fn declarations(&self, root: Node<'_>, facts: &mut FileFacts);

    /// Whether a file is a list of declarations that can each be read without the others. In C#
    /// and Java, a namespace or a class holds them all.
    fn is_flat(&self) -> bool {
        false
    }

    /// Words of which a file holds at least one if it has any [`FileFacts::settings`].
    fn setting_marks(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a method cannot have this name.
    fn is_keyword(&self, _word: &str) -> bool {
        false
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Source,
    /// Types without the code behind them.
    Declarations,
    /// The code behind a file of declarations.
    Compiled,
}

pub fn syntax(lang: Lang) -> &'static dyn Syntax {
    match lang {
        Lang::Rust => &rust::RustSyntax,
        Lang::Node => &node::NodeSyntax,
        Lang::Python => &python::PythonSyntax,
        Lang::Go => &go::GoSyntax,
        Lang::Dotnet => &dotnet::DotnetSyntax,
        Lang::Java => &java::JavaSyntax,
    }
}

/// The syntax tree of `text`, whose positions are those of `text`. `edited` is that of an earlier text.
pub fn parse(lang: Lang, text: &str, edited: Option<&Tree>) -> Tree {
    let mended = syntax(lang).mend(text);
    parser(lang)
        .parse(mended.as_deref().unwrap_or(text), edited)
        .expect("nothing cancels the parser")
}

/// Parses a part of `text` as if it were all of it. Positions stay those of `text`.
fn parse_part(lang: Lang, text: &str, part: Range) -> Option<Tree> {
    let mut parser = parser(lang);
    parser.set_included_ranges(&[part]).ok()?;
    parser.parse(text, None)
}

fn parser(lang: Lang) -> Parser {
    let mut parser = Parser::new();
    parser
        .set_language(&syntax(lang).grammar())
        .expect("the grammars fit the library");
    parser
}

pub fn read(lang: Lang, root: Node<'_>, earlier: Option<&Revision<'_>>) -> FileFacts {
    let mut facts = FileFacts::default();
    add_facts(lang, root, earlier, &mut facts);
    facts
}

/// `root` must come later in the file than all that `facts` holds.
fn add_facts(lang: Lang, root: Node<'_>, earlier: Option<&Revision<'_>>, facts: &mut FileFacts) {
    facts.code.append(code::read(lang, root, earlier));
    facts.damage.extend(root.damage());
    syntax(lang).declarations(root, facts);
}
