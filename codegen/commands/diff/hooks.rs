//! Differences in the protocol, the hooks and the initial state.

use serde_json::Value;

use super::compare::{Comparison, Draft, Place};
use super::members::describe;
use super::pairs::Uses;
use super::rules;
use super::source::{Holder, Upgrade};
use super::wire::Misreads;
use crate::languages::compat::{Leeway, Role};
use crate::schema::decode::equal;
use crate::schema::model::{Combine, Direction, Envelope, Hook, Origin, Ty};

/// Makes a draft break both old SDKs and old runtimes.
fn severed(draft: Draft) -> Draft {
    draft.wire(Misreads::BOTH, Uses::of(Direction::Input, true))
}

impl Comparison<'_> {
    pub fn protocol(&self) -> Vec<Draft> {
        let (old, new) = (self.old, self.new);
        let everywhere = self.langs(|_| true);
        let mut drafts = Vec::from_iter(self.envelope());
        if old.description != new.description {
            drafts.push(Draft::new(
                rules::SCHEMA_DESCRIBED,
                Place::Root("description"),
                &[],
            ));
        }
        if let Some((before, after)) = old.state.as_ref().zip(new.state.as_ref()) {
            // A property that only one of them has is a change of its own.
            let moved = |(key, value): (&String, &Value)| {
                after.initial.get(key).is_some_and(|now| !equal(value, now))
            };
            if before.initial.as_object().into_iter().flatten().any(moved) {
                drafts.push(Draft::new(
                    rules::STATE_CHANGED,
                    Place::Root("x-state"),
                    &[],
                ));
            }
        }
        for &at in &self.pairs.hooks.removed {
            let Hook { wire, span, .. } = &old.hooks[at];
            let draft = Draft::new(rules::HOOK_REMOVED, Place::Old(*span), &[wire]);
            let symbol = self.symbol(wire, |it| (Some(it.old.hooks[at].clone()), None));
            drafts.push(draft.of_hook(wire).source(&everywhere).symbol(symbol));
        }
        for &at in &self.pairs.hooks.added {
            let Hook { wire, span, .. } = &new.hooks[at];
            let draft = Draft::new(rules::HOOK_ADDED, Place::New(*span), &[wire]);
            let symbol = self.symbol(wire, |it| (None, Some(it.new.hooks[at].clone())));
            drafts.push(draft.of_hook(wire).symbol(symbol));
        }
        for &(was, is) in &self.pairs.hooks.kept {
            let (before, after) = (&old.hooks[was], &new.hooks[is]);
            let own = (self.hook_name(was, is).into_iter())
                .chain(settings(before, after))
                .chain(self.payloads(before, after));
            drafts.extend(own.map(|draft| draft.of_hook(&after.wire)));
        }
        drafts
    }

    fn envelope(&self) -> Option<Draft> {
        let place = Place::Root("x-protocol");
        let name = |envelope: &Envelope| match envelope {
            Envelope::Rpc => "rpc",
            Envelope::Command { .. } => "command",
        };
        let draft = match (&self.old.envelope, &self.new.envelope) {
            (old, new) if old == new => return None,
            (
                Envelope::Command { discriminator: old },
                Envelope::Command { discriminator: new },
            ) => Draft::new(rules::DISCRIMINATOR_CHANGED, place, &[old, new]),
            (old, new) => Draft::new(rules::ENVELOPE_CHANGED, place, &[name(old), name(new)])
                .source(&self.langs(|_| true)),
        };
        let hooks = self.old.hooks.iter();
        Some(hooks.fold(severed(draft), |draft, hook| draft.of_hook(&hook.wire)))
    }

    fn hook_name(&self, was: usize, is: usize) -> Option<Draft> {
        let (old, new) = (&self.old.hooks[was], &self.new.hooks[is]);
        let renamed = self.langs(|it| it.old.hooks[was] != it.new.hooks[is]);
        let place = Place::New(new.span);
        let draft = if old.wire != new.wire {
            let draft = Draft::new(rules::HOOK_RENAMED, place, &[&old.wire, &new.wire]);
            // The runtime never sees the name of an SDK hook.
            let uses = Uses::of(Direction::Input, old.origin == Origin::Runtime);
            draft.wire(Misreads::BOTH, uses).of_hook(&old.wire)
        } else if !renamed.is_empty() {
            Draft::new(rules::HOOK_DISPLACED, place, &[&new.wire])
        } else {
            return None;
        };
        let methods = |it: &Upgrade| {
            (
                Some(it.old.hooks[was].clone()),
                Some(it.new.hooks[is].clone()),
            )
        };
        Some(
            draft
                .source(&renamed)
                .symbol(self.symbol(&new.wire, methods)),
        )
    }

    fn payloads(&self, old: &Hook, new: &Hook) -> Vec<Draft> {
        let place = Place::New(new.span);
        let mut drafts = Vec::new();
        match (old.output, new.output) {
            (None, Some(_)) => {
                let broken = self.langs(|it| !it.allows(Leeway::NoOutput));
                drafts.push(Draft::new(rules::OUTPUT_ADDED, place, &[&new.wire]).source(&broken));
            }
            (Some(output), None) => {
                let broken = self
                    .langs(|it| !it.allows(Leeway::StrayOutput) || it.namesake(output).is_none());
                drafts.push(Draft::new(rules::OUTPUT_REMOVED, place, &[&new.wire]).source(&broken));
            }
            _ => {}
        }
        for ((direction, before), (_, after)) in old.payloads().zip(new.payloads()) {
            if self.pairs.contains(before, after) {
                continue;
            }
            let (from, to) = (Ty::Named(before), Ty::Named(after));
            let edit = self.edit(
                Holder::plain(Role::Payload, &from),
                Holder::plain(Role::Payload, &to),
            );
            let is_sent = old.origin == Origin::Runtime && new.origin == Origin::Runtime;
            let uses = Uses::of(direction, is_sent);
            let rule = match direction {
                Direction::Input => rules::INPUT_CHANGED,
                Direction::Output => rules::OUTPUT_CHANGED,
            };
            let facts = [
                &new.wire,
                &describe(self.old, &from),
                &describe(self.new, &to),
            ];
            let draft = Draft::new(rule, place, &facts.map(String::as_str));
            let broken = self.langs(|it| !it.survives(&edit, uses));
            drafts.push(draft.wire(self.misreads(&edit), uses).source(&broken));
        }
        drafts
    }
}

