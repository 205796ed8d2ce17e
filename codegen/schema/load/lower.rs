//! From the forms of a value to its type.

use std::rc::Rc;

use foldhash::HashSet;

use super::alternatives::Alternative;
use super::docs::{description, object_doc, type_doc};
use super::documents::Definition;
use super::keywords::INSTANT_FORMAT;
use super::kinds::Kinds;
use super::names::Name;
use super::site::{Enclosing, Role, Site, title};
use super::structure::{bare_reference, is_neutral};
use super::{Loader, MAX_TYPE_DEPTH, address};
use crate::schema::model::{Doc, EnumValue, Kind, Ty, TypeDef, TypeId, Union, Variant};
use crate::text::json::Json;
use crate::text::source::Span;

pub enum Slot {
    /// A list or map whose items are being lowered, with the union made for it if they contain it.
    Open {
        nullable: bool,
        name: Name,
        wrapper: Option<TypeId>,
    },
    Done(Ty),
}

/// A declared type whose members are lowered later, so that long chains of types use no stack.
pub enum Pending<'a> {
    Object(TypeId, Alternative<'a>, Site<'a>),
    Union(TypeId, Vec<Vec<Alternative<'a>>>, Site<'a>),
}

fn nullable_if(nullable: bool, ty: Ty) -> Ty {
    match ty {
        Ty::AnyButNull if nullable => Ty::Any,
        ty if nullable && !ty.accepts_null() => Ty::Nullable(Box::new(ty)),
        ty => ty,
    }
}

impl<'a> Loader<'a> {
    /// The type of the values at a site.
    pub(super) fn lower(&mut self, site: Site<'a>) -> Ty {
        let forms = self.alternatives_of_all(&site.schemas);
        let schemas = site.schemas.clone();
        let ty = self.lower_site(&forms, site);
        self.note_discriminators(&ty, &schemas, &forms);
        ty
    }

