//! A new hook or field reaches each place that repeats its siblings, and uses nothing undeclared.

use super::in_process::fixed;
use super::{assert_has, each};

fn typescript(more: &str) -> String {
    format!(
        "{}export interface Hooks {{\n{}}}\n\n{more}",
        each("export interface %Input {\n  room: string;\n  door?: string;\n}\n\n"),
        each("  on%?(input: %Input): void;\n")
    )
}

#[test]
fn a_zod_object_beside_an_interface_gets_the_same_fields() {
    let schemas = each(
        "export const %InputSchema = z.object({\n  room: z.string(),\n  door: z.string().optional(),\n});\n\n",
    );
    let (_, project) = fixed("node", &[("index.ts", typescript(&schemas))]);
    assert_has(
        &project.read("sdk/index.ts"),
        &[
            "  door: z.string().optional(),\n  note: z.string().optional(),\n});",
            "IdleInputSchema = z.object({\n  room: z.string(),\n  why: z.enum([\"night\"]).optional(),\n});",
        ],
    );
}

#[test]
fn a_union_of_intersections_gains_a_member() {
    let union = format!(
        "export type Any =\n{}",
        each("  | (%Input & { kind: \"@@\" })\n")
    );
    let (_, project) = fixed("node", &[("index.ts", typescript(&union))]);
    assert_has(
        &project.read("sdk/index.ts"),
        &["  | (IdleInput & { kind: \"idle\" })\n"],
    );
}

#[test]
fn a_list_of_constants_gains_none_that_is_not_declared() {
    let code = "const onOpened = () => open(1);\nconst onMoved = async () => {};\nconst onClosed = shut;\n\nexport const all = [onOpened, onMoved, onClosed];\n";
    let (ran, project) = fixed("node", &[("index.ts", typescript(code))]);
    assert!(project.read("sdk/index.ts").ends_with(code), "{ran:?}");
}

#[test]
fn a_new_script_has_what_all_the_others_have() {
    let script = "import { Runner } from \"./runner\";\n\nconst runner = new Runner();\nrunner.load(\"@@\");\nrunner.log(\"@@\");\nawait runner.run();\n";
    let of = |hook: &str| script.replace("@@", hook);
    let files = [
        ("index.ts", typescript("")),
        ("opened.ts", of("opened")),
        ("moved.ts", of("moved")),
        ("closed.ts", of("closed")),
    ];
    let (ran, project) = fixed("node", &files);
    assert!(ran.stdout.contains("idle.ts (new)"), "{ran:?}");
    assert_eq!(project.read("sdk/idle.ts"), of("idle"));
}

#[test]
fn a_name_joins_a_sorted_import_after_its_module() {
    let types =
        each("\n\n@dataclass\nclass %(Event):\n    room: str\n    door: str | None = None\n");
    let events = format!("from dataclasses import dataclass\n\n\nclass Event:\n    pass\n{types}");
    let entry = "from rooms.events import (\n    Closed,\n    Event,\n    Moved,\n    Opened,\n)\n";
    let (_, project) = fixed(
        "python",
        &[
            ("rooms/events.py", events),
            ("rooms/__init__.py", entry.to_owned()),
        ],
    );
    assert_eq!(
        project.read("sdk/rooms/__init__.py"),
        entry.replace("Moved", "Idle,\n    Moved")
    );
}

#[test]
fn a_helper_keeps_the_arguments_that_it_needs_and_is_exported_only_if_it_is_written() {
    let helpers = each(
        "export const tell% = (input: %Input) => {\n  const door = input.door;\n  return speak(door, options);\n};\n\n",
    );
    let entry = format!(
        "{}export {{\n{}}} from \"./tell\";\n",
        typescript(""),
        each("  tell%,\n")
    );
    let (ran, project) = fixed("node", &[("index.ts", entry), ("tell.ts", helpers)]);
    let helpers = project.read("sdk/tell.ts");
    assert!(!helpers.contains("speak(options)"), "{helpers}");
    let is_exported = project.read("sdk/index.ts").contains("tellIdle");
    assert_eq!(is_exported, helpers.contains("tellIdle"), "{ran:?}");
}

#[test]
fn a_variant_with_fields_joins_its_enum() {
    let variants =
        each("    #[serde(rename = \"@@\")]\n    % { room: String, door: Option<String> },\n");
    let text = format!(
        "#[derive(Deserialize)]\n#[serde(tag = \"type\")]\npub enum Event {{\n{variants}}}\n"
    );
    let (ran, project) = fixed("rust", &[("lib.rs", text)]);
    assert_has(
        &project.read("sdk/lib.rs"),
        &["Idle { room: String, why: Option<String> },"],
    );
    assert_has(&ran.stdout, &["matches on this variant"]);
}

