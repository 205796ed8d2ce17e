//! Differences within a pair of types.

use std::collections::BTreeMap;

use super::compare::{Comparison, Draft, Place, declaration};
use super::hooks::combine_change;
use super::pairs::Pair;
use super::rules;
use super::source::{Edit, Holder, Upgrade};
use super::wire::Misreads;
use crate::languages::compat::{Leeway, Role, Shape};
use crate::schema::model::{Alias, Doc, EnumValue, Field, Kind, Model, Object, Ty, Union, Variant};
use crate::text::lang::Lang;

/// A type in words. They tell a named type's kind, which can change while its name stays.
pub fn describe(model: &Model, ty: &Ty) -> String {
    ty.describe(&|id| {
        let def = model.def(id);
        let kind = match def.kind {
            Kind::Object(_) => "object",
            Kind::Enum(_) => "enum",
            Kind::Union(_) => "union",
        };
        format!("{kind} {}", def.name)
    })
}

impl Comparison<'_> {
    pub fn types(&self, index: usize) -> Vec<Draft> {
        let pair = &self.pairs.all[index];
        let (old, new) = (self.old.def(pair.old), self.new.def(pair.new));
        let mut walk = Walk {
            all: self,
            pair,
            place: Place::New(new.span),
            drafts: Vec::new(),
        };
        walk.name();
        if old.doc != new.doc {
            walk.drafts
                .push(Draft::new(rules::TYPE_DESCRIBED, walk.place, &[]));
        }
        match (&old.kind, &new.kind) {
            (Kind::Object(old), Kind::Object(new)) => walk.object(old, new),
            (Kind::Enum(old), Kind::Enum(new)) => walk.enumeration(old, new),
            (Kind::Union(old), Kind::Union(new)) => walk.union(old, new),
            _ => unreachable!("only types of one kind are paired"),
        }
        walk.drafts
            .into_iter()
            .map(|draft| draft.of_pair(index))
            .collect()
    }

    pub fn edit<'a>(&self, old: Holder<'a>, new: Holder<'a>) -> Edit<'a> {
        let link = self.pairs.link(old.ty, new.ty);
        Edit { old, new, link }
    }

    pub fn misreads(&self, Edit { old, new, .. }: &Edit) -> Misreads {
        Misreads {
            old: self.old_refuses(old.ty, !old.required, new.ty),
            new: self.new_refuses(new.ty, !new.required, old.ty),
        }
    }
}

struct Walk<'a> {
    all: &'a Comparison<'a>,
    pair: &'a Pair,
    /// That of the new type.
    place: Place,
    drafts: Vec<Draft>,
}

