//! What makes a NuGet package of the sources.

use askama::Template;

use super::escape::property;
use crate::languages::{Files, Target, render};
use crate::schema::model::{Envelope, Model};
use crate::text::lang::Lang;

#[derive(Template)]
#[template(path = "dotnet/package.csproj.j2")]
struct Manifest<'a> {
    target: &'a Target,
    description: String,
    license: Option<String>,
    homepage: Option<String>,
    repository: Option<String>,
    authors: Vec<String>,
}

#[derive(Template)]
#[template(path = "dotnet/README.md.j2")]
struct Readme<'a> {
    target: &'a Target,
    rpc: bool,
}

#[derive(Template)]
#[template(path = "dotnet/gitignore.j2")]
struct Gitignore;

pub fn files(model: &Model, target: &Target) -> Files {
    let about = model.description.as_deref();
    let about = about.and_then(|text| text.split("\n\n").next());
    let manifest = Manifest {
        target,
        description: property(about.unwrap_or("Typed hooks.")),
        license: target.license_for(Lang::Dotnet).map(property),
        homepage: target.about.homepage.as_deref().map(property),
        repository: target.about.repository.as_deref().map(property),
        authors: target
            .about
            .authors
            .iter()
            .map(|it| property(&it.name))
            .collect(),
    };
    let rpc = model.envelope == Envelope::Rpc;
    vec![
        (format!("{}.csproj", target.package), render(&manifest)),
        ("README.md".to_owned(), render(&Readme { target, rpc })),
        (".gitignore".to_owned(), render(&Gitignore)),
    ]
}
