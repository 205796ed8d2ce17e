//! A command hook whose tool arguments are optional. With an argument, its guard has little time.

use std::collections::BTreeMap;
use std::future::pending;
use std::process::ExitCode;
use std::time::Duration;

use copilot_hooks::{
    Decision, HandlerResult, Hooks, PreToolUseInput, PreToolUseOutput, overlay, read_as,
};

/// Stands in for a struct with `#[derive(Serialize, Deserialize)]`.
type Args = BTreeMap<String, serde_json::Value>;

async fn guard(input: PreToolUseInput) -> HandlerResult<Option<PreToolUseOutput>> {
    let args = read_as::<Args>(&input.tool_args)?;
    let path = args.get("filePath").and_then(|path| path.as_str());
    let output = PreToolUseOutput::new();
    Ok(match path.ok_or("no path")? {
        "secret" => Some(output.with_decision(Decision::Deny)),
        "old" => {
            let mut changed = args.clone();
            changed.insert("filePath".into(), "new".into());
            Some(output.with_modified_args(overlay(&input.tool_args, &changed)?))
        }
        "slow" => pending().await,
        _ => None,
    })
}

fn main() -> ExitCode {
    let mut hooks = Hooks::builder().include(Hooks::builder().on_pre_tool_use(guard));
    if std::env::args().len() > 1 {
        hooks = hooks.timeout_for_pre_tool_use(Some(Duration::from_millis(20)));
    }
    let status = pollster::block_on(hooks.build().run());
    println!("late");
    status
}
