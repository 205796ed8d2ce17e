//! A command hook that names the tool. With an argument, it does so on untyped JSON.

use std::process::ExitCode;

use copilot_hooks::{Hooks, PreToolUseOutput};
use serde_json::Value;

fn main() -> ExitCode {
    if std::env::args().len() > 1 {
        let event: Value = serde_json::from_reader(std::io::stdin().lock()).unwrap();
        println!("{}", serde_json::json!({ "reason": event["tool_name"] }));
        return ExitCode::SUCCESS;
    }
    let hooks = Hooks::builder().on_pre_tool_use(|input| async move {
        Ok(Some(PreToolUseOutput::new().with_reason(input.tool_name)))
    });
    pollster::block_on(hooks.build().run())
}
