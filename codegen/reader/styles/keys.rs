//! Hooks as keys: of a map type, an enum, a union of literals or a group of constants.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::members::is_handler;
use super::{Lead, Listing, Member, Search, Standing, Style};
use crate::reader::facts::{
    Atom, Constant, Extent, FieldDecl, Form, Function, Operand, TypeExpr, Variant, Wire,
};
use crate::reader::file::File;
use crate::reader::names::{HOOK_WORDS, direction_of, has_word};
use crate::reader::resolve::{Decl, Program, Scope, Typed};
use crate::reader::variants::singular;
use crate::schema::model::Direction;
use crate::text::lang::Lang;
use crate::text::naming::words;

pub fn find<'a>(search: &Search<'a, '_>) -> Vec<Listing<'a>> {
    let mut names: Vec<Listing> = search
        .types()
        .filter_map(|decl| names_in(search, decl))
        .collect();
    names.extend(search.files.iter().flat_map(|file| constant_groups(file)));
    let is_hook = |it: &Member| {
        search.may_be_hook(&it.name) || it.value.as_ref().is_some_and(|it| search.may_be_hook(it))
    };
    names.retain(|listing| listing.members.iter().any(is_hook));
    let keys = registration_keys(search, &names);
    for listing in names.iter_mut().filter(|it| keys.contains(&it.name)) {
        listing.standing = Standing::Offered;
    }
    let keyed = search.types().filter_map(|decl| match &decl.ty.target {
        Some(TypeExpr::KeyOf(map)) => map.name(),
        _ => None,
    });
    let keyed: HashSet<&str> = keyed.collect();
    names.extend(
        search
            .types()
            .filter_map(|decl| type_map(&search.within(decl), decl, &keyed)),
    );
    names
}

/// `type Events = { opened: [room: string]; closed: ClosedEvent }`
///
/// `keyed` has the types whose keys make a type of their own, as in `type Kind = keyof Payloads`.
fn type_map<'a>(
    search: &Search<'a, '_>,
    decl: Decl<'a>,
    keyed: &HashSet<&str>,
) -> Option<Listing<'a>> {
    let program = search.program;
    if !matches!(program.lang, Lang::Node | Lang::Python) {
        return None;
    }
    let written_out = |decl: Decl<'a>| {
        let parts = match &decl.ty.target {
            Some(TypeExpr::Intersection(parts)) => parts.as_slice(),
            _ => &[],
        };
        let records = parts.iter().flat_map(|part| match part {
            TypeExpr::Record(fields) => fields.as_slice(),
            _ => &[],
        });
        decl.ty
            .fields
            .iter()
            .chain(records)
            .map(move |field| (decl, field))
    };
    if !written_out(decl).any(|(_, field)| search.may_be_hook(&field.name)) {
        return None;
    }
    let inherited = program
        .ancestors(decl)
        .into_iter()
        .filter_map(|it| it.decl());
    let member = |(owner, field): (Decl<'a>, &'a FieldDecl)| {
        let ty = Typed::new(&field.ty, owner.scope());
        let value = match &field.read_as {
            Wire::Named(names) => names
                .first()
                .and_then(|name| program.text_of(name, owner.scope())),
            _ => None,
        };
        (may_be_payload(&field.ty) && !is_handler(program, &ty)).then(|| Member {
            value: value.or_else(|| Some(field.name.clone())),
            lead: Lead::Payload(program.declaration_of(&ty)),
            doc: field.doc.as_deref(),
            ..Member::new(
                &field.name,
                "key",
                owner.name(),
                owner.file.span(field.at),
                owner.file.span(field.extent),
            )
        })
    };
    let members: Vec<Member> = std::iter::once(decl)
        .chain(inherited)
        .flat_map(written_out)
        .filter_map(member)
        .collect();
    let is_tuple = |it: &Member| matches!(&it.lead, Lead::Payload(ty) if matches!(ty.expr(), Some(TypeExpr::Tuple(_))));
    let is_offered = members.iter().any(is_tuple)
        || has_word(decl.name(), &["events", "map", "by"])
        || has_word(decl.name(), HOOK_WORDS)
        || (keyed.contains(decl.name()) && names_payloads(decl.name()));
    Some(Listing::of(
        decl,
        Style::TypeMap,
        if is_offered {
            Standing::Offered
        } else {
            Standing::Working
        },
        members,
    ))
}

