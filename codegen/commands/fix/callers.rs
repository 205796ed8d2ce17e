//! Keeps the code that builds a payload working when the payload gains a field.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::comments::name_of;
use super::context::Context;
use super::declare::{NewField, Target};
use super::edits::{Edits, Insertion, Piece, indent_step};
use super::outline::{Item, List, body_of};
use crate::reader::facts::{Extent, Form};
use crate::reader::file::{Author, File};
use crate::reader::read::tree::Node;
use crate::reader::resolve::Decl;
use crate::text::lang::Lang;

/// `lists` are those that the field would be added to. Returns the functions that must stay as they
/// are, or else why the field cannot be added.
pub fn protect<'l, 't: 'l>(
    context: &Context<'t>,
    target: &Target<'_, 't>,
    new: &NewField<'_, 't>,
    lists: impl Iterator<Item = &'l Rc<List<'t>>>,
    edits: &mut Edits<'t>,
) -> Result<BTreeSet<Extent>, String> {
    let (mut spared, Some(owner)) = (BTreeSet::new(), target.owner.filter(|_| !target.is_fresh))
    else {
        return Ok(BTreeSet::new());
    };
    let lang = owner.file.lang;
    if owner.ty.form == Form::Interface && !matches!(lang, Lang::Node | Lang::Python) {
        return Err(
            "one more member would break the types that implement this interface".to_owned(),
        );
    }
    if has_lombok_constructor(owner, new) {
        return Err("Lombok makes a constructor of its fields, and one more would break the code that calls it".to_owned());
    }
    let mut overloads = Vec::new();
    for list in lists.filter(|it| it.is_parameters()) {
        let routine = context.declaration_at(list.file, list.node.extent());
        let is_record = routine.is_some_and(|it| it.kind().contains("record"));
        match (lang, routine) {
            (Lang::Java | Lang::Dotnet, Some(routine))
                if is_record || routine.kind() == "constructor_declaration" =>
            {
                overloads.push((list, routine))
            }
            (_, Some(routine))
                if routine.field("body").is_some()
                    && !(list.file.is(owner.file)
                        && owner.ty.extent.contains(routine.extent())) =>
            {
                _ = spared.insert(routine.extent())
            }
            (Lang::Node | Lang::Python, _) if !new.property.required => {}
            (_, Some(routine)) if routine.field("body").is_some() && lang != Lang::Node => {
                _ = spared.insert(routine.extent())
            }
            _ => return Err("one more parameter would break the code that builds it".to_owned()),
        }
    }
    for (list, routine) in overloads {
        keep_constructor(context, owner, list, routine, new, edits)?;
    }
    Ok(spared)
}

/// Whether Lombok gives a Java class a constructor that would take the new field.
pub fn has_lombok_constructor(owner: Decl<'_>, new: &NewField<'_, '_>) -> bool {
    let class = owner.file.root().parent_of(owner.ty.at);
    let annotations = class
        .and_then(|it| it.child("modifiers"))
        .map(Node::children);
    annotations
        .into_iter()
        .flatten()
        .any(|it| match it.field_text("name") {
            "AllArgsConstructor" => !it.text().contains("PRIVATE"),
            "Value" => true,
            "RequiredArgsConstructor" | "Data" => new.text.contains("private final "),
            _ => false,
        })
}

