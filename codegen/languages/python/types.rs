//! `_types.py`: the payload classes, enums and unions, each with its codec.

use std::collections::BTreeMap;

use askama::Template;
use foldhash::HashSet;

use super::codec::{Way, converter, read_at_once, read_in_turn};
use super::escape::docstring;
use super::layout::{self, Expr, signature, unbroken};
use super::names::{Names, Scope, members};
use crate::schema::model::{Doc, EnumValue, JsonType, Kind, Object, Ty, TypeId, Union, Variant};

#[derive(Template, Default)]
#[template(path = "python/types.py.j2")]
pub struct TypesFile {
    imports: String,
    pub deprecations: bool,
    enums: Vec<EnumView>,
    classes: Vec<ClassView>,
    unions: Vec<UnionView>,
}

struct Member {
    declaration: String,
    doc: Option<String>,
}

struct EnumView {
    header: String,
    doc: Option<String>,
    members: Vec<Member>,
}

struct ClassView {
    /// The decorator that names its deprecated fields.
    deprecation: Option<String>,
    name: String,
    doc: Option<String>,
    fields: Vec<Member>,
    extra: String,
    /// How `classmethod`, `object` and `Self` are spelled in this class.
    classmethod: String,
    object: String,
    this: String,
    reads: Vec<String>,
    writes: Vec<String>,
}

