//! Pairs the properties of a schema's object with the fields of an SDK's payload.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::reader::infer::shares;
use crate::reader::names::key;
use crate::reader::read::FileKind;
use crate::reader::surface::{self, Payload, Source};
use crate::schema::model::{Field, Kind, Model, TypeId};

/// What a payload has for one property. The numbers are indexes of [`Payload::fields`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Carrier {
    Field(usize),
    /// The serializer or the type's own codec handles the key, for no field that is known.
    Key,
    /// This field is meant to be it, and has another name on the wire.
    Misspelt(usize),
    Unknown(String),
    Absent,
}

impl Carrier {
    /// Whether the payload is seen to have nothing under the property's wire name.
    pub fn is_lacking(&self) -> bool {
        matches!(self, Self::Absent | Self::Misspelt(_))
    }
}

/// What holds for all payloads of one SDK.
#[derive(Clone, Copy)]
pub struct Conventions<'s> {
    /// By wire name, the members that the config says carry a property.
    pub given: &'s BTreeMap<String, String>,
    /// Whether any spelling of a name counts, even in a payload that crosses a wire.
    pub any_spelling: bool,
    /// Whether the SDK has no code beside its declarations, so that no renaming can be seen.
    pub has_no_code: bool,
}

pub struct Pairing {
    /// One for each property.
    pub carriers: Vec<Carrier>,
    /// The fields that carry none.
    pub spare: Vec<usize>,
}

/// An object's properties, or those that all objects of a union have.
pub fn fields_of(model: &Model, payload: TypeId) -> Vec<&Field> {
    match &model.def(payload).kind {
        Kind::Object(object) => object.fields.iter().collect(),
        Kind::Union(union) => {
            let objects: Vec<_> = union
                .variants
                .iter()
                .filter_map(|it| model.object(it.ty.named()?))
                .collect();
            let first = objects
                .first()
                .into_iter()
                .flat_map(|object| &object.fields);
            first
                .filter(|field| objects.iter().all(|it| it.field(&field.wire).is_some()))
                .collect()
        }
        Kind::Enum(_) => Vec::new(),
    }
}

