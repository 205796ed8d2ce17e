//! Ways of writing an SDK that the six small ones do not show.

use super::{NOTHING, Project};

#[test]
fn declarations_count_only_where_there_is_no_source() {
    let project = Project::new();
    for name in ["base", "types", "index"] {
        let text = project.read(&format!("node/src/{name}.ts"));
        project
            .write(&format!("package/dist/{name}.d.ts"), &text)
            .write(&format!("node/lib/{name}.d.ts"), &text);
    }
    project.replace("node/src/types.ts", "callId?: string;", "");
    assert_eq!(project.sdk("node"), ["missing-field afterCall callId"]);

    // Without code, a public name is taken on trust. With code, the renaming must be there.
    let package = || project.findings("--schema schema.json --sdk node=package");
    assert_eq!(package(), NOTHING);
    project.write(
        "package/dist/session.js",
        "function hookInput({ cwd, ...rest }) {\n  return { ...rest, workingDirectory: cwd };\n}\nexport const read = hookInput;",
    );
    assert_eq!(package(), ["missing-field sessionEnd exit_reason"]);
}

#[test]
fn a_function_that_nothing_calls_renames_nothing() {
    let project = Project::new();
    let path = "node/src/session.ts";
    project.replace(path, "fromWire", "hookInput");
    assert_eq!(project.sdk("node"), NOTHING);
    let findings = project
        .replace(path, "hookInput(input)", "input")
        .sdk("node");
    assert!(
        findings.contains(&"missing-field afterCall cwd".to_owned()),
        "{findings:?}"
    );
}

#[test]
fn calling_a_naming_policy_does_not_set_it() {
    let project = Project::new();
    project.replace(
        "dotnet/Json.cs",
        "new(JsonSerializerDefaults.Web)",
        "new(); static string Key = JsonNamingPolicy.CamelCase.ConvertName(\"A\")",
    );
    let findings = project.sdk("dotnet");
    assert!(
        findings.contains(&"missing-field afterCall sessionId".to_owned()),
        "{findings:?}"
    );
}

#[test]
fn overloads_register_hooks() {
    let project = Project::new();
    let types = project.read("node/src/types.ts");
    let overloads = r#"export declare class Agent {
  on(event: "afterCall", handler: AfterCallHandler): void;
  on(event: "preHttpSend", handler: PreHTTPSendHandler): void;
  on(event: "sessionEnd", handler: SessionEndHandler): void;
}"#;
    project.write(
        "package/index.d.ts",
        [
            &project.read("node/src/base.ts"),
            types.split("export interface Hooks").next().unwrap(),
            overloads,
        ]
        .concat(),
    );
    assert_eq!(
        project.findings("--schema schema.json --sdk node=package"),
        ["incomplete-hook afterCallFailure registration"]
    );
}

#[test]
fn a_list_of_some_hooks_on_purpose_binds_no_other() {
    let project = Project::new();
    project.write(
        "go/extra.go",
        r#"package acme
func hasCallHooks(h Hooks) bool { return h.AfterCall != nil || h.AfterCallFailure != nil }
func isAnswered(name string) bool { return name == "afterCall" || name == "afterCallFailure" || name == "preHttpSend" }
func warn(h Hooks, name string) { if name == "preHttpSend" && h.PreHTTPSend == nil { println(name) } }
"#,
    );
    assert_eq!(project.sdk("go"), NOTHING);
}

#[test]
fn a_hook_may_be_dispatched_before_the_table() {
    let project = Project::new();
    let arm = r#""sessionEnd" => run(&self.session_end, input),"#;
    let early = r#"if name == "sessionEnd" { return run(&self.session_end, input); } match name {"#;
    project.replace("rust/src/hooks.rs", arm, "").replace(
        "rust/src/hooks.rs",
        "match name {",
        early,
    );
    assert_eq!(project.sdk("rust"), NOTHING);
}

#[test]
fn a_guard_may_be_written_in_two_pieces() {
    let project = Project::new();
    project.replace(
        "go/client.go",
        "wanted := h.SessionEnd != nil ||",
        "ends := h.SessionEnd != nil\nwanted := ends ||",
    );
    assert_eq!(project.sdk("go"), NOTHING);
}

