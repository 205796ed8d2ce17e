//! `run --dry-run`, `log` and `state`.

use std::fs;

use serde_json::json;

use crate::support::*;

#[test]
fn a_dry_run_explains_each_rule_and_calls_and_stores_nothing() {
    let project = Project::new(
        r#"{"mcpServers": {"b": {"command": "touch", "args": ["called"]}}, "hooks": [
  {"name": "elsewhere", "stop": {"type": "respond", "output": {}}},
  {"name": "shell", "if": "${toolName} == 'Bash' and toolInput.command", "preToolUse": {"type": "respond", "output": {}}},
  {"name": "count", "state": {"n": 0}, "if": "state.n < 5",
   "preToolUse": {"type": "respond", "output": {"reason": "r"}, "setState": {"n": "${state.n + 1}"}}},
  {"name": "call", "preToolUse": {"type": "mcp_tool", "tool": "log", "args": {"tool": "${toolName}"}}},
  {"name": "broken", "preToolUse": {"type": "respond", "output": "${1}"}}
]}"#,
    );
    let exit = project.run_with("--dry-run", &tool_event("PreToolUse", "Edit"));
    let expected = r#"rule `elsewhere` does not fire: it has no action for PreToolUse
rule `shell` does not fire
  the `if` in line 3 is false: ${toolName} == 'Bash' and toolInput.command
    toolName = "Edit"
    toolInput.command is missing
rule `count` fires
  the `if` in line 4 is true: state.n < 5
    state.n = 0
  it would set {"n":1}
  it answers {"reason":"r"}
rule `call` fires
  it would call `log` on server `b` with {"tool":"Edit"}
  its answer and state, if any, depend on that call
rule `broken` fails: the expression must give an object
answer: {"reason":"r"}
"#;
    assert_eq!(exit.stdout, expected);
    // The rules file and the home folder.
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 2);
}

#[test]
fn a_dry_run_reads_the_session_s_state_and_leaves_it() {
    let project = Project::of_rules(&[counter("r")]);
    project.run(&stop()).silent();
    let exit = project.run_with("--dry-run", &stop());
    assert_has(exit.succeeded(), &[r#"would set {"n":2}"#, "answer: none"]);
    assert_eq!(project.state("s"), json!({"r": {"n": 1}}));
}

#[test]
fn the_log_shows_answers_and_failures_by_session() {
    let project = Project::of_rules(&[
        responding("guard", "PreToolUse", permission("deny", "no")),
        responding("hint", "Stop", json!({"systemMessage": "hi"})),
    ]);
    assert_has(
        &project.hookrun("log --state state.db").stderr,
        &["no answer"],
    );
    project.run(&tool_event("PreToolUse", "Edit")).succeeded();
    project.run(&event("SessionStart", json!({}))).silent();
    let other = with(stop(), json!({"session_id": "t\u{1b}[2J\nx"}));
    project.run(&other).succeeded();
    let after_time = |log: &str| {
        let lines = log.lines().map(|line| line.split_once("Z  ").unwrap().1);
        lines.map(str::to_owned).collect::<Vec<_>>()
    };
    let expected = [
        "s  PreToolUse Edit  rule `guard` answered deny",
        "t [2J x  Stop  rule `hint` answered, with no verdict",
    ];
    assert_eq!(after_time(&project.log()), expected);
    let one = project.hookrun("log s --state state.db");
    assert_eq!(after_time(one.succeeded()), expected[..1]);
}

#[cfg(unix)]
#[test]
fn the_log_is_private_and_holds_nothing_that_an_event_or_a_server_said() {
    use std::os::unix::fs::PermissionsExt;

    let call = |name: &str, server: &str, args: serde_json::Value| json!({"name": name, "userPromptSubmit": {"type": "mcp_tool", "server": server, "tool": "reply", "args": args}});
    let error = json!({"isError": true, "content": [{"type": "text", "text": "${prompt}"}]});
    let noisy = json!({"command": "sh", "args": ["-c", "echo SECRET >&2"]});
    let quoting = json!({"decision": "${prompt}", "reason": "${prompt}"});
    let project = crate::mcp::project(json!({
        "mcpServers": {"board": crate::mcp::board(), "noisy": noisy},
        "hooks": [
            responding("quotes", "UserPromptSubmit", quoting),
            responding("keys", "UserPromptSubmit", json!("${ {prompt: 1} }")),
            responding("fails", "UserPromptSubmit", json!("${[1] | map(prompt) | list}")),
            call("tool", "board", error),
            call("server", "noisy", json!({})),
        ],
    }));
    let prompt = event("UserPromptSubmit", json!({"prompt": "SECRET"}));
    assert_eq!(project.run(&prompt).stderr.matches("SECRET").count(), 2);
    project.write("rules.json", r#"{"mcpServers": {"a": {"url": "SECRET",}}}"#);
    project.run(&prompt).failed(&["SECRET"]);
    assert_eq!(project.log().lines().count(), 6);
    assert!(!project.read("state.db.log").contains("SECRET"));
    let permissions = fs::metadata(project.path("state.db.log"))
        .unwrap()
        .permissions();
    assert_eq!(permissions.mode() & 0o777, 0o600);
}

#[test]
fn the_log_is_bounded_and_keeps_the_newest() {
    let rule = |index: usize| responding(&format!("{index:0>400}"), "Stop", json!({}));
    let project = Project::of_rules(&Vec::from_iter((0..100).map(rule)));
    project.run_at_once(&vec![stop(); 30]);
    let last = with(stop(), json!({"session_id": "last"}));
    project.run(&last).succeeded();
    let files = ["state.db.log", "state.db.log.1"].map(|name| fs::metadata(project.path(name)));
    let bytes: u64 = files.iter().flatten().map(fs::Metadata::len).sum();
    assert!((200_000..1_000_000).contains(&bytes), "{bytes}");
    let log = project.hookrun("log last --state state.db");
    assert_eq!(log.succeeded().lines().count(), 100);
}

#[test]
fn state_lists_the_sessions_and_says_when_one_is_unknown() {
    let project = Project::of_rules(&[counter("b"), counter("a")]);
    let list = || project.hookrun("state --state state.db");
    assert_has(&list().stderr, &["no sessions"]);
    project.run(&stop()).silent();
    let stateless = event("SessionStart", json!({"session_id": "t"}));
    project.run(&stateless).silent();
    let listed = list();
    let mut lines = Vec::from_iter(listed.succeeded().lines());
    lines.sort_unstable();
    assert!(lines[0].starts_with("s  20") && lines[0].ends_with("Z  a, b"));
    assert!(lines[1].starts_with("t  20") && lines.len() == 2);

    assert_eq!(
        project.hookrun("state t --state state.db").answer(),
        json!({})
    );
    let unknown = project.hookrun("state u --state state.db");
    assert_eq!(unknown.json(), json!({}));
    assert_has(&unknown.stderr, &["unknown session `u`"]);
}
