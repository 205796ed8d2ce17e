//! Makes one type of those that several SDKs give a property. The most precise one wins.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::draft::{Body, Property, Ty};
use super::merge::{Merger, Site};
use super::prose::describe;
use crate::reader::facts::{Extent, TypeExpr};
use crate::reader::file::{File, Span};
use crate::reader::names::{key, most_common};
use crate::reader::resolve::{Resolved, Typed};
use crate::reader::shape::{Enumeration, Object, Shape, Shapes};
use crate::reader::surface::Payload;
use crate::schema::model::{Direction, JsonType};

use crate::text::lang::Lang;
use crate::text::naming::words;

/// Deeper types are written as any JSON.
const MAX_DEPTH: usize = 24;
const KINDS: [JsonType; 5] = [
    JsonType::String,
    JsonType::Number,
    JsonType::Bool,
    JsonType::Array,
    JsonType::Object,
];

/// What makes two uses of types one definition.
#[derive(PartialEq, Eq, Hash)]
pub enum Identity {
    Declared(*const File, Extent, Option<(String, String)>),
    Written(*const TypeExpr),
    Strings(Vec<String>),
}

/// What one SDK declares, with the SDK's index.
type View<'a> = (usize, Shapes<'a>);

impl<'a> Merger<'_, 'a> {
    /// The type without `null`, which [`Merger::properties`] adds where it is meant.
    pub(super) fn ty(&mut self, views: &[View<'a>], site: &Site) -> Ty {
        let kinds_of = |it: &Shapes| {
            Vec::from_iter(
                KINDS
                    .into_iter()
                    .filter(|kind| it.all.iter().any(|it| it.json_type() == Some(*kind))),
            )
        };
        let has = |test: fn(&Shape) -> bool| views.iter().flat_map(|(_, it)| &it.all).any(test);
        let is_clear = |it: &Shapes| {
            !kinds_of(it).is_empty()
                && !it
                    .all
                    .iter()
                    .any(|it| matches!(it, Shape::Any | Shape::Unknown(_)))
        };
        let mut clear: Vec<&View> = views.iter().filter(|(_, it)| is_clear(it)).collect();
        // Behind a converter, the JSON may be of any other type.
        if clear.iter().any(|(_, it)| it.converter.is_none()) {
            clear.retain(|(_, it)| it.converter.is_none());
        }
        if clear.is_empty() || site.depth > MAX_DEPTH {
            let reason = views
                .iter()
                .flat_map(|(_, it)| &it.all)
                .find_map(|it| match it {
                    Shape::Unknown(reason) => Some(reason),
                    _ => None,
                });
            match reason {
                _ if has(|it| matches!(it, Shape::Date)) => return Ty::DateTime,
                Some(reason) if !has(|it| matches!(it, Shape::Any)) => {
                    self.note(site, format!("is written as any JSON, since {reason}"))
                }
                _ => {}
            }
            return Ty::Any;
        }
        let mut camps: BTreeMap<Vec<usize>, Vec<&View>> = BTreeMap::new();
        for view in &clear {
            let positions = kinds_of(&view.1)
                .into_iter()
                .filter_map(|kind| KINDS.iter().position(|it| *it == kind));
            camps.entry(positions.collect()).or_default().push(view);
        }
        // A union wins over the SDKs that have only one of its members. Otherwise most SDKs do.
        let support = |kinds: &Vec<usize>| {
            let within = camps
                .iter()
                .filter(|(other, _)| other.iter().all(|it| kinds.contains(it)));
            within.map(|(_, views)| views.len()).sum::<usize>()
        };
        let kinds = camps
            .keys()
            .rev()
            .max_by_key(|it| support(it))
            .cloned()
            .unwrap_or_default();
        if camps.len() > 1 {
            let camp = |views: &Vec<&View>| {
                format!(
                    "{} in {}",
                    views[0].1.describe(),
                    self.langs(views.iter().map(|it| it.0))
                )
            };
            let told = Vec::from_iter(camps.values().map(camp)).join(", but ");
            self.note(
                site,
                format!(
                    "is {told}; the schema follows {}",
                    self.langs(camps[&kinds].iter().map(|it| it.0))
                ),
            );
        }
        let clear: Vec<View> = clear.into_iter().cloned().collect();
        let all: Vec<Ty> = kinds
            .into_iter()
            .map(|kind| self.of_kind(KINDS[kind], &clear, site))
            .collect();
        match Ty::either(all) {
            Ty::String if has(|it| matches!(it, Shape::Date)) => Ty::DateTime,
            ty => ty,
        }
    }

    fn of_kind(&mut self, kind: JsonType, views: &[View<'a>], site: &Site) -> Ty {
        let shapes = || {
            views
                .iter()
                .flat_map(|(sdk, it)| it.all.iter().map(move |it| (*sdk, it)))
        };
        let held = |pick: for<'s> fn(&'s Shape<'a>) -> Option<&'s Typed<'a>>| {
            let inner = shapes().filter_map(|(sdk, it)| Some((sdk, pick(it)?)));
            Vec::from_iter(inner.map(|(sdk, ty)| {
                (
                    sdk,
                    Shapes::of(&self.surfaces[sdk].payloads, ty, site.direction),
                )
            }))
        };
        match kind {
            JsonType::String => self.strings(views, site),
            JsonType::Number if shapes().any(|(_, it)| matches!(it, Shape::Integer)) => Ty::Integer,
            JsonType::Number => Ty::Number,
            JsonType::Array => {
                let items = held(|it| {
                    if let Shape::List(item) = it {
                        Some(item)
                    } else {
                        None
                    }
                });
                Ty::List(Box::new(self.item(&items, site)))
            }
            JsonType::Object if shapes().any(|(_, it)| matches!(it, Shape::Object(_))) => {
                Ty::either(self.variants(views, site))
            }
            JsonType::Object => {
                let items = held(|it| {
                    if let Shape::Map(item) = it {
                        Some(item)
                    } else {
                        None
                    }
                });
                Ty::Map(Box::new(self.item(&items, site)))
            }
            JsonType::Bool | JsonType::Null => Ty::Bool,
        }
    }

    /// What a list or a map holds.
    fn item(&mut self, views: &[View<'a>], site: &Site) -> Ty {
        // A list that holds itself, or a map that does, would multiply at each level.
        const LEVELS: usize = 4;
        let ty = self.ty(
            views,
            &Site {
                depth: site.depth + LEVELS,
                ..site.clone()
            },
        );
        // Java boxes each item of a list, be it ever null or not.
        let mut telling = views
            .iter()
            .filter(|(sdk, _)| self.sdks[*sdk].program.lang != Lang::Java)
            .peekable();
        let has_null = telling.peek().is_some() && telling.all(|(_, it)| it.has_null());
        Ty::either([ty].into_iter().chain(has_null.then_some(Ty::Null)))
    }

    fn strings(&mut self, views: &[View<'a>], site: &Site) -> Ty {
        let enums: Vec<(usize, &Enumeration)> = (views.iter())
            .filter_map(|(sdk, it)| {
                it.all.iter().find_map(|it| {
                    if let Shape::Enum(it) = it {
                        Some((*sdk, it))
                    } else {
                        None
                    }
                })
            })
            .collect();
        let is_sent = enums
            .iter()
            .any(|(sdk, _)| self.surfaces[*sdk].payloads.wire_evidence.is_some());
        let spelling = |text: &str| if is_sent { text.to_owned() } else { key(text) };
        let (mut seen, mut values) = (HashSet::default(), Vec::new());
        for (sdk, known) in &enums {
            let new = known
                .values
                .iter()
                .filter(|(it, _)| seen.insert(spelling(it)));
            values.extend(
                new.map(|(it, doc)| (it.clone(), describe([(self.sdks[*sdk].program.lang, *doc)]))),
            );
        }
        let short: Vec<usize> = enums
            .iter()
            .filter(|(_, it)| it.values.len() < values.len())
            .map(|(sdk, _)| *sdk)
            .collect();
        if !short.is_empty() {
            self.note(site, format!("has fewer values in {}", self.langs(short)));
        }
        if values.is_empty() {
            return Ty::String;
        }
        let identity = Identity::Strings(values.iter().map(|(it, _)| it.clone()).collect());
        if let Some(def) = self.defined.get(&identity) {
            return Ty::Def(*def);
        }
        let decls = || views.iter().filter_map(|(_, it)| it.decl);
        let def = self.define(
            most_common(decls().map(|it| it.name())).map(|(name, _)| name),
            site,
        );
        self.draft.defs[def].doc = describe(decls().map(|it| (it.file.lang, it.ty.doc.as_deref())));
        self.draft.defs[def].body = Body::Enum(values);
        self.defined.insert(identity, def);
        Ty::Def(def)
    }

    fn define(&mut self, declared: Option<&str>, site: &Site) -> usize {
        let (last, whole) = (
            &site.path[site.path.len() - 1],
            format!("{}_{}", site.owner, site.path[site.path.len() - 1]),
        );
        // A name such as `Source` or `Error` would clash, or say too little.
        let own = Some(last.as_str()).filter(|it| site.path.len() > 1 && words(it).len() > 1);
        self.draft.define(&Vec::from_iter(
            declared.into_iter().chain(own).chain([whole.as_str()]),
        ))
    }

    /// A type for each object that a value may be.
    pub(super) fn variants(&mut self, views: &[View<'a>], site: &Site) -> Vec<Ty> {
        let objects_of = |shapes: &Shapes<'a>| {
            Vec::from_iter(shapes.all.iter().filter_map(|it| {
                if let Shape::Object(it) = it {
                    Some(it.clone())
                } else {
                    None
                }
            }))
        };
        let mut all: Vec<(usize, Vec<Object>)> = views
            .iter()
            .map(|(sdk, it)| (*sdk, objects_of(it)))
            .collect();
        all.retain(|(_, it)| !it.is_empty());
        match all.iter().rev().max_by_key(|(_, it)| it.len()) {
            None => Vec::new(),
            Some((_, one)) if one.len() == 1 => vec![self.object(
                &Vec::from_iter(all.iter().map(|(sdk, it)| (*sdk, &it[0]))),
                site,
            )],
            // The SDK that tells the most variants apart is taken alone.
            Some((sdk, several)) => several
                .iter()
                .map(|it| self.object(&[(*sdk, it)], site))
                .collect(),
        }
    }

    fn object(&mut self, objects: &[(usize, &Object<'a>)], site: &Site) -> Ty {
        let (first_sdk, first) = objects[0];
        let (identity, at): (_, Span) = match &first.ty {
            Resolved::Declared(decl, _) => (
                Identity::Declared(decl.file, decl.ty.at, first.tag.clone()),
                decl.at(),
            ),
            Resolved::Written(it) => (
                Identity::Written(it.expr),
                it.scope.file.span(Extent::default()),
            ),
            _ => return Ty::Map(Box::new(Ty::Any)),
        };
        // A class that is only passed in process has no form in JSON.
        if objects
            .iter()
            .all(|(sdk, _)| self.surfaces[*sdk].payloads.wire_evidence.is_none())
        {
            return Ty::Map(Box::new(Ty::Any));
        }
        if let Some(def) = self.defined.get(&identity) {
            return Ty::Def(*def);
        }
        let decls = || objects.iter().filter_map(|(_, it)| it.ty.decl());
        let by_tag = first.tag.as_ref().map(|(_, tag)| site.inside(tag));
        let def = self.define(
            most_common(decls().map(|it| it.name())).map(|(name, _)| name),
            by_tag.as_ref().unwrap_or(site),
        );
        self.draft.defs[def].doc = describe(decls().map(|it| (it.file.lang, it.ty.doc.as_deref())));
        self.defined.insert(identity, def);
        let read = |(sdk, it): &(usize, &Object<'a>)| {
            (
                *sdk,
                self.surfaces[*sdk]
                    .payloads
                    .read(&it.ty, site.direction, at),
            )
        };
        let payloads: Vec<(usize, Payload)> = objects.iter().map(read).collect();
        let mut properties = self.properties(
            &Vec::from_iter(payloads.iter().map(|(sdk, it)| (*sdk, it))),
            &Site {
                owner: self.draft.defs[def].name.clone(),
                ..site.deeper()
            },
        );
        if let Some((wire, tag)) = first.tag.clone() {
            properties.retain(|it| it.wire != wire);
            properties.insert(
                0,
                Property {
                    wire,
                    name: None,
                    ty: Ty::Constant(tag.into()),
                    required: true,
                    doc: None,
                    base: None,
                },
            );
        }
        if let Some(reason) = payloads[0]
            .1
            .unread
            .first()
            .filter(|_| site.direction == Direction::Input || properties.is_empty())
        {
            self.note(
                site,
                format!(
                    "may have more properties in {}: {reason}",
                    self.langs([first_sdk])
                ),
            );
        }
        self.draft.defs[def].body = Body::object(properties);
        Ty::Def(def)
    }
}
