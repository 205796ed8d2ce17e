//! The source of `schema/rules.schema.json`. To write that file again, run this test with
//! `UPDATE_SCHEMA=1`. The product reads rules with positions, so these types only describe.

#![expect(dead_code, reason = "the types are described, never built")]

use std::collections::BTreeMap;
use std::{env, fs};

use schemars::JsonSchema;
use schemars::r#gen::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::examples::EXAMPLES;
use crate::support::*;

/// Rules for `hookrun run`.
#[derive(JsonSchema)]
#[schemars(
    rename = "hookrun rules",
    rename_all = "camelCase",
    deny_unknown_fields
)]
struct Rules {
    /// Where an editor finds this schema.
    #[schemars(rename = "$schema")]
    schema: Option<String>,
    /// The servers that actions call, by name, as in `.mcp.json`.
    mcp_servers: Option<BTreeMap<String, Server>>,
    /// Searches of the transcript. Each name becomes a variable in expressions.
    extract: Option<BTreeMap<String, Extract>>,
    /// The rules, which run in this order.
    hooks: Vec<Rule>,
}

/// An MCP server. `${NAME}` and `${NAME:-default}` stand for environment variables.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase", deny_unknown_fields)]
struct Server {
    /// By default `http` where there is a `url`, else `stdio`.
    r#type: Option<ServerType>,
    /// The program of a stdio server.
    command: Option<String>,
    /// Its arguments.
    args: Option<Vec<String>>,
    /// Variables to add to its environment.
    env: Option<BTreeMap<String, String>>,
    /// Its working directory, from the project's folder; that folder by default.
    cwd: Option<String>,
    /// Milliseconds for which it stays running after its last call, to serve later events.
    #[schemars(range(min = 1, max = 86_400_000))]
    keep_alive: Option<u32>,
    /// Takes the server of this name from the project's file. Only `timeout` and `keepAlive` may stand beside it.
    from: Option<ServerFile>,
    /// The address of an HTTP server.
    url: Option<String>,
    /// Headers to send to it.
    headers: Option<BTreeMap<String, String>>,
    /// Milliseconds for connecting and calling together; 10000 by default.
    #[schemars(range(min = 1, max = 3_600_000))]
    timeout: Option<u32>,
    /// Ignored.
    always_load: Option<Value>,
    /// Ignored.
    tools: Option<Value>,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "kebab-case")]
enum ServerType {
    Stdio,
    Http,
    StreamableHttp,
}

#[derive(JsonSchema)]
enum ServerFile {
    #[schemars(rename = ".mcp.json")]
    Project,
}

/// The newest match of a pattern in what the user and the assistant said.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Extract {
    /// A regular expression. The value is its group named `value`, else the whole match.
    pattern: String,
    /// How many of the newest messages to search; 20 by default.
    #[schemars(range(min = 1, max = 100_000))]
    messages: Option<u32>,
}

/// State and the actions that share it. Each action's key is the name of its event.
#[derive(JsonSchema)]
struct Rule {
    /// The unique name under which the rule's state is kept.
    name: String,
    /// A note for readers.
    description: Option<String>,
    /// The events to act on; by default, each one that has an action.
    events: Option<Vec<String>>,
    /// The state's keys, with their values in a new session.
    state: Option<Map<String, Value>>,
    /// An expression that must hold for any action to run.
    r#if: Option<String>,
    #[schemars(flatten)]
    actions: BTreeMap<String, Action>,
}

/// What to do when an event arrives.
#[derive(JsonSchema)]
#[schemars(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
enum Action {
    /// Calls a tool, and then may answer and set state.
    #[schemars(rename_all = "camelCase")]
    McpTool {
        /// An expression that must hold for the action to run.
        r#if: Option<String>,
        /// A key of `mcpServers`, here or in the project's `.mcp.json`. It may be left out when this file has only one.
        server: Option<String>,
        /// The tool's name on that server.
        tool: String,
        /// The tool's arguments.
        args: Option<Template>,
        /// Another name for `args`.
        input: Option<Template>,
        /// The hook's answer. It can use `lastResult`.
        output: Option<Template>,
        /// An expression that must hold after the call for `output` to be given. It can use `lastResult`.
        output_if: Option<String>,
        /// New values for keys of the state. They can use `lastResult`.
        set_state: Option<Map<String, Value>>,
    },
    /// Only sets state.
    #[schemars(rename_all = "camelCase")]
    State {
        /// An expression that must hold for the action to run.
        r#if: Option<String>,
        /// New values for keys of the state.
        set_state: Map<String, Value>,
    },
    /// Answers the agent.
    #[schemars(rename_all = "camelCase")]
    Respond {
        /// An expression that must hold for the action to run.
        r#if: Option<String>,
        /// The hook's answer.
        output: Template,
        /// New values for keys of the state.
        set_state: Option<Map<String, Value>>,
    },
}

/// An object with `${...}` in its strings, or one `${...}` that gives an object.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum Template {
    Object(Map<String, Value>),
    Expression(String),
}

fn schema() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.option_add_null_type = false);
    let mut schema = json!(settings.into_generator().into_root_schema_for::<Rules>());
    // schemars 0.8 loses the type of a flattened map.
    schema["definitions"]["Rule"]["additionalProperties"] = json!({"$ref": "#/definitions/Action"});
    schema
}

#[test]
fn the_committed_schema_is_current() {
    let path = "../schema/rules.schema.json";
    let text = format!("{:#}\n", schema());
    if env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(file(path), &text).unwrap();
    }
    assert!(
        read(path) == text,
        "run `UPDATE_SCHEMA=1 cargo test -p hookrun editor_schema`"
    );
}

#[test]
fn the_schema_and_check_agree() {
    let validator = jsonschema::validator_for(&schema()).unwrap();
    for example in EXAMPLES {
        assert!(
            validator.is_valid(&serde_json::from_str(&read(example)).unwrap()),
            "{example}"
        );
    }
    let call = json!({"type": "mcp_tool", "if": "1", "server": "a", "tool": "t", "output": {}, "outputIf": "1", "setState": {}});
    let every_key = json!({
        "$schema": "",
        "mcpServers": {
            "a": {"type": "stdio", "command": "a", "args": [""], "env": {"A": ""}, "cwd": "", "timeout": 1, "keepAlive": 1},
            "c": {"from": ".mcp.json"},
            "b": {"type": "streamable-http", "url": "b", "headers": {"A": ""}},
        },
        "extract": {"found": {"pattern": "x", "messages": 1}},
        "hooks": [{
            "name": "r", "description": "", "events": ["Stop", "Setup", "PreToolUse", "PostToolUse"], "state": {}, "if": "1",
            "stop": {"type": "state", "if": "1", "setState": {}},
            "setup": {"type": "respond", "if": "1", "output": {}, "setState": {}},
            "preToolUse": with(call.clone(), json!({"args": {}})),
            "postToolUse": with(call, json!({"input": "${toolInput}"})),
        }],
    });
    assert!(validator.is_valid(&every_key));
    Project::new(&every_key).check().succeeded();

    let mut pointers = vec![String::new()];
    while let Some(pointer) = pointers.pop() {
        let mut broken = every_key.clone();
        match broken.pointer_mut(&pointer).unwrap().take() {
            Value::Object(object) => {
                pointers.extend(object.keys().map(|key| format!("{pointer}/{key}")))
            }
            Value::Array(items) => {
                pointers.extend((0..items.len()).map(|index| format!("{pointer}/{index}")))
            }
            _ => {}
        }
        assert!(!validator.is_valid(&broken), "{pointer}");
        Project::new(broken).check().failed(&["expected"]);
    }
}
