//! All the code that a payload has for each of its fields: declarations, accessors, parameters.

use std::ops::Range;

use foldhash::HashMap;

use super::comments::name_of;
use super::context::Context;
use super::imports::identifiers;
use super::outline::{Item, List, range};
use super::spelling::core_of;
use super::units::{self, Hole, Owners, Unit};
use crate::reader::facts::{Atom, Extent};
use crate::reader::file::{Author, File};
use crate::reader::names::{Affix, key};
use crate::reader::read::tree::Node;
use crate::reader::resolve::Decl;
use crate::reader::surface::{Field, Payload, Source};
use crate::text::lang::Lang;
use crate::text::naming::{uncapitalize, words};

/// The fields of one type or one list of parameters. An owner is an index into `fields`.
pub struct Members<'p, 't> {
    pub fields: Vec<&'p Field<'t>>,
    pub units: Vec<Unit<'t>>,
    /// Each file's holes.
    holes: HashMap<*const File, Vec<Hole>>,
}

/// The [`key`] of the field that a member such as `getToolName` is for, and what stands around it.
pub fn field_key(name: &str) -> (String, Affix) {
    let (mut core, mut affix) = (words(name), Affix::default());
    if core.len() > 1 && matches!(core[0].as_str(), "get" | "set" | "with") {
        affix.before.push(core.remove(0));
    }
    (core.concat(), affix)
}

/// The type that declares a field.
pub fn owner_of<'t>(field: &Field<'t>) -> Option<Decl<'t>> {
    match field.source {
        Source::Declared(owner, _) => owner,
        Source::Getter(owner) => Some(owner),
        Source::Parameter => None,
    }
}

