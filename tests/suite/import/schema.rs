//! The schema that `hookgen import` makes of hand-written SDKs.

use serde_json::json;

use super::repository;
use crate::sdks::{Project, json};
use crate::support::{assert_snapshot, scratch};

#[test]
fn the_small_sdks_give_a_schema_that_generates() {
    let project = repository();
    let ran = project.run("import");
    assert_snapshot("tests/suite/import/small.json", &ran.stdout);
    project.write("schema.json", ran.stdout);
    assert_eq!(project.run("gen --schema schema.json").status, 0);
}

#[test]
fn the_most_precise_declaration_wins_and_disagreements_are_told() {
    let project = Project(scratch());
    let each = |pattern: &str| {
        ["Opened", "Closed"]
            .map(|it| pattern.replace('%', it))
            .concat()
    };
    let go = each(
        "type %Input struct {\n\tAt int64 `json:\"at\"` // Unix time in milliseconds.\n\tKind string `json:\"kind\"`\n\tSize int `json:\"size\"`\n\tNote string `json:\"note,omitempty\"`\n\tFolder string `json:\"cwd\"`\n}\n",
    );
    project.write(
        "go/a.go",
        format!(
            "package a\n{go}type Hooks struct {{\n{}}}\n",
            each("\tOn% func(%Input)\n")
        ),
    );
    let node = each(
        "export interface %Input {\n/** Unix time in milliseconds. */\nat: number;\n/**\n * What {@link Room} it is.\n *\n * More.\n */\nkind: 'hall' | 'den'; size: number; note: string; folder: string }\n",
    );
    project.write(
        "node/a.ts",
        format!(
            "{node}export interface Hooks {{ {} }}",
            each("on%?: (input: %Input) => void; ")
        ),
    );
    let ran = project.run("import --sdk go=go --sdk node=node");
    let defs = &json(&ran)["$defs"];
    assert_eq!(
        defs["OpenedInput"]["allOf"],
        json!([{"$ref": "#/$defs/BaseInput"}])
    );
    let properties = &defs["BaseInput"]["properties"];
    assert_eq!(properties["at"]["format"], "unix-millis");
    assert_eq!(
        properties["kind"],
        json!({"$ref": "#/$defs/OpenedKind", "description": "What `Room` it is."})
    );
    assert_eq!(defs["OpenedKind"]["enum"], json!(["hall", "den"]));
    assert_eq!(properties["size"]["type"], "integer");
    assert_eq!(properties["cwd"]["x-name"], "folder");
    assert_eq!(
        defs["BaseInput"]["required"],
        json!(["at", "kind", "size", "cwd"])
    );
    assert!(
        ran.stderr
            .contains("`opened.note` is required in node and optional in go"),
        "{ran:?}"
    );
}

fn imported(lang: &str, file: &str, each: &str, rest: &str) -> serde_json::Value {
    let project = Project(scratch());
    let types = ["Opened", "Closed"]
        .map(|it| each.replace('%', it))
        .concat();
    project.write(&format!("sdk/{file}"), types + rest);
    json(&project.run(&format!("import --sdk {lang}=sdk")))
}

#[test]
fn a_value_in_code_is_not_taken_for_a_wire_name() {
    let types = "export interface %Input { kind: string; room: string }\nexport interface %Output { decision?: string }\nexport const %HookSchema = z.object({ kind: z.literal('%') });\n";
    let rest = "export interface Hooks { onOpened?: (it: OpenedInput) => OpenedOutput; onClosed?: (it: ClosedInput) => ClosedOutput }\nexport function denyHook() { return { decision: 'block' }; }\nuse(denyHook, OpenedHookSchema);\n";
    let defs = imported("node", "a.ts", types, rest)["$defs"].to_string();
    assert!(
        defs.contains("\"decision\":") && defs.contains("\"kind\":"),
        "{defs}"
    );
    assert!(!defs.contains("x-name"), "{defs}");
}

#[test]
fn an_abstract_subclass_is_no_hook() {
    let types = "public record %HookInput : BaseHookInput { public string Room { get; init; } }\n";
    let rest = "public abstract record BaseHookInput;\npublic abstract record AnyHookInput : BaseHookInput;\n";
    let schema = imported("dotnet", "A.cs", types, rest);
    assert_eq!(schema["x-hooks"].as_object().unwrap().len(), 2, "{schema}");
}

#[test]
fn typescript_in_snake_case_shows_the_wire_names() {
    let types = "export interface %Input { room_name: string }\n";
    let rest = "export interface Hooks { onOpened?: (it: OpenedInput) => void; onClosed?: (it: ClosedInput) => void }\n";
    let defs = imported("node", "a.ts", types, rest)["$defs"].to_string();
    assert!(defs.contains("\"room_name\":"), "{defs}");
}
