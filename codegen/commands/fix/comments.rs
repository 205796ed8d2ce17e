//! Gives a copy its own comments. Only wording that the siblings share is kept.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::comment_syntax::{Parts, wrapped};
use super::edits::{Edit, apply};
use super::imports::identifiers;
use super::outline::{Item, declared_name, indent_at, line_end, line_start, range, starts_line};
use super::sentences::go_sentence;
use super::spelling::{Speller, mentions};
use crate::reader::file::File;
use crate::reader::names::{key, most_common};
use crate::reader::read::tree::Node;
use crate::text::lang::Lang;
use crate::text::naming::words;

/// A run of comment lines, a block comment or a docstring.
pub struct Comment<'t> {
    file: &'t File,
    pub range: Range<usize>,
    /// The name of what it documents. None for a comment among statements.
    pub subject: Option<&'t str>,
    /// Whether it documents the item itself, and nothing inside it.
    pub is_head: bool,
}

/// The comments of a sibling's item, and that sibling's name in words.
pub struct Peer<'t> {
    pub comments: Vec<Comment<'t>>,
    pub name: Vec<String>,
}

/// What a copy says in place of its model's words.
#[derive(Default)]
pub struct Wording {
    /// From the schema.
    pub description: Option<String>,
    /// Whether the description counts even where the siblings share a sentence.
    pub prefers_description: bool,
    /// What to say if there is neither.
    pub fallback: String,
    /// The new name of what is documented.
    pub subject: String,
    /// The [`key`] of each parameter that the copy will lose.
    pub lost: Vec<String>,
}

pub fn of_item<'t>(file: &'t File, item: &Item<'t>) -> Vec<Comment<'t>> {
    let own = name_of(item.node());
    let mut found = Vec::new();
    let above = file.text[item.start..item.code].trim_end();
    if !above.is_empty() {
        found.push(Comment {
            file,
            range: item.start..item.start + above.len(),
            subject: own,
            is_head: true,
        });
    }
    // In Rust, a doc comment may also stand below the attributes.
    let attributes = &file.text[item.code..range(item.node()).start.max(item.code)];
    if let Some((first, last)) = attributes.find("/// ").zip(attributes.rfind("///"))
        && !attributes[first..last].contains("#[")
    {
        found.push(Comment {
            file,
            range: item.code + first..line_end(&file.text, item.code + last),
            subject: own,
            is_head: true,
        });
    }
    let mut pending: Vec<(Node, Option<&str>)> = item.nodes.iter().map(|it| (*it, own)).collect();
    while let Some((node, around)) = pending.pop() {
        let tokens = node.tokens();
        let is_docstring = |it: &Node| {
            file.lang == Lang::Python
                && it.kind() == "expression_statement"
                && it.first().is_some_and(|it| it.kind() == "string")
        };
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let mut own_range = range(*token);
            at += 1;
            if is_docstring(token) {
                let before = at.checked_sub(2).and_then(|it| name_of(tokens[it]));
                let subject = before.or(around);
                found.push(Comment {
                    file,
                    range: own_range,
                    subject,
                    is_head: subject == own,
                });
            } else if token.is_comment() {
                let is_alone = starts_line(&file.text, own_range.start);
                while let Some(next) = tokens
                    .get(at)
                    .filter(|it| is_alone && it.is_comment() && !it.text().starts_with("/*"))
                {
                    (own_range.end, at) = (range(*next).end, at + 1);
                }
                let next = tokens[at..]
                    .iter()
                    .find(|it| it.is_named() && it.kind() != "attribute_item");
                let is_member = node.kind() != "block" || file.lang == Lang::Python;
                let subject = next
                    .filter(|_| is_alone && is_member && !node.kind().starts_with("statement"))
                    .and_then(|it| name_of(*it));
                found.push(Comment {
                    file,
                    range: own_range,
                    subject,
                    is_head: false,
                });
            } else if !token.is_leaf() && !token.is_too_deep() {
                pending.push((*token, declared_name(*token).map(Node::text).or(around)));
            }
        }
    }
    found
}

