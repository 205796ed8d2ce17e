//! The keyword `x-combine`: its form, and whether it fits the property that it stands on.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::alternatives::Alternative;
use super::{Loader, address, literal};
use crate::schema::combine::{label, nested_object};
use crate::schema::decode;
use crate::schema::model::{Combine, JsonType, Kind, Model, Object, Ty, TypeId, Union};
use crate::text::diagnostic::{Diagnostic, suggest};
use crate::text::json::Json;
use crate::text::source::Span;

const FORMS: &str =
    r#"write { "strongest": ["deny", "allow"], "with": ["reason"] } or { "join": "\n" }"#;

/// What an `x-combine` stands on.
#[derive(PartialEq, Eq, Hash)]
pub enum Holder {
    /// The field with this wire name.
    Field(TypeId, String),
    /// The whole output of the hook with this wire name.
    Output(String),
}

/// Every `x-combine` of a schema. They can be judged only once the types are known.
#[derive(Default)]
pub struct Written<'a> {
    by_holder: HashMap<Holder, &'a Json>,
    /// The well-formed ones by address, until they are found to have an effect.
    unused: BTreeMap<usize, Span>,
    /// A warning for each that leaves a declared value out, by address.
    incomplete: BTreeMap<usize, Diagnostic>,
}

impl<'a> Loader<'a> {
    pub(super) fn check_combine(&mut self, value: &Json) {
        self.refuse_unknown_keys(value, &["strongest", "with", "join", "$comment"]);
        if parse(value).is_some() {
            self.combines.unused.insert(address(value), value.span);
        } else {
            self.error(value.span, "invalid `x-combine`", FORMS);
        }
    }

    /// Remembers the most specific `x-combine` among the forms of a value.
    pub(super) fn note_combine(&mut self, holder: Holder, forms: &[Alternative<'a>]) {
        if let Some(value) = forms.iter().find_map(|form| form.all("x-combine").next()) {
            self.combines.by_holder.insert(holder, value);
        }
    }
}

fn parse(value: &Json) -> Option<Combine> {
    match (value.get("strongest"), value.get("with"), value.get("join")) {
        (None, None, Some(separator)) => Some(Combine::Join(separator.as_str()?.to_owned())),
        (Some(order), with, None) if with.is_none_or(Json::is_array) => {
            let order = Vec::from_iter(order.items().iter().map(literal));
            let with = with.map_or(&[][..], Json::items).iter();
            let with = with
                .map(|name| name.as_str().map(str::to_owned))
                .collect::<Option<_>>()?;
            (!order.is_empty() && order.iter().all(|value| label(value).is_some()))
                .then_some(Combine::Strongest { order, with })
        }
        _ => None,
    }
}

impl<'a> Written<'a> {
    /// Gives a field of the type `copy` what stands on the same field of `original`.
    pub fn copy_field(&mut self, original: TypeId, copy: TypeId, wire: &str) {
        if let Some(value) = self
            .by_holder
            .get(&Holder::Field(original, wire.to_owned()))
        {
            self.by_holder
                .insert(Holder::Field(copy, wire.to_owned()), value);
        }
    }

    /// Puts into the model each `x-combine` that combining some hook's outputs reaches.
    pub fn apply(
        mut self,
        model: &mut Model,
        errors: &mut Vec<Diagnostic>,
        warnings: &mut Vec<Diagnostic>,
    ) {
        let mut pending = Vec::new();
        for index in 0..model.hooks.len() {
            let hook = &model.hooks[index];
            let Some(output) = hook.output else { continue };
            let holder = Holder::Output(hook.wire.clone());
            if let Some((node, combine)) = self.take(model, &holder, &Ty::Named(output), errors) {
                if let Some(with) = node.get("with").filter(|with| !with.items().is_empty()) {
                    let help = "remove it: the winning output is taken whole";
                    errors.push(Diagnostic::new(
                        with.span,
                        "`with` has no meaning here",
                        help,
                    ));
                }
                model.hooks[index].combine = Some(Box::new(combine));
            }
            pending.push(output);
        }
        let mut seen = HashSet::default();
        while let Some(id) = pending.pop() {
            let Some(object) = model.object(id).filter(|_| seen.insert(id)) else {
                continue;
            };
            let mut found = Vec::new();
            for (index, field) in object.fields.iter().enumerate() {
                let holder = Holder::Field(id, field.wire.clone());
                match self.take(model, &holder, &field.ty, errors) {
                    Some((node, combine)) => found.push((index, node, combine)),
                    None => pending.extend(nested_object(model, field)),
                }
            }
            let withs = found.iter().map(|(index, node, _)| (*index, *node));
            check_followers(object, withs, errors);
            if let Kind::Object(object) = &mut model.types[id.0].kind {
                for (index, _, combine) in found {
                    object.fields[index].combine = Some(Box::new(combine));
                }
            }
        }
        warnings.extend(self.incomplete.into_values());
        warnings.extend(self.unused.into_values().map(|span| {
            let help = "put it on a property of an output, or of an object inside one; \
                        a list, a map and a variant of a union are taken whole";
            Diagnostic::new(span, "this `x-combine` has no effect", help)
        }));
    }

