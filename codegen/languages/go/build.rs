//! Builds a one-file program against a generated package.

use std::env::consts::EXE_SUFFIX;
use std::process::Command;

use super::{Go, hooks};
use crate::languages::workspace::Workspace;
use crate::languages::{Files, Target, Toolchain};
use crate::schema::model::Model;
use crate::text::process::run;

impl Toolchain for Go {
    fn tools(&self) -> &'static [&'static str] {
        &["go"]
    }

    fn test_program(&self, model: &Model, target: &Target) -> String {
        hooks::test_program(model, target)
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
