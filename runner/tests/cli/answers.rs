//! Answers as the agent's schema shapes them: `x-combine`, `--schema` and exit status 2.

use serde_json::{Value, json};

use crate::support::*;

fn answer_to(name: &str, outputs: &[Value]) -> Value {
    let rules = outputs.iter().enumerate();
    let rules = rules.map(|(index, output)| responding(&index.to_string(), name, output.clone()));
    let project = Project::of_rules(&Vec::from_iter(rules));
    project.run(&event(name, json!({}))).answer()
}

#[test]
fn a_denial_wins_on_an_event_of_the_schema_and_on_one_that_it_lacks() {
    let decision = |decision: Value| json!({"hookSpecificOutput": {"decision": decision}});
    let allow = decision(json!({"behavior": "allow", "updatedInput": {}}));
    let deny = decision(json!({"behavior": "deny", "message": "no"}));
    for event in ["PermissionRequest", "SomethingNew"] {
        assert_eq!(answer_to(event, &[allow.clone(), deny.clone()]), deny);
    }
    let verdict = |word: &str| json!({"decision": word, "reason": word, "systemMessage": word});
    assert_eq!(
        answer_to("BeforeTool", &[verdict("allow"), verdict("deny")]),
        json!({"decision": "deny", "reason": "deny", "systemMessage": "allow\ndeny"})
    );
}

#[test]
fn the_schema_says_which_answer_is_strongest() {
    let reply = |specific: Value| json!({"hookSpecificOutput": specific});
    let accept = reply(json!({"action": "accept", "content": {"a": 1}}));
    let decline = reply(json!({"action": "decline"}));
    assert_eq!(
        answer_to("Elicitation", &[accept, decline.clone()]),
        decline
    );
}

fn other_agent(rules: &[Value]) -> Project {
    let project = Project::of_rules(rules);
    let text = json!({"type": "string"});
    let input = |name: &str| {
        let properties =
            json!({"kind": {"const": name}, "tool_name": text, "conversation_id": text});
        json!({"type": "object", "properties": properties, "required": ["kind"]})
    };
    let output = |properties: Value| json!({"type": "object", "properties": properties});
    let strongest = json!({"strongest": ["refuse", "permit"], "with": ["why"]});
    let schema = json!({
        "x-protocol": {"envelope": "command", "discriminator": "kind"},
        "x-hooks": {
            "beforeShell": {
                "input": input("beforeShell"),
                "output": output(json!({
                    "verdict": {"enum": ["permit", "refuse"], "x-combine": strongest},
                    "why": text,
                    "note": {"type": "string", "x-combine": {"join": " | "}},
                })),
                "onError": {"verdict": "refuse"},
            },
            "TaskCompleted": {"input": input("TaskCompleted"), "output": output(json!({"decision": text}))},
        },
    });
    project.write("agent.json", schema.to_string());
    project
}

#[test]
fn another_agent_s_schema_checks_combines_and_fails_closed() {
    let verdict = |word: &str| {
        let output = json!({"verdict": word, "why": word, "note": word});
        let rule = responding(word, "beforeShell", output);
        with(rule, json!({"if": "toolName == 'run_shell'"}))
    };
    let project = other_agent(&[verdict("permit"), verdict("refuse")]);
    project.check().failed(&["unknown event `beforeShell`"]);
    let check = "check --rules rules.json --schema agent.json";
    project.hookrun(check).succeeded();
    let shell = json!({"kind": "beforeShell", "tool_name": "run_shell"});
    assert_eq!(
        project.run_with("--schema agent.json", &shell).answer(),
        json!({"verdict": "refuse", "why": "refuse", "note": "permit | refuse"})
    );

    project.write(
        "rules.json",
        json!({"hooks": [verdict("refuze")]}).to_string(),
    );
    project.hookrun(check).failed(&["did you mean `refuse`?"]);
    project.write("rules.json", "{");
    let exit = project.run_with("--schema agent.json --fail-closed", &shell);
    assert_eq!(exit.json(), json!({"verdict": "refuse"}));
}

#[test]
fn a_schema_without_x_combine_loses_no_block() {
    let decision = |word: &str| responding(word, "TaskCompleted", json!({"decision": word}));
    let project = other_agent(&[decision("approve"), decision("block")]);
    let exit = project.run_with("--schema agent.json", &json!({"kind": "TaskCompleted"}));
    assert_eq!(exit.answer(), json!({"decision": "block"}));
}

#[test]
fn another_agent_s_state_needs_a_session() {
    let count = json!({"type": "state", "setState": {"n": "${state.n + 1}"}});
    let project = other_agent(&[json!({"name": "r", "state": {"n": 0}, "beforeShell": count})]);
    let run = |event: Value| project.run_with("--schema agent.json", &event);
    run(json!({"kind": "beforeShell"})).failed(&["needs a session"]);
    run(json!({"kind": "beforeShell", "conversation_id": "c"})).silent();
    assert_eq!(project.state("c"), json!({"r": {"n": 1}}));
}

#[test]
fn a_schema_that_cannot_be_used_is_named_and_silences_no_guard() {
    let block = json!({"decision": "block"});
    let project = Project::of_rules(&[responding("r", "Stop", block.clone())]);
    project.write("rpc.json", read("../schema/hooks.schema.json"));
    for (schema, cause) in [("rpc.json", "command hook"), ("gone.json", "gone.json")] {
        let check = format!("check --rules rules.json --schema {schema}");
        project.hookrun(&check).failed(&[cause]);
        let exit = project.run_with(&format!("--schema {schema}"), &stop());
        assert_eq!(exit.json(), block);
        assert_has(&exit.stderr, &[cause]);
    }
}

#[test]
fn status_2_is_for_an_explicit_block_where_only_that_is_promised_to_work() {
    let block = json!({"decision": "block", "reason": "Run the tests."});
    for name in ["TaskCompleted", "TeammateIdle"] {
        let broken = responding("broken", name, json!("${1 + 'a'}"));
        let project = Project::of_rules(&[broken.clone(), responding("r", name, block.clone())]);
        let exit = project.run(&event(name, json!({})));
        assert_eq!((exit.status, &*exit.stderr), (2, "Run the tests.\n"));
        assert_has(&project.log(), &["rule `broken`: invalid operation"]);
        let dry = project.run_with("--dry-run", &event(name, json!({})));
        assert_eq!(dry.status, 0);
        Project::of_rules(&[broken])
            .run_with("--fail-closed", &event(name, json!({})))
            .failed(&["rule `broken`"]);
    }
    assert_eq!(answer_to("Stop", std::slice::from_ref(&block)), block);
}