/// Adds a constructor with today's parameters, which passes nothing for each new one.
fn keep_constructor<'t>(
    context: &Context<'t>,
    owner: Decl<'t>,
    list: &List<'t>,
    routine: Node<'t>,
    new: &NewField<'_, 't>,
    edits: &mut Edits<'t>,
) -> Result<(), String> {
    let refusal = || "one more parameter would break the code that builds it".to_owned();
    let declaration = context
        .declaration_at(owner.file, owner.ty.at)
        .ok_or_else(refusal)?;
    let is_java = owner.file.lang == Lang::Java;
    let body = declaration
        .field("body")
        .or_else(|| body_of(declaration))
        .filter(|_| is_java)
        .ok_or_else(refusal)?;
    let has_modifier = |it: &&str| {
        routine
            .child("modifiers")
            .is_some_and(|all| all.has_token(it))
    };
    let access = match ["public", "protected", "private"]
        .into_iter()
        .find(has_modifier)
    {
        _ if routine.kind().contains("record") => "public ".to_owned(),
        Some("private") => return Ok(()),
        Some(access) => format!("{access} "),
        None => String::new(),
    };
    let names: Option<Vec<_>> = list.items.iter().map(|it| name_of(it.node())).collect();
    let names = names.ok_or_else(refusal)?;
    let parameter = |(item, name): (&Item<'t>, &&str)| {
        let is_kept = |it: &Node| it.text().ends_with("Nullable") || it.text() == "final";
        let modifiers = item.node().child("modifiers").map(Node::tokens);
        let kept = modifiers
            .into_iter()
            .flatten()
            .filter(is_kept)
            .map(Node::text);
        Vec::from_iter(kept.chain([item.node().field_text("type"), name])).join(" ")
    };
    let nothing = match new.ty.as_str() {
        "boolean" => "false",
        "int" | "long" | "double" | "float" => "0",
        _ => "null",
    };
    let members = Rc::new(List::of(owner.file, body));
    let types_of =
        |list: &List<'t>| Vec::from_iter(list.items.iter().map(|it| it.node().field_text("type")));
    let grown = [types_of(list), vec![&new.ty]].concat();
    let constructors = body.children_of("constructor_declaration").into_iter();
    let mut signatures = constructors.filter_map(|it| it.field("parameters"));
    if signatures.any(|it| types_of(&List::of(owner.file, it)) == grown) {
        return Err("with one more parameter, two of its constructors would clash".to_owned());
    }
    let after = members
        .items
        .iter()
        .position(|it| it.node().extent() == routine.extent());
    let slot = after
        .map(Insertion::After)
        .unwrap_or(if members.items.is_empty() {
            Insertion::Only
        } else {
            Insertion::Before(0)
        });
    let head = format!(
        "/** Leaves out what was added later. */\n{access}{}({}) {{\n{}this({}",
        owner.name(),
        Vec::from_iter(list.items.iter().zip(&names).map(parameter)).join(", "),
        indent_step(&owner.file.text).unwrap_or("    "),
        names.join(", "),
    );
    // Several new fields share one constructor.
    match edits
        .pending(&members, slot)
        .and_then(|it| it.iter_mut().find(|it| it.text.starts_with(&head)))
    {
        Some(piece) => piece
            .text
            .insert_str(piece.text.len() - ");\n}".len(), &format!(", {nothing}")),
        None => {
            let text = format!(
                "{head}{}{nothing});\n}}",
                if names.is_empty() { "" } else { ", " }
            );
            edits.add(&members, slot, Piece { text, breaks: 2 });
        }
    }
    Ok(())
}

/// Gives the field a default value wherever the SDK builds the struct, since Rust demands each field.
/// Returns those literals, without the ones in tests and in the struct's own constructors.
pub fn fill_literals<'t>(
    context: &Context<'t>,
    owner: Decl<'t>,
    new: &NewField<'_, 't>,
    edits: &mut Edits<'t>,
) -> Vec<(&'t File, Node<'t>)> {
    let mut filled = Vec::new();
    let (program, opening) = (context.surface.program, format!("{} {{", owner.name()));
    let own_methods = Vec::from_iter(
        program
            .methods(owner)
            .into_iter()
            .map(|(scope, it)| scope.file.span(it.extent)),
    );
    for file in program
        .files
        .iter()
        .filter(|it| it.author == Author::Person && it.text.contains(&opening))
    {
        let is_method = |at: Extent| {
            own_methods
                .iter()
                .any(|it| it.file.is(file) && it.extent.contains(at))
        };
        let names = file
            .text
            .match_indices(&opening)
            .map(|(at, _)| (at, opening.len() - 2))
            .chain(file.text.match_indices("Self {").map(|(at, _)| (at, 4)));
        for (at, length) in names {
            let name = Extent {
                start: at as u32,
                end: (at + length) as u32,
            };
            let literal = context
                .declaration_at(file, name)
                .filter(|it| it.kind() == "struct_expression");
            let Some(literal) = literal.filter(|it| {
                it.field_text("name") == owner.name()
                    || (it.field_text("name") == "Self" && is_method(name))
            }) else {
                continue;
            };
            let Some(body) = literal
                .field("body")
                .filter(|it| it.child("base_field_initializer").is_none())
            else {
                continue;
            };
            let list = Rc::new(List::of(file, body));
            let slot = list
                .items
                .len()
                .checked_sub(1)
                .map_or(Insertion::Only, Insertion::After);
            let value = if new.ty.starts_with("Option<") {
                "None"
            } else {
                "Default::default()"
            };
            edits.add(
                &list,
                slot,
                Piece {
                    text: format!("{}: {value}", new.name),
                    breaks: 1,
                },
            );
            // The reader records nothing of a test's code.
            let is_test = file.span(literal.extent()).atoms().next().is_none();
            if !is_test && !is_method(name) {
                filled.push((file, literal));
            }
        }
    }
    filled
}
