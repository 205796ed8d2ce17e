//! Payloads that are classes, with constructors, setters and bases that demand something.

use super::in_process::fixed;
use super::{assert_has, each};

#[test]
fn a_sealed_base_permits_the_new_class_and_each_parameter_is_stored() {
    let class = "import java.util.Objects;\n\npublic final class %Event extends Event {\n  private final String room;\n  private Door door;\n\n  public %Event(String room, Door door) {\n    this.room = Objects.requireNonNull(room, \"room is null\");\n    this.door = Objects.requireNonNull(door, \"door is null\");\n  }\n\n  public String getRoom() {\n    return room;\n  }\n\n  public Door getDoor() {\n    return door;\n  }\n}\n";
    let base = "public abstract sealed class Event permits OpenedEvent, Other {}\n";
    let files = [
        ("Event.java", base.to_owned()),
        ("OpenedEvent.java", class.replace('%', "Opened")),
        ("MovedEvent.java", class.replace('%', "Moved")),
        ("ClosedEvent.java", class.replace('%', "Closed")),
    ];
    let (_, project) = fixed("java", &files);
    assert_has(&project.read("sdk/Event.java"), &["Other, IdleEvent {}"]);
    assert_has(
        &project.read("sdk/ClosedEvent.java"),
        &["this.note = note;"],
    );
    let new = project.read("sdk/IdleEvent.java");
    assert_has(
        &new,
        &["this.why = why;", "requireNonNull(room, \"room is null\")"],
    );
    assert!(!new.contains("door"), "{new}");
}

#[test]
fn an_override_that_names_the_hook_stays() {
    let types = each(
        "public record %Input : Input\n{\n    public override string Kind => \"@@\";\n    public required string Room { get; init; }\n    public string? Door { get; init; }\n}\n\n",
    );
    let text = format!(
        "{types}public abstract record Input\n{{\n    public abstract string Kind {{ get; }}\n}}\n"
    );
    let tag = r#"{"type": "string"}"#;
    let (_, project) = fixed("dotnet", &[]);
    let schema = project.read("schema.json");
    let with_kind = format!("\"properties\":{{\"kind\":{tag},");
    project.write(
        "schema.json",
        schema.replace("\"properties\":{", &with_kind),
    );
    project.write("sdk/Inputs.cs", text);
    project.run("fix --schema schema.json --sdk dotnet=sdk");
    assert_has(
        &project.read("sdk/Inputs.cs"),
        &["override string Kind => \"idle\";"],
    );
}

#[test]
fn an_output_that_is_built_without_a_required_field_is_listed() {
    let types = each(
        "@dataclass\nclass %Input:\n    room: str\n\n\n@dataclass\nclass %Output:\n    note: str | None = None\n\n\n",
    );
    let methods =
        each("    def on_@@(self, input: %Input) -> %Output:\n        return %Output()\n\n");
    let (_, project) = fixed("python", &[]);
    let object = |name: &str, required: &[&str]| serde_json::json!({"type": "object", "required": required, "properties": {name: {"type": "string"}}});
    let hook = |output| serde_json::json!({"input": object("room", &["room"]), "output": output});
    let (old, new) = (
        hook(object("note", &[])),
        hook(object("verdict", &["verdict"])),
    );
    let schema =
        serde_json::json!({"x-hooks": {"opened": old, "moved": old, "closed": old, "idle": new}});
    project.write("schema.json", schema.to_string());
    project.write(
        "sdk/hooks.py",
        format!("from dataclasses import dataclass\n\n\n{types}class Hooks:\n{methods}"),
    );
    let ran = project.run("fix --schema schema.json --sdk python=sdk");
    assert_has(
        &ran.stdout,
        &["wrote `idle`", "without its required `verdict`"],
    );
}

