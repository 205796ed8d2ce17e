//! Tests the names that rules use against the hook schema: events, fields, state keys and filters.

use std::collections::BTreeSet;

use hookgen::internal::schema::model::{Field, Hook, Kind, Model, Ty};
use hookgen::internal::text::diagnostic::Diagnostic;
use hookgen::internal::text::naming;
use minijinja::Environment;
use regex::Regex;

use super::output;
use crate::event::wire_name;
use crate::rules::expr::{self, Expr, Use};
use crate::rules::reader::Reader;
use crate::rules::{Action, Name, Rule, Rules};
use crate::{claude_code, scope};

pub fn check(rules: &Rules, model: &Model) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let mut checker = Checker {
        model,
        rules,
        env: scope::environment(),
        report: Reader {
            errors: &mut errors,
        },
    };
    checker.extracts();
    for rule in &rules.rules {
        checker.rule(rule);
    }
    errors
}

struct Checker<'a> {
    model: &'a Model,
    rules: &'a Rules,
    env: Environment<'static>,
    report: Reader<'a>,
}

/// Where an expression stands.
struct Site<'a> {
    rule: &'a Rule,
    /// The events for which it is evaluated. None, if they are unknown.
    hooks: &'a [&'a Hook],
    after_call: bool,
}

impl<'a> Checker<'a> {
    fn extracts(&mut self) {
        let inputs = inputs(&self.model.hooks);
        let taken: BTreeSet<&str> = self
            .fields(&inputs)
            .map(|field| field.wire.as_str())
            .collect();
        for (name, extract) in &self.rules.extracts {
            if let Err(error) = Regex::new(&extract.pattern.text) {
                let error = error.to_string();
                let cause = error
                    .lines()
                    .last()
                    .unwrap_or_default()
                    .trim_start_matches("error: ");
                let help =
                    "patterns use the syntax of Rust's regex crate, which has no look-around";
                self.report.error(
                    extract.pattern.span,
                    format!("invalid pattern: {cause}"),
                    help,
                );
            }
            // A name in camelCase hides only the second spelling of a field.
            if taken.contains(name.as_str()) {
                let message = format!("`{name}` would hide an event's field");
                self.report.error(extract.span, message, "rename it");
            }
        }
    }

    fn rule(&mut self, rule: &Rule) {
        for event in &rule.events {
            self.hook(event);
        }
        let hooks: Vec<Option<&Hook>> = rule
            .actions
            .iter()
            .map(|action| self.hook(&action.event))
            .collect();
        if let Some(condition) = &rule.condition {
            let hooks: Option<Vec<&Hook>> = hooks.iter().copied().collect();
            let site = Site {
                rule,
                hooks: &hooks.unwrap_or_default(),
                after_call: false,
            };
            self.expr(condition, &site);
        }
        for (action, hook) in rule.actions.iter().zip(hooks) {
            self.action(rule, action, hook);
        }
    }

