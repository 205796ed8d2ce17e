//! One source file of an SDK. It is parsed only once there is a reason to.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use foldhash::{HashMap, HashSet};
use tree_sitter::Tree;

use super::facts::{Atom, Constant, Extent, FileFacts, Import, Imported, TypeDecl};
use super::names::HookNames;
use super::read::revision::{Revision, edited_tree};
use super::read::tree::Node;
use super::read::{self, FileKind};
use crate::text::lang::{Lang, MARKER};
use crate::text::paths::Place;

/// How far into a file its header may say that it is generated.
const HEADER_BYTES: usize = 1000;

pub struct File {
    /// As the user would write it.
    pub path: PathBuf,
    /// From the SDK's folder.
    pub relative: PathBuf,
    pub lang: Lang,
    pub kind: FileKind,
    pub author: Author,
    /// Without a byte-order mark. Bytes that are not UTF-8 are replaced.
    pub text: String,
    /// Whether the syntax tree is kept once the facts have been read, so that the file can be edited.
    pub keeps_tree: bool,
    tree: OnceLock<Tree>,
    /// What [`Self::declared_names`], [`Self::may_name`] and [`Self::may_shorten`] have found.
    declared: OnceLock<HashSet<String>>,
    names_seen: Answers,
    short_names_seen: Answers,
    facts: OnceLock<FileFacts>,
    index: OnceLock<Index>,
    line_starts: OnceLock<Vec<usize>>,
}

/// What one search has found, for each [`HookNames::fingerprint`] that it was run with.
type Answers = Mutex<Vec<(u64, bool)>>;

/// Finds a file's declarations by name. The numbers are positions in its facts.
#[derive(Default)]
struct Index {
    types: HashMap<String, Vec<usize>>,
    constants: HashMap<String, usize>,
    scopes: HashSet<Vec<String>>,
    /// By alias. Those that import everything stand under the empty one.
    imports: HashMap<String, Vec<usize>>,
    /// The items that it exports by name.
    listed: HashSet<String>,
}

/// Who wrote a file. Where two declarations compete, the earlier author here wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Author {
    Person,
    /// Another generator, whose output may well list hooks that the SDK lacks.
    Generator,
    Hookgen,
}

/// A stretch of one file.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub file: &'a File,
    pub extent: Extent,
}

impl File {
    /// The same file with another text, read at once. `changes` are as in [`Revision::changes`].
    pub fn with_text(&self, text: String, changes: &[(Range<usize>, Range<usize>)]) -> Self {
        let mut new = Self::new(
            self.lang,
            self.path.clone(),
            self.relative.clone(),
            self.kind,
            text,
        );
        new.keeps_tree = true;
        let edited = edited_tree(self.tree(), &self.text, &new.text, changes);
        new.tree = read::parse(self.lang, &new.text, Some(&edited)).into();
        let earlier = Revision {
            code: &self.facts().code,
            changes,
        };
        new.facts = read::read(self.lang, new.root(), Some(&earlier)).into();
        new
    }

    pub fn new(lang: Lang, path: PathBuf, relative: PathBuf, kind: FileKind, text: String) -> Self {
        Self {
            author: author(&relative, &text),
            path,
            relative,
            lang,
            kind,
            text,
            keeps_tree: false,
            tree: OnceLock::new(),
            declared: OnceLock::new(),
            names_seen: Mutex::default(),
            short_names_seen: Mutex::default(),
            facts: OnceLock::new(),
            index: OnceLock::new(),
            line_starts: OnceLock::new(),
        }
    }

    /// Parses the file on the first call.
    pub fn facts(&self) -> &FileFacts {
        self.facts.get_or_init(|| match self.keeps_tree {
            true => read::read(self.lang, self.root(), None),
            false => read::read_text(self.lang, &self.text),
        })
    }

    fn tree(&self) -> &Tree {
        self.tree
            .get_or_init(|| read::parse(self.lang, &self.text, None))
    }

