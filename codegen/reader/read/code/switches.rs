//! A `switch` or a `match`, on values or on types.

use super::conditions::tested_keys;
use super::{fallthrough, table};
use crate::reader::facts::{Entry, Extent, Fallthrough, Operand, Table, TableForm};
use crate::reader::read::expressions::{binary, operand};
use crate::reader::read::tree::Node;

const ARMS: &[&str] = &[
    "match_arm",
    "switch_case",
    "switch_default",
    "case_clause",
    "expression_case",
    "type_case",
    "default_case",
    "switch_section",
    "switch_expression_arm",
    "switch_block_statement_group",
    "switch_rule",
];

pub fn read(node: Node<'_>, children: &[Node<'_>]) -> Option<Table> {
    let (mut entries, mut otherwise) = (Vec::new(), Fallthrough::Unstated);
    // Labels without a body of their own share the next one, except in Go.
    let (mut keys, mut start, mut is_default) = (Vec::new(), None, false);
    for arm in children.iter().filter(|it| ARMS.contains(&it.kind())) {
        let (extent, tokens) = (arm.extent(), arm.tokens());
        let separator = tokens
            .iter()
            .rposition(|it| matches!(it.kind(), ":" | "=>" | "->"))?;
        let labels: Vec<Node> = tokens[..separator]
            .iter()
            .copied()
            .filter(|it| it.is_named() && !it.is_comment())
            .collect();
        is_default |=
            labels.is_empty() || labels.iter().any(|it| is_catch_all(arm.kind(), it.text()));
        keys.extend(labels.into_iter().flat_map(pattern_keys));
        start = start.or(Some(extent.start));
        let has_body = tokens[separator..]
            .iter()
            .any(|it| it.is_named() && !it.is_comment());
        if !has_body && !matches!(arm.kind(), "expression_case" | "type_case" | "default_case") {
            continue;
        }
        let end = extent.start + arm.text().trim_end().len() as u32;
        let body = Extent {
            start: tokens[separator].extent().end,
            end,
        };
        let (keys, start) = (
            std::mem::take(&mut keys),
            start.take().unwrap_or(extent.start),
        );
        if std::mem::take(&mut is_default) {
            otherwise = fallthrough(body, node.source);
        } else if !keys.is_empty() {
            entries.push(Entry {
                keys,
                body,
                extent: Extent { start, end },
            });
        }
    }
    table(TableForm::Switch, entries, otherwise)
}

fn is_catch_all(arm: &str, label: &str) -> bool {
    let binds = matches!(arm, "match_arm" | "case_clause")
        && label.chars().all(|it| it.is_lowercase() || it == '_');
    binds || label == "_" || label == "default"
}

/// The values and types that a pattern names, and never a variable that it binds.
pub fn pattern_keys(pattern: Node<'_>) -> Vec<Operand> {
    let (mut keys, mut pending) = (Vec::new(), vec![pattern]);
    while let Some(node) = pending.pop() {
        match node.kind() {
            "when_clause" | "guard" | "if_clause" => {}
            "match_pattern"
            | "declaration_pattern"
            | "type_pattern"
            | "struct_pattern"
            | "class_pattern"
            | "record_pattern"
            | "recursive_pattern"
            | "as_pattern" => pending.extend(node.first()),
            // As in `Some(Kind::A)` or `Event::Opened(_)`.
            "tuple_struct_pattern" if matches!(node.field_text("type"), "Some" | "Ok") => {
                pending.extend(node.last())
            }
            "tuple_struct_pattern" => pending.extend(node.first()),
            "expression_list" | "switch_label" | "pattern" => {
                pending.extend(node.children().into_iter().rev())
            }
            kind if kind.ends_with("_pattern") => pending.extend(node.children().into_iter().rev()),
            _ if binary(node).is_some() => keys.extend(tested_keys(node)),
            _ => keys.extend(operand(node)),
        }
    }
    keys
}
