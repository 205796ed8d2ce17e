//! The declared types of an SDK, by name.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use regex::Regex;

use super::files::{File, stem};
use super::names::{Names, key, words};
use super::outline::Type;
use crate::commands::check::finding::Place;
use crate::commands::check::syntax::{Case, FileKind, Form, Member, Wire};

/// A type and its file.
#[derive(Clone, Copy)]
pub struct Decl<'a> {
    pub file: &'a File,
    pub ty: &'a Type,
}

/// A member that a type has, by itself or from a base.
#[derive(Clone, Copy)]
pub struct Property<'a> {
    pub member: &'a Member,
    pub owner: Decl<'a>,
    pub case: Option<Case>,
}

/// What the files that are not yet parsed may be needed for.
#[derive(Default)]
pub struct Wants {
    /// The declarations of these types.
    pub types: BTreeSet<String>,
    /// Code that turns a wire name into a member's name.
    pub renames: BTreeSet<(String, String)>,
    /// Payload types from another generator, because nobody wrote any.
    pub generated: bool,
}

pub struct Index<'a> {
    /// The parsed files.
    pub files: Vec<&'a File>,
    /// The others.
    pub unparsed: Vec<&'a File>,
    /// Hand-written before generated, public before private, and a record before its alias.
    pub types: Vec<Decl<'a>>,
    by_name: HashMap<&'a str, Vec<Decl<'a>>>,
    constants: RefCell<HashMap<String, Vec<String>>>,
    pub wants: RefCell<Wants>,
}

impl<'a> Decl<'a> {
    pub fn name(self) -> &'a str {
        &self.ty.declared.name
    }

    pub fn place(self) -> Place {
        self.file.place(self.ty.line)
    }

    /// The names and strings in the declaration.
    pub fn tokens(self) -> impl Iterator<Item = &'a str> {
        self.file.tokens(self.ty.tokens.clone())
    }

    /// The names and strings in the declaration of one member.
    pub fn member_tokens(self, member: &Member) -> impl Iterator<Item = &'a str> + use<'a> {
        self.file
            .tokens(self.file.outline.tokens_in(member.bytes.clone()))
    }

    /// The strings in the declaration that belong to none of its members.
    pub fn loose_strings(self) -> HashSet<&'a str> {
        let outline = &self.file.outline;
        let members = self.ty.declared.members.iter();
        let taken: HashSet<usize> = members
            .flat_map(|it| outline.tokens_in(it.bytes.clone()))
            .collect();
        let loose = self
            .ty
            .tokens
            .clone()
            .filter(|at| outline.tokens[*at].quoted && !taken.contains(at));
        loose.map(|at| self.file.token(at)).collect()
    }

    /// The type or namespace that it is nested in. For a name of one word, such as `Input`, a file
    /// or folder that has a hook's name is one too.
    pub fn owner(self, names: &Names) -> Option<&'a str> {
        self.ty.owner.as_deref().or_else(|| {
            let mut modules = self.file.relative.ancestors().take(2).map(stem);
            let module = modules.find(|it| names.occur_in(it) && names.has_key(&key(it)))?;
            (words(self.name()).len() == 1).then_some(module)
        })
    }

    /// Whether it is nested in something named after a hook, so that its bare name is ambiguous.
    pub fn is_nested(self, names: &Names) -> bool {
        self.owner(names)
            .is_some_and(|owner| names.find(owner).is_some())
    }

    pub fn is_record(self) -> bool {
        self.ty.declared.form == Form::Record
    }
}

impl<'a> Index<'a> {
    pub fn new(files: &'a [File]) -> Self {
        let (files, unparsed): (Vec<&File>, _) = files.iter().partition(|file| file.parsed);
        let declaring = files.iter().filter(|file| file.kind != FileKind::Compiled);
        let mut types: Vec<Decl> = declaring
            .flat_map(|file| file.outline.types.iter().map(|ty| Decl { file, ty }))
            .collect();
        types.sort_by_key(|decl| {
            (
                decl.file.generated,
                !decl.ty.declared.public,
                !decl.is_record(),
            )
        });
        let mut by_name: HashMap<&str, Vec<Decl>> = HashMap::new();
        for decl in &types {
            by_name.entry(decl.name()).or_default().push(*decl);
        }
        Self {
            files,
            unparsed,
            types,
            by_name,
            constants: RefCell::default(),
            wants: RefCell::default(),
        }
    }

