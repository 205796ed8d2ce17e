//! SDKs that decode their payloads by hand, or list their hooks in ways that cannot be copied.

use serde_json::{Value, json};

use super::each;
use crate::sdks::Project;
use crate::support::{Ran, scratch};

const GO: &str = r#"package rooms

type Base struct {
	Room string `json:"room"`
	User string `json:"user"`
}

type OpenedInput struct {
	Base
	Kind string `json:"kind"`
	Door string `json:"door"`
}

type MovedInput struct {
	Base
	Kind string `json:"kind"`
	Door string `json:"door"`
	Fast bool   `json:"fast"`
}

type ClosedInput struct {
	Base
	Kind string `json:"kind"`
	Door string `json:"door"`
}

type Hooks struct {
	OnOpened func(OpenedInput)
	OnMoved  func(MovedInput)
	OnClosed func(ClosedInput)
}

func Dispatch(h Hooks, name string, raw map[string]any) {
	base := Base{
		Room: text(raw, "room"),
		User: text(raw, "user"),
	}
	switch name {
	case "opened":
		h.OnOpened(OpenedInput{
			Base: base,
			Kind: "opened",
			Door: text(raw, "door"),
		})
	case "moved":
		h.OnMoved(MovedInput{
			Base: base,
			Kind: "moved",
			Door: text(raw, "door"),
			Fast: flag(raw, "fast"),
		})
	case "closed":
		h.OnClosed(ClosedInput{
			Base: base,
			Kind: "closed",
			Door: text(raw, "door"),
		})
	}
}
"#;

fn object(properties: Value) -> Value {
    let names = Vec::from_iter(properties.as_object().unwrap().keys());
    json!({"type": "object", "required": names, "properties": properties})
}

/// Runs `fix` on an SDK of one file, and returns that file's new text.
fn fixed(lang: &str, name: &str, text: &str, schema: Value) -> (Ran, String) {
    let (project, path) = (Project(scratch()), format!("sdk/{name}"));
    project
        .write("schema.json", schema.to_string())
        .write(&path, text);
    let ran = project.run(&format!("fix --schema schema.json --sdk {lang}=sdk"));
    (ran, project.read(&path))
}

/// `added` has a hook, a property and its type for each thing that the SDK lacks.
fn go_hooks(added: &[(&str, &str, &str)]) -> Value {
    let hook = |name: &str| {
        let text = json!({"type": "string"});
        let mut properties = json!({"room": text, "user": text, "kind": text, "door": text});
        let known = [("moved", "fast", "boolean")];
        for (_, property, ty) in added.iter().chain(&known).filter(|it| it.0 == name) {
            properties[property] = json!({"type": ty});
        }
        json!({"input": object(properties)})
    };
    json!({"opened": hook("opened"), "moved": hook("moved"), "closed": hook("closed")})
}

fn fixed_go(added: &[(&str, &str, &str)]) -> (Ran, String) {
    fixed("go", "rooms.go", GO, json!({"x-hooks": go_hooks(added)}))
}

#[test]
fn a_field_is_decoded_as_another_of_its_type_is() {
    let (ran, text) = fixed_go(&[("closed", "note", "string"), ("closed", "lock", "boolean")]);
    assert_eq!(ran.status, 0, "{ran:?}");
    for entry in [r#"Note: text(raw, "note"),"#, r#"Lock: flag(raw, "lock"),"#] {
        assert!(text.contains(entry), "{text}");
    }
}

#[test]
fn a_field_of_the_base_is_decoded_with_the_base() {
    let (ran, text) = fixed_go(&["opened", "moved", "closed"].map(|it| (it, "zone", "string")));
    assert_eq!(ran.status, 0, "{ran:?}");
    assert!(
        text.contains("\t\tZone: text(raw, \"zone\"),\n\t}\n\tswitch"),
        "{text}"
    );
}

#[test]
fn a_field_that_nothing_shows_how_to_decode_is_left_at_its_line() {
    let (ran, text) = fixed_go(&[("closed", "size", "integer")]);
    assert!(
        text.contains("Size int64") && !text.contains("Size:"),
        "{text}"
    );
    let line = text
        .lines()
        .position(|it| it.contains("(ClosedInput{"))
        .unwrap()
        + 1;
    let left = format!("sdk/rooms.go:{line}: go, `closed.size`: it is declared, but");
    assert!(ran.status == 1 && ran.stdout.contains(&left), "{ran:?}");
}

#[test]
fn a_copy_does_not_hide_a_field_of_its_base() {
    let text = GO.replace("\tKind string `json:\"kind\"`\n\tDoor string `json:\"door\"`\n\tFast", "\tUser string `json:\"user\"`\n\tKind string `json:\"kind\"`\n\tDoor string `json:\"door\"`\n\tFast");
    let mut hooks = go_hooks(&[]);
    hooks["idle"] = hooks["moved"].clone();
    let (ran, text) = fixed("go", "rooms.go", &text, json!({"x-hooks": hooks}));
    assert!(
        text.contains("Fast: flag(raw, \"fast\"),\n\t\t})\n\t}"),
        "{text}{ran:?}"
    );
    assert_eq!(text.matches("User string").count(), 2, "{text}");
}

