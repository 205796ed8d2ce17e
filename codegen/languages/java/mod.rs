//! Java 17, with Jackson 2.

mod build;
mod compat;
mod escape;
mod hooks;
mod imports;
mod limits;
mod manifest;
mod names;
mod package;
mod types;

use self::imports::Scope;
use self::types::{Access, Types};
use super::{Api, Emitter, Files, MemberApi, Setting, Target, TypeApi};
use crate::schema::model::{Kind, Model, TypeDef};

pub struct Java;

impl Emitter for Java {
    fn default_names(&self, project: &[String]) -> (String, String) {
        (project.join("-"), names::namespace(project))
    }

    fn refuse(&self, setting: Setting, value: &str) -> Option<&'static str> {
        match setting {
            Setting::Package => (!manifest::is_coordinates(value)).then_some(
                "a Maven package is `artifact` or `group:artifact`, in letters, digits, `.`, `_` \
                 and `-`",
            ),
            Setting::Namespace => (!names::is_namespace(value)).then_some(
                "a Java package is ASCII identifiers joined by dots, of which none is a keyword \
                 and the first is not `java`",
            ),
        }
    }

    fn emit(&self, model: &Model, target: &Target) -> Files {
        package::files(model, target)
    }

    fn api(&self, model: &Model, target: &Target) -> Api {
        let names = &names::types(model, target);
        let types = Types { model, names };
        let scope = Scope::of(target, names);
        let class = |(def, name): (&TypeDef, &String)| TypeApi {
            name: name.clone(),
            members: members(&types, &scope, &def.kind),
        };
        let stems = names::hooks(model);
        Api {
            hooks: stems.iter().map(|stem| hooks::method(stem)).collect(),
            types: model.types.iter().zip(names).map(class).collect(),
        }
    }

    fn limit_passed_by(&self, kind: &Kind) -> Option<&'static str> {
        limits::is_too_large(kind)
            .then_some("the JVM limits the code that initializes a class to 64 KiB")
    }
}

/// The accessors or constants of one class.
fn members(types: &Types, scope: &Scope, kind: &Kind) -> Vec<MemberApi> {
    let member = |(index, name): (usize, String)| {
        let (name, ty) = match kind {
            Kind::Object(object) => {
                let field = &object.fields[index];
                (name, Access::of(field).read_type(&types.spell(&field.ty)))
            }
            Kind::Enum(_) => (name, String::new()),
            Kind::Union(union) => {
                let boxed = types.spell(&union.variants[index].ty).boxed;
                (format!("as{name}"), format!("Optional<{boxed}>"))
            }
        };
        let (ty, _) = scope.resolve(&ty);
        MemberApi { name, ty }
    };
    let names = names::members(kind).into_iter();
    names.enumerate().map(member).collect()
}
