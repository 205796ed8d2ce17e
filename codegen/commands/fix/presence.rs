//! How each language says that a field is optional, and what it is called on the wire.

use std::sync::LazyLock;

use regex::Regex;

use super::context::Context;
use super::declare::Target;
use super::donors::Donor;
use super::imports;
use super::types::{TypeWriter, bare, boxed};
use crate::reader::file::File;
use crate::reader::resolve::Decl;
use crate::reader::surface;
use crate::schema::model::{Field, Ty};
use crate::text::lang::Lang;

impl<'t> Context<'t> {
    /// `core` as the type of this property. `old` is the type of the field that is copied.
    pub(super) fn wrap(
        &self,
        core: &str,
        old: &str,
        donor: Donor<'_, 't>,
        target: &Target<'_, 't>,
        property: &Field,
        writer: &mut TypeWriter<'_, '_>,
    ) -> String {
        let takes_anything = matches!(core, "unknown" | "Any" | "any");
        let (is_optional, is_nullable) = (
            !property.required,
            matches!(property.ty, Ty::Nullable(_)) && !takes_anything,
        );
        let may_be_null = is_optional || is_nullable;
        let or_none = |writer: &mut TypeWriter| self.or_none(core, writer);
        match self.sdk.lang {
            _ if writer.is_zod => with_zod_presence(core, property),
            Lang::Rust if may_be_null => format!("Option<{core}>"),
            Lang::Node if is_nullable => format!("{core} | null"),
            Lang::Node if is_optional && old.ends_with("| undefined") => {
                format!("{core} | undefined")
            }
            Lang::Python if self.is_dictionary(target.owner) => {
                let inner = if is_nullable {
                    or_none(writer)
                } else {
                    core.to_owned()
                };
                let is_total = target.owner.is_some_and(|it| {
                    !it.span()
                        .text()
                        .lines()
                        .any(|it| it.starts_with("class") && it.contains("total=False"))
                });
                let module = if imports::has(target.file, "typing_extensions") {
                    "typing_extensions"
                } else {
                    "typing"
                };
                match (is_optional, is_total) {
                    (true, true) => format!("{}[{inner}]", writer.imported(module, "NotRequired")),
                    (false, false) => format!("{}[{inner}]", writer.imported(module, "Required")),
                    _ => inner,
                }
            }
            Lang::Python if may_be_null && !takes_anything => or_none(writer),
            Lang::Go
                if (is_nullable
                    || (is_optional && old.starts_with('*') && !donor.property.required))
                    && !takes_anything
                    && !core.contains('[') =>
            {
                format!("*{core}")
            }
            Lang::Dotnet if may_be_null && (is_value_type(core) || self.marks_null()) => {
                format!("{core}?")
            }
            Lang::Java if is_optional && old.starts_with("Optional<") => {
                format!("Optional<{}>", boxed(core))
            }
            Lang::Java if may_be_null => boxed(core).to_owned(),
            _ => core.to_owned(),
        }
    }

    /// Whether a Python file writes unions as `str | None`. Before Python 3.10, that fails unless
    /// annotations are postponed.
    pub(super) fn takes_bar(&self, file: &File) -> bool {
        let mut files = self.surface.choice.files.iter();
        let is_used = || files.any(|it| it.text.contains("| None"));
        !imports::has(file, "Optional")
            && (imports::has(file, "__future__") || *self.uses_bar.get_or_init(is_used))
    }

    /// A Python type that takes `None` too.
    pub(super) fn or_none(&self, core: &str, writer: &mut TypeWriter<'_, '_>) -> String {
        match self.takes_bar(writer.file) {
            true => format!("{core} | None"),
            false => format!("{}[{core}]", writer.imported("typing", "Optional")),
        }
    }

    /// A property's entry in a zod object that stands beside the payload's own type.
    pub(super) fn zod_entry(&self, file: &File, name: &str, property: &Field) -> String {
        let mut writer = self.type_writer(file, true);
        let core = writer.of_property(property);
        format!("{name}: {}", with_zod_presence(&core, property))
    }

