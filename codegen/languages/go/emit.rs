//! The files of a package, and the test program.

use askama::Template;

use super::escape::{self, comment};
use super::view::{HookView, TypeView, Viewer};
use crate::languages::{Files, Target, render};
use crate::schema::model::{Envelope, Model};

/// The sources that are the same for every schema.
const CODEC: [(&str, &str); 4] = [
    ("values", include_str!("../../../templates/go/values.go.j2")),
    ("shape", include_str!("../../../templates/go/shape.go.j2")),
    ("decode", include_str!("../../../templates/go/decode.go.j2")),
    ("encode", include_str!("../../../templates/go/encode.go.j2")),
];
const FOLLOWERS: &str = include_str!("../../../templates/go/followers.go.j2");

#[derive(Template)]
#[template(path = "go/header.go.j2")]
struct Header<'a> {
    target: &'a Target,
    doc: Vec<String>,
}

#[derive(Template)]
#[template(path = "go/types.go.j2")]
struct Types<'a> {
    types: &'a [TypeView],
    uses_time: bool,
}

#[derive(Template)]
#[template(path = "go/hooks.go.j2")]
struct Hooks<'a> {
    hooks: &'a [HookView],
    session: &'a str,
}

#[derive(Template)]
#[template(path = "go/dispatcher.go.j2")]
struct Dispatcher<'a> {
    rpc: bool,
    outputs: bool,
    listeners: bool,
    runtime_hooks: bool,
    sdk_hooks: bool,
    session: &'a str,
    session_type: &'a str,
    session_argument: &'a str,
}

#[derive(Template)]
#[template(path = "go/rpc.go.j2")]
struct Rpc {
    sdk_hooks: bool,
}

#[derive(Template)]
#[template(path = "go/session.go.j2")]
struct Session<'a> {
    name: &'a str,
    /// The type of the state's extra properties.
    extra: &'a str,
    uses_time: bool,
    initial: String,
}

#[derive(Template)]
#[template(path = "go/command.go.j2")]
struct Command {
    discriminator: String,
}

#[derive(Template)]
#[template(path = "go/go.mod.j2")]
struct Manifest<'a> {
    target: &'a Target,
    license: Option<String>,
}

#[derive(Template)]
#[template(path = "go/README.md.j2")]
struct Readme<'a> {
    target: &'a Target,
    rpc: bool,
}

#[derive(Template)]
#[template(path = "go/test_program.go.j2")]
struct TestProgram<'a> {
    target: &'a Target,
    hooks: &'a [HookView],
    rpc: bool,
    outputs: bool,
    session: &'a str,
}

pub fn package(model: &Model, target: &Target) -> Files {
    let viewer = Viewer::new(model, target);
    let (types, hooks) = (viewer.types(), viewer.hooks());
    let rpc = model.envelope == Envelope::Rpc;
    let sdk_hooks = hooks.iter().any(|hook| hook.from_sdk);
    let if_rpc = |text| if rpc { text } else { "" };
    let session = if_rpc("session *HookSession, ");

    let header = render(&Header {
        target,
        doc: Vec::new(),
    });
    let mut files = Files::new();
    // The prefix keeps clear of hand-written files in the same folder.
    let mut source = |name: &str, body: &str| {
        files.push((format!("hookgen_{name}.go"), format!("{header}\n{body}")));
    };
    for (name, body) in CODEC {
        source(name, body);
    }
    let mut members = types
        .iter()
        .flat_map(|def| def.members.iter().chain(&def.rest));
    let types_file = Types {
        types: &types,
        uses_time: members.any(|member| uses_time(&member.ty)),
    };
    source("types", &render(&types_file));
    let hooks = &hooks[..];
    source("hooks", &render(&Hooks { hooks, session }));
    let dispatcher = Dispatcher {
        rpc,
        outputs: hooks.iter().any(|hook| hook.output.is_some()),
        listeners: hooks.iter().any(|hook| hook.output.is_none()),
        runtime_hooks: hooks.iter().any(|hook| !hook.from_sdk),
        sdk_hooks,
        session,
        session_type: if_rpc("*HookSession, "),
        session_argument: if_rpc("session, "),
    };
    source("dispatcher", &render(&dispatcher));
    match &model.envelope {
        Envelope::Rpc => source("rpc", &render(&Rpc { sdk_hooks })),
        Envelope::Command { discriminator } => {
            let discriminator = escape::string(discriminator);
            source("command", &render(&Command { discriminator }));
        }
    }
    if sdk_hooks {
        source("followers", FOLLOWERS);
    }
    if let Some(state) = &model.state {
        let def = &types[state.ty.0];
        let extra = &def.rest.as_ref().expect("the state is an object").ty;
        let session = Session {
            name: &def.name,
            extra,
            uses_time: uses_time(extra),
            initial: escape::json(&state.initial),
        };
        source("session", &render(&session));
    }

    if !target.sources_only {
        let description = model.description.as_deref().unwrap_or_default();
        let name = &target.namespace;
        let doc = format!(
            "Package {name} routes hooks to typed handlers. Start with [Dispatcher].\n\n{description}"
        );
        let doc = comment(&doc, None);
        let license = target.license.as_ref();
        let license = license.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
        files.extend([
            ("doc.go".to_owned(), render(&Header { target, doc })),
            ("go.mod".to_owned(), render(&Manifest { target, license })),
            ("README.md".to_owned(), render(&Readme { target, rpc })),
        ]);
    }
    files
}

fn uses_time(ty: &str) -> bool {
    ty.contains("time.Time")
}

pub fn test_program(model: &Model, target: &Target) -> String {
    let hooks = Viewer::new(model, target).hooks();
    let rpc = model.envelope == Envelope::Rpc;
    render(&TestProgram {
        target,
        hooks: &hooks,
        rpc,
        outputs: hooks.iter().any(|hook| hook.output.is_some()),
        session: if rpc { "*hooks.HookSession, " } else { "" },
    })
}
