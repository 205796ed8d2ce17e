//! The few forms of expression that the reader follows. The six grammars name them differently, but
//! build them alike.

use super::tree::{Node, unquote};
use crate::reader::facts::{Body, Operand, Path};

/// A call, or the creation of an object.
pub struct Call<'a> {
    /// What stands before the dot.
    pub receiver: Option<Node<'a>>,
    pub name: &'a str,
    pub arguments: Vec<Node<'a>>,
}

pub fn is_string(node: Node<'_>) -> bool {
    let kind = node.kind();
    node.is_named()
        && (kind == "string" || kind == "template_string" || kind.ends_with("string_literal"))
}

/// The content of a string literal that has nothing interpolated.
pub fn string<'a>(node: Node<'a>) -> Option<&'a str> {
    let is_plain = || {
        !node.text().contains('{')
            || !node
                .children()
                .iter()
                .any(|it| matches!(it.kind(), "interpolation" | "template_substitution"))
    };
    (is_string(node) && is_plain()).then(|| unquote(node.text()))
}

/// The expression inside parentheses, casts, `await`, references and other such wrappers.
pub fn unwrapped(mut node: Node<'_>) -> Node<'_> {
    loop {
        let inner = match node.kind() {
            "parenthesized_expression"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
            | "literal_element"
            | "try_expression"
            | "postfix_unary_expression"
            | "collection_element"
            | "expression_element"
            | "expression_statement" => node.first(),
            "cast_expression"
            | "argument"
            | "attribute_argument"
            | "await"
            | "await_expression"
            | "reference_expression"
            | "pointer_type"
            | "type" => node.last(),
            "expression_list" => Some(node.children())
                .filter(|it| it.len() == 1)
                .map(|it| it[0]),
            _ => None,
        };
        match inner {
            Some(inner) => node = inner,
            None => return node,
        }
    }
}

/// The two sides of the last dot in `a.b.c` or `a::b::c`.
pub fn member(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    match node.kind() {
        "field_expression"
        | "selector_expression"
        | "attribute"
        | "member_expression"
        | "member_access_expression"
        | "field_access"
        | "scoped_identifier"
        | "scoped_type_identifier"
        | "qualified_name"
        | "qualified_type"
        | "nested_identifier"
        | "nested_type_identifier"
        | "member_type"
        | "alias_qualified_name" => {
            let children = node.children();
            Some((*children.first()?, *children.last()?)).filter(|_| children.len() > 1)
        }
        "conditional_access_expression" => Some((node.first()?, node.last()?.field("name")?)),
        _ => None,
    }
}

fn simple_name(node: Node<'_>) -> Option<&str> {
    match node.kind() {
        "generic_name" => node.first().map(Node::text),
        "crate" | "super" | "predefined_type" => Some(node.text()),
        kind => (kind.contains("identifier") && node.is_leaf())
            .then(|| node.text().trim_start_matches("r#").trim_start_matches('@')),
    }
}

/// A name with its qualifiers, without `this`, `self` and generic arguments.
pub fn path(node: Node<'_>) -> Option<Path> {
    let (mut names, mut node) = (Vec::new(), unwrapped(node));
    loop {
        if let Some((left, right)) = member(node) {
            names.push(simple_name(right)?.to_owned());
            node = unwrapped(left);
            continue;
        }
        match node.kind() {
            "generic_type"
            | "generic_function"
            | "generic_type_with_turbofish"
            | "instantiation_expression" => node = node.first()?,
            "dotted_name" => {
                break names.extend(node.children().iter().rev().map(|it| it.text().to_owned()));
            }
            _ if matches!(node.text(), "this" | "self") && !names.is_empty() => break,
            _ => break names.push(simple_name(node)?.to_owned()),
        }
    }
    names.reverse();
    Some(names)
}

/// The last segment of a name, whatever stands before it.
pub fn last_name(node: Node<'_>) -> Option<&str> {
    let node = unwrapped(node);
    let node = if node.kind().starts_with("generic_") && node.kind() != "generic_name" {
        node.first()?
    } else {
        node
    };
    simple_name(member(node).map_or(node, |(_, right)| right))
}

pub fn call(node: Node<'_>) -> Option<Call<'_>> {
    let callee = match node.kind() {
        "call" | "call_expression" | "invocation_expression" => node.field("function")?,
        "method_invocation" => {
            return Some(Call {
                receiver: node.field("object"),
                name: node.field_text("name"),
                arguments: node.children_in("arguments"),
            });
        }
        "new_expression" => node.field("constructor")?,
        "object_creation_expression" => node.field("type")?,
        "implicit_object_creation_expression" => {
            return Some(Call {
                receiver: None,
                name: "new",
                arguments: node.child("argument_list")?.children(),
            });
        }
        _ => return None,
    };
    let plain = if callee.kind() == "generic_function" {
        callee.first()?
    } else {
        callee
    };
    Some(Call {
        receiver: member(plain).map(|(left, _)| left),
        name: last_name(callee)?,
        arguments: node.children_in("arguments"),
    })
}

/// The two parts of `a[b]`.
pub fn index(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    match node.kind() {
        "subscript" | "subscript_expression" | "index_expression" | "array_access" => {
            Some((node.first()?, node.last()?))
        }
        "element_access_expression" => Some((node.first()?, node.last()?.first()?)),
        _ => None,
    }
}

/// The operands and the operator of a comparison or of any other operation with two sides.
pub fn binary(node: Node<'_>) -> Option<(Node<'_>, &str, Node<'_>)> {
    match node.kind() {
        "binary_expression" | "boolean_operator" | "binary_operator" => Some((
            node.field("left")?,
            node.field_text("operator"),
            node.field("right")?,
        )),
        "comparison_operator" => Some((node.first()?, node.field_text("operators"), node.last()?)),
        _ => None,
    }
}

pub fn operand(node: Node<'_>) -> Option<Operand> {
    let node = unwrapped(node);
    if let Some(text) = string(node) {
        return Some(Operand::Text(text.to_owned()));
    }
    match (node.kind(), call(node)) {
        ("typeof_expression" | "class_literal", _) => path(node.first()?).map(Operand::Name),
        (
            _,
            Some(Call {
                receiver: None,
                name: "nameof",
                arguments,
            }),
        ) => Some(Operand::Text(last_name(*arguments.first()?)?.to_owned())),
        (
            _,
            Some(Call {
                receiver: None,
                name: "string" | "str",
                arguments,
            }),
        ) => path(*arguments.first()?).map(Operand::Name),
        _ => {
            let mut path = path(node)?;
            // As in Python's `Kind.A.value`.
            path.truncate(
                path.len()
                    - usize::from(
                        path.len() > 2 && path[path.len() - 1].eq_ignore_ascii_case("value"),
                    ),
            );
            Some(Operand::Name(path))
        }
    }
}

/// The value of a constant: a string or a name, perhaps in a wrapper such as `new Kind("a")`.
pub fn constant_value(node: Node<'_>) -> Option<Operand> {
    let wrapped = || match call(unwrapped(node))?.arguments.as_slice() {
        [only] => string(unwrapped(*only)).map(|it| Operand::Text(it.to_owned())),
        _ => None,
    };
    operand(node).or_else(wrapped)
}

/// Whether the body of the function `name` does any work.
pub fn body(node: Option<Node<'_>>, name: &str) -> Body {
    let Some(node) = node else {
        return Body::Abstract;
    };
    let mut statements = node
        .flatten(&[
            "block",
            "statement_block",
            "statement_list",
            "arrow_expression_clause",
        ])
        .into_iter();
    match statements.find(|it| !is_idle(*it)) {
        None => Body::Trivial,
        Some(only) if statements.next().is_none() && forwards(only, name) => Body::Forwards,
        Some(_) => Body::Other,
    }
}

/// Whether a statement passes plain names on to another object's method `name`.
fn forwards(statement: Node<'_>, name: &str) -> bool {
    let value = match statement.kind() {
        "return_statement" => statement.first(),
        _ => Some(statement),
    };
    let found = value.and_then(|it| call(unwrapped(it)));
    // C# awaits `Next.OpenAsync(input).ConfigureAwait(false)`.
    let found = found.and_then(|it| match it.name {
        "ConfigureAwait" => call(it.receiver?),
        _ => Some(it),
    });
    let is_passed_on = |it: &Node<'_>| {
        unwrapped(*it).is_leaf() || it.kind().contains("splat") || it.kind() == "spread_element"
    };
    found.is_some_and(|it| {
        it.name == name
            && it
                .receiver
                .is_some_and(|it| !matches!(it.text(), "this" | "self"))
            && it.arguments.iter().all(is_passed_on)
    })
}

fn is_idle(statement: Node<'_>) -> bool {
    const MAX_IDLE_BYTES: usize = 200;
    const WRAPPERS: &[&str] = &[
        "Ok",
        "Some",
        "resolve",
        "completedFuture",
        "FromResult",
        "just",
        "of",
        "pin",
        "ready",
        "ValueTask",
        "new",
    ];
    let (node, text) = (unwrapped(statement), statement.text());
    let is_work = |it: Node<'_>| match call(it) {
        Some(call) => !call.arguments.is_empty() && !WRAPPERS.contains(&call.name),
        None => matches!(it.text(), "this" | "self") || it.kind().contains("assignment"),
    };
    let is_refusal = || {
        [
            "NotImplemented",
            "NOT_IMPLEMENTED",
            "not implemented",
            "Unsupported",
        ]
        .iter()
        .any(|it| text.contains(it))
    };
    match node.kind() {
        "string" | "pass_statement" | "delete_statement" | "empty_statement" => true,
        "raise_statement" | "throw_statement" | "throw_expression" => is_refusal(),
        _ if text.starts_with("return Promise.reject(") && is_refusal() => true,
        _ if ["_ = ", "let _ = ", "void "]
            .iter()
            .any(|it| text.starts_with(it)) =>
        {
            true
        }
        // A call that stands as a statement is there for its effect.
        _ if statement.kind() == "expression_statement" && call(node).is_some() => false,
        kind => {
            text.len() <= MAX_IDLE_BYTES
                && (kind == "return_statement" || !kind.ends_with("_statement"))
                && node.find(is_work).is_empty()
        }
    }
}
