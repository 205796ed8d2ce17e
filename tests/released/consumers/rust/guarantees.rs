//! What the package promises about timing, threads and failures.

use std::future::{poll_fn, ready};
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{self, Poll, Waker};
use std::time::{Duration, UNIX_EPOCH};

use copilot_hooks::{
    FailureKind, Hooks, HooksBuilder, PostToolUseFailureOutput, PreToolUseInput, PreToolUseOutput,
    RpcError,
};
use pollster::block_on;
use serde_json::{Value, json};

const ON_PURPOSE: &str = "on purpose";

fn main() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.to_string().contains(ON_PURPOSE) {
            report(panic);
        }
    }));
    response_sent_waits_for_the_write();
    a_reply_is_marked_once();
    tool_call_id_ties_interleaved_calls();
    concurrent_updates_are_kept_apart();
    a_closed_session_stays_closed();
    a_failed_update_changes_nothing();
    panics_are_contained();
    an_output_without_a_json_form_is_a_failure();
    a_very_deep_payload_is_refused();
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    fn push(&self, entry: impl ToString) {
        self.0.lock().unwrap().push(entry.to_string());
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

/// Holds futures until it is opened. The test polls them itself, so it wakes nothing.
#[derive(Clone, Default)]
struct Gate(Arc<AtomicBool>);

impl Gate {
    fn open(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    async fn pass(self) {
        poll_fn(|_| match self.0.load(Ordering::SeqCst) {
            true => Poll::Ready(()),
            false => Poll::Pending,
        })
        .await;
    }

    async fn write(self) -> Result<(), ()> {
        self.pass().await;
        Ok(())
    }
}

/// Runs a future as far as it gets, and tells whether it has finished. It must be `Send`.
fn advance(future: Pin<&mut (impl Future + Send)>) -> bool {
    future
        .poll(&mut task::Context::from_waker(Waker::noop()))
        .is_ready()
}

fn request(session: &str, hook: &str, call: &str) -> Value {
    json!({ "sessionId": session, "hookType": hook, "input": {
        "sessionId": "a-subagent", "timestamp": 1, "cwd": "/", "toolCallId": call,
        "toolName": "view", "toolArgs": {}, "error": "gone",
        "toolResult": { "textResultForLlm": "", "resultType": "success" },
    } })
}

fn answer(hooks: &Hooks, session: &str, hook: &str) -> Result<Value, RpcError> {
    block_on(hooks.dispatch(request(session, hook, "call"))).result
}

/// Logs `responseSent` and every failure.
fn logging(log: &Log) -> HooksBuilder {
    let (sent, failures) = (log.clone(), log.clone());
    Hooks::builder()
        .error_callback(move |failure| failures.push(failure))
        .on_response_sent(move |input, _| {
            sent.push(format!(
                "sent {} {}",
                input.hook_type,
                input.tool_call_id.unwrap()
            ));
            ready(Ok(()))
        })
}

/// Counts `preToolUse` calls, and answers with the count.
fn counting(builder: HooksBuilder) -> HooksBuilder {
    builder.on_pre_tool_use(|_, context| async move {
        let count = context.update_state(|state| {
            state.tool_calls += 1;
            state.tool_calls
        });
        Ok(Some(PreToolUseOutput::new().with_modified_args(count)))
    })
}

fn count(hooks: &Hooks, session: &str) -> Value {
    answer(hooks, session, "preToolUse").unwrap()["output"]["modifiedArgs"].take()
}

fn response_sent_waits_for_the_write() {
    let (log, gate) = (Log::default(), Gate::default());
    let hooks = counting(logging(&log)).build();
    let mut respond = pin!(hooks.respond(request("s", "preToolUse", "a"), |_| {
        log.push("writing");
        gate.clone().write()
    }));
    assert!(!advance(respond.as_mut()) && !advance(respond.as_mut()));
    assert_eq!(log.take(), ["writing"]);
    gate.open();
    assert!(advance(respond));
    assert_eq!(log.take(), ["sent preToolUse a"]);

    let failed = hooks.respond(request("s", "preToolUse", "b"), |_| ready(Err("closed")));
    assert_eq!(block_on(failed), Err("closed"));
    assert!(log.take().is_empty());
}

fn a_reply_is_marked_once() {
    let log = Log::default();
    let reply = block_on(logging(&log).build().dispatch(request("s", "later", "a")));
    assert!(log.take().is_empty());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| block_on(reply.receipt.mark_sent()));
        }
    });
    assert_eq!(log.take(), ["sent later a"]);
}

fn tool_call_id_ties_interleaved_calls() {
    let log = Log::default();
    let (before, done, failed) = (log.clone(), log.clone(), log.clone());
    let hooks = logging(&log)
        .on_pre_tool_use(move |input, _| {
            before.push(format!("before {}", input.tool_call_id.unwrap()));
            ready(Ok(None))
        })
        .on_post_tool_use(move |input, _| {
            done.push(format!("done {}", input.tool_call_id.unwrap()));
            ready(Ok(None))
        })
        .on_post_tool_use_failure(move |input, _| {
            failed.push(format!("failed {}", input.tool_call_id.unwrap()));
            ready(Ok(None))
        })
        .build();
    let calls = [
        ("preToolUse", "a"),
        ("preToolUse", "b"),
        ("postToolUseFailure", "b"),
        ("postToolUse", "a"),
    ];
    let mut held = calls.map(|(hook, id)| {
        let gate = Gate::default();
        let write = gate.clone().write();
        let mut respond = Box::pin(hooks.respond(request("s", hook, id), |_| write));
        assert!(!advance(respond.as_mut()));
        (gate, respond)
    });
    assert_eq!(log.take(), ["before a", "before b", "failed b", "done a"]);
    for ((gate, respond), (hook, id)) in held.iter_mut().zip(calls).rev() {
        gate.open();
        assert!(advance(respond.as_mut()));
        assert_eq!(log.take(), [format!("sent {hook} {id}")]);
    }
}

