//! Types as the source writes them.

use super::{Extent, FieldDecl, Path};

/// A type. Each language's reader knows its standard library, and reduces it to these forms.
///
/// Wrappers that do not change what a value holds are left out: references, `Box`, `Readonly`,
/// `Annotated`, `Promise`, `Task`, `CompletableFuture`, `Awaitable`, the error of a `Result`, and
/// the `error` among a Go function's results.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum TypeExpr {
    /// Any JSON value, such as `unknown`, `Value`, `JsonElement` or `Object`.
    Any,
    /// The source gives no type.
    #[default]
    Unstated,
    /// `void`, `undefined` or `()`.
    Void,
    Null,
    Bool,
    Integer,
    Number,
    /// A string, or a type that JSON carries as any string, such as a path or a URI.
    String,
    Bytes,
    /// A point in time, such as `Date`, `datetime` or `time.Time`.
    Date,
    Literal(serde_json::Value),
    /// A declared type, a type parameter, a member of an enum, or a type from another package.
    Named(Path, Vec<TypeExpr>),
    List(Box<TypeExpr>),
    /// The types of the keys and of the values.
    Map(Box<TypeExpr>, Box<TypeExpr>),
    /// `Option<T>`, `T?`, `Optional[T]`, `T | null`, or a pointer in Go.
    Nullable(Box<TypeExpr>),
    Union(Vec<TypeExpr>),
    Intersection(Vec<TypeExpr>),
    /// An object type without a name. A method signature in it is a field of a function type.
    Record(Vec<FieldDecl>),
    Tuple(Vec<Parameter>),
    /// Also `Callable`, `Func`, `Action`, `EventHandler`, `Consumer`, `dyn Fn` and their like.
    Function(Box<Signature>),
    /// An object type without these fields.
    Omit(Box<TypeExpr>, Vec<String>),
    /// An object type with only these fields.
    Pick(Box<TypeExpr>, Vec<String>),
    /// An object type whose fields are all optional.
    Partial(Box<TypeExpr>),
    /// `keyof T`.
    KeyOf(Box<TypeExpr>),
    /// What cannot be followed, in words, such as "a conditional type".
    Opaque(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Signature {
    /// Without `self`. A type parameter of the function itself is replaced by its bound where that
    /// is a function type, as in `F: Fn(Input)`.
    pub parameters: Vec<Parameter>,
    pub returns: TypeExpr,
}

/// A parameter, or an element of a tuple.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Parameter {
    /// Empty if it has none, or is a pattern such as `{ a, b }`.
    pub name: String,
    pub ty: TypeExpr,
    pub optional: bool,
    /// Whether it takes all further arguments, as `...rest` and `**kwargs` do.
    pub rest: bool,
    pub extent: Extent,
}
