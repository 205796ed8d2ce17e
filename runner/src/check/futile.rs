//! Warns of what the schema allows, but has no effect under Claude Code.

use hookgen::internal::schema::model::Model;
use hookgen::internal::text::diagnostic::Diagnostic;
use serde_json::Value;

use crate::rules::expr::Use;
use crate::rules::template::{Shape, Template};
use crate::rules::{Name, Rules};
use crate::{answer, claude_code};

pub fn check(rules: &Rules, model: &Model) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (rule, action) in rules.actions() {
        for used in action.exprs(rule).flat_map(|expr| &expr.uses) {
            if let Use::ToolName(name) = used {
                warnings.extend(impossible_tool(name));
            }
        }
        let mut hooks = model.hooks.iter();
        if let Some(hook) = hooks.find(|hook| action.event.is_event(&hook.wire))
            && let Some(output) = &action.output
        {
            warnings.extend(ignored_parts(&hook.wire, output));
            if hook.wire == "PreToolUse" {
                warnings.extend(halt_without_denial(output));
            }
        }
        if action.event.is_event("WorktreeCreate") {
            warnings.push(Diagnostic::new(
                action.event.span,
                "a `WorktreeCreate` hook must make the worktree and print its bare path, which hookrun cannot",
                "remove the action, or the agent can create no worktree",
            ));
        }
    }
    // A rule's `if` is seen once for each of its actions.
    warnings.sort();
    warnings.dedup();
    warnings
}

fn ignored_parts(event: &str, output: &Template) -> Vec<Diagnostic> {
    let specific = output
        .member(answer::SPECIFIC)
        .map_or(&[][..], Template::members);
    // In there, `decision` is not the key that every answer has.
    let specific = specific.iter().filter(|(key, _)| key.text != "decision");
    let mut warnings = Vec::new();
    for (key, value) in output.members().iter().chain(specific) {
        let literal = match &value.shape {
            Shape::Literal(value) => Some(value),
            _ => None,
        };
        if key.text == "async" && literal != Some(&Value::Bool(false)) {
            let message = "with `async`, Claude Code ignores the rest of the answer, a denial too";
            warnings.push(Diagnostic::new(key.span, message, "remove it"));
        } else if let Some(advice) = claude_code::advice_on_ignored(event, &key.text, literal) {
            let message = format!("Claude Code ignores this `{}` on `{event}`", key.text);
            warnings.push(Diagnostic::new(key.span, message, advice));
        }
    }
    warnings
}

fn halt_without_denial(output: &Template) -> Option<Diagnostic> {
    let halt = output.member("continue")?;
    let halts = matches!(halt.shape, Shape::Literal(Value::Bool(false)));
    let may_deny = output.member("decision").is_some()
        || output.member(answer::SPECIFIC).is_some_and(|specific| {
            matches!(specific.shape, Shape::Expr(_))
                || specific.member("permissionDecision").is_some()
        });
    (halts && !may_deny).then(|| {
        Diagnostic::new(
            halt.span,
            "Claude Code still runs the tool, and halts only after it",
            r#"to stop the call too, add "permissionDecision": "deny" in `hookSpecificOutput`"#,
        )
    })
}

/// A built-in tool's name is one word with a capital. Any other is `mcp__<server>__<tool>`.
fn impossible_tool(name: &Name) -> Option<Diagnostic> {
    let text = name.text.as_str();
    let help = if text.contains(['|', '*', '^', '$', '(', ',', ' ']) {
        "a name is compared whole, and is no pattern; write `toolName in ['Edit', 'Write']` or `toolName is startingwith('mcp__board__')`".to_owned()
    } else if let Some(rest) = text.strip_prefix("mcp__") {
        if rest.trim_end_matches('_').contains("__") {
            return None;
        }
        let server = rest.trim_end_matches('_');
        format!("for every tool of a server, write `toolName is startingwith('mcp__{server}__')`")
    } else if text.starts_with(|first: char| first.is_ascii_lowercase()) {
        format!(
            "an MCP tool is named `mcp__<server>__{text}`, and a built-in one starts with a capital, as `Bash` does"
        )
    } else {
        return None;
    };
    let message = format!("no tool is named `{text}`, so this never matches");
    Some(Diagnostic::new(name.span, message, help))
}
