//! Each hook and field of each small SDK is deleted, written again, built and sent a payload.

use std::process::Command;

use hookgen::internal::text::lang::Lang;
use regex::Regex;
use serde_json::{Value, json};

use crate::sdks::{NOTHING, Project, build_with_sdk, files};
use crate::support::{read, root, run, scratch, toolchain};

type Fields = Vec<(&'static str, &'static str)>;

/// Each hook, its own fields with their values, and what its handler returns.
fn hooks() -> [(&'static str, Fields, Value); 4] {
    [
        (
            "afterCall",
            vec![("toolName", "grep"), ("callId", "c1")],
            json!({"extraContext": "more", "hideOutput": true}),
        ),
        (
            "afterCallFailure",
            vec![("errorText", "oops")],
            json!({"retryCount": 2}),
        ),
        (
            "preHttpSend",
            vec![("targetUrl", "there")],
            json!({"allowSend": true}),
        ),
        ("sessionEnd", vec![("exit_reason", "done")], Value::Null),
    ]
}

/// The SDK of `lang` in `sdk/`, without `name` in any spelling.
pub fn without(lang: &str, name: &str) -> Project {
    let letters = Vec::from_iter(name.replace('_', "").chars().map(String::from)).join("_?");
    let also = if name == "cwd" {
        "|working_?directory"
    } else {
        ""
    };
    let pattern = Regex::new(&format!("(?i)(?:{letters}{also})(_?failure)?")).unwrap();
    let has = |text: &str| pattern.captures_iter(text).any(|it| it.get(1).is_none());
    let project = Project(scratch());
    project.write("schema.json", read("tests/fix/schema.json"));
    for (path, text) in files(&root().join("tests/fix").join(lang), "sdk") {
        let paragraphs = text
            .split("\n\n")
            .filter(|it| !it.trim_start().lines().take(1).any(has));
        let kept = Vec::from_iter(paragraphs).join("\n\n");
        if !has(&path) {
            project.write(
                &path,
                String::from_iter(kept.split_inclusive('\n').filter(|it| !has(it))),
            );
        }
    }
    project
}

fn build(lang: Lang, project: &Project) -> Command {
    let extension =
        ["rs", "ts", "py", "go", "cs", "java"][Lang::all().position(|it| it == lang).unwrap()];
    let main = read(&format!("tests/fix/{lang}/main.{extension}"));
    build_with_sdk(lang, project.dir(), main)
}

fn each_name_comes_back(id: &str) {
    let args = format!("--schema schema.json --sdk {id}=sdk");
    assert_eq!(without(id, "nothingAtAll").findings(&args), NOTHING);
    let lang = toolchain(id);
    for (hook, fields, output) in hooks() {
        let shared = if hook == "afterCall" {
            vec!["sessionId", "cwd"]
        } else {
            vec![]
        };
        let outputs = output
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, _)| name.as_str());
        for name in [hook]
            .into_iter()
            .chain(shared)
            .chain(fields.iter().map(|it| it.0))
            .chain(outputs)
        {
            let project = without(id, name);
            assert_ne!(project.findings(&args), NOTHING, "{name}");
            let ran = project.run(&format!("fix {args}"));
            assert_eq!(ran.status, 0, "{name}: {ran:?}");
            assert_eq!(
                project.findings(&format!("{args} --warn field-type --warn unknown-field")),
                NOTHING,
                "{name}"
            );
            assert_eq!(
                project.run(&format!("fix {args}")).stdout,
                "nothing to write\n"
            );
            let Some(lang) = lang else { continue };

            let sent = [vec![("sessionId", "s1"), ("cwd", "/home")], fields.clone()].concat();
            let input = Value::from_iter(sent.iter().copied());
            let printed = run(build(lang, &project).args([hook, &input.to_string()]));
            let (seen, returned) = printed.split_once('\n').unwrap();
            assert_eq!(
                seen.trim(),
                Vec::from_iter(sent.iter().map(|it| it.1)).join(" "),
                "{name}"
            );
            assert_eq!(
                serde_json::from_str::<Value>(returned).unwrap(),
                output,
                "{name}"
            );
            if lang == Lang::Go {
                assert_eq!(
                    run(Command::new("gofmt")
                        .arg("-d")
                        .arg(project.dir().join("sdk"))),
                    "",
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn rust() {
    each_name_comes_back("rust");
}

#[test]
fn node() {
    each_name_comes_back("node");
}

#[test]
fn python() {
    each_name_comes_back("python");
}

#[test]
fn go() {
    each_name_comes_back("go");
}

#[test]
fn dotnet() {
    each_name_comes_back("dotnet");
}

#[test]
fn java() {
    each_name_comes_back("java");
}
