//! The final list of types: only those in use, one of each, under distinct names.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::documents::stem;
use crate::schema::model::{Kind, Model, Ty, TypeDef, TypeId};
use crate::text::diagnostic::Diagnostic;
use crate::text::naming::{fingerprint, pascal, words};

/// A type's name can become a file's name, and nested types add to their parent's.
const MAX_NAME_LENGTH: usize = 96;

/// The name that a type asks for.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    origin: Origin,
    /// The name under `"x-naming": "titles"`, where a title stands on the type or around it.
    preferred: Option<String>,
    /// A digest of the schema's own spelling, which tells apart names that read alike.
    spelling: String,
}

/// In a clash, the earlier origin keeps its name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Chosen,
    Defined,
    Derived,
}

impl Name {
    fn new(text: &str, origin: Origin) -> Self {
        Self {
            text: type_name(text),
            origin,
            preferred: None,
            spelling: fingerprint(text, 0),
        }
    }

    /// From an `x-name`.
    pub fn chosen(text: &str) -> Self {
        Self::new(text, Origin::Chosen)
    }

    /// From a definition's key or file.
    pub fn defined(text: &str) -> Self {
        Self::new(text, Origin::Defined)
    }

    /// The name of a hook, from which its payloads' names derive.
    pub fn of_hook(wire: &str) -> Self {
        Self {
            text: pascal(&words(wire)),
            ..Self::new(wire, Origin::Derived)
        }
    }

    /// The name of a type that is written inline in this one.
    pub fn child(&self, suffix: &str) -> Self {
        let spelling = fingerprint(&format!("{}/{suffix}", self.spelling), 0);
        let extend = |name: &String| shorten(format!("{name}{}", type_name(suffix)));
        Self {
            text: extend(&self.text),
            origin: Origin::Derived,
            preferred: self.preferred.as_ref().map(extend),
            spelling,
        }
    }

    pub fn prefer(&mut self, title: &str) {
        self.preferred = Some(type_name(title));
    }

    /// Whether the schema gives the name, rather than the type's place.
    pub fn is_own(&self) -> bool {
        self.origin != Origin::Derived
    }
}

/// `text` in `PascalCase`. One that already is keeps its capitals.
pub fn type_name(text: &str) -> String {
    let is_pascal = text.starts_with(|first: char| first.is_ascii_uppercase())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    shorten(if is_pascal {
        text.to_owned()
    } else {
        pascal(&words(text))
    })
}

fn shorten(name: String) -> String {
    if name.len() <= MAX_NAME_LENGTH {
        return name;
    }
    let kept = MAX_NAME_LENGTH / 2 - 8;
    format!(
        "{}{}{}{}",
        &name[..kept],
        fingerprint(&name, 0).to_uppercase(),
        fingerprint(&name, 1),
        &name[name.len() - kept..]
    )
}

/// Gives each type the name that its title asks for, unless a different type would have it too.
pub fn with_titles(model: &Model, plain: &[Name]) -> Vec<Name> {
    let titled = |name: &Name| Name {
        text: name.preferred.as_ref().unwrap_or(&name.text).clone(),
        ..name.clone()
    };
    let mut names = Vec::from_iter(plain.iter().map(titled));
    let mut contested = Vec::new();
    for rivals in by_name(model, &names).into_values() {
        if !rivals[1..]
            .iter()
            .all(|id| equal(model, &names, rivals[0], *id))
        {
            contested.extend(rivals);
        }
    }
    contested
        .into_iter()
        .for_each(|id| names[id.0] = plain[id.0].clone());
    names
}

/// The types in use, by their names in lower case.
fn by_name(model: &Model, names: &[Name]) -> BTreeMap<String, Vec<TypeId>> {
    let payloads = model
        .hooks
        .iter()
        .flat_map(|hook| hook.payloads().map(|(_, id)| id));
    let roots = payloads.chain(model.state.as_ref().map(|state| state.ty));
    let mut by_name: BTreeMap<String, Vec<TypeId>> = BTreeMap::new();
    for id in reachable_from(&model.types, roots.collect()) {
        by_name
            .entry(names[id.0].text.to_lowercase())
            .or_default()
            .push(id);
    }
    by_name
}

/// Merges equal types of one name, drops unused ones, settles clashes and sorts by name.
pub fn finish(model: &mut Model, names: &[Name], warnings: &mut Vec<Diagnostic>) {
    let by_name = by_name(model, names);
    let mut taken: HashSet<String> = by_name.keys().cloned().collect();
    let mut stands_for: Vec<TypeId> = (0..model.types.len()).map(TypeId).collect();
    let mut order = Vec::new();
    for mut rivals in by_name.into_values() {
        rivals.sort_by_key(|id| {
            (
                names[id.0].origin,
                model.def(*id).span.file != 0,
                &names[id.0].text,
                &names[id.0].spelling,
            )
        });
        let mut distinct: Vec<TypeId> = Vec::new();
        for id in rivals {
            // The bound keeps a thousand unequal types of one name from taking quadratic time.
            let twin = distinct
                .iter()
                .take(64)
                .find(|other| equal(model, names, **other, id));
            match twin {
                Some(twin) => stands_for[id.0] = *twin,
                None => distinct.push(id),
            }
        }
        for (rank, id) in distinct.iter().enumerate() {
            let file = model.def(*id).span.file;
            let spans_files =
                distinct.len() > 1 && model.def(distinct[usize::from(rank == 0)]).span.file != file;
            let mut name = names[id.0].text.clone();
            if spans_files && file != 0 && names[id.0].origin != Origin::Chosen {
                name = free_name(
                    type_name(&stem(&model.sources.get(file).path)) + &name,
                    &names[id.0],
                    &mut taken,
                );
            } else if rank > 0 {
                let noun = match model.def(*id).kind {
                    Kind::Object(_) => "Object",
                    Kind::Enum(_) => "Enum",
                    Kind::Union(_) => "Union",
                };
                name = free_name(name + noun, &names[id.0], &mut taken);
                let message = format!(
                    "another type is named `{}` too, so this one is `{name}`",
                    names[id.0].text
                );
                warnings.push(Diagnostic::new(
                    model.def(*id).span,
                    message,
                    "give it a name of its own with `x-name`, in `$defs`",
                ));
            }
            model.types[id.0].name = name;
        }
        order.extend(distinct);
    }
    order.sort_by(|a, b| model.def(*a).name.cmp(&model.def(*b).name));
    mark_payloads(model, names, &stands_for);
    renumber(model, &order, &stands_for);
}

