//! The source files of a package.

use askama::Template;

use super::escape::docstring;
use super::hooks::HooksFile;
use super::layout::{Expr, import, sort_exports, unbroken};
use super::names::{EXPORTS, Names, Needs};
use super::types::TypesFile;
use crate::languages::{Files, Target, combine, render, runtime};
use crate::schema::model::{Envelope, Kind, TypeId};

pub const DESCRIPTION: &str = "Typed hook handlers.";

const CODEC: &[(&str, &str)] =
    runtime!["python": "_codec.py", "_lazy.py", "_untyped.py", "_values.py"];
const DEPRECATION: &[(&str, &str)] = runtime!["python": "_deprecation.py"];
const DISPATCH: &[(&str, &str)] = runtime!["python": "_combine.py"];
const RPC: &[(&str, &str)] = runtime!["python": "_rpc.py"];

#[derive(Template)]
#[template(path = "python/rules.py.j2")]
struct Rules {
    table: String,
}

#[derive(Template)]
#[template(path = "python/header.py.j2")]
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
    let level = match names.model.envelope {
        _ if target.types_only => Needs::Types,
        Envelope::Rpc => Needs::Rpc,
        Envelope::Command { .. } => Needs::Dispatch,
    };
    let description = names.model.description.as_deref().unwrap_or(DESCRIPTION);
    let mut modules = modules(names, description, level);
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

fn modules(names: &Names, description: &str, level: Needs) -> Vec<(&'static str, String)> {
    let (hooks, types) = (HooksFile::new(names), TypesFile::new(names));
    let fixed = |(name, text): &(&'static str, &str)| (*name, render(&Header) + text);
    let mut modules = Vec::from_iter(CODEC.iter().map(fixed));
    modules.push(("__init__.py", init(names, description, level)));
    modules.push(("_types.py", render(&types)));
    if types.deprecations || (hooks.deprecations && level > Needs::Types) {
        modules.extend(DEPRECATION.iter().map(fixed));
    }
    if level == Needs::Types {
        return modules;
    }
    let dispatch = match &names.model.envelope {
        Envelope::Rpc => fixed(&RPC[0]).1,
        Envelope::Command { discriminator } => render(&Command {
            discriminator: Expr::string(discriminator).assigned("_DISCRIMINATOR", 0),
        }),
    };
    let (rpc, table) = (level == Needs::Rpc, combine::table(names.model));
    modules.extend(DISPATCH.iter().map(fixed));
    modules.extend([
        ("_dispatch.py", dispatch),
        ("_hooks.py", render(&hooks)),
        ("_registry.py", render(&Registry { rpc })),
        ("_rules.py", render(&Rules { table })),
    ]);
    if let Some(state) = &names.model.state {
        let class = &names.types[state.ty.0];
        let initial = Expr::codec("dumps", [Expr::json(&state.initial)]);
        let state = State {
            alias: unbroken(&format!("State: TypeAlias = _types.{class}"), 0),
            initial: initial.assigned("_INITIAL", 0),
        };
        modules.push(("_state.py", render(&state)));
    }
    modules
}

fn init(names: &Names, description: &str, level: Needs) -> String {
    let types = names.model.types.iter().enumerate();
    let unions = types.filter(|(_, def)| matches!(def.kind, Kind::Union(_)));
    let functions: Vec<String> = unions
        .flat_map(|(index, _)| [names.decoder(TypeId(index)), names.encoder(TypeId(index))])
        .collect();
    let declared = names.types.iter().chain(&functions).map(String::as_str);
    let mut modules = vec![("._types", declared.collect::<Vec<_>>())];
    let exports = EXPORTS.iter().filter(|(_, _, needs)| *needs <= level);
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
