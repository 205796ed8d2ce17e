//! The flags and the output of `hookgen fix`.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Project, Verdict, parse_sdk, print, tell};
use crate::commands::fix::{Change, Outcome, Request, Subject, plan, write};
use crate::config::check::HandWritten;
use crate::text::diagnostic::Result;
use crate::text::prose::{counted, enumerate, plain};

#[derive(clap::Args)]
pub struct Args {
    /// Fix only the hand-written SDK in this folder; LANG is rust, node, python, go, dotnet or java
    #[arg(long = "sdk", value_name = "LANG=PATH", value_parser = parse_sdk)]
    sdks: Vec<HandWritten>,
    /// Write only what this hook lacks, even if the baseline lists it
    #[arg(long = "hook", value_name = "NAME")]
    hooks: Vec<String>,
    /// Write only this property, even if the baseline lists it
    #[arg(long = "field", value_name = "NAME")]
    fields: Vec<String>,
    /// Print a unified diff, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(project: &Project, args: &Args) -> Result<Verdict> {
    let (config, model) = project.load()?;
    let request = Request {
        sdks: &args.sdks,
        hooks: &args.hooks,
        fields: &args.fields,
    };
    let outcomes = plan(&config, &model, &request)?;
    let changes = || outcomes.iter().flat_map(|it| &it.changes);
    let summary = summary(
        &outcomes,
        if args.dry_run { "would write" } else { "wrote" },
    );
    if args.dry_run {
        let diffs = Vec::from_iter(changes()).into_par_iter().map(Change::diff);
        print(&diffs.collect::<String>())?;
        tell(summary.trim_end());
    } else {
        write(&outcomes)?;
        print(&summary)?;
    }
    let names_nothing = args.hooks.is_empty() && args.fields.is_empty();
    for it in outcomes.iter().filter(|it| it.has_doubts && names_nothing) {
        tell(format_args!(
            "{}: what `hookgen check` lists as unverified may be missing too, and was not written.",
            it.lang
        ));
    }
    let has_baseline = config.check.baseline.as_ref().is_some_and(|it| it.exists());
    let may_be_baselined = has_baseline && !names_nothing;
    if !args.dry_run && may_be_baselined && changes().next().is_some() {
        tell("If the baseline listed these, run `hookgen check --update-baseline`.");
    }
    Ok(match outcomes.iter().all(|it| it.left.is_empty()) {
        true => Verdict::Clean,
        false => Verdict::Failed,
    })
}

fn summary(outcomes: &[Outcome], verb: &str) -> String {
    let mut lines = Vec::new();
    for outcome in outcomes.iter().filter(|it| !it.changes.is_empty()) {
        let written = match outcome.written.is_empty() {
            true => "a part of what is missing".to_owned(),
            false => subjects(&outcome.written),
        };
        lines.push(format!(
            "{}: {verb} {written}, in {}",
            outcome.lang,
            counted(outcome.changes.len(), "file")
        ));
        let file = |it: &Change| {
            format!(
                "  {}{}",
                it.path.display(),
                if it.before.is_none() { " (new)" } else { "" }
            )
        };
        lines.extend(outcome.changes.iter().map(file));
        lines.extend(outcome.inherited.iter().map(|rule| {
            format!("  Like the other hooks, this has `{}` findings. To accept them, run `hookgen check --update-baseline`.", rule.id())
        }));
    }
    let mut left: BTreeMap<_, Vec<&Subject>> = BTreeMap::new();
    for outcome in outcomes {
        for it in &outcome.left {
            left.entry((outcome.lang, it.place.to_string(), &it.reason))
                .or_default()
                .push(&it.subject);
        }
    }
    if !left.is_empty() {
        lines.extend((!lines.is_empty()).then(String::new));
        lines.push("left to do by hand:".to_owned());
        lines.extend(left.into_iter().map(|((lang, place, reason), all)| {
            format!("  {place}: {lang}, {}: {reason}", subjects(all))
        }));
    }
    if lines.is_empty() {
        lines.push("nothing to write".to_owned());
    }
    lines.iter().map(|it| plain(it) + "\n").collect()
}

/// Such as "`idle`, `sessionEnd.reason` and `traceId` (4 hooks)".
fn subjects<'a>(all: impl IntoIterator<Item = &'a Subject>) -> String {
    let mut by_field: BTreeMap<Option<&String>, Vec<&String>> = BTreeMap::new();
    all.into_iter().for_each(|it| {
        by_field
            .entry(it.field.as_ref())
            .or_default()
            .push(&it.hook)
    });
    enumerate(
        by_field
            .into_iter()
            .flat_map(|(field, hooks)| match (field, hooks.as_slice()) {
                (None, _) => hooks.iter().map(|hook| format!("`{hook}`")).collect(),
                (Some(field), [hook]) => vec![format!("`{hook}.{field}`")],
                (Some(field), _) => vec![format!("`{field}` ({})", counted(hooks.len(), "hook"))],
            }),
    )
}
