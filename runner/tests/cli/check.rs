//! `hookrun check`, and the refusal of bad rules files.

use serde_json::{Value, json};

use crate::support::*;

const RULES: &str = r#"{
  "mcpServers": { "board": { "command": "board-server" } },
  "extract": { "mentioned": { "pattern": "T-\\d+", "messages": 5 } },
  "hooks": [{
    "name": "r",
    "events": ["PostToolUse", "PreToolUse", "Stop"],
    "state": { "calls": 0 },
    "if": "${toolName} != 'é' and ${mcp_server.name | lower} is not none",
    "postToolUse": {
      "type": "mcp_tool", "server": "board", "tool": "log",
      "args": { "task": "${mentioned}", "ms": "took ${duration_ms}", "any": "${toolInput.what.ever[0]}" },
      "setState": { "calls": "${state.calls + lastResult.n + lastResultOf('x').n}" }
    },
    "PreToolUse": {
      "type": "respond",
      "output": { "continue": true, "hookSpecificOutput": { "hookEventName": "PreToolUse", "permissionDecision": "deny" } }
    },
    "stop": { "type": "state", "if": "backgroundTasks[0].status", "setState": {} }
  }]
}"#;

/// Checks [`RULES`] with `wrong` in place of `right`. A `^` stands before the place to report.
#[track_caller]
fn refused_at_mark(right: &str, wrong: &str, help: &str) {
    let marked = RULES.replacen(right, wrong, 1);
    let before = marked.split_once('^').unwrap().0;
    let column = before.lines().last().unwrap().chars().count() + 1;
    let position = format!("rules.json:{}:{column}\n", before.lines().count());
    Project::new(marked.replace('^', ""))
        .check()
        .failed(&[&position, help]);
}

#[test]
fn a_misspelling_gets_its_position_and_a_suggestion() {
    Project::new(RULES).check().succeeded();
    for (right, wrong, suggestion) in [
        ("[\"PostToolUse", "[^\"PostToolUs", "PostToolUse"),
        ("\"postToolUse\"", "^\"postTooluse\"", "PostToolUse"),
        ("\"extract\"", "^\"extracts\"", "extract"),
        ("\"command\"", "^\"comand\"", "command"),
        ("\"messages\"", "^\"message\"", "messages"),
        ("\"events\"", "^\"event\"", "events"),
        ("\"args\"", "^\"arg\"", "args"),
        ("\"mcp_tool\"", "^\"mcp-tool\"", "mcp_tool"),
        ("\"server\": \"board\"", "\"server\": ^\"baord\"", "board"),
        ("toolName", "^toolNmae", "toolName"),
        ("mcp_server.name", "mcp_server.^nmae", "name"),
        ("duration_ms", "^duration_s", "duration_ms"),
        ("[0].status", "[0].^statsu", "status"),
        ("${mentioned", "${^mentoined", "mentioned"),
        ("state.calls", "state.^cals", "calls"),
        ("state.calls", "state[^'cals']", "calls"),
        ("state.calls", "^stat.calls", "state"),
        ("{ \"calls\": \"", "{ ^\"call\": \"", "calls"),
        ("lastResultOf", "^lastResultsOf", "lastResultOf"),
        ("\"deny\"", "^\"Deny\"", "deny"),
        (
            "\"permissionDecision\"",
            "^\"permissionDecison\"",
            "permissionDecision",
        ),
        (": \"PreToolUse\"", ": ^\"PreToolUs\"", "PreToolUse"),
    ] {
        refused_at_mark(right, wrong, &format!("did you mean `{suggestion}`?"));
    }
}

#[test]
fn javascript_gets_its_position_and_what_to_write() {
    for (wrong, help) in [
        ("cwd != 'é && ?' ^&& cwd", "`a and b`"),
        ("${cwd} ^|| ${cwd}", "`a or b`"),
        ("cwd ^=== 'a'", "`a == b`"),
        ("cwd ^!== 'a'", "`a != b`"),
        ("^!${cwd}", "`not a`"),
        ("${agentId ^?? 'a'}", "`a | default(b)`"),
        ("effort^?.level", "`a.b`"),
        ("cwd ^? 1 : 2", "`a if test else b`"),
        ("[^...sessionCrons]", "`list + [item]`"),
        ("state.calls^++", "`a + 1`"),
        ("state.calls.^length > 2", "`x | length`"),
        ("lastResultOf('x').^length", "`x | length`"),
    ] {
        refused_at_mark("backgroundTasks[0].status", wrong, help);
    }
    let keys = with(
        counter("r"),
        json!({"state": {"n": 0, "length": {}}, "if": "state.length['length']"}),
    );
    Project::of_rules(&[keys]).check().succeeded();
}

