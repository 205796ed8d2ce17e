//! Writes the parts of a hook that an SDK lacks, each as a copy of a sibling's.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::comments::name_of;
use super::context::{Context, Obstacle, is_plain_name};
use super::edits::{Edit, Edits, Piece, Slot, apply, breaks_around, reindent, removal};
use super::imports::identifiers;
use super::members::field_key;
use super::outline::indent_at;
use super::spelling::core_of;
use super::units::{Family, Hole, Unit, sorted_slot};
use crate::commands::check::sdk::pairing::fields_of;
use crate::commands::check::sdk::parts::lacks;
use crate::reader::file::File;
use crate::reader::infer::shares;
use crate::reader::names::{direction_of, key};
use crate::reader::surface::{Part, Series};
use crate::schema::model::{Direction, Origin};
use crate::text::paths::Place;

/// How many siblings are compared with a new hook. In a larger SDK, they are the last ones.
const MAX_SIBLINGS: usize = 64;

/// A family, and what is known of it.
struct Convention<'c, 't> {
    family: &'c Family<'t>,
    /// The series of which it is the code.
    series: Option<&'t Series<'t>>,
    /// For each sibling, its member's [`Context::form`].
    forms: BTreeMap<usize, String>,
    /// Whether only hooks with an output are in it.
    is_for_outputs: bool,
    /// Whether it lists what the package exports.
    exports: bool,
    /// The end of each list in which it has members, by the list's file and start.
    ends: HashMap<(*const File, u32), Slot>,
}

