//! SDKs whose hooks are methods, and whose other code names those hooks for its own reasons.

use serde_json::json;

use super::each;
use crate::sdks::Project;
use crate::support::{Ran, scratch};

/// Runs `fix` for a schema that adds the hook `idle` and the property `closed.note`.
pub(super) fn fixed(lang: &str, files: &[(&str, String)]) -> (Ran, Project) {
    let text = json!({"type": "string"});
    let hook = |properties| json!({"input": {"type": "object", "required": ["room"], "properties": properties}});
    let hooks = json!({
        "opened": hook(json!({"room": text, "door": text})),
        "moved": hook(json!({"room": text, "door": text})),
        "closed": hook(json!({"room": text, "door": text, "note": text})),
        "idle": hook(json!({"room": text, "why": {"enum": ["night"]}})),
    });
    let project = Project(scratch());
    project.write("schema.json", json!({"x-hooks": hooks}).to_string());
    for (path, text) in files {
        project.write(&format!("sdk/{path}"), text);
    }
    (
        project.run(&format!("fix --schema schema.json --sdk {lang}=sdk")),
        project,
    )
}

#[test]
fn no_name_is_imported_or_read_that_nothing_declares() {
    let hooks = format!(
        "from dataclasses import dataclass\n{}\n\nclass Hooks:{}",
        each("\n\n@dataclass\nclass %Input:\n    room: str\n    door: str | None = None\n"),
        each("\n    def on_@@(self, input: %Input) -> None:\n        pass\n")
    );
    let wire = format!(
        "from proto import (\n{})\n\n__all__ = [\n{}]\n",
        each("    %Request,\n"),
        each("    \"%Request\",\n")
    );
    let door = format!(
        "from .hooks import (\n{})\n\n\nclass Door:\n    def closed(self):\n        self.send(ClosedInput(room=self._room, door=self._door))\n",
        each("    %Input,\n")
    );
    let others = [("wire/__init__.py", wire), ("door.py", door)];
    let (ran, project) = fixed("python", &[&others[..], &[("hooks.py", hooks)]].concat());
    let text = project.read("sdk/hooks.py");
    assert!(
        text.contains("def on_idle(") && text.contains("    note: str | None = None"),
        "{text}{ran:?}"
    );
    for (path, text) in others {
        assert_eq!(project.read(&format!("sdk/{path}")), text);
    }
}

#[test]
fn a_hook_whose_types_come_from_another_package_is_left() {
    let text = format!(
        "use protocol::*;\n\npub trait Hooks {{\n{}}}\n",
        each("    fn on_@@(&self, _input: %Request) {}\n")
    );
    let (ran, project) = fixed("rust", &[("lib.rs", text.clone())]);
    assert!(
        ran.status == 1 && ran.stdout.contains("comes from elsewhere"),
        "{ran:?}"
    );
    assert_eq!(project.read("sdk/lib.rs"), text);
}

#[test]
fn a_hook_without_an_output_returns_nothing_and_keeps_the_files_quotes() {
    let methods = each("  on%?(input: %Input): Promise<string>;\n");
    let text = format!(
        "import {{ a }} from './a';\n{}\nexport interface Hooks {{\n{}}}\n",
        each("\nexport interface %Input {\n  room: string;\n  door?: string;\n}\n"),
        methods.replace("MovedInput): Promise<string>", "MovedInput): Promise<void>")
    );
    let (ran, project) = fixed("node", &[("index.ts", text)]);
    let text = project.read("sdk/index.ts");
    for expected in [
        "onIdle?(input: IdleInput): Promise<void>;",
        "why?: 'night';",
    ] {
        assert!(text.contains(expected), "{text}{ran:?}");
    }
}

