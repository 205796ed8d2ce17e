//! The root keywords `x-protocol` and `x-hooks`.

use serde_json::Value;

use super::combine::Holder;
use super::docs::hook_doc;
use super::keywords::{ROOT_KEYWORDS, near_miss};
use super::names::Name;
use super::site::{Role, Site};
use super::{Loader, literal};
use crate::schema::decode;
use crate::schema::model::{Direction, Envelope, Hook, MAX_TIMEOUT, Model, Origin, Ty, TypeId};
use crate::text::diagnostic::{Diagnostic, suggest};
use crate::text::json::{Json, Member};

const HOOK_KEYS: &[&str] = &[
    "description",
    "input",
    "output",
    "origin",
    "onError",
    "timeout",
    "deprecated",
    "title",
    "examples",
    "$comment",
];

impl<'a> Loader<'a> {
    pub(super) fn check_root(&mut self, root: &Json) {
        for Member { key, key_span, .. } in root.members() {
            if let Some(near) = near_miss(key, ROOT_KEYWORDS) {
                self.error(
                    *key_span,
                    format!("unknown keyword `{key}`"),
                    format!("did you mean `{near}`?"),
                );
            }
        }
    }

    /// Whether `x-naming` asks that types take their titles.
    pub(super) fn naming(&mut self, root: &Json) -> bool {
        const CHOICES: &[&str] = &["titles", "places"];
        let Some(value) = root.get("x-naming") else {
            return false;
        };
        let choice = value.as_str().unwrap_or_default();
        if !CHOICES.contains(&choice) {
            self.error(value.span, "invalid `x-naming`", suggest(choice, CHOICES));
        }
        choice == "titles"
    }

    pub(super) fn envelope(&mut self, root: &Json) -> Envelope {
        let Some(protocol) = root.get("x-protocol") else {
            return Envelope::Rpc;
        };
        if !protocol.is_object() {
            self.error(
                protocol.span,
                "invalid `x-protocol`",
                r#"write { "envelope": "rpc" }"#,
            );
        }
        self.refuse_unknown_keys(
            protocol,
            &["envelope", "discriminator", "description", "$comment"],
        );
        let envelope = protocol.get("envelope");
        match (
            envelope.map_or(Some("rpc"), Json::as_str),
            protocol.get("discriminator"),
        ) {
            (Some("rpc"), None) => {}
            (Some("rpc"), Some(discriminator)) => {
                self.error(
                    discriminator.span,
                    "only the `command` envelope has a discriminator",
                    r#"remove it, or write "envelope": "command""#,
                );
            }
            (Some("command"), discriminator) => {
                let name = discriminator.and_then(Json::as_str);
                if name.is_none() {
                    let help = r#"name the property that names the hook: "discriminator": "hook_event_name""#;
                    self.error(
                        discriminator.unwrap_or(protocol).span,
                        "the `command` envelope needs a discriminator",
                        help,
                    );
                }
                return Envelope::Command {
                    discriminator: name.unwrap_or_default().to_owned(),
                };
            }
            (other, _) => {
                self.error(
                    envelope.unwrap_or(protocol).span,
                    "unknown envelope",
                    suggest(other.unwrap_or_default(), &["rpc", "command"]),
                );
            }
        }
        Envelope::Rpc
    }

    pub(super) fn hooks(&mut self, root: &'a Json, envelope: &Envelope) -> Vec<Hook> {
        let declared = root.get("x-hooks");
        let members = declared.map_or(&[][..], Json::members);
        if members.is_empty() && (declared.is_some() || self.errors.is_empty()) {
            let help = r#"list them by wire name: "x-hooks": { "ping": { "input": { "type": "object" } } }"#;
            self.error(
                declared.unwrap_or(root).span,
                "the schema has no hooks",
                help,
            );
        }
        members
            .iter()
            .filter_map(|member| self.hook(member, envelope))
            .collect()
    }

    fn hook(&mut self, member: &'a Member, envelope: &Envelope) -> Option<Hook> {
        let Member {
            key: wire,
            key_span: span,
            value: hook,
        } = member;
        self.refuse_unknown_keys(hook, HOOK_KEYS);
        for key in ["description", "deprecated"] {
            hook.member(key)
                .into_iter()
                .for_each(|member| self.check_value(member));
        }
        if hook.get("input").is_none() {
            self.error(
                *span,
                format!("the hook `{wire}` has no `input`"),
                r#"add "input": { "type": "object" }"#,
            );
        }
        if let (Some(on_error), None) = (hook.member("onError"), hook.get("output")) {
            self.error(
                on_error.key_span,
                "`onError` is an output, and this hook has none",
                "add an `output`, or remove `onError`",
            );
        }
        let origin = self.origin(hook, envelope);
        let output = self.payload(member, "output", Direction::Output);
        if let Some(schema) = hook.get("output") {
            let forms = self.alternatives(schema);
            self.note_combine(Holder::Output(wire.clone()), &forms);
        }
        Some(Hook {
            timeout: hook.get("timeout").and_then(|value| self.timeout(value)),
            combine: None,
            input: self.payload(member, "input", Direction::Input)?,
            wire: wire.clone(),
            doc: hook_doc(hook),
            output,
            origin,
            on_error: hook.get("onError").map(literal),
            span: *span,
        })
    }