    fn lower_site(&mut self, forms: &[Alternative<'a>], site: Site<'a>) -> Ty {
        let kinds = forms
            .iter()
            .fold(Kinds::NONE, |kinds, form| kinds | form.kinds);
        let nullable = kinds.meets(Kinds::NULL) && site.role == Role::Value;
        if let Some(definition) = self.sole_definition(&site.schemas, forms) {
            let ty = self.lower_definition(&definition, site.role);
            return nullable_if(nullable, ty);
        }
        let key: Vec<usize> = site.schemas.iter().map(|schema| address(schema)).collect();
        let mut enclosing =
            std::iter::successors(site.outer.as_deref(), |site| site.outer.as_deref());
        match enclosing.find(|outer| outer.key == key) {
            Some(outer) => self.revisit(outer.slot, site.schemas[0]),
            None => self.lower_forms(forms, site),
        }
    }

    pub(super) fn lower_definition(&mut self, definition: &Definition<'a>, mut role: Role) -> Ty {
        let forms = self.alternatives(definition.node);
        if forms
            .iter()
            .all(|form| form.kinds == Kinds::OBJECT && (forms.len() > 1 || !form.is_map(true)))
        {
            role = Role::Value;
        }
        let key = (address(definition.node), role);
        if let Some(slot) = self.definitions.get(&key) {
            return self.revisit(*slot, definition.node);
        }
        let site =
            Site::root(definition.node, Name::defined(&definition.name), role).with_own_name();
        // A definition that only makes another one nullable is that other type. So is a place that
        // only leads to one.
        if (forms.len() > 1 || (self.takes_titles && definition.place.is_some()))
            && self.lowering < MAX_TYPE_DEPTH
            && self.sole_definition(&site.schemas, &forms).is_some()
        {
            self.lowering += 1;
            let ty = self.lower(site);
            self.lowering -= 1;
            return ty;
        }
        self.definitions.insert(key, self.slots.len());
        self.lower_forms(&forms, site)
    }

    /// The definition that `schemas` refer to and add nothing to, unless it is `null`.
    pub(super) fn sole_definition(
        &mut self,
        schemas: &[&'a Json],
        forms: &[Alternative<'a>],
    ) -> Option<Definition<'a>> {
        let mut references = schemas
            .iter()
            .filter(|schema| !is_neutral(schema))
            .map(|schema| bare_reference(schema));
        let definition = self.resolve(references.next()??)?;
        for other in references {
            self.resolve(other?)
                .filter(|other| std::ptr::eq(other.node, definition.node))?;
        }
        // A `type` beside the reference must not narrow it.
        let kinds = |forms: &[Alternative<'_>]| {
            forms
                .iter()
                .fold(Kinds::NULL, |kinds, form| kinds | form.kinds)
        };
        (kinds(&self.alternatives(definition.node)) == kinds(forms)).then_some(definition)
    }

    fn revisit(&mut self, slot: usize, schema: &Json) -> Ty {
        match &self.slots[slot] {
            Slot::Done(ty) => ty.clone(),
            Slot::Open {
                nullable,
                name,
                wrapper,
            } => {
                let (nullable, name) = (*nullable, name.clone());
                let id = wrapper
                    .unwrap_or_else(|| self.declare(name.clone(), Doc::default(), schema.span));
                self.slots[slot] = Slot::Open {
                    nullable,
                    name,
                    wrapper: Some(id),
                };
                nullable_if(nullable, Ty::Named(id))
            }
        }
    }

    /// Works out a type for the first time, in the next free slot.
    fn lower_forms(&mut self, forms: &[Alternative<'a>], mut site: Site<'a>) -> Ty {
        let slot = self.slots.len();
        let schema = site.schemas[0];
        let nullable =
            site.role == Role::Value && forms.iter().any(|form| form.kinds.meets(Kinds::NULL));
        self.slots.push(Slot::Open {
            nullable,
            name: site.name.clone(),
            wrapper: None,
        });
        let depth = site.outer.as_ref().map_or(0, |outer| outer.depth + 1);
        let key = site.schemas.iter().map(|schema| address(schema)).collect();
        site.outer = Some(Rc::new(Enclosing {
            key,
            slot,
            outer: site.outer.take(),
            depth,
        }));

        let mut ty = if depth.max(self.lowering) > MAX_TYPE_DEPTH {
            let message = format!("types are nested more than {MAX_TYPE_DEPTH} deep");
            self.error(schema.span, message, "move an inner object to `$defs`");
            Ty::Any
        } else {
            self.lowering += 1;
            let ty = self.lower_non_null(forms, &site);
            self.lowering -= 1;
            ty
        };
        if let Slot::Open {
            wrapper: Some(id), ..
        } = self.slots[slot]
        {
            let name = if matches!(ty, Ty::List(_)) {
                "List"
            } else {
                "Map"
            }
            .to_owned();
            let variant = Variant {
                name,
                ty,
                tags: Vec::new(),
                guards: Vec::new(),
                doc: Doc::default(),
            };
            self.types[id.0].doc = type_doc(&site.schemas);
            self.types[id.0].kind = Kind::Union(Union {
                variants: vec![variant],
                tag: None,
            });
            ty = Ty::Named(id);
        }
        let ty = nullable_if(nullable, ty);
        self.slots[slot] = Slot::Done(ty.clone());
        ty
    }

    fn lower_non_null(&mut self, forms: &[Alternative<'a>], site: &Site<'a>) -> Ty {
        let schema = site.schemas[0];
        if forms.is_empty() {
            self.error(
                schema.span,
                "no value satisfies this schema",
                "remove it, or the keywords that contradict each other",
            );
            return Ty::Any;
        }
        self.check_conditions(forms);
        let free = forms
            .iter()
            .filter(|form| !form.has_shape())
            .fold(Kinds::NULL, |kinds, form| kinds | form.kinds);
        if free == Kinds::ALL && site.role == Role::Value {
            return Ty::AnyButNull;
        }
        let forms = self.possible_variants(forms);
        let mut groups = self.group(&forms, site);
        match groups.len() {
            0 if site.role == Role::Value => Ty::Null,
            0 => Ty::Any,
            // A parent with one child stays a union, so that it keeps the tags of later ones.
            1 if self.family(schema).is_none_or(|it| it.unlisted.is_empty()) => {
                let mut site = site.clone();
                if let ([only], None) = (&groups[0][..], title(schema)) {
                    only.branch
                        .and_then(title)
                        .inspect(|title| site.name.prefer(title));
                }
                self.lower_group(&groups.remove(0), site)
            }
            _ => {
                let id = self.declare(site.name.clone(), type_doc(&site.schemas), schema.span);
                self.pending.push(Pending::Union(id, groups, site.clone()));
                Ty::Named(id)
            }
        }
    }

    /// Sorts forms into the variants of a union: all strings are one, as are all numbers and all
    /// booleans. Each form in the result has one JSON type.
    fn group(&mut self, forms: &[Alternative<'a>], site: &Site<'a>) -> Vec<Vec<Alternative<'a>>> {
        let mut groups: Vec<Vec<Alternative<'a>>> = Vec::new();
        for form in forms {
            let kinds = self.intended_kinds(form, site);
            for kinds in kinds.split() {
                let form = Alternative {
                    kinds,
                    ..form.clone()
                };
                let is_open = |form: &Alternative<'_>| match kinds {
                    Kinds::OBJECT => form.is_map(false) && !form.describes_values(),
                    Kinds::ARRAY => !form.describes_items(),
                    _ => true,
                };
                let same_type = |group: &&mut Vec<Alternative<'a>>| {
                    let numbers = kinds.meets(Kinds::NUMBER) && group[0].kinds.meets(Kinds::NUMBER);
                    let is_same_definition =
                        form.definition.as_ref().zip(group[0].definition.as_ref());
                    let is_same_definition =
                        is_same_definition.is_some_and(|(a, b)| std::ptr::eq(a.node, b.node));
                    numbers
                        || (group[0].kinds == kinds
                            && (is_same_definition || (is_open(&form) && is_open(&group[0]))))
                };
                match groups.iter_mut().find(same_type) {
                    Some(group) => group.push(form),
                    None => groups.push(vec![form]),
                }
            }
        }
        groups
    }

    /// The JSON types that a form is to have at a site, with a word on those that look unintended.
    fn intended_kinds(&mut self, form: &Alternative<'a>, site: &Site<'a>) -> Kinds {
        let span = form.branch.unwrap_or(site.schemas[0]).span;
        let is_untyped = form.kinds | Kinds::NULL == Kinds::ALL;
        if site.role == Role::Payload {
            if !is_untyped
                && form.kinds | Kinds::NULL != Kinds::OBJECT | Kinds::NULL
                && (form.branch.is_none() || form.kinds != Kinds::NULL)
            {
                self.error(
                    span,
                    "this must be an object",
                    "wrap the value in an object with one property",
                );
            }
            return form.kinds & Kinds::OBJECT;
        }
        if form.is_instant()
            && (is_untyped || !form.kinds.meets(Kinds::NUMBER))
            && form.kinds != Kinds::NULL
        {
            self.error(
                span,
                format!("`{INSTANT_FORMAT}` is a format of numbers"),
                r#"write "type": "integer" or "type": "number""#,
            );
        } else if is_untyped && !form.has("enum") {
            let wanted = if form.describes_items() {
                "array"
            } else {
                "object"
            };
            let message =
                "a schema without `type` allows every JSON type, so this becomes a union of them";
            self.warn(span, message, format!(r#"add "type": "{wanted}""#));
        }
        form.kinds
    }

    /// The type of forms that have one JSON type.
    pub(super) fn lower_group(&mut self, group: &[Alternative<'a>], site: Site<'a>) -> Ty {
        let form = &group[0];
        match form.kinds {
            Kinds::BOOL => Ty::Bool,
            Kinds::STRING => self.lower_strings(group, site),
            Kinds::ARRAY => Ty::List(Box::new(self.lower_items(form, &site))),
            Kinds::OBJECT if site.role == Role::Value && form.is_map(site.name.is_own()) => {
                Ty::Map(Box::new(self.lower_extra(form, &site)))
            }
            Kinds::OBJECT => {
                let id = self.declare(
                    site.name.clone(),
                    object_doc(&site.schemas, form),
                    site.schemas[0].span,
                );
                self.pending.push(Pending::Object(id, form.clone(), site));
                Ty::Named(id)
            }
            _ if group.iter().all(Alternative::is_instant) => Ty::Instant,
            _ if group.iter().all(|form| form.kinds == Kinds::INTEGER) => Ty::Integer,
            _ => Ty::Number,
        }
    }

    fn lower_strings(&mut self, group: &[Alternative<'a>], site: Site<'a>) -> Ty {
        let mut seen = HashSet::default();
        let mut values = Vec::new();
        for form in group {
            let listed = form.values().unwrap_or_default();
            let text = form
                .branch
                .filter(|_| listed.len() == 1)
                .and_then(description);
            let fresh = listed
                .iter()
                .filter_map(|value| value.as_str())
                .filter(|wire| seen.insert(*wire));
            values.extend(fresh.map(|wire| EnumValue {
                wire: wire.to_owned(),
                doc: Doc {
                    text: text.clone(),
                    deprecated: false,
                },
            }));
        }
        for value in &values {
            self.spend_on_text(&value.wire, &value.doc, site.schemas[0].span);
        }
        if values.is_empty() || !self.spend(values.len(), site.schemas[0].span) {
            return Ty::String;
        }
        let id = self.declare(site.name, type_doc(&site.schemas), site.schemas[0].span);
        self.types[id.0].kind = Kind::Enum(values);
        Ty::Named(id)
    }

    /// Adds a type whose kind is filled in afterwards.
    pub(super) fn declare(&mut self, name: Name, doc: Doc, span: Span) -> TypeId {
        self.spend(super::STEPS_PER_TYPE, span);
        self.spend_on_text(&name.text, &doc, span);
        self.names.push(name);
        self.types.push(TypeDef {
            name: String::new(),
            payload_of: None,
            doc,
            kind: Kind::Enum(Vec::new()),
            span,
        });
        TypeId(self.types.len() - 1)
    }

    /// Lowers the members of every declared type.
    pub(super) fn lower_pending(&mut self) {
        while let Some(pending) = self.pending.pop().filter(|_| !self.is_exhausted) {
            let (id, kind) = match pending {
                Pending::Object(id, form, site) => {
                    (id, Kind::Object(self.lower_object(id, &form, &site)))
                }
                Pending::Union(id, groups, site) => {
                    (id, Kind::Union(self.lower_union(id, &groups, &site)))
                }
            };
            self.types[id.0].kind = kind;
        }
    }
}
