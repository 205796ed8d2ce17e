//! One minijinja expression, and the names that it uses.

use std::ops::Range;

use hookgen::internal::text::diagnostic::{Diagnostic, suggest};
use hookgen::internal::text::source::Span;
use minijinja::machinery::ast::{self, BinOpKind, CallArg, Expr as Node};
use minijinja::machinery::parse_expr;

use super::Name;
use super::syntax::{self, MAX_DEPTH, Place, too_deep};

pub const STATE: &str = "state";
pub const LAST_RESULT: &str = "lastResult";
pub const LAST_RESULT_OF: &str = "lastResultOf";
pub const FROM_USER: &str = "fromUser";
pub const REJECTED_TOOLS: &str = "rejectedTools";
pub const MERGE: &str = "merge";
pub const NULL: &str = "null";
pub const FUNCTIONS: [&str; 2] = [LAST_RESULT_OF, MERGE];

/// The second line of help for a name that nothing defines.
pub const EXTRACT_HINT: &str =
    "to take a value from the conversation, declare its name in `extract`";

pub struct Expr {
    /// What is evaluated: the user's text, after the edits of [`Walk`].
    pub source: String,
    pub span: Span,
    pub uses: Vec<Use>,
}

pub enum Use {
    /// A variable, then the keys taken from it. `None` is an index or a computed key.
    Path(Name, Vec<Option<Name>>),
    Function(Name),
    Filter(Name),
    Test(Name),
    /// A `.length`, which names a key and counts nothing.
    Length(Span),
    /// A text that the event's tool name is compared with.
    ToolName(Name),
}

impl Expr {
    pub fn parse(text: &str, place: Place<'_>) -> Result<Self, Diagnostic> {
        let span = place(0..text.len());
        let root = syntax::parse(text, place)?;
        let mut walk = Walk {
            text,
            place,
            uses: Vec::new(),
            edits: Vec::new(),
        };
        walk.node(&root, MAX_DEPTH)?;
        let mut source = text.to_owned();
        walk.edits
            .sort_by_key(|(range, _)| (range.start, range.end));
        for (range, replacement) in walk.edits.into_iter().rev() {
            source.replace_range(range, replacement);
        }
        let uses = walk.uses;
        Ok(Self { source, span, uses })
    }

    /// The variables and functions that the expression names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.uses.iter().filter_map(|used| match used {
            Use::Path(name, _) | Use::Function(name) => Some(name.text.as_str()),
            Use::Filter(_) | Use::Test(_) | Use::Length(_) | Use::ToolName(_) => None,
        })
    }
}

/// Whether `name` can stand for a value that the user defines.
pub fn is_free_name(name: &str) -> bool {
    name.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && ![STATE, LAST_RESULT, NULL].contains(&name)
        && !FUNCTIONS.contains(&name)
        && matches!(parse_expr(name), Ok(Node::Var(_)))
}

/// Collects an expression's names, and the edits that give it our meaning: `name()` is `name`,
/// and what is missing equals `null`.
struct Walk<'a> {
    text: &'a str,
    place: Place<'a>,
    uses: Vec<Use>,
    edits: Vec<(Range<usize>, &'static str)>,
}

