//! Code that builds a payload, and must still compile once the sibling's fields are gone.

use serde_json::{Value, json};

use super::in_process::fixed;
use super::{assert_has, each, written_beside};
use crate::sdks::Project;
use crate::support::scratch;

/// A file after `fix`, for a schema whose siblings have only `door`, and the new `idle` only `why`.
fn with_idle(lang: &str, file: &str, text: &str) -> String {
    with_idle_beside(json!({"door": {"type": "string"}}), lang, file, text)
}

/// The same, where the siblings have these `properties`, and require `door`.
fn with_idle_beside(properties: Value, lang: &str, file: &str, text: &str) -> String {
    let hook = |name: &str, properties| json!({"input": {"type": "object", "required": [name], "properties": properties}});
    let (old, idle) = (
        hook("door", properties),
        hook("why", json!({"why": {"type": "string"}})),
    );
    written_beside(old, idle, lang, file, text)
}

fn go(rest: &str) -> String {
    let types = each(&format!(
        "\ntype %Input struct {{\n\tDoor string `json:\"door\"`\n}}\n{rest}"
    ));
    format!(
        "package sdk\n\ntype Hooks struct {{\n{}}}\n{types}",
        each("\tOn% func(%Input)\n")
    )
}

#[test]
fn a_go_constructor_with_one_field_keeps_its_body() {
    for (body, expected) in [
        ("return &%Input{Door: door}", "return &IdleInput{Why: why}"),
        (
            "input := &%Input{Door: door}\n\treturn input",
            "input := &IdleInput{Why: why}\n\treturn input",
        ),
    ] {
        let text = go(&format!(
            "\nfunc New%Input(door string) *%Input {{\n\t{body}\n}}\n"
        ));
        let expected = format!("func NewIdleInput(why string) *IdleInput {{\n\t{expected}\n}}");
        assert_has(&with_idle("go", "hooks.go", &text), &[&expected]);
    }
}

#[test]
fn a_rust_constructor_keeps_its_result() {
    for body in [
        "Ok(Self { door })",
        "let input = Self { door };\n        Ok(input)",
    ] {
        let types = each(&format!(
            "pub struct %Input {{\n    pub door: String,\n}}\n\nimpl %Input {{\n    pub fn new(door: String) -> Result<Self, Error> {{\n        {body}\n    }}\n}}\n\n"
        ));
        let methods = each("    fn on_@@(&self, _input: %Input) {}\n");
        let text = with_idle(
            "rust",
            "lib.rs",
            &format!("{types}pub trait Hooks {{\n{methods}}}\n"),
        );
        let body = body.replace("door", "why");
        assert_has(
            &text,
            &[&format!(
                "new(why: String) -> Result<Self, Error> {{\n        {body}\n    }}"
            )],
        );
    }
}

#[test]
fn a_class_with_a_tag_sets_its_new_field() {
    let types = each(
        "export class %Input {\n  readonly type = '@@';\n  readonly door: string;\n\n  constructor(data: { door: string }) {\n    this.door = data.door;\n  }\n}\n\n",
    );
    let methods = each("  on%?(input: %Input): void;\n");
    let text = with_idle(
        "node",
        "index.ts",
        &format!("{types}export interface Hooks {{\n{methods}}}\n"),
    );
    assert_has(
        &text,
        &["constructor(data: { why: string }) {\n    this.why = data.why;\n  }"],
    );
}

#[test]
fn what_served_only_a_lost_field_goes_with_it() {
    let methods = each("  default void on%(%Input input) {}\n");
    let record = "  record %Input(String door) {\n    public %Input {\n      requireNonNull(door);\n    }\n  }\n\n";
    let class = "  class %Input {\n    public String door;\n    public Lock@@ lock@@;\n\n    public static class Lock@@ {}\n  }\n\n";
    for (types, lost) in [(record, "public IdleInput {}"), (class, "class Lock")] {
        let text = format!("public interface Hooks {{\n{}{methods}}}\n", each(types));
        let after = with_idle("java", "Hooks.java", &text);
        assert_eq!(
            after.matches(lost).count(),
            text.matches(lost).count(),
            "{after}"
        );
    }
}

#[test]
fn a_go_method_follows_its_type_and_has_its_initial() {
    let text =
        go("\nfunc (# *%Input) isInput() {}\nfunc (# *%Input) Name() string { return \"@@\" }\n");
    let text = text
        .replace("# *O", "o *O")
        .replace("# *M", "m *M")
        .replace("# *C", "c *C");
    assert_has(
        &with_idle("go", "hooks.go", &text),
        &["}\n\nfunc (i *IdleInput) isInput() {}\nfunc (i *IdleInput) Name() string"],
    );
}

#[test]
fn a_constructor_takes_an_optional_field_as_optional() {
    let types = each(
        "export class %Input {\n  readonly room: string;\n\n  constructor(data: { room: string }) {\n    this.room = data.room;\n  }\n}\n\n",
    );
    let methods = each("  on%?(input: %Input): void;\n");
    let text = format!("{types}export interface Hooks {{\n{methods}}}\n");
    let (_, project) = fixed("node", &[("index.ts", text)]);
    assert_has(
        &project.read("sdk/index.ts"),
        &["constructor(data: { room: string; why?: "],
    );
}

