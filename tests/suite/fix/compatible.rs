//! New code must work wherever the SDK's own code does, and must not break its users' code.

use serde_json::{Value, json};

use super::{assert_has, each, written_beside};
use crate::sdks::Project;
use crate::support::scratch;

/// A file after `fix`, for a schema whose siblings have only `door`, and the new `idle` these `properties`.
fn with_idle(properties: Value, lang: &str, file: &str, text: &str) -> String {
    let hook = |properties| json!({"input": {"type": "object", "properties": properties}});
    let old = hook(json!({"door": {"type": "string"}}));
    written_beside(old, hook(properties), lang, file, text)
}

fn collections() -> Value {
    json!({
        "tags": {"type": "array", "items": {"type": "string"}},
        "extra": {"type": "object"},
        "size": {"type": ["string", "integer"]},
    })
}

#[test]
fn python_gets_the_generics_that_it_has() {
    let sdk = |head: &str| {
        let types = each("\n\nclass %Input(TypedDict, total=False):\n    door: str\n");
        let methods = each("\n    def on_@@(self, input: %Input) -> None:\n        pass\n");
        let text = format!("{head}{types}\n\nclass Hooks:{methods}");
        with_idle(collections(), "python", "hooks.py", &text)
    };
    assert_has(
        &sdk("from typing import List, TypedDict\n\nNAMES: List[str] = []\n"),
        &[
            "import Any, Dict, List, TypedDict, Union",
            "tags: List[str]",
            "extra: Dict[str, Any]",
            "size: Union[",
        ],
    );
    assert_has(
        &sdk("from typing import TypedDict\n\nNAMES: list[str] | None = None\n"),
        &["tags: list[str]", "extra: dict[str, Any]", " | int"],
    );
}

#[test]
fn go_and_dotnet_get_the_collections_that_they_have() {
    let go = format!(
        "package sdk\n\nvar state map[string]interface{{}}\n\ntype Hooks struct {{\n{}}}\n{}",
        each("\tOn% func(%Input)\n"),
        each("\ntype %Input struct {\n\tDoor string `json:\"door,omitempty\"`\n}\n")
    );
    let go = with_idle(collections(), "go", "hooks.go", &go);
    assert!(!go.contains("any"), "{go}");
    let dotnet = format!(
        "public class Hooks\n{{\n    IReadOnlyList<int> ids;\n{}}}\n{}",
        each("    public Action<%Input>? On% { get; set; }\n"),
        each("\npublic class %Input\n{\n    public string? Door { get; set; }\n}\n")
    );
    assert_has(
        &with_idle(collections(), "dotnet", "Hooks.cs", &dotnet),
        &["IReadOnlyList<string>? Tags"],
    );
}

#[test]
fn a_new_member_is_optional_if_any_other_is() {
    let why = || json!({"why": {"type": "string"}});
    let java = "public interface Hooks {\n  void onClosed(String door);\n\n  void onMoved(String door);\n\n  default void onOpened(String door) {}\n}\n";
    assert_has(
        &with_idle(why(), "java", "Hooks.java", java),
        &["default void onIdle(String why) {}"],
    );
    let node = format!(
        "{}export interface Hooks {{\n  onClosed: (input: ClosedInput) => void;\n  onMoved?: (input: MovedInput) => void;\n  onOpened?: (input: OpenedInput) => void;\n}}\n",
        each("export interface %Input {\n  door?: string;\n}\n\n")
    );
    assert_has(&with_idle(why(), "node", "index.ts", &node), &["onIdle?: "]);
}

#[test]
fn a_dotnet_collection_comes_with_its_namespace() {
    let hook = |properties| json!({"input": {"type": "object", "properties": properties}});
    let (door, tags) = (json!({"type": "string"}), &collections()["tags"]);
    let hooks = json!({
        "opened": hook(json!({"keys": tags})),
        "moved": hook(json!({"door": door})),
        "closed": hook(json!({"door": door, "tags": tags})),
    });
    let project = Project(scratch());
    project.write("schema.json", json!({"x-hooks": hooks}).to_string());
    let members = each("    public Action<%Input> On% { get; set; }\n");
    project.write(
        "sdk/Hooks.cs",
        format!("public class Hooks\n{{\n{members}}}\n"),
    );
    for (name, module, field) in [
        ("Opened", "System.Collections.Generic", "List<string> Keys"),
        ("Moved", "System", "string Door"),
        ("Closed", "System", "string Door"),
    ] {
        let text = format!(
            "using {module};\n\npublic class {name}Input\n{{\n    public {field} {{ get; set; }}\n}}\n"
        );
        project.write(&format!("sdk/{name}Input.cs"), text);
    }
    project.run("fix --schema schema.json --sdk dotnet=sdk");
    assert_has(
        &project.read("sdk/ClosedInput.cs"),
        &[
            "using System.Collections.Generic;",
            "public List<string> Tags",
        ],
    );
}
