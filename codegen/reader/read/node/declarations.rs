//! The statements of a TypeScript file that declare something.

use super::serializers::Schemas;
use super::{imports, members, types};
use crate::reader::facts::{
    Base, FieldDecl, FileFacts, Form, Operand, Presence, TypeDecl, TypeExpr, Variant, Wire,
};
use crate::reader::read::expressions::{call, operand, string, unwrapped};
use crate::reader::read::items::{Item, items};
use crate::reader::read::tree::Node;

pub fn read(root: Node<'_>, facts: &mut FileFacts) {
    for item in items(root) {
        statement(&item, &[], false, facts);
    }
    // `type A = z.infer<typeof A>` only repeats the name of its value.
    facts.types.retain(
        |it| !matches!(&it.target, Some(TypeExpr::Named(path, _)) if *path == [it.name.clone()]),
    );
}

fn statement(item: &Item<'_>, scope: &[String], public: bool, facts: &mut FileFacts) {
    let node = item.node;
    match node.kind() {
        _ if node.is_too_deep() => {}
        "import_statement" => facts.imports.extend(imports::read(node)),
        "export_statement" => {
            facts.imports.extend(imports::read(node));
            node.field("declaration")
                .into_iter()
                .for_each(|it| statement(&item.at(it), scope, true, facts));
        }
        "ambient_declaration" | "expression_statement" => node
            .first()
            .into_iter()
            .for_each(|it| statement(&item.at(it), scope, public, facts)),
        "lexical_declaration" | "variable_declaration" => node
            .children()
            .into_iter()
            .for_each(|it| variable(&item.at(it), scope, public, facts)),
        "internal_module" | "module" => {
            let name = node
                .field("name")
                .filter(|it| string(*it).is_none())
                .map(|it| it.text().to_owned());
            let (inner, is_ambient) = (
                [scope, name.as_slice()].concat(),
                name.is_none() || node.source[item.extent.range()].contains("declare namespace"),
            );
            items(node.field("body"))
                .iter()
                .for_each(|it| statement(it, &inner, is_ambient, facts));
        }
        "function_declaration" | "function_signature" | "generator_function_declaration" => facts
            .functions
            .extend(members::function(item, node, public)),
        "interface_declaration"
        | "class_declaration"
        | "abstract_class_declaration"
        | "enum_declaration"
        | "type_alias_declaration" => {
            facts
                .types
                .extend(header(item, scope, public).map(|ty| declared_type(node, ty)));
        }
        _ => {}
    }
}

fn header(item: &Item<'_>, scope: &[String], public: bool) -> Option<TypeDecl> {
    let name = item.node.field("name").filter(|it| it.is_leaf())?;
    Some(TypeDecl {
        name: name.text().to_owned(),
        scope: scope.to_vec(),
        public,
        type_parameters: item
            .node
            .children_in("type_parameters")
            .iter()
            .map(|it| it.field_text("name").to_owned())
            .collect(),
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
        ..TypeDecl::default()
    })
}

fn declared_type(node: Node<'_>, mut ty: TypeDecl) -> TypeDecl {
    let base = |ty| Base {
        ty,
        flattened: false,
    };
    for clause in node
        .children()
        .into_iter()
        .flat_map(|it| it.flatten(&["class_heritage"]))
    {
        match clause.kind() {
            "extends_type_clause" => ty.bases.extend(
                clause
                    .children()
                    .into_iter()
                    .map(|it| base(types::read(Some(it)))),
            ),
            "extends_clause" => ty.bases.extend(
                clause
                    .field("value")
                    .map(|it| base(types::named(it, clause.field("type_arguments")))),
            ),
            "implements_clause" => ty.implements.extend(
                clause
                    .children()
                    .into_iter()
                    .map(|it| types::read(Some(it))),
            ),
            _ => {}
        }
    }
    match (node.kind(), node.field("body").or(node.field("value"))) {
        ("enum_declaration", body) => {
            (ty.form, ty.variants) = (Form::Enum, items(body).iter().filter_map(variant).collect())
        }
        ("type_alias_declaration", value) if value.is_none_or(|it| it.kind() != "object_type") => {
            match types::read(value) {
                // `Partial<{ ... }>` is one more way to write an interface of optional members.
                TypeExpr::Partial(ref inner) if let TypeExpr::Record(fields) = &**inner => {
                    let optional = |it: &FieldDecl| FieldDecl {
                        presence: Presence::Optional,
                        ..it.clone()
                    };
                    (ty.form, ty.fields) = (Form::Interface, fields.iter().map(optional).collect());
                }
                target => ty.target = Some(target),
            }
        }
        (kind, body) => {
            ty.partial = kind == "interface_declaration";
            ty.form = match kind {
                "class_declaration" => Form::Class,
                "abstract_class_declaration" => Form::AbstractClass,
                _ => Form::Interface,
            };
            body.into_iter().for_each(|it| members::read(it, &mut ty));
        }
    }
    if ty.target.is_some() {
        ty.form = Form::Alias;
    }
    ty
}