    pub fn root(&self) -> Node<'_> {
        Node::root(self.lang, self.tree(), &self.text)
    }

    /// Whether its code or its path may name one of the hooks.
    pub fn may_name(&self, names: &HookNames) -> bool {
        remembered(&self.names_seen, names, || {
            let mut code = self.text.lines().filter(|it| !is_comment(self.lang, it));
            names.occur_in(&self.relative.to_string_lossy())
                || (names.occur_in(&self.text) && code.any(|it| names.occur_in(it)))
        })
    }

    /// Whether it may declare a type whose members have shortened names of the hooks.
    pub fn may_shorten(&self, names: &HookNames) -> bool {
        remembered(&self.short_names_seen, names, || {
            names.variants().may_be_declared_in(&self.text)
        })
    }

    /// The names that `find` says that it declares. They are found only once.
    pub fn declared_names(&self, find: fn(&Self) -> HashSet<String>) -> &HashSet<String> {
        self.declared.get_or_init(|| find(self))
    }

    pub fn is_parsed(&self) -> bool {
        self.facts.get().is_some()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for (at, ty) in self.facts().types.iter().enumerate() {
                index.types.entry(ty.name.clone()).or_default().push(at);
                index
                    .scopes
                    .extend((1..=ty.scope.len()).map(|length| ty.scope[..length].to_vec()));
            }
            for (at, import) in self.facts().imports.iter().enumerate() {
                let alias = match import.item {
                    Imported::Everything => String::new(),
                    _ => import.alias.clone(),
                };
                index.imports.entry(alias).or_default().push(at);
                if let (Imported::Named(name), true) = (&import.item, import.exported) {
                    index.listed.insert(name.clone());
                }
            }
            index.constants.extend(
                self.facts()
                    .constants
                    .iter()
                    .map(|it| it.name.clone())
                    .zip(0..),
            );
            index
        })
    }

    /// The types of this name, in any scope.
    pub fn types_named(&self, name: &str) -> impl Iterator<Item = &TypeDecl> + use<'_> {
        let found = self.index().types.get(name).into_iter().flatten();
        found.map(move |at| &self.facts().types[*at])
    }

    /// The imports that give this name. For the empty name, those that import everything.
    pub fn imports_of(&self, alias: &str) -> impl Iterator<Item = &Import> + use<'_> {
        let found = self.index().imports.get(alias).into_iter().flatten();
        found.map(move |at| &self.facts().imports[*at])
    }

    /// Whether a statement such as `export { A }` passes an item on.
    pub fn lists_export(&self, name: &str) -> bool {
        self.index().listed.contains(name)
    }

    pub fn constant_named(&self, name: &str) -> Option<&Constant> {
        Some(&self.facts().constants[*self.index().constants.get(name)?])
    }

    /// Whether some type is declared in this namespace or inline module.
    pub fn has_scope(&self, path: &[String]) -> bool {
        self.index().scopes.contains(path)
    }

    pub fn span(&self, extent: Extent) -> Span<'_> {
        Span { file: self, extent }
    }

    pub fn slice(&self, extent: Extent) -> &str {
        self.text.get(extent.range()).unwrap_or_default()
    }

    /// The one-based line that holds a byte.
    pub fn line(&self, offset: u32) -> usize {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        });
        starts.partition_point(|start| *start <= offset as usize)
    }

    pub fn stem(&self) -> &str {
        stem(&self.relative)
    }

    /// From the SDK's folder.
    pub fn folder(&self) -> &Path {
        self.relative.parent().unwrap_or(Path::new(""))
    }

    /// Whether it lies in a package that is not meant for users: `internal` in Go, `_impl` in Python.
    pub fn is_internal(&self) -> bool {
        self.folder().iter().any(|name| match self.lang {
            Lang::Go => name == "internal",
            Lang::Python => name.to_string_lossy().starts_with('_'),
            _ => false,
        })
    }

    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl<'a> Span<'a> {
    pub fn place(self) -> Place {
        Place::new(&self.file.path, Some(self.file.line(self.extent.start)))
    }

    pub fn text(self) -> &'a str {
        self.file.slice(self.extent)
    }

    /// The identifiers and strings in it, each with its text.
    pub fn atoms(self) -> impl Iterator<Item = (&'a Atom, &'a str)> + Clone {
        let atoms = self.file.facts().code.atoms_in(self.extent).iter();
        atoms.map(move |atom| (atom, self.file.slice(atom.extent)))
    }

    /// Sorts spans by file, then by position.
    pub fn order(self) -> (&'a Path, Extent) {
        (&self.file.relative, self.extent)
    }
}

/// Runs a search only once for the same names, since `fix` reads an SDK again after each round.
fn remembered(answers: &Answers, names: &HookNames, search: impl FnOnce() -> bool) -> bool {
    let mut answers = answers.lock().expect("no search panics");
    let known = answers.iter().find(|(it, _)| *it == names.fingerprint);
    known.map(|(_, it)| *it).unwrap_or_else(|| {
        let answer = search();
        answers.push((names.fingerprint, answer));
        answer
    })
}

/// A file's name up to its first dot.
pub fn stem(path: &Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str());
    name.and_then(|name| name.split('.').next())
        .unwrap_or_default()
}

/// Whether a line plainly holds nothing but a comment.
fn is_comment(lang: Lang, line: &str) -> bool {
    let line = line.trim_start();
    match lang {
        Lang::Python => line.starts_with('#'),
        _ => line.starts_with("//") || (line.starts_with("* ") && !line.contains("*/")),
    }
}

fn author(relative: &Path, text: &str) -> Author {
    let header = &text[..text.floor_char_boundary(HEADER_BYTES)];
    if header.contains(MARKER) {
        Author::Hookgen
    } else if is_generated(relative, header) {
        Author::Generator
    } else {
        Author::Person
    }
}

fn is_generated(relative: &Path, header: &str) -> bool {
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
