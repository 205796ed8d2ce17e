//! Hooks as members of one type: fields and builder methods that take a handler, overloads, and
//! methods that users implement.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Lead, Listing, Member, Search, Standing, Style};
use crate::reader::facts::{Body, Form, Function, Parameter, TypeExpr};
use crate::reader::file::File;
use crate::reader::names::{HANDLER_WORDS, HOOK_WORDS, has_word, key};
use crate::reader::resolve::{Callable, Decl, Program, Resolved, Scope, Symbol, Typed};
use crate::text::lang::Lang;
use crate::text::naming::words;

/// The members of a type, sorted by the style that they suggest.
#[derive(Default)]
struct Members<'a> {
    handlers: Vec<Member<'a>>,
    methods: Vec<(Member<'a>, &'a Function)>,
}

pub fn find<'a>(search: &Search<'a, '_>) -> Vec<Listing<'a>> {
    let extensions = (search.files.iter())
        .flat_map(|file| file.facts().extensions.iter().map(move |it| (*file, it)));
    let extensions = extensions.filter(|(_, it)| {
        it.implements.is_none()
            && it
                .methods
                .iter()
                .any(|method| search.may_be_hook(&method.name))
    });
    // The type itself may stand in a file that names no hook.
    let mut tried = HashSet::default();
    let extensions = extensions.filter(|(file, it)| tried.insert((&file.relative, &it.type_name)));
    let extended = extensions.filter_map(|(file, it)| {
        match search
            .program
            .lookup(std::slice::from_ref(&it.type_name), Scope::of(file))
        {
            Symbol::Type(decl) => Some(decl),
            _ => None,
        }
    });
    let mut promising: Vec<Decl> = search
        .types()
        .filter(|decl| has_hook_member(&search.within(*decl), *decl))
        .chain(extended)
        .collect();
    promising.sort_by_key(|it| it.at().order());
    promising.dedup();
    let names: HashSet<&str> = promising.iter().map(|decl| decl.name()).collect();
    // A type may only gather its bases' hooks, as a class with several mixins does.
    let gathers = |decl: &Decl| {
        let bases = decl
            .ty
            .bases
            .iter()
            .filter_map(|base| Typed::new(&base.ty, decl.scope()).name());
        !names.contains(decl.name()) && bases.filter(|name| names.contains(name)).count() >= 2
    };
    let gathering: Vec<Decl> = search.types().filter(gathers).collect();
    let types = promising
        .into_iter()
        .chain(gathering)
        .flat_map(|decl| listings_of(&search.within(decl), decl));
    types.chain(free_functions(search)).collect()
}

fn has_hook_member(search: &Search<'_, '_>, decl: Decl<'_>) -> bool {
    let is_hook = |method: &Function| {
        // An overload has the hook's name in its first parameter's type.
        let overloaded = match method.signature.parameters.first().map(|it| &it.ty) {
            Some(TypeExpr::Literal(value)) => value.as_str(),
            Some(TypeExpr::Named(path, _)) if path.len() > 1 => path.last().map(String::as_str),
            _ => None,
        };
        search.may_be_hook(&method.name) || overloaded.is_some_and(|it| search.may_be_hook(it))
    };
    decl.ty
        .fields
        .iter()
        .any(|field| search.may_be_hook(&field.name))
        || decl.ty.methods.iter().any(is_hook)
        || keywords(decl).any(|it| search.may_be_hook(&it.name))
}

/// The parameters of a Python class's constructor, which users pass by name.
fn keywords(decl: Decl<'_>) -> impl Iterator<Item = &Parameter> {
    let methods = decl.ty.methods.iter();
    methods
        .filter(move |it| it.is_constructor && decl.file.lang == Lang::Python)
        .flat_map(|it| &it.signature.parameters)
        .filter(|it| !it.rest)
}

