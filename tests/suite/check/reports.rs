//! The five formats.

use serde_json::json;

use super::{LANGS, Project, json};
use crate::support::{assert_snapshot, hookgen};

const ARGS: &str = "check --schema schema.json --sdk go=go --sdk node=node";

/// Both SDKs lack a hook and a field, and one lacks a guard.
fn with_gaps() -> Project {
    let project = Project::new();
    project.edit_schema(|schema| {
        schema["$defs"]["Base"]["properties"]["traceId"] = json!({"type": "string"});
        schema["x-hooks"]["idle"] =
            json!({"input": {"type": "object", "properties": {"ms": {"type": "integer"}}}});
    });
    project.replace("go/client.go", "h.AfterCallFailure != nil || //", "//");
    project
}

#[test]
fn text_tells_each_gap_once_with_its_places() {
    assert_snapshot(
        "tests/suite/check/report.txt",
        &with_gaps().run(ARGS).stdout,
    );
}

#[test]
fn json_has_a_finding_for_each_sdk_hook_and_field() {
    let report = json(&with_gaps().run(&format!("{ARGS} --format json")));
    assert_eq!(report["unverified"], json!([]));
    assert_eq!(report["findings"].as_array().unwrap().len(), 2 + 1 + 2 * 4);
    let expected = json!({
        "rule": "incomplete-hook", "severity": "error", "sdk": "go", "hook": "afterCallFailure", "parts": ["activation"],
        "file": "go/client.go", "line": 27, "fixable": true,
        "message": "`afterCallFailure` is incomplete in the Go SDK: it lacks a test in the guard in `Resume`",
    });
    assert_eq!(report["findings"][2], expected);
}

#[test]
fn sarif_and_annotations_point_at_the_gap() {
    let project = with_gaps();
    let run = &json(&project.run(&format!("{ARGS} --format sarif")))["runs"][0];
    let result = &run["results"][2];
    let place = json!({"artifactLocation": {"uri": "go/client.go"}, "region": {"startLine": 27}});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    for result in run["results"].as_array().unwrap() {
        assert_eq!(
            run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
            result["ruleId"]
        );
    }
    let annotations = project.run(&format!("{ARGS} --format github")).stdout;
    let expected = "::error file=go/client.go,line=27,title=incomplete-hook::`afterCallFailure` incomplete in go%0A";
    assert!(
        annotations.lines().nth(1).unwrap().starts_with(expected),
        "{annotations}"
    );
}

#[test]
fn users_text_stays_text() {
    let project = Project::new();
    let name = "a`|\n::error::<b>@all\u{1b}[2J{0}";
    project
        .edit_schema(|schema| schema["x-hooks"][name] = json!({"input": {"$ref": "#/$defs/Base"}}));
    std::fs::rename(project.dir().join("go"), project.dir().join("g,o%")).unwrap();
    let run = |format: &str| {
        project
            .run(&format!(
                "check --schema schema.json --sdk go=g,o% --format {format}"
            ))
            .stdout
    };
    assert!(!run("text").contains('\u{1b}') && !run("text").contains("\n::"));
    let annotations = run("github");
    assert!(
        annotations.starts_with("::error file=g%2Co%25/types.go,")
            && annotations.lines().count() == 2,
        "{annotations}"
    );
    let markdown = run("markdown");
    assert!(
        markdown.contains(r"| `` a`\|\n::error::<b>@all\u{1b}[2J{0} `` | MISSING |"),
        "{markdown}"
    );
    assert!(markdown.contains("&lt;b&gt;@&#8288;all"), "{markdown}");
    let sarif = run("sarif");
    assert!(
        sarif.contains("g%2Co%25/types.go") && sarif.contains(r"\\[2J{{0}}"),
        "{sarif}"
    );
}

const BOTH: &str = "schema = 'schema.json'\n[[sdk]]\nlang = 'go'\npath = 'go'\n[[sdk]]\nlang = 'node'\npath = 'node'\n";