impl Walk<'_> {
    fn node(&mut self, node: &Node<'_>, allowed: usize) -> Result<(), Diagnostic> {
        if allowed == 0 {
            return Err(too_deep((self.place)(0..self.text.len())));
        }
        let children: Vec<&Node<'_>> = match node {
            Node::Const(_) => Vec::new(),
            Node::Var(_) | Node::GetAttr(_) | Node::GetItem(_) => self.path(node),
            Node::Call(call) => self.call(call, end(node))?,
            Node::BinOp(op) => self.operands(op),
            Node::Filter(filter) => {
                self.uses.push(Use::Filter(self.name_at(filter.name, node)));
                filter.expr.iter().chain(arguments(&filter.args)).collect()
            }
            Node::Test(test) => {
                self.uses.push(Use::Test(self.name_at(test.name, node)));
                arguments(&test.args).chain([&test.expr]).collect()
            }
            Node::Slice(slice) => {
                let bounds = [&slice.start, &slice.stop, &slice.step];
                bounds.into_iter().flatten().chain([&slice.expr]).collect()
            }
            Node::UnaryOp(op) => vec![&op.expr],
            Node::Compare(chain) => chain
                .ops
                .iter()
                .map(|op| &op.expr)
                .chain([&chain.expr])
                .collect(),
            Node::IfExpr(choice) => {
                let always = [&choice.test_expr, &choice.true_expr];
                choice.false_expr.iter().chain(always).collect()
            }
            Node::List(list) => list.items.iter().collect(),
            Node::Tuple(tuple) => tuple.items.iter().collect(),
            Node::Map(map) => map.keys.iter().chain(&map.values).collect(),
        };
        children
            .into_iter()
            .try_for_each(|child| self.node(child, allowed - 1))
    }

    /// Notes a chain such as `a.b[c]`, and returns the other expressions in it.
    fn path<'n, 's>(&mut self, mut node: &'n Node<'s>) -> Vec<&'n Node<'s>> {
        let (mut keys, mut others) = (Vec::new(), Vec::new());
        loop {
            match node {
                Node::GetAttr(get) => {
                    let key = self.name_before(get.name, end(node));
                    let of_state = matches!(&get.expr, Node::Var(var) if var.id == STATE);
                    if get.name == "length" && !of_state {
                        self.uses.push(Use::Length(key.span));
                        keys.push(None);
                    } else {
                        keys.push(Some(key));
                    }
                    node = &get.expr;
                }
                Node::GetItem(get) => {
                    let key = &get.subscript_expr;
                    keys.push(match key {
                        Node::Const(literal) => {
                            literal.value.as_str().map(|text| self.name_at(text, key))
                        }
                        _ => None,
                    });
                    others.push(key);
                    node = &get.expr;
                }
                Node::Var(var) => {
                    keys.reverse();
                    self.uses.push(Use::Path(self.name_at(var.id, node), keys));
                    return others;
                }
                _ => {
                    others.push(node);
                    return others;
                }
            }
        }
    }

    fn call<'n, 's>(
        &mut self,
        call: &'n ast::Call<'s>,
        call_end: usize,
    ) -> Result<Vec<&'n Node<'s>>, Diagnostic> {
        let Node::Var(var) = &call.expr else {
            let help = "write `'a' in x`, a filter such as `x | lower`, or a test such as \
                        `x is startingwith('a')`";
            return Err(self.refuse("values have no methods", help));
        };
        let name = self.name_at(var.id, &call.expr);
        let brackets = end(&call.expr)..call_end;
        if FUNCTIONS.contains(&var.id) {
            if var.id == LAST_RESULT_OF && !matches!(call.args[..], [CallArg::Pos(_)]) {
                return Err(self.refuse(
                    "`lastResultOf` takes one argument",
                    "give it the tool's name",
                ));
            }
            self.uses.push(Use::Function(name));
        } else if &self.text[brackets.clone()] == "()" {
            self.edits.push((brackets, ""));
            self.uses.push(Use::Path(name, Vec::new()));
        } else {
            let message = format!("unknown function `{}`", var.id);
            let help = format!("{}\n{EXTRACT_HINT}", suggest(var.id, &FUNCTIONS));
            return Err(Diagnostic::new(name.span, message, help));
        }
        Ok(arguments(&call.args).collect())
    }

    fn operands<'n, 's>(&mut self, op: &'n ast::BinOp<'s>) -> Vec<&'n Node<'s>> {
        match op.op {
            BinOpKind::Eq | BinOpKind::Ne => {
                self.tool_names(&op.left, std::slice::from_ref(&op.right));
                self.tool_names(&op.right, std::slice::from_ref(&op.left));
                self.missing_as_null(&op.left);
                self.missing_as_null(&op.right);
            }
            BinOpKind::In => {
                match &op.right {
                    Node::List(list) => self.tool_names(&op.left, &list.items),
                    Node::Tuple(tuple) => self.tool_names(&op.left, &tuple.items),
                    _ => {}
                }
                self.missing_as_null(&op.left);
            }
            _ => {}
        }
        vec![&op.left, &op.right]
    }

    /// Notes the literal texts among `others`, if `subject` is the event's tool name.
    fn tool_names(&mut self, subject: &Node<'_>, others: &[Node<'_>]) {
        if !matches!(subject, Node::Var(var) if ["toolName", "tool_name"].contains(&var.id)) {
            return;
        }
        for other in others {
            if let Node::Const(literal) = other
                && let Some(text) = literal.value.as_str()
            {
                self.uses.push(Use::ToolName(self.name_at(text, other)));
            }
        }
    }

    fn missing_as_null(&mut self, node: &Node<'_>) {
        match node {
            Node::Var(_) | Node::GetAttr(_) | Node::GetItem(_) | Node::Filter(_) => {
                self.edits.push((end(node)..end(node), "|default(none) "));
            }
            Node::BinOp(op) if matches!(op.op, BinOpKind::ScOr | BinOpKind::ScAnd) => {
                self.missing_as_null(&op.left);
                self.missing_as_null(&op.right);
            }
            _ => {}
        }
    }

    fn name_at(&self, text: &str, node: &Node<'_>) -> Name {
        Name::new(
            text,
            (self.place)(node.span().start_offset as usize..end(node)),
        )
    }

    fn name_before(&self, text: &str, end: usize) -> Name {
        Name::new(text, (self.place)(end.saturating_sub(text.len())..end))
    }

    fn refuse(&self, message: &str, help: &str) -> Diagnostic {
        Diagnostic::new((self.place)(0..self.text.len()), message, help)
    }
}

fn end(node: &Node<'_>) -> usize {
    node.span().end_offset as usize
}

fn arguments<'n, 's>(args: &'n [CallArg<'s>]) -> impl Iterator<Item = &'n Node<'s>> {
    args.iter().map(|arg| match arg {
        CallArg::Pos(node)
        | CallArg::Kwarg(_, node)
        | CallArg::PosSplat(node)
        | CallArg::KwargSplat(node) => node,
    })
}
