//! One source file as facts that are the same in every language: its names and strings, how they
//! nest, and what it declares.

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::{Node, Parser};

use crate::commands::check::syntax::{self, Declaration, Export, Form, Shape, Site};
use crate::text::lang::Lang;

/// A longer name or string is prose or data.
const MAX_TOKEN_BYTES: usize = 256;

#[derive(Debug, Default)]
pub struct Outline {
    /// The names and strings outside comments, imports and tests, in source order.
    pub tokens: Vec<Token>,
    /// Each after the groups that it holds.
    pub groups: Vec<Group>,
    pub types: Vec<Type>,
    pub routines: Vec<Routine>,
    /// The items that it exports or imports by name.
    pub exported: HashSet<String>,
    pub exported_modules: Vec<String>,
    pub only_exports: Option<Vec<String>>,
    /// The line of the first syntax error.
    pub error: Option<usize>,
}

#[derive(Debug)]
pub struct Token {
    pub bytes: Range<u32>,
    pub line: u32,
    pub quoted: bool,
    /// Whether it is part of a case label or a map key.
    pub key: bool,
    /// Whether it is an operand, or part of a condition.
    pub tested: bool,
}

/// A piece of syntax with several tokens. A whole chain is one group.
#[derive(Debug)]
pub struct Group {
    pub tokens: Range<usize>,
    /// The declaration that it stands in.
    pub scope: Scope,
    /// Whether it is the whole of that declaration.
    pub whole: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scope {
    File,
    Type(usize),
    Routine(usize),
}

#[derive(Debug)]
pub struct Type {
    pub declared: syntax::Type,
    /// The type or namespace that it is nested in.
    pub owner: Option<String>,
    pub line: usize,
    pub tokens: Range<usize>,
}

#[derive(Debug)]
pub struct Routine {
    pub declared: syntax::Routine,
    pub line: usize,
    pub tokens: Range<usize>,
}

/// A node that the walk has entered and not yet left.
#[derive(Clone)]
struct Open {
    shape: Shape,
    first_token: usize,
    scope: Scope,
    /// What the node itself declares.
    declares: Option<Scope>,
    /// An index into [`Walk::owners`].
    owner: Option<usize>,
    children: usize,
    key: bool,
    tested: bool,
}

struct Walk<'a> {
    lang: Lang,
    source: &'a str,
    shapes: &'a [Shape],
    ancestors: Vec<Node<'a>>,
    attributes: Vec<Node<'a>>,
    open: Vec<Open>,
    owners: Vec<String>,
    outline: Outline,
}

/// Makes the outlines of one language.
pub struct Reader {
    lang: Lang,
    /// By the id of a node's kind.
    shapes: Vec<Shape>,
}

impl Reader {
    pub fn new(lang: Lang) -> Self {
        let grammar = lang.grammar();
        let shape = |id: usize| {
            let kind = grammar.node_kind_for_id(id as u16).unwrap_or_default();
            let mut shapes = lang.dialect().shapes.iter();
            let found =
                shapes.find(|(_, kinds)| kinds.split_ascii_whitespace().any(|it| it == kind));
            found.map_or(Shape::Other, |(shape, _)| *shape)
        };

        Self {
            lang,
            shapes: (0..grammar.node_kind_count()).map(shape).collect(),
        }
    }

    pub fn read(&self, source: &str) -> Outline {
        let lang = self.lang;
        let mut parser = Parser::new();
        parser
            .set_language(&lang.grammar())
            .expect("the grammars are built for this tree-sitter");
        let mended = lang.mend(source);
        let tree = parser
            .parse(mended.as_deref().unwrap_or(source), None)
            .expect("nothing cancels the parse");
        let mut walk = Walk {
            lang,
            source,
            shapes: &self.shapes,
            ancestors: Vec::new(),
            attributes: Vec::new(),
            open: Vec::new(),
            owners: Vec::new(),
            outline: Outline::default(),
        };
        walk.run(tree.root_node());
        walk.outline.error = first_error(tree.root_node());
        walk.outline
    }
}

impl Outline {
    /// The tokens that start within `bytes`.
    pub fn tokens_in(&self, bytes: Range<usize>) -> Range<usize> {
        let at = |offset| {
            self.tokens
                .partition_point(|it| (it.bytes.start as usize) < offset)
        };
        at(bytes.start)..at(bytes.end)
    }

    /// The tokens of a routine before its body.
    pub fn signature(&self, routine: &Routine) -> Range<usize> {
        let end = self.tokens_in(0..routine.declared.body).end;
        routine.tokens.start..end.max(routine.tokens.start)
    }
}

fn first_error(root: Node<'_>) -> Option<usize> {
    let mut node = root.has_error().then_some(root)?;
    while let Some(child) = node.children(&mut node.walk()).find(Node::has_error) {
        node = child;
    }
    Some(node.start_position().row + 1)
}

impl<'a> Walk<'a> {
    /// Visits the tree without recursion: a chain of ten thousand operands is as deep as that.
    fn run(&mut self, root: Node<'a>) {
        let mut cursor = root.walk();
        loop {
            let node = cursor.node();
            if node.is_named() && self.enter(node) {
                if cursor.goto_first_child() {
                    continue;
                }
                self.leave();
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
                self.leave();
            }
        }
    }

