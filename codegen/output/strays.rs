//! Files that an earlier run wrote and that no list has any more, as after a bad merge.

use std::path::PathBuf;

use foldhash::HashSet;
use ignore::WalkBuilder;

use super::{Plan, RealPaths, is_marked};
use crate::config::Package;

/// The files among a package's sources that have hookgen's marker and that `plan` does not know.
/// They may be a user's copies, so `gen` leaves them alone.
pub fn strays(plan: &Plan, package: &Package) -> Vec<PathBuf> {
    let Ok(root) = package.out.canonicalize() else {
        return Vec::new();
    };
    let own = plan
        .known
        .iter()
        .filter_map(|it| it.strip_prefix(&root).ok());
    let (tops, extensions): (HashSet<_>, HashSet<_>) = own
        .map(|path| (path.iter().next().map(ToOwned::to_owned), path.extension()))
        .unzip();
    // Build output has the marker too, but lies in folders that hold nothing generated.
    let walk = WalkBuilder::new(&package.out)
        .standard_filters(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(move |entry| {
            entry.depth() != 1
                || entry.path().is_file()
                || tops.contains(&Some(entry.file_name().to_owned()))
        })
        .build();
    let mut real = RealPaths::default();
    let paths = walk.flatten().map(ignore::DirEntry::into_path);
    paths
        .filter(|path| path.extension().is_some() && extensions.contains(&path.extension()))
        .filter(|path| !plan.known.contains(&real.of(path)) && is_marked(path))
        .collect()
}
