//! Java 17, with Jackson 2.

mod build;
mod compat;
mod escape;
mod hooks;
mod imports;
mod manifest;
mod names;
mod types;

use std::process::Command;

use self::imports::Scope;
use self::types::{Access, Types};
use super::{Api, Emitter, Files, MemberApi, Setting, Target, Toolchain, TypeApi};
use crate::languages::workspace::Workspace;
use crate::schema::model::{Kind, Model, TypeDef, TypeId};

/// Classes that are the same for every schema, with their names.
macro_rules! runtime {
    ($($class:literal),*) => {
        &[$(($class, include_str!(concat!("../../../templates/java/runtime/", $class, ".java")))),*]
    };
}

const COMMON: &[(&str, &str)] = runtime![
    "HookCodec",
    "HookException",
    "HookJson",
    "HookRoute",
    "HookShape",
    "HookUnion",
    "InvalidPayloadException",
    "NullableProperty"
];
const RPC: &[(&str, &str)] = runtime!["HookReply", "HookServer"];
const COMMAND: &[(&str, &str)] = runtime!["HookCommand"];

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
        let names = &names::types(model, target);
        let types = Types { model, names };
        let scope = Scope::new(&target.namespace, names);
        let mut folder = String::new();
        let mut files = Files::new();
        if !target.sources_only {
            folder = format!("src/main/java/{}/", target.namespace.replace('.', "/"));
            files = manifest::files(model, target, &scope, &folder);
        }
        let mut add = |name: &str, class: &str| {
            files.push((format!("{folder}{name}.java"), scope.file(class)));
        };
        let envelope = if model.state.is_some() { RPC } else { COMMAND };
        for (name, class) in COMMON.iter().chain(envelope) {
            add(name, class);
        }
        if let Some(state) = &model.state {
            add("HookContext", &hooks::context(state, names));
        }
        let dispatcher = hooks::dispatcher(model, &target.namespace, names);
        add("HookDispatcher", &dispatcher);
        for (index, name) in names.iter().enumerate() {
            add(name, &types.class(TypeId(index)));
        }
        files
    }

    fn api(&self, model: &Model, target: &Target) -> Api {
        let names = &names::types(model, target);
        let types = Types { model, names };
        let scope = Scope::new(&target.namespace, names);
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
}

impl Toolchain for Java {
    fn tools(&self) -> &'static [&'static str] {
        &["java", "javac", "mvn"]
    }

    fn test_program(&self, model: &Model, target: &Target) -> String {
        hooks::test_program(model, &target.namespace, &names::types(model, target))
    }

    fn project(&self, _: &Target, main: String) -> Files {
        vec![("Main.java".to_owned(), main)]
    }

    fn build(&self, workspace: &Workspace) -> Result<(), String> {
        build::build(workspace)
    }

    fn start(&self, workspace: &Workspace) -> Command {
        build::start(workspace)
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
