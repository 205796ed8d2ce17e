//! The only code that writes to a user's project.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tempfile::TempDir;

use super::{Change, Plan, Status};
use crate::text::diagnostic::{Error, Result};

/// Names the folders in which new text waits until all of it is on disk.
const STAGING_PREFIX: &str = ".hookgen-staging-";

/// Carries out a plan. Each file changes in one step, and after a failure nothing has changed.
pub fn apply(plan: &Plan) -> Result<()> {
    let foreign = plan
        .changes
        .iter()
        .filter(|change| change.status == Status::Foreign);
    let foreign: Vec<String> = foreign
        .map(|change| format!("\n  {}", change.path.display()))
        .collect();
    if !foreign.is_empty() {
        let help =
            "help: move them away, choose another `out` folder, or set `sources-only = true`";
        return Err(Error::new(format!(
            "hookgen did not write these files, so it will not overwrite them:{}\n{help}",
            foreign.concat()
        )));
    }
    plan.roots
        .iter()
        .for_each(|root| remove_abandoned_staging(root));
    let mut created = Vec::new();
    let outcome = create_folders(plan, &mut created).and_then(|()| stage_and_commit(&plan.changes));
    if outcome.is_err() {
        created
            .iter()
            .rev()
            .for_each(|folder| drop(fs::remove_dir(folder)));
        return outcome;
    }
    for leftover in plan
        .changes
        .iter()
        .filter(|change| change.status == Status::Leftover)
    {
        // This stops at the first folder that is not empty.
        let _ = leftover
            .path
            .ancestors()
            .skip(1)
            .try_for_each(fs::remove_dir);
    }
    Ok(())
}

/// Writes files that must not exist yet: all of them, or none.
pub fn write_new(files: &[(PathBuf, String)]) -> Result<()> {
    for (count, (path, text)) in files.iter().enumerate() {
        let write = || {
            let folder = Path::new(".").join(path.with_file_name(""));
            fs::create_dir_all(&folder)?;
            let mut file =
                tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
            file.write_all(text.as_bytes())?;
            file.persist_noclobber(path)
                .map(drop)
                .map_err(io::Error::from)
        };
        if let Err(cause) = write() {
            files[..count]
                .iter()
                .for_each(|(written, _)| drop(fs::remove_file(written)));
            return Err(Error::io("create", path, cause));
        }
    }
    Ok(())
}

/// Removes what a killed run left behind.
fn remove_abandoned_staging(root: &Path) {
    for entry in fs::read_dir(Path::new(".").join(root))
        .into_iter()
        .flatten()
        .flatten()
    {
        if entry
            .file_name()
            .to_string_lossy()
            .starts_with(STAGING_PREFIX)
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

fn create_folders(plan: &Plan, created: &mut Vec<PathBuf>) -> Result<()> {
    let parents: BTreeSet<&Path> = plan
        .changes
        .iter()
        .filter_map(|change| change.path.parent())
        .collect();
    // A folder sorts before all that it holds.
    let folders: BTreeSet<&Path> = parents.into_iter().flat_map(Path::ancestors).collect();
    for folder in folders
        .into_iter()
        .filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
    {
        fs::create_dir(folder).map_err(|cause| Error::io("create", folder, cause))?;
        created.push(folder.to_owned());
    }
    Ok(())
}

fn stage_and_commit(changes: &[Change]) -> Result<()> {
    // A rename works only within one file system, so each output folder stages its own files.
    let mut staging: BTreeMap<&Path, TempDir> = BTreeMap::new();
    for root in changes
        .iter()
        .map(|change| change.root.as_path())
        .collect::<BTreeSet<_>>()
    {
        let folder = tempfile::Builder::new()
            .prefix(STAGING_PREFIX)
            .tempdir_in(Path::new(".").join(root));
        staging.insert(
            root,
            folder.map_err(|cause| Error::io("write to", root, cause))?,
        );
    }
    let staged = |index: usize, age: &str| {
        staging[changes[index].root.as_path()]
            .path()
            .join(format!("{index}.{age}"))
    };
    changes
        .par_iter()
        .enumerate()
        .try_for_each(|(index, change)| {
            let stage = || {
                if change.status != Status::Missing {
                    fs::copy(&change.path, staged(index, "old"))?;
                }
                if change.status == Status::Leftover {
                    Ok(())
                } else {
                    fs::write(staged(index, "new"), &change.text)
                }
            };
            stage().map_err(|cause| Error::io("write", &change.path, cause))
        })?;

    for (index, change) in changes.iter().enumerate() {
        let committed = match change.status {
            Status::Leftover => fs::remove_file(&change.path),
            _ => fs::rename(staged(index, "new"), &change.path),
        };
        if let Err(cause) = committed {
            for (index, done) in changes[..index].iter().enumerate().rev() {
                let _ = match done.status {
                    Status::Missing => fs::remove_file(&done.path),
                    _ => fs::rename(staged(index, "old"), &done.path),
                };
            }
            return Err(Error::io("replace", &change.path, cause));
        }
    }
    Ok(())
}