/// The name that a declaration of any form gives.
pub fn name_of(node: Node<'_>) -> Option<&str> {
    let inner = || match node.kind() {
        "expression_statement" => node.first()?.field("left").filter(|it| it.is_leaf()),
        "pair" => node.field("key"),
        kind if kind.ends_with("declaration") || kind == "export_statement" => {
            node.find_kind("variable_declarator").first()?.field("name")
        }
        _ => None,
    };
    declared_name(node).or_else(inner).map(Node::text)
}

/// `text` with the name `from` left blank and its white space made even, for comparing.
fn blanked(text: &str, from: &[String]) -> String {
    let edits = mentions(text, from)
        .into_iter()
        .map(|it| (it, "\0".to_owned()));
    let blank = apply(text, 0, edits.collect());
    Vec::from_iter(
        blank
            .split_whitespace()
            .map(|it| if it == "an" { "a" } else { it }),
    )
    .join(" ")
}

/// `text` with the name `to` wherever it has the name `from`.
pub fn renamed(text: &str, from: &[String], to: &[String], speller: &Speller) -> String {
    let edit = |at: Range<usize>| {
        let start = text[..at.start]
            .trim_end_matches(|it: char| it.is_alphanumeric() || it == '_')
            .len();
        let end = text.len()
            - text[at.end..]
                .trim_start_matches(|it: char| it.is_alphanumeric() || it == '_')
                .len();
        let new = speller.spell(to, &text[start..end], at.start - start..at.end - start);
        let article = if to[0].starts_with(['a', 'e', 'i', 'o']) {
            " an "
        } else {
            " a "
        };
        match [" a ", " an "]
            .into_iter()
            .find(|it| text[..at.start].ends_with(it))
        {
            Some(old) => (at.start - old.len()..at.end, format!("{article}{new}")),
            None => (at, new),
        }
    };
    apply(
        text,
        0,
        mentions(text, from).into_iter().map(edit).collect(),
    )
}

