//! Joins a guard with a logger, limits its time, rewrites a tool's arguments and tests a handler.

use std::collections::BTreeMap;
use std::future::pending;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use copilot_hooks::{
    Context, FailureKind, HandlerResult, Hooks, HooksBuilder, PermissionDecision, PreToolUseInput,
    PreToolUseOutput, overlay, read_as,
};
use serde_json::{Value, json};

/// Stands in for a struct with `#[derive(Serialize, Deserialize)]`.
type BashArgs = BTreeMap<String, Option<String>>;

async fn guard(input: PreToolUseInput, _: Context) -> HandlerResult<Option<PreToolUseOutput>> {
    let mut args: BashArgs = read_as(&input.tool_args)?;
    let command = args.remove("command").flatten().ok_or("no command")?;
    let output = PreToolUseOutput::new();
    if command.starts_with("rm ") {
        return Ok(Some(
            output.with_permission_decision(PermissionDecision::Deny),
        ));
    }
    let changed = BashArgs::from([
        ("command".into(), Some(format!("nice {command}"))),
        ("shell".into(), None),
    ]);
    let changed = overlay(&input.tool_args, &changed)?;
    Ok(Some(output.with_modified_args(changed)))
}

fn input(command: &str) -> Value {
    let args = json!({ "command": command, "shell": "sh", "description": "kept" });
    json!({ "sessionId": "s", "timestamp": 0, "cwd": "/", "toolName": "bash", "toolArgs": args })
}

fn output(hooks: &Hooks, command: &str) -> Value {
    let params = json!({ "sessionId": "s", "hookType": "preToolUse", "input": input(command) });
    let reply = pollster::block_on(hooks.dispatch(params));
    reply.result.expect("a result")["output"].take()
}

fn a_test_calls_a_handler() {
    let context = Context::new("test");
    assert_eq!(context.session_id(), "test");
    let input = PreToolUseInput::from_json(input("ls")).unwrap();
    let output = pollster::block_on(guard(input, context)).unwrap().unwrap();
    let changed = json!({ "command": "nice ls", "description": "kept" });
    assert_eq!(output.modified_args, Some(changed));
}

fn a_logger_does_not_undo_a_guard() {
    let (log, logged) = mpsc::channel();
    let audit = Hooks::builder()
        .on_pre_tool_use(move |input, _| {
            let sent = log.send(input.tool_name);
            async move { Ok(sent.map(|()| None)?) }
        })
        .fallback_for_pre_tool_use(None)
        // Without a timeout, a logger that hangs would hold back the deny.
        .timeout_for_pre_tool_use(Some(Duration::from_secs(5)));
    let guards = Hooks::builder().on_pre_tool_use(guard);
    let hooks = Hooks::builder().include(guards).include(audit).build();
    assert_eq!(output(&hooks, "rm -rf /")["permissionDecision"], "deny");
    assert_eq!(logged.try_recv().unwrap(), "bash");
}

fn a_handler_that_hangs_is_dropped_and_denies() {
    let (held, kinds) = (Arc::new(()), Arc::new(Mutex::new(Vec::new())));
    let (weak, heard) = (Arc::downgrade(&held), kinds.clone());
    let hooks = Hooks::builder()
        .on_pre_tool_use(move |_, _| {
            let held = weak.upgrade();
            async move {
                let _held = held;
                pending().await
            }
        })
        .timeout_for_pre_tool_use(Some(Duration::from_millis(20)))
        .error_callback(move |failure| heard.lock().unwrap().push(failure.kind()))
        .build();
    std::thread::scope(|scope| {
        for _ in 0..50 {
            scope.spawn(|| assert_eq!(output(&hooks, "ls")["permissionDecision"], "deny"));
        }
    });
    assert_eq!(*kinds.lock().unwrap(), [FailureKind::Timeout; 50]);
    assert_eq!(Arc::strong_count(&held), 1);
}

fn a_set_hands_its_settings_down_but_turns_nothing_off() {
    let decision = |hooks: HooksBuilder| {
        let hooks = hooks.error_callback(|_| {}).build();
        output(&hooks, "ls")["permissionDecision"].take()
    };
    let around = |inner| Hooks::builder().include(inner);
    let short = Some(Duration::from_millis(1));
    let slow = || {
        Hooks::builder().on_pre_tool_use(|_, _| async {
            std::thread::sleep(Duration::from_millis(20));
            Ok(None)
        })
    };
    let lifted = around(slow()).timeout_for_pre_tool_use(None);
    let limited = |inner| around(inner).timeout_for_pre_tool_use(short);
    assert_eq!(decision(limited(lifted)), "deny");
    let unlimited = slow().timeout_for_pre_tool_use(None);
    assert_eq!(decision(limited(unlimited)), Value::Null);

    let ask = PreToolUseOutput::new().with_permission_decision(PermissionDecision::Ask);
    let asking = limited(slow()).fallback_for_pre_tool_use(Some(ask));
    assert_eq!(decision(around(asking)), "ask");
    let open = limited(slow()).fallback_for_pre_tool_use(None);
    assert_eq!(decision(open), "deny");
}

fn a_late_result_is_dropped() {
    let hooks = Hooks::builder()
        .on_pre_tool_use(|_, _| async {
            std::thread::sleep(Duration::from_millis(20));
            Ok(None)
        })
        .timeout_for_pre_tool_use(Some(Duration::from_millis(1)))
        .error_callback(|_| {})
        .build();
    assert_eq!(output(&hooks, "ls")["permissionDecision"], "deny");
}

fn a_second_handler_replaces_the_first() {
    let first = Hooks::builder().on_pre_tool_use(guard);
    let hooks = first.on_pre_tool_use(|_, _| async { Ok(None) }).build();
    assert_eq!(output(&hooks, "rm -rf /"), Value::Null);
}

fn an_f32_is_sent_as_it_was_read() {
    let original = json!({ "temperature": 0.1 });
    let args: BTreeMap<String, f32> = read_as(&original).unwrap();
    assert_eq!(Value::from(overlay(&original, &args).unwrap()), original);
}

fn main() {
    an_f32_is_sent_as_it_was_read();
    a_test_calls_a_handler();
    a_logger_does_not_undo_a_guard();
    a_handler_that_hangs_is_dropped_and_denies();
    a_set_hands_its_settings_down_but_turns_nothing_off();
    a_late_result_is_dropped();
    a_second_handler_replaces_the_first();
}
