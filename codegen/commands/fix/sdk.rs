//! Mends one SDK in memory, and makes sure that the result is no worse than before.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;

use super::attempt::{Attempt, Gap};
use super::context::Obstacle;
use super::notes::NOT_YET_USED;
use super::patch::{Change, only_inserts};
use super::spelling::Speller;
use super::workbench::Workbench;
use super::{Left, Outcome, Selection, Subject};
use crate::commands::check::finding::{Finding, Part, Place, Rule, Unverified};
use crate::commands::check::sdk::pairing::fields_of;
use crate::commands::check::sdk::{compare, describe, fixable, types};
use crate::config::check::HandWritten;
use crate::reader::file::File;
use crate::reader::resolve::Program;
use crate::reader::surface::{Seen, Surface};
use crate::schema::model::{Direction, Model, Origin};
use crate::text::diagnostic::{Error, Result};

/// What is known of an SDK before anything is written.
struct Before {
    findings: Vec<Finding>,
    /// The hooks and fields that may or may not be there.
    unverified: Vec<Unverified>,
    speller: Speller,
    existing: BTreeSet<(usize, usize)>,
    obstacles: BTreeMap<Gap, Obstacle>,
    is_sent: bool,
    /// Where the hooks are listed, if the SDK's own code fires them.
    fired_in_process: Option<Place>,
}

pub fn mend(model: &Model, sdk: &HandWritten, selection: &Selection<'_>) -> Result<Outcome> {
    let mut bench = Workbench::new(Program::open(sdk.lang, &sdk.path, &sdk.exclude)?);
    let before = Before::of(
        model,
        sdk,
        &describe(&bench.program, model, sdk)?,
        selection.names_some(),
    );
    let selected = selection.among(sdk, &before.findings)?;
    let wanted = BTreeSet::from_iter(selected.iter().filter_map(|it| subject(model, it)));
    let mut outcome = Outcome {
        lang: sdk.lang,
        written: Vec::new(),
        changes: Vec::new(),
        left: Vec::new(),
        inherited: BTreeSet::new(),
    };
    let possible = wanted
        .iter()
        .filter(|it| !before.obstacles.contains_key(it))
        .cloned()
        .collect();
    let is_waived =
        |hook: usize, field: &str| selection.is_waived(sdk, &model.hooks[hook].wire, field);
    let mut attempt = Attempt {
        model,
        sdk,
        speller: &before.speller,
        wanted: &possible,
        is_waived: &is_waived,
        existing: &before.existing,
        obstacles: before.obstacles.clone(),
    };
    while !possible.is_empty() && !attempt.run(&mut bench)? {
        bench.reset();
    }
    let mut after = before.findings.clone();
    let mut setback = None;
    if !bench.originals.is_empty() {
        let surface = describe(&bench.program, model, sdk)?;
        let (found, _) = findings(model, sdk, &surface);
        setback = harm(
            &bench,
            &before.findings,
            &found,
            &is_waived,
            model,
            before.is_sent,
        );
        if setback.is_none() {
            outcome.changes = bench
                .changes()
                .map(|(before, file)| change(before, file))
                .collect::<Result<_>>()?;
            let count =
                |findings: &[Finding], rule| findings.iter().filter(|it| it.rule == rule).count();
            let rules = [Rule::LossyOutput, Rule::UnknownField, Rule::UnexportedType].into_iter();
            outcome.inherited.extend(rules.filter(|it| {
                selection.config.check.is_on(*it)
                    && count(&found, *it) > count(&before.findings, *it)
            }));
            outcome.left = unfinished(model, &bench, &surface, &wanted);
            after = found;
        }
    }
    let remaining = BTreeMap::from_iter(
        after
            .iter()
            .filter_map(|it| Some((subject(model, it)?, it))),
    );
    for it @ (hook, field) in &wanted {
        let declared = &model.hooks[*hook];
        let name = Subject::of(model, it);
        let obstacle = match (remaining.get(it), &before.fired_in_process) {
            (Some(finding), _) => Some(
                attempt
                    .obstacles
                    .get(it)
                    .or(setback.as_ref())
                    .cloned()
                    .unwrap_or_else(|| {
                        Obstacle::new(
                            finding.place.clone(),
                            format!(
                                "the other hooks do not show how to mend this: {}",
                                finding.message
                            ),
                        )
                    }),
            ),
            (None, Some(place)) if field.is_some() => {
                Some(Obstacle::new(place.clone(), NOT_YET_USED))
            }
            (None, Some(place)) => Some(Obstacle::new(
                place.clone(),
                "it is declared, and only you know where the SDK should fire it",
            )),
            (None, None) if declared.origin == Origin::Sdk && field.is_none() => {
                Some(Obstacle::new(
                    Place::new(&sdk.path, None),
                    "it is declared, and only you know where the SDK should fire it",
                ))
            }
            (None, None) => None,
        };
        outcome
            .written
            .extend((!remaining.contains_key(it)).then(|| name.clone()));
        outcome
            .left
            .extend(obstacle.map(|Obstacle { place, reason }| Left {
                subject: name,
                place,
                reason,
            }));
    }
    outcome
        .left
        .extend(selection.doubts(sdk, &before.unverified));
    Ok(outcome)
}

