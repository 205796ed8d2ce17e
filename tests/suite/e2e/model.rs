//! A mock of a chat model on loopback. It makes one scripted tool call, then ends its turn.

use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

pub struct MockModel {
    server: Arc<Server>,
    script: Arc<Mutex<Script>>,
}

#[derive(Default)]
struct Script {
    call: Option<Value>,
    /// The messages of the latest request.
    heard: String,
}

impl MockModel {
    pub fn start() -> Self {
        let mock = Self {
            server: Arc::new(Server::http("127.0.0.1:0").unwrap()),
            script: Arc::default(),
        };
        let (server, script) = (mock.server.clone(), mock.script.clone());
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let Ok(body) = serde_json::from_reader::<_, Value>(request.as_reader()) else {
                    let _ = request.respond(Response::empty(404));
                    continue;
                };
                let mut script = script.lock().unwrap();
                script.heard = body["messages"].to_string();
                let choice = match script.call.take() {
                    Some(call) => {
                        json!({"index": 0, "finish_reason": "tool_calls", "message": {"role": "assistant", "content": null, "tool_calls": [call]}})
                    }
                    None => {
                        json!({"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "done"}})
                    }
                };
                let usage = json!({"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2});
                let completion = json!({"id": "mock", "object": "chat.completion", "created": 0, "model": "mock", "choices": [choice], "usage": usage});
                let json_type = Header::from_bytes("Content-Type", "application/json").unwrap();
                let _ = request
                    .respond(Response::from_string(completion.to_string()).with_header(json_type));
            }
        });
        mock
    }

    pub fn url(&self) -> String {
        format!("http://{}/v1", self.server.server_addr())
    }

    pub fn will_call(&self, tool: &str, arguments: &Value) {
        let call = json!({"id": "call-1", "type": "function", "function": {"name": tool, "arguments": arguments.to_string()}});
        self.script.lock().unwrap().call = Some(call);
    }

    pub fn heard(&self) -> String {
        self.script.lock().unwrap().heard.clone()
    }
}

impl Drop for MockModel {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