fn listings_of<'a>(search: &Search<'a, '_>, decl: Decl<'a>) -> Vec<Listing<'a>> {
    let program = search.program;
    let mut all = members_of(search, &Resolved::of(decl));
    let own_names: Vec<String> = all
        .names()
        .filter(|name| search.may_be_hook(name))
        .map(key)
        .collect();
    if own_names.is_empty() && decl.ty.bases.len() < 2 {
        return Vec::new();
    }
    // The handlers' names come first in `own_names`.
    let own_handlers = all
        .handlers
        .iter()
        .filter(|it| search.may_be_hook(&it.name))
        .count();
    let mut declared_above = HashSet::default();
    let mut seen: HashSet<String> = all.names().map(key).collect();
    let mut ancestors = program.ancestors(decl);
    // Rust's `struct Client(Arc<Inner>)` wraps a type, and inherits only from its traits.
    if program.lang == Lang::Rust && !own_names.is_empty() {
        ancestors.retain(|it| it.decl().is_some_and(|it| it.ty.form == Form::Interface));
    }
    for ancestor in ancestors {
        let inherited = members_of(search, &ancestor);
        declared_above.extend(inherited.names().map(key));
        let new: HashSet<String> = inherited
            .names()
            .map(key)
            .filter(|it| !seen.contains(it))
            .collect();
        all.handlers.extend(
            inherited
                .handlers
                .into_iter()
                .filter(|it| new.contains(&key(&it.name))),
        );
        all.methods.extend(
            inherited
                .methods
                .into_iter()
                .filter(|(it, _)| new.contains(&key(&it.name))),
        );
        seen.extend(new);
    }
    let is_repetition = |names: &[String]| {
        let repeated = names
            .iter()
            .filter(|it| declared_above.contains(*it))
            .count();
        // It may offer as many members again, of its own, for those who extend it in turn.
        repeated * 2 > names.len() || (repeated > 2 && repeated * 3 > names.len())
    };
    let implements = is_repetition(&own_names);
    // A class may override its base's methods just to call handlers that it newly takes.
    let (own_handlers, _) = own_names.split_at(own_handlers);
    let adds_handlers = own_handlers.len() > 2 && !is_repetition(own_handlers);

    let is_mostly = |flags: &mut dyn Iterator<Item = bool>| {
        flags.map(|it| if it { 1 } else { -1 }).sum::<i64>() >= 0
    };
    let hook_methods = || {
        all.methods
            .iter()
            .filter(|(it, _)| search.may_be_hook(&it.name))
    };
    let can_be_extended = !matches!(program.lang, Lang::Go | Lang::Rust);
    // In Python and TypeScript, the overloads of a method are only signatures of the one that works.
    let working: HashSet<&str> = hook_methods()
        .filter(|(_, it)| {
            matches!(program.lang, Lang::Python | Lang::Node)
                && matches!(it.body, Body::Other | Body::Forwards)
        })
        .map(|(_, it)| it.name.as_str())
        .collect();
    let is_open = |method: &Function| match method.body {
        _ if method.overrides => false,
        Body::Abstract | Body::Trivial => !working.contains(method.name.as_str()),
        Body::Forwards => is_link(program, decl),
        Body::Other => false,
    };
    // A subclass whose own methods all do work is a handler, however many stubs it inherits.
    let own_methods = || hook_methods().filter(|(it, _)| it.owner == decl.name());
    let only_works = own_methods().next().is_some() && !own_methods().any(|(_, it)| is_open(it));
    let is_for_users = decl.ty.form == Form::Interface
        || (can_be_extended
            && !only_works
            && is_mostly(&mut hook_methods().map(|(_, it)| is_open(it))));
    let of_methods = match (
        implements || !is_for_users,
        is_mostly(&mut hook_methods().map(|(it, _)| it.public)),
    ) {
        (true, _) => Standing::Working,
        (false, true) => Standing::Offered,
        (false, false) => Standing::Indirect,
    };
    let takes = |it: &&Member| search.may_be_hook(&it.name) && it.public && it.kind != "getter";
    let is_hidden = program.lang == Lang::Go && !decl.ty.public;
    let of_handlers = match all.handlers.iter().any(|it| takes(&it)) && !is_hidden {
        _ if implements && !adds_handlers => Standing::Working,
        true => Standing::Offered,
        false => Standing::Indirect,
    };
    vec![
        Listing::of(
            decl,
            Style::Methods,
            of_methods,
            all.methods.into_iter().map(|(it, _)| it).collect(),
        ),
        Listing::of(decl, Style::Handlers, of_handlers, all.handlers),
    ]
}

/// Whether a class is one link of a chain: it holds the next, to which its methods pass each call
/// unless a user overrides them.
fn is_link<'a>(program: &'a Program, decl: Decl<'a>) -> bool {
    let pieces = program.pieces(decl);
    pieces.iter().flat_map(|it| &it.ty.fields).any(|field| {
        let ty = match &field.ty {
            TypeExpr::Nullable(inner) => inner,
            other => other,
        };
        ty.name() == Some(decl.name()) || has_word(&field.name, &["next"])
    })
}

impl Members<'_> {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.handlers
            .iter()
            .chain(self.methods.iter().map(|(it, _)| it))
            .map(|it| it.name.as_str())
    }
}

