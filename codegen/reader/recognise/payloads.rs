//! What each hook's handler receives and returns: a type, or a list of parameters.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use foldhash::HashSet;

use super::families::{Families, shared_types};
use super::members::PayloadReader;
use super::signatures::{Handling, Own};
use crate::reader::facts::{Omitted, Parameter, Presence, TypeExpr};
use crate::reader::file::Span;
use crate::reader::names::{HookNames, direction_of, key, on_one_line};
use crate::reader::resolve::{Decl, Resolved, Typed};
use crate::reader::surface::{Field, Payload, Seen, Source, Via};
use crate::schema::model::Direction;
use crate::text::naming::words;

/// Parameters that the language's conventions add to any call.
const PLUMBING: &[&str] = &["cancellationtoken", "abortsignal"];

/// The languages' own types for errors, which hold none of a payload's fields.
pub const ERRORS: &[&str] = &["error", "Error", "Exception", "BaseException", "Throwable"];

pub struct Payloads<'a, 's> {
    pub reader: &'s PayloadReader<'a>,
    pub names: &'s HookNames,
    pub families: &'s Families<'a>,
    /// As [`Hints::fields`](crate::reader::Hints::fields).
    pub known_fields: &'s HashSet<String>,
    /// The types that all hooks share, for each direction.
    pub shared: [OnceCell<Vec<Decl<'a>>>; 2],
}

impl<'a> Payloads<'a, '_> {
    /// `at` is the name of the hook's member.
    pub fn input(&self, hook: usize, at: Span<'a>) -> Seen<Payload<'a>> {
        let (family, handling) = (&self.families.inputs, self.families.handlings.get(&hook));
        let parameters = handling.and_then(|it| it.parameters.as_deref());
        let is_wire = self.reader.wire_evidence.is_some();
        match (
            family
                .types
                .get(&hook)
                .filter(|_| family.is_usual || parameters.is_none()),
            parameters,
        ) {
            (Some(own), _) => match (self.own(own, Direction::Input, at), parameters) {
                (Seen::Known(mut payload), Some(parameters)) if !is_wire => {
                    let mut beside = self.parameters(parameters, at, false).fields;
                    // The parameter that is the payload itself hides no field, though it has no name.
                    beside.retain(|it| {
                        !it.name.is_empty() || outermost_name(&it.ty) != own.ty.name()
                    });
                    payload.fields.extend(beside);
                    Seen::Known(payload)
                }
                (seen, _) => seen,
            },
            (None, Some(parameters)) => match is_wire.then(|| self.whole(parameters)).flatten() {
                Some(object) if self.is_union(&object) => Seen::Absent(None),
                Some(object) => Seen::Known(self.reader.read(&object, Direction::Input, at)),
                None => Seen::Known(self.spread(parameters, at)),
            },
            (None, None) => match handling.and_then(|it| it.payload.as_ref()) {
                Some(ty) => self.typed(ty, Direction::Input, at),
                None if handling.is_some_and(|it| it.handler.is_some()) && !family.is_usual => {
                    Seen::Unknown("its handler's signature cannot be read".to_owned())
                }
                None if family.is_usual => Seen::Absent(None),
                None => self.shared(Direction::Input, at),
            },
        }
    }

    /// The output, and the hook's own part of it if the output is shared.
    pub fn outputs(&self, hook: usize, at: Span<'a>) -> (Seen<Payload<'a>>, Seen<Payload<'a>>) {
        let (family, program) = (&self.families.outputs, self.reader.program);
        let own = family.types.get(&hook).map_or(Seen::Absent(None), |own| {
            self.own(own, Direction::Output, at)
        });
        if family.is_referred_to && !family.types.is_empty() && family.types.contains_key(&hook) {
            return (own, Seen::Absent(None));
        }
        let returns = self
            .families
            .handlings
            .get(&hook)
            .and_then(|it: &Handling| it.returns.as_ref());
        let returned = returns.map(|ty| {
            (
                program.declaration_of(ty),
                program.alternatives(program.declaration_of(ty)),
            )
        });
        let whole = match returned {
            Some((_, alternatives)) if alternatives.is_empty() => Seen::Absent(None),
            Some((_, mut alternatives)) if alternatives.len() == 1 => {
                self.typed(&alternatives.remove(0), Direction::Output, at)
            }
            Some((union, _)) => self.typed(&union, Direction::Output, at),
            None if family.is_referred_to && !family.types.is_empty() => Seen::Absent(None),
            None => self.shared(Direction::Output, at),
        };
        let is_specific = family
            .types
            .values()
            .next()
            .is_some_and(|it| it.affix.has(&["specific"]));
        match (whole, own) {
            (whole @ Seen::Known(_), own)
                if whole.known().is_some_and(|it| !it.fields.is_empty()) =>
            {
                (whole, own)
            }
            (whole, own) if is_specific => (whole, own),
            (_, own @ Seen::Known(_)) => (own, Seen::Absent(None)),
            (Seen::Unknown(_), own) if family.is_usual && returns.is_none() => {
                (own, Seen::Absent(None))
            }
            (whole, _) => (whole, Seen::Absent(None)),
        }
    }

    fn own(&self, own: &Own<'a>, direction: Direction, at: Span<'a>) -> Seen<Payload<'a>> {
        match self.typed(&own.ty, direction, at) {
            Seen::Known(payload) => Seen::Known(Payload {
                is_own: true,
                ..payload
            }),
            _ if matches!(own.ty, Resolved::Undeclared(_)) => Seen::Absent(Some(own.name.clone())),
            other => other,
        }
    }

