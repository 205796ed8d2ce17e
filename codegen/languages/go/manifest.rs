//! What makes a Go module of the sources.

use askama::Template;

use super::escape::comment;
use super::package::Header;
use crate::languages::{Files, Target, render};
use crate::schema::model::{Envelope, Model};

#[derive(Template)]
#[template(path = "go/go.mod.j2")]
struct Manifest<'a> {
    target: &'a Target,
    license: Option<String>,
}

#[derive(Template)]
#[template(path = "go/README.md.j2")]
struct Readme<'a> {
    target: &'a Target,
    rpc: bool,
}

pub fn files(model: &Model, target: &Target) -> Files {
    let rpc = model.envelope == Envelope::Rpc;
    let description = model.description.as_deref().unwrap_or_default();
    let name = &target.namespace;
    let purpose = match target.types_only {
        true => "has the payloads of the hooks, and their codec.",
        false => "routes hooks to typed handlers. Start with [Dispatcher].",
    };
    let doc = format!("Package {name} {purpose}\n\n{description}");
    let doc = comment(&doc, None);
    let license = target.license.as_ref();
    let license = license.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    vec![
        ("doc.go".to_owned(), render(&Header { target, doc })),
        ("go.mod".to_owned(), render(&Manifest { target, license })),
        ("README.md".to_owned(), render(&Readme { target, rpc })),
    ]
}
