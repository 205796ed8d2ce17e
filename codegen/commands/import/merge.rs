//! Makes one draft of the hooks that several SDKs declare.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::Sdk;
use super::draft::{Body, Draft, Hook, Ty};
use super::generated::Readers;
use super::prose::describe;
use super::types::Identity;
use crate::reader::file::{Author, File};
use crate::reader::shape::Shapes;
use crate::reader::surface::{Payload, SdkHook, Seen, Surface};
use crate::schema::model::{Direction, Envelope};
use crate::text::prose::enumerate;

pub struct Merger<'s, 'a> {
    pub sdks: &'s [Sdk<'s>],
    pub surfaces: &'s [Surface<'a>],
    pub draft: Draft,
    /// The definition that each of the SDKs' types has become.
    pub defined: HashMap<Identity, usize>,
    pub readers: Readers<'a>,
    pub mentions_millis: HashMap<*const File, bool>,
    left_out: Vec<LeftOut>,
}

/// Fields that too few SDKs have for them to be held against the others.
pub struct LeftOut {
    pub hook: String,
    pub fields: Vec<String>,
}

/// Where in a hook a type is used.
#[derive(Clone)]
pub struct Site {
    /// The hook's wire name, and those of the properties that lead here.
    pub path: Vec<String>,
    /// The name of the hook or of the type that has the last of them.
    pub owner: String,
    pub direction: Direction,
    /// How many objects, lists and maps lie around it.
    pub depth: usize,
}

impl Site {
    pub fn inside(&self, property: &str) -> Self {
        Self {
            path: [&self.path[..], &[property.to_owned()]].concat(),
            ..self.deeper()
        }
    }

    pub fn deeper(&self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self.clone()
        }
    }
}

/// Each surface has `wires` as its first hooks.
pub fn merge<'s>(
    sdks: &'s [Sdk<'s>],
    surfaces: &'s [Surface<'_>],
    wires: &[String],
) -> (Draft, Vec<LeftOut>) {
    let mut merger = Merger {
        sdks,
        surfaces,
        draft: Draft::new(),
        defined: HashMap::default(),
        readers: HashMap::default(),
        mentions_millis: HashMap::default(),

        left_out: Vec::new(),
    };
    for (hook, wire) in wires.iter().enumerate() {
        merger.hook(hook, wire);
    }
    let Merger {
        mut draft,
        left_out,
        ..
    } = merger;
    for it in &left_out {
        draft.note(
            &it.hook,
            format!(
                "leaves out what too few SDKs have: {}",
                enumerate(&it.fields)
            ),
        );
    }
    if surfaces
        .iter()
        .all(|it| it.payloads.wire_evidence.is_some())
        && let Some(discriminator) = discriminator(&draft)
    {
        draft.envelope = Envelope::Command { discriminator };
    }
    (draft, left_out)
}

/// The property that holds the hook's own name in every input.
fn discriminator(draft: &Draft) -> Option<String> {
    let naming = |hook: &Hook| {
        let name = Ty::Constant(hook.wire.as_str().into());
        draft
            .properties(hook.input)
            .iter()
            .find(|it| it.ty == name)
            .map(|it| it.wire.clone())
    };
    let first = naming(draft.hooks.first()?);
    first
        .clone()
        .filter(|_| draft.hooks.iter().all(|it| naming(it) == first))
}

