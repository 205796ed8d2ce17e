//! The root keyword `x-state`: the type of the per-session state and its initial value.

use serde_json::{Map, Value};

use super::alternatives::Alternative;
use super::docs::type_doc;
use super::kinds::Kinds;
use super::lower::Pending;
use super::names::Name;
use super::site::{Role, Site};
use super::{Loader, literal};
use crate::schema::decode;
use crate::schema::model::{Doc, Envelope, Kind, Model, Object, State, Ty, TypeId};
use crate::text::diagnostic::Diagnostic;
use crate::text::json::Json;

const DEFAULT_NAME: &str = "SessionState";

impl<'a> Loader<'a> {
    /// Declares the state's type. It is never shared, because its defaults make fields required.
    pub(super) fn declare_state(&mut self, root: &'a Json, envelope: &Envelope) -> Option<TypeId> {
        let declared = root.member("x-state");
        if *envelope != Envelope::Rpc {
            let help =
                "remove it: each event is its own process, and hookrun can keep state between them";
            self.error(
                declared?.key_span,
                "the `command` envelope has no per-session state",
                help,
            );
            return None;
        }
        let name = Name::of_hook(DEFAULT_NAME);
        let Some(schema) = declared.map(|member| &member.value) else {
            let doc = Doc {
                text: Some("What handlers remember about one session.".to_owned()),
                deprecated: false,
            };
            let id = self.declare(name, doc, root.span);
            self.types[id.0].kind = Kind::Object(Object {
                fields: Vec::new(),
                extra: Ty::Any,
            });
            return Some(id);
        };
        let forms = self.alternatives(schema);
        let form = match &forms[..] {
            [form] if form.kinds.meets(Kinds::OBJECT) => Alternative {
                kinds: Kinds::OBJECT,
                ..form.clone()
            },
            _ => {
                self.error(
                    schema.span,
                    "the state must be one object",
                    "wrap the value in an object with one property",
                );
                return None;
            }
        };
        let site = match self.sole_definition(&[schema], &forms) {
            Some(definition) => Site::root(
                definition.node,
                Name::defined(&definition.name),
                Role::Payload,
            ),
            None => Site::root(schema, name, Role::Payload),
        }
        .with_own_name();
        let id = self.declare(
            site.name.clone(),
            type_doc(&[schema, site.schemas[0]]),
            site.schemas[0].span,
        );
        for member in form.all("default").take(1).flat_map(Json::members) {
            self.state_defaults
                .push((member.key.clone(), &member.value));
        }
        self.check_conditions(std::slice::from_ref(&form));
        self.pending.push(Pending::Object(id, form, site));
        Some(id)
    }

    /// Works out the initial state, once the state's fields are known.
    pub(super) fn state(&mut self, ty: TypeId) -> State {
        let mut initial = self.defaults_of(ty, &mut Vec::new());
        initial.extend(
            self.state_defaults
                .iter()
                .map(|(wire, value)| (wire.clone(), literal(value))),
        );
        if let Kind::Object(object) = &mut self.types[ty.0].kind {
            for field in &mut object.fields {
                if initial.get(&field.wire).is_some_and(Value::is_null) && !field.ty.accepts_null()
                {
                    initial.remove(&field.wire);
                }
                field.required |= initial.contains_key(&field.wire);
            }
        }
        State {
            ty,
            initial: initial.into(),
        }
    }

    /// The defaults of an object's fields. An inner object counts if it has defaults of its own.
    fn defaults_of(&mut self, id: TypeId, enclosing: &mut Vec<TypeId>) -> Map<String, Value> {
        let mut values = Map::new();
        let span = self.types[id.0].span;
        let Kind::Object(object) = &self.types[id.0].kind else {
            return values;
        };
        let fields: Vec<_> = object
            .fields
            .iter()
            .map(|field| {
                (
                    field.wire.clone(),
                    field.ty.clone(),
                    field.required,
                    field.constant.clone(),
                )
            })
            .collect();
        if enclosing.contains(&id)
            || enclosing.len() > super::MAX_TYPE_DEPTH
            || !self.spend(fields.len() * super::STEPS_PER_FIELD, span)
        {
            return values;
        }
        enclosing.push(id);
        let mut is_complete = true;
        for (wire, ty, required, constant) in fields {
            let own = self
                .defaults
                .get(&(id, wire.clone()))
                .map(|default| literal(default))
                .or(constant);
            let value = own.or_else(|| {
                let Ty::Named(inner) = ty else { return None };
                let inner = self.defaults_of(inner, enclosing);
                (!inner.is_empty()).then(|| inner.into())
            });
            is_complete &= value.is_some() || !required;
            values.extend(value.map(|value| (wire, value)));
        }
        enclosing.pop();
        if is_complete || enclosing.is_empty() {
            values
        } else {
            Map::new()
        }
    }
}

/// Checks that the initial state is a value of the state's type.
pub fn check_state(model: &Model, errors: &mut Vec<Diagnostic>) {
    let Some(state) = &model.state else { return };
    for remark in decode::inspect(model, &Ty::Named(state.ty), &state.initial)
        .iter()
        .filter(|remark| remark.is_error())
    {
        let field = remark
            .first_key()
            .and_then(|wire| model.object(state.ty)?.field(wire));
        let message = format!(
            "the defaults do not make a valid initial state: {}",
            remark.describe("state")
        );
        let span = field.map_or(model.def(state.ty).span, |field| field.span);
        errors.push(Diagnostic::new(
            span,
            message,
            "give the property a `default` of its type",
        ));
    }
}
