//! `hookrun run`: from the event on stdin to the answer, the exit status and the log.

mod apply;
mod explain;
mod step;

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use hookgen::internal::text::diagnostic::Error;
use serde_json::Value;

use crate::agent::Agent;
use crate::answer::{self, Object};
use crate::event::Event;
use crate::failure::Cause;
use crate::output::{Output, Status};
use crate::rules::RulesFile;
use crate::store::Store;
use crate::{claude_code, log, project};

pub struct Options<'a> {
    pub rules: &'a Path,
    pub schema: Option<&'a Path>,
    pub fail_closed: bool,
    pub dry_run: bool,
}

/// What has come of an event so far.
#[derive(Default)]
struct Record {
    /// In the order of their rules.
    answers: Vec<Object>,
    /// Whether any rule could not be applied.
    incomplete: bool,
    /// For stderr.
    errors: Vec<Error>,
    /// For the log, and so free of the event's content.
    logged: Vec<String>,
    /// For stdout in a dry run.
    explanation: Vec<String>,
}

pub fn run(options: &Options<'_>, store: &Store, stdin: impl Read) -> Output {
    let mut record = Record::default();
    // Without its schema the rules still run, since a guard needs none to deny.
    let agent = Agent::of(options.schema).unwrap_or_else(|error| {
        record.fail(error);
        Agent::default()
    });
    // Reading the event first spares the agent a broken pipe when the rules are bad.
    let (name, about) = match Event::read(stdin, &agent) {
        Ok(event) => {
            let apply = AssertUnwindSafe(|| record.apply(options, &event, store));
            if catch_unwind(apply).is_err() {
                record.fail(Error::new("hookrun crashed, which is a bug"));
            }
            let (session, tool) = (event.session.as_deref(), event.text("tool_name"));
            let about = log::Entry::about(session, Some(&event.name), tool);
            (Some(event.name), about)
        }
        Err(unreadable) => {
            record.fail(unreadable.error);
            let about = log::Entry::about(None, unreadable.name.as_deref(), None);
            (unreadable.name, about)
        }
    };
    let name = name.unwrap_or_default();
    if options.fail_closed && record.incomplete {
        record.fail_closed(&agent, &name);
    }
    if !options.dry_run && !record.logged.is_empty() {
        let written = store.path();
        let written = written.and_then(|database| log::append(database, &about, &record.logged));
        record.errors.extend(written.err());
    }
    record.into_output(&agent, &name, options.dry_run)
}

impl Record {
    fn apply(&mut self, options: &Options<'_>, event: &Event, store: &Store) {
        let file = match RulesFile::read(options.rules).and_then(RulesFile::valid) {
            Ok(file) => file,
            Err(error) => return self.fail(error),
        };
        let project = project::of_rules(options.rules);
        let applied = apply::apply(&file.rules, event, store, &project, options.dry_run);
        for (rule, outcome) in applied.outcomes {
            if options.dry_run {
                let lines = explain::rule(rule, outcome.as_ref(), &event.name, &file.sources);
                self.explanation.extend(lines);
            }
            let Some(outcome) = outcome else { continue };
            if let Some(answer) = outcome.answer {
                self.answer(&format!("rule `{}`", rule.name), answer);
            }
            if let Some(failure) = outcome.failure {
                let (path, line) = file.sources.locate(failure.span);
                let place = format!("{}:{line}: rule `{}`", path.display(), rule.name);
                self.incomplete = true;
                self.report(&failure.cause.within(place));
            }
        }
        applied.setbacks.iter().for_each(|cause| self.report(cause));
    }

    fn answer(&mut self, who: &str, answer: Object) {
        self.logged.push(match answer::verdict(&answer) {
            Some(verdict) => format!("{who} answered {verdict}"),
            None => format!("{who} answered, with no verdict"),
        });
        self.answers.push(answer);
    }

    /// Notes an error that keeps hookrun from applying the rules as they are meant.
    fn fail(&mut self, error: Error) {
        self.incomplete = true;
        self.logged
            .push(format!("failed: {}", Cause::from(&error).summary));
        self.errors.push(error);
    }

    fn report(&mut self, cause: &Cause) {
        self.logged.push(format!("failed: {}", cause.summary));
        self.errors.push(Error::new(cause));
    }

    /// Adds the hook's `onError`. It comes last, so that a rule's own denial keeps its reason.
    fn fail_closed(&mut self, agent: &Agent, event: &str) {
        let on_error = agent.model().hook(event).and_then(|it| it.on_error.clone());
        if let Some(Value::Object(answer)) = on_error {
            self.explanation
                .push("--fail-closed adds the event's `onError`".to_owned());
            self.answer("--fail-closed", answer);
        }
    }

    fn into_output(self, agent: &Agent, event: &str, dry_run: bool) -> Output {
        let answer = answer::combine(agent, event, self.answers).map(Value::Object);
        let mut output = Output {
            // An agent heeds an answer only with status 0, so one rule's failure must not cancel
            // another rule's denial.
            status: match answer {
                None if !self.errors.is_empty() => Status::Failure,
                _ => Status::Success,
            },
            stdout: Vec::from_iter(answer.as_ref().map(Value::to_string)),
            stderr: self.errors.iter().map(Error::to_string).collect(),
        };
        if dry_run {
            let answer = output.stdout.pop().unwrap_or_else(|| "none".to_owned());
            output.stdout = self.explanation;
            output.stdout.push(format!("answer: {answer}"));
        } else if let Some(answer) = answer.filter(|answer| answer["decision"] == "block")
            && agent.is_claude_code()
            && claude_code::BLOCKED_BY_STATUS.contains(&event)
        {
            // With this status, stderr is the reason that the model gets. Errors are in the log.
            let reason = answer["reason"].as_str().unwrap_or("A rule blocked this.");
            (output.status, output.stderr) = (Status::Block, vec![reason.to_owned()]);
        }
        output
    }
}
