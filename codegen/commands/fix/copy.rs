//! Makes one hook's unit into the same for another hook.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::comments::{self, Comment, Peer, Wording, name_of, renamed};
use super::context::Context;
use super::derives::without_own_traits;
use super::edits::{Edit, apply, removal};
use super::hooks::MAX_SIBLINGS;
use super::imports::identifiers;
use super::members::field_key;
use super::outline::{Item, List, body_of};
use super::sentences;
use super::units::{Family, Hole, Unit};
use super::variables;
use crate::commands::check::sdk::fields::Compared;
use crate::commands::check::sdk::pairing::{Carrier, fields_of};
use crate::reader::file::File;
use crate::reader::names::{key, without_role_words};
use crate::reader::read::tree::Node;
use crate::reader::surface::{Part, Source};
use crate::schema::model::Direction;
use crate::text::lang::Lang;
use crate::text::naming::{camel, capitalize, words};

/// How many siblings show what is usual in a comment or a type.
const MAX_PEERS: usize = 8;

impl<'t> Context<'t> {
    /// A unit's code without its hook's name, its variables' names, its comments and its layout.
    pub fn form(&self, unit: &Unit<'t>) -> String {
        static TOKEN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\w+|[^\w\s{}(),;]").expect("the pattern is valid"));
        let (file, code) = (unit.file(), unit.code());
        let own = self
            .layout()
            .holes(file, code.clone())
            .iter()
            .filter(|it| it.owner == unit.owner);
        let mut edits: Vec<Edit> = own.map(|it| (it.core.clone(), "0".to_owned())).collect();
        let inner = comments::of_item(file, unit.item())
            .into_iter()
            .filter(|it| it.range.start >= code.start);
        edits.extend(inner.map(|it| (it.range, String::new())));
        edits.extend(self.in_messages(unit, &self.words(unit.owner), &["0".to_owned()]));
        let text = apply(unit.text(), code.start, edits);
        let receiver = variables::receiver(unit).into_iter();
        let locals: HashMap<&str, usize> = receiver
            .chain(variables::assigned(&text))
            .zip(0..)
            .collect();
        let token = |it: regex::Match| {
            locals
                .get(it.as_str())
                .map_or_else(|| it.as_str().to_owned(), usize::to_string)
        };
        Vec::from_iter(TOKEN.find_iter(&text).map(token)).join(" ")
    }

