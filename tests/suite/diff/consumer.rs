//! The ordinary handlers of a schema in each language, as a program in which every line belongs
//! to one hook.

use std::collections::BTreeSet;

use hookgen::internal::languages::Api;
use hookgen::internal::languages::LangExt;
use hookgen::internal::schema::model::{
    Direction, Field, Hook, Kind, Model, Object, Ty, TypeId, Union,
};
use hookgen::internal::text::lang::Lang;
use regex::Regex;
use serde_json::Value;

use crate::support;

/// How a language writes each statement. `$T` is a type, `$m` its member, `$V` the member's type,
/// `$O` an output, `$n` a number of its own and `$b` a body.
struct Dialect {
    head: &'static str,
    statement: &'static str,
    tail: &'static str,
    handle: &'static str,
    listen: &'static str,
    read: &'static str,
    mention: &'static str,
    build: &'static str,
    set: &'static str,
    extra: &'static str,
    set_extra: &'static str,
    value: &'static str,
    wrap: &'static str,
    unwrap: &'static str,
}

const RUST: Dialect = Dialect {
    head: "#![allow(warnings)]\nuse std::{collections::BTreeMap, time::SystemTime};\n\
        use copilot_hooks::{Hooks, types::*};\nuse serde_json::{Map, Value};\n\
        fn any<T>() -> T { unreachable!() }\n",
    statement: "fn f$n() { $b }",
    tail: "fn main() {}\n",
    handle: "Hooks::builder().$m(|_: $T, _| async { Ok(Some(any::<$O>())) });",
    listen: "Hooks::builder().$m(|_: $T, _| async { Ok(()) });",
    read: "let _: $V = any::<$T>().$m;",
    mention: "let _ = any::<$T>().$m;",
    build: "$T::new$b;",
    set: ".with_$m(any::<$V>())",
    extra: "extra",
    set_extra: "any::<$T>().extra = any::<$V>();",
    value: "$T::$m;",
    wrap: "$T::$m(any::<$V>());",
    unwrap: "if let $T::$m(it) = any::<$T>() { let _: $V = it; }",
};

const NODE: Dialect = Dialect {
    head: "import * as h from \"copilot-hooks\";\ndeclare function any<T>(): T;\n",
    statement: "$b",
    tail: "",
    handle: "new h.HookDispatcher().$m((_: $T): $O => any<$O>());",
    listen: "new h.HookDispatcher().$m((_: $T): void => undefined);",
    read: "void ((): $V => any<$T>()[$m]);",
    mention: "void any<$T>()[$m];",
    build: "void ((): $T => ({ $b }));",
    set: "$m: any<$V>(), ",
    extra: "h.extraProperties",
    set_extra: "any<$T>()[h.extraProperties] = any<$V>();",
    value: "void ((): $T => $m);",
    wrap: "void ((): $T => any<$V>());",
    unwrap: "void any<$V>();",
};

const PYTHON: Dialect = Dialect {
    head: "# mypy: warn-unreachable=False, disable-error-code=\"deprecated\"\n\
        from datetime import datetime\nfrom typing import cast\nfrom copilot_hooks import *\n",
    statement: "def f$n() -> None:\n    $b",
    tail: "",
    handle: "def on(_: $T, __: HookContext) -> $O: raise OSError\n    Hooks().$m(on)",
    listen: "def on(_: $T, __: HookContext) -> None: raise OSError\n    Hooks().$m(on)",
    read: "it: $V = cast('$T', 0).$m",
    mention: "print(cast('$T', 0).$m)",
    build: "$T($b)",
    set: "$m=cast('$V', ...), ",
    extra: "extra_properties",
    set_extra: "cast('$T', 0).extra_properties = cast('$V', 0)",
    value: "print($T.$m)",
    wrap: "it: $T = cast('$V', ...)",
    unwrap: "cast('$V', ...)",
};

const GO: Dialect = Dialect {
    head: "package main\nimport (\"context\"; \"time\"; . \"example.com/copilot-hooks\")\n\
        var _ time.Time\nfunc zero[T any]() (it T) { return }\n",
    statement: "func _() { $b }",
    tail: "func main() {}\n",
    handle: "new(Dispatcher).$m(func(context.Context, *HookSession, *$T) (*$O, error) { return nil, nil })",
    listen: "new(Dispatcher).$m(func(context.Context, *HookSession, *$T) error { return nil })",
    read: "var _ $V = zero[$T]().$m",
    mention: "_ = zero[$T]().$m",
    build: "_ = $T{$b}",
    set: "$m: zero[$V](), ",
    extra: "ExtraFields",
    set_extra: "_ = $T{ExtraFields: zero[$V]()}",
    value: "var _ $T = $m",
    wrap: "_ = $T{$m: zero[$V]()}",
    unwrap: "var _ $V = zero[$T]().$m",
};