#[test]
fn a_key_or_expression_where_rules_have_none_gets_a_way_out() {
    for (before, wrong, help) in [
        (
            r#""events""#,
            r#"^"matcher": "Edit","#,
            "choose tools with `if`",
        ),
        (
            r#""server""#,
            r#"^"matcher": "Edit","#,
            "choose tools with `if`",
        ),
        (
            r#""events""#,
            r#"^"enabled": true,"#,
            "one of: name, description",
        ),
        (r#""task""#, r#"^"${toolName}": 1,"#, "{toolName: 1}"),
    ] {
        refused_at_mark(before, &format!("{wrong} {before}"), help);
    }
    refused_at_mark(r#""log""#, r#"^"${toolName}""#, "write the tool's name");
}

#[test]
fn other_mistakes_are_named() {
    for (right, wrong, message) in [
        (
            "backgroundTasks[0].status",
            "toolName",
            "`Stop` has no field `toolName`",
        ),
        (
            "backgroundTasks[0].status",
            "cwd.size",
            "`cwd` has no field `size`",
        ),
        ("${mentioned}", "${taskId()}", "in `extract`"),
        ("${mentioned}", "${taskId(3)}", "in `extract`"),
        ("${mentioned}", "${fromUser}", "no field `fromUser`"),
        (
            "\"tool\": \"log\"",
            "\"tool\": \"log\", \"outputIf\": \"1\"",
            "`output` is missing",
        ),
        (
            "\"tool\": \"log\"",
            "\"tool\": \"log\", \"output\": {\"reasn\": \"${lastResult}\"}",
            "did you mean `reason`",
        ),
        ("${mentioned}", "${lastResult}", "`lastResult` exists only"),
        ("${mentioned}", "${mentioned", "never closed"),
        ("${mentioned}", "${}", "invalid expression"),
        ("${toolName} !=", "'${toolName}' !=", "inside quotes"),
        ("'é' and", "'é' }} and", "invalid expression"),
        (" and ", " AND ", "`and`, `or`, `not`"),
        (" | lower", ".toLowerCase()", "no methods"),
        ("| lower", "| lowr", "unknown filter `lowr`"),
        ("not none", "not nun", "unknown test `nun`"),
        ("('x')", "()", "one argument"),
        ("T-\\\\d+", "T-(", "invalid pattern: unclosed group"),
        ("\"messages\": 5", "\"messages\": 0", "from 1 to"),
        ("\"mentioned\":", "\"state\":", "cannot use `state`"),
        ("\"mentioned\":", "\"cwd\":", "hide an event's field"),
        (
            "\"continue\": true",
            "\"continue\": \"yes\"",
            "expected boolean, found string",
        ),
        (
            "\"hookEventName\": \"PreToolUse\",",
            "",
            "add \"hookEventName\": \"PreToolUse\"",
        ),
        (", \"Stop\"]", "]", "does not list `stop`"),
        ("\"PreToolUse\": {", "\"PostToolUse\": {", "two actions"),
        ("\"name\": \"r\",", "", "`name` is missing"),
        (
            "\"name\": \"r\",",
            "\"name\": \"r\", \"name\": \"q\",",
            "duplicate key",
        ),
        (
            "\"tool\": \"log\"",
            "\"tool\": \"log\", \"input\": {}",
            "another name for `args`",
        ),
        (
            "{ \"command\"",
            "{ \"type\": \"sse\", \"command\"",
            "unknown server type `sse`",
        ),
        ("}]", "},]", "invalid JSON"),
        ("}]", "},]", "at most 64 deep"),
    ] {
        Project::new(RULES.replacen(right, wrong, 1))
            .check()
            .failed(&[message, "rules.json:"]);
    }
    Project::of_rules(&[counter("r"), counter("r")])
        .check()
        .failed(&["two rules are named `r`"]);
    let call = json!([{"name": "r", "stop": {"type": "mcp_tool", "tool": "t"}}]);
    Project::new(json!({"hooks": call}))
        .check()
        .failed(&["no server to call"]);
    let servers = json!({"a": {"command": "a"}, "b": {"command": "b"}});
    Project::new(json!({"mcpServers": servers, "hooks": call}))
        .check()
        .failed(&["`server` is missing"]);
}

#[test]
fn an_answer_is_held_to_its_variant() {
    let check = |event: &str, decision: Value| {
        let output = json!({"hookSpecificOutput": {"hookEventName": event, "decision": decision}});
        Project::of_rules(&[json!({"name": "r", event: {"type": "respond", "output": output}})])
            .check()
    };
    check(
        "PermissionRequest",
        json!({"behavior": "deny", "message": "${toolName}"}),
    )
    .succeeded();
    check(
        "PermissionRequest",
        json!({"behavior": "allow", "message": ""}),
    )
    .failed(&["unknown field `message`"]);
    check("PermissionRequest", json!({"behavior": "Deny"})).failed(&["did you mean `deny`?"]);
    check("PermissionRequest", json!("deny")).failed(&["`behavior` is missing"]);
    check("Interrupt", json!({})).failed(&["`Interrupt` takes no answer"]);
}

#[test]
fn what_is_past_a_limit_is_refused_by_check_and_run() {
    let with_if = |condition: String| {
        json!({"hooks": [with(counter("r"), json!({"if": condition}))]}).to_string()
    };
    let nested = |depth: usize| {
        RULES.replace(
            "\"calls\": 0",
            &format!("\"calls\": {}{}", "[".repeat(depth), "]".repeat(depth)),
        )
    };
    for (rules, message) in [
        (format!("{RULES}{}", " ".repeat(8 << 20)), "limit of 8 MiB"),
        (nested(100), "limit of 64"),
        (nested(100_000), "nested"),
        (with_if("1+".repeat(3000) + "1"), "limit of 4096 bytes"),
        (with_if("1+".repeat(2000) + "1"), "limit of 512 tokens"),
        (with_if("1+".repeat(100) + "1"), "limit of 64"),
        (with_if("-".repeat(4000) + "1"), "expression"),
        (with_if("not ".repeat(1000) + "1"), "expression"),
        (
            with_if("(".repeat(2000) + "1" + &")".repeat(2000)),
            "expression",
        ),
    ] {
        let project = Project::new(rules);
        project.check().failed(&[message]);
        project.run(&stop()).failed(&[message]);
    }
}
