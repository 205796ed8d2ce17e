//! A place in the schema where a type is wanted.

use std::path::Path;
use std::rc::Rc;

use super::documents::{id_of, stem};
use super::names::Name;
use crate::text::json::Json;

/// What a schema is used for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Value,
    /// A hook's input or output, which is an object whatever its schema leaves open.
    Payload,
}

/// Where a type is wanted.
#[derive(Clone)]
pub struct Site<'a> {
    /// The schemas that all apply. There is at least one.
    pub schemas: Vec<&'a Json>,
    pub name: Name,
    pub role: Role,
    /// The site that this one lies in, back to the nearest definition.
    pub outer: Option<Rc<Enclosing>>,
}

/// A site whose type is being worked out or is known. Meeting the same schemas again inside it is
/// recursion.
pub struct Enclosing {
    pub key: Vec<usize>,
    pub slot: usize,
    pub outer: Option<Rc<Enclosing>>,
    pub depth: usize,
}

impl<'a> Site<'a> {
    pub fn root(schema: &'a Json, name: Name, role: Role) -> Self {
        Self {
            schemas: vec![schema],
            name,
            role,
            outer: None,
        }
        .with_title()
    }

    /// The site of a member. Its name is this one's followed by `suffix`.
    pub fn inner(&self, schemas: Vec<&'a Json>, suffix: &str) -> Self {
        Self {
            schemas,
            name: self.name.child(suffix),
            role: Role::Value,
            outer: self.outer.clone(),
        }
    }

    /// Notes the `title` of the site's own schemas as the name that its type would like.
    pub fn with_title(mut self) -> Self {
        if let Some(title) = self.schemas.iter().find_map(|schema| title(schema)) {
            self.name.prefer(&title);
        }
        self
    }

    /// Takes the `x-name` of the site's own schemas as the name of its type.
    pub fn with_own_name(mut self) -> Self {
        if let Some(name) = self.schemas.iter().find_map(|schema| x_name(schema)) {
            self.name = Name::chosen(name);
        }
        self
    }
}

pub fn x_name(schema: &Json) -> Option<&str> {
    schema.get("x-name")?.as_str()
}

/// What a schema calls itself: its `title`, unless that is a sentence, else the end of its `$id`.
pub fn title(schema: &Json) -> Option<String> {
    const MAX_WORDS: usize = 6;
    let title = schema
        .get("title")
        .and_then(Json::as_str)
        .filter(|title| title.split_whitespace().count() <= MAX_WORDS && !title.ends_with('.'));
    let id = || {
        id_of(schema)
            .filter(|id| !id.contains(['#', ':']))
            .map(|id| stem(Path::new(id)))
    };
    let title = title.map(str::to_owned).or_else(id);
    title.filter(|title| title.contains(char::is_alphabetic))
}
