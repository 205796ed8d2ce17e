//! Finds the properties that an SDK's payloads lack.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::HashSet;

use super::envelopes::Envelopes;
use super::pairing::{Carrier, Conventions, Pairing, fields_of, pair, style};
use super::{Verdicts, doubts, setting_line};
use crate::commands::check::finding::{Finding, Place, Rule, Severity, Unverified, enumerate};
use crate::config::check::HandWritten;
use crate::reader::facts::TypeExpr;
use crate::reader::infer::shares;
use crate::reader::names::are_similar;
use crate::reader::read::FileKind;
use crate::reader::resolve::Resolved;
use crate::reader::styles::title;
use crate::reader::surface::{self, Payload, SdkHook, Seen, Source, Surface};
use crate::schema::model::{Direction, Field, Kind, Model, TypeId};

/// One object of the schema beside the payload that stands for it.
pub struct Compared<'s, 'a> {
    pub hook: usize,
    pub direction: Direction,
    pub object: TypeId,
    pub properties: Vec<&'s Field>,
    pub payload: Cow<'s, Payload<'a>>,
    pub pairing: Pairing,
    /// False inside an optional object.
    pub required: bool,
    /// The properties whose field has a type for other hooks, and none for this one.
    pub untyped: Vec<usize>,
    /// The types that a field has for this hook, and that nothing declares.
    pub undeclared: Vec<String>,
}

/// How the SDK spells its fields. The second part is set if its types can be serialized, but
/// evidently not for the schema's wire.
pub fn conventions<'s>(
    model: &Model,
    sdk: &'s HandWritten,
    surface: &Surface<'_>,
) -> (Conventions<'s>, bool) {
    let conventions = Conventions {
        given: &sdk.field_names,
        any_spelling: surface.payloads.converts_case(),
        has_no_code: surface
            .program
            .files
            .iter()
            .all(|file| file.kind == FileKind::Declarations),
    };
    let (mut misspelt, mut right) = (HashSet::default(), 0);
    for compared in surface
        .payloads
        .evidence_is_weak
        .then(|| compare(model, surface, conventions))
        .into_iter()
        .flatten()
    {
        for (property, carrier) in compared
            .properties
            .iter()
            .zip(&compared.pairing.carriers)
            .filter(|(it, _)| style(&it.wire) != (false, false))
        {
            match carrier {
                Carrier::Misspelt(_) => _ = misspelt.insert(&property.wire),
                Carrier::Field(_) => right += 1,
                _ => {}
            }
        }
    }
    let is_other_casing = shares::is_other_casing(misspelt.len(), right);
    (
        Conventions {
            any_spelling: conventions.any_spelling || is_other_casing,
            ..conventions
        },
        is_other_casing,
    )
}

/// Each payload of each hook, and each object inside one that has a type of its own for that hook.
pub fn compare<'s, 'a>(
    model: &'s Model,
    surface: &'s Surface<'a>,
    conventions: Conventions<'_>,
) -> Vec<Compared<'s, 'a>> {
    let envelopes = Envelopes::new(model, surface, conventions);
    let mut all = Vec::new();
    for (hook, found) in surface.hooks.range(..surface.wanted) {
        for (direction, object) in model.hooks[*hook].payloads() {
            let Seen::Known(payload) = found.payload(direction) else {
                continue;
            };
            let mut seen = HashSet::from_iter([object]);
            let payload = with_specific_part(model, found, direction, object, payload);
            let payload = envelopes.open(*hook, direction, &fields_of(model, object), payload);
            let mut pending = vec![(object, payload, true)];
            while let Some((object, payload, required)) = pending.pop() {
                let properties = fields_of(model, object);
                let pairing = pair(&properties, &payload, conventions);
                let (mut untyped, mut undeclared) = (Vec::new(), Vec::new());
                for (at, (property, carrier)) in
                    properties.iter().zip(&pairing.carriers).enumerate()
                {
                    let (Carrier::Field(field), Some(inner)) = (
                        carrier,
                        property
                            .ty
                            .non_null()
                            .named()
                            .filter(|id| model.object(*id).is_some()),
                    ) else {
                        continue;
                    };
                    match own_part(
                        surface,
                        *hook,
                        direction,
                        &payload.fields[*field],
                        is_tagged(model, inner),
                    ) {
                        Seen::Known(part) if seen.insert(inner) => {
                            pending.push((inner, part, required && property.required))
                        }
                        Seen::Absent(None) => untyped.push(at),
                        Seen::Absent(Some(name)) => undeclared.push(name),
                        _ => {}
                    }
                }
                all.push(Compared {
                    hook: *hook,
                    direction,
                    object,
                    properties,
                    payload,
                    pairing,
                    required,
                    untyped,
                    undeclared,
                });
            }
        }
    }
    all
}

