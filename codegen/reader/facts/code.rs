//! The structures inside functions and initial values that may list hooks or rename keys.

use super::{Extent, Operand};

/// Each list is sorted by where its items start.
#[derive(Debug, Default)]
pub struct Code {
    /// Every identifier and string of the file, outside comments, docstrings, imports and tests.
    pub atoms: Vec<Atom>,
    pub tables: Vec<Table>,
    pub chains: Vec<Chain>,
    pub renames: Vec<Rename>,
}

#[derive(Debug, Clone, Copy)]
pub struct Atom {
    /// For a string, its content without the quotes. For a Go struct tag, its `json` name.
    pub extent: Extent,
    pub is_string: bool,
}

/// Something that leads from keys to code or values.
#[derive(Debug, Clone)]
pub struct Table {
    pub form: TableForm,
    /// Never empty.
    pub entries: Vec<Entry>,
    pub otherwise: Fallthrough,
    pub extent: Extent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableForm {
    /// A `switch` or a `match`, on values or on types.
    Switch,
    /// A chain of `if` and `else`, or a run of `if` statements in one block, that each compare
    /// something with a key or test its type. One `if` alone is such a chain too.
    Conditions,
    /// A literal of a map, an object or a struct, a call such as `Map.of(key, value, ...)`, or a
    /// list of pairs.
    Literal,
    /// A run of statements or a chain of calls that each pass a key to the same function or index
    /// the same map, such as `handlers.put("a", ...)` or `handlers["a"] = ...`.
    Calls,
}

#[derive(Debug, Clone)]
pub struct Entry {
    /// Several where labels share a body, or the pattern is a tuple. A bare key of an object
    /// literal in TypeScript is `Text`. A type pattern, `typeof(A)` or `A.class` is the type's
    /// `Name`, and never the variable that it binds.
    pub keys: Vec<Operand>,
    /// What the keys lead to. In a chain of `if`, it includes the condition.
    pub body: Extent,
    pub extent: Extent,
}

/// What becomes of a key that the table does not list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fallthrough {
    /// The table has no default.
    Unstated,
    /// This default, or the statement after a table whose entries all return, throws, panics or
    /// returns an error.
    Fails(Extent),
    Runs(Extent),
}

/// Two or more terms that are joined alike, and of which at least two are [`Link`]s.
#[derive(Debug, Clone)]
pub struct Chain {
    /// Whether `||` or `&&` joins them. Otherwise they are the items of a list, or the arguments
    /// of a call that makes one, such as `Stream.of(...)`. A run of `if` statements that each test
    /// one member and then do the same, such as `return true`, counts as joined by `||`.
    pub is_condition: bool,
    pub links: Vec<Link>,
    pub extent: Extent,
}

/// A term that is only a string or a name, or only asks whether a member is set: `h.OnA != nil`,
/// `self.a.is_some()`, `!hooks.a`, `len(h.A) > 0`, `hooks.get("a")`, `getA() != null`.
#[derive(Debug, Clone)]
pub struct Link {
    /// The member is a `Name`, also where it is looked up by a string.
    pub subject: Operand,
    pub extent: Extent,
}

/// Code that gives one key or member the value of another, which has a different name.
///
/// Each of these goes from `cwd` to `folder`: `{ folder: raw.cwd }`, `{ folder: cwd }`,
/// `out["folder"] = raw.pop("cwd")`, `Input(folder=raw["cwd"])`, `it.folder = raw.get("cwd")`,
/// `const { cwd: folder } = raw` and `{"cwd": "folder"}`. A conversion around the value, such as
/// `new Date(raw.cwd)`, does not matter.
#[derive(Debug, Clone)]
pub struct Rename {
    pub from: Operand,
    pub to: Operand,
    /// The entry or the statement.
    pub extent: Extent,
}

impl Code {
    /// Adds the code of a later part of the file.
    pub fn append(&mut self, later: Self) {
        self.atoms.extend(later.atoms);
        self.tables.extend(later.tables);
        self.chains.extend(later.chains);
        self.renames.extend(later.renames);
    }

    /// The identifiers and strings within `extent`.
    pub fn atoms_in(&self, extent: Extent) -> &[Atom] {
        let from = self
            .atoms
            .partition_point(|it| it.extent.start < extent.start);
        let to = self
            .atoms
            .partition_point(|it| it.extent.start < extent.end);
        &self.atoms[from..to]
    }
}
