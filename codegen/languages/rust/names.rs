//! Rust identifiers for the model's names.

use foldhash::HashSet;

use crate::languages::{Setting, Target};
use crate::schema::model::{Kind, Model};
use crate::text::naming::{allocate, pascal, snake};

/// The keywords of every edition, and the words that are reserved for later.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate",
    "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl",
    "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref",
    "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// The crates that the package or its test program uses.
const CRATES: &[&str] = &[
    "alloc",
    "core",
    "hookgen_program",
    "pollster",
    "proc_macro",
    "serde",
    "serde_json",
    "std",
    "test",
];

/// The names of the payload types, and of what their module needs from elsewhere.
pub struct Names {
    pub types: Vec<String>,
    pub std: Std,
}

/// Outside items as the payloads' module spells them: in full where a payload type has their name.
pub struct Std {
    pub boxed: &'static str,
    pub default: &'static str,
    pub from: &'static str,
    pub into: &'static str,
    pub json_map: &'static str,
    pub map: &'static str,
    pub option: &'static str,
    pub string: &'static str,
    pub time: &'static str,
    pub value: &'static str,
    pub vec: &'static str,
}

impl Names {
    pub fn new(model: &Model, target: &Target) -> Self {
        let types = allocate(&target.type_names(model), |words| match pascal(words) {
            name if name == "Self" => name + "Type",
            name => name,
        });
        let taken: HashSet<&str> = types.iter().map(String::as_str).collect();
        let spell = |path: &'static str| match path.rsplit_once("::") {
            Some((_, name)) if !taken.contains(name) => name,
            _ => path,
        };
        let std = Std {
            boxed: spell("std::boxed::Box"),
            default: spell("std::default::Default"),
            from: spell("std::convert::From"),
            into: spell("std::convert::Into"),
            json_map: spell("serde_json::Map"),
            map: spell("std::collections::BTreeMap"),
            option: spell("std::option::Option"),
            string: spell("std::string::String"),
            time: spell("std::time::SystemTime"),
            value: spell("serde_json::Value"),
            vec: spell("std::vec::Vec"),
        };
        Self { types, std }
    }
}

/// For each hook, what follows the prefix of its methods.
pub fn hooks(model: &Model) -> Vec<String> {
    let wires: Vec<&str> = model.hooks.iter().map(|hook| hook.wire.as_str()).collect();
    allocate(&wires, snake)
}

/// The fields or variants of a type.
pub fn members(kind: &Kind) -> Vec<String> {
    match kind {
        Kind::Object(object) => {
            let names: Vec<_> = object.fields.iter().map(|field| &field.name).collect();
            allocate(&names, field)
        }
        Kind::Enum(values) => {
            let names: Vec<_> = values.iter().map(|value| &value.wire).collect();
            allocate(&names, variant)
        }
        Kind::Union(union) => {
            let names: Vec<_> = union.variants.iter().map(|variant| &variant.name).collect();
            allocate(&names, variant)
        }
    }
}

fn field(words: &[String]) -> String {
    let name = snake(words);
    match name.as_str() {
        "crate" | "self" | "super" | "extra" => name + "_",
        word if KEYWORDS.contains(&word) => format!("r#{name}"),
        _ => name,
    }
}

fn variant(words: &[String]) -> String {
    let name = pascal(words);
    match name.as_str() {
        "Self" | "Unrecognized" => name + "Value",
        _ => name,
    }
}

/// The rule that `value` breaks as a package name or a crate name.
pub fn refuse(setting: Setting, value: &str) -> Option<&'static str> {
    let name = value.replace('-', "_");
    let plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let snake_case = name == value && name == name.to_ascii_lowercase() && !name.contains("__");
    match setting {
        Setting::Package if !plain => {
            Some("a package name is a letter followed by letters, digits, `-` and `_`")
        }
        Setting::Namespace if !(plain && snake_case) => {
            Some("a crate name is an identifier in snake_case")
        }
        _ if KEYWORDS.contains(&name.as_str()) || CRATES.contains(&name.as_str()) => {
            Some("it must not be a keyword, or the name of a crate that the package uses")
        }
        _ => None,
    }
}
