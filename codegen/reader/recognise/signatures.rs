//! From a member of the list of hooks to the types that its handler takes and returns.

use super::payloads::ERRORS;
use crate::reader::facts::{Parameter, TypeExpr};
use crate::reader::names::{Affix, HookNames};
use crate::reader::resolve::{Callable, Program, Resolved, Typed};
use crate::reader::styles::{Lead, title};
use crate::schema::model::Direction;

/// Generic types that deliver values one after another. `chan` is Go's channel.
const STREAMS: &[&str] = &[
    "chan",
    "Receiver",
    "UnboundedReceiver",
    "ChannelReader",
    "Observable",
    "IObservable",
    "Flux",
    "Publisher",
];

/// What a member's declaration says about one hook.
#[derive(Default, Clone)]
pub struct Handling<'a> {
    /// The name that the handler's type is written with, and what it stands for.
    pub handler: Option<Resolved<'a>>,
    /// None if no signature could be read.
    pub parameters: Option<Vec<(&'a Parameter, Typed<'a>)>>,
    pub returns: Option<Typed<'a>>,
    /// The type that the member is or leads to.
    pub payload: Option<Resolved<'a>>,
    /// The generic arguments of a handler type that is no plain function.
    pub arguments: Vec<Typed<'a>>,
}

/// A type that is named after a hook.
#[derive(Clone)]
pub struct Own<'a> {
    pub ty: Resolved<'a>,
    pub name: String,
    pub affix: Affix,
}

impl<'a> Handling<'a> {
    pub fn of(program: &'a Program, lead: &Lead<'a>) -> Self {
        match lead {
            Lead::Nothing => Self::default(),
            Lead::Method(callable) => match streamed(callable) {
                Some(item) => Self {
                    payload: Some(program.declaration_of(&item)),
                    ..Self::default()
                },
                None => Self::of_callable(callable),
            },
            Lead::Handler(ty) => Self::of_handler(program, ty),
            Lead::Payload(resolved) => match (
                program.callable(resolved),
                program.through_aliases(resolved.clone()),
            ) {
                (Some(callable), _)
                    if !callable.signature.parameters.is_empty()
                        || resolved.decl().is_none_or(|it| it.ty.target.is_some()) =>
                {
                    Self {
                        handler: Some(resolved.clone()),
                        ..Self::of_callable(&callable)
                    }
                }
                (_, Resolved::Written(tuple)) if let TypeExpr::Tuple(elements) = tuple.expr => {
                    Self {
                        parameters: Some(
                            elements.iter().map(|it| (it, tuple.with(&it.ty))).collect(),
                        ),
                        ..Self::default()
                    }
                }
                _ => Self {
                    payload: Some(resolved.clone()),
                    ..Self::default()
                },
            },
        }
    }

    pub fn of_callable(Callable { signature, context }: &Callable<'a>) -> Self {
        Self {
            parameters: Some(
                signature
                    .parameters
                    .iter()
                    .map(|it| (it, context.with(&it.ty)))
                    .collect(),
            ),
            returns: Some(context.with(&signature.returns)),
            ..Self::default()
        }
    }

