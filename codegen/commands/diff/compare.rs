//! Collects the differences between two models, and merges those that have one cause.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use rayon::prelude::*;

use super::change::{Bump, Change, DiffReport, Party, Symbol};
use super::pairs::{Pairs, Uses};
use super::pointer::pointers;
use super::report::{list, quote};
use super::rules::Rule;
use super::source::Upgrade;
use super::wire::{Misreads, Reader};
use crate::config::Package;
use crate::languages::MemberApi;
use crate::schema::model::{Kind, Model, Ty};
use crate::text::diagnostic::Result;
use crate::text::lang::Lang;
use crate::text::naming::fingerprint;
use crate::text::source::Span;

pub struct Comparison<'m> {
    pub old: &'m Model,
    pub new: &'m Model,
    pub pairs: Pairs<'m>,
    pub upgrades: Vec<Upgrade<'m>>,
}

/// Where a change is to be seen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Old(Span),
    New(Span),
    /// A keyword of NEW's root.
    Root(&'static str),
}

/// One difference in one hook or one pair of types.
pub struct Draft {
    rule: &'static Rule,
    place: Place,
    facts: Vec<String>,
    /// How many of `facts` tell this change from another at its place.
    telling: usize,
    hooks: Vec<String>,
    pair: Option<usize>,
    wire: BTreeSet<Party>,
    source: BTreeSet<Lang>,
    symbol: Option<Symbol>,
}

impl Draft {
    pub fn new(rule: &'static Rule, place: Place, facts: &[&str]) -> Self {
        Self {
            rule,
            place,
            facts: facts.iter().map(|fact| (*fact).to_owned()).collect(),
            telling: facts.len(),
            hooks: Vec::new(),
            pair: None,
            wire: BTreeSet::new(),
            source: BTreeSet::new(),
            symbol: None,
        }
    }

    /// Lets the facts after the first `count` differ among the types that share the change.
    pub fn told_by(mut self, count: usize) -> Self {
        self.telling = count;
        self
    }

    pub fn of_hook(mut self, wire: &str) -> Self {
        self.hooks.push(wire.to_owned());
        self
    }

    pub fn of_pair(mut self, pair: usize) -> Self {
        self.pair = Some(pair);
        self
    }

    /// The SDK reads what is inbound, and the runtime what is outbound.
    pub fn wire(mut self, misreads: Misreads, uses: Uses) -> Self {
        let Misreads { old, new } = misreads;
        if (old && uses.inbound) || (new && uses.outbound) {
            self.wire.insert(Party::OldSdk);
        }
        if (new && uses.inbound) || (old && uses.outbound) {
            self.wire.insert(Party::OldRuntime);
        }
        self
    }

    pub fn source(mut self, langs: &[Lang]) -> Self {
        self.source.extend(langs);
        self
    }

    pub fn symbol(mut self, symbol: Symbol) -> Self {
        self.symbol = Some(symbol).filter(|it| it.spellings.iter().any(|(old, new)| old != new));
        self
    }
}

pub fn compare(old: &Model, new: &Model, packages: &[Package]) -> Result<DiffReport> {
    let upgrade = |package| Upgrade::new(package, old, new);
    let comparison = Comparison {
        old,
        new,
        pairs: Pairs::new(old, new)?,
        upgrades: packages.par_iter().map(upgrade).collect(),
    };
    let mut drafts = comparison.protocol();
    let pairs = (0..comparison.pairs.all.len()).into_par_iter();
    drafts.par_extend(pairs.flat_map_iter(|pair| comparison.types(pair)));
    Ok(comparison.report(drafts))
}

