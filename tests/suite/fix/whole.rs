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