fn members_of<'a>(search: &Search<'a, '_>, resolved: &Resolved<'a>) -> Members<'a> {
    let (program, mut members) = (search.program, Members::default());
    let Resolved::Declared(decl, inside) = resolved else {
        return members;
    };
    for piece in program.pieces(*decl) {
        let inside = if piece == *decl {
            inside.clone()
        } else {
            Typed::inside(piece.scope())
        };
        for field in &piece.ty.fields {
            let ty = inside.with(&field.ty);
            let handler = match holds_handler(search, &field.name, &ty) {
                true => Some(ty),
                false if field.public => subscriber_of(search, &field.name, &ty),
                false => None,
            };
            if let Some(ty) = handler {
                members.handlers.push(Member {
                    public: field.public,
                    lead: Lead::Handler(ty),
                    doc: field.doc.as_deref(),
                    ..Member::new(
                        &field.name,
                        "field",
                        decl.name(),
                        piece.file.span(field.at),
                        piece.file.span(field.extent),
                    )
                });
            }
        }
    }
    // What a Rust type does for a trait is listed by that trait.
    let for_traits = program
        .extensions(*decl)
        .into_iter()
        .filter(|(_, it)| it.implements.is_some());
    let for_traits: HashSet<_> = for_traits
        .flat_map(|(_, it)| it.methods.iter().map(std::ptr::from_ref))
        .collect();
    for (scope, method) in program.methods(*decl) {
        if method.is_constructor || for_traits.contains(&std::ptr::from_ref(method)) {
            continue;
        }
        let context = if scope.within.is_some_and(|it| std::ptr::eq(it, decl.ty)) {
            inside.clone()
        } else {
            Typed::inside(scope)
        };
        let member = member_of(search, method, decl.name(), context);
        match member.lead {
            Lead::Method(_) if method.is_static => {}
            Lead::Method(_) => members.methods.push((member, method)),
            _ => members.handlers.push(member),
        }
    }
    // A class may hand its constructor's handlers on, and keep no member for any of them.
    if !members.names().any(|it| search.may_be_hook(it)) {
        let taken = keywords(*decl).filter_map(|parameter| {
            let (ty, span) = (inside.with(&parameter.ty), decl.file.span(parameter.extent));
            let at = decl.file.span(span.atoms().next()?.0.extent);
            holds_handler(search, &parameter.name, &ty).then(|| Member {
                lead: Lead::Handler(ty),
                ..Member::new(&parameter.name, "parameter", decl.name(), at, span)
            })
        });
        members.handlers.extend(taken);
    }
    members
}

fn member_of<'a>(
    search: &Search<'a, '_>,
    method: &'a Function,
    owner: &'a str,
    context: Typed<'a>,
) -> Member<'a> {
    let (program, file, signature) = (search.program, context.scope.file, &method.signature);
    let member = Member {
        public: method.public,
        doc: method.doc.as_deref(),
        ..Member::new(
            &method.name,
            "method",
            owner,
            file.span(method.at),
            file.span(method.extent),
        )
    };
    let types: Vec<Typed> = signature
        .parameters
        .iter()
        .map(|it| context.with(&it.ty))
        .collect();
    if let [first, second, ..] = types.as_slice()
        && matches!(first.expr, TypeExpr::Literal(_) | TypeExpr::Named(..))
        && (search.names.is_none() || first.name().is_none_or(|name| search.may_be_hook(name)))
        && is_handler(program, second)
        && let Some(value) = program.literal_of(first)
    {
        return Member {
            name: value.clone(),
            value: Some(value),
            kind: &method.name,
            lead: Lead::Handler(second.clone()),
            ..member
        };
    }
    // Resolving a type may parse a file, which a member that is no hook is not worth.
    let is_handler = |ty: &Typed<'a>| match ty.expr {
        // `onChange(event: Change<State>)` is the handler, and takes none.
        TypeExpr::Named(_, arguments)
            if !arguments.is_empty() && !signature.parameters.is_empty() =>
        {
            signature
                .parameters
                .iter()
                .take(2)
                .any(|it| has_word(&it.name, HANDLER_WORDS))
                || looks_like_handler(ty.expr)
                || (search.may_be_hook(&method.name) && is_handler(program, ty))
        }
        _ => holds_handler(search, &method.name, ty),
    };
    let returned = context.with(&signature.returns);
    // An extension method in C# takes the builder first.
    let taken = types.get(usize::from(
        method.is_static && types.len() > 1 && program.lang == Lang::Dotnet,
    ));
    match taken {
        Some(first) if !matches!(first.expr, TypeExpr::Unstated) && is_handler(first) => Member {
            lead: Lead::Handler(first.clone()),
            ..member
        },
        None if is_handler(&returned)
            && !matches!(returned.expr, TypeExpr::Unstated)
            && returned.name() != Some(owner) =>
        {
            Member {
                kind: "getter",
                lead: Lead::Handler(returned),
                ..member
            }
        }
        _ => Member {
            lead: Lead::Method(Callable { signature, context }),
            ..member
        },
    }
}

