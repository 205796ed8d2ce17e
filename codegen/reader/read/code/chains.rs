//! Conditions and lists whose terms only name members.

use super::conditions::as_if;
use crate::reader::facts::{Chain, Extent, Link, Operand};
use crate::reader::read::expressions::{binary, call, index, last_name, member, string, unwrapped};
use crate::reader::read::tree::Node;

/// Members and functions that only ask whether something is set.
const TESTS: &[&str] = &[
    "is_some",
    "is_none",
    "is_empty",
    "isEmpty",
    "isPresent",
    "Any",
    "Count",
    "Length",
    "length",
    "size",
    "HasValue",
    "len",
    "bool",
    "Boolean",
    "callable",
    "nonNull",
    "isNull",
    "as_ref",
];

pub fn is_logical(operator: &str) -> bool {
    matches!(operator, "||" | "&&" | "or" | "and" | "??")
}

fn negated(node: Node<'_>) -> Option<Node<'_>> {
    let is_not = matches!(
        node.kind(),
        "unary_expression" | "prefix_unary_expression" | "not_operator"
    ) && (node.text().starts_with(['!', 'n']) || node.text().starts_with("typeof"));
    node.last().filter(|_| is_not)
}

/// The terms that `||` and `&&` join, through parentheses and, if `through_not`, through `!( ... )`.
pub fn terms(condition: Node<'_>, through_not: bool) -> Vec<Node<'_>> {
    let joins = |mut node: Node<'_>| loop {
        match (node.kind(), negated(node).filter(|_| through_not)) {
            ("parenthesized_expression", _) if let Some(inner) = node.first() => node = inner,
            (_, Some(inner)) => node = inner,
            ("let_chain", _) => return true,
            _ => return binary(node).is_some_and(|(_, operator, _)| is_logical(operator)),
        }
    };
    condition.find(|it| !joins(it))
}

pub fn of_condition(node: Node<'_>) -> Option<Chain> {
    chain(
        true,
        terms(node, true).into_iter().map(|it| (it, it.extent())),
        node.extent(),
    )
}

pub fn of_list(node: Node<'_>, items: &[Node<'_>]) -> Option<Chain> {
    chain(
        false,
        items.iter().map(|it| (*it, it.extent())),
        node.extent(),
    )
}

/// The arguments of a call that makes a list, such as `Stream.of(a, b)`.
pub fn of_arguments(node: Node<'_>) -> Option<Chain> {
    of_list(
        node,
        &call(node)
            .filter(|it| matches!(it.name, "of" | "asList" | "Or"))?
            .arguments,
    )
}

/// Runs of `if` statements that each test one member and then do the same.
pub fn of_early_returns(statements: &[Node<'_>]) -> Vec<Chain> {
    let outcome = |statement: &Node<'_>| {
        Some(as_if(*statement)?.field("consequence")?.text().to_owned()).filter(|it| it.len() < 100)
    };
    let runs = statements.chunk_by(|a, b| outcome(a).is_some_and(|it| Some(it) == outcome(b)));
    let of_run = |run: &[Node<'_>]| {
        let tests = run
            .iter()
            .filter_map(|it| Some((as_if(*it)?.field("condition")?, it.extent())));
        chain(
            true,
            tests,
            Extent {
                end: run[run.len() - 1].extent().end,
                ..run[0].extent()
            },
        )
    };
    runs.filter(|run| run.len() > 1)
        .filter_map(of_run)
        .collect()
}

fn chain<'a>(
    is_condition: bool,
    terms: impl Iterator<Item = (Node<'a>, Extent)>,
    extent: Extent,
) -> Option<Chain> {
    let links: Vec<Link> = terms
        .filter_map(|(term, extent)| {
            Some(Link {
                subject: subject(term)?,
                extent,
            })
        })
        .collect();
    (links.len() >= 2).then_some(Chain {
        is_condition,
        links,
        extent,
    })
}

/// The member that a term asks about.
fn subject(term: Node<'_>) -> Option<Operand> {
    let name = |text: &str| Some(Operand::Name(vec![text.to_owned()]));
    let is_empty_value = |node: Node<'_>| {
        matches!(
            node.text(),
            "nil" | "null" | "None" | "undefined" | "0" | "\"function\"" | "'function'"
        )
    };
    if let Some(text) = string(unwrapped(term)) {
        return Some(Operand::Text(text.to_owned()));
    }
    let mut node = term;
    loop {
        node = unwrapped(node);
        node = match (binary(node), call(node), index(node)) {
            _ if let Some(inner) = negated(node) => inner,
            _ if node.kind() == "is_pattern_expression" => node.first()?,
            (Some((left, "in" | "not in", _)), ..) => return name(string(left)?),
            (Some((left, _, right)), ..) if is_empty_value(right) => left,
            (Some((left, _, right)), ..) if is_empty_value(left) => right,
            (_, Some(call), _) => match (call.receiver, call.arguments.as_slice()) {
                (Some(inner), []) | (_, &[inner]) if TESTS.contains(&call.name) => inner,
                (_, []) => return name(call.name),
                (_, [key] | [_, key, ..])
                    if matches!(
                        call.name,
                        "get" | "has" | "containsKey" | "ContainsKey" | "getattr" | "hasattr"
                    ) =>
                {
                    return name(string(unwrapped(*key))?);
                }
                _ => return None,
            },
            (_, _, Some((_, key))) => return name(string(unwrapped(key))?),
            _ => match member(node) {
                Some((inner, test)) if TESTS.contains(&test.text()) => inner,
                _ => return name(last_name(node)?),
            },
        };
    }
}
