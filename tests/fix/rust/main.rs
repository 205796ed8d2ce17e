#[allow(dead_code)]
#[path = "../sdk/hooks.rs"]
mod hooks;

use hooks::*;

struct Handlers;

impl Hooks for Handlers {
    fn on_after_call(&self, input: AfterCallInput) -> Option<AfterCallOutput> {
        show(input.common, &[input.tool_name, input.call_id.unwrap()]);
        Some(AfterCallOutput {
            extra_context: Some("more".to_owned()),
            hide_output: Some(true),
        })
    }

    fn on_after_call_failure(&self, input: AfterCallFailureInput) -> Option<AfterCallFailureOutput> {
        show(input.common, &[input.error_text]);
        Some(AfterCallFailureOutput {
            retry_count: Some(2),
        })
    }

    fn on_pre_http_send(&self, input: PreHttpSendInput) -> Option<PreHttpSendOutput> {
        show(input.common, &[input.target_url]);
        Some(PreHttpSendOutput {
            allow_send: Some(true),
        })
    }

    fn on_session_end(&self, input: SessionEndInput) {
        show(input.common, &[input.exit_reason]);
    }
}

fn show(common: Common, own: &[String]) {
    let (session, folder) = (common.session_id, common.working_directory);
    println!("{session} {folder} {}", own.join(" "));
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let input = serde_json::from_str(&args[2]).unwrap();
    println!("{}", invoke(&Handlers, &args[1], input).unwrap());
}
