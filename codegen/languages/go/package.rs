//! The source files of a package.

use askama::Template;

use super::hooks;
use super::types::{self, Viewer};
use crate::languages::{Files, Target, render, runtime};
use crate::schema::model::{Model, Origin};

const CODEC: &[(&str, &str)] = runtime!["go": "values.go", "shape.go", "decode.go", "encode.go"];
const UNTYPED: &[(&str, &str)] = runtime!["go": "untyped.go"];
const DISPATCH: &[(&str, &str)] = runtime!["go": "combine.go", "request.go"];
const FOLLOWERS: &[(&str, &str)] = runtime!["go": "followers.go"];
/// How those files begin. The header has the package's real name.
const PACKAGE_CLAUSE: &str = "package hooks\n\n";

#[derive(Template)]
#[template(path = "go/header.go.j2")]
pub struct Header<'a> {
    pub target: &'a Target,
    pub doc: Vec<String>,
}

pub fn sources(model: &Model, target: &Target) -> Files {
    let viewer = Viewer::new(model, target);
    let types = viewer.types();
    let header = render(&Header {
        target,
        doc: Vec::new(),
    });
    let mut files = Files::new();
    // The prefix keeps clear of hand-written files in the same folder.
    let mut source = |name: &str, body: &str| {
        files.push((format!("hookgen_{name}.go"), format!("{header}\n{body}")));
    };
    let untyped = (UNTYPED[0].1)
        .replace("OverlayJSON", &viewer.names.overlay)
        .replace("ReadJSONAs", &viewer.names.read_as);
    let mut fixed = CODEC.to_vec();
    fixed.push((UNTYPED[0].0, &untyped));
    source("types", &types::file(&types));
    if !target.types_only {
        fixed.extend(DISPATCH);
        if model.hooks.iter().any(|hook| hook.origin == Origin::Sdk) {
            fixed.extend(FOLLOWERS);
        }
        for (name, body) in hooks::sources(model, &viewer.names, &types) {
            source(name, &body);
        }
    }
    for (name, text) in fixed {
        source(
            name.trim_end_matches(".go"),
            text.trim_start_matches(PACKAGE_CLAUSE),
        );
    }
    files
}
