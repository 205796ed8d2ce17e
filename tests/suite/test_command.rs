//! `hookgen test`, through the binary.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{self, hookgen, scratch, write};

fn project(cases: &str) -> tempfile::TempDir {
    let dir = scratch();
    let schema = json!({"x-hooks": {"ping": {"input": {"type": "object", "properties": {"n": {"type": "integer"}}}, "output": true}}});
    write(
        dir.path(),
        [
            ("hooks.json", schema.to_string().as_str()),
            ("cases.json", cases),
        ],
    );
    dir
}

const TEST: [&str; 7] = [
    "test",
    "--schema",
    "hooks.json",
    "--lang",
    "python",
    "--cases",
    "cases.json",
];

#[test]
fn each_expectation_can_fail() {
    if support::toolchain("python").is_none() {
        return;
    }
    let case = |expect: Value| {
        let params = json!({"sessionId": "s", "hookType": "ping", "input": {"n": 1.0}});
        json!({"name": expect.to_string(), "params": params, "handlers": {"ping": {"return": {"a": 1}}}, "expect": expect})
    };
    let right =
        json!({"input": {"n": 1}, "result": {"output": {"a": 1}}, "events": ["ping", "write"]});
    let wrong = [
        json!({"input": {}}),
        json!({"result": {}}),
        json!({"error": -32602}),
        json!({"events": ["write", "ping"]}),
        json!({"message": "x"}),
    ];
    let dir = project(&format!(
        "\u{feff}{}",
        [right]
            .into_iter()
            .chain(wrong)
            .map(case)
            .collect::<Value>()
    ));
    let ran = hookgen(dir.path(), &[&TEST[..], &["--format", "json"]].concat());
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let statuses: Vec<&Value> = report["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| &result["status"])
        .collect();
    assert_eq!(
        (ran.status, json!(statuses)),
        (1, json!(["pass", "fail", "fail", "fail", "fail", "fail"]))
    );
    assert_eq!(
        report["results"][1],
        json!({"sdk": "python", "case": "{\"input\":{}}", "status": "fail", "detail": "input.n: expected nothing, got 1"})
    );

    let derived = hookgen(dir.path(), &TEST[..5]);
    assert!(
        derived.status == 0
            && derived
                .stdout
                .contains("ok      ping: input.n is wrongly \"7\"\n"),
        "{derived:#?}"
    );
}

#[test]
fn mistakes_in_the_cases_are_bad_input() {
    let dir = project(
        "[\n{\"params\": {}, \"handlers\": {\"pnig\": {}}},\n{\"params\": {}, \"expect\": {\"reslt\": {}}}\n]",
    );
    let ran = hookgen(dir.path(), &TEST);
    let expected = [
        "cases.json:2:",
        "did you mean `ping`?",
        "cases.json:3:",
        "did you mean `result`?",
    ];
    assert!(
        ran.status == 2 && expected.iter().all(|text| ran.stderr.contains(text)),
        "{ran:#?}"
    );
}

#[test]
fn a_handler_that_could_not_be_run_is_bad_input() {
    for (handler, message) in [
        (json!({"hang": true}), "would never end"),
        (
            json!({"hang": true, "throw": "x", "timeout": 5}),
            "only one of",
        ),
        (json!([{"timeout": 0}]), "whole number of milliseconds"),
        (json!([]), "one or more handlers"),
    ] {
        let dir = project(&json!([{"params": {}, "handlers": {"ping": handler}}]).to_string());
        let ran = hookgen(dir.path(), &TEST);
        assert!(ran.status == 2 && ran.stderr.contains(message), "{ran:#?}");
    }
}

#[cfg(unix)]
#[test]
fn a_missing_toolchain_is_named_and_a_failed_build_shows_the_compilers_words() {
    use std::os::unix::fs::symlink;
    let dir = project("");
    let test = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hookgen"));
        command
            .args(["test", "--schema", "hooks.json", "--lang", "go"])
            .current_dir(&dir);
        let output = command
            .env("PATH", dir.path())
            .env("HOOKGEN_CACHE_DIR", dir.path().join("cache"))
            .output()
            .unwrap();
        (
            output.status.code(),
            String::from_utf8(output.stdout).unwrap(),
        )
    };
    let (status, stdout) = test();
    assert!(
        status == Some(2) && stdout.contains("not on PATH: go"),
        "{stdout}"
    );

    // As a compiler, `ls` fails and complains about its arguments.
    let tools = dir.path().join("go");
    symlink(which::which("ls").unwrap(), &tools).unwrap();
    let (status, stdout) = test();
    assert!(
        status == Some(1) && stdout.contains("the build failed") && stdout.contains("go failed"),
        "{stdout}"
    );
}