pub fn pair(properties: &[&Field], payload: &Payload<'_>, conventions: Conventions<'_>) -> Pairing {
    let fields = reachable(properties, payload);
    let is_exact = payload.crosses_wire && !conventions.any_spelling;
    let mut by_wire: HashMap<&str, usize> = HashMap::default();
    let (mut by_folded_wire, mut by_name, mut by_other_name) =
        (HashMap::default(), HashMap::default(), HashMap::default());
    for (at, field) in fields.iter().rev().copied() {
        if is_exact || field.public || field.is_mapped_by_code {
            by_name.insert(key(&field.name), at);
            by_other_name.extend(field.wire_names.iter().map(|it| (key(it), at)));
        }
        by_wire.extend(field.wire_names.iter().map(|it| (it.as_str(), at)));
        by_folded_wire.extend(
            field
                .wire_names
                .iter()
                .filter(|_| field.any_case)
                .map(|it| (it.to_lowercase(), at)),
        );
    }
    let alike = |property: &Field| {
        [&property.wire, &property.name]
            .into_iter()
            .find_map(|name| by_name.get(&key(name)).copied())
    };
    let direct = |property: &&Field| {
        let given = || {
            conventions
                .given
                .get(&property.wire)
                .and_then(|name| fields.iter().find(|(_, it)| it.name == *name))
                .map(|(at, _)| *at)
        };
        let on_wire = || {
            by_wire
                .get(property.wire.as_str())
                .or_else(|| by_folded_wire.get(&property.wire.to_lowercase()))
                .copied()
        };
        match (is_exact, payload.crosses_wire) {
            (true, _) => on_wire().or_else(given),
            (false, true) => on_wire().or_else(|| alike(property)).or_else(given),
            (false, false) => alike(property).or_else(given),
        }
    };
    let mut found: Vec<Option<usize>> = properties.iter().map(direct).collect();
    let mut taken: HashSet<usize> = found.iter().flatten().copied().collect();
    // A parameter also counts by the name of its type, unless its own name makes it another field.
    for (property, found) in properties
        .iter()
        .zip(&mut found)
        .filter(|(_, it)| it.is_none() && !is_exact)
    {
        *found = [&property.wire, &property.name]
            .into_iter()
            .find_map(|name| by_other_name.get(&key(name)).copied())
            .filter(|at| taken.insert(*at));
    }
    let spare: Vec<usize> = fields
        .iter()
        .map(|(at, _)| *at)
        .filter(|at| !taken.contains(at))
        .collect();

    let kept_styles: HashSet<_> = properties
        .iter()
        .zip(&found)
        .filter(|(_, it)| it.is_some())
        .map(|(it, _)| style(&it.wire))
        .collect();
    let unnamed = spare.iter().map(|at| &payload.fields[*at]).any(|it| {
        matches!(it.source, Source::Parameter) && it.name.is_empty() && !is_opened(payload, it)
    });
    let carrier = |(property, found): (&&Field, Option<usize>)| {
        if let Some(at) = found {
            return Carrier::Field(at);
        }
        if payload.other_keys.contains(&property.wire)
            && (!spare.is_empty() || taken.is_empty() || property.constant.is_some())
        {
            return Carrier::Key;
        }
        if let Some(at) = alike(property).filter(|at| !taken.contains(at)) {
            let field = &payload.fields[at];
            // Code that changed the case of one key would change that of the others like it.
            let may_be_renamed = key(&field.name) != key(&property.wire)
                || field.name == property.name
                || !kept_styles.contains(&style(&property.wire));
            return match conventions.has_no_code
                && field.at.file.kind == FileKind::Declarations
                && may_be_renamed
            {
                true => Carrier::Unknown(format!(
                    "code that is not in the package may rename it to `{}`",
                    field.name
                )),
                false => Carrier::Misspelt(at),
            };
        }
        // A parameter that is one of the properties is not what holds the others.
        let mut holders = payload.opaque.iter().filter(|(at, _)| !taken.contains(at));
        match payload
            .unread
            .first()
            .or(holders.next().map(|(_, why)| why))
        {
            Some(reason) => Carrier::Unknown(reason.clone()),
            None if unnamed => {
                Carrier::Unknown("it may be one of the parameters, which have no names".to_owned())
            }
            None => Carrier::Absent,
        }
    };
    Pairing {
        carriers: properties.iter().zip(found).map(carrier).collect(),
        spare,
    }
}

/// Whether a parameter is a context whose members are among the fields.
fn is_opened(payload: &Payload<'_>, parameter: &surface::Field<'_>) -> bool {
    let mut after = payload
        .fields
        .iter()
        .skip_while(|it| !std::ptr::eq(*it, parameter))
        .skip(1);
    after
        .next()
        .and_then(|it| it.via)
        .is_some_and(|via| via.is_context)
        && payload.fields.iter().filter(|it| it.via.is_none()).count() == 1
}

/// The fields that count, the nearest first. Those of a parameter count only if it is a context.
fn reachable<'p, 'a>(
    properties: &[&Field],
    payload: &'p Payload<'a>,
) -> Vec<(usize, &'p surface::Field<'a>)> {
    let wanted: HashSet<String> = properties.iter().map(|it| key(&it.wire)).collect();
    let own: HashSet<String> = payload
        .fields
        .iter()
        .filter(|it| it.via.is_none())
        .map(|it| key(&it.name))
        .collect();
    let mut matches: HashMap<usize, HashSet<String>> = HashMap::default();
    for field in payload.fields.iter().filter(|it| it.public) {
        if let (Some(via), name) = (field.via, key(&field.name))
            && wanted.contains(&name)
            && !own.contains(&name)
        {
            matches.entry(via.position).or_default().insert(name);
        }
    }
    let counts = |field: &surface::Field| {
        field.via.is_none_or(|via| {
            via.is_context || shares::is_context(matches.get(&via.position).map_or(0, HashSet::len))
        })
    };
    let mut fields: Vec<_> = payload
        .fields
        .iter()
        .enumerate()
        .filter(|(_, it)| counts(it))
        .collect();
    fields.sort_by_key(|(_, it)| it.via.is_some());
    fields
}

/// How a name sets its words apart: by separators, by capitals, or both.
pub fn style(name: &str) -> (bool, bool) {
    (name.contains(['_', '-']), name.contains(char::is_uppercase))
}
