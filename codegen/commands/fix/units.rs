//! Finds the items of lists that each belong to one hook, or to one field, and groups those that
//! do the same job for different ones.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::edits::Insertion;
use super::imports::identifiers;
use super::outline::{Item, List, body_of, declared_name, line_end, range};
use crate::reader::facts::{Atom, Extent};
use crate::reader::file::File;
use crate::reader::infer::shares;
use crate::reader::names::Affix;
use crate::reader::read::tree::Node;
use crate::text::lang::Lang;

/// A place where code names a hook or a field.
#[derive(Clone)]
pub struct Hole {
    /// The identifier, or the content of the string.
    pub leaf: Range<usize>,
    /// The part of it that is the name.
    pub core: Range<usize>,
    /// The index of the hook or the field.
    pub owner: usize,
    pub affix: Affix,
    pub is_string: bool,
}

/// An item that belongs to one owner.
#[derive(Clone)]
pub struct Unit<'t> {
    pub list: Rc<List<'t>>,
    pub index: usize,
    pub owner: usize,
    /// Where it first names a hook or a field.
    pub named_at: usize,
    /// What tells it from its owner's other items in the list.
    pub role: Job,
    /// Whether it declares something at the top level of a file or a namespace.
    pub is_top: bool,
    /// The function or the constructor around it.
    pub routine: Option<Node<'t>>,
}

/// The words around the owner's name, whether they are a string, and a method's own name.
pub type Job = (Affix, bool, String);

/// The units that have one role in one list, or among all top-level declarations.
pub struct Family<'t> {
    pub members: BTreeMap<usize, Unit<'t>>,
}

/// Whose units are sought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owners {
    Hooks,
    Fields,
}

/// The holes, of a sorted list, that lie in a range.
pub fn within(holes: &[Hole], range: Range<usize>) -> &[Hole] {
    let from = holes.partition_point(|it| it.leaf.start < range.start);
    &holes[from..holes
        .partition_point(|it| it.leaf.start < range.end)
        .max(from)]
}

/// The outermost items below `root` that each belong to one owner.
pub fn find<'t>(file: &'t File, root: Node<'t>, holes: &[Hole], owners: Owners) -> Vec<Unit<'t>> {
    const TOP_LISTS: &[&str] = &[
        "namespace_declaration",
        "file_scoped_namespace_declaration",
        "type_declaration",
    ];
    let (mut units, mut pending) = (Vec::new(), vec![(root, owners == Owners::Hooks, None)]);
    while let Some((node, is_top, routine)) = pending.pop() {
        let list = Rc::new(List::of(file, node));
        let routine = node
            .field("parameters")
            .filter(|_| node.field("body").is_some() && !node.kind().contains("record"))
            .map(|_| node)
            .or(routine);
        for (index, item) in list.items.iter().enumerate() {
            let inside = within(holes, item.code..item.end);
            match identify(&list, item, inside, owners) {
                _ if inside.is_empty() => {}
                Some((owner, role)) => {
                    let kind = item.node().kind();
                    let is_reference = ["import", "use_", "using", "mod_item"]
                        .iter()
                        .any(|it| kind.starts_with(it))
                        || (kind == "export_statement"
                            && item.node().field("declaration").is_none());
                    units.push(Unit {
                        list: list.clone(),
                        index,
                        owner,
                        named_at: inside[0].leaf.start,
                        role,
                        is_top: is_top && !is_reference,
                        routine,
                    });
                }
                None => {
                    let stays_top = |it: &Node| {
                        is_top
                            && (TOP_LISTS.contains(&it.kind())
                                || node.kind() == "namespace_declaration")
                    };
                    pending.extend(
                        item.nodes
                            .iter()
                            .filter(|it| !it.is_too_deep())
                            .map(|it| (*it, stays_top(it), routine)),
                    );
                }
            }
        }
    }
    units.sort_by_key(|it| it.item().code);
    units
}

