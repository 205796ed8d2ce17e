//! The fields of a type, with those that it inherits, embeds or flattens, under their wire names.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::codecs::{Codec, Normalisers};
use super::payloads::plain_field;
use crate::reader::facts::{
    FieldDecl, Form, Function, Omitted, Presence, Serialization, TypeExpr, Wire,
};
use crate::reader::file::{Author, Span};
use crate::reader::names::on_one_line;
use crate::reader::resolve::{Decl, Program, Resolved, Scope, Typed};
use crate::reader::surface::{Field, Payload, Source};
use crate::schema::model::Direction;
use crate::text::lang::Lang;

/// How many bases deep a type's fields are gathered.
const MAX_DEPTH: usize = 64;

/// Bases from the standard libraries that add no data.
const EMPTY_BASES: &[&str] = &[
    "EventArgs",
    "EventObject",
    "Object",
    "object",
    "Serializable",
    "Cloneable",
    "AutoCloseable",
    "Closeable",
    "IDisposable",
    "IAsyncDisposable",
    "Send",
    "Sync",
    "Debug",
    "Clone",
    "Mutex",
    "RWMutex",
    "Context",
];

/// Reads types as payloads.
pub struct PayloadReader<'a> {
    pub program: &'a Program,
    pub(super) normalisers: Normalisers<'a>,
    /// Why the SDK's payloads are taken to cross a wire, if they are.
    pub wire_evidence: Option<String>,
    /// Whether that evidence is only that the types can be serialized.
    pub evidence_is_weak: bool,
}

struct Gathering<'a, 'r> {
    reader: &'r PayloadReader<'a>,
    direction: Direction,
    payload: Payload<'a>,
    /// The types on the way from the payload to the one that is being read.
    path: Vec<Decl<'a>>,
    read: Vec<Decl<'a>>,
}

