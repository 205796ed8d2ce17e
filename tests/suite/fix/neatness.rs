//! New code that a maintainer need not tidy: its order, its width and its blank lines.

use serde_json::{Map, json};

use super::in_process::fixed;
use super::{assert_has, each};
use crate::sdks::Project;
use crate::support::scratch;

#[test]
fn an_imported_name_keeps_its_list_in_order() {
    let types = each("export interface %Input {\n  room: string;\n  door?: string;\n}\n\n");
    let hooks = format!(
        "import type {{\n  ClosedInput,\n  MovedInput,\n  OpenedInput,\n}} from './types';\n\nexport interface Hooks {{\n{}}}\n",
        each("  on%?(input: %Input): void;\n")
    );
    let (_, project) = fixed("node", &[("types.ts", types), ("hooks.ts", hooks)]);
    assert_has(
        &project.read("sdk/hooks.ts"),
        &["  ClosedInput,\n  IdleInput,\n  MovedInput,\n"],
    );
}

#[test]
fn a_long_java_line_is_broken_at_the_width_that_the_sdk_keeps() {
    let methods = each("    default void on%(%Input input) {}\n");
    let types = each(
        "    record %Input(@JsonProperty(\"room\") String room, @JsonProperty(\"door\") String door) {}\n\n",
    );
    let wide = format!("    void log(String {}, String b);\n", "a".repeat(140));
    for (more, is_broken) in [("", true), (wide.as_str(), false)] {
        let text = format!("public interface Hooks {{\n{types}{methods}{more}}}\n");
        let text = fixed("java", &[("Hooks.java", text)])
            .1
            .read("sdk/Hooks.java");
        let joint = if is_broken { "\n            " } else { " " };
        assert_has(
            &text,
            &[&format!("String door,{joint}@JsonProperty(\"note\")")],
        );
    }
}

#[test]
fn a_csharp_file_gets_no_using_that_it_does_without() {
    let head = "using System.Text.Json.Serialization;\n\n";
    let class = |name: &str, fields: &[&str]| {
        let field = |it: &&str| {
            format!(
                "    [JsonPropertyName(\"{}\")]\n    public string? {it} {{ get; set; }}\n",
                it.to_lowercase()
            )
        };
        format!(
            "public class {name}Input\n{{\n{}}}\n",
            Vec::from_iter(fields.iter().map(field)).join("\n")
        )
    };
    let hooks = format!(
        "using System.Text.Json;\n{head}{}\n{}\npublic class Hooks\n{{\n{}}}\n",
        class("Opened", &["Room", "Door"]),
        class("Moved", &["Room", "Door"]),
        each("    public Action<%Input>? On% { get; set; }\n")
    );
    let closed = format!("{head}{}", class("Closed", &["Room"]));
    let (_, project) = fixed("dotnet", &[("Hooks.cs", hooks), ("Shut.cs", closed)]);
    // Its one field shows no spacing, so the other classes do.
    let expected = format!("{head}{}", class("Closed", &["Room", "Door", "Note"]));
    assert_eq!(project.read("sdk/Shut.cs"), expected);
}

const GO_TYPE: &str = "\n// %Input is all about %.\ntype %Input struct {\n\tRoom string `json:\"room\"`\n\tDoor string `json:\"door,omitempty\"`\n}\n";

#[test]
fn a_case_goes_before_a_default_that_names_a_hook() {
    let cases = each("\tcase \"@@\":\n\t\treturn decode[%Input](data)\n");
    let text = format!(
        "package sdk\n{}\nfunc Parse(kind string, data []byte) any {{\n\tswitch kind {{\n{cases}\tdefault:\n\t\treturn &ClosedInput{{}}\n\t}}\n}}\n",
        each(GO_TYPE)
    );
    let text = fixed("go", &[("hooks.go", text)]).1.read("sdk/hooks.go");
    assert_has(&text, &["decode[IdleInput](data)\n\tdefault:"]);
}

