//! Files as they were in a git revision.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use foldhash::HashMap;

use crate::config::Config;
use crate::text::diagnostic::{Error, Result};
use crate::text::paths::normalize;
use crate::text::process::run;
use crate::text::source::{self, MAX_FILE_BYTES};

pub struct Revision {
    repository: Repository,
    /// The id of the revision's tree.
    tree: String,
    /// One `git cat-file` answers for all files, until it fails.
    reader: RefCell<Child>,
    /// The submodules that have been read from, each at the commit that this revision records.
    submodules: RefCell<HashMap<PathBuf, Revision>>,
}

/// A git repository, known by one of its folders.
struct Repository {
    /// An absolute path.
    folder: PathBuf,
    /// The path of `folder` from the repository's root.
    prefix: PathBuf,
}

impl Repository {
    fn around(path: &Path) -> Result<Self, String> {
        let path = absolute(path).map_err(|cause| cause.to_string())?;
        let folder = path.ancestors().find(|folder| folder.is_dir());
        let folder = folder.unwrap_or(&path).to_owned();
        let prefix = ask(&folder, &["rev-parse", "--show-prefix"])?.into();
        Ok(Self { folder, prefix })
    }

    /// The repository in which the user means a revision. That is the schema's, unless the schema
    /// lies in a submodule and the config or the working directory in a repository around it.
    fn of_project(config: &Config) -> Result<Self, String> {
        let own = Self::around(&config.schema)?;
        let above = |folder: &PathBuf| {
            let root = ask(folder, &["rev-parse", "--show-superproject-working-tree"]);
            root.ok().filter(|root| !root.is_empty()).map(PathBuf::from)
        };
        let superprojects = Vec::from_iter(std::iter::successors(above(&own.folder), above));
        if superprojects.is_empty() {
            return Ok(own);
        }
        let root_of = |path: &Path| {
            let folder = Self::around(path).ok()?.folder;
            ask(&folder, &["rev-parse", "--show-toplevel"]).ok()
        };
        let places = config.file.as_deref().into_iter().chain([Path::new(".")]);
        let used = Vec::from_iter(places.filter_map(root_of).map(PathBuf::from));
        match superprojects.iter().rfind(|root| used.contains(root)) {
            Some(root) => Self::around(root),
            None => Ok(own),
        }
    }

    /// The path of a file from the repository's root.
    fn inside(&self, path: &Path) -> io::Result<PathBuf> {
        pathdiff::diff_paths(absolute(path)?, &self.folder)
            .map(|relative| normalize(&self.prefix.join(relative)))
            .filter(|inside| inside.is_relative() && !inside.starts_with(".."))
            .ok_or_else(|| io::Error::other("it is outside the git repository"))
    }

    /// The absolute path of a file that is given from the repository's root.
    fn outside(&self, inside: &Path) -> PathBuf {
        let up = PathBuf::from_iter(self.prefix.iter().map(|_| ".."));
        normalize(&self.folder.join(up).join(inside))
    }
}

impl Revision {
    /// The revision `name` of the project's repository.
    pub fn open(name: &str, config: &Config) -> Result<Self> {
        let opened = match name.starts_with('-') {
            true => Err("a revision cannot start with `-`".to_owned()),
            false => Repository::of_project(config).and_then(|it| Self::of(it, name)),
        };
        opened.map_err(|why| {
            Error::new(format!(
                "`{name}` is neither a file nor a git revision: {why}"
            ))
        })
    }

