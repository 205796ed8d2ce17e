//! The sources that depend on the hooks, and the test program.

use askama::Template;

use super::escape::{self, comment};
use super::names::Names;
use super::types::{TypeView, uses_time};
use crate::languages::{Target, combine, render};
use crate::schema::model::{Envelope, Hook, Model, Origin};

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
    constructor: &'a str,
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
#[template(path = "go/test_program.go.j2")]
struct TestProgram<'a> {
    target: &'a Target,
    hooks: &'a [HookView],
    rpc: bool,
    outputs: bool,
    session: &'a str,
}

#[derive(Template)]
#[template(path = "go/rules.go.j2")]
struct Rules {
    table: String,
}

struct HookView {
    method: String,
    doc: Vec<String>,
    /// A string literal.
    wire: String,
    input: String,
    output: Option<String>,
    /// A literal of JSON text, empty if the hook has no `onError`.
    on_error: String,
    /// An expression of the schema's `timeout`, which is zero for none.
    timeout: String,
    set_timeout: String,
    from_sdk: bool,
}

/// The body of each file, by the stem of its name.
pub fn sources(model: &Model, names: &Names, types: &[TypeView]) -> Vec<(&'static str, String)> {
    let hooks = &views(model, names)[..];
    let rpc = model.envelope == Envelope::Rpc;
    let sdk_hooks = hooks.iter().any(|hook| hook.from_sdk);
    let if_rpc = |text| if rpc { text } else { "" };
    let session = if_rpc("session *HookSession, ");
    let mut files = Vec::new();
    let mut source = |name, body| files.push((name, body));
    source("hooks", render(&Hooks { hooks, session }));
    let dispatcher = Dispatcher {
        rpc,
        outputs: hooks.iter().any(|hook| hook.output.is_some()),
        listeners: hooks.iter().any(|hook| hook.output.is_none()),
        sdk_hooks,
        session,
        session_type: if_rpc("*HookSession, "),
        session_argument: if_rpc("session, "),
    };
    source(
        "rules",
        render(&Rules {
            table: combine::table(model),
        }),
    );
    source("dispatcher", render(&dispatcher));
    match &model.envelope {
        Envelope::Rpc => source("rpc", render(&Rpc { sdk_hooks })),
        Envelope::Command { discriminator } => {
            let discriminator = escape::string(discriminator);
            source("command", render(&Command { discriminator }));
        }
    }
    if let Some(state) = &model.state {
        let def = &types[state.ty.0];
        let extra = &def.rest.as_ref().expect("the state is an object").ty;
        let session = Session {
            name: &def.name,
            constructor: &names.new_session,
            extra,
            uses_time: uses_time(extra),
            initial: escape::json(&state.initial),
        };
        source("session", render(&session));
    }
    files
}

pub fn test_program(model: &Model, target: &Target) -> String {
    let hooks = views(model, &Names::new(model, target));
    let rpc = model.envelope == Envelope::Rpc;
    render(&TestProgram {
        target,
        hooks: &hooks,
        rpc,
        outputs: hooks.iter().any(|hook| hook.output.is_some()),
        session: if rpc { "*hooks.HookSession, " } else { "" },
    })
}

fn views(model: &Model, names: &Names) -> Vec<HookView> {
    let hooks = model.hooks.iter().zip(&names.hooks);
    hooks
        .map(|(hook, method)| view(names, hook, method))
        .collect()
}

fn view(names: &Names, hook: &Hook, method: &str) -> HookView {
    let wire = escape::string(&hook.wire);
    let mut paragraphs = vec![format!("{method} sets the handler of the {wire} hook.")];
    paragraphs.extend(hook.doc.text.clone());
    if hook.origin == Origin::Sdk {
        paragraphs.push("The handler runs when [Reply.MarkSent] is called on a result.".to_owned());
    }
    if hook.on_error.is_some() {
        let note = "If the hook fails, the schema's onError output is sent. [WithOnError] \
                        changes that.";
        paragraphs.push(note.to_owned());
    }
    let on_error = hook.on_error.as_ref();
    HookView {
        method: method.to_owned(),
        doc: comment(
            &paragraphs.join("\n\n"),
            hook.doc.deprecated.then_some("hook"),
        ),
        wire,
        input: names.types[hook.input.0].clone(),
        output: hook.output.map(|id| names.types[id.0].clone()),
        on_error: on_error.map_or_else(|| escape::string(""), escape::json),
        timeout: hook.timeout.map_or("0".to_owned(), |millis| {
            format!("{millis}*time.Millisecond")
        }),
        set_timeout: format!("Set{}Timeout", &method["On".len()..]),
        from_sdk: hook.origin == Origin::Sdk,
    }
}