    fn of_handler(program: &'a Program, ty: &Typed<'a>) -> Self {
        let mut alternatives = Vec::new();
        for it in program.alternatives(program.declaration_of(ty)) {
            match program.through_aliases(it.clone()) {
                Resolved::Written(list) if let TypeExpr::List(item) = list.expr => {
                    alternatives
                        .extend(program.alternatives(program.declaration_of(&list.with(item))));
                }
                _ => alternatives.push(it),
            }
        }
        let mut written = ty.clone();
        while let TypeExpr::Nullable(inner) | TypeExpr::List(inner) = written.expr {
            written = written.with(inner);
        }
        let callable = alternatives.iter().find_map(|it| program.callable(it));
        Self {
            handler: written
                .name()
                .map(|_| program.declaration_of(&written))
                .or_else(|| alternatives.into_iter().find(|it| it.name().is_some())),
            arguments: arguments_of(&written),
            ..callable.as_ref().map(Self::of_callable).unwrap_or_default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.parameters.is_none() && self.payload.is_none()
    }

    /// The type of the input or the output that is named after `hook`.
    pub fn own_type(
        &self,
        program: &'a Program,
        names: &HookNames,
        hook: usize,
        direction: Direction,
    ) -> Option<Own<'a>> {
        let own = |resolved: Resolved<'a>| {
            let direct = Own::of(&resolved, names, hook);
            direct.or_else(|| {
                program
                    .alternatives(resolved)
                    .iter()
                    .find_map(|it| Own::of(it, names, hook))
            })
        };
        let of_type = |ty: &Typed<'a>| own(program.declaration_of(ty));
        // As in `params: { event: OpenedEvent }` or `context: Request<OpenedParams>`.
        let inside = |ty: &Typed<'a>| held_types(ty).iter().find_map(of_type);
        let argument = || {
            self.arguments
                .iter()
                .filter_map(of_type)
                .find(|it| it.affix.direction().unwrap_or(Direction::Input) == direction)
        };
        if direction == Direction::Output {
            let returned = self
                .returns
                .iter()
                .find_map(|ty| of_type(ty).or_else(|| inside(ty)));
            return returned.or_else(argument);
        }
        let types = || self.parameters.iter().flatten().map(|(_, ty)| ty);
        let in_payload = || match self.payload.clone()? {
            Resolved::Written(record) => inside(&record),
            named => own(named),
        };
        // In `(response: OpenResponse, args: OpenArguments)`, the handler fills the first one in.
        types()
            .filter_map(of_type)
            .min_by_key(|it| it.affix.direction() == Some(Direction::Output))
            .or_else(|| types().find_map(inside))
            .or_else(in_payload)
            .or_else(argument)
    }
}

impl<'a> Own<'a> {
    pub fn of(ty: &Resolved<'a>, names: &HookNames, hook: usize) -> Option<Self> {
        let name = ty
            .decl()
            .map(|it| title(it, Some(names)))
            .or_else(|| ty.name().map(str::to_owned))?;
        if ty.decl().is_none() && ERRORS.contains(&name.as_str()) {
            return None;
        }
        let splits = names.splits(&name);
        // `AfterCallInput` is no type of `call`, but `RunErrorEvent` is one of `runError` beside `error`.
        let (found, affix) = splits.into_iter().next()?;
        (found == hook).then(|| Self {
            ty: ty.clone(),
            name,
            affix,
        })
    }
}

/// The type of the events, if a method takes nothing and returns a stream of them, or a list of
/// streams: `Opened() <-chan *OpenedEvent`.
fn streamed<'a>(Callable { signature, context }: &Callable<'a>) -> Option<Typed<'a>> {
    let mut returned = &signature.returns;
    while let TypeExpr::Nullable(inner) | TypeExpr::List(inner) = returned {
        returned = inner;
    }
    let TypeExpr::Named(_, arguments) = returned else {
        return None;
    };
    let item = match arguments.first()? {
        TypeExpr::Nullable(inner) => inner,
        other => other,
    };
    (signature.parameters.is_empty() && STREAMS.contains(&returned.name()?))
        .then(|| context.with(item))
}

fn arguments_of<'a>(ty: &Typed<'a>) -> Vec<Typed<'a>> {
    match ty.expr {
        TypeExpr::Named(_, arguments) => arguments.iter().map(|it| ty.with(it)).collect(),
        _ => Vec::new(),
    }
}

/// The types that are written inside a type: those of its fields, and its generic arguments.
fn held_types<'a>(ty: &Typed<'a>) -> Vec<Typed<'a>> {
    match ty.expr {
        TypeExpr::Record(fields) => fields.iter().map(|it| ty.with(&it.ty)).collect(),
        TypeExpr::Intersection(all) | TypeExpr::Union(all) => {
            all.iter().flat_map(|it| held_types(&ty.with(it))).collect()
        }
        TypeExpr::Nullable(inner) => held_types(&ty.with(inner)),
        _ => arguments_of(ty),
    }
}