fn may_be_payload(ty: &TypeExpr) -> bool {
    match ty {
        TypeExpr::Union(all) => all.iter().all(may_be_payload),
        TypeExpr::Tuple(_)
        | TypeExpr::Named(..)
        | TypeExpr::Record(_)
        | TypeExpr::Intersection(_)
        | TypeExpr::Void => true,
        _ => false,
    }
}

/// Whether a name has a word such as `Payload` or `Notifications`.
fn names_payloads(name: &str) -> bool {
    let all = words(name);
    direction_of(all.iter().flat_map(|it| [it, singular(it)])) == Some(Direction::Input)
}

fn names_in<'a>(search: &Search<'a, '_>, decl: Decl<'a>) -> Option<Listing<'a>> {
    let (ty, file) = (decl.ty, decl.file);
    let members: Vec<Member> = match (&ty.form, &ty.target) {
        (Form::Enum, _)
            if ty.variants.iter().filter(|it| it.payload.is_some()).count() * 2
                <= ty.variants.len() =>
        {
            let variants = ty.variants.iter().map(|variant| Member {
                value: wire_name(search, decl, variant),
                doc: variant.doc.as_deref(),
                ..Member::new(
                    &variant.name,
                    "name",
                    decl.name(),
                    file.span(variant.at),
                    file.span(variant.extent),
                )
            });
            variants.collect()
        }
        (_, Some(TypeExpr::Union(_) | TypeExpr::Literal(_))) => {
            let after_name = file.span(Extent {
                start: ty.at.end,
                ..ty.extent
            });
            let literals: HashSet<&str> = literals(ty.target.as_ref()?).collect();
            let strings = after_name
                .atoms()
                .filter(|(atom, text)| atom.is_string && literals.contains(text));
            let member = |(atom, text): (&Atom, &str)| Member {
                value: Some(text.to_owned()),
                ..Member::new(
                    text,
                    "name",
                    decl.name(),
                    file.span(atom.extent),
                    file.span(atom.extent),
                )
            };
            strings.map(member).collect()
        }
        _ => ty
            .constants
            .iter()
            .filter_map(|it| constant(file, decl.name(), it))
            .collect(),
    };
    Some(Listing::of(decl, Style::Names, Standing::Indirect, members))
}

/// What an enum's attributes call a variant on the wire.
pub fn wire_name<'a>(search: &Search<'a, '_>, decl: Decl<'a>, variant: &Variant) -> Option<String> {
    match &variant.wire {
        Wire::Named(names) => search.program.text_of(names.first()?, decl.scope()),
        _ => (decl.ty.serialization.read_naming).map(|it| (it.spell)(&variant.name)),
    }
}

fn literals(expr: &TypeExpr) -> Box<dyn Iterator<Item = &str> + '_> {
    match expr {
        TypeExpr::Union(all) => Box::new(all.iter().flat_map(literals)),
        TypeExpr::Literal(value) => Box::new(value.as_str().into_iter()),
        _ => Box::new(std::iter::empty()),
    }
}

fn constant<'a>(file: &'a File, owner: &'a str, constant: &'a Constant) -> Option<Member<'a>> {
    let value = match (&constant.value, &constant.ty) {
        (Some(Operand::Text(text)), _) => Some(text.clone()),
        (_, Some(TypeExpr::Named(path, _))) if path.last().is_some_and(|name| name == owner) => {
            None
        }
        _ => return None,
    };
    Some(Member {
        value,
        public: constant.public,
        doc: constant.doc.as_deref(),
        ..Member::new(
            &constant.name,
            "name",
            owner,
            file.span(constant.at),
            file.span(constant.extent),
        )
    })
}

