//! Follows a type through its names, aliases and generic arguments.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Decl, Program, Scope, Symbol};
use crate::reader::facts::{Body, Form, Operand, Signature, TypeExpr};
use crate::reader::names::names_a_handler;

/// How many aliases in a row are followed, and how many types one union may take in.
const MAX_ALIASES: usize = 32;
const MAX_ALTERNATIVES: usize = 1 << 16;

/// The types that stand for a declaration's type parameters.
type Arguments<'a> = Arc<[(&'a str, Typed<'a>)]>;

/// A type as it is written, with all that it takes to follow its names.
#[derive(Clone)]
pub struct Typed<'a> {
    pub expr: &'a TypeExpr,
    pub scope: Scope<'a>,
    arguments: Option<Arguments<'a>>,
}

#[derive(Clone)]
pub enum Resolved<'a> {
    /// A declared type. The second part holds its scope and arguments: use [`Typed::with`] on it
    /// for the types of its members.
    Declared(Decl<'a>, Typed<'a>),
    /// Any form but [`TypeExpr::Named`].
    Written(Typed<'a>),
    /// A member of an enum or a constant that is used as a type, by its value.
    Text(String),
    /// A type from another package, a type parameter, or a name with several meanings.
    Unknown(&'a str),
    /// A name that nothing declares or imports.
    Undeclared(&'a str),
}

/// The signature of a function type or of a method.
#[derive(Clone)]
pub struct Callable<'a> {
    pub signature: &'a Signature,
    /// Gives the signature's types their scope, through [`Typed::with`].
    pub context: Typed<'a>,
}

impl<'a> Typed<'a> {
    pub fn new(expr: &'a TypeExpr, scope: Scope<'a>) -> Self {
        Self {
            expr,
            scope,
            arguments: None,
        }
    }

    /// No type yet, but a place where types are written.
    pub fn inside(scope: Scope<'a>) -> Self {
        Self::new(&TypeExpr::Unstated, scope)
    }

    /// Another type that is written in the same place.
    pub fn with(&self, expr: &'a TypeExpr) -> Self {
        Self {
            expr,
            ..self.clone()
        }
    }

    /// The type that stands for one of the declaration's type parameters.
    pub fn argument(&self, position: usize) -> Option<&Self> {
        Some(&self.arguments.as_ref()?.get(position)?.1)
    }

    /// The last segment of its name, if it is a name.
    pub fn name(&self) -> Option<&'a str> {
        self.expr.name()
    }
}

impl<'a> Resolved<'a> {
    pub fn of(decl: Decl<'a>) -> Self {
        Self::Declared(decl, Typed::inside(decl.scope()))
    }

    pub fn decl(&self) -> Option<Decl<'a>> {
        match self {
            Self::Declared(decl, _) => Some(*decl),
            _ => None,
        }
    }

    pub fn expr(&self) -> Option<&'a TypeExpr> {
        match self {
            Self::Written(typed) => Some(typed.expr),
            _ => None,
        }
    }

    pub fn name(&self) -> Option<&'a str> {
        match self {
            Self::Declared(decl, _) => Some(decl.name()),
            Self::Unknown(name) | Self::Undeclared(name) => Some(name),
            Self::Written(_) | Self::Text(_) => None,
        }
    }

    /// What it stands for, if it is an alias.
    pub fn target(&self) -> Option<Typed<'a>> {
        match self {
            Self::Declared(decl, inside) => Some(inside.with(decl.ty.target.as_ref()?)),
            _ => None,
        }
    }
}

