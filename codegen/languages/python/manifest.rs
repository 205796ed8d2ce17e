//! What makes a distribution of the sources.

use askama::Template;

use super::package::DESCRIPTION;
use crate::languages::publishing::Author;
use crate::languages::{Files, Target, render};
use crate::schema::model::{Envelope, Model};
use crate::text::lang::Lang;

#[derive(Template)]
#[template(path = "python/pyproject.toml.j2")]
struct Manifest<'a> {
    target: &'a Target,
    version: String,
    description: String,
    license: Option<String>,
    homepage: Option<String>,
    repository: Option<String>,
    authors: Vec<String>,
    top_level: &'a str,
}

#[derive(Template)]
#[template(path = "python/README.md.j2")]
struct Readme<'a> {
    target: &'a Target,
    rpc: bool,
}

pub fn files(model: &Model, target: &Target) -> Files {
    let rpc = model.envelope == Envelope::Rpc;
    let description = model.description.as_deref().unwrap_or(DESCRIPTION);
    vec![
        ("pyproject.toml".to_owned(), manifest(target, description)),
        ("README.md".to_owned(), render(&Readme { target, rpc })),
    ]
}

fn manifest(target: &Target, description: &str) -> String {
    let toml = |text: &str| toml::Value::from(text).to_string();
    let author = |Author { name, email }: &Author| match email {
        Some(email) => format!("{{ name = {}, email = {} }}", toml(name), toml(email)),
        None => format!("{{ name = {} }}", toml(name)),
    };
    let summary = description.split("\n\n").next().unwrap_or_default();
    render(&Manifest {
        target,
        version: target.python_version(),
        description: toml(&summary.replace('\n', " ")),
        license: target.license_for(Lang::Python).map(toml),
        homepage: target.about.homepage.as_deref().map(toml),
        repository: target.about.repository.as_deref().map(toml),
        authors: target.about.authors.iter().map(author).collect(),
        top_level: target.namespace.split('.').next().unwrap_or_default(),
    })
}