    fn timeout(&mut self, value: &Json) -> Option<u32> {
        let millis = literal(value)
            .as_u64()
            .and_then(|millis| u32::try_from(millis).ok())
            .filter(|millis| (1..=MAX_TIMEOUT).contains(millis));
        if millis.is_none() {
            self.error(
                value.span,
                "invalid `timeout`",
                format!("write a whole number of milliseconds from 1 to {MAX_TIMEOUT}"),
            );
        }
        millis
    }

    fn origin(&mut self, hook: &Json, envelope: &Envelope) -> Origin {
        let Some(origin) = hook
            .get("origin")
            .filter(|origin| origin.as_str() != Some("runtime"))
        else {
            return Origin::Runtime;
        };
        if origin.as_str() != Some("sdk") {
            self.error(
                origin.span,
                "unknown origin",
                suggest(origin.as_str().unwrap_or_default(), &["sdk", "runtime"]),
            );
        } else if *envelope != Envelope::Rpc {
            self.error(
                origin.span,
                "under the `command` envelope the SDK fires no hooks",
                "remove this hook: each event is its own process",
            );
        } else if let Some(output) = hook.member("output") {
            self.error(
                output.key_span,
                "a hook that the SDK fires has nobody to answer",
                "remove `output`",
            );
        }
        Origin::Sdk
    }

    fn payload(&mut self, hook: &'a Member, key: &str, direction: Direction) -> Option<TypeId> {
        let name = Name::of_hook(&hook.key).child(direction.word());
        match self.lower(Site::root(hook.value.get(key)?, name, Role::Payload).with_own_name()) {
            Ty::Named(id) => Some(id),
            _ => None,
        }
    }

    pub(super) fn refuse_unknown_keys(&mut self, object: &Json, known: &[&'static str]) {
        for Member { key, key_span, .. } in object.members() {
            let is_extension = key
                .strip_prefix("x-")
                .is_some_and(|rest| !known.contains(&rest) && near_miss(rest, known).is_none());
            if key == "x-name" {
                self.error(
                    *key_span,
                    "`x-name` has no meaning here",
                    "put it on a property or a type",
                );
            } else if key == "x-combine" {
                self.warn(
                    *key_span,
                    "`x-combine` is ignored here",
                    "put it on a property of the output",
                );
            } else if key
                .strip_prefix("x-")
                .is_some_and(|rest| rest == "timeout" || near_miss(rest, &["timeout"]).is_some())
            {
                // Another tool's extension may have this name, so the schema still loads.
                self.warn(
                    *key_span,
                    format!("`{key}` is ignored"),
                    "a hook's time limit is its `timeout`",
                );
            } else if !known.contains(&key.as_str()) && !is_extension {
                self.error(
                    *key_span,
                    format!("unknown key `{key}`"),
                    suggest(key, known),
                );
            }
        }
    }
}

/// Checks what needs the finished types: `onError` values, SDK inputs and discriminators.
pub fn check_hooks(model: &Model, root: &Json, errors: &mut Vec<Diagnostic>) {
    for hook in &model.hooks {
        if let (Some(output), Some(value)) = (hook.output, &hook.on_error) {
            let span = root
                .get("x-hooks")
                .and_then(|hooks| hooks.get(&hook.wire)?.get("onError"))
                .map_or(hook.span, |node| node.span);
            // A runtime ignores what it does not know, so a misspelling here would fail open.
            for remark in decode::inspect(model, &Ty::Named(output), value) {
                let message = format!(
                    "`onError` is not a valid output: {}",
                    remark.describe("onError")
                );
                errors.push(Diagnostic::new(
                    span,
                    message,
                    "use the properties and values that the hook's `output` declares",
                ));
            }
        }
        let input = model.object(hook.input);
        if hook.origin == Origin::Sdk && input.is_none() {
            errors.push(Diagnostic::new(
                hook.span,
                "the input of a hook that the SDK fires cannot be a union",
                "list the properties to copy in one object",
            ));
        }
        if let (Envelope::Command { discriminator }, Some(input)) = (&model.envelope, input) {
            let name = Value::from(hook.wire.as_str());
            let field = input.field(discriminator);
            let is_other = field
                .and_then(|field| field.constant.as_ref())
                .is_some_and(|constant| *constant != name);
            if is_other
                || !decode::accepts(model, field.map_or(&input.extra, |field| &field.ty), &name)
            {
                let message =
                    format!("this hook's input does not allow `{discriminator}` to be {name}");
                let help = "a hook's key is the value of the discriminator; declare that property as a string";
                errors.push(Diagnostic::new(hook.span, message, help));
            }
        }
    }
}
