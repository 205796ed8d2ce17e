//! What a type's attributes tell its serializer.

use super::{Operand, Path};

/// The settings of one type, or of a serializer object. A type that leaves one unset takes it
/// from the class that it extends.
#[derive(Debug, Clone, Default)]
pub struct Serialization {
    /// The library whose attributes, tags, derives or base class the type has, such as `serde`. It
    /// is evidence that the type crosses a wire.
    pub library: Option<&'static str>,
    /// How a [`Wire::Derived`] name is spelled in an input. On an enum it applies to the variants.
    pub read_naming: Option<Naming>,
    pub write_naming: Option<Naming>,
    /// Whether the decoder ignores the letter case of a key.
    pub reads_any_case: Option<bool>,
    /// Whether the decoder takes a field's own name beside its alias, as under pydantic's
    /// `populate_by_name`.
    pub reads_own_name: Option<bool>,
    /// Whether a member that starts with `_` is no field, as in pydantic.
    pub skips_underscored: bool,
    /// Wire names that the serializer passes over, as under `@JsonIgnoreProperties`.
    pub ignored: Vec<String>,
    /// What the encoder leaves out where a field does not say.
    pub omitted: Option<Omitted>,
    /// The property that tells the variants or subclasses apart, which none of them declares.
    pub tag: Option<String>,
    /// The subclasses that the decoder knows, each with its value of that property.
    pub subtypes: Vec<(Path, Option<Operand>)>,
    /// Whether an enum is any one of its variants' payloads, as under serde's `untagged`.
    pub untagged: bool,
    /// The converter that replaces the whole type's usual encoding.
    pub converter: Option<String>,
}

/// One library's way to turn a member's name into a wire name.
#[derive(Debug, Clone, Copy)]
pub struct Naming {
    /// As the library calls it, such as `JsonNamingPolicy.CamelCase`.
    pub label: &'static str,
    pub spell: fn(&str) -> String,
}

/// What the serializer calls a member.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Wire {
    /// Its own name, under the type's [`Naming`].
    #[default]
    Derived,
    /// As `Derived`, and by these aliases too.
    DerivedOr(Vec<Operand>),
    /// What its attributes say, the main name first.
    Named(Vec<Operand>),
    /// The serializer passes over it, because it is told to or cannot see it.
    Skipped,
}

/// What happens when an input lacks a field.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Presence {
    /// The decoder fails, or the type checker promises a value that is not there.
    #[default]
    Required,
    /// The type shows that the field may be absent, or the field has a default.
    Optional,
    /// The type does not show it, and the field is left zero or null, as in Go, .NET and Java.
    ZeroValue,
}

/// When the encoder leaves a field out of an output.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Omitted {
    /// The field does not say, so the type's or the serializer's setting decides.
    #[default]
    Unstated,
    Never,
    /// When it is not set, which is different from `null`, as for a key of a `TypedDict`.
    WhenUnset,
    WhenNull,
    /// When it is null, or an empty string, list or map, as under Jackson's `NON_EMPTY`.
    WhenEmpty,
    /// When it has its type's zero value, as under Go's `omitempty`.
    WhenZero,
}