impl<'t> Comment<'t> {
    fn text(&self) -> &'t str {
        &self.file.text[self.range.clone()]
    }

    /// The edit that makes this comment of `from` one of `to`.
    pub fn rewrite(
        &self,
        from: &[String],
        to: &[String],
        peers: &[Peer<'_>],
        wording: Option<&Wording>,
        speller: &Speller,
    ) -> Edit {
        let subject = self.subject.map(|it| blanked(it, from));
        let twins: Vec<Vec<(Parts, &[String])>> = (peers.iter())
            .map(|peer| {
                let alike = peer
                    .comments
                    .iter()
                    .filter(|it| it.subject.map(|it| blanked(it, &peer.name)) == subject);
                alike
                    .map(|it| (Parts::of(it.text()), peer.name.as_slice()))
                    .collect()
            })
            .filter(|it: &Vec<_>| !it.is_empty())
            .collect();
        let is_shared = |text: &str| {
            let own = blanked(text, from);
            let has = |(parts, name): &(Parts, &[String])| {
                parts
                    .blocks
                    .iter()
                    .chain([&parts.summary])
                    .any(|it| blanked(it, name) == own)
            };
            let count = twins.iter().filter(|it| it.iter().any(has)).count();
            count > 0 && (count + 1) * 2 >= twins.len()
        };
        let mut parts = Parts::of(self.text());
        let of_others = || {
            let summaries = Vec::from_iter(
                twins
                    .iter()
                    .map(|it| (blanked(&it[0].0.summary, it[0].1), &it[0])),
            );
            let (usual, count) = most_common(summaries.iter().map(|(it, _)| it))?;
            let (_, (parts, name)) = summaries.iter().find(|(it, _)| it == usual)?;
            (count > 1 && count * 2 >= twins.len() && self.subject.is_some())
                .then(|| renamed(&parts.summary, name, to, speller))
        };
        let formula = is_shared(&parts.summary)
            .then(|| renamed(&parts.summary, from, to, speller))
            .or_else(of_others)
            .filter(|it| !it.is_empty() || wording.is_none_or(|it| it.description.is_none()));
        let Some(wording) = wording.filter(|_| self.subject.is_some()) else {
            return match formula.is_some() && parts.blocks.iter().all(|it| is_shared(it)) {
                true => (self.range.clone(), renamed(self.text(), from, to, speller)),
                false => (self.with_its_space(), String::new()),
            };
        };
        let (lang, indent) = (self.file.lang, indent_at(&self.file.text, self.range.start));
        let wrap = |text: &str| wrapped(lang, text, indent);
        let description = wording.description.as_deref();
        // Go's linters demand the name at the top level. Among fields, the SDK's habit decides.
        let is_named = lang == Lang::Go
            && (indent.is_empty() || self.subject.is_some_and(|it| parts.summary.starts_with(it)));
        parts.summary = match (formula, description) {
            (Some(formula), Some(more))
                if wording.prefers_description && (is_named || self.is_head) =>
            {
                format!("{formula}\n\n{}", wrap(more))
            }
            (Some(formula), _) if !wording.prefers_description || description.is_none() => formula,
            (_, text) if is_named => wrap(&go_sentence(
                &wording.subject,
                text.unwrap_or(&wording.fallback),
                &wording.fallback,
            )),
            (_, text) => wrap(text.unwrap_or(&wording.fallback)),
        };
        if lang == Lang::Java {
            parts.summary = parts.summary.replace("\n\n", "\n<p>\n");
        }
        let is_type = self
            .subject
            .is_some_and(|it| it.starts_with(char::is_uppercase));
        let block = |text: &String| match text.trim_start() {
            tag if tag.starts_with("@since")
                || tag.starts_with("@deprecated")
                || (is_type && tag.starts_with("@param")) =>
            {
                None
            }
            tag if parameter_of(tag).is_some_and(|it| wording.lost.contains(&key(it))) => None,
            _ if is_shared(text) => Some(renamed(text, from, to, speller)),
            _ => plain_tag(&renamed(text, from, to, speller), &wording.subject),
        };
        let was_apart = parts.blocks.iter().any(|it| it.starts_with("\n\n"));
        parts.blocks = parts.blocks.iter().filter_map(block).collect();
        if let Some(first) = parts
            .blocks
            .first_mut()
            .filter(|it| was_apart && !it.starts_with("\n\n"))
        {
            first.insert(0, '\n');
        }
        (self.range.clone(), parts.write(indent))
    }

    /// Whether documentation tools show it. Otherwise it may be a mere heading for what follows.
    pub fn is_doc(&self) -> bool {
        matches!(self.file.lang, Lang::Go | Lang::Python)
            || ["///", "/**"].iter().any(|it| self.text().starts_with(it))
    }

    /// Its range, with its whole lines if it has them to itself.
    pub fn with_its_space(&self) -> Range<usize> {
        let text = &self.file.text;
        match starts_line(text, self.range.start)
            && text[self.range.end..line_end(text, self.range.end)]
                .trim()
                .is_empty()
        {
            true => self.range.start..text.len() - text[self.range.end..].trim_start().len(),
            false => {
                text[..self.range.start]
                    .trim_end_matches([' ', '\t'])
                    .len()
                    .max(line_start(text, self.range.start))..self.range.end
            }
        }
    }
}

/// The parameter that a tag such as `@param name` is about.
fn parameter_of(tag: &str) -> Option<&str> {
    let rest = tag.strip_prefix("@param ");
    identifiers(rest.or_else(|| tag.strip_prefix("<param name="))?).next()
}

/// A tag for a parameter or a result, which linters want, with nothing but its name as its text.
fn plain_tag(block: &str, subject: &str) -> Option<String> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^(\s*@param\s+(\w+)\s+(?:- )?|\s*@returns?\s+|\s*<param name="(\w+)">|\s*<returns>)"#).expect("the pattern is valid")
    });
    let found = TAG.captures(block)?;
    let name = found
        .get(2)
        .or(found.get(3))
        .map_or(subject, |it| it.as_str());
    let mut name = words(name);
    match name[0].as_str() {
        "get" | "is" if name.len() > 1 => _ = name.remove(0),
        _ if found.get(2).or(found.get(3)).is_none() => name = vec!["result".to_owned()],
        _ => {}
    }
    let close = ["</param>", "</returns>"]
        .into_iter()
        .find(|it| block.trim_end().ends_with(it));
    Some(format!(
        "{}the {}{}",
        &found[1],
        name.join(" "),
        close.unwrap_or_default()
    ))
}
