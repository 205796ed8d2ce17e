//! The ways in which SDKs list their hooks. Each style finds candidates, and judges none of them.

mod events;
mod inline;
mod keys;
mod members;
mod namesakes;
mod tables;

pub use self::namesakes::title;
use super::file::{File, Span};
use super::names::{Affix, HookNames};
use super::resolve::{Callable, Decl, Program, Resolved, Typed};

/// A declaration that may be the SDK's list of hooks.
#[derive(Clone)]
pub struct Listing<'a> {
    pub style: Style,
    pub standing: Standing,
    pub name: String,
    pub at: Span<'a>,
    pub decl: Option<Decl<'a>>,
    /// All of them, also those that are no hook.
    pub members: Vec<Member<'a>>,
    /// The words of its name that its members leave out of the hooks' names, once that is inferred.
    pub implied: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    /// Fields, events, builder methods or overloads that each hold or take a handler.
    Handlers,
    /// Methods that users implement or override.
    Methods,
    /// Keys of a map type, each of which leads to a payload.
    TypeMap,
    /// Subclasses of one base.
    Subclasses,
    /// A union of payload types, or an enum whose variants hold them.
    Union,
    /// An enum, a union of literals or a group of constants.
    Names,
    /// Types that have nothing in common but their names.
    Namesakes,
    /// The keys of a switch or a map in code.
    Table,
}

/// How directly a listing addresses the SDK's users.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It is there for users to fill in, implement or subscribe to.
    Offered,
    /// As `Offered`, but its members are not public, or nothing shows that it serves to register.
    Indirect,
    /// It does work of its own: it implements another listing, or fires the hooks, or users call it.
    Working,
}

#[derive(Clone)]
pub struct Member<'a> {
    pub name: String,
    /// The string that it is given or tagged with.
    pub value: Option<String>,
    /// What it is, in words: `field`, `method`, or the name of the overloaded method.
    pub kind: &'a str,
    pub public: bool,
    /// The name of the declaration that holds it.
    pub owner: &'a str,
    pub lead: Lead<'a>,
    pub doc: Option<&'a str>,
    pub at: Span<'a>,
    pub span: Span<'a>,
    /// The hook that it stands for, once that has been inferred, and the rest of its name.
    pub hook: Option<(usize, Affix)>,
    /// The hook whose name it has, if it rather stands for another event.
    pub resembles: Option<usize>,
}

/// The way from a member to its payload.
#[derive(Clone)]
pub enum Lead<'a> {
    /// It holds or takes a handler of this type.
    Handler(Typed<'a>),
    /// It is the handler.
    Method(Callable<'a>),
    /// It is the payload's type, or leads to it.
    Payload(Resolved<'a>),
    Nothing,
}

/// Where to look for listings.
pub struct Search<'a, 's> {
    pub program: &'a Program,
    pub files: &'s [&'a File],
    /// If there are names, a declaration that has none of them is passed over.
    pub names: Option<&'s HookNames>,
    /// Inside one type, the words of its name that a member may leave out.
    nouns: Option<Vec<String>>,
}

impl<'a, 's> Search<'a, 's> {
    pub fn new(program: &'a Program, files: &'s [&'a File], names: Option<&'s HookNames>) -> Self {
        Self {
            program,
            files,
            names,
            nouns: None,
        }
    }

    /// The search among the members of one type, where variants of the hooks' names count too.
    fn within(&self, decl: Decl<'_>) -> Self {
        Self {
            nouns: self.names.map(|it| it.variants().nouns_of(decl.name())),
            ..*self
        }
    }

    pub fn listings(&self) -> Vec<Listing<'a>> {
        let styles = [
            members::find,
            inline::find,
            keys::find,
            events::find,
            namesakes::find,
            tables::find,
        ];
        let mut found: Vec<Listing<'a>> = styles.iter().flat_map(|find| find(self)).collect();
        found.retain(|listing| !listing.members.is_empty());
        found
    }

    fn types(&self) -> impl Iterator<Item = Decl<'a>> {
        self.files.iter().flat_map(|file| Decl::all_in(file))
    }

    fn may_be_hook(&self, name: &str) -> bool {
        self.names.is_none_or(|names| {
            let is_variant = |nouns: &Vec<String>| {
                let variants = names.variants();
                variants.may_be_reordered(name) || variants.shortened(name, nouns).is_some()
            };
            (names.occur_in(name) && names.find(name).is_some())
                || self.nouns.as_ref().is_some_and(is_variant)
        })
    }
}

impl<'a> Listing<'a> {
    fn of(decl: Decl<'a>, style: Style, standing: Standing, members: Vec<Member<'a>>) -> Self {
        Self {
            style,
            standing,
            name: decl.name().to_owned(),
            at: decl.at(),
            decl: Some(decl),
            members,
            implied: Vec::new(),
        }
    }

    /// Whether `pin` is its name, perhaps after the end of its file's path: `hooks.go:Hooks`. Commas set several apart.
    pub fn is_called(&self, pin: &str) -> bool {
        pin.split(',').map(str::trim).any(|pin| {
            let (path, name) = pin.rsplit_once(':').unwrap_or(("", pin));
            self.name == name && self.at.file.relative.ends_with(path)
        })
    }

    /// The members that stand for hooks.
    pub fn hooks(&self) -> impl Iterator<Item = (usize, &Member<'a>)> {
        self.members
            .iter()
            .filter_map(|member| Some((member.hook.as_ref()?.0, member)))
    }
}

impl<'a> Member<'a> {
    fn new(name: &str, kind: &'a str, owner: &'a str, at: Span<'a>, span: Span<'a>) -> Self {
        Self {
            name: name.to_owned(),
            value: None,
            kind,
            public: true,
            owner,
            lead: Lead::Nothing,
            doc: None,
            at,
            span,
            hook: None,
            resembles: None,
        }
    }

    pub fn affix(&self) -> Option<&Affix> {
        self.hook.as_ref().map(|(_, affix)| affix)
    }
}

impl Style {
    /// Whether users give a handler to a member, or write one as a member.
    pub fn registers_by_member(self) -> bool {
        matches!(self, Self::Handlers | Self::Methods)
    }

    /// Whether each member is a payload's type.
    pub fn lists_types(self) -> bool {
        matches!(self, Self::Subclasses | Self::Union | Self::Namesakes)
    }

    /// What the members are, to follow "the hooks are".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Handlers => "members that hold or take a handler",
            Self::Methods => "methods",
            Self::TypeMap => "keys of a map type",
            Self::Subclasses => "subclasses of one base",
            Self::Union => "members of a union",
            Self::Names => "names in a list",
            Self::Namesakes => "types that are named alike",
            Self::Table => "keys of a table in code",
        }
    }
}
