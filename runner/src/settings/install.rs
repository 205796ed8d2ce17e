//! `hookrun install`. It edits the settings file's syntax tree, so that all other text stays as it is.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use hookgen::internal::schema::model::Model;
use hookgen::internal::text::diagnostic::{Diagnostic, Error, Result, render_warnings};
use hookgen::internal::text::json::Json;
use hookgen::internal::text::prose::enumerate;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};

use super::{FILE, FOLDER, Registration, Settings, needed_events};
use crate::agent::Agent;
use crate::output::Output;
use crate::rules::template::{Shape, Template};
use crate::rules::{Action, Rules};
use crate::{answer, check, project};

const FAIL_CLOSED: &str = "--fail-closed";
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// How a hook starts hookrun.
#[derive(Clone)]
struct Invocation {
    command: String,
    args: Option<Vec<String>>,
}

pub fn install(rules: &Path, settings: Option<PathBuf>) -> Result<Output> {
    let agent = Agent::default();
    let project = settings.as_deref().and_then(project::holding);
    let project = project.unwrap_or_else(|| project::of_rules(rules));
    let (file, warnings) = check::file(rules, &agent, &project)?;
    let mut output = Output {
        stderr: render_warnings(warnings, &file.sources),
        ..Output::default()
    };
    let path = settings.unwrap_or_else(|| project.join(FOLDER).join(FILE));
    let settings = Settings::read(&path)?;
    let needed = Vec::from_iter(needed_events(&file.rules, agent.model()).into_keys());
    settings.check_shape(&needed)?;

    let fail_closed = can_deny(&file.rules, agent.model());
    let (kept, stale): (Vec<_>, Vec<_>) = settings
        .registrations(rules, &project)
        .into_iter()
        .partition(|registration| needed.contains(&registration.event));
    let is_missing = |event: &&str| !kept.iter().any(|kept| kept.event == *event);
    let missing = Vec::from_iter(needed.iter().copied().filter(is_missing));
    let open = Vec::from_iter(kept.iter().filter(|it| fail_closed && !it.fails_closed()));
    for registration in &kept {
        if let Some(matcher) = registration.matcher {
            let event = registration.event;
            output.stderr.push(format!(
                "warning: {event} keeps its matcher `{matcher}`, so the rules see no other {event} event"
            ));
        }
    }

    let text = &settings.sources.get(0).text;
    let tree = CstRootNode::parse(text, &ParseOptions::default())
        .map_err(|error| Error::io("read", &path, error))?;
    let events = tree.object_value_or_set().object_value_or_set("hooks");
    for registration in &open {
        registration.add_fail_closed(&events);
    }
    // From the end, so that the positions of the others hold.
    for registration in stale.iter().rev() {
        registration.remove(&events);
    }
    if !missing.is_empty() {
        // All events must use one state database, so a command that is there already is copied.
        let invocation = match kept.first().or(stale.first()) {
            Some(registration) => registration.invocation(fail_closed),
            None => new_invocation(rules, &path, &project, fail_closed, &mut output)?,
        };
        for event in &missing {
            events.array_value_or_set(event).append(invocation.group());
        }
    }

    let changes: [(String, Vec<&str>); 3] = [
        ("registered".to_owned(), missing),
        (
            format!("added {FAIL_CLOSED} to"),
            open.iter().map(|it| it.event).collect(),
        ),
        (
            "unregistered".to_owned(),
            stale.iter().map(|it| it.event).collect(),
        ),
    ];
    for (verb, events) in changes.iter().filter(|(_, events)| !events.is_empty()) {
        let line = format!("{}: {verb} {}", path.display(), enumerate(events));
        output.stdout.push(line);
    }
    if output.stdout.is_empty() {
        output
            .stdout
            .push(format!("{}: up to date", path.display()));
    } else {
        replace(&path, &tree.to_string()).map_err(|error| Error::io("write", &path, error))?;
    }
    Ok(output)
}

impl Settings {
    /// Refuses a file in which adding a hook for one of `events` would overwrite something.
    fn check_shape(&self, events: &[&str]) -> Result<()> {
        let hooks = self.root.as_ref().and_then(|root| root.get("hooks"));
        let objects = self.root.iter().chain(hooks);
        let lists = events.iter().filter_map(|event| hooks?.get(event));
        let wrong = |json: &Json, what: &str| {
            let help = "mend the settings file, which has not been changed";
            Diagnostic::new(json.span, format!("expected {what}"), help)
        };
        let objects = objects.filter(|json| !json.is_object());
        let lists = lists.filter(|json| !json.is_array());
        let errors = objects
            .map(|json| wrong(json, "an object"))
            .chain(lists.map(|json| wrong(json, "a list")));
        Error::unless_empty(errors.collect(), &self.sources)
    }
}

