//! From JSON Schema text to the [`Model`]. Nothing else in hookgen reads JSON Schema.

mod alternatives;
mod combine;
mod conditions;
mod contents;
mod discriminator;
mod docs;
mod documents;
mod fixed_tags;
mod hooks;
mod identifiers;
mod inheritance;
mod keywords;
mod kinds;
mod lower;
mod names;
mod objects;
mod site;
mod state;
mod structure;
mod tags;
mod unions;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use serde_json::Value;
use typed_arena::Arena;

use self::alternatives::Alternatives;
pub use self::documents::Read;
use self::documents::{Definition, Documents};
use self::lower::{Pending, Slot};
use self::names::Name;
use self::site::Role;
use crate::schema::decode;
use crate::schema::model::{Doc, Model, Ty, TypeDef, TypeId};
use crate::schema::sample::least_depths;
use crate::text::diagnostic::{Diagnostic, Error, Result, render_warnings};
use crate::text::json::{Data, Json};
use crate::text::source::{self, Span};

/// How long a chain of `$ref`, `allOf`, `anyOf` and `oneOf` may be.
const MAX_REFERENCE_DEPTH: usize = 512;
/// How deep lists, maps and inline objects may nest.
const MAX_TYPE_DEPTH: usize = 64;
/// How many variants a union may have once it is multiplied out.
const MAX_VARIANTS: usize = 1024;

// Merging can turn a few lines into millions of types, so the work is metered. Any schema gets
// enough for 10,000 types or 200,000 fields, and more in proportion to its size.
const BASE_STEPS: usize = 2_000_000;
const STEPS_PER_BYTE: usize = 20;
const STEPS_PER_TYPE: usize = 200;
const STEPS_PER_FIELD: usize = 10;
const TEXT_BYTES_PER_STEP: usize = 4;

/// Loads the schema in a file.
pub fn file(path: &Path) -> Result<Model> {
    with(path, &source::read)
}

/// Loads a schema that refers to no other file. Errors call it `name`.
pub fn text(name: &str, text: &str) -> Result<Model> {
    let read = |path: &Path| {
        if path == Path::new(name) {
            Ok(text.to_owned())
        } else {
            Err(io::ErrorKind::NotFound.into())
        }
    };
    with(Path::new(name), &read)
}

/// Loads the schema at `path`, getting it and the files that it refers to from `read`.
pub fn with(path: &Path, read: Read<'_>) -> Result<Model> {
    let arena = Arena::new();
    let mut documents = Documents::new(&arena, read);
    let mut errors = Vec::new();
    match documents
        .open_root(path, &mut errors)
        .map_err(|cause| Error::io("read", path, cause))?
    {
        Some(root) => Loader::new(documents, errors).load(root),
        None => Err(Error::at(errors, &documents.sources)),
    }
}

/// The identity of a schema.
fn address(schema: &Json) -> usize {
    std::ptr::from_ref(schema).addr()
}

/// A value that the schema spells out. `1.0` and `1` give the same code.
fn literal(json: &Json) -> Value {
    match &json.data {
        Data::Number(number) => {
            decode::integer(number).map_or_else(|| json.to_value(), Value::from)
        }
        Data::Array(items) => items.iter().map(literal).collect(),
        Data::Object(members) => members
            .iter()
            .map(|member| (member.key.clone(), literal(&member.value)))
            .collect(),
        _ => json.to_value(),
    }
}

struct Loader<'a> {
    documents: Documents<'a>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// Whether `x-naming` is `titles`.
    takes_titles: bool,
    steps: usize,
    is_exhausted: bool,
    /// What each `$ref` points to.
    targets: HashMap<usize, Option<Definition<'a>>>,
    known_alternatives: HashMap<usize, Alternatives<'a>>,
    /// The schemas that are `never`, among those whose alternatives are known.
    nevers: HashSet<usize>,
    /// The schema that stands for the union of each list of schemas, such as a tuple's positions.
    made_up_unions: HashMap<Vec<usize>, &'a Json>,
    families: HashMap<usize, Rc<inheritance::Family<'a>>>,
    heirs: HashMap<usize, inheritance::Heirs<'a>>,
    choices: BTreeMap<TypeId, discriminator::Choice<'a>>,
    /// The schemas whose alternatives are being worked out, outermost first.
    expanding: Vec<usize>,
    /// How many types are being lowered inside one another.
    lowering: usize,
    slots: Vec<Slot>,
    /// The slot of each definition.
    definitions: HashMap<(usize, Role), usize>,
    pending: Vec<Pending<'a>>,
    types: Vec<TypeDef>,
    /// The name that each of `types` asks for.
    names: Vec<Name>,
    /// The `default` of each field that has one.
    defaults: HashMap<(TypeId, String), &'a Json>,
    sole_values: tags::SoleValues,
    /// The members of the `default` of `x-state` as a whole.
    state_defaults: Vec<(String, &'a Json)>,
    combines: combine::Written<'a>,
}

