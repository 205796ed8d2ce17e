//! One pass over the parsed files of an SDK.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::exports::PayloadType;
use super::families::{Families, payload};
use super::fields::{Cause, Comparer, Lack};
use super::files::File;
use super::index::{Decl, Index, Wants};
use super::lists::{self, List, Vocabulary};
use super::names::Names;
use super::parts::Parts;
use super::payloads::Payloads;
use super::renames::Renames;
use super::slots::{self, Slots};
use super::{is_written, tables, unknown};
use crate::commands::check::finding::{Finding, Part, Place, Rule, Severity};
use crate::commands::check::syntax::{Case, FileKind, Wire};
use crate::config::check::HandWritten;
use crate::schema::model::{Direction, Model};

pub struct Survey {
    pub findings: Vec<Finding>,
    pub parts: BTreeMap<String, Vec<(Part, Place)>>,
    /// In the order of the hooks.
    pub payload_types: Vec<PayloadType>,
    pub wants: Wants,
}

impl Survey {
    pub fn take(model: &Model, sdk: &HandWritten, names: &Names, files: &[File]) -> Self {
        let index = Index::new(files);
        let mut survey = Self::with(model, sdk, names, files, &index, true);
        survey.wants = index.wants.take();
        survey
    }

    fn with(
        model: &Model,
        sdk: &HandWritten,
        names: &Names,
        files: &[File],
        index: &Index<'_>,
        may_extend: bool,
    ) -> Self {
        let families = Families::learn(model, names, index);
        let payloads = Payloads::new(model, names, index, &families);
        let typed = (0..names.wires().len()).filter(|hook| payloads.is_typed(*hook));
        let mut known: BTreeSet<usize> = typed.collect();
        let slots = slots::find(names, index, &families, &known);
        known.extend(slots.iter().flat_map(|slots| slots.members.keys()));

        let vocabulary = Vocabulary {
            names,
            families: &families,
            slots: &slots,
        };
        let lists = find_lists(index, &vocabulary, &known);
        let tables = tables::binding(&lists, &vocabulary, &known);
        let unknown = unknown::findings(model, index, &vocabulary, &tables);

        // The hooks that the schema lacks still show what the SDK does for every hook.
        if may_extend {
            let mut strangers = unknown::in_slots(names, index, &families, &slots);
            if slots.is_empty() {
                strangers.extend(unknown.iter().filter_map(|it| it.hook.clone()));
            }
            if !strangers.is_empty() {
                let wires = names.wires().iter().cloned().chain(strangers);
                let names = Names::new(wires.collect(), &sdk.hook_names);
                return Self::with(model, sdk, &names, files, index, false);
            }
        }
        let parts = Parts::new(model, index, &vocabulary, &payloads, &tables);
        index.wants.borrow_mut().generated = !parts.has_inputs();

        let dialect = sdk.lang.dialect();
        let policies = dialect
            .policies
            .iter()
            .filter(|(setting, _)| is_set(setting, files));
        let policies: Vec<Case> = policies.map(|(_, case)| *case).collect();
        let mut comparer = Comparer {
            model,
            names,
            index,
            dialect,
            renames: Renames::new(index, names, &tables, dialect.bare_keys),
            policies: &policies,
            given: &sdk.field_names,
            blind: files.iter().all(|file| file.kind == FileKind::Declarations),
            constants: HashSet::new(),
        };

        let mut survey = Self {
            findings: Vec::new(),
            parts: BTreeMap::new(),
            payload_types: Vec::new(),
            wants: Wants::default(),
        };
        let mut lacks = Vec::new();
        for (at, hook) in model.hooks.iter().enumerate() {
            survey.findings.extend(parts.check(at, sdk));
            if !parts.has(at) {
                continue;
            }
            survey.parts.insert(hook.wire.clone(), parts.places(at));
            for direction in DIRECTIONS {
                let decl = parts.payload(at, direction);
                survey
                    .payload_types
                    .extend(decl.map(|decl| PayloadType::new(&hook.wire, decl)));
                let found = compare(&mut comparer, &payloads, at, direction, decl);
                lacks.extend(found.into_iter().map(|lack| (at, direction, lack)));
            }
        }
        // A serializer may supply a tag by itself. It does not if the SDK's other types declare it.
        lacks.retain(|(.., lack)| {
            lack.field.constant.is_none() || comparer.constants.contains(&*lack.field.wire)
        });
        lacks.sort_by_key(|(hook, _, lack)| (*hook, &lack.field.wire, !lack.required));
        let same = lacks.chunk_by(|a, b| (a.0, &a.2.field.wire) == (b.0, &b.2.field.wire));
        survey
            .findings
            .extend(same.map(|same| missing_field(model, same)));
        survey.findings.extend(unknown);
        survey
    }
}