fn free_name(mut wanted: String, name: &Name, taken: &mut HashSet<String>) -> String {
    let stem = wanted.clone();
    let mut attempt = 0;
    while !taken.insert(wanted.to_lowercase()) {
        let count = if attempt == 0 {
            String::new()
        } else {
            taken.len().wrapping_add(attempt).to_string()
        };
        wanted = format!("{stem}{}{count}", type_name(&name.spelling));
        attempt += 1;
    }
    wanted
}

/// Marks the types that are named after a hook that uses them.
fn mark_payloads(model: &mut Model, names: &[Name], stands_for: &[TypeId]) {
    for hook in &model.hooks {
        for (direction, id) in hook.payloads() {
            let id = stands_for[id.0];
            let def = &mut model.types[id.0];
            let expected = pascal(&words(&hook.wire)) + direction.word();
            if names[id.0].origin != Origin::Chosen && def.name.eq_ignore_ascii_case(&expected) {
                def.payload_of
                    .get_or_insert_with(|| (hook.wire.clone(), direction));
            }
        }
    }
}

/// The types in `queue` and all that they hold, in the order of their ids.
pub fn reachable_from(types: &[TypeDef], mut queue: Vec<TypeId>) -> Vec<TypeId> {
    let mut seen = vec![false; types.len()];
    let mut found = Vec::new();
    while let Some(id) = queue.pop() {
        if !std::mem::replace(&mut seen[id.0], true) {
            found.push(id);
            queue.extend(types[id.0].kind.members().into_iter().filter_map(Ty::named));
        }
    }
    found.sort();
    found
}

/// Whether two types have the same name and API, and so do all that they hold.
fn equal(model: &Model, names: &[Name], a: TypeId, b: TypeId) -> bool {
    fn alike(a: &Ty, b: &Ty, queue: &mut Vec<(TypeId, TypeId)>) -> bool {
        match (a, b) {
            (Ty::List(a), Ty::List(b))
            | (Ty::Map(a), Ty::Map(b))
            | (Ty::Nullable(a), Ty::Nullable(b)) => alike(a, b, queue),
            (Ty::Named(a), Ty::Named(b)) => {
                queue.push((*a, *b));
                true
            }
            _ => a == b,
        }
    }
    if model
        .state
        .as_ref()
        .is_some_and(|state| state.ty == a || state.ty == b)
    {
        return false;
    }
    let mut queue = vec![(a, b)];
    let mut assumed = HashSet::default();
    while let Some((a, b)) = queue.pop() {
        if a == b || !assumed.insert((a, b)) {
            continue;
        }
        let (left, right) = (&model.def(a).kind, &model.def(b).kind);
        let same_outline = match (left, right) {
            (Kind::Object(a), Kind::Object(b)) => {
                let outline = |field: &crate::schema::model::Field| {
                    (
                        field.wire.clone(),
                        field.name.clone(),
                        field.required,
                        field.constant.clone(),
                        field.combine.clone(),
                    )
                };
                a.fields
                    .iter()
                    .map(outline)
                    .eq(b.fields.iter().map(outline))
            }
            (Kind::Enum(a), Kind::Enum(b)) => a
                .iter()
                .map(|value| &value.wire)
                .eq(b.iter().map(|value| &value.wire)),
            (Kind::Union(a), Kind::Union(b)) => a
                .variants
                .iter()
                .map(|variant| &variant.name)
                .eq(b.variants.iter().map(|variant| &variant.name)),
            _ => false,
        };
        let mut members = left.members().into_iter().zip(right.members());
        if !same_outline
            || names[a.0].text != names[b.0].text
            || !members.all(|(a, b)| alike(a, b, &mut queue))
        {
            return false;
        }
    }
    true
}

/// Keeps only the types in `order`, and points every reference at its new place.
fn renumber(model: &mut Model, order: &[TypeId], stands_for: &[TypeId]) {
    let mut places = vec![0; model.types.len()];
    order
        .iter()
        .enumerate()
        .for_each(|(place, id)| places[id.0] = place);
    let place = |id: TypeId| TypeId(places[stands_for[id.0].0]);
    let mut old: Vec<Option<TypeDef>> = model.types.drain(..).map(Some).collect();
    model.types = order.iter().filter_map(|id| old[id.0].take()).collect();
    for def in &mut model.types {
        def.kind.repoint(&place);
    }
    for hook in &mut model.hooks {
        hook.input = place(hook.input);
        hook.output = hook.output.map(place);
    }
    if let Some(state) = &mut model.state {
        state.ty = place(state.ty);
    }
}