/// Whether an object has a constant that is a hook's name, as the hook's own part of an output does.
fn is_tagged(model: &Model, object: TypeId) -> bool {
    let mut constants = fields_of(model, object)
        .into_iter()
        .flat_map(|it| &it.constant);
    constants.any(|value| {
        value
            .as_str()
            .is_some_and(|wire| model.hook(wire).is_some())
    })
}

/// A shared output, with the fields of the hook's own part unless the schema nests them.
fn with_specific_part<'s, 'a>(
    model: &Model,
    found: &SdkHook<'a>,
    direction: Direction,
    object: TypeId,
    payload: &'s Payload<'a>,
) -> Cow<'s, Payload<'a>> {
    let is_object = |id: TypeId| model.object(id).is_some();
    let holds_object = |id: TypeId| match &model.def(id).kind {
        Kind::Union(union) => {
            (union.variants.iter()).any(|it| it.ty.named().is_some_and(is_object))
        }
        _ => is_object(id),
    };
    let has_nested = || {
        let mut properties = fields_of(model, object).into_iter();
        properties.any(|it| it.ty.non_null().named().is_some_and(holds_object))
    };
    match found
        .specific_output
        .known()
        .filter(|_| direction == Direction::Output && !has_nested())
    {
        Some(part) => Cow::Owned(Payload {
            fields: [&part.fields[..], &payload.fields].concat(),
            ..payload.clone()
        }),
        None => Cow::Borrowed(payload),
    }
}

/// The type that a field has for this hook alone: one that is named after it or tagged with it.
/// It is `Absent(None)` if the field has such types for other hooks only.
fn own_part<'s, 'a>(
    surface: &'s Surface<'a>,
    hook: usize,
    direction: Direction,
    field: &surface::Field<'a>,
    is_tagged: bool,
) -> Seen<Cow<'s, Payload<'a>>> {
    let (program, names, found) = (surface.program, &surface.names, &surface.hooks[&hook]);
    let mut written = field.ty.clone();
    while let TypeExpr::Nullable(inner) | TypeExpr::List(inner) = written.expr {
        written = written.with(inner);
    }
    // Following the type may parse a large file, which only a type for one hook is worth.
    if !is_tagged && written.name().is_none_or(|name| names.find(name).is_none()) {
        return Seen::Unknown(String::new());
    }
    let variants = |ty: Resolved<'a>| match &ty {
        Resolved::Declared(decl, inside) if !decl.ty.variants.is_empty() => decl
            .ty
            .variants
            .iter()
            .filter_map(|it| {
                Some((
                    names.by_spelling(&it.name),
                    program.declaration_of(&inside.with(it.payload.as_ref()?)),
                ))
            })
            .collect(),
        _ => vec![(None, ty)],
    };
    let mut others = 0;
    for (by_variant, ty) in program
        .alternatives(program.declaration_of(&written))
        .into_iter()
        .flat_map(variants)
    {
        let name = ty
            .decl()
            .map(|it| title(it, Some(names)))
            .or_else(|| ty.name().map(str::to_owned));
        let read = || surface.payloads.read(&ty, direction, field.at);
        let by_tag = || {
            read()
                .fields
                .iter()
                .find_map(|it| names.by_wire(&program.literal_of(&it.ty)?))
        };
        match (
            by_variant
                .or_else(|| Some(names.find(name.as_ref()?)?.0))
                .or_else(by_tag),
            &ty,
        ) {
            (Some(it), Resolved::Undeclared(name)) if it == hook => {
                return Seen::Absent(Some((*name).to_owned()));
            }
            (Some(it), _)
                if it == hook
                    && (is_tagged
                        || direction == Direction::Output
                        || found.input.known().is_some_and(|it| it.is_own)) =>
            {
                let mut part = read();
                part.name = name.unwrap_or_else(|| field.name.clone());
                return Seen::Known(Cow::Owned(part));
            }
            (Some(it), _) if it != hook => others += 1,
            _ => {}
        }
    }
    match found
        .specific_output
        .known()
        .filter(|_| is_tagged && direction == Direction::Output)
    {
        Some(part) => Seen::Known(Cow::Borrowed(part)),
        None if is_tagged && others > 0 => Seen::Absent(None),
        None => Seen::Unknown(String::new()),
    }
}

