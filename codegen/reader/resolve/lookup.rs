//! What a name stands for, by each language's rules of scopes and imports.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use super::{Decl, Program, Scope};
use crate::reader::facts::{Constant, Import, Imported, Operand, Variant, Wire};
use crate::reader::file::{Author, File};
use crate::text::lang::Lang;

/// How many constants that only name another are followed.
const MAX_CONSTANT_STEPS: usize = 8;
/// How many imports deep one name is followed.
const MAX_IMPORT_DEPTH: usize = 64;
/// A search through more modules than this, as `use a::*` causes, is not repeated.
const LONG_SEARCH: usize = 8;

#[derive(Clone)]
pub enum Symbol<'a> {
    Type(Decl<'a>),
    Constant(Scope<'a>, &'a Constant),
    Variant(Decl<'a>, &'a Variant),
    /// A file, or a namespace or inline module in it.
    Module(&'a File, Vec<String>),
    /// It comes from a package that is not part of the SDK.
    Outside,
    /// Several declarations fit equally well.
    Ambiguous,
    /// Nothing declares or imports it.
    Undeclared,
}

/// What each long search has found, by its file, its scope and the path that it sought.
pub type LongSearches = Mutex<HashMap<(PathBuf, Vec<String>, Vec<String>), Found>>;

/// A [`Symbol`] that borrows nothing. A type is the index of its file, and its index in that file.
#[derive(Clone, Copy)]
pub enum Found {
    Type(usize, usize),
    Outside,
    Undeclared,
}

/// A name in a module: the file, the length of the scope in it, and the name.
type Visit = (*const File, usize, String);

/// One search. It remembers what it has found where, since imports may form circles and many paths.
struct Search<'a> {
    program: &'a Program,
    visited: RefCell<HashMap<Visit, Symbol<'a>>>,
}

impl Program {
    pub fn lookup<'a>(&'a self, path: &[String], scope: Scope<'a>) -> Symbol<'a> {
        let search = Search::new(self);
        match (self.lang, path) {
            (_, []) => Symbol::Undeclared,
            (Lang::Go, _) => search.in_go(path, scope.file),
            (Lang::Dotnet | Lang::Java, _) => search.in_namespaces(path, scope),
            (Lang::Node | Lang::Python, _) => search.in_modules(path, scope.file, scope.path(), 0),
            (Lang::Rust, _) => {
                let key = (scope.file.path.clone(), scope.path(), path.to_vec());
                let known = || {
                    self.long_searches
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                };
                let remembered = known().get(&key).copied();
                remembered.map(|it| self.recall(it)).unwrap_or_else(|| {
                    let found = search.in_modules(path, scope.file, scope.path(), 0);
                    if search.visited.borrow().len() > LONG_SEARCH {
                        known().extend(self.remember(&found).map(|it| (key, it)));
                    }
                    found
                })
            }
        }
    }

    fn remember(&self, symbol: &Symbol<'_>) -> Option<Found> {
        match symbol {
            Symbol::Type(Decl { file, ty }) => Some(Found::Type(
                self.files.element_offset(file)?,
                file.facts().types.element_offset(ty)?,
            )),
            Symbol::Outside => Some(Found::Outside),
            Symbol::Undeclared => Some(Found::Undeclared),
            _ => None,
        }
    }

    fn recall(&self, found: Found) -> Symbol<'_> {
        match found {
            Found::Type(file, ty) => {
                let file = &self.files[file];
                let ty = &file.facts().types[ty];
                Symbol::Type(Decl { file, ty })
            }
            Found::Outside => Symbol::Outside,
            Found::Undeclared => Symbol::Undeclared,
        }
    }

    /// The module that an import takes its item from.
    pub fn imported_module<'a>(&'a self, file: &'a File, import: &Import) -> Symbol<'a> {
        Search::new(self).module(file, &import.module, 0)
    }

    /// The string that a literal, a constant or a member of an enum stands for.
    pub fn text_of(&self, operand: &Operand, scope: Scope<'_>) -> Option<String> {
        let (mut operand, mut scope) = (operand, scope);
        for _ in 0..MAX_CONSTANT_STEPS {
            let path = match operand {
                Operand::Text(text) => return Some(text.clone()),
                Operand::Name(path) => path,
            };
            (operand, scope) =
                match self.lookup(path, scope) {
                    Symbol::Constant(scope, constant) => (constant.value.as_ref()?, scope),
                    Symbol::Variant(decl, variant) => match &variant.wire {
                        Wire::Named(names) => (names.first()?, decl.scope()),
                        _ => {
                            let naming = decl.ty.serialization.read_naming;
                            return Some(naming.map_or_else(
                                || variant.name.clone(),
                                |it| (it.spell)(&variant.name),
                            ));
                        }
                    },
                    _ => return None,
                };
        }
        None
    }
}

