//! The second stage: all of an SDK's files as one program, in which names can be followed.
//!
//! A file is parsed only when a name leads to it, or a caller picks it.

mod exports;
mod lookup;
mod modules;
mod types;

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use regex::Regex;

pub use self::exports::Exports;
pub use self::lookup::Symbol;
use self::modules::Modules;
pub use self::types::{Callable, Resolved, Typed};
use super::discover;
use super::facts::{Extension, Function, Serialization, TypeDecl};
use super::file::{Author, File, Span};
use super::read::{self, FileKind};
use crate::text::diagnostic::Result;
use crate::text::lang::Lang;

pub struct Program {
    pub lang: Lang,
    /// The SDK's folder, as the user gave it.
    pub root: PathBuf,
    pub files: Vec<File>,
    modules: OnceLock<Modules>,
    /// For each name, the files whose text looks as if it declares it.
    declarers: OnceLock<HashMap<String, Vec<usize>>>,
    /// For each type's name, its [`Extension`]s as indexes of the file and within the file.
    extensions: Vec<OnceLock<HashMap<String, Vec<usize>>>>,
    settings: OnceLock<Vec<Serialization>>,
    long_searches: lookup::LongSearches,
}

/// A declared type.
#[derive(Clone, Copy)]
pub struct Decl<'a> {
    pub file: &'a File,
    pub ty: &'a TypeDecl,
}

/// The place from which a name is looked up.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub file: &'a File,
    pub within: Option<&'a TypeDecl>,
}

impl Program {
    /// Reads the SDK in `root`, leaving out the paths that `exclude` matches.
    pub fn open(lang: Lang, root: &Path, exclude: &[String]) -> Result<Self> {
        Ok(Self::new(lang, root, discover::read(lang, root, exclude)?))
    }

    pub fn new(lang: Lang, root: &Path, files: Vec<File>) -> Self {
        Self {
            lang,
            root: root.to_owned(),
            extensions: files.iter().map(|_| OnceLock::new()).collect(),
            files,
            modules: OnceLock::new(),
            declarers: OnceLock::new(),
            settings: OnceLock::new(),
            long_searches: Default::default(),
        }
    }

    /// The files that `wanted` picks, parsed in parallel.
    pub fn parse_where(&self, wanted: impl Fn(&File) -> bool + Sync) -> Vec<&File> {
        let picked = self
            .files
            .par_iter()
            .with_max_len(1)
            .filter(|file| wanted(file));
        picked.inspect(|file| _ = file.facts()).collect()
    }

    /// The settings of each serializer object that people wrote.
    pub fn settings(&self) -> &[Serialization] {
        self.settings.get_or_init(|| {
            let marks = read::syntax(self.lang).setting_marks();
            let sets = |file: &&File| {
                file.author == Author::Person && marks.iter().any(|mark| file.text.contains(mark))
            };
            self.files
                .iter()
                .filter(sets)
                .flat_map(|file| file.facts().settings.clone())
                .collect()
        })
    }

    /// A type and the other pieces of it, if it is `partial`.
    pub fn pieces<'a>(&'a self, decl: Decl<'a>) -> Vec<Decl<'a>> {
        if !decl.ty.partial {
            return vec![decl];
        }
        let files = match self.lang {
            Lang::Dotnet => self.declarers(&decl.ty.name).collect(),
            _ => vec![decl.file],
        };
        let files = files
            .into_iter()
            .filter(|file| file.author != Author::Hookgen || file.is(decl.file));
        let named = files.flat_map(|file| {
            file.types_named(&decl.ty.name)
                .map(move |ty| Decl { file, ty })
        });
        let others = named.filter(|it| it.ty.scope == decl.ty.scope && *it != decl);
        std::iter::once(decl).chain(others).collect()
    }

