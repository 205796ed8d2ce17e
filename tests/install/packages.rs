//! The wheel and the npm packages, installed outside the checkout and run without Rust.

use std::os::unix::fs::symlink;
use std::process::Output;

use super::*;

/// Installs the wheel into a new virtual environment, and gives its folder of programs.
pub fn install_wheel(venv: &Path) -> PathBuf {
    run(Command::new("python3")
        .args(["-m", "venv", "--clear", "--without-pip"])
        .arg(venv));
    run(Command::new("python3")
        .args(["-m", "pip", "--python"])
        .arg(venv)
        .args(["install", "--no-index"])
        .arg(wheel()));
    venv.join("bin")
}

fn npm_install(dir: &Path, flags: &[&str], tarballs: &[PathBuf]) {
    write(dir, [("package.json", "{}")]);
    run(Command::new("npm")
        .args(["install", "--offline", "--ignore-scripts", "--no-audit"])
        .args(flags)
        .args(tarballs)
        .env("npm_config_cache", dir.join("cache"))
        .current_dir(dir));
}

/// Runs a line of shell in `dir`, with nothing on `PATH` but Node and the programs in `bin`.
fn shell(bin: &Path, dir: &Path, line: &str) -> Output {
    let node = run(Command::new("node").args(["-p", "process.execPath"]));
    let tools = scratch();
    symlink(node.trim(), tools.path().join("node")).unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", line]).current_dir(dir).env_clear();
    let path = format!("{}:{}", bin.display(), tools.path().display());
    shell.env("PATH", path).env("HOME", dir).output().unwrap()
}

/// Takes the programs in `bin` through a user's first steps.
pub fn assert_both_work(bin: &Path) {
    let project = scratch();
    let dir = project.path();
    let expect = |status: i32, line: &str| {
        let output = shell(bin, dir, line);
        assert_eq!(output.status.code(), Some(status), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    expect(127, "cargo --version");
    expect(0, "hookgen init");
    expect(1, "hookgen check");
    expect(0, "hookgen gen");
    expect(0, "hookgen check --deny-warnings");
    expect(2, "hookgen --no-such-flag");

    let sdk = support::read("tests/fix/go/sdk/hooks.go").replace("\tCallID ", "\t// CallID ");
    write(
        dir,
        [
            ("sdk/hooks.go", sdk),
            ("sdk.json", support::read("tests/fix/schema.json")),
        ],
    );
    let on_sdk = |command: &str| format!("hookgen {command} --schema sdk.json --sdk go=sdk");
    expect(1, &on_sdk("check --deny-warnings"));
    expect(0, &on_sdk("fix"));
    expect(0, &on_sdk("check --deny-warnings"));

    let rules = support::read("runner/examples/session-flag.json");
    write(dir, [("rules.json", rules)]);
    let answer = |fields: &str| {
        let event = format!(r#"{{"session_id": "s", {fields}}}"#);
        expect(
            0,
            &format!("echo '{event}' | hookrun run --rules rules.json"),
        )
    };
    answer(r##""hook_event_name": "UserPromptSubmit", "prompt": "#freeze""##);
    assert!(answer(r#""hook_event_name": "PreToolUse", "tool_name": "Edit""#).contains("deny"));
}

#[test]
fn the_wheel_installs_both_programs() {
    let venv = scratch();
    assert_both_work(&install_wheel(venv.path()));
}

#[test]
fn the_npm_packages_install_both_programs_in_a_project_and_globally() {
    let (project, global) = (scratch(), scratch());
    npm_install(project.path(), &[], &built("tgz"));
    assert_both_work(&project.path().join("node_modules/.bin"));
    npm_install(global.path(), &["--global", "--prefix=."], &built("tgz"));
    assert_both_work(&global.path().join("bin"));
}

#[test]
fn a_launcher_names_the_missing_platform_package_and_hookrun_s_does_not_block() {
    let project = scratch();
    let mut tarballs = built("tgz");
    tarballs.retain(|it| it.ends_with(concat!("hookgen-", env!("CARGO_PKG_VERSION"), ".tgz")));
    npm_install(project.path(), &[], &tarballs);
    let bin = project.path().join("node_modules/.bin");
    for (program, status) in [("hookgen", 2), ("hookrun", 1)] {
        let output = shell(&bin, project.path(), program);
        assert_eq!(output.status.code(), Some(status));
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("is missing; install its tarball")
        );
    }
}

#[test]
fn bash_completes_commands_flags_and_values() {
    for (program, words, expected) in [
        ("hookgen", "che", "check"),
        ("hookgen", "check --format sa", "sarif"),
        ("hookrun", "run --fail", "--fail-closed"),
        ("hookrun", "s", "state"),
    ] {
        let script = format!(
            r#"eval "$({program} completions bash)"
            COMP_WORDS=({program} {words})
            COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _{program} {program} "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            echo "${{COMPREPLY[@]}}""#
        );
        let mut bash = Command::new("bash");
        bash.args(["-c", &script])
            .env("PATH", path_with(&INSTALLED));
        assert_eq!(run(&mut bash).trim(), expected);
    }
}
