//! The only code that writes to a user's project.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tempfile::TempDir;

use super::lock::{self, Lock};
use super::real_paths::real_folder;
use super::{Change, Generated, Plan, Status};
use crate::text::diagnostic::{Error, Result};

/// Names the folders in which new text waits until all of it is on disk.
const STAGING_PREFIX: &str = ".hookgen-staging-";

/// Brings the disk in line with `generated`, and returns what that took. Each file changes in one
/// step, and after a failure nothing has changed.
pub fn apply(generated: &Generated<'_>) -> Result<Plan> {
    let roots: BTreeSet<&Path> = generated.files.iter().map(|file| &*file.root).collect();
    // A run that has nothing to do takes no locks. A first run always has something.
    if roots.iter().all(|it| Path::new(".").join(it).exists()) {
        let plan = generated.plan()?;
        refuse_foreign(&plan)?;
        let is_tidy =
            |root: &&Path| staging_folders(root).is_empty() && !root.join(lock::FILE_NAME).exists();
        if plan.changes.is_empty() && roots.iter().all(is_tidy) {
            return Ok(plan);
        }
    }
    let mut created = Vec::new();
    let outcome = lock_all(&roots, &mut created).and_then(|_locks| {
        // Another run may have written while this one waited.
        let plan = generated.plan()?;
        refuse_foreign(&plan)?;
        // With the locks held, only a run that was killed can have left these.
        let abandoned = roots.iter().flat_map(|root| staging_folders(root));
        abandoned.for_each(|folder| drop(fs::remove_dir_all(folder)));
        let parents = plan.changes.iter().filter_map(|it| it.path.parent());
        create_folders(parents, &mut created)?;
        stage_and_commit(&plan.changes)?;
        for leftover in plan
            .changes
            .iter()
            .filter(|it| it.status == Status::Leftover)
        {
            // This stops at the first folder that is not empty.
            let _ = leftover
                .path
                .ancestors()
                .skip(1)
                .try_for_each(fs::remove_dir);
        }
        Ok(plan)
    });
    if outcome.is_err() {
        created
            .iter()
            .rev()
            .for_each(|folder| drop(fs::remove_dir(folder)));
    }
    outcome
}

fn refuse_foreign(plan: &Plan) -> Result<()> {
    let foreign = plan
        .changes
        .iter()
        .filter(|it| it.status == Status::Foreign);
    let foreign = String::from_iter(foreign.map(|it| format!("\n  {}", it.path.display())));
    if foreign.is_empty() {
        return Ok(());
    }
    let help = "help: move them away, choose another `out` folder, or set `sources-only = true`";
    Err(Error::new(format!(
        "hookgen did not write these files, so it will not overwrite them:{foreign}\n{help}"
    )))
}

/// Creates and locks each of `roots`.
fn lock_all(roots: &BTreeSet<&Path>, created: &mut Vec<PathBuf>) -> Result<Vec<Lock>> {
    create_folders(roots.iter().copied(), created)?;
    // Every run takes its locks in the order of the real paths, so no two wait for each other.
    let real: BTreeMap<PathBuf, &Path> = roots.iter().map(|it| (real_folder(it), *it)).collect();
    let lock = |(real, root): (&PathBuf, &&Path)| {
        Lock::take(real).map_err(|cause| Error::io("write to", root, cause))
    };
    real.iter().map(lock).collect()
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

/// Gives a file new text in one step, with the line endings that it has.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    let has_crlf = fs::read(path).is_ok_and(|it| it.windows(2).any(|pair| pair == b"\r\n"));
    write_all(&[(
        path,
        &text.replace('\n', if has_crlf { "\r\n" } else { "\n" }),
    )])
}

/// Creates or replaces files, each in one step, and none until all texts are on the disk. A file
/// keeps its mode, and a link to it stays a link.
pub fn write_all(files: &[(&Path, &str)]) -> Result<()> {
    let stage = |path: &Path, text: &str| {
        let real = path
            .canonicalize()
            .unwrap_or_else(|_| Path::new(".").join(path));
        let folder = real.with_file_name("");
        fs::create_dir_all(&folder)?;
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        if let Ok(old) = real.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        io::Result::Ok((file.into_temp_path(), real))
    };
    let staged = files
        .iter()
        .map(|(path, text)| stage(path, text).map_err(|cause| Error::io("write", path, cause)));
    for (file, real) in staged.collect::<Result<Vec<_>>>()? {
        file.persist(&real)
            .map_err(|cause| Error::io("write", &real, cause.error))?;
    }
    Ok(())
}

fn staging_folders(root: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(".").join(root)).into_iter();
    (entries.flatten().flatten())
        .filter(|entry| {
            entry
                .file_name()
                .to_string_lossy()
                .starts_with(STAGING_PREFIX)
        })
        .map(|entry| entry.path())
        .collect()
}

fn create_folders<'a>(
    wanted: impl Iterator<Item = &'a Path>,
    created: &mut Vec<PathBuf>,
) -> Result<()> {
    let wanted: BTreeSet<&Path> = wanted.collect();
    // A folder sorts before all that it holds.
    let folders: BTreeSet<&Path> = wanted.into_iter().flat_map(Path::ancestors).collect();
    for folder in folders
        .into_iter()
        .filter(|folder| !folder.as_os_str().is_empty())
    {
        match fs::create_dir(folder) {
            Ok(()) => created.push(folder.to_owned()),
            Err(_) if folder.is_dir() => {}
            Err(cause) => return Err(Error::io("create", folder, cause)),
        }
    }
    Ok(())
}

fn stage_and_commit(changes: &[Change]) -> Result<()> {
    // A rename works only within one file system, so each output folder stages its own files. It
    // does so in batches, since threads that create files in one folder wait for each other.
    const BATCH: usize = 128;
    let batch_of = |index: usize| (changes[index].root.as_path(), index / BATCH);
    let mut staging: BTreeMap<(&Path, usize), TempDir> = BTreeMap::new();
    for batch @ (root, _) in BTreeSet::from_iter((0..changes.len()).map(batch_of)) {
        let folder = tempfile::Builder::new()
            .prefix(STAGING_PREFIX)
            .tempdir_in(Path::new(".").join(root));
        staging.insert(
            batch,
            folder.map_err(|cause| Error::io("write to", root, cause))?,
        );
    }
    let staged = |index: usize, age: &str| {
        staging[&batch_of(index)]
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
                    fs::write(staged(index, "new"), change.text.as_bytes())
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
