//! Every place where an SDK has the same thing for several hooks.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;

use super::imports::identifiers;
use super::outline::List;
use super::spelling::core_of;
use super::units::{self, Family, Hole, Owners, Unit, within};
use crate::reader::file::{Author, File};
use crate::reader::names::{Affix, HookNames, direction_of, is_role_word};
use crate::reader::read::FileKind;
use crate::reader::surface::Surface;

pub struct Layout<'t> {
    holes: HashMap<*const File, Vec<Hole>>,
    by_hook: HashMap<usize, Vec<Unit<'t>>>,
    pub families: Vec<Family<'t>>,
    /// The owner of each unit, by its file and where it starts.
    owners: HashMap<(*const File, usize), usize>,
}

impl<'t> Layout<'t> {
    pub fn of(surface: &Surface<'t>) -> Self {
        let files = surface
            .choice
            .files
            .iter()
            .filter(|it| it.author == Author::Person && it.kind == FileKind::Source);
        let mut all: Vec<(&File, Vec<Hole>)> = files
            .map(|file| (*file, holes_in(file, &surface.names)))
            .collect();
        let mut users: HashMap<Affix, BTreeSet<usize>> = HashMap::default();
        for hole in all.iter().flat_map(|(_, it)| it) {
            users
                .entry(hole.affix.clone())
                .or_default()
                .insert(hole.owner);
        }
        // `SessionStartBanner` has a hook's name by chance, unless other hooks have a `Banner` too.
        let is_convention = |affix: &Affix| {
            users[affix].len() > 1
                || affix
                    .words()
                    .all(|it| is_role_word(it) || direction_of([it].into_iter()).is_some())
        };
        let mut units = Vec::new();
        for (file, holes) in &mut all {
            holes.retain(|it| is_convention(&it.affix));
            let declares = |name: &str| surface.names.find(name).is_some();
            let facts = file.facts();
            let is_worth_parsing = holes.iter().any(|it| it.owner != holes[0].owner)
                || facts.types.iter().any(|it| declares(&it.name))
                || facts.extensions.iter().any(|it| declares(&it.type_name))
                || declares(file.stem());
            if is_worth_parsing {
                units.extend(units::find(file, file.root(), holes, Owners::Hooks));
            }
        }
        let mut by_hook: HashMap<usize, Vec<Unit>> = HashMap::default();
        units
            .iter()
            .for_each(|it| by_hook.entry(it.owner).or_default().push(it.clone()));
        Self {
            holes: all
                .into_iter()
                .map(|(file, holes)| (std::ptr::from_ref(file), holes))
                .collect(),
            families: units::families(&units),
            owners: units
                .iter()
                .map(|it| ((std::ptr::from_ref(it.file()), it.item().code), it.owner))
                .collect(),
            by_hook,
        }
    }

    pub fn holes(&self, file: &File, range: Range<usize>) -> &[Hole] {
        self.holes
            .get(&std::ptr::from_ref(file))
            .map_or(&[], |it| within(it, range))
    }

    pub fn units_of(&self, hook: usize) -> impl Iterator<Item = &Unit<'t>> {
        self.by_hook.get(&hook).into_iter().flatten()
    }

    pub fn owner_of(&self, list: &List<'_>, index: usize) -> Option<usize> {
        self.owners
            .get(&(std::ptr::from_ref(list.file), list.items[index].code))
            .copied()
    }
}

fn holes_in(file: &File, names: &HookNames) -> Vec<Hole> {
    let facts = file.facts();
    let mut leaves = Vec::from_iter(
        facts
            .code
            .atoms
            .iter()
            .map(|it| (it.extent.range(), it.is_string)),
    );
    // The atoms leave imports out.
    let statements = BTreeSet::from_iter(facts.imports.iter().map(|it| it.extent));
    for extent in statements {
        let start = |name: &str| name.as_ptr().addr() - file.text.as_ptr().addr();
        let words = identifiers(file.slice(extent));
        leaves.extend(words.map(|it| (start(it)..start(it) + it.len(), false)));
    }
    leaves.sort_by_key(|(range, _)| range.start);
    leaves.dedup_by_key(|(range, _)| range.start);
    let mut known = HashMap::default();
    let hole = |(leaf, is_string): (Range<usize>, bool)| {
        let text = file.text.get(leaf.clone())?;
        let find = || match names.by_wire(text) {
            Some(hook) => Some((hook, Affix::default(), 0..text.len())),
            None => names
                .find(text)
                .and_then(|(hook, affix)| Some((hook, affix.clone(), core_of(text, &affix)?))),
        };
        let (owner, affix, core) = known.entry(text).or_insert_with(find).clone()?;
        Some(Hole {
            core: leaf.start + core.start..leaf.start + core.end,
            leaf,
            owner,
            affix,
            is_string,
        })
    };
    leaves.into_iter().filter_map(hole).collect()
}