/// What is written only in part, though `check` finds nothing missing.
fn unfinished(
    model: &Model,
    bench: &Workbench,
    surface: &Surface<'_>,
    wanted: &BTreeSet<Gap>,
) -> Vec<Left> {
    let noted = bench.notes.iter().filter_map(|it| {
        Some(Left {
            subject: Subject::of(model, &it.gap),
            place: bench.place_of(it)?,
            reason: it.reason.clone(),
        })
    });
    let hooks = wanted.iter().filter(|(_, field)| field.is_none());
    let payloads = hooks.flat_map(|gap| model.hooks[gap.0].payloads().map(move |it| (gap, it)));
    let undeclared = payloads.filter_map(|(gap, (direction, object))| {
        let found = surface.hooks.get(&gap.0)?;
        let is_lacking = match found.payload(direction) {
            Seen::Known(_) => false,
            Seen::Absent(name) => name.is_none(),
            Seen::Unknown(_) => direction == Direction::Input,
        };
        let place = found.member.as_ref()?.at.place();
        (is_lacking && !fields_of(model, object).is_empty()).then(|| Left {
            subject: Subject::of(model, gap),
            place,
            reason: format!(
                "its {} is not declared, since no other hook shows how",
                Part::from(direction).id()
            ),
        })
    });
    noted.chain(undeclared).collect()
}

impl Subject {
    fn of(model: &Model, (hook, field): &Gap) -> Self {
        Self {
            hook: model.hooks[*hook].wire.clone(),
            field: field.clone(),
        }
    }
}

impl Before {
    /// `is_named` is set if the user has named what to write, and so knows that it is missing.
    fn of(model: &Model, sdk: &HandWritten, surface: &Surface<'_>, is_named: bool) -> Self {
        let (findings, unverified) = findings(model, sdk, surface);
        let refusal = |finding: &Finding| {
            let reason = fixable::refusal(surface, finding, is_named)?;
            Some((
                subject(model, finding)?,
                Obstacle::new(finding.place.clone(), reason),
            ))
        };
        let payloads = surface.hooks.iter().flat_map(|(hook, it)| {
            let known = [Direction::Input, Direction::Output]
                .into_iter()
                .filter(|direction| it.payload(*direction).known().is_some());
            known.map(|direction| (*hook, direction as usize))
        });
        let has_dispatch = surface.payloads.wire_evidence.is_some()
            || surface.series.iter().any(|it| it.part == Part::Dispatch);
        Self {
            speller: Speller::new(sdk.lang, &surface.choice.files),
            existing: payloads.collect(),
            is_sent: surface.payloads.wire_evidence.is_some(),
            obstacles: findings.iter().filter_map(refusal).collect(),
            fired_in_process: surface
                .choice
                .chosen
                .first()
                .filter(|_| !has_dispatch)
                .map(|it| it.listing.at.place()),
            findings,
            unverified,
        }
    }
}

