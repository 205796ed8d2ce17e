//! Mends one SDK in memory, and makes sure that the result is no worse than before.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use super::attempt::{Attempt, Gap};
use super::context::{Obstacle, place_of_list};
use super::firing::may_fire;
use super::notes::{NOT_YET_FIRED, NOT_YET_USED};
use super::patch::Change;
use super::spelling::Speller;
use super::unfinished::unfinished;
use super::verify::{harm, new_findings};
use super::workbench::Workbench;
use super::{Left, Outcome, Selection, Subject};
use crate::commands::check::finding::{Finding, Part, Place, Rule, Unverified};
use crate::commands::check::sdk::fields::conventions;
use crate::commands::check::sdk::{compare, describe, fixable, types};
use crate::config::check::HandWritten;
use crate::reader::file::File;
use crate::reader::resolve::Program;
use crate::reader::styles::Style;
use crate::reader::surface::Surface;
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
    /// Where the hooks are listed.
    list: Place,
    /// Whether the SDK's own code builds the payloads.
    builds_payloads: bool,
    /// Whether the SDK's own code calls each handler, with no table to add to.
    fires_hooks: bool,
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
        has_doubts: !before.unverified.is_empty(),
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
        failed_models: BTreeMap::new(),
    };
    let (mut after, mut setback) = (before.findings.clone(), None);
    while !possible.is_empty() {
        if !attempt.run(&mut bench)? {
            bench.reset();
            continue;
        } else if bench.originals.is_empty() {
            break;
        }
        let surface = describe(&bench.program, model, sdk)?;
        let (found, _) = findings(model, sdk, &surface);
        let is_excused = |it: &Finding| {
            it.rule == Rule::MissingField
                && subject(model, it)
                    .is_some_and(|(hook, field)| is_waived(hook, &field.unwrap_or_default()))
        };
        let new = Vec::from_iter(
            new_findings(&before.findings, &found, before.is_sent).filter(|it| !is_excused(it)),
        );
        // A fault in one new hook need not keep the others from being written.
        let faulty = BTreeMap::from_iter(new.iter().rev().filter_map(|it| {
            let hook = hook_of(model, it)?;
            attempt.is_writing(hook).then_some((hook, it))
        }));
        if !faulty.is_empty() {
            for (hook, finding) in faulty {
                let reason = format!("a copy of a sibling would be faulty: {}", finding.message);
                attempt.reject_model(hook, Obstacle::new(before.list.clone(), reason));
            }
            drop(surface);
            bench.reset();
            continue;
        }
        setback = harm(&bench, new.first().copied());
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
        break;
    }
    let remaining = BTreeMap::from_iter(
        after
            .iter()
            .filter_map(|it| Some((subject(model, it)?, it))),
    );
    for it @ (hook, field) in &wanted {
        let declared = &model.hooks[*hook];
        let name = Subject::of(model, it);
        let obstacle = match remaining.get(it) {
            Some(finding) => {
                let known = attempt.obstacles.get(it).or(setback.as_ref()).cloned();
                known.or_else(|| {
                    let gap = &finding.message;
                    let reason = format!("the other hooks do not show how to mend this: {gap}");
                    Some(Obstacle::new(finding.place.clone(), reason))
                })
            }
            None if field.is_some() => before
                .builds_payloads
                .then(|| Obstacle::new(before.list.clone(), NOT_YET_USED)),
            None => (before.fires_hooks || declared.origin == Origin::Sdk)
                .then(|| Obstacle::new(before.list.clone(), NOT_YET_FIRED)),
        };
        outcome
            .written
            .extend((!remaining.contains_key(it)).then(|| name.clone()));
        outcome
            .left
            .extend(obstacle.map(|Obstacle { place, reason, .. }| Left {
                subject: name,
                place,
                reason,
            }));
    }
    outcome
        .left
        .extend(selection.doubts(sdk, &before.unverified));
    outcome
        .left
        .extend(selection.fields_without_hooks(sdk, &before.findings)?);
    Ok(outcome)
}

impl Subject {
    pub(super) fn of(model: &Model, (hook, field): &Gap) -> Self {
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
        let list = surface.choice.chosen.first().map(|it| &it.listing);
        let has_table = surface.series.iter().any(|it| it.part == Part::Dispatch);
        let (_, is_other_casing) = conventions(model, sdk, surface);
        let is_decoded = surface.payloads.wire_evidence.is_some() && !is_other_casing;
        let builds_payloads = list.is_some() && !has_table && !is_decoded;
        // A serializer can pick a variant of a union by its tag, but it calls no handler.
        let lacks_caller = !has_table
            && surface.payloads.evidence_is_weak
            && list.is_some_and(|it| it.style != Style::Union);
        Self {
            speller: Speller::new(sdk.lang, &surface.choice.files),
            existing: payloads.collect(),
            is_sent: surface.payloads.wire_evidence.is_some(),
            obstacles: findings.iter().filter_map(refusal).collect(),
            list: place_of_list(sdk, surface),
            builds_payloads,
            fires_hooks: (builds_payloads || lacks_caller) && may_fire(surface),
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
    let hook = hook_of(model, finding)?;
    finding.rule.is_gap().then(|| (hook, finding.field.clone()))
}

fn hook_of(model: &Model, finding: &Finding) -> Option<usize> {
    let wire = finding.hook.as_ref()?;
    model.hooks.binary_search_by(|it| it.wire.cmp(wire)).ok()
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
