//! The generated files, and how the disk differs from them.

mod strays;
mod write;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub use self::strays::strays;
pub use self::write::{apply, write_new};
use crate::config::{Config, Package};
use crate::languages::LangExt;
use crate::languages::reference;
use crate::schema::model::Model;
use crate::text::diagnostic::{Error, Result};
use crate::text::lang::{Lang, MARKER};
use crate::text::paths::normalize;
use crate::text::source;

const REFERENCE: &str = "HOOKS.md";
/// Lists the files of the last run as `LANG PATH` lines, so that leftovers can be found.
const MANIFEST: &str = ".hookgen-manifest";

/// What it takes to bring the disk in line with the schema.
#[derive(Debug)]
pub struct Plan {
    /// Leftovers first, then the list of files, then the rest. In that order a run that is killed
    /// leaves no file of ours unlisted.
    pub changes: Vec<Change>,
    /// How many files are right already.
    pub unchanged: usize,
    /// The folders that files are written under.
    roots: BTreeSet<PathBuf>,
    /// The real paths of all that is generated, or is listed as having been.
    known: HashSet<PathBuf>,
}

#[derive(Debug)]
pub struct Change {
    /// None for the files that all languages share.
    pub lang: Option<Lang>,
    pub path: PathBuf,
    pub status: Status,
    /// What the file should hold; empty for a leftover.
    pub text: String,
    /// The one of [`Plan::roots`] that it lies under.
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
    let packages = config.select(langs)?;
    let shared = |name: &str, text| Change {
        lang: None,
        path: config.out.join(name),
        status: Status::Missing,
        text,
        root: config.out.clone(),
    };
    let (mut wanted, reference) = rayon::join(
        || {
            packages
                .par_iter()
                .with_max_len(1)
                .flat_map_iter(|package| files_of(package, model))
                .collect::<Vec<_>>()
        },
        || {
            let apis: Vec<_> = config
                .packages
                .par_iter()
                .map(|package| {
                    (
                        package.lang,
                        package.lang.emitter().api(model, &package.target),
                    )
                })
                .collect();
            reference::emit(model, &apis)
        },
    );
    wanted.push(shared(REFERENCE, reference));
    let mut real = RealPaths::default();
    let mut paths = HashSet::new();
    if let Some(twice) = wanted
        .iter()
        .find(|file| !paths.insert(real.of(&file.path)))
    {
        let help = "give each language its own `out` folder";
        return Err(Error::new(format!(
            "two packages would both write {}; {help}",
            twice.path.display()
        )));
    }

    let earlier = read_manifest(&config.out)?;
    let (replaced, kept): (Vec<_>, Vec<_>) = earlier
        .iter()
        .partition(|(lang, _)| langs.is_empty() || langs.contains(lang));
    let now = wanted
        .iter()
        .filter_map(|file| Some((file.lang?, file.path.as_path())));
    let manifest = manifest_text(
        &config.out,
        kept.iter()
            .map(|(lang, path)| (*lang, path.as_path()))
            .chain(now),
    );
    wanted.insert(0, shared(MANIFEST, manifest));

    let leftovers = replaced
        .iter()
        .filter(|(_, path)| !paths.contains(&real.of(path)) && is_marked(path));
    let mut changes: Vec<Change> = leftovers
        .map(|(lang, path)| Change {
            lang: Some(*lang),
            path: path.clone(),
            status: Status::Leftover,
            text: String::new(),
            root: config.out.clone(),
        })
        .collect();
    let roots = wanted
        .iter()
        .map(|file| &file.root)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .cloned()
        .collect();
    let listed: HashSet<PathBuf> = earlier.iter().map(|(_, path)| real.of(path)).collect();
    let compared: Vec<Option<Change>> = wanted
        .into_par_iter()
        .map(|file| {
            let status = compare(&file).map_err(|cause| Error::io("read", &file.path, cause))?;
            Ok(status.map(|status| Change { status, ..file }))
        })
        .collect::<Result<_>>()?;
    let unchanged = compared.iter().filter(|change| change.is_none()).count();
    changes.extend(compared.into_iter().flatten());
    for file in changes
        .iter_mut()
        .filter(|it| it.status == Status::Different)
    {
        let is_listed = match file.lang {
            Some(_) => listed.contains(&real.of(&file.path)),
            None => !listed.is_empty(),
        };
        if !is_listed && !is_marked(&file.path) {
            file.status = Status::Foreign;
        }
    }
    paths.extend(listed);
    Ok(Plan {
        changes,
        unchanged,
        roots,
        known: paths,
    })
}

/// One spelling for each file, whether it is reached by a link, by `..` or from the root.
#[derive(Default)]
struct RealPaths {
    folders: HashMap<PathBuf, PathBuf>,
}

impl RealPaths {
    fn of(&mut self, file: &Path) -> PathBuf {
        let (folder, name) = (
            file.with_file_name(""),
            file.file_name().unwrap_or_default(),
        );
        let resolve = |folder: &PathBuf| {
            std::fs::canonicalize(Path::new(".").join(folder)).unwrap_or_else(|_| folder.clone())
        };
        self.folders
            .entry(folder)
            .or_insert_with_key(resolve)
            .join(name)
    }
}

/// Whether `gen` has written to the configured folder.
pub fn has_run(config: &Config) -> bool {
    config.out.join(MANIFEST).exists()
}

fn files_of(package: &Package, model: &Model) -> Vec<Change> {
    let mut files = package.lang.emitter().emit(model, &package.target);
    if !package.target.sources_only {
        files.push((
            ".gitattributes".to_owned(),
            format!("# {MARKER}\n* linguist-generated=true\n"),
        ));
    }
    let change = |(path, text)| Change {
        lang: Some(package.lang),
        path: package.out.join(path),
        status: Status::Missing,
        text,
        root: package.out.clone(),
    };
    files.into_iter().map(change).collect()
}

/// How the disk differs from a wanted file, if it does.
fn compare(file: &Change) -> io::Result<Option<Status>> {
    let bytes = match std::fs::read(&file.path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Some(Status::Missing)),
        other => other?,
    };
    if bytes == file.text.as_bytes()
        || String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            == file.text
    {
        return Ok(None);
    }
    Ok(Some(Status::Different))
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

fn read_manifest(out: &Path) -> Result<Vec<(Lang, PathBuf)>> {
    let path = out.join(MANIFEST);
    let text = match source::read(&path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
        other => other.map_err(|cause| Error::io("read", &path, cause))?,
    };
    let entry = |line: &str| {
        let (lang, path) = line.split_once(' ')?;
        Some((
            Lang::all().find(|known| known.id() == lang)?,
            normalize(&out.join(path)),
        ))
    };
    Ok(text.lines().filter_map(entry).collect())
}

fn manifest_text<'a>(out: &Path, files: impl Iterator<Item = (Lang, &'a Path)>) -> String {
    let absolute = |path: &Path| {
        normalize(&std::path::absolute(Path::new(".").join(path)).unwrap_or_default())
    };
    let line = |(lang, path): (Lang, &Path)| {
        let relative = path
            .strip_prefix(out)
            .map(Path::to_owned)
            .ok()
            .or_else(|| pathdiff::diff_paths(absolute(path), absolute(out)));
        format!(
            "{lang} {}\n",
            relative
                .as_deref()
                .unwrap_or(path)
                .to_string_lossy()
                .replace('\\', "/")
        )
    };
    let lines: BTreeSet<String> = files.map(line).collect();
    format!(
        "# {MARKER} These are the files that `hookgen gen` wrote.\n{}",
        String::from_iter(lines)
    )
}