pub fn holds_handler<'a>(search: &Search<'a, '_>, name: &str, ty: &Typed<'a>) -> bool {
    let starts_with_on = || words(name)[0] == "on";
    match ty.expr {
        TypeExpr::Unstated => starts_with_on() || has_word(name, HANDLER_WORDS),
        // As in `onClose: Event<CloseInput>`.
        TypeExpr::Named(_, arguments) if !arguments.is_empty() && starts_with_on() => true,
        _ if search.may_be_hook(name) => is_handler(search.program, ty),
        _ => looks_like_handler(ty.expr),
    }
}

/// The handler that a type such as `Signal<Opened>` takes in its method to subscribe.
fn subscriber_of<'a>(search: &Search<'a, '_>, field: &str, ty: &Typed<'a>) -> Option<Typed<'a>> {
    let program = search.program;
    let subscribes = |method: &str| match &words(method)[..] {
        [verb] => matches!(verb.as_str(), "subscribe" | "listen" | "connect" | "on"),
        [verb, .., last] => verb == "add" && HANDLER_WORDS.contains(&last.as_str()),
        [] => false,
    };
    // Any client may have a method `connect`, so a type that names no payload must say what it is.
    let is_signal = |name: &str| has_word(name, &["signal", "event"]) && search.may_be_hook(field);
    match ty.expr {
        TypeExpr::Named(_, arguments) if arguments.len() == 1 => {}
        TypeExpr::Named(..) if ty.name().is_some_and(is_signal) => {}
        _ => return None,
    }
    let Resolved::Declared(decl, inside) = program.resolve(ty) else {
        return None;
    };
    let methods = decl.ty.methods.iter();
    methods
        .filter(|it| it.public && subscribes(&it.name))
        .filter_map(|it| Some(inside.with(&it.signature.parameters.first()?.ty)))
        .find(|it| is_handler(program, it))
}

/// Whether a type is written as a function, or has a name such as `SendHandler`.
fn looks_like_handler(expr: &TypeExpr) -> bool {
    match expr {
        TypeExpr::Function(_) => true,
        TypeExpr::List(inner) | TypeExpr::Nullable(inner) => looks_like_handler(inner),
        TypeExpr::Union(all) => all.iter().any(looks_like_handler),
        TypeExpr::Named(path, _) => path.last().is_some_and(|name| {
            // A number tells how many parameters it has, as in `Handler0`.
            let words = words(name.trim_end_matches(|it: char| it.is_ascii_digit()));
            let last = words.iter().rev().find(|word| {
                !matches!(
                    word.as_str(),
                    "sync" | "async" | "type" | "matcher" | "chain" | "list" | "base" | "t"
                )
            });
            last.is_some_and(|word| {
                HANDLER_WORDS.contains(&word.as_str()) || HOOK_WORDS.contains(&word.as_str())
            })
        }),
        _ => false,
    }
}

/// Whether a type is that of a handler, or of a list of them.
pub fn is_handler<'a>(program: &'a Program, ty: &Typed<'a>) -> bool {
    let is_one = |resolved: &Resolved<'a>| match program.through_aliases(resolved.clone()) {
        Resolved::Written(list) if let TypeExpr::List(item) = list.expr => {
            looks_like_handler(item)
                || program
                    .callable(&program.declaration_of(&list.with(item)))
                    .is_some()
        }
        // An interface with one method that takes nothing is more likely a value with one getter.
        Resolved::Declared(decl, _) if decl.ty.form == Form::Interface => {
            decl.ty.fields.is_empty()
                && program
                    .callable(resolved)
                    .is_some_and(|it| !it.signature.parameters.is_empty())
        }
        other => program.callable(&other).is_some(),
    };
    looks_like_handler(ty.expr)
        || program
            .alternatives(program.declaration_of(ty))
            .iter()
            .any(is_one)
}

/// Functions that each take a handler, such as the options `WithOnClose(handler)` in Go.
fn free_functions<'a>(search: &Search<'a, '_>) -> Vec<Listing<'a>> {
    let mut by_module: BTreeMap<&std::path::Path, Vec<Member<'a>>> = BTreeMap::new();
    for file in search.files {
        let file: &'a File = file;
        let module = if file.lang == Lang::Go {
            file.folder()
        } else {
            &file.relative
        };
        let functions = file.facts().functions.iter().filter(|it| it.public);
        let members =
            functions.map(|it| member_of(search, it, file.stem(), Typed::inside(Scope::of(file))));
        let takers =
            members.filter(|it| matches!(it.lead, Lead::Handler(_)) && it.kind != "getter");
        by_module.entry(module).or_default().extend(takers);
    }
    let listing = |members: Vec<Member<'a>>| {
        let first = members.first()?;
        Some(Listing {
            style: Style::Handlers,
            standing: Standing::Indirect,
            name: first.owner.to_owned(),
            at: first.at,
            decl: None,
            implied: Vec::new(),
            members,
        })
    };
    by_module.into_values().filter_map(listing).collect()
}
