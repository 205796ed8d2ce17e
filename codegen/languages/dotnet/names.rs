//! The identifiers of a package.

use foldhash::HashSet;

use super::imports::own;
use crate::languages::Target;
use crate::schema::model::{Kind, Model, Ty, TypeId};
use crate::text::naming::{allocate, pascal};

/// The package's own types, except for the generic ones, which clash with nothing.
const RUNTIME: &str = "HookBuffer HookCodec HookContext HookDispatcher HookFailure HookFieldReader \
    HookObjectView HookReply HookReplyError HookRequest HookRoute HookSessions HookText HookValue";

/// What every payload type declares, inherits or refers to, or a record may not declare.
const COMMON: &str = "Clone Deconstruct EqualityContract Equals Finalize FromJson GetHashCode \
    GetType HookCodec MemberwiseClone PrintMembers ReferenceEquals ToJson ToString WriteTo";
const OBJECT: &str = "AdditionalProperties";
const ENUM: &str = "FromWireValue IsKnown WireValue";
const UNION: &str = "Unknown";

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const \
    continue decimal default delegate do double else enum event explicit extern false finally \
    fixed float for foreach goto if implicit in int interface internal is lock long namespace new \
    null object operator out override params private protected public readonly ref return sbyte \
    sealed short sizeof stackalloc static string struct switch this throw true try typeof uint \
    ulong unchecked unsafe ushort using virtual void volatile while";

pub struct Names {
    pub namespace: String,
    /// One for each of [`Model::types`].
    pub types: Vec<String>,
    /// For each type, those of its fields, values or variants.
    pub members: Vec<Vec<String>>,
    /// The registration method of each of [`Model::hooks`].
    pub hooks: Vec<String>,
}

impl Names {
    pub fn new(model: &Model, target: &Target) -> Self {
        let reserved = [RUNTIME, COMMON, OBJECT, ENUM, UNION];
        let types = avoiding(&target.type_names(model), &reserved, "Type");
        let members = model.types.iter().zip(&types);
        let members = members.map(|(def, name)| match &def.kind {
            Kind::Object(object) => {
                let fields: Vec<_> = object.fields.iter().map(|field| &field.name).collect();
                avoiding(&fields, &[COMMON, OBJECT, name], "Value")
            }
            Kind::Enum(values) => {
                let values: Vec<_> = values.iter().map(|value| &value.wire).collect();
                avoiding(&values, &[COMMON, ENUM, name], "Value")
            }
            Kind::Union(union) => {
                let variants: Vec<_> = union.variants.iter().map(|case| &case.name).collect();
                avoiding(&variants, &[COMMON, UNION, "Value", name], "Case")
            }
        });
        let hooks: Vec<_> = model.hooks.iter().map(|hook| &hook.wire).collect();
        Self {
            namespace: target.namespace.clone(),
            members: members.collect(),
            hooks: allocate(&hooks, |words| format!("On{}", pascal(words))),
            types,
        }
    }

    /// The names that would hide a type of the base library.
    pub fn declared(&self, model: &Model) -> HashSet<&str> {
        let unions = model.types.iter().zip(&self.members);
        let unions = unions.filter(|(def, _)| matches!(def.kind, Kind::Union(_)));
        let variants = unions.flat_map(|(_, variants)| variants);
        let names = self.types.iter().chain(variants).map(String::as_str);
        names
            .chain(self.namespace.split('.'))
            .flat_map(|name| [name, name.strip_suffix("Attribute").unwrap_or(name)])
            .collect()
    }

    pub fn of(&self, id: TypeId) -> &str {
        &self.types[id.0]
    }

    /// `ty` as it is written where the nested types `nested` are in scope.
    pub fn spell(&self, ty: &Ty, nested: &[String]) -> String {
        match ty {
            Ty::Any | Ty::AnyButNull => "JsonElement".to_owned(),
            Ty::Null => "object?".to_owned(),
            Ty::Bool => "bool".to_owned(),
            Ty::Integer => "long".to_owned(),
            Ty::Number => "double".to_owned(),
            Ty::String => "string".to_owned(),
            Ty::Instant => "DateTimeOffset".to_owned(),
            Ty::List(item) => format!("IReadOnlyList<{}>", self.spell(item, nested)),
            Ty::Map(value) => format!("IReadOnlyDictionary<string, {}>", self.spell(value, nested)),
            Ty::Nullable(inner) => format!("{}?", self.spell(inner, nested)),
            Ty::Named(id) if nested.contains(&self.types[id.0]) => {
                format!("global::{}.{}", self.namespace, self.of(*id))
            }
            Ty::Named(id) => own(self.of(*id)),
        }
    }
}

/// Whether `name` can stand between the dots of a namespace.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !lists(KEYWORDS, name)
}

/// Distinct `PascalCase` identifiers, with `suffix` on those that a `reserved` list holds.
fn avoiding(names: &[impl AsRef<str>], reserved: &[&str], suffix: &str) -> Vec<String> {
    allocate(names, |words| {
        let mut name = pascal(words);
        while reserved.iter().any(|list| lists(list, &name)) {
            name.push_str(suffix);
        }
        name
    })
}

fn lists(list: &str, name: &str) -> bool {
    list.contains(name) && list.split(' ').any(|entry| entry == name)
}