    /// Returns whether the node was opened, to visit its children.
    fn enter(&mut self, node: Node<'a>) -> bool {
        let shape = self.shapes.get(usize::from(node.kind_id()));
        let shape = shape.copied().unwrap_or(Shape::Other);
        match shape {
            Shape::Ignored => return false,
            Shape::Attribute => {
                self.attributes.push(node);
                return false;
            }
            _ => {}
        }
        let mut open = self.inherit(shape, node);
        let opened = match shape {
            Shape::Name | Shape::String => {
                self.token(node, &open);
                false
            }
            Shape::Declaration => self.declare(node, &mut open),
            _ => true,
        };
        self.attributes.clear();
        if opened {
            self.ancestors.push(node);
            self.open.push(open);
        }
        opened
    }

    fn inherit(&mut self, shape: Shape, node: Node<'_>) -> Open {
        let mut open = Open {
            shape,
            first_token: self.outline.tokens.len(),
            scope: Scope::File,
            declares: None,
            owner: None,
            children: 0,
            key: false,
            tested: false,
        };
        if let Some(parent) = self.open.last_mut() {
            let first = parent.children == 0;
            parent.children += 1;
            open.scope = parent.scope;
            open.owner = parent.owner;
            open.key = parent.key || (first && parent.shape == Shape::Entry);
            open.tested = parent.shape == Shape::Operator
                || (first && parent.shape == Shape::Branch)
                || (parent.tested && !node.kind().ends_with("block"));
        }
        open
    }

    fn token(&mut self, node: Node<'_>, open: &Open) {
        let quoted = open.shape == Shape::String;
        let mut text = self.source.get(node.byte_range()).unwrap_or_default();
        if quoted {
            text = self.lang.unquote(text);
        }
        if text.is_empty() || text.len() > MAX_TOKEN_BYTES {
            return;
        }
        let start = text.as_ptr().addr() - self.source.as_ptr().addr();
        self.outline.tokens.push(Token {
            bytes: start as u32..(start + text.len()) as u32,
            line: node.start_position().row as u32 + 1,
            quoted,
            key: open.key,
            tested: open.tested,
        });
    }

    fn declare(&mut self, node: Node<'a>, open: &mut Open) -> bool {
        let declaration = self.lang.declare(&Site {
            node,
            ancestors: &self.ancestors,
            attributes: &self.attributes,
            source: self.source,
        });
        let name = node.child_by_field_name("name").unwrap_or(node);
        let line = name.start_position().row + 1;
        let tokens = open.first_token..open.first_token;
        let local = matches!(open.scope, Scope::Routine(_));
        let owner = open.owner.map(|owner| self.owners[owner].clone());
        let outline = &mut self.outline;
        match declaration {
            Some(Declaration::Test) => return false,
            Some(Declaration::Exports(exports)) => {
                for export in exports {
                    match export {
                        Export::Item(name) => _ = outline.exported.insert(name),
                        Export::Module(name) => outline.exported_modules.push(name),
                    }
                }
                return false;
            }
            Some(Declaration::OnlyExports(names)) => {
                outline.only_exports.get_or_insert_default().extend(names);
                return false;
            }
            // What a routine declares inside itself is part of that routine.
            _ if local => {}
            Some(Declaration::Methods(name)) => {
                open.owner = Some(self.owners.len());
                self.owners.push(name);
            }
            Some(Declaration::Type(declared)) => {
                open.owner = Some(self.owners.len());
                self.owners.push(declared.name.clone());
                open.declares = Some(Scope::Type(outline.types.len()));
                // A variant with fields is a type, and still one entry of its enum.
                let variant = matches!(open.scope, Scope::Type(owner)
                    if outline.types[owner].declared.form == Form::Enum);
                if !variant {
                    open.scope = Scope::Type(outline.types.len());
                }
                outline.types.push(Type {
                    declared,
                    owner,
                    line,
                    tokens,
                });
            }
            Some(Declaration::Routine(mut declared)) => {
                declared.owner = declared.owner.or(owner);
                open.declares = Some(Scope::Routine(outline.routines.len()));
                if !declared.constant {
                    open.scope = Scope::Routine(outline.routines.len());
                }
                outline.routines.push(Routine {
                    declared,
                    line,
                    tokens,
                });
            }
            None => {}
        }
        true
    }

    fn leave(&mut self) {
        self.ancestors.pop();
        self.attributes.clear();
        let Some(open) = self.open.pop() else { return };
        let tokens = open.first_token..self.outline.tokens.len();
        match open.declares {
            Some(Scope::Type(index)) => self.outline.types[index].tokens = tokens.clone(),
            Some(Scope::Routine(index)) => self.outline.routines[index].tokens = tokens.clone(),
            _ => {}
        }
        let parent = self.open.last();
        let whole = open.declares == Some(open.scope);
        let chain = matches!(open.shape, Shape::Operator | Shape::Branch | Shape::Call);
        let link = chain && parent.is_some_and(|parent| parent.shape == open.shape);
        if whole || (tokens.len() > 1 && !link) {
            self.outline.groups.push(Group {
                tokens,
                scope: open.scope,
                whole,
            });
        }
    }
}
