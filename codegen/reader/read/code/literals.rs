//! Tables that are written as data: literals of maps, and calls that each add one entry.

use super::conditions::key;
use super::table;
use crate::reader::facts::{Entry, Extent, Fallthrough, Operand, Table, TableForm};
use crate::reader::read::expressions::{call, index, is_string, member, operand, unwrapped};
use crate::reader::read::tree::Node;

pub fn read(node: Node<'_>, items: &[Node<'_>]) -> Option<Table> {
    let is_object = node.kind() == "object";
    table(
        TableForm::Literal,
        items
            .iter()
            .filter_map(|it| entry(*it, is_object))
            .collect(),
        Fallthrough::Unstated,
    )
}

fn entry(item: Node<'_>, is_in_object: bool) -> Option<Entry> {
    let (node, extent) = (unwrapped(item), item.extent());
    let after = |key: Node<'_>| Extent {
        start: key.extent().end,
        ..extent
    };
    let (key, body) = match node.kind() {
        "shorthand_property_identifier" => (Operand::Text(node.text().to_owned()), extent),
        "pair" | "keyed_element" | "field_initializer" | "assignment_expression" => {
            let first = node.first()?;
            let key = match first.kind() {
                "property_identifier" if is_in_object => Operand::Text(first.text().to_owned()),
                "computed_property_name" | "element_binding_expression" => operand(first.first()?)?,
                _ => operand(first)?,
            };
            (key, after(first))
        }
        // A pair in a list.
        "array" | "tuple" | "tuple_expression" | "initializer_expression" | "literal_value" => {
            let first = node.first().filter(|_| node.children().len() >= 2)?;
            (key(first)?, after(first))
        }
        // As in Jackson's `@Type(value = Opened.class, name = "opened")`.
        "annotation" => (operand(*node.find(is_string).first()?)?, extent),
        _ => {
            let first = *call(node)?.arguments.first()?;
            (key(first)?, after(first))
        }
    };
    Some(Entry {
        keys: vec![key],
        body,
        extent,
    })
}

/// `Map.of(key, value, ...)` and `Map.ofEntries(entry(key, value), ...)`.
pub fn of_arguments(node: Node<'_>) -> Option<Table> {
    let call = call(node)?;
    match call.name {
        "ofEntries" => read(node, &call.arguments),
        "of" if call.receiver?.text().contains("Map") => {
            let entry = |pair: &[Node<'_>]| {
                Some(Entry {
                    keys: vec![key(pair[0])?],
                    body: pair[1].extent(),
                    extent: Extent {
                        end: pair[1].extent().end,
                        ..pair[0].extent()
                    },
                })
            };
            table(
                TableForm::Literal,
                call.arguments.chunks_exact(2).filter_map(entry).collect(),
                Fallthrough::Unstated,
            )
        }
        _ => None,
    }
}

/// Statements in a row that each pass a key to one function, or index one map with a key.
pub fn call_runs(statements: &[Node<'_>]) -> Vec<Table> {
    let entries: Vec<Option<(&str, Entry)>> =
        statements.iter().map(|it| keyed_statement(*it)).collect();
    let mut runs: Vec<(&str, Vec<Entry>)> = Vec::new();
    for entry in entries {
        match (entry, runs.last_mut()) {
            (Some((target, entry)), Some((same, run))) if target == *same => run.push(entry),
            (Some((target, entry)), _) => runs.push((target, vec![entry])),
            (None, Some((target, _))) => *target = "",
            (None, None) => {}
        }
    }
    let tables = runs.into_iter().filter(|(_, run)| run.len() >= 2);
    tables
        .filter_map(|(_, run)| table(TableForm::Calls, run, Fallthrough::Unstated))
        .collect()
}

/// The function or the map that a statement gives a key to, and the entry that it makes.
fn keyed_statement(statement: Node<'_>) -> Option<(&str, Entry)> {
    let (node, extent) = (unwrapped(statement), statement.extent());
    let (target, key) = match call(node) {
        Some(call) if call.arguments.len() >= 2 => (
            call.name,
            call.arguments.iter().take(2).find_map(|it| key(*it))?,
        ),
        None if node.kind().starts_with("assignment") => {
            let (map, at) = index(unwrapped(node.field("left")?))?;
            (map.text(), key(at)?)
        }
        _ => return None,
    };
    Some((
        target,
        Entry {
            keys: vec![key],
            body: extent,
            extent,
        },
    ))
}

/// A chain of calls of one method, such as `.put("a", x).put("b", y)`.
pub fn call_chain(outermost: Node<'_>) -> Option<Table> {
    let (mut entries, mut node, mut method) = (Vec::new(), outermost, None);
    while let Some(call) = call(node)
        && let Some(receiver) = call.receiver
    {
        if let [first, _, ..] = call.arguments.as_slice()
            && let Some(key) = key(*first)
            && *method.get_or_insert(call.name) == call.name
        {
            let name = node
                .field("name")
                .or_else(|| Some(member(node.field("function")?)?.1))?;
            let extent = Extent {
                start: name.extent().start - 1,
                ..node.extent()
            };
            entries.push(Entry {
                keys: vec![key],
                body: extent,
                extent,
            });
        }
        node = receiver;
    }
    entries.reverse();
    table(TableForm::Calls, entries, Fallthrough::Unstated).filter(|it| it.entries.len() >= 2)
}