/// Where `range` of a file names any of `fields`.
pub fn holes_of(file: &File, range: Range<usize>, fields: &[&Field<'_>]) -> Vec<Hole> {
    let mut owners: HashMap<String, usize> = HashMap::default();
    for (owner, field) in fields.iter().enumerate() {
        let wires = field
            .wire_names
            .iter()
            .filter(|_| !matches!(field.source, Source::Parameter));
        owners.extend(wires.map(|it| (key(it), owner)));
    }
    owners.extend(fields.iter().map(|it| key(&it.name)).zip(0..));
    let atoms = file
        .span(Extent {
            start: range.start as u32,
            end: range.end as u32,
        })
        .atoms();
    let hole = |(atom, text): (&Atom, &str)| {
        let (short, affix) = field_key(text);
        let is_flag = text.starts_with("is") && file.lang == Lang::Java;
        let (owner, affix) = match (owners.get(&key(text)), owners.get(&short)) {
            _ if text.contains(' ')
                || (text == "error" && !atom.is_string && file.lang == Lang::Go) =>
            {
                return None;
            }
            (Some(owner), _) => (*owner, Affix::default()),
            (_, Some(owner)) => (*owner, affix),
            _ if is_flag => (
                *owners.get(&key(&text[2..]))?,
                Affix {
                    before: vec!["is".to_owned()],
                    after: Vec::new(),
                },
            ),
            _ => return None,
        };
        let (leaf, core) = (atom.extent.range(), core_of(text, &affix)?);
        // `Role role` and `ToolResult changed` name a type, and no field.
        let is_type = !atom.is_string
            && affix.is_empty()
            && text != fields[owner].name
            && text.starts_with(char::is_uppercase)
            && text.contains(char::is_lowercase);
        (!is_type).then(|| Hole {
            core: leaf.start + core.start..leaf.start + core.end,
            leaf,
            owner,
            affix,
            is_string: atom.is_string,
        })
    };
    atoms.filter_map(hole).collect()
}

impl<'t> Context<'t> {
    /// The members of `owner`, which is the payload's type or one of its bases. With none, they are
    /// the payload's parameters.
    pub fn members<'p>(
        &self,
        hook: usize,
        payload: &'p Payload<'t>,
        owner: Option<Decl<'t>>,
    ) -> Members<'p, 't> {
        let is_own = |it: &&Field<'t>| match owner {
            Some(_) => owner_of(it) == owner && matches!(it.source, Source::Declared(..)),
            None => !it.name.is_empty() && self.is_written_inline(hook, it),
        };
        let fields: Vec<&Field> = payload.fields.iter().filter(is_own).collect();
        let mut roots: Vec<(&File, Node)> = Vec::new();
        let is_shared = owner.is_some() && owner != payload.decl();
        let name = owner.map(Decl::name);
        for unit in self.layout().units_of(hook).filter(|_| !is_shared) {
            if name.is_none_or(|name| identifiers(unit.text()).any(|it| it == name))
                && !unit.list.node.kind().contains("import")
            {
                roots.extend(unit.item().nodes.iter().map(|it| (unit.file(), *it)));
            }
        }
        if let Some(decl) = owner {
            let methods = self
                .surface
                .program
                .methods(decl)
                .into_iter()
                .map(|(scope, it)| (scope.file, it.at));
            for (file, at) in [(decl.file, decl.ty.at)].into_iter().chain(methods) {
                let around = roots.iter().position(|(other, it)| {
                    other.is(file) && range(*it).contains(&(at.start as usize))
                });
                // A type that is nested in a hook's unit shares that unit with the other payload.
                match (around, self.declaration_at(file, at)) {
                    (Some(index), Some(node))
                        if at == decl.ty.at
                            && !decl.ty.scope.is_empty()
                            && file.lang != Lang::Dotnet =>
                    {
                        roots[index].1 = node
                    }
                    (None, Some(node)) if file.author == Author::Person => roots.push((file, node)),
                    _ => {}
                }
            }
        }
        roots.extend(
            owner
                .filter(|_| is_shared)
                .into_iter()
                .flat_map(|it| self.literals_of(it)),
        );
        for (file, mirror) in owner.into_iter().flat_map(|it| self.zod_mirrors(it)) {
            let holds = |(other, it): &(&File, Node)| {
                other.is(file) && it.extent().contains(mirror.extent())
            };
            if !roots.iter().any(holds) {
                roots.push((file, mirror));
            }
        }
        let mut members = Members {
            fields,
            units: Vec::new(),
            holes: HashMap::default(),
        };
        for (file, root) in roots {
            let holes = holes_of(file, range(root), &members.fields);
            members
                .units
                .extend(units::find(file, root, &holes, Owners::Fields));
            members.holes.entry(file).or_default().extend(holes);
        }
        members
            .holes
            .values_mut()
            .for_each(|it| it.sort_by_key(|it| it.leaf.start));
        members
    }

    /// The entries of each literal by which a hook's code in Go or C# fills `owner` from parsed JSON.
    pub fn decoding_literals(
        &self,
        hook: usize,
        owner: Option<Decl<'t>>,
    ) -> Vec<(&'t File, Node<'t>)> {
        let Some(owner) = owner.filter(|it| matches!(it.file.lang, Lang::Go | Lang::Dotnet)) else {
            return Vec::new();
        };
        let is_literal = |it: Node| {
            matches!(
                it.kind(),
                "composite_literal" | "object_creation_expression"
            ) && it.field_text("type").rsplit('.').next() == Some(owner.name())
        };
        let mut found = Vec::new();
        for unit in self.layout().units_of(hook).filter(|it| !it.is_top) {
            let literals = unit.item().nodes.iter().flat_map(|it| it.find(is_literal));
            let entries = literals.filter_map(|it| it.field("body").or(it.field("initializer")));
            found.extend(
                entries
                    .filter(|it| !it.is_leaf())
                    .map(|it| (unit.file(), it)),
            );
        }
        found
    }

    /// The zod objects that repeat a type's fields, as `StopInputSchema` does beside `StopInput`.
    fn zod_mirrors(&self, owner: Decl<'t>) -> Vec<(&'t File, Node<'t>)> {
        if owner.file.lang != Lang::Node {
            return Vec::new();
        }
        let name = format!("{}Schema", owner.name());
        let names = [uncapitalize(&name), name];
        let mut found = Vec::new();
        for file in self
            .surface
            .choice
            .files
            .iter()
            .filter(|it| it.author == Author::Person)
        {
            let types = names.iter().flat_map(|it| file.types_named(it));
            let mirrors = types.filter(|it| it.serialization.library == Some("zod"));
            found.extend(mirrors.filter_map(|it| Some((*file, self.declaration_at(file, it.at)?))));
        }
        found
    }

    /// Where Go code builds a base type. The other languages build only the types that extend it.
    fn literals_of(&self, base: Decl<'t>) -> Vec<(&'t File, Node<'t>)> {
        let (name, mut found) = (base.name(), Vec::new());
        let files = self.surface.choice.files.iter().copied();
        for file in files.filter(|it| it.lang == Lang::Go && it.author == Author::Person) {
            for (at, _) in file.text.match_indices(&format!("{name}{{")) {
                let (start, end) = (at as u32, (at + name.len()) as u32);
                let literal = self.declaration_at(file, Extent { start, end });
                let literal = literal.filter(|it| it.field_text("type") == name);
                found.extend(literal.map(|it| (file, it)));
            }
        }
        found
    }

    /// Whether a field is a parameter of the hook, or stands in a type that is written among them.
    fn is_written_inline(&self, hook: usize, field: &Field<'t>) -> bool {
        let member = self
            .surface
            .hooks
            .get(&hook)
            .and_then(|it| it.member.as_ref());
        member.is_some_and(|it| {
            it.span.file.is(field.at.file) && it.span.extent.contains(field.at.extent)
        })
    }

    /// The declaration whose name stands at `at`.
    pub fn declaration_at(&self, file: &'t File, at: Extent) -> Option<Node<'t>> {
        file.root().parent_of(at)
    }

    /// The item that declares a field, and its list.
    pub fn declaration_of(&self, field: &Field<'t>) -> Option<(List<'t>, Item<'t>)> {
        let (file, at) = (field.at.file, field.at.extent);
        let from = owner_of(field)
            .filter(|it| it.file.is(file))
            .and_then(|it| self.declaration_at(file, it.ty.at));
        let from = from
            .filter(|it| range(*it).contains(&(at.start as usize)))
            .unwrap_or_else(|| file.root());
        let (list, index) = List::around(file, from, at.start as usize)
            .into_iter()
            .rfind(|(list, _)| list.is_open())?;
        let item = list.items[index].clone();
        Some((list, item))
    }
}