    /// Mends what else shows whether a field is optional, such as its default. `head` ends with its
    /// name and type.
    pub(super) fn with_presence(
        &self,
        (head, tail): (&str, &str),
        name: &str,
        ty: &str,
        target: &Target<'_, 't>,
        property: &Field,
    ) -> String {
        static VALUE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?s)\s*=[^=>][^\n]*?(;?)$").expect("the pattern is valid")
        });
        static SKIPS_NULL: LazyLock<Regex> = LazyLock::new(|| {
            let attribute = r"JsonIgnore\([^)]*WhenWritingNull\)";
            Regex::new(&format!(
                r"\[(?:property: )?{attribute}\]\s*|{attribute}, |, {attribute}"
            ))
            .expect("the pattern is valid")
        });
        let is_optional = !property.required;
        let (text, core) = (format!("{head}{tail}"), bare(self.sdk.lang, ty));
        let without_value = || format!("{head}{}", VALUE.replace(tail, "$1"));
        match self.sdk.lang {
            Lang::Node if ty.starts_with("z.") => text,
            Lang::Node => {
                let plain = without_value().replace(&format!("{name}?:"), &format!("{name}:"));
                plain.replace(
                    &format!("{name}: {ty}"),
                    &format!("{name}{}: {ty}", if is_optional { "?" } else { "" }),
                )
            }
            Lang::Python if self.is_dictionary(target.owner) => head.to_owned(),
            Lang::Python if tail.contains("alias") => {
                let call = Vec::from_iter(tail.split_whitespace())
                    .join(" ")
                    .replace("( ", "(")
                    .replace(", )", ")")
                    .replace("default=None, ", "")
                    .replace("(None, ", "(");
                format!(
                    "{head} {}",
                    if is_optional {
                        call.replacen('(', "(default=None, ", 1)
                    } else {
                        call
                    }
                )
            }
            Lang::Python => format!("{head}{}", if is_optional { " = None" } else { "" }),
            Lang::Go if is_optional && !tail.contains(",omit") => format!(
                "{head}{}",
                tail.replacen(
                    &format!("json:\"{}", property.wire),
                    &format!("json:\"{},omitempty", property.wire),
                    1
                )
            ),
            Lang::Go if !is_optional => format!(
                "{head}{}",
                tail.replace(",omitempty", "").replace(",omitzero", "")
            ),
            Lang::Rust
                if let Some((above, rest)) = text.rsplit_once("#[serde(")
                    && let Some((options, code)) = rest.split_once(")]") =>
            {
                let is_for_absence =
                    |it: &str| it.starts_with("default") || it.starts_with("skip_serializing_if");
                let suits = |it: &&str| {
                    !is_for_absence(it)
                        || (is_optional && (*it == "default" || it.contains("is_none")))
                };
                match Vec::from_iter(
                    options
                        .split(',')
                        .map(str::trim)
                        .filter(|it| !it.is_empty())
                        .filter(suits),
                )
                .join(", ")
                {
                    kept if kept.is_empty() => format!("{above}{}", code.trim_start()),
                    kept => format!("{above}#[serde({kept})]{code}"),
                }
            }
            Lang::Dotnet => {
                let mut plain = without_value().replace("};", "}");
                // System.Text.Json throws if a value type that cannot be null has this attribute.
                if property.required && !ty.ends_with('?') {
                    plain = SKIPS_NULL.replace(&plain, "").into_owned();
                }
                match plain.ends_with('}') {
                    _ if is_optional => plain.replace(" required ", " "),
                    true if !is_value_type(core)
                        && self.marks_null()
                        && !ty.ends_with('?')
                        && !plain.contains(" required ") =>
                    {
                        plain
                            + if core == "string" {
                                " = string.Empty;"
                            } else {
                                " = default!;"
                            }
                    }
                    _ => plain,
                }
            }
            Lang::Java => without_value(),
            _ => text,
        }
    }

    /// Whether C# has nullable reference types on, without which `string?` does not compile cleanly.
    /// They are off if no file has one, and a payload has a string that nothing sets.
    fn marks_null(&self) -> bool {
        *self.marks_null.get_or_init(|| {
            let is_unset = |it: &surface::Field| {
                let text = it.span.text();
                text.contains("public string ") && text.ends_with("set; }")
            };
            let has_mark = |it: &File| {
                ["string?", ">? ", "#nullable enable"]
                    .iter()
                    .any(|mark| it.text.contains(mark))
            };
            !self
                .all_payloads()
                .flat_map(|it| &it.payload.fields)
                .any(is_unset)
                || self.surface.program.files.iter().any(has_mark)
        })
    }

    pub(super) fn is_dictionary(&self, owner: Option<Decl<'t>>) -> bool {
        owner.is_some_and(|it| {
            self.surface.payloads.serialization_of(it).library == Some("TypedDict")
        })
    }
}

fn with_zod_presence(core: &str, property: &Field) -> String {
    let is_nullable = matches!(property.ty, Ty::Nullable(_)) && core != "z.unknown()";
    format!(
        "{core}{}{}",
        if is_nullable { ".nullable()" } else { "" },
        if property.required { "" } else { ".optional()" }
    )
}

/// Whether one of the types that `fix` writes in C# is a struct.
fn is_value_type(ty: &str) -> bool {
    matches!(
        ty,
        "bool" | "int" | "long" | "double" | "JsonElement" | "DateTimeOffset"
    )
}

/// Adds the attribute or the tag that gives a field its wire name.
pub(super) fn with_wire_name(
    lang: Lang,
    text: String,
    target: &Target<'_, '_>,
    wire: &str,
    writer: &mut TypeWriter<'_, '_>,
) -> Option<String> {
    let is_parameter = target.home.contains("param");
    let attribute = match lang {
        Lang::Go if !text.contains('`') => return Some(format!("{text} `json:\"{wire}\"`")),
        Lang::Python if imports::has(target.file, "pydantic") => {
            let (head, default) = text
                .strip_suffix(" = None")
                .map_or((text.as_str(), ""), |it| (it, "default=None, "));
            return Some(format!(
                "{head} = {}({default}alias=\"{wire}\")",
                writer.imported("pydantic", "Field")
            ));
        }
        Lang::Rust => format!("#[serde(rename = \"{wire}\")]"),
        Lang::Java => format!(
            "@{}(\"{wire}\")",
            writer.imported("com.fasterxml.jackson.annotation", "JsonProperty")
        ),
        Lang::Dotnet => format!(
            "[{}{}(\"{wire}\")]",
            if is_parameter { "property: " } else { "" },
            match writer.usual(&["using System.Text.Json", "using Newtonsoft"]) {
                "using Newtonsoft" => writer.imported("Newtonsoft.Json", "JsonProperty"),
                _ => writer.imported("System.Text.Json.Serialization", "JsonPropertyName"),
            }
        ),
        Lang::Go | Lang::Python | Lang::Node => return None,
    };
    let comments = text
        .split_inclusive('\n')
        .take_while(|it| it.trim_start().starts_with(['/', '*']));
    let (above, code) = text.split_at(comments.map(str::len).sum());
    Some(format!(
        "{above}{attribute}{}{code}",
        if is_parameter { " " } else { "\n" }
    ))
}