impl<'a> Search<'a> {
    fn new(program: &'a Program) -> Self {
        Self {
            program,
            visited: RefCell::default(),
        }
    }

    fn file(&self, at: Option<usize>) -> Symbol<'a> {
        at.map_or(Symbol::Outside, |at| {
            Symbol::Module(&self.program.files[at], Vec::new())
        })
    }

    /// Follows the rest of a path from where its start led.
    fn members(&self, start: Symbol<'a>, rest: &[String], depth: usize) -> Symbol<'a> {
        rest.iter().fold(start, |symbol, name| match symbol {
            Symbol::Type(decl) => self.in_type(decl, name),
            Symbol::Module(file, scope) => self.in_module(file, &scope, name, depth + 1),
            // As in Python's `Kind.A.value`.
            Symbol::Variant(..) | Symbol::Constant(..) if name.eq_ignore_ascii_case("value") => {
                symbol
            }
            Symbol::Variant(..) | Symbol::Constant(..) => Symbol::Undeclared,
            unknown => unknown,
        })
    }

    fn in_type(&self, decl: Decl<'a>, name: &str) -> Symbol<'a> {
        let in_piece = |piece: Decl<'a>| {
            let nested = declared(piece.file, &piece.scope().path(), name);
            let variant = || piece.ty.variants.iter().find(|it| it.name == name);
            let constant = || piece.ty.constants.iter().find(|it| it.name == name);
            nested
                .or_else(|| variant().map(|it| Symbol::Variant(piece, it)))
                .or_else(|| constant().map(|it| Symbol::Constant(piece.scope(), it)))
        };
        self.program
            .pieces(decl)
            .into_iter()
            .find_map(in_piece)
            .unwrap_or(Symbol::Undeclared)
    }

    /// Rust, TypeScript and Python: the scopes of the file from the inside out, then its imports.
    fn in_modules(
        &self,
        path: &[String],
        file: &'a File,
        mut scope: Vec<String>,
        depth: usize,
    ) -> Symbol<'a> {
        let (first, rest) = (&path[0], &path[1..]);
        let own_type = scope
            .split_last()
            .and_then(|(name, outer)| declared(file, outer, name));
        if let Some(Symbol::Type(decl)) = own_type {
            let constant = decl.ty.constants.iter().find(|it| it.name == *first);
            match (first.as_str(), constant) {
                ("Self" | "cls", _) => return self.members(Symbol::Type(decl), rest, depth),
                (_, Some(constant)) => return Symbol::Constant(decl.scope(), constant),
                // In Rust, a type is no scope of the names in it.
                _ if self.program.lang == Lang::Rust => drop(scope.pop()),
                _ => {}
            }
        }
        let mut scopes = (1..=scope.len()).rev().map(|length| &scope[..length]);
        let inner = scopes.find_map(|scope| declared(file, scope, first));
        let start = match (self.program.lang, first.as_str()) {
            (Lang::Node, _) if first.starts_with("import(") => Symbol::Outside,
            (Lang::Rust, "self" | "super") => self.in_module(file, &scope, first, depth),
            _ => inner.unwrap_or_else(|| self.in_module(file, &[], first, depth)),
        };
        let start = match start {
            Symbol::Undeclared if self.program.lang == Lang::Rust && !rest.is_empty() => {
                self.file(self.program.modules().sibling_crate(first))
            }
            found => found,
        };
        self.members(start, rest, depth)
    }

    /// What a module calls `name`.
    fn in_module(&self, file: &'a File, scope: &[String], name: &str, depth: usize) -> Symbol<'a> {
        let (lang, modules) = (self.program.lang, self.program.modules());
        match (lang, name, scope) {
            (Lang::Rust, "crate", _) => return self.file(modules.crate_root(file)),
            (Lang::Rust, "self", _) => return Symbol::Module(file, scope.to_vec()),
            (Lang::Rust, "super", []) => return self.file(modules.parent(file)),
            (Lang::Rust, "super", [outer @ .., _]) => return Symbol::Module(file, outer.to_vec()),
            _ => {}
        }
        if let Some(found) = declared(file, scope, name) {
            return found;
        }
        let child = modules.child(file, name).filter(|_| lang != Lang::Node);
        if lang == Lang::Rust && child.is_some() {
            return self.file(child);
        }
        let visit = (std::ptr::from_ref(file), scope.len(), name.to_owned());
        let known = self.visited.borrow().get(&visit).cloned();
        let found = known.unwrap_or_else(|| {
            if depth >= MAX_IMPORT_DEPTH {
                return Symbol::Undeclared;
            }
            self.visited
                .borrow_mut()
                .insert(visit.clone(), Symbol::Undeclared);
            let found = self.through_imports(file, name, depth + 1);
            if !matches!(found, Symbol::Outside) {
                self.visited.borrow_mut().insert(visit, found.clone());
            }
            found
        });
        match found {
            Symbol::Undeclared if child.is_some() => self.file(child),
            // Such a module builds its classes as it is loaded, as protobuf's do.
            Symbol::Undeclared
                if lang == Lang::Python
                    && file.author == Author::Generator
                    && file.facts().types.is_empty() =>
            {
                Symbol::Outside
            }
            Symbol::Undeclared => inline_module(file, scope, name).unwrap_or(Symbol::Undeclared),
            found => found,
        }
    }

    fn through_imports(&self, file: &'a File, name: &str, depth: usize) -> Symbol<'a> {
        let take = |import: &Import, item: &str| {
            self.members(
                self.module(file, &import.module, depth),
                &[item.to_owned()],
                depth,
            )
        };
        let by_name = file.imports_of(name).map(|import| match &import.item {
            Imported::Named(item) => take(import, item),
            _ => self.module(file, &import.module, depth),
        });
        // People's files first, so that a large generated one is parsed only if it must be.
        let mut globs: Vec<Symbol<'a>> = Vec::new();
        let mut found = Symbol::Undeclared;
        for symbol in by_name {
            match symbol {
                Symbol::Undeclared => {}
                Symbol::Outside => found = symbol,
                _ => return symbol,
            }
        }
        if matches!(found, Symbol::Outside) {
            return found;
        }
        let everything = file
            .imports_of("")
            .filter(|it| it.item == Imported::Everything);
        globs.extend(everything.map(|import| self.module(file, &import.module, depth)));
        globs.sort_by_key(|module| match module {
            Symbol::Module(file, _) => Some(file.author),
            _ => None,
        });
        for module in globs {
            if let Symbol::Module(file, _) = &module
                && !file.text.contains('*')
                && !file.text.contains(name)
            {
                continue;
            }
            match self.members(module, &[name.to_owned()], depth) {
                Symbol::Undeclared => {}
                Symbol::Outside => found = Symbol::Outside,
                symbol => return symbol,
            }
        }
        found
    }

    fn module(&self, file: &'a File, specifier: &str, depth: usize) -> Symbol<'a> {
        let modules = self.program.modules();
        match self.program.lang {
            _ if specifier.is_empty() && self.program.lang != Lang::Rust => {
                Symbol::Module(file, Vec::new())
            }
            Lang::Node => self.file(modules.node(file, specifier)),
            Lang::Python => self.file(modules.python(file, specifier)),
            Lang::Rust => {
                let path: Vec<String> = specifier.split("::").map(str::to_owned).collect();
                match self.in_modules(&path, file, Vec::new(), depth) {
                    Symbol::Undeclared => self.file(modules.sibling_crate(specifier)),
                    found => found,
                }
            }
            _ => Symbol::Outside,
        }
    }

    /// Go: a package is a folder, and an import path ends with the path of that folder.
    fn in_go(&self, path: &[String], file: &'a File) -> Symbol<'a> {
        let find = |name: &str, closeness: &dyn Fn(&File) -> Option<usize>| {
            let ranked = self
                .program
                .declarers(name)
                .filter_map(|it| Some((closeness(it)?, it)));
            let mut ranked: Vec<_> = ranked.collect();
            ranked.sort_by_key(|(closeness, it)| (std::cmp::Reverse(*closeness), it.author));
            ranked
                .into_iter()
                .find_map(|(_, it)| declared(it, &[], name))
        };
        let [package, name] = path else {
            let beside = |it: &File| (it.folder() == file.folder()).then_some(0);
            let found = declared(file, &[], &path[0]).or_else(|| find(&path[0], &beside));
            return self.members(found.unwrap_or(Symbol::Undeclared), &path[1..], 0);
        };
        let import = file.facts().imports.iter().find(|it| it.alias == *package);
        let module = import.map_or(package, |it| &it.module);
        let is_standard = import.is_some()
            && !module
                .split('/')
                .next()
                .is_some_and(|host| host.contains('.'));
        let imported = |it: &File| match it.folder().iter().count() {
            0 => (!is_standard && it.facts().package.last() == Some(package)).then_some(0),
            _ if it.folder() == file.folder() => None,
            depth if import.is_none() => it.folder().ends_with(package).then_some(depth),
            depth => (std::path::Path::new(module).ends_with(it.folder())
                && std::path::Path::new(module) != it.folder())
            .then_some(depth),
        };
        find(name, &imported).unwrap_or(Symbol::Outside)
    }

    /// C# and Java: a name is found by the namespace or package of its declaration.
    fn in_namespaces(&self, path: &[String], scope: Scope<'a>) -> Symbol<'a> {
        let (file, own) = (scope.file, scope.path());
        for length in (0..=own.len()).rev() {
            let around = own[..length]
                .split_last()
                .and_then(|(name, outer)| declared(file, outer, name));
            let in_type = match around {
                Some(Symbol::Type(decl)) => decl
                    .ty
                    .constants
                    .iter()
                    .find(|it| it.name == path[0])
                    .map(|it| Symbol::Constant(decl.scope(), it)),
                _ => None,
            };
            if let Some(found) = declared(file, &own[..length], &path[0]).or(in_type) {
                return self.members(found, &path[1..], 0);
            }
        }
        let dotted = |text: &str| Vec::from_iter(text.split('.').map(str::to_owned));
        if let Some(import) = file.imports_of(&path[0]).next() {
            let item = match &import.item {
                Imported::Named(item) => vec![item.clone()],
                _ => Vec::new(),
            };
            let full = [&dotted(&import.module), &item, &path[1..]].concat();
            return self.qualified(&full, scope).unwrap_or(Symbol::Outside);
        }
        self.qualified(path, scope).unwrap_or(Symbol::Undeclared)
    }

    /// The first type along `path` whose namespace ends with the names before it.
    fn qualified(&self, path: &[String], scope: Scope<'a>) -> Option<Symbol<'a>> {
        let facts = scope.file.facts();
        let own = [facts.package.clone(), scope.path()].concat();
        let may_inherit = || {
            let mut around = own.iter().flat_map(|name| scope.file.types_named(name));
            around.any(|ty| !ty.bases.is_empty() || !ty.implements.is_empty())
        };
        (0..path.len()).find_map(|at| {
            let (qualifier, name) = (&path[..at], &path[at]);
            let mut ranked = Vec::new();
            let mut files: Vec<&File> = self.program.declarers(name).collect();
            files.sort_by_key(|file| file.author);
            for file in files {
                // A hand-written declaration that is in scope ends the search.
                if ranked.iter().any(|(distance, it): &(usize, Decl)| {
                    *distance < usize::MAX && it.file.author < file.author
                }) {
                    break;
                }
                for ty in file.types_named(name) {
                    let full = [file.facts().package.as_slice(), &ty.scope].concat();
                    let Some(base) = full.strip_suffix(qualifier) else {
                        continue;
                    };
                    let is_imported = || {
                        facts.imports.iter().any(|it| {
                            it.item == Imported::Everything && it.module == base.join(".")
                        })
                    };
                    let distance = match own.strip_prefix(base) {
                        Some(inner) => inner.len(),
                        None if is_imported() => own.len() + 1,
                        // A `global using` or an inherited nested type may bring it into scope.
                        None if self.program.lang == Lang::Dotnet
                            || (!ty.scope.is_empty() && may_inherit()) =>
                        {
                            usize::MAX
                        }
                        None => continue,
                    };
                    ranked.push((distance, Decl { file, ty }));
                }
            }
            ranked.sort_by_key(|(distance, it)| {
                (*distance, it.file.author, it.ty.type_parameters.len())
            });
            let (distance, best) = ranked.first()?;
            let is_rival = |(other_distance, other): &(usize, Decl)| {
                other_distance == distance
                    && other.file.author == best.file.author
                    && other.ty.scope != best.ty.scope
            };
            Some(match ranked.iter().any(is_rival) {
                true => Symbol::Ambiguous,
                false => self.members(Symbol::Type(*best), &path[at + 1..], 0),
            })
        })
    }
}

/// The type or constant that a file declares directly in `scope`.
fn declared<'a>(file: &'a File, scope: &[String], name: &str) -> Option<Symbol<'a>> {
    let ty = file.types_named(name).find(|ty| ty.scope == scope);
    ty.map(|ty| Symbol::Type(Decl { file, ty })).or_else(|| {
        let constant = file.constant_named(name).filter(|_| scope.is_empty())?;
        Some(Symbol::Constant(Scope::of(file), constant))
    })
}

/// A namespace or an inline module, which shows only in the scopes of its types.
fn inline_module<'a>(file: &'a File, scope: &[String], name: &str) -> Option<Symbol<'a>> {
    let path = [scope, &[name.to_owned()]].concat();
    file.has_scope(&path).then_some(Symbol::Module(file, path))
}