#[test]
fn waivers_with_one_reason_say_only_what_is_true() {
    let project = with_gaps();
    let waivers = [
        "sdk = 'go'\nhook = ['afterCallFailure', 'idle']\nrule = 'incomplete-hook'",
        "sdk = 'node'\nhook = 'idle'",
        "sdk = ['go', 'node']\nhook = ['afterCall', 'session*']\nfield = ['traceId']",
    ];
    let waivers = waivers.map(|it| format!("[[waiver]]\n{it}\nreason = 'Later.'\n"));
    project.write("hookgen.toml", BOTH.to_owned() + &waivers.concat());
    let text = project.run("check").stdout;
    let lines = Vec::from_iter(text.lines().filter(|it| it.starts_with("waived")));
    assert_eq!(
        lines,
        [
            "waived: `afterCallFailure` in go: Later.",
            "waived: `traceId` in `afterCall` and `sessionEnd` in every hand-written SDK: Later.",
            "waived: `idle` in node: Later.",
        ]
    );
    assert!(
        text.contains("missing (waived)") && text.contains("lacks 1 field (waived)"),
        "{text}"
    );
    let sarif = project.run("check --format sarif").stdout;
    assert!(
        sarif.contains("traceId") && !sarif.contains("`afterCallFailure` is incomplete"),
        "{sarif}"
    );
}

#[test]
fn a_hook_that_all_lack_is_told_with_every_part() {
    let sdks = LANGS.map(|lang| format!("--sdk {lang}={lang}")).join(" ");
    let text = with_gaps()
        .run(&format!("check --schema schema.json {sdks}"))
        .stdout;
    for lang in LANGS {
        for part in ["input", "registration", "dispatch"] {
            let is_step = |line: &str| {
                line.starts_with(&format!("  {lang}/")) && line.contains(&format!("add {part}:"))
            };
            assert!(text.lines().any(is_step), "{lang} {part}: {text}");
        }
    }
}

#[test]
fn github_gets_paths_from_the_root_of_the_repository() {
    let project = with_gaps();
    project.write(".git/HEAD", "").write("hookgen.toml", BOTH);
    let run = |format| {
        hookgen(
            &project.dir().join("node/src"),
            &["check", "--format", format],
        )
    };
    assert!(run("github").stdout.contains("file=go/client.go,line=27"));
    let log = &json(&run("sarif"))["runs"][0];
    assert_eq!(
        log["results"][2]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "go/client.go"
    );
    for rule in log["tool"]["driver"]["rules"].as_array().unwrap() {
        assert!(rule["fullDescription"]["text"].is_string() && rule["help"]["text"].is_string());
    }
}

#[test]
fn annotations_say_when_actions_will_cut_some() {
    let project = Project::new();
    project.edit_schema(|schema| {
        for number in 0..12 {
            schema["x-hooks"][format!("extra{number}")] = json!({"input": {"type": "object", "properties": {format!("n{number}"): {"type": "integer"}}}});
        }
    });
    let request = |number| json!({"params": {"sessionId": "s", "hookType": format!("extra{number}"), "input": {format!("n{number}"): "text"}}});
    project.write(
        "log.jsonl",
        String::from_iter((0..12).map(|it| format!("{}\n", request(it)))),
    );
    let text = project
        .run("check --schema schema.json --traffic log.jsonl --format github")
        .stdout;
    assert!(
        text.starts_with("::notice title=not all shown::Actions shows 10 of 12 errors."),
        "{text}"
    );
}

#[test]
fn colour_changes_nothing_but_the_look() {
    let project = with_gaps();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_hookgen"));
    command.args(ARGS.split(' ')).current_dir(project.dir());
    let output = command
        .env_remove("NO_COLOR")
        .env("CLICOLOR_FORCE", "1")
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("\u{1b}[31mMISSING"), "{text}");
    assert_eq!(
        anstream::adapter::strip_str(&text).to_string(),
        include_str!("report.txt")
    );
}

#[test]
fn diff_lists_symbols_only_of_packages_that_are_generated() {
    let project = with_gaps();
    project.write("old.json", Project::new().read("schema.json"));
    for (rest, has_symbols) in [("", false), ("[generate.go]", true)] {
        project.write("hookgen.toml", format!("{BOTH}{rest}"));
        let text = project.run("diff old.json --format markdown").stdout;
        assert!(text.contains("`idle`"), "{text}");
        assert_eq!(text.contains("IdleInput"), has_symbols, "{text}");
    }
}