pub fn check(model: &Model, sdk: &HandWritten, surface: &Surface<'_>, verdicts: &mut Verdicts) {
    let (conventions, is_other_casing) = conventions(model, sdk, surface);
    if is_other_casing {
        let message = "its payload types can be serialized, but under names of another case than the schema's, so any spelling was accepted; set `wire = true` in its [[sdk]] if they are sent";
        verdicts
            .unverified
            .push(Unverified::new(None, None, None, message.to_owned()));
    }
    verdicts.unverified.extend(unread_payloads(model, surface));
    let mut all = compare(model, surface, conventions);
    for compared in &mut all {
        doubts::decoders::doubt_if_relayed(surface, conventions, compared);
    }
    doubts::payloads::doubt_if_all_miss(&mut all);
    // A serializer may add a constant itself, so one counts only if some type declares it.
    let carried = all
        .iter()
        .flat_map(|it| it.properties.iter().zip(&it.pairing.carriers));
    let constants: HashSet<&str> = carried
        .filter(|(it, carrier)| it.constant.is_some() && matches!(carrier, Carrier::Field(_)))
        .map(|(it, _)| it.wire.as_str())
        .collect();
    let mut gaps: BTreeMap<(usize, &str), Vec<Finding>> = BTreeMap::new();
    for compared in &all {
        let wire = &model.hooks[compared.hook].wire;
        let is_this_gap =
            |it: &Finding| it.rule == Rule::IncompleteHook && it.hook.as_ref() == Some(wire);
        if let Some(name) = compared
            .undeclared
            .first()
            .filter(|_| !verdicts.findings.iter().any(is_this_gap))
        {
            let message = format!(
                "`{wire}` is incomplete in the {} SDK: it lacks the type `{name}`",
                sdk.lang.title()
            );
            verdicts.findings.push(Finding {
                parts: vec![compared.direction.into()],
                ..Finding::new(
                    Rule::IncompleteHook,
                    Some(wire),
                    compared.payload.at.place(),
                    message,
                )
            });
        }
        for (at, (property, carrier)) in compared
            .properties
            .iter()
            .zip(&compared.pairing.carriers)
            .enumerate()
        {
            match carrier {
                _ if property.constant.is_some() && !constants.contains(property.wire.as_str()) => {
                }
                Carrier::Unknown(reason) => {
                    let message = format!(
                        "cannot tell whether `{}` has `{}`: {reason}",
                        compared.payload.name, property.wire
                    );
                    verdicts.unverified.push(Unverified::new(
                        Some(wire),
                        Some(&property.wire),
                        Some(compared.payload.at.place()),
                        message,
                    ));
                }
                Carrier::Field(_) | Carrier::Key if !compared.untyped.contains(&at) => {}
                _ => gaps
                    .entry((compared.hook, &property.wire))
                    .or_default()
                    .push(missing_field(wire, compared, at)),
            }
        }
    }
    // The input and the output may both lack a property of one name.
    let merge = |mut same: Vec<Finding>| {
        same.sort_by_key(|it| it.severity);
        same.into_iter().reduce(|mut first, other| {
            first.message = format!("{}; {}", first.message, other.message);
            first.steps.extend(other.steps);
            first
        })
    };
    verdicts
        .findings
        .extend(gaps.into_values().filter_map(merge));
}

