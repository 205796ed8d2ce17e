//! Finds types that repeat all of a payload's fields, such as one that every event is first read into.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::context::Context;
use super::members::owner_of;
use crate::reader::file::{Author, File};
use crate::reader::resolve::{Decl, Symbol};
use crate::reader::surface::{Payload, Surface};
use crate::text::lang::Lang;

/// With fewer fields than this, two types may be alike by chance.
pub const MIN_FIELDS: usize = 4;

/// By a field's name, the hand-written types that have it and are no payload.
pub struct Supersets<'t>(HashMap<&'t str, Vec<Decl<'t>>>);

impl<'t> Supersets<'t> {
    pub fn new(context: &Context<'t>) -> Self {
        let fields = context.all_payloads().flat_map(|it| &it.payload.fields);
        let payloads = HashSet::<_>::from_iter(fields.filter_map(owner_of));
        let mut by_field: HashMap<&str, Vec<Decl>> = HashMap::default();
        for file in files(context).filter(|it| it.author == Author::Person) {
            let types = file.facts().types.iter().map(|ty| Decl { file, ty });
            for decl in types.filter(|it| {
                it.ty.fields.len() >= MIN_FIELDS
                    && !payloads.contains(it)
                    && context.surface.names.find(it.name()).is_none()
            }) {
                for field in &decl.ty.fields {
                    by_field.entry(&field.name).or_default().push(decl);
                }
            }
        }
        Self(by_field)
    }

    pub fn of(&self, payload: &Payload<'t>) -> Vec<Decl<'t>> {
        let having = |name: &str| self.0.get(name).map_or(&[][..], Vec::as_slice);
        let lists = Vec::from_iter(payload.fields.iter().map(|it| having(&it.name)));
        let shortest = lists
            .iter()
            .min_by_key(|it| it.len())
            .filter(|_| lists.len() >= MIN_FIELDS);
        let has_all = |decl: &Decl<'t>| {
            let has = |name: &str| decl.ty.fields.iter().any(|it| it.name == name);
            payload.fields.iter().all(|it| has(&it.name))
        };
        shortest
            .copied()
            .unwrap_or_default()
            .iter()
            .copied()
            .filter(has_all)
            .collect()
    }
}

/// The files that name hooks, and those that the list of hooks imports from in Python.
fn files<'t>(context: &Context<'t>) -> impl Iterator<Item = &'t File> {
    let Surface {
        program, choice, ..
    } = context.surface;
    let list = choice.chosen.first().map(|it| it.listing.at.file);
    let imported = list
        .filter(|it| it.lang == Lang::Python)
        .into_iter()
        .flat_map(|file| {
            let imports = file.facts().imports.iter();
            imports.filter_map(|it| match program.imported_module(file, it) {
                Symbol::Module(module, _) => Some(module),
                _ => None,
            })
        });
    let all = choice.files.iter().copied().chain(imported);
    BTreeMap::from_iter(all.map(|it| (&it.relative, it))).into_values()
}
