//! The struct tags of `encoding/json`.

use crate::reader::facts::{FieldDecl, Omitted, Operand, Presence, TypeExpr, Wire};

/// The name and the options in a struct tag. The name is empty in `json:",omitempty"`.
pub fn json_tag(tag: &str) -> Option<(&str, &str)> {
    let (_, rest) = tag.split_once("json:")?;
    let value = rest
        .trim_start_matches('\\')
        .strip_prefix('"')?
        .split(['"', '\\'])
        .next()?;
    Some(value.split_once(',').unwrap_or((value, "")))
}

pub fn apply(tag: &str, field: &mut FieldDecl) {
    let (name, options) = json_tag(tag).unwrap_or_default();
    let has = |option: &str| options.split(',').any(|it| it == option);
    field.read_as = match name {
        _ if !field.public => Wire::Skipped,
        "-" if !tag.contains("\"-,") => Wire::Skipped,
        "" => Wire::Derived,
        _ => Wire::Named(vec![Operand::Text(name.to_owned())]),
    };
    field.written_as = field.read_as.clone();
    field.converter = has("string").then(|| "the option `string`".to_owned());
    field.omitted = match &field.ty {
        _ if !has("omitempty") && !has("omitzero") => Omitted::Never,
        TypeExpr::Nullable(_) | TypeExpr::Any => Omitted::WhenNull,
        // `omitzero` keeps a list that is empty but not nil.
        TypeExpr::List(_) | TypeExpr::Map(..) if !has("omitempty") => Omitted::WhenNull,
        _ => Omitted::WhenZero,
    };
    let is_optional = field.omitted != Omitted::Never || matches!(field.ty, TypeExpr::Nullable(_));
    field.presence = if is_optional {
        Presence::Optional
    } else {
        Presence::ZeroValue
    };
}
