//! The ways in which a payload type declares a property.

use serde_json::{Value, json};

use super::{NOTHING, Project};

const HOOKS: [(&str, &str); 3] = [("open", "Open"), ("send", "Send"), ("shut", "Shut")];

/// The properties that an SDK lacks, which must be the same for each hook. It has `shared` once and
/// `each` for every hook, with `%` for the hook's name and `~` for the same in lower case.
#[track_caller]
fn lacking(path: &str, shared: &str, each: &str) -> Vec<String> {
    let text = json!({"type": "string"});
    let hook = json!({
        "input": {"type": "object", "properties": {"id": text, "toolName": text}, "required": ["id", "toolName"]},
        "output": {"type": "object", "properties": {"extraNote": text}},
    });
    let hooks = Value::from_iter(HOOKS.map(|(wire, _)| (wire, hook.clone())));
    let project = Project::new();
    project.edit_schema(|schema| *schema = json!({"x-hooks": hooks}));
    let (lang, file) = path.split_once('/').unwrap();
    let path = format!("sdk/{file}");
    let spell = |text: &str, (lower, upper)| text.replace('%', upper).replace('~', lower);
    if path.contains('~') {
        for hook in HOOKS {
            project.write(&spell(&path, hook), spell(each, hook));
        }
    } else {
        let pieces = HOOKS.map(|hook| spell(each, hook));
        project.write(&path, format!("{shared}\n{}\n", pieces.join("\n")));
    }
    let findings = project.findings(&format!("--schema schema.json --sdk {lang}=sdk"));
    let of_hook = |wire: &str| {
        let prefix = format!("missing-field {wire} ");
        Vec::from_iter(
            findings
                .iter()
                .filter_map(|it| Some(it.strip_prefix(&prefix)?.to_owned())),
        )
    };
    let fields = of_hook("open");
    assert_eq!(findings.len(), fields.len() * HOOKS.len(), "{findings:?}");
    fields
}

/// Holds an SDK to be whole, and to lack `field` once `old` is replaced by `new` in it.
#[track_caller]
fn holds(path: &str, shared: &str, each: &str, (old, new): (&str, &str), field: &str) {
    assert_eq!(lacking(path, shared, each), NOTHING, "{each}");
    let (shared, each) = (shared.replace(old, new), each.replace(old, new));
    assert_eq!(lacking(path, &shared, &each), [field], "{each}");
}

#[test]
fn types_that_lack_most_of_their_payload_are_known_by_their_handlers() {
    let each = "type %Request struct { ID string; ToolName string }
        type %Reply struct { Note string `json:\"extraNote\"` }
        type %Func func(%Request) %Reply";
    let go = |edit, field| holds("go/a.go", "package a", each, edit, field);
    go(("ToolName string", ""), "toolName");
    go(("Note string `json:\"extraNote\"`", ""), "extraNote");
    let shared = "export type HookName = 'open' | 'send' | 'shut';
        export interface HookInput { id: string; toolName: string }";
    holds(
        "node/a.ts",
        shared,
        "",
        ("toolName: string", ""),
        "toolName",
    );
}

#[test]
fn an_attribute_may_name_a_constant() {
    let edit = ("\"toolName\"", "\"tool\"");
    for (path, shared, each) in [
        (
            "java/A.java",
            "class Keys { static final String TOOL = \"toolName\"; }",
            "public record %Input(String id, @JsonProperty(value = Keys.TOOL, required = true) String tool) {}",
        ),
        (
            "dotnet/A.cs",
            "static class Keys { public const string Tool = \"toolName\"; }",
            "public record %Input([JsonProperty(\"id\", Order = Keys.First)] string Id, [JsonProperty(PropertyName = Keys.Tool)] string T);",
        ),
        (
            "python/a.py",
            "TOOL: Final = \"toolName\"",
            "class %Input(BaseModel):\n    id: str\n    tool: str = Field(alias=TOOL)",
        ),
    ] {
        holds(path, shared, each, edit, "toolName");
    }
}

