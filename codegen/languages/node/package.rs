//! The files of a package.

use askama::Template;

use super::escape::string;
use super::hooks::HooksFile;
use super::names::Names;
use super::types::TypesFile;
use crate::languages::{Files, Target, render};
use crate::schema::model::{Envelope, Model};
use crate::text::lang::MARKER;

/// The compiler that the manifest asks for, and that `hookgen test` builds with.
pub const TYPESCRIPT: &str = "7.1.2";

macro_rules! runtime {
    ($file:literal) => {
        include_str!(concat!("../../../templates/node/runtime/", $file))
    };
}

/// Sources that are the same for every schema.
const COMMON: &[(&str, &str)] = &[
    ("codec.ts", runtime!("codec.ts")),
    ("failure.ts", runtime!("failure.ts")),
    ("handler.ts", runtime!("handler.ts")),
    ("json.ts", runtime!("json.ts")),
    ("object.ts", runtime!("object.ts")),
    ("route.ts", runtime!("route.ts")),
    ("union.ts", runtime!("union.ts")),
    ("walk.ts", runtime!("walk.ts")),
];
const RPC: &[(&str, &str)] = &[
    ("dispatcher.ts", runtime!("rpc.ts")),
    ("state.ts", runtime!("state.ts")),
];
const COMMAND: &[(&str, &str)] = &[("dispatcher.ts", runtime!("command.ts"))];

#[derive(Template)]
#[template(path = "node/index.ts.j2")]
struct Index {
    rpc: bool,
}

/// Apart from the notice and the compiler's version, its values are JSON strings.
#[derive(Template)]
#[template(path = "node/package.json.j2")]
struct Manifest<'a> {
    notice: &'a str,
    typescript: &'static str,
    name: String,
    version: String,
    description: String,
    license: Option<String>,
}

#[derive(Template)]
#[template(path = "node/tsconfig.json.j2")]
pub struct TsConfig {
    pub root: &'static str,
    pub include: &'static str,
}

#[derive(Template)]
#[template(path = "node/README.md.j2")]
struct Readme<'a> {
    notice: &'a str,
    package: &'a str,
    rpc: bool,
}

pub fn files(model: &Model, target: &Target) -> Files {
    let names = Names::new(model, target);
    let rpc = model.envelope == Envelope::Rpc;
    let notice = format!("{MARKER} Edit the schema and run `hookgen gen`.");
    let folder = if target.sources_only { "" } else { "src/" };
    let commented = |text: &str| format!("// {notice}\n\n{text}");
    let source = |name: &str, text: &str| (format!("{folder}{name}"), commented(text));

    let runtime = COMMON.iter().chain(if rpc { RPC } else { COMMAND });
    let mut files: Files = runtime.map(|(name, text)| source(name, text)).collect();
    files.extend([
        source("index.ts", &render(&Index { rpc })),
        source("hooks.ts", &render(&HooksFile::new(model, &names))),
        source("types.ts", &render(&TypesFile::new(model, &names))),
    ]);
    if target.sources_only {
        return files;
    }
    let manifest = Manifest {
        notice: &notice,
        typescript: TYPESCRIPT,
        name: string(&target.package),
        version: string(&target.version),
        description: string(model.description.as_deref().unwrap_or("Typed hooks.")),
        license: target.license.as_deref().map(string),
    };
    let readme = Readme {
        notice: &notice,
        package: &target.package,
        rpc,
    };
    let config = TsConfig {
        root: "src",
        include: "src",
    };
    let ignored = format!("# {notice}\n/dist/\n/node_modules/\n");
    files.extend([
        ("package.json".to_owned(), render(&manifest)),
        ("tsconfig.json".to_owned(), commented(&render(&config))),
        ("README.md".to_owned(), render(&readme)),
        (".gitignore".to_owned(), ignored),
    ]);
    files
}
