//! `hookgen init --adopt`, and the way from there to a green gate.

use serde_json::json;

use super::repository;
use crate::sdks::files;
use crate::support::hookgen;

#[test]
fn the_gate_is_green_at_once_and_red_on_a_new_gap() {
    let project = repository();
    project.replace(
        "go/client.go",
        "\tcase hookSessionEnd:\n\t\treturn run(h.SessionEnd, raw)\n",
        "",
    );
    let before = files(project.dir(), ".").len();
    let ran = project.run("init --adopt");
    assert!(
        ran.stdout.contains("found 6 SDKs") && ran.stdout.contains("1 incomplete-hook"),
        "{ran:?}"
    );
    assert_eq!(files(project.dir(), ".").len(), before + 3);
    assert_eq!(project.run("check --deny-warnings").status, 0);

    let path = "schema/hooks.schema.json";
    let mut schema: serde_json::Value = serde_json::from_str(&project.read(path)).unwrap();
    schema["$defs"]["SessionEndInput"]["properties"]["note"] = json!({"type": "string"});
    project.write(path, schema.to_string());
    assert_eq!(project.run("check --deny-warnings").status, 1);
    assert_eq!(project.run("fix").status, 0);
    assert_eq!(project.run("check --deny-warnings").status, 0);
}

#[test]
fn it_works_from_another_folder_and_overwrites_nothing() {
    let project = repository();
    let (outside, name) = (
        project.dir().parent().unwrap(),
        project.dir().file_name().unwrap().to_str().unwrap(),
    );
    assert_eq!(hookgen(outside, &["init", name, "--adopt"]).status, 0);
    assert!(
        project
            .read("hookgen.toml")
            .contains("lang = \"go\"\npath = \"go\"\n")
    );
    assert_eq!(project.run("check --deny-warnings").status, 0);
    let before = files(project.dir(), ".");
    assert_eq!(project.run("init --adopt").status, 2);
    assert_eq!(files(project.dir(), "."), before);
}

#[test]
fn a_plain_init_beside_sdks_mentions_it() {
    assert!(
        repository()
            .run("init")
            .stderr
            .contains("hookgen init --adopt")
    );
}

#[test]
fn scripts_that_only_use_some_hooks_are_no_sdk() {
    let project = repository();
    project.write("tools/pyproject.toml", "");
    project.write(
        "tools/record.py",
        "def main():\n    run(hooks={\"afterCall\": [save], \"sessionEnd\": [save]})\n",
    );
    let ran = project.run("init --adopt");
    assert!(ran.stdout.contains("found 6 SDKs"), "{ran:?}");
}

#[test]
fn a_switch_from_names_to_strings_gives_the_wire_names() {
    let project = repository();
    project.write(
        "shop/Hooks.cs",
        r#"public enum HookKind { PlaceOrder, ShipOrder }
        public class HookInput {}
        public class PlaceOrderHookInput : HookInput { public string Basket { get; } }
        public class ShipOrderHookInput : HookInput { public string Carrier { get; } }
        static class Kinds {
            static string Text(HookKind kind) => kind switch {
                HookKind.PlaceOrder => "PLACE_ORDER",
                HookKind.ShipOrder => "SHIP_ORDER",
            };
        }"#,
    );
    let ran = project.run("import --sdk dotnet=shop");
    assert!(ran.stdout.contains("\"PLACE_ORDER\": {"), "{ran:?}");
}
