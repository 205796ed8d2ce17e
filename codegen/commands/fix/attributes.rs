//! Keeps what is true of one declaration alone, such as a validator or a deprecation, out of its copy.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::donors::Declaration;
use super::edits::Edit;
use super::outline::range;
use super::spelling::Speller;
use crate::reader::infer::shares;
use crate::reader::names::key;
use crate::reader::read::tree::Node;
use crate::reader::surface::Field;

/// Removes each attribute or annotation of `model` that few of `peers` have, unless it is a
/// serializer's or tells whether the value may be null. Those are mended to suit the new field.
pub fn unshared(model: &Declaration<'_>, peers: &[Declaration<'_>]) -> Vec<Edit> {
    static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
        let arguments = r#"(?:"(?:[^"\\]|\\.)*"|[^"\[\]])*"#;
        Regex::new(&format!(r"#\[(\w+){arguments}\]\s*")).expect("the pattern is valid")
    });
    static IS_MENDED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)serde|json|serial|datamember|null").expect("the pattern is valid")
    });
    let (text, start) = (&model.file.text, model.item.code);
    // Rust's attributes stand beside the field's node, and the others inside it.
    let above = &text[start..range(model.item.node()).start];
    let of_rust = ATTRIBUTE
        .find_iter(above)
        .map(|it| start + it.start()..start + it.end());
    let is_attribute = |it: Node| {
        matches!(
            it.kind(),
            "attribute_list" | "annotation" | "marker_annotation"
        )
    };
    let inside = model.item.node().find(is_attribute).into_iter().map(|it| {
        let at = range(it);
        at.start..text.len() - text[at.end..].trim_start().len()
    });
    let is_unshared = |attribute: &str| {
        let head = attribute
            .split(['(', '='])
            .next()
            .unwrap_or_default()
            .trim();
        let having = peers.iter().filter(|it| it.text().contains(head)).count();
        !IS_MENDED.is_match(attribute) && !shares::is_most(having, peers.len())
    };
    of_rust
        .chain(inside)
        .filter(|at| is_unshared(&text[at.clone()]))
        .map(|at| (at, String::new()))
        .collect()
}

/// Mends the keys other than `json` in the tag of a Go field that was copied from `old`. One that
/// holds the old name, as `yaml:"id"` does, gets the new name. Any other is left out.
pub fn go_tag(text: &str, old: &Field<'_>, new: &[String], speller: &Speller) -> String {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(\w+):"([^",]*)(?:[^"\\]|\\.)*""#).expect("the pattern is valid")
    });
    let Some((head, tag, tail)) = text.rsplit_once('`').and_then(|(rest, tail)| {
        let (head, tag) = rest.rsplit_once('`')?;
        Some((head, tag, tail))
    }) else {
        return text.to_owned();
    };
    let entries = Vec::from_iter(ENTRY.captures_iter(tag));
    let Some(json) = entries.iter().find(|it| &it[1] == "json") else {
        return text.to_owned();
    };
    let mend = |entry: &Captures| match &entry[2] {
        _ if &entry[1] == "json" => Some(entry[0].to_owned()),
        name if old.wire_names.iter().any(|it| it == name) => {
            Some(json[0].replacen("json", &entry[1], 1))
        }
        name if key(name) == key(&old.name) => {
            let spelled = speller.spell(new, name, 0..name.len());
            Some(format!("{}:\"{spelled}\"", &entry[1]))
        }
        _ => None,
    };
    let tag = Vec::from_iter(entries.iter().filter_map(mend)).join(" ");
    format!("{head}`{tag}`{tail}")
}

/// Whether a declaration starts with an attribute that marks it as deprecated.
pub fn is_deprecated(code: &str) -> bool {
    let lines = code.lines().map(str::trim);
    let mut attributes = lines.take_while(|it| it.starts_with(['@', '[', '#']));
    attributes.any(|it| it.to_lowercase().contains("deprecated") || it.contains("Obsolete"))
}
