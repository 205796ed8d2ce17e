//! Adds a property to a Python class whose fields are getters that look a key up in the parsed JSON.

use std::rc::Rc;

use super::comment_syntax;
use super::comments::name_of;
use super::context::Context;
use super::edits::{Edits, Insertion, Piece, indent_step, reindent};
use super::imports::Need;
use super::members::owner_of;
use super::notes::{HANDLED_BY_HAND, Note};
use super::outline::{Item, List};
use super::sentences;
use super::statements::read_key;
use crate::commands::check::sdk::fields::Compared;
use crate::commands::check::sdk::pairing::Carrier;
use crate::reader::read::syntax;
use crate::reader::read::tree::{Node, unquote};
use crate::reader::resolve::Decl;
use crate::schema::model::{Direction, Field, Ty};
use crate::text::lang::Lang;
use crate::text::naming::words;

/// A getter, and where it reads its key, as in `self._data["name"]` or `self.field("name")`.
struct Getter<'t> {
    item: Item<'t>,
    lookup: Node<'t>,
    key: Node<'t>,
}

/// Returns what the file must import. None if the class's getters do not show how to read the key.
pub fn write<'t>(
    context: &Context<'t>,
    compared: &Compared<'t, 't>,
    owner: Decl<'t>,
    property: &Field,
    edits: &mut Edits<'t>,
) -> Option<Vec<Need>> {
    let (file, name) = (owner.file, words(&property.name).join("_"));
    let is_name = name.starts_with(char::is_alphabetic) && !syntax(file.lang).is_keyword(&name);
    if file.lang != Lang::Python || compared.direction != Direction::Input || !is_name {
        return None;
    }
    let body = List::of(
        file,
        context.declaration_at(file, owner.ty.at)?.field("body")?,
    );
    if body
        .items
        .iter()
        .any(|it| name_of(it.node()) == Some(&name))
    {
        return None;
    }
    let getters = getters_of(context, compared, owner)?;
    let mut writer = context.type_writer(file, false);
    let mut ty = writer.of_property(property);
    if (!property.required || matches!(property.ty, Ty::Nullable(_))) && ty != "Any" {
        ty = context.or_none(&ty, &mut writer);
    }
    let lookup = getters.iter().find_map(|it| it.lookup_of(property, &ty))?;
    let doc = sentences::about_field(context.model, property, &ty);
    let doc = doc
        .as_deref()
        .map(comment_syntax::docstring)
        .unwrap_or_default();
    let text = format!("def {name}(self) -> {ty}:{doc}\nreturn {lookup}");
    let text = reindent(&text, "", indent_step(&file.text).unwrap_or("    "));
    // Such as a list of the required keys.
    let is_key = |text: &str| getters.iter().any(|it| unquote(it.key.text()) == text);
    let mut strings = owner
        .span()
        .atoms()
        .filter(|(it, text)| it.is_string && is_key(text));
    let elsewhere = strings.find(|(at, _)| {
        getters
            .iter()
            .all(|it| !it.item.holds(at.extent.start as usize))
    });
    edits
        .notes
        .extend(elsewhere.filter(|_| property.required).map(|(at, _)| Note {
            gap: (compared.hook, Some(property.wire.clone())),
            file: file.relative.clone(),
            at: at.extent.start as usize,
            reason: HANDLED_BY_HAND.to_owned(),
        }));
    let is_getter = |item: &Item| getters.iter().any(|it| it.item.code == item.code);
    let slot = Insertion::After(body.items.iter().rposition(is_getter)?);
    let text = format!("@property\n{text}");
    edits.add(&Rc::new(body), slot, Piece { text, breaks: 2 });
    Some(writer.needs)
}

/// The getters of `owner` that carry a property. None if one reads a key that is not the schema's,
/// since nothing then tells which key a new one should read.
fn getters_of<'t>(
    context: &Context<'t>,
    compared: &Compared<'t, 't>,
    owner: Decl<'t>,
) -> Option<Vec<Getter<'t>>> {
    let mut found = Vec::new();
    for (property, carrier) in compared.properties.iter().zip(&compared.pairing.carriers) {
        if let Carrier::Field(at) = carrier
            && let field = &compared.payload.fields[*at]
            && owner_of(field) == Some(owner)
            && let Some(getter) = context
                .declaration_of(field)
                .and_then(|(_, it)| Getter::of(it))
        {
            (unquote(getter.key.text()) == property.wire).then_some(())?;
            found.push(getter);
        }
    }
    Some(found)
}

impl<'t> Getter<'t> {
    fn of(item: Item<'t>) -> Option<Self> {
        let key_of = |node: Node<'t>| {
            match node.kind() {
                _ if !node.text().starts_with("self.") => None,
                "subscript" => node.field("subscript"),
                "call" => node
                    .field("arguments")
                    .filter(|it| {
                        it.children().len() == 1 || node.field_text("function").ends_with(".get")
                    })?
                    .first(),
                _ => None,
            }
            .filter(|it| it.kind() == "string")
        };
        let node = Some(item.node()).filter(|it| it.text().starts_with("@property"))?;
        let [lookup] = node.find(|it| key_of(it).is_some())[..] else {
            return None;
        };
        Some(Self {
            item,
            lookup,
            key: key_of(lookup)?,
        })
    }

    /// The same lookup for another property, whose getter returns `ty`.
    fn lookup_of(&self, property: &Field, ty: &str) -> Option<String> {
        let quote = self.key.text().chars().next_back()?;
        let key = format!("{quote}{}{quote}", property.wire);
        let function = self.lookup.field_text("function");
        let mapping = self
            .lookup
            .field("value")
            .map(Node::text)
            .or(function.strip_suffix(".get"));
        let returns = self
            .item
            .node()
            .field("definition")?
            .field_text("return_type");
        match mapping {
            // Deeper inside the JSON, the new key is not to be found.
            Some(it) if it.contains(['[', '(']) => None,
            Some(it) => Some(read_key(it, &key, property.required)),
            // A method may convert or demand the value, so it suits only the same type.
            None => (returns == ty && !function.contains(['[', '(']))
                .then(|| format!("{function}({key})")),
        }
    }
}
