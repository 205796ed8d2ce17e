//! Names that `sources-only` files declare, and that the hand-written code around them declares too.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::config::Package;
use crate::languages::LangExt;
use crate::reader::facts::Extent;
use crate::reader::file::{Author, File};
use crate::reader::{discover, read};
use crate::schema::model::Model;
use crate::text::lang::Lang;

/// A name, with all that tells it from its namesakes.
#[derive(PartialEq, Eq, Hash)]
struct Symbol<'a> {
    name: &'a str,
    package: &'a [String],
    /// In Go, each folder is a package of its own.
    folder: Option<&'a Path>,
    /// In C#, `Page` and `Page<T>` are different types.
    type_parameters: usize,
}

struct Declaration<'a> {
    symbol: Symbol<'a>,
    /// Whether other declarations may add to it, as with `partial` in C#.
    is_partial: bool,
    at: Extent,
}

/// A warning for each hand-written declaration that has a generated name.
pub fn warnings(package: &Package, model: &Model) -> Vec<String> {
    if !package.target.sources_only {
        return Vec::new();
    }
    let lang = package.lang;
    // A folder that cannot be read as an SDK has no source to clash with.
    let mut written = discover::read(lang, &project_folder(package), &[]).unwrap_or_default();
    written.retain(|file| file.author != Author::Hookgen);
    if written.is_empty() {
        return Vec::new();
    }
    let parse = |(path, text): (String, String)| {
        let kind = read::syntax(lang).file_kind(&path)?;
        let on_disk = package.out.join(&path);
        Some(File::new(lang, on_disk, path.into(), kind, text))
    };
    let emitted = lang.emitter().emit(model, &package.target);
    let generated = Vec::from_iter(emitted.into_iter().filter_map(parse));
    let taken = generated.iter().flat_map(declarations);
    let taken: HashMap<Symbol<'_>, bool> = taken.map(|it| (it.symbol, it.is_partial)).collect();
    let clashes = |own: &Declaration<'_>| {
        let is_partial = taken.get(&own.symbol);
        is_partial.is_some_and(|is_partial| !(*is_partial && own.is_partial))
    };
    let mut warnings = Vec::new();
    for file in &written {
        for Declaration { symbol, at, .. } in declarations(file).into_iter().filter(clashes) {
            warnings.push(format!(
                "{}:{}: `{}` is declared here, and is also a generated name in this {} package\n\
                 help: rename or delete this one, or give a generated type another name with \
                 `x-name` or `type-name`",
                file.path.display(),
                file.line(at.start),
                symbol.name,
                lang.title()
            ));
        }
    }
    warnings
}

/// The folder that holds all of the package. A C# namespace spans every folder of its project.
fn project_folder(package: &Package) -> PathBuf {
    let here = |folder: &Path| match folder.as_os_str().is_empty() {
        true => PathBuf::from("."),
        false => folder.to_owned(),
    };
    let has_project = |folder: &PathBuf| {
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.any(|entry| entry.path().extension().is_some_and(|it| it == "csproj"))
    };
    let above = package.out.ancestors().map(here);
    let project = above
        .filter(|_| package.lang == Lang::Dotnet)
        .find(has_project);
    project.unwrap_or_else(|| here(&package.out))
}

/// What a file adds to its package's names.
fn declarations(file: &File) -> Vec<Declaration<'_>> {
    let facts = file.facts();
    let plain = |name| Symbol {
        name,
        package: &facts.package,
        folder: (file.lang == Lang::Go).then(|| file.folder()),
        type_parameters: 0,
    };
    let types = facts.types.iter().filter_map(|ty| {
        let symbol = plain(&ty.name);
        match file.lang {
            Lang::Dotnet => Some(Symbol {
                package: &ty.scope,
                type_parameters: ty.type_parameters.len(),
                ..symbol
            }),
            Lang::Go | Lang::Java => ty.scope.is_empty().then_some(symbol),
            // Each file is a module, so names meet only where the package exports both.
            Lang::Rust | Lang::Node | Lang::Python => {
                (ty.public && ty.scope.is_empty()).then_some(symbol)
            }
        }
        .map(|symbol| Declaration {
            symbol,
            // TypeScript merges interfaces too, but only within one file.
            is_partial: ty.partial && file.lang == Lang::Dotnet,
            at: ty.at,
        })
    });
    let functions = facts.functions.iter().map(|it| (&it.name, it.at));
    let values = functions.chain(facts.constants.iter().map(|it| (&it.name, it.at)));
    let values =
        values.filter(|(name, _)| file.lang == Lang::Go && *name != "_" && *name != "init");
    let values = values.map(|(name, at)| Declaration {
        symbol: plain(name),
        is_partial: false,
        at,
    });
    types.chain(values).collect()
}
