//! The value of a field that Python declares in its constructor, as in `self.name: str = name`.

use super::companions::Companion;
use super::declare::NewField;
use super::imports::identifiers;
use super::members::Members;
use super::outline::List;
use super::statements::read_key;
use super::units::Unit;
use crate::reader::read::expressions::unwrapped;

/// Whether a declaration is such a statement.
pub fn is_initialiser(declaration: &str) -> bool {
    declaration.lines().any(|it| it.starts_with("self."))
}

/// Makes such a declaration store the new parameter, or else read its key as the other fields do.
/// Returns false if it needs a value, and nothing shows which.
pub fn initialise<'t>(
    members: &Members<'_, 't>,
    home: &List<'t>,
    companions: &[Companion<'t>],
    new: &mut NewField<'_, 't>,
) -> bool {
    let peers = Vec::from_iter(members.plain_declarations().filter_map(value_of));
    let value = parameter(members, home, companions).or_else(|| {
        let (source, quote) = peers.iter().find_map(|it| lookup(it))?;
        let key = format!("{quote}{}{quote}", new.property.wire);
        Some(read_key(source, &key, new.property.required))
    });
    let head = format!(": {}", new.ty);
    let code = new.text.match_indices("self.").map(|(at, _)| at);
    let mut code = code.filter(|at| *at == 0 || new.text[..*at].ends_with('\n'));
    let end = (code.next()).and_then(|at| Some(at + new.text[at..].find(&head)? + head.len()));
    let Some((value, end)) = value.zip(end) else {
        return !new.property.required && peers.contains(&"None");
    };
    let rest = new.text[end..].find('\n');
    let rest = end..rest.map_or(new.text.len(), |it| end + it);
    new.text.replace_range(rest, &format!(" = {value}"));
    true
}

/// The name of the parameter that the function around `home` gains.
fn parameter<'t>(
    members: &Members<'_, 't>,
    home: &List<'t>,
    companions: &[Companion<'t>],
) -> Option<String> {
    let routine = members.plain_declarations().next_back()?.routine?;
    let parameters = routine.field("parameters")?.extent();
    let is_it = |it: &&Companion<'t>| {
        it.unit.file().is(home.file) && it.unit.list.node.extent() == parameters
    };
    let text = companions.iter().find(is_it)?.text.as_ref()?;
    let code = text.lines().find(|it| !it.starts_with('#'))?;
    identifiers(code).next().map(str::to_owned)
}

fn value_of<'t>(unit: &Unit<'t>) -> Option<&'t str> {
    Some(unwrapped(unit.item().node()).field("right")?.text())
}

/// For a value such as `data["name"]` or `data.get("name")`, the dictionary and the quotation mark.
fn lookup(value: &str) -> Option<(&str, char)> {
    let (source, key) = (value.strip_suffix(']').and_then(|it| it.split_once('[')))
        .or_else(|| value.strip_suffix(')')?.split_once(".get("))?;
    let quote = key.chars().next().filter(|it| matches!(it, '"' | '\''))?;
    let is_name = |it: char| it.is_alphanumeric() || matches!(it, '_' | '.');
    (source.chars().all(is_name) && key.matches(quote).count() == 2 && key.ends_with(quote))
        .then_some((source, quote))
}