impl<'a> PayloadReader<'a> {
    /// The fields of `ty`. `used_at` stands for its place if it has no declaration of its own.
    pub fn read(&self, ty: &Resolved<'a>, direction: Direction, used_at: Span<'a>) -> Payload<'a> {
        let payload = Payload {
            name: on_one_line(ty.name().unwrap_or(used_at.text())),
            at: ty.decl().map_or(used_at, Decl::at),
            ty: Some(ty.clone()),
            is_own: false,
            crosses_wire: self.wire_evidence.is_some(),
            fields: Vec::new(),
            other_keys: BTreeSet::new(),
            unread: Vec::new(),
            opaque: Vec::new(),
            codec: None,
        };
        let mut gathering = Gathering {
            reader: self,
            direction,
            payload,
            path: Vec::new(),
            read: Vec::new(),
        };
        gathering.add(ty, None);
        let Gathering {
            mut payload, read, ..
        } = gathering;
        for decl in &read {
            Codec::of(self.program, &self.normalisers, *decl, direction)
                .apply(&mut payload, direction);
        }
        self.normalisers.apply(&mut payload, direction);
        // Code fills such a struct in. It has wire names only if that code is seen to read keys.
        if !read.is_empty() && read.iter().all(|it| self.is_plain_struct(*it)) {
            payload.crosses_wire &= payload.fields.iter().any(|it| it.is_mapped_by_code);
        }
        payload
    }

    /// Whether a type is one of Rust's that serde knows nothing of, so that only code can fill it.
    pub fn is_plain_struct(&self, decl: Decl<'a>) -> bool {
        let has_impl = || {
            let blocks = self.program.extensions(decl);
            let mut traits = blocks
                .iter()
                .filter_map(|(_, it)| it.implements.as_ref()?.name());
            traits.any(|it| matches!(it, "Serialize" | "Deserialize"))
        };
        decl.file.lang == Lang::Rust
            && decl.file.author != Author::Hookgen
            && decl.ty.serialization.library.is_none()
            // A macro may add the derive, and leave only serde's attributes to show for it.
            && !decl.span().text().contains("serde(")
            && !has_impl()
    }

    /// The functions that every payload passes through on its way to a handler.
    pub fn shared_code(&self) -> &[Span<'a>] {
        &self.normalisers.spans
    }

    /// Whether code changes the case of every key on its way to a handler.
    pub fn converts_case(&self) -> bool {
        self.normalisers.converts_case
    }

    /// A type's settings, with those that it leaves unset taken from its bases.
    pub fn serialization_of(&self, decl: Decl<'a>) -> Serialization {
        let mut settings = decl.ty.serialization.clone();
        if matches!(self.program.lang, Lang::Rust | Lang::Go) {
            return settings;
        }
        let pieces = self.program.pieces(decl).into_iter().skip(1);
        for base in pieces.chain(
            self.program
                .ancestors(decl)
                .iter()
                .filter_map(Resolved::decl),
        ) {
            let other = &base.ty.serialization;
            settings.library = settings.library.or(other.library);
            settings.read_naming = settings.read_naming.or(other.read_naming);
            settings.write_naming = settings.write_naming.or(other.write_naming);
            settings.reads_any_case = settings.reads_any_case.or(other.reads_any_case);
            settings.reads_own_name = settings.reads_own_name.or(other.reads_own_name);
            settings.omitted = settings.omitted.or(other.omitted);
            settings.tag = settings.tag.or_else(|| other.tag.clone());
            settings.skips_underscored |= other.skips_underscored;
            settings.ignored.extend(other.ignored.iter().cloned());
        }
        settings
    }

    /// The names that a serializer gives a member, and whether it reads them in any case.
    pub fn wire_names(
        &self,
        name: &str,
        wire: &Wire,
        scope: Scope<'a>,
        settings: &Serialization,
        direction: Direction,
    ) -> (Vec<String>, bool) {
        let is_input = direction == Direction::Input;
        let naming_of = |it: &Serialization| {
            if is_input {
                it.read_naming
            } else {
                it.write_naming
            }
        };
        let has_settings_objects = matches!(self.program.lang, Lang::Dotnet | Lang::Java);
        let shared = || {
            if has_settings_objects {
                self.program.settings()
            } else {
                &[]
            }
        };
        let given = |operands: &[_]| {
            Vec::from_iter(
                operands
                    .iter()
                    .filter_map(|it| self.program.text_of(it, scope)),
            )
        };
        let derived = || match naming_of(settings) {
            Some(naming) => vec![(naming.spell)(name)],
            // A serializer object's setting holds only where that object is used.
            None => shared()
                .iter()
                .filter_map(naming_of)
                .map(|it| (it.spell)(name))
                .chain([name.to_owned()])
                .collect(),
        };
        let mut names = match wire {
            Wire::Skipped => return (Vec::new(), false),
            _ if settings.skips_underscored && name.starts_with('_') => return (Vec::new(), false),
            Wire::Derived => derived(),
            Wire::DerivedOr(aliases) => [derived(), given(aliases)].concat(),
            Wire::Named(operands) => given(operands),
        };
        names.extend((is_input && settings.reads_own_name == Some(true)).then(|| name.to_owned()));
        names.retain(|it| !settings.ignored.contains(it));
        // A name that is written out is meant to be the wire name, to the letter.
        let any_case = is_input
            && *wire == Wire::Derived
            && settings
                .reads_any_case
                .unwrap_or_else(|| shared().iter().any(|it| it.reads_any_case == Some(true)));
        (names, any_case)
    }
}