fn concurrent_updates_are_kept_apart() {
    let hooks = counting(Hooks::builder()).build();
    let sessions: Vec<String> = (0..100).map(|number| format!("s{number}")).collect();
    let start = std::sync::Barrier::new(20);
    std::thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| {
                start.wait();
                for session in sessions.iter().cycle().take(500) {
                    count(&hooks, session);
                }
            });
        }
    });
    assert_eq!(hooks.session_count(), 100);
    for session in &sessions {
        assert_eq!(count(&hooks, session), 101);
        hooks.close_session(session);
    }
    assert_eq!(answer(&hooks, "other", "sessionEnd"), Ok(json!({})));
    assert_eq!(hooks.session_count(), 0);
    assert_eq!(count(&hooks, "s0"), 1);
}

fn a_closed_session_stays_closed() {
    let gate = Gate::default();
    let held = gate.clone();
    let hooks = counting(Hooks::builder())
        .on_post_tool_use(move |_, context| {
            let held = held.clone();
            async move {
                held.pass().await;
                context.update_state(|state| state.tool_calls += 10);
                Ok(None)
            }
        })
        .on_response_sent(|_, context| async move {
            context.update_state(|state| state.tool_calls += 10);
            Ok(())
        })
        .build();
    let unsent = block_on(hooks.dispatch(request("s", "later", "a")));
    let mut running =
        pin!(hooks.respond(request("s", "postToolUse", "b"), |_| gate.clone().write()));
    assert!(!advance(running.as_mut()));
    hooks.close_session("s");
    gate.open();
    assert!(advance(running));
    block_on(unsent.receipt.mark_sent());
    assert_eq!(hooks.session_count(), 0);
    assert_eq!(count(&hooks, "s"), 1);
}

fn a_failed_update_changes_nothing() {
    let hooks = counting(logging(&Log::default()))
        .on_post_tool_use(|_, context| async move {
            context.try_update_state(|state| {
                state.tool_calls += 10;
                Err("no".into())
            })
        })
        .on_post_tool_use_failure(|_, context| async move {
            context.update_state(|state| {
                state.tool_calls += 10;
                panic!("{ON_PURPOSE}")
            })
        })
        .build();
    assert!(answer(&hooks, "s", "postToolUse").is_err());
    assert!(answer(&hooks, "s", "postToolUseFailure").is_err());
    assert_eq!(count(&hooks, "s"), 1);
}

fn panics_are_contained() {
    let log = Log::default();
    let heard = log.clone();
    let hooks = Hooks::builder()
        .error_callback(move |failure| {
            assert_eq!(failure.kind(), FailureKind::Handler);
            heard.push(failure.hook().unwrap());
            panic!("{ON_PURPOSE}");
        })
        .on_pre_tool_use(|_, _| async { panic!("{ON_PURPOSE}") })
        .on_response_sent(|_, _| async { panic!("{ON_PURPOSE}") })
        .build();
    let reply = block_on(hooks.dispatch(request("s", "preToolUse", "a")));
    assert_eq!(
        reply.result.unwrap()["output"]["permissionDecision"],
        "deny"
    );
    block_on(reply.receipt.mark_sent());
    assert_eq!(log.take(), ["preToolUse", "responseSent"]);
}

fn an_output_without_a_json_form_is_a_failure() {
    // No output of this schema holds a float, and a `Value` cannot hold NaN.
    let far = UNIX_EPOCH + Duration::from_secs(300_000_000_000);
    let input = PreToolUseInput::new("s", far, json!({}), "view", "/");
    let error = input.into_json().unwrap_err();
    assert_eq!(
        error.to_string(),
        "timestamp: instant outside the years 1 to 9999"
    );

    let log = Log::default();
    let hooks = logging(&log)
        .on_post_tool_use_failure(|_, _| async {
            let mut output = PostToolUseFailureOutput::new();
            output.extra.insert("deep".to_owned(), nested(100_000));
            Ok(Some(output))
        })
        .on_pre_tool_use(|_, _| async { Err("no".into()) })
        .fallback_for_pre_tool_use(Some(
            PreToolUseOutput::new().with_modified_args(nested(200)),
        ))
        .build();
    let error = answer(&hooks, "s", "postToolUseFailure").unwrap_err();
    assert_eq!(error.code, RpcError::INTERNAL_ERROR);
    assert_eq!(log.take(), [error.message]);
    let guarded = answer(&hooks, "s", "preToolUse").unwrap();
    assert_eq!(guarded["output"]["permissionDecision"], "deny");
}

fn nested(depth: usize) -> Value {
    (0..depth).fold(Value::Null, |inner, _| Value::Array(vec![inner]))
}

fn a_very_deep_payload_is_refused() {
    let hooks = logging(&Log::default())
        .on_post_tool_use(|_, _| ready(Ok(None)))
        .build();
    let send = |hook, depth| {
        let mut params = request("s", hook, "a");
        params["input"]["toolArgs"] = nested(depth);
        block_on(hooks.dispatch(params))
            .result
            .map_err(|error| error.code)
    };
    assert_eq!(send("postToolUse", 100), Ok(json!({})));
    assert_eq!(
        send("postToolUse", 1_000_000),
        Err(RpcError::INVALID_PARAMS)
    );
    assert_eq!(send("later", 1_000_000), Ok(json!({})));
}
