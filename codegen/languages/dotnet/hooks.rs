//! The sources that depend on the hooks, and the test program.

use askama::Template;

use super::escape::{doc, literal};
use super::names::Names;
use super::package::source;
use super::types::{self, MEMBER, Type, text};
use crate::languages::{Target, combine, render};
use crate::schema::model::{self, Envelope, Model, Origin};

#[derive(Template)]
#[template(path = "dotnet/HookDispatcher.Hooks.cs.j2")]
struct Hooks<'a> {
    hooks: &'a [Hook<'a>],
    discriminator: Option<String>,
    has_timeouts: bool,
}

#[derive(Template)]
#[template(path = "dotnet/HookHandlerOverloads.cs.j2")]
struct Overloads<'a> {
    hooks: &'a [Hook<'a>],
    has_outputs: bool,
    has_listeners: bool,
    /// The types of a handler's parameters after the input, and the names of them all.
    rest: &'a str,
    arguments: &'a str,
}

#[derive(Template)]
#[template(path = "dotnet/HookRules.cs.j2")]
struct Rules {
    table: String,
}

#[derive(Template)]
#[template(path = "dotnet/HookDispatcher.cs.j2")]
struct Dispatcher {
    rpc: bool,
    has_outputs: bool,
    has_notifications: bool,
}

#[derive(Template)]
#[template(path = "dotnet/HookDispatcher.Rpc.cs.j2")]
struct Rpc {
    has_sdk_hooks: bool,
}

#[derive(Template)]
#[template(path = "dotnet/HookHandler.cs.j2")]
struct Handler {
    rpc: bool,
}

#[derive(Template)]
#[template(path = "dotnet/HookContext.cs.j2")]
struct Context<'a> {
    state: &'a Type,
    initial: String,
}

#[derive(Template)]
#[template(path = "dotnet/test_program.cs.j2")]
struct Program<'a> {
    hooks: &'a [Hook<'a>],
    rpc: bool,
}

struct Hook<'a> {
    wire: String,
    method: &'a str,
    summary: String,
    /// The summary, and what a failure sends.
    doc: String,
    deprecated: bool,
    sdk: bool,
    input: &'a Type,
    output: Option<&'a Type>,
    on_error: Option<String>,
    timeout: Option<u32>,
    set_timeout: String,
}

/// The declarations of each file, by its name.
pub fn sources(model: &Model, names: &Names, types: &[Type]) -> Vec<(&'static str, String)> {
    let hooks = &views(model, names, types);
    let mut files = Vec::new();
    let mut add = |name, body| files.push((name, body));
    let discriminator = match &model.envelope {
        Envelope::Rpc => None,
        Envelope::Command { discriminator } => Some(literal(discriminator)),
    };
    let rpc = discriminator.is_none();
    let registration = render(&Hooks {
        hooks,
        discriminator,
        has_timeouts: hooks.iter().any(|hook| hook.timeout.is_some()),
    });
    add("HookDispatcher.Hooks.cs", registration);
    let dispatcher = Dispatcher {
        rpc,
        has_outputs: hooks.iter().any(|hook| hook.output.is_some()),
        has_notifications: hooks.iter().any(|hook| !hook.sdk && hook.output.is_none()),
    };
    add("HookDispatcher.cs", render(&dispatcher));
    add("HookHandler.cs", render(&Handler { rpc }));
    let (rest, arguments) = match rpc {
        true => (
            "HookContext, CancellationToken",
            "input, context, cancellationToken",
        ),
        false => ("CancellationToken", "input, cancellationToken"),
    };
    let overloads = Overloads {
        hooks,
        has_outputs: dispatcher.has_outputs,
        has_listeners: hooks.iter().any(|hook| hook.output.is_none()),
        rest,
        arguments,
    };
    add("HookHandlerOverloads.cs", render(&overloads));
    let table = combine::table(model);
    add("HookRules.cs", render(&Rules { table }));
    if let Some(state) = &model.state {
        let context = Context {
            state: &types[state.ty.0],
            initial: literal(&state.initial.to_string()),
        };
        add("HookContext.cs", render(&context));
        let has_sdk_hooks = hooks.iter().any(|hook| hook.sdk);
        let dispatch = render(&Rpc { has_sdk_hooks });
        add("HookDispatcher.Rpc.cs", dispatch);
    }
    files
}

pub fn test_program(model: &Model, target: &Target) -> String {
    let names = Names::new(model, target);
    let types = types::views(model, &names);
    let hooks = &views(model, &names, &types);
    let rpc = model.envelope == Envelope::Rpc;
    let body = render(&Program { hooks, rpc });
    source(target, &names.declared(model), &body, true)
}

fn views<'a>(model: &Model, names: &'a Names, types: &'a [Type]) -> Vec<Hook<'a>> {
    let view = |(hook, method): (&model::Hook, &'a String)| {
        let wire = literal(&hook.wire);
        let about = text(&hook.doc, || format!("Handles the {wire} hook."));
        let summary = doc(&about, MEMBER);
        let fallback = "If the hook fails, the schema's onError output is sent. Another overload \
            replaces that output or turns it off.";
        Hook {
            method,
            timeout: hook.timeout,
            set_timeout: format!("Set{}Timeout", &method["On".len()..]),
            doc: match hook.on_error {
                Some(_) => doc(&format!("{about}\n\n{fallback}"), MEMBER),
                None => summary.clone(),
            },
            summary,
            wire,
            deprecated: hook.doc.deprecated,
            sdk: hook.origin == Origin::Sdk,
            input: &types[hook.input.0],
            output: hook.output.map(|id| &types[id.0]),
            on_error: (hook.on_error.as_ref()).map(|json| literal(&json.to_string())),
        }
    };
    model.hooks.iter().zip(&names.hooks).map(view).collect()
}
