//! The tables in code that must have an entry for every hook.
//!
//! A table must be complete if it leads to handlers, decodes payloads, or fails on a name that it
//! does not list. A consumer that picks out some events and ignores the rest need not be.

use std::collections::{BTreeMap, BTreeSet};

use super::Vocabulary;
use super::guards::asks_for_any_handler;
use super::routines::{Routine, Routines};
use crate::reader::facts::{Entry, Fallthrough, Operand, Table, TableForm};
use crate::reader::file::{File, Span};
use crate::reader::infer::{Candidate, Choice, shares};
use crate::reader::names::{has_word, is_role_word, key, most_common};
use crate::reader::resolve::{Scope, Symbol};
use crate::reader::styles::{Standing, Style};
use crate::reader::surface::{Occurrence, Part, Series};
use crate::schema::model::Direction;
use crate::text::lang::Lang;

const DECODING_WORDS: &[&str] = &[
    "unmarshal",
    "deserialize",
    "deserialise",
    "decode",
    "parse",
    "json",
    "validate",
];

/// A table, or several in one function that share the hooks out.
pub struct Dispatch<'a> {
    pub routine: Option<Routine<'a>>,
    pub entries: BTreeMap<usize, Keyed<'a>>,
    form: TableForm,
    /// Whether a key that it does not list is an error, at run time or for the compiler.
    rejects_others: bool,
}

/// One hook's entry.
pub struct Keyed<'a> {
    pub occurrence: Occurrence<'a>,
    /// The string that the key stands for, if it is one.
    pub text: Option<String>,
    is_wire_name: bool,
    /// The constant that holds the key.
    constant: Option<(&'a str, Occurrence<'a>)>,
    /// The enum or class whose member the key is.
    owner: Option<&'a str>,
    leads_to_own_handler: bool,
    leads_to_other_handler: bool,
    names_own_input: bool,
    concerns_output: bool,
    decodes: bool,
}

impl Dispatch<'_> {
    fn mostly(&self, test: impl Fn(&Keyed<'_>) -> bool) -> bool {
        shares::is_usual(
            self.entries.values().filter(|it| test(it)).count(),
            self.entries.len(),
        )
    }

    fn leads_to_handlers(&self) -> bool {
        self.mostly(|it| it.leads_to_own_handler)
    }

    fn decodes(&self) -> bool {
        let is_decoder = self.rejects_others
            || self.form == TableForm::Literal
            || self
                .routine
                .is_some_and(|it| has_word(it.name, DECODING_WORDS));
        self.mostly(|it| it.text.is_some() && it.names_own_input && (it.decodes || is_decoder))
    }

    /// Whether it takes the name that the runtime sends to the code for that hook.
    pub fn reads_wire(&self) -> bool {
        self.mostly(|it| it.is_wire_name) && (self.leads_to_handlers() || self.decodes())
    }

    /// Whether it belongs to a second, narrower list of handlers: it stands in the file of that list,
    /// away from the list of hooks, and has an entry for all that the narrower list has.
    pub fn serves_another_list(&self, choice: &Choice<'_>) -> bool {
        let Some(entry) = self.entries.values().next() else {
            return false;
        };
        let is_here = |it: &Candidate| it.listing.at.file.is(entry.occurrence.at.file);
        let is_served = |it: &Candidate| {
            it.listing.style == Style::Handlers
                && it.listing.standing == Standing::Offered
                && shares::is_most(it.hooks.len(), self.entries.len())
                && it.hooks.iter().all(|hook| self.entries.contains_key(hook))
        };
        let listed: usize = choice.chosen.iter().map(|it| it.hooks.len()).sum();
        !shares::is_nearly_all(self.entries.len(), listed)
            && !choice.chosen.iter().any(is_here)
            && choice.others.iter().any(|it| is_here(it) && is_served(it))
    }

    /// Whether its keys are the events of another source: they come from an enum that has only some
    /// of the hooks, while another enum has nearly all.
    pub fn has_foreign_keys(&self, choice: &Choice<'_>) -> bool {
        let Some((Some(owner), _)) = most_common(self.entries.values().map(|it| it.owner)) else {
            return false;
        };
        let listed: usize = choice.chosen.iter().map(|it| it.hooks.len()).sum();
        let enums = (choice.others.iter()).filter(|it| it.listing.style == Style::Names);
        let own = enums.clone().filter(|it| it.listing.name == owner);
        own.map(|it| it.hooks.len())
            .max()
            .is_some_and(|count| !shares::is_most(count, listed))
            && enums
                .into_iter()
                .any(|it| shares::is_nearly_all(it.hooks.len(), listed))
    }

    fn hooks(&self) -> BTreeSet<usize> {
        self.entries.keys().copied().collect()
    }
}

