//! Hooks as the strings that a switch or a map in code tests for, in an SDK without types for them.

use super::{Listing, Member, Search, Standing, Style};
use crate::reader::facts::{Operand, Table};
use crate::reader::file::File;

pub fn find<'a>(search: &Search<'a, '_>) -> Vec<Listing<'a>> {
    let listing = |(file, table): (&'a File, &'a Table)| {
        let keys = table
            .entries
            .iter()
            .flat_map(|entry| entry.keys.iter().map(move |key| (entry, key)));
        let texts = keys.filter_map(|(entry, key)| match key {
            Operand::Text(text) => Some((file.span(entry.extent), text)),
            Operand::Name(_) => None,
        });
        let names = search.names?;
        (texts
            .clone()
            .filter(|(_, text)| names.by_wire(text).is_some())
            .count()
            >= 2)
            .then(|| Listing {
                style: Style::Table,
                standing: Standing::Working,
                name: file.stem().to_owned(),
                at: file.span(table.extent),
                decl: None,
                implied: Vec::new(),
                members: texts
                    .map(|(at, text)| Member {
                        value: Some(text.clone()),
                        ..Member::new(text, "entry", file.stem(), at, at)
                    })
                    .collect(),
            })
    };
    let tables = search.files.iter().flat_map(|file| {
        file.facts()
            .code
            .tables
            .iter()
            .map(move |table| (*file, table))
    });
    tables.filter_map(listing).collect()
}
