//! Applies all the rules to one event.

use std::collections::BTreeSet;
use std::path::Path;

use hookgen::internal::text::diagnostic::Result;

use super::step::{self, Context, Outcome};
use crate::event::Event;
use crate::failure::Cause;
use crate::rules::{Action, Rule, Rules, expr};
use crate::scope::Scope;
use crate::store::Store;
use crate::tool_result;

pub struct Applied<'a> {
    /// Every rule in the order of the file, and what became of its action if it has one.
    pub outcomes: Vec<(&'a Rule, Option<Outcome>)>,
    /// Trouble that kept no rule from being applied.
    pub setbacks: Vec<Cause>,
}

/// What an action may have to wait for. Actions run in this order, and within it in the order of
/// the file. No rule sees another's state, so only the waiting shows a difference: hookrun knows
/// that an answer is ready before it queues for a lock.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Needs {
    Nothing,
    Reading,
    WritingOrCalling,
}

/// A rule that fails does not stop the next.
pub fn apply<'a>(
    rules: &'a Rules,
    event: &'a Event,
    store: &'a Store,
    project: &'a Path,
    dry_run: bool,
) -> Applied<'a> {
    let result = event.tool_response().map(|(tool, response)| {
        let json = tool_result::unwrap(response).to_string();
        (tool.to_owned(), json)
    });
    let mut context = Context {
        rules,
        event,
        store,
        project,
        dry_run,
        result,
        scope: Scope::new(event),
        loaded: BTreeSet::new(),
        setbacks: Vec::new(),
    };
    let mut queue = Vec::new();
    for (index, rule) in rules.rules.iter().enumerate() {
        let mut actions = rule.actions.iter();
        let action = actions.find(|action| action.event.is_event(&event.name));
        queue.extend(action.map(|action| (index, rule, action)));
    }
    queue.sort_by_cached_key(|(_, rule, action)| needs(rule, action));

    let mut outcomes = Vec::from_iter(rules.rules.iter().map(|rule| (rule, None)));
    // A guard that calls a tool or sets state may stand behind an action that waits for the lock.
    let from_first_writer = queue.iter().skip_while(|(.., it)| it.set_state.is_empty());
    if from_first_writer
        .skip(1)
        .any(|(.., it)| it.output.is_some())
    {
        store.hurry();
    }
    for (index, rule, action) in queue {
        let outcome = step::run(&mut context, rule, action);
        if outcome.answer.is_some() {
            store.hurry();
        }
        outcomes[index].1 = Some(outcome);
    }
    if !dry_run && let Err(error) = remember(&context) {
        context.setbacks.push(error.into());
    }
    Applied {
        outcomes,
        setbacks: context.setbacks,
    }
}

fn needs(rule: &Rule, action: &Action) -> Needs {
    let mut names = action.exprs(rule).flat_map(expr::Expr::names);
    if action.call.is_some() || !action.set_state.is_empty() {
        Needs::WritingOrCalling
    } else if names.any(|name| [expr::STATE, expr::LAST_RESULT_OF].contains(&name)) {
        Needs::Reading
    } else {
        Needs::Nothing
    }
}

/// Notes that the session is alive, and what a tool returned in it.
fn remember(context: &Context<'_>) -> Result<()> {
    let Some(session) = &context.event.session else {
        return Ok(());
    };
    let Some((tool, json)) = &context.result else {
        return context.store.keep(session);
    };
    if context.rules.reader_of_results().is_none() {
        context.store.hurry();
    }
    context.store.record(session, tool, json)
}
