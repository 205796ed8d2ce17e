//! `.pre-commit-hooks.yaml`, under the real pre-commit.

use hookgen::internal::text::process;

use super::*;

const VERSION: &str = "4.7.0";

/// Checks that the hook `id` passes a project that is up to date, and fails one that is not.
pub fn assert_gates(id: &str, env: &[(&str, String)]) {
    let tools = support::tools(&format!("pre-commit-{VERSION}"), |venv| {
        run(Command::new("python3").args(["-m", "venv"]).arg(venv));
        let package = format!("pre-commit=={VERSION}");
        run(Command::new(venv.join("bin/pip")).args(["install", "--no-compile", &package]));
    });
    let (hookgen, project, home) = (clone(), scratch(), scratch());
    let revision = run(git(hookgen.path()).args(["rev-parse", "HEAD"]));
    let repo =
        serde_json::json!({"repo": hookgen.path(), "rev": revision.trim(), "hooks": [{"id": id}]});
    let config = serde_json::json!({"repos": [repo]}).to_string();
    write(project.path(), [(".pre-commit-config.yaml", config)]);
    let pre_commit = || {
        let mut command = Command::new(tools.join("bin/pre-commit"));
        command.arg("run").current_dir(&project);
        command.env("PRE_COMMIT_HOME", home.path());
        process::run(command.envs(env.iter().cloned()))
    };

    commit_hooks(project.path(), &["start"]);
    assert!(pre_commit().unwrap().contains("Passed"));
    write_schema(project.path(), &["start", "stop"]);
    run(git(project.path()).args(["add", "--all"]));
    let report = pre_commit().unwrap_err();
    assert!(report.contains("affects `stop`"), "{report}");
}

#[test]
fn the_hook_runs_the_installed_hookgen() {
    assert_gates("hookgen-check", &[("PATH", path_with(&INSTALLED))]);
}