#[test]
fn a_type_that_repeats_the_fields_is_listed() {
    let fields = "    serial: int\n    time: int\n    room: str\n    door: str | None = None\n";
    let types = each(&format!("\n\nclass %Event(Event):\n{fields}"));
    let events = format!(
        "from pydantic import BaseModel\n\nfrom .raw import Raw\n\n\nclass Event(BaseModel):\n    pass\n{types}"
    );
    let (ran, _) = fixed(
        "python",
        &[
            ("events.py", events),
            ("raw.py", format!("class Raw:\n{fields}")),
        ],
    );
    assert_has(
        &ran.stdout,
        &["raw.py:1: python, `closed.note`: it is declared, but this type repeats"],
    );
}

#[test]
fn a_type_does_not_stand_for_the_constant_of_its_name() {
    let pairs = "export const OpenedCodec = struct(1);\nexport const MovedCodec = list();\nexport const ClosedCodec = other;\n";
    let types = each("export type %Codec = typeof %Codec.Type;\n");
    let (ran, project) = fixed(
        "node",
        &[("index.ts", typescript(&format!("{pairs}{types}")))],
    );
    let text = project.read("sdk/index.ts");
    assert!(
        text.contains("onIdle") && !text.contains("IdleCodec"),
        "{text}{ran:?}"
    );
}

#[test]
fn fix_says_that_it_has_passed_over_what_is_unverified() {
    let text = format!(
        "import {{ Input }} from \"other\";\n\nexport interface Hooks {{\n{}  onIdle?(input: Input): void;\n}}\n",
        each("  on%?(input: Input): void;\n")
    );
    let (ran, _) = fixed("node", &[("index.ts", text)]);
    assert_has(&ran.stderr, &["unverified may be missing too"]);
}

#[test]
fn a_type_set_in_go_gains_a_term() {
    let types = each(
        "type %Event struct {\n\tRoom string `json:\"room\"`\n\tDoor string `json:\"door\"`\n}\n\n",
    );
    let text = format!(
        "package rooms\n\n{types}type Any interface {{\n\tOpenedEvent | MovedEvent | ClosedEvent\n}}\n\ntype Hooks struct {{\n{}}}\n",
        each("\tOn% func(%Event)\n")
    );
    let (_, project) = fixed("go", &[("hooks.go", text)]);
    assert_has(
        &project.read("sdk/hooks.go"),
        &["ClosedEvent | IdleEvent\n"],
    );
}

#[test]
fn a_label_joins_its_stack_and_a_type_with_a_fields_name_is_not_copied() {
    let types = each(
        "public class %Input\n{\n    public string Room { get; set; }\n    public Door? Door { get; set; }\n}\n\n",
    );
    let labels = "case Kind.Opened:\n            case Kind.Moved:\n            case Kind.Closed:\n                break;";
    let text = format!(
        "{types}public class Door {{ }}\n\npublic enum Kind {{ Opened, Moved, Closed }}\n\npublic class Hooks\n{{\n{}\n    void Run(Kind kind)\n    {{\n        switch (kind)\n        {{\n            {labels}\n        }}\n    }}\n}}\n",
        each("    public Action<%Input>? On% { get; set; }\n")
    );
    let text = fixed("dotnet", &[("Hooks.cs", text)])
        .1
        .read("sdk/Hooks.cs");
    assert_has(
        &text,
        &[
            "case Kind.Idle:\n            case Kind.",
            "public string? Note {",
        ],
    );
}

#[test]
fn an_optional_key_is_looked_up_without_failing() {
    let types = each(
        "\n\n@dataclass\nclass %Event(Event):\n    room: str\n    door: str\n\n    @classmethod\n    def from_dict(cls, data):\n        return cls(room=data[\"room\"], door=data[\"door\"])\n",
    );
    let text = format!("from dataclasses import dataclass\n\n\nclass Event:\n    pass\n{types}");
    let text = fixed("python", &[("events.py", text)])
        .1
        .read("sdk/events.py");
    assert_has(&text, &["note=data.get(\"note\")"]);
}

#[test]
fn a_declaration_that_each_hook_has_in_its_own_way_is_listed() {
    let runners = "export class OpenedRunner extends A {}\nexport class MovedRunner extends B {}\nexport class ClosedRunner extends C {}\n";
    let (ran, _) = fixed("node", &[("index.ts", typescript(runners))]);
    assert_has(
        &ran.stdout,
        &["each have a declaration like `ClosedRunner`"],
    );
}

#[test]
fn a_constructor_that_sets_no_new_field_is_listed() {
    let types = each(
        "export class %Event extends Event {\n  readonly room: string;\n\n  constructor(data: Data) {\n    super();\n    this.room = pick(data, 1);\n  }\n}\n\n",
    );
    let (_, project) = fixed("node", &[]);
    project.edit_schema(|it| {
        it["x-hooks"]["idle"]["input"]["required"] = serde_json::json!(["room", "why"])
    });
    project.write(
        "sdk/index.ts",
        format!("export abstract class Event {{}}\n\n{types}"),
    );
    let ran = project.run("fix --schema schema.json --sdk node=sdk --hook idle");
    assert_has(&ran.stdout, &["this constructor does not set them all"]);
}
