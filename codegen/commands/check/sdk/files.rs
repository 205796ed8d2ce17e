//! Which files of a folder are an SDK's own source, and their text. A file is parsed only once
//! there is a reason to.

use std::collections::HashSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ignore::WalkBuilder;
use rayon::prelude::*;

use super::names::words;
use super::outline::{Outline, Reader};
use crate::commands::check::finding::Place;
use crate::commands::check::syntax::FileKind;
use crate::text::diagnostic::{Error, Result};
use crate::text::lang::{Lang, MARKER};

/// The largest source file that is read.
const MAX_SOURCE_BYTES: u64 = 256 << 20;

/// How far into a file its header may say that it is generated.
const HEADER_BYTES: usize = 1000;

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

pub struct File {
    /// As the user would write it.
    pub path: PathBuf,
    /// From the SDK's folder.
    pub relative: PathBuf,
    pub kind: FileKind,
    /// Written by another generator, which may well list hooks that the SDK lacks.
    pub generated: bool,
    pub text: String,
    /// Empty until the file is parsed.
    pub outline: Outline,
    pub parsed: bool,
}

impl File {
    pub fn token(&self, index: usize) -> &str {
        let bytes = &self.outline.tokens[index].bytes;
        &self.text[bytes.start as usize..bytes.end as usize]
    }

    pub fn tokens(&self, range: Range<usize>) -> impl Iterator<Item = &str> {
        range.map(|index| self.token(index))
    }

    pub fn place(&self, line: usize) -> Place {
        Place::new(&self.path, Some(line))
    }

    pub fn stem(&self) -> &str {
        stem(&self.relative)
    }
}

/// A file's name up to its first dot.
pub fn stem(path: &Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str());
    name.and_then(|name| name.split('.').next())
        .unwrap_or_default()
}

/// Parses the files that `wanted` picks. Returns whether there were any.
pub fn parse(files: &mut [File], lang: Lang, wanted: impl Fn(&File) -> bool + Sync) -> bool {
    let reader = LazyLock::new(|| Reader::new(lang));
    let picked = files
        .par_iter_mut()
        .with_max_len(1)
        .filter(|file| !file.parsed && wanted(file));
    let parse = |file: &mut File| {
        file.outline = reader.read(&file.text);
        file.parsed = true;
    };
    picked.map(parse).count() > 0
}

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
    let load = |(path, kind)| load(root, path, kind);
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
        let kind = lang.file_kind(&entry.file_name().to_string_lossy());
        let kind = kind.filter(|kind| !built || *kind != FileKind::Source);
        if let Some(kind) = kind.filter(|_| entry.path().is_file()) {
            found.push((entry.into_path(), kind));
        }
    }
    Ok(found)
}

fn is_shipped(folder: &Path, built: bool) -> bool {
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

fn load(root: &Path, path: PathBuf, kind: FileKind) -> Result<File> {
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
    Ok(File {
        generated: is_generated(&relative, &text),
        path,
        relative,
        kind,
        text,
        outline: Outline::default(),
        parsed: false,
    })
}

fn is_generated(relative: &Path, text: &str) -> bool {
    let header = &text[..text.floor_char_boundary(HEADER_BYTES)];
    if header.contains(MARKER) {
        return false;
    }
    let header = header.to_ascii_lowercase();
    let path = relative.to_string_lossy().to_ascii_lowercase();
    let mut segments = path.split(['/', '\\', '.', '_', '-']);
    segments.any(|segment| matches!(segment, "generated" | "gen" | "pb" | "pb2"))
        || path.ends_with(".g.cs")
        || ["@generated", "<auto-generated"]
            .iter()
            .any(|mark| header.contains(mark))
        || (header.contains("generated") && header.contains("do not edit"))
}
