//! The ways that compile hookgen. Each takes minutes, so they run only with `--ignored`.

use super::*;
use crate::action::Runner;

/// Makes `cargo install` build without optimising, and share the dependencies that it has built.
fn quick_build() -> [(&'static str, String); 2] {
    let target = root().join("target/from-source").display().to_string();
    [
        ("CARGO_TARGET_DIR", target),
        ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0".to_owned()),
    ]
}

fn cargo_install(home: &Path) -> Command {
    let mut install = cargo();
    install.args(["install", "--locked", "--root"]).arg(home);
    install.current_dir(home).envs(quick_build());
    install
}

#[test]
#[ignore = "it compiles hookgen"]
fn cargo_installs_both_programs_from_a_git_url() {
    let (source, home) = (clone(), scratch());
    let url = format!("file://{}", source.path().display());
    run(cargo_install(home.path()).args(["--git", &url, "hookgen", "hookrun"]));
    packages::assert_both_work(&home.path().join("bin"));
}

#[test]
#[ignore = "it compiles hookgen"]
fn cargo_installs_hookgen_from_its_package() {
    let (source, home, project) = (clone(), scratch(), scratch());
    let name = concat!("hookgen-", env!("CARGO_PKG_VERSION"));
    run(cargo()
        .args(["package", "--locked", "--no-verify", "--target-dir=target"])
        .current_dir(&source));
    let package = source.path().join(format!("target/package/{name}.crate"));
    run(Command::new("tar")
        .arg("xf")
        .arg(package)
        .current_dir(&home));
    run(cargo_install(home.path()).args(["--path", name]));
    for command in ["init", "gen", "check"] {
        let mut hookgen = Command::new(home.path().join("bin/hookgen"));
        run(hookgen.arg(command).current_dir(&project));
    }
}

#[test]
#[ignore = "it compiles hookgen"]
fn pre_commit_compiles_the_pinned_revision() {
    pre_commit::assert_gates("hookgen-check-from-source", &quick_build());
}

#[test]
#[ignore = "it compiles hookgen"]
fn the_action_compiles_its_own_revision() {
    let (runner, action) = (Runner::new(), clone());
    let mut install = runner.step(action.path(), "install");
    run(install.env("WHEEL", "").envs(quick_build()));
    commit_hooks(runner.workspace.path(), &["start"]);
    assert_eq!(runner.gate("--deny-warnings", "false").0, 0);
}
