//! What the reader took an SDK to be, in words: the text of `check --explain`.

use crate::reader::facts::Presence;
use crate::reader::file::Span;
use crate::reader::infer::Candidate;
use crate::reader::names::on_one_line;
use crate::reader::surface::{Field, Part, Payload, Seen, Surface};
use crate::text::prose::{counted, enumerate};

/// How many of the candidates that were passed over are shown.
const MAX_OTHERS: usize = 3;

/// Its lines, indented by their depth.
pub fn explain(surface: &Surface<'_>) -> Vec<String> {
    let choice = &surface.choice;
    let mut lines: Vec<String> = choice
        .chosen
        .iter()
        .map(|it| format!("list of hooks: {}", candidate(it)))
        .collect();
    lines.push(format!(
        "{}: {}",
        if lines.is_empty() {
            "no list of hooks"
        } else {
            "  chosen because"
        },
        choice.reason
    ));
    let others = choice
        .others
        .iter()
        .filter(|it| !it.hooks.is_empty())
        .take(MAX_OTHERS);
    lines.extend(others.map(|it| format!("  passed over: {}", candidate(it))));
    lines.push(match &surface.payloads.wire_evidence {
        Some(evidence) => format!("payloads cross a wire, since {evidence}"),
        None => "payloads stay in the process, so any spelling of a field's name counts".to_owned(),
    });
    for (hook, found) in &surface.hooks {
        let wire = &surface.names.wires()[*hook];
        lines.push(wire.clone());
        let payloads = [
            ("input", &found.input),
            ("output", &found.output),
            ("own part of the output", &found.specific_output),
        ];
        for (label, seen) in payloads {
            match seen {
                Seen::Known(it) => lines.extend(payload(label, it)),
                Seen::Absent(Some(name)) => {
                    lines.push(format!("  {label}: `{name}`, which nothing declares"))
                }
                Seen::Unknown(reason) if label == "input" => {
                    lines.push(format!("  {label}: unknown, since {reason}"))
                }
                _ => {}
            }
        }
        let is_shown_above = |part: Part, has_pattern: bool| {
            matches!(part, Part::Input | Part::Output) && has_pattern
        };
        for series in surface
            .series
            .iter()
            .filter(|it| !is_shown_above(it.part, it.pattern.is_some()))
        {
            if let Some(member) = series.members.get(hook) {
                lines.push(format!(
                    "  {}: {} {}",
                    series.part.id(),
                    series
                        .what
                        .replacen("{}", &on_one_line(member.at.text()), 1),
                    at(member.at)
                ));
            }
        }
    }
    lines
}

fn at(span: Span<'_>) -> String {
    format!("({})", span.place())
}

fn candidate(it: &Candidate<'_>) -> String {
    let listing = &it.listing;
    format!(
        "`{}` {}, with {} as {}",
        listing.name,
        at(listing.at),
        counted(it.hooks.len(), "hook"),
        listing.style.describe()
    )
}

fn payload(label: &str, payload: &Payload<'_>) -> Vec<String> {
    let what = if payload.ty.is_some() {
        ""
    } else {
        "the parameters of "
    };
    let mut lines = vec![format!(
        "  {label}: {what}`{}` {}",
        payload.name,
        at(payload.at)
    )];
    let shown = payload.fields.iter().filter(|it| {
        it.via.is_none_or(|via| via.is_context) && (payload.crosses_wire || it.public)
    });
    let fields: Vec<String> = shown.map(|it| field(it, payload.crosses_wire)).collect();
    lines.extend((!fields.is_empty()).then(|| format!("    {}", fields.join(", "))));
    lines.extend(
        Some(enumerate(
            payload
                .unread
                .iter()
                .chain(payload.opaque.iter().map(|(_, why)| why)),
        ))
        .filter(|it| !it.is_empty())
        .map(|reasons| format!("    and perhaps more, since {reasons}")),
    );
    lines
}

fn field(field: &Field<'_>, crosses_wire: bool) -> String {
    let name = if field.name.is_empty() {
        field.at.text()
    } else {
        &field.name
    };
    let optional = if field.presence == Presence::Optional {
        "?"
    } else {
        ""
    };
    match field.wire_names.first() {
        None if crosses_wire => format!("{name} (not serialized)"),
        Some(wire) if crosses_wire && wire != name => format!("{name}{optional} as \"{wire}\""),
        _ => format!("{name}{optional}"),
    }
}
