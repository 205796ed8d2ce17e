//! The files that a new hook gets, where each sibling has files of its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::comments::name_of;
use super::edits::{apply, removal};
use super::hooks::{Copied, HookWriter};
use super::imports::identifiers;
use super::outline::Item;
use super::spelling::core_of;
use super::units::{Hole, Unit};
use crate::reader::infer::shares;
use crate::text::lang::Lang;

impl<'t> HookWriter<'_, 't> {
    /// The file that `hook` gets, where the template's file or folder is named after its own hook.
    pub(super) fn own_file(&self, template: &Unit<'t>, hook: usize) -> Option<PathBuf> {
        let (context, old) = (self.context, &template.file().relative);
        let segment = |text: &str| {
            let stem = text.split('.').next()?;
            let (owner, affix) = context
                .surface
                .names
                .find(stem)
                .filter(|(it, _)| *it == template.owner)?;
            let hole = Hole {
                leaf: 0..stem.len(),
                core: core_of(stem, &affix)?,
                owner,
                affix,
                is_string: false,
            };
            Some(apply(
                text,
                0,
                vec![(hole.core.clone(), context.fill(text, &hole, hook))],
            ))
        };
        let new: PathBuf = old
            .iter()
            .map(|it| {
                it.to_str()
                    .and_then(segment)
                    .map_or_else(|| Path::new(it).to_owned(), PathBuf::from)
            })
            .collect();
        let is_its_own = || {
            let all = context.layout().holes(template.file(), 0..usize::MAX);
            shares::is_usual(
                all.iter().filter(|it| it.owner == template.owner).count(),
                all.len(),
            )
        };
        (new != *old && is_its_own()).then_some(new)
    }

    /// The file of `model`, with its header and imports, `units`, the helpers that those use, and
    /// the code that most siblings' files have word for word.
    pub(super) fn file_text(
        &self,
        model: &Unit<'t>,
        units: Vec<Copied<'_, 't>>,
        hook: usize,
    ) -> String {
        let (file, list) = (model.file(), &model.list);
        let is_heading = |kind: &str| {
            let declares = ["_declaration", "_item", "_definition", "_statement"]
                .iter()
                .any(|it| kind.ends_with(it));
            !declares
                || ["import", "package", "use_", "namespace", "attribute"]
                    .iter()
                    .any(|it| kind.contains(it))
        };
        let peers = self
            .siblings
            .iter()
            .filter(|it| **it != model.owner)
            .filter_map(|it| {
                let mut units = self.context.layout().units_of(*it);
                units.find(|it| it.role == model.role && self.own_file(it, hook).is_some())
            });
        let peers = Vec::from_iter(peers.map(Unit::file));
        let is_kept = |item: &Item| {
            let having = peers.iter().filter(|it| it.text.contains(list.text(item)));
            units.iter().any(|(it, _)| it.item().code == item.code)
                || is_heading(item.node().kind())
                || shares::is_usual(having.count(), peers.len())
        };
        let mut dropped =
            BTreeSet::from_iter((0..list.items.len()).filter(|it| !is_kept(&list.items[*it])));
        // Where each file is a module, a helper of the model's file is out of the copy's reach.
        let is_used = |index: usize, dropped: &BTreeSet<usize>| {
            let name = name_of(list.items[index].node())
                .filter(|it| self.context.surface.names.find(it).is_none());
            let mut kept = (0..list.items.len()).filter(|it| !dropped.contains(it));
            name.is_some_and(|name| {
                kept.any(|it| identifiers(list.text(&list.items[it])).any(|it| it == name))
            })
        };
        while matches!(file.lang, Lang::Node | Lang::Python | Lang::Rust)
            && let Some(helper) = dropped.iter().copied().find(|it| is_used(*it, &dropped))
        {
            dropped.remove(&helper);
        }
        let mut edits = removal(list, &dropped);
        let first = units
            .iter()
            .map(|(it, _)| it.item().start)
            .min()
            .unwrap_or(0);
        edits.extend(self.context.renames(file, 0..first, model.owner, hook));
        edits.extend(
            units
                .into_iter()
                .filter(|(it, _)| it.file().is(file))
                .flat_map(|(_, it)| it),
        );
        apply(&file.text, 0, edits)
    }
}