/// The tables of these files that have any hook as a key.
pub fn find<'a>(
    vocabulary: &Vocabulary<'a, '_>,
    files: &[(&'a File, Routines<'a>)],
) -> Vec<Dispatch<'a>> {
    let mut found: Vec<Dispatch> = Vec::new();
    for (file, routines) in files {
        for table in &file.facts().code.tables {
            let Some(next) = read(vocabulary, file, table, routines.around(table.extent)) else {
                continue;
            };
            let start = |it: &Dispatch<'a>| it.routine.map(|it| it.span.order());
            let mut beside = found
                .iter_mut()
                .rev()
                .take_while(|it| next.routine.is_some() && start(it) == start(&next));
            match beside.find(|it| {
                next.entries
                    .keys()
                    .all(|hook| !it.entries.contains_key(hook))
            }) {
                Some(earlier) => {
                    earlier.rejects_others |= next.rejects_others;
                    earlier.entries.extend(next.entries);
                }
                None => found.push(next),
            }
        }
    }
    found
}

fn read<'a>(
    vocabulary: &Vocabulary<'a, '_>,
    file: &'a File,
    table: &'a Table,
    routine: Option<Routine<'a>>,
) -> Option<Dispatch<'a>> {
    let mut entries = BTreeMap::new();
    for entry in &table.entries {
        for operand in &entry.keys {
            if let Some((hook, keyed)) = keyed(vocabulary, file, entry, operand) {
                entries.entry(hook).or_insert(keyed);
            }
        }
    }
    let is_exhaustive = file.lang == Lang::Rust
        && table.form == TableForm::Switch
        && table.otherwise == Fallthrough::Unstated;
    let rejects_others = is_exhaustive || matches!(table.otherwise, Fallthrough::Fails(_));
    (!entries.is_empty()).then_some(Dispatch {
        routine,
        entries,
        form: table.form,
        rejects_others,
    })
}

fn keyed<'a>(
    vocabulary: &Vocabulary<'a, '_>,
    file: &'a File,
    entry: &'a Entry,
    operand: &'a Operand,
) -> Option<(usize, Keyed<'a>)> {
    let (program, names) = (vocabulary.program, vocabulary.names);
    let mut constant = None;
    let (text, by_name) = match operand {
        Operand::Text(literal) => (Some(literal.clone()), None),
        Operand::Name(path) => {
            let name = path.last()?;
            let titled = path[path.len().saturating_sub(2)..].concat();
            let (hook, affix) = names.find(name).or_else(|| names.find(&titled))?;
            if let Symbol::Constant(scope, it) = program.lookup(path, Scope::of(file)) {
                constant = Some((
                    it.name.as_str(),
                    Occurrence {
                        at: scope.file.span(it.at),
                        span: scope.file.span(it.extent),
                    },
                ));
            }
            let is_plain = affix
                .words()
                .all(|word| is_role_word(word) || matches!(word, "type" | "kind"));
            let is_own = is_plain
                || vocabulary.payload_type(name).is_some()
                || vocabulary.payload_type(&titled).is_some();
            (
                program.text_of(operand, Scope::of(file)),
                is_own.then_some(hook),
            )
        }
    };
    let hook = text
        .as_deref()
        .and_then(|it| names.by_spelling(it))
        .or(by_name)?;
    let span = file.span(entry.extent);
    let mut keyed = Keyed {
        occurrence: Occurrence { at: span, span },
        is_wire_name: text
            .as_deref()
            .is_some_and(|it| names.by_wire(it) == Some(hook)),
        text,
        constant,
        owner: match operand {
            Operand::Name(path) => path.iter().nth_back(1).map(String::as_str),
            Operand::Text(_) => None,
        },
        leads_to_own_handler: false,
        leads_to_other_handler: false,
        names_own_input: false,
        concerns_output: matches!(operand, Operand::Name(path) if path.iter().any(|it| has_word(it, &["output"]))),
        decodes: false,
    };
    note_targets(vocabulary, file.span(entry.body), hook, &mut keyed);
    keyed.concerns_output |= entry.keys.iter().any(|it| matches!(it, Operand::Name(path) if path.len() > 1 && has_word(&path[path.len() - 2], &["output"])));
    Some((hook, keyed))
}