    /// The type that `name` means in `from`, among the parsed files.
    pub fn get(&self, name: &str, from: &File) -> Option<Decl<'a>> {
        const MAX_NAMESAKES: usize = 64;
        let all = self.by_name.get(name)?;
        let mut near = all.iter().take(MAX_NAMESAKES);
        let local = near.find(|decl| std::ptr::eq(decl.file, from));
        local.or(all.first()).copied()
    }

    /// Like [`Index::get`], but asks for the file that declares a type which is not there yet.
    pub fn need(&self, name: &str, from: &File) -> Option<Decl<'a>> {
        let found = self.get(name, from);
        if found.is_none()
            && name
                .trim_start_matches('_')
                .starts_with(char::is_alphabetic)
        {
            self.wants.borrow_mut().types.insert(name.to_owned());
        }
        found
    }

    /// The names that a member's attributes give it. A constant from another package is taken to
    /// be named after its value.
    pub fn given_names(&self, wire: &Wire) -> Vec<String> {
        let name = match wire {
            Wire::Named(names) => return names.clone(),
            Wire::Constant(name) => name,
            Wire::Derived | Wire::Skipped => return Vec::new(),
        };
        let values = || {
            let pattern = format!(
                r#"\b{}\s*(?::[\w\[\] ]+)?=\s*["']([^"'\n]*)"#,
                regex::escape(name)
            );
            let pattern = Regex::new(&pattern).expect("the name is escaped");
            let files = self.files.iter().chain(&self.unparsed);
            let found = files.flat_map(|file| pattern.captures_iter(&file.text));
            let mut values: Vec<String> = found.map(|found| found[1].to_owned()).collect();
            if values.is_empty() {
                values.extend([Case::Camel, Case::Snake].map(|case| case.spell(name)));
            }
            values
        };
        let mut constants = self.constants.borrow_mut();
        constants.entry(name.clone()).or_insert_with(values).clone()
    }

    /// Whether it only passes on a type of the same name, which no file declares.
    pub fn dangles(&self, decl: Decl<'a>) -> bool {
        let declared = &decl.ty.declared;
        let dangles = declared.form == Form::Alias
            && declared.bases == [decl.name()]
            && self.by_name[decl.name()].len() == 1;
        if dangles {
            self.wants.borrow_mut().types.insert(decl.name().to_owned());
        }
        dangles
    }

    /// The members of a type and of all its bases.
    pub fn properties(&self, decl: Decl<'a>) -> Vec<Property<'a>> {
        let mut properties = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = vec![(decl, Vec::new())];
        while let Some((decl, mut omits)) = pending.pop() {
            if !seen.insert(std::ptr::from_ref(decl.ty)) {
                continue;
            }
            let declared = &decl.ty.declared;
            let own = declared
                .members
                .iter()
                .filter(|it| !omits.contains(&&it.name));
            properties.extend(own.map(|member| Property {
                member,
                owner: decl,
                case: declared.case,
            }));
            if declared.partial && decl.ty.owner.is_none() {
                let pieces = self.by_name[decl.name()].iter();
                let pieces = pieces.filter(|piece| piece.ty.declared.partial);
                pending.extend(pieces.map(|piece| (*piece, omits.clone())));
            }
            omits.extend(&declared.omits);
            for base in declared
                .bases
                .iter()
                .filter_map(|it| self.need(it, decl.file))
            {
                pending.push((base, omits.clone()));
            }
        }
        // A class inherits its base's setting.
        let inherited = self.case(decl);
        for property in &mut properties {
            property.case = property.case.or(inherited);
        }
        properties
    }

    fn case(&self, decl: Decl<'a>) -> Option<Case> {
        const MAX_ANCESTORS: usize = 16;
        let parent = |decl: &Decl<'a>| {
            let mut bases = decl.ty.declared.bases.iter();
            bases.find_map(|base| self.get(base, decl.file))
        };
        let mut line = std::iter::successors(Some(decl), parent).take(MAX_ANCESTORS);
        line.find_map(|decl| decl.ty.declared.case)
    }
}