/// The owner and the role of an item that has these holes, if it is a unit.
fn identify(
    list: &List<'_>,
    item: &Item<'_>,
    holes: &[Hole],
    owners: Owners,
) -> Option<(usize, Job)> {
    let (node, first) = (item.node(), holes.first()?);
    let role = |hole: &Hole, name: &str| {
        Some((
            hole.owner,
            (hole.affix.clone(), hole.is_string, name.to_owned()),
        ))
    };
    let name = declared_name(node);
    if node.kind().contains("namespace")
        || is_part_of_macro_argument(list, item)
        || owners == Owners::Fields && (!list.is_open() || holds_whole_value(list, item, holes))
    {
        return None;
    }
    if let Some(hole) = name.and_then(|name| within(holes, range(name)).first()) {
        // In Go, methods of many types stand at the top level.
        let receiver = node
            .field("receiver")
            .filter(|it| within(holes, range(*it)).is_empty());
        return role(
            hole,
            receiver
                .and_then(Node::first)
                .map_or("", |it| it.field_text("type")),
        );
    }
    let is_passed = list.is_parameters() || list.node.kind().contains("argument");
    let holds_more = |it: Node| {
        matches!(
            it.kind(),
            "object_pattern" | "object_type" | "object" | "arguments" | "argument_list"
        )
    };
    let is_one = |holes: &[Hole]| holes.iter().all(|it| it.owner == first.owner);
    // Such as `name=data.get("name")`.
    let is_named_argument =
        node.kind() == "keyword_argument" && first.leaf.start == item.code && is_one(holes);
    if owners == Owners::Fields
        && is_passed
        && name.is_none()
        && !is_named_argument
        && !node.find(holds_more).is_empty()
    {
        return None;
    }
    match (name, owners) {
        // A method of the hook's type, or one overload among those for other hooks.
        (Some(name), Owners::Hooks) => {
            let is_alias = node
                .field("declaration")
                .unwrap_or(node)
                .kind()
                .contains("alias");
            let head = node
                .field("body")
                .or_else(|| body_of(node).filter(|_| !is_alias))
                .map_or(item.end, |it| range(it).start);
            let is_in_head = first.leaf.start < head && is_one(within(holes, item.code..head));
            role(first, name.text()).filter(|_| is_in_head)
        }
        (Some(_), Owners::Fields) if body_of(node).is_some() => None,
        // An entry whose key is the hook's wire name.
        (None, Owners::Hooks) if first.is_string && first.affix.is_empty() && is_entry(node) => {
            role(first, "")
        }
        // One whose key is a constant, and whose code has another hook's name by chance.
        (None, Owners::Hooks) if is_entry(node) && !is_one(holes) => {
            let label = item.code..line_end(&list.file.text, item.code);
            let in_label = within(holes, label);
            let own = holes.iter().filter(|it| it.owner == first.owner).count();
            role(first, "").filter(|_| {
                !in_label.is_empty() && is_one(in_label) && shares::is_most(own, holes.len())
            })
        }
        _ => role(first, "").filter(|_| is_one(holes)),
    }
}

/// Whether code returns or builds a value, which stays even if it names only one field.
fn holds_whole_value(list: &List<'_>, item: &Item<'_>, holes: &[Hole]) -> bool {
    let node = item.node();
    let (kind, inner) = (node.kind(), node.field("operand").unwrap_or(node));
    let is_literal = |it: Node| matches!(it.kind(), "composite_literal" | "struct_expression");
    let is_last = || list.items.last().is_some_and(|it| it.code == item.code);
    // A block in Rust yields its last expression.
    let is_tail = || {
        list.file.lang == Lang::Rust
            && list.node.kind() == "block"
            && kind.ends_with("_expression")
            && is_last()
    };
    // Such as `event := &Event{Name: name}`, whose variable the next statements use.
    let fills_variable = || {
        let variable = node.field("left").or(node.field("pattern"));
        matches!(kind, "short_var_declaration" | "let_declaration")
            && variable.is_some_and(|it| within(holes, range(it)).is_empty())
            && !node.find(is_literal).is_empty()
    };
    // In Go, one node holds all the statements of a block.
    let is_body = || kind == "statement_list";
    // Such as `try { return new Event(name); } finally { … }`.
    let ends_in_result = || {
        matches!(kind, "try_statement" | "with_statement" | "using_statement")
            && !node.find_kind("return_statement").is_empty()
    };
    kind.starts_with("return")
        || is_literal(inner)
        || is_body()
        || is_tail()
        || fills_variable()
        || ends_in_result()
}

