//! The package around the payload types: registration, dispatch and the manifest.

use askama::Template;

use super::escape::{self, json_literal, literal};
use super::lines::{binding, bounds, signature};
use super::names::{self, Names};
use super::types::{self, code, doc_or};
use crate::languages::{Files, Target, render};
use crate::schema::model::{Envelope, Model, Origin};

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
    output: Option<&'a str>,
    handler_bounds: String,
    future_bounds: String,
    /// The head of the method that replaces `onError`.
    fallback: Option<String>,
    /// The statement that binds the text of `onError`.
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
        let name = &names.types[state.ty.0];
        let initial = json_literal(&state.initial);
        let initial = binding(0, "const INITIAL_STATE: &str", &initial);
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
        let context = match model.envelope {
            Envelope::Rpc => ", Context",
            Envelope::Command { .. } => "",
        };
        let handler = format!("Fn(types::{}{context}) -> Fut", names.types[hook.input.0]);
        let answer = output.map_or("()".to_owned(), |name| format!("Option<types::{name}>"));
        let future = format!("Future<Output = HandlerResult<{answer}>>");
        let on_error = hook.on_error.as_ref().map(json_literal);
        HookView {
            name,
            wire: literal(&hook.wire),
            doc: doc_or(&hook.doc, || {
                format!("Handles the hook {}.", code(&hook.wire))
            }),
            deprecated: hook.doc.deprecated,
            output,
            handler_bounds: bounds("F", &[&handler, "Send", "Sync", "'static"]),
            future_bounds: bounds("Fut", &[&future, "Send", "'static"]),
            fallback,
            on_error: on_error.map(|text| binding(8, "let on_error", &text)),
            observes,
        }
    });
    views.collect()
}
