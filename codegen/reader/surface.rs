//! What an SDK offers: the result of the reader, which `check`, `import` and `fix` work from.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{FieldDecl, Omitted, Presence};
use super::file::Span;
use super::infer::Choice;
use super::names::{Affix, HookNames};
use super::recognise::PayloadReader;
use super::resolve::{Decl, Program, Resolved, Typed};
use super::styles::Member;
use super::variants::singular;
use crate::schema::model::Direction;
use crate::text::naming::words;

pub struct Surface<'a> {
    pub program: &'a Program,
    /// The hooks that were looked for, then those that the SDK turned out to have besides.
    pub names: HookNames,
    /// How many of `names` were looked for.
    pub wanted: usize,
    pub choice: Choice<'a>,
    /// The hooks that the SDK has any part of.
    pub hooks: BTreeMap<usize, SdkHook<'a>>,
    /// Sorted by part.
    pub series: Vec<Series<'a>>,
    /// Reads any other type of the SDK as a payload, such as that of a field.
    pub payloads: PayloadReader<'a>,
    /// The members of the list that are named like hooks, and stand for none of `names`.
    pub leftovers: Vec<Leftover<'a>>,
    /// What the parser could not read, where that touches a hook.
    pub damage: Vec<Damage<'a>>,
}

pub struct Damage<'a> {
    pub span: Span<'a>,
    /// Whether its file has no part of any hook, and the hooks that it names lack none.
    pub is_apart: bool,
}

pub struct SdkHook<'a> {
    /// Its member in the list of hooks.
    pub member: Option<Member<'a>>,
    /// The string by which the SDK itself calls it.
    pub wire_name: Option<String>,
    pub input: Seen<Payload<'a>>,
    pub output: Seen<Payload<'a>>,
    /// Where all hooks share one output type, the type for this hook's own part of it.
    pub specific_output: Seen<Payload<'a>>,
}

/// Something that the reader looked for.
pub enum Seen<T> {
    Known(T),
    /// It is not there. If code refers to it all the same, this is the name that it uses.
    Absent(Option<String>),
    /// It may be there, but cannot be read, for this reason.
    Unknown(String),
}

/// What a handler receives or returns.
#[derive(Clone)]
pub struct Payload<'a> {
    /// The name of its type, or of the member whose parameters it is.
    pub name: String,
    pub at: Span<'a>,
    /// None for a list of parameters.
    pub ty: Option<Resolved<'a>>,
    /// Whether its type is named after the hook.
    pub is_own: bool,
    /// Whether its fields must have the wire names. In process, any spelling of a name counts.
    pub crosses_wire: bool,
    pub fields: Vec<Field<'a>>,
    /// Keys that its serializer or its own codec handles, and that belong to no known field.
    pub other_keys: BTreeSet<String>,
    /// Why it may have more fields than these, such as "its base `A` is from another package".
    pub unread: Vec<String>,
    /// The parameters, as indexes of `fields`, that may hold more fields, each with why none shows.
    pub opaque: Vec<(usize, String)>,
    /// The converter or the methods that replace its usual encoding.
    pub codec: Option<String>,
}

#[derive(Clone)]
pub struct Field<'a> {
    pub name: String,
    pub ty: Typed<'a>,
    pub source: Source<'a>,
    /// What the serializer or the SDK's own code calls it, the likeliest name first. Empty if it is
    /// not serialized.
    pub wire_names: Vec<String>,
    /// Whether the decoder takes those names in any letter case.
    pub any_case: bool,
    /// Whether code gives it one of those names, and so may convert its value too.
    pub is_mapped_by_code: bool,
    pub public: bool,
    pub presence: Presence,
    /// Whether the payload is a union, and some of its alternatives lack the field.
    pub is_in_some_alternatives: bool,
    pub omitted: Omitted,
    pub doc: Option<&'a str>,
    pub at: Span<'a>,
    pub span: Span<'a>,
    /// The parameter through which it is reached, where the payload is a list of parameters.
    pub via: Option<Via>,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// A field of this type, or of an object type that is written inside it.
    Declared(Option<Decl<'a>>, &'a FieldDecl),
    Getter(Decl<'a>),
    Parameter,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Via {
    pub position: usize,
    /// Whether its name or its type shows that it is there to hold other values.
    pub is_context: bool,
}

/// One of the things that an SDK has for each hook.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Input,
    Output,
    Handler,
    Registration,
    Dispatch,
    Activation,
}

/// One place that must have something for every hook, such as a dispatch table or the input types.
pub struct Series<'a> {
    pub part: Part,
    pub members: BTreeMap<usize, Occurrence<'a>>,
    /// The hooks that are rightly not in it.
    pub exempt: BTreeSet<usize>,
    /// Whether only hooks with an output are in it.
    pub is_for_outputs: bool,
    /// Whether it is a guard that pairs each handler with a name, and so asks for each hook by itself.
    pub is_of_subscriptions: bool,
    /// What one member is, in words, with `{}` for its name: "the field `{}` in `Hooks`".
    pub what: String,
    /// The words around a hook's name in a member's name, and one such name.
    pub pattern: Option<(Affix, String)>,
    /// The nouns that members leave out of a hook's name.
    pub implied: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Occurrence<'a> {
    /// Its name or key.
    pub at: Span<'a>,
    /// All of it.
    pub span: Span<'a>,
}

pub struct Leftover<'a> {
    /// Its name without the words that the list puts around each hook's.
    pub words: Vec<String>,
    pub member: Member<'a>,
}

impl<'a> SdkHook<'a> {
    pub fn payload(&self, direction: Direction) -> &Seen<Payload<'a>> {
        match direction {
            Direction::Input => &self.input,
            Direction::Output => &self.output,
        }
    }
}

impl<T> Seen<T> {
    pub fn known(&self) -> Option<&T> {
        match self {
            Self::Known(value) => Some(value),
            _ => None,
        }
    }
}

impl<'a> Payload<'a> {
    pub fn decl(&self) -> Option<Decl<'a>> {
        self.ty.as_ref()?.decl()
    }
}

impl<'a> Series<'a> {
    pub fn new(
        part: Part,
        what: impl Into<String>,
        members: BTreeMap<usize, Occurrence<'a>>,
    ) -> Self {
        Self {
            part,
            members,
            exempt: BTreeSet::new(),
            is_for_outputs: false,
            is_of_subscriptions: false,
            what: what.into(),
            pattern: None,
            implied: Vec::new(),
        }
    }

    /// What a hook of this wire name would have here, in words.
    pub fn describe(&self, wire: &str) -> String {
        let mut kept = words(wire);
        let is_implied = |word: &String| self.implied.iter().any(|it| it == singular(word));
        let name = match kept.iter().position(is_implied).filter(|_| kept.len() > 1) {
            Some(at) => {
                kept.remove(at);
                &kept.join("_")
            }
            None => wire,
        };
        match &self.pattern {
            Some((affix, like)) => self.what.replacen("{}", &affix.spell(name, like), 1),
            None => self.what.clone(),
        }
    }

    /// The member that stands last, after which one more belongs.
    pub fn last(&self) -> Option<Occurrence<'a>> {
        self.members
            .values()
            .max_by_key(|it| it.at.order())
            .copied()
    }
}

impl Part {
    pub fn id(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::Handler => "handler",
            Self::Registration => "registration",
            Self::Dispatch => "dispatch",
            Self::Activation => "activation",
        }
    }
}

impl From<Direction> for Part {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Input => Self::Input,
            Direction::Output => Self::Output,
        }
    }
}
