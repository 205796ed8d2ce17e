//! Whether users can reach a type from the package's entry point.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::files::{self, File};
use super::index::Decl;
use crate::commands::check::finding::{Finding, Place, Rule, enumerate};
use crate::commands::check::syntax::{FileKind, Form, Reach};
use crate::config::check::HandWritten;

use crate::text::lang::Lang;

/// A type that users need to write a hook's handler.
pub struct PayloadType {
    pub hook: String,
    name: String,
    /// The name of the type that it is nested in, or its own.
    outermost: String,
    public: bool,
    file: PathBuf,
    place: Place,
}

/// None where the SDK has no entry point, so that each file is its own.
pub struct Exports(Option<Entered>);

#[derive(Default)]
struct Entered {
    /// The files whose public items are all exported.
    open: HashSet<PathBuf>,
    items: HashSet<String>,
}

/// The name by which other files refer to a file: its stem, or its folder's name.
fn module(file: &File) -> &str {
    match file.stem() {
        "index" | "mod" | "__init__" => file.relative.parent().map_or("", files::stem),
        stem => stem,
    }
}

fn entries(reach: Reach, files: &[File]) -> Vec<usize> {
    let depth = |at: &usize| files[*at].relative.iter().count();
    let all = (0..files.len()).filter(|at| files[*at].kind != FileKind::Compiled);
    match reach {
        Reach::Always | Reach::Outside(_) => Vec::new(),
        Reach::From(stems) => {
            let named: Vec<usize> = all
                .filter(|at| stems.contains(&files[*at].stem()))
                .collect();
            let least = named.iter().map(depth).min();
            named
                .into_iter()
                .filter(|at| Some(depth(at)) == least)
                .collect()
        }
        Reach::Packages(stem) => all
            .filter(|at| {
                let mut folders = files[*at]
                    .relative
                    .parent()
                    .into_iter()
                    .flat_map(Path::iter);
                files[*at].stem() == stem
                    && !folders.any(|it| it.to_string_lossy().starts_with('_'))
            })
            .collect(),
    }
}

/// Every file outside a private folder is open, and an alias there exports a type from inside.
fn outside(folder: &str, files: &[File]) -> Entered {
    let mut entered = Entered::default();
    for file in files
        .iter()
        .filter(|file| file.relative.iter().all(|name| name != folder))
    {
        entered.open.insert(file.relative.clone());
        let types = file.outline.types.iter().map(|ty| &ty.declared);
        let aliases = types.filter(|ty| ty.public && ty.form == Form::Alias);
        entered
            .items
            .extend(aliases.flat_map(|alias| alias.bases.iter().cloned()));
    }
    entered
}

/// Parses the files at these indexes. Generated files are large, and rarely pass types on.
fn parse(files: &mut [File], lang: Lang, indexes: &[usize]) {
    let paths: HashSet<_> = indexes
        .iter()
        .map(|at| files[*at].relative.clone())
        .collect();
    files::parse(files, lang, |file| {
        !file.generated && paths.contains(&file.relative)
    });
}

impl Exports {
    /// Follows the exports from the entry points, until it has reached all of `wanted`.
    pub fn follow(sdk: &HandWritten, files: &mut [File], wanted: &[PayloadType]) -> Self {
        let lang = sdk.lang;
        let reach = lang.dialect().reach;
        if let Reach::Outside(folder) = reach {
            return Self(Some(outside(folder, files)));
        }

        let mut modules: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, file) in files
            .iter()
            .enumerate()
            .filter(|(_, it)| it.kind != FileKind::Compiled)
        {
            modules.entry(module(file).to_owned()).or_default().push(at);
        }
        let mut level = entries(reach, files);
        let offered = lang.entry_modules(&sdk.path);
        level.extend(
            offered
                .iter()
                .filter_map(|name| modules.get(name))
                .flatten(),
        );
        parse(files, lang, &level);
        // A package that exports nothing leaves users to import each module by its name.
        let is_bare = |at: &usize| {
            let outline = &files[*at].outline;
            matches!(reach, Reach::Packages(_))
                && outline.exported.is_empty()
                && outline.exported_modules.is_empty()
        };
        if level.iter().all(is_bare) {
            return Self(None);
        }
        let mut entered = Entered::default();
        loop {
            level.retain(|at| entered.open.insert(files[*at].relative.clone()));
            if level.is_empty() || wanted.iter().all(|ty| entered.reaches(ty)) {
                return Self(Some(entered));
            }
            parse(files, lang, &level);
            for at in std::mem::take(&mut level) {
                let outline = &files[at].outline;
                let only: Option<HashSet<&String>> =
                    outline.only_exports.as_ref().map(HashSet::from_iter);
                let listed = |name: &&String| only.as_ref().is_none_or(|only| only.contains(name));
                entered
                    .items
                    .extend(outline.exported.iter().filter(listed).cloned());
                level.extend(
                    outline
                        .exported_modules
                        .iter()
                        .filter_map(|it| modules.get(it))
                        .flatten(),
                );
            }
        }
    }

    fn reaches(&self, ty: &PayloadType) -> bool {
        self.0
            .as_ref()
            .map_or(ty.public, |entered| entered.reaches(ty))
    }

    /// One finding for those of a hook's types that are out of reach.
    pub fn check(&self, types: &[PayloadType]) -> Option<Finding> {
        let mut hidden: Vec<&PayloadType> = types.iter().filter(|ty| !self.reaches(ty)).collect();
        hidden.dedup_by_key(|ty| &ty.name);
        let first = hidden.first()?;
        let names = enumerate(hidden.iter().map(|ty| format!("`{}`", ty.name)));
        let message = format!("the package's entry point does not export {names}");
        Some(Finding::new(
            Rule::UnexportedType,
            Some(&first.hook),
            first.place.clone(),
            message,
        ))
    }
}

impl Entered {
    fn reaches(&self, ty: &PayloadType) -> bool {
        self.items.contains(&ty.outermost) || (ty.public && self.open.contains(&ty.file))
    }
}

impl PayloadType {
    pub fn new(hook: &str, decl: Decl<'_>) -> Self {
        Self {
            hook: hook.to_owned(),
            name: decl.name().to_owned(),
            outermost: decl.ty.owner.as_deref().unwrap_or(decl.name()).to_owned(),
            public: decl.ty.declared.public || decl.file.outline.exported.contains(decl.name()),
            file: decl.file.relative.clone(),
            place: decl.place(),
        }
    }
}
