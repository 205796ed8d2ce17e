//! What one source file declares, in a form that is alike in every language.
//!
//! Facts know nothing of hooks, and nothing of other files: a name is recorded as it is written.
//! Comments appear only as `doc`, and code that is compiled for tests alone does not appear at all.

mod code;
mod serialization;
mod types;

pub use self::code::{Atom, Chain, Code, Entry, Fallthrough, Link, Rename, Table, TableForm};
pub use self::serialization::{Naming, Omitted, Presence, Serialization, Wire};
pub use self::types::{Parameter, Signature, TypeExpr};

/// A range of bytes in a file's text, which has no byte-order mark.
///
/// The `extent` of a declaration runs from its doc comment or first attribute to its last token,
/// and includes a closing `;` but no separating `,`. Its `at` is its name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Extent {
    pub start: u32,
    pub end: u32,
}

/// A name with its qualifiers: `["events", "Kind"]` for `events.Kind` or `events::Kind`.
pub type Path = Vec<String>;

#[derive(Debug, Default)]
pub struct FileFacts {
    /// The name after `package` in Go and Java.
    pub package: Path,
    pub imports: Vec<Import>,
    /// The only names that the file makes public, if it says so, as Python's `__all__` does.
    pub only_exports: Option<Vec<String>>,
    /// In source order, with nested types after the type that holds them. Types that are declared
    /// inside a function are left out.
    pub types: Vec<TypeDecl>,
    /// The functions that belong to no type, including `const f = () => {}`.
    pub functions: Vec<Function>,
    pub extensions: Vec<Extension>,
    /// The name and the extent of each `macro_rules!` in Rust.
    pub macros: Vec<(String, Extent)>,
    /// The constants that belong to no type.
    pub constants: Vec<Constant>,
    /// Settings of a serializer object, such as `JsonSerializerOptions` or an `ObjectMapper`. They
    /// may apply to any type of the SDK.
    pub settings: Vec<Serialization>,
    pub code: Code,
    /// What the parser could not read.
    pub damage: Vec<Extent>,
}

/// One name, or all names, that a file takes from elsewhere.
///
/// | Source | `module` | `item` | `alias` |
/// |---|---|---|---|
/// | `import { A as B } from "./a.js"` | `./a.js` | `Named("A")` | `B` |
/// | `import * as a from "./a.js"` | `./a.js` | `Module` | `a` |
/// | `export { A as B }` | empty | `Named("A")` | `B` |
/// | `export default class A {}` | empty | `Named("A")` | `default` |
/// | `from ..a.b import *` | `..a.b` | `Everything` | empty |
/// | `import a.b` in Python | `a` | `Module` | `a` |
/// | `use crate::a::B` | `crate::a` | `Named("B")` | `B` |
/// | `pub mod a;` | `self::a` | `Module` | `a` |
/// | `import "example.com/x/a"` | `example.com/x/a` | `Module` | `a` |
/// | `import com.acme.A;` | `com.acme` | `Named("A")` | `A` |
/// | `using Acme.Events;` | `Acme.Events` | `Everything` | empty |
#[derive(Debug, Clone)]
pub struct Import {
    pub module: String,
    pub item: Imported,
    /// What this file calls it.
    pub alias: String,
    /// Whether other files can take it from this one: `export ... from`, `pub use`, `pub mod`,
    /// `global using`, and every import at the top level of a Python file.
    pub exported: bool,
    pub extent: Extent,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Imported {
    Named(String),
    Module,
    Everything,
}

#[derive(Debug, Default)]
pub struct TypeDecl {
    pub name: String,
    /// The namespaces, inline modules and types around it in this file, from the outside in.
    pub scope: Path,
    pub form: Form,
    /// Whether its own declaration makes it public, whatever lies around it.
    pub public: bool,
    /// Whether other declarations of the same name add to it, as with `partial` in C#.
    pub partial: bool,
    /// Whether it is a value that describes a type, such as a zod schema or an `as const` list.
    pub is_value: bool,
    pub type_parameters: Vec<String>,
    /// The types whose fields it has too: extended, embedded in Go, or flattened by a serializer.
    pub bases: Vec<Base>,
    /// The interfaces that it implements, which give it no fields.
    pub implements: Vec<TypeExpr>,
    /// For [`Form::Alias`], what it stands for.
    pub target: Option<TypeExpr>,
    pub fields: Vec<FieldDecl>,
    /// Every method that is declared inside it, including constructors and Java's accessors.
    pub methods: Vec<Function>,
    /// For [`Form::Enum`].
    pub variants: Vec<Variant>,
    /// Its static fields and constants.
    pub constants: Vec<Constant>,
    pub serialization: Serialization,
    pub doc: Option<String>,
    pub at: Extent,
    pub extent: Extent,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    /// A class, a struct, a record, a `TypedDict` or a zod object.
    #[default]
    Class,
    AbstractClass,
    /// An interface, a trait or a `Protocol`.
    Interface,
    Enum,
    /// Another name for a type, a delegate, a newtype, or `type A string` in Go. An alias of one
    /// object literal, `type A = { b: string }`, is an `Interface` instead.
    Alias,
}

#[derive(Debug)]
pub struct Base {
    pub ty: TypeExpr,
    /// Whether it is a member that the serializer flattens. It then keeps its own settings.
    pub flattened: bool,
}

/// A value that an object holds. In Java, a field and its accessors make one. A property with a
/// getter, a constructor parameter that declares a member, `self.name = ...` in `__init__`, and
/// an `event` in C# each make one too.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct FieldDecl {
    pub name: String,
    pub ty: TypeExpr,
    /// Whether users' code can read it, directly or through an accessor.
    pub public: bool,
    /// Its wire names in an input, which the SDK decodes.
    pub read_as: Wire,
    /// Its wire name in an output.
    pub written_as: Wire,
    pub presence: Presence,
    pub omitted: Omitted,
    /// The converter, validator or `with` module that replaces its usual encoding.
    pub converter: Option<String>,
    /// Its initial value, if that is a literal or a name.
    pub value: Option<Operand>,
    pub doc: Option<String>,
    pub at: Extent,
    pub extent: Extent,
}