/// A member of an enum, or of an object of constants.
fn variant(item: &Item<'_>) -> Option<Variant> {
    let name = item
        .node
        .field("name")
        .or(item.node.field("key"))
        .unwrap_or(item.node);
    let value = item
        .node
        .field("value")
        .or_else(|| item.node.field("type")?.first()?.first());
    let wire = value
        .and_then(operand)
        .map_or(Wire::Derived, |it| Wire::Named(vec![it]));
    Some(Variant {
        name: members::key(name).0,
        wire,
        doc: item.doc(),
        at: name.extent(),
        extent: item.extent,
        ..Variant::default()
    })
}

fn variable(item: &Item<'_>, scope: &[String], public: bool, facts: &mut FileFacts) {
    let (value, annotation) = (item.node.field("value"), item.node.field("type"));
    if let Some(function) = value
        .map(unwrapped)
        .filter(|it| matches!(it.kind(), "arrow_function" | "function_expression"))
    {
        return facts
            .functions
            .extend(members::function(item, function, public));
    }
    let schemas = Schemas {
        imports: &facts.imports,
    };
    let schema = match (value, annotation) {
        (Some(value), _) if schemas.is_schema(value) => Some(schemas.read(value)),
        (None, Some(declared))
            if declared
                .first()
                .is_some_and(|it| it.field_text("name").contains("Zod")) =>
        {
            Some(types::read(annotation))
        }
        _ => None,
    };
    let described = header(item, scope, public).and_then(|ty| match schema {
        Some(schema) => Some(of_schema(
            TypeDecl {
                is_value: true,
                ..ty
            },
            schema,
        )),
        None => of_constants(
            TypeDecl {
                is_value: true,
                ..ty
            },
            value.or_else(|| annotation?.first())?,
        ),
    });
    match described {
        Some(ty) => facts.types.push(ty),
        None => facts.constants.extend(members::constant(item, public)),
    }
}

fn of_schema(mut ty: TypeDecl, schema: TypeExpr) -> TypeDecl {
    ty.serialization.library = Some("zod");
    let mut pending = match schema {
        TypeExpr::Record(_) | TypeExpr::Intersection(_) => vec![schema],
        other => {
            return TypeDecl {
                form: Form::Alias,
                target: Some(other),
                ..ty
            };
        }
    };
    while let Some(part) = pending.pop() {
        match part {
            TypeExpr::Intersection(all) => pending.extend(all.into_iter().rev()),
            TypeExpr::Record(fields) => {
                ty.fields
                    .retain(|it| fields.iter().all(|later| later.name != it.name));
                ty.fields.extend(fields);
            }
            base => ty.bases.push(Base {
                ty: base,
                flattened: false,
            }),
        }
    }
    ty
}

/// A list or an object of strings under `as const`, which serves as an enum.
fn of_constants(ty: TypeDecl, value: Node<'_>) -> Option<TypeDecl> {
    let frozen = call(value)
        .filter(|it| it.name == "freeze")
        .and_then(|it| it.arguments.first().copied());
    let is_fixed =
        frozen.is_some() || value.text().contains("as const") || value.kind().ends_with("_type");
    let literal = unwrapped(frozen.unwrap_or(value))
        .flatten(&["readonly_type"])
        .pop()
        .filter(|it| is_fixed && !it.is_leaf())?;
    match literal.kind() {
        "array" | "tuple_type" => {
            let values = literal
                .flatten(&["array", "tuple_type", "literal_type"])
                .into_iter()
                .map(|it| Some(TypeExpr::Literal(string(it)?.into())));
            Some(TypeDecl {
                form: Form::Alias,
                target: Some(TypeExpr::union(values.collect::<Option<Vec<_>>>()?)),
                ..ty
            })
        }
        "object" | "object_type" => {
            let variants: Vec<Variant> = items(literal).iter().filter_map(variant).collect();
            let is_text = |it: &Variant| matches!(&it.wire, Wire::Named(names) if matches!(names[0], Operand::Text(_)));
            variants.iter().all(is_text).then_some(TypeDecl {
                form: Form::Enum,
                variants,
                ..ty
            })
        }
        _ => None,
    }
}
