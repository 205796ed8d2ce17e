//! What makes an npm package of the sources.

use askama::Template;

use super::escape::string;
use super::package::{commented, notice};
use crate::languages::{Files, Target, render};
use crate::schema::model::{Envelope, Model};

/// The compiler that the manifest asks for, and that `hookgen test` builds with.
pub const TYPESCRIPT: &str = "7.1.2";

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
    homepage: Option<String>,
    repository: Option<String>,
    authors: Vec<String>,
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
    types_only: bool,
}

pub fn files(model: &Model, target: &Target) -> Files {
    let notice = notice();
    let rpc = model.envelope == Envelope::Rpc;
    let about = &target.about;
    let manifest = Manifest {
        notice: &notice,
        typescript: TYPESCRIPT,
        name: string(&target.package),
        version: string(&target.version),
        description: string(model.description.as_deref().unwrap_or("Typed hooks.")),
        license: target.license.as_deref().map(string),
        homepage: about.homepage.as_deref().map(string),
        repository: about
            .repository
            .as_ref()
            .map(|url| string(&format!("git+{url}"))),
        authors: about
            .authors
            .iter()
            .map(|it| string(&it.to_string()))
            .collect(),
    };
    let readme = Readme {
        notice: &notice,
        package: &target.package,
        rpc,
        types_only: target.types_only,
    };
    let config = TsConfig {
        root: "src",
        include: "src",
    };
    let ignored = format!("# {notice}\n/dist/\n/node_modules/\n");
    vec![
        ("package.json".to_owned(), render(&manifest)),
        ("tsconfig.json".to_owned(), commented(&render(&config))),
        ("README.md".to_owned(), render(&readme)),
        (".gitignore".to_owned(), ignored),
    ]
}
