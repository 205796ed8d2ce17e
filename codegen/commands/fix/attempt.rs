//! Writes what one SDK lacks in memory, in rounds, and reads the SDK again after each.
//!
//! 1. Each missing part of a hook is copied from a sibling, with the sibling's fields.
//! 2. Missing fields are added, while the copied ones can still show the style.
//! 3. The copied fields that do not belong are taken out, and those of a wrong type are added anew.
//! 4. Java's records get their `@param` tags, unused imports and `pass` go, and Go is aligned.
//!
//! If a sibling proves too special to be copied, it all starts over with the next closest.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::context::{Context, Obstacle};
use super::donors::Donors;
use super::edits::Edits;
use super::exports::export;
use super::fields::FieldWriter;
use super::hooks::HookWriter;
use super::patch::new_ranges;
use super::spelling::Speller;
use super::trim::{empty_constructors, needless_passes, trim};
use super::workbench::Workbench;
use super::{align, imports, notes, permits, record_tags, wrap};
use crate::commands::check::sdk::describe;
use crate::commands::check::sdk::pairing::Carrier;
use crate::config::check::HandWritten;
use crate::reader::surface::Payload;
use crate::schema::model::{Direction, Model};
use crate::text::diagnostic::Result;
use crate::text::lang::Lang;

/// A hook, by its index, and one of its properties or none for the hook itself.
pub type Gap = (usize, Option<String>);

/// How many siblings are tried as the model of one hook.
const MAX_MODELS: usize = 4;

pub struct Attempt<'a> {
    pub model: &'a Model,
    pub sdk: &'a HandWritten,
    pub speller: &'a Speller,
    pub wanted: &'a BTreeSet<Gap>,
    /// Whether a field is waived, so that a new hook need not have it.
    pub is_waived: &'a dyn Fn(usize, &str) -> bool,
    /// The payloads that the SDK had before.
    pub existing: &'a BTreeSet<(usize, usize)>,
    pub obstacles: BTreeMap<Gap, Obstacle>,
    /// For each hook, why each sibling that was tried could not be its model.
    pub failed_models: BTreeMap<usize, Vec<Obstacle>>,
}

