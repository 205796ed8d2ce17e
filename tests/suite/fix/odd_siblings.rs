//! SDKs whose siblings have something that a copy must not take over.

use serde_json::json;

use super::in_process::fixed;
use super::{assert_has, each};
use crate::sdks::Project;
use crate::support::scratch;

#[test]
fn the_next_sibling_is_the_model_where_the_closest_cannot_be() {
    let types =
        each("pub struct %Input {\n    pub room: String,\n    pub door: Option<String>,\n}\n\n");
    let methods = each("    fn on_@@(&self, _input: %Input) {}\n");
    let text = format!("{types}pub trait Hooks {{\n{methods}}}\n");
    // Whichever sibling is the closest, the test meets it once.
    for odd in ["Opened", "Moved", "Closed"] {
        let head = format!("pub struct {odd}Input {{\n");
        let special = format!("pub enum {odd}Cause {{}}\n\n{head}    pub cause: {odd}Cause,\n");
        let (ran, project) = fixed("rust", &[("lib.rs", text.replace(&head, &special))]);
        let text = project.read("sdk/lib.rs");
        assert!(
            text.contains("fn on_idle(") && !text.contains("IdleCause"),
            "{text}{ran:?}"
        );
    }
}

#[test]
fn a_case_is_copied_with_its_interpolated_messages_and_no_attribute_that_would_throw() {
    let skip = "    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]\n";
    let types = each(&format!(
        "public record %Input\n{{\n{skip}    [JsonPropertyName(\"door\")]\n    public string? Door {{ get; set; }}\n}}\n\n"
    ));
    let cases = each(
        "            case Kind.%:\n                Log($\"% came: {raw}\");\n                On%?.Invoke(Read<%Input>(raw));\n                break;\n",
    );
    let text = format!(
        "using System.Text.Json.Serialization;\n\n{types}public enum Kind\n{{\n{}}}\n\npublic class Hooks\n{{\n{}\n    void Run(Kind kind, string raw)\n    {{\n        switch (kind)\n        {{\n{cases}        }}\n    }}\n}}\n",
        each("    %,\n"),
        each("    public Action<%Input>? On% { get; set; }\n"),
    );
    let (_, project) = fixed("dotnet", &[("Hooks.cs", text)]);
    let text = project.read("sdk/Hooks.cs");
    assert_has(
        &text,
        &["case Kind.Idle:\n                Log($\"Idle came: {raw}\");"],
    );
    assert_has(&text, &[&format!("{skip}    [JsonPropertyName(\"note\")]")]);
    assert!(
        !text.contains(&format!("{skip}    [JsonPropertyName(\"room\")]")),
        "{text}"
    );
}

#[test]
fn a_pydantic_model_keeps_its_tag_first_and_is_exported_like_the_others() {
    let types = each(
        "\n\nclass %Event(BaseModel):\n    type: Literal[\"@@\"] = \"@@\"\n    room: str\n    \"\"\"Where.\"\"\"\n    door: str | None = None\n",
    );
    let events = format!(
        "from typing import Literal\n\nfrom pydantic import BaseModel\n{types}\n\nEvent = OpenedEvent | MovedEvent | ClosedEvent\n"
    );
    let entry = format!("from .events import (\n{})\n", each("    %Event,\n"));
    let (_, project) = fixed("python", &[("events.py", events), ("__init__.py", entry)]);
    assert_has(
        &project.read("sdk/events.py"),
        &["class IdleEvent(BaseModel):\n    type: Literal[\"idle\"] = \"idle\"\n"],
    );
    assert_has(&project.read("sdk/__init__.py"), &["    IdleEvent,\n"]);
}

#[test]
fn a_kept_constructor_is_as_visible_as_it_was() {
    let class = "  final class %Input {\n    private final String room;\n    private final String door;\n\n    %Input(String room, @Nullable final String door) {\n      this.room = room;\n      this.door = door;\n    }\n\n    public String getRoom() {\n      return room;\n    }\n\n    public String getDoor() {\n      return door;\n    }\n  }\n\n";
    let text = format!(
        "public interface Hooks {{\n{}{}}}\n",
        each(class),
        each("  default void on%(%Input input) {}\n")
    );
    let (_, project) = fixed("java", &[("Hooks.java", text)]);
    assert_has(
        &project.read("sdk/Hooks.java"),
        &[
            "*/\n    ClosedInput(String room, @Nullable final String door) {\n      this(room, door, null);",
        ],
    );
}

#[test]
fn a_field_stands_with_the_fields_and_not_after_a_getter() {
    let class = "export class %Input {\n  room: string;\n  door?: string;\n\n  get hasDoor(): boolean {\n    return true;\n  }\n}\n\n";
    let methods = each("  on%?(input: %Input): void;\n");
    let text = format!("{}export interface Hooks {{\n{methods}}}\n", each(class));
    let (_, project) = fixed("node", &[("index.ts", text)]);
    assert_has(
        &project.read("sdk/index.ts"),
        &["  door?: string;\n  note?: string;\n"],
    );
}

