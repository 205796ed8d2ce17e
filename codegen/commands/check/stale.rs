//! Finds the generated files that differ from what the schema gives, and the hooks that this
//! touches.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::finding::{Finding, Place, Rule};
use crate::config::Config;
use crate::languages::LangExt;
use crate::output::{self, Change, Status};
use crate::reader::names::HookNames;
use crate::schema::model::{Model, Ty};
use crate::text::diagnostic::Result;
use crate::text::lang::Lang;

/// What a line of generated code is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Hook(usize),
    Type(usize),
}

struct Subjects {
    hooks: HookNames,
    /// By the name in any language.
    types: HashMap<String, usize>,
    /// For each type, the hooks and types that hold it.
    holders: Vec<Vec<Subject>>,
}

pub fn check(config: &Config, model: &Model, command: &str) -> Result<Vec<Finding>> {
    let mut plan = output::plan(config, model, &[])?;
    plan.changes.retain(|change| !change.only_notes_the_owner());
    let strays = config.packages.par_iter().flat_map_iter(|package| {
        let paths = output::strays(&plan, package).into_iter();
        paths.map(|path| stray(package.lang, &path))
    });
    let mut all: Vec<Finding> = strays.collect();
    if plan.changes.is_empty() {
        return Ok(all);
    }
    let subjects = Subjects::new(config, model);
    let findings = |change: &Change| {
        let on_disk = fs::read(&change.path).unwrap_or_default();
        let on_disk = String::from_utf8_lossy(&on_disk);
        let mut pairs = on_disk
            .trim_start_matches('\u{feff}')
            .lines()
            .zip(change.text.lines());
        let line = (change.status == Status::Different)
            .then(|| 1 + pairs.by_ref().take_while(|(a, b)| a == b).count());
        let line = line.map(|line| line.min(on_disk.lines().count()).max(1));
        let place = Place::new(&change.path, line);
        let state = match change.status {
            Status::Missing => "is missing",
            Status::Different => "is edited or out of date",
            Status::Foreign => "was not written by hookgen, and must be moved away",
            Status::Leftover => "is left over",
        };
        let prose = change
            .path
            .extension()
            .is_some_and(|extension| extension == "md");
        let hooks = subjects.affected(&on_disk, &change.text, prose).into_iter();
        let mut hooks: Vec<Option<&str>> =
            hooks.map(|hook| Some(&*model.hooks[hook].wire)).collect();
        hooks.extend(hooks.is_empty().then_some(None));
        let finding = |hook: Option<&str>| {
            let effect = hook.map_or_else(String::new, |hook| format!(", which affects `{hook}`"));
            let message = format!("{} {state}{effect}; run `{}`", place.file, command);
            Finding {
                sdk: change.lang,
                steps: vec![(state.to_owned(), place.clone())],
                ..Finding::new(Rule::StaleOutput, hook, place.clone(), message)
            }
        };
        hooks.into_iter().map(finding).collect::<Vec<_>>()
    };
    all.par_extend(plan.changes.par_iter().flat_map_iter(findings));
    Ok(all)
}

fn stray(lang: Lang, path: &Path) -> Finding {
    let place = Place::new(path, None);
    let state = "is left over, and not on hookgen's list";
    let message = format!("{} {state}; delete what is not listed", place.file);
    Finding {
        sdk: Some(lang),
        steps: vec![(state.to_owned(), place.clone())],
        ..Finding::new(Rule::StaleOutput, None, place, message)
    }
}

impl Subjects {
    fn new(config: &Config, model: &Model) -> Self {
        let mut types = HashMap::default();
        for package in &config.packages {
            let api = package.lang.emitter().api(model, &package.target);
            types.extend(api.types.into_iter().map(|ty| ty.name).zip(0..));
        }
        let mut holders = vec![Vec::new(); model.types.len()];
        for (at, def) in model.types.iter().enumerate() {
            for held in def.kind.members().into_iter().filter_map(Ty::named) {
                holders[held.0].push(Subject::Type(at));
            }
        }
        for (at, hook) in model.hooks.iter().enumerate() {
            hook.payloads()
                .for_each(|(_, id)| holders[id.0].push(Subject::Hook(at)));
        }
        let wires = model.hooks.iter().map(|hook| hook.wire.clone());
        Self {
            hooks: HookNames::new(wires.collect(), &[].into()),
            types,
            holders,
        }
    }

    /// The hooks behind the lines that only one of the texts has.
    fn affected(&self, old: &str, new: &str, prose: bool) -> BTreeSet<usize> {
        let mut balance: HashMap<(Subject, &str), isize> = HashMap::default();
        for (text, sign) in [(old, -1), (new, 1)] {
            for line in self.attribute(text, prose) {
                *balance.entry(line).or_default() += sign;
            }
        }
        let changed = balance.into_iter().filter(|(_, balance)| *balance != 0);
        let mut pending: Vec<Subject> = changed.map(|((subject, _), _)| subject).collect();
        let (mut hooks, mut seen) = (BTreeSet::new(), HashSet::default());
        while let Some(subject) = pending.pop() {
            match subject {
                Subject::Hook(hook) => _ = hooks.insert(hook),
                Subject::Type(ty) if seen.insert(ty) => pending.extend(&self.holders[ty]),
                Subject::Type(_) => {}
            }
        }
        hooks
    }

    /// Gives each line the subject of the outermost block that has one. Indentation tells the
    /// blocks, or headings do, and a comment goes with the code below it.
    fn attribute<'t>(&self, text: &'t str, prose: bool) -> Vec<(Subject, &'t str)> {
        let mut lines = Vec::new();
        let mut comments = Vec::new();
        let mut block: Option<(usize, Option<Subject>)> = None;
        for line in text
            .lines()
            .filter(|line| line.contains(char::is_alphanumeric))
        {
            let code = line.trim_start();
            if !prose && code.starts_with(['/', '*', '#', '@', '[']) {
                comments.push(line);
                continue;
            }
            let depth = if prose {
                usize::from(!line.starts_with('#'))
            } else {
                line.len() - code.len()
            };
            // A list of imports is wrapped anew when it grows, and is about no one hook.
            let imports = ["import ", "from ", "use "]
                .iter()
                .any(|it| code.starts_with(it));
            block = block
                .filter(|(start, _)| depth > *start)
                .or_else(|| match imports {
                    true => Some((depth, None)),
                    false => Some((depth, Some(self.named_in(code)?))),
                });
            let own = comments.drain(..).chain([line]);
            lines.extend(own.filter_map(|line| Some((block?.1?, line))));
        }
        lines
    }

    fn named_in(&self, line: &str) -> Option<Subject> {
        let mut names = line.split(|c: char| !c.is_alphanumeric() && c != '_');
        names.find_map(|name| match self.types.get(name) {
            Some(ty) => (!self.holders[*ty].is_empty()).then_some(Subject::Type(*ty)),
            None => self.hooks.find(name).map(|(hook, _)| Subject::Hook(hook)),
        })
    }
}