impl Walk<'_> {
    fn name(&mut self) {
        let Self { all, pair, .. } = *self;
        if !all.upgrades.iter().any(|it| it.renames(pair)) {
            return;
        }
        let (old, new) = (&all.old.def(pair.old).name, &all.new.def(pair.new).name);
        let remains = |it: &Upgrade| it.namesake(pair.old).is_some();
        let draft = if old == new {
            Draft::new(rules::TYPE_DISPLACED, self.place, &[old])
        } else if all.upgrades.iter().all(remains) {
            Draft::new(rules::TYPE_REPLACED, self.place, &[old, new])
        } else {
            Draft::new(rules::TYPE_RENAMED, self.place, &[old, new])
        };
        let symbol = all.symbol(new, |it| {
            let (old, new) = (&it.old.types[pair.old.0], &it.new.types[pair.new.0]);
            (Some(old.name.clone()), Some(new.name.clone()))
        });
        let broken = all.langs(|it| it.renames(pair) && !it.passes_for(pair));
        self.drafts.push(draft.source(&broken).symbol(symbol));
    }

    fn object(&mut self, old: &Object, new: &Object) {
        let Self { all, pair, .. } = *self;
        for &at in &pair.members.removed {
            let field = &old.fields[at];
            let misreads = Misreads {
                old: field.required,
                new: all.new_refuses(&new.extra, false, &field.ty),
            };
            let draft = Draft::new(
                rules::PROPERTY_REMOVED,
                Place::Old(field.span),
                &[&field.wire],
            );
            let draft = draft.wire(misreads, pair.uses).source(&all.langs(|_| true));
            self.push(draft, &field.wire, Some(at), None);
        }
        for &at in &pair.members.added {
            let field = &new.fields[at];
            let misreads = Misreads {
                old: all.old_refuses(&old.extra, false, &field.ty),
                new: field.required,
            };
            let rule = match field.required {
                true => rules::REQUIRED_ADDED,
                false => rules::OPTIONAL_ADDED,
            };
            let holder = Holder::field(field, pair.new, at);
            let broken = all.langs(|it| pair.uses.built && it.demands(holder));
            let draft = Draft::new(rule, Place::New(field.span), &[&field.wire]);
            let draft = draft.wire(misreads, pair.uses).source(&broken);
            self.push(draft, &field.wire, None, Some(at));
        }
        for &(was, is) in &pair.members.kept {
            let (before, after) = (&old.fields[was], &new.fields[is]);
            let edit = all.edit(
                Holder::field(before, pair.old, was),
                Holder::field(after, pair.new, is),
            );
            let mut drafts = self.field_value(before, after, &edit);
            let is_retyped = !drafts.is_empty();
            drafts.extend(self.field_name(before, after, &self.renamed(was, is)));
            drafts.extend(self.field_doc(before, after, &edit, is_retyped));
            let combines = combine_change(before.combine.as_deref(), after.combine.as_deref());
            drafts.extend(combines.map(|[was, now]| {
                Draft::new(
                    rules::VALUES_COMBINE,
                    Place::New(after.span),
                    &[&after.wire, &now, &was],
                )
            }));
            for draft in drafts {
                self.push(draft, &after.wire, Some(was), Some(is));
            }
        }
        let maps = [old, new].map(|object| Ty::Map(Box::new(object.extra.clone())));
        let edit = all.edit(
            Holder::plain(Role::Extra, &maps[0]),
            Holder::plain(Role::Extra, &maps[1]),
        );
        let (from, to) = edit.shapes(all.old, all.new);
        if from != to {
            let (from, to) = (describe(all.old, &old.extra), describe(all.new, &new.extra));
            let draft = Draft::new(rules::EXTRA_CHANGED, self.place, &[&from, &to]);
            let draft = draft.wire(all.misreads(&edit), pair.uses);
            self.drafts.push(draft.source(&self.broken_by(&edit)));
        }
    }

    fn field_name(&self, old: &Field, new: &Field, renamed: &[Lang]) -> Option<Draft> {
        let place = Place::New(new.span);
        let draft = if old.wire != new.wire {
            // Nothing need fail to decode, but the value no longer arrives.
            Draft::new(rules::WIRE_RENAMED, place, &[&old.wire, &new.wire])
                .wire(Misreads::BOTH, self.pair.uses)
        } else if renamed.is_empty() {
            return None;
        } else if old.name != new.name {
            Draft::new(
                rules::PROPERTY_RENAMED,
                place,
                &[&new.wire, &new.name, &old.name],
            )
        } else {
            Draft::new(rules::MEMBER_DISPLACED, place, &[&new.wire])
        };
        Some(draft.source(renamed))
    }

    /// The changes of presence, type and constant. A compiler sees only their sum.
    fn field_value(&self, old: &Field, new: &Field, edit: &Edit) -> Vec<Draft> {
        let Self { all, pair, .. } = *self;
        let (place, wire) = (Place::New(new.span), new.wire.as_str());
        let mut drafts = Vec::new();
        if old.required != new.required {
            let rule = if new.required {
                rules::NOW_REQUIRED
            } else {
                rules::NOW_OPTIONAL
            };
            let misreads = Misreads {
                old: old.required,
                new: new.required,
            };
            drafts.push(Draft::new(rule, place, &[wire]).wire(misreads, pair.uses));
        }
        let words = |model, field: &Field| match &field.constant {
            Some(constant) => format!("constant {constant}"),
            None => describe(model, &field.ty),
        };
        let retyped = |rule| {
            Draft::new(
                rule,
                place,
                &[wire, &words(all.old, old), &words(all.new, new)],
            )
        };
        let (from, to) = edit.shapes(all.old, all.new);
        if from != to {
            let is_json = |shape: &Shape| matches!(shape, Shape::Any | Shape::AnyButNull);
            let draft = if from.non_null() == to.non_null() || (is_json(&from) && is_json(&to)) {
                let rule = if to.accepts_null() {
                    rules::NOW_NULLABLE
                } else {
                    rules::NOT_NULLABLE
                };
                Draft::new(rule, place, &[wire])
            } else if let Some(alias) = shared_alias(old, new, |_| true) {
                let held = |model, field: &Field| match field.ty.non_null() {
                    Ty::List(item) if alias.listed => describe(model, item),
                    _ => words(model, field),
                };
                let facts = [&*alias.name, &held(all.old, old), &held(all.new, new)];
                Draft::new(rules::ALIAS_CHANGED, Place::New(alias.span), &facts).told_by(1)
            } else {
                retyped(rules::TYPE_CHANGED).told_by(1)
            };
            drafts.push(draft.wire(all.misreads(edit), pair.uses));
        } else if old.constant != new.constant {
            drafts.push(retyped(rules::CONSTANT_CHANGED));
        }
        let broken = self.broken_by(edit);
        if drafts.is_empty() && !broken.is_empty() {
            drafts.push(Draft::new(rules::LAYOUT_CHANGED, place, &[wire]));
        }
        drafts
            .into_iter()
            .map(|draft| draft.source(&broken))
            .collect()
    }

    fn field_doc(&self, old: &Field, new: &Field, edit: &Edit, is_retyped: bool) -> Vec<Draft> {
        let draft = |rule, place| Draft::new(rule, place, &[&new.wire]);
        let place = Place::New(new.span);
        let mut drafts = Vec::new();
        match (old.doc.deprecated, new.doc.deprecated) {
            (false, true) => drafts.push(draft(rules::PROPERTY_DEPRECATED, place)),
            (true, false) => drafts.push(draft(rules::PROPERTY_RESTORED, place)),
            _ => {}
        }
        if !is_retyped && self.is_reworded(&old.doc, &new.doc, edit) {
            drafts.push(match shared_alias(old, new, |alias| alias.describes) {
                Some(alias) => Draft::new(
                    rules::ALIAS_DESCRIBED,
                    Place::New(alias.span),
                    &[&alias.name],
                ),
                None => draft(rules::MEMBER_DESCRIBED, place),
            });
        }
        drafts
    }

    /// Whether a member's words changed by more than those that it has from its type.
    fn is_reworded(&self, old: &Doc, new: &Doc, edit: &Edit) -> bool {
        fn own<'a>(doc: &'a Doc, of_type: &Doc) -> Option<&'a str> {
            let [text, shared] = [doc, of_type].map(|doc| doc.text.as_deref().unwrap_or_default());
            let start = text.starts_with(shared).then_some(shared.len())?;
            Some(doc.text.as_deref().unwrap_or_default()[start..].trim_start())
        }
        let is_inherited = edit.link.is_some_and(|(was, is)| {
            let before = own(old, &self.all.old.def(was).doc);
            before.is_some() && before == own(new, &self.all.new.def(is).doc)
        });
        old.text != new.text && !is_inherited
    }

    fn enumeration(&mut self, old: &[EnumValue], new: &[EnumValue]) {
        let Self {
            all, pair, place, ..
        } = *self;
        for &at in &pair.members.removed {
            let (wire, place) = (&old[at].wire, Place::Old(all.old.def(pair.old).span));
            let draft = Draft::new(rules::VALUE_REMOVED, place, &[wire]);
            self.push(draft.source(&all.langs(|_| true)), wire, Some(at), None);
        }
        for &at in &pair.members.added {
            let wire = &new[at].wire;
            self.push(
                Draft::new(rules::VALUE_ADDED, place, &[wire]),
                wire,
                None,
                Some(at),
            );
        }
        for &(was, is) in &pair.members.kept {
            let (before, after) = (&old[was], &new[is]);
            let mut renamed = self.renamed(was, is);
            let draft = if before.wire != after.wire {
                Some(
                    Draft::new(rules::VALUE_RESPELLED, place, &[&before.wire, &after.wire])
                        .wire(Misreads::BOTH, pair.uses),
                )
            } else {
                // A value's identifier may start with its type's, whose change is reported apart.
                let with_type = all.langs(|it| it.renames(pair));
                renamed.retain(|lang| !with_type.contains(lang));
                (!renamed.is_empty())
                    .then(|| Draft::new(rules::MEMBER_DISPLACED, place, &[&after.wire]))
            };
            if let Some(draft) = draft {
                self.push(draft.source(&renamed), &after.wire, Some(was), Some(is));
            }
            if before.doc != after.doc {
                self.drafts
                    .push(Draft::new(rules::MEMBER_DESCRIBED, place, &[&after.wire]));
            }
        }
    }

    fn union(&mut self, old: &Union, new: &Union) {
        let Self {
            all, pair, place, ..
        } = *self;
        for &at in &pair.members.removed {
            let variant = &old.variants[at];
            let place = Place::Old(all.old.def(pair.old).span);
            let union = Ty::Named(pair.new);
            let edit = Edit {
                old: Holder::variant(variant, pair.old, at),
                new: Holder::plain(Role::Variant, &union),
                link: None,
            };
            let is_tagged = !variant.tags.is_empty();
            let draft = Draft::new(rules::VARIANT_REMOVED, place, &[&variant.name])
                .wire(self.misread_variants(Some(variant), None), pair.uses)
                .source(&all.langs(|it| !it.survives_loss(&edit, is_tagged, pair.uses)));
            self.push(draft, &variant.name, Some(at), None);
        }
        for &at in &pair.members.added {
            let variant = &new.variants[at];
            let draft = Draft::new(rules::VARIANT_ADDED, place, &[&variant.name])
                .wire(self.misread_variants(None, Some(variant)), pair.uses);
            self.push(draft, &variant.name, None, Some(at));
        }
        for &(was, is) in &pair.members.kept {
            for draft in self.variant((&old.variants[was], was), (&new.variants[is], is)) {
                self.push(draft, &new.variants[is].name, Some(was), Some(is));
            }
        }
        if new.tag.is_none() {
            self.order(new);
        }
    }

    /// Of objects that demand the same, the first takes the values that fit several.
    fn order(&mut self, new: &Union) {
        let Self {
            all, pair, place, ..
        } = *self;
        let mut firsts = BTreeMap::new();
        let mut kept = pair.members.kept.clone();
        kept.sort_by_key(|(_, is)| *is);
        for (was, is) in kept {
            let variant = &new.variants[is];
            let Some(object) = variant.ty.named().and_then(|id| all.new.object(id)) else {
                continue;
            };
            let required = object.fields.iter().filter(|field| field.required);
            let required =
                Vec::from_iter(required.map(|field| (&field.wire, describe(all.new, &field.ty))));
            let guards = Vec::from_iter(
                variant
                    .guards
                    .iter()
                    .map(|(key, value)| (key, value.to_string())),
            );
            let (first_was, first) = *firsts
                .entry((required, guards))
                .or_insert((was, &variant.name));
            if first_was > was {
                self.drafts.push(Draft::new(
                    rules::VARIANT_OVERTAKEN,
                    place,
                    &[first, &variant.name],
                ));
            }
        }
    }

    fn variant(&self, (old, was): (&Variant, usize), (new, is): (&Variant, usize)) -> Vec<Draft> {
        let Self {
            all, pair, place, ..
        } = *self;
        let mut drafts = Vec::new();
        let edit = all.edit(
            Holder::variant(old, pair.old, was),
            Holder::variant(new, pair.new, is),
        );
        let (mut renamed, broken) = (self.renamed(was, is), self.broken_by(&edit));
        let unnamed = all.langs(|it| it.allows(Leeway::BareVariant));
        renamed.retain(|lang| !unnamed.contains(lang));
        let (from, to) = edit.shapes(all.old, all.new);
        if from != to {
            let (from, to) = (describe(all.old, &old.ty), describe(all.new, &new.ty));
            let draft = Draft::new(rules::VARIANT_CHANGED, place, &[&old.name, &from, &to]);
            let draft = draft.wire(self.misread_variants(Some(old), Some(new)), pair.uses);
            drafts.push(draft.told_by(1).source(&broken).source(&renamed));
        } else if !renamed.is_empty() {
            let draft = match old.name == new.name {
                true => Draft::new(rules::MEMBER_DISPLACED, place, &[&new.name]),
                false => Draft::new(rules::VARIANT_RENAMED, place, &[&old.name, &new.name]),
            };
            drafts.push(draft.source(&broken).source(&renamed));
        } else if !broken.is_empty() {
            drafts.push(Draft::new(rules::LAYOUT_CHANGED, place, &[&new.name]).source(&broken));
        }
        if let (Some(before), Some(after)) = (old.tags.first(), new.tags.first())
            && old.tags.iter().all(|tag| !new.tags.contains(tag))
        {
            let draft = Draft::new(rules::VARIANT_RETAGGED, place, &[before, after]);
            drafts.push(draft.wire(Misreads::BOTH, pair.uses));
        }
        if self.is_reworded(&old.doc, &new.doc, &edit) {
            drafts.push(Draft::new(rules::MEMBER_DESCRIBED, place, &[&new.name]));
        }
        drafts
    }

    /// A variant's values may be taken by any variant of the other union, or be kept as unknown.
    fn misread_variants(&self, old: Option<&Variant>, new: Option<&Variant>) -> Misreads {
        let (before, after) = (Ty::Named(self.pair.old), Ty::Named(self.pair.new));
        Misreads {
            old: new.is_some_and(|sent| self.all.old_refuses(&before, false, &sent.ty)),
            new: old.is_some_and(|sent| self.all.new_refuses(&after, false, &sent.ty)),
        }
    }

    /// The languages in which a member has another identifier. That counts even where the old one
    /// still compiles, since it then means something else.
    fn renamed(&self, was: usize, is: usize) -> Vec<Lang> {
        self.all.langs(|it| {
            let (old, new) = it.members(self.pair);
            old[was].name != new[is].name
        })
    }

    fn broken_by(&self, edit: &Edit) -> Vec<Lang> {
        self.all.langs(|it| !it.survives(edit, self.pair.uses))
    }

    fn push(&mut self, draft: Draft, label: &str, was: Option<usize>, is: Option<usize>) {
        let label = format!("{}.{label}", self.all.new.def(self.pair.new).name);
        let symbol = self.all.symbol(&label, |it| {
            let (old, new) = it.members(self.pair);
            (
                was.map(|at| declaration(&old[at])),
                is.map(|at| declaration(&new[at])),
            )
        });
        self.drafts.push(draft.symbol(symbol));
    }
}

/// The inlined definition that a field refers to both before and after.
fn shared_alias<'a>(old: &Field, new: &'a Field, counts: fn(&Alias) -> bool) -> Option<&'a Alias> {
    let (before, after) = old.alias.as_deref().zip(new.alias.as_deref())?;
    ((&before.name, before.listed) == (&after.name, after.listed)
        && counts(before)
        && counts(after))
    .then_some(after)
}
