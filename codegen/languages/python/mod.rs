//! Python.

mod codec;
mod compat;
mod escape;
mod hooks;
mod layout;
mod names;
mod package;
mod stdlib;
mod types;

use std::process::Command;

use super::{Api, Emitter, Files, MemberApi, Setting, Target, Toolchain, TypeApi, render};
use crate::languages::workspace::Workspace;
use crate::schema::model::{Kind, Model, TypeDef};
use crate::text::naming::snake;
use crate::text::process::run;
use names::{Names, Scope, is_keyword, members};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Compiles the project, and imports the package so that a fault in it fails the build.
const BUILD: &str = "\
import compileall, importlib, pathlib, sys
if sys.version_info < (3, 11):
    sys.exit('the package needs Python 3.11 or later, and this is ' + sys.version)
if not compileall.compile_dir('.', quiet=1):
    sys.exit(1)
for init in pathlib.Path('package/src').rglob('__init__.py'):
    importlib.import_module('.'.join(init.parts[2:-1]))
";

pub struct Python;

impl Emitter for Python {
    fn default_names(&self, project: &[String]) -> (String, String) {
        let module = snake(project);
        let suffix = self
            .refuse(Setting::Namespace, &module)
            .map_or("", |_| "_hooks");
        (project.join("-"), module + suffix)
    }

    fn refuse(&self, setting: Setting, value: &str) -> Option<&'static str> {
        let alphanumeric = |c: char| c.is_ascii_alphanumeric();
        match setting {
            Setting::Package => {
                let legal = value.starts_with(alphanumeric)
                    && value.ends_with(alphanumeric)
                    && value.chars().all(|c| alphanumeric(c) || "._-".contains(c));
                (!legal).then_some(
                    "a distribution name is letters and digits, with `.`, `_` or `-` between them",
                )
            }
            Setting::Namespace if value.split('.').next().is_some_and(stdlib::has) => {
                Some("the standard library has a module of this name")
            }
            Setting::Namespace => {
                let legal = value.split('.').all(|part| {
                    part.starts_with(|c: char| !c.is_ascii_digit())
                        && part.chars().all(|c| alphanumeric(c) || c == '_')
                        && !is_keyword(part)
                });
                (!legal).then_some("a module name is identifiers, not keywords, joined by `.`")
            }
        }
    }

    fn emit(&self, model: &Model, target: &Target) -> Files {
        package::files(&Names::new(model, target), target)
    }

    fn api(&self, model: &Model, target: &Target) -> Api {
        let names = Names::new(model, target);
        let mut scope = Scope::new(&names);
        let describe = |(def, name): (&TypeDef, &String)| {
            let types: Vec<String> = match &def.kind {
                Kind::Object(it) => it.fields.iter().map(|field| scope.field(field)).collect(),
                Kind::Enum(values) => vec![String::new(); values.len()],
                Kind::Union(it) => it
                    .variants
                    .iter()
                    .map(|it| scope.annotation(&it.ty))
                    .collect(),
            };
            // A variant has no name in Python but that of its type.
            let names = match def.kind {
                Kind::Union(_) => types.clone(),
                _ => members(&def.kind),
            };
            let members = names.into_iter().zip(types);
            TypeApi {
                name: name.clone(),
                members: members.map(|(name, ty)| MemberApi { name, ty }).collect(),
            }
        };
        Api {
            types: model.types.iter().zip(&names.types).map(describe).collect(),
            hooks: names.hooks.clone(),
        }
    }
}

impl Toolchain for Python {
    fn tools(&self) -> &'static [&'static str] {
        &[PYTHON]
    }

    fn test_program(&self, model: &Model, target: &Target) -> String {
        let names = Names::new(model, target);
        render(&hooks::TestProgram::new(&names, &target.namespace))
    }

    fn project(&self, _: &Target, main: String) -> Files {
        vec![("__main__.py".to_owned(), main)]
    }

    fn build(&self, workspace: &Workspace) -> Result<(), String> {
        run(python(workspace).args(["-W", "error", "-c", BUILD])).map(drop)
    }

    fn start(&self, workspace: &Workspace) -> Command {
        let mut command = python(workspace);
        command.arg(workspace.dir.join("__main__.py"));
        command
    }
}

/// An interpreter that sees the package and the standard library, and nothing installed.
fn python(workspace: &Workspace) -> Command {
    let mut command = workspace.command(PYTHON);
    command
        .arg("-S")
        .env("PYTHONPATH", workspace.dir.join("package/src"))
        .env("PYTHONUTF8", "1")
        .env_remove("PYTHONOPTIMIZE");
    command
}