/// Also returns the doubts on whether something is there, without those on its type.
fn findings(
    model: &Model,
    sdk: &HandWritten,
    surface: &Surface<'_>,
) -> (Vec<Finding>, Vec<Unverified>) {
    let mut verdicts = compare(model, sdk, surface);
    let doubts = verdicts.unverified.len();
    types::check(model, sdk, surface, &mut verdicts);
    verdicts.unverified.truncate(doubts);
    (verdicts.findings, verdicts.unverified)
}

/// None for a finding of a kind that `fix` never writes.
fn subject(model: &Model, finding: &Finding) -> Option<Gap> {
    let hook = model
        .hooks
        .binary_search_by(|it| {
            it.wire
                .as_str()
                .cmp(finding.hook.as_deref().unwrap_or_default())
        })
        .ok()?;
    finding.rule.is_gap().then(|| (hook, finding.field.clone()))
}

/// Why the new text must not be written, if there is a reason.
fn harm(
    bench: &Workbench,
    before: &[Finding],
    after: &[Finding],
    is_waived: &dyn Fn(usize, &str) -> bool,
    model: &Model,
    is_sent: bool,
) -> Option<Obstacle> {
    let refuse = |place: Place, why: &str| {
        Some(Obstacle::new(
            place,
            format!("nothing was written to this SDK, since {why}"),
        ))
    };
    for (old, new) in bench.changes() {
        if new.facts().damage.len() > old.map_or(0, |it| it.facts().damage.len()) {
            return refuse(
                Place::new(&new.path, None),
                "this file would no longer parse",
            );
        } else if old.is_some_and(|old| !only_inserts(&old.text, &new.text)) {
            return refuse(
                Place::new(&new.path, None),
                "this file would lose some of its text",
            );
        }
    }
    let known = HashSet::<_>::from_iter(before.iter().map(|it| (it.rule, &it.hook, &it.field)));
    let shared = HashSet::<_>::from_iter(before.iter().map(|it| (it.rule, &it.field)));
    let is_new = |it: &&Finding| match it.rule {
        // A copy drops zero values, inherits spare fields and stays unexported as its siblings do.
        Rule::LossyOutput => false,
        Rule::UnknownField | Rule::UnexportedType if shared.contains(&(it.rule, &it.field)) => {
            false
        }
        Rule::FieldType if !is_sent && shared.contains(&(it.rule, &it.field)) => false,
        Rule::MissingField
            if subject(model, it)
                .is_some_and(|(hook, field)| is_waived(hook, &field.unwrap_or_default())) =>
        {
            false
        }
        _ => !known.contains(&(it.rule, &it.hook, &it.field)),
    };
    let finding = after.iter().find(is_new)?;
    refuse(
        Place {
            line: None,
            ..finding.place.clone()
        },
        &format!("the result would have a new finding: {}", finding.message),
    )
}

/// A change as it goes to the disk, which must still hold what was read.
fn change(before: Option<&File>, after: &File) -> Result<Change> {
    let Some(before) = before else {
        return Ok(Change {
            path: after.path.clone(),
            before: None,
            after: after.text.clone(),
        });
    };
    let stored = fs::read_to_string(&before.path)
        .map_err(|cause| Error::io("change", &before.path, cause))?;
    match stored.strip_suffix(&before.text) {
        Some(mark @ ("" | "\u{feff}")) => Ok(Change {
            path: before.path.clone(),
            after: format!("{mark}{}", after.text),
            before: Some(stored),
        }),
        _ => Err(Error::io(
            "change",
            &before.path,
            "it was changed while `fix` ran",
        )),
    }
}
