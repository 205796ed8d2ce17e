//! The source files of a package.

use askama::Template;

use super::escape::{self, json_literal, literal};
use super::lines::binding;
use super::names::Names;
use super::{depth, hooks, types};
use crate::languages::{Files, Target, combine, render, runtime};
use crate::schema::model::{Envelope, Model};

pub const DESCRIPTION: &str = "Typed hooks.";

/// The parts of the module `json`.
const JSON: &[(&str, &str)] =
    runtime!["rust": "json.rs", "json/values.rs", "json/objects.rs", "json/unions.rs"];
const RPC: &[(&str, &str)] = runtime!["rust": "rpc.rs"];
const UNTYPED: &[(&str, &str)] = runtime!["rust": "untyped.rs"];
const DISPATCH: &[(&str, &str)] = runtime!["rust": "alarm.rs", "combine.rs", "registry.rs"];
const STDOUT: &[(&str, &str)] = runtime!["rust": "stdout.rs"];

#[derive(Template)]
#[template(path = "rust/header.rs.j2")]
struct Header;

#[derive(Template)]
#[template(path = "rust/lib.rs.j2")]
struct Root<'a> {
    target: &'a Target,
    doc: &'a [String],
    rpc: bool,
    modules: Vec<&'a str>,
    recursion_limit: Option<usize>,
}

#[derive(Template)]
#[template(path = "rust/deep.rs.j2")]
struct Deep<'a> {
    names: Vec<&'a String>,
}

#[derive(Template)]
#[template(path = "rust/rules.rs.j2")]
struct Rules {
    table: String,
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
    reserves_stdout: bool,
}

#[derive(Template)]
#[template(path = "rust/state.rs.j2")]
struct State<'a> {
    name: &'a str,
    initial: String,
}

pub fn sources(model: &Model, target: &Target) -> Files {
    let names = Names::new(model, target);
    let mut modules = vec![
        ("json", module(JSON)),
        ("types", types::module(model, &names)),
        ("untyped", module(UNTYPED)),
    ];
    // The crate around sources only may forbid it.
    let may_be_unsafe = !target.sources_only;
    if !target.types_only {
        modules.extend(dispatch(model, &names, may_be_unsafe));
    }
    let depths = depth::depths(model);
    let is_deep = |steps: &usize| *steps > depth::SAFE;
    let deepest = depths.iter().copied().max().filter(is_deep);
    if deepest.is_some() && may_be_unsafe {
        let types = names.types.iter().zip(&depths);
        let names = types.filter_map(|(name, steps)| is_deep(steps).then_some(name));
        let names = names.collect();
        modules.push(("deep", render(&Deep { names })));
    }
    modules.sort_by_key(|(name, _)| *name);

    let root = render(&Root {
        target,
        doc: &escape::doc(model.description.as_deref().unwrap_or(DESCRIPTION)),
        rpc: model.envelope == Envelope::Rpc,
        modules: modules.iter().map(|(name, _)| *name).collect(),
        recursion_limit: deepest.map(|steps| (2 * steps).next_power_of_two()),
    });
    let (folder, root_name) = if target.sources_only {
        ("", "mod")
    } else {
        ("src/", "lib")
    };
    let modules = [(root_name, root)].into_iter().chain(modules);
    modules
        .map(|(name, text)| (format!("{folder}{name}.rs"), text))
        .collect()
}

/// The modules that register and call handlers.
fn dispatch(model: &Model, names: &Names, may_be_unsafe: bool) -> Vec<(&'static str, String)> {
    let (rpc, table) = (model.envelope == Envelope::Rpc, combine::table(model));
    let mut modules = vec![
        ("builder", hooks::builder(model, names)),
        ("handler", render(&Handler { rpc })),
        ("rules", render(&Rules { table })),
    ];
    let fixed = |file: &(&'static str, &str)| (file.0.trim_end_matches(".rs"), module(&[*file]));
    modules.extend(DISPATCH.iter().map(fixed));
    match &model.envelope {
        Envelope::Rpc => modules.push(("dispatch", module(RPC))),
        Envelope::Command { discriminator } => {
            let command = CommandDispatch {
                discriminator: literal(discriminator),
                reserves_stdout: may_be_unsafe,
            };
            modules.push(("dispatch", render(&command)));
            modules.extend(STDOUT.iter().filter(|_| may_be_unsafe).map(fixed));
        }
    }
    if let Some(state) = &model.state {
        let name = &names.types[state.ty.0];
        let initial = json_literal(&state.initial);
        let initial = binding(0, "const INITIAL_STATE: &str", &initial);
        modules.push(("state", render(&State { name, initial })));
    }
    modules
}

/// One file of the header and `parts`.
fn module(parts: &[(&str, &str)]) -> String {
    parts
        .iter()
        .fold(render(&Header), |text, (_, part)| text + "\n" + part)
}
