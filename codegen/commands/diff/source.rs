//! Whether an ordinary handler still compiles in one language.
//!
//! Such a handler names every type, property and enum value that its payloads have, reads each
//! input property into a variable of its declared type, and builds outputs from values of their
//! declared types, with and without their optional properties.

use std::mem::discriminant;

use foldhash::HashMap;
use serde_json::Value;

use super::pairs::{Pair, Uses};
use crate::config::Package;
use crate::languages::LangExt;
use crate::languages::compat::{Leeway, Role, Shape, Slot};
use crate::languages::{Api, MemberApi};
use crate::schema::model::{Field, Kind, Model, Object, Ty, TypeId, Variant};
use crate::text::lang::Lang;

/// The two packages of one language.
pub struct Upgrade<'m> {
    pub lang: Lang,
    pub old: Api,
    pub new: Api,
    models: (&'m Model, &'m Model),
    /// The types of NEW by their name in this language.
    exported: HashMap<String, TypeId>,
}

/// Something that holds a value, in one schema.
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    pub role: Role,
    pub ty: &'a Ty,
    pub required: bool,
    pub constant: Option<&'a Value>,
    /// The type that it is a member of, and which one.
    pub member: Option<(TypeId, usize)>,
}

/// A holder before and after, and the named types in it that are paired.
#[derive(Clone, Copy)]
pub struct Edit<'a> {
    pub old: Holder<'a>,
    pub new: Holder<'a>,
    pub link: Option<(TypeId, TypeId)>,
}

impl<'a> Holder<'a> {
    pub fn plain(role: Role, ty: &'a Ty) -> Self {
        Self {
            role,
            ty,
            required: true,
            constant: None,
            member: None,
        }
    }

    pub fn field(field: &'a Field, owner: TypeId, at: usize) -> Self {
        Self {
            required: field.required,
            constant: field.constant.as_ref(),
            member: Some((owner, at)),
            ..Self::plain(Role::Property, &field.ty)
        }
    }

    pub fn variant(variant: &'a Variant, owner: TypeId, at: usize) -> Self {
        Self {
            member: Some((owner, at)),
            ..Self::plain(Role::Variant, &variant.ty)
        }
    }

    fn slot(self, shape: Shape<'a>, api: &'a Api) -> Slot<'a> {
        Slot {
            role: self.role,
            shape,
            required: self.required,
            constant: self.constant,
            spelled: self
                .member
                .map_or("", |(id, at)| &api.types[id.0].members[at].ty),
        }
    }
}

impl<'a> Edit<'a> {
    pub fn shapes(&self, old: &'a Model, new: &'a Model) -> (Shape<'a>, Shape<'a>) {
        let name = |(was, _): (TypeId, TypeId)| old.def(was).name.as_str();
        let before = self.link.map(|link| (link.0, name(link)));
        let after = self.link.map(|link| (link.1, name(link)));
        (
            shape(old, self.old.ty, before, true),
            shape(new, self.new.ty, after, true),
        )
    }
}

/// `linked` is the paired type, with the name that it has on both sides.
fn shape<'a>(
    model: &'a Model,
    ty: &Ty,
    linked: Option<(TypeId, &'a str)>,
    opens: bool,
) -> Shape<'a> {
    let inner = |ty| Box::new(shape(model, ty, linked, opens));
    match ty {
        Ty::Any => Shape::Any,
        Ty::AnyButNull => Shape::AnyButNull,
        Ty::Null => Shape::Null,
        Ty::Bool => Shape::Bool,
        Ty::Integer => Shape::Integer,
        Ty::Number => Shape::Number,
        Ty::String => Shape::String,
        Ty::Instant => Shape::Instant,
        Ty::List(item) => Shape::List(inner(item)),
        Ty::Map(entry) => Shape::Map(inner(entry)),
        Ty::Nullable(value) => Shape::Nullable(inner(value)),
        Ty::Named(id) => {
            let def = model.def(*id);
            let shared = linked.filter(|(linked, _)| linked == id);
            let name = shared.map_or(def.name.as_str(), |(_, name)| name);
            match &def.kind {
                Kind::Object(_) => Shape::Object(name),
                Kind::Enum(values) => {
                    let values = values.iter().filter(|_| shared.is_none());
                    Shape::Enum(name, values.map(|value| value.wire.as_str()).collect())
                }
                Kind::Union(union) => {
                    let variants = union.variants.iter().filter(|_| opens && shared.is_none());
                    let variants = variants.map(|variant| shape(model, &variant.ty, linked, false));
                    Shape::Union(name, variants.collect())
                }
            }
        }
    }
}

