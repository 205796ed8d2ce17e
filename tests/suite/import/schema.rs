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

fn of_one_file(path: &str, source: &str) -> serde_json::Value {
    let project = Project(scratch());
    project.write(path, source);
    let lang = path.split('/').next().unwrap();
    json(&project.run(&format!("import --sdk {lang}={lang} --like opened")))
}

fn keys(object: &serde_json::Value) -> Vec<&str> {
    Vec::from_iter(object.as_object().unwrap().keys().map(String::as_str))
}

#[test]
fn a_variant_that_serde_sends_by_its_own_name_gives_the_wire_name() {
    let source = "#[derive(Serialize, Deserialize)]\npub enum HookEvent { Opened, RoomClosed }\n";
    let schema = of_one_file("rust/src/lib.rs", source);
    assert_eq!(keys(&schema["x-hooks"]), ["Opened", "RoomClosed"]);
}

#[test]
fn a_hook_called_notification_does_not_get_the_name_of_its_module() {
    let classes = ["Opened", "Closed", "Renamed", "Notification"]
        .map(|it| format!("class {it}Input(HookInput):\n    room: str\n"));
    let source = format!("class HookInput:\n    at: int\n{}", classes.concat());
    let schema = of_one_file("python/acme.py", &source);
    assert_eq!(
        keys(&schema["x-hooks"]),
        ["closed", "notification", "opened", "renamed"]
    );
}

#[test]
fn a_property_that_only_some_alternatives_have_is_optional() {
    let source = "export interface Now { id: string; allow: boolean }
export interface Later { id: string; delay: number }
export type HookOutput = Now | Later;
export interface OpenedInput { hook_event_name: 'opened' }
export interface ClosedInput { hook_event_name: 'closed' }
export interface Hooks {
  onOpened?: (input: OpenedInput) => HookOutput | void;
  onClosed?: (input: ClosedInput) => HookOutput | void;
}
function run(hooks: Hooks, name: string, raw: string) {
  switch (name) {
    case 'opened': return hooks.onOpened?.(JSON.parse(raw));
    case 'closed': return hooks.onClosed?.(JSON.parse(raw));
  }
}";
    let output = &of_one_file("node/index.ts", source)["$defs"]["OpenedOutput"];
    assert_eq!(keys(&output["properties"]), ["allow", "delay", "id"]);
    assert_eq!(output["required"], json!(["id"]));
}

#[test]
fn a_class_that_holds_itself_gives_a_schema_that_loads() {
    let source = r#"public class Room { [JsonPropertyName("door")] public required Door Door { get; set; } }
public class Door { [JsonPropertyName("to")] public required Room To { get; set; } }
public class OpenedInput { [JsonPropertyName("room")] public required Room Room { get; set; } }
public class ClosedInput { [JsonPropertyName("at")] public int At { get; set; } }
public class Hooks {
    public Action<OpenedInput>? OnOpened { get; set; }
    public Action<ClosedInput>? OnClosed { get; set; }
}"#;
    let defs = &of_one_file("dotnet/Hooks.cs", source)["$defs"];
    assert_eq!(defs["OpenedInput"]["required"], json!(["room"]));
    assert_eq!(defs["Room"]["required"], json!(["door"]));
    assert_eq!(defs["Door"]["required"], json!(null));
}

#[test]
fn python_members_that_are_no_keys_of_the_payload_are_left_out() {
    let source = r#"
class OpenedInput:
    details: dict
    continue_: bool

    def __init__(self, data):
        self._cache = {}

    @classmethod
    def from_dict(cls, data):
        return cls(details=data["details"])

    @property
    def room_id(self) -> str:
        return self._data["room_id"]

    @property
    def path(self) -> str:
        return self.details.get("path")

    @property
    def home(self) -> str:
        return os.environ["HOME"]

class ClosedInput:
    at: int

class Hooks:
    on_opened: Callable[[OpenedInput], None]
    on_closed: Callable[[ClosedInput], None]

def run(hooks, name, raw):
    table = {"opened": hooks.on_opened, "closed": hooks.on_closed}
    return {key.rstrip("_"): it for key, it in table[name](json.loads(raw)).items()}
"#;
    let input = &of_one_file("python/acme.py", source)["$defs"]["OpenedInput"];
    assert_eq!(
        keys(&input["properties"]),
        ["continue", "details", "room_id"]
    );
}

#[test]
fn the_methods_of_a_handlers_context_are_not_taken_for_the_hooks() {
    let project = Project(scratch());
    project.write(
        "node/index.ts",
        "export interface HookContext { succeed: (text: string) => void; fail: (text: string) => void; defer: (ms: number) => void }",
    );
    project.write("node/more.ts", "export interface Hooks { opened?: (room: string) => void; closed?: (room: string) => void }");
    let schema = json(&project.run("import --sdk node=node"));
    assert_eq!(keys(&schema["x-hooks"]), ["closed", "opened"]);
}
