//! The strings that an enum stands for, and those of the types that languages use in its place.

use foldhash::HashMap;

use super::{Shape, generated};
use crate::reader::PayloadReader;
use crate::reader::facts::{Constant, Extent, Form, TypeExpr, Variant, Wire};
use crate::reader::file::File;
use crate::reader::resolve::{Decl, Program, Scope};
use crate::schema::model::Direction;
use crate::text::lang::Lang;

#[derive(Clone, Default)]
pub struct Enumeration<'a> {
    /// Each string, with its doc comment.
    pub values: Vec<(String, Option<&'a str>)>,
    /// Other strings that the decoder takes for one of them.
    pub aliases: Vec<String>,
    /// Whether it takes every other string too.
    pub is_open: bool,
    /// Whether the decoder ignores letter case.
    pub any_case: bool,
}

impl Enumeration<'_> {
    pub fn of(text: String) -> Self {
        Self {
            values: vec![(text, None)],
            ..Self::default()
        }
    }

    pub fn extend(&mut self, other: Self) {
        self.values.extend(other.values);
        self.aliases.extend(other.aliases);
        self.is_open |= other.is_open;
    }

    /// Every string that it names.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.values
            .iter()
            .map(|(it, _)| it)
            .chain(&self.aliases)
            .map(String::as_str)
    }

    pub(super) fn describe(&self) -> String {
        const SHOWN: usize = 4;
        let quoted = self
            .values
            .iter()
            .take(SHOWN)
            .map(|(it, _)| serde_json::Value::from(it.as_str()).to_string());
        let rest = (self.values.len() > SHOWN).then(|| "...".to_owned());
        match self.is_open {
            true => "string".to_owned(),
            false => Vec::from_iter(quoted.chain(rest)).join(" | "),
        }
    }
}

/// Whether a converter is a library's own, which writes an enum's members by their names.
pub fn is_standard_converter(name: &str) -> bool {
    matches!(
        name,
        "JsonStringEnumConverter" | "StringEnumConverter" | "JsonStringEnumMemberConverter"
    )
}

/// The shape of a type that names a set of values. None for any other type.
pub fn read<'a>(
    reader: &PayloadReader<'a>,
    decl: Decl<'a>,
    direction: Direction,
) -> Option<Shape<'a>> {
    if decl.ty.form == Form::Enum {
        return variants(reader, decl, direction);
    }
    let program = reader.program;
    let is_wrapper = match &decl.ty.target {
        Some(target) => *target == TypeExpr::String,
        None if program.lang == Lang::Go && decl.ty.fields.iter().any(|it| it.public) => false,
        None => {
            decl.ty.fields.len() <= 2
                && decl
                    .ty
                    .fields
                    .iter()
                    .all(|it| is_text(&it.ty) || !it.public || it.ty == TypeExpr::Bool)
        }
    };
    let constants = if is_wrapper {
        constants_of(program, decl)
    } else {
        Vec::new()
    };
    let values = constants
        .into_iter()
        .filter_map(|(file, it)| Some((string_in(program, file, it)?, it.doc.as_deref())));
    let values = Some(Vec::from_iter(values))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| generated::strings(decl));
    (!values.is_empty()).then(|| {
        Shape::Enum(Enumeration {
            values,
            is_open: true,
            ..Enumeration::default()
        })
    })
}

fn is_text(ty: &TypeExpr) -> bool {
    match ty {
        TypeExpr::Nullable(inner) => is_text(inner),
        other => *other == TypeExpr::String,
    }
}