impl<'t> Members<'_, 't> {
    pub fn index_of(&self, field: &Field<'t>) -> Option<usize> {
        self.fields.iter().position(|it| std::ptr::eq(*it, field))
    }

    pub fn holes(&self, unit: &Unit<'t>) -> &[Hole] {
        self.holes
            .get(&std::ptr::from_ref(unit.file()))
            .map_or(&[], |it| units::within(it, unit.code()))
    }

    /// A place where the code names a field outside all of its units.
    pub fn stray_mention(&self, owner: usize) -> Option<usize> {
        let is_covered = |file: *const File, hole: &Hole| {
            self.units
                .iter()
                .any(|it| std::ptr::eq(it.file(), file) && it.item().holds(hole.leaf.start))
        };
        let mut all = self
            .holes
            .iter()
            .flat_map(|(file, holes)| holes.iter().map(move |it| (*file, it)));
        all.find(|(file, it)| it.owner == owner && !is_covered(*file, it))
            .map(|(_, it)| it.leaf.start)
    }

    /// Whether a unit declares a variable that has no field's name, and that later code uses.
    pub fn declares_variable_in_use(&self, unit: &Unit<'t>) -> bool {
        let is_field = |name: &&str| self.fields.iter().any(|it| key(&it.name) == key(name));
        let name = name_of(unit.item().node()).filter(|it| unit.routine.is_some() && !is_field(it));
        let mut later = unit.list.items[unit.index + 1..].iter();
        let is_used_in = |name: &str, item: &Item<'t>| {
            let mut uses = item
                .node()
                .find_kind("identifier")
                .into_iter()
                .filter(|it| it.text() == name);
            uses.any(|it| {
                self.units
                    .iter()
                    .all(|unit| !unit.item().holds(range(it).start))
            })
        };
        name.is_some_and(|name| later.any(|it| is_used_in(name, it)))
    }

    /// The declarations, without the getters that count as fields and are no model for one.
    pub fn plain_declarations(&self) -> impl DoubleEndedIterator<Item = &Unit<'t>> {
        let is_plain = |it: &&Unit<'t>| self.is_declaration(it) && !it.item().is_routine();
        self.units.iter().filter(is_plain)
    }

    pub fn is_declaration(&self, unit: &Unit<'t>) -> bool {
        let at = self.fields[unit.owner].at;
        unit.holds(at.file, at.extent.start)
    }
}