impl<'a> Gathering<'a, '_> {
    /// Adds the fields of a type. `inherited` holds the settings of the class that extends it.
    fn add(&mut self, ty: &Resolved<'a>, inherited: Option<&Serialization>) {
        match ty {
            Resolved::Declared(decl, _)
                if self.path.contains(decl) || self.path.len() > MAX_DEPTH => {}
            Resolved::Declared(decl, inside) => {
                self.path.push(*decl);
                self.add_declared(*decl, inside, inherited);
                self.path.pop();
            }
            Resolved::Written(typed) => self.add_written(typed, inherited),
            Resolved::Unknown(name) | Resolved::Undeclared(name)
                if EMPTY_BASES.contains(name) && !self.path.is_empty() => {}
            Resolved::Unknown(name) | Resolved::Undeclared(name) => self
                .payload
                .unread
                .push(format!("`{name}` is not declared in this SDK")),
            Resolved::Text(_) => {}
        }
    }

    fn add_type(&mut self, ty: &Typed<'a>, inherited: Option<&Serialization>) {
        self.add(&self.reader.program.declaration_of(ty), inherited);
    }

    /// Adds the fields of each member of a union. One without fields, such as `void`, does not count.
    fn add_alternatives(
        &mut self,
        all: impl Iterator<Item = Typed<'a>>,
        inherited: Option<&Serialization>,
    ) {
        let start = self.payload.fields.len();
        let (mut counts, mut alternatives) = (HashMap::<String, usize>::default(), 0);
        for ty in all {
            let known = self.payload.fields.len();
            self.add_type(&ty, inherited);
            let names =
                HashSet::<_>::from_iter(self.payload.fields[known..].iter().map(|it| &it.name));
            alternatives += usize::from(!names.is_empty());
            for name in names {
                *counts.entry(name.clone()).or_default() += 1;
            }
        }
        for field in &mut self.payload.fields[start..] {
            field.is_in_some_alternatives |= counts[&field.name] < alternatives;
        }
    }

    fn add_declared(
        &mut self,
        decl: Decl<'a>,
        inside: &Typed<'a>,
        inherited: Option<&Serialization>,
    ) {
        let program = self.reader.program;
        if self.read.contains(&decl)
            && decl.ty.type_parameters.is_empty()
            && decl.ty.target.is_none()
            && self.read.len() > MAX_DEPTH
        {
            return;
        }
        self.read.push(decl);
        let settings = match inherited {
            Some(settings) if !matches!(program.lang, Lang::Rust | Lang::Go) => settings.clone(),
            _ => self.reader.serialization_of(decl),
        };
        self.payload.other_keys.extend(settings.tag.clone());
        self.payload.codec = self
            .payload
            .codec
            .take()
            .or_else(|| decl.ty.serialization.converter.clone());
        if let Some(target) = &decl.ty.target {
            return self.add_type(&inside.with(target), inherited);
        }
        let variants = decl.ty.variants.iter().filter_map(|it| it.payload.as_ref());
        self.add_alternatives(variants.map(|it| inside.with(it)), None);
        if self.is_union_struct(decl) {
            let variants = decl.ty.fields.iter().filter(|it| it.public);
            return self.add_alternatives(variants.map(|it| inside.with(&it.ty)), None);
        }
        let start = self.payload.fields.len();
        for piece in program.pieces(decl) {
            let inside = if piece == decl {
                inside.clone()
            } else {
                Typed::inside(piece.scope())
            };
            for base in &piece.ty.bases {
                self.add_type(
                    &inside.with(&base.ty),
                    Some(&settings).filter(|_| !base.flattened),
                );
            }
            let own: Vec<Field> = piece
                .ty
                .fields
                .iter()
                .map(|field| self.field(field, &inside, &settings))
                .collect();
            let own = [own, generated_getters(piece, &inside)].concat();
            let names: HashSet<&str> = own.iter().map(|it| it.name.as_str()).collect();
            let inherited = self.payload.fields.split_off(start);
            self.payload.fields.extend(
                inherited
                    .into_iter()
                    .filter(|it| !names.contains(it.name.as_str())),
            );
            self.payload.fields.extend(own);
        }
        if decl.ty.form == Form::Interface
            && self.path.len() == 1
            && self.payload.fields.is_empty()
            && self.payload.crosses_wire
            && program.lang != Lang::Node
        {
            self.payload
                .unread
                .push(format!("`{}` is an interface without fields", decl.name()));
        }
    }

    /// Whether a type is Go's way to write a union: a pointer for each variant, none of which is a
    /// key, and a method that picks one.
    fn is_union_struct(&self, decl: Decl<'a>) -> bool {
        let program = self.reader.program;
        let public = || decl.ty.fields.iter().filter(|it| it.public);
        let is_variant = |field: &FieldDecl| {
            field.read_as == Wire::Skipped
                && matches!(&field.ty, TypeExpr::Nullable(inner) if inner.name().is_some())
        };
        program.lang == Lang::Go
            && decl.ty.bases.is_empty()
            && public().next().is_some()
            && public().all(is_variant)
            && (program.methods(decl).iter())
                .any(|(_, it)| matches!(it.name.as_str(), "UnmarshalJSON" | "MarshalJSON"))
    }

    fn add_written(&mut self, ty: &Typed<'a>, inherited: Option<&Serialization>) {
        let start = self.payload.fields.len();
        let mut unread = |what: &str| self.payload.unread.push(what.to_owned());
        match ty.expr {
            TypeExpr::Any | TypeExpr::Map(..) => unread("it may hold any keys"),
            TypeExpr::Unstated => unread("it has no declared type"),
            TypeExpr::Opaque(what) => unread(&format!("it is {what}")),
            TypeExpr::Record(fields) => {
                let around = ty.scope.within.map(|it| &it.serialization);
                self.payload
                    .other_keys
                    .extend(around.and_then(|it| it.tag.clone()));
                let fields: Vec<Field> = fields
                    .iter()
                    .map(|field| self.field(field, ty, &Serialization::default()))
                    .collect();
                self.payload.fields.extend(fields);
            }
            TypeExpr::Union(all) => {
                self.add_alternatives(all.iter().map(|it| ty.with(it)), inherited);
            }
            TypeExpr::Intersection(all) => all
                .iter()
                .for_each(|it| self.add_type(&ty.with(it), inherited)),
            TypeExpr::Nullable(inner)
            | TypeExpr::Partial(inner)
            | TypeExpr::Omit(inner, _)
            | TypeExpr::Pick(inner, _) => {
                self.add_type(&ty.with(inner), inherited);
                let mut added = self.payload.fields.split_off(start);
                match ty.expr {
                    TypeExpr::Omit(_, names) => added.retain(|it| !names.contains(&it.name)),
                    TypeExpr::Pick(_, names) => added.retain(|it| names.contains(&it.name)),
                    TypeExpr::Partial(_) => added
                        .iter_mut()
                        .for_each(|it| it.presence = Presence::Optional),
                    _ => {}
                }
                self.payload.fields.extend(added);
            }
            _ => {}
        }
    }

    fn field(
        &self,
        field: &'a FieldDecl,
        inside: &Typed<'a>,
        settings: &Serialization,
    ) -> Field<'a> {
        let (scope, file) = (inside.scope, inside.scope.file);
        let wire = match self.direction {
            Direction::Input => &field.read_as,
            Direction::Output => &field.written_as,
        };
        let (wire_names, any_case) =
            self.reader
                .wire_names(&field.name, wire, scope, settings, self.direction);
        Field {
            name: field.name.clone(),
            ty: inside.with(&field.ty),
            source: Source::Declared(scope.within.map(|ty| Decl { file, ty }), field),
            wire_names,
            any_case,
            is_mapped_by_code: false,
            public: field.public,
            presence: field.presence,
            is_in_some_alternatives: false,
            omitted: match field.omitted {
                Omitted::Unstated => settings.omitted.unwrap_or_default(),
                stated => stated,
            },
            doc: field.doc.as_deref(),
            at: file.span(field.at),
            span: file.span(field.extent),
            via: None,
        }
    }
}

