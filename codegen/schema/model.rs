//! The resolved form of a hook schema, which every step after the loader reads.
//!
//! References are resolved, `allOf` is merged, and nothing here depends on the order of keys in
//! the schema. Every node keeps its source position.

use serde_json::Value;

use crate::text::source::{Sources, Span};

/// A hook schema, loaded and checked.
#[derive(Debug)]
pub struct Model {
    /// The schema's own description.
    pub description: Option<String>,
    pub envelope: Envelope,
    /// Sorted by wire name. Never empty.
    pub hooks: Vec<Hook>,
    /// Present exactly when the envelope is `rpc`.
    pub state: Option<State>,
    /// Every type that a hook or the state reaches, sorted by name.
    pub types: Vec<TypeDef>,
    /// The files that spans point into.
    pub sources: Sources,
    /// What the schema's author should hear, ready for stderr.
    pub warnings: Vec<String>,
}

/// How a request reaches an SDK.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Envelope {
    /// JSON-RPC params of `{sessionId, hookType, input}`.
    Rpc,
    /// One event on stdin, whose `discriminator` property names the hook.
    Command { discriminator: String },
}

#[derive(Debug)]
pub struct Hook {
    pub wire: String,
    pub doc: Doc,
    /// An object, or a union of objects.
    pub input: TypeId,
    /// An object, or a union of objects. A notification has none.
    pub output: Option<TypeId>,
    /// An SDK hook has no output, and its input is an object.
    pub origin: Origin,
    /// The output to send when the hook fails. It decodes as `output`.
    pub on_error: Option<Value>,
    /// The milliseconds that a handler may take, from 1 to [`MAX_TIMEOUT`].
    pub timeout: Option<u32>,
    /// The `x-combine` of an output that is a tagged union. An object's are on its fields.
    pub combine: Option<Box<Combine>>,
    pub span: Span,
}

/// The longest `timeout`, in milliseconds: about 24 days, which is all that Node's timers take.
pub const MAX_TIMEOUT: u32 = i32::MAX.unsigned_abs();

/// An `x-combine`: how the values that several handlers give for one property become one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Combine {
    Strongest {
        /// Strings, booleans or integers, or the tags of a union. The first is the strongest.
        order: Vec<Value>,
        /// The wire names of sibling properties, which come only from the winning outputs.
        with: Vec<String>,
    },
    /// Texts are joined with this separator.
    Join(String),
}

/// Who fires a hook.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Runtime,
    /// The dispatcher, after a reply has been written.
    Sdk,
}

/// The per-session state.
#[derive(Debug)]
pub struct State {
    /// An object that no payload shares. Its properties with a default are required. Without
    /// `x-state` it has no fields, and holds everything as extra properties.
    pub ty: TypeId,
    /// The state of a new session. It decodes as `ty`.
    pub initial: Value,
}

/// An index into [`Model::types`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub usize);

/// The type of a value. A definition that only names a scalar, a list or a map is inlined, so
/// every cycle passes through a [`Ty::Named`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Ty {
    /// Any JSON value, `null` included.
    Any,
    /// Any JSON value but `null`.
    AnyButNull,
    /// Only `null`.
    Null,
    Bool,
    /// A signed 64-bit integer. `1.0` and `1e3` are integers.
    Integer,
    /// A double.
    Number,
    String,
    /// Unix milliseconds. A fraction of a millisecond is rounded down.
    Instant,
    List(Box<Ty>),
    /// An object with any keys.
    Map(Box<Ty>),
    /// `null` or the inner type, which never accepts `null` itself and is never `AnyButNull`.
    Nullable(Box<Ty>),
    /// Never accepts `null`.
    Named(TypeId),
}

/// A type that gets a declaration of its own.
#[derive(Debug, Clone)]
pub struct TypeDef {
    /// The language-neutral name: ASCII `PascalCase`, unique even when case is ignored.
    pub name: String,
    /// Set when the type is named after a hook, so that the type-name pattern applies.
    pub payload_of: Option<(String, Direction)>,
    pub doc: Doc,
    pub kind: Kind,
    pub span: Span,
}

/// Which way a payload travels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    Input,
    Output,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Object(Object),
    /// Known strings, in the schema's order. Other strings are kept. Never empty.
    Enum(Vec<EnumValue>),
    Union(Union),
}

#[derive(Debug, Clone)]
pub struct Object {
    /// Sorted by public name, so that a new wire name under the same `x-name` moves nothing.
    pub fields: Vec<Field>,
    /// The type of undeclared properties, which are always kept.
    pub extra: Ty,
}

