//! How each language writes a schema's type, where the SDK has no field of that type to go by.

use serde_json::Value;

use super::context::Context;
use super::dialect::Spellings;
use super::imports::{self, Need};
use crate::reader::file::File;
use crate::reader::names::most_common;
use crate::schema::model::{Field, Kind, Ty};
use crate::text::lang::Lang;

/// How many lists, maps and unions deep a type is spelled out.
const MAX_DEPTH: usize = 4;

pub struct TypeWriter<'a, 't> {
    context: &'a Context<'t>,
    /// The file that gets the field.
    pub file: &'a File,
    /// Whether the type is a value of the zod library.
    pub is_zod: bool,
    pub needs: Vec<Need>,
}

impl<'t> Context<'t> {
    pub fn type_writer<'a>(&'a self, file: &'a File, is_zod: bool) -> TypeWriter<'a, 't> {
        TypeWriter {
            context: self,
            file,
            is_zod,
            needs: Vec::new(),
        }
    }
}

impl TypeWriter<'_, '_> {
    /// Without what makes it optional or nullable.
    pub fn of_property(&mut self, property: &Field) -> String {
        match &property.constant {
            Some(Value::String(only)) => self.strings(&[only]),
            _ => self.spell(property.ty.non_null(), 0),
        }
    }

    pub fn imported(&mut self, module: &str, name: &str) -> String {
        let is_known = imports::is_imported(self.file, name);
        match self.file.lang {
            Lang::Rust if !is_known => return format!("{module}::{name}"),
            Lang::Dotnet => self.needs.push((module.to_owned(), String::new())),
            _ => self.needs.push((module.to_owned(), name.to_owned())),
        }
        name.to_owned()
    }

    fn spell(&mut self, ty: &Ty, depth: usize) -> String {
        let lang = self.file.lang;
        let scalar = |names: [&str; 7]| {
            let order = [
                Lang::Rust,
                Lang::Node,
                Lang::Python,
                Lang::Go,
                Lang::Dotnet,
                Lang::Java,
            ];
            names[order
                .iter()
                .position(|it| *it == lang && !self.is_zod)
                .unwrap_or(6)]
            .to_owned()
        };
        let is_boxed = lang == Lang::Java && depth > 0;
        match ty {
            _ if depth > MAX_DEPTH => self.any(),
            Ty::Bool if is_boxed => "Boolean".to_owned(),
            Ty::Integer | Ty::Instant if is_boxed => "Long".to_owned(),
            Ty::Number if is_boxed => "Double".to_owned(),
            Ty::Bool => scalar([
                "bool",
                "boolean",
                "bool",
                "bool",
                "bool",
                "boolean",
                "z.boolean()",
            ]),
            Ty::Integer | Ty::Instant => scalar([
                "i64",
                "number",
                "int",
                "int64",
                "long",
                "long",
                "z.number()",
            ]),
            Ty::Number => scalar([
                "f64",
                "number",
                "float",
                "float64",
                "double",
                "double",
                "z.number()",
            ]),
            Ty::String => scalar([
                "String",
                "string",
                "str",
                "string",
                "string",
                "String",
                "z.string()",
            ]),
            Ty::List(item) => {
                let item = self.spell(item, depth + 1);
                match lang {
                    _ if self.is_zod => format!("z.array({item})"),
                    Lang::Rust => format!("Vec<{item}>"),
                    Lang::Node if item.contains(' ') => format!("Array<{item}>"),
                    Lang::Node => format!("{item}[]"),
                    Lang::Python => format!("{}[{item}]", self.generic("List")),
                    Lang::Go => format!("[]{item}"),
                    Lang::Dotnet => {
                        format!("{}<{item}>", self.collection(&["IList<", "IReadOnlyList<"]))
                    }
                    Lang::Java => format!("{}<{item}>", self.imported("java.util", "List")),
                }
            }
            Ty::Map(item) => self.map(item, depth),
            Ty::Named(id) => match &self.context.model.def(*id).kind {
                Kind::Enum(values) => {
                    self.strings(&Vec::from_iter(values.iter().map(|it| &it.wire)))
                }
                Kind::Object(_) => self.map(&Ty::Any, depth),
                Kind::Union(union) if matches!(lang, Lang::Node | Lang::Python) && !self.is_zod => {
                    let mut all = Vec::from_iter(
                        union
                            .variants
                            .iter()
                            .map(|it| self.spell(&it.ty, depth + 1)),
                    );
                    all.dedup();
                    match lang == Lang::Python
                        && all.len() > 1
                        && !self.context.takes_bar(self.file)
                    {
                        true => format!("{}[{}]", self.imported("typing", "Union"), all.join(", ")),
                        false => all.join(" | "),
                    }
                }
                Kind::Union(_) => self.any(),
            },
            Ty::Nullable(inner) if matches!(lang, Lang::Go | Lang::Java) => {
                self.spell(inner, depth)
            }
            Ty::Any | Ty::AnyButNull | Ty::Null | Ty::Nullable(_) => self.any(),
        }
    }

