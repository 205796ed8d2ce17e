//! SDKs that register hooks by name, and share one handler type and one output type.

use serde_json::{Value, json};

use super::{NOTHING, Project};

const BY_NAME: &str = r#"
export type HookEvent = "ToolUse" | "Stop" | "StopFailure" | "Setup";
type Base = { session_id: string };
export type ToolUseHookInput = Base & { event: "ToolUse"; tool: string };
export type StopHookInput = Base & { event: "Stop" };
export type StopFailureHookInput = Base & { event: "StopFailure" };
export type SetupHookInput = Base & { event: "Setup" };
export type HookInput = ToolUseHookInput | StopHookInput | StopFailureHookInput | SetupHookInput;
export type ToolUseHookSpecificOutput = { name: "ToolUse"; verdict?: string };
export type SetupHookSpecificOutput = { name: "Setup"; verdict?: string };
export type HookOutput = { proceed?: boolean; note?: string; specific?: ToolUseHookSpecificOutput | SetupHookSpecificOutput };
export type HookCallback = (input: HookInput) => Promise<HookOutput>;
export interface Options { hooks?: Partial<Record<HookEvent, HookCallback[]>>; onSetup?: () => void }
export interface TaskStopInput { task: string }
"#;

fn by_name() -> Project {
    let text = json!({"type": "string"});
    let hook = |name: &str, specific: bool| {
        let mut input = json!({"type": "object", "properties": {"session_id": text, "event": {"const": name}}, "required": ["session_id", "event"]});
        let mut output =
            json!({"type": "object", "properties": {"proceed": {"type": "boolean"}, "note": text}});
        if name == "ToolUse" {
            input["properties"]["tool"] = text.clone();
        }
        if specific {
            output["properties"]["specific"] = json!({"type": "object", "properties": {"name": {"const": name}, "verdict": text}, "required": ["name"]});
        }
        (name.to_owned(), json!({"input": input, "output": output}))
    };
    let hooks = Value::from_iter([
        hook("ToolUse", true),
        hook("Stop", false),
        hook("StopFailure", false),
        hook("Setup", true),
    ]);
    let project = Project::new();
    project.edit_schema(|schema| *schema = json!({"x-protocol": {"envelope": "command", "discriminator": "event"}, "x-hooks": hooks}));
    project
}

