//! The generated files, and how the disk differs from them.

mod leftovers;
mod lock;
mod manifest;
mod real_paths;
mod strays;
mod write;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use self::manifest::Listing;
use self::real_paths::RealPaths;
pub use self::strays::strays;
pub use self::write::{apply, replace, write_all, write_new};
use crate::config::{Config, Package};
use crate::languages::{Files, LangExt, reference};
use crate::schema::model::Model;
use crate::text::diagnostic::{Error, Result};
use crate::text::lang::{Lang, MARKER};
use crate::text::source;

const REFERENCE: &str = "HOOKS.md";

/// The files that one run of `gen` is to leave on disk.
pub struct Generated<'a> {
    config: &'a Config,
    model: &'a Model,
    /// The languages of this run; empty for all.
    langs: &'a [Lang],
    /// Each file as the change that creates it.
    files: Vec<Change>,
}

/// What it takes to bring the disk in line with the schema.
#[derive(Debug)]
pub struct Plan {
    /// Leftovers first, then the list of files, then the rest. In that order a run that is killed
    /// leaves no file of ours unlisted.
    pub changes: Vec<Change>,
    /// How many files are right already.
    pub unchanged: usize,
    /// What the user should hear once the changes are made.
    pub warnings: Vec<String>,
    /// The real paths of all that is generated, or is listed as having been.
    known: HashSet<PathBuf>,
}

#[derive(Debug, Clone)]
pub struct Change {
    /// None for the files that all languages share.
    pub lang: Option<Lang>,
    pub path: PathBuf,
    pub status: Status,
    /// What the file should hold; empty for a leftover.
    pub text: Arc<String>,
    /// The output folder that it lies under.
    root: PathBuf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Missing,
    /// Edited or out of date. Line endings do not count.
    Different,
    /// A file that hookgen did not write is in the way.
    Foreign,
    /// From an earlier run, and no longer generated.
    Leftover,
}

/// Compares the disk with the packages of `langs`, or with all packages if it is empty.
pub fn plan(config: &Config, model: &Model, langs: &[Lang]) -> Result<Plan> {
    Generated::new(config, model, langs)?.plan()
}

impl<'a> Generated<'a> {
    pub fn new(config: &'a Config, model: &'a Model, langs: &'a [Lang]) -> Result<Self> {
        let packages = config.select(langs)?;
        let emit = |package: &&Package| {
            let files = files_of(package, model).into_iter();
            let create = |(path, text): (String, _)| {
                Change::create(Some(package.lang), &package.out, &path, text)
            };
            Vec::from_iter(files.map(create))
        };
        let api = |package: &Package| {
            let mut api = package.lang.emitter().api(model, &package.target);
            if package.target.types_only {
                api.hooks.clear();
            }
            (package.lang, api)
        };
        let (mut files, reference): (Vec<_>, _) = rayon::join(
            || {
                packages
                    .par_iter()
                    .with_max_len(1)
                    .flat_map_iter(emit)
                    .collect()
            },
            || {
                reference::emit(
                    model,
                    &config.packages.par_iter().map(api).collect::<Vec<_>>(),
                )
            },
        );
        files.push(Change::create(None, &config.out, REFERENCE, reference));
        Ok(Self {
            config,
            model,
            langs,
            files,
        })
    }

