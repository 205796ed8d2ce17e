//! The source files of a package.

use askama::Template;

use super::hooks::HooksFile;
use super::names::Names;
use super::types::TypesFile;
use crate::languages::{Files, Target, combine, render, runtime};
use crate::schema::model::{Envelope, Model};
use crate::text::lang::MARKER;

const CODEC: &[(&str, &str)] = runtime!["node":
    "codec.ts", "json.ts", "object.ts", "union.ts", "untyped.ts", "walk.ts"
];
const DISPATCH: &[(&str, &str)] =
    runtime!["node": "combine.ts", "failure.ts", "handler.ts", "route.ts"];
const RPC: &[(&str, &str)] = runtime!["node": "rpc.ts", "state.ts"];
const COMMAND: &[(&str, &str)] = runtime!["node": "command.ts"];

#[derive(Template)]
#[template(path = "node/index.ts.j2")]
struct Index {
    rpc: bool,
    dispatches: bool,
}

#[derive(Template)]
#[template(path = "node/rules.ts.j2")]
struct Rules {
    table: String,
}

pub fn sources(model: &Model, target: &Target) -> Files {
    let names = Names::new(model, target);
    let rpc = model.envelope == Envelope::Rpc;
    let folder = if target.sources_only { "" } else { "src/" };
    let source = |name: &str, text: &str| (format!("{folder}{name}"), commented(text));

    let dispatches = !target.types_only;
    let mut files: Files = CODEC
        .iter()
        .map(|(name, text)| source(name, text))
        .collect();
    files.extend([
        source("index.ts", &render(&Index { rpc, dispatches })),
        source("types.ts", &render(&TypesFile::new(model, &names))),
    ]);
    if dispatches {
        let runtime = DISPATCH.iter().chain(if rpc { RPC } else { COMMAND });
        files.extend(runtime.map(|(name, text)| match *name {
            "rpc.ts" | "command.ts" => source("dispatcher.ts", text),
            _ => source(name, text),
        }));
        let table = combine::table(model);
        files.extend([
            source("hooks.ts", &render(&HooksFile::new(model, &names))),
            source("rules.ts", &render(&Rules { table })),
        ]);
    }
    files
}

pub fn notice() -> String {
    format!("{MARKER} Edit the schema and run `hookgen gen`.")
}

/// `text` under the generated-code notice.
pub fn commented(text: &str) -> String {
    format!("// {}\n\n{text}", notice())
}
