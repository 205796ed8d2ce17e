//! What makes a crate of the sources.

use askama::Template;

use super::escape;
use super::package::DESCRIPTION;
use crate::languages::{Files, Target, render};
use crate::schema::model::{Envelope, Model};
use crate::text::lang::Lang;

#[derive(Template)]
#[template(path = "rust/Cargo.toml.j2")]
struct Manifest<'a> {
    target: &'a Target,
    description: String,
    license: Option<String>,
    homepage: Option<String>,
    repository: Option<String>,
    authors: Vec<String>,
}

#[derive(Template)]
#[template(path = "rust/README.md.j2")]
struct Readme<'a> {
    target: &'a Target,
    doc: &'a [String],
    rpc: bool,
}

pub fn files(model: &Model, target: &Target) -> Files {
    let rpc = model.envelope == Envelope::Rpc;
    let description = model.description.as_deref().unwrap_or(DESCRIPTION);
    let doc = &escape::doc(description);
    let about = &target.about;
    let manifest = Manifest {
        target,
        description: escape::manifest(description.split("\n\n").next().unwrap_or_default()),
        license: target.license_for(Lang::Rust).map(escape::manifest),
        homepage: about.homepage.as_deref().map(escape::manifest),
        repository: about.repository.as_deref().map(escape::manifest),
        authors: about
            .authors
            .iter()
            .map(|it| escape::manifest(&it.to_string()))
            .collect(),
    };
    vec![
        ("Cargo.toml".to_owned(), render(&manifest)),
        ("README.md".to_owned(), render(&Readme { target, doc, rpc })),
    ]
}
