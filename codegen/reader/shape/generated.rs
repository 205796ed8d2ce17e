//! The forms in which hookgen's own packages write what other SDKs leave to a serializer.

use crate::reader::facts::{Form, TypeExpr};
use crate::reader::file::Author;
use crate::reader::resolve::{Decl, Typed};
use crate::text::lang::Lang;

/// The wrappers that tell an absent property from `null`.
const ABSENT_OR_NULL: &[&str] = &["Nullable", "HookOptional", "NullableProperty"];

/// What a type wraps, if its value may be absent, null or that.
pub fn wrapped<'a>(decl: Decl<'a>, inside: &Typed<'a>) -> Option<Typed<'a>> {
    let is_wrapper = decl.file.author == Author::Hookgen && ABSENT_OR_NULL.contains(&decl.name());
    inside.argument(0).filter(|_| is_wrapper).cloned()
}

/// Whether a type is the marker that stands for an absent property in Python.
pub fn is_unset(decl: Decl<'_>) -> bool {
    decl.file.author == Author::Hookgen && decl.file.lang == Lang::Python && decl.name() == "Unset"
}

/// The types of a union's variants, in the languages that have no unions.
pub fn variants<'a>(decl: Decl<'a>, inside: &Typed<'a>) -> Vec<Typed<'a>> {
    let bare = |ty: &'a TypeExpr| {
        if let TypeExpr::Nullable(inner) = ty {
            &**inner
        } else {
            ty
        }
    };
    match decl.file.lang {
        _ if decl.file.author != Author::Hookgen => Vec::new(),
        Lang::Go => {
            let tagged = decl
                .ty
                .fields
                .iter()
                .filter(|it| decl.file.slice(it.extent).contains("`hookgen:\"variant"));
            tagged.map(|it| inside.with(bare(&it.ty))).collect()
        }
        Lang::Dotnet if decl.ty.form == Form::AbstractClass => {
            let (file, types) = (decl.file, &decl.file.facts().types);
            let later =
                &types[types.partition_point(|it| it.extent.start <= decl.ty.extent.start)..];
            let nested = later
                .iter()
                .take_while(|it| decl.ty.extent.contains(it.extent))
                .map(|ty| Decl { file, ty });
            nested
                .filter_map(|it| Some(Typed::new(&it.ty.fields.first()?.ty, it.scope())))
                .collect()
        }
        Lang::Java if decl.ty.constants.iter().any(|it| it.name == "UNION") => {
            let views = decl
                .ty
                .methods
                .iter()
                .filter(|it| it.name.starts_with("as"));
            views
                .map(|it| inside.with(bare(&it.signature.returns)))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The string that the codec gives a variant of a Rust enum, as in `Allow = "allow"`.
pub fn string_of<'a>(decl: Decl<'a>, variant: &str) -> Option<String> {
    let rest = &decl.file.text[decl.ty.extent.end as usize..];
    let (_, table) = rest
        .split_once("json::strings!")
        .filter(|_| decl.file.author == Author::Hookgen)?;
    let (_, value) = table.split_once(&format!(" {variant} = "))?;
    serde_json::Deserializer::from_str(value)
        .into_iter()
        .next()?
        .ok()
}

/// The known strings of an open enum in C# or Java, each of which is a static member.
pub fn strings<'a>(decl: Decl<'a>) -> Vec<(String, Option<&'a str>)> {
    let opening = match decl.file.lang {
        Lang::Dotnet => "=> new(\"",
        _ => "= declare(\"",
    };
    let text = if decl.file.author == Author::Hookgen {
        decl.span().text()
    } else {
        ""
    };
    let value = |(at, _)| {
        serde_json::Deserializer::from_str(&text[at + opening.len() - 1..])
            .into_iter()
            .next()?
            .ok()
    };
    text.match_indices(opening)
        .filter_map(value)
        .map(|it| (it, None))
        .collect()
}