#[test]
fn a_marshal_method_may_keep_its_keys_in_constants() {
    let project = Project::new();
    let class = r#"final class Output {
      private static final String KEY = "retryCount";
      private Integer attempts;
      Map<String, Object> toMap() { return Map.of(KEY, attempts); }
    }"#;
    let path = "java/com/example/acme/AfterCallFailure.java";
    assert_eq!(
        project
            .replace(path, "record Output(Integer retryCount) {}", class)
            .sdk("java"),
        NOTHING
    );
    assert_eq!(
        project.replace(path, "retryCount", "retries").sdk("java"),
        ["missing-field afterCallFailure retryCount"]
    );
}

#[test]
fn an_alias_exports_an_internal_go_type() {
    let project = Project::new();
    let input =
        "type SessionEndInput struct { acme.Envelope; Reason string `json:\"exit_reason\"` }";
    project.write(
        "go/internal/wire/wire.go",
        format!("package wire\n{input}\n"),
    );
    project.replace("go/types.go", "SessionEndInput struct", "unused struct");
    assert_eq!(project.sdk("go"), ["unexported-type sessionEnd"]);
    project.write(
        "go/alias.go",
        "package acme\ntype SessionEndInput = wire.SessionEndInput\n",
    );
    assert_eq!(project.sdk("go"), NOTHING);
}

#[test]
fn a_package_may_have_other_entry_points_or_none() {
    let project = Project::new();
    assert_eq!(
        project
            .replace("node/src/index.ts", "export type * from", "//")
            .sdk("node")
            .len(),
        4
    );
    project.write(
        "node/package.json",
        r#"{"exports": {"./hooks": {"types": "./dist/types.d.ts"}}}"#,
    );
    assert_eq!(project.sdk("node"), NOTHING);
    assert_eq!(
        project.write("python/acme/__init__.py", "").sdk("python"),
        NOTHING
    );
}

#[test]
fn a_type_may_be_named_a_little_differently() {
    let project = Project::new();
    assert_eq!(
        project
            .replace(
                "node/src/types.ts",
                "SessionEndHookInput",
                "SessionEndInput"
            )
            .sdk("node"),
        NOTHING
    );
    project.replace(
        "node/src/types.ts",
        "SessionEndInput",
        "SessionEndHookInput",
    );
    project.replace(
        "node/src/types.ts",
        "interface SessionEndHookInput",
        "interface SessionEndEvent",
    );
    assert_eq!(project.sdk("node"), ["incomplete-hook sessionEnd input"]);
}

#[test]
fn a_part_that_no_hook_has_is_not_required() {
    let project = Project::new();
    std::fs::remove_file(project.dir().join("go/client.go")).unwrap();
    assert_eq!(project.sdk("go"), NOTHING);
}

#[test]
fn payload_types_may_come_from_another_generator() {
    let project = Project::new();
    let types = project.read("go/types.go");
    let (payloads, hooks) = types.split_once("// Hooks holds").unwrap();
    project.write("go/types.go", format!("package acme\n// {hooks}"));
    project.write(
        "go/wire.go",
        format!("// Code generated by wiregen. DO NOT EDIT.\n{payloads}"),
    );
    assert_eq!(
        project
            .replace("go/wire.go", "\"targetUrl\"", "\"url\"")
            .sdk("go"),
        ["missing-field preHttpSend targetUrl"]
    );
}

