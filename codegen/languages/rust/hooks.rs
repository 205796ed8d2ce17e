//! The builder that registers handlers, and the test program.

use askama::Template;

use super::escape::{json_literal, literal};
use super::lines::{binding, bounds, signature};
use super::names::{self, Names};
use super::types::{code, doc_or};
use crate::languages::{Target, render};
use crate::schema::model::{Envelope, Model, Origin};

#[derive(Template)]
#[template(path = "rust/builder.rs.j2")]
struct Builder<'a> {
    hooks: Vec<HookView<'a>>,
    rpc: bool,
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
    /// The head of the method that replaces `timeout`.
    set_timeout: String,
    timeout: Option<u32>,
    /// The statement that binds the text of `onError`.
    on_error: Option<String>,
    /// For a hook that the dispatcher fires, the wire names of its input's fields.
    observes: Option<String>,
}

pub fn builder(model: &Model, names: &Names) -> String {
    render(&Builder {
        hooks: views(model, names),
        rpc: model.envelope == Envelope::Rpc,
    })
}

pub fn test_program(model: &Model, target: &Target) -> String {
    render(&TestProgram {
        target,
        hooks: views(model, &Names::new(model, target)),
        rpc: model.envelope == Envelope::Rpc,
    })
}

fn views<'a>(model: &Model, names: &'a Names) -> Vec<HookView<'a>> {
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
        let limit = ["self", "limit: Option<Duration>"];
        HookView {
            set_timeout: signature(&format!("timeout_for_{name}"), &limit),
            timeout: hook.timeout,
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