const DOTNET: Dialect = Dialect {
    head: "#pragma warning disable CS0618\nusing System.Text.Json;\nusing Copilot.Hooks;\n\
        static class Program {\nstatic T Any<T>() => default!;\n",
    statement: "static void F$n() { $b }",
    tail: "static void Main() {}\n}\n",
    handle: "new HookDispatcher().$m(($T i, HookContext c, CancellationToken t) => { return Any<ValueTask<$O?>>(); });",
    listen: "new HookDispatcher().$m(($T i, HookContext c, CancellationToken t) => ValueTask.CompletedTask);",
    read: "$V it = Any<$T>().$m;",
    mention: "_ = Any<$T>().$m;",
    build: "_ = new $T { $b };",
    set: "$m = Any<$V>(), ",
    extra: "AdditionalProperties",
    set_extra: "_ = Any<$T>() with { AdditionalProperties = Any<$V>() };",
    value: "_ = $T.$m;",
    wrap: "_ = new $T.$m(Any<$V>());",
    unwrap: "if (Any<$T>() is $T.$m variant) { $V it = variant.Value; }",
};

const JAVA: Dialect = Dialect {
    head: "import com.fasterxml.jackson.databind.*;\nimport com.fasterxml.jackson.databind.node.*;\n\
        import copilot.hooks.*;\nimport java.time.*;\nimport java.util.*;\nimport java.util.concurrent.*;\n\
        final class Main {\nstatic <T> T any() { return null; }\n",
    statement: "static void f$n() { $b }",
    tail: "}\n",
    handle: "HookDispatcher.builder().$m(($T i, HookContext c) -> Main.<CompletableFuture<$O>>any());",
    listen: "HookDispatcher.builder().$m(($T i, HookContext c) -> Main.<CompletableFuture<Void>>any());",
    read: "$V it = Main.<$T>any().$m();",
    mention: "Main.<$T>any().$m();",
    build: "var builder = $T.builder(); $b builder.build();",
    set: "{ $V it = any(); builder.$m(it); } ",
    extra: "additionalProperties",
    set_extra: "$V it = any(); $T.builder().putAdditionalProperty(\"\", it);",
    value: "Object it = $T.$m;",
    wrap: "$V it = any(); $T.$m(it);",
    unwrap: "$V it = Main.<$T>any().$m();",
};

pub struct Consumer {
    pub text: String,
    /// The hook of each line, if it has one.
    pub hooks: Vec<Option<String>>,
}

struct Writer<'a> {
    lang: &'static str,
    dialect: &'static Dialect,
    model: &'a Model,
    api: Api,
    /// The API if every property were required, which tells the types of values. Each object has
    /// two more members here: the map of its extra properties, and one of its values.
    values: Api,
    type_name: Regex,
}

pub fn consumer(lang: Lang, schema: &Value) -> Consumer {
    let dialect = match lang.id() {
        "rust" => &RUST,
        "node" => &NODE,
        "python" => &PYTHON,
        "go" => &GO,
        "dotnet" => &DOTNET,
        _ => &JAVA,
    };
    let (model, target) = (support::model(schema), support::target(lang));
    let writer = Writer {
        lang: lang.id(),
        dialect,
        model: &model,
        api: lang.emitter().api(&model, &target),
        values: lang
            .emitter()
            .api(&all_required(support::model(schema)), &target),
        type_name: Regex::new(r"\b[A-Z]\w+").unwrap(),
    };
    let mut text = dialect.head.to_owned();
    let mut hooks = vec![None; text.lines().count()];
    for (hook, method) in model.hooks.iter().zip(&writer.api.hooks) {
        for body in writer.hook(hook, method) {
            let statement = dialect.statement.replace("$n", &hooks.len().to_string());
            for line in statement.replace("$b", &body).lines() {
                text.extend([line, "\n"]);
                hooks.push(Some(hook.wire.clone()));
            }
        }
    }
    Consumer {
        text: text + dialect.tail,
        hooks,
    }
}

fn all_required(mut model: Model) -> Model {
    for def in &mut model.types {
        let Kind::Object(Object { fields, extra }) = &mut def.kind else {
            continue;
        };
        for (name, ty) in [
            ("zzMap", Ty::Map(Box::new(extra.clone()))),
            ("zzValue", extra.clone()),
        ] {
            fields.push(Field {
                wire: name.to_owned(),
                name: name.to_owned(),
                ty,
                required: true,
                constant: None,
                doc: Default::default(),
                span: def.span,
                alias: None,
                combine: None,
            });
        }
        fields.iter_mut().for_each(|field| field.required = true);
    }
    model
}

/// `inner` of `wrapper<inner>`, or else `ty`.
fn unwrapped<'a>(ty: &'a str, wrapper: &str) -> &'a str {
    let inner = ty
        .strip_prefix(wrapper)
        .and_then(|rest| rest.strip_suffix('>'));
    inner.unwrap_or(ty)
}