/// The parser sees a Rust macro's input as bare tokens, so only commas tell where an item ends.
fn is_part_of_macro_argument(list: &List<'_>, item: &Item<'_>) -> bool {
    let text = &list.file.text;
    list.node.kind() == "token_tree"
        && !(text[..item.start]
            .trim_end()
            .ends_with([',', '(', '[', '{'])
            && text[item.end..]
                .trim_start()
                .starts_with([',', ')', ']', '}']))
}

fn is_entry(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "match_arm"
            | "expression_case"
            | "switch_case"
            | "switch_section"
            | "switch_rule"
            | "switch_block_statement_group"
            | "switch_expression_arm"
            | "case_clause"
    )
}

/// Groups units, which are in source order. The families come in the order of their first members.
pub fn families<'t>(units: &[Unit<'t>]) -> Vec<Family<'t>> {
    let mut positions: BTreeMap<_, usize> = BTreeMap::new();
    let mut repeats: BTreeMap<_, usize> = BTreeMap::new();
    let mut families: Vec<Family> = Vec::new();
    for unit in units {
        let home = (!unit.is_top).then(|| (&unit.list.file.relative, unit.list.node.extent()));
        let job = (&unit.role, implemented(unit));
        let repeat = repeats.entry((home, job, unit.owner)).or_default();
        let position = *positions
            .entry((home, job, *repeat))
            .or_insert(families.len());
        *repeat += 1;
        if position == families.len() {
            families.push(Family {
                members: BTreeMap::new(),
            });
        }
        families[position].members.insert(unit.owner, unit.clone());
    }
    families
}

/// For an `impl` in Rust, its trait's name without path and arguments, which is empty if it has none.
fn implemented<'t>(unit: &Unit<'t>) -> Option<&'t str> {
    let node = unit.item().node();
    let name = (node.kind() == "impl_item").then(|| node.field_text("trait"))?;
    let path = name.split('<').next()?;
    let start = range(node.field("trait").unwrap_or(node)).start;
    // Traits that are named for their hooks all do one job.
    match (start..start + path.len()).contains(&unit.named_at) {
        true => None,
        false => path.rsplit("::").next(),
    }
}

impl<'t> Unit<'t> {
    pub fn item(&self) -> &Item<'t> {
        &self.list.items[self.index]
    }

    pub fn file(&self) -> &'t File {
        self.list.file
    }

    pub fn code(&self) -> Range<usize> {
        self.item().code..self.item().end
    }

    pub fn text(&self) -> &'t str {
        self.list.text(self.item())
    }

    /// The identifiers and strings of its code, each with its text.
    pub fn atoms(&self) -> impl Iterator<Item = (&'t Atom, &'t str)> + use<'t> {
        let (start, end) = (self.item().code as u32, self.item().end as u32);
        self.file().span(Extent { start, end }).atoms()
    }

    pub fn holds(&self, file: &File, at: u32) -> bool {
        self.file().is(file) && self.item().holds(at as usize)
    }
}

impl<'t> Family<'t> {
    /// After the last member in the list of `template`, and after what follows that member and has
    /// the same owner: a new getter goes after the last setter. `owner_of` tells an item's owner.
    pub fn end(
        &self,
        template: &Unit<'t>,
        owner_of: impl Fn(&List<'t>, usize) -> Option<usize>,
    ) -> Insertion {
        if template.list.is_numbered() {
            return Insertion::After(template.list.items.len() - 1);
        }
        // A switch's `default` stays last, even if it names an owner.
        let list = &template.list;
        let is_default = |index: usize| {
            let mut words = identifiers(list.text(&list.items[index]));
            is_entry(template.item().node()) && matches!(words.next(), Some("default" | "_"))
        };
        let near = (self.members.values())
            .filter(|it| Rc::ptr_eq(&it.list, list) && !is_default(it.index));
        let last = near.max_by_key(|it| it.index).unwrap_or(template);
        let run = (last.index + 1..list.items.len())
            .take_while(|it| owner_of(list, *it) == Some(last.owner) && !is_default(*it));
        Insertion::After(run.last().unwrap_or(last.index))
    }
}
