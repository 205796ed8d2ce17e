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
