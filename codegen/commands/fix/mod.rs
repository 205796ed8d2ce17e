//! `hookgen fix`: writes missing hooks and fields into hand-written SDKs, in their own style.
//!
//! It knows no SDK. It finds what an SDK has for each of its hooks (`layout`), or a payload for each
//! of its fields (`members`), and copies that with the new names.

mod align;
mod arguments;
mod assignments;
mod attempt;
mod attributes;
mod callers;
mod comment_syntax;
mod comments;
mod companions;
mod context;
mod copy;
mod declare;
mod derives;
mod dialect;
mod donors;
mod edits;
mod exports;
mod fields;
mod firing;
mod getters;
mod hooks;
mod imports;
mod initialisers;
mod layout;
mod members;
mod new_files;
mod notes;
mod order;
mod outline;
mod parameters;
mod patch;
mod permits;
mod presence;
mod record_tags;
mod references;
mod relays;
mod renames;
mod sdk;
mod sentences;
mod spelling;
mod statements;
mod supersets;
mod templates;
mod trim;
mod types;
mod unfinished;
mod units;
mod variables;
mod verify;
mod workbench;
mod wrap;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

pub use self::patch::Change;
use super::check::finding::{Finding, Place, Rule, Unverified};
use super::check::sdk::pairing::fields_of;
use super::check::unexcused;
use crate::config::Config;
use crate::config::check::HandWritten;
use crate::output;
use crate::schema::model::{Hook, Kind, Model};
use crate::text::diagnostic::{Error, Result, suggest};
use crate::text::lang::Lang;

pub struct Request<'a> {
    /// With none, those of the config.
    pub sdks: &'a [HandWritten],
    /// Wire names. With neither, all that is missing is written.
    pub hooks: &'a [String],
    pub fields: &'a [String],
}

/// What `fix` makes of one SDK.
pub struct Outcome {
    pub lang: Lang,
    /// What is no longer missing.
    pub written: Vec<Subject>,
    pub changes: Vec<Change>,
    pub left: Vec<Left>,
    /// The rules by which the new code has findings, because the code that it follows has them too.
    pub inherited: BTreeSet<Rule>,
    /// Whether `check` cannot tell if some hook or field is there.
    pub has_doubts: bool,
}

/// A hook, or one of its properties, by wire names.
#[derive(Clone)]
pub struct Subject {
    pub hook: String,
    pub field: Option<String>,
}

/// Something to do by hand.
pub struct Left {
    pub subject: Subject,
    pub place: Place,
    pub reason: String,
}

struct Selection<'a> {
    config: &'a Config,
    model: &'a Model,
    request: &'a Request<'a>,
}

/// Works out the changes, and writes nothing.
pub fn plan(config: &Config, model: &Model, request: &Request<'_>) -> Result<Vec<Outcome>> {
    let hooks = Vec::from_iter(model.hooks.iter().map(|it| it.wire.as_str()));
    let objects = model.types.iter().filter_map(|it| {
        if let Kind::Object(it) = &it.kind {
            Some(&it.fields)
        } else {
            None
        }
    });
    let fields = Vec::from_iter(objects.flatten().map(|it| it.wire.as_str()));
    for (noun, given, known) in [
        ("hook", request.hooks, hooks),
        ("property", request.fields, fields),
    ] {
        if let Some(name) = given.iter().find(|it| !known.contains(&it.as_str())) {
            return Err(Error::new(format!(
                "the schema has no {noun} `{name}`; {}",
                suggest(name, &known)
            )));
        }
    }
    let sdks = match request.sdks {
        [] => Vec::from_iter(&config.check.sdks),
        named => named.iter().map(|it| config.check.configured(it)).collect(),
    };
    if sdks.is_empty() {
        return Err(Error::new(
            "there is no SDK to fix; pass --sdk LANG=PATH, or add an [[sdk]] table",
        ));
    }
    let selection = Selection {
        config,
        model,
        request,
    };
    let outcomes: Vec<_> = sdks
        .par_iter()
        .with_max_len(1)
        .map(|it| sdk::mend(model, it, &selection))
        .collect();
    outcomes.into_iter().collect()
}

