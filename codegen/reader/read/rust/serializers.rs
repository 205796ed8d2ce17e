//! serde's attributes.

use crate::reader::facts::{
    FieldDecl, Naming, Omitted, Operand, Presence, Serialization, TypeExpr, Wire,
};
use crate::reader::read::expressions::string;
use crate::reader::read::spelling::{at_each_capital, joined_camel, joined_pascal, lower_first};
use crate::reader::read::tree::Node;

/// The words in the `serde` attributes of one item that hold in one direction, each with its string.
pub struct Settings<'a>(Vec<(&'a str, Option<&'a str>)>);

/// The settings for decoding and for encoding.
pub fn settings<'a>(attributes: &[Node<'a>]) -> [Settings<'a>; 2] {
    ["deserialize", "serialize"].map(|way| {
        let mut found: Vec<(&str, Option<&str>)> = Vec::new();
        let mut applies = true;
        let serde = attributes
            .iter()
            .filter(|it| it.text().contains("serde") && !it.text().starts_with("#[doc"));
        for part in serde.flat_map(|it| words(*it)) {
            match (string(part), part.text()) {
                (Some(value), _) if applies => found
                    .last_mut()
                    .into_iter()
                    .for_each(|(_, it)| *it = Some(value)),
                (Some(_), _) => {}
                // As in `rename(serialize = "a", deserialize = "b")`.
                (None, word @ ("serialize" | "deserialize")) => applies = word == way,
                (None, word) => {
                    applies = true;
                    found.push((word, None));
                }
            }
        }
        Settings(found)
    })
}

/// The strings and words of an attribute. To the grammar, some words are keywords.
fn words(attribute: Node<'_>) -> Vec<Node<'_>> {
    let (mut found, mut pending) = (Vec::new(), vec![attribute]);
    while let Some(node) = pending.pop() {
        match string(node).is_some() || matches!(node.kind(), "identifier" | "default" | "as") {
            true => found.push(node),
            false => pending.extend(node.tokens().into_iter().rev()),
        }
    }
    found
}

impl<'a> Settings<'a> {
    pub fn has(&self, wanted: &str) -> bool {
        self.0.iter().any(|(word, _)| *word == wanted)
    }

    fn values(&self, wanted: &'a str) -> impl Iterator<Item = &'a str> {
        self.0
            .iter()
            .filter(move |(word, _)| *word == wanted)
            .filter_map(|(_, value)| *value)
    }

    fn any_value(&self, wanted: &[&'a str]) -> Option<String> {
        wanted
            .iter()
            .find_map(|it| self.values(it).next())
            .map(str::to_owned)
    }

    /// The rule of `rename_all` or `rename_all_fields` for fields, which are written in snake case.
    pub fn field_naming(&self, setting: &'a str) -> Option<Naming> {
        let spell: fn(&str) -> String = match self.values(setting).next()? {
            "UPPERCASE" | "SCREAMING_SNAKE_CASE" => str::to_ascii_uppercase,
            "PascalCase" => joined_pascal,
            "camelCase" => joined_camel,
            "kebab-case" => |name| name.replace('_', "-"),
            "SCREAMING-KEBAB-CASE" => |name| name.to_ascii_uppercase().replace('_', "-"),
            _ => str::to_owned,
        };
        Some(Naming {
            label: "serde",
            spell,
        })
    }

    fn variant_naming(&self) -> Option<Naming> {
        let spell: fn(&str) -> String = match self.values("rename_all").next()? {
            "lowercase" => str::to_ascii_lowercase,
            "UPPERCASE" => str::to_ascii_uppercase,
            "camelCase" => lower_first,
            "snake_case" => |name| at_each_capital(name, '_'),
            "SCREAMING_SNAKE_CASE" => |name| at_each_capital(name, '_').to_ascii_uppercase(),
            "kebab-case" => |name| at_each_capital(name, '-'),
            "SCREAMING-KEBAB-CASE" => |name| at_each_capital(name, '-').to_ascii_uppercase(),
            _ => str::to_owned,
        };
        Some(Naming {
            label: "serde",
            spell,
        })
    }

    /// `skip` is the word that passes over a member in this direction.
    pub fn wire(&self, skip: &str) -> Wire {
        let text = |it: &str| Operand::Text(it.to_owned());
        let aliases: Vec<Operand> = self
            .values("alias")
            .filter(|_| skip == "skip_deserializing")
            .map(text)
            .collect();
        match self.values("rename").next() {
            _ if self.has("skip") || self.has(skip) => Wire::Skipped,
            Some(name) => Wire::Named([vec![text(name)], aliases].concat()),
            None if aliases.is_empty() => Wire::Derived,
            None => Wire::DerivedOr(aliases),
        }
    }
}

pub fn of_type(attributes: &[Node<'_>], is_enum: bool) -> Serialization {
    let [read, write] = settings(attributes);
    let has = |word: &str| attributes.iter().any(|it| it.text().contains(word));
    let naming = |it: &Settings| {
        if is_enum {
            it.variant_naming()
        } else {
            it.field_naming("rename_all")
        }
    };
    Serialization {
        library: (has("Serialize") || has("Deserialize")).then_some("serde"),
        read_naming: naming(&read),
        write_naming: naming(&write),
        omitted: Some(if has("skip_serializing_none") {
            Omitted::WhenNull
        } else {
            Omitted::Never
        }),
        tag: read.any_value(&["tag"]),
        untagged: read.has("untagged"),
        converter: read.any_value(&["from", "try_from", "into"]),
        ..Serialization::default()
    }
}

pub fn apply([read, write]: &[Settings<'_>; 2], field: &mut FieldDecl) {
    (field.read_as, field.written_as) = (
        read.wire("skip_deserializing"),
        write.wire("skip_serializing"),
    );
    field.converter = read.any_value(&["with", "deserialize_with", "serialize_with", "as"]);
    // serde fills in an absent `Option`, unless a function of the user's decodes it.
    let is_option = matches!(field.ty, TypeExpr::Nullable(_))
        && read.any_value(&["with", "deserialize_with"]).is_none();
    field.presence = if is_option || read.has("default") {
        Presence::Optional
    } else {
        Presence::Required
    };
    field.omitted = match write.values("skip_serializing_if").next() {
        None => Omitted::Unstated,
        Some(test) if test.ends_with("is_none") => Omitted::WhenNull,
        Some(test) if test.ends_with("is_empty") => Omitted::WhenEmpty,
        Some(_)
            if matches!(
                field.ty,
                TypeExpr::Bool | TypeExpr::Integer | TypeExpr::Number
            ) =>
        {
            Omitted::WhenZero
        }
        Some(_) => Omitted::WhenUnset,
    };
}
