//! What a language's compiler tolerates when a handler meets a newer package.

/// A language's rules for `hookgen diff`. Identifiers are not its concern: they come from
/// [`Emitter::api`](super::Emitter::api).
pub trait Compat {
    /// Whether the member `new` can be read into a variable of the type that `old` had.
    fn reads(&self, old: &Slot, new: &Slot) -> bool;

    /// Whether code that gave `old` a value of its type can give that value to `new`.
    fn writes(&self, old: &Slot, new: &Slot) -> bool;

    fn leeway(&self) -> &'static [Leeway];
}

/// Something that only some compilers let a handler do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Leeway {
    /// Build an object without a required property.
    UnsetRequired,
    /// Build an object without a constant.
    UnsetConstant,
    /// Use an object type in place of another that has the same properties.
    AlikeObject,
    /// Use a variant as its plain type, without naming the union or the variant.
    BareVariant,
    /// Keep a notification's signature although the hook has an output.
    NoOutput,
    /// Return a value although the hook is a notification.
    StrayOutput,
    /// Test for a variant whose tag the union does not have.
    StrayTag,
}

/// A member that holds a value.
#[derive(Debug, Clone)]
pub struct Slot<'a> {
    pub role: Role,
    pub shape: Shape<'a>,
    pub required: bool,
    pub constant: Option<&'a serde_json::Value>,
    /// The member's [`MemberApi::ty`](super::MemberApi::ty), if it has one.
    pub spelled: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Property,
    Variant,
    /// The map of an object's undeclared properties.
    Extra,
    /// A hook's input or output.
    Payload,
}

/// A [`Ty`](crate::schema::model::Ty) that can be compared across two schemas. A type and its successor
/// have the same name here, since a new name is a change of its own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Shape<'a> {
    Any,
    AnyButNull,
    Null,
    Bool,
    Integer,
    Number,
    String,
    Instant,
    List(Box<Self>),
    Map(Box<Self>),
    Nullable(Box<Self>),
    Object(&'a str),
    /// The values are left out where the other side has the same enum.
    Enum(&'a str, Vec<&'a str>),
    /// The variants are left out where the other side has the same union, or inside a variant.
    Union(&'a str, Vec<Self>),
}

impl Shape<'_> {
    pub fn accepts_null(&self) -> bool {
        matches!(self, Self::Any | Self::Null | Self::Nullable(_))
    }

    /// The shape without its outermost nullability.
    pub fn non_null(&self) -> &Self {
        match self {
            Self::Nullable(inner) => inner,
            _ => self,
        }
    }

    /// Whether a value of this type is one of `to`, in a language whose unions are sets of types.
    /// `plain` judges two types of which neither is a union or nullable.
    pub fn assignable(&self, to: &Self, plain: &dyn Fn(&Shape, &Shape) -> bool) -> bool {
        match (self, to) {
            _ if self == to => true,
            (Self::Null, _) => to.accepts_null(),
            (Self::Any, _) => false,
            (Self::Nullable(inner), _) => to.accepts_null() && inner.assignable(to, plain),
            (_, Self::Nullable(inner)) => self.assignable(inner, plain),
            (Self::Union(_, variants), _) => {
                !variants.is_empty() && variants.iter().all(|variant| variant.assignable(to, plain))
            }
            (_, Self::Union(_, variants)) => variants
                .iter()
                .any(|variant| self.assignable(variant, plain)),
            _ => plain(self, to),
        }
    }

    /// Whether the two are one type in a language that has a single type for any JSON.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Any | Self::AnyButNull, Self::Any | Self::AnyButNull) => true,
            (Self::List(a), Self::List(b))
            | (Self::Map(a), Self::Map(b))
            | (Self::Nullable(a), Self::Nullable(b)) => a.is(b),
            _ => self == other,
        }
    }
}