pub fn write(outcomes: &[Outcome]) -> Result<()> {
    let changes = outcomes.iter().flat_map(|it| &it.changes);
    output::write_all(&Vec::from_iter(
        changes.map(|it| (it.path.as_path(), it.after.as_str())),
    ))
}

impl Selection<'_> {
    /// The findings to write.
    fn among(&self, sdk: &HandWritten, findings: &[Finding]) -> Result<Vec<Finding>> {
        let Request { hooks, fields, .. } = self.request;
        let is_named = |names: &[String], name: &Option<String>| {
            names.is_empty() || name.as_ref().is_some_and(|it| names.contains(it))
        };
        let gaps = findings.iter().filter(|it| {
            it.rule.is_gap() && is_named(hooks, &it.hook) && is_named(fields, &it.field)
        });
        let heeds_baseline = !self.names_some();
        unexcused(
            self.config,
            self.model,
            sdk,
            gaps.cloned().collect(),
            heeds_baseline,
        )
    }

    /// What the user has named, and `check` cannot tell to be there or not.
    fn doubts(&self, sdk: &HandWritten, unverified: &[Unverified]) -> Vec<Left> {
        let Request { hooks, fields, .. } = self.request;
        let left = |it: &Unverified| {
            let hook = self.model.hook(it.hook.as_ref()?)?;
            let mut properties = hook
                .payloads()
                .flat_map(|(_, it)| fields_of(self.model, it));
            let field = properties.find(|property| {
                fields.contains(&property.wire)
                    && it.field.as_ref().is_none_or(|it| *it == property.wire)
            });
            let is_named = (hooks.is_empty() || hooks.contains(&hook.wire))
                && (field.is_some() || (fields.is_empty() && !hooks.is_empty()));
            is_named.then(|| Left {
                subject: Subject {
                    hook: hook.wire.clone(),
                    field: field.map(|it| it.wire.clone()).or(it.field.clone()),
                },
                place: it
                    .place
                    .clone()
                    .unwrap_or_else(|| Place::new(&sdk.path, None)),
                reason: format!("`check` cannot tell whether it is there: {}", it.message),
            })
        };
        unverified.iter().filter_map(left).collect()
    }

    /// Each property that the user has named, if the SDK lacks every hook that has it.
    fn fields_without_hooks(&self, sdk: &HandWritten, findings: &[Finding]) -> Result<Vec<Left>> {
        let Request { hooks, fields, .. } = self.request;
        let missing = findings.iter().filter(|it| it.rule == Rule::MissingHook);
        let missing = BTreeMap::from_iter(missing.filter_map(|it| Some((it.hook.as_ref()?, it))));
        let mut left = Vec::new();
        for field in *fields {
            let has_it = |hook: &&Hook| {
                let mut properties = hook
                    .payloads()
                    .flat_map(|(_, it)| fields_of(self.model, it));
                (hooks.is_empty() || hooks.contains(&hook.wire))
                    && properties.any(|it| it.wire == *field)
            };
            let owners = self.model.hooks.iter().filter(has_it);
            let all: Option<_> = owners
                .map(|it| missing.get(&it.wire).copied().cloned())
                .collect();
            let unwaived = unexcused(self.config, self.model, sdk, all.unwrap_or_default(), false)?;
            left.extend(unwaived.into_iter().map(|it| Left {
                subject: Subject {
                    hook: it.hook.unwrap_or_default(),
                    field: Some(field.clone()),
                },
                place: it.place,
                reason: "the SDK lacks the whole hook; run `fix` without --field".to_owned(),
            }));
        }
        Ok(left)
    }

    fn names_some(&self) -> bool {
        !self.request.hooks.is_empty() || !self.request.fields.is_empty()
    }

    fn is_waived(&self, sdk: &HandWritten, hook: &str, field: &str) -> bool {
        let mut waivers = self.config.check.waivers.iter();
        waivers.any(|it| it.covers(Rule::MissingField, Some(sdk.lang), Some(hook), Some(field)))
    }
}