impl<'a> Loader<'a> {
    fn new(documents: Documents<'a>, errors: Vec<Diagnostic>) -> Self {
        Self {
            documents,
            errors,
            warnings: Vec::new(),
            takes_titles: false,
            steps: 0,
            is_exhausted: false,
            targets: HashMap::default(),
            known_alternatives: HashMap::default(),
            nevers: HashSet::default(),
            made_up_unions: HashMap::default(),
            families: HashMap::default(),
            heirs: HashMap::default(),
            choices: BTreeMap::new(),
            expanding: Vec::new(),
            lowering: 0,
            slots: Vec::new(),
            definitions: HashMap::default(),
            pending: Vec::new(),
            types: Vec::new(),
            names: Vec::new(),
            defaults: HashMap::default(),
            sole_values: HashMap::default(),
            state_defaults: Vec::new(),
            combines: combine::Written::default(),
        }
    }

    fn load(mut self, root: &'a Json) -> Result<Model> {
        self.check_root(root);
        self.takes_titles = self.naming(root);
        let envelope = self.envelope(root);
        let mut hooks = self.hooks(root, &envelope);
        let state = self.declare_state(root, &envelope);
        self.lower_pending();
        let state = state.map(|ty| self.state(ty));
        if !self.is_exhausted {
            self.settle_unions(&mut hooks, state.as_ref().map(|state| state.ty));
        }
        let Self {
            documents,
            mut errors,
            mut warnings,
            types,
            mut names,
            is_exhausted,
            takes_titles,
            combines,
            ..
        } = self;
        if is_exhausted {
            return Err(Error::at(errors, &documents.sources));
        }
        let description = docs::description(root);
        let mut model = Model {
            description,
            envelope,
            hooks,
            state,
            types,
            sources: documents.sources,
            warnings: Vec::new(),
        };
        hooks::check_hooks(&model, root, &mut errors);
        combines.apply(&mut model, &mut errors, &mut warnings);
        state::check_state(&model, &mut errors);
        check_finite(&model, &mut errors);
        Error::unless_empty(errors, &model.sources)?;
        if takes_titles {
            names = names::with_titles(&model, &names);
        }
        names::finish(&mut model, &names, &mut warnings);
        model.warnings = render_warnings(warnings, &model.sources);
        Ok(model)
    }

    fn resolve(&mut self, reference: &'a Json) -> Option<Definition<'a>> {
        let Self {
            targets,
            documents,
            errors,
            takes_titles,
            ..
        } = self;
        let resolve = || {
            let mut definition = documents.resolve(reference, errors)?;
            if *takes_titles {
                // The brackets of a generic type, as in `Page<Node>`, are no words.
                let name = definition.place.as_ref().unwrap_or(&definition.name);
                definition.name = name.replace(['<', '>'], " ");
            }
            Some(definition)
        };
        targets
            .entry(address(reference))
            .or_insert_with(resolve)
            .clone()
    }

    /// Counts work. Once the schema has used up its share, it is refused and this returns false.
    fn spend(&mut self, steps: usize, span: Span) -> bool {
        self.steps = self.steps.saturating_add(steps);
        if !self.is_exhausted
            && self.steps > BASE_STEPS + STEPS_PER_BYTE * self.documents.sources.total_bytes()
        {
            let help = "refer to shared definitions with a plain `$ref` instead of extending them at every level";
            self.error(span, "the schema grows past the limit on types, fields and text when `allOf` and unions are merged", help);
            self.is_exhausted = true;
        }
        !self.is_exhausted
    }

    /// Counts text that is copied into the model, as a shared description is into every field.
    fn spend_on_text(&mut self, name: &str, doc: &Doc, span: Span) {
        self.spend(
            (name.len() + doc.text.as_ref().map_or(0, String::len)) / TEXT_BYTES_PER_STEP,
            span,
        );
    }

    fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        if !self.is_exhausted {
            self.errors.push(Diagnostic::new(span, message, help));
        }
    }

    fn warn(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.warnings.push(Diagnostic::new(span, message, help));
    }
}

/// Refuses a type that no finite value has, because it requires itself.
fn check_finite(model: &Model, errors: &mut Vec<Diagnostic>) {
    let depths = least_depths(model);
    let endless = |ty: &Ty| matches!(ty, Ty::Named(id) if depths[id.0].is_none());
    // Walking along endless members comes round to the cycle, which is the place to mend.
    let mut seen = vec![None; model.types.len()];
    for start in (0..depths.len()).filter(|index| depths[*index].is_none()) {
        let mut id = TypeId(start);
        while seen[id.0].is_none() {
            seen[id.0] = Some(start);
            let next = match model.object(id) {
                Some(object) => object
                    .fields
                    .iter()
                    .find(|field| field.required && endless(&field.ty))
                    .map(|field| &field.ty),
                None => model
                    .def(id)
                    .kind
                    .members()
                    .into_iter()
                    .find(|ty| endless(ty)),
            };
            id = next.and_then(Ty::named).unwrap_or(id);
        }
        if seen[id.0] == Some(start) {
            let help = "make a property on the cycle optional or nullable";
            errors.push(Diagnostic::new(
                model.def(id).span,
                "this type requires itself, so no value can have it",
                help,
            ));
        }
    }
}
