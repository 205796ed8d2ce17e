//! What the comments of a new field say.

use super::imports::identifiers;
use crate::schema::model::{EnumValue, Field, Kind, Model};
use crate::text::naming::uncapitalize;

/// What the getter or the setter `name` of a field says.
pub fn of_accessor(name: &str, field: &[String], property: &Field) -> String {
    match name.starts_with("set") || name.starts_with("with") {
        true => format!("Sets the {}.", field.join(" ")),
        false => format!(
            "Gets the {}. {}",
            field.join(" "),
            property.doc.text.as_deref().unwrap_or_default()
        ),
    }
}

/// What the comment of a field says. If its type `ty` is a mere string, that includes the values
/// that the schema allows.
pub fn about_field(model: &Model, property: &Field, ty: &str) -> Option<String> {
    const MAX_VALUES: usize = 12;
    let def = property.ty.non_null().named().map(|it| model.def(it));
    let text = property.doc.text.clone();
    let Some(Kind::Enum(values)) = def.map(|it| &it.kind) else {
        return text;
    };
    let is_said = |it: &EnumValue| text.as_ref().is_some_and(|text| text.contains(&it.wire));
    let is_string = identifiers(ty).any(|it| matches!(it, "String" | "string" | "str"));
    if !is_string || values.len() > MAX_VALUES || values.iter().all(is_said) {
        return text;
    }
    let quoted = Vec::from_iter(values.iter().map(|it| format!("\"{}\"", it.wire)));
    let list = match quoted.split_last()? {
        (last, []) => last.clone(),
        (last, others) => format!("{} or {last}", others.join(", ")),
    };
    Some(match text {
        Some(about) => format!("{}: {list}.", about.trim_end().trim_end_matches('.')),
        None => format!("One of {list}."),
    })
}

/// A comment in Go starts with the name of what it documents: "Path is the file that changed."
pub fn go_sentence(name: &str, text: &str) -> String {
    let first = text.split(['.', ',', ':', ';']).next().unwrap_or_default();
    let has_verb = || {
        let main_clause = first.split(" that ").next().unwrap_or_default();
        identifiers(main_clause.split('"').next().unwrap_or_default())
            .skip(2)
            .any(|it| {
                matches!(it, "is" | "are" | "was" | "were" | "has" | "will") || it.ends_with("ed")
            })
    };
    let verb = match first.split(' ').next().unwrap_or_default() {
        "Whether" => "reports",
        "How" | "What" | "When" | "Where" | "Which" | "Why" if !first.ends_with('?') => "says",
        "The" | "A" | "An" | "One" if !has_verb() => "is",
        _ => return format!("{name}: {text}"),
    };
    format!("{name} {verb} {}", uncapitalize(text))
}
