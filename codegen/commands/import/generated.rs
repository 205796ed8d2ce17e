//! What the codec of one of hookgen's own packages says of a property, and its type does not.

use super::draft::Ty;
use super::objects::Claim;
use crate::reader::file::Author;
use crate::reader::names::key;
use crate::reader::resolve::Program;
use crate::reader::surface::Source;
use crate::text::lang::Lang;

/// Tells an integer from a number in TypeScript, and any JSON from any JSON but `null`.
pub fn refine(ty: Ty, claim: &Claim<'_, '_>, program: &Program) -> Ty {
    let Some(codec) = codec_of(claim, program) else {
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
fn codec_of<'a>(claim: &Claim<'_, 'a>, program: &'a Program) -> Option<&'a str> {
    let (Source::Declared(Some(owner), _) | Source::Getter(owner)) = claim.field.source else {
        return None;
    };
    let text = match owner.file.lang {
        _ if owner.file.author != Author::Hookgen => return None,
        Lang::Dotnet => {
            let reader = format!(" {0} Read{0}(", owner.name());
            program
                .files
                .iter()
                .find_map(|it| Some(it.text.split_once(&reader)?.1))?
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
