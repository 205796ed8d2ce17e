//! Code that gives one key or member the value of another.

use crate::reader::facts::{Operand, Rename};
use crate::reader::read::expressions::{binary, call, index, last_name, member, string, unwrapped};
use crate::reader::read::tree::Node;

pub fn read(node: Node<'_>) -> Option<Rename> {
    let kind = node.kind();
    let (left, right) = match kind {
        "pair"
        | "pair_pattern"
        | "keyword_argument"
        | "keyed_element"
        | "field_initializer"
        | "variable_declarator"
        | "let_declaration"
        | "short_var_declaration"
        | "assignment"
        | "assignment_expression"
        | "assignment_statement" => (unwrapped(node.first()?), unwrapped(node.last()?)),
        _ => return None,
    };
    let own = string(left).map(text).or_else(|| looked_up(left))?;
    let (from, to) = match (kind, string(right)) {
        ("pair_pattern", _) => (own, looked_up(right)?),
        ("pair", Some(value)) => (own, text(value)),
        _ => (origin(right)?, own),
    };
    // A variable that takes another's value says nothing about keys.
    let is_variable = !matches!(
        kind,
        "pair" | "pair_pattern" | "keyword_argument" | "keyed_element" | "field_initializer"
    ) && left.is_leaf();
    let spelling = |it: &Operand| match it {
        Operand::Text(text) => text.clone(),
        Operand::Name(path) => path.concat(),
    };
    (spelling(&from) != spelling(&to) && (!is_variable || matches!(from, Operand::Text(_)))).then(
        || Rename {
            from,
            to,
            extent: node.extent(),
        },
    )
}

fn text(content: &str) -> Operand {
    Operand::Text(content.to_owned())
}

/// The key or the member that an expression is, as `cwd` in `raw["cwd"]` or `raw.cwd`.
fn looked_up(node: Node<'_>) -> Option<Operand> {
    match index(node) {
        Some((_, key)) => string(unwrapped(key)).map(text),
        None => last_name(node).map(|name| Operand::Name(vec![name.to_owned()])),
    }
}

/// The key or the member that a value comes from, through any conversion.
fn origin(value: Node<'_>) -> Option<Operand> {
    let mut node = value;
    loop {
        node = unwrapped(node);
        node = match (call(node), binary(node)) {
            (Some(call), _) => match call
                .arguments
                .iter()
                .take(2)
                .find_map(|it| string(unwrapped(*it)))
            {
                _ if call.name == "cast" => *call.arguments.last()?,
                // The string in zod's `z.literal("a")` is a value.
                _ if call.name == "literal" => return None,
                Some(key) if call.receiver.is_some() || call.arguments.len() > 1 => {
                    return Some(text(key));
                }
                _ => call.arguments.first().copied().or(call
                    .receiver
                    .filter(|it| member(*it).is_some() || index(*it).is_some() || !it.is_leaf()))?,
            },
            (_, Some((left, ..))) => left,
            _ if matches!(node.kind(), "ternary_expression" | "conditional_expression") => {
                node.field("consequence").or(node.first())?
            }
            _ => return looked_up(node),
        };
    }
}
