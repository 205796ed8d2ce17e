//! Documents the new components of Java's records, which is done in the record's own comment.

use std::collections::BTreeSet;

use super::comment_syntax::wrapped;
use super::context::Context;
use super::edits::Edits;
use super::outline::{line_end, line_start};
use super::sentences::about_field;
use crate::commands::check::sdk::fields::Compared;
use crate::commands::check::sdk::pairing::Carrier;
use crate::reader::file::File;
use crate::reader::infer::shares;
use crate::reader::surface::Source;
use crate::text::lang::Lang;
use crate::text::naming::{uncapitalize, words};

/// A record's comment, if it has several lines.
struct Javadoc<'t> {
    file: &'t File,
    start: usize,
    /// Without its last line, which holds `*/`.
    text: &'t str,
}

pub fn may_need(file: &File) -> bool {
    file.lang == Lang::Java && file.text.contains("record ") && file.text.contains("/**")
}

/// Adds tags to a comment that has some, and to a new hook's if its siblings usually have them.
/// `is_new` tells whether a hook's property has just been written.
pub fn write<'t>(
    context: &Context<'t>,
    fresh: &BTreeSet<usize>,
    is_new: impl Fn(usize, &str) -> bool,
    edits: &mut Edits<'t>,
) {
    let records = context.all_payloads();
    let records = Vec::from_iter(records.filter_map(|it| Some((it, Javadoc::of(context, it)?))));
    let siblings = records.iter().filter(|(it, _)| !fresh.contains(&it.hook));
    let gaps = Vec::from_iter(siblings.clone().filter_map(|(_, it)| it.gap()));
    let usual = gaps.first().copied();
    let usual = usual.filter(|_| shares::is_usual(gaps.len(), siblings.count()));
    let mut done = BTreeSet::new();
    for (compared, doc) in &records {
        let gap = doc
            .gap()
            .or(usual.filter(|_| fresh.contains(&compared.hook)));
        let Some(gap) = gap.filter(|_| done.insert((&doc.file.relative, doc.start))) else {
            continue;
        };
        let carried = compared.properties.iter().zip(&compared.pairing.carriers);
        let mut new = Vec::from_iter(carried.filter_map(|(property, carrier)| match carrier {
            Carrier::Field(at) => Some((&compared.payload.fields[*at], *property)),
            _ => None,
        }));
        new.retain(|(field, property)| {
            matches!(field.source, Source::Declared(owner, _) if owner == compared.payload.decl())
                && is_new(compared.hook, &property.wire)
                && doc.tags().all(|(_, name, _)| name != field.name)
        });
        new.sort_by_key(|(field, _)| field.at.extent);
        let margin = doc.margin();
        let mut lines = String::new();
        if doc.tags().next().is_none() && !new.is_empty() && !doc.text.contains("* @") {
            lines = format!("{margin}\n");
        }
        for (field, property) in new {
            let about = about_field(context.model, property, "String");
            let about = about.unwrap_or_else(|| format!("The {}", words(&field.name).join(" ")));
            let hanging = format!("\n{margin}{}", gap.unwrap_or("     "));
            let about = wrapped(
                Lang::Java,
                &uncapitalize(about.trim_end_matches('.')),
                &hanging[4..],
            );
            let before = if gap.is_some() { &hanging } else { " " };
            let about = about.replace('\n', &hanging);
            lines.push_str(&format!("{margin} @param {}{before}{about}\n", field.name));
        }
        let at = doc.start + doc.end_of_tags();
        edits.replace(doc.file, [(at..at, lines)]);
    }
}

impl<'t> Javadoc<'t> {
    fn of(context: &Context<'t>, compared: &Compared<'t, 't>) -> Option<Self> {
        let decl = compared.payload.decl()?;
        let (file, start) = (decl.file, decl.ty.extent.start as usize);
        let node = context.declaration_at(file, decl.ty.at)?;
        let above = file.text.get(start..node.extent().start as usize)?;
        let text = &above[..line_start(above, above.find("*/")?)];
        let is_javadoc = text.starts_with("/**") && node.kind() == "record_declaration";
        is_javadoc.then_some(Self { file, start, text })
    }

    /// Each `@param`: where it starts, its name, and all that follows that name.
    fn tags(&self) -> impl Iterator<Item = (usize, &'t str, &'t str)> {
        let text = self.text;
        text.match_indices("* @param ")
            .filter_map(move |(at, mark)| {
                let rest = &text[at + mark.len()..];
                let (name, after) = rest.split_at(rest.find(char::is_whitespace)?);
                Some((at, name, after))
            })
    }

    /// None if it has no tag. Otherwise, where a tag's text starts on the line below its name, the
    /// spaces before that text.
    fn gap(&self) -> Option<Option<&'t str>> {
        let (.., after) = self.tags().next()?;
        let below = after.trim_start().strip_prefix('*');
        Some(below.map(|it| &it[..it.len() - it.trim_start_matches(' ').len()]))
    }

    /// What each of its lines starts with, up to the star.
    fn margin(&self) -> &'t str {
        let rest = &self.file.text[self.start + self.text.len()..];
        let line = &rest[..line_end(rest, 0)];
        &line[..=line.find('*').unwrap_or_default()]
    }

    /// The start of the line before which one more `@param` belongs.
    fn end_of_tags(&self) -> usize {
        let from = self.tags().last().map_or(0, |(at, ..)| at + 1);
        let other = self.text[from..].find("* @");
        other.map_or(self.text.len(), |at| line_start(self.text, from + at))
    }
}