impl Comparison<'_> {
    /// The languages in which `breaks` holds.
    pub fn langs(&self, breaks: impl Fn(&Upgrade) -> bool) -> Vec<Lang> {
        let broken = self.upgrades.iter().filter(|upgrade| breaks(upgrade));
        broken.map(|upgrade| upgrade.lang).collect()
    }

    pub fn symbol(
        &self,
        label: &str,
        spell: impl Fn(&Upgrade) -> (Option<String>, Option<String>),
    ) -> Symbol {
        Symbol {
            label: label.to_owned(),
            spellings: self.upgrades.iter().map(spell).collect(),
        }
    }

    /// Whether OLD's `own` fails on a value of NEW's `sent`.
    pub fn old_refuses(&self, own: &Ty, is_optional: bool, sent: &Ty) -> bool {
        let is_paired = |old, new| self.pairs.contains(old, new);
        !Reader::new(self.old, self.new, &is_paired).takes(own, is_optional, sent)
    }

    /// Whether NEW's `own` fails on a value of OLD's `sent`.
    pub fn new_refuses(&self, own: &Ty, is_optional: bool, sent: &Ty) -> bool {
        let is_paired = |new, old| self.pairs.contains(old, new);
        !Reader::new(self.new, self.old, &is_paired).takes(own, is_optional, sent)
    }

    fn report(&self, drafts: Vec<Draft>) -> DiffReport {
        let hooks_by_pair = self.pairs.hooks_of(drafts.iter().filter_map(|it| it.pair));
        // What `allOf` or a reference copies into many types is one change, at one place.
        let mut groups: BTreeMap<_, Vec<Draft>> = BTreeMap::new();
        for draft in drafts {
            let facts = draft.facts[..draft.telling].to_vec();
            let cause = (draft.place, draft.rule.kind, draft.rule.text, facts);
            groups.entry(cause).or_default().push(draft);
        }
        let (mut in_old, mut in_new) = (BTreeSet::new(), BTreeSet::new());
        for (place, ..) in groups.keys() {
            match place {
                Place::Old(span) => in_old.insert(*span),
                Place::New(span) => in_new.insert(*span),
                Place::Root(_) => false,
            };
        }
        let in_old = pointers(&self.old.sources, in_old);
        let in_new = pointers(&self.new.sources, in_new);
        let groups: Vec<Vec<Draft>> = groups.into_values().collect();
        let mut changes: Vec<(Change, Vec<Draft>)> = groups
            .into_par_iter()
            .map(|group| {
                let (model, span, pointer) = match group[0].place {
                    Place::Old(span) => (self.old, span, in_old.get(&span).cloned()),
                    Place::New(span) => (self.new, span, in_new.get(&span).cloned()),
                    Place::Root(key) => (self.new, Span::new(0, 0..0), Some(format!("/{key}"))),
                };
                let pairs = group.iter().filter_map(|draft| draft.pair);
                let hooks = pairs
                    .flat_map(|pair| &hooks_by_pair[&pair])
                    .copied()
                    .collect();
                let change = self.merge(&group, hooks, model, span, pointer.unwrap_or_default());
                (change, group)
            })
            .collect();
        changes.sort_by(|(a, _), (b, _)| {
            let (first, second) = ((&a.pointer, &a.message), (&b.pointer, &b.message));
            b.bump.cmp(&a.bump).then(first.cmp(&second))
        });
        let (changes, groups): (Vec<_>, Vec<_>) = changes.into_iter().unzip();
        let mut symbols = Vec::new();
        for group in groups {
            // One row stands for all the types that spell a member alike.
            let mut seen = HashSet::default();
            let own = group.into_iter().filter_map(|draft| draft.symbol);
            symbols.extend(own.filter(|symbol| seen.insert(symbol.spellings.clone())));
        }
        symbols.extend(self.new_types());
        let mut seen = HashSet::default();
        symbols.retain(|symbol| seen.insert(symbol.clone()));
        DiffReport {
            bump: changes
                .first()
                .map_or(Bump::None, |change: &Change| change.bump),
            changes,
            langs: self.langs(|_| true),
            symbols,
        }
    }

    /// `hooks` are those that reach the types of `group`.
    fn merge<'a>(
        &self,
        group: &'a [Draft],
        mut hooks: BTreeSet<&'a str>,
        model: &Model,
        span: Span,
        pointer: String,
    ) -> Change {
        let Draft { rule, facts, .. } = &group[0];
        let pairs: Vec<usize> = group.iter().filter_map(|draft| draft.pair).collect();
        let owner = |pair: &usize| self.new.def(self.pairs.all[*pair].new).name.as_str();
        let owners = list(
            &Vec::from_iter(BTreeSet::from_iter(pairs.iter().map(owner))),
            2,
        );
        let mut message = String::new();
        for (at, words) in rule.text.split("{}").enumerate() {
            message.push_str(&words.replace("{in}", &owners));
            message.extend(facts.get(at).map(|fact| quote(fact)));
        }
        hooks.extend(
            group
                .iter()
                .flat_map(|draft| &draft.hooks)
                .map(String::as_str),
        );
        let wire: BTreeSet<Party> = group.iter().flat_map(|it| &it.wire).copied().collect();
        let source: BTreeSet<Lang> = group.iter().flat_map(|it| &it.source).copied().collect();
        // An acceptance holds for this edit with these victims, and for no other. Users store the
        // id, so its recipe must stay as it is.
        let essence = serde_json::json!([pointer, facts, hooks, wire, source]).to_string();
        let digest = [0, 1, 2].map(|attempt| fingerprint(&essence, attempt).replace('x', ""));
        let (file, line) = model.sources.locate(span);
        Change {
            kind: rule.kind,
            id: format!("{}:{}", rule.kind, digest.concat()),
            hooks: hooks.into_iter().map(str::to_owned).collect(),
            pointer,
            file: file.to_string_lossy().replace('\\', "/"),
            line,
            bump: match wire.is_empty() && source.is_empty() {
                true => rule.bump,
                false => Bump::Major,
            },
            wire: wire.into_iter().collect(),
            source: source.into_iter().collect(),
            message,
            accepted: None,
            advice: rule.advice,
        }
    }

    /// The types that take the place of none, each followed by its members.
    fn new_types(&self) -> Vec<Symbol> {
        let paired: HashSet<usize> = self.pairs.all.iter().map(|pair| pair.new.0).collect();
        let known: HashSet<&String> = self.old.types.iter().map(|def| &def.name).collect();
        let mut symbols = Vec::new();
        for (at, def) in self.new.types.iter().enumerate() {
            if paired.contains(&at) || known.contains(&def.name) {
                continue;
            }
            let name = |upgrade: &Upgrade| (None, Some(upgrade.new.types[at].name.clone()));
            symbols.push(self.symbol(&def.name, name));
            let labels: Vec<&String> = match &def.kind {
                Kind::Object(object) => object.fields.iter().map(|field| &field.wire).collect(),
                Kind::Enum(values) => values.iter().map(|value| &value.wire).collect(),
                Kind::Union(union) => union.variants.iter().map(|variant| &variant.name).collect(),
            };
            symbols.extend(labels.into_iter().enumerate().map(|(member, label)| {
                self.symbol(&format!("{}.{label}", def.name), |upgrade| {
                    (
                        None,
                        Some(declaration(&upgrade.new.types[at].members[member])),
                    )
                })
            }));
        }
        symbols
    }
}

pub fn declaration(MemberApi { name, ty }: &MemberApi) -> String {
    match ty.is_empty() || ty == name {
        true => name.clone(),
        false => format!("{name}: {ty}"),
    }
}
