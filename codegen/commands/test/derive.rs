//! The cases that follow from a schema alone.

use serde_json::{Map, Value, json};

use super::case::{Case, Expect};
use super::contests::{Contest, Contests};
use super::variations::{Variation, Variations};
use crate::schema::combine::Plan;
use crate::schema::decode::{Remark, accepts, inspect};
use crate::schema::model::{Envelope, Hook, Model, Origin, Ty};
use crate::schema::sample::Sampler;
use crate::text::diagnostic::{Error, Result};

const SESSION: &str = "session-1";
const INVALID_PARAMS: i64 = -32602;
const INTERNAL_ERROR: i64 = -32603;
const THROWN: &str = "thrown on purpose";
/// What every package says of a handler that ran out of time.
const TIMED_OUT: &str = "timed out after";
/// The milliseconds that a derived case waits for the schema's own `timeout`, and for one that
/// replaces it.
const LONGEST_WAIT: u32 = 2000;
const SHORT_WAIT: u32 = 20;

pub fn derive(model: &Model) -> Result<Vec<Case>> {
    let sampler = Sampler::new(model);
    let discriminator = match &model.envelope {
        Envelope::Rpc => None,
        Envelope::Command { discriminator } => Some(discriminator.as_str()),
    };
    let mut inputs = Variations::new(model, &sampler, discriminator);
    let mut outputs = Variations::new(model, &sampler, None);
    let fired: Vec<&Hook> = model
        .hooks
        .iter()
        .filter(|hook| hook.origin == Origin::Sdk)
        .collect();
    let plan = Plan::of(model);
    let contests = Contests {
        model,
        sampler: &sampler,
        plan: &plan,
    };
    let mut cases = Vec::new();
    for hook in &model.hooks {
        let writer = Writer {
            model,
            sampler: &sampler,
            discriminator,
            hook,
        };
        cases.push(writer.ignored(
            "with no handler, the input is not decoded",
            &hook.wire,
            Map::new(),
        ));
        if hook.origin == Origin::Sdk {
            continue;
        }
        cases.extend(writer.dispatch_rules());
        cases.extend(writer.hanging());
        cases.extend(writer.several_handlers(&contests));
        cases.extend(fired.iter().flat_map(|fired| writer.firing(fired)));
        cases.extend(
            inputs
                .of("input", hook.input)
                .into_iter()
                .map(|variation| writer.input(variation)),
        );
        if let Some(output) = hook.output {
            let valid = |variation: &Variation| {
                variation.kept.is_some() && accepts(model, &Ty::Named(output), &variation.sent)
            };
            cases.extend(
                outputs
                    .of("output", output)
                    .into_iter()
                    .filter(valid)
                    .map(|variation| writer.output(variation)),
            );
        }
    }
    let first = Writer {
        model,
        sampler: &sampler,
        discriminator,
        hook: &model.hooks[0],
    };
    let unknown = first.ignored(
        "",
        &format!("{}Unknown\u{2026}", first.hook.wire),
        Map::new(),
    );
    cases.push(Case {
        name: "an unknown hook is ignored".to_owned(),
        ..unknown
    });
    if sampler.is_exhausted() {
        return Err(Error::new(
            "the smallest payloads of this schema are too large or deep to derive cases from; pass --cases",
        ));
    }
    Ok(cases)
}

/// Writes the cases of one hook.
struct Writer<'m> {
    model: &'m Model,
    sampler: &'m Sampler<'m>,
    /// Set under the `command` envelope.
    discriminator: Option<&'m str>,
    hook: &'m Hook,
}