impl<'a> Merger<'_, 'a> {
    fn hook(&mut self, hook: usize, wire: &str) {
        let surfaces = self.surfaces.iter().enumerate();
        let found: Vec<(usize, &SdkHook)> = surfaces
            .filter_map(|(sdk, it)| Some((sdk, it.hooks.get(&hook)?)))
            .collect();
        let site = |direction| Site {
            path: vec![wire.to_owned()],
            owner: wire.to_owned(),
            direction,
            depth: 0,
        };
        let lacking: Vec<usize> = (0..self.sdks.len())
            .filter(|sdk| found.iter().all(|(it, _)| it != sdk))
            .collect();
        if !lacking.is_empty() {
            self.note(
                &site(Direction::Input),
                format!("is not in {}", self.langs(lacking)),
            );
        }
        let input = self.payload(&found, &site(Direction::Input));
        let input = input.unwrap_or_else(|| self.draft.define(&[&format!("{wire}_input")]));
        let output = self.payload(&found, &site(Direction::Output));
        let members = found.iter().filter_map(|(_, it)| it.member.as_ref());
        let doc = describe(members.map(|it| (it.at.file.lang, it.doc)));
        self.draft.hooks.push(Hook {
            wire: wire.to_owned(),
            doc,
            input,
            output,
        });
    }

    /// None if no SDK has a type for it.
    fn payload(&mut self, found: &[(usize, &SdkHook<'a>)], site: &Site) -> Option<usize> {
        let (direction, word) = (site.direction, site.direction.word().to_lowercase());
        let mut payloads: Vec<(usize, &Payload)> = Vec::new();
        for (sdk, hook) in found {
            let langs = self.langs([*sdk]);
            match hook.payload(direction) {
                // The handler of a hook without an output may return anything.
                Seen::Known(it)
                    if direction == Direction::Output && !it.is_own && it.fields.is_empty() => {}
                Seen::Unknown(_)
                    if direction == Direction::Output
                        && hook
                            .member
                            .as_ref()
                            .is_some_and(|it| it.at.file.author == Author::Hookgen) => {}
                // What a handler returns in process is an object of the SDK's, and no payload.
                Seen::Known(it)
                    if direction == Direction::Output && !it.is_own && !it.crosses_wire =>
                {
                    self.note(
                        site,
                        format!("returns `{}` in {langs}, which is left out", it.name),
                    );
                }
                Seen::Known(it) => {
                    payloads.push((*sdk, it));
                    if let Some(reason) = it.unread.first() {
                        self.note(
                            site,
                            format!("may have more in its {word} in {langs}: {reason}"),
                        );
                    }
                }
                Seen::Unknown(reason) => self.note(
                    site,
                    format!("has an {word} that cannot be read in {langs}: {reason}"),
                ),
                Seen::Absent(_) => {}
            }
        }
        let is_one_sdks_own = direction == Direction::Output
            && payloads.len() * 2 < found.len()
            && payloads.iter().all(|(_, it)| !it.is_own);
        if payloads.is_empty() || is_one_sdks_own {
            return None;
        }
        let def = self.draft.define(&[&format!("{}_{word}", site.path[0])]);
        let shapes = |(sdk, it): &(usize, &Payload<'a>)| {
            Some((
                *sdk,
                Shapes::of_resolved(&self.surfaces[*sdk].payloads, it.ty.clone()?, direction),
            ))
        };
        let unions: Vec<(usize, Shapes)> = payloads
            .iter()
            .filter(|(_, it)| it.is_own && it.crosses_wire)
            .filter_map(shapes)
            .filter(|(_, it)| it.values().count() > 1)
            .collect();
        self.draft.defs[def].body = match self.variants(&unions, site) {
            variants if variants.len() > 1 => Body::Union(variants),
            _ => Body::object(self.properties(&payloads, site)),
        };
        Some(def)
    }

    /// `remark` follows the path in a sentence.
    pub fn note(&mut self, site: &Site, remark: String) {
        self.draft.note(&site.path.join("."), remark);
    }

    pub fn leave_out(&mut self, site: &Site, fields: Vec<String>) {
        if site.depth == 0 {
            self.left_out.push(LeftOut {
                hook: site.path[0].clone(),
                fields,
            });
        }
    }

    pub fn langs(&self, sdks: impl IntoIterator<Item = usize>) -> String {
        let langs: BTreeSet<_> = sdks
            .into_iter()
            .map(|it| self.sdks[it].program.lang)
            .collect();
        enumerate(langs.into_iter().map(|it| it.id()))
    }
}