#[derive(Debug, Clone)]
pub struct Field {
    pub wire: String,
    /// The `x-name`, else the wire name. Any text.
    pub name: String,
    pub ty: Ty,
    pub required: bool,
    /// The string, boolean or integer that a required field is fixed to, such as a union's tag;
    /// `ty` is then `String`, `Bool` or `Integer`. Users need not supply it when they build the
    /// object. Decoding still requires the property, and keeps another value of the same type.
    pub constant: Option<Value>,
    pub doc: Doc,
    pub span: Span,
    /// Set where `ty` is an inlined definition.
    pub alias: Option<Box<Alias>>,
    /// Only ever set where combining a hook's outputs reaches the field.
    pub combine: Option<Box<Combine>>,
}

/// A definition that only names a scalar, a list or a map, as one field refers to it.
#[derive(Debug, Clone)]
pub struct Alias {
    pub name: String,
    pub span: Span,
    /// Whether the field has no description but the definition's.
    pub describes: bool,
    /// Whether the field is a list of them.
    pub listed: bool,
}

#[derive(Debug, Clone)]
pub struct EnumValue {
    pub wire: String,
    pub doc: Doc,
}

/// One of several types.
///
/// To decode, take the variants of the value's JSON type. With none, the type is wrong. With a
/// `tag` and an object, the tag property must be there and be a string; it picks the variant, and
/// an unlisted tag is kept whole as an unknown variant. Otherwise pass over each variant that has
/// a guard whose property holds another value of the guard's JSON type. If that leaves none, the
/// value is kept whole as an unknown variant. Else the first that decodes wins, and if all fail,
/// the error is that of the first.
#[derive(Debug, Clone)]
pub struct Union {
    /// In the order to try them. No variant is a union, accepts `null` or is `AnyButNull`, and
    /// at most one is a string or enum, one a number or instant, and one a boolean. There is a
    /// single variant where a list or map contains itself, or a parent has one child.
    pub variants: Vec<Variant>,
    /// The wire name of the required string property that tells all object variants apart.
    pub tag: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Variant {
    /// ASCII `PascalCase`, unique in its union.
    pub name: String,
    pub ty: Ty,
    /// The values of the union's tag that pick this variant.
    pub tags: Vec<String>,
    /// In a union without a tag, the properties that the variant fixes to one value.
    pub guards: Vec<(String, Value)>,
    pub doc: Doc,
}

/// What the schema says about a node in words.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Doc {
    /// The description, then a paragraph on the default and the constraints that are not
    /// enforced. Lines end in `\n` alone, and there are no other control, line-separating or
    /// text-direction characters. It is plain text that each comment syntax must still escape.
    pub text: Option<String>,
    /// Only ever set on a hook or a field.
    pub deprecated: bool,
}

/// The types of JSON itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum JsonType {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

impl Model {
    pub fn def(&self, id: TypeId) -> &TypeDef {
        &self.types[id.0]
    }

    /// The hook with this wire name.
    pub fn hook(&self, wire: &str) -> Option<&Hook> {
        let found = self
            .hooks
            .binary_search_by(|hook| hook.wire.as_str().cmp(wire));
        found.ok().map(|index| &self.hooks[index])
    }

    /// The definition of `id`, if it is an object.
    pub fn object(&self, id: TypeId) -> Option<&Object> {
        match &self.def(id).kind {
            Kind::Object(object) => Some(object),
            _ => None,
        }
    }

    /// The one JSON type that all values of `ty` have. Every union variant has one.
    pub fn json_type(&self, ty: &Ty) -> Option<JsonType> {
        ty.json_type(&self.types)
    }
}

impl Hook {
    /// The hook's input, then its output if it has one.
    pub fn payloads(&self) -> impl Iterator<Item = (Direction, TypeId)> + use<> {
        let output = self.output.map(|id| (Direction::Output, id));
        std::iter::once((Direction::Input, self.input)).chain(output)
    }
}

impl Ty {
    /// Whether `null` is a value of this type. In an optional field of any other type, `null`
    /// reads as absent.
    pub fn accepts_null(&self) -> bool {
        matches!(self, Self::Any | Self::Null | Self::Nullable(_))
    }

    /// The type without its outermost nullability.
    pub fn non_null(&self) -> &Self {
        match self {
            Self::Nullable(inner) => inner,
            _ => self,
        }
    }