    fn typed(&self, ty: &Resolved<'a>, direction: Direction, at: Span<'a>) -> Seen<Payload<'a>> {
        match self.reader.program.through_aliases(ty.clone()) {
            Resolved::Undeclared(name) if self.names.find(name).is_some() => {
                Seen::Absent(Some(name.to_owned()))
            }
            Resolved::Unknown(name) | Resolved::Undeclared(name) => {
                Seen::Unknown(format!("its type `{name}` is not declared in this SDK"))
            }
            _ => Seen::Known(self.reader.read(ty, direction, at)),
        }
    }

    fn shared(&self, direction: Direction, at: Span<'a>) -> Seen<Payload<'a>> {
        let program = self.reader.program;
        let types = self.shared[direction as usize]
            .get_or_init(|| shared_types(program, self.names, at.file.author, direction));
        let mut all = types
            .iter()
            .map(|decl| self.reader.read(&Resolved::of(*decl), direction, at));
        let Some(mut first) = all.next() else {
            return Seen::Unknown("no type was found for it".to_owned());
        };
        // An interface without fields stands for the types that implement it.
        if first.fields.is_empty() {
            first.fields.extend(all.flat_map(|it| it.fields));
            first.unread.retain(|_| first.fields.is_empty());
        }
        Seen::Known(first)
    }

    /// The type of the parameter that is the whole payload. In `(order_id: str, item: Item)` none
    /// is, since the payload has been spread over the parameters.
    fn whole(&self, parameters: &[(&'a Parameter, Typed<'a>)]) -> Option<Resolved<'a>> {
        let real = Vec::from_iter(
            parameters
                .iter()
                .filter(|(it, ty)| !it.rest && !is_plumbing(it, ty)),
        );
        let (position, parameter, object) = (real.iter().enumerate())
            .find_map(|(position, (it, ty))| Some((position, it, self.object(ty)?)))?;
        let is_field = self.known_fields.contains(&key(&parameter.name));
        let is_whole = real.len() == 1
            || names_a_payload(&parameter.name)
            || (!is_field && (position == 0 || object.name().is_none_or(names_a_payload)));
        is_whole.then(|| self.carried(&object).unwrap_or(object))
    }

    /// The parameters and their members, after the fields of the payload that one of them carries.
    fn spread(&self, parameters: &[(&'a Parameter, Typed<'a>)], at: Span<'a>) -> Payload<'a> {
        let around = self.parameters(parameters, at, true);
        let mut contexts = parameters.iter().filter_map(|(_, ty)| self.object(ty));
        let Some(carried) = contexts.find_map(|it| self.carried(&it)) else {
            return around;
        };
        let mut payload = self.reader.read(&carried, Direction::Input, at);
        payload.fields.extend(around.fields);
        payload.unread.extend(around.unread);
        payload
    }

    /// The payload inside a generic context: `P` in `Context<P> = { params: P, signal: Signal }`.
    fn carried(&self, context: &Resolved<'a>) -> Option<Resolved<'a>> {
        let Resolved::Declared(decl, inside) = context else {
            return None;
        };
        inside.argument(0)?;
        let fields = self
            .reader
            .read(context, Direction::Input, decl.at())
            .fields;
        let is_argument = |ty: &Typed| {
            let parameters = ty.scope.within.map_or(&[][..], |it| &it.type_parameters);
            outermost_name(ty).is_some_and(|name| parameters.iter().any(|it| it == name))
        };
        let mut holders = fields.iter().filter(|it| {
            it.public
                && is_argument(&it.ty)
                && names_a_payload(&it.name)
                && !self.known_fields.contains(&key(&it.name))
        });
        holders.find_map(|it| self.object(&it.ty))
    }

    /// The object type that a parameter has, if it has one.
    fn object(&self, ty: &Typed<'a>) -> Option<Resolved<'a>> {
        let program = self.reader.program;
        let declared = program.declaration_of(ty);
        let mut alternatives = program.alternatives(declared.clone());
        let is_object = |it: &Resolved<'a>| match program.through_aliases(it.clone()) {
            Resolved::Declared(decl, _) => {
                decl.ty.variants.is_empty()
                    || decl.ty.variants.iter().any(|it| it.payload.is_some())
            }
            other => matches!(
                other.expr(),
                Some(
                    TypeExpr::Record(_)
                        | TypeExpr::Intersection(_)
                        | TypeExpr::Omit(..)
                        | TypeExpr::Pick(..)
                        | TypeExpr::Partial(_)
                )
            ),
        };
        match alternatives.len() {
            1 => alternatives.pop().filter(is_object),
            _ => alternatives.iter().any(is_object).then_some(declared),
        }
    }

    /// Whether a type is one of several payloads, so that a hook which is not among them has none.
    fn is_union(&self, ty: &Resolved<'a>) -> bool {
        self.families.inputs.is_usual && self.reader.program.alternatives(ty.clone()).len() > 1
    }

    /// Each parameter as a field and, if `opened`, the members and getters of each too.
    fn parameters(
        &self,
        parameters: &[(&'a Parameter, Typed<'a>)],
        at: Span<'a>,
        opened: bool,
    ) -> Payload<'a> {
        let mut payload = Payload {
            name: on_one_line(at.text()),
            at,
            ty: None,
            is_own: false,
            crosses_wire: false,
            fields: Vec::new(),
            other_keys: BTreeSet::new(),
            unread: Vec::new(),
            opaque: Vec::new(),
            codec: None,
        };
        let real: Vec<_> = parameters
            .iter()
            .filter(|(it, ty)| !is_plumbing(it, ty))
            .collect();
        for (position, (parameter, ty)) in real.iter().enumerate() {
            let span = ty.scope.file.span(parameter.extent);
            let name = parameter.name.trim_start_matches('_');
            let object = self.object(ty);
            let is_inline = object.as_ref().is_some_and(|it| it.name().is_none());
            let type_name = object
                .as_ref()
                .and_then(Resolved::name)
                .or_else(|| outermost_name(ty));
            let is_context = real.len() == 1
                || is_inline
                || [Some(name), type_name]
                    .into_iter()
                    .flatten()
                    .any(names_a_context);
            if parameter.rest {
                payload
                    .unread
                    .push(format!("`{}` takes any further arguments", parameter.name));
                continue;
            }
            payload.fields.push(Field {
                presence: if parameter.optional {
                    Presence::Optional
                } else {
                    Presence::Required
                },
                wire_names: type_name.map(str::to_owned).into_iter().collect(),
                ..plain_field(name, ty.clone(), Source::Parameter, span, span)
            });
            match object.filter(|_| opened || is_inline) {
                Some(object) => {
                    let inner = self.reader.read(&object, Direction::Input, span);
                    let via = Some(Via {
                        position,
                        is_context,
                    });
                    payload.fields.extend(
                        inner
                            .fields
                            .into_iter()
                            .chain(self.getters(&object))
                            .map(|it| Field { via, ..it }),
                    );
                    payload
                        .unread
                        .extend(inner.unread.into_iter().filter(|_| is_context));
                }
                None if opened && is_context => {
                    let at = payload.fields.len() - 1;
                    payload
                        .opaque
                        .extend(self.why_closed(parameter, ty).map(|why| (at, why)));
                }
                None => {}
            }
        }
        payload
    }

    /// Why a parameter that may hold the fields shows none.
    fn why_closed(&self, parameter: &Parameter, ty: &Typed<'a>) -> Option<String> {
        let (program, written) = (self.reader.program, ty.scope.file.slice(parameter.extent));
        match program.through_aliases(program.alternatives(program.declaration_of(ty)).pop()?) {
            _ if ERRORS.contains(&written.rsplit([' ', ':']).next().unwrap_or_default())
                || ty.name().is_some_and(|it| ERRORS.contains(&it)) =>
            {
                None
            }
            Resolved::Unknown(name) | Resolved::Undeclared(name) => {
                Some(format!("`{name}` is not declared in this SDK"))
            }
            other => matches!(
                other.expr()?,
                TypeExpr::Any | TypeExpr::Map(..) | TypeExpr::Unstated | TypeExpr::Opaque(_)
            )
            .then(|| {
                format!(
                    "the type of the parameter `{}` shows no fields",
                    parameter.name
                )
            }),
        }
    }

    /// The public methods of a type and its bases that take nothing and return something.
    pub fn getters(&self, ty: &Resolved<'a>) -> Vec<Field<'a>> {
        let program = self.reader.program;
        let Some(decl) = program.through_aliases(ty.clone()).decl() else {
            return Vec::new();
        };
        let owners = std::iter::once(decl).chain(
            program
                .ancestors(decl)
                .into_iter()
                .filter_map(|it| it.decl()),
        );
        let mut seen = HashSet::default();
        let mut getters = Vec::new();
        for (owner, (scope, method)) in owners.flat_map(|owner| {
            program
                .methods(owner)
                .into_iter()
                .map(move |it| (owner, it))
        }) {
            let is_getter = method.public
                && !method.is_static
                && !method.is_constructor
                && method.signature.parameters.is_empty()
                && method.signature.returns != TypeExpr::Void;
            let words = words(&method.name);
            let name = if words.len() > 1 && words[0] == "get" {
                method.name[3..].trim_start_matches('_')
            } else {
                &method.name
            };
            if is_getter && seen.insert(key(name)) {
                let field = plain_field(
                    name,
                    Typed::new(&method.signature.returns, scope),
                    Source::Getter(owner),
                    scope.file.span(method.at),
                    scope.file.span(method.extent),
                );
                getters.push(Field {
                    doc: method.doc.as_deref(),
                    ..field
                });
            }
        }
        getters
    }
}

pub fn plain_field<'a>(
    name: &str,
    ty: Typed<'a>,
    source: Source<'a>,
    at: Span<'a>,
    span: Span<'a>,
) -> Field<'a> {
    Field {
        name: name.to_owned(),
        ty,
        source,
        wire_names: Vec::new(),
        any_case: false,
        is_mapped_by_code: false,
        public: true,
        presence: Presence::Required,
        is_in_some_alternatives: false,
        omitted: Omitted::Unstated,
        doc: None,
        at,
        span,
        via: None,
    }
}

