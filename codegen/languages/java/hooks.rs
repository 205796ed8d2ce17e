//! The dispatcher, and the test program that drives it.

use askama::Template;
use foldhash::HashSet;

use super::escape::{javadoc, string, text_block};
use super::imports::own;
use super::names;
use super::types::describe;
use crate::languages::{combine, render};
use crate::schema::model::{Envelope, Model, Origin, State, TypeId};

/// How many hooks the test program declares in one method.
const BATCH: usize = 200;

#[derive(Template)]
#[template(path = "java/HookDispatcher.java.j2")]
struct DispatcherView {
    rpc: bool,
    discriminator: Option<String>,
    follows: bool,
    has_timeouts: bool,
    /// A handler's arguments, in brackets.
    arguments: &'static str,
    hooks: Vec<HookView>,
}

#[derive(Template)]
#[template(path = "java/HookRules.java.j2")]
struct RulesView {
    table: String,
}

#[derive(Template)]
#[template(path = "java/HookContext.java.j2")]
struct ContextView {
    state: String,
    initial: String,
}

#[derive(Template)]
#[template(path = "java/test_program.java.j2")]
struct TestProgramView<'a> {
    namespace: &'a str,
    rpc: bool,
    batches: Vec<&'a [HookView]>,
}

struct HookView {
    wire: String,
    method: String,
    sync_method: String,
    timeout_method: String,
    timeout: Option<u32>,
    handler: String,
    doc: String,
    method_doc: String,
    deprecated: bool,
    input: String,
    output: Option<String>,
    on_error: Option<String>,
    /// Whether the dispatcher fires it, after a reply.
    follows: bool,
}

impl HookView {
    fn result(&self) -> &str {
        self.output.as_deref().unwrap_or("Void")
    }
}

/// The builder's method for the hook that [`names::hooks`] calls `stem`.
pub fn method(stem: &str) -> String {
    format!("on{stem}")
}

fn views(model: &Model, stems: &[String], class: impl Fn(TypeId) -> String) -> Vec<HookView> {
    let taken: HashSet<&String> = stems.iter().collect();
    let hooks = model.hooks.iter().zip(stems);
    let views = hooks.map(|(hook, stem)| {
        let text = describe(&hook.doc, "hook", &hook.wire);
        let on_error = hook.on_error.as_ref().map(ToString::to_string);
        let failure = on_error.as_ref().map_or_else(String::new, |output| {
            format!("\n\nIf the input is invalid or the handler fails, the output is {output}.")
        });
        // Another hook's name may end in `Sync`.
        let sync = format!("{stem}Sync");
        let aside = if taken.contains(&sync) { "_" } else { "" };
        HookView {
            sync_method: method(&sync) + aside,
            timeout_method: format!("timeoutFor{stem}"),
            timeout: hook.timeout,
            wire: string(&hook.wire),
            method: method(stem),
            handler: format!("{stem}Handler"),
            doc: javadoc(&text, "  "),
            method_doc: javadoc(&(text + &failure), "    "),
            deprecated: hook.doc.deprecated,
            input: class(hook.input),
            output: hook.output.map(&class),
            on_error: on_error.as_deref().map(string),
            follows: hook.origin == Origin::Sdk,
        }
    });
    views.collect()
}

pub fn dispatcher(model: &Model, namespace: &str, types: &[String]) -> String {
    let stems = names::hooks(model);
    let nested: HashSet<&str> = stems.iter().map(String::as_str).collect();
    let hooks = views(model, &stems, |id| {
        let name = &types[id.0];
        // A handler's interface hides a type of the same name.
        match name.strip_suffix("Handler") {
            Some(stem) if nested.contains(stem) => format!("{namespace}.{name}"),
            _ => own(name),
        }
    });
    render(&DispatcherView {
        rpc: model.envelope == Envelope::Rpc,
        discriminator: match &model.envelope {
            Envelope::Rpc => None,
            Envelope::Command { discriminator } => Some(string(discriminator)),
        },
        follows: hooks.iter().any(|hook| hook.follows),
        has_timeouts: hooks.iter().any(|hook| hook.timeout.is_some()),
        arguments: match model.envelope {
            Envelope::Rpc => "(input, context)",
            Envelope::Command { .. } => "(input)",
        },
        hooks,
    })
}

pub fn rules(model: &Model) -> String {
    let table = text_block(&combine::table(model), "      ");
    render(&RulesView { table })
}

pub fn context(state: &State, types: &[String]) -> String {
    render(&ContextView {
        state: own(&types[state.ty.0]),
        initial: string(&state.initial.to_string()),
    })
}

pub fn test_program(model: &Model, namespace: &str, types: &[String]) -> String {
    let class = |id: TypeId| format!("{namespace}.{}", types[id.0]);
    let hooks = views(model, &names::hooks(model), class);
    render(&TestProgramView {
        namespace,
        rpc: model.envelope == Envelope::Rpc,
        batches: hooks.chunks(BATCH).collect(),
    })
}
