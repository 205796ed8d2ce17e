//! What makes a Maven project of the sources.

use askama::Template;

use super::escape;
use super::imports::{HINT, Scope};
use crate::languages::publishing::Author;
use crate::languages::{Files, Target, render};
use crate::schema::model::{Envelope, Model};
use crate::text::lang::MARKER;

const JACKSON: &str = "2.21.9";

struct Package<'a> {
    group: &'a str,
    artifact: &'a str,
    version: &'a str,
    namespace: &'a str,
}

#[derive(Template)]
#[template(path = "java/pom.xml.j2")]
struct PomView<'a> {
    marker: &'a str,
    hint: &'a str,
    package: &'a Package<'a>,
    description: String,
    license: Option<String>,
    homepage: Option<String>,
    repository: Option<String>,
    developers: Vec<Author>,
    jackson: &'a str,
}

#[derive(Template)]
#[template(path = "java/README.md.j2")]
struct ReadmeView<'a> {
    marker: &'a str,
    hint: &'a str,
    package: &'a Package<'a>,
    rpc: bool,
    types_only: bool,
}

/// The files that a full package has beside the classes, which are in `folder`.
pub fn files(model: &Model, target: &Target, scope: &Scope, folder: &str) -> Files {
    let coordinates = target.package.split_once(':');
    let (group, artifact) = coordinates.unwrap_or((&target.namespace, &target.package));
    let package = &Package {
        group,
        artifact,
        version: &target.version,
        namespace: &target.namespace,
    };
    let description = model.description.as_deref();
    let description = description.filter(|text| !text.trim().is_empty());
    let description = description.unwrap_or("Typed hook handlers.");
    let about = &target.about;
    let developer = |author: &Author| Author {
        name: escape::pom(&author.name),
        email: author.email.as_deref().map(escape::pom),
    };
    let pom = PomView {
        marker: MARKER,
        hint: HINT,
        package,
        description: escape::pom(description),
        license: target.license.as_deref().map(escape::pom),
        homepage: about
            .homepage
            .as_ref()
            .or(about.repository.as_ref())
            .map(|url| escape::pom(url)),
        repository: about.repository.as_deref().map(escape::pom),
        developers: about.authors.iter().map(developer).collect(),
        jackson: JACKSON,
    };
    let readme = ReadmeView {
        marker: MARKER,
        hint: HINT,
        package,
        rpc: model.envelope == Envelope::Rpc,
        types_only: target.types_only,
    };
    let doc = format!("/**{}\n */\n", escape::javadoc(description, ""));
    vec![
        ("pom.xml".to_owned(), render(&pom)),
        ("README.md".to_owned(), render(&readme)),
        (format!("{folder}package-info.java"), scope.opening(&doc)),
    ]
}

/// A pom that depends on Jackson alone, for fetching it.
pub fn jackson_pom() -> (&'static str, String) {
    let pom = PomView {
        marker: MARKER,
        hint: HINT,
        package: &Package {
            group: "hookgen",
            artifact: "libraries",
            version: "0",
            namespace: "hookgen",
        },
        description: String::new(),
        license: None,
        homepage: None,
        repository: None,
        developers: Vec::new(),
        jackson: JACKSON,
    };
    (JACKSON, render(&pom))
}

/// Whether `name` is `artifact` or `group:artifact`, in the characters that Maven allows.
pub fn is_coordinates(name: &str) -> bool {
    name.splitn(2, ':').all(|part| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && (part.chars()).all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter))
    })
}
