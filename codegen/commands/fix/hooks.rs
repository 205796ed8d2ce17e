//! Writes the parts of a hook that an SDK lacks, each as a copy of a sibling's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use foldhash::HashMap;

use super::attributes::is_deprecated;
use super::context::{Context, Obstacle, is_plain_name};
use super::derives::hand_made;
use super::edits::{Edit, Edits, Insertion, Piece, apply, breaks_after, breaks_around, reindent};
use super::notes;
use super::order::{holds_names, sorted_slot};
use super::outline::indent_at;
use super::references::is_needless_import;
use super::templates::oddities;
use super::units::{Family, Unit};
use crate::commands::check::sdk::pairing::fields_of;
use crate::commands::check::sdk::parts::lacks;
use crate::reader::facts::{Body, Function};
use crate::reader::file::File;
use crate::reader::infer::shares;
use crate::reader::names::{direction_of, most_common};
use crate::reader::styles::Lead;
use crate::reader::surface::{Occurrence, Part, Series};
use crate::schema::model::{Field, Origin};
use crate::text::lang::Lang;
use crate::text::paths::Place;

/// How many siblings are compared with a new hook. In a larger SDK, they are the last ones.
pub const MAX_SIBLINGS: usize = 64;

/// A sibling's unit, and the edits that make it the new hook's.
pub type Copied<'c, 't> = (&'c Unit<'t>, Vec<Edit>);

/// A family, and what is known of it.
pub struct Convention<'c, 't> {
    pub family: &'c Family<'t>,
    /// The series of which it is the code.
    pub series: Option<&'t Series<'t>>,
    /// For each sibling, its member's [`Context::form`].
    pub forms: BTreeMap<usize, String>,
    /// Whether only hooks with an output are in it.
    pub is_for_outputs: bool,
    /// Whether it lists what the package exports.
    pub exports: bool,
    /// The end of each list in which it has members, by the list's file and start.
    ends: HashMap<(*const File, u32), Insertion>,
}

pub struct HookWriter<'c, 't> {
    pub context: &'c Context<'t>,
    pub conventions: Vec<Convention<'c, 't>>,
    pub siblings: Vec<usize>,
    /// Those with a declaration that an attribute marks as deprecated, as it would mark a copy.
    pub deprecated: BTreeSet<usize>,
    /// Those whose payload has an `impl` of its own for a trait that most others derive.
    pub hand_made: BTreeSet<usize>,
    /// Those whose member users must implement, as they would have to implement a copy.
    pub compulsory: BTreeSet<usize>,
    /// Each sibling's properties for which most of the others have a field of another type.
    pub oddities: HashMap<usize, Vec<&'t str>>,
}

impl<'c, 't> HookWriter<'c, 't> {
    pub fn new(context: &'c Context<'t>) -> Self {
        let (surface, layout) = (context.surface, context.layout());
        let present: Vec<usize> = surface.hooks.keys().copied().collect();
        let siblings = Vec::from_iter(present.iter().rev().take(MAX_SIBLINGS).rev().copied());
        let with_output = BTreeSet::from_iter(
            present
                .iter()
                .copied()
                .filter(|it| has_output(context, *it)),
        );
        let convention = |family: &'c Family<'t>| {
            let (_, first) = family.members.first_key_value()?;
            let count = family.members.len();
            let holds = |series: &&Series| {
                let inside = |(hook, unit): (&usize, &Unit)| {
                    series
                        .members
                        .get(hook)
                        .is_some_and(|it| unit.holds(it.at.file, it.at.extent.start))
                };
                let held = family
                    .members
                    .iter()
                    .take(MAX_SIBLINGS)
                    .filter(|it| inside(*it))
                    .count();
                // Mixins or a partial class share the members out. A new one goes with the last.
                let holds_last = || {
                    let last = series.last().map(|it| it.at);
                    let mut units = family.members.values();
                    last.is_some_and(|at| units.any(|it| it.holds(at.file, at.extent.start)))
                };
                shares::is_usual(held, series.members.len().min(MAX_SIBLINGS))
                    || (held > 1
                        && series.part == Part::Registration
                        && is_spread(series)
                        && holds_last())
            };
            let series = surface.series.iter().find(holds);
            let is_for_outputs = with_output.len() < present.len()
                && family.members.keys().all(|it| with_output.contains(it));
            let all = if is_for_outputs {
                with_output.len()
            } else {
                present.len()
            };
            let exports = is_export(first, shares::is_usual(count, all));
            // Such as a method of each output type, where only half of the hooks have one.
            let goes_with = |series: &Series| {
                matches!(series.part, Part::Input | Part::Output)
                    && shares::is_nearly_all(count, series.members.len())
                    && family
                        .members
                        .keys()
                        .all(|it| series.members.contains_key(it))
            };
            let is_method = first.item().node().field("receiver").is_some()
                || first.item().node().kind() == "impl_item";
            let is_usual = count == all
                || shares::is_nearly_all(count, all)
                || exports
                || (is_method && surface.series.iter().any(goes_with));
            (series.is_some() || is_usual).then(|| Convention {
                family,
                series,
                forms: siblings
                    .iter()
                    .filter_map(|it| Some((*it, context.form(family.members.get(it)?))))
                    .collect(),
                is_for_outputs,
                exports,
                ends: (siblings.iter().filter_map(|it| family.members.get(it)))
                    .map(|it| {
                        (
                            list_key(it),
                            family.end(it, |list, index| layout.owner_of(list, index)),
                        )
                    })
                    .collect(),
            })
        };
        Self {
            context,
            conventions: layout.families.iter().filter_map(convention).collect(),
            oddities: oddities(context, &siblings),
            deprecated: (siblings.iter().copied())
                .filter(|it| layout.units_of(*it).any(|it| is_deprecated(it.text())))
                .collect(),
            hand_made: hand_made(context, &siblings),
            compulsory: (siblings.iter().copied())
                .filter(|it| is_compulsory(context, *it))
                .collect(),
            siblings,
        }
    }

