//! The steps of `action.yml`, with the variables and files that a GitHub runner gives them.

use super::*;

pub struct Runner {
    temp: TempDir,
    pub workspace: TempDir,
}

impl Runner {
    pub fn new() -> Self {
        Self {
            temp: scratch(),
            workspace: scratch(),
        }
    }

    /// The file that a variable such as `GITHUB_PATH` names.
    pub fn file(&self, variable: &str) -> String {
        fs::read_to_string(self.temp.path().join(variable)).unwrap_or_default()
    }

    /// A step of the action whose checkout is `action`.
    pub fn step(&self, action: &Path, name: &str) -> Command {
        let mut bash = Command::new("bash");
        bash.arg(action.join("packaging/action.sh")).arg(name);
        for variable in ["GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"] {
            bash.env(variable, self.temp.path().join(variable));
        }
        if let Some(added) = self.file("GITHUB_PATH").lines().last() {
            bash.env("PATH", path_with(Path::new(added)));
        }
        bash.current_dir(&self.workspace)
            .env("GITHUB_ACTION_PATH", action)
            .env("GITHUB_EVENT_NAME", "pull_request")
            .env("RUNNER_TEMP", self.temp.path());
        bash
    }

    /// Gives the gate's exit status and its stdout.
    pub fn gate(&self, args: &str, diff: &str) -> (i32, String) {
        let mut gate = self.step(root(), "gate");
        let output = gate.env("ARGS", args).env("DIFF", diff).output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        (output.status.code().unwrap(), stdout)
    }
}

#[test]
fn the_action_installs_a_wheel_and_fails_on_a_gap_or_a_break() {
    let runner = Runner::new();
    let project = runner.workspace.path();
    run(runner.step(root(), "install").env("WHEEL", wheel()));
    commit_hooks(project, &["start"]);
    commit_hooks(project, &["start", "stop"]);
    assert_eq!(runner.gate("--deny-warnings", "true").0, 0);
    assert!(runner.file("GITHUB_STEP_SUMMARY").contains("stop"));

    commit_hooks(project, &["start"]);
    assert_eq!(runner.gate("", "false").0, 0);
    assert_eq!(runner.gate("", "true").0, 1);

    write_schema(project, &["start", "pause"]);
    let (status, annotations) = runner.gate("--config hookgen.toml\n--deny-warnings\n", "false");
    assert_eq!(status, 1);
    assert!(annotations.contains("::error"), "{annotations}");
    assert!(runner.file("GITHUB_STEP_SUMMARY").contains("pause"));

    assert_eq!(runner.gate("$(touch ran); touch ran", "false").0, 2);
    assert!(!project.join("ran").exists());
}

#[test]
fn the_cache_s_key_follows_the_source() {
    let (runner, action) = (Runner::new(), clone());
    for changed in ["docs/new.md", "docs/other.md", "templates/new.j2"] {
        write(action.path(), [(changed, "text")]);
        run(&mut runner.step(action.path(), "fingerprint"));
    }
    let outputs = runner.file("GITHUB_OUTPUT");
    let keys = Vec::from_iter(outputs.lines());
    assert!(keys[0] == keys[1] && keys[1] != keys[2], "{outputs}");
}