#[test]
fn a_dataclass_is_decoded_by_hand_and_may_require_a_field_after_inherited_defaults() {
    let types = each(
        "\n\n@dataclass\nclass %Event(Event):\n    room: str = \"\"\n    door: str = \"\"\n\n    @classmethod\n    def from_dict(cls, data: dict) -> \"%Event\":\n        return cls(\n            room=data.get(\"room\", \"\"),\n            door=data.get(\"door\", \"\"),\n        )\n",
    );
    let text = format!(
        "from dataclasses import dataclass\n\n\n@dataclass\nclass Event:\n    serial: int = 0\n{types}"
    );
    let (_, project) = fixed("python", &[("events.py", text.clone())]);
    assert_has(
        &project.read("sdk/events.py"),
        &["note=data.get(\"note\"),", "why=data.get(\"why\"),"],
    );

    let schema = project.read("schema.json").replace(
        "\"required\":[\"room\"]",
        "\"required\":[\"room\",\"count\"]",
    );
    let mut schema: serde_json::Value = serde_json::from_str(&schema).unwrap();
    for (name, hook) in schema["x-hooks"].as_object_mut().unwrap() {
        match name == "idle" {
            true => hook["input"]["properties"]["count"] = serde_json::json!({"type": "integer"}),
            false => hook["input"]["required"] = serde_json::json!(["room"]),
        }
    }
    project.write("schema.json", schema.to_string());
    project.write("sdk/events.py", text);
    project.run("fix --schema schema.json --sdk python=sdk");
    assert_has(
        &project.read("sdk/events.py"),
        &["count: int = field(kw_only=True)", "count=data[\"count\"],"],
    );
}

#[test]
fn a_getter_is_no_model_for_a_field() {
    let class = "public class %Event extends Event {\n  @JsonProperty(\"room\")\n  public String getRoom() {\n    return ROOM;\n  }\n\n  private Door door;\n\n  public Door getDoor() {\n    return door;\n  }\n}\n";
    let files =
        ["Opened", "Moved", "Closed"].map(|it| (format!("{it}Event.java"), class.replace('%', it)));
    let mut files = Vec::from_iter(
        files
            .iter()
            .map(|(name, text)| (name.as_str(), text.clone())),
    );
    files.push(("Event.java", "public abstract class Event {}\n".to_owned()));
    let text = fixed("java", &files).1.read("sdk/ClosedEvent.java");
    assert_has(&text, &["private String note;", "return note;"]);
    assert!(!text.contains("NOTE"), "{text}");
}

#[test]
fn a_call_that_keeps_a_siblings_arguments_is_listed() {
    let types = each(
        "public record %Event([property: JsonPropertyName(\"room\")] string Room, [property: JsonPropertyName(\"door\")] string? Door) : Event;\n",
    );
    let arms = each("        \"@@\" => new %Event(Text(raw, 0), Text(raw, 1)),\n");
    let text = format!(
        "public abstract record Event;\n{types}\nstatic class Parser\n{{\n    static Event Parse(string kind, string raw) => kind switch\n    {{\n{arms}    }};\n}}\n"
    );
    let (_, project) = fixed("dotnet", &[]);
    project.edit_schema(|it| {
        it["x-hooks"]["idle"]["input"]["properties"]["more"] = serde_json::json!({"type": "string"})
    });
    project.write("sdk/Events.cs", text);
    let ran = project.run("fix --schema schema.json --sdk dotnet=sdk");
    assert_has(&ran.stdout, &["this call has a sibling's arguments"]);
}

#[test]
fn a_constructor_that_lombok_makes_gains_no_parameter() {
    let class = "  @Data\n  class %Input {\n    private final String room;\n    private final String door;\n  }\n\n";
    let methods = each("  default void on%(%Input input) {}\n");
    let text = format!("public interface Hooks {{\n{}{methods}}}\n", each(class));
    let (ran, project) = fixed("java", &[("Hooks.java", text)]);
    assert_has(&ran.stdout, &["`closed.note`: Lombok makes a constructor"]);
    assert_has(
        &project.read("sdk/Hooks.java"),
        &["private final String why;"],
    );
}

#[test]
fn a_class_of_getters_gets_one_more() {
    for (lookup, expected) in [
        ("self._data[\"#\"]", Some("self._data.get(\"note\")")),
        ("self.field('#')", Some("self.field('note')")),
        ("self._data[\"inner\"][\"#\"]", None),
    ] {
        let getter = |name: &str| {
            let lookup = lookup.replace('#', name);
            format!(
                "\n    @property\n    def {name}(self) -> str | None:\n        return {lookup}\n"
            )
        };
        let types = each(&format!(
            "\n\nclass %Event(Event):{}{}",
            getter("room"),
            getter("door")
        ));
        let text = format!(
            "class Event:\n    def __init__(self, data):\n        self._data = data\n{types}"
        );
        let (ran, project) = fixed("python", &[("events.py", text.clone())]);
        let new = expected.map(|it| {
            format!("\n    @property\n    def note(self) -> str | None:\n        return {it}\n")
        });
        assert_eq!(
            project.read("sdk/events.py"),
            text + &new.unwrap_or_default(),
            "{ran:?}"
        );
    }
}