pub struct HookWriter<'c, 't> {
    context: &'c Context<'t>,
    conventions: Vec<Convention<'c, 't>>,
    siblings: Vec<usize>,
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
                shares::is_usual(held, series.members.len().min(MAX_SIBLINGS))
            };
            let series = surface.series.iter().find(holds);
            let is_for_outputs = with_output.len() < present.len()
                && family.members.keys().all(|it| with_output.contains(it));
            let all = if is_for_outputs {
                with_output.len()
            } else {
                present.len()
            };
            let exports = is_export(first);
            let is_usual = count == all || shares::is_nearly_all(count, all) || exports;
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
            siblings,
        }
    }

    /// Writes all that `hook` lacks, or nothing.
    pub fn write(&self, hook: usize, edits: &mut Edits<'t>) -> Result<(), Obstacle> {
        let context = self.context;
        let ranked = self.ranked(hook);
        if !is_plain_name(context.wire(hook)) {
            return Err(Obstacle::new(
                Place::new(&context.sdk.path, None),
                "its name would need escaping in source code",
            ));
        }
        let makes_output =
            has_output(context, hook) || ranked.first().is_some_and(|it| has_output(context, *it));
        let mut copies = Vec::new();
        for convention in self
            .conventions
            .iter()
            .filter(|it| self.is_wanted(it, hook, makes_output))
        {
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
        while let Some((at, name)) = copies
            .iter()
            .enumerate()
            .find_map(|(at, (_, it))| Some((at, self.dangling_name(it, hook, &copies)?)))
        {
            let (convention, template) = copies.remove(at);
            if convention.series.is_some() {
                return Err(obstacle(
                    template,
                    &format!(
                        "the other hooks differ too much to show how to write a declaration like `{name}`"
                    ),
                ));
            }
        }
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
        let mut files: BTreeMap<PathBuf, (&Unit, Vec<(&Unit, Vec<Edit>)>)> = BTreeMap::new();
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
                        || (!template.is_top
                            && template.list.node.extent() == context.trees.root(file).extent());
                    let sorted = sorted_slot(&template.list, item, &text).filter(|_| is_name);
                    let slot = sorted.or(end).unwrap_or(Slot::After(template.index));
                    pieces.push((
                        template,
                        slot,
                        Piece {
                            text,
                            breaks: breaks_around(&template.list, template.index),
                        },
                    ));
                }
            }
        }
        for (template, slot, piece) in pieces {
            edits.add(&template.list, slot, piece);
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

    /// The siblings, the closest first.
    fn ranked(&self, hook: usize) -> Vec<usize> {
        let context = self.context;
        let properties = |hook: usize| {
            let payloads = context
                .model
                .hooks
                .get(hook)
                .into_iter()
                .flat_map(|it| it.payloads());
            let of_payload = |(direction, object): (Direction, _)| {
                fields_of(context.model, object)
                    .into_iter()
                    .map(move |it| (direction as usize, it.wire.as_str()))
            };
            BTreeSet::from_iter(payloads.flat_map(of_payload))
        };
        let (wanted, name) = (properties(hook), context.words(hook));
        let mut ranked = Vec::from_iter(self.siblings.iter().copied().filter(|it| *it != hook));
        ranked.sort_by_cached_key(|sibling| {
            let own = properties(*sibling);
            let required = self
                .conventions
                .iter()
                .filter(|it| it.series.is_some() && !it.is_for_outputs);
            (
                has_output(context, *sibling) != has_output(context, hook),
                *sibling >= context.surface.wanted,
                required
                    .filter(|it| !it.family.members.contains_key(sibling))
                    .count(),
                Reverse(
                    own.intersection(&wanted).count() * 100 / own.union(&wanted).count().max(1),
                ),
                Reverse(
                    context
                        .words(*sibling)
                        .iter()
                        .filter(|it| name.contains(it))
                        .count(),
                ),
            )
        });
        ranked
    }

    /// The member to copy. None if each sibling does it in a way of its own.
    fn template(
        &self,
        convention: &Convention<'c, 't>,
        hook: usize,
        ranked: &[usize],
        makes_output: bool,
    ) -> Option<&'c Unit<'t>> {
        let context = self.context;
        let mut members = Vec::from_iter(
            ranked
                .iter()
                .filter_map(|it| convention.family.members.get(it)),
        );
        if members
            .iter()
            .any(|it| has_output(context, it.owner) == makes_output)
        {
            members.retain(|it| has_output(context, it.owner) == makes_output);
        }
        let closest = *members.first()?;
        let payloads =
            |unit: &Unit<'t>| context.payloads_of(unit.owner).iter().map(|it| &it.payload);
        let is_payload = payloads(closest).any(|it| closest.holds(it.at.file, it.at.extent.start));
        let named = self.fields_named(closest);
        let is_needless = || {
            let own = context.model.hooks[hook]
                .payloads()
                .flat_map(|(_, it)| fields_of(context.model, it));
            let own: BTreeSet<String> = own.flat_map(|it| [key(&it.wire), key(&it.name)]).collect();
            convention.series.is_none()
                && !closest.role.2.is_empty()
                && !named.is_empty()
                && named.is_disjoint(&own)
        };
        let mut alike: BTreeMap<&str, Vec<&Unit>> = BTreeMap::new();
        members.iter().for_each(|it| {
            alike
                .entry(&convention.forms[&it.owner])
                .or_default()
                .push(*it)
        });
        let votes = |form: &str| convention.forms.values().filter(|it| *it == form).count();
        // Of forms that are equally common, the shortest has the least that is special.
        let rank = |form: &&str| (votes(form), Reverse(form.len()));
        let form = members
            .iter()
            .rev()
            .map(|it| convention.forms[&it.owner].as_str())
            .max_by_key(rank)?;
        let usual = &alike[form];
        let is_own_file = self.own_file(closest, hook).is_some();
        // What is declared for the payload's type, such as its constructor, follows the fields.
        let head = closest.text().split(['{', '\n']).next().unwrap_or_default();
        let is_for_type = payloads(closest).any(|it| it.is_own && head.contains(&it.name));
        let has_parameters = payloads(closest).any(|it| it.ty.is_none());
        let is_agreed = usual.len() > 1 && shares::is_usual(usual.len(), members.len());
        match convention.series {
            _ if is_needless() => None,
            _ if is_payload || is_own_file || convention.exports => Some(closest),
            Some(series)
                if has_parameters && series.part != Part::Dispatch && !named.is_empty() =>
            {
                Some(closest)
            }
            None if has_parameters && !named.is_empty() => None,
            _ if is_for_type
                && !named.is_empty()
                && !shares::is_most(usual.len(), members.len()) =>
            {
                Some(closest)
            }
            Some(_) if votes(form) == 1 && members.len() > 2 => None,
            None if !is_agreed && members.len() > 1 => None,
            // A name of the same length is likeliest to be laid out as the formatter would.
            _ => usual.iter().copied().min_by_key(|it| {
                context
                    .wire(it.owner)
                    .len()
                    .abs_diff(context.wire(hook).len())
            }),
        }
    }

    /// A name that a copy of `template` would use, and that nothing would declare for `hook`.
    fn dangling_name(
        &self,
        template: &Unit<'t>,
        hook: usize,
        copies: &[(&Convention<'c, 't>, &Unit<'t>)],
    ) -> Option<&'t str> {
        let (layout, file) = (self.context.layout(), template.file());
        let is_undeclared = |hole: &&Hole| {
            let name = &file.text[hole.leaf.clone()];
            let declares = |it: &&Unit| name_of(it.item().node()) == Some(name);
            let mut declarations = layout.units_of(template.owner).filter(declares).peekable();
            let will_have = |unit: &Unit| {
                let is_twin = |it: &Unit| {
                    it.role == unit.role
                        && (it.is_top && unit.is_top || list_key(it) == list_key(unit))
                };
                copies.iter().any(|(_, it)| is_twin(it)) || layout.units_of(hook).any(is_twin)
            };
            declarations.peek().is_some() && !declarations.any(will_have)
        };
        let own = layout
            .holes(file, template.code())
            .iter()
            .filter(|it| it.owner == template.owner && !it.is_string);
        own.into_iter()
            .find(is_undeclared)
            .map(|it| &file.text[it.leaf.clone()])
    }

    /// The [`key`] of each field of its own hook that a unit names.
    fn fields_named(&self, unit: &Unit<'t>) -> BTreeSet<String> {
        let payloads = self.context.payloads_of(unit.owner).iter();
        let fields: BTreeSet<String> = payloads
            .flat_map(|it| &it.payload.fields)
            .filter(|it| it.via.is_none())
            .map(|it| key(&it.name))
            .collect();
        let named = identifiers(unit.text())
            .filter(|it| *it != "error")
            .map(|it| field_key(it).0);
        named.filter(|it| fields.contains(it)).collect()
    }

    /// The file that `hook` gets, where the template's file or folder is named after its own hook.
    fn own_file(&self, template: &Unit<'t>, hook: usize) -> Option<PathBuf> {
        let (context, old) = (self.context, &template.file().relative);
        let segment = |text: &str| {
            let stem = text.split('.').next()?;
            let (owner, affix) = context
                .surface
                .names
                .find(stem)
                .filter(|(it, _)| *it == template.owner)?;
            let hole = Hole {
                leaf: 0..stem.len(),
                core: core_of(stem, &affix)?,
                owner,
                affix,
                is_string: false,
            };
            Some(apply(
                text,
                0,
                vec![(hole.core.clone(), context.fill(text, &hole, hook))],
            ))
        };
        let new: PathBuf = old
            .iter()
            .map(|it| {
                it.to_str()
                    .and_then(segment)
                    .map_or_else(|| Path::new(it).to_owned(), PathBuf::from)
            })
            .collect();
        let all = context.layout().holes(template.file(), 0..usize::MAX);
        let is_its_own = shares::is_usual(
            all.iter().filter(|it| it.owner == template.owner).count(),
            all.len(),
        );
        (new != *old && is_its_own).then_some(new)
    }

    /// The file of `model`, with its header and imports, and no declarations but `units`.
    fn file_text(
        &self,
        model: &Unit<'t>,
        units: Vec<(&Unit<'t>, Vec<Edit>)>,
        hook: usize,
    ) -> String {
        let (file, list) = (model.file(), &model.list);
        let is_heading = |kind: &str| {
            let declares = ["_declaration", "_item", "_definition", "_statement"]
                .iter()
                .any(|it| kind.ends_with(it));
            !declares
                || ["import", "package", "use_", "namespace", "attribute"]
                    .iter()
                    .any(|it| kind.contains(it))
        };
        let is_kept = |index: &usize| {
            units
                .iter()
                .any(|(it, _)| it.item().code == list.items[*index].code)
                || is_heading(list.items[*index].node().kind())
        };
        let mut edits = removal(
            list,
            &(0..list.items.len()).filter(|it| !is_kept(it)).collect(),
        );
        let first = units
            .iter()
            .map(|(it, _)| it.item().start)
            .min()
            .unwrap_or(0);
        edits.extend(self.context.renames(file, 0..first, model.owner, hook));
        edits.extend(
            units
                .into_iter()
                .filter(|(it, _)| it.file().is(file))
                .flat_map(|(_, it)| it),
        );
        apply(&file.text, 0, edits)
    }
}

fn list_key(unit: &Unit<'_>) -> (*const File, u32) {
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

/// Whether a hook has an output: in the SDK if it is there, and otherwise in the schema.
fn has_output(context: &Context<'_>, hook: usize) -> bool {
    let in_sdk = context.surface.hooks.get(&hook).is_some_and(|it| {
        [&it.output, &it.specific_output]
            .iter()
            .any(|it| it.known().is_some_and(|it| it.is_own))
    });
    in_sdk
        || context
            .model
            .hooks
            .get(hook)
            .is_some_and(|it| it.output.is_some())
}

/// Whether a unit is a name in the list of what the package's entry point exports.
fn is_export(unit: &Unit<'_>) -> bool {
    let is_entry_point = matches!(unit.file().stem(), "index" | "__init__" | "lib" | "mod");
    is_entry_point
        && !unit.is_top
        && matches!(
            unit.list.node.kind(),
            "export_clause" | "import_from_statement" | "list" | "use_list"
        )
        && unit
            .role
            .0
            .words()
            .any(|it| it != "event" && direction_of([it].into_iter()).is_some() || it == "handler")
}
