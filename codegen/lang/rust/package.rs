//! The package around the payload types: registration, dispatch and the manifest.

use askama::Template;

use super::escape::{self, json_literal, literal};
use super::names::{self, Names};
use super::types::{self, code, doc_or, signature};
use crate::lang::{Files, Target, render};
use crate::model::{Envelope, Model, Origin};

const DESCRIPTION: &str = "Typed hooks.";

#[derive(Template)]
#[template(path = "rust/manifest.j2")]
struct Manifest<'a> {
    target: &'a Target,
    description: String,
    license: Option<String>,
}

#[derive(Template)]
#[template(path = "rust/readme.j2")]
struct Readme<'a> {
    target: &'a Target,
    doc: &'a [String],
    rpc: bool,
}

#[derive(Template)]
#[template(path = "rust/lib.rs.j2")]
struct Root<'a> {
    target: &'a Target,
    doc: &'a [String],
    rpc: bool,
}

#[derive(Template)]
#[template(path = "rust/builder.rs.j2")]
struct Builder<'a> {
    hooks: Vec<HookView<'a>>,
    rpc: bool,
}

#[derive(Template)]
#[template(path = "rust/handler.rs.j2")]
struct Handler {
    rpc: bool,
}

#[derive(Template)]
#[template(path = "rust/json.rs.j2")]
struct Json;

#[derive(Template)]
#[template(path = "rust/rpc.rs.j2")]
struct RpcDispatch;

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

#[derive(Template)]
#[template(path = "rust/test_program.rs.j2")]
struct TestProgram<'a> {
    target: &'a Target,
    hooks: Vec<HookView<'a>>,
    rpc: bool,
}

struct HookView<'a> {
    name: String,
    wire: String,
    doc: Vec<String>,
    deprecated: bool,
    input: &'a str,
    output: Option<&'a str>,
    /// The head of the method that replaces `onError`.
    fallback: Option<String>,
    on_error: Option<String>,
    /// For a hook that the dispatcher fires, the wire names of its input's fields.
    observes: Option<String>,
}

pub fn files(model: &Model, target: &Target) -> Files {
    let names = Names::new(model, target);
    let rpc = model.envelope == Envelope::Rpc;
    let description = model.description.as_deref().unwrap_or(DESCRIPTION);
    let doc = &escape::doc(description);

    let dispatch = match &model.envelope {
        Envelope::Rpc => render(&RpcDispatch),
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
        (
            "builder",
            render(&Builder {
                hooks: hooks(model, &names),
                rpc,
            }),
        ),
        ("dispatch", dispatch),
        ("handler", render(&Handler { rpc })),
        ("json", render(&Json)),
        ("types", types::module(model, &names)),
    ];
    if let Some(state) = &model.state {
        let (name, initial) = (&names.types[state.ty.0], json_literal(&state.initial));
        modules.push(("state", render(&State { name, initial })));
    }

    let modules = modules.into_iter();
    let mut files: Files = modules
        .map(|(name, text)| (format!("{folder}{name}.rs"), text))
        .collect();
    if !target.sources_only {
        let manifest = Manifest {
            target,
            description: escape::manifest(description.split("\n\n").next().unwrap_or_default()),
            license: target.license.as_deref().map(escape::manifest),
        };
        files.push(("Cargo.toml".to_owned(), render(&manifest)));
        files.push(("README.md".to_owned(), render(&Readme { target, doc, rpc })));
    }
    files
}

pub fn test_program(model: &Model, target: &Target) -> String {
    render(&TestProgram {
        target,
        hooks: hooks(model, &Names::new(model, target)),
        rpc: model.envelope == Envelope::Rpc,
    })
}

fn hooks<'a>(model: &Model, names: &'a Names) -> Vec<HookView<'a>> {
    let hooks = model.hooks.iter().zip(names::hooks(model));
    let views = hooks.map(|(hook, name)| {
        let output = hook.output.map(|id| names.types[id.0].as_str());
        let fallback = output.map(|output| {
            let parameter = format!("output: Option<types::{output}>");
            signature(&format!("fallback_for_{name}"), &["self", &parameter])
        });
        let observed = model
            .object(hook.input)
            .filter(|_| hook.origin == Origin::Sdk);
        let observes = observed.map(|input| {
            let wires: Vec<String> = input
                .fields
                .iter()
                .map(|field| literal(&field.wire))
                .collect();
            wires.join(", ")
        });
        HookView {
            name,
            wire: literal(&hook.wire),
            doc: doc_or(&hook.doc, || {
                format!("Handles the hook {}.", code(&hook.wire))
            }),
            deprecated: hook.doc.deprecated,
            input: &names.types[hook.input.0],
            output,
            fallback,
            on_error: hook.on_error.as_ref().map(json_literal),
            observes,
        }
    });
    views.collect()
}