    fn of(repository: Repository, name: &str) -> Result<Self, String> {
        let folder = &repository.folder;
        let resolve = |name: &str| {
            ask(
                folder,
                &["rev-parse", "--verify", "--quiet", "--end-of-options", name],
            )
        };
        // In two steps, since a suffix would become part of a name such as `:/text`.
        let tree = resolve(name).and_then(|id| resolve(&format!("{id}^{{tree}}")));
        let tree = tree.map_err(|_| {
            let root = repository.outside(Path::new(""));
            format!(
                "check the spelling, or fetch it into {} if that is a shallow clone",
                root.display()
            )
        })?;
        let reader = git(folder)
            .args(["cat-file", "--batch", "--follow-symlinks"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|cause| format!("cannot run git: {cause}"))?;
        Ok(Self {
            repository,
            tree,
            reader: RefCell::new(reader),
            submodules: RefCell::default(),
        })
    }

    /// The text that the file at `path` in the working tree had in this revision.
    pub fn read(&self, path: &Path) -> io::Result<String> {
        let inside = self.repository.inside(path)?;
        if let Some(bytes) = self.blob(&git_name(&inside))? {
            return source::decode(&bytes);
        }
        let folders = inside.ancestors().skip(1);
        let mut submodules = folders.filter_map(|folder| Some((folder, self.commit_of(folder)?)));
        let (folder, commit) = submodules.next().ok_or_else(|| {
            io::Error::new(io::ErrorKind::NotFound, "the revision has no such file")
        })?;
        match self.submodules.borrow_mut().entry(folder.to_owned()) {
            Entry::Occupied(known) => known.get().read(path),
            Entry::Vacant(entry) => {
                let opened = Repository::around(&self.repository.outside(folder))
                    .and_then(|repository| Self::of(repository, &commit));
                let opened = opened.map_err(|_| {
                    io::Error::other(format!(
                        "the revision has the submodule {} at the commit {commit}, which is not \
                         here; check the submodule out and run `git fetch` in it",
                        folder.display()
                    ))
                })?;
                entry.insert(opened).read(path)
            }
        }
    }

    /// The path in this revision of a file that git finds to have been renamed to `path` since.
    pub fn former_path(&self, path: &Path) -> Option<PathBuf> {
        let name = git_name(&self.repository.inside(path).ok()?);
        let renames = ["--find-renames", "--diff-filter=R", "--name-status", "-z"];
        let command = [&["diff-index"], &renames[..], &[&self.tree, "--"]].concat();
        let listed = ask(&self.repository.folder, &command).ok()?;
        let words = Vec::from_iter(listed.split('\0'));
        let rename = words.chunks_exact(3).find(|rename| rename[2] == name)?;
        let former = self.repository.outside(Path::new(rename[1]));
        pathdiff::diff_paths(former, std::env::current_dir().ok()?)
    }

    /// The commit that this revision records for `folder`, if that is a submodule.
    fn commit_of(&self, folder: &Path) -> Option<String> {
        let name = git_name(folder);
        let command = [
            "--literal-pathspecs",
            "ls-tree",
            "--full-tree",
            &self.tree,
            "--",
            &name,
        ];
        let entry = ask(&self.repository.folder, &command).ok()?;
        let (commit, _) = entry.strip_prefix("160000 commit ")?.split_once('\t')?;
        Some(commit.to_owned())
    }

    /// The bytes of the file `name`, or as many as show that it is too large.
    fn blob(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        if name.contains(['\n', '\r', '\0']) {
            return Err(io::Error::other("its name has a control character"));
        }
        let reader = &mut *self.reader.borrow_mut();
        let pipes = reader.stdin.as_mut().zip(reader.stdout.as_mut());
        let (requests, answers) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        requests.write_all(format!("{}:{name}\n", self.tree).as_bytes())?;

        // The answer is `ID TYPE SIZE` or `PROBLEM SIZE` with a body, or `NAME missing` without.
        let mut answer = BufReader::new(answers);
        let mut header = String::new();
        answer.read_line(&mut header)?;
        let mut words = header.trim_end().rsplit(' ');
        let Some(size) = words.next().and_then(|size| size.parse::<u64>().ok()) else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        let kept = size.min(MAX_FILE_BYTES + 1);
        answer.by_ref().take(kept).read_to_end(&mut bytes)?;
        io::copy(&mut answer.take(size - kept + 1), &mut io::sink())?;
        Ok((words.next() == Some("blob")).then_some(bytes))
    }
}

impl Drop for Revision {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.reader.get_mut().wait();
    }
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // Git sets these for its hooks. They would make `folder` pass for the root, and a submodule
    // for the repository around it.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    git.current_dir(folder);
    git
}

/// What git prints, without the last line break.
fn ask(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let answer = run(git(folder).args(arguments))?;
    Ok(answer.trim_end_matches(['\r', '\n']).to_owned())
}

fn git_name(inside: &Path) -> String {
    Vec::from_iter(inside.iter().map(|part| part.to_string_lossy())).join("/")
}

fn absolute(path: &Path) -> io::Result<PathBuf> {
    std::path::absolute(path).map(|path| normalize(&path))
}