impl Program {
    /// What a type's own name stands for. An alias is a declaration like any other here.
    pub fn declaration_of<'a>(&'a self, typed: &Typed<'a>) -> Resolved<'a> {
        let (TypeExpr::Named(path, given), Some(name)) = (typed.expr, typed.name()) else {
            return Resolved::Written(typed.clone());
        };
        if path.len() == 1 {
            let mut arguments = typed.arguments.iter().flat_map(|it| it.iter());
            if let Some((_, argument)) = arguments.find(|(parameter, _)| *parameter == name) {
                return self.declaration_of(argument);
            }
            if typed
                .scope
                .within
                .is_some_and(|ty| ty.type_parameters.iter().any(|it| it == name))
            {
                return Resolved::Unknown(name);
            }
        }
        match self.lookup(path, typed.scope) {
            Symbol::Type(decl) => {
                let parameters = decl.ty.type_parameters.iter().map(String::as_str);
                let arguments = parameters.zip(given.iter().map(|it| typed.with(it)));
                let arguments = (!given.is_empty()).then(|| arguments.collect());
                Resolved::Declared(
                    decl,
                    Typed {
                        arguments,
                        ..Typed::inside(decl.scope())
                    },
                )
            }
            Symbol::Variant(..) | Symbol::Constant(..) => {
                let value = self.text_of(&Operand::Name(path.clone()), typed.scope);
                value.map_or(Resolved::Unknown(name), Resolved::Text)
            }
            Symbol::Undeclared => Resolved::Undeclared(name),
            Symbol::Outside | Symbol::Ambiguous | Symbol::Module(..) => Resolved::Unknown(name),
        }
    }

    /// What a type stands for, through all aliases.
    pub fn resolve<'a>(&'a self, typed: &Typed<'a>) -> Resolved<'a> {
        self.through_aliases(self.declaration_of(typed))
    }

    pub fn through_aliases<'a>(&'a self, mut resolved: Resolved<'a>) -> Resolved<'a> {
        for _ in 0..MAX_ALIASES {
            match resolved.target() {
                Some(target) => resolved = self.declaration_of(&target),
                None => return resolved,
            }
        }
        Resolved::Unknown(resolved.name().unwrap_or_default())
    }

    /// The types that a value of this type may have, without `null` and `void`. An alias is opened
    /// only where it holds a union, so that `type A = Base & { b: string }` stays `A`.
    pub fn alternatives<'a>(&'a self, start: Resolved<'a>) -> Vec<Resolved<'a>> {
        let (mut found, mut pending, mut opened) = (Vec::new(), vec![start], HashSet::default());
        while let Some(next) = pending.pop().filter(|_| found.len() < MAX_ALTERNATIVES) {
            let Resolved::Written(typed) = self.through_aliases(next.clone()) else {
                found.push(next);
                continue;
            };
            let inner: &[TypeExpr] = match typed.expr {
                TypeExpr::Null | TypeExpr::Void => &[],
                TypeExpr::Nullable(inner) => std::slice::from_ref(inner),
                TypeExpr::Union(all) => all,
                _ => {
                    found.push(next);
                    continue;
                }
            };
            if opened.insert(std::ptr::from_ref(typed.expr)) {
                pending.extend(
                    inner
                        .iter()
                        .rev()
                        .map(|it| self.declaration_of(&typed.with(it))),
                );
            }
        }
        found
    }

