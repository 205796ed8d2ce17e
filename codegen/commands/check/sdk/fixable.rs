//! Which findings `hookgen fix` can write, as far as the description of an SDK tells.

use crate::commands::check::finding::{Finding, Rule};
use crate::reader::facts::{Body, Form, Presence};
use crate::reader::file::Author;
use crate::reader::read::FileKind;
use crate::reader::styles::{Listing, Style};
use crate::reader::surface::{Field, Part, Source, Surface};
use crate::text::lang::Lang;

pub const NEEDS_PARAMETER: &str = "one more parameter would break the handlers that users have written, and only you know whether the type of another should hold it";

/// Why `fix` must leave a missing hook, part or field to people. `is_named` is set if the user has
/// named it with `--hook` or `--field`.
pub fn refusal(surface: &Surface<'_>, finding: &Finding, is_named: bool) -> Option<&'static str> {
    let listing = surface.choice.chosen.first().map(|it| &it.listing);
    let file = listing.map(|it| it.at.file);
    let needs_member =
        finding.rule == Rule::MissingHook || finding.parts.contains(&Part::Registration);
    if finding.suggestion.is_some() && !is_named {
        Some(
            "the SDK may have it under another name, which `hookgen check` shows; if not, name it with --hook or --field",
        )
    } else if file.is_some_and(|it| it.author != Author::Person || it.kind != FileKind::Source) {
        Some("these files are the output of a generator or a compiler")
    } else if finding.rule == Rule::MissingField && takes_parameters(surface, finding) {
        Some(NEEDS_PARAMETER)
    } else if finding.rule == Rule::MissingField {
        finding
            .message
            .contains(": its member `")
            .then_some("it has a member for this property, under another name on the wire")
    } else if surface
        .hooks
        .keys()
        .filter(|it| finding.hook.as_ref() != Some(&surface.names.wires()[**it]))
        .nth(1)
        .is_none()
    {
        Some("it takes two other hooks to show how the SDK writes one")
    } else if needs_member && listing.is_some_and(|it| must_be_implemented(surface, it)) {
        Some("a new member without a default would break the types that implement this interface")
    } else {
        None
    }
}

/// Whether a finding is about an input that handlers take as a list of parameters.
fn takes_parameters(surface: &Surface<'_>, finding: &Finding) -> bool {
    let hook = finding
        .hook
        .as_deref()
        .and_then(|it| surface.names.by_wire(it));
    let input = hook.and_then(|it| surface.hooks.get(&it)?.input.known());
    let is_passed = |it: &Field| it.via.is_some() || matches!(it.source, Source::Parameter);
    finding.parts == [Part::Input]
        && input.is_some_and(|it| it.decl().is_none() && it.fields.iter().all(is_passed))
}

/// Whether users' types must have each member of a listing.
fn must_be_implemented(surface: &Surface<'_>, listing: &Listing<'_>) -> bool {
    let Some(decl) = listing
        .decl
        .filter(|it| it.ty.public && listing.style.registers_by_member())
    else {
        return false;
    };
    let is_hook = |name: &str| listing.hooks().take(64).any(|(_, it)| it.name == name);
    let is_optional = |at: u32| decl.file.text[at as usize..].starts_with('?');
    let mut methods = decl
        .ty
        .methods
        .iter()
        .filter(|it| is_hook(&it.name))
        .peekable();
    let mut fields = decl
        .ty
        .fields
        .iter()
        .filter(|it| is_hook(&it.name))
        .peekable();
    let has_abstract = listing.style == Style::Methods
        && methods.peek().is_some()
        && methods.all(|it| it.body == Body::Abstract && !is_optional(it.at.end));
    let is_filled_in = decl.ty.form == Form::Interface && decl.file.lang == Lang::Node;
    has_abstract
        || (is_filled_in
            && fields.peek().is_some()
            && fields.all(|it| it.presence == Presence::Required)
            && !is_event_map(surface, decl.name()))
}

/// Whether TypeScript only looks handlers' types up in a type, as in `keyof Events` and
/// `Emitter<Events>`, and takes no value of it, as in `events: Events`.
fn is_event_map(surface: &Surface<'_>, name: &str) -> bool {
    let (mut is_looked_up, mut is_taken) = (false, false);
    for text in surface.choice.files.iter().map(|it| &it.text) {
        for (at, _) in text.match_indices(name) {
            let (before, after) = (text[..at].trim_end(), &text[at + name.len()..]);
            if !after.starts_with(char::is_alphanumeric) {
                is_looked_up |= before.ends_with("keyof") || before.ends_with("Emitter<");
                is_taken |= before.ends_with(':') && !after.starts_with('[');
            }
        }
    }
    is_looked_up && !is_taken
}