#[test]
fn a_method_with_further_arguments_gets_its_own_before_them() {
    let text = format!(
        "from typing import TYPE_CHECKING, Any\n\n\nclass Hooks:{}",
        each(
            "\n    def on_@@(self, room: str, door: str | None = None, **kwargs: Any) -> None:\n        pass\n"
        )
    );
    let text = fixed("python", &[("hooks.py", text)])
        .1
        .read("sdk/hooks.py");
    let method = "on_idle(self, room: str, why: Literal[\"night\"] | None = None, **kwargs: Any)";
    for expected in [method, "import TYPE_CHECKING, Any, Literal\n"] {
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn a_record_with_an_annotated_method_gets_a_component() {
    let record = "  record %Input(@JsonProperty(\"room\") String room, @JsonProperty(\"door\") String door) implements Input {\n    @JsonProperty(\"kind\")\n    public String kind() {\n      return \"@@\";\n    }\n  }\n\n";
    let text = format!("public interface Input {{\n{}}}\n", each(record));
    let (ran, project) = fixed("java", &[("Input.java", text)]);
    let text = project.read("sdk/Input.java");
    assert!(
        text.contains("String door,\n      @JsonProperty(\"note\") String note)"),
        "{text}{ran:?}"
    );
}

#[test]
fn a_copied_case_in_csharp_has_variables_of_its_own() {
    let case = "            case \"@@\":\n                On%?.Invoke(new %Input\n                {\n                    Room = raw.GetProperty(\"room\").GetString(),\n                    Door = raw.TryGetProperty(\"door\", out var v#) ? v#.GetString() : null,\n                });\n                break;\n";
    let numbered = |it: String| (1..=3).fold(it, |text, n| text.replacen('#', &n.to_string(), 2));
    let text = format!(
        "{}public class Hooks\n{{\n{}\n    public void Dispatch(string name, JsonElement raw)\n    {{\n        switch (name)\n        {{\n{}        }}\n    }}\n}}\n",
        each(
            "public class %Input\n{\n    [JsonPropertyName(\"room\")]\n    public string Room { get; init; }\n    [JsonPropertyName(\"door\")]\n    public string? Door { get; init; }\n}\n\n"
        ),
        each("    public Action<%Input>? On% { get; set; }\n"),
        numbered(each(case)),
    );
    let (ran, project) = fixed("dotnet", &[("Hooks.cs", text)]);
    let text = project.read("sdk/Hooks.cs");
    let declared = text.split("out var ").skip(1);
    let names = std::collections::BTreeSet::from_iter(declared.map(|it| it.split(')').next()));
    assert!(ran.status == 0 && names.len() == 5, "{text}{ran:?}");
    assert_eq!(text.matches("out var ").count(), 5, "{text}");
}

#[test]
fn a_type_in_a_file_of_its_own_is_imported_where_it_is_used() {
    let hooks = format!(
        "package a;\n\n{}\npublic interface Hooks {{\n{}}}\n",
        each("import a.types.%Input;\n"),
        each("  default void on%(%Input input) {}\n")
    );
    let record = |it| {
        format!("package a.types;\n\npublic record {it}Input(String room, String door) {{}}\n")
    };
    let files = [
        ("a/Hooks.java", hooks),
        ("a/types/OpenedInput.java", record("Opened")),
        ("a/types/MovedInput.java", record("Moved")),
        ("a/types/ClosedInput.java", record("Closed")),
    ];
    let (ran, project) = fixed("java", &files);
    let text = project.read("sdk/a/Hooks.java");
    assert!(text.contains("import a.types.IdleInput;"), "{text}{ran:?}");
}

#[test]
fn a_destructured_parameter_keeps_the_fields_that_it_shares() {
    let method = "  on%({room, door}: {room: string; door?: string}): void {}\n";
    let text = format!("export class Hooks {{\n{}}}\n", each(method));
    let (ran, project) = fixed("node", &[("index.ts", text)]);
    let text = project.read("sdk/index.ts");
    assert!(
        text.contains("onIdle({room, why}: {room: string; why?: \"night\"})"),
        "{text}{ran:?}"
    );
}

#[test]
fn one_events_override_and_a_helpers_parameters_stay_as_they_are() {
    let order = "\n    @property\n    def is_reversed(self) -> bool:\n        return True\n";
    let events = each(
        "\n\n@dataclass\nclass %Event(HookEvent):\n    room: str\n    door: str | None = None\n",
    );
    let helper = "def fire_closed(room: str, door: str | None) -> ClosedEvent:\n    values = {\"room\": room, \"door\": door}\n    return ClosedEvent(**values)\n";
    let text = format!(
        "class HookEvent:{}{}\n\n{helper}",
        order.replace("True", "False"),
        events.replacen("None = None\n", &format!("None = None\n{order}"), 1),
    );
    let (ran, project) = fixed("python", &[("events.py", text)]);
    let text = project.read("sdk/events.py");
    assert!(
        text.contains("class IdleEvent") && text.contains("    note: str"),
        "{text}{ran:?}"
    );
    assert!(
        text.contains(helper) && text.matches("return True").count() == 1,
        "{text}"
    );
}

#[test]
fn a_property_with_a_backing_field_is_no_model() {
    let text = format!(
        "{}public class Hooks\n{{\n{}}}\n",
        each(
            "public class %Input\n{\n    private string _room, _door;\n    public string Room => _room;\n    public string Door { get { return _door; } }\n}\n\n"
        ),
        each("    public Action<%Input>? On% { get; set; }\n"),
    );
    let (ran, project) = fixed("dotnet", &[("Hooks.cs", text.clone())]);
    assert!(ran.stdout.contains("no field that shows how"), "{ran:?}");
    assert_eq!(project.read("sdk/Hooks.cs"), text);
}

#[test]
fn a_call_of_the_old_constructor_stays() {
    let text = format!(
        "public class Hooks {{\n{}{}  void fireClosed(String room, String door) {{\n    onClosed(new ClosedInput(room, door));\n  }}\n}}\n",
        each("  public record %Input(String room, String door) {}\n\n"),
        each("  public void on%(%Input input) {}\n\n"),
    );
    let text = fixed("java", &[("Hooks.java", text)])
        .1
        .read("sdk/Hooks.java");
    assert!(
        text.contains("String note)") && text.contains("new ClosedInput(room, door)"),
        "{text}"
    );
}

#[test]
fn a_copy_in_rust_has_no_spare_lifetime_and_none_of_a_siblings_prose() {
    let sdk = |lifetime: &str, door: &str| {
        let event = format!(
            "#[derive(Debug)]\n/// About the one called @@x.\npub struct %Event{lifetime} {{\n    pub room: String,\n    pub door: Option<{door}>,\n}}\n\n"
        );
        let methods = each("    fn on_@@(&self, _event: %Event) {}\n");
        [(
            "lib.rs",
            format!("{}pub trait Hooks {{\n{methods}}}\n", each(&event)),
        )]
    };
    let (ran, _) = fixed("rust", &sdk("<'a>", "&'a str"));
    assert!(
        ran.stdout.contains("a lifetime for its field `door`"),
        "{ran:?}"
    );
    let text = fixed("rust", &sdk("", "String")).1.read("sdk/lib.rs");
    assert!(
        text.contains("struct IdleEvent") && text.matches("About the one").count() == 3,
        "{text}"
    );
}

#[test]
fn a_named_field_that_may_be_there_is_not_passed_over() {
    let text = format!(
        "class Hooks:{}",
        each("\n    def on_@@(self, room, door=None, **kwargs):\n        pass\n")
    );
    let (_, project) = fixed("python", &[("hooks.py", text)]);
    let ran = project.run("fix --schema schema.json --sdk python=sdk --field note");
    assert!(
        ran.status == 1 && ran.stdout.contains("`closed.note`: `check` cannot tell"),
        "{ran:?}"
    );
}

#[test]
fn a_map_of_events_gains_a_member_unless_users_fill_it_in() {
    let text = format!(
        "{}export interface Events {{\n{}}}\n\nexport declare function on<K extends keyof Events>(name: K, handler: Events[K]): void;\n",
        each("export interface %Input {\n  room: string;\n  door?: string;\n}\n\n"),
        each("  @@: (input: %Input) => void;\n")
    );
    let taken = format!("{text}export declare function use(all: Events): void;\n");
    for (text, is_written) in [(text, true), (taken, false)] {
        let (ran, project) = fixed("node", &[("index.ts", text)]);
        let text = project.read("sdk/index.ts");
        assert_eq!(
            text.contains("idle: (input: IdleInput) => void;"),
            is_written,
            "{ran:?}"
        );
    }
}

#[test]
fn a_namespace_that_the_others_leave_out_is_left_out() {
    let hook = json!({"input": {"type": "object"}});
    let names =
        ["opened", "moved", "closed", "idle"].map(|it| (format!("door/{it}"), hook.clone()));
    let project = Project(scratch());
    project.write(
        "schema.json",
        json!({"x-hooks": serde_json::Map::from_iter(names)}).to_string(),
    );
    let methods = each("  default void @@() {}\n");
    project.write(
        "sdk/RoomHooks.java",
        format!("public interface RoomHooks {{\n{methods}}}\n"),
    );
    let ran = project.run("fix --schema schema.json --sdk java=sdk");
    assert!(
        project.read("sdk/RoomHooks.java").contains("void idle()"),
        "{ran:?}"
    );
}

#[test]
fn the_code_that_passes_on_a_shared_payload_is_listed() {
    let fields = "\tRoom string\n\tDoor string\n\tUser string\n\tFloor string\n";
    let text = format!(
        "package sdk\n\ntype HookEvent string\n\nconst (\n{})\n\ntype HookCallback func(input HookInput) error\n\ntype HookInput struct {{\n{fields}}}\n\ntype Record struct {{\n{fields}}}\n",
        each("\tHookEvent% HookEvent = \"@@\"\n")
    );
    let relay = "package sdk\n\nfunc convert(r Record) HookInput {\n\treturn HookInput{Room: r.Room, Door: r.Door, User: r.User, Floor: r.Floor}\n}\n";
    let (ran, _) = fixed("go", &[("hooks.go", text), ("relay.go", relay.to_owned())]);
    super::assert_has(
        &ran.stdout,
        &[
            "relay.go:3: go, `closed.note`",
            "this type repeats the payload's other fields",
        ],
    );
}

#[test]
fn a_branch_that_is_left_empty_is_listed() {
    let types = each("  final class %Event implements Event {\n    public String door;\n  }\n\n");
    let branches = each("if (event instanceof %Event e) {\n      log(e.door);\n    } else ");
    let text = format!(
        "public interface Hooks {{\n  interface Event {{}}\n\n{types}{}\n  static void trace(Event event) {{\n    {}\n  }}\n}}\n",
        each("  default void on%(%Event event) {}\n"),
        branches.trim_end_matches(" else ")
    );
    let hook = |properties| json!({"input": {"type": "object", "properties": properties}});
    let old = hook(json!({"door": {"type": "string"}}));
    let hooks = json!({"opened": old, "moved": old, "closed": old, "idle": hook(json!({}))});
    let project = Project(scratch());
    project.write("schema.json", json!({"x-hooks": hooks}).to_string());
    project.write("sdk/Hooks.java", text);
    let ran = project.run("fix --schema schema.json --sdk java=sdk");
    super::assert_has(&ran.stdout, &["`idle`: this branch is empty"]);
}
