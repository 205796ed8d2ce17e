//! The comments that `fix` writes.

use serde_json::json;

use crate::sdks::Project;
use crate::support::scratch;

/// An SDK of the hooks `opened`, `moved` and `closed`, after `fix` has added `idle` and `closed.why`.
/// `frame` has `...` where the copies of `each` go.
fn fixed(lang: &str, name: &str, frame: &str, each: &str) -> String {
    let text = frame.replace("...", &super::each(each));
    let room = json!({"type": "string", "description": "Where it happened."});
    let input = |properties| json!({"type": "object", "properties": properties});
    let hook = json!({"input": input(json!({"room": room, "door": {"type": "string"}}))});
    let mut hooks = json!({"opened": hook, "moved": hook, "closed": hook});
    hooks["closed"]["input"]["properties"]["why"] = json!({"enum": ["wind", "hand"]});
    hooks["idle"] =
        json!({"description": "Nobody has moved.", "input": input(json!({"room": room}))});
    let (project, path) = (Project(scratch()), format!("sdk/{name}"));
    project
        .write("schema.json", json!({"x-hooks": hooks}).to_string())
        .write(&path, text);
    project.run(&format!("fix --schema schema.json --sdk {lang}=sdk"));
    project.read(&path)
}

#[test]
fn a_shared_field_keeps_the_sdks_words_and_a_string_tells_its_values() {
    let each = "\ntype %Input struct {\n\t// Room is a room's number.\n\tRoom string `json:\"room\"`\n\tDoor string `json:\"door\"`\n}\n";
    let text = fixed("go", "a.go", "package a\n...", each);
    assert_eq!(
        text.matches("// Room is a room's number.").count(),
        4,
        "{text}"
    );
    assert!(
        text.contains("// Why is one of \"wind\" or \"hand\".\n"),
        "{text}"
    );
}

#[test]
fn a_record_documents_its_components_as_the_others_do() {
    let each = "  /**\n   * The @@ input.\n   *\n   * @param room a room\n   * @param door a door\n   * @since 1\n   */\n  record %Input(@JsonProperty(\"room\") String room, @JsonProperty(\"door\") String door) implements Input {}\n\n";
    let text = fixed(
        "java",
        "Input.java",
        "public interface Input {\n...}\n",
        each,
    );
    for expected in [
        "   * @param door a door\n   * @param why one of \"wind\" or \"hand\"\n   * @since 1\n",
        "   *\n   * @param room where it happened\n   */\n  record IdleInput(",
    ] {
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn a_description_goes_before_the_tags_of_the_parameters_that_stay() {
    let each = "  /**\n   * @param room - A room\n   * @param door - A door\n   */\n  @@: [room?: string, door?: string];\n";
    let text = fixed(
        "node",
        "index.ts",
        "export type HookEvents = {\n...};\n",
        each,
    );
    let expected = "  /**\n   * Nobody has moved.\n   * @param room - A room\n   */\n  idle: [";
    assert!(text.contains(expected), "{text}");
}
