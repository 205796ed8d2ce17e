//! Go.

mod compat;
mod emit;
mod escape;
mod names;
mod view;

use std::env::consts::EXE_SUFFIX;
use std::process::Command;

use self::view::{Member, TypeView, Viewer};
use super::{Api, Emitter, Files, MemberApi, Setting, Target, Toolchain, TypeApi};
use crate::languages::workspace::Workspace;
use crate::schema::model::Model;
use crate::text::process::run;

pub struct Go;

impl Emitter for Go {
    fn default_names(&self, project: &[String]) -> (String, String) {
        // Go reserves paths without a dot for its standard library.
        let module = format!("example.com/{}", project.join("-"));
        let package = Some(project.concat()).filter(|name| names::is_package_name(name));
        (module, package.unwrap_or_else(|| "hooks".to_owned()))
    }

    fn refuse(&self, setting: Setting, value: &str) -> Option<&'static str> {
        match setting {
            Setting::Package => (!names::is_module_path(value)).then_some(
                "a Go module path is ASCII letters, digits and `-._~`, in parts separated by `/`, \
                 such as `example.com/acme/hooks`",
            ),
            Setting::Namespace => (!names::is_package_name(value)).then_some(
                "a Go package name is an ASCII identifier that can be imported: no keyword, \
                 `main`, `init` or `documentation`, and no `_test` at its end",
            ),
        }
    }

    fn emit(&self, model: &Model, target: &Target) -> Files {
        emit::package(model, target)
    }

    fn api(&self, model: &Model, target: &Target) -> Api {
        let viewer = Viewer::new(model, target);
        let member = |Member { name, ty, .. }| MemberApi { name, ty };
        let def = |TypeView { name, members, .. }| TypeApi {
            name,
            members: members.into_iter().map(member).collect(),
        };
        Api {
            types: viewer.types().into_iter().map(def).collect(),
            hooks: viewer.names.hooks,
        }
    }
}

impl Toolchain for Go {
    fn tools(&self) -> &'static [&'static str] {
        &["go"]
    }

    fn test_program(&self, model: &Model, target: &Target) -> String {
        emit::test_program(model, target)
    }

    fn project(&self, _: &Target, main: String) -> Files {
        // A `require` would need a version that suits the module path; a workspace needs none.
        let work = "go 1.24\n\nuse (\n\t.\n\t./package\n)\n";
        let module = "module hookgen.test/program\n\ngo 1.24\n";
        vec![
            ("go.work".to_owned(), work.to_owned()),
            ("go.mod".to_owned(), module.to_owned()),
            ("main.go".to_owned(), main),
        ]
    }

    fn build(&self, workspace: &Workspace) -> Result<(), String> {
        let mut go = workspace.command("go");
        go.args([
            "build",
            "-buildvcs=false",
            "-mod=readonly",
            "-o",
            &program(),
            ".",
        ]);
        // The user's settings for their own modules and targets do not apply to this program.
        for setting in ["GOWORK", "GOOS", "GOARCH"] {
            go.env_remove(setting);
        }
        run(&mut go).map(drop)
    }

    fn start(&self, workspace: &Workspace) -> Command {
        workspace.command(workspace.dir.join(program()))
    }
}

fn program() -> String {
    format!("program{EXE_SUFFIX}")
}