/// The properties of a Java class that hookgen generated. Each is a getter, and a constant such as
/// `CWD_PROPERTY = SHAPE.required("cwd", ...)`.
fn generated_getters<'a>(decl: Decl<'a>, inside: &Typed<'a>) -> Vec<Field<'a>> {
    let file = decl.file;
    if file.author != Author::Hookgen || file.lang != Lang::Java {
        return Vec::new();
    }
    let getter = |method: &'a Function| {
        let mut names = file.span(method.extent).atoms().map(|(_, it)| it);
        let name = names
            .find(|it| it.ends_with("_PROPERTY"))
            .filter(|_| method.signature.parameters.is_empty())?;
        let constant = file.span(decl.ty.constants.iter().find(|it| it.name == name)?.extent);
        let (_, wire) = constant.atoms().find(|(it, _)| it.is_string)?;
        Some(Field {
            wire_names: vec![wire.to_owned()],
            is_mapped_by_code: true,
            presence: if constant.text().contains("SHAPE.optional(") {
                Presence::Optional
            } else {
                Presence::Required
            },
            doc: method.doc.as_deref(),
            ..plain_field(
                &method.name,
                inside.with(&method.signature.returns),
                Source::Getter(decl),
                file.span(method.at),
                file.span(method.extent),
            )
        })
    };
    decl.ty.methods.iter().filter_map(getter).collect()
}
