//! Hooks as payload types: subclasses of one base, members of a union, or variants that hold data.

use foldhash::HashMap;

use super::keys::wire_name;
use super::namesakes::{member_for, tag_of, title};
use super::{Lead, Listing, Member, Search, Standing, Style};
use crate::reader::facts::{Form, Operand, Path, TypeExpr};
use crate::reader::names::has_word;
use crate::reader::resolve::{Decl, Resolved, Symbol, Typed};
use crate::text::lang::Lang;

pub fn find<'a>(search: &Search<'a, '_>) -> Vec<Listing<'a>> {
    let unions = search.types().filter_map(|decl| union(search, decl));
    let decoded = Vec::from_iter(search.types().filter_map(|decl| subtypes(search, decl)));
    let by_base = HashMap::<_, _>::from_iter(decoded.iter().map(|it| (it.decl, it)));
    let mut listings = subclasses(search);
    for listing in &mut listings {
        if let Some(decoded) = by_base.get(&listing.decl) {
            add_tags(search, listing, decoded);
        }
    }
    listings.into_iter().chain(unions).chain(decoded).collect()
}

/// Gives subclasses the wire names that their base has for them, whatever their own names are.
fn add_tags<'a>(search: &Search<'a, '_>, subclasses: &mut Listing<'a>, decoded: &Listing<'a>) {
    let class = |it: &Member<'a>| match &it.lead {
        Lead::Payload(ty) => ty.decl(),
        _ => None,
    };
    let mut positions = HashMap::<_, _>::from_iter(subclasses.members.iter().map(class).zip(0..));
    for tagged in &decoded.members {
        if let (Some(decl), Some(tag)) = (class(tagged), &tagged.value)
            && search.may_be_hook(tag)
        {
            let at = *positions.entry(Some(decl)).or_insert_with(|| {
                subclasses
                    .members
                    .push(member_for(search, decl, tagged.owner));
                subclasses.members.len() - 1
            });
            subclasses.members[at].value = Some(tag.clone());
        }
    }
}

/// One listing for each base, the nearest bases first.
fn subclasses<'a>(search: &Search<'a, '_>) -> Vec<Listing<'a>> {
    let program = search.program;
    let mut positions: HashMap<(Option<Decl>, &str), usize> = HashMap::default();
    let mut listings: Vec<(usize, Listing)> = Vec::new();
    let is_event = |decl: &Decl<'a>| {
        let is_tagged = || search.names.is_some() && tag_of(search, *decl).is_some();
        decl.ty.form != Form::Enum
            && (search.may_be_hook(&title(*decl, search.names)) || is_tagged())
    };
    for decl in search.types().filter(is_event) {
        for (distance, base) in program.ancestors(decl).into_iter().enumerate() {
            // A name that nothing imports is the language's own, such as `dict`.
            let (Resolved::Declared(..) | Resolved::Unknown(_), Some(name)) = (&base, base.name())
            else {
                continue;
            };
            // Any Rust type may implement another crate's trait, such as `Serialize`.
            let is_common_trait = program.lang == Lang::Rust
                && base.decl().is_none()
                && !has_word(name, &["event", "hook"]);
            if is_common_trait || base.decl().is_some_and(|it| is_own_alias(decl, it)) {
                continue;
            }
            let position = *positions
                .entry((base.decl(), name))
                .or_insert(listings.len());
            if position == listings.len() {
                let standing = if base.decl().is_some() {
                    Standing::Offered
                } else {
                    Standing::Indirect
                };
                let at = base.decl().unwrap_or(decl).at();
                listings.push((
                    distance,
                    Listing {
                        style: Style::Subclasses,
                        standing,
                        name: name.to_owned(),
                        at,
                        decl: base.decl(),
                        members: Vec::new(),
                        implied: Vec::new(),
                    },
                ));
            }
            listings[position]
                .1
                .members
                .push(member_for(search, decl, name));
        }
    }
    listings.sort_by_key(|(distance, _)| *distance);
    listings.into_iter().map(|(_, listing)| listing).collect()
}

