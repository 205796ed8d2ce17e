//! Checks and starts a program that uses a generated package.

use std::process::Command;

use super::names::Names;
use super::{Python, hooks};
use crate::languages::workspace::Workspace;
use crate::languages::{Files, Target, Toolchain, render};
use crate::schema::model::Model;
use crate::text::process::run;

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
        .env_remove("PYTHONOPTIMIZE")
        .env_remove("PYTHONUNBUFFERED");
    command
}
