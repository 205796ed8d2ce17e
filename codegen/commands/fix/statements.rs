//! The kinds of code that give a field its value, and what a copy of each must change.

use super::edits::Edit;
use super::members::Members;
use super::outline::range;
use super::units::Unit;
use crate::reader::facts::Extent;
use crate::reader::read::expressions::unwrapped;
use crate::reader::read::tree::Node;
use crate::text::lang::Lang;

/// The Python code that reads a `key`, which has its quotes, from the dictionary `source`.
pub fn read_key(source: &str, key: &str, is_required: bool) -> String {
    match is_required {
        true => format!("{source}[{key}]"),
        false => format!("{source}.get({key})"),
    }
}

/// Makes Python look a required key up with `data["name"]`, and an optional one with `data.get("name")`.
pub fn lookups(unit: &Unit<'_>, is_required: bool) -> Vec<Edit> {
    let is_get = |it: Node| it.kind() == "call" && it.field_text("function").ends_with(".get");
    let of_call = |call: Node| {
        let arguments = call.field("arguments")?;
        let (key, whole) = (range(arguments.first()?), range(arguments));
        Some(match is_required {
            true => vec![
                (whole.start - ".get".len()..key.start, "[".to_owned()),
                (key.end..whole.end, "]".to_owned()),
            ],
            false => vec![(key.end..whole.end, ")".to_owned())],
        })
    };
    let of_subscript = |it: Node| {
        let (object, key, whole) = (
            range(it.field("value")?),
            range(it.field("subscript")?),
            range(it),
        );
        let is_assigned = unit.file().text[whole.end..].starts_with(" = ");
        (!is_required && !is_assigned && unit.file().text[key.clone()].starts_with(['"', '\'']))
            .then(|| {
                vec![
                    (object.end..key.start, ".get(".to_owned()),
                    (key.end..whole.end, ")".to_owned()),
                ]
            })
    };
    let node = unit.item().node();
    let calls = node.find(is_get).into_iter().filter_map(of_call);
    let subscripts = node
        .find_kind("subscript")
        .into_iter()
        .filter_map(of_subscript);
    calls.chain(subscripts).flatten().collect()
}

/// Gives a member of an object type in TypeScript the `?` of an optional field, or takes it away.
pub fn optional_mark(unit: &Unit<'_>, is_required: bool) -> Option<Edit> {
    let node = Some(unit.item().node()).filter(|it| it.kind() == "property_signature")?;
    let gap = range(node.field("name")?).end..range(node.field("type")?).start;
    Some((gap, if is_required { "" } else { "?" }.to_owned()))
}

/// Whether a unit is an entry such as `Name: text(raw, "name")`, in a literal of a struct or a class,
/// or such an argument in Python.
pub fn decodes<'t>(members: &Members<'_, 't>, unit: &Unit<'t>) -> bool {
    let is_entry = matches!(
        unit.list.node.kind(),
        "literal_value" | "initializer_expression"
    ) || unit.item().node().kind() == "keyword_argument";
    is_entry
        && matches!(members.holes(unit), [member, key, ..] if !member.is_string && key.is_string)
}

/// Whether a unit is an entry such as `name: z.string()`.
pub fn is_zod_entry(unit: &Unit<'_>) -> bool {
    let node = unit.item().node();
    node.kind() == "pair" && node.field_text("value").starts_with("z.")
}

/// Whether a unit is code that runs, such as an assignment or an entry of a literal.
pub fn is_statement(unit: &Unit<'_>) -> bool {
    let home = unit.list.node.kind();
    let holds_members = home.ends_with("declaration_list")
        || matches!(home, "class_body" | "interface_body" | "object_type");
    !holds_members
        && !unit.list.is_parameters()
        && unit.item().node().field("parameters").is_none()
        && unit.item().node().kind() != "decorated_definition"
}

/// Whether a unit is an assignment, or a key with its value.
pub fn has_two_sides(unit: &Unit<'_>) -> bool {
    let kind = unwrapped(unit.item().node()).kind();
    kind.starts_with("assignment")
        || matches!(
            kind,
            "pair" | "keyed_element" | "keyword_argument" | "field_initializer"
        )
}

/// Whether a unit sets its field only if there is a value, as `if (a.name !== undefined) this.name = a.name`
/// does in TypeScript, and `if name is not None: self.name = name` in Python.
pub fn sets_if_present(unit: &Unit<'_>) -> bool {
    let node = unit.item().node();
    let condition = node.field_text("condition").trim_matches(['(', ')']);
    let tested = [" !== undefined", " != null", " is not None"]
        .iter()
        .find_map(|it| condition.strip_suffix(it));
    let body = node
        .field_text("consequence")
        .trim_matches(|it: char| it.is_whitespace() || "{};".contains(it));
    matches!(unit.file().lang, Lang::Node | Lang::Python)
        && node.field("alternative").is_none()
        && body
            .split_once(" = ")
            .is_some_and(|(_, value)| Some(value) == tested)
}

/// Whether a statement gives its field a value that does not follow from the field's name.
pub fn has_own_value<'t>(members: &Members<'_, 't>, unit: &Unit<'t>) -> bool {
    let text = &unit.file().text;
    let is_on_one_side = has_two_sides(unit) && members.holes(unit).len() == 1;
    // A string of several words is a message, and an empty one is a default.
    let is_word = |at: Extent| at.start < at.end && !text[at.range()].contains(' ');
    is_on_one_side || other_atoms(members, unit).any(|(at, is_string)| is_string && is_word(at))
}

/// Where a unit has names and strings besides its field's, and whether each is a string.
pub fn other_atoms<'t>(
    members: &Members<'_, 't>,
    unit: &Unit<'t>,
) -> impl Iterator<Item = (Extent, bool)> {
    let holes = members.holes(unit);
    unit.atoms()
        .map(|(it, _)| it)
        .filter(move |it| holes.iter().all(|hole| hole.leaf != it.extent.range()))
        .map(|it| (it.extent, it.is_string))
}
