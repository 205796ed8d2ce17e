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

impl TypeExpr {
    pub fn list(item: Self) -> Self {
        Self::List(Box::new(item))
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Map(Box::new(key), Box::new(value))
    }

    pub fn opaque(what: &str) -> Self {
        Self::Opaque(what.to_owned())
    }

    /// A function whose parameters have only types.
    pub fn function(parameters: impl IntoIterator<Item = (Self, Extent)>, returns: Self) -> Self {
        let parameter = |(ty, extent)| Parameter {
            ty,
            extent,
            ..Parameter::default()
        };
        Self::Function(Box::new(Signature {
            parameters: parameters.into_iter().map(parameter).collect(),
            returns,
        }))
    }

    pub fn nullable(self) -> Self {
        match self {
            Self::Nullable(_) | Self::Null => self,
            _ => Self::Nullable(Box::new(self)),
        }
    }

    /// Any one of these. `null` among them makes the rest [`Self::Nullable`].
    pub fn union(alternatives: impl IntoIterator<Item = Self>) -> Self {
        let (mut all, mut has_null) = (Vec::new(), false);
        for mut alternative in alternatives {
            if let Self::Nullable(inner) = alternative {
                (alternative, has_null) = (*inner, true);
            }
            match alternative {
                Self::Null => has_null = true,
                Self::Union(inner) => all.extend(inner),
                // As in `T | Promise<T>`.
                _ if all.iter().rev().take(4).any(|it| *it == alternative) => {}
                _ => all.push(alternative),
            }
        }
        let rest = match all.len() {
            0 if has_null => Self::Null,
            1 => all.remove(0),
            _ => Self::Union(all),
        };
        if has_null { rest.nullable() } else { rest }
    }

    /// The last segment of its name, if it is a name.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(path, _) => path.last().map(String::as_str),
            _ => None,
        }
    }
}

impl Signature {
    /// Gives each parameter whose type is one of the function's own type parameters that one's bound.
    pub fn bound_by(mut self, bounds: &[(&str, TypeExpr)]) -> Self {
        for parameter in &mut self.parameters {
            if let Some((_, bound)) = bounds
                .iter()
                .find(|(name, _)| Some(*name) == parameter.ty.name())
            {
                parameter.ty = bound.clone();
            }
        }
        self
    }
}
