//! Which files of a folder are an SDK's own source.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use ignore::WalkBuilder;
use rayon::prelude::*;

use super::file::{File, stem};
use super::read::{self, FileKind};
use crate::text::diagnostic::{Error, Result};
use crate::text::lang::Lang;
use crate::text::naming::words;

/// The largest source file that is read.
const MAX_SOURCE_BYTES: u64 = 256 << 20;

const TEST_WORDS: &[&str] = &["test", "tests", "e2e", "testdata", "fixtures", "mocks"];
const UNSHIPPED: &[&str] = &[
    "example",
    "examples",
    "sample",
    "samples",
    "demo",
    "demos",
    "doc",
    "docs",
    "bench",
    "benches",
    "benchmarks",
    "scripts",
    "node_modules",
    "vendor",
    "venv",
    "site-packages",
    "__pycache__",
];
const BUILD_OUTPUT: &[&str] = &["build", "dist", "out", "target", "bin", "obj", "coverage"];

/// Reads the SDK in `root`, leaving out the paths that `exclude` matches.
pub fn read(lang: Lang, root: &Path, exclude: &[String]) -> Result<Vec<File>> {
    fs::metadata(root).map_err(|cause| Error::io("read", root, cause))?;
    let mut found = list(lang, root, exclude, false)?;
    let has = |found: &[(PathBuf, FileKind)], wanted| found.iter().any(|(_, kind)| *kind == wanted);
    if has(&found, FileKind::Source) {
        // Declarations beside their source, or in a folder apart from all source, are build output.
        let sources = found.iter().filter(|(_, kind)| *kind == FileKind::Source);
        let folder = |path: &Path| {
            Some(
                path.parent()?
                    .strip_prefix(root)
                    .ok()?
                    .iter()
                    .next()?
                    .to_owned(),
            )
        };
        let (stems, folders): (HashSet<String>, HashSet<_>) = sources
            .map(|(path, _)| (stem(path).to_owned(), folder(path)))
            .unzip();
        found.retain(|(path, kind)| match kind {
            FileKind::Source => true,
            FileKind::Declarations => {
                !stems.contains(stem(path))
                    && folder(path).is_none_or(|it| it == "types" || folders.contains(&Some(it)))
            }
            FileKind::Compiled => false,
        });
    } else {
        // A published package holds nothing but build output.
        found = list(lang, root, exclude, true)?;
        if !has(&found, FileKind::Declarations) {
            let (title, root) = (lang.title(), root.display());
            return Err(Error::new(format!(
                "there is no {title} source in {root}, outside tests, examples and build output"
            )));
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    let load = |(path, kind)| load(lang, root, path, kind);
    found.into_par_iter().map(load).collect()
}

fn list(
    lang: Lang,
    root: &Path,
    exclude: &[String],
    built: bool,
) -> Result<Vec<(PathBuf, FileKind)>> {
    let mut overrides = ignore::overrides::OverrideBuilder::new(root);
    for glob in exclude {
        overrides.add(&format!("!{glob}")).map_err(Error::new)?;
    }
    let base = root.to_owned();
    let walk = WalkBuilder::new(root)
        .standard_filters(false)
        .hidden(true)
        .git_ignore(!built)
        .require_git(false)
        .overrides(overrides.build().map_err(Error::new)?)
        .filter_entry(move |entry| {
            let folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            !folder || is_shipped(entry.path().strip_prefix(&base).unwrap_or(&base), built)
        })
        .build();
    let mut found = Vec::new();
    for entry in walk {
        let entry = entry.map_err(|cause| Error::io("read", root, cause))?;
        let kind = read::syntax(lang).file_kind(&entry.file_name().to_string_lossy());
        let kind = kind.filter(|kind| !built || *kind != FileKind::Source);
        if let Some(kind) = kind.filter(|_| entry.path().is_file()) {
            found.push((entry.into_path(), kind));
        }
    }
    Ok(found)
}

/// Whether a folder, given from the SDK's own, may hold source that users get.
pub fn is_shipped(folder: &Path, built: bool) -> bool {
    let names: Vec<_> = folder.iter().map(|name| name.to_string_lossy()).collect();
    let Some((name, parents)) = names.split_last() else {
        return true;
    };
    // Folders that spell a package, such as `com/example`, may have any name.
    let in_package = parents.windows(2).any(|pair| pair == ["src", "main"])
        || parents
            .iter()
            .any(|name| matches!(&**name, "com" | "org" | "io"));
    let lower = name.to_lowercase();
    in_package
        || !(words(name)
            .iter()
            .any(|word| TEST_WORDS.contains(&word.as_str()))
            || UNSHIPPED.contains(&lower.trim_start_matches('_'))
            || UNSHIPPED.contains(&lower.as_str())
            || (!built && BUILD_OUTPUT.contains(&lower.as_str())))
}

fn load(lang: Lang, root: &Path, path: PathBuf, kind: FileKind) -> Result<File> {
    let failed = |cause| Error::io("read", &path, cause);
    if fs::metadata(&path).map_err(failed)?.len() > MAX_SOURCE_BYTES {
        let limit = format!(
            "it is larger than the limit of {} MiB",
            MAX_SOURCE_BYTES >> 20
        );
        return Err(Error::io("read", &path, limit));
    }
    let bytes = fs::read(&path).map_err(failed)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    let relative = match path.strip_prefix(root) {
        Ok(relative) if path != root => relative.to_owned(),
        _ => PathBuf::from(path.file_name().unwrap_or_default()),
    };
    Ok(File::new(lang, path, relative, kind, text))
}