    /// The `x-combine` of a value of type `ty`. That of a union may stand on its variants' tag.
    fn take(
        &mut self,
        model: &Model,
        holder: &Holder,
        ty: &Ty,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<(&'a Json, Combine)> {
        let mut nodes = Vec::from_iter(self.by_holder.get(holder).copied());
        if let Some((union, tag)) = tagged_union(model, ty).filter(|_| nodes.is_empty()) {
            let variants = union.variants.iter().filter_map(|it| it.ty.named());
            let holders = variants.map(|id| Holder::Field(id, tag.to_owned()));
            nodes.extend(holders.filter_map(|holder| self.by_holder.get(&holder).copied()));
        }
        let node = *nodes.first()?;
        let combine = parse(node)?;
        for other in nodes
            .iter()
            .filter(|it| parse(it).as_ref() == Some(&combine))
        {
            self.unused.remove(&address(other));
        }
        check_fit(model, ty.non_null(), node, &combine, errors);
        if let Some(warning) = omissions(model, ty.non_null(), node) {
            self.incomplete.insert(address(node), warning);
        }
        Some((node, combine))
    }
}

fn tagged_union<'m>(model: &'m Model, ty: &Ty) -> Option<(&'m Union, &'m str)> {
    let Ty::Named(id) = ty.non_null() else {
        return None;
    };
    match &model.def(*id).kind {
        Kind::Union(union) => Some((union, union.tag.as_deref()?)),
        _ => None,
    }
}

/// The values of an enum, or the tags of a union.
fn declared_values<'m>(model: &'m Model, ty: &Ty) -> Vec<&'m str> {
    match (
        tagged_union(model, ty),
        ty.named().map(|id| &model.def(id).kind),
    ) {
        (Some((union, _)), _) => {
            let tags = union.variants.iter().flat_map(|variant| &variant.tags);
            tags.map(String::as_str).collect()
        }
        (_, Some(Kind::Enum(values))) => values.iter().map(|it| it.wire.as_str()).collect(),
        _ => Vec::new(),
    }
}

/// Warns of declared values that `strongest` leaves out, since a new "block" would lose to "allow".
fn omissions(model: &Model, ty: &Ty, node: &Json) -> Option<Diagnostic> {
    let order = node.get("strongest")?;
    let listed: HashSet<&str> = order.items().iter().filter_map(Json::as_str).collect();
    let mut omitted = declared_values(model, ty);
    omitted.retain(|value| !listed.contains(value));
    let first = Value::from(*omitted.first()?);
    let message = match omitted.len() - 1 {
        0 => format!("`strongest` leaves out {first}"),
        more => format!("`strongest` leaves out {first} and {more} more"),
    };
    let help = "give every value its place: one that is not listed loses to all that are";
    Some(Diagnostic::new(order.span, message, help))
}

fn check_fit(model: &Model, ty: &Ty, node: &Json, combine: &Combine, errors: &mut Vec<Diagnostic>) {
    let Combine::Strongest { order, .. } = combine else {
        if *ty != Ty::String {
            let help = "put it on a property of type `string`";
            errors.push(Diagnostic::new(node.span, "`join` needs text", help));
        }
        return;
    };
    let union = tagged_union(model, ty);
    let is_scalar =
        matches!(ty, Ty::Bool | Ty::Integer) || model.json_type(ty) == Some(JsonType::String);
    if union.is_none() && !is_scalar {
        let message =
            "`strongest` needs a string, an enum, a boolean, an integer or a tagged union";
        let help = "put it on the property that holds the decision";
        return errors.push(Diagnostic::new(node.span, message, help));
    }
    let known = declared_values(model, ty);
    let declared: HashSet<&str> = known.iter().copied().collect();
    let mut seen = BTreeSet::new();
    let items = node.get("strongest").map_or(&[][..], Json::items);
    for (value, item) in order.iter().zip(items) {
        // A misspelt "deny" would be the weakest value of all.
        let (fits, help) = match value {
            _ if known.is_empty() => (decode::accepts(model, ty, value), None),
            Value::String(text) => (declared.contains(text.as_str()), Some(text.as_str())),
            _ => (false, Some("")),
        };
        if !fits {
            let help = help.map_or_else(
                || "list values of the property's type".to_owned(),
                |text| suggest(text, &known),
            );
            let message = format!("this property is never {value}");
            errors.push(Diagnostic::new(item.span, message, help));
        } else if !seen.insert(label(value)) {
            let message = format!("`strongest` lists {value} twice");
            errors.push(Diagnostic::new(item.span, message, "remove one"));
        }
    }
}

/// Checks the `with` lists of an object, given each field that has an `x-combine` by its index.
fn check_followers<'a>(
    object: &Object,
    combines: impl Iterator<Item = (usize, &'a Json)>,
    errors: &mut Vec<Diagnostic>,
) {
    let wires = Vec::from_iter(object.fields.iter().map(|field| field.wire.as_str()));
    let mut leaders: HashMap<&str, &str> = HashMap::default();
    for (index, node) in combines {
        let leader = wires[index];
        for item in node.get("with").map_or(&[][..], Json::items) {
            let name = item.as_str().unwrap_or_default();
            let mut chain = std::iter::successors(Some(leader), |it| leaders.get(it).copied());
            let (message, help) = if !wires.contains(&name) {
                let message = format!("there is no property `{name}` beside `{leader}`");
                (message, suggest(name, &wires))
            } else if let Some(other) = leaders.get(name) {
                let message = format!("`{name}` already comes with `{other}`");
                (message, "list a property in one `with` only".to_owned())
            } else if chain.any(|above| above == name) {
                let message = format!("`{name}` would come with itself");
                (message, "remove it from this list".to_owned())
            } else {
                leaders.insert(name, leader);
                continue;
            };
            errors.push(Diagnostic::new(item.span, message, help));
        }
    }
}
