//! Reads the tables, chains and renamings of a file, in one walk that needs no recursion.

mod chains;
mod conditions;
mod literals;
mod renames;
mod switches;

use super::expressions::{binary, is_string, string};
use super::revision::Revision;
use super::tree::Node;
use super::{go, rust};
use crate::reader::facts::{Atom, Code, Entry, Extent, Fallthrough, Table, TableForm};
use crate::text::lang::Lang;

/// What a node is a part of, where that whole has been read already.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Nothing,
    Condition,
    Branches,
    Calls,
    /// A value that is returned. There `{ decision: "block" }` is data, and no map of keys.
    Result,
}

pub fn read(lang: Lang, root: Node<'_>, earlier: Option<&Revision<'_>>) -> Code {
    let mut code = Code::default();
    let mut pending = vec![(root, Within::Nothing)];
    while let Some((node, within)) = pending.pop() {
        let (node, kind) = (node.as_top(), node.kind());
        if kind.contains("identifier") && node.is_leaf() || kind == "implicit_parameter" {
            code.atoms.push(Atom {
                extent: node.extent(),
                is_string: false,
            });
            continue;
        }
        if is_string(node)
            && let Some(content) = string(node)
        {
            let content = if lang == Lang::Go {
                go::json_tag(content).map_or(content, |(name, _)| name)
            } else {
                content
            };
            let start = (content.as_ptr() as usize - node.source.as_ptr() as usize) as u32;
            code.atoms.push(Atom {
                extent: Extent {
                    start,
                    end: start + content.len() as u32,
                },
                is_string: true,
            });
            continue;
        }
        let is_declaration = || {
            ["_declaration", "_definition", "_item"]
                .iter()
                .any(|it| kind.ends_with(it))
        };
        if earlier.is_some_and(|it| is_declaration() && it.reuse(node.extent(), &mut code)) {
            continue;
        }
        let children = live_children(lang, node);
        if children.is_empty() {
            continue;
        }
        let inside = note(&mut code, node, &children, within);
        pending.extend(children.into_iter().rev().map(|child| (child, inside)));
    }
    code.tables.sort_by_key(|it| it.extent);
    code.chains.sort_by_key(|it| it.extent);
    code.renames.sort_by_key(|it| it.extent);
    code
}

/// The children of a node, without imports, docstrings, and what is not compiled for users.
fn live_children(lang: Lang, node: Node<'_>) -> Vec<Node<'_>> {
    let mut children = node.children();
    match node.kind() {
        "import_statement"
        | "import_from_statement"
        | "import_declaration"
        | "use_declaration"
        | "using_directive" => children.clear(),
        "expression_statement" if children.len() == 1 && is_string(children[0]) => children.clear(),
        "preproc_if" if node.field_text("condition") == "false" => {
            children.retain(|it| it.kind().starts_with("preproc_el"))
        }
        "source_file" | "declaration_list" if lang == Lang::Rust => {
            let mut is_test = false;
            children.retain(|it| match it.kind() {
                "attribute_item" => {
                    is_test |= rust::is_test(it.text());
                    !is_test
                }
                _ => !std::mem::take(&mut is_test),
            });
        }
        _ => {}
    }
    children
}

/// Records what a node is. Returns what its children are a part of.
fn note(code: &mut Code, node: Node<'_>, children: &[Node<'_>], within: Within) -> Within {
    match node.kind() {
        "binary_expression" | "boolean_operator"
            if binary(node).is_some_and(|(_, operator, _)| chains::is_logical(operator)) =>
        {
            code.chains.extend(
                (within != Within::Condition)
                    .then(|| chains::of_condition(node))
                    .flatten(),
            );
            return Within::Condition;
        }
        "parenthesized_expression"
        | "unary_expression"
        | "prefix_unary_expression"
        | "not_operator"
            if within == Within::Condition =>
        {
            return within;
        }
        "block" | "statement_block" | "statement_list" | "constructor_body" | "module"
        | "program" => {
            code.tables.extend(conditions::in_block(children));
            code.tables.extend(literals::call_runs(children));
            code.chains.extend(chains::of_early_returns(children));
        }
        "ternary_expression" | "conditional_expression" => {
            code.tables.extend(
                (within != Within::Branches)
                    .then(|| conditions::of_branches(&[node], None))
                    .flatten(),
            );
            return Within::Branches;
        }
        "switch_body"
        | "switch_block"
        | "match_block"
        | "expression_switch_statement"
        | "type_switch_statement" => code.tables.extend(switches::read(node, children)),
        "switch_expression"
            if children.len() > 1 && children[1].kind() == "switch_expression_arm" =>
        {
            code.tables.extend(switches::read(node, children))
        }
        "match_statement" => code
            .tables
            .extend(switches::read(node, &node.children_in("body"))),
        "object"
        | "dictionary"
        | "literal_value"
        | "initializer_expression"
        | "field_initializer_list"
        | "array"
        | "list"
        | "tuple"
        | "set"
        | "array_expression"
        | "collection_expression"
        | "array_initializer"
        | "element_value_array_initializer" => {
            code.tables.extend(literals::read(node, children));
            code.chains.extend(chains::of_list(node, children));
            if within == Within::Result {
                return within;
            }
        }
        "return_statement" => return Within::Result,
        "pair"
            if within == Within::Result
                && children.last().is_some_and(|it| string(*it).is_some()) => {}
        "call" | "call_expression" | "invocation_expression" | "method_invocation" => {
            code.tables.extend(literals::of_arguments(node));
            code.chains.extend(chains::of_arguments(node));
            code.tables.extend(
                (within != Within::Calls)
                    .then(|| literals::call_chain(node))
                    .flatten(),
            );
            return Within::Calls;
        }
        "member_expression"
        | "attribute"
        | "field_expression"
        | "selector_expression"
        | "member_access_expression"
            if within == Within::Calls =>
        {
            return within;
        }
        _ => code.renames.extend(renames::read(node)),
    }
    Within::Nothing
}

fn table(form: TableForm, entries: Vec<Entry>, otherwise: Fallthrough) -> Option<Table> {
    let extent = Extent {
        start: entries.first()?.extent.start,
        end: entries.last()?.extent.end,
    };
    Some(Table {
        form,
        entries,
        otherwise,
        extent,
    })
}

/// What a default does with a key that no entry has.
fn fallthrough(default: Extent, source: &str) -> Fallthrough {
    const FAILURES: &[&str] = &[
        "throw ",
        "raise ",
        "panic",
        "unreachable!",
        "Err(",
        "Errorf(",
        "errors.New(",
        "bail!",
        "assert_never",
        "assertNever",
        "failedFuture",
        "reject(",
    ];
    const MAX_BYTES: usize = 1000;
    let text = source.get(default.range()).unwrap_or_default();
    let mut code = text[..text.floor_char_boundary(MAX_BYTES)]
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with(['/', '#', '*']));
    match code.any(|line| {
        FAILURES.iter().any(|it| {
            line.split("//")
                .next()
                .is_some_and(|code| code.contains(it))
        })
    }) {
        true => Fallthrough::Fails(default),
        false => Fallthrough::Runs(default),
    }
}