fn variants<'a>(
    reader: &PayloadReader<'a>,
    decl: Decl<'a>,
    direction: Direction,
) -> Option<Shape<'a>> {
    let (lang, settings) = (decl.file.lang, &decl.ty.serialization);
    let (plain, holding): (Vec<&Variant>, Vec<_>) =
        decl.ty.variants.iter().partition(|it| it.payload.is_none());
    let keeps_others = |it: &&Variant| {
        it.payload.as_ref().is_some_and(is_text) && (it.catches_all || settings.library.is_none())
    };
    if plain.is_empty()
        || settings.tag.is_some()
        || settings.untagged
        || !holding.iter().all(keeps_others)
    {
        return None;
    }
    // As in `ALLOW = Known("allow")`.
    let own_string = |variant: &Variant| match lang {
        Lang::Rust => generated::string_of(decl, &variant.name),
        Lang::Python => only_string(decl.file, variant.extent),
        _ => None,
    };
    let is_unnamed = plain
        .iter()
        .any(|it| !matches!(it.wire, Wire::Named(_)) && own_string(it).is_none());
    if is_unnamed && reader.wire_evidence.is_some() {
        match lang {
            Lang::Dotnet if settings.converter.is_none() && !names_all_enums(reader.program) => {
                return Some(Shape::Integer);
            }
            Lang::Node | Lang::Python => {
                return Some(Shape::Unknown(format!(
                    "the values of `{}` are not written out as strings",
                    decl.name()
                )));
            }
            _ => {}
        }
    }
    let mut found = Enumeration {
        is_open: decl.ty.variants.iter().any(|it| it.catches_all) || !holding.is_empty(),
        any_case: lang == Lang::Dotnet && direction == Direction::Input,
        ..Enumeration::default()
    };
    let by_code = strings_in_methods(reader.program, decl);
    for variant in plain
        .into_iter()
        .filter(|it| !(it.catches_all && lang == Lang::Rust))
    {
        let mut names = match (&variant.wire, by_code.get(variant.name.as_str())) {
            (Wire::Derived, _) if let Some(text) = own_string(variant) => vec![text],
            (Wire::Derived, Some(text)) if settings.library.is_none() => vec![(*text).to_owned()],
            // A serializer object's naming policy is for properties only.
            (Wire::Derived, _) if lang != Lang::Rust => vec![variant.name.clone()],
            (wire, _) => {
                reader
                    .wire_names(&variant.name, wire, decl.scope(), settings, direction)
                    .0
            }
        }
        .into_iter();
        found
            .values
            .extend(names.next().map(|it| (it, variant.doc.as_deref())));
        found.aliases.extend(names);
    }
    Some(Shape::Enum(found))
}

/// Whether .NET code gives some serializer the converter that writes every enum by name.
fn names_all_enums(program: &Program) -> bool {
    let marks = [
        "new JsonStringEnumConverter",
        "new StringEnumConverter",
        "UseStringEnumConverter",
    ];
    program
        .files
        .iter()
        .any(|file| marks.iter().any(|it| file.text.contains(it)))
}

/// By a variant's name, the string right after it in the enum's methods: `Self::Allow => "allow"`.
fn strings_in_methods<'a>(program: &'a Program, decl: Decl<'a>) -> HashMap<&'a str, &'a str> {
    let mut found = HashMap::default();
    for (scope, method) in program.methods(decl) {
        let atoms = scope.file.span(method.extent).atoms();
        for ((_, name), (atom, text)) in atoms.clone().zip(atoms.skip(1)) {
            if atom.is_string {
                found.entry(name).or_insert(text);
            }
        }
    }
    found
}

/// The public constants whose type is `decl`. In Go they stand anywhere in its package.
fn constants_of<'a>(program: &'a Program, decl: Decl<'a>) -> Vec<(&'a File, &'a Constant)> {
    let name = decl.name();
    let is_own = |it: &Constant| match &it.ty {
        Some(ty) => ty.name() == Some(name),
        None if decl.file.lang == Lang::Go => it.name.starts_with(name) && it.value.is_none(),
        None => decl.ty.fields.is_empty() && !it.name.contains(char::is_lowercase),
    };
    let mut all: Vec<_> = decl.ty.constants.iter().map(|it| (decl.file, it)).collect();
    if decl.file.lang == Lang::Go {
        let files = program
            .files
            .iter()
            .filter(|it| it.folder() == decl.file.folder() && it.text.contains(name));
        all.extend(files.flat_map(|file| file.facts().constants.iter().map(move |it| (file, it))));
    }
    all.retain(|(_, it)| it.public && is_own(it));
    all
}

/// A constant's value, or else the only string in its declaration.
fn string_in(program: &Program, file: &File, constant: &Constant) -> Option<String> {
    let given = constant
        .value
        .as_ref()
        .and_then(|it| program.text_of(it, Scope::of(file)));
    given.or_else(|| only_string(file, constant.extent))
}

fn only_string(file: &File, extent: Extent) -> Option<String> {
    let mut strings = file.span(extent).atoms().filter(|(atom, _)| atom.is_string);
    let (_, text) = strings.next()?;
    strings.next().is_none().then(|| text.to_owned())
}
