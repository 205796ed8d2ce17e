//! The calls into the package's `_codec` module that read and write a value.

use super::layout::Expr;
use super::names::Names;
use crate::schema::model::{JsonType, Kind, Ty, Variant};

/// The expression that reads `value`, where a tag, a guard or its JSON type picks the variant.
pub fn read_at_once(names: &Names, tag: Option<&str>, variants: &[&Variant]) -> Option<Expr> {
    let read = |variant: &Variant| converter(names, &variant.ty, Way::Read);
    let value = std::iter::once(Expr::from("value"));
    if let Some(tag) = tag {
        let by_tag = variants
            .iter()
            .flat_map(|variant| variant.tags.iter().map(|tag| (tag, read(variant))));
        let arguments = value.chain([Expr::string(tag), Expr::dict(by_tag)]);
        return Some(Expr::codec("read_tagged", arguments));
    }
    if variants.iter().any(|variant| !variant.guards.is_empty()) {
        let guarded = variants.iter().map(|variant| {
            let guards = variant.guards.iter().map(|(key, it)| (key, Expr::json(it)));
            Expr::group("(", [read(variant), Expr::dict(guards)], ")")
        });
        return Some(Expr::codec("read_guarded", value.chain(guarded)));
    }
    let [only] = variants else { return None };
    Some(Expr::call(&read(only).into_name()?, value))
}

/// The statements that try each variant. Their list is annotated, or mypy would infer `object`.
pub fn read_in_turn(names: &Names, union: &str, kind: JsonType, variants: &[&Variant]) -> String {
    let list = format!("{}s", kind.name());
    let readers = variants
        .iter()
        .map(|it| converter(names, &it.ty, Way::Read));
    let target = format!("{list}: list[_codec.Converter[{union}]]");
    let declare = Expr::group("[", readers, "]").assigned(&target, 12);
    let read = Expr::codec("first_of", ["value".into(), format!("*{list}").into()]);
    format!("{declare}\n{}", read.after("return ").lines(12))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Read,
    Write,
}

/// The function that checks a value of `ty` and converts it from or to parsed JSON.
pub fn converter(names: &Names, ty: &Ty, way: Way) -> Expr {
    let plain = |function: &str| Expr::from(format!("_codec.{function}"));
    let around = |function, inner| Expr::codec(function, [converter(names, inner, way)]);
    match ty {
        Ty::Any => plain("json_value"),
        Ty::AnyButNull => plain("non_null"),
        Ty::Null => plain("null"),
        Ty::Bool => plain("boolean"),
        Ty::Integer => plain("integer"),
        Ty::Number => plain("number"),
        Ty::String => plain("string"),
        Ty::Instant if way == Way::Read => plain("read_instant"),
        Ty::Instant => plain("write_instant"),
        Ty::List(item) if **item == Ty::Any => plain("json_array"),
        Ty::Map(item) if **item == Ty::Any => plain("json_object"),
        Ty::List(item) => around("list_of", item),
        Ty::Map(item) => around("map_of", item),
        Ty::Nullable(inner) => around("nullable", inner),
        Ty::Named(id) => {
            let of_class = |function| Expr::codec(function, [names.types[id.0].as_str().into()]);
            match (&names.model.def(*id).kind, way) {
                (Kind::Enum(_), Way::Read) => of_class("read_enum"),
                (Kind::Enum(_), Way::Write) => of_class("write_enum"),
                (Kind::Object(_), Way::Write) => of_class("write_object"),
                (Kind::Union(_), Way::Write) => names.encoder(*id).into(),
                (_, Way::Read) => names.decoder(*id).into(),
            }
        }
    }
}
