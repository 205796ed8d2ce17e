//! Whether users can reach a type from the package's entry point.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::{Decl, Program, Scope, Symbol};
use crate::reader::facts::{Imported, TypeExpr};
use crate::reader::file::{Author, File};
use crate::text::lang::Lang;

/// What the entry points offer, as far as it was needed to follow them.
pub struct Exports<'a> {
    /// Whether there is no entry point, so that users import each file by its own name.
    is_open: bool,
    /// The files whose public items are all exported.
    files: HashSet<&'a Path>,
    /// The items that are exported one by one.
    names: HashSet<&'a str>,
}

impl<'a> Exports<'a> {
    /// Follows the exports from the entry points, until it has reached all of `wanted`.
    pub fn follow(program: &'a Program, wanted: &[Decl<'a>]) -> Self {
        let mut exports = Self {
            is_open: false,
            files: HashSet::default(),
            names: HashSet::default(),
        };
        if program.lang == Lang::Go {
            exports.outside_internal(program, wanted);
            return exports;
        }
        let wanted_names = HashSet::from_iter(wanted.iter().flat_map(|it| {
            std::iter::once(it.name()).chain(it.ty.scope.first().map(String::as_str))
        }));
        let mut level = entries(program);
        level.retain(|file| file.lang != Lang::Node || exports_anything(file));
        exports.is_open = level.is_empty();
        while !level.is_empty() {
            level.retain(|file| exports.files.insert(&file.relative));
            if wanted.iter().all(|decl| exports.reaches(*decl)) {
                break;
            }
            // Generated files are large, and rarely pass types on.
            let is_read = |file: &&File| file.author != Author::Generator;
            level = level
                .into_iter()
                .filter(is_read)
                .flat_map(|file| exports.add(program, file, &wanted_names))
                .collect();
        }
        // A Python package that exports none of them leaves users to import each module.
        exports.is_open |=
            program.lang == Lang::Python && !wanted.iter().any(|decl| exports.reaches(*decl));
        exports
    }

    /// Notes the names that a file exports. Returns the files that it exports whole.
    fn add(
        &mut self,
        program: &'a Program,
        file: &'a File,
        wanted: &HashSet<&str>,
    ) -> Vec<&'a File> {
        let facts = file.facts();
        let only: Option<HashSet<&String>> = facts.only_exports.as_ref().map(HashSet::from_iter);
        let modules = facts
            .imports
            .iter()
            .filter(|it| it.item == Imported::Module);
        let modules = HashMap::<_, _>::from_iter(modules.map(|it| (&it.alias, it)));
        let mut whole = Vec::new();
        for import in facts.imports.iter().filter(|it| it.exported) {
            let module = match &import.item {
                // As in `import * as inputs from "./inputs"; export { inputs }`.
                Imported::Named(name)
                    if import.module.is_empty()
                        && let Some(module) = modules.get(name) =>
                {
                    program.imported_module(file, module)
                }
                Imported::Named(name) => {
                    if only
                        .as_ref()
                        .is_none_or(|only| only.contains(&import.alias))
                    {
                        self.names.insert(name);
                        // A bundler passes a type or a namespace on under a short name, and restores its own here.
                        let alias = std::slice::from_ref(&import.alias);
                        if *name != import.alias && wanted.contains(import.alias.as_str()) {
                            self.names
                                .extend(match program.lookup(alias, Scope::of(file)) {
                                    Symbol::Type(decl) => Some(decl.name()),
                                    Symbol::Module(_, scope) if scope == alias => {
                                        Some(import.alias.as_str())
                                    }
                                    _ => None,
                                });
                        }
                    }
                    continue;
                }
                _ => program.imported_module(file, import),
            };
            if let Symbol::Module(file, _) = module {
                whole.push(file);
            }
        }
        whole
    }

    /// In Go, every package outside `internal` is open, and an alias there exports a type from inside.
    fn outside_internal(&mut self, program: &'a Program, wanted: &[Decl<'a>]) {
        let open = || program.files.iter().filter(|file| !file.is_internal());
        self.files
            .extend(open().map(|file| file.relative.as_path()));
        let hidden: Vec<&str> = wanted
            .iter()
            .filter(|it| !self.reaches(**it))
            .map(|it| it.name())
            .collect();
        for file in open().filter(|file| hidden.iter().any(|name| file.text.contains(name))) {
            for alias in file.facts().types.iter().filter(|ty| ty.public) {
                if let Some(TypeExpr::Named(path, _)) = &alias.target {
                    self.names.extend(path.last().map(String::as_str));
                }
            }
        }
    }

    pub fn reaches(&self, decl: Decl<'a>) -> bool {
        let outermost = std::iter::successors(Some(decl), |it| it.outer())
            .last()
            .unwrap_or(decl);
        let in_open_file = self.is_open || self.files.contains(decl.file.relative.as_path());
        self.names.contains(outermost.name())
            || decl
                .ty
                .scope
                .first()
                .is_some_and(|module| self.names.contains(module.as_str()))
            || (in_open_file
                && ((decl.ty.public && outermost.ty.public) || decl.file.lists_export(decl.name())))
    }
}

/// An `index.ts` that exports nothing is a program, and not a package's entry point.
fn exports_anything(file: &File) -> bool {
    let facts = file.facts();
    facts.imports.iter().any(|it| it.exported)
        || facts.types.iter().any(|it| it.public)
        || facts.functions.iter().any(|it| it.public)
        || facts.constants.iter().any(|it| it.public)
}

fn entries(program: &Program) -> Vec<&File> {
    let named = |stem: &'static str| program.files.iter().filter(move |file| file.stem() == stem);
    match program.lang {
        Lang::Python => named("__init__")
            .filter(|file| !file.is_internal())
            .collect(),
        Lang::Node | Lang::Rust => {
            let offered: Vec<&File> = program
                .modules()
                .entries()
                .map(|at| &program.files[at])
                .collect();
            let least = named("index")
                .map(|file| file.folder().iter().count())
                .min();
            match offered.is_empty() {
                true => named("index")
                    .filter(|file| Some(file.folder().iter().count()) == least)
                    .collect(),
                false => offered,
            }
        }
        Lang::Go | Lang::Dotnet | Lang::Java => Vec::new(),
    }
}
