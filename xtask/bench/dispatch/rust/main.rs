//! Times a typed dispatch against an untyped parse and print of the same params.

use std::hint::black_box;
use std::time::{Duration, Instant};

use copilot_hooks::{HandlerResult, Hooks, PostToolUseOutput};
use serde_json::{Value, json};

const TIME_PER_FILE: Duration = Duration::from_secs(2);

/// About how much text one round handles: little, so that some rounds run undisturbed.
const BYTES_PER_ROUND: usize = 64 << 10;

fn main() -> HandlerResult<()> {
    let hooks = Hooks::builder()
        .on_post_tool_use(|input, _| async move {
            Ok(Some(
                PostToolUseOutput::new().with_modified_result(input.tool_result),
            ))
        })
        .build();
    for path in std::env::args().skip(1) {
        let text = std::fs::read_to_string(path)?;
        let calls = (BYTES_PER_ROUND / text.len()).max(1);
        let (mut typed, mut untyped) = (u128::MAX, u128::MAX);
        let start = Instant::now();
        // The best round counts, so the first ones serve to warm up.
        while start.elapsed() < TIME_PER_FILE {
            typed = typed.min(nanos_per_call(calls, async || {
                let reply = hooks.dispatch(serde_json::from_str(&text)?).await;
                Ok(serde_json::to_string(&reply.result?)?)
            })?);
            untyped = untyped.min(nanos_per_call(calls, async || {
                Ok(serde_json::to_string(&serde_json::from_str::<Value>(
                    &text,
                )?)?)
            })?);
        }
        println!("{}", json!({ "typed": typed, "untyped": untyped }));
    }
    Ok(())
}

fn nanos_per_call(
    calls: usize,
    work: impl AsyncFn() -> HandlerResult<String>,
) -> HandlerResult<u128> {
    pollster::block_on(async {
        let start = Instant::now();
        for _ in 0..calls {
            black_box(work().await?);
        }
        Ok(start.elapsed().as_nanos() / calls as u128)
    })
}
