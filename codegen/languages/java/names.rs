//! The identifiers of a package.

use crate::languages::Target;
use crate::schema::model::{Kind, Model};
use crate::text::naming::{allocate, allocate_by, camel, pascal, shouty, snake};

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "_", "abstract", "assert", "boolean", "break", "byte", "case", "catch", "char", "class",
    "const", "continue", "default", "do", "double", "else", "enum", "extends", "false", "final",
    "finally", "float", "for", "goto", "if", "implements", "import", "instanceof", "int",
    "interface", "long", "native", "new", "null", "package", "private", "protected", "public",
    "return", "short", "static", "strictfp", "super", "switch", "synchronized", "this", "throw",
    "throws", "transient", "true", "try", "void", "volatile", "while",
];

/// The methods that every payload or builder has.
#[rustfmt::skip]
const METHODS: &[&str] = &[
    "additionalProperties", "build", "builder", "clone", "equals", "finalize", "fromJson",
    "getClass", "hashCode", "notify", "notifyAll", "removeAdditionalProperty", "toBuilder",
    "toJson", "toString", "wait",
];

/// The package's own classes, and the names that Windows gives no file.
#[rustfmt::skip]
const CLASSES: &[&str] = &[
    "HookCodec", "HookCommand", "HookContext", "HookDispatcher", "HookException", "HookJson",
    "HookReply", "HookRoute", "HookServer", "HookShape", "HookUnion", "InvalidPayloadException",
    "NullableProperty", "Aux", "Con", "Nul", "Prn",
];

/// Fits a class file's constants, and a file name with an outer class and an extension.
const LONGEST_NAME: usize = 200;

/// The name of each of [`Model::types`].
pub fn types(model: &Model, target: &Target) -> Vec<String> {
    let spell = |words: &[String]| {
        let name = class(words);
        let port = matches!(name.as_bytes(), [b'C', b'o', b'm', digit] | [b'L', b'p', b't', digit]
            if digit.is_ascii_digit());
        let taken = CLASSES.iter().any(|own| own.eq_ignore_ascii_case(&name));
        if port || taken || name == "Builder" {
            return name + "Type";
        }
        name
    };
    allocate_by(&target.type_names(model), spell, str::to_ascii_lowercase)
}

/// For each of [`Model::hooks`], what stands in the names of its method and its interface.
pub fn hooks(model: &Model) -> Vec<String> {
    let wires: Vec<&str> = model.hooks.iter().map(|hook| &*hook.wire).collect();
    allocate_by(&wires, class, str::to_ascii_lowercase)
}

fn class(words: &[String]) -> String {
    shorten(pascal(words))
}

fn shorten(mut name: String) -> String {
    if name.len() > LONGEST_NAME {
        name.replace_range(LONGEST_NAME / 2..name.len() - LONGEST_NAME / 2, "");
    }
    name
}

/// The name of each field, enum value or variant.
pub fn members(kind: &Kind) -> Vec<String> {
    match kind {
        Kind::Object(object) => {
            let names: Vec<&str> = object.fields.iter().map(|field| &*field.name).collect();
            allocate(&names, |words| {
                avoid(shorten(camel(words)), &[KEYWORDS, METHODS])
            })
        }
        Kind::Enum(values) => {
            let wires: Vec<&str> = values.iter().map(|value| &*value.wire).collect();
            allocate(&wires, |words| shorten(shouty(words)))
        }
        Kind::Union(union) => {
            let names: Vec<&str> = union.variants.iter().map(|each| &*each.name).collect();
            allocate(&names, |words| avoid(class(words), &[&["Unknown"]]))
        }
    }
}

fn avoid(mut name: String, reserved: &[&[&str]]) -> String {
    if reserved.iter().any(|names| names.contains(&&*name)) {
        name.push('_');
    }
    name
}

/// The private constant that describes a member. Distinct members get distinct constants, and the
/// underscore keeps it from hiding a class.
pub fn constant(member: &str, suffix: &str) -> String {
    let mut name = String::with_capacity(member.len() + suffix.len() + 4);
    for letter in member.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_uppercase());
    }
    name.extend(["_", suffix]);
    name
}

/// A legal Java package for a project whose name has these words.
pub fn namespace(project: &[String]) -> String {
    let part = |word| avoid(snake(std::slice::from_ref(word)), &[KEYWORDS, &["java"]]);
    project.iter().map(part).collect::<Vec<_>>().join(".")
}

/// Whether a user's classes can be in the package `name`.
pub fn is_namespace(name: &str) -> bool {
    let identifier = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && (part.chars()).all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
            && !KEYWORDS.contains(&part)
    };
    name.split('.').all(identifier) && name.split('.').next() != Some("java")
}