const DIRECTIONS: [Direction; 2] = [Direction::Input, Direction::Output];

/// Whether the SDK passes a naming policy on. To call one of its methods sets nothing.
fn is_set(policy: &str, files: &[File]) -> bool {
    files.iter().filter(|file| is_written(file)).any(|file| {
        let mut rests = file.text.split(policy).skip(1);
        rests.any(|rest| !rest.starts_with('.'))
    })
}

fn find_lists<'a>(
    index: &Index<'a>,
    vocabulary: &Vocabulary<'_>,
    known: &BTreeSet<usize>,
) -> Vec<List<'a>> {
    let mut declared: HashMap<*const File, HashSet<usize>> = HashMap::new();
    for slot in vocabulary
        .slots
        .iter()
        .flat_map(|slots: &Slots| slots.members.values())
    {
        declared
            .entry(slot.file)
            .or_default()
            .extend(slot.tokens.clone());
    }
    let files = index
        .files
        .iter()
        .filter(|file| file.kind != FileKind::Compiled);
    files
        .flat_map(|file| {
            let declared = declared
                .remove(&std::ptr::from_ref(*file))
                .unwrap_or_default();
            lists::find(file, vocabulary, known, &declared)
        })
        .collect()
}

/// What the types of one payload lack.
fn compare<'a>(
    comparer: &mut Comparer<'a>,
    payloads: &Payloads<'a>,
    hook: usize,
    direction: Direction,
    own: Option<Decl<'a>>,
) -> Vec<Lack<'a>> {
    let Some(payload) = payload(comparer.model, hook, direction) else {
        return Vec::new();
    };
    let wrapper = payloads
        .wrapper
        .as_ref()
        .filter(|_| direction == Direction::Output);
    let Some(wrapper) = wrapper else {
        return own.map_or_else(Vec::new, |own| {
            comparer.compare(hook, direction, payload, &[own], true)
        });
    };
    let outer = std::iter::once(wrapper.decl).chain(wrapper.alternatives.iter().copied());
    match (payloads.nested(hook), own) {
        (None, None) if payloads.is_needed(hook, direction) => Vec::new(),
        (None, _) => comparer.compare(
            hook,
            direction,
            payload,
            &Vec::from_iter(own.into_iter().chain(outer)),
            true,
        ),
        (Some((field, inner)), _) => {
            let mut lacks =
                comparer.compare(hook, direction, payload, &Vec::from_iter(outer), true);
            match (inner, own) {
                (Some(inner), Some(own)) => {
                    lacks.extend(comparer.compare(hook, direction, inner, &[own], field.required))
                }
                (Some(_), None) if payloads.is_extra(hook, direction) => lacks.push(Lack {
                    field,
                    required: false,
                    decl: wrapper.decl,
                    cause: Cause::Untyped,
                }),
                _ => {}
            }
            lacks
        }
    }
}

/// One finding for the types of one hook that lack a property of the same name.
fn missing_field(model: &Model, same: &[(usize, Direction, Lack<'_>)]) -> Finding {
    let (hook, _, first) = &same[0];
    let (hook, wire) = (&model.hooks[*hook].wire, &first.field.wire);
    let describe = |(_, direction, lack): &(usize, Direction, Lack<'_>)| {
        let (name, kind) = (
            lack.decl.name(),
            if lack.required {
                "required"
            } else {
                "optional"
            },
        );
        let lacks = format!("`{name}` lacks the {kind} property `{wire}`");
        match lack.cause {
            Cause::Absent => (lacks, lack.decl.place()),
            Cause::Untyped => (
                format!("`{name}` has no type for the {kind} property `{wire}` of `{hook}`"),
                lack.decl.place(),
            ),
            Cause::Misspelt(property) => {
                let member = &property.member.name;
                let why = match property.member.wire(*direction) {
                    Wire::Skipped => "is not serialized".to_owned(),
                    Wire::Named(names) => format!("is `{}` on the wire", names.join("`, `")),
                    Wire::Constant(name) => format!("has the value of `{name}` as its wire name"),
                    Wire::Derived => {
                        "has another name on the wire, and nothing renames it".to_owned()
                    }
                };
                (
                    format!("{lacks}: its member `{member}` {why}"),
                    property.owner.file.place(property.member.line),
                )
            }
        }
    };
    let steps: Vec<(String, Place)> = same.iter().map(describe).collect();
    let message = Vec::from_iter(steps.iter().map(|(text, _)| text.as_str())).join("; ");
    Finding {
        severity: if first.required {
            Severity::Error
        } else {
            Severity::Warning
        },
        field: Some(wire.clone()),
        ..Finding::new(Rule::MissingField, Some(hook), steps[0].1.clone(), message)
    }
}
