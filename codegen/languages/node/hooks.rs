//! `hooks.ts` and the test program: the two files that list the hooks.

use askama::Template;

use super::escape::{WIDTH, block, comment, string};
use super::names::Names;
use crate::languages::{Target, render};
use crate::schema::model::{Envelope, Model, Origin};

#[derive(Template)]
#[template(path = "node/hooks.ts.j2")]
pub struct HooksFile<'a> {
    entry: Entry<'a>,
    /// A handler's second parameter, which a caller need not pass to a command's handler.
    context: &'static str,
    has_outputs: bool,
    has_listeners: bool,
    hooks: Vec<HookView<'a>>,
}

#[derive(Template)]
#[template(path = "node/test_program.ts.j2")]
struct TestProgram<'a> {
    package: String,
    rpc: bool,
    hooks: Vec<HookView<'a>>,
}

/// What the dispatcher is constructed with.
enum Entry<'a> {
    Rpc { state: &'a str, initial: String },
    Command { discriminator: String },
}

struct HookView<'a> {
    doc: Vec<String>,
    wire: String,
    method: &'a str,
    input: &'a str,
    output: Option<&'a str>,
    on_error: Option<String>,
    timeout: Option<u32>,
    follows_reply: bool,
}

impl HookView<'_> {
    /// Whether the handler's type needs more than one line.
    fn is_wide(&self) -> bool {
        let frame = "    handler: Checked<types., types., Result>,";
        frame.len() + self.input.len() + self.output.map_or(0, str::len) > WIDTH
    }
}

impl<'a> HooksFile<'a> {
    pub fn new(model: &Model, names: &'a Names) -> Self {
        let (entry, context) = match &model.envelope {
            Envelope::Rpc => {
                let state = model.state.as_ref().expect("an rpc schema has a state");
                let entry = Entry::Rpc {
                    state: names.of(state.ty),
                    initial: block(&state.initial, 4),
                };
                (entry, "context: HookContext")
            }
            Envelope::Command { discriminator } => {
                let discriminator = string(discriminator);
                (Entry::Command { discriminator }, "context?: HookContext")
            }
        };
        Self {
            entry,
            context,
            has_listeners: model.hooks.iter().any(|hook| hook.output.is_none()),
            has_outputs: model.hooks.iter().any(|hook| hook.output.is_some()),
            hooks: views(model, names),
        }
    }
}

pub fn test_program(model: &Model, target: &Target) -> String {
    render(&TestProgram {
        package: string(&target.package),
        rpc: model.envelope == Envelope::Rpc,
        hooks: views(model, &Names::new(model, target)),
    })
}

fn views<'a>(model: &Model, names: &'a Names) -> Vec<HookView<'a>> {
    (model.hooks.iter().zip(&names.methods))
        .map(|(hook, method)| HookView {
            doc: comment(&hook.doc, 2),
            wire: string(&hook.wire),
            method,
            input: names.of(hook.input),
            output: hook.output.map(|id| names.of(id)),
            on_error: hook.on_error.as_ref().map(|output| block(output, 6)),
            timeout: hook.timeout,
            follows_reply: hook.origin == Origin::Sdk,
        })
        .collect()
}
