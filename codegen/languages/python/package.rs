//! The source files of a package.

use askama::Template;

use super::escape::docstring;
use super::hooks::HooksFile;
use super::layout::{Expr, import, sort_exports, unbroken};
use super::names::{EXPORTS, Names};
use super::types::TypesFile;
use crate::languages::{Files, Target, render};
use crate::schema::model::{Envelope, Kind, TypeId};

pub const DESCRIPTION: &str = "Typed hook handlers.";

#[derive(Template)]
#[template(path = "python/header.j2")]
struct Header;

#[derive(Template)]
#[template(path = "python/command.py.j2")]
struct Command {
    discriminator: String,
}

#[derive(Template)]
#[template(path = "python/registry.py.j2")]
struct Registry {
    rpc: bool,
}

#[derive(Template)]
#[template(path = "python/state.py.j2")]
struct State {
    alias: String,
    initial: String,
}

#[derive(Template)]
#[template(path = "python/init.py.j2")]
struct Init<'a> {
    doc: &'a str,
    imports: Vec<String>,
    all: Vec<&'a str>,
}

pub fn sources(names: &Names, target: &Target) -> Files {
    let rpc = names.model.envelope == Envelope::Rpc;
    let description = names.model.description.as_deref().unwrap_or(DESCRIPTION);
    let mut modules = modules(names, description, rpc);
    let mut folder = String::new();
    if !target.sources_only {
        folder = format!("src/{}/", target.namespace.replace('.', "/"));
        modules.push(("py.typed", render(&Header)));
    }
    modules
        .into_iter()
        .map(|(name, text)| (format!("{folder}{name}"), text))
        .collect()
}

fn modules(names: &Names, description: &str, rpc: bool) -> Vec<(&'static str, String)> {
    let (hooks, types) = (HooksFile::new(names), TypesFile::new(names));
    let dispatch = match &names.model.envelope {
        Envelope::Rpc => headed(include_str!("../../../templates/python/runtime/_rpc.py")),
        Envelope::Command { discriminator } => render(&Command {
            discriminator: Expr::string(discriminator).assigned("_DISCRIMINATOR", 0),
        }),
    };
    let mut modules = vec![
        ("__init__.py", init(names, description, rpc)),
        (
            "_codec.py",
            headed(include_str!("../../../templates/python/runtime/_codec.py")),
        ),
        ("_dispatch.py", dispatch),
        ("_hooks.py", render(&hooks)),
        ("_registry.py", render(&Registry { rpc })),
        ("_types.py", render(&types)),
        (
            "_values.py",
            headed(include_str!("../../../templates/python/runtime/_values.py")),
        ),
    ];
    if let Some(state) = &names.model.state {
        let class = &names.types[state.ty.0];
        let initial = Expr::codec("dumps", [Expr::json(&state.initial)]);
        let state = State {
            alias: unbroken(&format!("State: TypeAlias = _types.{class}"), 0),
            initial: initial.assigned("_INITIAL", 0),
        };
        modules.push(("_state.py", render(&state)));
    }
    if hooks.deprecations || types.deprecations {
        modules.push((
            "_deprecation.py",
            headed(include_str!(
                "../../../templates/python/runtime/_deprecation.py"
            )),
        ));
    }
    modules
}

fn init(names: &Names, description: &str, rpc: bool) -> String {
    let types = names.model.types.iter().enumerate();
    let unions = types.filter(|(_, def)| matches!(def.kind, Kind::Union(_)));
    let functions: Vec<String> = unions
        .flat_map(|(index, _)| [names.decoder(TypeId(index)), names.encoder(TypeId(index))])
        .collect();
    let declared = names.types.iter().chain(&functions).map(String::as_str);
    let mut modules = vec![("._types", declared.collect::<Vec<_>>())];
    let exports = EXPORTS.iter().filter(|(_, _, only_rpc)| rpc || !only_rpc);
    modules.extend(exports.map(|(module, names, _)| (*module, names.to_vec())));
    modules.sort_by_key(|(module, _)| *module);
    let mut all: Vec<&str> = modules
        .iter()
        .flat_map(|(_, names)| names)
        .copied()
        .collect();
    sort_exports(&mut all);
    render(&Init {
        doc: &docstring(description, 0).unwrap_or_default(),
        imports: modules
            .into_iter()
            .map(|(module, names)| import(module, names))
            .collect(),
        all,
    })
}

fn headed(module: &str) -> String {
    render(&Header) + module
}
