//! Compares what a hand-written SDK offers with the schema.

mod doubts;
mod envelopes;
mod explain;
pub mod fields;
pub mod fixable;
pub mod pairing;
pub mod parts;
pub mod types;

use std::collections::BTreeMap;

use super::finding::{Finding, Part, Place, Rule, Sdk, Unverified, enumerate};
use crate::config::check::HandWritten;
use crate::reader::names::key;
use crate::reader::resolve::{Decl, Exports, Program};
use crate::reader::surface::{Seen, Surface};
use crate::reader::{Hints, recognise};
use crate::schema::model::{Envelope, Model};
use crate::text::diagnostic::{Error, Result, suggest};

/// What the checker has to say about one SDK.
#[derive(Default)]
pub struct Verdicts {
    pub findings: Vec<Finding>,
    pub unverified: Vec<Unverified>,
}

/// `compares_types` is set if any rule on types is on.
pub fn check(
    model: &Model,
    sdk: &HandWritten,
    explains: bool,
    compares_types: bool,
) -> Result<(Sdk, Verdicts)> {
    let program = Program::open(sdk.lang, &sdk.path, &sdk.exclude)?;
    let surface = describe(&program, model, sdk)?;
    let column = Sdk {
        lang: sdk.lang,
        path: sdk.path.clone(),
        generated: false,
        parts: places(&surface),
        explanation: explains.then(|| explain::explain(&surface)),
    };
    let mut verdicts = compare(model, sdk, &surface);
    if compares_types {
        types::check(model, sdk, &surface, &mut verdicts);
    }
    for finding in verdicts.findings.iter_mut().filter(|it| it.rule.is_gap()) {
        finding.fixable = fixable::refusal(&surface, finding, false).is_none();
    }
    Ok((column, verdicts))
}

/// Reads an SDK with the schema's names and the config's overrides as hints. The hooks of the
/// result have the indexes of [`Model::hooks`].
pub fn describe<'a>(program: &'a Program, model: &Model, sdk: &HandWritten) -> Result<Surface<'a>> {
    let (lang, hooks): (_, Vec<String>) = (
        sdk.lang,
        model.hooks.iter().map(|hook| hook.wire.clone()).collect(),
    );
    if let Some(name) = sdk
        .hook_names
        .keys()
        .find(|name| model.hook(name).is_none())
    {
        let help = suggest(name, &Vec::from_iter(hooks.iter().map(String::as_str)));
        return Err(Error::new(format!(
            "`hook-names` of the {lang} SDK has the unknown hook `{name}`; {help}"
        )));
    }
    let properties = model
        .hooks
        .iter()
        .flat_map(|it| pairing::fields_of(model, it.input));
    let hints = Hints {
        hooks,
        fields: properties.map(|it| key(&it.wire)).collect(),
        is_command: matches!(model.envelope, Envelope::Command { .. }),
        ..sdk.hints()
    };
    let surface = recognise(program, &hints);
    match &sdk.declaration {
        Some(name) if surface.choice.chosen.is_empty() => {
            let known: Vec<&str> = surface
                .choice
                .others
                .iter()
                .map(|it| it.listing.name.as_str())
                .collect();
            Err(Error::new(format!(
                "`declaration` of the {lang} SDK is `{name}`, but nothing of that name lists a hook; {}",
                suggest(name, &known)
            )))
        }
        _ => Ok(surface),
    }
}

pub fn compare(model: &Model, sdk: &HandWritten, surface: &Surface<'_>) -> Verdicts {
    let mut verdicts = Verdicts::default();
    parts::check(model, sdk, surface, &mut verdicts);
    fields::check(model, sdk, surface, &mut verdicts);
    verdicts.findings.extend(unexported_types(surface));
    for (hook, found) in surface.hooks.range(surface.wanted..) {
        let wire = &surface.names.wires()[*hook];
        let message = format!("the SDK has the hook `{wire}`, which the schema lacks");
        let place = found
            .member
            .as_ref()
            .map(|it| it.at.place())
            .or_else(|| Some(found.input.known()?.at.place()));
        verdicts.findings.push(Finding::new(
            Rule::UnknownHook,
            Some(wire),
            place.unwrap_or_else(|| Place::new(&sdk.path, None)),
            message,
        ));
    }
    for damage in &surface.damage {
        let place = damage.span.place();
        if damage.is_apart {
            let message = "code that names a hook could not be parsed, and may be one more place that lists them";
            verdicts
                .unverified
                .push(Unverified::new(None, None, Some(place), message.to_owned()));
            continue;
        }
        let message = "a part of a hook here could not be parsed, so findings may be wrong";
        verdicts.findings.push(Finding::new(
            Rule::UnparsedSource,
            None,
            place,
            message.to_owned(),
        ));
    }
    verdicts
}

/// For each hook of the schema that the SDK has, the first place of each of its parts.
fn places(surface: &Surface<'_>) -> BTreeMap<String, Vec<(Part, Place)>> {
    let of_hook = |hook: &usize| {
        let parts = surface
            .series
            .iter()
            .filter_map(|series| Some((series.part, series.members.get(hook)?.at.place())));
        let mut parts: Vec<_> = parts.collect();
        parts.dedup_by_key(|(part, _)| *part);
        (surface.names.wires()[*hook].clone(), parts)
    };
    surface
        .hooks
        .range(..surface.wanted)
        .map(|(hook, _)| of_hook(hook))
        .collect()
}

/// One finding for each hook that has a payload type of its own out of users' reach.
fn unexported_types(surface: &Surface<'_>) -> Vec<Finding> {
    let own_types = |hook: &usize| {
        let found = &surface.hooks[hook];
        let payloads = [&found.input, &found.output, &found.specific_output]
            .into_iter()
            .filter_map(Seen::known);
        let mut types: Vec<Decl> = payloads
            .filter(|it| it.is_own)
            .filter_map(|it| it.decl())
            .filter(|it| !it.ty.is_value)
            .collect();
        types.dedup();
        (*hook, types)
    };
    let types: Vec<(usize, Vec<Decl>)> = surface
        .hooks
        .keys()
        .filter(|hook| **hook < surface.wanted)
        .map(own_types)
        .collect();
    let exports = Exports::follow(
        surface.program,
        &Vec::from_iter(types.iter().flat_map(|(_, it)| it.iter().copied())),
    );
    let finding = |(hook, mut hidden): (usize, Vec<_>)| {
        hidden.retain(|decl| !exports.reaches(*decl));
        let place = hidden.first()?.at().place();
        let message = format!(
            "the package's entry point does not export {}",
            enumerate(hidden.iter().map(|it| format!("`{}`", it.name())))
        );
        Some(Finding::new(
            Rule::UnexportedType,
            Some(&surface.names.wires()[hook]),
            place,
            message,
        ))
    };
    types.into_iter().filter_map(finding).collect()
}

/// A line of `hookgen.toml` that maps one name to another.
fn setting_line(setting: &str, wire: &str, name: &str) -> String {
    let is_bare = !wire.is_empty()
        && wire
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || matches!(it, '_' | '-'));
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    format!(
        "{setting} = {{ {} = {} }}",
        if is_bare {
            wire.to_owned()
        } else {
            quoted(wire)
        },
        quoted(name)
    )
}