    pub fn usual(&self, spellings: Spellings) -> &'static str {
        self.context.dialect.choose(self.file, spellings)
    }

    /// A class of Python's `typing`, or the built-in one that can stand for it since Python 3.9.
    fn generic(&mut self, name: &str) -> String {
        match self.usual(&["list[", "dict[", "List[", "Dict["]) {
            "List[" | "Dict[" => self.imported("typing", name),
            _ => name.to_lowercase(),
        }
    }

    /// Projects that import the usual namespaces implicitly do not name this one.
    fn collection(&mut self, spellings: Spellings) -> String {
        let name = self.usual(spellings).trim_end_matches('<');
        match self
            .file
            .facts()
            .imports
            .iter()
            .any(|it| it.module == "System")
        {
            true => self.imported("System.Collections.Generic", name),
            false => name.to_owned(),
        }
    }

    fn map(&mut self, item: &Ty, depth: usize) -> String {
        let item = self.spell(item, depth + 1);
        match self.file.lang {
            _ if self.is_zod => format!("z.record(z.string(), {item})"),
            Lang::Rust => format!(
                "{}<String, {item}>",
                self.imported("std::collections", "HashMap")
            ),
            Lang::Node => format!("Record<string, {item}>"),
            Lang::Python => format!("{}[str, {item}]", self.generic("Dict")),
            Lang::Go => format!("map[string]{item}"),
            Lang::Dotnet => format!(
                "{}<string, {item}>",
                self.collection(&["IDictionary<", "IReadOnlyDictionary<"])
            ),
            Lang::Java => format!("{}<String, {item}>", self.imported("java.util", "Map")),
        }
    }

    fn any(&mut self) -> String {
        match self.file.lang {
            _ if self.is_zod => "z.unknown()".to_owned(),
            Lang::Rust => self.imported("serde_json", "Value"),
            Lang::Node => "unknown".to_owned(),
            Lang::Python => self.imported("typing", "Any"),
            Lang::Go => match self.usual(&["string]any", "string]interface{}"]) {
                "string]any" => "any".to_owned(),
                _ => "interface{}".to_owned(),
            },
            Lang::Dotnet if imports::has(self.file, "System.Text.Json") => {
                self.imported("System.Text.Json", "JsonElement")
            }
            Lang::Dotnet => "object".to_owned(),
            Lang::Java if imports::has(self.file, "com.fasterxml.jackson") => {
                self.imported("com.fasterxml.jackson.databind", "JsonNode")
            }
            Lang::Java => "Object".to_owned(),
        }
    }

    fn uses_single_quotes(&self) -> bool {
        let (text, facts) = (&self.file.text, self.file.facts());
        let strings = facts.code.atoms.iter().filter(|it| it.is_string);
        let imports = facts
            .imports
            .iter()
            .filter(|_| self.file.lang == Lang::Node);
        let votes = imports
            .map(|it| self.file.slice(it.extent).contains('\''))
            .chain(strings.map(|it| text[..it.extent.start as usize].ends_with('\'')));
        most_common(votes.take(64)).is_some_and(|(it, _)| it)
    }

    /// One of a few strings. Only TypeScript and Python can say that without a new type.
    fn strings(&mut self, values: &[&String]) -> String {
        let is_single = self.uses_single_quotes();
        let quote = |it: &&String| match is_single && !it.contains(['\'', '\\']) {
            true => format!("'{it}'"),
            false => Value::from(it.as_str()).to_string(),
        };
        let quoted = Vec::from_iter(values.iter().map(quote));
        let is_plain = values
            .iter()
            .all(|it| it.chars().all(|it| it.is_ascii_graphic() || it == ' '));
        match self.file.lang {
            Lang::Node if is_plain && self.is_zod => format!("z.enum([{}])", quoted.join(", ")),
            Lang::Node if is_plain => quoted.join(" | "),
            Lang::Python if is_plain => format!(
                "{}[{}]",
                self.imported("typing", "Literal"),
                quoted.join(", ")
            ),
            _ => self.spell(&Ty::String, 0),
        }
    }
}

/// A field's type without what makes it optional or nullable.
pub fn bare(lang: Lang, mut text: &str) -> &str {
    const WRAPPERS: [(&str, &str); 11] = [
        ("Option<", ">"),
        ("Optional<", ">"),
        ("Optional[", "]"),
        ("NotRequired[", "]"),
        ("Required[", "]"),
        ("", " | None"),
        ("", " | undefined"),
        ("", " | null"),
        ("", "?"),
        ("", ".optional()"),
        ("", ".nullable()"),
    ];
    while let Some(inner) = WRAPPERS
        .iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
    {
        text = inner.trim();
    }
    if lang == Lang::Go {
        text.trim_start_matches('*')
    } else {
        text
    }
}

/// The class that stands for a primitive type of Java, so that it can be null.
pub fn boxed(text: &str) -> &str {
    match text {
        "boolean" => "Boolean",
        "int" => "Integer",
        "long" => "Long",
        "double" => "Double",
        "float" => "Float",
        other => other,
    }
}
