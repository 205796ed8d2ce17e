//! Types that merely have hooks' names. They list the hooks only where an SDK has nothing else.

use super::{Lead, Listing, Member, Search, Standing, Style};
use crate::reader::facts::{FieldDecl, Form, Operand, TypeExpr};
use crate::reader::file::stem;
use crate::reader::names::{HookNames, direction_of, is_role_word};
use crate::reader::resolve::{Decl, Resolved};
use crate::text::lang::Lang;
use crate::text::naming::{pascal, words};

pub fn find<'a>(search: &Search<'a, '_>) -> Vec<Listing<'a>> {
    let is_namesake = |decl: &Decl<'a>| {
        let has_data =
            decl.ty.form != Form::Enum || decl.ty.variants.iter().any(|it| it.payload.is_some());
        has_data
            && (search.may_be_hook(&title(*decl, search.names)) || tag_of(search, *decl).is_some())
    };
    let members: Vec<Member> = search
        .types()
        .filter(is_namesake)
        .map(|decl| member_for(search, decl, ""))
        .collect();
    let Some(first) = members.first() else {
        return Vec::new();
    };
    vec![Listing {
        style: Style::Namesakes,
        standing: Standing::Indirect,
        name: first.name.clone(),
        at: first.at,
        decl: None,
        implied: Vec::new(),
        members,
    }]
}

/// A type's name. If that says only what the type is for, as `Input` does, the name of the type,
/// module or folder around it comes first: `AfterCallInput`. But `RequestEvent` says enough where
/// `request` is a hook, unless the name around it makes another hook of it.
pub fn title(decl: Decl<'_>, names: Option<&HookNames>) -> String {
    const MAX_BARE_BYTES: usize = 20;
    let name = decl.name();
    let is_bare =
        |word: &String| is_role_word(word) || direction_of([word.as_str()].into_iter()).is_some();
    if name.len() > MAX_BARE_BYTES || !words(name).iter().all(is_bare) {
        return name.to_owned();
    }
    let module = match (decl.file.lang, decl.file.stem()) {
        (Lang::Go, _) | (_, "index" | "mod" | "__init__" | "types") => stem(decl.file.folder()),
        (_, stem) => stem,
    };
    match decl.ty.scope.last().map_or(module, String::as_str) {
        "" => name.to_owned(),
        around if words(name).starts_with(&words(around)) => name.to_owned(),
        around => {
            let whole = pascal(&words(around)) + name;
            let hook_in = |text: &str| Some(names?.find(text)?.0);
            match hook_in(name) {
                own @ Some(_) if own == hook_in(&whole) && words(name).len() > 1 => name.to_owned(),
                _ => whole,
            }
        }
    }
}

/// The hook's wire name that a type fixes one of its fields to, as in `type: "opened"`.
pub fn tag_of<'a>(search: &Search<'a, '_>, decl: Decl<'a>) -> Option<String> {
    let parts = match &decl.ty.target {
        Some(TypeExpr::Intersection(parts)) => parts.as_slice(),
        _ => &[],
    };
    let inline = parts.iter().flat_map(|part| match part {
        TypeExpr::Record(fields) => fields.as_slice(),
        _ => &[],
    });
    let fixed = |field: &'a FieldDecl| {
        let value = match (&field.ty, &field.value) {
            (TypeExpr::Literal(value), _) => value.as_str()?.to_owned(),
            (TypeExpr::Named(path, _), _) if path.len() > 1 && search.may_be_hook(path.last()?) => {
                search
                    .program
                    .text_of(&Operand::Name(path.clone()), decl.scope())?
            }
            _ => return None,
        };
        search
            .names
            .is_none_or(|names| names.by_wire(&value).is_some())
            .then_some(value)
    };
    decl.ty.fields.iter().chain(inline).find_map(fixed)
}

pub fn member_for<'a>(search: &Search<'a, '_>, decl: Decl<'a>, owner: &'a str) -> Member<'a> {
    Member {
        value: tag_of(search, decl),
        public: decl.ty.public,
        lead: Lead::Payload(Resolved::of(decl)),
        doc: decl.ty.doc.as_deref(),
        ..Member::new(
            &title(decl, search.names),
            "type",
            owner,
            decl.at(),
            decl.span(),
        )
    }
}