    /// The blocks of methods that stand outside a type, in Go and Rust.
    pub fn extensions<'a>(&'a self, decl: Decl<'a>) -> Vec<(&'a File, &'a Extension)> {
        if !matches!(self.lang, Lang::Go | Lang::Rust) {
            return Vec::new();
        }
        let name = &decl.ty.name;
        let mut found = Vec::new();
        for at in self.declarers_of(&format!("impl {name}")) {
            let file = &self.files[*at];
            let is_near = match self.lang {
                Lang::Go => file.folder() == decl.file.folder(),
                _ => {
                    file.is(decl.file)
                        || (file.author == decl.file.author
                            && file.types_named(name).next().is_none())
                }
            };
            if !is_near {
                continue;
            }
            let all = &file.facts().extensions;
            let by_type = self.extensions[*at].get_or_init(|| {
                let mut by_type: HashMap<String, Vec<usize>> = HashMap::default();
                for (at, extension) in all.iter().enumerate() {
                    by_type
                        .entry(extension.type_name.clone())
                        .or_default()
                        .push(at);
                }
                by_type
            });
            found.extend(
                by_type
                    .get(name)
                    .into_iter()
                    .flatten()
                    .map(|at| (file, &all[*at])),
            );
        }
        found
    }

    /// A type's own methods, wherever they stand, each with the scope of its signature.
    pub fn methods<'a>(&'a self, decl: Decl<'a>) -> Vec<(Scope<'a>, &'a Function)> {
        let inside = self
            .pieces(decl)
            .into_iter()
            .flat_map(|it| it.ty.methods.iter().map(move |method| (it.scope(), method)));
        let outside = self
            .extensions(decl)
            .into_iter()
            .flat_map(|(file, extension)| {
                let scope = if file.is(decl.file) {
                    decl.scope()
                } else {
                    Scope::of(file)
                };
                extension.methods.iter().map(move |method| (scope, method))
            });
        inside.chain(outside).collect()
    }

    /// The files that may declare a type or a constant of this name. It errs only towards more.
    fn declarers<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a File> + use<'a> {
        self.declarers_of(name).iter().map(|at| &self.files[*at])
    }

    fn declarers_of(&self, entry: &str) -> &[usize] {
        let index = self.declarers.get_or_init(|| {
            let mut index: HashMap<String, Vec<usize>> = HashMap::default();
            for (at, file) in self.files.iter().enumerate() {
                for name in file.declared_names(declared_names) {
                    index.entry(name.clone()).or_default().push(at);
                }
            }
            index
        });
        index.get(entry).map_or(&[], Vec::as_slice)
    }

    fn modules(&self) -> &Modules {
        self.modules.get_or_init(|| Modules::new(self))
    }
}

/// The names that a file seems to declare, found without parsing it. A type that it seems to give
/// methods is listed as `impl Name`.
fn declared_names(file: &File) -> HashSet<String> {
    fn pattern(text: &str) -> Regex {
        Regex::new(text).expect("the pattern is valid")
    }
    static KEYWORD: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?-u:(?:class|struct|interface|record|enum)\s+(?:class\s+|struct\s+)?)[^\s<({:;]+|delegate [^;{=]*",
        )
    });
    static GO_NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^(?:type|const|var)(?-u:\s*)\([^\n]*\n(?s:.*?)\n\)|^[ \t]*(?:type|const) [^\n]*|^var [^\n]*|^[ \t]*func ?\([^)]*",
        )
    });
    static RUST_IMPL: LazyLock<Regex> = LazyLock::new(|| pattern(r"impl[ <][^{;]*"));
    let pattern = match file.lang {
        _ if file.kind == FileKind::Compiled => return HashSet::default(),
        Lang::Go => &GO_NAME,
        Lang::Rust => &RUST_IMPL,
        _ => &KEYWORD,
    };
    let mut names = HashSet::default();
    for found in pattern.find_iter(&file.text).map(|it| it.as_str()) {
        let gives_methods = file.lang == Lang::Rust || found.trim_start().starts_with("func");
        let words = found.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        names.extend(
            words
                .filter(|it| !it.is_empty())
                .map(|word| match gives_methods {
                    true => format!("impl {word}"),
                    false => word.to_owned(),
                }),
        );
    }
    names
}

impl<'a> Decl<'a> {
    /// The types that a file declares.
    pub fn all_in(file: &'a File) -> impl Iterator<Item = Self> {
        file.facts().types.iter().map(move |ty| Self { file, ty })
    }

    pub fn name(self) -> &'a str {
        &self.ty.name
    }

    /// The scope of the types in its own members.
    pub fn scope(self) -> Scope<'a> {
        Scope {
            file: self.file,
            within: Some(self.ty),
        }
    }

    pub fn at(self) -> Span<'a> {
        self.file.span(self.ty.at)
    }

    pub fn span(self) -> Span<'a> {
        self.file.span(self.ty.extent)
    }

    /// Whether other files may use it, by its own declaration or by a list such as `export { A }`.
    pub fn is_public(self) -> bool {
        self.ty.public || self.file.lists_export(self.name())
    }

    /// The type that it is nested in.
    pub fn outer(self) -> Option<Self> {
        let mut named = self.file.types_named(self.ty.scope.last()?);
        let ty = named.find(|it| it.extent.contains(self.ty.extent))?;
        Some(Self { ty, ..self })
    }
}

impl PartialEq for Decl<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.ty, other.ty)
    }
}

impl Eq for Decl<'_> {}

impl Hash for Decl<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.ty, state);
    }
}

impl<'a> Scope<'a> {
    /// The top level of a file.
    pub fn of(file: &'a File) -> Self {
        Self { file, within: None }
    }

    /// The names of the namespaces and types around it in its file, from the outside in.
    fn path(self) -> Vec<String> {
        let around = |ty: &TypeDecl| ty.scope.iter().chain([&ty.name]).cloned().collect();
        self.within.map_or_else(Vec::new, around)
    }
}
