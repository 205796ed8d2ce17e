//! Claude Code's settings files, and the hooks in them that run a rules file.

mod install;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use hookgen::internal::schema::model::Model;
use hookgen::internal::text::diagnostic::{Error, Result};
use hookgen::internal::text::json::{self, Json};
use hookgen::internal::text::source::{self, Sources, Span};

pub use self::install::install;
use crate::rules::Rules;
use crate::{claude_code, project};

pub const FOLDER: &str = ".claude";
pub const FILE: &str = "settings.json";

/// A settings file, whose hooks stand at `hooks.<event>[group].hooks[index]`.
pub struct Settings {
    /// `None` if the file is missing or empty.
    root: Option<Json>,
    sources: Sources,
}

/// A hook that runs the rules file.
pub struct Registration<'s> {
    pub event: &'s str,
    group: usize,
    index: usize,
    hook: &'s Json,
    /// The command's words, and then its `args`.
    words: Vec<String>,
    /// The group's `matcher`, if it lets only some events through.
    matcher: Option<&'s str>,
}

impl Settings {
    pub fn read(path: &Path) -> Result<Self> {
        let text = match source::read(path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
            text => text.map_err(|error| Error::io("read", path, error))?,
        };
        let is_empty = text.trim().is_empty();
        let (mut sources, mut errors) = (Sources::default(), Vec::new());
        let file = sources.add(path, text);
        let root = (!is_empty).then(|| json::parse(&sources, file, &mut errors));
        Error::unless_empty(errors, &sources)?;
        let root = root.flatten();
        Ok(Self { root, sources })
    }

    /// The hooks that run `rules` in `project`.
    pub fn registrations(&self, rules: &Path, project: &Path) -> Vec<Registration<'_>> {
        let events = self.root.as_ref().and_then(|root| root.get("hooks"));
        let mut found = Vec::new();
        for event in events.map_or(&[][..], Json::members) {
            for (group, json) in event.value.items().iter().enumerate() {
                let matcher = json.get("matcher").and_then(Json::as_str);
                let hooks = json.get("hooks").map_or(&[][..], Json::items);
                for (index, hook) in hooks.iter().enumerate() {
                    let words = words(hook).unwrap_or_default();
                    if rules_of(&words, project).is_some_and(|it| project::is_same(&it, rules)) {
                        found.push(Registration {
                            event: &event.key,
                            group,
                            index,
                            hook,
                            words,
                            matcher: matcher.filter(|matcher| !["", "*"].contains(matcher)),
                        });
                    }
                }
            }
        }
        found
    }
}

/// The files in which Claude Code looks for a project's hooks.
pub fn files(project: &Path) -> Vec<PathBuf> {
    let own = [FILE, "settings.local.json"].map(|name| project.join(FOLDER).join(name));
    let user = env::var_os("CLAUDE_CONFIG_DIR").map(PathBuf::from);
    let user = user.or_else(|| Some(dirs::home_dir()?.join(FOLDER)));
    own.into_iter()
        .chain(user.map(|folder| folder.join(FILE)))
        .collect()
}

/// The events for which the agent must run hookrun, each with the first place that needs it.
pub fn needed_events<'m>(rules: &Rules, model: &'m Model) -> BTreeMap<&'m str, Span> {
    let mut needed = BTreeMap::new();
    for (_, action) in rules.actions() {
        let mut hooks = model.hooks.iter();
        if let Some(hook) = hooks.find(|hook| action.event.is_event(&hook.wire)) {
            needed.entry(&*hook.wire).or_insert(action.event.span);
        }
    }
    if let Some(expr) = rules.reader_of_results() {
        needed.entry(claude_code::RESULT_EVENT).or_insert(expr.span);
    }
    needed
}

/// With `args` the agent starts the command itself, and without them through a shell.
fn words(hook: &Json) -> Option<Vec<String>> {
    let command = hook.get("command")?;
    let Some(args) = hook.get("args") else {
        return shlex::split(command.as_str()?);
    };
    let words = [command].into_iter().chain(args.items());
    words.map(|word| Some(word.as_str()?.to_owned())).collect()
}

/// The rules file of a command that runs `hookrun run`.
fn rules_of(words: &[String], project: &Path) -> Option<PathBuf> {
    let is_hookrun = |pair: &[String]| {
        let program = pair[0].rsplit(['/', '\\']).next().unwrap_or_default();
        program.starts_with("hookrun") && pair[1] == "run"
    };
    let flags = &words[words.windows(2).position(is_hookrun)?..];
    let path = flags.iter().enumerate().find_map(|(index, word)| {
        match word.strip_prefix("--rules")? {
            "" => flags.get(index + 1).map(String::as_str),
            rest => rest.strip_prefix('='),
        }
    })?;
    let Some((first, rest)) = path.split_once('/') else {
        return Some(project.join(path));
    };
    let variable = first.strip_prefix('$').map(|name| {
        let name = name.trim_matches(['{', '}']);
        name.split_once(":-").map_or(name, |(name, _)| name)
    });
    Some(match (first, variable) {
        (_, Some(project::VARIABLE)) => project.join(rest),
        ("~", _) | (_, Some("HOME")) => dirs::home_dir()?.join(rest),
        _ => project.join(path),
    })
}