    fn hook(&mut self, event: &Name) -> Option<&'a Hook> {
        let hooks = &self.model.hooks;
        let found = hooks.iter().find(|hook| event.is_event(&hook.wire));
        if found.is_none() {
            let known: Vec<&str> = hooks.iter().map(|hook| hook.wire.as_str()).collect();
            self.report.unknown("event", event, &known);
        }
        found
    }

    fn action(&mut self, rule: &Rule, action: &Action, hook: Option<&Hook>) {
        let mut site = Site {
            rule,
            hooks: hook.as_slice(),
            after_call: false,
        };
        for expr in action.args_exprs().chain(&action.condition) {
            self.expr(expr, &site);
        }
        site.after_call = action.call.is_some();
        for expr in action.output_exprs().chain(action.state_exprs()) {
            self.expr(expr, &site);
        }
        for (key, _) in &action.set_state {
            self.state_key(rule, key);
        }
        if let (Some(output), Some(hook)) = (&action.output, hook) {
            match hook.output {
                Some(id) => output::check(self.model, output, &Ty::Named(id), &mut self.report),
                None => {
                    let message = format!("`{}` takes no answer", hook.wire);
                    self.report.error(
                        action.event.span,
                        message,
                        "remove `output`, or use another type of action",
                    );
                }
            }
        }
    }

    fn state_key(&mut self, rule: &Rule, key: &Name) {
        let message = || format!("the rule's `state` does not declare `{}`", key.text);
        if rule.initial.is_empty() {
            self.report.error(
                key.span,
                message(),
                "declare it there, with its initial value",
            );
        } else if !rule.initial.contains_key(&key.text) {
            let known = || rule.initial.keys().map(String::as_str).collect();
            self.report.refuse(key, message(), known);
        }
    }

    fn expr(&mut self, expr: &Expr, site: &Site<'_>) {
        for used in &expr.uses {
            match used {
                Use::Path(root, keys) => self.path(root, keys, site),
                Use::Filter(name) => self.builtin("filter", name),
                Use::Test(name) => self.builtin("test", name),
                Use::Length(span) => self.report.error(
                    *span,
                    "values have no `.length`",
                    "write `x | length`, or `x['length']` for a key of that name",
                ),
                Use::Function(_) | Use::ToolName(_) => {}
            }
        }
    }

    /// Asks the language itself, whose tests `filter` and `test` say whether one exists.
    fn builtin(&mut self, kind: &str, name: &Name) {
        let exists = self
            .env
            .empty_state()
            .perform_test(kind, &[name.text.as_str().into()]);
        if !exists.unwrap_or(false) {
            let help = format!("use one of minijinja's built-in {kind}s");
            self.report
                .error(name.span, format!("unknown {kind} `{}`", name.text), help);
        }
    }

    fn path(&mut self, root: &Name, keys: &[Option<Name>], site: &Site<'_>) {
        match root.text.as_str() {
            expr::STATE => {
                if let Some(Some(key)) = keys.first() {
                    self.state_key(site.rule, key);
                }
            }
            expr::LAST_RESULT if !site.after_call => self.report.error(
                root.span,
                "`lastResult` exists only in the `output`, `outputIf` and `setState` of an `mcp_tool` action",
                "for a result that the agent got, use `lastResultOf('tool')`",
            ),
            expr::LAST_RESULT | expr::NULL => {}
            name if self.rules.extracts.contains_key(name) || site.hooks.is_empty() => {}
            name if added_names(site).any(|added| added == name) => {}
            _ => self.event_path(root, keys, site),
        }
    }

    fn event_path(&mut self, root: &Name, keys: &[Option<Name>], site: &Site<'_>) {
        let mut types = inputs(site.hooks.iter().copied());
        let events: Vec<&str> = site.hooks.iter().map(|hook| hook.wire.as_str()).collect();
        let mut owner = events.join("` or `");
        for (depth, key) in std::iter::once(Some(root))
            .chain(keys.iter().map(Option::as_ref))
            .enumerate()
        {
            let Some(next) = self.step(&types, key) else {
                return;
            };
            match key {
                Some(key) if next.is_empty() => {
                    let mut known: BTreeSet<String> = self
                        .fields(&types)
                        .map(|field| spelt_like(key, &field.wire))
                        .collect();
                    if depth == 0 {
                        known.extend([expr::STATE, expr::LAST_RESULT].map(str::to_owned));
                        known.extend(added_names(site).map(str::to_owned));
                    }
                    let extracts = self.rules.extracts.keys().filter(|_| depth == 0);
                    let known = || known.iter().chain(extracts).map(String::as_str).collect();
                    let message = format!("`{owner}` has no field `{}`", key.text);
                    self.report.refuse(key, message, known);
                    if let (0, Some(error)) = (depth, self.report.errors.last_mut()) {
                        error.help.extend(["\n", expr::EXTRACT_HINT]);
                    }
                    return;
                }
                Some(key) => owner.clone_from(&key.text),
                None => {}
            }
            types = next;
        }
    }

    /// The types that `key` can give from any of `types`. `None` if the schema does not say.
    fn step(&self, types: &[Ty], key: Option<&Name>) -> Option<Vec<Ty>> {
        let mut next = Vec::new();
        for ty in types {
            match (ty, key) {
                (Ty::Any | Ty::AnyButNull, _) => return None,
                (Ty::Map(inner), _) | (Ty::List(inner), None) => next.push((**inner).clone()),
                (Ty::Nullable(inner), _) => {
                    next.extend(self.step(std::slice::from_ref(inner), key)?)
                }
                (_, None) => return None,
                (_, Some(key)) => {
                    let wire = wire_name(&key.text);
                    let fields = self.fields(std::slice::from_ref(ty));
                    let fields =
                        fields.filter(|field| field.wire == key.text || field.wire == wire);
                    next.extend(fields.map(|field| field.ty.clone()));
                }
            }
        }
        Some(next)
    }

    /// The fields of the objects among `types`, and of the objects in unions among them.
    fn fields(&self, types: &[Ty]) -> std::vec::IntoIter<&'a Field> {
        let mut fields = Vec::new();
        for ty in types {
            let Ty::Named(id) = ty else { continue };
            match &self.model.def(*id).kind {
                Kind::Object(object) => fields.extend(&object.fields),
                Kind::Union(union) => {
                    let variants: Vec<Ty> = union
                        .variants
                        .iter()
                        .map(|variant| variant.ty.clone())
                        .collect();
                    fields.extend(self.fields(&variants));
                }
                Kind::Enum(_) => {}
            }
        }
        fields.into_iter()
    }
}

/// The names that hookrun adds to the events of a site.
fn added_names(site: &Site<'_>) -> impl Iterator<Item = &'static str> {
    site.hooks.iter().filter_map(|hook| match &*hook.wire {
        claude_code::PROMPT_EVENT => Some(expr::FROM_USER),
        claude_code::BATCH_EVENT => Some(expr::REJECTED_TOOLS),
        _ => None,
    })
}

fn inputs<'h>(hooks: impl IntoIterator<Item = &'h Hook>) -> Vec<Ty> {
    hooks
        .into_iter()
        .map(|hook| Ty::Named(hook.input))
        .collect()
}

/// A field's name in the spelling that the user seems to be after.
fn spelt_like(written: &Name, wire: &str) -> String {
    if written.text.contains('_') {
        wire.to_owned()
    } else {
        naming::camel(&naming::words(wire))
    }
}
