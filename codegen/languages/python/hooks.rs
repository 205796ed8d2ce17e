//! `_hooks.py`, which lists the hooks, and the test program, which drives them.

use askama::Template;

use super::escape::string;
use super::layout::{Expr, signature};
use super::names::Names;
use super::types::doc;
use crate::schema::model::{Envelope, Hook, Origin, TypeId};

#[derive(Template)]
#[template(path = "python/hooks.py.j2")]
pub struct HooksFile {
    rpc: bool,
    /// Whether a hook uses the `_codec` module.
    codec: bool,
    pub deprecations: bool,
    hooks: Vec<HookView>,
}

struct HookView {
    deprecation: Option<String>,
    signature: String,
    doc: Option<String>,
    body: String,
}

#[derive(Template)]
#[template(path = "python/test_program.py.j2")]
pub struct TestProgram<'a> {
    rpc: bool,
    namespace: &'a str,
    hooks: Vec<String>,
}

impl HooksFile {
    pub fn new(names: &Names) -> Self {
        let model = names.model;
        let mut outputs = model.hooks.iter().filter_map(|hook| hook.output);
        let hooks = model.hooks.iter().zip(&names.hooks);
        Self {
            rpc: model.envelope == Envelope::Rpc,
            codec: outputs.any(|id| model.object(id).is_some()),
            deprecations: model.hooks.iter().any(|hook| hook.doc.deprecated),
            hooks: hooks.map(|(hook, name)| view(names, hook, name)).collect(),
        }
    }
}

fn view(names: &Names, hook: &Hook, name: &str) -> HookView {
    let qualified = |name: &str| format!("_types.{name}");
    let class = |id: TypeId| Expr::from(qualified(&names.types[id.0]));
    let mut declaration = vec![
        Expr::string(&hook.wire),
        qualified(&names.decoder(hook.input)).into(),
    ];
    declaration.extend(hook.output.map(|output| match names.model.object(output) {
        Some(_) => Expr::codec("write_object", [class(output)]),
        None => qualified(&names.encoder(output)).into(),
    }));
    declaration.extend(
        hook.on_error
            .as_ref()
            .map(|it| Expr::json(it).after("on_error=")),
    );
    let seconds = |millis| format!("timeout={}", f64::from(millis) / 1000.0).into();
    declaration.extend(hook.timeout.map(seconds));
    let mut routes = "self._handlers";
    if let (Origin::Sdk, Some(input)) = (hook.origin, names.model.object(hook.input)) {
        let copied = input.fields.iter().map(|field| Expr::string(&field.wire));
        declaration.push(Expr::group("copied=[", copied, "]"));
        routes = "self._listeners";
    }
    let arguments = [
        routes.into(),
        Expr::call("_registry.Declaration", declaration),
    ];
    let registrar = match hook.output {
        Some(_) => "_registry.Hook",
        None => "_registry.Notification",
    };
    let payloads = hook.payloads().map(|(_, id)| class(id));
    let returns = Expr::group(format!("{registrar}["), payloads, "]");
    let deprecation = || {
        let message = Expr::string(&format!("The {} hook is deprecated.", hook.wire));
        Expr::call("@deprecated", [message]).lines(4)
    };
    HookView {
        deprecation: hook.doc.deprecated.then(deprecation),
        signature: signature(name, "self", returns, 4),
        doc: doc(&hook.doc, 8),
        body: Expr::call(registrar, arguments).after("return ").lines(8),
    }
}

impl<'a> TestProgram<'a> {
    pub fn new(names: &Names, namespace: &'a str) -> Self {
        let public = |name: String| Expr::from(format!("sdk.{name}"));
        let entry = |(hook, name): (&Hook, &String)| {
            let encoder = public(names.encoder(hook.input));
            let decoder = hook
                .output
                .map_or("None".into(), |id| public(names.decoder(id)));
            let head = format!("{}: (", string(&hook.wire));
            Expr::group(head, [Expr::string(name), encoder, decoder], ")").item(4)
        };
        Self {
            rpc: names.model.envelope == Envelope::Rpc,
            namespace,
            hooks: names
                .model
                .hooks
                .iter()
                .zip(&names.hooks)
                .map(entry)
                .collect(),
        }
    }
}
