//! The source files of a package.

use std::collections::BTreeSet;

use askama::Template;
use foldhash::HashSet;

use super::names::Names;
use super::types::{self, Choice, Shape, Type};
use super::{hooks, imports};
use crate::languages::{Files, Target, render, runtime};
use crate::schema::model::{Envelope, Kind, Model};

#[derive(Template)]
#[template(path = "dotnet/source.cs.j2")]
struct Source<'a> {
    namespace: &'a str,
    usings: BTreeSet<&'a str>,
    deprecations: bool,
    body: String,
}

#[derive(Template)]
#[template(path = "dotnet/Payloads.cs.j2")]
struct Payloads<'a> {
    types: &'a [Type],
}

#[derive(Template)]
#[template(path = "dotnet/HookCodec.Payloads.cs.j2")]
struct Codecs<'a> {
    types: &'a [Type],
    dispatches: bool,
}

const CODEC: &[(&str, &str)] = runtime!["dotnet":
    "HookBuffer.cs",
    "HookCodec.cs",
    "HookFieldReader.cs",
    "HookFieldWriter.cs",
    "HookJsonConverter.cs",
    "HookObjectView.cs",
    "HookOptional.cs",
    "HookText.cs",
    "HookUntypedJson.cs",
    "HookValue.cs",
    "IHookPayload.cs"
];
const DISPATCH: &[(&str, &str)] =
    runtime!["dotnet": "HookCombiner.cs", "HookFailure.cs", "HookTimer.cs"];
const RPC: &[(&str, &str)] =
    runtime!["dotnet": "HookReply.cs", "HookRequest.cs", "HookSessions.cs"];
const COMMAND: &[(&str, &str)] = runtime!["dotnet": "HookDispatcher.Command.cs"];

pub fn sources(model: &Model, target: &Target) -> Files {
    let names = Names::new(model, target);
    let types = &types::views(model, &names);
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
    let codecs = render(&Codecs {
        types,
        dispatches: !target.types_only,
    });
    add("HookCodec.Payloads.cs", &codecs, old_fields);

    for (name, body) in CODEC {
        add(name, body, false);
    }
    if target.types_only {
        return files;
    }

    for (name, body) in hooks::sources(model, &names, types) {
        add(name, &body, false);
    }
    let envelope = if model.envelope == Envelope::Rpc {
        RPC
    } else {
        COMMAND
    };
    for (name, body) in DISPATCH.iter().chain(envelope) {
        add(name, body, false);
    }
    files
}

/// A whole file around the declarations in `body`.
pub fn source(target: &Target, declared: &HashSet<&str>, body: &str, deprecations: bool) -> String {
    let (usings, body) = imports::resolve(body, declared, target.sources_only);
    render(&Source {
        namespace: &target.namespace,
        usings,
        deprecations,
        body,
    })
}
