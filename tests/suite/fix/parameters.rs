//! Classes in Python and Node whose constructors take each field as a parameter.

use serde_json::json;

use super::in_process::fixed;
use super::{assert_has, each};
use crate::sdks::Project;
use crate::support::scratch;

/// What `fix` prints, and the file, for Python classes with this body.
fn python(body: &str) -> (String, String) {
    let text = format!(
        "from typing import Optional\n\n\n{}class Hooks:{}",
        each(&format!("class %Input:\n{body}\n\n")),
        each("\n    def on_@@(self, input: %Input) -> None:\n        pass\n")
    );
    let (ran, project) = fixed("python", &[("hooks.py", text)]);
    (ran.stdout, project.read("sdk/hooks.py"))
}

/// The same in TypeScript.
fn node(body: &str) -> (String, String) {
    let text = format!(
        "{}export interface Hooks {{\n{}}}\n",
        each(&format!("export class %Input {{\n{body}}}\n\n")),
        each("  on%?(input: %Input): void;\n")
    );
    let (ran, project) = fixed("node", &[("index.ts", text)]);
    (ran.stdout, project.read("sdk/index.ts"))
}

const DECLARES: &str = "        self.room: str = room\n        self.door: str = door\n";
const BREAKS: &str = "`closed.note`: one more parameter would break";

#[test]
fn a_field_that_is_declared_in_a_constructor_stores_its_parameter() {
    let (printed, text) = python(&format!(
        "    def __init__(self, room: str, door: str):\n{DECLARES}"
    ));
    assert_has(
        &text,
        &[
            "door: str, note: Optional[str] = None):",
            "self.note: Optional[str] = note\n",
            "]] = why\n",
        ],
    );
    assert!(!printed.contains("by hand, and none"), "{printed}");
}

#[test]
fn such_a_field_reads_its_key_as_the_others_do_or_is_listed() {
    let class = |value: &str| {
        let lines = ["room", "door"]
            .map(|it| format!("        self.{it}: str = {}\n", value.replace('#', it)));
        python(&format!(
            "    def __init__(self, data):\n{}",
            lines.concat()
        ))
    };
    assert_has(
        &class("data['#']").1,
        &["self.note: Optional[str] = data.get('note')\n"],
    );
    assert_has(
        &class("read(data, '#')").0,
        &["`closed.note`: it is declared, but this code handles each field by hand"],
    );
}

#[test]
fn a_new_parameter_follows_all_that_old_calls_pass() {
    for (rest, expected) in [
        (", loud=False", "loud=False, note: Optional[str] = None):"),
        (", *more", "*more, note: Optional[str] = None):"),
        (", **more", "note: Optional[str] = None, **more):"),
    ] {
        let head = format!("    def __init__(self, room: str, door: str{rest}):\n");
        assert_has(&python(&(head + DECLARES)).1, &[expected]);
    }
    let (_, text) = python(
        "    room: str\n    door: str\n\n    def __init__(self, room, door):\n        self.room = room\n        self.door = door\n",
    );
    assert_has(&text, &["(self, room, door, note=None):"]);
}

#[test]
fn a_new_parameter_in_typescript_is_optional_or_is_not_written() {
    let class = |rest: &str| {
        node(&format!(
            "  room: string;\n  door: string;\n\n  constructor(room: string, door: string{rest}) {{\n    this.room = room;\n    this.door = door;\n  }}\n"
        ))
    };
    assert_has(&class("").1, &["door: string, note?: string) {"]);
    assert_has(&class(", ...more: string[]").0, &[BREAKS]);
    let (printed, _) =
        node("  constructor(public room: string, public door: string, loud: boolean) {}\n");
    assert_has(&printed, &[BREAKS]);
}

#[test]
fn a_required_parameter_precedes_those_with_a_default() {
    let text = json!({"type": "string"});
    let hook = |name: &str| json!({"input": {"type": "object", "required": [name], "properties": {name: text, "door": text}}});
    let hooks = json!({"opened": hook("room"), "moved": hook("room"), "closed": hook("room"), "idle": hook("why")});
    let project = Project(scratch());
    project.write("schema.json", json!({"x-hooks": hooks}).to_string());
    let types = each(
        "class %Input:\n    def __init__(self, room: str, door: str | None = None):\n        self.room: str = room\n        self.door: str | None = door\n\n\n",
    );
    let methods = each("\n    def on_@@(self, input: %Input) -> None:\n        pass\n");
    project.write("sdk/hooks.py", format!("{types}class Hooks:{methods}"));
    project.run("fix --schema schema.json --sdk python=sdk");
    assert_has(
        &project.read("sdk/hooks.py"),
        &["(self, why: str, door: str | None = None):"],
    );
}
