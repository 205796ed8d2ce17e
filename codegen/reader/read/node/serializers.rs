//! The schemas of zod, and of libraries with the same vocabulary, such as valibot and TypeBox.

use super::members::{key, without_undefined};
use super::types;
use crate::reader::facts::{FieldDecl, Import, Omitted, Presence, TypeExpr};
use crate::reader::read::expressions::{Call, call, path, string, unwrapped};
use crate::reader::read::items::items;
use crate::reader::read::tree::Node;

const LIBRARIES: &[&str] = &["zod", "valibot", "@sinclair/typebox", "typebox"];

/// Reads the values of one file that describe types.
pub struct Schemas<'s> {
    pub imports: &'s [Import],
}

impl Schemas<'_> {
    fn is_library(&self, node: Node<'_>) -> bool {
        let name = node
            .text()
            .trim_end_matches(".coerce")
            .trim_end_matches(".iso");
        let is_known = |import: &Import| {
            LIBRARIES.iter().any(|it| {
                import
                    .module
                    .strip_prefix(it)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            })
        };
        name == "z"
            || self
                .imports
                .iter()
                .any(|it| it.alias == name && is_known(it))
    }

    /// Whether a value is a schema: it starts from the library, or reshapes another object schema.
    pub fn is_schema(&self, value: Node<'_>) -> bool {
        let mut node = unwrapped(value);
        while let Some(Call {
            receiver: Some(receiver),
            name,
            ..
        }) = call(node)
        {
            if self.is_library(receiver)
                || (matches!(name, "extend" | "merge" | "omit" | "pick" | "partial")
                    && receiver.text().ends_with("Schema"))
                || (name == "extend" && self.imports.iter().any(|it| it.alias == "z"))
            {
                return true;
            }
            node = receiver;
        }
        false
    }

    pub fn read(&self, value: Node<'_>) -> TypeExpr {
        let node = unwrapped(value);
        match call(node) {
            _ if node.is_too_deep() => TypeExpr::opaque("nested too deeply"),
            Some(Call {
                receiver: Some(receiver),
                name,
                arguments,
            }) if self.is_library(receiver) => self.constructed(name, &arguments),
            Some(Call {
                receiver: Some(receiver),
                name,
                arguments,
            }) => self.refined(self.read(receiver), name, &arguments),
            None if node.kind() == "object" => self.shape(node),
            None if node.kind() == "arrow_function" => node
                .field("body")
                .map_or(TypeExpr::Unstated, |it| self.read(it)),
            _ => {
                let name = path(node).map(|it| {
                    it.strip_suffix(&["shape".to_owned()])
                        .unwrap_or(&it)
                        .to_vec()
                });
                name.map_or_else(
                    || TypeExpr::opaque("a computed schema"),
                    |it| TypeExpr::Named(it, Vec::new()),
                )
            }
        }
    }

    /// A call of the library itself, such as `z.string()`.
    fn constructed(&self, name: &str, arguments: &[Node<'_>]) -> TypeExpr {
        let argument = |at: usize| arguments.get(at).map_or(TypeExpr::Any, |it| self.read(*it));
        let listed = arguments
            .last()
            .map(|it| unwrapped(*it))
            .filter(|it| it.kind() == "array")
            .map(Node::children);
        match (name.to_lowercase().as_str(), listed) {
            ("string" | "email" | "url" | "uuid" | "datetime", _) => TypeExpr::String,
            ("number", _) => TypeExpr::Number,
            ("int" | "integer" | "bigint", _) => TypeExpr::Integer,
            ("boolean", _) => TypeExpr::Bool,
            ("date", _) => TypeExpr::Date,
            ("null", _) => TypeExpr::Null,
            ("undefined" | "void" | "never", _) => TypeExpr::Void,
            ("any" | "unknown" | "json", _) => TypeExpr::Any,
            ("literal", _) => arguments
                .first()
                .and_then(|it| types::literal(*it))
                .unwrap_or_else(|| argument(0)),
            ("enum" | "picklist", Some(values)) => TypeExpr::union(
                values
                    .into_iter()
                    .map(|it| types::literal(it).unwrap_or_else(|| self.read(it))),
            ),
            ("union" | "discriminatedunion" | "variant", Some(all)) => {
                TypeExpr::union(all.into_iter().map(|it| self.read(it)))
            }
            ("intersection", _) => TypeExpr::Intersection(vec![argument(0), argument(1)]),
            ("array", _) => TypeExpr::list(argument(0)),
            ("record", _) => TypeExpr::map(
                TypeExpr::String,
                argument(arguments.len().saturating_sub(1)),
            ),
            (wrapper @ ("optional" | "nullable" | "nullish" | "partial"), _) => {
                self.refined(argument(0), wrapper, &[])
            }
            (
                "object" | "strictobject" | "looseobject" | "lazy" | "enum" | "nativeenum" | "pipe",
                _,
            ) => argument(0),
            _ => TypeExpr::opaque("a custom schema"),
        }
    }

    /// A method of a schema, such as `.optional()`.
    fn refined(&self, ty: TypeExpr, name: &str, arguments: &[Node<'_>]) -> TypeExpr {
        let other = || arguments.first().map_or(TypeExpr::Any, |it| self.read(*it));
        let keys = || {
            arguments
                .iter()
                .flat_map(|it| it.children())
                .filter_map(|it| Some(key(it.field("key")?).0))
                .collect()
        };
        match name {
            "optional" | "default" | "catch" | "prefault" => TypeExpr::union([ty, TypeExpr::Void]),
            "nullable" => ty.nullable(),
            "nullish" => TypeExpr::union([ty, TypeExpr::Void, TypeExpr::Null]),
            "int" => TypeExpr::Integer,
            "array" => TypeExpr::list(ty),
            "or" => TypeExpr::union([ty, other()]),
            "extend" | "safeExtend" | "merge" | "and" => TypeExpr::Intersection(vec![ty, other()]),
            "partial" if arguments.is_empty() => TypeExpr::Partial(Box::new(ty)),
            "omit" => TypeExpr::Omit(Box::new(ty), keys()),
            "pick" => TypeExpr::Pick(Box::new(ty), keys()),
            _ => ty,
        }
    }

    fn shape(&self, object: Node<'_>) -> TypeExpr {
        let (mut parts, mut fields) = (Vec::new(), Vec::new());
        for item in items(object) {
            let Some(at) = item
                .node
                .field("key")
                .or(Some(item.node).filter(|it| it.is_leaf()))
            else {
                parts.extend(item.node.first().map(|it| self.read(it)));
                continue;
            };
            let value = item.node.field("value").unwrap_or(at);
            let described = value
                .find(|it| call(it).is_some_and(|it| it.name == "describe"))
                .into_iter()
                .find_map(|it| string(*call(it)?.arguments.first()?));
            fields.push(FieldDecl {
                doc: item.doc().or(described.map(str::to_owned)),
                extent: item.extent,
                ..field(at, self.read(value))
            });
        }
        match parts.is_empty() {
            true => TypeExpr::Record(fields),
            false => TypeExpr::Intersection([parts, vec![TypeExpr::Record(fields)]].concat()),
        }
    }
}

fn field(at: Node<'_>, ty: TypeExpr) -> FieldDecl {
    let ((name, wire), (ty, allows_undefined)) = (key(at), without_undefined(ty));
    let presence = if allows_undefined || ty == TypeExpr::Any {
        Presence::Optional
    } else {
        Presence::Required
    };
    FieldDecl {
        name,
        ty,
        public: true,
        read_as: wire.clone(),
        written_as: wire,
        presence,
        omitted: Omitted::WhenUnset,
        at: at.extent(),
        extent: at.extent(),
        ..FieldDecl::default()
    }
}

/// A schema as a declaration file has it, such as `z.ZodOptional<z.ZodString>`.
pub fn declared_schema(name: &str, arguments: &[Node<'_>]) -> Option<TypeExpr> {
    let argument = |at: usize| types::read(arguments.get(at).copied());
    let listed = |at: usize| match argument(at) {
        TypeExpr::Tuple(all) => TypeExpr::union(all.into_iter().map(|it| it.ty)),
        TypeExpr::Record(all) => TypeExpr::union(all.into_iter().map(|it| it.ty)),
        other => other,
    };
    Some(
        match name
            .strip_prefix("Zod")
            .or((name == "extendShape").then_some("Intersection"))?
        {
            "String" => TypeExpr::String,
            "Number" => TypeExpr::Number,
            "Boolean" => TypeExpr::Bool,
            "Date" => TypeExpr::Date,
            "Null" => TypeExpr::Null,
            "Any" | "Unknown" => TypeExpr::Any,
            "Optional" | "Default" | "Catch" => TypeExpr::union([argument(0), TypeExpr::Void]),
            "Nullable" => argument(0).nullable(),
            "Array" => TypeExpr::list(argument(0)),
            "Record" => TypeExpr::map(argument(0), argument(1)),
            "Intersection" => TypeExpr::Intersection(vec![argument(0), argument(1)]),
            "Enum" | "Union" => listed(0),
            "DiscriminatedUnion" => listed(usize::from(
                arguments
                    .first()
                    .is_some_and(|it| it.kind() == "literal_type"),
            )),
            "Object" | "Literal" | "NativeEnum" | "Effects" | "Lazy" | "Pipe" | "Readonly"
            | "Branded" | "Type" => argument(0),
            _ => return None,
        },
    )
}
