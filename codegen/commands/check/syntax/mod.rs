//! What a language tells the checker about its source: the meaning of tree-sitter's node kinds,
//! and what each declaration declares. No schema and no hook is known here.

mod dotnet;
mod go;
mod java;
mod node;
mod python;
mod rust;

use std::ops::Range;
use std::path::Path;

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use tree_sitter::Node;

use crate::schema::model::Direction;
use crate::text::lang::Lang;

/// Reads hand-written source of one language.
pub trait Syntax: Sync {
    fn grammar(&self) -> tree_sitter::Language;

    fn dialect(&self) -> &'static Dialect;

    /// What a file of this name holds, if it is source of this language and not a test.
    fn file_kind(&self, name: &str) -> Option<FileKind>;

    /// What a node of [`Shape::Declaration`] declares.
    fn declare(&self, at: &Site<'_>) -> Option<Declaration>;

    /// The same text, equally long, without valid syntax that the grammar does not know.
    fn mend(&self, _text: &str) -> Option<String> {
        None
    }

    /// The modules that the manifest in `folder` offers to users beside the usual entry point.
    fn entry_modules(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }

    /// The text that a string literal stands for.
    fn unquote<'a>(&self, literal: &'a str) -> &'a str {
        unquote(literal)
    }
}

/// The fixed facts about a language.
pub struct Dialect {
    /// Node kinds, separated by white space.
    pub shapes: &'static [(Shape, &'static str)],
    /// Text that, anywhere in an SDK, sets how its serializer spells members on the wire.
    pub policies: &'static [(&'static str, Case)],
    /// Whether code reaches a JSON property by a bare identifier, as in `raw.cwd`.
    pub bare_keys: bool,
    /// Whether the usual decoder ignores the case of a key.
    pub decodes_any_case: bool,
    pub reach: Reach,
}

/// What a public type needs for users to reach it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Nothing more.
    Always,
    /// A place outside every folder of this name.
    Outside(&'static str),
    /// A chain of exports from the shallowest files with one of these stems.
    From(&'static [&'static str]),
    /// An export from a file with this stem, in a folder that does not start with `_`.
    Packages(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Source,
    /// Types without the code behind them.
    Declarations,
    /// The code behind a file of declarations.
    Compiled,
}

/// What a kind of node means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Name,
    String,
    /// A comment or an import, which proves nothing.
    Ignored,
    /// An attribute that stands before the node that it applies to.
    Attribute,
    Declaration,
    /// A case or a map entry, whose first child is its key.
    Entry,
    /// A link in a chain such as `a || b || c` or `A | B | C`.
    Operator,
    /// A link in a chain of `if` and `else`.
    Branch,
    /// A link in a chain of calls.
    Call,
    Other,
}

/// How a serializer spells a member's name on the wire.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Case {
    Camel,
    Pascal,
    Snake,
    Shouty,
    Kebab,
    Lower,
    Unchanged,
}

pub enum Declaration {
    Type(Type),
    Routine(Routine),
    /// A block of methods of the named type.
    Methods(String),
    Exports(Vec<Export>),
    /// The only names that the file makes public.
    OnlyExports(Vec<String>),
    /// Code that is compiled for tests alone.
    Test,
}

#[derive(Debug, Default)]
pub struct Type {
    pub name: String,
    pub form: Form,
    pub public: bool,
    /// Whether other declarations of the same name add to this one.
    pub partial: bool,
    /// The types whose members it has too: inherited, embedded, flattened or aliased.
    pub bases: Vec<String>,
    /// Members of the bases that it leaves out.
    pub omits: Vec<String>,
    pub members: Vec<Member>,
    /// How this type's own attributes have its members spelled on the wire.
    pub case: Option<Case>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Record,
    /// Another name for a type expression.
    Alias,
    Enum,
}

#[derive(Debug)]
pub struct Member {
    pub name: String,
    /// In an input, which the SDK decodes.
    pub decoded: Wire,
    /// In an output.
    pub encoded: Wire,
    pub bytes: Range<usize>,
    pub line: usize,
}

/// What the serializer calls a member.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wire {
    /// Its own name, in the serializer's case.
    Derived,
    /// What its attributes say.
    Named(Vec<String>),
    /// The value of the constant that an attribute names.
    Constant(String),
    Skipped,
}

/// A function, or a constant that stands outside every function.
#[derive(Debug, Default)]
pub struct Routine {
    pub name: String,
    /// Set where the owner is not the enclosing declaration.
    pub owner: Option<String>,
    pub public: bool,
    pub constant: bool,
    /// The offset where its signature ends.
    pub body: usize,
}

#[derive(Debug)]
pub enum Export {
    /// One item, by the name that it was declared under.
    Item(String),
    /// All that a module makes public, by the last segment of its path.
    Module(String),
}

/// A node and its surroundings. tree-sitter finds a parent or a sibling by searching from the
/// root, which would be quadratic.
pub struct Site<'a> {
    pub node: Node<'a>,
    /// From the root down to the parent.
    pub ancestors: &'a [Node<'a>],
    /// The [`Shape::Attribute`] nodes right before this one.
    pub attributes: &'a [Node<'a>],
    pub source: &'a str,
}