#[test]
fn a_call_of_the_base_stays_though_a_field_has_the_hooks_name() {
    let class = "  final class %Input extends Base {\n    public final String room;\n    public final Cause @@;\n\n    %Input(String room, Cause @@) {\n      super(Kind.#%);\n      this.room = room;\n      this.@@ = @@;\n    }\n  }\n\n";
    let types = each(class)
        .replace("#Opened", "OPENED")
        .replace("#Moved", "MOVED")
        .replace("#Closed", "CLOSED");
    let methods = each("  default void on%(%Input input) {}\n");
    let text = format!("public interface Hooks {{\n  class Base {{}}\n\n{types}{methods}}}\n");
    let (ran, project) = fixed("java", &[("Hooks.java", text)]);
    let text = project.read("sdk/Hooks.java");
    assert_eq!(
        text.contains("class IdleInput"),
        text.contains("super(Kind.IDLE);"),
        "{text}{ran:?}"
    );
}

#[test]
fn a_constant_behind_a_getter_is_no_model_for_a_fields_accessors() {
    let class = "  class %Input {\n    public static final String DOOR = \"front\";\n\n    private String lock;\n\n    public String getDoor() {\n      return (DOOR);\n    }\n\n    public void setDoor(String door) {\n      check(DOOR.equals(door));\n    }\n\n    public String getLock() {\n      return lock;\n    }\n\n    public void setLock(String lock) {\n      this.lock = lock;\n    }\n  }\n\n";
    let methods = each("  default void on%(%Input input) {}\n");
    let text = format!("public interface Hooks {{\n{}{methods}}}\n", each(class));
    let properties = json!({"door": {"type": "string"}, "lock": {"type": "string"}});
    let text = with_idle_beside(properties, "java", "Hooks.java", &text);
    assert_has(&text, &["this.why = why;"]);
    assert!(!text.contains("WHY"), "{text}");
}

#[test]
fn a_constructor_sets_an_optional_field_as_it_sets_the_others() {
    let types = each(
        "export class %Input {\n  readonly room: string;\n  readonly door?: string;\n  readonly cause?: Error;\n\n  constructor(data: { room: string; door?: string; cause?: Error }) {\n    this.room = data.room;\n    if (data.door !== undefined) {\n      this.door = data.door;\n    }\n    if (data.cause !== undefined) {\n      this.cause = data.cause;\n    }\n  }\n}\n\n",
    );
    let methods = each("  on%?(input: %Input): void;\n");
    let text = format!("{types}export interface Hooks {{\n{methods}}}\n");
    let (_, project) = fixed("node", &[("index.ts", text)]);
    assert_has(
        &project.read("sdk/index.ts"),
        &["if (data.why !== undefined) {\n      this.why = data.why;\n    }"],
    );
}

/// A client in C# that builds each payload from a key of the JSON.
fn dotnet_client() -> String {
    let events = each("    public event EventHandler<%EventArgs> %;\n");
    let cases = each(
        "            case \"@@\":\n                %?.Invoke(this, new %EventArgs((string)body[\"door\"]));\n                break;\n",
    );
    let types = each(
        "\npublic class %EventArgs : EventArgs\n{\n    public string Door { get; }\n\n    public %EventArgs(string door)\n    {\n        Door = door;\n    }\n}\n",
    );
    format!(
        "using Newtonsoft.Json.Linq;\n\npublic class Client\n{{\n{events}\n    void Receive(string kind, JObject body)\n    {{\n        switch (kind)\n        {{\n{cases}        }}\n    }}\n}}\n{types}"
    )
}

#[test]
fn a_constructor_takes_each_field_that_it_sets() {
    let text = with_idle("dotnet", "Client.cs", &dotnet_client());
    assert!(!text.contains("System.Text.Json"), "{text}");
    assert_has(
        &text,
        &["IdleEventArgs(string why)\n    {\n        Why = why;"],
    );
}

#[test]
fn a_default_case_that_fires_a_hook_stays_last() {
    let text = dotnet_client().replace("case \"closed\":", "default:");
    let text = text
        .replace("case \"opened\"", "case nameof(Opened)")
        .replace("case \"moved\"", "case nameof(Moved)");
    let text = with_idle("dotnet", "Client.cs", &text);
    let case = text.find("case nameof(Idle)").expect(&text);
    assert!(Some(case) < text.find("default:"), "{text}");
}

#[test]
fn an_argument_is_not_borrowed_without_its_conversion() {
    let hook = |name: &str, ty| json!({"input": {"type": "object", "required": [name], "properties": {name: ty}}});
    let (text, list) = (
        json!({"type": "string"}),
        json!({"type": "array", "items": {"type": "string"}}),
    );
    let mut idle = hook("door", &text);
    idle["input"]["properties"]["tags"] = list.clone();
    let hooks = json!({"opened": hook("keys", &list), "moved": hook("door", &text), "closed": hook("door", &text), "idle": idle});
    let client = dotnet_client()
        .replacen("(string)body[\"door\"]", "Split((string)body[\"keys\"])", 1)
        .replacen("string Door", "List<string> Keys", 1)
        .replacen("string door", "List<string> keys", 1)
        .replacen("Door = door", "Keys = keys", 1);
    let project = Project(scratch());
    project.write("schema.json", json!({"x-hooks": hooks}).to_string());
    project.write("sdk/Client.cs", client);
    let ran = project.run("fix --schema schema.json --sdk dotnet=sdk");
    assert_has(
        &ran.stdout,
        &["`idle.tags`: it is declared, but this code handles each field by hand"],
    );
}
