//! Chains and runs of `if` that compare something with keys.

use super::chains::terms;
use super::switches::pattern_keys;
use super::{fallthrough, table};
use crate::reader::facts::{Entry, Extent, Fallthrough, Operand, Table, TableForm};
use crate::reader::read::expressions::{binary, call, operand, unwrapped};
use crate::reader::read::tree::Node;

pub fn as_if(statement: Node<'_>) -> Option<Node<'_>> {
    let node = if statement.kind() == "expression_statement" {
        statement.first()?
    } else {
        statement
    };
    matches!(node.kind(), "if_statement" | "if_expression").then_some(node)
}

pub fn in_block(statements: &[Node<'_>]) -> Vec<Table> {
    let (mut tables, mut run) = (Vec::new(), Vec::new());
    for statement in statements.iter().copied().map(Some).chain([None]) {
        match statement.and_then(as_if) {
            Some(branching) => run.push(branching),
            None if run.is_empty() => {}
            None => tables.extend(of_branches(&std::mem::take(&mut run), statement)),
        }
    }
    tables
}

/// `after` is the statement that follows the last of `run`.
pub fn of_branches(run: &[Node<'_>], after: Option<Node<'_>>) -> Option<Table> {
    let (mut entries, mut default) = (Vec::new(), None);
    let mut pending: Vec<Node> = run.iter().rev().copied().collect();
    while let Some(mut branch) = pending.pop() {
        if branch.kind() == "else_clause" {
            branch = branch.last()?;
        }
        let (Some(condition), Some(consequence)) =
            (branch.field("condition"), branch.field("consequence"))
        else {
            default = Some(branch);
            continue;
        };
        default = None;
        pending.extend(branch.fields("alternative").into_iter().rev());
        let mut keys = tested_keys(condition);
        // As in Go's `if event, ok := value.(*Opened); ok`.
        let asserted = branch
            .field("initializer")
            .map_or_else(Vec::new, |it| it.find_kind("type_assertion_expression"));
        keys.extend(
            asserted
                .into_iter()
                .filter_map(|it| operand(it.field("type")?)),
        );
        if !keys.is_empty() {
            let extent = Extent {
                end: consequence.extent().end,
                ..branch.extent()
            };
            entries.push(Entry {
                keys,
                body: extent,
                extent,
            });
        }
    }
    let source = run.first()?.source;
    let all_return = || {
        entries
            .iter()
            .all(|it| source[it.body.range()].contains("return"))
    };
    let default =
        default.or_else(|| after.filter(|it| !entries.is_empty() && may_fail(*it) && all_return()));
    let otherwise = default.map_or(Fallthrough::Unstated, |it| fallthrough(it.extent(), source));
    table(TableForm::Conditions, entries, otherwise)
}

fn may_fail(statement: Node<'_>) -> bool {
    matches!(
        statement.kind(),
        "return_statement"
            | "throw_statement"
            | "raise_statement"
            | "expression_statement"
            | "call_expression"
    )
}

/// A string, or a name that by its capital is a constant or a type and no variable.
pub fn key(node: Node<'_>) -> Option<Operand> {
    operand(node).filter(|it| match it {
        Operand::Text(_) => true,
        Operand::Name(path) => path
            .last()
            .is_some_and(|name| name.trim_start_matches('_').starts_with(char::is_uppercase)),
    })
}

/// The keys that make a condition true.
pub fn tested_keys(condition: Node<'_>) -> Vec<Operand> {
    let either = |a: Node<'_>, b: Node<'_>| match (key(a), key(b)) {
        (Some(text @ Operand::Text(_)), _) => Some(text),
        (a, b) => b.or(a),
    };
    let each = |list: Node<'_>| {
        Vec::from_iter(
            list.flatten(&["tuple", "list", "set", "binary_operator"])
                .into_iter()
                .filter_map(key),
        )
    };
    let of_term = |term: Node<'_>| match (term.kind(), binary(term), call(term)) {
        (_, Some((left, "==" | "===" | "is", right)), _) => Vec::from_iter(either(left, right)),
        (_, Some((_, "in" | "instanceof", right)), _) => each(right),
        ("instanceof_expression" | "is_expression", ..) => term
            .field("right")
            .or(term.field("pattern"))
            .map_or_else(Vec::new, pattern_keys),
        ("is_pattern_expression" | "let_condition", ..) => term
            .field("pattern")
            .filter(|it| it.kind() != "negated_pattern")
            .map_or_else(Vec::new, pattern_keys),
        (_, _, Some(call)) => match (call.name, call.receiver, call.arguments.as_slice()) {
            ("isinstance" | "issubclass", _, [_, types]) => each(*types),
            ("equals" | "Equals", Some(a), &[b]) | ("equals" | "Equals", _, &[a, b, ..]) => {
                Vec::from_iter(either(a, b))
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    terms(condition, false)
        .into_iter()
        .map(unwrapped)
        .flat_map(of_term)
        .collect()
}