/// The payloads that have properties in the schema, and could not be compared at all.
fn unread_payloads(model: &Model, surface: &Surface<'_>) -> Vec<Unverified> {
    let mut unverified = Vec::new();
    for (hook, found) in surface.hooks.range(..surface.wanted) {
        for (direction, object) in model.hooks[*hook]
            .payloads()
            .filter(|(_, it)| !fields_of(model, *it).is_empty())
        {
            let is_reported = || {
                surface.series.iter().any(|it| {
                    it.part == direction.into() && super::parts::lacks(model, surface, it, *hook)
                })
            };
            let reason = match found.payload(direction) {
                Seen::Unknown(reason) => reason.clone(),
                Seen::Absent(Some(name)) if !is_reported() => {
                    format!("nothing declares its type `{name}`")
                }
                Seen::Absent(None) if !is_reported() => "no type was found for it".to_owned(),
                _ => continue,
            };
            let properties = enumerate(
                fields_of(model, object)
                    .iter()
                    .map(|it| format!("`{}`", it.wire)),
            );
            let message = format!(
                "cannot tell whether the {} has {properties}: {reason}",
                direction.word().to_lowercase()
            );
            unverified.push(Unverified::new(
                Some(&model.hooks[*hook].wire),
                None,
                found.member.as_ref().map(|it| it.at.place()),
                message,
            ));
        }
    }
    unverified
}

fn missing_field(hook: &str, compared: &Compared<'_, '_>, at: usize) -> Finding {
    let (property, payload) = (compared.properties[at], &compared.payload);
    let required = compared.required && property.required && !compared.untyped.contains(&at);
    let (name, wire, kind) = (
        &payload.name,
        &property.wire,
        if required { "required" } else { "optional" },
    );
    let lacks = format!("`{name}` lacks the {kind} property `{wire}`");
    let (message, place): (String, Place) = match &compared.pairing.carriers[at] {
        Carrier::Misspelt(field) => {
            let field = &payload.fields[*field];
            let why = match field.wire_names.first() {
                None => "is not serialized".to_owned(),
                Some(other) if *other == field.name => {
                    "has another name on the wire, and nothing renames it".to_owned()
                }
                Some(other) => format!("is `{other}` on the wire"),
            };
            (
                format!("{lacks}: its member `{}` {why}", field.name),
                field.at.place(),
            )
        }
        Carrier::Field(_) => (
            format!("`{name}` has no type for the {kind} property `{wire}` of `{hook}`"),
            payload.at.place(),
        ),
        _ => (lacks, payload.at.place()),
    };
    let mut finding = Finding {
        severity: if required {
            Severity::Error
        } else {
            Severity::Warning
        },
        field: Some(wire.clone()),
        path: Some(Finding::path_in(compared.direction, wire)),
        ..Finding::new(Rule::MissingField, Some(hook), place, message)
    };
    let spare = compared.pairing.spare.iter().map(|at| &payload.fields[*at]);
    let is_candidate = |it: &&surface::Field| {
        !it.name.is_empty()
            && (it.public || matches!(it.source, Source::Declared(..)) && payload.crosses_wire)
    };
    let mut similar = spare
        .filter(is_candidate)
        .filter(|it| are_similar(&it.name, wire) || are_similar(&it.name, &property.name));
    if let (Carrier::Absent, Some(field), None) = (
        &compared.pairing.carriers[at],
        similar.next(),
        similar.next(),
    ) {
        let line = setting_line("field-names", wire, &field.name);
        finding.suggest(
            format!(
                "if `{}` is this property, add `{line}` to its [[sdk]]",
                field.name
            ),
            field.at.place(),
        );
    }
    finding
}
