//! Files as they were in a git revision.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::text::diagnostic::{Error, Result};
use crate::text::paths::normalize;
use crate::text::process::run;
use crate::text::source::{self, MAX_FILE_BYTES};

pub struct Revision {
    /// The id of the revision's tree.
    tree: String,
    /// The absolute path of a folder in the repository, and its path from the repository's root.
    folder: PathBuf,
    prefix: PathBuf,
    /// One `git cat-file` answers for all files, until it fails.
    reader: RefCell<Child>,
}

impl Revision {
    /// The revision `name` of the repository that holds `schema`.
    pub fn open(name: &str, schema: &Path) -> Result<Self> {
        let refuse = |why: &str| {
            Error::new(format!(
                "`{name}` is neither a file nor a git revision: {why}"
            ))
        };
        if name.starts_with('-') {
            return Err(refuse("a revision cannot start with `-`"));
        }
        let schema = absolute(schema).map_err(|cause| Error::io("find", schema, cause))?;
        let folder = schema.ancestors().find(|folder| folder.is_dir());
        let folder = folder.unwrap_or(&schema).to_owned();
        let git = || {
            let mut git = Command::new("git");
            // Git sets these for its hooks, and they would make `folder` pass for the root.
            git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
            git.current_dir(&folder);
            git
        };
        let prefix = run(git().args(["rev-parse", "--show-prefix"])).map_err(|why| refuse(&why))?;
        let verify = ["rev-parse", "--verify", "--quiet", "--end-of-options"];
        let resolve = |name: &str| run(git().args(verify).arg(name));
        // In two steps, since a suffix would become part of a name such as `:/text`.
        let tree = resolve(name).and_then(|id| resolve(&format!("{}^{{tree}}", id.trim())));
        let tree =
            tree.map_err(|_| refuse("check the spelling, or fetch it into a shallow clone"))?;
        let reader = git()
            .args(["cat-file", "--batch", "--follow-symlinks"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|cause| Error::io("run", Path::new("git"), cause))?;
        Ok(Self {
            tree: tree.trim().to_owned(),
            prefix: prefix.trim_end_matches(['\r', '\n']).into(),
            folder,
            reader: RefCell::new(reader),
        })
    }

    /// The text that the file at `path` in the working tree had in this revision.
    pub fn read(&self, path: &Path) -> io::Result<String> {
        let relative = pathdiff::diff_paths(absolute(path)?, &self.folder);
        let inside = relative
            .map(|relative| normalize(&self.prefix.join(relative)))
            .filter(|inside| inside.is_relative() && !inside.starts_with(".."))
            .ok_or_else(|| io::Error::other("it is outside the git repository"))?;
        let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
        let name = parts.join("/");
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
        let missing = || io::Error::other("the revision has no such file");
        let size: u64 = (words.next().and_then(|size| size.parse().ok())).ok_or_else(missing)?;
        let mut bytes = Vec::new();
        let kept = size.min(MAX_FILE_BYTES + 1);
        answer.by_ref().take(kept).read_to_end(&mut bytes)?;
        io::copy(&mut answer.take(size - kept + 1), &mut io::sink())?;
        match words.next() {
            Some("blob") => source::decode(&bytes),
            _ => Err(missing()),
        }
    }
}

impl Drop for Revision {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.reader.get_mut().wait();
    }
}

fn absolute(path: &Path) -> io::Result<PathBuf> {
    std::path::absolute(path).map(|path| normalize(&path))
}