fn outermost_name<'a>(ty: &Typed<'a>) -> Option<&'a str> {
    match ty.expr {
        TypeExpr::Nullable(inner) => outermost_name(&ty.with(inner)),
        _ => ty.name(),
    }
}

/// Go's `context.Context`, a `CancellationToken` and their like.
fn is_plumbing(parameter: &Parameter, ty: &Typed<'_>) -> bool {
    match ty.expr {
        TypeExpr::Named(path, _) if path.last().is_some_and(|it| it == "Context") => {
            path.len() == 2 && path[0] == "context"
        }
        _ => {
            !parameter.rest
                && outermost_name(ty).is_some_and(|name| PLUMBING.contains(&key(name).as_str()))
        }
    }
}

/// Whether a name ends in a word such as `input`, `request` or `params`.
fn names_a_payload(name: &str) -> bool {
    !name.is_empty()
        && direction_of(words(name).last().map(String::as_str).into_iter())
            == Some(Direction::Input)
}

fn names_a_context(name: &str) -> bool {
    !name.is_empty()
        && words(name).last().is_some_and(|last| {
            matches!(last.as_str(), "ctx" | "options" | "opts")
                || (last != "request"
                    && direction_of([last.as_str()].into_iter()) == Some(Direction::Input))
        })
}
