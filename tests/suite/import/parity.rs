//! `hookgen check` with no config and no schema.

use super::repository;
use crate::sdks::{NOTHING, Project, json};
use crate::support::scratch;

fn errors(project: &Project, args: &str) -> Vec<String> {
    let report = json(&project.run(format!("check --format json {args}").trim_end()));
    let findings = report["findings"].as_array().unwrap().iter();
    let errors = findings.filter(|it| it["severity"] == "error");
    errors
        .map(|it| format!("{} {} {}", it["sdk"], it["rule"], it["hook"]).replace('"', ""))
        .collect()
}

#[test]
fn the_sdks_are_found_and_compared_with_each_other() {
    let project = repository();
    project
        .write("tools/package.json", "{}")
        .write("tools/build.ts", "export const a = 1;\n");
    let ran = project.run("check");
    let heading = "There is no schema, so these SDKs are compared with each other: rust, node, python, go, dotnet and java.";
    assert!(
        ran.stdout.starts_with(heading) && ran.stderr.contains("node (in `tools`)"),
        "{ran:?}"
    );
    assert_eq!(errors(&project, ""), NOTHING);

    project.replace(
        "go/client.go",
        "\tcase hookSessionEnd:\n\t\treturn run(h.SessionEnd, raw)\n",
        "",
    );
    assert_eq!(errors(&project, ""), ["go incomplete-hook sessionEnd"]);
}

fn listeners(names: &[(&str, &str)]) -> Project {
    let project = Project(scratch());
    for (lang, names) in names {
        let each =
            |pattern: &str| String::from_iter(names.split(' ').map(|it| pattern.replace('%', it)));
        match *lang {
            "java" => project.write(
                "java/Hooks.java",
                format!(
                    "public interface Hooks {{ {} boolean isEnabled(); void close(); }}",
                    each("default void on%(String room) {} ")
                ),
            ),
            "go" => project.write(
                "go/a.go",
                format!(
                    "package a\ntype Hooks struct {{\n{}}}\n",
                    each("%Callback func(room string)\n")
                ),
            ),
            _ => project.write(
                "node/a.ts",
                format!(
                    "export interface Hooks {{ {} isEnabled(): boolean }}",
                    each("on%?(room: string): void; ")
                ),
            ),
        };
    }
    project
}

const THREE: &str = "--sdk java=java --sdk go=go --sdk node=node";

#[test]
fn a_hook_that_only_one_sdk_has_is_a_warning_and_a_question_is_no_hook() {
    let project = listeners(&[
        ("java", "RoomOpened RoomClosed UserLeft UserIdle"),
        ("go", "RoomOpened RoomClosed UserLeft"),
        ("node", "RoomOpened RoomClosed"),
    ]);
    assert_eq!(errors(&project, THREE), ["node missing-hook userLeft"]);
    assert_eq!(
        project.findings(THREE),
        [
            "missing-hook userLeft",
            "missing-hook userIdle",
            "missing-hook userIdle"
        ]
    );
}

#[test]
fn among_several_sets_of_callbacks_the_user_chooses() {
    let project = Project(scratch());
    let text = "export interface Rooms { onOpened?: () => void; onClosed?: () => void }
        export interface Links { onConnected?: () => void; onLostLink?: () => void }";
    project.write("a/a.ts", text).write(
        "b/b.ts",
        text.replace("; onLostLink?: () => void", "; onRetry?: () => void"),
    );
    let ran = project.run("check --sdk node=a");
    assert!(
        ran.status == 2
            && ran.stderr.contains("--like opened")
            && ran.stderr.contains("`Links` at a/a.ts:2"),
        "{ran:?}"
    );
    for like in ["lostLink", "lost_link", "OnLostLink"] {
        let schema = json(&project.run(&format!("import --sdk node=a --like {like}")));
        assert_eq!(
            Vec::from_iter(schema["x-hooks"].as_object().unwrap().keys()),
            ["connected", "lostLink"]
        );
    }
    assert_eq!(project.run("check --sdk node=a --like nothing").status, 2);
}

#[test]
fn a_folder_without_sdks_is_refused() {
    let ran = Project(scratch()).run("check");
    assert!(
        ran.status == 2 && ran.stderr.contains("hookgen init"),
        "{ran:?}"
    );
}
