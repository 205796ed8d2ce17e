//! Denies a tool that keeps failing, and notes when each reply has been written.

use std::sync::mpsc;

use copilot_hooks::{Hooks, PermissionDecision, PostToolUseFailureOutput, PreToolUseOutput};
use serde_json::{Value, json};

fn main() {
    let (log, sent) = mpsc::channel();
    let hooks = Hooks::builder()
        .on_pre_tool_use(|input, context| async move {
            let failures = context.state().tool_failures.get(&input.tool_name).copied();
            if failures.unwrap_or(0) < 2 {
                return Ok(None);
            }
            let output = PreToolUseOutput::new()
                .with_permission_decision(PermissionDecision::Deny)
                .with_permission_decision_reason(format!("{} keeps failing", input.tool_name));
            Ok(Some(output))
        })
        .on_post_tool_use_failure(|input, context| async move {
            let failures = context.update_state(|state| {
                let count = state.tool_failures.entry(input.tool_name).or_default();
                *count += 1;
                *count
            });
            let advice = format!("Failure {failures}: {}", input.error);
            Ok(Some(
                PostToolUseFailureOutput::new().with_additional_context(advice),
            ))
        })
        .on_response_sent(move |input, _context| {
            let log = log.clone();
            async move { Ok(log.send(input.hook_type)?) }
        })
        .build();
    assert!(hooks.has_hooks());

    // Any executor will do.
    pollster::block_on(async {
        assert_eq!(call(&hooks, "preToolUse").await, json!({}));
        call(&hooks, "postToolUseFailure").await;
        assert_eq!(
            call(&hooks, "postToolUseFailure").await,
            json!({ "output": { "additionalContext": "Failure 2: Path does not exist" } })
        );
        assert_eq!(
            call(&hooks, "preToolUse").await,
            json!({ "output": {
                "permissionDecision": "deny",
                "permissionDecisionReason": "view keeps failing",
            } })
        );
    });
    assert_eq!(
        sent.try_iter().collect::<Vec<_>>(),
        [
            "preToolUse",
            "postToolUseFailure",
            "postToolUseFailure",
            "preToolUse"
        ]
    );
    hooks.close_session("session-1");
}

/// Stands in for a transport: hands over a request's params, and keeps the result.
async fn call(hooks: &Hooks, hook: &str) -> Value {
    let mut input = json!({
        "sessionId": "session-1",
        "timestamp": 1_784_203_878_038_i64,
        "cwd": "/repo",
        "toolName": "view",
        "toolArgs": { "path": "/repo/missing.txt" },
    });
    if hook == "postToolUseFailure" {
        input["error"] = json!("Path does not exist");
    }
    let params = json!({ "sessionId": "session-1", "hookType": hook, "input": input });

    let (wire, written) = mpsc::channel();
    let write = |reply| async move { wire.send(reply) };
    hooks
        .respond(params, write)
        .await
        .expect("the wire is open");
    written.recv().expect("a reply").expect("a result")
}