impl Writer<'_> {
    fn qualified(&self, ty: &str) -> String {
        match self.lang {
            "node" => self
                .type_name
                .replace_all(ty, "h.$0")
                .replace("h.Date", "Date"),
            _ => ty.to_owned(),
        }
    }

    fn fill(&self, template: &str, id: TypeId, member: &str, ty: &str) -> String {
        template
            .replace("$T", &self.qualified(&self.api.types[id.0].name))
            .replace("$V", &self.qualified(ty))
            .replace("$m", member)
    }

    fn hook(&self, hook: &Hook, method: &str) -> Vec<String> {
        let template = match hook.output {
            Some(id) => {
                (self.dialect.handle).replace("$O", &self.qualified(&self.api.types[id.0].name))
            }
            None => self.dialect.listen.to_owned(),
        };
        let mut all = vec![self.fill(&template, hook.input, method, "")];
        for (direction, payload) in hook.payloads() {
            let (mut pending, mut seen) = (vec![payload], BTreeSet::new());
            while let Some(id) = pending.pop() {
                if !seen.insert(id) {
                    continue;
                }
                let kind = &self.model.def(id).kind;
                pending.extend(kind.members().into_iter().filter_map(Ty::named));
                let members = self.api.types[id.0].members.iter();
                all.extend(match (kind, direction) {
                    (Kind::Object(_), Direction::Input) => self.reads(id),
                    (Kind::Object(object), Direction::Output) => self.builds(id, object),
                    (Kind::Union(union), _) => self.variants(id, union, direction),
                    (Kind::Enum(_), _) => members
                        .map(|it| self.fill(self.dialect.value, id, &it.name, ""))
                        .collect(),
                });
            }
        }
        all
    }

    fn property(&self, id: TypeId, at: usize) -> String {
        let name = &self.api.types[id.0].members[at].name;
        if self.lang == "node" {
            format!("{name:?}")
        } else {
            name.clone()
        }
    }

    fn reads(&self, id: TypeId) -> Vec<String> {
        let members = &self.api.types[id.0].members;
        let absent = if self.lang == "node" {
            " | undefined"
        } else {
            ""
        };
        let extras = format!(
            "{}{absent}",
            self.values.types[id.0].members[members.len()].ty
        );
        let read = |at: usize| {
            self.fill(
                self.dialect.read,
                id,
                &self.property(id, at),
                &members[at].ty,
            )
        };
        let extra = self.fill(self.dialect.read, id, self.dialect.extra, &extras);
        (0..members.len()).map(read).chain([extra]).collect()
    }

    fn builds(&self, id: TypeId, object: &Object) -> Vec<String> {
        let value = |at: usize| {
            let ty = &self.values.types[id.0].members[at].ty;
            match self.lang {
                "go" if at < object.fields.len() => &self.api.types[id.0].members[at].ty,
                "java" => unwrapped(ty, "Optional<"),
                _ => unwrapped(ty, "Box<"),
            }
        };
        let settable = |required: bool| {
            let fields = object.fields.iter().enumerate();
            let fields = fields.filter(move |(_, field)| field.required == required);
            fields.filter(|(_, field)| field.constant.is_none() || self.lang == "node")
        };
        let set = |(at, _): (usize, &Field)| {
            self.fill(self.dialect.set, id, &self.property(id, at), value(at))
        };
        let required: String = if self.lang == "rust" {
            let arguments = settable(true).map(|(at, _)| format!("any::<{}>(),", value(at)));
            format!("({})", String::from_iter(arguments))
        } else {
            settable(true).map(set).collect()
        };
        let full = required.clone() + &String::from_iter(settable(false).map(set));
        let build = self.fill(self.dialect.build, id, "", "");
        let count = object.fields.len();
        let extra = value(count + usize::from(self.lang == "java"));
        let mention = |at| self.fill(self.dialect.mention, id, &self.property(id, at), "");
        let mut all = vec![build.replace("$b", &required), build.replace("$b", &full)];
        all.push(self.fill(self.dialect.set_extra, id, "", extra));
        all.extend((0..count).map(mention));
        all
    }

    fn variants(&self, id: TypeId, union: &Union, direction: Direction) -> Vec<String> {
        let members = self.api.types[id.0].members.iter().zip(&union.variants);
        let statements = members.map(|(member, variant)| {
            let (name, ty) = (&member.name, &member.ty);
            match (direction, self.lang, &union.tag) {
                (Direction::Output, "java", _) => self.fill(
                    self.dialect.wrap,
                    id,
                    &name.replacen("as", "of", 1),
                    unwrapped(ty, "Optional<"),
                ),
                (Direction::Output, ..) => self.fill(self.dialect.wrap, id, name, ty),
                (_, "node", Some(tag)) => {
                    let test = format!(
                        "void ((it: $T): $V | false => it.{tag} === {:?} && it);",
                        variant.tags[0]
                    );
                    self.fill(&test, id, "", ty)
                }
                (_, "python", _) if matches!(variant.ty, Ty::Integer | Ty::Number) => {
                    let test =
                        "it = cast('$T', ...)\n    if isinstance(it, int | float): n: $V = it";
                    self.fill(test, id, "", ty)
                }
                _ => self.fill(self.dialect.unwrap, id, name, ty),
            }
        });
        statements.collect()
    }
}