    /// Compares the files with the disk as it is now.
    fn plan(&self) -> Result<Plan> {
        let out = &self.config.out;
        let mut real = RealPaths::default();
        let mut wanted = HashSet::default();
        let mut files = self.files.iter();
        if let Some(twice) = files.find(|file| !wanted.insert(real.of(&file.path))) {
            let help = "give each language its own `out` folder";
            return Err(Error::new(format!(
                "two packages would both write {}; {help}",
                twice.path.display()
            )));
        }
        let listings = manifest::read(self.config)?;
        let listed = listings.iter().flat_map(|listing| &listing.files);
        let listed: HashSet<PathBuf> = listed.map(|file| real.of(file)).collect();

        let compared = self.files.par_iter().map(Change::against_disk);
        let compared: Vec<Option<Change>> = compared.collect::<Result<_>>()?;
        let mut writes = Vec::from_iter(compared.into_iter().flatten());
        let overwritten = writes.iter().map(|file| real.of(&file.path)).collect();
        let mut settled = self.settle(listings, &wanted, &overwritten, &mut real);

        settled.still_listed.extend(self.listings());
        let text = manifest::text(out, &settled.still_listed);
        let manifest = Change::create(None, out, manifest::FILE_NAME, text).against_disk()?;
        writes.splice(..0, manifest);
        for file in &mut writes {
            let is_listed = match file.lang {
                Some(_) => listed.contains(&real.of(&file.path)),
                None => !listed.is_empty(),
            };
            if file.status == Status::Different && !is_listed && !is_marked(&file.path) {
                file.status = Status::Foreign;
            }
        }
        let removals = settled.removed.into_iter().map(|(lang, path)| Change {
            lang: Some(lang),
            path,
            status: Status::Leftover,
            text: Arc::default(),
            root: out.clone(),
        });
        wanted.extend(listed);
        Ok(Plan {
            unchanged: self.files.len() + 1 - writes.len(),
            changes: removals.chain(writes).collect(),
            warnings: settled.warnings,
            known: wanted,
        })
    }

    /// What the manifest says of this run's files.
    fn listings(&self) -> impl Iterator<Item = Listing> {
        let packages = self.files.chunk_by(|a, b| a.lang == b.lang);
        packages.filter_map(|files| {
            Some(Listing {
                project: Some(manifest::project_of(self.config)),
                lang: files[0].lang?,
                files: files.iter().map(|file| file.path.clone()).collect(),
            })
        })
    }
}

impl Change {
    /// Whether this only notes in the manifest which project its files belong to.
    pub fn only_notes_the_owner(&self) -> bool {
        self.lang.is_none()
            && self.path.ends_with(manifest::FILE_NAME)
            && source::read(&self.path)
                .is_ok_and(|old| manifest::lists_same_files(&old, &self.text))
    }

    fn create(lang: Option<Lang>, root: &Path, path: &str, text: String) -> Self {
        Self {
            lang,
            path: root.join(path),
            status: Status::Missing,
            text: Arc::new(text),
            root: root.to_owned(),
        }
    }

    /// The change that gives the file this text, unless it has it.
    fn against_disk(&self) -> Result<Option<Self>> {
        let status = match differs(&self.path, &self.text) {
            Ok(false) => return Ok(None),
            Ok(true) => Status::Different,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Status::Missing,
            Err(cause) => return Err(Error::io("read", &self.path, cause)),
        };
        Ok(Some(Self {
            status,
            ..self.clone()
        }))
    }
}

/// Whether the team has generated packages. One that only lists its own SDKs has none until `gen` has run.
pub fn is_in_use(config: &Config) -> bool {
    let has_run = || config.out.join(manifest::FILE_NAME).exists();
    !config.packages.is_empty()
        && (config.check.sdks.is_empty() || config.check.generates || has_run())
}

fn files_of(package: &Package, model: &Model) -> Files {
    let mut files = package.lang.emitter().emit(model, &package.target);
    if !package.target.sources_only {
        files.push((
            ".gitattributes".to_owned(),
            format!("# {MARKER}\n* linguist-generated=true\n"),
        ));
    }
    files
}

/// Whether a file holds something else than `text`, line endings aside.
fn differs(path: &Path, text: &str) -> io::Result<bool> {
    let bytes = std::fs::read(path)?;
    Ok(bytes != text.as_bytes()
        && String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            != text)
}

/// Whether a file opens with hookgen's marker.
fn is_marked(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut head));
    read.is_ok()
        && String::from_utf8_lossy(&head)
            .lines()
            .take(5)
            .any(|line| line.contains(MARKER))
}
