//! Which of the files of earlier runs belong to this project, and which of those may be removed.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::manifest::{self, Listing};
use super::real_paths::{RealPaths, real_folder};
use super::{Generated, differs, files_of, is_marked};
use crate::config::Package;
use crate::text::lang::Lang;
use crate::text::prose::enumerate;

/// What becomes of the files that the manifest lists.
#[derive(Default)]
pub struct Settlement {
    pub removed: Vec<(Lang, PathBuf)>,
    /// What the next manifest lists beside the files of this run.
    pub still_listed: Vec<Listing>,
    pub warnings: Vec<String>,
}

impl Generated<'_> {
    /// `wanted` holds the real paths of this run's files. `changed` holds those that it overwrites.
    pub(super) fn settle(
        &self,
        listings: Vec<Listing>,
        wanted: &HashSet<PathBuf>,
        changed: &HashSet<PathBuf>,
        real: &mut RealPaths,
    ) -> Settlement {
        let project = Some(manifest::project_of(self.config));
        // A run of version 1 without `--lang` replaced the whole manifest. So if one of the packages
        // that it lists is ours, all of them are.
        let owns_unclaimed = self.langs.is_empty()
            && self.follows_config()
            && (listings.iter()).any(|it| it.project.is_none() && self.package_at(it).is_some());
        let (own, others): (Vec<_>, Vec<_>) = listings.into_iter().partition(|listing| {
            listing.project == project
                || (listing.project.is_none()
                    && (owns_unclaimed || self.package_at(listing).is_some()))
        });

        let mut settlement = Settlement::default();
        let mut in_use = wanted.clone();
        for mut listing in others {
            listing.files.retain(|file| file.exists());
            let before = listing.files.len();
            let folder = listing.folder().display().to_string();
            listing.files.retain(|it| !changed.contains(&real.of(it)));
            if let (Some(other), true) = (&listing.project, listing.files.len() < before) {
                settlement.warnings.push(format!(
                    "overwrote files in {folder} that were generated for `{other}`\n\
                     help: give each project its own `out` folder"
                ));
            }
            in_use.extend(listing.files.iter().map(|file| real.of(file)));
            settlement.still_listed.push(listing);
        }
        for mut listing in own {
            listing.project.clone_from(&project);
            if self.langs.is_empty() || self.langs.contains(&listing.lang) {
                let package = self.package_at(&listing);
                (listing.files).retain(|file| !in_use.contains(&real.of(file)) && is_marked(file));
                self.settle_leftovers(&mut listing, package, &mut settlement, real);
            }
            settlement.still_listed.push(listing);
        }
        settlement
    }

    /// Whether the packages go where a config says, and not where `--out` or `--schema` put them.
    fn follows_config(&self) -> bool {
        self.config.file.is_some() && self.config.redirected_from.is_none()
    }

    /// The project's package that has the language and the folder of `listing`.
    fn package_at(&self, listing: &Listing) -> Option<&Package> {
        self.config.packages.iter().find(|package| {
            package.lang == listing.lang
                && real_folder(&package.out) == real_folder(listing.folder())
        })
    }

    /// Takes the files that are not to be listed any more out of `listing`, which holds only
    /// leftovers. `package` is the one that is still generated in their folder.
    fn settle_leftovers(
        &self,
        listing: &mut Listing,
        package: Option<&Package>,
        settlement: &mut Settlement,
        real: &mut RealPaths,
    ) {
        let config = self.config;
        let own_folders = match &config.file {
            Some(file) if self.follows_config() => {
                vec![file.with_file_name(""), config.out.clone()]
            }
            _ => (config.packages.iter())
                .filter(|package| package.lang == listing.lang)
                .map(|package| package.out.clone())
                .collect(),
        };
        let own_folders = own_folders.iter().chain(package.map(|it| &it.out));
        let own_folders = Vec::from_iter(own_folders.map(|folder| real_folder(folder)));
        let (inside, outside): (Vec<_>, Vec<_>) = listing.files.drain(..).partition(|file| {
            let file = real.of(file);
            own_folders.iter().any(|folder| file.starts_with(folder))
        });

        let (edited, removed): (Vec<_>, Vec<_>) = match package {
            Some(package) if package.target.sources_only && !inside.is_empty() => {
                let packaging = self.packaging(package);
                let is_edited = |file: &PathBuf| {
                    let text = packaging.get(&real.of(file));
                    text.is_some_and(|text| differs(file, text).unwrap_or(true))
                };
                inside.into_iter().partition(is_edited)
            }
            _ => (Vec::new(), inside),
        };
        let removed = removed.into_iter().map(|file| (listing.lang, file));
        settlement.removed.extend(removed);
        if !edited.is_empty() {
            settlement.warnings.push(format!(
                "kept {}, which may hold your edits\n\
                 help: with `sources-only` hookgen no longer writes there, so remove the \
                 \"Code generated\" line",
                names(&edited)
            ));
        }
        if !self.follows_config() {
            // The config's own run still needs to know them.
            listing.files = outside;
        } else if !outside.is_empty() {
            // A copy of a project has a copy of its manifest, which lists the original's files.
            settlement.warnings.push(format!(
                "kept what is no longer generated outside this project's folder: {}\n\
                 help: delete these files, unless another project generates them",
                names(&outside)
            ));
        }
    }

    /// The text that each file at the top of `package` would have without `sources-only`, by its
    /// real path. A team that takes a package over has often edited its manifest.
    fn packaging(&self, package: &Package) -> HashMap<PathBuf, String> {
        let mut whole = package.clone();
        whole.target.sources_only = false;
        let folder = real_folder(&package.out);
        let files = files_of(&whole, self.model).into_iter();
        let on_top = files.filter(|(path, _)| !path.contains('/'));
        on_top
            .map(|(path, text)| (folder.join(path), text))
            .collect()
    }
}

fn names(files: &[impl AsRef<Path>]) -> String {
    enumerate(files.iter().map(|file| file.as_ref().to_string_lossy()))
}
