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
/// Text that cannot go on from a name follows `fallback`, which can.
pub fn go_sentence(name: &str, text: &str, fallback: &str) -> String {
    let from_name = |text: &str| Some(format!("{name} {}{}", go_verb(text)?, uncapitalize(text)));
    from_name(text).unwrap_or_else(|| {
        let plain = || format!("{name} is {}", uncapitalize(fallback));
        let first = from_name(fallback).unwrap_or_else(plain);
        if text == fallback {
            first
        } else {
            format!("{first} {text}")
        }
    })
}

/// The words that lead from a name to `text`, if its first words show them.
fn go_verb(text: &str) -> Option<&'static str> {
    let first = text.split(['.', ',', ':', ';']).next().unwrap_or_default();
    let clause = first.split(" that ").next().unwrap_or_default();
    let words = Vec::from_iter(clause.split('"').next()?.split_whitespace());
    let is_finite = |it: &&str| matches!(*it, "is" | "are" | "was" | "were" | "has" | "will");
    let is_sentence = words.iter().any(is_finite);
    let is_plain = |it: &str| it.chars().skip(1).all(char::is_lowercase);
    match words[..] {
        ["Whether", ..] => Some("reports "),
        ["How" | "What" | "When" | "Where" | "Which" | "Why", ..] if !first.ends_with('?') => {
            Some("says ")
        }
        [
            "Handles" | "Gets" | "Sets" | "Fires" | "Runs" | "Returns",
            ..,
        ] => Some(""),
        ["Called" | "Fired" | "Sent" | "For", ..] if !text[first.len()..].starts_with(',') => {
            Some("is ")
        }
        [verb, "the" | "a" | "an", ..]
            if is_plain(verb)
                && verb.len() > 4
                && verb.ends_with('s')
                && !verb.ends_with("ss")
                && !is_sentence =>
        {
            Some("")
        }
        _ if is_sentence => None,
        ["The" | "A" | "An" | "One", ..] => {
            (!words.iter().skip(2).any(|it| it.ends_with("ed"))).then_some("is ")
        }
        ["Input" | "Output", "for", ..] => Some("is the "),
        [noun, "of", ..] if is_plain(noun) && !noun.ends_with('s') => Some("is the "),
        [noun, next, _, ..] if is_plain(noun) && noun.ends_with('s') && next.ends_with("ed") => {
            Some("holds the ")
        }
        _ => None,
    }
}