    /// The edits that make `template` a unit of `hook`.
    pub fn copy(
        &self,
        family: &Family<'t>,
        template: &Unit<'t>,
        hook: usize,
        part: Option<Part>,
    ) -> Vec<Edit> {
        let (file, from, to) = (
            template.file(),
            self.words(template.owner),
            self.words(hook),
        );
        let mut others = Vec::from_iter(
            family
                .members
                .values()
                .filter(|it| it.owner != template.owner)
                .take(MAX_SIBLINGS),
        );
        let mut edits = self.without_own_members(template, &others);
        edits.extend(without_own_traits(template, &others));
        others.truncate(MAX_PEERS);
        edits.extend(self.renames(template.file(), template.code(), template.owner, hook));
        edits.extend(self.in_messages(template, &from, &to));
        edits.extend(self.rename_variables(template, &others, &to));
        if template.item().node().kind() == "switch_section" {
            edits.extend(variables::without_clash(template, &camel(&to)));
        }
        let peer = |it: &&Unit<'t>| Peer {
            comments: comments::of_item(it.file(), it.item()),
            name: self.words(it.owner),
        };
        let peers: Vec<Peer> = others.iter().map(peer).collect();
        for comment in comments::of_item(file, template.item()) {
            let wording = self.wording(&comment, template, hook, part);
            edits.push(comment.rewrite(&from, &to, &peers, wording.as_ref(), self.speller));
        }
        edits
    }

    /// Names `hook` wherever a range of a file names `sibling`.
    pub fn renames(
        &self,
        file: &File,
        range: Range<usize>,
        sibling: usize,
        hook: usize,
    ) -> Vec<Edit> {
        let holes = self
            .layout()
            .holes(file, range)
            .iter()
            .filter(|it| it.owner == sibling);
        holes
            .map(|it| (it.core.clone(), self.fill(&file.text, it, hook)))
            .collect()
    }

    pub fn fill(&self, text: &str, hole: &Hole, hook: usize) -> String {
        let (leaf, wire) = (&text[hole.leaf.clone()], self.wire(hook));
        let is_key = self.sdk.lang == Lang::Node && text[hole.leaf.end..].starts_with(':');
        if leaf == self.wire(hole.owner) && (hole.is_string || is_key) {
            let needs_quotes =
                !hole.is_string && wire.contains(|it: char| !it.is_alphanumeric() && it != '_');
            return if needs_quotes {
                format!("\"{wire}\"")
            } else {
                wire.to_owned()
            };
        }
        let all = self.words(hook);
        let is_short = key(&text[hole.core.clone()]) != self.words(hole.owner).concat();
        let mut new = if is_short {
            without_role_words(&all)
        } else {
            &all
        };
        // `on` and `onError` make `onError`.
        if new.len() > 1 && hole.affix.before.last() == new.first() {
            new = &new[1..];
        }
        if new.len() > 1 && hole.affix.after.first() == new.last() {
            new = &new[..new.len() - 1];
        }
        self.speller.spell(
            new,
            leaf,
            hole.core.start - hole.leaf.start..hole.core.end - hole.leaf.start,
        )
    }

    /// Renames a hook or a field in the strings that are more than a name: sentences, such as messages of
    /// errors, and the text between the values of an interpolated string.
    pub fn in_messages(&self, unit: &Unit<'t>, from: &[String], to: &[String]) -> Vec<Edit> {
        let is_text = |it: Node| {
            it.kind().contains("string")
                && (it.kind().ends_with("_content") || it.kind().ends_with("_fragment"))
        };
        let is_name = |it: &Node| {
            !it.text().contains(' ') && unit.file().span(it.extent()).atoms().next().is_some()
        };
        let texts = unit.item().nodes.iter().flat_map(|it| it.find(is_text));
        texts
            .filter(|it| !is_name(it))
            .map(|it| {
                (
                    it.extent().range(),
                    renamed(it.text(), from, to, self.speller),
                )
            })
            .collect()
    }

    /// Removes the methods, constants and inner types that a type has and most of its siblings lack.
    fn without_own_members(&self, unit: &Unit<'t>, others: &[&Unit<'t>]) -> Vec<Edit> {
        let node = unit.item().node();
        let is_type = self
            .payloads_of(unit.owner)
            .iter()
            .any(|it| unit.holds(it.payload.at.file, it.payload.at.extent.start));
        let Some(body) = body_of(node).filter(|_| is_type || node.kind() == "impl_item") else {
            return Vec::new();
        };
        let payloads = self.payloads_of(unit.owner).iter().map(|it| &it.payload);
        let fields: BTreeSet<String> = payloads
            .clone()
            .flat_map(|it| &it.fields)
            .map(|it| key(&it.name))
            .collect();
        // A getter that the schema lacks is the sibling's own logic, though it reads like a field.
        let is_computed = |name: &str, item: &Item| {
            let is_spare = |it: &Compared| {
                it.pairing
                    .spare
                    .iter()
                    .any(|at| it.payload.fields[*at].name == name)
            };
            body_of(item.node()).is_some()
                && (self.sdk.lang == Lang::Python
                    || self.payloads_of(unit.owner).iter().any(is_spare))
        };
        let list = List::of(unit.file(), body);
        let is_own = |index: &usize| {
            let item = &list.items[*index];
            let is_data = payloads.clone().any(|it| {
                it.fields
                    .iter()
                    .map(|it| it.at)
                    .chain([it.at])
                    .any(|at| at.file.is(list.file) && item.holds(at.extent.start as usize))
            });
            match name_of(item.node()) {
                // A constructor that calls another is there for callers of an older version.
                Some(_) if item.node().kind() == "constructor_declaration" => {
                    list.text(item).contains("this(")
                }
                Some(name)
                    if (is_computed(name, item)
                        || !is_data && !fields.contains(&field_key(name).0))
                        && self.surface.names.find(name).is_none() =>
                {
                    let having = others
                        .iter()
                        .filter(|it| identifiers(it.text()).any(|it| it == name));
                    having.count() * 3 < others.len() * 2
                }
                _ => false,
            }
        };
        removal(&list, &(0..list.items.len()).filter(is_own).collect())
    }

    /// What the copy of a comment says, if the comment documents something.
    fn wording(
        &self,
        comment: &Comment<'t>,
        template: &Unit<'t>,
        hook: usize,
        part: Option<Part>,
    ) -> Option<Wording> {
        let (declared, name) = (&self.model.hooks[hook], comment.subject?);
        let subject = renamed(
            name,
            &self.words(template.owner),
            &self.words(hook),
            self.speller,
        );
        let of_payload = |direction: Direction| {
            declared
                .payloads()
                .find(|(it, _)| *it == direction)
                .map(|(_, it)| it)
        };
        let at = comment.range.start as u32;
        let around = self.payloads_of(template.owner).iter().filter(|it| {
            it.payload.decl().is_some_and(|decl| {
                decl.file.is(template.file())
                    && (decl.ty.extent.start..decl.ty.extent.end).contains(&at)
            })
        });
        for compared in around {
            let object = of_payload(compared.direction);
            if compared.payload.decl().is_some_and(|it| it.name() == name) {
                return Some(Wording {
                    description: object.and_then(|it| self.model.def(it).doc.text.clone()),
                    prefers_description: true,
                    fallback: format!(
                        "{} for the {} hook.",
                        compared.direction.word(),
                        declared.wire
                    ),
                    subject,
                    lost: compared
                        .payload
                        .fields
                        .iter()
                        .map(|it| key(&it.name))
                        .collect(),
                });
            }
            let (wanted, affix) = field_key(name);
            let is_it = |it: &Carrier| matches!(it, Carrier::Field(at) if key(&compared.payload.fields[*at].name) == wanted);
            if let Some(at) = compared.pairing.carriers.iter().position(is_it) {
                let property = object
                    .and_then(|it| self.model.object(it)?.field(&compared.properties[at].wire));
                let name = words(&compared.properties[at].name);
                return Some(Wording {
                    description: property
                        .and_then(|it| it.doc.text.clone())
                        .filter(|_| affix.is_empty()),
                    // A field that means the same keeps the wording that the SDK has for it.
                    prefers_description: property
                        .is_none_or(|it| it.doc.text != compared.properties[at].doc.text),
                    fallback: match property.filter(|_| !affix.is_empty()) {
                        Some(property) => sentences::of_accessor(&subject, &name, property),
                        None => format!("The {}.", name.join(" ")),
                    },
                    subject,
                    ..Wording::default()
                });
            }
        }
        let kept = fields_of(self.model, declared.input);
        let lost = self
            .payloads_of(template.owner)
            .iter()
            .filter(|it| {
                it.payload
                    .fields
                    .iter()
                    .any(|it| matches!(it.source, Source::Parameter))
            })
            .flat_map(|it| &it.properties);
        let lost = lost.filter(|it| kept.iter().all(|other| other.wire != it.wire));
        let is_about_hook =
            comment.is_head && matches!(part, Some(Part::Handler | Part::Registration));
        let description = declared
            .doc
            .text
            .as_ref()
            .map(|it| match words(&subject)[0] == "set" {
                true => format!("Sets the handler of the {} hook. {it}", declared.wire),
                false => it.clone(),
            });
        Some(Wording {
            description: description
                .filter(|_| is_about_hook || (comment.is_head && part == Some(Part::Input))),
            prefers_description: is_about_hook && !subject.starts_with("get"),
            fallback: match (is_about_hook, part) {
                (true, _) if template.item().node().kind() == "const_spec" => {
                    format!("The name of the {} hook.", declared.wire)
                }
                (true, _) => format!("The handler of the {} hook.", declared.wire),
                (_, Some(part @ (Part::Input | Part::Output))) => {
                    format!("{} of the {} hook.", capitalize(part.id()), declared.wire)
                }
                _ if subject.to_lowercase().contains("handle") => {
                    format!("Handles the {} hook.", declared.wire)
                }
                _ => format!("For the {} hook.", declared.wire),
            },
            subject,
            lost: lost.map(|it| key(&it.wire)).collect(),
        })
    }
}
