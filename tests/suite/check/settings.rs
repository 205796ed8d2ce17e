//! `[[sdk]]`, `[[waiver]]` and `[severity]`.

use super::{NOTHING, Project, json};

/// A Go SDK without the optional `callId`, and a config that lists it.
fn configured(rest: &str) -> Project {
    let project = Project::new();
    project.replace("go/types.go", "CallID ", "Other ");
    project.write(
        "hookgen.toml",
        format!("schema = 'schema.json'\n[[sdk]]\nlang = 'go'\npath = 'go'\n{rest}"),
    );
    project
}

#[test]
fn a_warning_fails_only_when_denied_or_raised() {
    let project = configured("");
    assert_eq!(project.findings(""), ["missing-field afterCall callId"]);
    assert_eq!(
        [
            project.run("check").status,
            project.run("check --deny-warnings").status
        ],
        [0, 1]
    );
    assert_eq!(
        configured("[severity]\nmissing-field = 'error'")
            .run("check")
            .status,
        1
    );
    assert_eq!(
        configured("[severity]\nmissing-field = 'off'").findings("--deny-warnings"),
        NOTHING
    );
}

#[test]
fn a_waiver_is_shown_with_its_reason() {
    let project = configured(
        "[[waiver]]\nsdk = 'g*'\nhook = 'after*'\nfield = 'call?d'\nreason = 'Not sent yet.'",
    );
    for format in ["text", "json", "markdown", "github"] {
        let ran = project.run(&format!("check --deny-warnings --format {format}"));
        assert!(
            ran.status == 0 && ran.stdout.contains("Not sent yet."),
            "{ran:?}"
        );
    }
    project.replace("go/client.go", "h.AfterCall != nil ||", "");
    assert_eq!(
        project.findings(""),
        ["incomplete-hook afterCall activation"]
    );
}

#[test]
fn an_unused_waiver_is_found_only_by_a_run_that_could_use_it() {
    let project = configured(
        "[[waiver]]\nsdk = 'java'\nreason = 'Old.'\n[[waiver]]\nhook = 'x'\nrule = 'undeclared-traffic'\nreason = 'New.'",
    );
    let unused = &json(&project.run("check --format json"))["findings"][1];
    assert_eq!(
        (&unused["rule"], &unused["file"], &unused["line"]),
        (&"unused-waiver".into(), &"hookgen.toml".into(), &7.into())
    );
    assert_eq!(project.findings("").len(), 2);
    assert_eq!(
        project.findings("--sdk go=go"),
        ["missing-field afterCall callId"]
    );
}

#[test]
fn overrides_say_what_cannot_be_seen() {
    let project = configured(
        "exclude = ['old/']\nfield-names = { callId = 'Other' }\nhook-names = { sessionEnd = 'Goodbye' }",
    );
    project.write("go/old/a.go", "package old\nfunc AfterCall( {{{");
    project
        .replace("go/types.go", "SessionEnd", "Goodbye")
        .replace("go/client.go", "SessionEnd", "Goodbye");
    assert_eq!(project.findings(""), NOTHING);
    assert_eq!(project.findings("--sdk go=./go"), NOTHING);
    let without_overrides = project.sdk("go");
    assert!(
        without_overrides
            .iter()
            .any(|it| it.starts_with("incomplete-hook sessionEnd"))
    );
}

#[test]
fn generated_code_is_checked_once_it_is_adopted() {
    assert!(
        configured("[generate.go]")
            .findings("")
            .contains(&"stale-output afterCall".to_owned())
    );
}

#[test]
fn a_bad_setting_is_refused_at_its_line() {
    for (rest, message) in [
        ("[[waiver]]\nsdk = 'go'", "missing field `reason`"),
        (
            "[[waiver]]\nsdk = 'go'\nreason = ' '",
            "a waiver needs a reason",
        ),
        (
            "[[waiver]]\nhook = []\nreason = 'x'",
            "a list in this waiver is empty",
        ),
        (
            "[[waiver]]\nhook = 1\nreason = 'x'",
            "a text or a list of texts",
        ),
        (
            "[[waiver]]\nsdk = ['go', 'jav']\nreason = 'x'",
            "did you mean `java`?",
        ),
        ("[[waiver]]\nreason = 'All.'", "this waiver names nothing"),
        (
            "[[waiver]]\nsdk = 'jav'\nreason = 'x'",
            "did you mean `java`?",
        ),
        (
            "[[sdk]]\nlang = 'golang'\npath = '.'",
            "unknown language `golang`",
        ),
        ("[severity]\nmissing-hooks = 'off'", "`missing-hook`"),
        ("[severity]\nmissing-hook = 'fatal'", "`warning`"),
    ] {
        let ran = configured(rest).run("check");
        assert!(
            ran.status == 2 && ran.stderr.contains(message) && ran.stderr.contains("hookgen.toml:"),
            "{rest}: {ran:?}"
        );
    }
}

#[test]
fn only_the_declarations_that_the_config_names_are_the_list() {
    let project = Project::new();
    project.write(
        "two.json",
        r#"{"x-hooks": {"placeOrder": {"input": {"type": "object"}}, "shipOrder": {"input": {"type": "object"}}}}"#,
    );
    project.write(
        "shop/Till.java",
        "public interface Till { void placeOrder(); }",
    );
    project.write(
        "shop/Dock.java",
        "public interface Dock { void shipOrder(); }",
    );
    let declare = |names: &str| {
        let sdk = format!("[[sdk]]\nlang = 'java'\npath = 'shop'\ndeclaration = '{names}'");
        project.write("hookgen.toml", format!("schema = 'two.json'\n{sdk}"));
    };
    declare("Till");
    assert_eq!(project.findings(""), ["missing-hook shipOrder"]);
    declare("Till, Dock.java:Dock");
    assert_eq!(project.findings(""), NOTHING);
    declare("Till, Duck");
    assert_eq!(project.run("check").status, 2);
}