#[test]
fn a_published_package_that_registers_by_name() {
    let project = by_name();
    for (old, new, expected) in [
        ("", "", ""),
        (r#"| "Stop" |"#, "|", "incomplete-hook Stop registration"),
        (
            "export type StopHookInput",
            "//",
            "incomplete-hook Stop input",
        ),
        ("type StopHookInput", "type Halting", ""),
        ("| StopHookInput |", "|", "incomplete-hook Stop input"),
        (
            "type SetupHookSpecificOutput",
            "type Gone",
            "incomplete-hook Setup output",
        ),
        ("; tool: string", "", "missing-field ToolUse tool"),
        (r#"{ event: "Setup" }"#, "{}", "missing-field Setup event"),
        (
            r#""Setup"; verdict?: string"#,
            r#""Setup""#,
            "missing-field Setup verdict",
        ),
        (
            r#"| "Setup";"#,
            r#"| "Setup" | "Idle"; export type IdleHookInput = Base;"#,
            "unknown-hook Idle",
        ),
    ] {
        assert!(BY_NAME.contains(old), "{old}");
        project.write("package/dist/sdk.d.ts", BY_NAME.replacen(old, new, 1));
        assert_eq!(
            project
                .findings("--schema schema.json --sdk node=package")
                .join(", "),
            expected,
            "{old}"
        );
    }
}

#[test]
fn a_hook_works_without_an_optional_type_that_nothing_refers_to() {
    let project = by_name();
    project.edit_schema(|schema| {
        schema["x-hooks"]["Stop"]["output"] = schema["x-hooks"]["Setup"]["output"].clone()
    });
    project.write("package/sdk.d.ts", BY_NAME);
    assert_eq!(
        project.findings("--schema schema.json --sdk node=package"),
        ["missing-field Stop specific"]
    );
}

#[test]
fn shorthands_for_some_hooks_are_no_registration() {
    let project = by_name();
    let builder = "export declare class HookBuilder { stop(hook: HookCallback): this; toolUse(hook: HookCallback): this }";
    project.write("package/sdk.d.ts", [BY_NAME, builder].concat());
    assert_eq!(
        project.findings("--schema schema.json --sdk node=package"),
        NOTHING
    );
}

/// The findings for `BY_NAME` with `more` after it and each of `edits` made.
fn findings(project: &Project, more: &str, edits: &[(&str, &str)]) -> Vec<String> {
    let edit = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    };
    project.write(
        "package/sdk.d.ts",
        edits.iter().fold([BY_NAME, more].concat(), edit),
    );
    project.findings("--schema schema.json --sdk node=package")
}

#[test]
fn shorthands_stay_shorthands_when_a_hook_loses_its_type() {
    let builder = "export declare class HookBuilder { stop(hook: HookCallback): this; toolUse(hook: HookCallback): this }
        export declare const QUIET: [\"Stop\", \"ToolUse\"];";
    let edits = [
        ("export type StopFailureHookInput", "//"),
        ("| StopFailureHookInput", ""),
    ];
    assert_eq!(
        findings(&by_name(), builder, &edits),
        ["incomplete-hook StopFailure input"]
    );
}

#[test]
fn an_output_type_alone_is_an_incomplete_hook() {
    let edits = [
        (r#"| "Setup""#, ""),
        ("export type SetupHookInput", "//"),
        ("| SetupHookInput", ""),
    ];
    assert_eq!(
        findings(&by_name(), "", &edits),
        ["incomplete-hook Setup input registration"]
    );
}

#[test]
fn the_common_output_may_lose_the_member_for_each_hooks_own() {
    let member = "; specific?: ToolUseHookSpecificOutput | SetupHookSpecificOutput";
    let project = by_name();
    project.replace("schema.json", r#""specific""#, r#""hookSpecificOutput""#);
    assert_eq!(
        findings(&project, "", &[(member, "")]),
        [
            "missing-field Setup hookSpecificOutput",
            "missing-field ToolUse hookSpecificOutput"
        ]
    );
}

#[test]
fn the_variants_of_the_common_output_may_be_written_inline() {
    let project = by_name();
    project.replace("schema.json", r#""specific""#, r#""hookSpecificOutput""#);
    let inline =
        r#"hookSpecificOutput?: { name: "ToolUse"; verdict?: string } | { name: "Setup" }"#;
    let edits = [
        ("export type ToolUseHookSpecificOutput", "//"),
        ("export type SetupHookSpecificOutput", "//"),
        (
            "specific?: ToolUseHookSpecificOutput | SetupHookSpecificOutput",
            inline,
        ),
    ];
    assert_eq!(
        findings(&project, "", &edits),
        ["missing-field Setup verdict"]
    );
}

#[test]
fn a_type_that_is_passed_on_must_exist() {
    let edits = [(
        "export type StopHookInput = Base &",
        "export type StopHookInput = core.StopHookInput; //",
    )];
    assert_eq!(
        findings(&by_name(), "", &edits),
        ["incomplete-hook Stop input"]
    );
}

#[test]
fn a_key_is_not_recased_on_trust_while_others_like_it_keep_their_case() {
    let project = by_name();
    project.replace("schema.json", r#""tool""#, r#""tool_name""#);
    assert_eq!(
        findings(&project, "", &[("tool: string", "toolName: string")]),
        ["missing-field ToolUse tool_name"]
    );
}

#[test]
fn a_rust_enum_may_hold_the_kinds_of_output() {
    let project = by_name();
    project.edit_schema(|schema| {
        for hook in schema["x-hooks"].as_object_mut().unwrap().values_mut() {
            hook["output"]["properties"]["later"] = json!({"type": "boolean"});
        }
    });
    let source = "pub enum HookEvent { ToolUse, Stop, StopFailure, Setup }
        pub struct ToolUseHookSpecificOutput { pub verdict: Option<String> }
        pub struct SetupHookSpecificOutput { pub verdict: Option<String> }
        pub enum Specific { ToolUse(ToolUseHookSpecificOutput), Setup(SetupHookSpecificOutput) }
        pub struct SyncHookOutput { pub proceed: Option<bool>, pub note: String, pub specific: Option<Specific> }
        pub struct AsyncHookOutput { pub later: bool }
        pub enum HookOutput { Async(AsyncHookOutput), Sync(SyncHookOutput) }";
    let findings = |source: &str| {
        project.write("crate/hooks.rs", source);
        project.findings("--schema schema.json --sdk rust=crate")
    };
    assert_eq!(findings(source), NOTHING);
    let without = findings(&source.replace("Async(AsyncHookOutput),", ""));
    assert!(
        without.contains(&"missing-field Stop later".to_owned()),
        "{without:?}"
    );
}
