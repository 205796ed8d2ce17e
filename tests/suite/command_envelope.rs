//! The packages of the Claude Code schema, in process and as real processes.

use std::fs::File;
use std::io::{Seek, Write};
use std::process::Output;
use std::time::{Duration, Instant};

use hookgen::internal::commands::test::derive;
use hookgen::internal::languages::LangExt;
use hookgen::internal::schema::load;
use hookgen::internal::schema::model::Model;
use hookgen::internal::text::lang::Lang;
use serde_json::{Value, json};

use crate::in_every_language;
use crate::languages;
use crate::support::{self, assert_passes, root};

fn model() -> Model {
    load::file(&root().join("schema/claude-code.schema.json")).unwrap()
}

/// A file to give a process as its stdin.
fn holding(bytes: impl AsRef<[u8]>) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file.rewind().unwrap();
    file
}

/// The program with a stderr that nobody reads, and with a closed one.
#[cfg(unix)]
fn without_a_stderr(
    program: &hookgen::internal::languages::program::Program,
) -> [std::process::Command; 2] {
    let mut unread = program.command();
    unread.stderr(std::io::pipe().unwrap().1);
    let mut closed = std::process::Command::new("sh");
    closed
        .args(["-c", r#"exec "$@" 2>&-"#, "sh"])
        .arg(unread.get_program())
        .args(unread.get_args())
        .envs(
            unread
                .get_envs()
                .filter_map(|(key, value)| Some((key, value?))),
        );
    closed.current_dir(unread.get_current_dir().unwrap());
    [unread, closed]
}

fn answers_as_the_protocol_expects(lang: Lang) {
    let model = model();
    let program = support::test_program(lang, &model);
    assert_passes(&program, &model, &derive(&model).unwrap());

    let run_on_bytes = |handler: Value, stdin: &[u8]| {
        let mut command = program.command();
        command
            .arg(
                json!({"PreToolUse": handler})
                    .to_string()
                    .replace('é', "\\u00e9"),
            )
            .env("LC_ALL", "C");
        let Output {
            status,
            stdout,
            stderr,
        } = command.stdin(holding(stdin)).output().unwrap();
        let printed =
            (!stdout.is_empty()).then(|| serde_json::from_slice::<Value>(&stdout).unwrap());
        (
            status.code().unwrap(),
            printed,
            String::from_utf8(stderr).unwrap(),
        )
    };
    let run = |handler: Value, stdin: &str| run_on_bytes(handler, stdin.as_bytes());
    let event = json!({
        "hook_event_name": "PreToolUse", "session_id": "s", "transcript_path": "/t.jsonl", "cwd": "/café",
        "tool_name": "Bash", "tool_input": {"command": "rm -r ."}, "tool_use_id": "toolu_1",
    });
    let event = format!("{event:#}");
    let deny = json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "refusé"}});
    let quiet = |printed| (0, printed, String::new());
    assert_eq!(
        run(
            json!({"return": deny}),
            &format!("\u{feff}{}", event.replace('\n', "\r\n"))
        ),
        quiet(Some(deny.clone()))
    );
    assert_eq!(run(json!({}), &event), quiet(None));
    assert_eq!(
        run(
            json!({"return": deny}),
            r#"{"hook_event_name": "AddedLater"}"#
        ),
        quiet(None)
    );

    // A guard that is joined with a logger, prints, throws or hangs still denies.
    let (status, printed, stderr) = run(
        json!([{"return": deny, "print": "stray"}, {"print": "half a line"}]),
        &event,
    );
    assert_eq!((status, printed.as_ref()), (0, Some(&deny)));
    assert!(
        stderr.contains("stray") && stderr.contains("half a line"),
        "{stderr}"
    );
    let closed = &model.hook("PreToolUse").unwrap().on_error;
    assert_eq!(
        closed.as_ref().unwrap()["hookSpecificOutput"]["permissionDecision"],
        "deny"
    );
    for (handler, cause) in [
        (json!({"throw": "cassé"}), "cassé"),
        (
            json!({"hang": true, "timeout": 20, "print": "stray"}),
            "timed out after 20 ms",
        ),
    ] {
        let (status, printed, stderr) = run(handler, &event);
        assert_eq!((status, &printed), (0, closed), "{stderr}");
        assert!(stderr.contains(cause), "{stderr}");
    }
    #[cfg(unix)]
    for guard in [json!({"hang": true, "timeout": 20}), json!({"throw": "x"})] {
        for mut command in without_a_stderr(&program) {
            let handlers = json!([{"print": "stray", "onError": null}, guard]);
            command.arg(json!({"PreToolUse": handlers}).to_string());
            let output = command.stdin(holding(&event)).output().unwrap();
            let printed = serde_json::from_slice(&output.stdout).ok();
            assert_eq!((output.status.code(), &printed), (Some(0), closed));
        }
    }
    if lang == Lang::Node {
        // Nothing keeps this process alive, so it would end with the promise unsettled.
        let (status, printed, _) = run(json!({"unsettled": true}), &event);
        assert_eq!((status, &printed), (0, closed));
    }
    let latin1 = Vec::from_iter(event.chars().map(|letter| letter as u8));
    assert_eq!(
        run_on_bytes(json!({"return": deny}), &latin1),
        quiet(Some(deny.clone()))
    );

    // The model chooses a tool's input, so no valid JSON there may get around a guard.
    let deep = |open: &str, close: &str| open.repeat(100_000) + "0" + &close.repeat(100_000);
    for value in [
        deep("[", "]"),
        deep(r#"{"hook_event_name":"Stop","a":"#, "}"),
        r#""\ud83d ]} \\""#.to_owned(),
        r#"{"\udc00": 1}"#.to_owned(),
        "9".repeat(5000),
        "1e999".to_owned(),
    ] {
        let event = event.replacen('{', &format!(r#"{{"added": {value},"#), 1);
        let (status, printed, stderr) = run(json!({"return": deny, "onError": deny}), &event);
        assert_eq!(
            (status, printed.as_ref()),
            (0, Some(&deny)),
            "{value:.40}: {stderr:.400}"
        );
    }

    let (status, printed, stderr) = run(json!({"throw": "cassé", "onError": deny}), &event);
    assert_eq!((status, printed), (0, Some(deny)));
    assert!(stderr.contains("cassé"), "{stderr}");
    for (stdin, cause) in [
        (event.as_str(), "cassé"),
        (&event.replace("tool_name", "tool"), "tool_name"),
        ("{}", "hook_event_name"),
        ("{", ""),
        ("", ""),
    ] {
        let (status, printed, stderr) = run(
            json!({"throw": "cassé", "panic": true, "onError": null}),
            stdin,
        );
        assert_eq!((status, printed), (1, None), "{stdin}");
        assert!(
            !stderr.is_empty() && stderr.contains(cause),
            "{stdin}: {stderr}"
        );
    }
}
in_every_language!(answers_as_the_protocol_expects);

/// The schema that `init` writes, for a command hook that can rewrite a tool's arguments.
fn starter_model() -> Model {
    let schema = support::read("templates/init/hooks.schema.json");
    let mut schema: Value = serde_json::from_str(&schema).unwrap();
    schema.as_object_mut().unwrap().remove("x-state");
    schema["x-protocol"] = json!({"envelope": "command", "discriminator": "event"});
    schema["x-hooks"]["preToolUse"]["timeout"] = json!(60_000);
    schema["$defs"]["PreToolUseOutput"]["properties"]["modifiedArgs"] =
        json!({"not": {"type": "null"}});
    for (name, tag) in [("Insert", "insert"), ("Delete", "delete")] {
        schema["$defs"][name] =
            json!({"type": "object", "properties": {"kind": {"const": tag}}, "required": ["kind"]});
    }
    schema["$defs"]["Edit"] =
        json!({"oneOf": [{"$ref": "#/$defs/Insert"}, {"$ref": "#/$defs/Delete"}]});
    schema["$defs"]["PreToolUseOutput"]["properties"]["edit"] = json!({"$ref": "#/$defs/Edit"});
    support::model(&schema)
}

/// Each program prints "late" once the entry point is done.
fn a_guard_reads_its_arguments_and_keeps_its_answer(lang: Lang) {
    let extension = match lang {
        Lang::Rust => "rs",
        Lang::Node => "ts",
        Lang::Python => "py",
        Lang::Go => "go",
        Lang::Dotnet => "cs",
        Lang::Java => "java",
    };
    let model = starter_model();
    let source = support::read(&format!(
        "tests/consumers/{}/command.{extension}",
        lang.id()
    ));
    let program = support::build(lang, &model, source).unwrap_or_else(|it| panic!("{it}"));
    let run = |tool_args: Option<Value>, arguments: &[&str]| {
        let mut event = json!({"event": "preToolUse", "toolName": "read"});
        if let Some(tool_args) = tool_args {
            event["toolArgs"] = tool_args;
        }
        let start = Instant::now();
        let output = program
            .command()
            .args(arguments)
            .stdin(holding(event.to_string()))
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(output.status.success(), "{event}: {stderr}");
        assert!(start.elapsed() < Duration::from_secs(60), "{event}");
        let answer = serde_json::from_str(&stdout).unwrap_or_else(|_| json!(stdout.trim()));
        (answer, stderr)
    };
    let failed = model.hooks[0].on_error.clone().unwrap();

    let (answer, stderr) = run(Some(json!({"filePath": "secret"})), &[]);
    assert_eq!(answer, json!({"decision": "deny"}), "{stderr}");
    assert!(stderr.contains("late"), "{stderr}");
    // With no answer to spoil, stdout is the program's again.
    assert_eq!(run(Some(json!({"filePath": "fine"})), &[]).0, "late");
    assert_eq!(
        run(Some(json!({"filePath": "old", "other": "kept"})), &[]).0,
        json!({"modifiedArgs": {"filePath": "new", "other": "kept"}})
    );
    // Each program's type for the arguments has a `limit`, or keeps all that it reads.
    let nulls = |path: &str| json!({"filePath": path, "limit": null, "other": null});
    assert_eq!(
        run(Some(nulls("old")), &[]).0,
        json!({"modifiedArgs": nulls("new")})
    );
    let nested = (0..97).fold(json!(0), |inner, _| json!([inner]));
    assert_eq!(
        run(Some(json!({"filePath": "old", "other": nested})), &[]).0,
        json!({"modifiedArgs": {"filePath": "new", "other": nested}})
    );
    let (answer, stderr) = run(Some(json!({"filePath": "slow"})), &["hurry"]);
    assert_eq!(answer, failed);
    assert!(
        !stderr.contains("after 60000 ms") && stderr.contains("timed out"),
        "{stderr}"
    );

    if lang == Lang::Node {
        let (answer, stderr) = run(Some(json!({"filePath": "piped"})), &[]);
        assert_eq!(answer, json!({"decision": "deny"}), "{stderr:.400}");
        assert!(stderr.contains("piped") && stderr.contains("ended"));
    }
    // The handler's error has methods that fail when they are called.
    if [Lang::Go, Lang::Dotnet, Lang::Java].contains(&lang) {
        let (answer, stderr) = run(Some(json!({"filePath": "broken error"})), &[]);
        assert_eq!(answer, failed, "{stderr}");
    }
    if lang == Lang::Python {
        let (answer, stderr) = run(Some(json!({"filePath": "unchecked"})), &["hurry"]);
        assert_eq!(answer, json!({"decision": "deny"}), "{stderr}");
        if cfg!(unix) {
            let (answer, stderr) = run(Some(json!({"filePath": "long"})), &[]);
            let length = answer["reason"].as_str().map(str::len);
            assert_eq!(length, Some(10_000_000), "{stderr}");
        }
    }
    // The arguments' type holds a union of the package, and its type for absent or null.
    if [Lang::Python, Lang::Dotnet].contains(&lang) {
        for kind in ["insert", "delete", "later"] {
            let mut args = json!({"filePath": "own types", "edit": {"kind": kind}, "line": 7});
            let (answer, stderr) = run(Some(args.clone()), &[]);
            args["copy"] = args["edit"].clone();
            assert_eq!(answer["modifiedArgs"], args, "{stderr}");
            assert_eq!(answer["decision"] == "deny", kind == "delete");
        }
    }
    if lang == Lang::Dotnet {
        // The guard has the time to fill the pool before it is late.
        let (answer, stderr) = run(Some(json!({"filePath": "busy pool"})), &["soon"]);
        assert_eq!(answer, failed, "{stderr}");
        let args = json!({"filePath": "any case", "limit": 7, "other": "kept"});
        assert_eq!(
            run(Some(args), &[]).0,
            json!({"modifiedArgs": {"filePath": "new", "other": "kept"}})
        );
        for record in ["two constructors", "no setter"] {
            let read = |key: &str| run(Some(json!({"filePath": record, key: "secret"})), &[]).0;
            assert_eq!(read("target"), json!({"decision": "deny"}), "{record}");
            assert_eq!(read("other"), failed, "{record}");
        }
    }

    // Go reads what is missing as zero, and Node knows no types when it runs.
    let mut unreadable = vec![Some(json!("secret"))];
    if lang != Lang::Go {
        unreadable.push(None);
    }
    if ![Lang::Go, Lang::Node].contains(&lang) {
        unreadable.push(Some(json!({"file_path": "secret"})));
    }
    for tool_args in unreadable {
        assert_eq!(run(tool_args.clone(), &[]).0, failed, "{tool_args:?}");
    }
}
in_every_language!(a_guard_reads_its_arguments_and_keeps_its_answer);

/// The package, with the benchmark's program inside it.
fn lint_clean(lang: Lang) {
    let (source, place) = match lang {
        Lang::Rust => ("main.rs", "src/main.rs"),
        Lang::Node => ("main.ts", "src/main.ts"),
        Lang::Python => ("main.py", "main.py"),
        Lang::Go => ("main.go", "program/main.go"),
        Lang::Dotnet => ("main.cs", "Program.cs"),
        Lang::Java => ("main.java", "Main.java"),
    };
    let mut files = lang.emitter().emit(&model(), &support::target(lang));
    for (path, text) in &mut files {
        if path == "Cargo.toml" {
            text.push_str("pollster = \"0.4\"\n");
        } else if path.ends_with(".csproj") {
            *text = text.replace("<Nullable>", "<OutputType>Exe</OutputType><Nullable>");
        }
    }
    let program = support::read(&format!("xtask/bench/startup/{}/{source}", lang.id()));
    files.push((place.to_owned(), program));
    let dir = support::scratch();
    support::write(dir.path(), files);
    languages::lint(lang, dir.path());
}
in_every_language!(lint_clean);