#[derive(Debug, Default)]
pub struct Variant {
    pub name: String,
    /// Its name in JSON: from an attribute, or else the string that it is given, as in `A = "a"`.
    pub wire: Wire,
    /// What a variant of a Rust enum holds: one type, a `Record` or a `Tuple`.
    pub payload: Option<TypeExpr>,
    /// Whether values that no other variant takes become this one.
    pub catches_all: bool,
    pub doc: Option<String>,
    pub at: Extent,
    pub extent: Extent,
}

/// A function or a method. Each overload is one.
#[derive(Debug, Default)]
pub struct Function {
    pub name: String,
    pub signature: Signature,
    pub public: bool,
    pub is_static: bool,
    pub is_constructor: bool,
    /// Whether it is marked `override` or `@Override`.
    pub overrides: bool,
    pub body: Body,
    pub doc: Option<String>,
    pub at: Extent,
    pub extent: Extent,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Body {
    /// It has none, or is marked abstract.
    #[default]
    Abstract,
    /// It does nothing: it is empty, is `pass` or `...`, throws "not implemented", or returns a
    /// constant, one of its parameters, or a call without arguments such as `Maybe.empty()`.
    Trivial,
    /// It only calls the method of the same name on something else, as in `next.open(input)`.
    Forwards,
    Other,
}

/// Methods that stand outside their type: an `impl` block in Rust, or one method in Go.
#[derive(Debug)]
pub struct Extension {
    pub type_name: String,
    /// The trait that the block implements.
    pub implements: Option<TypeExpr>,
    pub methods: Vec<Function>,
}

/// A constant, or a variable at the top level of a file.
#[derive(Debug, Default)]
pub struct Constant {
    pub name: String,
    /// Its declared type. In Go that may come from an earlier line of its block, or a conversion.
    pub ty: Option<TypeExpr>,
    /// Its value, if that is a literal or a name, perhaps in a wrapper such as `new Kind("a")`.
    pub value: Option<Operand>,
    pub public: bool,
    /// The start of the `const ( ... )` block that holds it in Go, and otherwise 0.
    pub block: u32,
    pub doc: Option<String>,
    pub at: Extent,
    pub extent: Extent,
}

/// A value that is simple enough to follow.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Operand {
    /// A string literal's content.
    Text(String),
    /// The name of a constant, a variant, a type or a member. `this` and `self` are left out.
    Name(Path),
}

impl Extent {
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}
