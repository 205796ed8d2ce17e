//! What else the SDK has: members that stand for no known hook, and source that could not be read.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::families::{Families, Family};
use super::lists::registering_names;
use super::signatures::Handling;
use crate::reader::facts::{Operand, Table};
use crate::reader::file::Span;
use crate::reader::infer::Choice;
use crate::reader::names::{HOOK_WORDS, HookNames, has_word, is_role_word, key, most_common};
use crate::reader::resolve::{Decl, Program};
use crate::reader::styles::{Member, Standing, Style, title};
use crate::reader::surface::{Damage, Leftover, SdkHook, Series};
use crate::schema::model::Direction;
use crate::text::naming::words;

/// The members of the list that are named as its hooks are, and stand for none.
pub fn leftovers<'a>(choice: &Choice<'a>) -> Vec<Leftover<'a>> {
    let mut found: BTreeMap<Vec<String>, Member> = BTreeMap::new();
    for listing in choice
        .chosen
        .iter()
        .chain(registering_names(choice))
        .map(|it| &it.listing)
    {
        let Some(((kind, affix), _)) = most_common(
            listing
                .members
                .iter()
                .filter_map(|it| Some((it.kind, it.affix()?))),
        ) else {
            continue;
        };
        for member in listing.members.iter().filter(|it| {
            it.hook.is_none() && it.kind == kind && (it.public || listing.style != Style::Methods)
        }) {
            let by_value = member
                .value
                .as_deref()
                .filter(|_| matches!(listing.style, Style::Names | Style::Table))
                .map(words);
            if let Some(core) = by_value
                .or_else(|| affix.strip(&member.name))
                .filter(|core| !core.iter().all(|word| is_role_word(word)))
            {
                found.entry(core).or_insert_with(|| member.clone());
            }
        }
    }
    found
        .into_iter()
        .map(|(words, member)| Leftover { words, member })
        .collect()
}

/// The wire names of the leftovers that are hooks beyond doubt. An interface also has methods such
/// as `close`, so a member counts only with a second part, or where names are all that an SDK has.
pub fn hooks<'a>(
    program: &'a Program,
    names: &HookNames,
    choice: &Choice<'a>,
    families: &Families<'a>,
    leftovers: &[Leftover<'a>],
) -> Vec<String> {
    let Some(listing) = choice
        .chosen
        .first()
        .map(|it| &it.listing)
        .filter(|_| !leftovers.is_empty())
    else {
        return Vec::new();
    };
    let tables = choice
        .files
        .iter()
        .flat_map(|file| &file.facts().code.tables);
    let texts = |table: &'a Table| {
        table
            .entries
            .iter()
            .flat_map(|it| &it.keys)
            .filter_map(|it| match it {
                Operand::Text(text) => Some(text.as_str()),
                Operand::Name(_) => None,
            })
    };
    let in_tables = tables
        .filter(|table| texts(table).any(|it| names.by_wire(it).is_some()))
        .flat_map(texts);
    let lists = choice.chosen.iter().chain(&choice.others).filter(|it| {
        it.listing.style == Style::Names && it.listing.at.file.author == listing.at.file.author
    });
    let in_lists = lists
        .flat_map(|it| &it.listing.members)
        .filter_map(|it| it.value.as_deref());
    let strings: HashMap<String, &str> =
        in_lists.chain(in_tables).map(|it| (key(it), it)).collect();
    let declared: BTreeSet<String> = choice
        .files
        .iter()
        .flat_map(|file| Decl::all_in(file))
        .map(|it| key(&title(it, Some(names))))
        .collect();
    let patterns = [&families.inputs, &families.handlers]
        .map(|it: &Family| it.pattern().filter(|_| it.is_usual));
    let is_for_hooks = has_word(&listing.name, HOOK_WORDS);
    let wire = |leftover: &Leftover<'a>| {
        let core = leftover.words.concat();
        let own_names = HookNames::new(vec![leftover.words.join("_")], &BTreeMap::new());
        let has_type = !listing.style.lists_types()
            && Handling::of(program, &leftover.member.lead)
                .own_type(program, &own_names, 0, Direction::Input)
                .is_some()
            && families.inputs.is_usual
            || patterns.iter().flatten().any(|(affix, _)| {
                declared
                    .contains(&[affix.before.concat(), core.clone(), affix.after.concat()].concat())
            });
        let string = strings.get(&core).copied();
        let is_only_list = listing.style == Style::Names
            && families.inputs.types.is_empty()
            && listing.standing == Standing::Offered;
        let is_evident = match listing.style.registers_by_member() {
            true => has_type && (string.is_some() || is_for_hooks),
            false => (has_type && string.is_some()) || is_only_list,
        };
        let wire = string.map_or_else(
            || names.spell_like_the_others(&leftover.words),
            str::to_owned,
        );
        (is_evident && names.by_spelling(&wire).is_none()).then_some(wire)
    };
    leftovers.iter().filter_map(wire).collect()
}

/// For each file, the first damage that lies in a part of a hook or has swallowed one.
pub fn damage<'a>(
    names: &HookNames,
    choice: &Choice<'a>,
    hooks: &BTreeMap<usize, SdkHook<'a>>,
    series: &[Series<'a>],
) -> Vec<Damage<'a>> {
    let payloads = hooks
        .values()
        .flat_map(|it| [&it.input, &it.output])
        .filter_map(|it| it.known());
    let parts = series
        .iter()
        .flat_map(|it| it.members.values().map(|it| it.span))
        .chain(payloads.flat_map(|it| &it.fields).map(|it| it.span));
    let parts: Vec<Span> = parts
        .filter(|it| !it.file.facts().damage.is_empty())
        .collect();
    // A hook such as `error` has too common a name for a mere mention to tell anything.
    let is_hook = |text: &str| {
        names.find(text).is_some_and(|(hook, affix)| {
            words(&names.wires()[hook]).len() > 1
                || (!affix.is_empty() && affix.has_only_role_words())
        })
    };
    let files = choice
        .files
        .iter()
        .copied()
        .chain(parts.iter().map(|it| it.file));
    let mut damaged = BTreeMap::new();
    for file in files.filter(|file| !file.facts().damage.is_empty()) {
        damaged.entry(&file.relative).or_insert_with(|| {
            let mut spans = file.facts().damage.iter().map(|extent| file.span(*extent));
            spans.find(|span| {
                span.atoms().any(|(_, text)| is_hook(text))
                    || parts
                        .iter()
                        .any(|part| part.file.is(file) && part.extent.touches(span.extent))
            })
        });
    }
    let is_whole = |hook: usize| {
        let has = |it: &Series| {
            it.is_for_outputs || it.members.contains_key(&hook) || it.exempt.contains(&hook)
        };
        hooks.contains_key(&hook) && series.iter().all(has)
    };
    let judge = |span: Span<'a>| {
        let mut named = span.atoms().filter_map(|(_, text)| names.find(text));
        Damage {
            span,
            is_apart: !parts.iter().any(|it| it.file.is(span.file))
                && named.all(|(hook, _)| is_whole(hook)),
        }
    };
    damaged.into_values().flatten().map(judge).collect()
}
