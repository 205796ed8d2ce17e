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
        ty if codec.contains("codec.integer") => whole(ty),
        ty => ty,
    }
}

fn whole(ty: Ty) -> Ty {
    match ty {
        Ty::Number => Ty::Integer,
        Ty::List(item) => Ty::List(Box::new(whole(*item))),
        Ty::Map(item) => Ty::Map(Box::new(whole(*item))),
        Ty::Either(all) => Ty::Either(all.into_iter().map(whole).collect()),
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
    text.lines()
        .find(|it| it.contains(&quoted) || it.contains(&tagged))
}
