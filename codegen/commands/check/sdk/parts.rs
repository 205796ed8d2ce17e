//! Holds each hook to what the SDK has for its other hooks.

use super::doubts::{Doubts, enabled, fired};
use super::{Verdicts, setting_line};
use crate::commands::check::finding::{Finding, Part, Place, Rule, Unverified, enumerate};
use crate::commands::check::sdk::pairing::fields_of;
use crate::config::check::HandWritten;
use crate::reader::names::{are_similar, without_role_words};
use crate::reader::surface::{Leftover, Seen, Series, Surface};
use crate::reader::variants::is_qualifier;
use crate::schema::model::{Direction, Model, Origin};
use crate::text::naming::{pascal, words};

/// Past this many missing hooks times leftovers, no similar names are looked for.
const MAX_COMPARISONS: usize = 100_000;

pub fn check(model: &Model, sdk: &HandWritten, surface: &Surface<'_>, verdicts: &mut Verdicts) {
    let homes: Vec<Option<Place>> = surface
        .series
        .iter()
        .map(|it| Some(it.last()?.at.place()))
        .collect();
    let title = sdk.lang.title();
    let looks_for_similar = (model.hooks.len() - surface.hooks.range(..surface.wanted).count())
        * surface.leftovers.len()
        <= MAX_COMPARISONS;
    let mut suggested = Vec::new();
    let doubts = Doubts::new(surface);
    for (hook, wire) in model.hooks.iter().map(|it| &it.wire).enumerate() {
        let called = match surface.names.is_shortened(hook) {
            true => surface.names.called(hook).join("_"),
            false => wire.clone(),
        };
        let lacking: Vec<(&Series, &Place)> = surface
            .series
            .iter()
            .zip(homes.iter())
            .filter(|(series, _)| lacks(model, surface, series, hook))
            .filter_map(|(series, home)| Some((series, home.as_ref()?)))
            .collect();
        let doubt = match surface.hooks.get(&hook) {
            None => doubts.of_missing(hook),
            Some(it) if it.member.is_none() => doubts.of_unlisted(hook, lacking.is_empty()),
            Some(_) => match lacking[..] {
                [(table, _)] if table.part == Part::Dispatch => fired::apart(surface, table, hook),
                [] => doubts.of_complete(hook),
                _ => enabled::apart(surface, lacking.iter().map(|(it, _)| *it), hook),
            },
        };
        if let Some((at, why)) = doubt {
            let doubt = Unverified::new(Some(wire), None, Some(at.place()), why);
            verdicts.unverified.push(doubt);
            continue;
        }
        let steps = lacking
            .iter()
            .map(|(series, home)| {
                (
                    format!("{}: {}", series.part.id(), series.describe(&called)),
                    (*home).clone(),
                )
            })
            .collect();
        let mut finding = if surface.hooks.contains_key(&hook) {
            let Some((_, place)) = lacking.first() else {
                continue;
            };
            let mut parts: Vec<Part> = lacking.iter().map(|(series, _)| series.part).collect();
            parts.dedup();
            let what = enumerate(lacking.iter().map(|(series, _)| series.describe(&called)));
            let message = format!("`{wire}` is incomplete in the {title} SDK: it lacks {what}");
            Finding {
                parts,
                steps,
                ..Finding::new(Rule::IncompleteHook, Some(wire), (*place).clone(), message)
            }
        } else {
            let home = lacking
                .iter()
                .find(|(it, _)| it.part == Part::Registration)
                .or(lacking.first());
            let place =
                home.map_or_else(|| Place::new(&sdk.path, None), |(_, home)| (*home).clone());
            let needs = enumerate(lacking.iter().map(|(series, _)| series.describe(&called)));
            let needs = if needs.is_empty() {
                needs
            } else {
                format!(": it needs {needs}")
            };
            Finding {
                steps,
                ..Finding::new(
                    Rule::MissingHook,
                    Some(wire),
                    place,
                    format!("the {title} SDK has no part of `{wire}`{needs}"),
                )
            }
        };
        let is_unlisted = surface
            .hooks
            .get(&hook)
            .is_none_or(|it| it.member.is_none());
        if let Some(leftover) = similar_leftover(surface, &called, is_unlisted && looks_for_similar)
        {
            let line = setting_line("hook-names", wire, &pascal(&leftover.words));
            finding.suggest(
                format!(
                    "if `{}` is this hook, add `{line}` to its [[sdk]]",
                    leftover.member.name
                ),
                leftover.member.at.place(),
            );
            suggested.push(&leftover.member.name);
        }
        verdicts.findings.push(finding);
    }
    let unclear: Vec<&Leftover> = surface
        .leftovers
        .iter()
        .filter(|it| !suggested.contains(&&it.member.name) && words(&it.member.name) != it.words)
        .collect();
    if let Some(first) = unclear.first() {
        let names = enumerate(unclear.iter().map(|it| format!("`{}`", it.member.name)));
        let message = format!("cannot tell whether these are hooks that the schema lacks: {names}");
        verdicts.unverified.push(Unverified::new(
            None,
            None,
            Some(first.member.at.place()),
            message,
        ));
    }
}

/// Whether a series should have something for a hook, and has nothing.
pub fn lacks(model: &Model, surface: &Surface<'_>, series: &Series<'_>, hook: usize) -> bool {
    let declared = &model.hooks[hook];
    let is_needless = |direction: Direction| {
        let payload = declared.payloads().find(|(it, _)| *it == direction);
        let found = surface.hooks.get(&hook);
        let is_referred_to =
            found.is_some_and(|it| matches!(it.payload(direction), Seen::Absent(Some(_))));
        // A union has no place for a type that the hook does without.
        let has_no_type =
            found.is_some_and(|it| it.member.is_some() && it.payload(direction).known().is_none());
        !is_referred_to
            && found.is_some()
            && payload.is_none_or(|(_, ty)| fields_of(model, ty).is_empty())
            && (series.pattern.is_some() || has_no_type)
    };
    !series.members.contains_key(&hook)
        && !series.exempt.contains(&hook)
        && (!series.is_for_outputs || declared.output.is_some())
        && match series.part {
            Part::Input => !is_needless(Direction::Input),
            Part::Output => !is_needless(Direction::Output),
            // The runtime never sends a hook that the SDK fires itself.
            Part::Dispatch => declared.origin == Origin::Runtime,
            _ => true,
        }
}

/// The one leftover whose name is like that of a hook.
fn similar_leftover<'s, 'a>(
    surface: &'s Surface<'a>,
    wire: &str,
    is_wanted: bool,
) -> Option<&'s Leftover<'a>> {
    let own = words(wire);
    let mut similar = surface.leftovers.iter().filter(|it| {
        is_wanted && may_be_one_hook(without_role_words(&own), without_role_words(&it.words))
    });
    similar.next().filter(|_| similar.next().is_none())
}

/// Whether two names differ only in the form of their words, or in words of the longer one that make
/// no other event of it. A wrong hint would silence a real gap, so `closeOrder` is not offered for
/// `openOrder`, nor `afterCallFailure` for `afterCall`.
fn may_be_one_hook(a: &[String], b: &[String]) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let is_among = |word: &String, all: &[String]| all.iter().any(|it| are_similar(word, it));
    let extra = Vec::from_iter(long.iter().filter(|it| !is_among(it, short)));
    short.iter().all(|it| is_among(it, long))
        && extra.len() <= short.len()
        && !extra.iter().any(|it| is_qualifier(it))
}