#[test]
fn a_renaming_needs_no_public_name_in_the_schema() {
    let project = Project::new();
    assert_eq!(
        project
            .replace("schema.json", r#", "x-name": "workingDirectory""#, "")
            .sdk("node"),
        NOTHING
    );
}

#[test]
fn a_chain_of_any_length_is_read() {
    let project = Project::new();
    let chain = format!("h.PreHTTPSend != nil{}", " || false".repeat(20_000));
    assert_eq!(
        project
            .replace("go/client.go", "h.PreHTTPSend != nil", &chain)
            .sdk("go"),
        NOTHING
    );
}

#[test]
fn integration_tests_and_bundled_declarations_are_no_source() {
    let project = Project::new();
    project
        .edit_schema(|schema| schema["x-hooks"]["idle"] = schema["x-hooks"]["sessionEnd"].clone());
    project.write(
        "node/lib/cjs/bundle.d.ts",
        "export interface IdleHookInput { sessionId: string }",
    );
    project.write(
        "java/HooksIT.java",
        "class Idle { record Input(String sessionId) {} }",
    );
    for lang in ["node", "java"] {
        assert_eq!(project.sdk(lang), ["missing-hook idle"]);
    }
}

#[test]
fn a_type_switch_may_be_a_guard() {
    let project = Project::new();
    let guard = "package acme\nfunc hasHooks(it any) bool {\nswitch it.(type) {\ncase AfterCallInput, AfterCallFailureInput, PreHTTPSendInput:\nreturn true\n}\nreturn false\n}\n";
    project.write("go/guard.go", guard);
    assert_eq!(project.sdk("go"), ["incomplete-hook sessionEnd activation"]);
}

#[test]
fn unused_generated_types_do_not_hide_a_hand_written_gap() {
    let project = Project::new();
    project.replace(
        "python/acme/hooks.py",
        "    error_text: str\n",
        "    pass\n",
    );
    let gap = ["missing-field afterCallFailure errorText"];
    assert_eq!(project.sdk("python"), gap);
    project.write(
        "hookgen.toml",
        "schema = 'schema.json'\n[generate.python]\nout = 'python/acme/typed'\nsources-only = true\n",
    );
    assert_eq!(project.run("gen").status, 0);
    assert_eq!(project.sdk("python"), gap);

    project.replace(
        "go/types.go",
        "\t\tTargetURL string `json:\"targetUrl\"`\n",
        "",
    );
    project.write(
        "hookgen.toml",
        "schema = 'schema.json'\n[generate.go]\nout = 'go/typed'\nsources-only = true\n",
    );
    assert_eq!(project.run("gen").status, 0);
    assert_eq!(project.sdk("go"), ["missing-field preHttpSend targetUrl"]);
}

#[test]
fn methods_list_the_hooks_though_their_type_stands_in_another_file() {
    let project = Project::new();
    project.edit_schema(|schema| {
        let hook = serde_json::json!({"input": {"type": "object"}});
        *schema = serde_json::json!({"x-hooks": {"roomOpened": hook, "roomClosed": hook, "userLeft": hook}});
    });
    let method = |name| format!("func (c *Client) On{name}(handler func()) {{}}\n");
    project.write("sdk/client.go", "package a\ntype Client struct{}\n");
    project.write(
        "sdk/hooks.go",
        format!(
            "package a\n{}{}",
            method("RoomOpened"),
            method("RoomClosed")
        ),
    );
    assert_eq!(
        project.findings("--schema schema.json --sdk go=sdk"),
        ["missing-hook userLeft"]
    );
}

/// The findings for one file, where `roomOpened` and `roomClosed` each have `room` and `visitor`.
fn of_rooms(lang: &str, file: &str, text: &str) -> Vec<String> {
    let project = Project::new();
    project.edit_schema(|schema| {
        let hook = serde_json::json!({"input": {"type": "object", "properties": {"room": {}, "visitor": {}}}});
        *schema = serde_json::json!({"x-hooks": {"roomOpened": hook, "roomClosed": hook}});
    });
    project
        .write(&format!("sdk/{file}"), text)
        .findings(&format!("--schema schema.json --sdk {lang}=sdk"))
}

#[test]
fn of_two_equal_lists_the_one_with_the_schemas_fields_is_taken() {
    let list = |name, more| {
        format!(
            "export type {name} = {{ room_opened: [room: string{more}]; room_closed: [room: string{more}] }};\n"
        )
    };
    let text = list("LampEvents", "") + &list("HouseEvents", ", visitor: string");
    assert_eq!(of_rooms("node", "a.ts", &text), NOTHING);
}

#[test]
fn a_lone_parameter_that_is_a_property_or_an_error_hides_no_other() {
    let text = "package a\ntype Handler interface {\nRoomOpened(room map[string]any)\nRoomClosed(err error)\n}\n";
    let missing = [
        "roomClosed room",
        "roomClosed visitor",
        "roomOpened visitor",
    ];
    assert_eq!(
        of_rooms("go", "a.go", text),
        missing.map(|it| format!("missing-field {it}"))
    );
}
