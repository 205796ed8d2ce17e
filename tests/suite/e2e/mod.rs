//! Each language's package answers the hooks of the real Copilot runtime.

mod model;
mod runtime;

use hookgen::internal::commands::test::Session;
use hookgen::internal::schema::decode::equal;
use hookgen::internal::text::lang::Lang;
use serde_json::{Value, json};

use self::model::MockModel;
use self::runtime::Runtime;
use crate::in_every_language;
use crate::support;

fn controls_the_real_runtime(lang: Lang) {
    if support::toolchain("node").is_none() {
        return;
    }
    let schema = support::canonical();
    let mut sdk = Session::start(&support::test_program(lang, &schema)).unwrap();
    let (home, project, model) = (support::scratch(), support::scratch(), MockModel::start());
    let mut runtime = Runtime::start(home.path(), model.url());

    // Every hook has a handler, so all that the runtime sends must decode. Gives the tool hooks called.
    let mut turn = |tool: &str, arguments: Value, hook: &str, handler: Value| {
        let mut handlers: Value = schema
            .hooks
            .iter()
            .map(|hook| (hook.wire.as_str(), json!({})))
            .collect();
        handlers[hook] = handler;
        let mut called = Vec::new();
        model.will_call(tool, &arguments);
        runtime.turn(project.path(), &mut |params| {
            let seen = sdk
                .ask(&json!({"params": params, "handlers": handlers, "write": "ok"}))
                .unwrap();
            let hook = params["hookType"].as_str().unwrap();
            let mut events = vec![hook; handlers[hook].as_array().map_or(1, Vec::len)];
            events.extend(["write", "responseSent"]);
            assert_eq!(seen.events, events, "{params}: {:?}", seen.errors);
            assert!(
                equal(&seen.inputs[hook], &params["input"]),
                "{params} became {}",
                seen.inputs[hook]
            );
            called.extend(hook.contains("ToolUse").then(|| hook.to_owned()));
            seen.reply
        });
        called
    };
    let create = |name: &str| json!({"path": project.path().join(name), "file_text": "x"});
    let exists = |name: &str| project.path().join(name).exists();

    assert_eq!(
        turn("create", create("allowed"), "preToolUse", json!({})),
        ["preToolUse", "postToolUse"]
    );
    assert!(exists("allowed"));

    let deny = json!({"return": {"permissionDecision": "deny", "permissionDecisionReason": "not on Fridays"}});
    assert_eq!(
        turn("create", create("denied"), "preToolUse", deny),
        ["preToolUse"]
    );
    assert!(!exists("denied") && model.heard().contains("not on Fridays"));

    assert_eq!(
        turn(
            "create",
            create("thrown"),
            "preToolUse",
            json!({"throw": "broken"})
        ),
        ["preToolUse"]
    );
    assert!(!exists("thrown"));

    let guard = json!({"return": {"permissionDecision": "deny"}});
    let logger = json!({"return": {"permissionDecision": "allow"}, "onError": null});
    for (name, handlers) in [
        ("joined", json!([guard, logger])),
        ("hung", json!({"hang": true, "timeout": 50})),
    ] {
        assert_eq!(
            turn("create", create(name), "preToolUse", handlers),
            ["preToolUse"]
        );
        assert!(!exists(name));
    }

    let advice = json!({"return": {"additionalContext": "look in the attic"}});
    let missing = json!({"path": project.path().join("missing")});
    assert_eq!(
        turn("view", missing, "postToolUseFailure", advice),
        ["preToolUse", "postToolUseFailure"]
    );
    assert!(model.heard().contains("look in the attic"));
}
in_every_language!(controls_the_real_runtime);
