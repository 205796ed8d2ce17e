//! What `fix` has written only in part, though `check` finds nothing missing.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::arguments::takes;
use super::attempt::Gap;
use super::workbench::Workbench;
use super::{Left, Subject};
use crate::commands::check::finding::Part;
use crate::commands::check::sdk::pairing::fields_of;
use crate::reader::facts::{Extent, FieldDecl};
use crate::reader::surface::{Seen, Surface};
use crate::schema::model::{Direction, Model};
use crate::text::lang::Lang;

pub fn unfinished(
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
    let hooks = Vec::from_iter(wanted.iter().filter(|(_, field)| field.is_none()));
    let undeclared = hooks.iter().flat_map(|it| undeclared(model, surface, it));
    noted
        .chain(miscalled(model, bench, surface, &hooks))
        .chain(undeclared)
        .chain(hooks.iter().flat_map(|it| never_set(model, surface, it)))
        .collect()
}

/// The payloads that the schema gives a new hook, and that it did not get.
fn undeclared(model: &Model, surface: &Surface<'_>, gap: &Gap) -> Vec<Left> {
    let left = |(direction, object)| {
        let found = surface.hooks.get(&gap.0)?;
        let is_lacking = match found.payload(direction) {
            Seen::Known(_) => false,
            Seen::Absent(name) => name.is_none(),
            Seen::Unknown(_) => direction == Direction::Input,
        };
        let (place, part) = (
            found.member.as_ref()?.at.place(),
            Part::from(direction).id(),
        );
        (is_lacking && !fields_of(model, object).is_empty()).then(|| Left {
            subject: Subject::of(model, gap),
            place,
            reason: format!("its {part} is not declared, since no other hook shows how"),
        })
    };
    model.hooks[gap.0].payloads().filter_map(left).collect()
}

/// The fields of a new hook's classes that need a value, and that no constructor gives one.
fn never_set(model: &Model, surface: &Surface<'_>, gap: &Gap) -> Vec<Left> {
    let found = surface.hooks.get(&gap.0).into_iter();
    let payloads = found
        .flat_map(|it| [&it.input, &it.output])
        .filter_map(Seen::known);
    let mut left = Vec::new();
    for decl in payloads.filter(|it| it.is_own).filter_map(|it| it.decl()) {
        let methods = decl.ty.methods.iter().filter(|it| it.is_constructor);
        let constructors = Vec::from_iter(methods.map(|it| decl.file.span(it.extent)));
        let is_unset = |field: &&FieldDecl| {
            let text = decl.file.slice(field.extent);
            let needs_value = match decl.file.lang {
                Lang::Node => text.contains(&format!("{}:", field.name)),
                Lang::Java => text.contains("final "),
                _ => false,
            };
            let mut names = constructors.iter().flat_map(|it| it.atoms());
            needs_value
                && !text.contains(" = ")
                && !constructors.is_empty()
                && names.all(|(_, it)| it != field.name)
        };
        left.extend(decl.ty.fields.iter().find(is_unset).map(|_| Left {
            subject: Subject::of(model, gap),
            place: constructors[0].place(),
            reason:
                "its fields are declared, but this constructor does not set them all".to_owned(),
        }));
    }
    left
}

/// Where C# or Java builds a new hook's payload with arguments that no constructor takes.
fn miscalled(model: &Model, bench: &Workbench, surface: &Surface<'_>, hooks: &[&Gap]) -> Vec<Left> {
    let mut payloads = HashMap::default();
    for gap in hooks {
        let found = surface.hooks.get(&gap.0).into_iter();
        let types = found
            .flat_map(|it| [&it.input, &it.output])
            .filter_map(|it| it.known()?.decl());
        let by_position = types.filter(|it| matches!(it.file.lang, Lang::Dotnet | Lang::Java));
        payloads.extend(by_position.map(|it| (format!("new {}", it.name()), (*gap, it))));
    }
    let mut left = Vec::new();
    for (_, file) in bench.changes() {
        for (at, _) in file.text.match_indices("new ") {
            let head = file.text[at..]
                .split(['(', '\n'])
                .next()
                .unwrap_or_default();
            let Some((gap, payload)) = payloads.get(head) else {
                continue;
            };
            let name = Extent {
                start: (at + "new ".len()) as u32,
                end: (at + head.len()) as u32,
            };
            let call = file.root().parent_of(name);
            let count = call
                .and_then(|it| it.field("arguments"))
                .map(|it| it.children().len());
            left.extend(count.filter(|it| !takes(*payload, *it)).map(|_| Left {
                subject: Subject::of(model, gap),
                place: file.span(name).place(),
                reason: "this call has a sibling's arguments; pass this hook's fields".to_owned(),
            }));
        }
    }
    left
}
