//! Builds a program against a generated package, once for each text.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use super::workspace::Workspace;
use crate::languages::LangExt;
use crate::languages::{Files, Target};
use crate::schema::model::Model;
use crate::text::lang::Lang;

/// Marks a finished build. Its time is that of the last use.
const STAMP: &str = ".built";
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// A package and a one-file program that uses it.
pub struct Build {
    pub lang: Lang,
    /// The package under `package/`, and the project beside it.
    pub files: Files,
    pub optimize: bool,
}

/// A built program.
pub struct Program {
    lang: Lang,
    pub workspace: Workspace,
}

/// The folder that keeps builds between runs.
pub fn cache_dir() -> PathBuf {
    let chosen = std::env::var_os("HOOKGEN_CACHE_DIR")
        .filter(|dir| !dir.is_empty())
        .map(PathBuf::from);
    chosen.unwrap_or_else(|| {
        dirs::cache_dir()
            .unwrap_or_else(std::env::temp_dir)
            .join("hookgen")
    })
}

/// The tools of a language that are not on `PATH`.
pub fn missing_tools(lang: Lang) -> Vec<&'static str> {
    lang.toolchain()
        .tools()
        .iter()
        .copied()
        .filter(|tool| which::which(tool).is_err())
        .collect()
}

impl Build {
    /// The program with the source `main`. The package is whole even where `target` asks for less.
    pub fn new(lang: Lang, model: &Model, target: &Target, main: String) -> Self {
        let target = Target {
            sources_only: false,
            types_only: false,
            ..target.clone()
        };
        let package = lang
            .emitter()
            .emit(model, &target)
            .into_iter()
            .map(|(path, text)| (format!("package/{path}"), text));
        Self {
            lang,
            files: package
                .chain(lang.toolchain().project(&target, main))
                .collect(),
            optimize: false,
        }
    }

    /// Builds under `cache`, unless the same files were built there before. The error is the
    /// compiler's message.
    pub fn finish(&self, cache: &Path) -> Result<Program, String> {
        let failed =
            |cause: io::Error| format!("cannot use the build cache {}: {cause}", cache.display());
        let home = std::path::absolute(cache)
            .map_err(failed)?
            .join(self.lang.id());
        let workspace = Workspace {
            dir: home.join(self.digest()),
            shared: home.join("shared"),
            optimize: self.optimize,
        };
        let stamp = workspace.dir.join(STAMP);
        fs::create_dir_all(&workspace.shared).map_err(failed)?;
        if !stamp.exists() {
            let lock = File::options()
                .append(true)
                .create(true)
                .open(home.join("lock"))
                .map_err(failed)?;
            lock.lock().map_err(failed)?;
            if !stamp.exists() {
                evict(&home);
                self.lay_out(&workspace.dir).map_err(failed)?;
                self.lang.toolchain().build(&workspace)?;
                File::create(&stamp).map_err(failed)?;
            }
        }
        File::create(&stamp)
            .and_then(|file| file.set_modified(SystemTime::now()))
            .map_err(failed)?;
        Ok(Program {
            lang: self.lang,
            workspace,
        })
    }

    /// Differs when the files, hookgen or a tool's place or age does.
    fn digest(&self) -> String {
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), &self.files, self.optimize).hash(&mut hasher);
        for tool in self
            .lang
            .toolchain()
            .tools()
            .iter()
            .filter_map(|tool| which::which(tool).ok())
        {
            (
                tool.metadata()
                    .and_then(|metadata| metadata.modified())
                    .ok(),
                tool,
            )
                .hash(&mut hasher);
        }
        format!("b{:016x}", hasher.finish())
    }

    fn lay_out(&self, dir: &Path) -> io::Result<()> {
        if dir.exists() {
            fs::remove_dir_all(dir)?;
        }
        self.files.iter().try_for_each(|(path, text)| {
            let path = dir.join(path);
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(path, text)
        })
    }
}

/// Whether [`Build::digest`] could have given this name.
fn is_digest(name: &str) -> bool {
    let digits = name.strip_prefix('b').unwrap_or_default();
    digits.len() == 16 && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Removes the builds that have not been used for a week. Users choose the cache's folder, so it may
/// hold folders of their own.
fn evict(home: &Path) {
    for dir in fs::read_dir(home)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.file_name().to_str().is_some_and(is_digest))
        .map(|entry| entry.path())
    {
        let used = dir
            .join(STAMP)
            .metadata()
            .or_else(|_| dir.join("package").metadata())
            .and_then(|metadata| metadata.modified());
        if used.is_ok_and(|used| used.elapsed().is_ok_and(|idle| idle > KEPT_FOR)) {
            let _ = fs::remove_dir_all(dir);
        }
    }
}

impl Program {
    /// The command that starts it.
    pub fn command(&self) -> Command {
        self.lang.toolchain().start(&self.workspace)
    }
}
