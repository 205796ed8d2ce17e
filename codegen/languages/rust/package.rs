//! The source files of a package.

use askama::Template;

use super::escape::{self, json_literal, literal};
use super::lines::binding;
use super::names::Names;
use super::{hooks, types};
use crate::languages::{Files, Target, render, runtime};
use crate::schema::model::{Envelope, Model};

pub const DESCRIPTION: &str = "Typed hooks.";

/// The parts of the module `json`.
const JSON: &[(&str, &str)] =
    runtime!["rust": "json.rs", "json/values.rs", "json/objects.rs", "json/unions.rs"];
const RPC: &[(&str, &str)] = runtime!["rust": "rpc.rs"];

#[derive(Template)]
#[template(path = "rust/header.j2")]
struct Header;

#[derive(Template)]
#[template(path = "rust/lib.rs.j2")]
struct Root<'a> {
    target: &'a Target,
    doc: &'a [String],
    rpc: bool,
}

#[derive(Template)]
#[template(path = "rust/handler.rs.j2")]
struct Handler {
    rpc: bool,
}

#[derive(Template)]
#[template(path = "rust/command.rs.j2")]
struct CommandDispatch {
    discriminator: String,
}

#[derive(Template)]
#[template(path = "rust/state.rs.j2")]
struct State<'a> {
    name: &'a str,
    initial: String,
}

pub fn sources(model: &Model, target: &Target) -> Files {
    let names = Names::new(model, target);
    let rpc = model.envelope == Envelope::Rpc;
    let description = model.description.as_deref().unwrap_or(DESCRIPTION);
    let doc = &escape::doc(description);

    let dispatch = match &model.envelope {
        Envelope::Rpc => module(RPC),
        Envelope::Command { discriminator } => render(&CommandDispatch {
            discriminator: literal(discriminator),
        }),
    };
    let (folder, root) = if target.sources_only {
        ("", "mod")
    } else {
        ("src/", "lib")
    };
    let mut modules = vec![
        (root, render(&Root { target, doc, rpc })),
        ("builder", hooks::builder(model, &names)),
        ("dispatch", dispatch),
        ("handler", render(&Handler { rpc })),
        ("json", module(JSON)),
        ("types", types::module(model, &names)),
    ];
    if let Some(state) = &model.state {
        let name = &names.types[state.ty.0];
        let initial = json_literal(&state.initial);
        let initial = binding(0, "const INITIAL_STATE: &str", &initial);
        modules.push(("state", render(&State { name, initial })));
    }

    let modules = modules.into_iter();
    modules
        .map(|(name, text)| (format!("{folder}{name}.rs"), text))
        .collect()
}

/// One file of the header and `parts`.
fn module(parts: &[(&str, &str)]) -> String {
    parts
        .iter()
        .fold(render(&Header), |text, (_, part)| text + "\n" + part)
}