/// The constants of one named type, or else of one block.
fn constant_groups(file: &File) -> Vec<Listing<'_>> {
    let mut groups: BTreeMap<(&str, u32), Vec<Member>> = BTreeMap::new();
    for it in &file.facts().constants {
        let (owner, block) = match it
            .ty
            .as_ref()
            .and_then(|ty| Typed::new(ty, Scope::of(file)).name())
        {
            Some(name) => (name, 0),
            None => (file.stem(), it.block),
        };
        groups
            .entry((owner, block))
            .or_default()
            .extend(constant(file, owner, it));
    }
    let listings = groups.into_iter().filter_map(|((name, _), members)| {
        let at = members.first()?.at;
        Some(Listing {
            style: Style::Names,
            standing: Standing::Indirect,
            name: name.to_owned(),
            at,
            decl: None,
            implied: Vec::new(),
            members,
        })
    });
    listings.collect()
}

/// The names of those lists by which users register handlers: the keys of a map of handlers, or a
/// parameter beside a handler.
fn registration_keys<'a>(search: &Search<'a, '_>, lists: &[Listing<'a>]) -> HashSet<String> {
    let program = search.program;
    let wanted: HashSet<&str> = lists.iter().map(|it| it.name.as_str()).collect();
    let has_a_list = |file: &&File| wanted.iter().any(|name| file.text.contains(name));
    let is_near = |file: &File| {
        search
            .files
            .first()
            .is_some_and(|it| it.author == file.author)
            && has_a_list(&file)
    };
    let mut found = HashSet::default();
    if wanted.is_empty() {
        return found;
    }
    let mut files = search.files.to_vec();
    // The options that hold the map need not name any hook.
    let hook_lists: Vec<&&str> = wanted
        .iter()
        .filter(|name| has_word(name, HOOK_WORDS))
        .collect();
    files.extend(program.parse_where(|file| {
        is_near(file) && hook_lists.iter().any(|name| file.text.contains(**name))
    }));
    for file in files {
        let facts = file.facts();
        let key_of = |ty: &Typed<'a>| {
            ty.name()
                .filter(|name| wanted.contains(name))
                .map(str::to_owned)
        };
        for decl in Decl::all_in(file) {
            let types = decl
                .ty
                .fields
                .iter()
                .map(|it| &it.ty)
                .chain(&decl.ty.target);
            found.extend(
                types.filter_map(|ty| {
                    handler_map_key(program, &Typed::new(ty, decl.scope()), &key_of)
                }),
            );
        }
        let methods = Decl::all_in(file)
            .flat_map(|decl| decl.ty.methods.iter().map(move |it| (decl.scope(), it)));
        let outside = facts
            .functions
            .iter()
            .chain(facts.extensions.iter().flat_map(|it| &it.methods));
        for (scope, function) in methods.chain(outside.map(|it: &Function| (Scope::of(file), it))) {
            let types: Vec<Typed> = function
                .signature
                .parameters
                .iter()
                .map(|it| Typed::new(&it.ty, scope))
                .collect();
            found.extend(
                types
                    .iter()
                    .filter_map(|ty| handler_map_key(program, ty, &key_of)),
            );
            if let [key, rest @ ..] = types.as_slice() {
                found.extend(
                    key_of(key).filter(|_| {
                        function.public && rest.iter().any(|it| is_handler(program, it))
                    }),
                );
            }
        }
    }
    found
}

fn handler_map_key<'a>(
    program: &'a Program,
    ty: &Typed<'a>,
    key_of: &dyn Fn(&Typed<'a>) -> Option<String>,
) -> Option<String> {
    match ty.expr {
        TypeExpr::Nullable(inner) | TypeExpr::Partial(inner) => {
            handler_map_key(program, &ty.with(inner), key_of)
        }
        TypeExpr::Map(key, value) => {
            key_of(&ty.with(key)).filter(|_| is_handler(program, &ty.with(value)))
        }
        _ => None,
    }
}
