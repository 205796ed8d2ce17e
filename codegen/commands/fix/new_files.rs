//! The files that a new hook gets, where each sibling has files of its own.

use super::edits::{apply, removal};
use super::hooks::{Copied, HookWriter};
use super::spelling::core_of;
use super::units::{Hole, Unit};
use crate::reader::infer::shares;
use std::path::{Path, PathBuf};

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

    /// The file of `model`, with its header and imports, and no declarations but `units`.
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
        let is_kept = |index: &usize| {
            units
                .iter()
                .any(|(it, _)| it.item().code == list.items[*index].code)
                || is_heading(list.items[*index].node().kind())
        };
        let mut edits = removal(
            list,
            &(0..list.items.len()).filter(|it| !is_kept(it)).collect(),
        );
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