    /// Writes all that `hook` lacks, or nothing. For `passed_over`, see [`Self::ranked`].
    pub fn write(
        &self,
        hook: usize,
        passed_over: usize,
        edits: &mut Edits<'t>,
    ) -> Result<(), Obstacle> {
        let context = self.context;
        let ranked = self.ranked(hook, passed_over);
        if !is_plain_name(context.wire(hook)) {
            return Err(Obstacle::new(
                Place::new(&context.sdk.path, None),
                "its name would need escaping in source code",
            ));
        }
        let is_new = !context.surface.hooks.contains_key(&hook);
        if is_new && ranked.first().is_some_and(|it| self.hand_made.contains(it)) {
            return Err(Obstacle::new(
                context.place_of_list(),
                "the closest sibling implements by hand a trait that the others derive",
            ));
        }
        let makes_output =
            has_output(context, hook) || ranked.first().is_some_and(|it| has_output(context, *it));
        let mut copies = Vec::new();
        let conventions = self.conventions.iter();
        let wanted =
            Vec::from_iter(conventions.filter(|it| self.is_wanted(it, hook, makes_output)));
        for convention in wanted.iter().copied() {
            match (
                self.template(convention, hook, &ranked, makes_output),
                convention.series,
            ) {
                (Some(template), _)
                    if template.list.is_parameters() && !template.text().contains(['=', '?']) =>
                {
                    return Err(obstacle(
                        template,
                        "one more parameter here would break the code that calls it",
                    ));
                }
                (Some(template), _) => copies.push((convention, template)),
                // Other hooks do without an entry there too.
                (None, Some(series))
                    if series.part == Part::Dispatch
                        && shares::is_partial(
                            self.siblings.len().saturating_sub(series.members.len()),
                            self.siblings.len(),
                        ) => {}
                (None, Some(series)) => {
                    let last = convention
                        .family
                        .members
                        .values()
                        .next_back()
                        .expect("a family has members");
                    return Err(obstacle(
                        last,
                        &format!(
                            "the other hooks differ too much to show how to write {}",
                            series.describe(context.wire(hook))
                        ),
                    ));
                }
                (None, None) => {}
            }
        }
        let mut tried = Vec::new();
        while let Some((at, name)) = copies
            .iter()
            .enumerate()
            .find_map(|(at, it)| Some((at, self.dangling_name(it.1, hook, &copies)?)))
        {
            let (convention, template) = copies[at];
            if let Some(other) = self.stand_in(at, hook, &ranked, &copies, &mut tried) {
                copies[at].1 = other;
                continue;
            }
            copies.remove(at);
            if convention.series.is_some() {
                return Err(obstacle(
                    template,
                    &format!(
                        "it needs a declaration like `{name}`, which comes from elsewhere or is written in no one way"
                    ),
                ));
            }
        }
        let all = copies.clone();
        copies.retain(|it| !is_needless_import(*it, &all));
        // What stands together keeps the order that it has for the closest sibling.
        let closest =
            |it: &Convention<'c, 't>| ranked.iter().find_map(|hook| it.family.members.get(hook));
        copies.sort_by_key(|(convention, _)| {
            closest(convention).map(|it| (&it.file().relative, it.item().code))
        });
        let are_neighbours = |(a, _): &(&Convention<'c, 't>, &Unit),
                              (b, _): &(&Convention<'c, 't>, &Unit)| {
            closest(a).zip(closest(b)).is_some_and(|(a, b)| {
                list_key(a) == list_key(b) && a.owner == b.owner && a.index + 1 == b.index
            })
        };
        let end_of = |run: &[(&Convention, &Unit<'t>)], template: &Unit| {
            run.iter()
                .filter_map(|(it, _)| it.ends.get(&list_key(template)))
                .max()
                .copied()
        };
        let runs = copies.chunk_by(are_neighbours);
        let copies = runs.flat_map(|run| {
            run.iter()
                .map(move |(convention, template)| (*convention, *template, end_of(run, template)))
        });
        let mut files: BTreeMap<PathBuf, (&Unit, Vec<Copied>)> = BTreeMap::new();
        let mut pieces = Vec::new();
        for (convention, template, end) in copies {
            let changes = context.copy(
                convention.family,
                template,
                hook,
                convention.series.map(|it| it.part),
            );
            let (file, item) = (template.file(), template.item());
            match self.own_file(template, hook) {
                Some(path) if context.surface.program.root.join(&path).exists() => {
                    return Err(obstacle(
                        template,
                        &format!("it belongs in `{}`, which exists already", path.display()),
                    ));
                }
                Some(path) => files
                    .entry(path)
                    .or_insert((template, Vec::new()))
                    .1
                    .push((template, changes)),
                None => {
                    let text = reindent(
                        &apply(&file.text[item.start..item.end], item.start, changes),
                        indent_at(&file.text, item.start),
                        "",
                    );
                    let is_name = convention.exports
                        || holds_names(&template.list)
                        || item.node().kind() == "attribute_list"
                        || (!template.is_top
                            && template.list.node.extent() == file.root().extent());
                    let sorted = is_name
                        .then(|| sorted_slot(&template.list, item, &text))
                        .flatten();
                    // A label without a body needs the case that follows it.
                    let stacked = text
                        .ends_with(':')
                        .then_some(Insertion::Before(template.index));
                    let slot = sorted
                        .or(stacked)
                        .or(end)
                        .unwrap_or(Insertion::After(template.index));
                    pieces.push((
                        template,
                        (slot, sorted.is_some()),
                        Piece {
                            text,
                            breaks: breaks_before(convention.family, template),
                        },
                    ));
                }
            }
        }
        let is_copied = |it: &Convention| {
            all.iter()
                .any(|(copied, _)| std::ptr::eq(copied.family, it.family))
        };
        for convention in wanted.into_iter().filter(|it| !is_copied(it)) {
            edits.notes.extend(notes::uncopied(convention.family, hook));
        }
        for (template, (slot, is_sorted), piece) in pieces {
            edits.add(&template.list, slot, piece);
            if let Some(all) = edits.pending(&template.list, slot).filter(|_| is_sorted) {
                all.sort_by_cached_key(|it| it.text.trim_start_matches("type ").to_lowercase());
            }
        }
        for (path, (model, units)) in files {
            edits
                .created
                .push((path, model.file(), self.file_text(model, units, hook)));
        }
        Ok(())
    }

    fn is_wanted(&self, convention: &Convention<'_, 't>, hook: usize, makes_output: bool) -> bool {
        let (model, surface) = (self.context.model, self.context.surface);
        let is_new = !surface.hooks.contains_key(&hook);
        let is_by_wire = convention
            .family
            .members
            .values()
            .next()
            .is_some_and(|it| it.role.1);
        !convention.family.members.contains_key(&hook)
            && (makes_output || !convention.is_for_outputs)
            && match convention.series {
                // The runtime never sends a hook that the SDK fires itself.
                Some(series)
                    if series.part == Part::Dispatch
                        && is_by_wire
                        && model.hooks[hook].origin == Origin::Sdk =>
                {
                    false
                }
                Some(series) => is_new || lacks(model, surface, series, hook),
                // What goes with a type, such as its codec, is written with that type.
                None => {
                    is_new
                        || self.conventions.iter().any(|other| {
                            let lacks_type = other.series.is_some_and(|it| {
                                it.pattern.is_some() && lacks(model, surface, it, hook)
                            });
                            let affix = |it: &Convention<'_, 't>| {
                                it.family
                                    .members
                                    .values()
                                    .next()
                                    .map(|it| it.role.0.clone())
                            };
                            lacks_type && affix(other) == affix(convention)
                        })
                }
            }
    }
}

/// How many line breaks stand before a copy. Before a function or a type, as many as before most
/// of its kind, since its model may be the first of a region or one of a pair.
fn breaks_before(family: &Family<'_>, template: &Unit<'_>) -> usize {
    let is_set_apart = template.is_top || template.item().is_routine();
    let members = family.members.values().take(MAX_SIBLINGS);
    let before = members
        .filter(|_| is_set_apart)
        .filter_map(|it| breaks_after(&it.list, it.index.checked_sub(1)?));
    match most_common(before) {
        Some((breaks, count)) if count > 1 => breaks,
        _ => breaks_around(&template.list, template.index),
    }
}

/// Whether a hook's member is a method without a default, or a property without a `?` in TypeScript.
fn is_compulsory(context: &Context<'_>, hook: usize) -> bool {
    let Some(member) = &context.surface.hooks[&hook].member else {
        return false;
    };
    let (file, at) = (member.at.file, member.at.extent);
    let is_abstract = |it: &Function| it.at == at && it.body == Body::Abstract;
    let lacks_default = match member.lead {
        Lead::Method(_) => file
            .types_named(member.owner)
            .any(|it| it.methods.iter().any(is_abstract)),
        Lead::Handler(_) => {
            file.lang == Lang::Node && file.text[at.end as usize..].starts_with(':')
        }
        _ => false,
    };
    lacks_default && !file.text[at.end as usize..].starts_with('?')
}

/// Whether no one type or file holds half of a series.
fn is_spread(series: &Series<'_>) -> bool {
    let home = |it: &Occurrence| {
        let (file, at) = (it.at.file, it.at.extent);
        let around = file
            .facts()
            .types
            .iter()
            .rposition(|it| it.extent.contains(at));
        (std::ptr::from_ref(file), around)
    };
    let homes = Vec::from_iter(series.members.values().take(MAX_SIBLINGS).map(home));
    most_common(&homes).is_some_and(|(_, count)| !shares::is_usual(count, homes.len()))
}

pub fn list_key(unit: &Unit<'_>) -> (*const File, u32) {
    (unit.file(), unit.list.node.extent().start)
}

fn obstacle(unit: &Unit<'_>, reason: &str) -> Obstacle {
    Obstacle::new(
        Place::new(
            &unit.file().path,
            Some(unit.file().line(unit.item().code as u32)),
        ),
        reason,
    )
}

/// Whether a hook has an output, in the SDK or in the schema. Where all hooks share one output type,
/// only a part of its own counts, which the schema has as a nested object.
pub fn has_output(context: &Context<'_>, hook: usize) -> bool {
    let in_sdk = context.surface.hooks.get(&hook).is_some_and(|it| {
        [&it.output, &it.specific_output]
            .iter()
            .any(|it| it.known().is_some_and(|it| it.is_own))
    });
    let model = context.model;
    // A union does not count, since it holds the parts of the other hooks.
    let is_own_part = |it: &&Field| {
        it.ty
            .non_null()
            .named()
            .is_some_and(|id| model.object(id).is_some())
    };
    let output = model.hooks.get(hook).and_then(|it| it.output);
    in_sdk
        || output.is_some_and(|it| {
            !context.has_specific_outputs || fields_of(model, it).iter().any(is_own_part)
        })
}

pub fn is_entry_point(file: &File) -> bool {
    matches!(file.stem(), "index" | "__init__" | "lib" | "mod")
}

/// Whether a unit is a name in the list of what the package's entry point exports. One that few
/// hooks have, so that `is_usual` is not set, counts only if it names a payload or a handler.
fn is_export(unit: &Unit<'_>, is_usual: bool) -> bool {
    let is_part = |word: &str| {
        word == "handler" || word != "event" && direction_of([word].into_iter()).is_some()
    };
    let is_listed = is_entry_point(unit.file())
        && !unit.is_top
        && matches!(
            unit.list.node.kind(),
            "export_clause" | "import_from_statement" | "list" | "use_list"
        );
    (is_listed || is_usual && is_go_alias(unit)) && (is_usual || unit.role.0.words().any(is_part))
}

/// Whether a unit is such as `type StopInput = hook.StopInput`, by which Go exports what another
/// package declares.
fn is_go_alias(unit: &Unit<'_>) -> bool {
    let node = unit.item().node();
    let alias = node.child("type_alias").unwrap_or(node);
    let target = match alias.kind() {
        "type_alias" => alias.field("type"),
        "const_spec" => alias.field("value").and_then(|it| it.first()),
        _ => None,
    };
    target.is_some_and(|it| matches!(it.kind(), "qualified_type" | "selector_expression"))
}
