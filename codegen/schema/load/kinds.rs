//! Sets of JSON types.

use std::ops::{BitAnd, BitOr};

use super::conditions::excluded_type;
use super::structure::is_never;
use crate::text::json::{Data, Json};

/// A set of JSON types, with numbers split into integers and the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOL: Self = Self(2);
    pub const INTEGER: Self = Self(4);
    pub const NUMBER: Self = Self(4 | 8);
    pub const STRING: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const OBJECT: Self = Self(64);
    pub const ALL: Self = Self(127);

    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "null" => Self::NULL,
            "boolean" => Self::BOOL,
            "integer" => Self::INTEGER,
            "number" => Self::NUMBER,
            "string" => Self::STRING,
            "array" => Self::ARRAY,
            "object" => Self::OBJECT,
            _ => return None,
        })
    }

    pub fn of(value: &Json) -> Self {
        match &value.data {
            Data::Null => Self::NULL,
            Data::Bool(_) => Self::BOOL,
            Data::Number(number) if crate::schema::decode::integer(number).is_some() => {
                Self::INTEGER
            }
            Data::Number(_) => Self::NUMBER,
            Data::String(_) => Self::STRING,
            Data::Array(_) => Self::ARRAY,
            Data::Object(_) => Self::OBJECT,
        }
    }

    /// What the value of a `type` keyword allows.
    pub fn listed(value: &Json) -> Option<Self> {
        let names = std::iter::once(value).chain(value.items());
        names
            .filter_map(|name| Self::named(name.as_str()?))
            .reduce(BitOr::bitor)
    }

    pub fn meets(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Each JSON type in the set but `null`.
    pub fn split(self) -> impl Iterator<Item = Self> {
        let all = [
            Self::STRING,
            Self::NUMBER,
            Self::BOOL,
            Self::ARRAY,
            Self::OBJECT,
        ];
        all.into_iter()
            .map(move |kind| self & kind)
            .filter(|kind| *kind != Self::NONE)
    }
}

impl BitAnd for Kinds {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The JSON types that a schema's own keywords allow.
pub fn own_kinds(schema: &Json) -> Kinds {
    let mut kinds = schema
        .get("type")
        .and_then(Kinds::listed)
        .unwrap_or(Kinds::ALL);
    if is_never(schema) {
        return Kinds::NONE;
    }
    if let Some(excluded) = schema
        .get("not")
        .and_then(|not| Kinds::listed(excluded_type(not)?))
    {
        kinds = kinds.without(excluded);
    }
    let lists = [
        schema.get("const").map(std::slice::from_ref),
        schema.get("enum").map(Json::items),
    ];
    for list in lists.into_iter().flatten() {
        let mut listed = list.iter().map(Kinds::of).fold(Kinds::NONE, BitOr::bitor);
        if schema.get("type").is_some()
            && kinds & Kinds::NUMBER == Kinds::NUMBER
            && listed.meets(Kinds::NUMBER)
        {
            listed = listed | Kinds::NUMBER;
        }
        kinds = kinds & listed;
    }
    kinds
}
