//! Expressions, answers and exit statuses.

use serde_json::{Value, json};

use crate::support::*;

fn responder(name: &str, output: Value) -> Value {
    json!({"name": name, "preToolUse": {"type": "respond", "output": output}})
}

fn pre_tool_use() -> Value {
    let input =
        json!({"file_path": "é.rs", "lines": [1, 2], "gone": null, "big": 9007199254740993_i64});
    with(
        tool_event("PreToolUse", "Edit"),
        json!({"tool_input": input}),
    )
}

#[test]
fn templates_keep_types_and_leave_out_what_is_missing() {
    let cases = [
        ("${tool_name}", json!("Edit")),
        ("${toolInput.filePath}", json!("é.rs")),
        ("${toolInput}", pre_tool_use()["tool_input"].clone()),
        ("${toolInput.big + 2}", json!(9007199254740995_i64)),
        ("${toolInput.gone}", json!(null)),
        ("${toolInput.lines + [3]}", json!([1, 2, 3])),
        ("${ {'a': {'b': '}'}} }", json!({"a": {"b": "}"}})),
        ("${1}${2}", json!("12")),
        (
            " ${true} ${toolInput.lines} ${null}|${no.such}|",
            json!(" true [1,2] null||"),
        ),
        ("${'${'}HOME} $ {x} $x", json!("${HOME} $ {x} $x")),
        ("${'it\\'s}'}", json!("it's}")),
        (
            "${[no.such == null, null == no['such'], (no) != toolInput.gone]}",
            json!([true, true, false]),
        ),
        (
            "${[no is none, toolName is not null, [] | first == none]}",
            json!([true, true, true]),
        ),
        (
            "${merge({'a': 1, 'b': 1}, no, {'b': null, toolName: 3})}",
            json!({"a": 1, "b": null, "Edit": 3}),
        ),
        ("${['<a>'] | tojson}", json!(r#"["<a>"]"#)),
        ("${merge(no)}", json!({})),
        (
            "${[['a', 'b', 'a'] | tally({'a': 1, 'c': 5}), ['a'] | tally, [] | tally(null)]}",
            json!([{"a": 3, "b": 1, "c": 5}, {"a": 1}, {}]),
        ),
        (
            "${[(no or no.such) == null, no in [null], no not in [null], no in 'text']}",
            json!([true, true, false, false]),
        ),
        (
            "${[no | default(1), toolInput.gone | default(2), 0 | default(3), '' | d(4, true)]}",
            json!([1, 2, 0, 4]),
        ),
    ];
    let (templates, values): (Vec<&str>, Vec<Value>) = cases.into_iter().unzip();
    let output = json!({"all": templates, "absent": "${agentId}", "list": ["${agentId}"]});
    let answer = Project::of_rules(&[responder("r", output)])
        .run(&pre_tool_use())
        .answer();
    assert_eq!(answer, json!({"all": values, "list": [null]}));
}

#[test]
fn an_if_is_one_expression_however_it_is_written() {
    for (condition, holds) in [
        ("${toolName} != 'Bash'", true),
        ("${toolName == 'Bash'}", false),
        ("toolName == \"Edit\" and not agentId", true),
        ("${1 + 1} * 2 == 4", true),
        ("'é' in ${toolInput.filePath} and ${agentId} == null", true),
        ("${toolInput.no.such}", false),
    ] {
        let rule = with(responder("r", json!({})), json!({"if": condition}));
        let exit = Project::of_rules(&[rule]).run(&pre_tool_use());
        assert_eq!(
            exit.succeeded(),
            if holds { "{}\n" } else { "" },
            "{condition}"
        );
    }
}

#[test]
fn values_are_never_evaluated() {
    let text = "x' or '${1 + 1} {{ 7 * 7 }} $(touch made)'); DROP TABLE states; --\u{0}";
    let project = Project::of_rules(&[json!({
        "name": text, "state": {"kept": "${literal}", "seen": null}, "if": "${toolName} != 'x'",
        "postToolUse": {"type": "state", "setState": {"seen": "${lastResultOf(toolName)}"}},
        "stop": {"type": "respond", "output": {"reason": "<${state.seen}>"}},
    })]);
    project.run(&tool_result(text, json!(text))).silent();
    assert_eq!(
        project.run(&stop()).answer(),
        json!({"reason": format!("<{text}>")})
    );
    assert_eq!(
        project.state("s"),
        json!({text: {"kept": "${literal}", "seen": text}})
    );
}

#[test]
fn set_state_reads_the_old_state_and_applies_whole_or_not_at_all() {
    let project = Project::of_rules(&[
        json!({"name": "bad", "state": {"a": 0, "b": 0},
               "stop": {"type": "state", "setState": {"a": 1, "b": "${state.b + 'x'}"}}}),
        json!({"name": "swap", "state": {"a": 1, "b": 2, "c": 3},
               "Stop": {"type": "state", "setState": {"a": "${state.b}", "b": "${state.a}", "c": "${agentId}"}}}),
    ]);
    project
        .run(&stop())
        .failed(&["rules.json:1: rule `bad`: invalid operation"]);
    assert_eq!(
        project.state("s"),
        json!({"swap": {"a": 2, "b": 1, "c": null}})
    );
}

#[test]
fn the_strictest_verdict_wins_in_any_order() {
    let verdict = |word: &str| {
        let specific = json!({"permissionDecision": word, "permissionDecisionReason": word, "additionalContext": word});
        responder(
            word,
            json!({"continue": word != "ask", "hookSpecificOutput": specific}),
        )
    };
    for words in [
        ["allow", "deny", "ask"],
        ["deny", "ask", "allow"],
        ["ask", "allow", "deny"],
    ] {
        let answer = Project::of_rules(&words.map(verdict))
            .run(&pre_tool_use())
            .answer();
        let specific = json!({"permissionDecision": "deny", "permissionDecisionReason": "deny", "additionalContext": words.join("\n")});
        assert_eq!(
            answer,
            json!({"continue": false, "hookSpecificOutput": specific})
        );
    }
    let decision = |decision: &Value| json!({"hookSpecificOutput": {"decision": decision}});
    let (allow, deny) = (
        json!({"behavior": "allow", "updatedInput": {}}),
        json!({"behavior": "deny"}),
    );
    let project = Project::of_rules(&[
        responder("a", decision(&allow)),
        responder("b", decision(&deny)),
    ]);
    assert_eq!(project.run(&pre_tool_use()).answer(), decision(&deny));
}

#[test]
fn an_answer_gets_status_0_although_another_rule_failed() {
    let block = json!({"decision": "block"});
    let project = Project::of_rules(&[
        responder("bad", json!("${toolName}")),
        responder("guard", block.clone()),
    ]);
    let exit = project.run(&pre_tool_use());
    assert_eq!((exit.status, exit.stdout), (0, format!("{block}\n")));
    assert!(
        exit.stderr
            .contains("rule `bad`: the expression must give an object")
    );
}

#[test]
fn no_error_is_status_2() {
    let project = Project::of_rules(&[counter("r")]);
    for args in [
        "",
        "rnu",
        "run",
        "run --rules",
        "run --rules rules.json --what",
        "install",
        "log a b",
    ] {
        Exit::of(project.spawn(args)).failed(&["--help"]);
    }
    assert!(
        Exit::of(project.spawn("run --help"))
            .succeeded()
            .contains("--rules")
    );
    Exit::of(send(project.spawn("run --rules gone.json"), &stop()))
        .failed(&["cannot read gone.json"]);
    for (event, cause) in [
        ("", "EOF"),
        ("{\"hook_event_name\": \"Stop\",\n", "line 2"),
        ("[]", "not a JSON object"),
        (r#"{"session_id": "s"}"#, "`hook_event_name`"),
        (
            r#"{"hook_event_name": "Stop", "session_id": 1}"#,
            "`session_id`",
        ),
        (&"[".repeat(100_000), "recursion limit"),
    ] {
        project.run(event).failed(&["cannot read the event", cause]);
    }
    project.run(&event("SomethingNew", json!({}))).silent();
    assert_eq!(project.state("s"), json!({}));
}

#[test]
fn files_and_events_work_as_they_are_really_saved() {
    let rules = format!(
        "{:#}",
        json!({"hooks": [responder("é", json!({"reason": "${toolInput}"}))]})
    );
    let project = Project::new(format!("\u{feff}{}\r\n", rules.replace('\n', "\r\n")));
    project.check().succeeded();
    let event = r#"{"hook_event_name": "PreToolUse", "session_id": "s", "tool_input": "\ud83d\ude00 \\ud83d \ud83d"}"#;
    assert_eq!(
        project.run(&format!("\u{feff}{event}\r\n")).answer(),
        json!({"reason": "😀 \\ud83d \u{fffd}"})
    );
}

#[test]
fn runaway_values_are_refused() {
    for (value, cause) in [
        ("${[toolName * 1000] | list * 90000000}", "limit of 16 MiB"),
        ("${(1,) * 99999999}", "out of fuel"),
        ("${[1] | tojson(99999999999)}", "too many arguments"),
        ("${toolName * 300000}", "limit of 1 MiB"),
    ] {
        let project = Project::of_rules(&[
            json!({"name": "r", "preToolUse": {"type": "state", "setState": {"x": value}}}),
        ]);
        project.run(&pre_tool_use()).failed(&[cause]);
        assert_eq!(project.state("s"), json!({}));
    }
    let wrap = format!("${{{}state.x{}}}", "[".repeat(32), "]".repeat(32));
    let project = Project::of_rules(&[
        json!({"name": "r", "stop": {"type": "state", "setState": {"x": [[[[wrap]]]]}}}),
    ]);
    (0..3).for_each(|_| project.run(&stop()).silent());
    let before = project.state("s");
    project.run(&stop()).failed(&["rule `r`"]);
    assert_eq!(project.state("s"), before);
}
