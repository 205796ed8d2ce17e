//! Which file an import names, in the languages where a module is a file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde_json::{Map, Value};

use super::Program;
use crate::reader::file::{File, stem};
use crate::reader::read::FileKind;
use crate::text::lang::Lang;
use crate::text::paths::normalize;
use crate::text::source;

/// The stems of the files that stand for their folder.
const FOLDER_FILES: &[&str] = &["index", "__init__", "mod", "lib"];
const SCRIPT_ENDINGS: &[&str] = &[
    ".d.ts", ".d.mts", ".d.cts", ".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs",
];

/// Paths here are absolute and have no file ending, since the SDK's folder may lie inside a package.
pub struct Modules {
    root: PathBuf,
    by_path: HashMap<PathBuf, usize>,
    /// The folders that hold a top-level Python package.
    python_roots: BTreeSet<PathBuf>,
    /// The entry files of each Node package or Rust crate within the SDK, by its name.
    packages: HashMap<String, Vec<usize>>,
}

fn without_ending(path: &Path) -> PathBuf {
    let text = path.to_string_lossy();
    let mut endings = SCRIPT_ENDINGS.iter().chain(&[".py", ".pyi", ".rs"]);
    endings
        .find_map(|it| text.strip_suffix(it))
        .unwrap_or(&text)
        .into()
}

impl Modules {
    pub fn new(program: &Program) -> Self {
        let mut modules = Self {
            root: normalize(&std::path::absolute(&program.root).unwrap_or_default()),
            by_path: HashMap::default(),
            python_roots: BTreeSet::new(),
            packages: HashMap::default(),
        };
        let files = || {
            program
                .files
                .iter()
                .enumerate()
                .filter(|(_, it)| it.kind != FileKind::Compiled)
        };
        for (at, file) in files() {
            let path = without_ending(&modules.root.join(&file.relative));
            if FOLDER_FILES.contains(&file.stem()) {
                modules.by_path.entry(modules.folder_of(file)).or_insert(at);
            }
            modules.by_path.insert(path, at);
        }
        for (at, file) in files() {
            let folder = modules.folder_of(file);
            match (program.lang, file.stem()) {
                (Lang::Python, "__init__") => {
                    let outside = folder.ancestors().find(|it| !modules.is_python_package(it));
                    modules.python_roots.extend(outside.map(Path::to_owned));
                }
                (Lang::Rust, "lib") => {
                    let name = folder
                        .ancestors()
                        .find(|it| !it.ends_with("src"))
                        .map_or("", stem);
                    modules
                        .packages
                        .entry(name.replace('-', "_"))
                        .or_default()
                        .push(at);
                }
                _ => {}
            }
        }
        if program.lang == Lang::Node {
            let folders: BTreeSet<&Path> = files()
                .flat_map(|(_, file)| file.folder().ancestors())
                .collect();
            for folder in folders {
                modules.add_node_package(&modules.root.join(folder), folder == Path::new(""));
            }
        }
        modules
    }

    /// Notes the package in `folder`, with the files that its manifest offers to users.
    fn add_node_package(&mut self, folder: &Path, is_root: bool) {
        let text = source::read(&folder.join("package.json"));
        if text.is_err() && !is_root {
            return;
        }
        let manifest: Value = serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default();
        let mut offered = vec![PathBuf::from("src/index"), PathBuf::from("index")];
        let mut pending =
            Vec::from(["main", "types", "typings", "exports"].map(|key| &manifest[key]));
        while let Some(value) = pending.pop() {
            pending.extend(value.as_object().into_iter().flat_map(Map::values));
            offered.extend(
                value
                    .as_str()
                    .map(|path| without_ending(&normalize(Path::new(path)))),
            );
        }
        // The manifest names build output, such as `dist/esm/a.js` for `src/a.ts`.
        let source_of = |path: &PathBuf| {
            let mut tails = (0..path.iter().count())
                .map(|skipped| PathBuf::from_iter(path.iter().skip(skipped)));
            tails.find_map(|tail| {
                self.get(&folder.join(&tail))
                    .or_else(|| self.get(&folder.join("src").join(&tail)))
            })
        };
        let entries: Vec<usize> = offered.iter().filter_map(source_of).collect();
        let name = manifest["name"].as_str().unwrap_or_default().to_owned();
        self.packages.entry(name).or_default().extend(entries);
    }

    /// The files through which users enter the SDK's packages or crates.
    pub fn entries(&self) -> impl Iterator<Item = usize> {
        self.packages.values().flatten().copied()
    }

    fn get(&self, path: &Path) -> Option<usize> {
        self.by_path.get(path).copied()
    }

    fn folder_of(&self, file: &File) -> PathBuf {
        normalize(&self.root.join(file.folder()))
    }

    fn is_python_package(&self, folder: &Path) -> bool {
        self.by_path.contains_key(&folder.join("__init__"))
    }

    /// The module that a TypeScript file names as `specifier`.
    pub fn node(&self, from: &File, specifier: &str) -> Option<usize> {
        let folder = self.folder_of(from);
        let under =
            |base: &Path, rest: &str| self.get(&without_ending(&normalize(&base.join(rest))));
        if specifier.starts_with('.') {
            return under(&folder, specifier);
        }
        if let Some(entries) = self.packages.get(specifier) {
            return entries.first().copied();
        }
        // Projects commonly let `@/a` or `~/a` stand for `src/a`.
        let rest = specifier
            .strip_prefix("@/")
            .or(specifier.strip_prefix("~/"))?;
        folder.ancestors().find_map(|base| under(base, rest))
    }

    /// The folder or file, without its ending, that a Python file names as `dotted`.
    pub fn python(&self, from: &File, dotted: &str) -> Option<usize> {
        let folder = self.folder_of(from);
        let rest = dotted.trim_start_matches('.');
        let under = |base: &Path| self.get(&normalize(&base.join(rest.replace('.', "/"))));
        match dotted.len() - rest.len() {
            0 => {
                let around = folder.ancestors().filter(|it| !self.is_python_package(it));
                around
                    .chain(self.python_roots.iter().map(PathBuf::as_path))
                    .find_map(under)
            }
            dots => under(folder.ancestors().nth(dots - 1)?),
        }
    }

    /// The file of the module `name` within the module of `parent`, in Python or Rust.
    pub fn child(&self, parent: &File, name: &str) -> Option<usize> {
        let folder = self.folder_of(parent);
        match parent.stem() {
            stem if FOLDER_FILES.contains(&stem) || stem == "main" => self.get(&folder.join(name)),
            stem => self.get(&folder.join(stem).join(name)),
        }
    }

    /// The file that Rust's `super` names.
    pub fn parent(&self, file: &File) -> Option<usize> {
        let folder = self.folder_of(file);
        self.get(if file.stem() == "mod" {
            folder.parent()?
        } else {
            &folder
        })
    }

    /// The file that Rust's `crate` names.
    pub fn crate_root(&self, file: &File) -> Option<usize> {
        let folder = self.folder_of(file);
        folder.ancestors().find_map(|it| {
            self.get(&it.join("lib"))
                .or_else(|| self.get(&it.join("main")))
        })
    }

    /// The root of another crate within the SDK.
    pub fn sibling_crate(&self, name: &str) -> Option<usize> {
        self.packages.get(name)?.first().copied()
    }
}