impl<'a> Site<'a> {
    pub fn text(&self, node: Node<'_>) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// The text of the child in a field.
    pub fn field(&self, node: Node<'_>, field: &str) -> Option<&'a str> {
        Some(self.text(node.child_by_field_name(field)?))
    }

    /// The kind of the parent for 1, of its parent for 2, and so on.
    pub fn above(&self, levels: usize) -> &str {
        let ancestor = self.ancestors.iter().rev().nth(levels - 1);
        ancestor.map_or("", |node| node.kind())
    }

    /// The bare name of a type as it is used: `Base` for `*pkg.Base<T>`.
    pub fn type_name(&self, node: Node<'_>) -> String {
        let text = self.text(node);
        let path = text.split(['<', '[', '(', '{']).next().unwrap_or_default();
        let mut segments = path.rsplit(|c: char| !c.is_alphanumeric() && c != '_');
        let last = segments.find(|segment| !segment.is_empty());
        last.unwrap_or_default().to_owned()
    }

    /// The text of each string literal of the kind `kind` under `node`.
    pub fn strings(&self, node: Node<'_>, kind: &str) -> Vec<String> {
        let literals = find(node, &[kind]).into_iter();
        literals
            .map(|literal| unquote(self.text(literal)).to_owned())
            .collect()
    }

    /// The wire name that these arguments of attributes give, as literals or by a constant.
    pub fn wire(&self, values: &[Node<'_>], kind: &str) -> Wire {
        let names = Vec::from_iter(values.iter().flat_map(|value| self.strings(*value, kind)));
        let is_path = |value: &&Node<'_>| {
            let mut letters = self.text(**value).chars();
            letters.all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'))
        };
        match values.iter().find(is_path) {
            _ if !names.is_empty() => Wire::Named(names),
            Some(path) => Wire::Constant(self.type_name(*path)),
            None => Wire::Derived,
        }
    }

    /// This node as a routine called `name`.
    pub fn routine(&self, name: &str, public: bool) -> Routine {
        let body = self.node.child_by_field_name("body");
        Routine {
            name: name.to_owned(),
            public,
            body: body.map_or(self.node.end_byte(), |body| body.start_byte()),
            ..Routine::default()
        }
    }
}

impl Declaration {
    pub fn constant(name: &str) -> Self {
        Self::Routine(Routine {
            name: name.to_owned(),
            constant: true,
            ..Routine::default()
        })
    }
}

impl Member {
    pub fn new(name: &str, wire: Wire, node: Node<'_>) -> Self {
        Self {
            name: name.to_owned(),
            decoded: wire.clone(),
            encoded: wire,
            bytes: node.byte_range(),
            line: node.end_position().row + 1,
        }
    }

    pub fn wire(&self, direction: Direction) -> &Wire {
        match direction {
            Direction::Input => &self.decoded,
            Direction::Output => &self.encoded,
        }
    }
}

impl Case {
    /// The case that a serializer's setting names, such as `SnakeCaseStrategy` or `"camelCase"`.
    pub fn named(setting: &str) -> Option<Self> {
        const WORDS: &[(&str, Case)] = &[
            ("screamingsnake", Case::Shouty),
            ("uppersnake", Case::Shouty),
            ("snake", Case::Snake),
            ("kebab", Case::Kebab),
            ("uppercamel", Case::Pascal),
            ("pascal", Case::Pascal),
            ("camel", Case::Camel),
            ("lowercase", Case::Lower),
        ];
        let setting = setting.to_ascii_lowercase().replace('_', "");
        let found = WORDS.iter().find(|(word, _)| setting.contains(word));
        found.map(|(_, case)| *case)
    }

    pub fn spell(self, name: &str) -> String {
        match self {
            Self::Camel => name.to_lower_camel_case(),
            Self::Pascal => name.to_upper_camel_case(),
            Self::Snake => name.to_snake_case(),
            Self::Shouty => name.to_shouty_snake_case(),
            Self::Kebab => name.to_kebab_case(),
            Self::Lower => name.to_lowercase(),
            Self::Unchanged => name.to_owned(),
        }
    }
}

/// The text between the quotes of a literal, whatever its prefix.
pub fn unquote(literal: &str) -> &str {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    match (literal.find(QUOTES), literal.rfind(QUOTES)) {
        (Some(open), Some(close)) if open < close => &literal[open + 1..close],
        _ => literal,
    }
}

/// The named children of a node, or none.
pub fn children<'a>(node: impl Into<Option<Node<'a>>>) -> Vec<Node<'a>> {
    let node = node.into();
    node.map_or_else(Vec::new, |node| {
        node.named_children(&mut node.walk()).collect()
    })
}

/// The named children of one kind.
pub fn children_of<'a>(node: impl Into<Option<Node<'a>>>, kind: &str) -> Vec<Node<'a>> {
    let mut found = children(node);
    found.retain(|child| child.kind() == kind);
    found
}

/// The outermost nodes of these kinds, at or under `node`, in source order.
pub fn find<'a>(node: Node<'a>, kinds: &[&str]) -> Vec<Node<'a>> {
    let mut found = Vec::new();
    let mut pending = vec![node];
    while let Some(node) = pending.pop() {
        if kinds.contains(&node.kind()) {
            found.push(node);
        } else {
            pending.extend(children(node).into_iter().rev());
        }
    }
    found
}

impl std::ops::Deref for Lang {
    type Target = dyn Syntax;

    fn deref(&self) -> &Self::Target {
        match self {
            Lang::Rust => &rust::RustSyntax,
            Lang::Node => &node::NodeSyntax,
            Lang::Python => &python::PythonSyntax,
            Lang::Go => &go::GoSyntax,
            Lang::Dotnet => &dotnet::DotnetSyntax,
            Lang::Java => &java::JavaSyntax,
        }
    }
}
