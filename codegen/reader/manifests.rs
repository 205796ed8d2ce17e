//! Finds the SDKs under a folder by their manifests.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::discover::is_shipped;
use crate::text::lang::Lang;
use crate::text::paths::normalize;

/// How many folders deep a manifest may lie.
const MAX_DEPTH: usize = 6;

/// The outermost folders that hold a manifest, each with its language, in the order of [`Lang`].
pub fn find(root: &Path) -> Vec<(Lang, PathBuf)> {
    let root = Path::new(".").join(root);
    let base = root.clone();
    let walk = WalkBuilder::new(&root)
        .require_git(false)
        .parents(false)
        .max_depth(Some(MAX_DEPTH))
        .filter_entry(move |entry| {
            let folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            !folder || is_shipped(entry.path().strip_prefix(&base).unwrap_or(&base), false)
        })
        .build();
    let mut found: Vec<(Lang, PathBuf)> = (walk.flatten())
        .filter_map(|entry| {
            let lang = language_of(entry.file_name().to_str()?)?;
            Some((lang, entry.path().parent()?.to_owned()))
        })
        .collect();
    found.sort();
    // The root of a repository often has a manifest only for its tools, or to list its packages.
    let is_only_holder = |(lang, folder): &(Lang, PathBuf)| {
        let has_inner = found
            .iter()
            .any(|(other, inner)| other == lang && inner != folder);
        *folder == root
            && has_inner
            && matches!(lang, Lang::Node | Lang::Python)
            && !root.join("src").exists()
    };
    let mut kept: Vec<(Lang, PathBuf)> = found
        .iter()
        .filter(|it| !is_only_holder(it))
        .cloned()
        .collect();
    kept.dedup_by(|(lang, inner), (other, outer)| lang == other && inner.starts_with(outer));
    let shown = |folder: PathBuf| match normalize(&folder) {
        here if here.as_os_str().is_empty() => PathBuf::from("."),
        folder => folder,
    };
    kept.into_iter()
        .map(|(lang, folder)| (lang, shown(folder)))
        .collect()
}

fn language_of(file: &str) -> Option<Lang> {
    Some(match (file, file.rsplit_once('.')?.1) {
        ("Cargo.toml", _) => Lang::Rust,
        ("package.json", _) => Lang::Node,
        ("pyproject.toml" | "setup.py" | "setup.cfg", _) => Lang::Python,
        ("go.mod", _) => Lang::Go,
        (_, "csproj" | "sln" | "slnx") => Lang::Dotnet,
        ("pom.xml" | "build.gradle" | "build.gradle.kts", _) => Lang::Java,
        _ => return None,
    })
}