fn note_targets(
    vocabulary: &Vocabulary<'_, '_>,
    body: Span<'_>,
    hook: usize,
    keyed: &mut Keyed<'_>,
) {
    let mut previous = "";
    for (atom, text) in body.atoms() {
        // The condition of an `if` holds the key itself.
        let is_key = atom.is_string && keyed.text.as_deref() == Some(text);
        match vocabulary.slots.get(&key(text)).filter(|_| !is_key) {
            Some(target) if *target == hook => keyed.leads_to_own_handler = true,
            Some(_) => keyed.leads_to_other_handler = true,
            None => {}
        }
        let ty = vocabulary
            .payload_type(text)
            .or_else(|| vocabulary.payload_type(&[previous, text].concat()));
        keyed.names_own_input |= ty == Some((hook, Direction::Input));
        keyed.decodes |= !atom.is_string
            && (has_word(text, DECODING_WORDS)
                || matches!(
                    text,
                    "from_value" | "treeToValue" | "readValue" | "convertValue"
                ));
        previous = text;
    }
}

/// The series that the tables make, for an SDK that has the hooks `present`.
pub fn series<'a>(
    vocabulary: &Vocabulary<'a, '_>,
    tables: &[Dispatch<'a>],
    present: &BTreeSet<usize>,
) -> Vec<Series<'a>> {
    let (mut series, mut constants) = (Vec::new(), BTreeMap::new());
    let wired: Vec<BTreeSet<usize>> = tables
        .iter()
        .filter(|it| it.reads_wire() && it.entries.len() >= 2)
        .map(Dispatch::hooks)
        .collect();
    for table in tables {
        let listed = table.hooks();
        let is_guard = table
            .routine
            .is_some_and(|it| asks_for_any_handler(it.name));
        let is_for_outputs = !is_guard
            && (table.mostly(|it| it.concerns_output)
                || (!table.mostly(|it| it.text.is_some() || it.leads_to_own_handler)
                    && vocabulary.has_outputs(&listed)));
        let elsewhere: BTreeSet<usize> = wired
            .iter()
            .filter(|it| table.reads_wire() && it.is_disjoint(&listed))
            .flatten()
            .copied()
            .collect();
        let all = present.len() - elsewhere.intersection(present).count();
        let count = listed.intersection(present).count();
        let must_be_complete = match table.reads_wire() {
            true => {
                shares::is_usual(count, all) && (count >= 2 || table.form != TableForm::Conditions)
            }
            false => {
                (table.leads_to_handlers()
                    || table.rejects_others
                    || is_guard
                    || table.mostly(|it| it.concerns_output))
                    && (shares::is_nearly_all(count, all)
                        || (is_for_outputs
                            && shares::is_nearly_all(count, vocabulary.outputs.len())))
            }
        };
        if !must_be_complete
            || (all - count >= 2 && !vocabulary.names.themes(&listed, present).is_empty())
        {
            continue;
        }
        let place = table
            .routine
            .map_or_else(String::new, |it| format!(" in `{}`", it.name));
        let (part, what) = match is_guard {
            true => (Part::Activation, format!("a test in the guard{place}")),
            false => (
                Part::Dispatch,
                format!("an entry in the dispatch table{place}"),
            ),
        };
        let needs_wire_name = table.reads_wire();
        let members = |test: &dyn Fn(&Keyed<'a>) -> bool| {
            table
                .entries
                .iter()
                .filter(|(_, it)| test(it))
                .map(|(hook, it)| (*hook, it.occurrence))
                .collect()
        };
        let spelled_right: BTreeMap<usize, Occurrence> =
            members(&|it| it.is_wire_name || !needs_wire_name || it.text.is_none());
        if table.leads_to_handlers()
            && table
                .entries
                .values()
                .any(|it| it.leads_to_other_handler && !it.leads_to_own_handler)
        {
            series.push(Series {
                exempt: present
                    .iter()
                    .filter(|it| {
                        !spelled_right.contains_key(it) || !vocabulary.registered.contains(it)
                    })
                    .copied()
                    .collect(),
                ..Series::new(
                    part,
                    format!("the use of its own handler by its entry{place}"),
                    members(&|it| it.leads_to_own_handler || !it.leads_to_other_handler),
                )
            });
        }
        series.push(Series {
            exempt: elsewhere,
            is_for_outputs,
            ..Series::new(part, what, spelled_right)
        });
        if needs_wire_name {
            constants.extend(
                table
                    .entries
                    .iter()
                    .filter_map(|(hook, it)| Some((*hook, it.constant?))),
            );
        }
    }
    if shares::is_nearly_all(constants.len(), present.len()) {
        let members = constants
            .iter()
            .map(|(hook, (_, occurrence))| (*hook, *occurrence))
            .collect();
        // An entry that is missing has no key, so its constant is not known to be missing too.
        series.insert(
            0,
            Series {
                exempt: present.clone(),
                ..Series::new(Part::Dispatch, "its name in the list", members)
            },
        );
    }
    series
}