/// What changed in a hook apart from its name and its payloads.
fn settings(old: &Hook, new: &Hook) -> Vec<Draft> {
    let draft = |rule, facts: &[&str]| {
        Draft::new(
            rule,
            Place::New(new.span),
            &[&[new.wire.as_str()], facts].concat(),
        )
    };
    let origin = |hook: &Hook| match hook.origin {
        Origin::Runtime => "runtime",
        Origin::Sdk => "sdk",
    };
    let mut drafts = Vec::new();
    if old.origin != new.origin {
        drafts.push(severed(draft(
            rules::ORIGIN_CHANGED,
            &[origin(old), origin(new)],
        )));
    }
    drafts.extend(match (&old.on_error, &new.on_error) {
        (None, Some(now)) => Some(draft(rules::ON_ERROR_ADDED, &[&now.to_string()])),
        (Some(was), None) => Some(draft(rules::ON_ERROR_REMOVED, &[&was.to_string()])),
        (Some(was), Some(now)) if !equal(was, now) => Some(draft(
            rules::ON_ERROR_CHANGED,
            &[&now.to_string(), &was.to_string()],
        )),
        _ => None,
    });
    let millis = |hook: &Hook| hook.timeout.map(|limit| limit.to_string());
    let fallback = new.on_error.as_ref().map(Value::to_string);
    drafts.extend(match (millis(old), millis(new), fallback) {
        (None, Some(now), Some(output)) => {
            Some(draft(rules::TIMEOUT_ADDED_TO_GUARD, &[&now, &output]))
        }
        (None, Some(now), None) => Some(draft(rules::TIMEOUT_ADDED, &[&now])),
        (Some(was), None, _) => Some(draft(rules::TIMEOUT_REMOVED, &[&was])),
        (Some(was), Some(now), Some(output)) if new.timeout < old.timeout => {
            Some(draft(rules::TIMEOUT_OF_GUARD_CUT, &[&now, &was, &output]))
        }
        (Some(was), Some(now), _) if was != now => {
            Some(draft(rules::TIMEOUT_CHANGED, &[&now, &was]))
        }
        _ => None,
    });
    if let Some([was, now]) = combine_change(old.combine.as_deref(), new.combine.as_deref()) {
        drafts.push(draft(rules::OUTPUTS_COMBINE, &[&now, &was]));
    }
    match (old.doc.deprecated, new.doc.deprecated) {
        (false, true) => drafts.push(draft(rules::HOOK_DEPRECATED, &[])),
        (true, false) => drafts.push(draft(rules::HOOK_RESTORED, &[])),
        _ => {}
    }
    if old.doc.text != new.doc.text {
        drafts.push(draft(rules::HOOK_DESCRIBED, &[]));
    }
    drafts
}

/// The old and the new `x-combine` as text, if they differ.
pub fn combine_change(old: Option<&Combine>, new: Option<&Combine>) -> Option<[String; 2]> {
    let text = |combine: Option<&Combine>| match combine {
        None => "first wins".to_owned(),
        Some(Combine::Join(separator)) => format!("join {}", Value::from(separator.as_str())),
        Some(Combine::Strongest { order, with }) => {
            let mut with = with.clone();
            with.sort();
            let order = Value::from(order.clone());
            match with[..] {
                [] => format!("strongest {order}"),
                _ => format!("strongest {order} with {}", Value::from(with)),
            }
        }
    };
    Some([text(old), text(new)]).filter(|[old, new]| old != new)
}
