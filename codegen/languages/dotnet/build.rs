//! Builds and starts a program with the .NET SDK alone: no NuGet source, and no build server.

use std::process::Command;

use askama::Template;

use super::{Dotnet, hooks};
use crate::languages::workspace::Workspace;
use crate::languages::{Files, Target, Toolchain, render};
use crate::schema::model::Model;
use crate::text::process::run;

/// Each of these ends the SDK's search for a file of its name in the folders above.
const BOUNDARY: &[(&str, &str)] = &[
    (".editorconfig", "root = true\n"),
    ("Directory.Build.props", "<Project />\n"),
    ("Directory.Build.rsp", ""),
    ("Directory.Build.targets", "<Project />\n"),
    ("Directory.Packages.props", "<Project />\n"),
    (
        "global.json",
        r#"{ "sdk": { "version": "8.0.100", "rollForward": "major" } }"#,
    ),
    (
        "nuget.config",
        "<configuration><packageSources><clear /></packageSources></configuration>\n",
    ),
];

#[derive(Template)]
#[template(path = "dotnet/program.csproj.j2")]
struct Project<'a> {
    target: &'a Target,
}

impl Toolchain for Dotnet {
    fn tools(&self) -> &'static [&'static str] {
        &["dotnet"]
    }

    fn test_program(&self, model: &Model, target: &Target) -> String {
        hooks::test_program(model, target)
    }

    fn project(&self, target: &Target, main: String) -> Files {
        let boundary = BOUNDARY.iter();
        let boundary = boundary.map(|&(name, text)| (name.to_owned(), text.to_owned()));
        let program = [
            (
                "HookgenProgram.csproj".to_owned(),
                render(&Project { target }),
            ),
            ("Program.cs".to_owned(), main),
        ];
        boundary.chain(program).collect()
    }

    fn build(&self, workspace: &Workspace) -> Result<(), String> {
        // An SDK brings the reference assemblies and the runtime of its own version only.
        let version = run(sdk(workspace).arg("--version"))?;
        let major = version.trim().split('.').next().unwrap_or_default();
        let mut build = sdk(workspace);
        build
            .args(["build", "HookgenProgram.csproj", "--output", "out"])
            .args(["--disable-build-servers", "--verbosity", "quiet"])
            .args(["-maxCpuCount:1", "-consoleLoggerParameters:NoSummary"])
            .args(["-p:TreatWarningsAsErrors=true", "-p:RunAnalyzers=false"])
            .args(["-p:DiscoverGlobalAnalyzerConfigFiles=false"])
            .arg(format!("-p:TargetFramework=net{major}.0"));
        if workspace.optimize {
            build.args(["--configuration", "Release"]);
        }
        run(&mut build).map(drop)
    }

    fn start(&self, workspace: &Workspace) -> Command {
        let mut command = workspace.command("dotnet");
        command.arg(workspace.dir.join("out/HookgenProgram.dll"));
        command
    }
}

fn sdk(workspace: &Workspace) -> Command {
    let mut command = workspace.command("dotnet");
    command.env("DOTNET_CLI_HOME", &workspace.shared).envs([
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
        ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "true"),
        ("DOTNET_ADD_GLOBAL_TOOLS_TO_PATH", "false"),
        ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
        ("DOTNET_NOLOGO", "1"),
        ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        // Profiling costs a short-lived compiler more than it gains.
        ("DOTNET_TieredPGO", "0"),
    ]);
    command
}