const RUST: &str = r#"use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(tag = "hook", rename_all = "camelCase")]
pub enum HookInput {
    Opened(OpenedInput),
    Moved(MovedInput),
    Closed(ClosedInput),
}

#[derive(Deserialize)]
pub struct OpenedInput {
    pub room: String,
}

#[derive(Deserialize)]
pub struct MovedInput {
    pub room: String,
}

#[derive(Deserialize)]
pub struct ClosedInput {
    pub room: String,
}

#[derive(Serialize)]
pub struct HookOutput {
    pub reason: Option<String>,
    pub specific: Option<HookSpecificOutput>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum HookSpecificOutput {
    Opened(OpenedSpecificOutput),
    Moved(MovedSpecificOutput),
}

#[derive(Serialize)]
pub struct OpenedSpecificOutput {
    pub greeting: Option<String>,
}

#[derive(Serialize)]
pub struct MovedSpecificOutput {
    pub greeting: Option<String>,
}

pub type HookCallback = Box<dyn Fn(HookInput) -> HookOutput>;
"#;

/// The SDK's hooks share an output, in which two have a part of their own. `idle` is new.
fn fixed_rust(text: &str, idle_output: Value) -> (Ran, String) {
    let string = json!({"type": "string"});
    let hook = |output: Value| {
        let output = json!({"type": "object", "properties": output});
        json!({"input": object(json!({"room": string})), "output": output})
    };
    let specific = json!({"type": "object", "properties": {"greeting": string}});
    let greeting = hook(json!({"reason": string, "specific": specific}));
    let (closed, idle) = (hook(json!({"reason": string})), hook(idle_output));
    let hooks = json!({"opened": greeting, "moved": greeting, "closed": closed, "idle": idle});
    fixed("rust", "lib.rs", text, json!({"x-hooks": hooks}))
}

#[test]
fn a_hook_that_needs_only_the_shared_output_gets_no_part_of_its_own() {
    let output = json!({"reason": {"type": "string"}, "wake": {"type": "boolean"}});
    let (ran, text) = fixed_rust(RUST, output);
    assert_eq!(ran.status, 0, "{ran:?}");
    assert!(
        text.contains("Idle(IdleInput)") && !text.contains("IdleSpecific"),
        "{text}"
    );
    assert!(
        text.contains("<HookSpecificOutput>,\n    pub wake: Option<bool>,"),
        "{text}"
    );
}

#[test]
fn code_that_names_the_other_hooks_and_cannot_be_copied_is_left() {
    let text = format!("{RUST}\nadders! {{ Opened => \"a\"; Moved Closed }}\n");
    let (ran, text) = fixed_rust(&text, json!({"reason": {"type": "string"}}));
    let left = format!(
        "sdk/lib.rs:{}: rust, `idle`: this code names",
        text.lines().count()
    );
    assert!(ran.status == 1 && ran.stdout.contains(&left), "{ran:?}");
}

#[test]
fn a_numbered_enum_keeps_its_numbers_and_an_output_is_not_dropped_in_silence() {
    let text = format!(
        "public enum Kind\n{{\n{}    Other,\n}}\n\npublic class Hooks\n{{\n{}}}\n",
        each("    %,\n"),
        each("    public virtual void On%(string room) {}\n")
    );
    let hook = json!({"input": object(json!({"room": {"type": "string"}}))});
    let mut hooks = json!({"opened": hook, "moved": hook, "closed": hook, "idle": hook});
    hooks["idle"]["output"] = object(json!({"wake": {"type": "boolean"}}));
    let (ran, text) = fixed("dotnet", "Hooks.cs", &text, json!({"x-hooks": hooks}));
    assert!(text.contains("    Other,\n    Idle,\n"), "{text}");
    assert!(
        ran.stdout.contains("`idle`: its output is not declared"),
        "{ran:?}"
    );
}

#[test]
fn a_returned_literal_stays_when_its_only_field_goes() {
    let types = each("type %Input struct {\n\tBase\n\tDoor string `json:\"door\"`\n}\n\n");
    let cases = each(
        "\tcase \"@@\":\n\t\treturn &%Input{\n\t\t\tBase: base,\n\t\t\tDoor: text(raw, \"door\"),\n\t\t}, nil\n",
    );
    let text = format!(
        "package rooms\n\ntype Base struct {{\n\tRoom string `json:\"room\"`\n}}\n\n{types}func Parse(name string, base Base, raw map[string]any) (any, error) {{\n\tswitch name {{\n{cases}\t}}\n\treturn nil, nil\n}}\n"
    );
    let (ran, project) = super::in_process::fixed("go", &[("hooks.go", text)]);
    let text = project.read("sdk/hooks.go");
    let new = "return &IdleInput{\n\t\t\tBase: base,\n\t\t\tWhy:  text(raw, \"why\"),\n\t\t}, nil";
    assert!(text.contains(new), "{text}{ran:?}");
}
