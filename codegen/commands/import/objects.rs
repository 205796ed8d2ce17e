//! Makes one list of properties from the fields that several SDKs have for a payload.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde_json::Value;

use super::draft::{Property, Ty};
use super::generated;
use super::merge::{Merger, Site};
use super::prose::describe;
use crate::reader::facts::{Omitted, Presence, TypeExpr, Wire};
use crate::reader::file::Author;
use crate::reader::infer::shares;
use crate::reader::names::{key, most_common};
use crate::reader::shape::{Shape, Shapes};
use crate::reader::surface::{Field, Payload, Source};
use crate::schema::model::Direction;
use crate::text::lang::Lang;
use crate::text::naming::{camel, words};

/// What one SDK has for a property.
pub struct Claim<'p, 'a> {
    sdk: usize,
    payload: &'p Payload<'a>,
    pub field: &'p Field<'a>,
    pub wire: String,
}

impl<'a> Merger<'_, 'a> {
    /// `payloads` holds each SDK's index with its type for the object.
    pub(super) fn properties(
        &mut self,
        payloads: &[(usize, &Payload<'a>)],
        site: &Site,
    ) -> Vec<Property> {
        let readable: BTreeSet<usize> = payloads
            .iter()
            .filter(|(_, it)| it.unread.is_empty() || !it.fields.is_empty())
            .map(|(sdk, _)| *sdk)
            .collect();
        let (mut properties, mut left_out) = (Vec::new(), Vec::new());
        for claims in self.claims(payloads) {
            // In process, SDKs pass much that is their own, and name the rest freely.
            let is_shared =
                claims.len() >= readable.len() || shares::is_most(claims.len(), readable.len());
            match is_shared || claims.iter().any(|it| it.payload.crosses_wire) {
                true => properties.push(self.property(&claims, &readable, site)),
                false => left_out.push(format!(
                    "`{}` ({})",
                    claims[0].wire,
                    self.langs(claims.iter().map(|it| it.sdk))
                )),
            }
        }
        if !left_out.is_empty() {
            self.leave_out(site, left_out);
        }
        properties
    }

    /// The fields of all payloads, grouped by the property that they carry.
    fn claims<'p>(&self, payloads: &[(usize, &'p Payload<'a>)]) -> Vec<Vec<Claim<'p, 'a>>> {
        let all: Vec<Claim> = (payloads.iter())
            .flat_map(|(sdk, payload)| {
                let given = &self.sdks[*sdk].settings.field_names;
                payload.fields.iter().filter_map(move |field| {
                    let given = given.iter().find(|(_, name)| **name == field.name);
                    let wire = given
                        .map(|(wire, _)| wire.clone())
                        .or_else(|| wire_name(payload, field))?;
                    Some(Claim {
                        sdk: *sdk,
                        payload,
                        field,
                        wire,
                    })
                })
            })
            .collect();
        // One SDK shows that `workingDirectory` is `cwd` on the wire. Another may rename it unseen.
        let renamed: HashMap<String, String> = (all.iter())
            .map(|it| (key(&it.field.name), key(&it.wire)))
            .filter(|(name, wire)| name != wire)
            .collect();
        let (mut positions, mut groups) = (HashMap::default(), Vec::<Vec<Claim>>::new());
        for claim in all {
            let own = key(&claim.wire);
            let is_taken = |wire: &&String| {
                claim
                    .payload
                    .fields
                    .iter()
                    .any(|it| it.wire_names.iter().any(|it| key(it) == **wire))
            };
            let id = renamed
                .get(&own)
                .filter(|it| !is_taken(it))
                .cloned()
                .unwrap_or(own);
            let mut at = *positions.entry(id).or_insert(groups.len());
            let twin = groups
                .get(at)
                .and_then(|it| it.iter().find(|it| it.sdk == claim.sdk));
            match twin {
                // Both `toolName` and `tool_name` may be on one wire.
                Some(twin) if claim.payload.crosses_wire && twin.wire != claim.wire => {
                    at = *positions
                        .entry(format!("={}", claim.wire))
                        .or_insert(groups.len());
                }
                Some(_) => continue,
                None => {}
            }
            if at == groups.len() {
                groups.push(Vec::new());
            }
            groups[at].push(claim);
        }
        groups
    }

    fn property(
        &mut self,
        claims: &[Claim<'_, 'a>],
        readable: &BTreeSet<usize>,
        site: &Site,
    ) -> Property {
        let is_explicit = |it: &&Claim| it.payload.crosses_wire && it.wire != it.field.name;
        let wire = most_common(claims.iter().filter(is_explicit).map(|it| &it.wire))
            .or_else(|| most_common(claims.iter().map(|it| &it.wire)))
            .map_or_else(String::new, |(wire, _)| wire.clone());
        let site = site.inside(&wire);
        let name = most_common(
            claims
                .iter()
                .map(|it| camel(&words(&it.field.name)))
                .filter(|it| !key(it).starts_with(&key(&wire))),
        )
        .filter(|(_, count)| shares::is_usual(*count, claims.len()))
        .map(|(name, _)| name);
        let lacking: Vec<usize> = readable
            .iter()
            .copied()
            .filter(|sdk| claims.iter().all(|it| it.sdk != *sdk))
            .collect();
        if !lacking.is_empty() {
            self.note(
                &site,
                format!("is not in {}", self.langs(lacking.iter().copied())),
            );
        }
        let views: Vec<(usize, Shapes)> = (claims.iter())
            .map(|it| {
                (
                    it.sdk,
                    Shapes::of_field(&self.surfaces[it.sdk].payloads, it.field, site.direction),
                )
            })
            .collect();
        let votes = claims
            .iter()
            .zip(&views)
            .filter_map(|(claim, (sdk, shapes))| {
                Some((*sdk, is_required(claim, shapes, site.direction)?))
            });
        let (required, optional): (Vec<_>, Vec<_>) = votes.partition(|(_, it)| *it);
        if !required.is_empty() && !optional.is_empty() {
            let langs = |votes: &[(usize, bool)]| self.langs(votes.iter().map(|(sdk, _)| *sdk));
            self.note(
                &site,
                format!(
                    "is required in {} and optional in {}, so it is optional",
                    langs(&required),
                    langs(&optional)
                ),
            );
        }
        // Any object in Java may be null, so its declaration says nothing. Go always sends such a field.
        let is_implied = claims.iter().any(|it| match it.field.at.file.lang {
            Lang::Java => false,
            Lang::Go => true,
            _ => site.direction == Direction::Input,
        });
        let is_required = optional.is_empty()
            && lacking.len() < claims.len()
            && (!required.is_empty() || is_implied);
        let constants: BTreeSet<String> = claims
            .iter()
            .filter_map(|it| self.surfaces[it.sdk].program.literal_of(&it.field.ty))
            .collect();
        // A tag is always sent, though a class may give it a default.
        let is_required =
            is_required || (constants.len() == 1 && constants.contains(&site.path[0]));
        let mut ty = match constants.first() {
            Some(only) if is_required && constants.len() == 1 => {
                Ty::Constant(Value::from(only.as_str()))
            }
            _ => self.ty(&views, &site),
        };
        if matches!(ty, Ty::Integer | Ty::Number | Ty::DateTime) {
            ty = self.instant(ty, claims, &views, &site);
        }
        if claims
            .iter()
            .zip(&views)
            .any(|(claim, (_, shapes))| takes_explicit_null(claim, shapes, is_required))
        {
            ty = Ty::either([ty, Ty::Null]);
        }
        let ty = claims.iter().fold(ty, |ty, it| {
            generated::refine(ty, it, self.surfaces[it.sdk].program, &mut self.readers)
        });
        let base = |it: &Claim| match it.field.source {
            Source::Declared(Some(owner), _)
                if it.payload.is_own && it.payload.decl() != Some(owner) =>
            {
                Some(owner.name().to_owned())
            }
            _ => None,
        };
        Property {
            wire,
            name,
            ty,
            required: is_required,
            doc: describe(
                claims
                    .iter()
                    .map(|it| (it.field.at.file.lang, it.field.doc)),
            ),
            base: claims.iter().find_map(base),
        }
    }

    /// Tells milliseconds since 1970 from other numbers, and from dates that are sent as text.
    fn instant(
        &mut self,
        ty: Ty,
        claims: &[Claim<'_, 'a>],
        views: &[(usize, Shapes<'a>)],
        site: &Site,
    ) -> Ty {
        let has_date = views
            .iter()
            .flat_map(|(_, it)| &it.all)
            .any(|it| matches!(it, Shape::Date));
        let docs = String::from_iter(claims.iter().filter_map(|it| it.field.doc)).to_lowercase();
        let is_documented = (docs.contains("unix") || docs.contains("epoch"))
            && (docs.contains("milli") || words(&docs).contains(&"ms".to_owned()));
        let is_converted =
            claims.iter().any(|it| {
                let file = it.field.at.file;
                file.author == Author::Hookgen
                    || *self
                        .mentions_millis
                        .entry(std::ptr::from_ref(file))
                        .or_insert_with(|| {
                            file.facts().code.atoms.iter().any(|it| {
                                !it.is_string && key(file.slice(it.extent)).contains("milli")
                            })
                        })
            });
        match ty {
            _ if is_documented || (has_date && is_converted) => Ty::UnixMillis,
            Ty::DateTime
                if views
                    .iter()
                    .all(|(_, it)| it.values().all(|it| matches!(it, Shape::Date))) =>
            {
                self.note(
                    site,
                    "is a date whose form in JSON no SDK shows; it is written as `date-time` text"
                        .to_owned(),
                );
                ty
            }
            Ty::Integer | Ty::Number if has_date => {
                self.note(
                    site,
                    "is a date in one SDK and a number in another, of a unit that none shows"
                        .to_owned(),
                );
                ty
            }
            _ => ty,
        }
    }
}

/// None for a member that carries no property.
fn wire_name(payload: &Payload<'_>, field: &Field<'_>) -> Option<String> {
    if field.name.is_empty() || matches!(field.ty.expr, TypeExpr::Function(_)) {
        return None;
    }
    if payload.crosses_wire {
        // A generated type keeps the properties that it does not know in one more member.
        let is_tagged =
            matches!(field.source, Source::Declared(_, it) if matches!(it.read_as, Wire::Named(_)));
        let is_rest = field.at.file.author == Author::Hookgen
            && ((!field.is_mapped_by_code && !is_tagged)
                || field.wire_names.iter().any(|it| it.starts_with("hookgen.")));
        // As `self._cache = {}` in a Python constructor.
        let is_private_state =
            !field.public && !field.is_mapped_by_code && field.span.text().starts_with("self._");
        let is_property = !is_rest && !is_private_state;
        return field.wire_names.first().filter(|_| is_property).cloned();
    }
    // A context that has getters offers services, and stays one property.
    let is_opened = |position: usize| {
        let mut inside = payload
            .fields
            .iter()
            .filter(|it| {
                it.via
                    .is_some_and(|via| via.is_context && via.position == position)
            })
            .peekable();
        inside.peek().is_some() && inside.all(|it| matches!(it.source, Source::Declared(..)))
    };
    let mut parameters = payload
        .fields
        .iter()
        .filter(|it| matches!(it.source, Source::Parameter));
    let is_holder = parameters
        .position(|it| std::ptr::eq(it, field))
        .is_some_and(is_opened)
        || payload
            .ty
            .as_ref()
            .is_some_and(|ty| ty.name().is_some() && ty.name() == field.ty.name());
    let is_data = field.public
        && !field.name.starts_with('_')
        && field.via.is_none_or(|it| is_opened(it.position));
    let is_objects_own = matches!(
        key(&field.name).as_str(),
        "tostring" | "hashcode" | "tobuilder" | "tojson" | "string" | "clone"
    );
    // TypeScript has no use for `tool_name`, unless the wire spells it so.
    let is_verbatim = field.at.file.lang == Lang::Node && field.name.contains('_');
    (is_data && !is_holder && !is_objects_own).then(|| match is_verbatim {
        true => field.name.clone(),
        false => camel(&words(&field.name)),
    })
}

/// Whether an SDK says that a property is always there. None if its declaration does not tell.
fn is_required(claim: &Claim<'_, '_>, shapes: &Shapes<'_>, direction: Direction) -> Option<bool> {
    let field = claim.field;
    let is_left_out = matches!(field.omitted, Omitted::WhenEmpty | Omitted::WhenZero)
        || (field.omitted == Omitted::WhenNull
            && direction == Direction::Output
            && field.presence != Presence::Required);
    let is_any = shapes.all.iter().any(|it| matches!(it, Shape::Any));
    match field.presence {
        _ if field.is_in_some_alternatives => Some(false),
        // As under serde's `default`, which only spares the decoder a failure.
        Presence::Optional
            if field.at.file.lang == Lang::Rust
                && !shapes.has_null()
                && !is_left_out
                && !is_any =>
        {
            None
        }
        // `JsonElement?` is how C# says that any JSON, `null` included, may stand here.
        Presence::Optional
            if field.at.file.lang == Lang::Dotnet
                && is_any
                && direction == Direction::Input
                && field.at.file.author != Author::Hookgen =>
        {
            None
        }
        Presence::Optional => Some(false),
        _ if shapes.may_be_absent || is_left_out => Some(false),
        _ if shapes.has_null() && !claim.payload.crosses_wire => Some(false),
        Presence::ZeroValue => (shapes.has_null() && !is_any).then_some(false),
        Presence::Required => Some(true),
    }
}

/// Whether a declaration allows `null` apart from allowing the property to be absent.
fn takes_explicit_null(claim: &Claim<'_, '_>, shapes: &Shapes<'_>, is_required: bool) -> bool {
    let field = claim.field;
    let tells_them_apart = shapes.may_be_absent
        || field.at.file.lang == Lang::Node
        || field.omitted == Omitted::WhenUnset
        || matches!(field.ty.expr, TypeExpr::Nullable(inner) if matches!(**inner, TypeExpr::Nullable(_)));
    let is_any = shapes.all.iter().any(|it| matches!(it, Shape::Any));
    claim.payload.crosses_wire && shapes.has_null() && !is_any && (tells_them_apart || is_required)
}
