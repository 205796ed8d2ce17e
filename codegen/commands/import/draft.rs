//! A schema while it is being put together.

use foldhash::HashSet;

use crate::text::prose::enumerate;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::reader::names::key;
use crate::schema::model::Envelope;
use crate::text::naming::{pascal, words};

pub struct Draft {
    pub envelope: Envelope,
    pub hooks: Vec<Hook>,
    pub defs: Vec<Def>,
    /// Where the sources disagree, and what they do not tell: each remark, and of what it holds.
    remarks: BTreeMap<String, BTreeSet<String>>,
    /// The [`key`] of each name in `defs`.
    taken: HashSet<String>,
}

pub struct Hook {
    pub wire: String,
    pub doc: Option<String>,
    /// An index into [`Draft::defs`], as is `output`.
    pub input: usize,
    pub output: Option<usize>,
}

pub struct Def {
    pub name: String,
    pub doc: Option<String>,
    pub body: Body,
}

pub enum Body {
    /// `bases` are indexes into [`Draft::defs`].
    Object {
        bases: Vec<usize>,
        properties: Vec<Property>,
    },
    /// Each string, with its description.
    Enum(Vec<(String, Option<String>)>),
    Union(Vec<Ty>),
}

#[derive(Clone)]
pub struct Property {
    pub wire: String,
    /// Its name in code, where that is not the wire name in another case.
    pub name: Option<String>,
    pub ty: Ty,
    pub required: bool,
    pub doc: Option<String>,
    /// The base type that declares it in some SDK.
    pub base: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Ty {
    Any,
    AnyButNull,
    Null,
    Bool,
    Integer,
    Number,
    String,
    UnixMillis,
    DateTime,
    Constant(Value),
    List(Box<Ty>),
    Map(Box<Ty>),
    /// Any one of these, each of another kind.
    Either(Vec<Ty>),
    /// An index into [`Draft::defs`].
    Def(usize),
}

impl Draft {
    pub fn new() -> Self {
        Self {
            envelope: Envelope::Rpc,
            hooks: Vec::new(),
            defs: Vec::new(),
            remarks: BTreeMap::new(),
            taken: HashSet::default(),
        }
    }

    /// Adds an object without properties, under the first of `names` that is free.
    pub fn define(&mut self, names: &[&str]) -> usize {
        let names: Vec<String> = names.iter().map(|it| pascal(&words(it))).collect();
        let numbered = (2..).map(|number| format!("{}{number}", names[names.len() - 1]));
        let name = (names.iter().cloned().chain(numbered))
            .find(|it| self.taken.insert(key(it)))
            .expect("the numbers never end");
        self.defs.push(Def {
            name,
            doc: None,
            body: Body::object(Vec::new()),
        });
        self.defs.len() - 1
    }

    /// `remark` follows `path`, such as `sessionEnd.error`, in a sentence.
    pub fn note(&mut self, path: &str, remark: impl Into<String>) {
        self.remarks
            .entry(remark.into())
            .or_default()
            .insert(format!("`{path}`"));
    }

    pub fn notes(&self) -> Vec<String> {
        let note = |(remark, paths): (&String, &BTreeSet<String>)| {
            let each = if paths.len() > 1 { "each of " } else { "" };
            format!("{each}{} {remark}", enumerate(paths))
        };
        self.remarks.iter().map(note).collect()
    }

    /// Empty for a definition that is no object.
    pub fn properties(&self, def: usize) -> &[Property] {
        match &self.defs[def].body {
            Body::Object { properties, .. } => properties,
            _ => &[],
        }
    }
}

impl Body {
    pub fn object(properties: Vec<Property>) -> Self {
        Self::Object {
            bases: Vec::new(),
            properties,
        }
    }
}

impl Ty {
    /// Any one of `all`. With none, or with one that is any JSON, it is any JSON.
    pub fn either(all: impl IntoIterator<Item = Self>) -> Self {
        let mut seen = HashSet::default();
        let mut all: Vec<Self> = all
            .into_iter()
            .flat_map(Self::alternatives)
            .filter(|it| seen.insert(it.clone()))
            .collect();
        all.sort_by_key(|it| *it == Self::Null);
        match all.len() {
            _ if all.is_empty() || all.contains(&Self::Any) => Self::Any,
            1 => all.remove(0),
            _ => Self::Either(all),
        }
    }

    pub fn alternatives(self) -> Vec<Self> {
        match self {
            Self::Either(all) => all,
            one => vec![one],
        }
    }
}
