//! The methods that a trait gets from a `macro_rules!` of the same file.
//!
//! Nothing is expanded. The body of the macro's rule is parsed where it stands, and a `$name` in it
//! is replaced only where it is a method's name or a parameter's type.

use foldhash::HashMap;
use tree_sitter::{Point, Range, Tree};

use super::declarations::{function, live_items};
use crate::reader::facts::{Extent, Function, TypeExpr};
use crate::reader::read::parse_part;
use crate::reader::read::tree::{Node, advance};
use crate::text::lang::Lang;

/// The methods that `call` declares, if it calls one of the macros in `defined`.
pub fn methods(call: Node<'_>, defined: &[(String, Extent)]) -> Option<Vec<Function>> {
    let (source, name) = (call.source, call.field_text("macro"));
    let (_, definition) = defined.iter().rfind(|(it, _)| it == name)?;
    let arguments = groups(call.child("token_tree")?);
    let tree = parse(source, definition.range())?;
    let rules = Node::root(Lang::Rust, &tree, source).first()?;
    let (body, values) = (rules.children_of("macro_rule").into_iter())
        .find_map(|it| Some((it.field("right")?, bind(it.field("left")?, &arguments)?)))?;
    let braces = body.extent().range();
    // To the parser, `$event` must look like any other name.
    let plain = source.get(..braces.end)?.replace('$', "_");
    let tree = parse(&plain, braces.start + 1..braces.end.checked_sub(1)?)?;
    let items = live_items(Some(Node::root(Lang::Rust, &tree, source)));
    let fill_in = |mut method: Function| {
        if method.name.starts_with('$') {
            let value = values.get(method.name.as_str())?;
            (method.name, method.at) = (value.text().to_owned(), value.extent());
            method.extent = call.extent();
        }
        for parameter in &mut method.signature.parameters {
            if source[parameter.extent.range()].contains('$') {
                parameter.ty = match parameter.ty.name().and_then(|it| values.get(it)) {
                    Some(value) => TypeExpr::Named(vec![value.text().to_owned()], Vec::new()),
                    None => TypeExpr::opaque("a macro or an associated type"),
                };
            }
        }
        Some(method)
    };
    let methods = items.iter().filter_map(|it| function(it, true));
    Some(methods.filter_map(fill_in).collect())
}

/// The argument that each `$variable` of a rule's pattern stands for, or none if the rule does not
/// fit. Only an argument of one token is kept.
fn bind<'p, 'a>(
    pattern: Node<'p>,
    arguments: &[Vec<Node<'a>>],
) -> Option<HashMap<&'p str, Node<'a>>> {
    let (wanted, mut values) = (groups(pattern), HashMap::default());
    if wanted.len() != arguments.len() {
        return None;
    }
    for (wanted, given) in wanted.iter().zip(arguments) {
        // A name is one token, so `$name:ident` does not take `mut open`.
        let is_names =
            |it: &Node| it.kind() != "token_binding_pattern" || it.text().ends_with("ident");
        if wanted.len() != given.len() && wanted.iter().all(is_names) {
            return None;
        }
        for (token, value) in wanted.iter().zip(given) {
            match token.field("name") {
                Some(name) if wanted.len() == given.len() => {
                    values.insert(name.text(), *value);
                }
                None if token.text() != value.text() => return None,
                _ => {}
            }
        }
    }
    Some(values)
}

/// The tokens between a pair of brackets, split at the commas.
fn groups(brackets: Node<'_>) -> Vec<Vec<Node<'_>>> {
    let mut tokens = brackets.tokens();
    tokens.retain(|it| !it.is_comment());
    let inside = tokens.get(1..tokens.len().saturating_sub(1));
    let groups = inside.unwrap_or_default().split(|it| it.text() == ",");
    groups.filter(|it| !it.is_empty()).map(Vec::from).collect()
}

/// As [`parse_part`], for a part of which only the bytes are known.
fn parse(source: &str, bytes: std::ops::Range<usize>) -> Option<Tree> {
    let start_point = advance(Point::default(), source.get(..bytes.start)?);
    let range = Range {
        start_byte: bytes.start,
        end_byte: bytes.end,
        start_point,
        end_point: advance(start_point, source.get(bytes)?),
    };
    parse_part(Lang::Rust, source, range)
}
