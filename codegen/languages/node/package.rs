//! The source files of a package.

use askama::Template;

use super::hooks::HooksFile;
use super::names::Names;
use super::types::TypesFile;
use crate::languages::{Files, Target, render, runtime};
use crate::schema::model::{Envelope, Model};
use crate::text::lang::MARKER;

const COMMON: &[(&str, &str)] = runtime!["node":
    "codec.ts", "failure.ts", "handler.ts", "json.ts", "object.ts", "route.ts", "union.ts", "walk.ts"
];
const RPC: &[(&str, &str)] = runtime!["node": "rpc.ts", "state.ts"];
const COMMAND: &[(&str, &str)] = runtime!["node": "command.ts"];

#[derive(Template)]
#[template(path = "node/index.ts.j2")]
struct Index {
    rpc: bool,
}

pub fn sources(model: &Model, target: &Target) -> Files {
    let names = Names::new(model, target);
    let rpc = model.envelope == Envelope::Rpc;
    let folder = if target.sources_only { "" } else { "src/" };
    let source = |name: &str, text: &str| (format!("{folder}{name}"), commented(text));

    let runtime = COMMON.iter().chain(if rpc { RPC } else { COMMAND });
    let mut files: Files = runtime
        .map(|(name, text)| match *name {
            "rpc.ts" | "command.ts" => source("dispatcher.ts", text),
            _ => source(name, text),
        })
        .collect();
    files.extend([
        source("index.ts", &render(&Index { rpc })),
        source("hooks.ts", &render(&HooksFile::new(model, &names))),
        source("types.ts", &render(&TypesFile::new(model, &names))),
    ]);
    files
}

pub fn notice() -> String {
    format!("{MARKER} Edit the schema and run `hookgen gen`.")
}

/// `text` under the generated-code notice.
pub fn commented(text: &str) -> String {
    format!("// {}\n\n{text}", notice())
}
