//! Writes the declaration of a new field, as a copy of one that the SDK has.

use super::attributes;
use super::comment_syntax;
use super::comments::{self, Wording};
use super::context::Context;
use super::donors::{Declaration, Donor, Donors};
use super::edits::{Edit, apply, reindent};
use super::hooks::MAX_SIBLINGS;
use super::imports::{self, Need};
use super::members::{holes_of, owner_of};
use super::outline::{indent_at, line_end};
use super::presence::with_wire_name;
use super::renames;
use super::sentences;
use super::types::{TypeWriter, bare};
use super::units::Hole;
use crate::reader::facts::Wire;
use crate::reader::file::File;
use crate::reader::names::{key, most_common};
use crate::reader::read::syntax;
use crate::reader::resolve::Decl;
use crate::schema::model::{Direction, Field, Ty};
use crate::text::lang::Lang;
use crate::text::naming::words;

/// The type or the list of parameters that gets a field.
pub struct Target<'c, 't> {
    pub file: &'t File,
    pub owner: Option<Decl<'t>>,
    /// The kind of the list that holds its fields.
    pub home: &'t str,
    /// Whether they all stand on one line.
    pub is_inline: bool,
    pub direction: Direction,
    pub crosses_wire: bool,
    /// Whether `fix` has just written it, so that nobody uses it yet.
    pub is_fresh: bool,
    /// Whether it is a dataclass that inherits a default, after which no field may lack one.
    pub follows_defaults: bool,
    /// The fields that it has.
    pub locals: Vec<Donor<'c, 't>>,
}

pub struct NewField<'c, 't> {
    /// The field whose declaration it copies.
    pub donor: Donor<'c, 't>,
    pub property: &'t Field,
    /// Its name in words, and as the declaration has it.
    pub words: Vec<String>,
    pub name: String,
    pub ty: String,
    pub text: String,
    pub needs: Vec<Need>,
    /// Whether code must give it the value of the key on the wire.
    pub needs_rename: bool,
}

