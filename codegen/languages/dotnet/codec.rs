//! The C# expressions that decode and encode a value of each type.

use super::escape::literal;
use super::names::Names;
use crate::schema::model::{Field, Ty};

/// What follows `As` or `Put` in the name of the runtime's method for `ty`, if it has one.
fn primitive(ty: &Ty) -> Option<&'static str> {
    Some(match ty {
        Ty::Any => "Any",
        Ty::AnyButNull => "AnyButNull",
        Ty::Null => "Null",
        Ty::Bool => "Boolean",
        Ty::Integer => "Integer",
        Ty::Number => "Number",
        Ty::String => "String",
        Ty::Instant => "Instant",
        Ty::Map(value) if **value == Ty::Any => "AnyMap",
        _ => return None,
    })
}

/// `<T>` for a call that holds lambdas several deep, and else nothing. To infer `T`, the compiler
/// binds a lambda more than once, so its time would double with each level.
fn type_argument(names: &Names, inner: &Ty) -> String {
    let levels = std::iter::successors(container(inner), |(_, inner)| container(inner));
    if levels.count() < 3 {
        return String::new();
    }
    format!("<{}>", names.spell(inner, &[]))
}

/// The calls on a `HookValue` that decode it.
pub fn read(names: &Names, ty: &Ty) -> String {
    let call = |method: &str, inner: &Ty| {
        let argument = type_argument(names, inner);
        format!("{method}{argument}({})", reader(names, inner))
    };
    match (primitive(ty), ty) {
        (Some(name), _) => format!("As{name}()"),
        (_, Ty::List(item)) => call("AsList", item),
        (_, Ty::Map(value)) => call("AsMap", value),
        (_, Ty::Nullable(inner)) => format!("OrNull()?.{}", read(names, inner)),
        _ => format!("As({})", reader(names, ty)),
    }
}

/// A function from a `HookValue` to the decoded value.
pub fn reader(names: &Names, ty: &Ty) -> String {
    match ty {
        Ty::Named(id) => format!("Read{}", names.of(*id)),
        _ => format!("value => value.{}", read(names, ty)),
    }
}

/// The call that encodes `value`.
pub fn write(names: &Names, ty: &Ty, value: &str) -> String {
    match container(ty) {
        Some((put, inner)) => {
            let argument = type_argument(names, inner);
            format!("{put}{argument}(writer, {value}, {})", writer(names, inner))
        }
        None => format!("{}(writer, {value})", writer(names, ty)),
    }
}

/// A function that encodes a value to a `Utf8JsonWriter`.
pub fn writer(names: &Names, ty: &Ty) -> String {
    match (primitive(ty), ty) {
        (Some(name), _) => format!("Put{name}"),
        (_, Ty::Named(id)) => format!("Write{}", names.of(*id)),
        _ => format!("(writer, value) => {}", write(names, ty, "value")),
    }
}

/// The runtime's method that encodes `ty` given a writer for what it holds, and what it holds.
fn container(ty: &Ty) -> Option<(&'static str, &Ty)> {
    match ty {
        Ty::List(item) => Some(("PutList", item)),
        Ty::Map(value) if primitive(ty).is_none() => Some(("PutMap", value)),
        Ty::Nullable(inner) => Some(("PutNullable", inner)),
        _ => None,
    }
}

/// Whether the field needs a `HookOptional` to tell absent from `null`. A `JsonElement` can hold
/// `null` by itself.
fn has_three_states(field: &Field) -> bool {
    !field.required && field.ty.accepts_null() && field.ty != Ty::Any
}

/// The type of a field's property.
pub fn field_type(names: &Names, field: &Field) -> String {
    let ty = names.spell(&field.ty, &[]);
    if field.required {
        ty
    } else if has_three_states(field) {
        format!("HookOptional<{ty}>")
    } else {
        format!("{ty}?")
    }
}

/// The expression that takes a field from the `HookFieldReader` called `fields`.
pub fn read_field(names: &Names, field: &Field) -> String {
    let (key, ty) = (literal(&field.wire), &field.ty);
    if field.required {
        format!("fields.Required({key}).{}", read(names, ty))
    } else if has_three_states(field) {
        format!("fields.Optional({key}, {})", reader(names, ty))
    } else if *ty == Ty::Any {
        format!("fields.Find({key})?.AsAny()")
    } else {
        format!("fields.Optional({key})?.{}", read(names, ty))
    }
}

/// The call that gives `value`'s `property` to the `HookFieldWriter` called `fields`.
pub fn write_field(names: &Names, field: &Field, property: &str) -> String {
    let key = literal(&field.wire);
    let method = if field.required {
        "Required"
    } else if has_three_states(field) {
        "IfSet"
    } else if field.ty == Ty::AnyButNull {
        return format!("fields.UnlessNull({key}, value.{property})");
    } else {
        "Optional"
    };
    let write = writer(names, &field.ty);
    format!("fields.{method}({key}, value.{property}, {write})")
}
