//! The files of a package.

use askama::Template;

use super::escape::docstring;
use super::hooks::HooksFile;
use super::layout::{Expr, import, sort_exports, unbroken};
use super::names::{EXPORTS, Names};
use super::types::TypesFile;
use crate::languages::{Files, Target, render};
use crate::schema::model::{Envelope, Kind, TypeId};

const DESCRIPTION: &str = "Typed hook handlers.";

#[derive(Template)]
#[template(path = "python/header.j2")]
struct Header;

#[derive(Template)]
#[template(path = "python/values.py.j2")]
struct Values;

#[derive(Template)]
#[template(path = "python/codec.py.j2")]
struct Codec;

#[derive(Template)]
#[template(path = "python/deprecation.py.j2")]
struct Deprecation;

#[derive(Template)]
#[template(path = "python/rpc.py.j2")]
struct Rpc;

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

#[derive(Template)]
#[template(path = "python/pyproject.toml.j2")]
struct Manifest<'a> {
    target: &'a Target,
    version: String,
    description: String,
    license: Option<String>,
    top_level: &'a str,
}

#[derive(Template)]
#[template(path = "python/README.md.j2")]
struct Readme<'a> {
    target: &'a Target,
    rpc: bool,
}

pub fn files(names: &Names, target: &Target) -> Files {
    let rpc = names.model.envelope == Envelope::Rpc;
    let description = names.model.description.as_deref().unwrap_or(DESCRIPTION);
    let mut modules = modules(names, description, rpc);
    let mut files = Files::new();
    let mut folder = String::new();
    if !target.sources_only {
        folder = format!("src/{}/", target.namespace.replace('.', "/"));
        modules.push(("py.typed", render(&Header)));
        files.push(("pyproject.toml".to_owned(), manifest(target, description)));
        files.push(("README.md".to_owned(), render(&Readme { target, rpc })));
    }
    files.extend(
        modules
            .into_iter()
            .map(|(name, text)| (format!("{folder}{name}"), text)),
    );
    files
}

fn modules(names: &Names, description: &str, rpc: bool) -> Vec<(&'static str, String)> {
    let (hooks, types) = (HooksFile::new(names), TypesFile::new(names));
    let dispatch = match &names.model.envelope {
        Envelope::Rpc => render(&Rpc),
        Envelope::Command { discriminator } => render(&Command {
            discriminator: Expr::string(discriminator).assigned("_DISCRIMINATOR", 0),
        }),
    };
    let mut modules = vec![
        ("__init__.py", init(names, description, rpc)),
        ("_codec.py", render(&Codec)),
        ("_dispatch.py", dispatch),
        ("_hooks.py", render(&hooks)),
        ("_registry.py", render(&Registry { rpc })),
        ("_types.py", render(&types)),
        ("_values.py", render(&Values)),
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
        modules.push(("_deprecation.py", render(&Deprecation)));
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

fn manifest(target: &Target, description: &str) -> String {
    let toml = |text: &str| toml::Value::from(text).to_string();
    let summary = description.split("\n\n").next().unwrap_or_default();
    render(&Manifest {
        target,
        version: pep_440(&target.version),
        description: toml(&summary.replace('\n', " ")),
        license: target.license.as_deref().map(toml),
        top_level: target.namespace.split('.').next().unwrap_or_default(),
    })
}

/// A semantic version as Python's packaging tools take it. A pre-release label that they do not
/// know becomes the local part of a development release.
fn pep_440(version: &str) -> String {
    let (version, build) = version.split_once('+').unwrap_or((version, ""));
    let (release, pre) = version.split_once('-').unwrap_or((version, ""));
    let label = pre.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = pre[label.len()..].parse::<u64>().unwrap_or(0);
    let (phase, unknown) = match label.trim_end_matches(['.', '-']) {
        _ if pre.is_empty() => (String::new(), ""),
        "a" | "alpha" => (format!("a{number}"), ""),
        "b" | "beta" => (format!("b{number}"), ""),
        "rc" | "pre" | "preview" => (format!("rc{number}"), ""),
        "dev" => (format!(".dev{number}"), ""),
        _ => (".dev0".to_owned(), pre),
    };
    let parts = [unknown, build]
        .into_iter()
        .flat_map(|it| it.split(['.', '-']));
    let local: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    let plus = if local.is_empty() { "" } else { "+" };
    format!("{release}{phase}{plus}{}", local.join("."))
}

#[cfg(test)]
mod tests {
    #[test]
    fn semantic_versions_become_valid_for_pip() {
        for (semantic, python) in [
            ("1.2.3", "1.2.3"),
            ("1.2.3-beta.4", "1.2.3b4"),
            ("1.2.3-rc1+build-5", "1.2.3rc1+build.5"),
            ("1.2.3-nightly.7", "1.2.3.dev0+nightly.7"),
            ("1.2.3-1", "1.2.3.dev0+1"),
        ] {
            assert_eq!(super::pep_440(semantic), python);
        }
    }
}
