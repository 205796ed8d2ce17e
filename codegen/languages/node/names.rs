//! The identifiers of a package, and how its types are spelled.

use foldhash::HashSet;

use super::escape;
use crate::languages::Target;
use crate::schema::model::{Field, Model, Object, Ty, TypeId};
use crate::text::naming::{allocate, pascal};

/// What the entry point exports beside the schema's types, and what JavaScript keeps for itself.
const RESERVED: &[&str] = &[
    "CheckedHandler",
    "CodecError",
    "DispatcherOptions",
    "EnumCodec",
    "HandlerOptions",
    "HandlerResult",
    "HookContext",
    "HookDispatcher",
    "HookError",
    "HookHandler",
    "HookListener",
    "HookReply",
    "HookResponse",
    "HookStreams",
    "Infinity",
    "JsonCodec",
    "JsonNonNull",
    "JsonObject",
    "JsonValue",
    "NaN",
    "StateStore",
    "UnknownValue",
    "UnknownVariant",
];

/// Every object seems to have these, so a property of such a name could never be absent.
const INHERITED: &[&str] = &[
    "__defineGetter__",
    "__defineSetter__",
    "__lookupGetter__",
    "__lookupSetter__",
    "__proto__",
    "constructor",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
    "toLocaleString",
    "toString",
    "valueOf",
];

pub struct Names {
    /// For each of [`Model::types`].
    pub types: Vec<String>,
    /// For each of [`Model::hooks`], the method that registers its handler.
    pub methods: Vec<String>,
    /// The global `Date`, which a type of the schema may hide.
    date: &'static str,
}

impl Names {
    pub fn new(model: &Model, target: &Target) -> Self {
        let types = allocate(&target.type_names(model), |words| match pascal(words) {
            name if RESERVED.contains(&name.as_str()) => name + "Type",
            name => name,
        });
        let wires: Vec<&str> = model.hooks.iter().map(|hook| hook.wire.as_str()).collect();
        let hides_date = types.iter().any(|name| name == "Date");
        Self {
            types,
            methods: allocate(&wires, |words| format!("on{}", pascal(words))),
            date: if hides_date {
                "globalThis.Date"
            } else {
                "Date"
            },
        }
    }

    pub fn of(&self, id: TypeId) -> &str {
        &self.types[id.0]
    }

    /// The TypeScript type.
    pub fn ty(&self, ty: &Ty) -> String {
        match ty {
            Ty::Any => "JsonValue".to_owned(),
            Ty::AnyButNull => "JsonNonNull".to_owned(),
            Ty::Null => "null".to_owned(),
            Ty::Bool => "boolean".to_owned(),
            Ty::Integer | Ty::Number => "number".to_owned(),
            Ty::String => "string".to_owned(),
            Ty::Instant => self.date.to_owned(),
            Ty::List(item) if matches!(**item, Ty::Nullable(_)) => format!("({})[]", self.ty(item)),
            Ty::List(item) => format!("{}[]", self.ty(item)),
            Ty::Map(entry) => self.map(entry),
            Ty::Nullable(inner) => format!("{} | null", self.ty(inner)),
            Ty::Named(id) => self.of(*id).to_owned(),
        }
    }

    /// The type of an object with any keys. Unlike a `Record`, it may stand in its own definition.
    pub fn map(&self, entry: &Ty) -> String {
        match entry {
            Ty::Any => "JsonObject".to_owned(),
            _ => format!("{{ [key: string]: {} }}", self.ty(entry)),
        }
    }

    /// The type that reading a field gives. A constant is a literal type, so that unions narrow.
    pub fn field_ty(&self, field: &Field) -> String {
        match &field.constant {
            Some(constant) => escape::literal(constant),
            None if field.required => self.ty(&field.ty),
            None => format!("{} | undefined", self.ty(&field.ty)),
        }
    }

    /// The expression that converts values of the type.
    pub fn codec(&self, ty: &Ty) -> String {
        let builtin = match ty {
            Ty::Any => "any",
            Ty::AnyButNull => "anyButNull",
            Ty::Null => "onlyNull",
            Ty::Bool => "boolean",
            Ty::Integer => "integer",
            Ty::Number => "number",
            Ty::String => "string",
            Ty::Instant => "instant",
            Ty::Map(entry) if **entry == Ty::Any => "anyObject",
            Ty::Map(entry) => return format!("codec.map({})", self.codec(entry)),
            Ty::List(item) => return format!("codec.list({})", self.codec(item)),
            Ty::Nullable(inner) => return format!("codec.nullable({})", self.codec(inner)),
            Ty::Named(id) => return self.of(*id).to_owned(),
        };
        format!("codec.{builtin}")
    }
}

/// The property name of each field. Any text can be one, so only an inherited or repeated name
/// changes, by trailing underscores.
pub fn properties(object: &Object) -> Vec<String> {
    let wanted: HashSet<&str> = object
        .fields
        .iter()
        .map(|field| field.name.as_str())
        .collect();
    let mut taken = HashSet::default();
    let name = |field: &Field| {
        let mut name = field.name.clone();
        while INHERITED.contains(&name.as_str())
            || (name != field.name && wanted.contains(name.as_str()))
            || !taken.insert(name.clone())
        {
            name.push('_');
        }
        name
    };
    object.fields.iter().map(name).collect()
}