#[test]
fn a_payload_that_code_builds_and_a_method_that_nothing_calls_are_listed() {
    let types = each(
        "#[derive(Serialize)]\npub struct %Input {\n    pub room: String,\n    pub door: Option<String>,\n}\n\n",
    );
    let methods = each("    fn on_@@(&self, _input: %Input) {}\n");
    let text = format!(
        "{types}pub trait Hooks {{\n{methods}}}\n\nfn shut(room: String) -> ClosedInput {{\n    ClosedInput {{ room, door: None }}\n}}\n"
    );
    let (ran, project) = fixed("rust", &[("lib.rs", text)]);
    assert_has(&project.read("sdk/lib.rs"), &["door: None, note: None }"]);
    assert_has(
        &ran.stdout,
        &["leaves it empty", "where the SDK should fire it"],
    );
}

#[test]
fn a_field_that_only_a_missing_hook_has_is_listed() {
    let methods = each("  on%?(input: { room: string; door?: string }): void;\n");
    let (_, project) = fixed("node", &[]);
    project.write(
        "sdk/index.ts",
        format!("export interface Hooks {{\n{methods}}}\n"),
    );
    let ran = project.run("fix --schema schema.json --sdk node=sdk --field why");
    assert_eq!(ran.status, 1, "{ran:?}");
    assert_has(&ran.stdout, &["`idle.why`: the SDK lacks the whole hook"]);
}

#[test]
fn each_key_of_a_go_tag_names_the_new_field_or_is_left_out() {
    let types = each(
        "type %Input struct {\n\tRoom string `json:\"room\"`\n\tDoor string `json:\"door,omitempty\" yaml:\"door\" validate:\"uuid\"`\n}\n\n",
    );
    let text = format!(
        "package rooms\n\n{types}type Hooks struct {{\n{}}}\n",
        each("\tOn% func(%Input)\n")
    );
    let (_, project) = fixed("go", &[("hooks.go", text)]);
    let field = "Note string `json:\"note,omitempty\" yaml:\"note,omitempty\"`\n";
    assert_has(&project.read("sdk/hooks.go"), &[field]);
}

#[test]
fn a_deprecation_or_a_validator_is_not_copied() {
    let types = each(
        "public class %Input\n{\n    public string Room { get; set; }\n    [Obsolete(\"gone\")]\n    [MaxLength(3)]\n    public string Door { get; set; }\n}\n\n",
    );
    let text = format!(
        "{types}public class Hooks\n{{\n{}}}\n",
        each("    public Action<%Input> On% { get; set; }\n")
    );
    for odd in ["Opened", "Moved", "Closed"] {
        let head = format!("public class {odd}Input");
        let text = text.replace(&head, &format!("[Obsolete]\n{head}"));
        let text = fixed("dotnet", &[("Hooks.cs", text)])
            .1
            .read("sdk/Hooks.cs");
        // No `string?` either, since this SDK has nullable reference types off.
        assert_has(
            &text,
            &[
                "}\n\npublic class IdleInput",
                "set; }\n    public string Note {",
            ],
        );
        assert_eq!(text.matches("MaxLength").count(), 3, "{text}");
    }
}

#[test]
fn fields_that_the_schema_does_not_list_show_the_style() {
    let types = each("\n\n@dataclass\nclass %Event(Event):\n    pass\n");
    let text = format!(
        "from dataclasses import dataclass\n\n\n@dataclass\nclass Event:\n    serial: int\n{types}"
    );
    let hook = |properties| json!({"input": {"type": "object", "properties": properties}});
    let (none, idle) = (hook(json!({})), hook(json!({"why": {"type": "string"}})));
    let hooks = json!({"opened": none, "moved": none, "closed": none, "idle": idle});
    let project = Project(scratch());
    project.write("schema.json", json!({"x-hooks": hooks}).to_string());
    project.write("sdk/events.py", text);
    project.run("fix --schema schema.json --sdk python=sdk");
    let text = project.read("sdk/events.py");
    let without_pass = "class IdleEvent(Event):\n    why: Optional[str] = None\n";
    assert!(text.ends_with(without_pass), "{text}");
}

#[test]
fn a_parameter_that_one_sibling_has_is_not_copied() {
    let methods = each("  on%?(room: string, door?: string, @@Code?: number): void;\n");
    let text = format!("export interface Hooks {{\n{methods}}}\n").replace("edCode", "Code");
    let text = fixed("node", &[("index.ts", text)]).1.read("sdk/index.ts");
    assert_has(&text, &["onIdle?(room: string, why?: \"night\"): void;"]);
}

#[test]
fn a_field_that_would_make_two_constructors_clash_is_left() {
    let class = "  final class %Input {\n    public String room;\n    public String door;\n\n    %Input(String room, String door) {\n      this.room = room;\n      this.door = door;\n    }\n\n    %Input(String room, String door, String unused) {\n      this.room = room;\n      this.door = door;\n    }\n  }\n\n";
    let methods = each("  default void on%(%Input input) {}\n");
    let text = format!("public interface Hooks {{\n{}{methods}}}\n", each(class));
    let (ran, _) = fixed("java", &[("Hooks.java", text)]);
    assert_has(&ran.stdout, &["`closed.note`: with one more parameter"]);
}