/// The subclasses that a base lists for its decoder, as with `@JsonSubTypes`. They make a union.
fn subtypes<'a>(search: &Search<'a, '_>, base: Decl<'a>) -> Option<Listing<'a>> {
    let (program, all) = (search.program, &base.ty.serialization.subtypes);
    let tag = |value: &Option<Operand>| program.text_of(value.as_ref()?, base.scope());
    let is_hook = |(class, value): &(Path, Option<Operand>)| {
        class.last().is_some_and(|it| search.may_be_hook(it))
            || tag(value).is_some_and(|it| search.may_be_hook(&it))
    };
    if !all.iter().any(is_hook) {
        return None;
    }
    let attributes = (base.span().atoms()).take_while(|(it, _)| it.extent.end <= base.ty.at.start);
    let mentions: HashMap<&str, _> = attributes
        .map(|(atom, text)| (text, base.file.span(atom.extent)))
        .collect();
    let member = |(class, value): &(Path, Option<Operand>)| {
        let Symbol::Type(decl) = program.lookup(class, base.scope()) else {
            return None;
        };
        let at = mentions.get(decl.name()).copied().unwrap_or(base.at());
        Some(Member {
            value: tag(value),
            kind: "member",
            at,
            span: at,
            ..member_for(search, decl, base.name())
        })
    };
    let members = all.iter().filter_map(member).collect();
    Some(Listing::of(base, Style::Union, Standing::Offered, members))
}

/// Whether `decl` is only another name for `target`.
fn is_own_alias(decl: Decl<'_>, target: Decl<'_>) -> bool {
    matches!(&decl.ty.target, Some(TypeExpr::Named(path, arguments)) if arguments.is_empty() && path.last() == Some(&target.ty.name))
}

fn union<'a>(search: &Search<'a, '_>, decl: Decl<'a>) -> Option<Listing<'a>> {
    let (program, file, inside) = (search.program, decl.file, Typed::inside(decl.scope()));
    let members: Vec<Member> = match &decl.ty.target {
        Some(TypeExpr::Union(all)) => {
            let types = || all.iter().map(|it| inside.with(it));
            let is_tagged =
                |ty: &Typed| matches!(ty.expr, TypeExpr::Record(_) | TypeExpr::Intersection(_));
            if !types()
                .any(|ty| is_tagged(&ty) || ty.name().is_some_and(|name| search.may_be_hook(name)))
            {
                return None;
            }
            let mentions: HashMap<&str, _> = decl
                .span()
                .atoms()
                .map(|(atom, text)| (text, file.span(atom.extent)))
                .collect();
            let member = |ty: Typed<'a>| {
                let resolved = program.declaration_of(&ty);
                let (name, value, doc) = match (resolved.decl(), ty.name()) {
                    (Some(it), _) => (
                        title(it, search.names),
                        tag_of(search, it),
                        it.ty.doc.as_deref(),
                    ),
                    (None, Some(name)) if !matches!(resolved, Resolved::Text(_)) => {
                        (name.to_owned(), None, None)
                    }
                    _ => inline_tag(search, &ty).map(|tag| (tag.clone(), Some(tag), None))?,
                };
                let at = mentions
                    .get(ty.name().unwrap_or(&name))
                    .copied()
                    .unwrap_or(decl.at());
                Some(Member {
                    value,
                    doc,
                    lead: Lead::Payload(resolved),
                    ..Member::new(&name, "member", decl.name(), at, at)
                })
            };
            types().filter_map(member).collect()
        }
        _ if decl
            .ty
            .variants
            .iter()
            .filter(|it| it.payload.is_some())
            .count()
            * 2
            > decl.ty.variants.len() =>
        {
            if !decl
                .ty
                .variants
                .iter()
                .any(|it| search.may_be_hook(&it.name))
            {
                return None;
            }
            let variants = decl.ty.variants.iter().map(|variant| Member {
                value: wire_name(search, decl, variant),
                lead: Lead::Payload(program.declaration_of(
                    &inside.with(variant.payload.as_ref().unwrap_or(&TypeExpr::Void)),
                )),
                doc: variant.doc.as_deref(),
                ..Member::new(
                    &variant.name,
                    "variant",
                    decl.name(),
                    file.span(variant.at),
                    file.span(variant.extent),
                )
            });
            variants.collect()
        }
        _ => return None,
    };
    Some(Listing::of(decl, Style::Union, Standing::Offered, members))
}

/// The tag of a member that is written out, as in `{ type: "opened"; room: string }`.
fn inline_tag<'a>(search: &Search<'a, '_>, ty: &Typed<'a>) -> Option<String> {
    match ty.expr {
        TypeExpr::Intersection(all) => all.iter().find_map(|it| inline_tag(search, &ty.with(it))),
        TypeExpr::Record(fields) => fields.iter().find_map(|field| match &field.ty {
            TypeExpr::Literal(value) => value
                .as_str()
                .filter(|it| search.may_be_hook(it))
                .map(str::to_owned),
            _ => None,
        }),
        _ => None,
    }
}
