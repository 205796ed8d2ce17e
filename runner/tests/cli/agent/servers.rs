//! Rules that call an MCP server while the agent works.

use super::*;
use crate::mcp::example;

#[test]
fn no_edit_runs_until_a_task_is_claimed_on_the_project_s_own_server() {
    let Some(place) = Workplace::new() else {
        return;
    };
    place.connect_board();
    let mut rules = example("examples/task-gate.json");
    rules["mcpServers"]["board"] = json!({"from": ".mcp.json", "keepAlive": 20_000});
    place.write(".claude/rules.json", &rules.to_string());
    place
        .hookrun("install --rules app/.claude/rules.json")
        .succeeded();
    let claim = call("mcp__board__claim_task", json!({"taskId": "T-1"}));
    place.run([prompt(
        "go",
        json!([write("unclaimed"), claim, write("after")]),
    )]);
    assert_eq!(
        place.existing(&["unclaimed", "claimed", "after"]),
        ["claimed", "after"]
    );
}

#[test]
fn work_is_logged_against_the_user_s_task_after_a_skill_and_a_cd() {
    let mut rules = example("examples/work-logger.json");
    let relative = json!({"command": "sh", "args": ["tools/board.sh"], "timeout": 60_000});
    rules["mcpServers"]["board"] = relative;
    let Some(place) = Workplace::with_rules(rules) else {
        return;
    };
    place.connect_board();
    place.write("tools/board.sh", "exec board-server");
    let skill = "---\nname: tasks\ndescription: How to name tasks\n---\nAn id looks like T-999.";
    place.write(".claude/skills/tasks/SKILL.md", skill);
    let claim = call("mcp__board__claim_task", json!({"taskId": "T-42"}));
    // The agent writes its transcript a moment after each step.
    let turns = json!([
        call("Skill", json!({"skill": "tasks"})),
        bash("cd tools; sleep 1"),
        write("a"),
        claim,
        write("b")
    ]);
    assert_has(&place.run([prompt("Work on T-7", turns)]), &["T-999"]);
    assert!(place.has("tools/a"));
    let calls = place.scratch.lines("app/calls.jsonl");
    let tasks = calls
        .iter()
        .filter_map(|call| call["log_work_entry"]["taskId"].as_str());
    assert_eq!(Vec::from_iter(tasks), ["T-7", "T-42"]);
}

#[test]
fn a_kept_server_remembers_through_parallel_calls_and_is_replaced_when_it_dies() {
    let count = json!({"type": "mcp_tool", "tool": "whoami", "setState": {"counts": "${state.counts + [lastResult.count]}"}});
    let crash = json!({"type": "mcp_tool", "tool": "crash"});
    let rule = json!({"name": "r", "state": {"counts": []}, "sessionStart": count, "postToolUse": count, "postToolUseFailure": crash, "stop": count});
    let board = with(crate::mcp::board(), json!({"keepAlive": 20_000}));
    let Some(place) =
        Workplace::with_rules(json!({"mcpServers": {"board": board}, "hooks": [rule]}))
    else {
        return;
    };
    let reads = ["a", "b", "c", "d"].map(|name| {
        place.write(name, name);
        json!({"name": "Read", "input": {"file_path": name}})
    });
    place.run([prompt(
        "go",
        json!([reads, bash("cd .claude"), bash("false")]),
    )]);
    let sessions = place.hookrun("state").stdout;
    let session = sessions.split_whitespace().next().unwrap();
    let counts = place.hookrun(&format!("state {session}")).answer()["r"]["counts"].take();
    let mut counts: Vec<u32> = serde_json::from_value(counts).unwrap();
    counts.sort_unstable();
    // The second 1 is the new server's answer to `Stop`.
    assert_eq!(counts, [1, 1, 2, 3, 4, 5, 6]);
}