impl Registration<'_> {
    fn fails_closed(&self) -> bool {
        self.words.iter().any(|word| word == FAIL_CLOSED)
    }

    fn invocation(&self, fail_closed: bool) -> Invocation {
        let command = self.hook.get("command").and_then(Json::as_str);
        let mut command = command.unwrap_or_default().to_owned();
        let mut args = self.hook.get("args").map(|_| self.words[1..].to_vec());
        match &mut args {
            _ if !fail_closed || self.fails_closed() => {}
            Some(args) => args.push(FAIL_CLOSED.to_owned()),
            // The end of the line may belong to another command, as in `... || true`.
            None if command.contains([';', '|', '&', '#', ')', '\n']) => {
                command = command.replacen("--rules", &format!("{FAIL_CLOSED} --rules"), 1);
            }
            None => command = format!("{command} {FAIL_CLOSED}"),
        }
        Invocation { command, args }
    }

    fn add_fail_closed(&self, events: &CstObject) -> Option<()> {
        let group = self.group_in(events)?;
        let hook = group.array_value("hooks")?.elements()[self.index].as_object()?;
        match hook.array_value("args") {
            Some(args) => drop(args.append(FAIL_CLOSED.into())),
            None => (hook.get("command")?).set_value(self.invocation(true).command.into()),
        }
        Some(())
    }

    /// Removes the hook, and then its group and its event if nothing else is in them.
    fn remove(&self, events: &CstObject) -> Option<()> {
        let group = self.group_in(events)?;
        let mut hooks = group.array_value("hooks")?.elements();
        if hooks.len() > 1 {
            hooks.swap_remove(self.index).remove();
        } else if events.array_value(self.event)?.elements().len() > 1 {
            group.remove();
        } else {
            events.get(self.event)?.remove();
        }
        Some(())
    }

    fn group_in(&self, events: &CstObject) -> Option<CstObject> {
        events.array_value(self.event)?.elements()[self.group].as_object()
    }
}

impl Invocation {
    /// An entry for an event's list.
    fn group(&self) -> CstInputValue {
        let mut hook = vec![
            ("type".to_owned(), "command".into()),
            ("command".to_owned(), self.command.as_str().into()),
        ];
        if let Some(args) = &self.args {
            let args = args.iter().map(|arg| arg.as_str().into());
            hook.push(("args".to_owned(), CstInputValue::Array(args.collect())));
        }
        let hooks = CstInputValue::Array(vec![CstInputValue::Object(hook)]);
        CstInputValue::Object(vec![("hooks".to_owned(), hooks)])
    }
}

fn new_invocation(
    rules: &Path,
    settings: &Path,
    project: &Path,
    fail_closed: bool,
    output: &mut Output,
) -> Result<Invocation> {
    // The user's own settings hold in every project, and need whole paths.
    let is_projects = project::holding(settings).is_some()
        || !project::absolute(settings).ends_with(Path::new(FOLDER).join(FILE));
    let quoted = |path: &Path| -> Result<String> {
        let path = project::absolute(path);
        Ok(match path.strip_prefix(project) {
            Ok(inside) if is_projects => format!("\"${}/{}\"", project::VARIABLE, escaped(inside)?),
            _ => format!("\"{}\"", escaped(&path)?),
        })
    };
    // The agent passes over a hook that it cannot find, and the guard would be gone.
    let program = match which::which("hookrun") {
        Ok(found) if !is_on_path_for_now(&found) => "hookrun".to_owned(),
        Ok(found) => quoted(&found)?,
        Err(_) => {
            let program = quoted(&env::current_exe().map_err(Error::new)?)?;
            output.stderr.push(format!(
                "warning: hookrun is not on PATH, so the settings name it as {program}"
            ));
            program
        }
    };
    let mut command = format!("{program} run --rules {}", quoted(rules)?);
    if fail_closed {
        command = format!("{command} {FAIL_CLOSED}");
    }
    let args = None;
    Ok(Invocation { command, args })
}

/// Whether `npx` or an active Python environment has put a program on `PATH`, where the agent need
/// not have it.
fn is_on_path_for_now(program: &Path) -> bool {
    let folder = program.parent().unwrap_or(program);
    folder.ends_with("node_modules/.bin") || folder.with_file_name("pyvenv.cfg").exists()
}

/// A path as it must stand between double quotes in a POSIX shell.
fn escaped(path: &Path) -> Result<String> {
    let text = path.to_str();
    let text = text.ok_or_else(|| Error::io("register", path, "its name is not UTF-8"))?;
    let mut escaped = String::new();
    for letter in text.replace(std::path::MAIN_SEPARATOR, "/").chars() {
        if matches!(letter, '"' | '$' | '`' | '\\') {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    Ok(escaped)
}

/// Whether a rule may restrict the agent on an event that can fail closed.
fn can_deny(rules: &Rules, model: &Model) -> bool {
    let can_fail_closed = |action: &Action| {
        let mut hooks = model.hooks.iter();
        hooks.any(|hook| hook.on_error.is_some() && action.event.is_event(&hook.wire))
    };
    rules.actions().any(|(_, action)| {
        can_fail_closed(action) && action.output.as_ref().is_some_and(may_restrict)
    })
}

/// Whether an answer, or a verdict in it, may restrict the agent. An expression may give anything.
fn may_restrict(template: &Template) -> bool {
    match &template.shape {
        Shape::Expr(_) | Shape::Text(..) => true,
        Shape::Literal(value) => answer::strictness(value) > 0,
        Shape::List(_) => false,
        Shape::Object(members) => members.iter().any(|(key, value)| {
            let is_verdict = answer::VERDICTS.iter().any(|(name, _)| key.text == *name);
            (is_verdict || [answer::SPECIFIC, "behavior"].contains(&&*key.text))
                && may_restrict(value)
        }),
    }
}

/// Replaces a file whole or not at all. A link, the permissions and a byte-order mark stay.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let Ok(target) = path.canonicalize() else {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        return fs::write(path, text);
    };
    let mut new = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    if fs::read(&target)?.starts_with(BYTE_ORDER_MARK.as_bytes()) {
        new.write_all(BYTE_ORDER_MARK.as_bytes())?;
    }
    new.write_all(text.as_bytes())?;
    new.as_file()
        .set_permissions(fs::metadata(&target)?.permissions())?;
    new.as_file().sync_all()?;
    new.persist(target)?;
    Ok(())
}