impl Attempt<'_> {
    /// Whether a hook, or a part of it, is to be written and has not been given up.
    pub fn is_writing(&self, hook: usize) -> bool {
        self.wanted.contains(&(hook, None)) && !self.obstacles.contains_key(&(hook, None))
    }

    /// Records that a hook's model has failed. After the last one, the hook is given up, for the
    /// reason that the closest sibling gave.
    pub fn reject_model(&mut self, hook: usize, obstacle: Obstacle) {
        let failures = self.failed_models.entry(hook).or_default();
        let is_final = obstacle.is_final;
        failures.push(obstacle);
        if is_final || failures.len() == MAX_MODELS {
            self.obstacles.insert((hook, None), failures[0].clone());
        }
    }

    /// Returns false if a hook's model failed after parts of it had been written.
    pub fn run(&mut self, bench: &mut Workbench) -> Result<bool> {
        let hooks = self.wanted.iter().map(|(hook, _)| *hook);
        let hooks = BTreeSet::from_iter(hooks.filter(|it| self.is_writing(*it)));
        if !hooks.is_empty() {
            self.round(bench, |attempt, context, edits| {
                let writer = HookWriter::new(context);
                for hook in &hooks {
                    while attempt.is_writing(*hook) {
                        let passed_over = attempt.failed_models.get(hook).map_or(0, Vec::len);
                        match writer.write(*hook, passed_over, edits) {
                            Ok(()) => break,
                            Err(obstacle) => attempt.reject_model(*hook, obstacle),
                        }
                    }
                }
            })?;
        }
        let fresh = BTreeSet::from_iter(hooks.into_iter().filter(|it| self.is_writing(*it)));
        let mut failed = BTreeMap::new();
        self.round(bench, |attempt, context, edits| {
            failed = attempt.add_fields(context, &fresh, edits);
            export(context, fresh.iter().copied(), edits);
            permits::write(context, fresh.iter().copied(), edits);
            notes::unfollowed(context, &fresh, edits);
            notes::empty_outputs(context, &fresh, edits);
        })?;
        let mut lacks_fields = false;
        if !fresh.is_empty() {
            self.round(bench, |attempt, context, edits| {
                let donors = Donors::new(context, &fresh);
                for hook in &fresh {
                    let is_copy = |payload: &Payload| attempt.is_copy(context, *hook, payload);
                    match trim(context, &donors, *hook, is_copy, edits) {
                        Ok(took_needed) => lacks_fields |= took_needed,
                        Err(obstacle) => _ = failed.insert(*hook, obstacle),
                    }
                }
            })?;
        }
        if failed.is_empty() && lacks_fields {
            self.round(bench, |attempt, context, edits| {
                failed = attempt.add_fields(context, &fresh, edits);
            })?;
        }
        if !failed.is_empty() {
            for (hook, obstacle) in failed {
                self.reject_model(hook, obstacle);
            }
            return Ok(false);
        }
        if bench.changes().any(|(_, it)| record_tags::may_need(it)) {
            self.round(bench, |attempt, context, edits| {
                let is_new = |hook: usize, property: &str| {
                    fresh.contains(&hook)
                        || attempt.wanted.contains(&(hook, Some(property.to_owned())))
                };
                record_tags::write(context, &fresh, is_new, edits);
            })?;
        }
        tidy(bench);
        Ok(true)
    }

    fn round(
        &mut self,
        bench: &mut Workbench,
        work: impl for<'t> FnOnce(&mut Self, &Context<'t>, &mut Edits<'t>),
    ) -> Result<()> {
        let finished = {
            let surface = describe(&bench.program, self.model, self.sdk)?;
            let mut edits = Edits::default();
            work(
                self,
                &Context::new(self.model, self.sdk, &surface, self.speller),
                &mut edits,
            );
            edits.finish()
        };
        bench.apply(finished);
        Ok(())
    }

    /// Whether this run wrote a payload.
    fn is_copy(&self, context: &Context<'_>, hook: usize, payload: &Payload<'_>) -> bool {
        let is_output = context
            .payloads_of(hook)
            .iter()
            .find(|it| std::ptr::eq(&*it.payload, payload))
            .is_none_or(|it| it.direction == Direction::Output);
        let is_its_own = payload.is_own
            || payload.ty.is_none()
            || context
                .surface
                .names
                .find(&payload.name)
                .is_some_and(|(it, _)| it == hook);
        is_its_own && !self.existing.contains(&(hook, usize::from(is_output)))
    }

    /// Returns why each of the `fresh` hooks that cannot get a field is impossible.
    fn add_fields<'t>(
        &mut self,
        context: &Context<'t>,
        fresh: &BTreeSet<usize>,
        edits: &mut Edits<'t>,
    ) -> BTreeMap<usize, Obstacle> {
        let copies = context
            .all_payloads()
            .filter(|it| fresh.contains(&it.hook) && self.is_copy(context, it.hook, &it.payload));
        let copies = BTreeSet::from_iter(copies.map(|it| (it.hook, it.direction as usize)));
        let mut writer = FieldWriter::new(context, fresh, &copies);
        let mut failed = BTreeMap::new();
        for compared in context.all_payloads() {
            let is_copy = copies.contains(&(compared.hook, compared.direction as usize));
            let mut properties =
                Vec::from_iter(compared.properties.iter().zip(&compared.pairing.carriers));
            properties.sort_by_key(|(it, _)| (!it.required, it.span));
            for (property, carrier) in properties {
                let subject = |hook: usize| (hook, Some(property.wire.clone()));
                let is_selected =
                    |hook: usize| match copies.contains(&(hook, compared.direction as usize)) {
                        true => !(self.is_waived)(hook, &property.wire),
                        // A type that a new hook shares with others can take what is optional.
                        false if fresh.contains(&hook) => {
                            !property.required && !(self.is_waived)(hook, &property.wire)
                        }
                        false => self.wanted.contains(&subject(hook)),
                    };
                // A serializer may add a constant itself, and then no sibling has a field for it.
                let is_implied = is_copy
                    && property.constant.is_some()
                    && !writer.is_declared_elsewhere(property);
                // `**kwargs` may hold anything in a sibling, and holds nothing yet in a new hook.
                let has_only_rest =
                    compared.payload.ty.is_none() && compared.payload.opaque.is_empty();
                // The copy will not be written, so the place is that of the list of hooks.
                let mut fail = |reason: &str| {
                    let reason =
                        format!("its field `{}` cannot be written: {reason}", property.wire);
                    let obstacle = || Obstacle::new(context.place_of_list(), reason);
                    failed.entry(compared.hook).or_insert_with(obstacle);
                };
                let is_absent = match carrier {
                    Carrier::Unknown(reason) if is_copy && !has_only_rest => {
                        fail(reason);
                        false
                    }
                    Carrier::Unknown(_) => is_copy,
                    other => *other == Carrier::Absent,
                };
                if is_absent
                    && !is_implied
                    && is_selected(compared.hook)
                    && let Err(obstacle) = writer.write(compared, property, is_selected, edits)
                {
                    match fresh.contains(&compared.hook) {
                        true => fail(&obstacle.reason),
                        false => {
                            let gap = subject(compared.hook);
                            self.obstacles.entry(gap).or_insert(obstacle);
                        }
                    }
                }
            }
        }
        writer.finish(edits);
        failed
    }
}

fn tidy(bench: &mut Workbench) {
    let (mut edits, mut widths) = (Edits::default(), BTreeMap::new());
    for (before, file) in bench.changes() {
        if before.is_none() {
            edits.replace(file, imports::unused(file));
        }
        let new = LazyCell::new(|| new_ranges(before.map_or("", |it| &it.text), &file.text));
        let is_new = |it: Range<usize>| {
            new.get(new.partition_point(|new| new.end <= it.start))
                .is_some_and(|new| new.start < it.end)
        };
        match file.lang {
            Lang::Go => {
                edits.replace(file, align::empty_structs(file, is_new));
                edits.replace(file, align::align(file, file.root(), is_new));
            }
            Lang::Python => edits.replace(file, needless_passes(file, is_new)),
            Lang::Java => {
                let old = before.map_or("", |it| &it.text);
                edits.replace(file, empty_constructors(file, old));
                let limit = || {
                    let width = widths.entry(file.folder());
                    *width.or_insert_with(|| wrap::usual_width(bench.texts_beside(file)))
                };
                edits.replace(file, wrap::long_lines(file, old, limit));
            }
            _ => {}
        }
    }
    let finished = edits.finish();
    bench.apply(finished);
}