impl<'t> Context<'t> {
    /// None if the SDK has no field to go by. `can_rename` tells whether all payloads pass through
    /// code that renames keys.
    pub fn declare<'c>(
        &self,
        donors: &Donors<'c, 't>,
        target: &Target<'c, 't>,
        property: &'t Field,
        can_rename: bool,
    ) -> Option<NewField<'c, 't>> {
        let (lang, direction) = (self.sdk.lang, target.direction);
        let usable = |donor: &Donor<'c, 't>| {
            let it = self.declaration(donor.field)?;
            let is_at_home = it.home == target.home
                || (lang == Lang::Node
                    && !it.home.contains("param")
                    && it.home.contains('_')
                    && target.home.contains('_'));
            let needs = imports::carried(it.text(), it.file, target.file)?;
            // A getter or a property with a body needs a backing field, and code that sets it.
            let has_body = it.item.is_routine()
                || (lang == Lang::Dotnet
                    && ["=>", "return "]
                        .iter()
                        .any(|mark| it.text().contains(mark)));
            // `self.name` belongs in a constructor that sets the other fields too.
            let is_misplaced = it.text().starts_with("self.")
                && !target
                    .locals
                    .iter()
                    .any(|local| local.field.span.text().starts_with("self."));
            (is_at_home && !has_body && !is_misplaced && it.ty.is_some())
                .then_some((*donor, it, needs))
        };
        let twins = donors.twins(property, direction);
        let is_portable =
            |it: &&Donor| !it.field.is_mapped_by_code || matches!(lang, Lang::Node | Lang::Python);
        let twin = twins
            .iter()
            .filter(is_portable)
            .filter(|it| it.direction == direction)
            .find_map(usable);
        let mut name_words = twin
            .as_ref()
            .map_or_else(|| words(&property.name), |(it, ..)| words(&it.field.name));
        if let Some(given) = self.sdk.field_names.get(&property.wire) {
            name_words = words(given);
        }
        let like = self.name_style(donors, target);
        let mut name = self.speller.spell(&name_words, like, 0..like.len());
        if let Some((it, ..)) = twin.as_ref().filter(|(it, ..)| {
            lang != Lang::Python
                || self.is_dictionary(owner_of(it.field)) == self.is_dictionary(target.owner)
        }) {
            name.clone_from(&it.field.name);
        }
        if syntax(lang).is_keyword(&name) || name.starts_with(|it: char| it.is_ascii_digit()) {
            name = if lang == Lang::Rust && name == "type" {
                "r#type".to_owned()
            } else {
                format!(
                    "{}_value",
                    name.trim_start_matches(|it: char| it.is_ascii_digit())
                )
            };
        }
        let is_derived = !target.crosses_wire
            || self.conventions.any_spelling
            || self.derives(target, name.trim_start_matches("r#"), &property.wire);
        // An interface and a `TypedDict` are the parsed JSON itself, so their keys are the wire's.
        let is_raw =
            target.crosses_wire && (lang == Lang::Node || self.is_dictionary(target.owner));
        let is_twins_rename = twin
            .as_ref()
            .is_some_and(|(it, ..)| it.field.is_mapped_by_code && it.field.name == name);
        let renamed_to = renames::existing(self, &property.wire)
            .filter(|it| is_raw && direction == Direction::Input && key(it) == key(&name));
        let is_twins_rename = is_twins_rename || renamed_to.is_some();
        name = renamed_to.unwrap_or(name);
        let mut needs_rename = is_raw && !is_derived && !is_twins_rename;
        if needs_rename
            && (!can_rename
                || direction == Direction::Output
                || (name_words.len() == 1 && key(&name) == key(&property.wire)))
        {
            let is_identifier = property
                .wire
                .chars()
                .all(|it| it.is_alphanumeric() || it == '_');
            name = match (is_identifier, lang) {
                (true, _) => property.wire.clone(),
                (false, Lang::Node) => format!("\"{}\"", property.wire),
                (false, _) => return None,
            };
            needs_rename = false;
        }
        let wants_string = !is_derived && !is_raw;
        let is_twin = twin.is_some();
        let (donor, model, mut needs) = twin.or_else(|| {
            let all = target
                .locals
                .iter()
                .rev()
                .filter(|it| it.is_plain())
                .chain(donors.some());
            let all = Vec::from_iter(
                all.filter(|it| it.property.constant.is_none())
                    .filter_map(usable),
            );
            let is_local = |it: &Donor| {
                target
                    .locals
                    .iter()
                    .any(|local| std::ptr::eq(local.field, it.field))
            };
            let near = Vec::from_iter(
                all.iter()
                    .filter(|(it, ..)| is_local(it))
                    .map(|(_, it, _)| it.names_wire),
            );
            let has_string = wants_string || most_common(near).is_some_and(|(it, _)| it);
            all.into_iter().min_by_key(|(it, model, _)| {
                (
                    // Its accessors come from a field of the same class, so its visibility must too.
                    lang == Lang::Java && !is_local(it),
                    model.names_wire != has_string,
                    it.direction != direction,
                    it.property.required != property.required,
                    it.property.ty != property.ty,
                )
            })
        })?;

        let old = model.type_text()?;
        let mut writer = self.type_writer(target.file, old.starts_with("z."));
        let core = match is_twin {
            true => bare(lang, old).to_owned(),
            false => self.usual_type(donors, target, property, &mut writer),
        };
        let is_same =
            is_twin && donor.property.required == property.required && lang != Lang::Python;
        let ty = if is_same {
            old.to_owned()
        } else {
            self.wrap(&core, old, donor, target, property, &mut writer)
        };
        let mut edits = self.refill(
            model.file,
            &holes_of(model.file, model.item.code..model.item.end, &[donor.field]),
            donor,
            &name_words,
            &name,
            property,
        );
        // In `Room Room { get; }`, the type has the field's name.
        edits.insert(0, (model.ty.clone()?, ty.clone()));
        if !is_twin {
            let peers = target.locals.iter().chain(donors.some());
            let peers = Vec::from_iter(peers.filter_map(|it| self.declaration(it.field)));
            edits.extend(attributes::unshared(&model, &peers));
        }
        let about = sentences::about_field(self.model, property, &ty);
        let described = self.describe(&model, donor, &name_words, &name, about.clone());
        let has_comment = !described.is_empty();
        edits.extend(described);
        let (source, item) = (&model.file.text, &model.item);
        // The head ends with the name or the type, whichever comes later. The tail has any default.
        let type_end = model.ty.as_ref()?.end;
        let split = match lang {
            Lang::Python | Lang::Node => type_end,
            _ => type_end
                .max(donor.field.at.extent.end as usize)
                .min(item.end),
        };
        let (mut in_head, in_tail): (Vec<_>, _) = edits
            .into_iter()
            .partition(|(at, _): &Edit| at.start < split);
        let indent = indent_at(source, item.start);
        // A comment has no room among fields that stand on one line.
        let start = if target.is_inline {
            item.code
        } else {
            item.start
        };
        in_head.retain(|(at, _): &Edit| at.start >= start);
        let head = reindent(&apply(&source[start..split], start, in_head), indent, "");
        let tail = reindent(&apply(&source[split..item.end], split, in_tail), indent, "");
        let mut text = match is_same {
            true => head + &tail,
            false => self.with_presence((&head, &tail), &name, &ty, target, property),
        };
        if property.required && target.follows_defaults && !text.contains(" = ") {
            text += &format!(
                " = {}(kw_only=True)",
                writer.imported("dataclasses", "field")
            );
        }
        if lang == Lang::Go && !is_twin {
            text = attributes::go_tag(&text, donor.field, &name_words, self.speller);
        }
        if wants_string && !model.names_wire {
            text = with_wire_name(lang, text, target, &property.wire, &mut writer)?;
        }
        if let Some(doc) = about.as_deref().filter(|_| {
            !has_comment && !is_twin && !target.home.contains("param") && !target.is_inline
        }) {
            match lang {
                Lang::Python if self.has_field_docstrings() => {
                    text += &comment_syntax::docstring(doc);
                }
                Lang::Go => {
                    let sentence = sentences::go_sentence(
                        &name,
                        doc,
                        &format!("The {}.", name_words.join(" ")),
                    );
                    text.insert_str(0, &comment_syntax::fresh(lang, &sentence));
                }
                _ => text.insert_str(0, &comment_syntax::fresh(lang, doc)),
            }
        }
        needs.retain(|(_, name)| {
            name.is_empty() || imports::identifiers(&text).any(|it| it == name)
        });
        needs.extend(writer.needs);
        Some(NewField {
            donor,
            property,
            words: name_words,
            name,
            ty,
            text,
            needs,
            needs_rename,
        })
    }

    /// Names the new field, or its key, in each of a donor's holes.
    pub fn refill(
        &self,
        file: &File,
        holes: &[Hole],
        donor: Donor<'_, 't>,
        new: &[String],
        name: &str,
        property: &Field,
    ) -> Vec<Edit> {
        let edit = |hole: &Hole| {
            let leaf = &file.text[hole.leaf.clone()];
            // One word shows no way of spelling several.
            let is_one_word_key =
                hole.is_string && leaf != donor.field.name && words(leaf).len() == 1;
            let is_wire = (leaf == donor.property.wire || is_one_word_key)
                && (hole.is_string || leaf != donor.field.name);
            match leaf {
                _ if is_wire => (hole.leaf.clone(), property.wire.clone()),
                _ if leaf == donor.field.name => (hole.leaf.clone(), name.to_owned()),
                _ => (
                    hole.core.clone(),
                    self.speller.spell(
                        new,
                        leaf,
                        hole.core.start - hole.leaf.start..hole.core.end - hole.leaf.start,
                    ),
                ),
            }
        };
        holes.iter().map(edit).collect()
    }

    fn describe(
        &self,
        model: &Declaration<'t>,
        donor: Donor<'_, 't>,
        new: &[String],
        name: &str,
        description: Option<String>,
    ) -> Vec<Edit> {
        let wording = Wording {
            description,
            prefers_description: true,
            fallback: format!("The {}.", new.join(" ")),
            subject: name.to_owned(),
            ..Wording::default()
        };
        let all = comments::of_item(model.file, &model.item).into_iter();
        all.map(|it| {
            let has_words = it.is_doc() || wording.description.is_some();
            let wording = Some(&wording).filter(|_| has_words);
            it.rewrite(&words(&donor.field.name), new, &[], wording, self.speller)
        })
        .collect()
    }

    /// Whether Python's payloads document fields in a string after them, and not in a comment before.
    fn has_field_docstrings(&self) -> bool {
        let payloads = self.all_payloads().take(MAX_SIBLINGS);
        let mut fields = payloads.flat_map(|it| it.payload.fields.iter().take(MAX_SIBLINGS));
        fields.any(|it| {
            let text = &it.at.file.text;
            let rest = &text[line_end(text, it.at.extent.end as usize)..];
            self.declaration(it).is_some_and(|it| !it.item.is_routine())
                && rest.trim_start().starts_with("\"\"\"")
        })
    }

    /// A name of several words that shows how the target's fields are spelled.
    fn name_style<'c>(&self, donors: &Donors<'c, 't>, target: &Target<'c, 't>) -> &'c str {
        let is_alike = |it: &&Donor<'c, 't>| {
            self.is_dictionary(owner_of(it.field)) == self.is_dictionary(target.owner)
        };
        let names = target
            .locals
            .iter()
            .chain(donors.some())
            .filter(is_alike)
            .map(|it| it.field.name.trim_start_matches('_'));
        let long = Vec::from_iter(names.filter(|it| words(it).len() > 1).take(9));
        let style = most_common(long.iter().map(|it| it.contains('_'))).map(|(it, _)| it);
        long.into_iter()
            .find(|it| Some(it.contains('_')) == style)
            .unwrap_or(match self.sdk.lang {
                Lang::Rust | Lang::Python => "a_name",
                Lang::Go | Lang::Dotnet => "TheName",
                Lang::Node | Lang::Java => "theName",
            })
    }

    /// Whether the serializer gives a member of this name this wire name by itself.
    fn derives(&self, target: &Target<'_, 't>, name: &str, wire: &str) -> bool {
        let (reader, Some(owner)) = (&self.surface.payloads, target.owner) else {
            return name == wire;
        };
        let (names, _) = reader.wire_names(
            name,
            &Wire::Derived,
            owner.scope(),
            &reader.serialization_of(owner),
            target.direction,
        );
        names.first().is_some_and(|it| it == wire)
    }

    /// As most of the SDK's fields of this type have it, or else as the language does.
    fn usual_type<'c>(
        &self,
        donors: &Donors<'c, 't>,
        target: &Target<'c, 't>,
        property: &'t Field,
        writer: &mut TypeWriter<'_, '_>,
    ) -> String {
        let is_zod = writer.is_zod;
        let spelling = |donor: &Donor<'c, 't>| {
            let it = self.declaration(donor.field)?;
            let text = bare(self.sdk.lang, it.type_text()?);
            Some((text, imports::carried(text, it.file, target.file)?))
                .filter(|_| text.starts_with("z.") == is_zod && !text.contains('\n'))
        };
        // A path, a URI or a narrow integer suits the field that has it, and no other.
        let is_scalar = property.ty.non_null().named().is_none()
            && !matches!(
                property.ty.non_null(),
                Ty::List(_) | Ty::Map(_) | Ty::Any | Ty::AnyButNull
            );
        let own = writer.of_property(property);
        let alike = if is_scalar {
            Vec::new()
        } else {
            donors.of_type(property, target.direction)
        };
        match most_common(alike.iter().filter_map(spelling)) {
            Some(((text, needs), _)) => {
                writer.needs = needs;
                text.to_owned()
            }
            None => own,
        }
    }
}