impl Writer<'_> {
    /// A request that reaches no handler, with an input that would not decode.
    fn ignored(&self, label: &str, wire: &str, handlers: Map<String, Value>) -> Case {
        let params = match self.discriminator {
            Some(key) => json!({key: wire}),
            None => json!({"sessionId": SESSION, "hookType": wire, "input": "not an object"}),
        };
        Case {
            name: format!("{wire}: {label}"),
            params,
            handlers,
            write_fails: false,
            expect: self.answers(None, &[]),
        }
    }

    fn dispatch_rules(&self) -> Vec<Case> {
        let plain = |label: &str, value: Value| Variation {
            label: label.to_owned(),
            kept: Some(value.clone()),
            sent: value,
        };
        let input = Ty::Named(self.hook.input);
        let mut cases = vec![
            self.input(plain("minimal input", self.sampler.minimal(&input))),
            self.input(plain("full input", self.sampler.full(&input))),
        ];
        if let Some(output) = self.hook.output.map(Ty::Named) {
            cases.push(self.output(plain("minimal output", self.sampler.minimal(&output))));
            cases.push(self.output(plain("full output", self.sampler.full(&output))));
        }
        let mut throws = self.case(
            "the handler throws",
            self.sampler.minimal(&input),
            json!({"throw": THROWN}),
        );
        throws.expect = self.fails(INTERNAL_ERROR, &[&self.hook.wire], Some(THROWN.to_owned()));
        cases.push(throws);
        cases
    }

    /// A handler that outlasts the hook's `timeout`, and one that outlasts its own.
    fn hanging(&self) -> Vec<Case> {
        let Some(limit) = self.hook.timeout else {
            return Vec::new();
        };
        let own = json!({"hang": true, "timeout": SHORT_WAIT});
        let mut handlers = vec![("the handler outlasts its own timeout", own, SHORT_WAIT)];
        if limit <= LONGEST_WAIT {
            handlers.push((
                "the handler outlasts the schema's timeout",
                json!({"hang": true}),
                limit,
            ));
        }
        let case = |(label, handler, millis)| {
            let message = format!("{TIMED_OUT} {millis} ms");
            let input = self.sampler.minimal(&Ty::Named(self.hook.input));
            Case {
                expect: self.fails(INTERNAL_ERROR, &[&self.hook.wire], Some(message)),
                ..self.case(label, input, handler)
            }
        };
        handlers.into_iter().map(case).collect()
    }

    /// Joined handlers: with one that is silent, one that fails, and ones that disagree.
    fn several_handlers(&self, contests: &Contests) -> Vec<Case> {
        let case = |label: &str, handlers: Vec<Value>, outputs: &[Value]| {
            let output = contests.plan.outputs(self.model, self.hook, outputs);
            let input = self.sampler.minimal(&Ty::Named(self.hook.input));
            Case {
                expect: self.answers(output, &vec![self.hook.wire.as_str(); handlers.len()]),
                ..self.case(label, input, handlers.into())
            }
        };
        let Some(output) = self.hook.output else {
            return vec![case("two handlers both run", vec![json!({}); 2], &[])];
        };
        let output = self.sampler.minimal(&Ty::Named(output));
        let returns = |output: &Value| json!({"return": output});
        let with_failure = Vec::from_iter(self.hook.on_error.iter().chain([&output]).cloned());
        let mut cases = vec![
            case(
                "a silent handler leaves another's output",
                vec![returns(&output), json!({})],
                std::slice::from_ref(&output),
            ),
            case(
                "a handler that throws leaves another's output",
                vec![json!({"throw": THROWN}), returns(&output)],
                &with_failure,
            ),
        ];
        for Contest { path, mut outputs } in contests.of(self.hook) {
            for order in ["in order", "in reverse"] {
                let label = format!("handlers disagree on {path}, {order}");
                cases.push(case(
                    &label,
                    outputs.iter().map(returns).collect(),
                    &outputs,
                ));
                outputs.reverse();
            }
        }
        cases
    }

    /// How an SDK hook follows the reply to this one.
    fn firing(&self, fired: &Hook) -> Vec<Case> {
        let mut case = self.case(
            "",
            self.sampler.full(&Ty::Named(self.hook.input)),
            json!({}),
        );
        let copied: Value = self
            .model
            .object(fired.input)
            .into_iter()
            .flat_map(|input| &input.fields)
            .filter_map(|field| {
                let value = case
                    .params
                    .get(&field.wire)
                    .or(case.params["input"].get(&field.wire))?;
                (field.required || accepts(self.model, &field.ty, value))
                    .then(|| (field.wire.clone(), value.clone()))
            })
            .collect::<Map<_, _>>()
            .into();
        if !accepts(self.model, &Ty::Named(fired.input), &copied) {
            return Vec::new();
        }
        case.handlers.insert(fired.wire.clone(), json!({}));
        let (own, other) = (self.hook.wire.as_str(), fired.wire.as_str());
        let variant = |label: &str, events: &[&str]| {
            let expect = Expect {
                result: Some(json!({})),
                events: Some(events.iter().map(ToString::to_string).collect()),
                ..Expect::default()
            };
            Case {
                name: format!("{own}: {other} {label}"),
                expect,
                ..case.clone()
            }
        };
        let mut copies = variant("gets its fields from the request", &["write", other]);
        copies.handlers.remove(own);
        copies.expect.input = Some(copied);
        let unwritten = Case {
            write_fails: true,
            ..variant("does not follow a failed write", &[own])
        };
        vec![
            variant("follows the write", &[own, "write", other]),
            unwritten,
            copies,
        ]
    }

    fn input(&self, variation: Variation) -> Case {
        let errors: Vec<Remark> = inspect(
            self.model,
            &Ty::Named(self.hook.input),
            &self.named(variation.sent.clone()),
        )
        .into_iter()
        .filter(Remark::is_error)
        .collect();
        let expect = match &errors[..] {
            [] => Expect {
                input: variation.kept.map(|kept| self.named(kept)),
                ..self.answers(None, &[&self.hook.wire])
            },
            [only] => self.fails(INVALID_PARAMS, &[], Some(only.place("input"))),
            _ => self.fails(INVALID_PARAMS, &[], None),
        };
        Case {
            expect,
            ..self.case(&variation.label, variation.sent, json!({}))
        }
    }

    fn output(&self, variation: Variation) -> Case {
        let input = self.sampler.minimal(&Ty::Named(self.hook.input));
        let expect = self.answers(variation.kept, &[&self.hook.wire]);
        Case {
            expect,
            ..self.case(&variation.label, input, json!({"return": variation.sent}))
        }
    }

    fn case(&self, label: &str, input: Value, handler: Value) -> Case {
        let wire = &self.hook.wire;
        let params = match self.discriminator {
            Some(_) => self.named(input),
            None => json!({"sessionId": SESSION, "hookType": wire, "input": input}),
        };
        Case {
            name: format!("{wire}: {label}"),
            params,
            handlers: Map::from_iter([(wire.clone(), handler)]),
            ..Case::default()
        }
    }

    /// Under the `command` envelope, the input names its hook.
    fn named(&self, mut input: Value) -> Value {
        if let (Some(key), Some(entries)) = (self.discriminator, input.as_object_mut()) {
            entries.insert(key.to_owned(), json!(self.hook.wire));
        }
        input
    }

    fn answers(&self, output: Option<Value>, called: &[&str]) -> Expect {
        let mut events: Vec<String> = called.iter().map(ToString::to_string).collect();
        let result = if self.discriminator.is_some() {
            output.unwrap_or_default()
        } else {
            events.push("write".to_owned());
            output.map_or(json!({}), |output| json!({"output": output}))
        };
        Expect {
            result: Some(result),
            events: Some(events),
            ..Expect::default()
        }
    }

    fn fails(&self, code: i64, called: &[&str], message: Option<String>) -> Expect {
        let answer = Expect {
            message,
            ..self.answers(self.hook.on_error.clone(), called)
        };
        match self.hook.on_error {
            Some(_) => answer,
            None => Expect {
                result: None,
                error: Some(if self.discriminator.is_some() {
                    1
                } else {
                    code
                }),
                ..answer
            },
        }
    }
}