    /// See [`Model::json_type`].
    pub fn json_type(&self, types: &[TypeDef]) -> Option<JsonType> {
        match self {
            Self::Any | Self::AnyButNull | Self::Nullable(_) => None,
            Self::Null => Some(JsonType::Null),
            Self::Bool => Some(JsonType::Bool),
            Self::Integer | Self::Number | Self::Instant => Some(JsonType::Number),
            Self::String => Some(JsonType::String),
            Self::List(_) => Some(JsonType::Array),
            Self::Map(_) => Some(JsonType::Object),
            Self::Named(id) => match types[id.0].kind {
                Kind::Object(_) => Some(JsonType::Object),
                Kind::Enum(_) => Some(JsonType::String),
                Kind::Union(_) => None,
            },
        }
    }

    fn repoint(&mut self, replace: &impl Fn(TypeId) -> TypeId) {
        match self {
            Self::List(inner) | Self::Map(inner) | Self::Nullable(inner) => inner.repoint(replace),
            Self::Named(id) => *id = replace(*id),
            _ => {}
        }
    }

    /// The type in words, with `name` for each named type.
    pub fn describe(&self, name: &dyn Fn(TypeId) -> String) -> String {
        let member = |ty: &Self| match ty {
            Self::Nullable(_) => format!("({})", ty.describe(name)),
            _ => ty.describe(name),
        };
        match self {
            Self::Any => "any JSON".to_owned(),
            Self::AnyButNull => "any JSON but null".to_owned(),
            Self::Null => "null".to_owned(),
            Self::Bool => "boolean".to_owned(),
            Self::Integer => "integer".to_owned(),
            Self::Number => "number".to_owned(),
            Self::String => "string".to_owned(),
            Self::Instant => "instant".to_owned(),
            Self::List(item) => format!("list of {}", member(item)),
            Self::Map(item) => format!("map of {}", member(item)),
            Self::Nullable(inner) => format!("{} or null", inner.describe(name)),
            Self::Named(id) => name(*id),
        }
    }

    /// The named type inside any lists, maps and nullability.
    pub fn named(&self) -> Option<TypeId> {
        match self {
            Self::List(inner) | Self::Map(inner) | Self::Nullable(inner) => inner.named(),
            Self::Named(id) => Some(*id),
            _ => None,
        }
    }
}

impl Kind {
    /// Replaces each named type that this definition holds.
    pub fn repoint(&mut self, replace: &impl Fn(TypeId) -> TypeId) {
        match self {
            Self::Object(object) => {
                object
                    .fields
                    .iter_mut()
                    .for_each(|field| field.ty.repoint(replace));
                object.extra.repoint(replace);
            }
            Self::Enum(_) => {}
            Self::Union(union) => union
                .variants
                .iter_mut()
                .for_each(|it| it.ty.repoint(replace)),
        }
    }

    /// The types that this definition holds directly.
    pub fn members(&self) -> Vec<&Ty> {
        match self {
            Self::Object(object) => {
                let fields = object.fields.iter().map(|field| &field.ty);
                fields.chain([&object.extra]).collect()
            }
            Self::Enum(_) => Vec::new(),
            Self::Union(union) => union.variants.iter().map(|variant| &variant.ty).collect(),
        }
    }
}

impl Object {
    /// The field with this wire name.
    pub fn field(&self, wire: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.wire == wire)
    }
}

impl Field {
    /// An optional field of which nothing else is known yet.
    pub fn new(wire: &str, ty: Ty, span: Span) -> Self {
        Self {
            wire: wire.to_owned(),
            name: wire.to_owned(),
            ty,
            required: false,
            constant: None,
            doc: Doc::default(),
            span,
            alias: None,
            combine: None,
        }
    }

    /// Makes `value` the field's constant.
    pub fn fix(&mut self, value: Value) {
        self.ty = match value {
            Value::String(_) => Ty::String,
            Value::Bool(_) => Ty::Bool,
            _ => Ty::Integer,
        };
        self.constant = Some(value);
    }
}

impl Union {
    /// Whether decoding can give an unknown variant.
    pub fn is_open(&self) -> bool {
        self.tag.is_some()
            || self
                .variants
                .iter()
                .any(|variant| !variant.guards.is_empty())
    }
}

impl Direction {
    /// `Input` or `Output`, as it stands in a type name.
    pub fn word(self) -> &'static str {
        match self {
            Self::Input => "Input",
            Self::Output => "Output",
        }
    }
}

impl JsonType {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Bool,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        }
    }

    /// The name that JSON Schema gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool => "boolean",
            Self::Number => "number",
            Self::String => "string",
            Self::Array => "array",
            Self::Object => "object",
        }
    }
}