#[test]
fn an_accessor_is_a_property() {
    for (path, each, old) in [
        (
            "java/A.java",
            "public class %Input { public String id; String mTool; public String getToolName() { return mTool; } }",
            "ToolName",
        ),
        (
            "java/A.java",
            "@Value.Immutable public interface %Input { String id(); String toolName(); }",
            "toolName",
        ),
        (
            "node/a.ts",
            "export class %HookInput { id = ''; get toolName() { return this.raw.t; } }",
            "toolName",
        ),
        (
            "python/a.py",
            "class %Input:\n    id: str\n    @property\n    def tool(self):\n        return self._raw['toolName']",
            "toolName",
        ),
    ] {
        holds(path, "", each, (old, "Other"), "toolName");
    }
    let getter = "public class %Input { public String id; String toolName; public String getToolName() { return toolName; } }";
    holds("java/A.java", "", getter, ("Name", "Kind"), "toolName");
}

#[test]
fn a_generic_base_passes_its_argument_on() {
    let each = "export type %Input = WithId<{ toolName: string }>;";
    let shared = "type WithId<T> = T & { id: string };";
    holds("node/a.ts", shared, each, ("toolName", "tool"), "toolName");
}

#[test]
fn a_module_may_tell_whose_input_it_holds() {
    let input =
        "#[serde(rename_all = \"camelCase\")] pub struct Input { id: String, tool_name: String }";
    let edit = ("tool_name", "tool");
    holds(
        "rust/a.rs",
        "",
        &format!("pub mod ~ {{ {input} }}"),
        edit,
        "toolName",
    );
    holds("rust/~.rs", "", input, edit, "toolName");
    holds(
        "go/~/a.go",
        "",
        "package a\ntype Input struct { ID, ToolName string }\n",
        ("ToolName", "Tool"),
        "toolName",
    );
}

#[test]
fn a_codec_may_keep_keys_and_members_far_apart() {
    let each = "type %Input struct { A, B string }
        func (it *%Input) UnmarshalJSON(text []byte) error {
            var raw struct { X string `json:\"id\"`; Y string `json:\"toolName\"` }
            err := json.Unmarshal(text, &raw)
            it.A, it.B = raw.X, raw.Y
            return err
        }
        type %Func func(%Input)";
    holds(
        "go/a.go",
        "package a",
        each,
        ("toolName", "tool"),
        "toolName",
    );
}

#[test]
fn a_type_may_keep_a_table_of_its_keys() {
    let each = "public class %HookInput { static Key ID = key(\"id\"), TOOL = key(\"toolName\"); Values values; }";
    holds("java/A.java", "", each, ("toolName", "tool"), "toolName");
}

#[test]
fn a_name_counts_only_in_its_direction() {
    let rust = "#[serde(rename_all(deserialize = \"camelCase\"))] pub struct %Input { id: String, tool_name: String }
        pub struct %HookOutput { #[serde(rename = \"extraNote\")] note: String }";
    holds(
        "rust/a.rs",
        "",
        rust,
        ("deserialize", "serialize"),
        "toolName",
    );
    holds("rust/a.rs", "", rust, ("rename =", "alias ="), "extraNote");
    holds(
        "rust/a.rs",
        "",
        rust,
        ("rename =", "skip_serializing, rename ="),
        "extraNote",
    );
    let java = "public record %Input(@JsonAlias(\"key\") String id, @JsonAlias(\"toolName\") String tool) {}
        public record %HookOutput(@JsonProperty(\"extraNote\") String note) {}";
    holds(
        "java/A.java",
        "",
        java,
        ("JsonProperty", "JsonAlias"),
        "extraNote",
    );
    let python =
        "class %Input(BaseModel):\n    id: str\n    tool: str = Field(validation_alias='toolName')";
    holds(
        "python/a.py",
        "",
        python,
        ("validation", "serialization"),
        "toolName",
    );
}
