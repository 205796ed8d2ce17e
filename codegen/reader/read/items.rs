//! The declarations in a body, each with the comment and the attributes that stand above it.

use std::sync::LazyLock;

use regex::Regex;

use super::tree::Node;
use crate::reader::facts::Extent;

pub struct Item<'a> {
    pub node: Node<'a>,
    /// Rust's attributes and TypeScript's decorators, which the grammars keep outside the node.
    pub attributes: Vec<Node<'a>>,
    comments: Vec<Node<'a>>,
    /// From the comment or the first attribute to the end, with a closing `;`.
    pub extent: Extent,
}

/// The named children of `body`. What C#'s `#if` holds counts as standing in the body itself.
pub fn items<'a>(body: impl Into<Option<Node<'a>>>) -> Vec<Item<'a>> {
    let mut found: Vec<Item> = Vec::new();
    let (mut attributes, mut comments): (Vec<Node>, Vec<Node>) = (Vec::new(), Vec::new());
    let mut pending = body.into().map_or_else(Vec::new, Node::tokens);
    pending.reverse();
    let mut previous_end = 0;
    while let Some(node) = pending.pop() {
        let extent = node.extent();
        let gap = node
            .source
            .get(previous_end..extent.start as usize)
            .unwrap_or_default();
        previous_end = extent.start as usize + node.text().trim_end().len();
        if attributes.is_empty()
            && gap.matches('\n').nth(1).is_some()
            && !comments
                .last()
                .is_some_and(|it| it.text().starts_with("/**"))
        {
            comments.clear();
        }
        match node.kind() {
            _ if node.is_comment() => comments.extend(starts_line(node).then_some(node)),
            "attribute_item" | "decorator" => attributes.push(node),
            "preproc_if" | "preproc_else" | "preproc_elif" => {
                let is_off = node.field_text("condition") == "false";
                let kept = |it: &Node| !is_off || it.kind().starts_with("preproc_el");
                pending.extend(node.tokens().into_iter().filter(kept).rev());
            }
            ";" if gap.is_empty() => found
                .last_mut()
                .into_iter()
                .for_each(|it| it.extent.end = extent.end),
            kind if !node.is_named() || kind.starts_with("preproc") => {}
            _ => {
                let start = comments
                    .iter()
                    .chain(&attributes)
                    .map(|it| it.extent().start)
                    .min();
                found.push(Item {
                    node,
                    extent: Extent {
                        start: start.unwrap_or(extent.start),
                        ..extent
                    },
                    attributes: std::mem::take(&mut attributes),
                    comments: std::mem::take(&mut comments),
                });
            }
        }
    }
    found
}

fn starts_line(node: Node<'_>) -> bool {
    let before = node.source[..node.extent().start as usize].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with(['\n', '{', '('])
}

impl<'a> Item<'a> {
    /// A node that has nothing above it.
    pub fn bare(node: Node<'a>) -> Self {
        Self {
            node,
            attributes: Vec::new(),
            comments: Vec::new(),
            extent: node.extent(),
        }
    }

    /// The same declaration, seen from a node inside it, such as the class in `export class`.
    pub fn at(&self, node: Node<'a>) -> Self {
        Self {
            node,
            attributes: self.attributes.clone(),
            comments: self.comments.clone(),
            extent: self.extent,
        }
    }

    /// The prose of its comment, without markers and tags.
    pub fn doc(&self) -> Option<String> {
        let lines = self
            .comments
            .iter()
            .flat_map(|it| it.text().trim_end().trim_end_matches("*/").lines());
        let lines = lines.map(|line| line.trim().trim_start_matches(['/', '*', '#', '!']).trim());
        prose(lines.take_while(|line| !line.starts_with('@')))
    }
}

/// Joins the lines of each paragraph, and turns the markup of XML docs and Javadoc into Markdown.
pub fn prose<'a>(lines: impl Iterator<Item = &'a str>) -> Option<String> {
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"<(?:see|paramref) [a-z]+="([^"]*)" ?/>|<c>([^<]*)</c>|<code>([^<]*)</code>|\{@(?:code|link) ([^}]*)\}"#).expect("the pattern is valid")
    });
    let mut text = String::new();
    for line in lines.map(str::trim) {
        let line = line
            .strip_prefix("<p>")
            .inspect(|_| text.push('\n'))
            .unwrap_or(line);
        match line {
            "" => text.push('\n'),
            _ if text.ends_with('\n') || line.starts_with("- ") => text.extend(["\n", line]),
            _ => text.extend([" ", line]),
        }
    }
    let summary = text
        .split_once("<summary>")
        .and_then(|(_, rest)| rest.split_once("</summary>"));
    let text = summary
        .map_or(text.as_str(), |(summary, _)| summary)
        .trim()
        .replace("\n\n\n", "\n\n");
    match text.contains(['<', '{']) {
        true => Some(CODE.replace_all(&text, "`$1$2$3$4`").into_owned())
            .filter(|it| !it.starts_with("<inheritdoc")),
        false => Some(text).filter(|it| !it.is_empty()),
    }
}
