//! `hookrun check`: finds what is wrong with rules before any event arrives.

mod futile;
mod names;
mod output;

use std::collections::BTreeSet;
use std::path::Path;

use hookgen::internal::text::diagnostic::{Diagnostic, Result, render_warnings, suggest};
use hookgen::internal::text::prose::counted;

pub use self::names::check as against_schema;
use crate::agent::Agent;
use crate::failure::Cause;
use crate::output::Output;
use crate::project;
use crate::rules::server::{Declaration, PROJECT_FILE, ProjectServers};
use crate::rules::{Rules, RulesFile};
use crate::settings::{self, Settings};

pub fn command(path: &Path, agent: &Agent, settings: Option<&Path>) -> Result<Output> {
    let project = settings.and_then(project::holding);
    let project = project.unwrap_or_else(|| project::of_rules(path));
    let (file, mut warnings) = self::file(path, agent, &project)?;
    let mut output = Output::default();

    // Outside a project of Claude Code's, the rules are not expected to be registered.
    let files = match settings {
        Some(file) => vec![file.to_owned()],
        None if agent.is_claude_code() && project.join(settings::FOLDER).is_dir() => {
            settings::files(&project)
        }
        None => Vec::new(),
    };
    let mut unregistered = settings::needed_events(&file.rules, agent.model());
    for settings in &files {
        match Settings::read(settings) {
            Ok(settings) => {
                for registration in settings.registrations(path, &project) {
                    unregistered.remove(registration.event);
                }
            }
            Err(error) => output.stderr.push(format!(
                "warning: cannot tell what a settings file registers: {}",
                Cause::from(error)
            )),
        }
    }
    for (event, span) in unregistered.into_iter().filter(|_| !files.is_empty()) {
        let message = format!("this needs `{event}`, for which the rules are not registered");
        let help = format!("run `hookrun install --rules {}`", path.display());
        warnings.push(Diagnostic::new(span, message, help));
    }

    let rules = counted(file.rules.rules.len(), "rule");
    let mut summary = format!("{}: {rules}, no errors", path.display());
    match warnings.len() + output.stderr.len() {
        0 => {}
        count => summary += &format!(", {}", counted(count, "warning")),
    }
    output.stdout.push(summary);
    let warnings = render_warnings(warnings, &file.sources);
    let spaced = warnings.into_iter().map(|warning| warning + "\n");
    output.stderr.extend(spaced);
    Ok(output)
}

/// Reads a rules file and fails with all of its errors. Otherwise gives it with its warnings.
pub fn file(path: &Path, agent: &Agent, project: &Path) -> Result<(RulesFile, Vec<Diagnostic>)> {
    let mut file = RulesFile::read(path)?;
    // A server whose entry is malformed is missing from the rules, and has been reported.
    if file.errors.is_empty() {
        file.errors = unknown_servers(&file.rules, project)?;
    }
    file.errors
        .extend(against_schema(&file.rules, agent.model()));
    let file = file.valid()?;
    let warnings = match agent {
        Agent::ClaudeCode(_) => futile::check(&file.rules, agent.model()),
        Agent::Other { .. } => Vec::new(),
    };
    Ok((file, warnings))
}

/// The servers that actions call, and that neither the rules file nor `.mcp.json` describes.
fn unknown_servers(rules: &Rules, project: &Path) -> Result<Vec<Diagnostic>> {
    let is_own = |name: &str| matches!(rules.servers.get(name), Some(Declaration::Own(_)));
    let calls = rules.actions().filter_map(|(_, it)| it.call.as_ref());
    let borrowed = Vec::from_iter(calls.filter(|call| !is_own(&call.server.text)));
    if borrowed.is_empty() {
        return Ok(Vec::new());
    }
    let in_project = ProjectServers::read(project)?;
    let own = rules.servers.keys().map(String::as_str);
    let known = Vec::from_iter(own.filter(|name| is_own(name)).chain(in_project.names()));
    let (mut errors, mut seen) = (Vec::new(), BTreeSet::new());
    for name in borrowed.iter().map(|call| &call.server) {
        if seen.insert(&name.text) && in_project.server(&name.text)?.is_none() {
            let help = match known.as_slice() {
                [] => format!("declare it in `mcpServers`, or in the project's {PROJECT_FILE}"),
                known => suggest(&name.text, known),
            };
            let message = format!("unknown server `{}`", name.text);
            errors.push(Diagnostic::new(name.span, message, help));
        }
    }
    Ok(errors)
}