#[test]
fn a_parameter_does_not_take_over_anothers_default() {
    let types = each(
        "\n\n@dataclass\nclass %Event(Event):\n    room: str\n    door: str | None = None\n\n\ndef sample_@@(room: str = \"hall\", door: str = \"front\") -> %Event:\n    return %Event(room=room, door=door)\n",
    );
    let text = format!("from dataclasses import dataclass\n\n\nclass Event:\n    pass\n{types}");
    let text = fixed("python", &[("events.py", text)])
        .1
        .read("sdk/events.py");
    assert_has(&text, &["def sample_idle(room: str = \"hall\")"]);
}

#[test]
fn a_sibling_that_implements_by_hand_what_the_others_derive_is_no_model() {
    let payload = "#[derive(Debug, PartialEq)]\npub struct %Input {\n    pub room: String,\n    pub door: Option<String>,\n}\n\n";
    let method = "    fn on_@@(&self, _input: %Input) {}\n";
    // This one has the new hook's fields, and would be the closest.
    let odd = "#[derive(Debug)]\npub struct LockedInput {\n    pub room: String,\n}\n\nimpl PartialEq for LockedInput {\n    fn eq(&self, _: &Self) -> bool {\n        true\n    }\n}\n\n";
    let text = format!(
        "{}{odd}pub trait Hooks {{\n{}    fn on_locked(&self, _input: LockedInput) {{}}\n}}\n",
        each(payload),
        each(method)
    );
    let string = json!({"type": "string"});
    let hook = |properties| json!({"input": {"type": "object", "required": ["room"], "properties": properties}});
    let (usual, short) = (
        hook(json!({"room": string, "door": string})),
        hook(json!({"room": string})),
    );
    let hooks =
        json!({"opened": usual, "moved": usual, "closed": usual, "locked": short, "idle": short});
    let project = Project(scratch());
    project.write("schema.json", json!({"x-hooks": hooks}).to_string());
    project.write("sdk/lib.rs", text);
    project.run("fix --schema schema.json --sdk rust=sdk");
    assert_has(
        &project.read("sdk/lib.rs"),
        &["#[derive(Debug, PartialEq)]\npub struct IdleInput"],
    );
}

#[test]
fn one_payload_from_another_package_does_not_keep_a_hook_from_being_written() {
    let payload = "#[derive(Deserialize)]\npub struct %Input {\n    pub room: String,\n    pub door: Option<String>,\n}\n\n";
    for foreign in ["Opened", "Moved", "Closed"] {
        let text = format!(
            "use protocol::{foreign}Input;\nuse serde::Deserialize;\n\n{}pub trait Hooks {{\n{}}}\n\npub fn run(hooks: &dyn Hooks, name: &str, raw: Value) {{\n    match name {{\n{}        _ => {{}}\n    }}\n}}\n",
            each(payload).replace(&payload.replace('%', foreign), ""),
            each("    fn on_@@(&self, _input: %Input) {}\n"),
            each("        \"@@\" => hooks.on_@@(read::<%Input>(raw)),\n"),
        );
        let (ran, project) = fixed("rust", &[("lib.rs", text)]);
        assert_has(&ran.stdout, &["wrote `idle`"]);
        assert_has(
            &project.read("sdk/lib.rs"),
            &[
                "pub struct IdleInput {",
                "hooks.on_idle(read::<IdleInput>(raw)),",
            ],
        );
    }
}

/// A file in Rust after `fix`, where the sibling `odd` has `changed` in place of the usual payload.
fn with_odd_payload(odd: &str, changed: impl Fn(&str) -> String) -> String {
    let payload = "#[derive(Debug, PartialEq)]\npub struct %Input {\n    pub room: String,\n    pub door: Option<String>,\n}\n\n";
    let usual = payload.replace('%', odd);
    let text = format!(
        "{}{}pub trait Hooks {{\n{}}}\n",
        each(payload).replace(&usual, &changed(&usual)),
        each(
            "impl From<%Input> for Event {\n    fn from(value: %Input) -> Self {\n        Self::new(value)\n    }\n}\n\n"
        ),
        each("    fn on_@@(&self, _input: %Input) {}\n")
    );
    fixed("rust", &[("lib.rs", text)]).1.read("sdk/lib.rs")
}

#[test]
fn an_impl_is_compared_with_those_of_the_same_trait() {
    for odd in ["Opened", "Moved", "Closed"] {
        let own = format!("impl {odd}Input {{\n    pub fn ring(&self) {{}}\n}}\n\n");
        assert_has(
            &with_odd_payload(odd, |it| format!("{it}{own}")),
            &["impl From<IdleInput> for Event {\n    fn from(value: IdleInput)"],
        );
    }
}

#[test]
fn a_trait_that_only_one_siblings_fields_allow_is_not_derived() {
    for odd in ["Opened", "Moved", "Closed"] {
        assert_has(
            &with_odd_payload(odd, |it| it.replace("PartialEq", "PartialEq, Eq, Hash")),
            &["#[derive(Debug, PartialEq)]\npub struct IdleInput"],
        );
    }
}
