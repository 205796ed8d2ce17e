//! The files of a package, and of its test program.

use std::collections::{BTreeSet, HashSet};

use askama::Template;

use super::escape::{literal, property};
use super::imports;
use super::names::Names;
use super::view::{self, Choice, Hook, Shape, Type};
use crate::languages::{Files, Target, render};
use crate::schema::model::{Envelope, Kind, Model};

macro_rules! templates {
    ($($name:ident $(<$life:lifetime>)? = $path:literal { $($field:ident: $ty:ty),* })*) => {$(
        #[derive(Template)]
        #[template(path = $path)]
        struct $name $(<$life>)? { $($field: $ty),* }
    )*};
}

templates! {
    Source<'a> = "dotnet/source.cs.j2" {
        namespace: &'a str, usings: BTreeSet<&'a str>, deprecations: bool, body: String
    }
    Payloads<'a> = "dotnet/Payloads.cs.j2" { types: &'a [Type] }
    Codecs<'a> = "dotnet/HookCodec.Payloads.cs.j2" { types: &'a [Type] }
    Hooks<'a> = "dotnet/HookDispatcher.Hooks.cs.j2" {
        hooks: &'a [Hook<'a>], discriminator: Option<String>
    }
    Dispatcher = "dotnet/HookDispatcher.cs.j2" {
        rpc: bool, has_outputs: bool, has_notifications: bool
    }
    Rpc = "dotnet/HookDispatcher.Rpc.cs.j2" { has_sdk_hooks: bool }
    Handler = "dotnet/HookHandler.cs.j2" { rpc: bool }
    Context<'a> = "dotnet/HookContext.cs.j2" { state: &'a Type, initial: String }
    Manifest<'a> = "dotnet/package.csproj.j2" {
        target: &'a Target, description: String, license: Option<String>
    }
    Readme<'a> = "dotnet/README.md.j2" { target: &'a Target, rpc: bool }
    Gitignore = "dotnet/gitignore.j2" {}
    Program<'a> = "dotnet/Program.cs.j2" { hooks: &'a [Hook<'a>], rpc: bool }
    ProgramProject<'a> = "dotnet/program.csproj.j2" { target: &'a Target }
}

/// Sources that are the same for every schema, by file name.
macro_rules! fixed {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../templates/dotnet/", $name, ".j2")))),*]
    };
}

const SHARED: &[(&str, &str)] = fixed![
    "HookBuffer.cs",
    "HookCodec.cs",
    "HookFailure.cs",
    "HookFieldReader.cs",
    "HookFieldWriter.cs",
    "HookJsonConverter.cs",
    "HookObjectView.cs",
    "HookOptional.cs",
    "HookText.cs",
    "HookValue.cs",
    "IHookPayload.cs"
];
const RPC: &[(&str, &str)] = fixed!["HookReply.cs", "HookRequest.cs", "HookSessions.cs"];
const COMMAND: &[(&str, &str)] = fixed!["HookDispatcher.Command.cs"];

pub fn sources(model: &Model, target: &Target) -> Files {
    let names = Names::new(model, target);
    let types = &view::types(model, &names);
    let hooks = &view::hooks(model, &names, types);
    let declared = names.declared(model);
    let mut files = Files::new();
    let mut add = |name: &str, body: &str, deprecations: bool| {
        let text = source(target, &declared, body, deprecations);
        files.push((name.to_owned(), text));
    };

    let old_fields = model.types.iter().any(|def| match &def.kind {
        Kind::Object(object) => object.fields.iter().any(|field| field.doc.deprecated),
        _ => false,
    });
    add("Payloads.cs", &render(&Payloads { types }), old_fields);
    let codecs = render(&Codecs { types });
    add("HookCodec.Payloads.cs", &codecs, old_fields);

    let (discriminator, envelope) = match &model.envelope {
        Envelope::Rpc => (None, RPC),
        Envelope::Command { discriminator } => (Some(literal(discriminator)), COMMAND),
    };
    let rpc = discriminator.is_none();
    let registration = render(&Hooks {
        hooks,
        discriminator,
    });
    add("HookDispatcher.Hooks.cs", &registration, false);
    let dispatcher = Dispatcher {
        rpc,
        has_outputs: hooks.iter().any(|hook| hook.output.is_some()),
        has_notifications: hooks.iter().any(|hook| !hook.sdk && hook.output.is_none()),
    };
    add("HookDispatcher.cs", &render(&dispatcher), false);
    add("HookHandler.cs", &render(&Handler { rpc }), false);
    if let Some(state) = &model.state {
        let context = Context {
            state: &types[state.ty.0],
            initial: literal(&state.initial.to_string()),
        };
        add("HookContext.cs", &render(&context), false);
        let has_sdk_hooks = hooks.iter().any(|hook| hook.sdk);
        let dispatch = render(&Rpc { has_sdk_hooks });
        add("HookDispatcher.Rpc.cs", &dispatch, false);
    }
    for (name, body) in SHARED.iter().chain(envelope) {
        add(name, body, false);
    }
    files
}

/// What makes a package of the sources.
pub fn packaging(model: &Model, target: &Target) -> Files {
    let about = model.description.as_deref();
    let about = about.and_then(|text| text.split("\n\n").next());
    let manifest = Manifest {
        target,
        description: property(about.unwrap_or("Typed hooks.")),
        license: target.license.as_deref().map(property),
    };
    let rpc = model.envelope == Envelope::Rpc;
    vec![
        (format!("{}.csproj", target.package), render(&manifest)),
        ("README.md".to_owned(), render(&Readme { target, rpc })),
        (".gitignore".to_owned(), render(&Gitignore {})),
    ]
}

pub fn test_program(model: &Model, target: &Target) -> String {
    let names = Names::new(model, target);
    let types = view::types(model, &names);
    let hooks = &view::hooks(model, &names, &types);
    let rpc = model.envelope == Envelope::Rpc;
    let body = render(&Program { hooks, rpc });
    source(target, &names.declared(model), &body, true)
}

pub fn program_project(target: &Target) -> String {
    render(&ProgramProject { target })
}

/// A whole file around the declarations in `body`.
fn source(target: &Target, declared: &HashSet<&str>, body: &str, deprecations: bool) -> String {
    let (usings, body) = imports::resolve(body, declared);
    render(&Source {
        namespace: &target.namespace,
        usings,
        deprecations,
        body,
    })
}