    /// The one string that a type allows, such as `"a"` or `Kind.A`.
    pub fn literal_of<'a>(&'a self, typed: &Typed<'a>) -> Option<String> {
        match self.resolve(typed) {
            Resolved::Text(text) => Some(text),
            Resolved::Written(Typed {
                expr: TypeExpr::Literal(value),
                ..
            }) => value.as_str().map(str::to_owned),
            _ => None,
        }
    }

    /// The signature of a function type, or of an interface that has just one method to implement.
    /// An abstract class counts if it has nothing else, and is named as a handler is.
    pub fn callable<'a>(&'a self, resolved: &Resolved<'a>) -> Option<Callable<'a>> {
        match self.through_handler_bases(resolved.clone()) {
            Resolved::Written(context) => match context.expr {
                TypeExpr::Function(signature) => Some(Callable { signature, context }),
                _ => None,
            },
            Resolved::Declared(decl, context) if decl.ty.form == Form::Interface => {
                let methods = || decl.ty.methods.iter().filter(|it| !it.is_static);
                let open: Vec<_> = methods().filter(|it| it.body == Body::Abstract).collect();
                match (open.as_slice(), decl.ty.bases.as_slice()) {
                    ([method], _) => Some(Callable {
                        signature: &method.signature,
                        context,
                    }),
                    ([], _) if methods().count() == 1 => Some(Callable {
                        signature: &methods().next()?.signature,
                        context,
                    }),
                    ([], [base]) => match self.resolve(&context.with(&base.ty)) {
                        function @ Resolved::Written(_) => self.callable(&function),
                        _ => None,
                    },
                    _ => None,
                }
            }
            Resolved::Declared(Decl { ty, .. }, context) if ty.form == Form::AbstractClass => {
                let ([method], []) = (&ty.methods[..], &ty.fields[..]) else {
                    return None;
                };
                (method.body == Body::Abstract && names_a_handler(&ty.name)).then_some(Callable {
                    signature: &method.signature,
                    context,
                })
            }
            _ => None,
        }
    }

    /// As [`Self::through_aliases`], and on from a handler's type that only gives a name to its
    /// base, as in `interface OpenHook extends Hook<Door> {}`. A payload's type may be as empty, and
    /// inherit one method too, so the base must have no fields and be named as a handler is.
    fn through_handler_bases<'a>(&'a self, resolved: Resolved<'a>) -> Resolved<'a> {
        let mut resolved = self.through_aliases(resolved);
        for _ in 0..MAX_ALIASES {
            let Resolved::Declared(Decl { ty, .. }, inside) = &resolved else {
                break;
            };
            let ([base], [], []) = (&ty.bases[..], &ty.methods[..], &ty.fields[..]) else {
                break;
            };
            if !base.ty.name().is_some_and(names_a_handler) {
                break;
            }
            match self.resolve(&inside.with(&base.ty)) {
                base if base.decl().is_some_and(|it| it.ty.fields.is_empty()) => resolved = base,
                _ => break,
            }
        }
        resolved
    }

    /// The types that a type extends, embeds or implements, directly or not, the nearest first.
    pub fn ancestors<'a>(&'a self, decl: Decl<'a>) -> Vec<Resolved<'a>> {
        let mut found = vec![Resolved::of(decl)];
        let mut seen = HashSet::from_iter([decl]);
        let mut next = 0;
        while let Some(current) = found.get(next).cloned() {
            next += 1;
            for parent in self.parents(&current) {
                let parent = self.declaration_of(&parent);
                if parent.name().is_some() && parent.decl().is_none_or(|it| seen.insert(it)) {
                    found.push(parent);
                }
            }
        }
        found.split_off(1)
    }

    fn parents<'a>(&'a self, resolved: &Resolved<'a>) -> Vec<Typed<'a>> {
        let Resolved::Declared(decl, inside) = resolved else {
            return Vec::new();
        };
        let bases = decl.ty.bases.iter().map(|it| &it.ty);
        let mut pending: Vec<&TypeExpr> = bases
            .chain(&decl.ty.implements)
            .chain(&decl.ty.target)
            .rev()
            .collect();
        let mut parents = Vec::new();
        while let Some(expr) = pending.pop() {
            match expr {
                TypeExpr::Intersection(all) => pending.extend(all),
                TypeExpr::Omit(inner, _)
                | TypeExpr::Pick(inner, _)
                | TypeExpr::Partial(inner)
                | TypeExpr::Nullable(inner) => pending.push(inner),
                _ => parents.push(inside.with(expr)),
            }
        }
        let traits = self.extensions(*decl).into_iter();
        parents.extend(
            traits.filter_map(|(file, it)| {
                Some(Typed::new(it.implements.as_ref()?, Scope::of(file)))
            }),
        );
        parents
    }
}