#[test]
fn go_exports_a_new_type_by_an_alias_as_it_does_most_others() {
    let names = ["Opened", "Moved", "Closed", "Locked", "Broken", "Mended"];
    let all = |names: &[&str], pattern: &str| {
        String::from_iter(names.iter().map(|it| pattern.replace('%', it)))
    };
    let hook = json!({"input": {"type": "object", "properties": {"room": {"type": "string"}}}});
    let hooks = Map::from_iter(
        names
            .iter()
            .chain(&["Idle"])
            .map(|it| (it.to_lowercase(), hook.clone())),
    );
    let (fields, types) = (all(&names, "\tOn% func(%Input)\n"), all(&names, GO_TYPE));
    let aliases = all(&names[..4], "\ntype %Input = hook.%Input\n");
    let project = Project(scratch());
    project
        .write("schema.json", json!({"x-hooks": hooks}).to_string())
        .write("sdk/go.mod", "module example.com/sdk\n")
        .write("sdk/internal/hook/hook.go", format!("package hook\n\ntype Hooks struct {{\n{fields}}}\n{types}"))
        .write("sdk/types.go", format!("package sdk\n\nimport \"example.com/sdk/internal/hook\"\n\ntype Hooks = hook.Hooks\n{aliases}"));
    project.run("fix --schema schema.json --sdk go=sdk");
    assert_has(
        &project.read("sdk/types.go"),
        &["\n\ntype IdleInput = hook.IdleInput\n"],
    );
}

#[test]
fn a_go_comment_goes_on_from_its_name() {
    let hook = json!({"input": {"type": "object", "properties": {"room": {"type": "string"}}}});
    let mut hooks = json!({"opened": hook, "moved": hook, "closed": hook, "idle": hook});
    for (name, text) in [
        ("steps", "Steps walked so far."),
        ("size", "Number of seats."),
        ("key", "Opens the door."),
        ("dim", "If set, lamps dim."),
    ] {
        hooks["idle"]["input"]["properties"][name] = json!({"type": "string", "description": text});
    }
    let types = each(GO_TYPE)
        .replace("all about Opened", "one")
        .replace("is all about Moved", "has two");
    let project = Project(scratch());
    project
        .write("schema.json", json!({"x-hooks": hooks}).to_string())
        .write("sdk/hooks.go", format!("package sdk\n{types}"));
    project.run("fix --schema schema.json --sdk go=sdk");
    assert_has(
        &project.read("sdk/hooks.go"),
        &[
            "// IdleInput is the input for the idle hook.\n",
            "// Steps holds the steps walked so far.\n",
            "// Size is the number of seats.\n",
            "// Key opens the door.\n",
            "// Dim is the dim. If set, lamps dim.\n",
        ],
    );
}

#[test]
fn a_java_import_joins_the_group_that_starts_as_it_does() {
    let imports =
        "import com.a.One;\nimport com.a.Two;\n\nimport java.util.Map;\nimport java.util.Set;\n\n";
    let types = each("  record %Input(String room) {}\n\n");
    let text = format!(
        "{imports}public interface Hooks {{\n{types}{}}}\n",
        each("  default void on%(%Input input) {}\n")
    );
    let hook = json!({"input": {"type": "object", "properties": {"room": {"type": "string"}}}});
    let mut hooks = json!({"opened": hook, "moved": hook, "closed": hook});
    hooks["closed"]["input"]["properties"]["keys"] =
        json!({"type": "array", "items": {"type": "string"}});
    let project = Project(scratch());
    project
        .write("schema.json", json!({"x-hooks": hooks}).to_string())
        .write("sdk/Hooks.java", text);
    project.run("fix --schema schema.json --sdk java=sdk");
    assert_has(
        &project.read("sdk/Hooks.java"),
        &["Two;\n\nimport java.util.List;\nimport java.util.Map;"],
    );
}