impl<'m> Upgrade<'m> {
    pub fn new(package: &Package, old: &'m Model, new: &'m Model) -> Self {
        let api = |model| package.lang.emitter().api(model, &package.target);
        let (before, after) = rayon::join(|| api(old), || api(new));
        let names = after.types.iter().enumerate();
        Self {
            lang: package.lang,
            exported: names
                .map(|(at, def)| (def.name.clone(), TypeId(at)))
                .collect(),
            old: before,
            new: after,
            models: (old, new),
        }
    }

    pub fn allows(&self, leeway: Leeway) -> bool {
        self.lang.compat().leeway().contains(&leeway)
    }

    pub fn members(&self, pair: &Pair) -> (&[MemberApi], &[MemberApi]) {
        (
            &self.old.types[pair.old.0].members,
            &self.new.types[pair.new.0].members,
        )
    }

    pub fn renames(&self, pair: &Pair) -> bool {
        self.old.types[pair.old.0].name != self.new.types[pair.new.0].name
    }

    /// The type of NEW that has the name and the kind of a type of OLD.
    pub fn namesake(&self, old: TypeId) -> Option<TypeId> {
        let kind = |model: &Model, id| discriminant(&model.def(id).kind);
        let found = self.exported.get(&self.old.types[old.0].name).copied();
        found.filter(|new| kind(self.models.0, old) == kind(self.models.1, *new))
    }

    /// Whether code that names the old type of a renamed pair still works where the new one stands.
    pub fn passes_for(&self, pair: &Pair) -> bool {
        let Some(namesake) = self.namesake(pair.old) else {
            return false;
        };
        let new = self.models.1;
        match (&new.def(namesake).kind, &new.def(pair.new).kind) {
            (Kind::Object(named), Kind::Object(actual)) if self.allows(Leeway::AlikeObject) => {
                let presence = |object: &'m Object| -> HashMap<&'m str, bool> {
                    let fields = object.fields.iter();
                    fields.map(|field| (&*field.name, field.required)).collect()
                };
                let actual = presence(actual);
                presence(named).into_iter().all(|(name, required)| {
                    let found = actual.get(name);
                    (!pair.uses.read || !required || found == Some(&true))
                        && (!pair.uses.written || found.is_some())
                })
            }
            (Kind::Union(named), Kind::Union(actual)) if self.allows(Leeway::BareVariant) => {
                let (named, actual) = (named.variants.len(), actual.variants.len());
                (!pair.uses.read || actual <= named) && (!pair.uses.written || named <= actual)
            }
            _ => false,
        }
    }

    /// Whether code that builds an object must supply this.
    pub fn demands(&self, holder: Holder) -> bool {
        holder.required && self.is_supplied(holder) && !self.allows(Leeway::UnsetRequired)
    }

    fn is_supplied(&self, holder: Holder) -> bool {
        holder.constant.is_none() || !self.allows(Leeway::UnsetConstant)
    }

    /// Whether code that used a holder's value still compiles.
    pub fn survives(&self, edit: &Edit, uses: Uses) -> bool {
        let (before, after) = edit.shapes(self.models.0, self.models.1);
        let (old, new) = (
            edit.old.slot(before, &self.old),
            edit.new.slot(after, &self.new),
        );
        let is_named =
            |id| edit.link.is_some_and(|(old, _)| old == id) || self.namesake(id).is_some();
        edit.old.ty.named().is_none_or(is_named)
            && (!uses.read || self.lang.compat().reads(&old, &new))
            && (!uses.written
                || !self.is_supplied(edit.old)
                || self.lang.compat().writes(&old, &new))
            && (!uses.built || self.demands(edit.old) || !self.demands(edit.new))
    }

    /// Whether code that used a variant still compiles once it is gone. `edit` leads from the
    /// variant to the new union.
    pub fn survives_loss(&self, edit: &Edit, is_tagged: bool, uses: Uses) -> bool {
        let writes = Uses {
            read: false,
            ..uses
        };
        self.allows(Leeway::BareVariant)
            && (!is_tagged || self.allows(Leeway::StrayTag))
            && self.survives(edit, writes)
    }
}
