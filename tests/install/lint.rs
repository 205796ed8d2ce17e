//! actionlint on the workflows, and ShellCheck on the scripts.

use super::*;

const LINTERS: [&str; 2] = ["actionlint=1.7.12", "shellcheck=0.11.0"];

/// The folder that has both linters, unless nothing here can install them.
fn linters() -> Option<PathBuf> {
    let installer = which::which("micromamba").or_else(|_| which::which("conda"));
    let Ok(installer) = installer else {
        support::skip("the workflows' lint", "micromamba or conda");
        return None;
    };
    let home = support::tools(&LINTERS.join("-").replace('=', "-"), |home| {
        run(Command::new(installer)
            .args(["create", "--yes", "--override-channels"])
            .args(["--channel", "conda-forge", "--prefix"])
            .arg(home.join("env"))
            .args(LINTERS));
    });
    Some(home.join("env/bin"))
}

#[test]
fn the_workflows_and_the_scripts_lint_clean() {
    let Some(linters) = linters() else { return };
    let source = clone();
    // With `./` for its address, actionlint holds the manual's workflow to the action's inputs.
    let manual = support::read("docs/ci.md");
    let workflow = manual.split("```yaml\n").nth(1).unwrap();
    let workflow = workflow.split("```").next().unwrap();
    assert!(workflow.contains("OWNER/hookgen@COMMIT"));
    let workflow = workflow.replace("OWNER/hookgen@COMMIT", "./");
    write(source.path(), [(".github/workflows/manual.yml", workflow)]);
    let linter = |name: &str| {
        let mut linter = Command::new(linters.join(name));
        linter.current_dir(&source).env("PATH", path_with(&linters));
        linter
    };
    run(&mut linter("actionlint"));
    let scripts = run(git(source.path()).args(["ls-files", "*.sh", ".ci/run"]));
    run(linter("shellcheck").args(scripts.lines()));
}
