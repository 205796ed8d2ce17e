//! A hand-written crate around generated sources, whose schemas are in the test that builds it.

mod command;
mod hooks;

use pollster::block_on;
use serde_json::json;

fn main() {
    nan_is_a_failure();
    a_declared_property_hides_an_extra_one();
    a_deep_fault_is_found_at_once();
    json_beyond_the_parser_fails_closed();
}

fn nan_is_a_failure() {
    let hooks = hooks::Hooks::builder()
        .on_score(|_, _| async { Ok(Some(hooks::Value::new(f64::NAN))) })
        .build();
    let chain = (0..100).fold(json!({}), |next, _| json!({ "next": next, "value": "v" }));
    let params = json!({ "sessionId": "s", "hookType": "score", "input": { "type": chain } });
    let error = block_on(hooks.dispatch(params)).result.unwrap_err();
    let message = "hook score failed: output.ratio: expected a finite number, got NaN";
    assert_eq!(json!(error), json!({ "code": -32603, "message": message }));
}

fn a_declared_property_hides_an_extra_one() {
    let mut output = hooks::Value::new(0.5);
    output.extra.insert("ratio".to_owned(), 1.0);
    output.extra.insert("self".to_owned(), f64::NAN);
    assert_eq!(json!(output), json!({ "ratio": 0.5 }));
}

fn a_deep_fault_is_found_at_once() {
    let chain = (0..100).fold(json!({ "value": true }), |next, _| json!({ "next": next }));
    let error = hooks::Link::from_json(chain).unwrap_err();
    let path = "next.".repeat(100);
    let message = format!("{path}value: expected integer, got boolean");
    assert_eq!(error.to_string(), message);
}

fn json_beyond_the_parser_fails_closed() {
    let hooks = command::Hooks::builder()
        .on_guard(|_| async { Ok(None) })
        .build();
    let answer = |event: &str, args: &str| {
        let stdin = format!(r#"{{"args": {args}, "event": "{event}"}}"#);
        let mut stdout = Vec::new();
        let status = block_on(hooks.run_with(stdin.as_bytes(), &mut stdout, Vec::new()));
        (status, String::from_utf8(stdout).unwrap())
    };
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    for args in [deep.as_str(), r#""\ud83d""#, "1e999"] {
        assert_eq!(answer("guard", args), (0, "{\"allow\":false}\n".to_owned()));
        assert_eq!(answer("other", args), (0, String::new()));
    }
    assert_eq!(answer("guard", "[]"), (0, String::new()));
    assert_eq!(answer("guard", "[,]"), (1, String::new()));
}