struct UnionView {
    alias: String,
    doc: Option<String>,
    decoder: String,
    /// For each JSON type that the union has, the statements that read it.
    cases: Vec<(&'static str, String)>,
    mismatch: String,
    encoder: String,
    write: String,
}

impl TypesFile {
    pub fn new(names: &Names) -> Self {
        let mut file = Self::default();
        let scope = &mut Scope::new(names);
        for (index, def) in names.model.types.iter().enumerate() {
            let id = TypeId(index);
            match &def.kind {
                Kind::Enum(values) => file.enums.push(enumeration(scope, id, values)),
                Kind::Object(object) => file.classes.push(class(scope, id, object)),
                Kind::Union(it) => file.unions.push(union(scope, id, it)),
            }
        }
        file.imports = imports(scope);
        file.deprecations = file.classes.iter().any(|it| it.deprecation.is_some());
        file
    }
}

/// The docstring of a node, which is where an editor shows that a field is deprecated.
pub fn doc(doc: &Doc, indent: usize) -> Option<String> {
    let text = doc.text.as_deref().unwrap_or_default();
    if doc.deprecated {
        return docstring(&format!("Deprecated. {text}"), indent);
    }
    docstring(text, indent)
}

fn imports(scope: &Scope) -> String {
    let (mut standard, mut siblings) = (Vec::new(), vec!["_codec"]);
    let mut names: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (module, name) in &scope.imports {
        match (name, module.strip_prefix('.')) {
            (Some(name), _) => names.entry(module).or_default().push(name),
            (None, Some(sibling)) => siblings.push(sibling),
            (None, None) => standard.push(format!("import {module} as _{module}")),
        }
    }
    let mut local = vec![layout::import(".", siblings)];
    for (module, names) in names {
        let section = if module.starts_with('.') {
            &mut local
        } else {
            &mut standard
        };
        section.push(layout::import(module, names));
    }
    format!("{}\n\n{}", standard.join("\n"), local.join("\n"))
}

fn enumeration(scope: &mut Scope, id: TypeId, values: &[EnumValue]) -> EnumView {
    let def = scope.names.model.def(id);
    let (base, known) = (scope.value("OpenEnum"), scope.value("Known"));
    let member = |(value, name): (&EnumValue, String)| Member {
        declaration: Expr::call(&known, [Expr::string(&value.wire)]).assigned(&name, 4),
        doc: doc(&value.doc, 4),
    };
    EnumView {
        header: unbroken(&format!("class {}({base}):", scope.names.types[id.0]), 0),
        doc: doc(&def.doc, 4),
        members: values.iter().zip(members(&def.kind)).map(member).collect(),
    }
}

fn class(scope: &mut Scope, id: TypeId, object: &Object) -> ClassView {
    let names = scope.names;
    let def = names.model.def(id);
    scope.library("._lazy", "dataclass");
    scope.value("JsonObject");
    let attributes = members(&def.kind);
    scope.attributes.clone_from(&attributes);

    let (read_extra, write_extra) = extra_properties(names, object);
    let (mut fields, mut reads, mut writes) = (Vec::new(), Vec::new(), vec![write_extra]);
    for (field, name) in object.fields.iter().zip(&attributes) {
        let (take, put, default) = if field.required {
            ("take", "put", field.constant.as_ref().map(Expr::json))
        } else if field.ty.accepts_null() {
            (
                "take_or_unset",
                "put_unless_unset",
                Some(scope.value("UNSET").into()),
            )
        } else {
            ("take_or_none", "put_unless_none", Some("None".into()))
        };
        let target = format!("{name}: {}", scope.field(field));
        fields.push(Member {
            declaration: match default {
                Some(default) => default.assigned(&target, 4),
                None => unbroken(&target, 4),
            },
            doc: doc(&field.doc, 4),
        });
        let key = || Expr::string(&field.wire);
        let read = ["data".into(), key(), converter(names, &field.ty, Way::Read)];
        reads.push(Expr::codec(take, read).after(&format!("{name}=")).item(12));
        let value = format!("self.{name}").into();
        let write = [
            "data".into(),
            key(),
            value,
            converter(names, &field.ty, Way::Write),
        ];
        writes.push(Expr::codec(put, write).lines(8));
    }
    reads.push(read_extra.after("extra_properties=").item(12));

    let factory = format!("default_factory={}", scope.builtin("dict"));
    let extra = Expr::call(&scope.library("dataclasses", "field"), [factory.into()]);
    let view = ClassView {
        deprecation: deprecation(scope, object, &attributes),
        name: names.types[id.0].clone(),
        doc: doc(&def.doc, 4),
        fields,
        extra: extra.assigned(
            &format!("extra_properties: {}", scope.map(&object.extra)),
            4,
        ),
        classmethod: scope.builtin("classmethod"),
        object: scope.builtin("object"),
        this: scope.library("typing", "Self"),
        reads,
        writes,
    };
    scope.attributes.clear();
    view
}

fn deprecation(scope: &mut Scope, object: &Object, attributes: &[String]) -> Option<String> {
    let deprecated: Vec<Expr> = (object.fields.iter().zip(attributes))
        .filter(|(field, _)| field.doc.deprecated)
        .map(|(_, name)| Expr::string(name))
        .collect();
    if deprecated.is_empty() {
        return None;
    }
    scope.imports.insert(("._deprecation", None));
    Some(Expr::call("@_deprecation.fields", deprecated).lines(0))
}

/// What is left of `data` once the fields are read, and the first statement of `to_dict`.
fn extra_properties(names: &Names, object: &Object) -> (Expr, String) {
    let own = Expr::from("self.extra_properties");
    let (read, write, target) = if object.extra == Ty::Any {
        ("data".into(), Expr::codec("properties", [own]), "data")
    } else {
        let entries =
            |from, way| Expr::codec("entries", [from, converter(names, &object.extra, way)]);
        (
            entries("data".into(), Way::Read),
            entries(own, Way::Write),
            "data: JsonObject",
        )
    };
    if object.fields.is_empty() {
        return (read, write.after("return ").lines(8));
    }
    (read, write.assigned(target, 8))
}

fn union(scope: &mut Scope, id: TypeId, union: &Union) -> UnionView {
    let names = scope.names;
    let name = &names.types[id.0];
    let mut members = Vec::new();
    let mut by_kind: BTreeMap<JsonType, Vec<&Variant>> = BTreeMap::new();
    let (mut classes, mut others) = (Vec::new(), Vec::new());
    for variant in &union.variants {
        members.push(alias_member(scope, &variant.ty));
        if let Some(kind) = names.model.json_type(&variant.ty) {
            by_kind.entry(kind).or_default().push(variant);
        }
        match variant.ty {
            Ty::Named(id) if names.model.object(id).is_some() => {
                classes.push(names.types[id.0].as_str().into());
            }
            _ => others.push(converter(names, &variant.ty, Way::Write)),
        }
    }
    if union.is_open() {
        members.push(scope.value("UnknownVariant"));
        classes.push("UnknownVariant".into());
    }
    let mut seen = HashSet::default();
    members.retain(|member| seen.insert(member.clone()));

    let expected: Vec<&str> = by_kind.keys().map(|kind| kind.name()).collect();
    let mismatch = [Expr::string(&expected.join(" or ")), "value".into()];
    let case = |(kind, variants): (&JsonType, &Vec<&Variant>)| {
        let tag = union.tag.as_deref().filter(|_| *kind == JsonType::Object);
        let statements = match read_at_once(names, tag, variants) {
            Some(read) => read.after("return ").lines(12),
            None => read_in_turn(names, name, *kind, variants),
        };
        (kind.name(), statements)
    };
    let write = ["value".into(), Expr::group("[", classes, "]")];
    let write = Expr::codec("write_union", write.into_iter().chain(others));
    let target = format!("{name}: {}", scope.library("typing", "TypeAlias"));
    let json = scope.value("JsonValue");
    UnionView {
        alias: layout::union(&target, &members),
        doc: doc(&names.model.def(id).doc, 0),
        decoder: signature(&names.decoder(id), "value: object", name.into(), 0),
        cases: by_kind.iter().map(case).collect(),
        mismatch: Expr::codec("mismatch", mismatch).after("raise ").lines(12),
        encoder: signature(
            &names.encoder(id),
            &format!("value: {name}"),
            json.into(),
            0,
        ),
        write: write.after("return ").lines(4),
    }
}

/// An alias is evaluated on import, so it quotes the unions in it, which may not exist yet.
fn alias_member(scope: &mut Scope, ty: &Ty) -> String {
    let model = scope.names.model;
    let is_union = |id| matches!(model.def(id).kind, Kind::Union(_));
    match ty {
        Ty::List(item) if ty.named().is_some_and(is_union) => {
            format!("list[\"{}\"]", scope.annotation(item))
        }
        Ty::Map(item) if ty.named().is_some_and(is_union) => {
            format!("dict[str, \"{}\"]", scope.annotation(item))
        }
        _ => scope.annotation(ty),
    }
}
