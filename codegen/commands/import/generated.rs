//! What the codec of one of hookgen's own packages says of a property, and its type does not.

use foldhash::HashMap;

use super::draft::Ty;
use super::objects::Claim;
use crate::reader::file::{Author, File};
use crate::reader::names::key;
use crate::reader::resolve::Program;
use crate::reader::surface::Source;
use crate::text::lang::Lang;

/// For each .NET package, the source of the method that decodes each type.
pub type Readers<'a> = HashMap<*const Program, HashMap<&'a str, &'a str>>;

/// Tells an integer from a number in TypeScript, and any JSON from any JSON but `null`.
pub fn refine<'a>(
    ty: Ty,
    claim: &Claim<'_, 'a>,
    program: &'a Program,
    readers: &mut Readers<'a>,
) -> Ty {
    let Some(codec) = codec_of(claim, program, readers) else {
        return ty;
    };
    let marks = key(&format!(
        "{} {codec}",
        claim.field.span.text().lines().last().unwrap_or_default()
    ));
    let is_optional_in_rust = program.lang == Lang::Rust && codec.contains("Optional(");
    match ty {
        Ty::Any
            if is_optional_in_rust
                || ["nonnull", "notnull", "butnull"]
                    .iter()
                    .any(|it| marks.contains(it)) =>
        {
            Ty::AnyButNull
        }
        ty => sharpened(ty, codec.contains("codec.integer")),
    }
}

/// Each date in these packages is sent as milliseconds.
fn sharpened(ty: Ty, is_whole: bool) -> Ty {
    match ty {
        Ty::Number if is_whole => Ty::Integer,
        Ty::DateTime => Ty::UnixMillis,
        Ty::List(item) => Ty::List(Box::new(sharpened(*item, is_whole))),
        Ty::Map(item) => Ty::Map(Box::new(sharpened(*item, is_whole))),
        Ty::Either(all) => Ty::Either(all.into_iter().map(|it| sharpened(it, is_whole)).collect()),
        other => other,
    }
}

/// The line on which the codec names the property.
fn codec_of<'a>(
    claim: &Claim<'_, 'a>,
    program: &'a Program,
    readers: &mut Readers<'a>,
) -> Option<&'a str> {
    let (Source::Declared(Some(owner), _) | Source::Getter(owner)) = claim.field.source else {
        return None;
    };
    let text = match owner.file.lang {
        _ if owner.file.author != Author::Hookgen => return None,
        Lang::Dotnet => {
            let methods = || {
                let files = program
                    .files
                    .iter()
                    .filter(|it| it.author == Author::Hookgen && it.stem() == "HookCodec");
                let of_file = |file: &'a File| {
                    let all = file.facts().types.iter().flat_map(|it| &it.methods);
                    all.filter_map(move |it| {
                        Some((it.name.strip_prefix("Read")?, file.slice(it.extent)))
                    })
                };
                files.flat_map(of_file).collect()
            };
            readers
                .entry(program)
                .or_insert_with(methods)
                .get(owner.name())?
        }
        _ => &owner.file.text[owner.ty.extent.start as usize..],
    };
    let (quoted, tagged) = (
        format!("\"{}\"", claim.wire),
        format!("json:\"{},", claim.wire),
    );
    let is_codec = |line: &&str| owner.file.lang != Lang::Node || line.contains("codec.");
    text.lines()
        .filter(is_codec)
        .find(|it| it.contains(&quoted) || it.contains(&tagged))
}
